{# How incremental_load reads its model's rows: as versions, ordered by their watermark. #}

{% macro row_problems(settings) %}
    {% set problems = [] %}
    {% if not settings.watermark %}
        {% do problems.append('incremental_load needs watermark.'
            ~ " Name the column that rises with each change, as in meta={'watermark': 'updated_at'}.") %}
    {% endif %}
    {% set on_source = settings.detect_deletes and not dbt_ingest.deleting_parents(dbt_ingest.model_inputs()) %}
    {% set keyed = ['deleted_when', 'detect_deletes'] if on_source else ['deleted_when'] %}
    {% for setting in keyed if settings[setting] and not settings.unique_key %}
        {% do problems.append(setting ~ ' needs unique_key, to know which row to remove.'
            ~ ' Set it, or remove ' ~ setting ~ '.') %}
    {% endfor %}
    {% if on_source and settings.replace_by %}
        {% do problems.append('detect_deletes compares the whole source and replace_by single partitions.'
            ~ ' Keep one of them.') %}
    {% endif %}
    {% do return(problems) %}
{% endmacro %}


{% macro row_roles(spec, facts) %}
    {% set named = dbt_ingest.named_columns(spec, facts.model_columns, ['unique_key', 'watermark', 'replace_by']) %}
    {% set roles = dict(
        dbt_ingest.plain_roles(spec, facts),
        key=named.unique_key,
        version=named.watermark,
        arrival=named.watermark,
        partition=named.replace_by,
        counted=dbt_ingest.counted_rows,
        identity={
            'unique_key': dbt_ingest.ids_of(named.unique_key) | sort,
            'watermark': dbt_ingest.ids_of(named.watermark)
        }
    ) %}
    {% if spec.settings.deleted_when %}
        {% do roles.update({'kind_sql': dbt_ingest.row_kind_sql(spec.settings.deleted_when)}) %}
    {% endif %}
    {% if named.unique_key %}
        {% do roles.update({'malformed': [("'null key'", dbt_ingest.all_null_sql(named.unique_key))]}) %}
    {% endif %}
    {% do return(roles) %}
{% endmacro %}


{# The roles of rows that have no key and no order. #}
{% macro plain_roles(spec, facts) %}
    {% do return(dbt_ingest.new_roles({
        'outputs': facts.model_columns,
        'ignored': dbt_ingest.named_columns(spec, facts.model_columns, ['ignore_changes']).ignore_changes,
        'needs': ['__quarantine'] if spec.settings.expect else []
    })) %}
{% endmacro %}


{% macro row_kind_sql(deleted_when) -%}
    {% set kinds = dbt_ingest.event_kinds() -%}
    case when {{ dbt_ingest.bracketed(deleted_when) }} then {{ kinds.delete }} else {{ kinds.insert }} end
{%- endmacro %}


{% macro counted_rows(plan) %}
    {% do return({
        'spared': dbt_ingest.is_spared_sql(plan, '__source') or 'false',
        'undated': 'not ' ~ dbt_ingest.dated_sql(plan, '__source'),
        'future': dbt_ingest.far_future_sql(plan, '__source')
    }) %}
{% endmacro %}


{# A watermark that is NULL or beyond max_future says nothing about order. Such a row is "undated". #}
{% macro dated_sql(plan, alias) -%}
    ({{ alias }}.{{ plan.watermark.quoted }} is not null and not {{ dbt_ingest.far_future_sql(plan, alias) }})
{%- endmacro %}


{% macro far_future_sql(plan, alias) -%}
    {% if dbt_ingest.is_time(plan.watermark) -%}
        {% set seconds = dbt_ingest.duration_seconds(plan.spec.settings.max_future) -%}
        {% set limit = plan.spec.started_at + modules.datetime.timedelta(seconds=seconds) -%}
        ({{ alias }}.{{ plan.watermark.quoted }} > {{ dbt_ingest.time_literal(limit, plan.watermark) }})
    {%- else -%}
        false
    {%- endif %}
{%- endmacro %}


{% macro warn_of_future_rows(plan, batch) %}
    {% set message -%}
        "{{ plan.watermark.name }}" lies more than max_future ({{ plan.spec.settings.max_future }}) ahead in
        {{ dbt_ingest.counted(batch.future, 'row') }}. They load, but do not move the watermark, and lose to any later
        version of their key. Mend them at the source, or raise max_future.
    {%- endset %}
    {% do dbt_ingest.warn(plan.spec.name, message) %}
{% endmacro %}
