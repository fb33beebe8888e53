{# A large table needs an index on its key. Where it has one, its tombstones and events get one too. #}
{% macro postgres__ingest_tune_table(plan, rows) %}
    {% if rows < 100000 %}
        {% do return({}) %}
    {% endif %}
    {% set key, new = dbt_ingest.columns_sql(plan.key), plan.rebuild or plan.facts.adopting %}
    {% set declared = (config.get('indexes') or []) | map(attribute='columns') | map('first') | map('lower') | list %}
    {% set indexed = dbt_ingest.ids_of(plan.key) | select('in', declared + (plan.facts.stored.indexed or [])) | list %}
    {% set advise = not (new or indexed or plan.facts.prior.advised or plan.spec.layout != plan.facts.prior.layout) %}
    {% if new %}
        {% do dbt_ingest.run_sql('analyze %s (%s)' % (plan.spec.target, key)) %}
    {% endif %}
    {% if advise %}
        {% do log("%s: each load reads all %d rows, as there is no index on its key. Add indexes=[{'columns': %s}] to"
            ' its config.' % (plan.spec.name, rows, plan.key | map(attribute='name') | list), info=true) %}
    {% endif %}
    {% for suffix, marks in [('__tombstones', none), ('__events', '_ingest_kind = 4')] if indexed %}
        {# A log that this load made is as large as the table. #}
        {% set known = plan.facts.sides.get(suffix) %}
        {% set side = (known.pages > 50 and not known.indexed if known else marks and new)
            and dbt_ingest.find_relation(dbt_ingest.side_relation(plan.spec.target, suffix)) %}
        {% if side %}
            {% do dbt_ingest.run_sql(['create index on %s (%s)' % (side, key), 'analyze %s' % side]
                + (['create index on %s (_ingest_kind) where %s' % (side, marks)] if marks else [])) %}
        {% endif %}
    {% endfor %}
    {% do return({'advised': advise or plan.facts.prior.advised is true}) %}
{% endmacro %}


{% macro postgres__ingest_table_indexes(relation) %}
    {% set sql -%}
        select indisunique as is_unique, amname as method, (
            select string_agg(pg_get_indexdef(indexrelid, n, true), ',' order by n) from generate_series(1, indnkeyatts) as n
        ) as columns
        from pg_index
        inner join pg_class on pg_class.oid = indexrelid
        inner join pg_am on pg_am.oid = relam
        where indrelid = {{ dbt_ingest.postgres_oid_sql(relation) }} and indpred is null
    {%- endset %}
    {% do return(dbt_ingest.fetch_rows(sql)) %}
{% endmacro %}


{# Each constraint is added in a subtransaction, which is undone if the table turns out to have had its like. #}
{% macro postgres__ingest_add_constraints(plan, relation) %}
    {% set constraints = model.constraints | list %}
    {% for name, column in model.columns.items() %}
        {% for constraint in column.constraints %}
            {% do constraints.append(dict(constraint, columns=[adapter.quote(name) if column.quote else name])) %}
        {% endfor %}
    {% endfor %}
    {% set own = 'from pg_constraint where conrelid = ' ~ dbt_ingest.postgres_oid_sql(relation) %}
    {% for constraint in constraints if constraint.type != 'custom' %}
        {% set block -%}
            {%- if constraint.type == 'not_null' %}
            begin
                {%- for column in constraint.columns %}
                alter table {{ relation }} alter column {{ column }} set not null;
                {%- endfor %}
            end
            {%- else %}
            declare
                known text[] := array(select pg_get_constraintdef(oid) {{ own }});
            begin
                {%- if constraint.type in ('primary_key', 'unique') %}
                if {{ dbt_ingest.literal('%s (%s)' % (constraint.type | replace('_', ' '), constraint.columns | join(', ') | replace('"', '')) | lower) }}
                    in (select lower(replace(each, '"', '')) from unnest(known) as each) then return; end if;
                {%- endif %}
                {%- if constraint.name %}
                alter table {{ relation }} drop constraint if exists {{ constraint.name }};
                {%- endif %}
                alter table {{ relation }} add {{ adapter.render_raw_model_constraints(raw_constraints=[constraint]) | first }};
                if array(select pg_get_constraintdef(oid) {{ own }}) <@ known then raise duplicate_object; end if;
            exception when duplicate_object then null;
            end
            {%- endif %}
        {%- endset %}
        {% do dbt_ingest.run_sql('do ' ~ dbt_ingest.literal(block)) %}
    {% endfor %}
{% endmacro %}
