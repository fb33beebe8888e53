{# The `extract_log_table`, with the events that this load goes on from. #}
{% macro open_extract_log(plan, batch) %}
    {% set log = dbt_ingest.extract_log_table(plan) %}
    {% if log.alive and plan.routine %}
        {% do return(log) %}
    {% endif %}
    {% do return(dict(log, **dbt_ingest.stored_extracts(plan, batch, log))) %}
{% endmacro %}


{# The log's `known` events and whether it is written `anew`, where it may be new, of another shape, or a clone's. #}
{% macro stored_extracts(plan, batch, log) %}
    {% set empty = {'known': dbt_ingest.no_rows_sql(log.columns), 'anew': true} %}
    {% if plan.spec.refresh and plan.spec.forced %}
        {% do return(empty) %}
    {% endif %}
    {% set table = plan.facts.trusted_sides.get('__events') %}
    {# Under a new key the old log's events do not count, but it still says which extracts the source must have. #}
    {% if not table and plan.spec.refresh and (plan.facts.prior.identity or {}).snapshot_by %}
        {% set table = plan.facts.sides.get('__events') %}
    {% endif %}

    {% if not dbt_ingest.is_extract_log(table) %}
        {% do dbt_ingest.guard_discarded_events(plan, batch) %}
        {% do dbt_ingest.guard_discarded_tombstones(plan, batch) %}
        {% do return(dict(empty, known=dbt_ingest.seed_extracts(plan, batch, log) or empty.known)) %}
    {% endif %}

    {% set misfit = dbt_ingest.misfit_column(plan, log, table) %}
    {% if misfit or plan.rekeyed or 'snapshot_by' in plan.changed_settings %}
        {% do dbt_ingest.refuse_losing_extracts(plan, batch, table, misfit) %}
        {% do return(empty) %}
    {% endif %}
    {% set known -%}
        (
            select {{ dbt_ingest.fitted_events(plan, batch, log, table) }}, _ingest_kind, _ingest_checksum
            from {{ dbt_ingest.rows_of(table) }} as __stored
        )
    {%- endset %}
    {% set anew = plan.spec.refresh or plan.facts.prior.overlapped or table.renamed_rows or not log.alive %}
    {% do return({'known': known, 'anew': anew}) %}
{% endmacro %}


{# A log that no longer fits may go only in a rebuild, and if the source can give all of it again. #}
{% macro refuse_losing_extracts(plan, batch, table, misfit) %}
    {% if dbt_ingest.reads_anew(plan) and dbt_ingest.source_has_all_extracts(plan, batch, table) %}
        {% do return(none) %}
    {% endif %}
    {% set message -%}
        extracts that the source no longer has in full are stored
        {%- if misfit %}
        with "{{ misfit.name }}" as {{ misfit.type }}, which the model has no column to hold. Keep its name and type,
        give its new name in renamed_columns,
        {%- else %}
        under another unique_key or snapshot_by. Set it back,
        {%- endif %}
        or {{ dbt_ingest.forced_refresh_advice(plan.spec) }}
    {%- endset %}
    {% do dbt_ingest.fail(plan.spec.name, 'loses_extracts', message) %}
{% endmacro %}


{# Whether the batch has each logged extract with every key that it had, those that did not change in it too. #}
{% macro source_has_all_extracts(plan, batch, table) %}
    {% set kinds = dbt_ingest.extract_kinds() %}
    {% set stored = dbt_ingest.rows_of(table) %}
    {% set taken_over -%}
        {{ stored }} as __stored where _ingest_kind = {{ kinds.taken_over }} or _ingest_checksum = 'taken over'
    {%- endset %}
    {% set markers -%}
        {{ stored }} as __stored
        where _ingest_kind = {{ kinds.marker }} and coalesce(_ingest_checksum, '') <> 'rejected'
    {%- endset %}
    {% set changed_rows -%}
        {{ stored }} as __stored where _ingest_kind = {{ kinds.row }}
    {%- endset %}

    {% set identity = dbt_ingest.stored_identity(plan) %}
    {% set names = identity.key + identity.version %}
    {% if dbt_ingest.has_rows(taken_over) %}
        {% do return(false) %}
    {% elif dbt_ingest.count_missing(plan, batch, table, markers, identity.version) %}
        {% do return(false) %}
    {% elif dbt_ingest.count_missing(plan, batch, table, changed_rows, names) %}
        {% do return(false) %}
    {% endif %}

    {% set key = table.columns | selectattr('id', 'in', identity.key) | list %}
    {% set extract = table.columns | selectattr('id', 'in', identity.version) | first %}
    {% set implied_rows -%}
        (
            select {{ dbt_ingest.columns_sql(key, 'spans') }}, extracts.{{ extract.quoted }}
            from {{ dbt_ingest.spans_sql(key, extract, dbt_ingest.without_markers_sql(stored)) }} as spans
            cross join (select {{ extract.quoted }} from {{ markers }}) as extracts
            where _ingest_kind in ({{ kinds.rejected }}, {{ kinds.row }})
                and {{ dbt_ingest.within_span_sql(extract, 'extracts.' ~ extract.quoted) }}
        ) as __implied
    {%- endset %}
    {% do return(not dbt_ingest.count_missing(plan, batch, {'columns': key + [extract]}, implied_rows, names)) %}
{% endmacro %}


{#
    The columns of the log that a rebuilt table keeps although the model does not select them. A table that was
    dropped comes back with all of them, and a refresh keeps those of history that was taken over.
#}
{% macro logged_columns(spec, facts) %}
    {% set rebuilds = spec.refresh or not facts.stored.columns %}
    {% if spec.forced or spec.contract or spec.settings.on_schema_change == 'sync_all_columns' or not rebuilds %}
        {% do return([]) %}
    {% endif %}
    {% if spec.settings.renamed_columns %}
        {% set facts = dbt_ingest.renamed_facts(spec, facts) %}
    {% endif %}
    {% set table = facts.trusted_sides.get('__events') %}
    {% if not dbt_ingest.is_extract_log(table) %}
        {% do return([]) %}
    {% endif %}

    {% set notes = dbt_ingest.own_columns({'_ingest_kind': 'integer', '_ingest_checksum': 'text'}) %}
    {% set kept = [] %}
    {% for column in dbt_ingest.other_columns(table.columns, facts.model_columns + notes) %}
        {% set rows -%}
            {{ dbt_ingest.rows_of(table) }} as __stored
            where {{ column.quoted }} is not null
                {%- if spec.refresh %}
                and _ingest_kind = {{ dbt_ingest.extract_kinds().taken_over }}
                {%- else %}
                and {{ dbt_ingest.has_values_sql() }}
                {%- endif %}
        {%- endset %}
        {% if dbt_ingest.has_rows(rows) %}
            {% do kept.append(column) %}
        {% endif %}
    {% endfor %}
    {% do return(kept) %}
{% endmacro %}
