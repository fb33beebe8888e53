{# Forgets the erasures of these groups of matches, or with none all of a model's. Returns their number. #}
{% macro lift_from(subject, groups, dry_run) %}
    {% set relation = subject.stored %}
    {% set every %}select distinct erasure from ({{ dbt_ingest.erasure_rows_sql(relation) }}) as every_row{% endset %}
    {% set lifted = every if groups is none else dbt_ingest.matched_erasures_sql(subject, groups) %}
    {% set count = dbt_ingest.count_rows('(' ~ lifted ~ ') as lifted') if lifted else 0 %}
    {% if dry_run or not count %}
        {% do return(count) %}
    {% endif %}

    {% if not subject.cursor.entry_id %}
        {% do dbt_ingest.ensure_ledger(subject.target) %}
    {% endif %}
    {# First, so that none is lifted without a record. #}
    {% do dbt_ingest.append_entry(subject.cursor, {
        'mode': 'erase',
        'status': 'lifted',
        'finished_at': dbt_ingest.utc_now(),
        'message': 'Lifted ' ~ dbt_ingest.counted(count, 'erasure') ~ '.'
    }) %}
    {% if count == dbt_ingest.count_rows('(' ~ every ~ ') as erasures') %}
        {% do dbt_ingest.drop_table(relation) %}
    {% else %}
        {% do dbt_ingest.delete_matching(relation, lifted, '__source.erasure = __target.erasure') %}
    {% endif %}
    {% do return(count) %}
{% endmacro %}


{# A select of the stored erasures that these matches began, or none. Those taken over have salts of their own. #}
{% macro matched_erasures_sql(subject, groups) %}
    {% set erasures = dbt_ingest.open_erasures(subject.stored) %}
    {% set selects = [] %}
    {% for fit in dbt_ingest.fit_matches(subject, groups) if fit.rows %}
        {% for rule in erasures.rules
            if rule.basis == 'value' and dbt_ingest.rule_names(rule) | sort == dbt_ingest.ids_of(fit.columns) | sort %}
            {% set sql -%}
                select erasure from {{ dbt_ingest.rule_rows_sql(erasures, rule) }}
                    and digest in (select {{ dbt_ingest.matched_digest_sql(fit, rule) }} from {{ fit.rows }})
            {%- endset %}
            {% do selects.append(sql) %}
        {% endfor %}
    {% endfor %}
    {% if not selects %}
        {% do return(none) %}
    {% endif %}
    {% do return('select distinct erasure from (' ~ selects | join('\nunion all\n') ~ ') as matched_erasures') %}
{% endmacro %}
