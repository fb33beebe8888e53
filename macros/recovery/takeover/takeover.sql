{# The meta columns of the stored table by dbt's names for them, if it is a dbt snapshot. #}
{% macro snapshot_columns(spec, facts) %}
    {% set given, found = spec.settings.snapshot_meta_column_names or {}, {} %}
    {% set names = ['dbt_valid_from', 'dbt_valid_to', 'dbt_scd_id', 'dbt_updated_at', 'dbt_is_deleted'] %}
    {% for name in given if name not in names %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'snapshot_meta_column_names has "%s". Its keys are %s.'
            % (name, names | join(', '))) %}
    {% endfor %}
    {% if not facts.stored.columns or dbt_ingest.has_history(facts) and not given %}
        {% do return(none) %}
    {% endif %}
    {% for name in names %}
        {% set column = dbt_ingest.find_column(dbt_ingest.other_columns(facts.stored.columns, facts.model_columns),
            given.get(name, name)) %}
        {% if column %}
            {% do found.update({name: column}) %}
        {% endif %}
    {% endfor %}
    {% if found.dbt_valid_from and found.dbt_valid_to and (facts.foreign or not dbt_ingest.has_history(facts)) %}
        {% do return(found) %}
    {% elif facts.foreign and (given or found.dbt_scd_id) and not (facts.origin or dbt_ingest.has_history(facts)) %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', '%s is taken for a dbt snapshot, but lacks "%s" or "%s". Nothing was changed.'
            ' Give its names in snapshot_meta_column_names. Its columns are %s.' % (
                spec.target, given.get(names[0], names[0]), given.get(names[1], names[1]),
                dbt_ingest.column_names(facts.stored.columns))) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{#
    The plan of a first build that starts from the `snapshot`, and replaces it in one step. No flag discards that
    history, as none does in dbt. Columns that the model does not select are kept, as in any load.
#}
{% macro takeover_plan(spec, facts, roles, meta) %}
    {% if not roles.derived %}
        {% do dbt_ingest.refuse_flattening(spec) %}
    {% endif %}
    {% set stored = (dbt_ingest.renamed_facts(spec, facts) if spec.settings.renamed_columns else facts).stored %}
    {# The meta columns always change, which is no reason to fail. #}
    {% set syncs = spec.settings.on_schema_change == 'sync_all_columns' %}
    {% set policy = 'sync_all_columns' if syncs else 'append_new_columns' %}
    {% set columns = dbt_ingest.plan_schema_change(dict(spec, settings={'on_schema_change': policy}), roles,
        dict(stored, columns=dbt_ingest.other_columns(stored.columns, meta.values())), roles.outputs).columns %}
    {% set absent = dbt_ingest.other_columns(columns, roles.outputs) %}
    {% set plan = dbt_ingest.plan_keeping(
        dict(spec, refresh=false),
        dict(facts, stored={'columns': [], 'count': 0}, prior={}, trusted_sides={},
            foreign=false, adopting=false, warning=none),
        dict(roles, outputs=dbt_ingest.same_columns(columns, roles.outputs)), absent) %}
    {% do return(dict(plan, snapshot=dict(stored, meta=meta),
        mode=dict(plan.mode, name='adopt') if plan.mode.live else plan.mode)) %}
{% endmacro %}


{# The events of a table that has no log of extracts, or none. A refresh keeps only history. #}
{% macro seed_extracts(plan, batch, log) %}
    {% set table = plan.snapshot or plan.facts.stored %}
    {% if not table.count %}
        {% do return(none) %}
    {% endif %}
    {% set meta = table.meta or dbt_ingest.has_history(plan.facts) and {
        'dbt_valid_from': dbt_ingest.find_column(table.columns, '_valid_from'),
        'dbt_valid_to': dbt_ingest.find_column(table.columns, '_valid_to')
    } %}
    {% if plan.spec.refresh and not meta %}
        {% do return(dbt_ingest.guard_retention(plan, batch, table)) %}
    {% endif %}
    {% for column in dbt_ingest.other_columns(plan.key, table.columns) %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'the existing table has no column "%s" for unique_key, so its rows cannot'
            ' be adopted. Name its key columns, or drop it first.' % column.name) %}
    {% endfor %}
    {% set readable = dbt_ingest.seeded_columns(plan.spec, log, table) %}
    {% do return(dbt_ingest.seed_history(plan, batch, log, table, readable, meta) if meta
        else dbt_ingest.seed_rows(plan, log, table, readable)) %}
{% endmacro %}


{# The table's columns that the log can hold. Any other that it needs must be blank. #}
{% macro seeded_columns(spec, log, table) %}
    {% set readable = [] %}
    {% for old in dbt_ingest.same_columns(table.columns, log.data) %}
        {% set new = dbt_ingest.find_column(log.data, old.name) %}
        {% if dbt_ingest.holds_type(new, old) %}
            {% do readable.append(old) %}
        {% elif dbt_ingest.has_rows('%s as __stored where %s is not null' % (dbt_ingest.rows_of(table), old.quoted)) %}
            {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'the existing table has "%s" as %s, which %s cannot hold.'
                ' Cast it in the model.' % (old.name, old.type, new.type)) %}
        {% endif %}
    {% endfor %}
    {% do return(readable) %}
{% endmacro %}


{# A table of present rows. Each dates from its snapshot_by, if any, and the newest of those is an extract. #}
{% macro seed_rows(plan, log, table, readable) %}
    {% set rows = '(select %s from %s as __stored) as __stored'
        % (dbt_ingest.converted_sql(readable, log.data), dbt_ingest.rows_of(table)) %}
    {% set key, extract = dbt_ingest.terms(plan.key, none, 'keyed'), dbt_ingest.terms(plan.version)[0] %}
    {% set values = [extract] + dbt_ingest.terms(log.compared, none, 'exact') %}
    {% set lost = dbt_ingest.count_groups(rows, key + values) - dbt_ingest.count_groups(rows, key) %}
    {% if lost %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', 'the existing table has different rows for one %s, and keeping one for each key'
            ' would drop %s.' % (dbt_ingest.column_names(plan.key), dbt_ingest.counted(lost, 'row')),
            'If it is a dbt snapshot with renamed columns, set snapshot_meta_column_names. If it holds several'
            ' extracts, rename it and select from it.') %}
    {% endif %}
    {% set sql -%}
        select *, 1 as _ingest_kind, {{ dbt_ingest.as_text_sql(none) }} as _ingest_checksum
        from ({{ dbt_ingest.first_rows_sql(dbt_ingest.columns_sql(log.data), rows, key,
            dbt_ingest.descending_sql(values)) }}) as firsts
        union all
        {{ dbt_ingest.seeded_marker_sql(plan, log, 'select max(%s) as __ingest_last from %s' % (extract, rows), none) }}
    {%- endset %}
    {% do return(dbt_ingest.create_scratch(plan.spec, 'seeded', sql)) %}
{% endmacro %}


{% macro seeded_marker_sql(plan, log, last_sql, checksum) -%}
    select
        {{ dbt_ingest.converted_sql([dict(plan.version[0], quoted='__ingest_last')], log.data) }},
        4, {{ dbt_ingest.typed_literal(checksum, dbt_ingest.engine().text_type) }}
    from ({{ last_sql }}) as __marker
    where __ingest_last is not null
{%- endmacro %}


{% macro count_groups(from_sql, terms) %}
    {% do return(dbt_ingest.count_rows('(select 1 as one from %s group by %s) as groups_found'
        % (from_sql, terms | join(', ')))) %}
{% endmacro %}
