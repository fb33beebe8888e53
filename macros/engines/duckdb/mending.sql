{#
    When a commit fails, DuckDB 1.5 takes back the rows that it had appended, but may save their places as deleted.
    Rows that a later commit appends there vanish, also under DuckDB 2. It appends there if the table has an index or
    was just altered. A table that is written anew has no such places.
#}
{% macro duckdb__ingest_mend_tables(plan) %}
    {% if not plan.facts.cursor.load_id or adapter.is_ducklake(plan.spec.target) %}
        {% do return(none) %}
    {% endif %}
    {% set cursor = plan.facts.cursor %}
    {# The places outlast loads that append nothing, so before an alteration every failure on record counts. #}
    {% set failures -%}
        {{ cursor.ledger }}
        where relation_name = {{ dbt_ingest.literal(cursor.relation_name) }}
            and status = 'failed'
            and message like '%Failed to commit%'
            {% if not plan.schema %}and load_id >= {{ (cursor.newest.get('load_id') or 0) | int }}{% endif %}
    {%- endset %}
    {% if dbt_ingest.has_rows(failures) %}
        {% for table in plan.facts.sides.values() if table.relation and table.relation.is_table %}
            {% do dbt_ingest.duckdb_mend_table(plan.spec, table.relation) %}
        {% endfor %}
    {% endif %}
{% endmacro %}


{% macro duckdb_mend_table(spec, table) %}
    {% set referrer = dbt_ingest.duckdb_referrer(table) %}
    {% if referrer %}
        {% set problem -%}
            an earlier load failed to commit, after which DuckDB may lose the rows that {{ table }} gets next.
            It cannot be written anew, as a foreign key of {{ referrer }} refers to it.
        {%- endset %}
        {% do dbt_ingest.guard(spec, 'referenced_table', problem, 'Drop that foreign key for one run.') %}
    {% elif dbt_ingest.duckdb_catalog_rows('tables', table) %}
        {% do dbt_ingest.run_together(dbt_ingest.duckdb_rewrite_statements(table, 'select * from ' ~ table)) %}
    {% endif %}
{% endmacro %}
