{#
    When a commit fails, DuckDB 1.5 takes back the rows that it had appended, but may save their places as deleted.
    Rows that a later commit appends there vanish, also under DuckDB 2. It appends there if the table has an index or
    was just altered. A table that is written anew has no such places.
#}
{% macro duckdb__ingest_mend_tables(plan) %}
    {% if not plan.facts.cursor.load_id or adapter.is_ducklake(plan.spec.target) %}
        {% do return(none) %}
    {% endif %}
    {# The places outlast loads that append nothing, so before an alteration every failure on record counts. #}
    {% set failures -%}
        {{ plan.facts.cursor.ledger }}
        where relation_name = {{ dbt_ingest.literal(plan.facts.cursor.relation_name) }}
            and status = 'failed' and message like '%Failed to commit%'
            {% if not plan.schema %}and load_id >= {{ plan.facts.cursor.newest.get('load_id') | int }}{% endif %}
    {%- endset %}
    {% if not dbt_ingest.has_rows(failures) %}
        {% do return(none) %}
    {% endif %}
    {% for table in plan.facts.sides.values() if table.relation and table.relation.is_table %}
        {% set referrer = dbt_ingest.fetch_row(dbt_ingest.duckdb_referrer_sql(table.relation)).referrer %}
        {% if referrer %}
            {% do dbt_ingest.guard(plan.spec, 'UNNAMED',
                'an earlier load failed to commit, after which DuckDB may lose the rows that ' ~ table.relation
                    ~ ' gets next. It cannot be written anew, as a foreign key of ' ~ referrer ~ ' refers to it.',
                'Drop that foreign key for one run.') %}
        {% elif dbt_ingest.duckdb_catalog_rows('tables', table.relation) %}
            {% do dbt_ingest.run_together(table.relation,
                dbt_ingest.duckdb_rewrite_statements(table.relation, 'select * from ' ~ table.relation)) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
