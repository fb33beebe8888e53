{#
    The one relation that the model copies: its `name`, the `text` that stands for it in the model,
    a subquery of its `rows`, and the `ctes` of ephemeral parents. It is resolved as the model resolved
    it, so --defer, --empty, --sample and a project's own `ref` all apply to both.
#}
{% macro replica_upstream(spec, sql) %}
    {% set parents = dbt_ingest.selected_parents(sql) %}
    {% if parents | length != 1 %}
        {% set message -%}
            replicate copies one relation, and the model reads {{ parents.values() | sort | join(' and ') or 'none' }}.
            Select from exactly one ref() or source(), or use full_load.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'needs_one_upstream', message) %}
    {% endif %}
    {% set text = parents | list | first %}
    {% set ctes = dbt_ingest.ephemeral_ctes(sql) %}
    {% set rows -%}
        {% if ctes %}with {{ ctes }}{% endif %}
        select * from {{ text }}
    {%- endset %}
    {% do return({'name': parents[text], 'text': text, 'rows': dbt_ingest.bracketed(rows), 'ctes': ctes}) %}
{% endmacro %}


{# Hooks and `-- depends_on:` comments add parents that the SELECT does not read. #}
{% macro selected_parents(sql) %}
    {% set parents = dbt_ingest.parent_relations() %}
    {% set code = dbt_ingest.uncommented(sql) %}
    {% set selected = {} %}
    {% for text, name in parents.items() %}
        {% if modules.re.search('(?<![\\w.])' ~ modules.re.escape(text) ~ '(?!\\w)', code) %}
            {% do selected.update({text: name}) %}
        {% endif %}
    {% endfor %}
    {% do return(selected or parents) %}
{% endmacro %}


{# What each of the model's `ref` and `source` calls renders, with the name that it was given. #}
{% macro parent_relations() %}
    {% set parents = {} %}
    {% for parent in model.refs %}
        {% set names = [parent.get('package'), parent.name] | select | list %}
        {% if parent.get('version') is none %}
            {% set relation = ref(*names) %}
        {% else %}
            {% set relation = ref(*names, v=parent.version) %}
        {% endif %}
        {% do parents.update({relation | string: parent.name}) %}
    {% endfor %}
    {% for names in model.sources %}
        {% do parents.update({source(*names) | string: names | join('.')}) %}
    {% endfor %}
    {% do return(parents) %}
{% endmacro %}


{% macro uncommented(code) %}
    {% set quoted_text = "('[^']*'" ~ '|"[^"]*"|`[^`]*`)' %}
    {% do return(modules.re.sub('(?s)' ~ quoted_text ~ '|--[^\\n]*|/\\*.*?\\*/', '\\1', code)) %}
{% endmacro %}
