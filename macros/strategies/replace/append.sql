{# Appends the batch's rows that the table lacks. A row that the source has twice is there twice. #}
{% macro appended_changes(plan, batch) %}
    {% set judged = batch.judged or dbt_ingest.fetch_judgement(dbt_ingest.stage_unmatched(plan, batch, 'unmatched')) %}
    {% set found = judged.unmatched %}
    {% if plan.facts.adopting and found.new and found.stored %}
        {% do dbt_ingest.guard_doubled_rows(plan, found.relation) %}
    {% endif %}
    {% set rows -%}
        (select * from {{ found.relation }} where __ingest_new = 1)
    {%- endset %}
    {% do return(dbt_ingest.replacement(plan, rows, found.new)) %}
{% endmacro %}


{# The same comparison for an ordinary batch, for `stage` to count in its own call. #}
{% macro judge_append_early(plan, batch) %}
    {% if plan.spec.settings.replace_by %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.stage_unmatched(plan, batch, 'early_unmatched')) %}
{% endmacro %}


{% macro stage_unmatched(plan, batch, name) %}
    {% set relation = dbt_ingest.create_scratch(plan.spec, name, dbt_ingest.unmatched_batch_sql(plan, batch)) %}
    {% set tally = dbt_ingest.new_tally(relation, {'new': '__ingest_new = 1', 'stored': '__ingest_new = 0'}) %}
    {% do return({'unmatched': tally}) %}
{% endmacro %}


{# The batch's accepted rows that the table does not hold, and the reverse, within the window. #}
{% macro unmatched_batch_sql(plan, batch) %}
    {% set columns = dbt_ingest.columns_sql(plan.columns) %}
    {% set incoming -%}
        select {{ columns }} from {{ batch.accepted }} as __source
    {%- endset %}
    {% set stored -%}
        select {{ columns }} from {{ plan.target_rows }} as __target
        {#- An adopted table may only now gain the watermark column, and replayed rows come from any time. #}
        {%- if not plan.facts.adopting and plan.mode.reads != 'quarantine' %}
        where {{ dbt_ingest.window_sql(batch.window, '__target') }}
            {#- `without_spared_rows` has matched those already. #}
            {%- if batch.spared %} and not {{ dbt_ingest.is_spared_sql(plan, '__target') }}{% endif %}
        {%- endif %}
    {%- endset %}
    {% set narrower = plan.state.narrower or [] %}
    {% do return(dbt_ingest.unmatched_rows_sql(columns, plan.compared, incoming, stored, plan.absences, narrower)) %}
{% endmacro %}
