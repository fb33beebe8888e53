{# How a load leaves out the rows that were erased from its model. They are never staged, so they count as not read. #}

{# The facts that change: `sql` without those rows, and the `erasures`. #}
{% macro screened_facts(spec, facts) %}
    {% set relation = facts.sides['__erased'].relation %}
    {% set moves = {} if spec.trial else dbt_ingest.pending_renames(spec, facts) %}
    {% set erasures = dbt_ingest.renamed_erasures(spec, facts, dbt_ingest.open_erasures(relation), moves) %}
    {% if not spec.trial %}
        {% set erasures = dbt_ingest.reviewed_erasures(spec, facts, erasures, moves) %}
        {% do dbt_ingest.note_owner(spec, facts.cursor, erasures) %}
    {% endif %}
    {% do return(dbt_ingest.screening(spec, facts.model_columns, dict(erasures, sql=facts.sql, moves=moves))) %}
{% endmacro %}


{% macro screening(spec, columns, erasures) %}
    {% set node = graph.nodes[model.unique_id] %}
    {% set in_force = dbt_ingest.erasures_in_force(erasures, node, dbt_ingest.configured_key_names(node)) %}
    {% do dbt_ingest.require_erased_columns(spec, erasures, in_force.rules, columns) %}
    {% set is_truncate = dbt_ingest.is_truncate_event_sql(spec.settings, columns) %}
    {% set tests = dbt_ingest.erasure_tests(in_force, columns, is_truncate) %}
    {% if not tests %}
        {% do return({}) %}
    {% endif %}
    {% do return({'sql': dbt_ingest.screened_sql(tests, erasures.sql), 'erasures': dict(in_force, tests=tests)}) %}
{% endmacro %}


{# A hash is of no use without its columns. Force does not help here, as it would bring the rows back. #}
{% macro require_erased_columns(spec, erasures, rules_in_force, columns) %}
    {% set identifying = erasures.rules | selectattr('basis', 'in', ['value', 'key']) | list %}
    {% set usable = [] %}
    {% for rule in identifying if rule in rules_in_force and dbt_ingest.row_digest_sql(rule, columns) %}
        {% do usable.append(dbt_ingest.literal(rule.column_names)) %}
    {% endfor %}
    {% if usable | length == identifying | length %}
        {% do return(none) %}
    {% endif %}

    {% set sql -%}
        select min(column_names) as names
        from {{ erasures.rows }} as erasures
        where basis in ('value', 'key')
        group by erasure
        having max(had_rows) = 1
            and count(case when column_names in ({{ usable | join(', ') or "''" }}) then 1 end) = 0
        limit 1
    {%- endset %}
    {% set lost = dbt_ingest.fetch_row(sql) %}
    {% if lost %}
        {% set message -%}
            erased rows are known by {{ fromjson(lost.names) | map('first') | join(' and ') }}, which the model no
            longer selects, so they would come back. Nothing was changed. Select it again, give its new name in
            renamed_columns, or let them back with {{ dbt_ingest.lift_command(spec.name) }}.
        {%- endset %}
        {% do dbt_ingest.fail(spec.name, 'erased_column_missing', message) %}
    {% endif %}
{% endmacro %}


{% macro lift_command(name) -%}
    dbt run-operation dbt_ingest.lift_erasure --args '{model: {{ name }}, everyone: true}'
{%- endmacro %}


{# A file's unreadable lines, less those that were erased. #}
{% macro screened_lines_sql(facts, lines) %}
    {% set erasures = dbt_ingest.open_erasures(facts.sides['__erased'].relation) %}
    {% set tests = dbt_ingest.erasure_tests(erasures, dbt_ingest.own_columns({'_ingest_text': 'text'})) %}
    {% if not tests %}
        {% do return(lines) %}
    {% endif %}
    {% do return(dbt_ingest.screened_sql(tests, lines)) %}
{% endmacro %}


{# The model's rows in the window, the erased ones included. #}
{% macro unscreened_rows_sql(plan, window, condition='true') -%}
    select *
    from {{ dbt_ingest.bracketed(dbt_ingest.windowed_model_sql(plan.facts.erasures.sql, window)) }} as model_rows
    where {{ dbt_ingest.model_window_sql(plan, window) }} and {{ condition }}
{%- endmacro %}


{# Those of them that are left out. #}
{% macro erased_rows_sql(plan, window={}, condition='true') -%}
    {% set rows = dbt_ingest.unscreened_rows_sql(plan, window, condition) -%}
    {{ dbt_ingest.screened_sql(plan.facts.erasures.tests, rows, erased=true) }}
{%- endmacro %}


{# A guard judges the source, so erased rows count there. `part` is a column, and the text of its value. #}
{% macro count_erased(plan, part=none) %}
    {% if not plan.facts.erasures %}
        {% do return(0) %}
    {% endif %}
    {% set column = dbt_ingest.find_column(plan.facts.model_columns, part[0].id) if part else none %}
    {% if not column %}
        {% do return(dbt_ingest.count_selected(dbt_ingest.erased_rows_sql(plan, plan.window))) %}
    {% endif %}
    {% set in_part -%}
        {%- if part[1] is none %}
        {{ column.quoted }} is null
        {%- else %}
        {{ column.quoted }} = {{ dbt_ingest.stored_bound_sql(column, part[1] | string) }}
        {%- endif %}
    {%- endset %}
    {% do return(dbt_ingest.count_selected(dbt_ingest.erased_rows_sql(plan, {}, in_part))) %}
{% endmacro %}


{% macro count_selected(sql) %}
    {% set selected %}({{ sql }}) as __selected{% endset %}
    {% do return(dbt_ingest.count_rows(selected)) %}
{% endmacro %}


{# A replica is verified with its erased rows, which are read from the model for that and never stored. #}
{% macro unscreened_replica(plan, copy) %}
    {% set sql -%}
        (
            select {{ dbt_ingest.columns_sql(plan.columns) }}
            from {{ copy }} as __kept
            union all
            select {{ dbt_ingest.aligned_sql(plan.facts.model_columns, plan.columns) }}
            from ({{ dbt_ingest.erased_rows_sql(plan) }}) as __erased
        )
    {%- endset %}
    {% do return((dbt_ingest.with_facts(plan, {'sql': plan.facts.erasures.sql}), sql)) %}
{% endmacro %}
