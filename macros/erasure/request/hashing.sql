{# The rules that an erasure makes, and the hashes of the values that it is given. #}

{# The rule on `columns`, in the order of their names. All of a model's rules share a salt, so a load hashes once. #}
{% macro erasure_rule(subject, basis, columns) %}
    {% set ids = dbt_ingest.ids_of(columns) | sort %}
    {% for rule in subject.stored_rules if dbt_ingest.rule_names(rule) | sort == ids %}
        {% do return(dict(rule, basis=basis, plain=subject.plain)) %}
    {% endfor %}
    {% set pairs = [] %}
    {% for column in columns | sort(attribute='id') %}
        {% do pairs.append([column.id, basis in ('value', 'key') and dbt_ingest.ignores_case(subject, column)]) %}
    {% endfor %}
    {% do return({
        'basis': basis,
        'column_names': dbt_ingest.column_names_json(pairs),
        'salt': subject.stored_rules[0].salt if subject.stored_rules else subject.salt,
        'plain': subject.plain
    }) %}
{% endmacro %}


{# A collation need not show in a column's type, so the engine is asked. #}
{% macro ignores_case(subject, column) %}
    {% if column.family != 'text' and not column.type.endswith('citext') %}
        {% do return(false) %}
    {% endif %}
    {% for table in subject.tables.values() if column in table.columns %}
        {% set letters -%}
            (
                select {{ column.quoted }} as letter from {{ table.rows }} as __stored where false
                union all
                select 'a'
            ) as letters
            where letter = 'A'
        {%- endset %}
        {% do return(dbt_ingest.has_rows(letters)) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# The digest under `rule` of one of a fit's `rows`. #}
{% macro matched_digest_sql(fit, rule) %}
    {% set by_id = {} %}
    {% for column in fit.columns %}
        {% do by_id.update({column.id: dbt_ingest.matched_text_sql('text_' ~ loop.index, column)}) %}
    {% endfor %}
    {% set texts = [] %}
    {% for name in dbt_ingest.rule_names(rule) %}
        {% do texts.append(by_id[name]) %}
    {% endfor %}
    {% do return(dbt_ingest.digest_sql(rule, texts)) %}
{% endmacro %}


{# Only the engine knows how it spells a time. #}
{% macro matched_text_sql(text, column) -%}
    {% if column.family in ('timestamp', 'timestamptz') -%}
        {% set moment %}cast({{ text }} as {{ dbt_ingest.engine()[column.family ~ '_type'] }}){% endset -%}
        {{ dbt_ingest.lasting_text_sql(moment, column) }}
    {%- else -%}
        {{ text }}
    {%- endif %}
{%- endmacro %}


{# The name of the erasure that one of a fit's `rows` begins, where `rule` is that on the fit's columns. #}
{% macro matched_erasure_sql(fit, rule) -%}
    {% set hash = dbt_ingest.matched_digest_sql(fit, dict(rule, plain=false)) -%}
    {{ dbt_ingest.salted_sql(dbt_ingest.literal(rule.column_names), hash) }}
{%- endmacro %}


{# The erasures that a fit begins. Given the `live` table, they say whether it had the value. #}
{% macro matched_rows_sql(fit, rule, live) -%}
    {% set digest = dbt_ingest.matched_digest_sql(fit, rule) -%}
    {% set had_rows = 'case when __ingest_shown is null then 0 else 1 end' if live else 0 -%}
    select distinct {{ dbt_ingest.erasure_row_sql(rule, dbt_ingest.matched_erasure_sql(fit, rule), digest, had_rows) }}
    from {{ fit.rows }}
    {%- if live %}
    left join (
        select {{ dbt_ingest.row_digest_sql(rule, live.columns) }} as __ingest_shown from {{ live.rows }} as __target
    ) as __shown on __ingest_shown = {{ digest }}
    {%- endif %}
{%- endmacro %}
