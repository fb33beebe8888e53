{#
    A rule says how a row is hashed: its `basis`, `column_names` and `salt` are those of table.sql. While `erase`
    searches, a rule may be `plain`: its digests are then the texts themselves, not yet hashed.
#}
{% macro rule_names(rule) %}
    {% do return(fromjson(rule.column_names) | map('first') | list) %}
{% endmacro %}


{# A rule's `column_names`, from pairs of a name and whether it ignores case. SQL compares it, so its form is fixed. #}
{% macro column_names_json(pairs) %}
    {% set members = [] %}
    {% for name, ignores_case in pairs %}
        {% do members.append('["' ~ dbt_ingest.json_escaped(name) ~ '", ' ~ tojson(ignores_case) ~ ']') %}
    {% endfor %}
    {% do return('[' ~ members | join(', ') ~ ']') %}
{% endmacro %}


{% macro erasures_by(erasures, basis) %}
    {% do return(dict(erasures, rules=erasures.rules | selectattr('basis', 'eq', basis) | list)) %}
{% endmacro %}


{# A key tells who a row is only while it is the model's key, and only if loads do not make it up. #}
{% macro erasures_in_force(erasures, node, key_names) %}
    {% set in_force = [] %}
    {% for rule in erasures.rules %}
        {% set names = dbt_ingest.rule_names(rule) | sort %}
        {% set is_former_key = key_names and names != key_names | sort %}
        {% if rule.basis != 'key' %}
            {% do in_force.append(rule) %}
        {% elif not is_former_key and not dbt_ingest.generated_names(node, names) %}
            {% do in_force.append(rule) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(erasures, rules=in_force)) %}
{% endmacro %}


{% macro configured_key_names(node) %}
    {% do return(dbt_ingest.written_ids(dbt_ingest.name_list(dbt_ingest.node_setting(node, 'unique_key')))) %}
{% endmacro %}


{# The ids of the columns that a setting names, in any case and perhaps in quotes. #}
{% macro written_ids(names) %}
    {% do return(names | map('lower') | map('trim', '"`') | list) %}
{% endmacro %}


{# The columns of these names, or [] if one is missing. #}
{% macro all_named(columns, names) %}
    {% set found = [] %}
    {% for name in names or [] %}
        {% set column = dbt_ingest.find_column(columns, name) %}
        {% if not column %}
            {% do return([]) %}
        {% endif %}
        {% do found.append(column) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# Those of `names` that a model which is built whole, or one upstream of it, numbers anew at each load. #}
{% macro generated_names(node, names) %}
    {% if node.config.materialized not in ('full_load', 'replicate') %}
        {% do return([]) %}
    {% endif %}
    {% set code = [node.raw_code] %}
    {% for id in dbt_ingest.ancestor_ids(node) if id in graph.nodes %}
        {% if graph.nodes[id].config.materialized in ('view', 'ephemeral', 'table', 'full_load') %}
            {% do code.append(graph.nodes[id].raw_code) %}
        {% endif %}
    {% endfor %}

    {% set function = '(?:row_number|(?:dense_)?rank|\\w*uuid\\w*|rand(?:om)?|nextval|monotonically_increasing_id)' %}
    {% set arguments = '\\s*\\([^()]*\\)' %}
    {% set window = '(?:\\s*over\\s*(?:\\((?:[^()]|\\([^()]*\\))*\\)|\\w+))?' %}
    {% set up_to_alias = '(?:[^,=]{0,60}?\\bas)?\\s+["`]?' %}
    {% set generated = [] %}
    {% for name in names %}
        {% set pattern = '(?i)\\b' ~ function ~ arguments ~ window ~ up_to_alias ~ modules.re.escape(name) ~ '\\b' %}
        {% if modules.re.search(pattern, code | join(',')) %}
            {% do generated.append(name) %}
        {% endif %}
    {% endfor %}
    {% do return(generated) %}
{% endmacro %}
