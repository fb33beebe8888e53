{# Whether the table of a cdc_merge is other than simply the last event of each key. #}
{% macro is_steered(settings, facts) %}
    {% if settings.scd_type == 2 or settings.ignore_null_updates or settings.exclude_columns %}
        {% do return(true) %}
    {% elif facts.prior.logged or '__events' in facts.trusted_sides %}
        {% do return(true) %}
    {% endif %}
    {% do return(dbt_ingest.steering_columns(facts.model_columns) | length > 0) %}
{% endmacro %}


{# The columns that steer the merge and are not stored, by their names without the first underscore. #}
{% macro steering_columns(columns) %}
    {% set steering = {} %}
    {% for column in columns if column.id in ('_unchanged', '_previous_key', '_error') %}
        {% do steering.update({column.id[1:]: column}) %}
    {% endfor %}
    {% do return(steering) %}
{% endmacro %}


{# The roles of such a model. #}
{% macro steered_roles(spec, facts, roles) %}
    {% set columns = facts.model_columns %}
    {% set steering = dbt_ingest.steering_columns(columns) %}
    {% set validity = dbt_ingest.validity_columns(roles.version[0]) if spec.settings.scd_type == 2 else [] %}
    {% set null_keeps = dbt_ingest.null_keeping_columns(spec, columns) %}
    {% do dbt_ingest.check_steered_columns(spec, roles, steering, validity) %}

    {% set is_partial = steering.unchanged or null_keeps %}
    {% set hides_order = dbt_ingest.same_columns(roles.excluded, roles.version + roles.operation + roles.arrival) %}
    {% set logged = validity or is_partial or hides_order %}
    {% set lost_state = facts.adopting and not facts.prior %}
    {% set had_log = facts.prior.logged or (lost_state and '__events' in facts.trusted_sides) %}
    {% set unstored = roles.excluded + (steering.values() | list) %}
    {% do return(dict(
        roles,
        outputs=dbt_ingest.other_columns(columns, unstored) + validity,
        derived=validity,
        steering=steering,
        null_keeps=null_keeps,
        malformed=dbt_ingest.malformed_steered_events(roles, steering),
        exempt=dbt_ingest.unjudgeable_sql if is_partial else none,
        logged=logged,
        had_log=had_log,
        needs=roles.needs + (['__events'] if logged or had_log else [])
    )) %}
{% endmacro %}


{% macro validity_columns(sequence) %}
    {% do return(dbt_ingest.described_columns([
        [dbt_ingest.folded('_valid_from'), sequence.type],
        [dbt_ingest.folded('_valid_to'), sequence.type]
    ])) %}
{% endmacro %}


{% macro null_keeping_columns(spec, columns) %}
    {% if spec.settings.ignore_null_updates is true %}
        {% do return(columns) %}
    {% endif %}
    {% do return(dbt_ingest.named_columns(spec, columns, ['ignore_null_updates']).ignore_null_updates) %}
{% endmacro %}


{% macro malformed_steered_events(roles, steering) %}
    {% set malformed = roles.malformed %}
    {% if steering.unchanged %}
        {% set lacks_list -%}
            {{ dbt_ingest.is_patch_sql(roles) }} and {{ steering.unchanged.quoted }} is null
        {%- endset %}
        {% set malformed = malformed + [("'patch without _unchanged'", lacks_list)] %}
    {% endif %}
    {% if not steering.error %}
        {% do return(malformed) %}
    {% endif %}

    {# What else is wrong with an unreadable message only follows from that. #}
    {% set reasons = [(dbt_ingest.as_text_sql(steering.error), steering.error.quoted ~ ' is not null')] %}
    {% for reason, condition in malformed %}
        {% set if_readable -%}
            {{ steering.error.quoted }} is null and ({{ condition }})
        {%- endset %}
        {% do reasons.append((reason, if_readable)) %}
    {% endfor %}
    {% do return(reasons) %}
{% endmacro %}


{% macro check_steered_columns(spec, roles, steering, validity) %}
    {% if steering.unchanged and steering.unchanged.family == 'other' %}
        {% set message -%}
            _unchanged is {{ steering.unchanged.type }}. Give it as text: column names with commas between, such as
            'notes,photo'.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'wrong_type', message) %}
    {% endif %}

    {% set needed = roles.key + roles.tracked %}
    {% if validity and roles.version | length > 1 %}
        {% set needed = needed + roles.version %}
    {% endif %}
    {% for column in dbt_ingest.same_columns(needed, roles.excluded) %}
        {% set message -%}
            exclude_columns names "{{ column.name }}", which the table needs to tell its rows apart. Remove it from
            exclude_columns.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'bad_settings', message) %}
    {% endfor %}
{% endmacro %}


{# The column as text, or for none a NULL of that type. #}
{% macro as_text_sql(column) -%}
    cast({{ column.quoted if column else 'null' }} as {{ dbt_ingest.engine().text_type }})
{%- endmacro %}
