{# What a load does once something was erased from its model. #}

{#
    The facts that keep erased rows out of the load: `sql` without them, and as `erasures` the `tests` for them
    with the model's own `sql`. Such rows are never staged, so they count as not read.
#}
{% macro screened_facts(spec, facts) %}
    {% set node, relation = graph.nodes[model.unique_id], facts.sides['__erased'].relation %}
    {% set moves = {} if spec.trial else dbt_ingest.pending_renames(spec, facts) %}
    {% set erasures = dbt_ingest.rename_erasures(
        spec, dbt_ingest.open_erasures(relation), facts.model_columns, moves) %}
    {% set review = {} %}
    {% if not spec.trial %}
        {% set review = dbt_ingest.review_erasures(spec, facts, erasures, moves) %}
        {% do dbt_ingest.note_owner(spec, node, erasures) %}
    {% endif %}
    {% if review.forgot %}
        {% set erasures = dbt_ingest.open_erasures(relation) %}
    {% endif %}
    {% set erasures = dict(erasures, sql=facts.sql, moves=moves, new_keys=review.new_keys is true) %}
    {% do return(dbt_ingest.screening(spec, facts.model_columns, erasures)) %}
{% endmacro %}


{% macro screening(spec, columns, erasures) %}
    {% set node = graph.nodes[model.unique_id] %}
    {% set in_force = dbt_ingest.erasures_in_force(erasures, node, dbt_ingest.configured_key_names(node)) %}
    {% do dbt_ingest.require_erased_columns(spec, erasures, in_force, columns) %}
    {% set tests = dbt_ingest.erasure_tests(in_force, columns, dbt_ingest.is_truncate_event_sql(spec.settings, columns)) %}
    {% if not tests %}
        {% do return({}) %}
    {% endif %}
    {% do return({'sql': dbt_ingest.screened_sql(tests, erasures.sql), 'erasures': dict(in_force, tests=tests)}) %}
{% endmacro %}


{% macro note_owner(spec, node, erasures) %}
    {% set owner = dbt_ingest.erasure_owner(node) %}
    {% if owner not in erasures.notes | map(attribute='salt') %}
        {% do dbt_ingest.store_erasures(spec.target, true, dbt_ingest.erasure_note_sql('owner', '[]', owner)) %}
    {% endif %}
{% endmacro %}


{# A hash is of no use without its columns. Force does not help here, as it would bring the rows back. #}
{% macro require_erased_columns(spec, erasures, in_force, columns) %}
    {% set usable, unusable = [], [] %}
    {% for rule in erasures.rules if rule.basis in ('value', 'key') %}
        {% if rule in in_force.rules and dbt_ingest.row_digest_sql(rule, columns) %}
            {% do usable.append(dbt_ingest.literal(rule.column_names)) %}
        {% else %}
            {% do unusable.append(rule) %}
        {% endif %}
    {% endfor %}
    {% set blind -%}
        select min(column_names) as names from {{ erasures.rows }} as erasures
        where basis in ('value', 'key')
        group by erasure
        having max(had_rows) = 1 and count(case when column_names in ({{ usable | join(', ') or "''" }}) then 1 end) = 0
        limit 1
    {%- endset %}
    {% for row in (dbt_ingest.fetch_rows(blind) if unusable else []) %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'erased rows are known by '
            ~ fromjson(row.names) | map('first') | join(' and ')
            ~ ', which the model no longer selects, so they would come back. Nothing was changed. Select it again,'
            ~ ' give its new name in renamed_columns, or let them back with ' ~ dbt_ingest.lift_command(spec) ~ '.') %}
    {% endfor %}
{% endmacro %}


{% macro lift_command(spec) -%}
    dbt run-operation dbt_ingest.lift_erasure --args '{model: {{ spec.name }}, everyone: true}'
{%- endmacro %}


{#
    A key may come to an erased value only after the erasure. It is then erased in its turn, before the load, whose
    plan goes on from there. This also ends an erasure that was cut short, and clears a table that was restored or
    cloned with erased rows in it.
#}
{% macro plan_past_erasures(plan) %}
    {% set arrived = [] %}
    {% if plan.key and plan.mode.reads != 'quarantine' %}
        {% set rows = '(' ~ dbt_ingest.erased_rows_sql(plan, plan.window) ~ ')' %}
        {% set arrived = [{'columns': plan.facts.model_columns, 'rows': rows}] %}
    {% endif %}
    {% set is_owed = plan.facts.cursor.state.erasing or dbt_ingest.adopts_erased_rows(plan) %}
    {% if is_owed or (arrived and dbt_ingest.brings_new_keys(plan, arrived)) %}
        {% do return(dbt_ingest.erase_before_load(plan, is_owed)) %}
    {% endif %}
    {% do return(plan) %}
{% endmacro %}


{% macro adopts_erased_rows(plan) %}
    {% if not (plan.facts.adopting and plan.facts.stored.count and plan.facts.stored.relation.is_table) or plan.facts.erasures.new_keys %}
        {% do return(false) %}
    {% endif %}
    {% set table = {'columns': plan.facts.stored.columns, 'rows': dbt_ingest.rows_of(plan.facts.stored)} %}
    {% do return(dbt_ingest.has_erased_rows([table], plan.facts.erasures)) %}
{% endmacro %}


{% macro brings_new_keys(plan, arrived) %}
    {% set known = {'key': plan.key, 'rules': plan.facts.erasures.rules} %}
    {% set key_rule = dbt_ingest.erasure_rule(known, 'key', plan.key) %}
    {% set selects = [] %}
    {% for rule in plan.facts.erasures.rules if rule.basis == 'value' and rule.column_names != key_rule.column_names %}
        {% do selects.extend(dbt_ingest.key_selects(plan.facts.erasures, rule, key_rule, arrived)) %}
    {% endfor %}
    {% if plan.roles.steering and plan.roles.steering.previous_key %}
        {% do selects.extend(dbt_ingest.linked_selects(known, plan.facts.erasures, arrived)) %}
    {% endif %}
    {% do return(dbt_ingest.has_new_erasures(plan.facts.erasures, selects)) %}
{% endmacro %}


{% macro erase_before_load(plan, is_owed) %}
    {% set subject = dbt_ingest.loading_subject(plan) %}
    {% set erasures = dbt_ingest.reach_keys(subject, plan.facts.erasures, dbt_ingest.arriving_tables(plan)) %}
    {% set reached = [dbt_ingest.erasure_rows_sql(erasures.rows)] %}
    {% if not (is_owed or dbt_ingest.has_new_erasures(plan.facts.erasures, reached)) %}
        {% do return(plan) %}
    {% endif %}

    {% set found = dbt_ingest.find_erased(subject, erasures) %}
    {% set changed = dbt_ingest.purge(subject, erasures, found) %}
    {% do dbt_ingest.renew_statistics(subject.relations) %}
    {% do dbt_ingest.blank_messages(plan.facts.cursor.ledger, dbt_ingest.quotes_rows_sql([plan.spec.name])) %}
    {% do log(plan.spec.name ~ ': went on with an earlier erasure. ' ~ dbt_ingest.purge_text(found), info=true) %}
    {% set stored = plan.facts.stored %}
    {% if stored.count and subject.live in found %}
        {% set stored = dict(stored, count=stored.count - found[subject.live].erased) %}
    {% endif %}
    {% set erasures = dict(plan.facts.erasures, **dbt_ingest.open_erasures(plan.facts.erasures.rows)) %}
    {% set facts = dict(
        plan.facts,
        cursor=dict(plan.facts.cursor, load_id=plan.id, state=plan.facts.cursor.state and dict(plan.facts.cursor.state, **changed)),
        prior=plan.facts.prior and dict(plan.facts.prior, **changed),
        stored=stored,
        **dbt_ingest.screening(plan.spec, plan.facts.model_columns, erasures)
    ) %}
    {% do return(dict(plan, id=plan.id + 1, facts=facts)) %}
{% endmacro %}


{# The running model as a subject. Where the key has come to mean something else, no stored row goes by it. #}
{% macro loading_subject(plan) %}
    {% set subject = dbt_ingest.erasure_subject(graph.nodes[model.unique_id], plan.spec.target) %}
    {% set tables = {} %}
    {% for suffix, table in subject.tables.items() %}
        {% set columns = dbt_ingest.moved_columns(table.columns, plan.facts.erasures.moves) %}
        {% if plan.facts.erasures.new_keys %}
            {% set columns = dbt_ingest.other_columns(columns, plan.key) %}
        {% endif %}
        {% do tables.update({suffix: dict(table, columns=columns)}) %}
    {% endfor %}
    {% do return(dict(
        subject,
        tables=tables,
        cursor=plan.facts.cursor,
        scratch=plan.spec.scratch,
        rules=plan.facts.erasures.rules,
        key=plan.key,
        version=plan.version + dbt_ingest.other_columns(plan.arrival, plan.version),
        linked=subject.linked or (plan.roles.steering and plan.roles.steering.previous_key)
    )) %}
{% endmacro %}


{# The rows that say whose a key is now. A backfill's range may end before its newest. #}
{% macro arriving_tables(plan) %}
    {% if not plan.key or plan.mode.reads == 'quarantine' %}
        {% do return([]) %}
    {% endif %}
    {% set window = dict(plan.window, end=none) %}
    {% set rows -%}
        (
            select *
            from {{ dbt_ingest.bracketed(dbt_ingest.windowed_model_sql(plan.facts.erasures.sql, window)) }} as model_rows
            where {{ dbt_ingest.model_window_sql(plan, window) }}
        )
    {%- endset %}
    {% set table = {'columns': plan.facts.model_columns, 'rows': rows} %}
    {% if not plan.operation %}
        {% do return([dict(table, whole=not plan.spec.settings.deleted_when)]) %}
    {% elif plan.roles.steering and (plan.roles.steering.unchanged or plan.spec.settings.ignore_null_updates) %}
        {% do return([table]) %}
    {% endif %}
    {% set updates -%}
        (
            select * from {{ rows }} as __events
            where {{ dbt_ingest.operation_sql(plan.operation[0].quoted) }} in ('U', 'UPDATE')
        )
    {%- endset %}
    {% do return([table, dict(table, rows=updates, whole=true)]) %}
{% endmacro %}


{# The model's rows in the window that are left out. #}
{% macro erased_rows_sql(plan, window={}, condition='true') -%}
    {{ dbt_ingest.screened_sql(plan.facts.erasures.tests, 'select * from %s as model_rows where %s and %s' % (
        dbt_ingest.bracketed(dbt_ingest.windowed_model_sql(plan.facts.erasures.sql, window)),
        dbt_ingest.model_window_sql(plan, window), condition), erased=true) }}
{%- endmacro %}


{# A guard judges the source, so erased rows count there. `part` is a column, and the text of its value. #}
{% macro count_erased(plan, part=none) %}
    {% if not plan.facts.erasures %}
        {% do return(0) %}
    {% endif %}
    {% set column = part and dbt_ingest.same_columns(plan.facts.model_columns, part[:1]) | first %}
    {% set rows = dbt_ingest.erased_rows_sql(plan, plan.window or {}) if not column
        else dbt_ingest.erased_rows_sql(plan, {}, column.quoted ~ ' is null' if part[1] is none
            else '%s = %s' % (column.quoted, dbt_ingest.stored_bound_sql(column, part[1] | string))) %}
    {% do return(dbt_ingest.count_rows('(%s) as __erased' % rows)) %}
{% endmacro %}


{# A replica is verified with its erased rows, which are read from the model for that and never stored. #}
{% macro unscreened_replica(plan, copy) %}
    {% set sql -%}
        (
            select {{ dbt_ingest.columns_sql(plan.columns) }} from {{ copy }} as __kept
            union all
            select {{ dbt_ingest.aligned_sql(plan.facts.model_columns, plan.columns) }}
            from ({{ dbt_ingest.erased_rows_sql(plan) }}) as __erased
        )
    {%- endset %}
    {% do return((dbt_ingest.with_facts(plan, {'sql': plan.facts.erasures.sql}), sql)) %}
{% endmacro %}


{# A file's unreadable lines, less those that were erased. #}
{% macro screened_lines_sql(facts, lines) %}
    {% set tests = dbt_ingest.erasure_tests(dbt_ingest.open_erasures(facts.sides['__erased'].relation),
        dbt_ingest.own_columns({'_ingest_text': 'text'})) %}
    {% do return(dbt_ingest.screened_sql(tests, lines) if tests else lines) %}
{% endmacro %}
