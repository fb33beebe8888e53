{#
    A group is found by equality on the model's `followed` columns. If the SELECT joins or groups under a looser
    collation, as when `NORTH` in a parent reaches `north` in the model, that equality would miss rows. So a loose
    collation on any text that the code uses must be the one that each followed text has, as selected and as stored.
#}
{% macro texts_compare_alike(facts, followed, parents, code) %}
    {% set followed = dbt_ingest.text_columns(followed) | unique(attribute='id') | list %}
    {% if not followed %}
        {% do return(true) %}
    {% elif modules.re.search('\\bcitext\\b|\\bcollate\\b(?! (\\w+\\.)?(c|posix|binary|default)\\b)', code.words) %}
        {% do return(false) %}
    {% endif %}

    {% set own = [] %}
    {% for column in followed %}
        {% do own.append((dbt_ingest.rows_of(facts.stored), column)) %}
        {% do own.append((dbt_ingest.bracketed(facts.sql), dbt_ingest.find_column(facts.model_columns, column.name))) %}
    {% endfor %}
    {% set names = dbt_ingest.mentioned_names(code.text) + dbt_ingest.ids_of(followed) %}
    {% set inherited = [] %}
    {% for parent in parents %}
        {% for column in dbt_ingest.text_columns(parent.columns) if column.id in names or 'natural' in names %}
            {% do inherited.append((parent.rows, column)) %}
        {% endfor %}
    {% endfor %}

    {% set equalities = dbt_ingest.equalities_of(own + inherited) %}
    {% set loose = equalities | select | unique | list %}
    {% if not loose %}
        {% do return(true) %}
    {% endif %}
    {# A distributed engine also skips files by the least and greatest group, which would need that collation too. #}
    {% do return(loose | length == 1 and 0 not in equalities[:own | length] and not dbt_ingest.engine().distributed) %}
{% endmacro %}


{% macro text_columns(columns) %}
    {% set texts = [] %}
    {% for column in columns if column.family == 'text' or column.type.endswith('citext') %}
        {% do texts.append(column) %}
    {% endfor %}
    {% do return(texts) %}
{% endmacro %}


{#
    For each pair of rows and a column, a number that says which look-alike texts it takes for equal, and is 0 if
    it compares bytes. A collation need not show in a column's type, so the engine is asked. No row is read.
#}
{% macro equalities_of(columns) %}
    {% set texts = adapter.dispatch('ingest_look_alike_texts', 'dbt_ingest')() %}
    {% set sql -%}
        {%- for rows, column in columns %}
        select
            {{ loop.index }} as place,
            0
            {%- for text in texts[1:] %}
            + case when probed = {{ dbt_ingest.literal(text) }} then {{ 2 ** loop.index0 }} else 0 end
            {%- endfor %} as equality
        from (
            select {{ column.quoted }} as probed from {{ rows }} as __probed where false
            union all
            select {{ dbt_ingest.literal(texts[0]) }}
        ) as __probe
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    {%- endset %}
    {% set rows = dbt_ingest.fetch_rows(sql) | sort(attribute='place') %}
    {% do return(rows | map(attribute='equality') | map('int') | list) %}
{% endmacro %}
