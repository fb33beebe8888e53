{#
    POLICY_REFERENCES lists only the policies on which dbt's role has a privilege. GET_DDL shows an owner every one,
    if need be as #unknown_policy. It leaves out the tags of a schema, which each new table inherits anyway.
#}
{% macro snowflake_ddl(relation) %}
    {% set sql -%}
        select get_ddl('table', {{ dbt_ingest.literal(relation) }}) as ddl
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql).ddl) %}
{% endmacro %}


{#
    The policies and tags in a DDL, each with its `kind`, `name`, `column` and `label`. Any tag may carry a masking
    policy that dbt's role cannot see.
#}
{% macro snowflake_protections(ddl) %}
    {% set strings_and_comments = "(?s)'(?:[^'\\\\]|\\\\.|'')*'|/\\*.*?\\*/" %}
    {% set policy = '(?i)\\b(masking|row access|aggregation|projection|join|privacy) policy ([^\\s,;()]+)' %}
    {% set found = [] %}
    {% for line in modules.re.sub(strings_and_comments, "''", ddl).splitlines() %}
        {% for kind, path in modules.re.findall(policy, line) %}
            {% do found.append(dbt_ingest.snowflake_protection(kind | lower, path, line)) %}
        {% endfor %}
        {% for tags in modules.re.findall('(?i)\\bwith tag \\(([^)]*)\\)', line) %}
            {% for path in modules.re.findall('([^\\s,=]+)\\s*=', tags) %}
                {% do found.append(dbt_ingest.snowflake_protection('tag', path, line)) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# A column has a line of its own, which begins with a tab. #}
{% macro snowflake_protection(kind, path, line) %}
    {% set name = path.split('.')[-1].strip('"') | upper %}
    {% set column = modules.re.findall('^\\t("[^"]*"|\\S+)', line) | first | default(none) %}
    {% set label -%}
        {% if kind == 'tag' %}the tag {% endif %}{{ name }}{% if column %} on {{ column }}{% endif %}
    {%- endset %}
    {% do return({'kind': kind, 'name': name, 'column': column, 'label': label}) %}
{% endmacro %}


{% macro snowflake__ingest_policies(relation, plan) %}
    {% set lost = [] %}
    {% for protection in dbt_ingest.snowflake_protections(dbt_ingest.snowflake_ddl(relation)) %}
        {% if not (plan and dbt_ingest.snowflake_sets_again(protection, relation, plan)) %}
            {% do lost.append(protection.label) %}
        {% endif %}
    {% endfor %}
    {% do return(lost) %}
{% endmacro %}


{# A new view takes over the tags of the old one. A new table gets what the model's config names or copies. #}
{% macro snowflake_sets_again(protection, relation, plan) %}
    {% set is_tag = protection.kind == 'tag' %}
    {% if relation.is_view and (plan.candidate or not plan.rebuild) %}
        {% do return(is_tag and not protection.column and 'UNKNOWN_TAG' not in protection.name) %}
    {% elif is_tag and config.get('copy_tags') and relation.is_table and not plan.candidate %}
        {% do return(dbt_ingest.snowflake_can_copy_tags()) %}
    {% elif protection.column %}
        {% do return(false) %}
    {% endif %}
    {% set configured = config.get('row_access_policy') %}
    {% if is_tag %}
        {% set configured = config.get('table_tag') %}
    {% endif %}
    {% do return(protection.name in modules.re.findall('[\\w$]+', (configured or '') | upper)) %}
{% endmacro %}


{# An adapter before 1.12, which brought this macro too, ignores copy_tags. #}
{% macro snowflake_can_copy_tags() %}
    {% do return(snowflake__create_table_transient_sql is defined) %}
{% endmacro %}


{# The clause that gives a new view the tags of `view`, as far as dbt's role can read them. #}
{% macro snowflake_view_tags_sql(view) -%}
    {% set pair = "[^\\s,=#()]+\\s*=\\s*'(?:[^'\\\\]|\\\\.|'')*'" -%}
    {% set clause = '(?im)^[^\\t\\n].*?\\bwith tag \\(((?:,?\\s*#?' ~ pair ~ ')+)\\)' -%}
    {% set tags = modules.re.findall(clause, dbt_ingest.snowflake_ddl(view)) | first | default('') -%}
    {% set known = [] -%}
    {% for tag in modules.re.findall(pair, tags) if 'unknown_tag' not in tag | lower -%}
        {% do known.append(tag) -%}
    {% endfor -%}
    {% if known %}with tag ({{ known | join(', ') }}) {% endif %}
{%- endmacro %}


{% macro snowflake_configures_protection() %}
    {% set configured = dbt_ingest.running_config() %}
    {% do return(configured.get('row_access_policy') or configured.get('table_tag')) %}
{% endmacro %}


{# The survey of a table brings its DDL along. #}
{% macro snowflake__ingest_may_be_restricted(plan) %}
    {% if dbt_ingest.snowflake_configures_protection() %}
        {% do return(true) %}
    {% elif not plan.facts.existing %}
        {% do return(false) %}
    {% endif %}
    {% set ddl = plan.facts.cursor.newest.get('ddl') or dbt_ingest.snowflake_ddl(plan.facts.existing) %}
    {% do return(dbt_ingest.snowflake_protections(ddl) | length > 0) %}
{% endmacro %}


{# The information schema counts a table's rows whatever its policy. #}
{% macro snowflake__ingest_hidden_rows(table) %}
    {% set sql -%}
        select row_count from {{ dbt_ingest.snowflake_catalog_sql(table, 'tables', [table]) }}
    {%- endset %}
    {% do return(dbt_ingest.fetch_row(sql).row_count | int - dbt_ingest.count_rows(table)) %}
{% endmacro %}
