{#
    The roles of a cdc_merge whose table is not simply its last events. `steering` has the columns that steer the
    merge and are not stored, by their bare names: unchanged, previous_key, error.
#}
{% macro steered_roles(spec, facts, roles) %}
    {% set tracked = roles.tracked %}
    {% set columns, settings, steering = facts.model_columns, spec.settings, {} %}
    {% for column in columns if column.id in ('_unchanged', '_previous_key', '_error') %}
        {% do steering.update({column.id[1:]: column}) %}
    {% endfor %}
    {% set type = roles.version[0].type %}
    {% set names = ['_VALID_FROM', '_VALID_TO'] if dbt_ingest.engine().upper_case else ['_valid_from', '_valid_to'] %}
    {% set validity = dbt_ingest.described_columns(zip(names, [type, type]) | map('list')) if settings.scd_type == 2 else [] %}
    {% set null_keeps = columns if settings.ignore_null_updates is true
        else dbt_ingest.named_columns(spec, columns, ['ignore_null_updates']).ignore_null_updates %}
    {% do dbt_ingest.check_steered_columns(spec, columns, roles, steering, tracked, validity) %}

    {% set malformed, readable = roles.malformed, [] %}
    {% if steering.unchanged %}
        {% set malformed = malformed
            + [("'patch without _unchanged'", '%s and %s is null' % (dbt_ingest.is_patch_sql(roles), steering.unchanged.quoted))] %}
    {% endif %}
    {# What else is wrong with an unreadable message only follows from that. #}
    {% for reason, condition in malformed if steering.error %}
        {% if loop.first %}
            {% do readable.append((dbt_ingest.as_text_sql(steering.error), steering.error.quoted ~ ' is not null')) %}
        {% endif %}
        {% do readable.append((reason, '%s is null and (%s)' % (steering.error.quoted, condition))) %}
    {% endfor %}
    {% set logged = validity or steering.unchanged or null_keeps
        or dbt_ingest.same_columns(roles.excluded, roles.version + roles.operation + roles.arrival) %}
    {% set had_log = facts.prior.logged or facts.adopting and not facts.prior and '__events' in facts.trusted_sides %}
    {% do return(dict(
        roles,
        outputs=dbt_ingest.other_columns(columns, roles.excluded + steering.values() | list) + validity,
        derived=validity,
        steering=steering,
        null_keeps=null_keeps,
        tracked=tracked,
        malformed=readable or malformed,
        exempt=(steering.unchanged or null_keeps) and dbt_ingest.unjudgeable_sql,
        logged=logged,
        had_log=had_log,
        needs=roles.needs + (['__events'] if logged or had_log else [])
    )) %}
{% endmacro %}


{% macro check_steered_columns(spec, columns, roles, steering, tracked, validity) %}
    {% if steering.unchanged and steering.unchanged.family == 'other' %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', "_unchanged is %s. Give it as text: column names with commas between, such as"
            " 'notes,photo'." % steering.unchanged.type) %}
    {% endif %}
    {% set needed = roles.key + tracked + (roles.version if validity and roles.version[1:] else []) %}
    {% for column in dbt_ingest.same_columns(needed, roles.excluded) %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'exclude_columns names "%s", which the table needs to tell its rows apart.'
            ' Remove it from exclude_columns.' % column.name) %}
    {% endfor %}
{% endmacro %}


{% macro as_text_sql(column) -%}
    cast({{ column.quoted if column else 'null' }} as {{ dbt_ingest.engine().text_type }})
{%- endmacro %}


{# `_unchanged` as ',a,b,', in which a name is found by its commas; NULL if it lists nothing. #}
{% macro unchanged_list_sql(plan) -%}
    {% set names = dbt_ingest.as_text_sql(plan.roles.steering.unchanged) -%}
    {% set list -%}
        ',' || nullif(replace(replace(lower(trim({{ names }})), ', ', ','), ' ,', ','), '') || ','
    {%- endset -%}
    {{ dbt_ingest.with_present_names_sql(plan, list) }}
{%- endmacro %}


{% macro is_listed_sql(column, list) -%}
    coalesce({{ dbt.position(dbt_ingest.literal(',' ~ column.id ~ ','), '(' ~ list ~ ')') | trim }} > 0, false)
{%- endmacro %}


{# Whether an event leaves `column` as it was, or none if no event can. `list` is its unchanged list. #}
{% macro left_alone_sql(plan, column, list, kind, alias=none) %}
    {% set conditions = [
        (plan.roles.steering.unchanged or plan.listed) and dbt_ingest.is_listed_sql(column, list),
        column.id in plan.roles.null_keeps | map(attribute='id')
            and '%s = 2 and %s is null' % (kind, dbt_ingest.terms([column], alias)[0])
    ] | select | list %}
    {% do return('(%s)' % conditions | join(' or ') if conditions else none) %}
{% endmacro %}


{# A rule cannot be judged on an event that lacks a column which the rule mentions. #}
{% macro unjudgeable_sql(plan, predicate) -%}
    (
        {%- for column in dbt_ingest.other_columns(plan.facts.model_columns, plan.key + plan.version)
            | selectattr('id', 'in', dbt_ingest.mentioned_names(predicate)) -%}
        {{ dbt_ingest.left_alone_sql(plan, column, dbt_ingest.unchanged_list_sql(plan), '__ingest_kind') or 'false' }} or
        {% endfor -%}
    false)
{%- endmacro %}


{# Either mistake would write NULL or a placeholder over a stored value. #}
{% macro check_partial_events(plan, batch) %}
    {% if not plan.roles.steering.unchanged %}
        {% do dbt_ingest.fail(plan.spec.name, 'UNNAMED', 'the feed has %s, and the model does not select _unchanged, which says what they'
            ' leave alone. Add it to the select list.' % dbt_ingest.counted(batch.patches, 'patch event')) %}
    {% endif %}
    {% set listed = dbt_ingest.fetch_rows('select distinct %s as names from %s where %s is not null limit 1000'
        % (dbt_ingest.unchanged_list_sql(plan), batch.relation, plan.roles.steering.unchanged.quoted)) %}
    {% set unknown = (listed | map(attribute='names') | select | join).split(',') | select | unique
        | reject('in', dbt_ingest.ids_of(plan.facts.model_columns + plan.absent)) | list %}
    {% if unknown %}
        {% do dbt_ingest.guard(plan.spec, 'UNNAMED', '_unchanged lists %s, which the model does not select, so a column that is renamed'
            ' or computed from it would lose its value.' % unknown | join(', '),
            'Select it under its own name, and use exclude_columns to leave it out of the table.') %}
    {% endif %}
{% endmacro %}


{# Whether the table is other than simply the last event of each key. #}
{% macro is_steered(settings, facts) %}
    {% if settings.scd_type == 2 or settings.ignore_null_updates or settings.exclude_columns %}
        {% do return(true) %}
    {% elif facts.prior.logged or '__events' in facts.trusted_sides %}
        {% do return(true) %}
    {% endif %}
    {% do return(facts.model_columns | selectattr('id', 'in', ['_unchanged', '_previous_key', '_error']) | list != []) %}
{% endmacro %}
