{#
    A key may come to an erased value only after the erasure. It is then erased in its turn, before the load, whose
    plan goes on from there. This also ends an erasure that was cut short, and clears a table that was restored or
    cloned with erased rows in it.
#}
{% macro plan_past_erasures(plan) %}
    {% set is_owed = plan.facts.cursor.state.erasing or dbt_ingest.adopts_erased_rows(plan.facts) %}
    {% if not (is_owed or dbt_ingest.brings_keys_to_erase(plan)) %}
        {% do return(plan) %}
    {% endif %}

    {% set subject = dbt_ingest.loading_subject(plan) %}
    {% set erasures = dbt_ingest.reach_keys(subject, plan.facts.erasures, dbt_ingest.incoming_tables(plan)).erasures %}
    {% set reached = dbt_ingest.erasure_rows_sql(erasures.rows) %}
    {% if not (is_owed or dbt_ingest.has_unknown_erasures(plan.facts.erasures, [reached])) %}
        {% do return(plan) %}
    {% endif %}

    {% set found = dbt_ingest.find_erased(subject, erasures) %}
    {% set new_state = dbt_ingest.purge(subject, erasures, found, 'Went on with an earlier erasure.') %}
    {% do dbt_ingest.renew_statistics(subject.relations) %}
    {% set private = dbt_ingest.private_messages(subject.cursor.ledger, [plan.spec.name], [plan.spec.name], []) %}
    {% do dbt_ingest.blank_messages(subject.spec, subject.cursor, private) %}
    {% do log(plan.spec.name ~ ': went on with an earlier erasure. ' ~ dbt_ingest.purge_text(found), info=true) %}
    {% do return(dbt_ingest.plan_after_purge(plan, new_state, dbt_ingest.live_counts(subject, found).erased)) %}
{% endmacro %}


{% macro adopts_erased_rows(facts) %}
    {% if not (facts.adopting and facts.stored.count and facts.stored.relation.is_table) %}
        {% do return(false) %}
    {% elif facts.erasures.new_keys %}
        {% do return(false) %}
    {% endif %}
    {% set table = {'columns': facts.stored.columns, 'rows': dbt_ingest.rows_of(facts.stored)} %}
    {% do return(dbt_ingest.has_erased_rows(table, facts.erasures)) %}
{% endmacro %}


{# Whether a row that the load leaves out has a key that is not erased yet. #}
{% macro brings_keys_to_erase(plan) %}
    {% if not plan.key or plan.mode.reads == 'quarantine' %}
        {% do return(false) %}
    {% endif %}
    {% set erasures = plan.facts.erasures %}
    {% set rows %}({{ dbt_ingest.erased_rows_sql(plan, plan.window) }}){% endset %}
    {% set left_out = [{'columns': plan.facts.model_columns, 'rows': rows}] %}
    {% set subject = dbt_ingest.new_subject({'spec': plan.spec, 'key': plan.key, 'stored_rules': erasures.rules}) %}
    {% set key_rule = dbt_ingest.erasure_rule(subject, 'key', plan.key) %}

    {% set selects = [] %}
    {% for rule in erasures.rules if rule.basis == 'value' and rule.column_names != key_rule.column_names %}
        {% do selects.extend(dbt_ingest.key_selects(erasures, rule, key_rule, left_out)) %}
    {% endfor %}
    {% if plan.roles.steering.get('previous_key') %}
        {% do selects.extend(dbt_ingest.linked_selects(erasures, key_rule, plan.key, left_out)) %}
    {% endif %}
    {% do return(dbt_ingest.has_unknown_erasures(erasures, selects)) %}
{% endmacro %}


{# The running model as a subject. Where the key has come to mean something else, no stored row goes by it. #}
{% macro loading_subject(plan) %}
    {% set erasures = plan.facts.erasures %}
    {# The guards that the load has overridden belong in its own ledger entry. #}
    {% set spec = dict(plan.spec, forced=false, overridden=[]) %}
    {% set subject = dbt_ingest.read_subject(spec, graph.nodes[model.unique_id]) %}
    {% set tables = {} %}
    {% for suffix, table in subject.tables.items() %}
        {% set columns = dbt_ingest.moved_columns(table.columns, erasures.moves) %}
        {% if erasures.new_keys %}
            {% set columns = dbt_ingest.other_columns(columns, plan.key) %}
        {% endif %}
        {% do tables.update({suffix: dict(table, columns=columns)}) %}
    {% endfor %}
    {% do return(dict(
        subject,
        tables=tables,
        cursor=plan.facts.cursor,
        stored_rules=erasures.rules,
        awaits_erasures=false,
        key=plan.key,
        version=plan.version + dbt_ingest.other_columns(plan.arrival, plan.version),
        linked=subject.linked or plan.roles.steering.get('previous_key')
    )) %}
{% endmacro %}


{# The rows that say whose a key is now, as tables for `key_witnesses`. A backfill may end before a key's newest. #}
{% macro incoming_tables(plan) %}
    {% if not plan.key or plan.mode.reads == 'quarantine' %}
        {% do return([]) %}
    {% endif %}
    {% set rows %}({{ dbt_ingest.unscreened_rows_sql(plan, dict(plan.window, end=none)) }}){% endset %}
    {% set table = {'columns': plan.facts.model_columns, 'rows': rows} %}
    {% set steering = plan.roles.steering %}
    {% if not plan.operation %}
        {% do return([dict(table, whole=not plan.spec.settings.deleted_when)]) %}
    {% elif steering.get('unchanged') or plan.spec.settings.ignore_null_updates %}
        {% do return([table]) %}
    {% endif %}
    {% set updates -%}
        (
            select * from {{ rows }} as __events
            where {{ dbt_ingest.operation_sql(plan.operation[0].quoted) }} in ('U', 'UPDATE')
        )
    {%- endset %}
    {% do return([table, dict(table, rows=updates, whole=true)]) %}
{% endmacro %}


{# The erasure has taken the load's number, changed the state, and deleted `erased` rows of the table. #}
{% macro plan_after_purge(plan, new_state, erased) %}
    {% set facts = plan.facts %}
    {% set changed = {'cursor': dict(facts.cursor, load_id=plan.id)} %}
    {% if facts.cursor.state %}
        {% do changed.cursor.update({'state': dict(facts.cursor.state, **new_state)}) %}
    {% endif %}
    {% if facts.prior %}
        {% do changed.update({'prior': dict(facts.prior, **new_state)}) %}
    {% endif %}
    {% if facts.stored.count %}
        {% do changed.update({'stored': dict(facts.stored, count=facts.stored.count - erased)}) %}
    {% endif %}
    {% set erasures = dict(facts.erasures, rules=dbt_ingest.open_erasures(facts.erasures.rows).rules) %}
    {% do changed.update(dbt_ingest.screening(plan.spec, facts.model_columns, erasures)) %}
    {% do return(dict(dbt_ingest.with_facts(plan, changed), id=plan.id + 1)) %}
{% endmacro %}
