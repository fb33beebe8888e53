{# Forgets the erasures of these groups of matches, or with none all of a model's. Returns their number. #}
{% macro lift_from(subject, groups, dry_run) %}
    {% set relation = subject.erased_table %}
    {% set every -%}
        select distinct erasure from ({{ dbt_ingest.erasure_rows_sql(relation) }}) as every_row
    {%- endset %}
    {% set lifted = every if groups is none else dbt_ingest.matched_erasures_sql(subject, groups) %}
    {% if not lifted %}
        {% do return(0) %}
    {% endif %}
    {% set count = dbt_ingest.count_selected(lifted) %}
    {% if dry_run or not count %}
        {% do return(count) %}
    {% endif %}

    {% if count == dbt_ingest.count_selected(every) %}
        {% set forget = dbt_ingest.write_step(dbt_ingest.drop_table, relation) %}
    {% else %}
        {% set is_lifted = '__source.erasure = __target.erasure' %}
        {% set forget = dbt_ingest.write_step(dbt_ingest.delete_matching, relation, lifted, is_lifted) %}
    {% endif %}
    {% set entry = {
        'mode': 'erase',
        'finished_at': dbt_ingest.utc_now(),
        'message': 'Lifted ' ~ dbt_ingest.counted(count, 'erasure') ~ '.'
    } %}
    {# The entry goes first, so that no erasure is lifted without a record. #}
    {% set record = dbt_ingest.write_step(
        dbt_ingest.append_record, subject.spec, subject.cursor, 'lifted', {'entry': entry}
    ) %}
    {% do dbt_ingest.commit_writes(subject.spec, subject.cursor, {'intent': [record], 'release': [forget]}) %}
    {% do return(count) %}
{% endmacro %}


{# A select of the stored erasures that these matches began, or none. Those taken over have salts of their own. #}
{% macro matched_erasures_sql(subject, groups) %}
    {% set erasures = dbt_ingest.open_erasures(subject.erased_table) %}
    {% set selects = [] %}
    {% for fit in dbt_ingest.fit_matches(subject, groups) if fit.rows %}
        {% set names = dbt_ingest.ids_of(fit.columns) | sort %}
        {% for rule in erasures.rules if rule.basis == 'value' and dbt_ingest.rule_names(rule) | sort == names %}
            {% set sql -%}
                select erasure
                from {{ dbt_ingest.rule_rows_sql(erasures, rule) }}
                    and digest in (select {{ dbt_ingest.matched_digest_sql(fit, rule) }} from {{ fit.rows }})
            {%- endset %}
            {% do selects.append(sql) %}
        {% endfor %}
    {% endfor %}
    {% if not selects %}
        {% do return(none) %}
    {% endif %}
    {% set sql -%}
        select distinct erasure from ({{ selects | join('\nunion all\n') }}) as matched_erasures
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{% macro lift_report(names, dry_run) %}
    {% set report -%}
        {% if not names %}
            No such erasure is in force. Give `match` as erase had it.
        {% else %}
            {% if dry_run %}Would lift it{% else %}Lifted{% endif %} for {{ names | join(', ') }}.
            Rows that the source still has come back with a backfill or a full refresh.
        {% endif %}
    {%- endset %}
    {% do return(dbt_ingest.one_line(report)) %}
{% endmacro %}
