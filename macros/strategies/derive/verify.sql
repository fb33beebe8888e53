{# Stops the load unless the rows that it would leave alone are those that a rebuild would give. #}
{% macro verify_follows(plan, scopes) %}
    {% set found = dbt_ingest.differences_from_rebuild(plan, scopes) %}
    {% do dbt_ingest.guard_follows(plan.spec, 'it would differ from a rebuild', found) %}
{% endmacro %}


{% macro guard_follows(spec, finding, found) %}
    {% if found %}
        {% set problem -%}
            {{ finding }}, with {{ found.text }}, such as a {{ 'missing' if found.is_missing else 'stored' }} row.
        {%- endset %}
        {% set fix = 'Mend follows, so that it names every way in which a row of a parent reaches the model.' %}
        {% do dbt_ingest.guard(spec, 'wrong_follows', problem, fix, found.example) %}
    {% endif %}
{% endmacro %}


{#
    A rebuild, as in CI, has no changes to follow. So each parent is split in two, and each half in turn is taken for
    rows that have just come: the model's rows that they do not reach must be the same without them.
#}
{% macro rehearse_follows(plan, feeds, code) %}
    {% set table = {'columns': plan.facts.model_columns, 'relation': dbt_ingest.bracketed(plan.facts.sql)} %}
    {% set built = dict(plan.facts, stored=table) %}
    {% for feed in feeds if feed.table and not feed.routes | rejectattr('columns') | list %}
        {% if feed.relation | string not in plan.facts.sql %}
            {% set message -%}
                it reads {{ feed.name }} through a view, so verify_follows can check that only in a load that does
                not rebuild.
            {%- endset %}
            {% do dbt_ingest.warn(plan.spec.name, message) %}
        {% elif not dbt_ingest.untraceable_change(built, [dict(feed, unread='false')], code) %}
            {% do dbt_ingest.rehearse_parent(plan, feed, 'half_' ~ loop.index) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# The halves stand in for the feed, as its loads 0 and 1. #}
{% macro rehearse_parent(plan, feed, name) %}
    {% set columns = dbt_ingest.input_columns(feed.relation) %}
    {% set halves = dbt_ingest.create_scratch(plan.spec, name, dbt_ingest.halves_sql(plan, feed, columns)) %}
    {% for half in [0, 1] %}
        {% set arrived = dict(feed, table=halves, unread='_load_id = ' ~ half) %}
        {% set scopes = dbt_ingest.reached_scopes(plan, [arrived], name ~ '_' ~ half) %}
        {% set earlier -%}
            (select {{ dbt_ingest.columns_sql(columns) }} from {{ halves }} where _load_id <> {{ half }})
        {%- endset %}
        {% set select = dbt_ingest.reading_instead_sql(plan.facts.sql, feed.relation, earlier) %}
        {% set stored = dbt_ingest.rebuilt_rows_sql(plan, select) %}
        {% set found = dbt_ingest.differences_outside(plan, scopes, plan.facts.sql, stored) %}
        {% set finding = 'after a change to ' ~ feed.name ~ ' it would differ from a rebuild' %}
        {% do dbt_ingest.guard_follows(plan.spec, finding, found) %}
    {% endfor %}
{% endmacro %}


{# The parent's rows, with every other group of its first route in each half. #}
{% macro halves_sql(plan, feed, parent_columns) -%}
    {% set route = feed.routes[0] -%}
    select
        *,
        mod(dense_rank() over (
            order by
                {%- for column in dbt_ingest.same_columns(plan.columns, route.columns) %}
                {{ dbt_ingest.route_value_sql(route.sources[column.id], parent_columns, column) }}
                {{- ',' if not loop.last }}
                {%- endfor %}
        ), 2) as _load_id
    from {{ dbt_ingest.all_rows(feed.relation) }} as __parent
{%- endmacro %}


{# The `select` with the subquery `rows` wherever it reads `relation`, whose name serves if it has no alias. #}
{% macro reading_instead_sql(select, relation, rows) -%}
    {% set clauses = [
        'where', 'group', 'having', 'window', 'qualify', 'order', 'limit', 'union', 'intersect', 'except', 'on',
        'using', 'join', 'inner', 'left', 'right', 'full', 'cross', 'natural', 'semi', 'anti', 'asof', 'select'
    ] -%}
    {% set parts = select.split(relation | string) -%}
    {{ parts[0] }}
    {%- for part in parts[1:] -%}
        {% set next_word = modules.re.search('^\\s*(\\w*)', dbt_ingest.bare_sql(part)).group(1) -%}
        {% if modules.re.search('^\\w', part) -%}
            {{ relation }}
        {%- elif part.startswith('.') -%}
            {{ relation.include(database=false, schema=false) }}
        {%- elif next_word and next_word not in clauses -%}
            {{ rows }}
        {%- else -%}
            {{ rows }} as {{ relation.include(database=false, schema=false) }}
        {%- endif %}{{ part }}
    {%- endfor %}
{%- endmacro %}
