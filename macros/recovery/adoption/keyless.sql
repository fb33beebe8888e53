{#
    Without a key, a stored row that the source now gives with other values would be there twice. Such pairs are
    the `unmatched` rows that agree without the columns on which no pair agrees, or without any one column.
#}
{% macro guard_doubled_rows(plan, unmatched) %}
    {% set stored %}select * from {{ unmatched }} where __ingest_new = 0{% endset %}
    {% set incoming %}select * from {{ unmatched }} where __ingest_new = 1{% endset %}
    {% set compared = dbt_ingest.same_columns(plan.compared, plan.readable) %}
    {% set stored_count = dbt_ingest.count_rows(dbt_ingest.bracketed(stored) ~ ' as __stored') %}

    {% for left_out in dbt_ingest.suspect_columns(compared, plan.arrival, stored, incoming) %}
        {% set matched = dbt_ingest.other_columns(compared, left_out) %}
        {% set unpaired -%}
            ({{ dbt_ingest.missing_rows_sql(dbt_ingest.columns_sql(compared), matched, stored, incoming) }})
                as __unpaired
        {%- endset %}
        {% set count = stored_count - dbt_ingest.count_rows(unpaired) %}
        {% if count %}
            {% set problem -%}
                the source now gives {{ dbt_ingest.counted(count, 'row') }} of the existing table with another
                {{ dbt_ingest.column_names(left_out) }}, so they would be there twice.
            {%- endset %}
            {% set fix -%}
                List a column that differs between reads, such as a load time, in ignore_changes.
                If rows change at the source, set unique_key or replace_by.
            {%- endset %}
            {% do dbt_ingest.guard(plan.spec, 'doubled_rows', problem, fix) %}
            {% do return(none) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# The lists of columns to leave out in turn: all those on which no rows of one watermark agree, then each alone. #}
{% macro suspect_columns(compared, arrival, stored, incoming) %}
    {% set watermark = dbt_ingest.same_columns(compared, arrival) %}
    {% set others = dbt_ingest.other_columns(compared, arrival) %}
    {% set varying = [] %}
    {% set singles = [] %}
    {% for column in others %}
        {% set agreeing -%}
            ({{ stored }}) as __target
            where exists (
                select 1 from ({{ incoming }}) as __source
                where {{ dbt_ingest.match_sql(watermark + [column], '__source', '__target', 'exact') }}
            )
        {%- endset %}
        {% if not dbt_ingest.has_rows(agreeing) %}
            {% do varying.append(column) %}
        {% endif %}
        {% do singles.append([column]) %}
    {% endfor %}
    {% if varying and varying != others %}
        {% do return([varying] + singles) %}
    {% endif %}
    {% do return(singles) %}
{% endmacro %}
