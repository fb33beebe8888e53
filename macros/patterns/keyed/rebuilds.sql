{# A purged source may have only an older or a rejected version of a key. A reset must not go back to it. #}
{% macro keep_newer_rows(load, rules) %}
    {% set needed = load.key + load.version + load.get('required', []) %}
    {% set misfits = [] %}
    {% for old in load.stored_columns %}
        {% set new = dbt_ingest.find_column(load.columns, old.name) %}
        {% do misfits.append(old) if new and not dbt_ingest.holds_type(new, old) %}
    {% endfor %}
    {% if load.forced or not load.held_count or load.rekeyed
        or dbt_ingest.other_columns(needed, load.stored_columns) %}
        {% do return(none) %}
    {% endif %}
    {% for old in dbt_ingest.same_columns(misfits, needed)
        if not dbt_ingest.common_type(old, dbt_ingest.find_column(load.columns, old.name)) %}
        {% do return(none) %}
    {% endfor %}

    {# PostgreSQL compares uuid with text only once both have one type. #}
    {% set common = dbt_ingest.columns_on_both_sides(load, needed | map(attribute='id') | unique) %}
    {% set fresh = dbt_ingest.aligned_sql(load.batch_columns,
        common + dbt_ingest.other_columns(load.batch_columns, common)) %}
    {% set held = dbt_ingest.aligned_sql(load.stored_columns,
        common + dbt_ingest.other_columns(load.stored_columns, common)) %}
    {% set key = dbt_ingest.filled_columns(dbt_ingest.same_columns(common, load.key), load.batch) %}
    {% set same_key = 'select 1 from (select ' ~ fresh ~ ', __ingest_kind, __ingest_reasons from ' ~ load.batch.relation
        ~ ') as __fresh where ' ~ dbt_ingest.match_sql(key, '__fresh', '__held') %}
    {# Under new code, a rejected row of the same version is the stored row as it now reads. #}
    {% set restated = 'false' if load.same_code
        else dbt_ingest.match_sql(dbt_ingest.same_columns(common, load.version), '__fresh', '__held') %}
    {% set unchanged = load.same_code and load.stored_columns == load.columns %}
    {% set outranks = rules.outranks ~ (' or ' ~ rules.won_tie if rules.won_tie and unchanged else '') %}
    {% set newer = 'exists (' ~ same_key ~ ') and not exists (' ~ same_key
        ~ ' and case when __fresh.__ingest_reasons is null then not (' ~ outranks ~ ') else ' ~ restated ~ ' end)' %}
    {% set count = dbt_ingest.count_rows('(select ' ~ held ~ ' from ' ~ load.target ~ ') as __held where ' ~ newer) %}
    {% if not count %}
        {% do return(none) %}
    {% endif %}
    {% set problem = 'the source has only an older or a rejected version of '
        ~ dbt_ingest.counted(count, 'stored row') %}
    {% if misfits %}
        {% do dbt_ingest.guard(load,
            problem ~ ', and the new type of "' ~ misfits[0].name ~ '" cannot hold what is stored.',
            'Restore them in the source, or keep the old type.') %}
    {% endif %}
    {% do dbt_ingest.warn(load.name, problem ~ ', which the ' ~ load.mode ~ ' keeps as stored.'
        ~ ' ingest_force would take the source as it is.') %}
    {% do dbt_ingest.carry_over(load, newer) if load.rebuild %}
{% endmacro %}


{# A table that we did not write may repeat keys or hold delete events. Then its rows pass through the rules too. #}
{% macro adopt_irregular_rows(load) %}
    {% do dbt_ingest.require_stored_key(load) %}
    {% set irregular = dbt_ingest.count_rows(
        '(select 1 as found from (select *, ' ~ load.kind_sql
            ~ ' as __ingest_kind from (select ' ~ dbt_ingest.aligned_sql(load.plan.readable, load.batch_columns)
            ~ ' from ' ~ load.target ~ ') as model_rows) as __held group by ' ~ dbt_ingest.terms(load.key) | join(', ')
            ~ ' having count(*) > 1 or max(__ingest_kind) >= 3) as irregular') %}
    {% if not irregular %}
        {% do return(none) %}
    {% endif %}
    {% for column in dbt_ingest.other_columns(load.version + load.get('required', []), load.stored_columns) %}
        {% do dbt_ingest.fail(load.name, 'the existing table repeats or deletes ' ~ dbt_ingest.counted(irregular, 'key')
            ~ ' and has no column "' ~ column.name ~ '" to order them by. Rebuild it with --full-refresh.') %}
    {% endfor %}
    {% do load.update(stored_columns=load.plan.readable, rebuild=true) %}
    {% do dbt_ingest.carry_over(load, 'not ' ~ (dbt_ingest.rewound_sql(load) or 'false')) %}
{% endmacro %}


{% macro require_stored_key(load) %}
    {% for column in dbt_ingest.other_columns(load.key, load.stored_columns) if load.held_count %}
        {% do dbt_ingest.fail(load.name, 'the existing table has no column "' ~ column.name
            ~ '" for unique_key, so its rows cannot be adopted. Rebuild it with --full-refresh.') %}
    {% endfor %}
{% endmacro %}


{# Under a rewind, the stored rows from that point on answer to the source alone. #}
{% macro rewound_sql(load) %}
    {% do return(dbt_ingest.window_sql(load, '__held.' ~ load.watermark.quoted)
        if load.mode == 'rewind' and load.forced else none) %}
{% endmacro %}
