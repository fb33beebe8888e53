{# A column is absent if the table has it and the model does not select it. #}

{% macro warn_of_absent_columns(spec, prior, absent, added) %}
    {% for column in absent if column.id not in (prior.missing_columns or []) %}
        {% set successor = added | selectattr('type', 'eq', column.type) | first %}
        {% set message -%}
            the model no longer selects "{{ column.name }}". The table keeps it with its values, and new rows hold
            NULL there. To drop it, set on_schema_change: sync_all_columns.
            {%- if successor %}
            If it is now "{{ successor.name }}", carry its values over with
            renamed_columns: {{ dbt_ingest.rename_entry_text(column.name, successor.name) }}.
            {%- endif %}
        {%- endset %}
        {% do dbt_ingest.warn(spec.name, message) %}
    {% endfor %}
{% endmacro %}


{# The ids of the `absent` columns that left while the code stayed the same, which `status` reports. #}
{% macro columns_lost_by_source(plan, absent) %}
    {% set prior = plan.facts.prior %}
    {% set lost = [] %}
    {% for id in dbt_ingest.ids_of(absent) %}
        {% set leaves_now = id not in (prior.missing_columns or []) %}
        {% if id in (prior.lost_columns or []) or (leaves_now and not plan.new_logic) %}
            {% do lost.append(id) %}
        {% endif %}
    {% endfor %}
    {% do return(lost) %}
{% endmacro %}


{# The sets of columns that the model has at some time lacked, given the ids that are `added` and `absent` now. #}
{% macro absences_after(prior, added, absent) %}
    {% set earlier = (prior.absences or []) | list %}
    {% set last_absent = prior.missing_columns or [] %}
    {% if added or last_absent != absent %}
        {% do earlier.append(last_absent) %}
    {% endif %}

    {% set absences = [] %}
    {% for names in earlier %}
        {# A column that is added now was lacking at all earlier times. #}
        {% set lacked = (names + added) | unique | sort %}
        {% if lacked and lacked not in absences %}
            {% do absences.append(lacked) %}
        {% endif %}
    {% endfor %}
    {% do return(absences) %}
{% endmacro %}


{# A table that was dropped comes back from its event log, and so do the columns that only the log still has. #}
{% macro absent_logged_columns(spec, facts) %}
    {% set log = facts.trusted_sides.get('__events') %}
    {% if not log or not facts.prior.table_lost %}
        {% do return([]) %}
    {% elif spec.refresh or spec.contract or spec.settings.on_schema_change == 'sync_all_columns' %}
        {% do return([]) %}
    {% elif spec.settings.snapshot_by or '_ingest_unchanged' not in dbt_ingest.ids_of(log.columns) %}
        {# The columns of a log of extracts come with the roles. #}
        {% do return([]) %}
    {% endif %}
    {% set notes = ['_ingest_kind', '_ingest_unchanged', '_ingest_previous_key'] %}
    {% do return(dbt_ingest.other_columns(log.columns, facts.model_columns) | rejectattr('id', 'in', notes) | list) %}
{% endmacro %}


{# The state's `departures`: the columns that `left` as others were `added`, and the greatest `watermark` then. #}
{% macro departures_after(plan, absent, added) %}
    {% set stored = plan.facts.stored %}
    {% set watermark = dbt_ingest.same_columns(stored.columns, plan.roles.arrival) | first %}
    {% if not plan.roles.key or not watermark %}
        {% do return([]) %}
    {% elif dbt_ingest.updates_some_columns(plan.spec.settings) %}
        {# An update may then not write the new column. #}
        {% do return([]) %}
    {% endif %}

    {% set absent_ids = dbt_ingest.ids_of(absent) %}
    {% set departures = [] %}
    {% for departure in plan.facts.prior.departures or [] %}
        {% set still_absent = departure.left | select('in', absent_ids) | list %}
        {% if still_absent %}
            {% do departures.append(dict(departure, left=still_absent)) %}
        {% endif %}
    {% endfor %}

    {% set leaving = absent_ids | reject('in', plan.facts.prior.missing_columns or []) | list %}
    {% if leaving and added %}
        {% set newest = dbt_ingest.greatest_stored_text(stored, watermark) %}
        {% if newest is not none %}
            {% do departures.append({'left': leaving, 'added': dbt_ingest.ids_of(added), 'watermark': newest}) %}
        {% endif %}
    {% endif %}
    {% do return(departures) %}
{% endmacro %}


{% macro greatest_stored_text(table, column) %}
    {% set greatest -%}
        max({{ dbt_ingest.terms([column])[0] }})
    {%- endset %}
    {% set sql -%}
        select {{ dbt_ingest.text_sql(greatest, column) }} as newest
        from {{ dbt_ingest.rows_of(table) }} as __stored
    {%- endset %}
    {% set newest = dbt_ingest.fetch_row(sql).newest %}
    {% do return(none if newest is none else newest | string) %}
{% endmacro %}
