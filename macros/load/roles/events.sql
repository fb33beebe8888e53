{# How cdc_merge reads its model's rows: as events. #}

{% macro event_problems(settings) %}
    {% set problems = [] %}
    {% if not settings.unique_key %}
        {% do problems.append('cdc_merge needs unique_key.'
            ~ ' Set it to the column or columns that identify a row at the source.') %}
    {% endif %}
    {% if not settings.sequence_by %}
        {% do problems.append('sequence_by is empty. Name the column or columns that order changes at the source.') %}
    {% endif %}
    {% if settings.lookback is not none and not settings.watermark %}
        {% do problems.append('lookback needs watermark. Name the column that orders arrival, or remove lookback.') %}
    {% endif %}
    {% if settings.tombstone_retention and not settings.watermark %}
        {% do problems.append('tombstone_retention needs watermark, or every run would read the expired events again.'
            ~ ' Set both, or neither.') %}
    {% endif %}
    {% if settings.track_history and settings.scd_type != 2 %}
        {% do problems.append('track_history needs scd_type: 2. Set it, or remove track_history.') %}
    {% endif %}
    {% if settings.valid_from and not (settings.snapshot_by and settings.scd_type == 2) %}
        {% do problems.append('valid_from needs snapshot_by and scd_type: 2. Set them, or remove valid_from.') %}
    {% endif %}
    {% do return(problems) %}
{% endmacro %}


{% macro event_roles(spec, facts) %}
    {% set named = dbt_ingest.named_columns(spec, facts.model_columns, [
        'unique_key', 'sequence_by', 'operation', 'watermark', 'exclude_columns', 'track_history', 'ignore_changes'
    ]) %}
    {% set lacks_key -%}
        {{ dbt_ingest.all_null_sql(named.unique_key) }} and not coalesce({{ dbt_ingest.is_truncate_sql() }}, false)
    {%- endset %}
    {% set roles = dbt_ingest.new_roles({
        'outputs': facts.model_columns,
        'key': named.unique_key,
        'version': named.sequence_by,
        'operation': named.operation,
        'arrival': named.watermark,
        'ignored': named.ignore_changes,
        'excluded': named.exclude_columns,
        'tracked': named.track_history,
        'needs': ['__quarantine'],
        'kind_sql': dbt_ingest.event_kind_sql(named.operation[0].quoted),
        'counted': dbt_ingest.counted_events,
        'malformed': [
            ("'unknown operation'", '__ingest_kind is null'),
            ("'null sequence'", dbt_ingest.any_null_sql(named.sequence_by)),
            ("'null key'", lacks_key)
        ],
        'identity': {
            'unique_key': dbt_ingest.ids_of(named.unique_key) | sort,
            'sequence_by': dbt_ingest.ids_of(named.sequence_by),
            'watermark': dbt_ingest.ids_of(named.watermark),
            'track_history': dbt_ingest.ids_of(named.track_history),
            'scd_type': [spec.settings.scd_type]
        }
    }) %}
    {% if dbt_ingest.is_steered(spec.settings, facts) %}
        {% do return(dbt_ingest.steered_roles(spec, facts, roles)) %}
    {% endif %}
    {% do return(roles) %}
{% endmacro %}


{% macro operation_sql(operation) -%}
    upper(trim(cast({{ operation }} as {{ dbt_ingest.engine().text_type }})))
{%- endmacro %}


{# An operation's kind, or NULL if it is unknown. The commonest come first. #}
{% macro event_kind_sql(operation) -%}
    {% set kinds = dbt_ingest.event_kinds() -%}
    case {{ dbt_ingest.operation_sql(operation) }}
        when 'U' then {{ kinds.change }}
        when 'I' then {{ kinds.insert }}
        when 'D' then {{ kinds.delete }}
        when 'UPDATE' then {{ kinds.change }}
        when 'INSERT' then {{ kinds.insert }}
        when 'DELETE' then {{ kinds.delete }}
        when 'C' then {{ kinds.insert }}
        when 'R' then {{ kinds.insert }}
        when 'PATCH' then {{ kinds.change }}
        when 'T' then {{ kinds.truncate }}
        when 'TRUNCATE' then {{ kinds.truncate }}
    end
{%- endmacro %}


{# The cheap tests come first, so that few rows have their operation trimmed again. #}
{% macro is_patch_sql(roles) -%}
    {% set operation = roles.operation[0].quoted -%}
    __ingest_kind = {{ dbt_ingest.event_kinds().change }}
    and length(cast({{ operation }} as {{ dbt_ingest.engine().text_type }})) > 4
    and {{ dbt_ingest.operation_sql(operation) }} = 'PATCH'
{%- endmacro %}


{% macro counted_events(plan) %}
    {% set steering = plan.roles.steering %}
    {% set conditions = {
        'truncates': dbt_ingest.is_truncate_sql() ~ ' and __ingest_reasons is null',
        'patches': dbt_ingest.is_patch_sql(dict(plan.roles, operation=plan.operation))
    } %}
    {% if steering.unchanged %}
        {% do conditions.update({'partial': steering.unchanged.quoted ~ ' is not null'}) %}
    {% endif %}
    {% if steering.previous_key %}
        {% do conditions.update({'key_changes': steering.previous_key.quoted ~ ' is not null'}) %}
    {% endif %}
    {% do return(conditions) %}
{% endmacro %}
