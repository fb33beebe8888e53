{#
    What compaction can do where `relation` lives: the engine's `name`, the `options` among where and
    zorder_by that it applies, its `scope` without them, and whether `snapshots` expire by table or catalog.
    A service that is `automatic` looks after its own files, so only the package's rows are pruned.
#}
{% macro compactor(relation) %}
    {% set own = adapter.dispatch('ingest_compactor', 'dbt_ingest')(relation) %}
    {% do return(dict({'options': [], 'scope': 'it compacts a table as a whole', 'snapshots': none}, **own)) %}
{% endmacro %}

{% macro default__ingest_compactor(relation) %}
    {% set message -%}
        there is no compactor for the {{ adapter.type() }} adapter. Define {{ adapter.type() }}__ingest_compactor in
        your project, as docs/architecture.md in the package describes.
    {%- endset %}
    {% do dbt_ingest.fail(relation.identifier, 'missing_hook', message) %}
{% endmacro %}


{#
    Measures a table without reading its columns. `files`, `bytes` and `dead_rows` are none where the
    engine cannot tell. `small_files` counts only those that have another to be merged with.
#}
{% macro table_health(name, table, options) %}
    {% set health = {
        'files': none, 'bytes': none, 'dead_rows': none,
        'rows': 0, 'small_files': 0, 'inlined_rows': 0, 'changed_rows': 0
    } %}
    {% for figure, value in adapter.dispatch('ingest_table_health', 'dbt_ingest')(name, table, options).items() %}
        {% if figure in health and value is not none %}
            {% do health.update({figure: value | int}) %}
        {% else %}
            {% do health.update({figure: value}) %}
        {% endif %}
    {% endfor %}
    {% do return(health) %}
{% endmacro %}

{% macro default__ingest_table_health(name, table, options) %}
    {% do return({'note': 'not measured'}) %}
{% endmacro %}


{#
    The steps for the work that is `due`: merge (files), purge (dead rows), flush (inlined rows) and
    analyze. A step has a `label` and `statements` that take effect together, or run `outside_transaction`.
#}
{% macro compaction_steps(name, table, health, due, options) %}
    {% do return(adapter.dispatch('ingest_compaction_steps', 'dbt_ingest')(name, table, health, due, options)) %}
{% endmacro %}

{% macro default__ingest_compaction_steps(name, table, health, due, options) %}
    {% do return([]) %}
{% endmacro %}


{# The steps that remove the snapshots and unused files older than `seconds`. #}
{% macro expiry_steps(table, seconds) %}
    {% do return(adapter.dispatch('ingest_expiry_steps', 'dbt_ingest')(table, seconds)) %}
{% endmacro %}

{% macro default__ingest_expiry_steps(table, seconds) %}
    {% do return([]) %}
{% endmacro %}


{# Over rows of files, each with its `bytes` and `folder`: whether it is small and not alone in that. #}
{% macro mergeable_file_sql(options) -%}
    {% set small = options.small_file_mb * 1000000 -%}
    (bytes < {{ small }} and count(case when bytes < {{ small }} then 1 end) over (partition by folder) > 1)
{%- endmacro %}


{# A retention of any length must not overflow the calendar. #}
{% macro time_ago_literal(seconds, column=none) %}
    {% set span = modules.datetime.timedelta(seconds=[seconds, 300 * 366 * 86400] | min) %}
    {% do return(dbt_ingest.time_literal(dbt_ingest.utc_now() - span, column)) %}
{% endmacro %}
