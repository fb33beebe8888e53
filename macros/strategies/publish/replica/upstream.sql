{#
    The one relation that the model copies: its `name`, the `text` that stands for it in the model,
    a subquery of its `rows`, and the `ctes` of ephemeral parents. It is resolved as the model resolved
    it, so --defer, --empty, --sample and a project's own `ref` all apply to both.
#}
{% macro replica_upstream(spec, sql) %}
    {% set parents = dbt_ingest.parent_relations() %}
    {# Hooks and `-- depends_on:` comments add parents that the SELECT does not read. #}
    {% set code = dbt_ingest.uncommented(sql) %}
    {% set read = [] %}
    {% for text in parents if modules.re.search('(?<![\\w.])' ~ modules.re.escape(text) ~ '(?!\\w)', code) %}
        {% do read.append(text) %}
    {% endfor %}
    {% set read = read or parents | list %}
    {% if read | length != 1 %}
        {% set names = [] %}
        {% for text in read %}
            {% do names.append(parents[text]) %}
        {% endfor %}
        {% do dbt_ingest.fail(spec.name, 'UNNAMED', 'replicate copies one relation, and the model reads '
            ~ (names | sort | join(' and ') or 'none') ~ '. Select from exactly one ref() or source(),'
            ~ ' or use full_load.') %}
    {% endif %}
    {% set ctes = (model.get('extra_ctes') or []) | map(attribute='sql') | join(', ') | trim %}
    {% set rows = dbt_ingest.bracketed(('with ' ~ ctes ~ '\n' if ctes else '') ~ 'select * from ' ~ read[0]) %}
    {% do return({'name': parents[read[0]], 'text': read[0], 'rows': rows, 'ctes': ctes}) %}
{% endmacro %}


{# What each of the model's `ref` and `source` calls renders, with the name that it was given. #}
{% macro parent_relations() %}
    {% set parents = {} %}
    {% for parent in model.refs %}
        {% set names = [parent.get('package'), parent.name] | select | list %}
        {% set relation = ref(*names) if parent.get('version') is none else ref(*names, v=parent.version) %}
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


{# The model's clauses that can drop or add rows, as a hint for an error. Nothing is decided by them. #}
{% macro row_changing_clauses(plan) %}
    {% set upstream = plan.upstream %}
    {% set code = dbt_ingest.uncommented(plan.facts.sql.split(upstream.ctes)[-1] if upstream.ctes else plan.facts.sql) %}
    {% set words = 'where|having|qualify|limit|offset|distinct|group\\s+by|join|union|except|intersect|tablesample'
        ~ '|using\\s+sample' %}
    {% set clauses = [] %}
    {% for clause in modules.re.findall(
        '(?i)(?<![\\w"`\'.])(?:' ~ words ~ ')\\b\\s*[^\\n]*', code | replace(upstream.text, upstream.name)
    ) %}
        {% do clauses.append('`' ~ clause.split() | join(' ') | truncate(120) ~ '`') %}
    {% endfor %}
    {% do return(clauses) %}
{% endmacro %}
