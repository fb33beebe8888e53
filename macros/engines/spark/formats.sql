{% macro spark_model_format() %}
    {% do return(config.get('file_format') or 'delta') %}
{% endmacro %}


{# Such as 'delta', 'iceberg' or 'view'. dbt knows the format of most tables that it listed. #}
{% macro spark_table_format(relation) %}
    {% set cached = load_cached_relation(relation) %}
    {% if (cached or relation).is_view %}
        {% do return('view') %}
    {% elif cached and cached.is_delta %}
        {% do return('delta') %}
    {% elif cached and cached.is_iceberg %}
        {% do return('iceberg') %}
    {% endif %}
    {% do return(dbt_ingest.spark_table_details(relation).get('provider', '') | lower) %}
{% endmacro %}


{# Its `provider`, `type`, `location` and so on. They follow the columns, and so replace any of the same name. #}
{% macro spark_table_details(relation) %}
    {% set details = {} %}
    {% for row in dbt_ingest.fetch_rows('describe table extended ' ~ relation) %}
        {% do details.update({row.col_name | lower: row.data_type}) %}
    {% endfor %}
    {% do return(details) %}
{% endmacro %}


{# The format of the package's own tables: their model's, or else that of the models in the schema or project. #}
{% macro spark_own_format(relation) %}
    {% if model is defined and model.config and dbt_ingest.is_ingest_node(model) %}
        {% set nodes = [model] %}
    {% else %}
        {% set neighbours = dbt_ingest.ingest_nodes() | selectattr('schema', 'eq', relation.schema) | list %}
        {% set nodes = neighbours or dbt_ingest.built_nodes() %}
    {% endif %}
    {% for node in nodes if node.config.file_format == 'iceberg' %}
        {% do return('iceberg') %}
    {% endfor %}
    {% do return('delta') %}
{% endmacro %}


{# The table features that these columns need. #}
{% macro delta_properties(columns) %}
    {% set properties = {} %}
    {% if modules.re.search('[ ,;{}()\\n\\t=]', columns | map(attribute='name') | join) %}
        {% do properties.update({'delta.columnMapping.mode': 'name'}) %}
    {% endif %}
    {% if 'timestamp_ntz' in columns | map(attribute='type') | join %}
        {% do properties.update({'delta.feature.timestampNtz': 'supported'}) %}
    {% endif %}
    {% do return(properties) %}
{% endmacro %}


{# The commits of all threads to a ledger race, and Iceberg gives up after 4 retries. Each leaves a metadata file. #}
{% macro iceberg_own_properties() %}
    {% do return({
        'commit.retry.num-retries': 100,
        'commit.retry.min-wait-ms': 20,
        'commit.retry.max-wait-ms': 2000,
        'write.metadata.delete-after-commit.enabled': 'true'
    }) %}
{% endmacro %}


{% macro spark_set_properties(table, properties) %}
    {% if properties %}
        {% set sql -%}
            alter table {{ table }} set {{ dbt_ingest.spark_properties_sql(properties) }}
        {%- endset %}
        {% do dbt_ingest.run_sql(sql) %}
    {% endif %}
{% endmacro %}


{% macro spark_properties_sql(properties) -%}
    {% if properties -%}
        tblproperties (
            {%- for name, value in properties.items() -%}
            {{ dbt_ingest.literal(name) }} = {{ dbt_ingest.literal(value) }}{% if not loop.last %}, {% endif %}
            {%- endfor -%}
        )
    {%- endif %}
{%- endmacro %}
