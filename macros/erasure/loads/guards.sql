{# Where the review stops a load, as erased people could come back or others be left out. #}

{% macro guard_matched_meaning(spec, names, review) %}
    {# Under another key, another case of the value does no harm, as the key keeps the person out. #}
    {% set lenient = review.key | length > 0 and review.key != names %}
    {% if dbt_ingest.has_new_meaning(review.stored, review.source, names, review.key + review.version, lenient) %}
        {% set problem -%}
            people were erased by {{ names | join(' and ') }}, in which most stored rows now have another value.
            So they could come back, and others be left out.
        {%- endset %}
        {% set fix -%}
            If the column has a new name, give it in renamed_columns.
            Otherwise run {{ dbt_ingest.lift_command(spec.name) }}, load, and erase them again.
        {%- endset %}
        {% do dbt_ingest.guard(spec, 'erased_column_changed', problem, fix) %}
    {% endif %}
{% endmacro %}


{# `names` are part of the key. Id 2 may be two people once the key has a tenant, and still one once it has a day. #}
{% macro guard_grown_key(spec, erasures, names, last_key) %}
    {% set old_keys = [last_key] %}
    {% for rule in erasures.rules if rule.basis == 'key' %}
        {% do old_keys.append(dbt_ingest.rule_names(rule) | sort) %}
    {% endfor %}
    {% if names in old_keys %}
        {% set problem -%}
            people were erased by {{ names | join(' and ') }}, which was the whole key and is now part of it, so other
            people may share an erased value and would be left out.
        {%- endset %}
        {% set fix -%}
            If they may, run {{ dbt_ingest.lift_command(spec.name) }}, load, and erase by the whole key.
        {%- endset %}
        {% do dbt_ingest.guard(spec, 'erased_key_changed', problem, fix) %}
    {% endif %}
{% endmacro %}


{# A whole table's key may be a row's number, which passes to the next row when one goes. #}
{% macro guard_renumbering(spec, erasures, names, review) %}
    {% set others = dbt_ingest.other_shared_names(review.stored, review.source, names) %}
    {% if not others or not dbt_ingest.all_named(review.stored.columns, names) %}
        {% do return(none) %}
    {% endif %}
    {% set tests = dbt_ingest.erasure_tests(erasures, review.source.columns) %}
    {% if dbt_ingest.compare_people(review.stored, review.source, others, names, tests).lost %}
        {% set problem -%}
            a row that was not erased now has an erased {{ names | join(' and ') }}, so it would be left out.
        {%- endset %}
        {% set fix -%}
            If the key is not stable, run {{ dbt_ingest.lift_command(spec.name) }}, load, and erase by another column.
        {%- endset %}
        {% do dbt_ingest.guard(spec, 'erased_key_changed', problem, fix) %}
    {% endif %}
{% endmacro %}


{#
    Old keys are forgotten, and the value leads to the new ones. That fails where the source has an old key but not
    the value. Either `each_key` must show the value, or just some row of each erasure.
#}
{% macro guard_old_keys(spec, erasures, rule, source, each_key) %}
    {% set digest = dbt_ingest.row_digest_sql(rule, source.columns) %}
    {% if not digest %}
        {% do return(none) %}
    {% endif %}
    {% set unproved -%}
        (
            select erasure, digest from {{ dbt_ingest.rule_rows_sql(erasures, rule) }}
                and digest in (select {{ digest }} from {{ source.rows }} as __target)
        ) as __keys
        left join (
            select 'none' as erasure, 'none' as digest
            {%- for by_value in erasures.rules
                if by_value.basis == 'value' and dbt_ingest.row_digest_sql(by_value, source.columns) %}
            union all
            select erasure, digest
            from ({{ dbt_ingest.reached_sql(erasures, by_value, source, rule, digest) }}) as __shown
            {%- endfor %}
        ) as __proved
            on __proved.erasure = __keys.erasure
            {%- if each_key %}
            and __proved.digest = __keys.digest
            {%- endif %}
        where __proved.erasure is null
    {%- endset %}
    {% set count = dbt_ingest.count_rows(unproved) %}
    {% if count %}
        {% set problem -%}
            its key has changed, and the source has {{ dbt_ingest.counted(count, 'erased key') }} of the old kind
            ({{ dbt_ingest.rule_names(rule) | join(', ') }}) without the value that was erased. Those rows may be the
            same people or others, and would be loaded.
        {%- endset %}
        {% set fix = "Delete the erased people's rows at the source, or keep the old key." %}
        {% do dbt_ingest.guard(spec, 'erased_key_changed', problem, fix) %}
    {% endif %}
{% endmacro %}


{% macro guard_returned_column(spec, erasures, rule, source) %}
    {% if rule.basis != 'value' %}
        {% do return(none) %}
    {% endif %}
    {% set tested = dict(erasures, rules=dbt_ingest.erasures_by(erasures, 'key').rules + [rule]) %}
    {% if dbt_ingest.count_half_matches(source, tested).by_value %}
        {% set problem -%}
            people were erased by {{ dbt_ingest.rule_names(rule) | join(' and ') }}, which left the model and is back.
            Rows that were not erased have such a value, and would be left out.
        {%- endset %}
        {% set fix = 'If the name now means something else, choose another.' %}
        {% do dbt_ingest.guard(spec, 'erased_column_changed', problem, fix) %}
    {% endif %}
{% endmacro %}
