{# Future grants open each new table. The view of a full_load reads its version with the owner's rights. #}
{% macro snowflake__ingest_close_side_tables(name, target) %}
    {% set existing = dbt_ingest.find_relation(target) %}
    {% if dbt_ingest.snowflake_configures_protection() or (existing and dbt_ingest.policies_of(existing)) %}
        {% for table in dbt_ingest.existing_side_tables(target) %}
            {% do dbt_ingest.snowflake_close(name, table) %}
        {% endfor %}
    {% endif %}
{% endmacro %}


{% macro snowflake_close(name, table) %}
    {% set readers = dbt_ingest.snowflake_readers(table) %}
    {% for reader in readers %}
        {% set revoke -%}
            revoke select on table {{ table }} from {{ reader }}
        {%- endset %}
        {% do dbt_ingest.run_sql(revoke) %}
    {% endfor %}
    {# A REVOKE passes over the grants that dbt's role may not take back. #}
    {% if readers and dbt_ingest.snowflake_readers(table) %}
        {% set message -%}
            it has a policy or a tag, and {{ table }} shows its rows without them to {{ readers | join(', ') }}.
            dbt's role cannot revoke that. Have the schema's owner revoke it, and keep the model in a schema without
            future grants on tables.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'open_side_table', message) %}
    {% endif %}
{% endmacro %}


{# Those who were granted SELECT, as a GRANT names them. dbt's own role is left out. #}
{% macro snowflake_readers(relation) %}
    {% set show_grants -%}
        show grants on {{ relation }}
    {%- endset %}
    {% set readers = [] %}
    {% for grant in dbt_ingest.fetch_rows(show_grants) %}
        {% if grant.privilege == 'SELECT' and grant.grantee_name | upper != target.role | upper %}
            {% do readers.append(dbt_ingest.snowflake_grantee(grant.granted_to, grant.grantee_name)) %}
        {% endif %}
    {% endfor %}
    {% do return(readers | unique | list) %}
{% endmacro %}


{# SHOW puts the database before a database role, and the account before a share. #}
{% macro snowflake_grantee(kind, name) -%}
    {% if kind in ('ROLE', 'USER') and not name.startswith('"') -%}
        {{ kind | lower }} {{ dbt_ingest.quoted(name) }}
    {%- elif kind == 'SHARE' -%}
        share {{ name.split('.')[-1] }}
    {%- else -%}
        {{ kind | lower | replace('_', ' ') }} {{ name }}
    {%- endif %}
{%- endmacro %}


{# Who would read a view that is new in the schema. Its future grants take the place of the database's. #}
{% macro snowflake_future_readers(view) %}
    {% set grants = dbt_ingest.snowflake_future_view_grants('schema', view.without_identifier()) %}
    {% if not grants %}
        {% set database = view.include(schema=false, identifier=false) %}
        {% set grants = dbt_ingest.snowflake_future_view_grants('database', database) %}
    {% endif %}
    {% set readers = [] %}
    {% for grant in grants if grant.privilege == 'SELECT' %}
        {% do readers.append(dbt_ingest.snowflake_grantee(grant.grant_to, grant.grantee_name)) %}
    {% endfor %}
    {% do return(readers) %}
{% endmacro %}


{% macro snowflake_future_view_grants(kind, name) %}
    {% set show_grants -%}
        show future grants in {{ kind }} {{ name }}
    {%- endset %}
    {% do return(dbt_ingest.fetch_rows(show_grants) | selectattr('grant_on', 'eq', 'VIEW') | list) %}
{% endmacro %}
