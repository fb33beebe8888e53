{#
    A stored row that the model no longer gives was `left_out` by new code, or `purged` from the source. This gives a
    FROM item of each, from the scratch table `absent`. A row was left out if:

    - a table that the model reads still has it, or
    - no such table can tell, and it is no older than the model's oldest row, or
    - the model now gives it under another key or version.

    `stored` is as from `stored_versions`, and its `gained` are the source's rows that are not stored.
#}
{% macro judge_absent_rows(plan, absent, stored) %}
    {% set nothing -%}
        (select * from {{ absent }} as __absent where false)
    {%- endset %}
    {% if not dbt_ingest.has_rows(absent) %}
        {% do return({'left_out': nothing, 'purged': nothing}) %}
    {% endif %}

    {% set witness = dbt_ingest.find_witness(stored) %}
    {% set knows_rows = witness and dbt_ingest.tells_rows_apart(plan, witness[0]) %}
    {% set detects_deletes = plan.spec.settings.detect_deletes %}
    {% set evidence = [witness] if witness else [] %}
    {% if not detects_deletes %}
        {% do evidence.extend(dbt_ingest.moved_row_evidence(plan, absent, stored)) %}
    {% elif not knows_rows %}
        {# They go whatever the cause, and nothing shows that it is the code. #}
        {% set all_rows = dbt_ingest.bracketed(dbt_ingest.whole_table_sql(absent)) %}
        {% do return({'left_out': nothing, 'purged': all_rows if plan.facts.parents.doubted else nothing}) %}
    {% endif %}
    {% set is_covered = dbt_ingest.is_covered_sql(plan, stored) %}
    {% set overwritten = none if knows_rows else dbt_ingest.overwritten_versions_sql(plan, absent, stored) %}
    {% set sql -%}
        select
            __target.*,
            case
                {%- if overwritten %}
                when __overwritten.__ingest_found then 0
                {%- endif %}
                {%- if not witness %}
                when {{ is_covered }} then 1
                {%- elif dbt_ingest.may_read_recent_rows_only() %}
                when evidence_1.__ingest_found and {{ is_covered }} then 1
                {%- else %}
                when evidence_1.__ingest_found then 1
                {%- endif %}
                {%- for _ in evidence %}
                {%- if not (witness and loop.first) %}
                when evidence_{{ loop.index }}.__ingest_found then 1
                {%- endif %}
                {%- endfor %}
                else 0
            end as __ingest_left_out
        from {{ absent }} as __target
        cross join (
            select min({{ dbt_ingest.terms([stored.order])[0] }}) as __ingest_oldest
            from {{ stored.source }} as __source
        ) as __covered
        {%- if overwritten %}
        left join {{ overwritten }} as __overwritten
            on {{ dbt_ingest.match_sql(stored.identity, '__overwritten', '__target') }}
        {%- endif %}
        {%- for columns, rows in evidence %}
        left join (
            select *, true as __ingest_found
            from ({{ dbt_ingest.distinct_keys_sql(columns, rows ~ ' as __evidence') }}) as __evidence
        ) as evidence_{{ loop.index }} on {{ dbt_ingest.match_sql(columns, 'evidence_' ~ loop.index, '__target') }}
        {%- endfor %}
    {%- endset %}
    {% set judged = dbt_ingest.create_scratch(plan.spec, 'judged_absent', sql) %}
    {% set left_out -%}
        (select * from {{ judged }} as __judged where __ingest_left_out = 1)
    {%- endset %}
    {% set purged -%}
        (select * from {{ judged }} as __judged where __ingest_left_out = 0)
    {%- endset %}
    {% if detects_deletes and not plan.facts.parents.doubted %}
        {% do return({'left_out': left_out, 'purged': nothing}) %}
    {% endif %}
    {% do return({'left_out': left_out, 'purged': purged}) %}
{% endmacro %}


{% macro tells_rows_apart(plan, columns) %}
    {% if plan.key %}
        {% do return(not dbt_ingest.other_columns(plan.key + plan.version, columns)) %}
    {% endif %}
    {% do return(columns | length > 1) %}
{% endmacro %}


{#
    A source with one version of each key updates its rows in place, so only the log has their earlier versions.
    Returns a FROM item of those among `absent`, or none. If all are absent, the code has moved their versions.
#}
{% macro overwritten_versions_sql(plan, absent, stored) %}
    {% if not stored.logged or plan.spec.settings.snapshot_by %}
        {% do return(none) %}
    {% elif dbt_ingest.count_rows(absent) == dbt_ingest.count_rows(stored.rows ~ ' as __stored') %}
        {% do return(none) %}
    {% endif %}
    {% set repeats = dbt_ingest.repeated_key_count_sql(plan.key, stored.source) %}
    {% if dbt_ingest.fetch_row('select ' ~ repeats ~ ' as repeats').repeats | int %}
        {% do return(none) %}
    {% endif %}
    {% set earlier -%}
        {{ absent }} as __target
        where exists (
            select 1 from {{ stored.source }} as __source
            where {{ dbt_ingest.same_key_sql(plan) }}
                and {{ dbt_ingest.after_sql(plan.version, '__source', '__target') }}
        )
    {%- endset %}
    {% set sql -%}
        (select *, true as __ingest_found from ({{ dbt_ingest.distinct_keys_sql(stored.identity, earlier) }}) as __keys)
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# A filter that moves with the clock, a var or the model's own table purges old rows as a source would. #}
{% macro may_read_recent_rows_only() %}
    {% set texts = dbt_ingest.written_texts() + [dbt_ingest.without_layout(model.compiled_code)] %}
    {% set moving = 'current_|now\\(|today\\(|getdate|sysdate|run_started_at|datetime\\.|var\\(|\\bthis\\b' %}
    {% do return(modules.re.search(moving, texts | join(' ') | lower) is not none) %}
{% endmacro %}


{# A source may drop its deleted rows at any age, and a feed is purged although the snapshot before it stays. #}
{% macro is_covered_sql(plan, stored) -%}
    {% if plan.facts.parents.restated or 'bootstrapped from' in plan.facts.notes | join(' ') -%}
        false
    {%- else -%}
        {{ dbt_ingest.terms([stored.order], '__target')[0] }} >= __covered.__ingest_oldest
        {%- if not stored.logged %}
        and {{ dbt_ingest.is_upsert_sql('__target.__ingest_kind') }}
        {%- endif %}
        {%- if plan.spec.settings.max_future %}
        and {{ dbt_ingest.dated_sql(plan, '__target') }}
        {%- endif %}
    {%- endif %}
{%- endmacro %}


{#
    The (columns, rows) of a table behind the model from which those columns come unchanged, or none. They include
    the order, and as much of the identity as they can.
#}
{% macro find_witness(stored) %}
    {% set order = [stored.order] %}
    {% for relation in dbt_ingest.tables_behind_model() %}
        {% set given = dbt_ingest.with_aliases(dbt_ingest.relation_columns(relation), order + stored.identity) %}
        {% set shared = [] %}
        {% for column in order + dbt_ingest.other_columns(stored.identity, order) %}
            {% set original = dbt_ingest.find_column(given, column.name) %}
            {% if original and dbt_ingest.holds_type(column, original) %}
                {% do shared.append(column) %}
            {% endif %}
        {% endfor %}

        {% set choices = [shared] if shared == order else [shared, order] %}
        {% for columns in choices if stored.order in shared %}
            {% set rows -%}
                (
                    select {{ dbt_ingest.converted_sql(given, columns) }}
                    from {{ dbt_ingest.all_rows(relation) }} as __read
                )
            {%- endset %}
            {% set computed -%}
                {{ stored.source }} as __source where not {{ dbt_ingest.has_match_sql(columns, '__source', rows) }}
            {%- endset %}
            {% if not dbt_ingest.has_rows(computed) %}
                {% do return((columns, rows)) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{# A table's `given` columns, and under the name of each of `wanted` that it lacks, the one that the code calls so. #}
{% macro with_aliases(given, wanted) %}
    {% set code = ([model] + dbt_ingest.logic_parents()) | map(attribute='raw_code') | join(' ') | lower %}
    {% set columns = given | list %}
    {% for column in dbt_ingest.other_columns(wanted, given) %}
        {% set alias = '(\\w+)["`]?\\s+as\\s+["`]?' ~ modules.re.escape(column.id) ~ '\\b' %}
        {% for original in given | selectattr('id', 'in', modules.re.findall(alias, code)) %}
            {% do columns.append(dict(original, name=column.name, id=column.id)) %}
        {% endfor %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{% macro tables_behind_model() %}
    {% set relations = [] %}
    {% for id in dbt_ingest.ids_through_views() | sort if not dbt_ingest.ids_behind_view(id) %}
        {% set node = graph.nodes.get(id) or graph.sources.get(id) %}
        {% if node and node.config.get('materialized') != 'ephemeral' %}
            {% do relations.append(dbt_ingest.find_relation(dbt_ingest.input_relation(node))) %}
        {% endif %}
    {% endfor %}
    {% do return(relations | select | list) %}
{% endmacro %}


{#
    The (columns, rows) pairs that show a stored row under another key or version. A new row may equal an old one by
    chance, so those past the watermark count only if every stored row is absent and some were gained before it.
#}
{% macro moved_row_evidence(plan, absent, stored) %}
    {% set values = plan.revision.compared %}
    {% set watermark = plan.revision.window.get('stored') %}
    {% if not values or watermark is none %}
        {% do return([]) %}
    {% endif %}
    {% set behind -%}
        (
            select * from {{ stored.gained }} as __gained
            where {{ dbt_ingest.terms(plan.arrival)[0] }} <= {{ dbt_ingest.edge_sql(plan, watermark) }}
        )
    {%- endset %}
    {% if not dbt_ingest.has_rows(behind ~ ' as __behind') %}
        {% do return([]) %}
    {% endif %}

    {% set gained = behind %}
    {% if dbt_ingest.count_rows(absent) == dbt_ingest.count_rows(stored.rows ~ ' as __stored') %}
        {% set gained = stored.gained %}
    {% endif %}
    {% set evidence = [(dbt_ingest.other_columns(plan.key, plan.version) + values, gained)] %}
    {% if plan.key %}
        {% do evidence.append((dbt_ingest.other_columns(plan.version, plan.key) + values, gained)) %}
    {% endif %}
    {% do return(evidence + dbt_ingest.shifted_row_evidence(plan, absent, stored, behind)) %}
{% endmacro %}


{#
    Code that moves the watermark may change values too, as a time zone does. Then no stored row is in the source as
    it is, while about as many were gained `behind` the watermark. The columns that did not change pair those.
#}
{% macro shifted_row_evidence(plan, absent, stored, behind) %}
    {% set is_found = dbt_ingest.has_match_sql(stored.identity, '__target', stored.source) %}
    {% set shifted = dbt_ingest.count_rows(behind ~ ' as __behind') %}
    {% if shifted < 2 or 2 * shifted <= dbt_ingest.count_rows(absent) %}
        {# A source that is cleared after each load may have a few late rows. #}
        {% do return([]) %}
    {% elif dbt_ingest.has_rows(stored.rows ~ ' as __target where ' ~ is_found) %}
        {% do return([]) %}
    {% endif %}

    {% set columns = plan.key or dbt_ingest.shared_value_columns(plan, behind, absent) %}
    {% if not columns %}
        {% do return([]) %}
    {% endif %}
    {% set paired = behind ~ ' as __source where ' ~ dbt_ingest.has_match_sql(columns, '__source', absent) %}
    {% set pairs = dbt_ingest.count_selected(dbt_ingest.distinct_keys_sql(columns, paired)) %}
    {% if pairs < 2 or dbt_ingest.count_rows(paired) < 0.9 * shifted %}
        {% do return([]) %}
    {% endif %}
    {% do return([(columns, stored.gained)]) %}
{% endmacro %}


{# The columns in which `rows` have no value that the `others` lack. #}
{% macro shared_value_columns(plan, rows, others) %}
    {% set shared = [] %}
    {% for column in plan.revision.compared %}
        {% set is_shared = dbt_ingest.has_match_sql([column], '__source', others) %}
        {% if not dbt_ingest.has_rows(rows ~ ' as __source where not ' ~ is_shared) %}
            {% do shared.append(column) %}
        {% endif %}
    {% endfor %}
    {% do return(shared) %}
{% endmacro %}
