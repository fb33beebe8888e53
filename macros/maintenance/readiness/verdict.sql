{#
    A dataset's `mark`, the `problem` that keeps it from being ready or none, and whether its data is `absent`.
    The mark is trusted only as far as the relation bears it out. `in_build` accepts one that awaits this build's tests.
#}
{% macro readiness_verdict(node, max_age=none, through=none, partition=none, in_build=false) %}
    {% set name = dbt_ingest.dataset_name(node) %}
    {% do dbt_ingest.require_dialect(name) %}
    {% do dbt_ingest.require_known_format(node) %}
    {% set seconds = dbt_ingest.duration_argument(name, 'max_age', max_age) %}
    {% set moment = dbt_ingest.time_argument(name, 'through', through) %}
    {% set mark = dbt_ingest.find_mark(dbt_ingest.mark_home(node), partition) %}
    {% set absence = dbt_ingest.absence(node, mark) %}

    {% if absence %}
        {% set problem = absence %}
    {% elif not mark and partition is none and dbt_ingest.is_ingest_node(node) %}
        {% set problem = 'it has never been loaded' %}
    {% elif not mark %}
        {% set problem = 'it has never been marked ready' %}
    {% elif mark.is_ready or (in_build and partition is none and dbt_ingest.awaits_this_build(node, mark)) %}
        {% set problem = dbt_ingest.staleness(mark, seconds, max_age) or dbt_ingest.incompleteness(mark, moment) %}
    {% else %}
        {% set problem = mark.not_ready_reason %}
    {% endif %}
    {% do return({'mark': mark, 'problem': problem, 'absent': absence is not none}) %}
{% endmacro %}


{# Why the data is older than `seconds` allow, or none. `max_age` is that limit as the user wrote it. #}
{% macro staleness(mark, seconds, max_age) %}
    {% if seconds is none %}
        {% do return(none) %}
    {% elif not mark.ready_at %}
        {% do return('it is stale: its data is of unknown age, and max_age is ' ~ max_age) %}
    {% endif %}
    {% set age = dbt_ingest.seconds_since(mark.ready_at) %}
    {# dbt 2 drops the fraction, and any age is more than none. #}
    {% if age > seconds or seconds == 0 %}
        {% do return('it is stale: its data is ' ~ dbt_ingest.duration_text(age) ~ ' old, and max_age is ' ~ max_age) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro seconds_since(moment) %}
    {% do return((dbt_ingest.utc_now() - moment).total_seconds()) %}
{% endmacro %}


{# Why the data is not complete through `moment`, or none. #}
{% macro incompleteness(mark, moment) %}
    {% if not moment %}
        {% do return(none) %}
    {% elif not mark.complete_through %}
        {% do return('it is not complete through ' ~ moment ~ ': its mark has no complete_through') %}
    {% elif mark.complete_through < moment %}
        {% do return('it is not complete through ' ~ moment ~ ', only through ' ~ mark.complete_through) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# Why the data that a mark speaks of is not there, or none. A source may be files, so its mark is taken as it is. #}
{% macro absence(node, mark=none) %}
    {% if node.resource_type == 'source' %}
        {% do return(none) %}
    {% endif %}
    {% set relation = dbt_ingest.node_relation(node) %}
    {% set found = dbt_ingest.find_relation(relation) %}
    {% if not found %}
        {% do return('its relation ' ~ relation ~ ' does not exist') %}
    {% endif %}
    {% if found.is_view and dbt_ingest.is_ingest_node(node) %}
        {% set versions = dbt_ingest.stored_state(relation).get('versions') %}
        {% if versions and not dbt_ingest.present_versions(relation, [versions[0].number]) %}
            {% do return('the table behind its view does not exist') %}
        {% endif %}
    {% endif %}
    {% if mark and mark.row_count and not dbt_ingest.has_rows(dbt_ingest.all_rows(relation)) %}
        {% do return('it is empty, and was marked with ' ~ dbt_ingest.counted(mark.row_count, 'row')) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# dbt skips the children of a failed test, so a child that runs knows that its ancestor's tests passed. #}
{% macro awaits_this_build(node, mark) %}
    {% if flags.WHICH != 'build' or not mark.ready_at or mark.invocation_id != invocation_id %}
        {% do return(false) %}
    {% elif model is not defined or node.unique_id not in dbt_ingest.ancestor_ids(model) %}
        {% do return(false) %}
    {% endif %}
    {% set unselected = dbt_ingest.gating_tests(node) | rejectattr('unique_id', 'in', selected_resources) | list %}
    {% do return(not unselected) %}
{% endmacro %}


{% macro not_ready_text(node, partition, problem) -%}
    {{ dbt_ingest.readiness_label(node, partition) }} is not ready: {{ problem }}.
{%- endmacro %}


{% macro readiness_label(node, partition) -%}
    {{ dbt_ingest.dataset_name(node) }}{% if partition is not none %} (partition {{ partition }}){% endif %}
{%- endmacro %}
