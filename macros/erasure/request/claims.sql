{#
    The keys that have had a value of `rule`, or none if there are none. A key is the person's if its newest row has
    the value. Otherwise it has passed to someone else, as a ticket does.

    rows      a table of each key's `erasure` and `digest`, where `has_value` is 1 if it is the person's
    spared    the number of the other keys
#}
{% macro claimed_keys(subject, erasures, rule, key_rule, incoming) %}
    {% set selects = dbt_ingest.key_selects(erasures, rule, key_rule, incoming + subject.tables.values() | list) %}
    {% if not selects %}
        {% do return(none) %}
    {% endif %}
    {% set candidates_sql = dbt_ingest.candidate_keys_sql(erasures, rule, selects) %}
    {% set candidates = dbt_ingest.erasure_scratch(subject.spec, candidates_sql) %}
    {% if not dbt_ingest.has_rows(candidates) %}
        {% do return(none) %}
    {% endif %}

    {% set claim_selects = [] %}
    {% for table in dbt_ingest.key_witnesses(subject, incoming) if dbt_ingest.row_digest_sql(key_rule, table.columns) %}
        {% set sql = dbt_ingest.claim_rows_sql(table, subject.version, rule, key_rule, candidates, loop.index) %}
        {% do claim_selects.append(sql) %}
    {% endfor %}
    {% set newest = dbt_ingest.newest_claims_sql(claim_selects, subject.version) %}
    {% set claims = dbt_ingest.stored_claims(subject.spec, newest) %}
    {% if incoming or not claims.spared or subject.live is none %}
        {% do return(claims) %}
    {% endif %}

    {% set live = subject.tables[subject.live] %}
    {% set history_names = ['_valid_to'] + dbt_ingest.rule_names(rule) + dbt_ingest.rule_names(key_rule) %}
    {% if not dbt_ingest.all_named(live.columns, history_names) %}
        {% do return(claims) %}
    {% endif %}
    {% set sql = dbt_ingest.former_values_sql(live, erasures, rule, key_rule, claims.rows) %}
    {% do return(dbt_ingest.stored_claims(subject.spec, sql)) %}
{% endmacro %}


{% macro stored_claims(spec, sql) %}
    {% set rows = dbt_ingest.erasure_scratch(spec, sql) %}
    {% set spared -%}
        (select digest from {{ rows }} as claims group by digest having max(has_value) = 0) as spared
    {%- endset %}
    {% do return({'rows': rows, 'spared': dbt_ingest.count_rows(spared)}) %}
{% endmacro %}


{# The keys of the `selects` that are not erased yet, each with the value that led to it. #}
{% macro candidate_keys_sql(erasures, rule, selects) -%}
    select __source.erasure as __ingest_erasure, __source.digest as __ingest_key, __value.digest as __ingest_value
    from ({{ dbt_ingest.unknown_erasures_sql(selects, erasures.rows) }}) as __source
    inner join (select distinct erasure, digest from {{ dbt_ingest.rule_rows_sql(erasures, rule) }}) as __value
        on __value.erasure = __source.erasure
{%- endmacro %}


{#
    The tables that say whose a key is, the most trusted first. Each may be marked:

    whole       its rows have all their values, so a NULL tells too. A delete or a patch leaves values out
    deletes     its rows are deletes, which tell without any value
    rejected    its rows never took effect, so they give a key to nobody else
#}
{% macro key_witnesses(subject, incoming) %}
    {% set accepted = [] %}
    {% set rejected = [] %}
    {% for suffix, table in subject.tables.items() %}
        {% if suffix == subject.live %}
            {# `erase` takes a row whose value was blanked as still theirs. A load removes no row on such evidence. #}
            {% do accepted.append(dict(table, whole=incoming | length > 0)) %}
        {% elif suffix == '__tombstones' and incoming %}
            {# A late row says nothing of whose the key was when it was deleted. #}
            {% do accepted.append(dict(table, rows=dbt_ingest.marked_sql(table, 'delete'), deletes=true)) %}
        {% elif suffix.startswith('__quarantine') %}
            {% do rejected.append(dict(table, rejected=true)) %}
        {% else %}
            {% do accepted.append(table) %}
        {% endif %}
    {% endfor %}
    {% do return(incoming + accepted + rejected) %}
{% endmacro %}


{# The rows of the candidate keys in one witness: their `version`, and whether they have the value. #}
{% macro claim_rows_sql(table, version, rule, key_rule, candidates, rank) -%}
    {% set value = dbt_ingest.row_digest_sql(rule, table.columns) -%}
    {% set has_value -%}
        {% if value %}{{ value }} = __ingest_value{% else %}false{% endif %}
    {%- endset -%}
    select
        {%- if version %}
        {{ dbt_ingest.converted_sql(dbt_ingest.convertible_columns(table.columns, version), version) }},
        {%- endif %}
        __ingest_erasure,
        __ingest_key,
        {{ rank }} as __ingest_rank,
        cast({{ value or 'null' }} as {{ dbt_ingest.engine().text_type }}) as __ingest_newest,
        case when {{ has_value }} then 1 else 0 end as __ingest_has_value
    from {{ table.rows }} as __target
    inner join {{ candidates }} as __candidates
        on __ingest_key = {{ dbt_ingest.row_digest_sql(key_rule, table.columns) }}
    {%- if table.get('rejected') %}
    where {{ has_value }}
    {%- elif not value and not table.get('deletes') %}
    where false
    {%- elif value and not table.get('whole') %}
    where not ({{ dbt_ingest.all_null_sql(dbt_ingest.all_named(table.columns, dbt_ingest.rule_names(rule))) }})
    {%- endif %}
{%- endmacro %}


{# Those of `columns` that `wanted` has too, in a type that holds them. #}
{% macro convertible_columns(columns, wanted) %}
    {% set convertible = [] %}
    {% for column in dbt_ingest.same_columns(columns, wanted) %}
        {% if dbt_ingest.holds_type(dbt_ingest.find_column(wanted, column.id), column) %}
            {% do convertible.append(column) %}
        {% endif %}
    {% endfor %}
    {% do return(convertible) %}
{% endmacro %}


{% macro newest_claims_sql(selects, version) -%}
    {% set rows -%}
        ({{ selects | join('\nunion all\n') }}) as __claims
    {%- endset -%}
    {% set order -%}
        {% if version %}{{ dbt_ingest.descending_sql(dbt_ingest.terms(version)) }}, {% endif -%}
        __ingest_rank, __ingest_has_value desc
    {%- endset -%}
    {% set columns = '__ingest_erasure, __ingest_key, __ingest_has_value, __ingest_newest' -%}
    select
        __ingest_erasure as erasure,
        __ingest_key as digest,
        __ingest_has_value as has_value,
        __ingest_newest as newest_value
    from ({{ dbt_ingest.first_rows_sql(columns, rows, ['__ingest_erasure', '__ingest_key'], order) }}) as __newest
{%- endmacro %}


{#
    A model that keeps history shows a person under their former address too. So there a key that has had the value
    is theirs, unless another key has had its present value, which is then someone else's.
#}
{% macro former_values_sql(history, erasures, rule, key_rule, claims) -%}
    select
        claims.erasure,
        claims.digest,
        case
            when claims.has_value = 1 then 1
            when former.digest is not null and __ingest_shared is null then 1
            else 0
        end as has_value
    from {{ claims }} as claims
    left join (
        select distinct erasure, digest
        from ({{ dbt_ingest.key_selects(erasures, rule, key_rule, [history])[0] }}) as __shown
    ) as former on former.erasure = claims.erasure and former.digest = claims.digest
    left join (
        select __ingest_newest as __ingest_shared
        from {{ history.rows }} as __target
        inner join (select distinct newest_value as __ingest_newest from {{ claims }} where has_value = 0) as __newest
            on __ingest_newest = {{ dbt_ingest.row_digest_sql(rule, history.columns) }}
        group by __ingest_newest
        having count(distinct {{ dbt_ingest.row_digest_sql(key_rule, history.columns) }}) > 1
    ) as __shared on __ingest_shared = claims.newest_value
{%- endmacro %}
