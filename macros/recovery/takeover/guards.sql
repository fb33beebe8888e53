{# What stops the takeover of a history. #}

{# Gaining or losing a zone keeps every digit of a time, and so does reading it from text. #}
{% macro check_history_dates(plan, column) %}
    {% set extract = plan.version[0] %}
    {% if dbt_ingest.holds_type(extract, column) %}
        {% do return(none) %}
    {% endif %}
    {% if dbt_ingest.has_milliseconds(extract) and (dbt_ingest.is_time(column) or column.family == 'text') %}
        {% if extract.precision >= column.get('precision', 0) or extract.precision >= 6 %}
            {% do return(none) %}
        {% endif %}
    {% endif %}
    {% set message -%}
        the history in the existing table is dated by "{{ column.name }}", which is {{ column.type }}, and snapshot_by
        "{{ extract.name }}" is {{ extract.type }}. Nothing was changed. Cast it to {{ column.type }} in the model.
    {%- endset %}
    {% do dbt_ingest.fail(plan.spec.name, 'type_conflict', message) %}
{% endmacro %}


{# The timestamp strategy shows in a column that equals dbt_valid_from in every version. #}
{% macro guard_own_dates(spec, roles, stored, meta) %}
    {% set start = meta.dbt_valid_from %}
    {% set times = [] %}
    {% set conditions = {'versions': 'true'} %}
    {% for column in dbt_ingest.other_columns(stored.columns, meta.values() | list) if dbt_ingest.is_time(column) %}
        {% do times.append(column) %}
        {% set is_start %}cast({{ column.quoted }} as {{ start.type }}) = {{ start.quoted }}{% endset %}
        {% do conditions.update({'same_' ~ times | length: is_start}) %}
    {% endfor %}
    {% if not (times and stored.count and dbt_ingest.is_time(start)) %}
        {% do return(none) %}
    {% endif %}

    {% set versions -%}
        {{ dbt_ingest.stored_rows_sql(stored) }}
        where {{ start.quoted }} is not null
            and coalesce(lower({{ dbt_ingest.as_text_sql(meta.get('dbt_is_deleted')) }}), '') <> 'true'
    {%- endset %}
    {% set found = dbt_ingest.tally(versions, conditions) %}
    {% set dating = [] %}
    {% for column in times %}
        {% if found.versions and found['same_' ~ loop.index] == found.versions %}
            {% do dating.append(column) %}
        {% endif %}
    {% endfor %}
    {% if dating and not dbt_ingest.same_columns(dating, roles.version) %}
        {% set problem -%}
            the snapshot dates its versions by {{ dbt_ingest.column_names(dating) }}, and this model would date later
            ones by their extract, which shifts as-of joins.
        {%- endset %}
        {% set fix -%}
            Set valid_from: {{ dating[0].name }} to go on as before, or valid_from: {{ roles.version[0].name }} to date
            them by the extract.
        {%- endset %}
        {% do dbt_ingest.guard(spec, 'needs_valid_from', problem, fix) %}
    {% endif %}
{% endmacro %}


{% macro guard_future_versions(plan, stored) %}
    {% set start = dict(plan.version[0], quoted='__ingest_from') %}
    {% set future -%}
        {{ stored }} where {{ dbt_ingest.after_tomorrow_sql(plan.spec, start) }}
    {%- endset %}
    {% set count = dbt_ingest.count_rows(future) %}
    {% if count %}
        {% set problem -%}
            the snapshot has {{ dbt_ingest.counted(count, 'version') }} dated in the future, and no extract before then
            would be loaded.
        {%- endset %}
        {% set fix = 'Mend the dates in the table, or let a forced run date them at its last change before today.' %}
        {% do dbt_ingest.guard(plan.spec, 'future_versions', problem, fix) %}
    {% endif %}
{% endmacro %}


{# Rows of one key and start have one dbt_scd_id, unless dbt told them apart by a finer key. #}
{% macro guard_finer_key(plan, stored) %}
    {% set ambiguous -%}
        (
            select 1 as one
            from {{ stored }}
            where __ingest_deleted = 0 and __ingest_to is null
            group by {{ dbt_ingest.key_list_sql(plan.key) }}, __ingest_from
            having count(distinct __ingest_scd_id) > 1
        ) as __ambiguous
    {%- endset %}
    {% set count = dbt_ingest.count_rows(ambiguous) %}
    {% if count %}
        {% set problem -%}
            the snapshot was built with a finer key than {{ dbt_ingest.column_names(plan.key) }}: it has different open
            rows at one time for {{ dbt_ingest.counted(count, 'key') }}.
        {%- endset %}
        {% do dbt_ingest.guard(plan.spec, 'finer_key', problem, 'Set unique_key to the key that built it.') %}
    {% endif %}
{% endmacro %}


{# Only a timestamp has room between two dates. A version without room is a loss, unless it repeats one that stays. #}
{% macro guard_lost_versions(plan, log, versions, events) %}
    {% set values = dbt_ingest.terms(plan.key, none, 'keyed') + dbt_ingest.terms(log.compared, none, 'exact') %}
    {% set kept -%}
        {{ events }} where _ingest_kind = 2
    {%- endset %}
    {% set lost = dbt_ingest.count_groups(versions, values) - dbt_ingest.count_groups(kept, values) %}
    {% if lost %}
        {% set problem -%}
            the existing history has different rows for one {{ dbt_ingest.column_names(plan.key) }} at one time, and
            keeping one would drop {{ dbt_ingest.counted(lost, 'row') }}.
        {%- endset %}
        {% set fix = 'Cast snapshot_by to a timestamp, in which they can follow one another, or mend those rows.' %}
        {% do dbt_ingest.guard(plan.spec, 'simultaneous_versions', problem, fix) %}
    {% endif %}
{% endmacro %}


{% macro warn_of_moved_versions(plan, versions) %}
    {% set moved -%}
        {{ versions }} where {{ plan.version[0].quoted }} > __ingest_from
    {%- endset %}
    {% set count = dbt_ingest.count_rows(moved) %}
    {% if count %}
        {% set message -%}
            the existing history has {{ dbt_ingest.counted(count, 'version') }} overlapping an earlier one of its key.
            Each now starts where that one ends.
        {%- endset %}
        {% do dbt_ingest.warn(plan.spec.name, message) %}
    {% endif %}
{% endmacro %}
