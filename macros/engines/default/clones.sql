{# The one relation that a view selects from, as `dbt clone` writes it, or none if the view is anything else. #}
{% macro viewed_relation(view) %}
    {% do return(adapter.dispatch('ingest_viewed_relation', 'dbt_ingest')(view)) %}
{% endmacro %}

{% macro default__ingest_viewed_relation(view) %}
    {% set definition = dbt_ingest.view_definition(view) or '' %}
    {% set found = modules.re.search('(?i)\\bfrom\\s+((?:"[^"]+"|`[^`]+`|\\w+|\\.)+)[\\s);]*$', definition) %}
    {% if not found %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.named_relation(view, found.group(1))) %}
{% endmacro %}


{# The table that the text names, or none if it has no schema. Without a database it is in the neighbour's. #}
{% macro named_relation(neighbour, text) %}
    {% set parts = [] %}
    {% for part in modules.re.findall('"[^"]+"|`[^`]+`|[^.]+', text) %}
        {% do parts.append(part.strip('"`')) %}
    {% endfor %}
    {% if parts | length < 2 %}
        {% do return(none) %}
    {% endif %}
    {% set path = {'database': neighbour.database, 'schema': parts[-2], 'identifier': parts[-1]} %}
    {% if parts | length > 2 and neighbour.database %}
        {% do path.update({'database': parts[-3]}) %}
    {% endif %}
    {% do return(neighbour.incorporate(type='table', path=path)) %}
{% endmacro %}


{# What the engine says that the table was cloned from, or none. With `unchanged`, only if it was not written since. #}
{% macro clone_source(table, unchanged) %}
    {% do return(adapter.dispatch('ingest_clone_source', 'dbt_ingest')(table, unchanged)) %}
{% endmacro %}

{% macro default__ingest_clone_source(table, unchanged) %}
    {% do return(none) %}
{% endmacro %}


{# Where the engine does not say: the tables of that name elsewhere whose side tables a clone would lack. #}
{% macro possible_clone_sources(table) %}
    {% do return(adapter.dispatch('ingest_possible_clone_sources', 'dbt_ingest')(table)) %}
{% endmacro %}

{% macro default__ingest_possible_clone_sources(table) %}
    {% do return([]) %}
{% endmacro %}


{% macro replace_view_by_table(name, relation, sql) %}
    {% do adapter.dispatch('ingest_replace_view_by_table', 'dbt_ingest')(name, relation, sql) %}
{% endmacro %}

{% macro default__ingest_replace_view_by_table(name, relation, sql) %}
    {% set view = relation.incorporate(type='view') %}
    {% do dbt_ingest.run_sql(dbt_ingest.drop_sql(view)) %}
    {% do dbt_ingest.uncache(view) %}
    {% do dbt_ingest.create_side_table(relation, sql) %}
{% endmacro %}


{# The (schema, name), in lower case, of each view that passes writes on to a relation in another schema. #}
{% macro writable_views() %}
    {% do return(adapter.dispatch('ingest_writable_views', 'dbt_ingest')()) %}
{% endmacro %}

{% macro default__ingest_writable_views() %}
    {% do return([]) %}
{% endmacro %}


{# Makes one of those views refuse writes. #}
{% macro seal_view(view) %}
    {% do adapter.dispatch('ingest_seal_view', 'dbt_ingest')(view) %}
{% endmacro %}

{% macro default__ingest_seal_view(view) %}
    {% do dbt_ingest.missing_piece('ingest_seal_view') %}
{% endmacro %}
