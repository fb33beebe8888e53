{#
    POLICY_REFERENCES lists only the policies on which dbt's role has a privilege. GET_DDL shows an owner every one,
    if need be as #unknown_policy. It leaves out the tags of a schema, which each new table inherits anyway.
#}
{% macro snowflake_ddl(relation) %}
    {% do return(dbt_ingest.fetch_row("select get_ddl('table', " ~ dbt_ingest.literal(relation) ~ ') as ddl').ddl) %}
{% endmacro %}


{#
    The policies and tags in a DDL, each with its `kind`, `name`, `column` and `label`. Any tag may carry a masking
    policy that dbt's role cannot see. A column has a line of its own, which begins with a tab.
#}
{% macro snowflake_protections(ddl) %}
    {% set code = modules.re.sub("(?s)'(?:[^'\\\\]|\\\\.|'')*'|/\\*.*?\\*/", "''", ddl) %}
    {% set policy = '(?i)\\b(masking|row access|aggregation|projection|join|privacy) policy ([^\\s,;()]+)' %}
    {% set found = [] %}
    {% for line in code.splitlines() %}
        {% set column = modules.re.findall('^\\t("[^"]*"|\\S+)', line) | first | default(none) %}
        {% set named = modules.re.findall(policy, line) %}
        {% for tags in modules.re.findall('(?i)\\bwith tag \\(([^)]*)\\)', line) %}
            {% for tag in modules.re.findall('([^\\s,=]+)\\s*=', tags) %}
                {% do named.append(('tag', tag)) %}
            {% endfor %}
        {% endfor %}
        {% for kind, path in named %}
            {% set name = path.split('.')[-1] | trim('"') | upper %}
            {% set label = ('the tag ' if kind == 'tag' else '') ~ name ~ (' on ' ~ column if column else '') %}
            {% do found.append({'kind': kind | lower, 'name': name, 'column': column, 'label': label}) %}
        {% endfor %}
    {% endfor %}
    {% do return(found) %}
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
    {% endif %}
    {% set configured = config.get('table_tag' if is_tag else 'row_access_policy') or '' %}
    {% do return(not protection.column and protection.name in modules.re.findall('[\\w$]+', configured | upper)) %}
{% endmacro %}


{# An adapter before 1.12, which brought this macro too, ignores copy_tags. #}
{% macro snowflake_can_copy_tags() %}
    {% do return(snowflake__create_table_transient_sql is defined) %}
{% endmacro %}


{# The clause that gives a new view the tags of `view`, as far as dbt's role can read them. #}
{% macro snowflake_view_tags_sql(view) %}
    {% set pair = "[^\\s,=#()]+\\s*=\\s*'(?:[^'\\\\]|\\\\.|'')*'" %}
    {% set clause = '(?im)^[^\\t\\n].*?\\bwith tag \\(((?:,?\\s*#?' ~ pair ~ ')+)\\)' %}
    {% set tags = modules.re.findall(clause, dbt_ingest.snowflake_ddl(view)) | first | default('') %}
    {% set known = [] %}
    {% for tag in modules.re.findall(pair, tags) if 'unknown_tag' not in tag | lower %}
        {% do known.append(tag) %}
    {% endfor %}
    {% do return('with tag (' ~ known | join(', ') ~ ') ' if known else '') %}
{% endmacro %}


{% macro snowflake_configures_protection() %}
    {% set settings = model.config or {} %}
    {% do return(settings.get('row_access_policy') or settings.get('table_tag')) %}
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
    {% set catalog = dbt_ingest.snowflake_catalog_sql(table, 'tables', [table]) %}
    {% set stored = dbt_ingest.fetch_row('select row_count from ' ~ catalog).row_count | int %}
    {% do return(stored - dbt_ingest.count_rows(table)) %}
{% endmacro %}


{# Future grants open each new table. The view of a full_load reads its version with the owner's rights. #}
{% macro snowflake__ingest_close_side_tables(name, target) %}
    {% set existing = dbt_ingest.find_relation(target) %}
    {% if not (dbt_ingest.snowflake_configures_protection() or (existing and dbt_ingest.policies_of(existing))) %}
        {% do return(none) %}
    {% endif %}
    {% for table in dbt_ingest.existing_side_tables(target) %}
        {% set readers = dbt_ingest.snowflake_readers(table) %}
        {% for reader in readers %}
            {% do dbt_ingest.run_sql('revoke select on table ' ~ table ~ ' from ' ~ reader) %}
        {% endfor %}
        {# A REVOKE passes over the grants that dbt's role may not take back. #}
        {% if readers and dbt_ingest.snowflake_readers(table) %}
            {% do dbt_ingest.fail(name, 'UNNAMED', 'it has a policy or a tag, and ' ~ table ~ ' shows its rows without them to '
                ~ readers | join(', ') ~ ". dbt's role cannot revoke that. Have the schema's owner revoke it, and keep"
                ~ ' the model in a schema without future grants on tables.') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Those who were granted SELECT, as a GRANT names them. dbt's own role is left out. #}
{% macro snowflake_readers(relation) %}
    {% set readers = [] %}
    {% for grant in dbt_ingest.fetch_rows('show grants on ' ~ relation) %}
        {% if grant.privilege == 'SELECT' and grant.grantee_name | upper != target.role | upper %}
            {% do readers.append(dbt_ingest.snowflake_grantee(grant.granted_to, grant.grantee_name)) %}
        {% endif %}
    {% endfor %}
    {% do return(readers | unique | list) %}
{% endmacro %}


{# SHOW puts the database before a database role, and the account before a share. #}
{% macro snowflake_grantee(kind, name) %}
    {% if kind in ('ROLE', 'USER') and not name.startswith('"') %}
        {% do return(kind | lower ~ ' ' ~ dbt_ingest.quoted(name)) %}
    {% endif %}
    {% do return(kind | lower | replace('_', ' ') ~ ' ' ~ (name.split('.')[-1] if kind == 'SHARE' else name)) %}
{% endmacro %}


{# Who would read a view that is new in the schema. Its future grants take the place of the database's. #}
{% macro snowflake_future_readers(view) %}
    {% set database = view.include(schema=false, identifier=false) %}
    {% for place in ['schema ' ~ view.without_identifier(), 'database ' ~ database] %}
        {% set shown = dbt_ingest.fetch_rows('show future grants in ' ~ place) %}
        {% set grants = shown | selectattr('grant_on', 'eq', 'VIEW') | list %}
        {% set readers = [] %}
        {% for grant in grants if grant.privilege == 'SELECT' %}
            {% do readers.append(dbt_ingest.snowflake_grantee(grant.grant_to, grant.grantee_name)) %}
        {% endfor %}
        {% if grants %}
            {% do return(readers) %}
        {% endif %}
    {% endfor %}
    {% do return([]) %}
{% endmacro %}
