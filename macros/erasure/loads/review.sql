{#
    A hash keeps out the right rows only while its column means what it meant. Before a load uses them, this forgets
    the keys that have lost their meaning, as the value finds the new ones, and stops where it cannot tell.
#}
{% macro reviewed_erasures(spec, facts, erasures, moves) %}
    {% set review = dbt_ingest.new_review(spec, facts, moves) %}
    {% set returned = dbt_ingest.returned_rules(spec, erasures, review) %}
    {% for rule in returned %}
        {% do dbt_ingest.forget_renamed_copy(spec, facts.cursor, erasures, rule) %}
        {% do dbt_ingest.guard_returned_column(spec, erasures, rule, review.source) %}
    {% endfor %}

    {% set stale = [] %}
    {% set reasons = [] %}
    {% for rule in erasures.rules %}
        {% if rule.basis == 'value' %}
            {% do dbt_ingest.review_value_rule(spec, erasures, rule, review) %}
        {% elif rule.basis == 'key' %}
            {% set reason = dbt_ingest.why_key_is_stale(spec, erasures, rule, review) %}
            {% if reason %}
                {% do stale.append(rule) %}
                {% do reasons.append(reason) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% if not (stale or returned) %}
        {% do return(erasures) %}
    {% endif %}
    {% do dbt_ingest.forget_stale_keys(spec, facts, erasures, stale) %}
    {% do return(dict(dbt_ingest.open_erasures(erasures.rows), new_keys='new values' in reasons)) %}
{% endmacro %}


{#
    The review: what the rules are held against. Its names are those after the load's renames.

    node              the model
    stored            its rows so far, as a table for same_people.sql
    source            what it selects now, in the same form
    key               the sorted names of its key
    last_key          the same at the last load
    version           the names that ordered a key's rows then
    has_changed       the code is new, or the load is a full refresh
    is_whole          each load builds a new version of the whole table
#}
{% macro new_review(spec, facts, moves) %}
    {% set node = graph.nodes[model.unique_id] %}
    {% set state = facts.cursor.state %}
    {% do return({
        'node': node,
        'stored': dbt_ingest.stored_people(facts, moves),
        'source': dbt_ingest.source_people(facts),
        'key': dbt_ingest.configured_key_names(node) | sort,
        'last_key': dbt_ingest.renamed_in(dbt_ingest.identity_names(state, ['unique_key']), moves) | sort,
        'version': dbt_ingest.renamed_in(
            dbt_ingest.identity_names(state, ['sequence_by', 'snapshot_by', 'watermark']), moves
        ),
        'has_changed': spec.refresh or state.code_version != spec.code_version,
        'is_whole': (state.versions or []) | length > 0
    }) %}
{% endmacro %}


{# The names that the last load had in the first of these settings that it had at all. #}
{% macro identity_names(state, setting_names) %}
    {% set identity = state.identity or {} %}
    {% for name in setting_names if identity.get(name) %}
        {% do return(identity[name]) %}
    {% endfor %}
    {% do return([]) %}
{% endmacro %}


{% macro review_value_rule(spec, erasures, rule, review) %}
    {% set names = dbt_ingest.rule_names(rule) | sort %}
    {% if not dbt_ingest.all_named(review.source.columns, names) %}
        {# Its keys go on without it. #}
        {% do return(none) %}
    {% endif %}
    {% set is_in_key = not names | reject('in', review.key) | list %}
    {% if review.has_changed %}
        {% if is_in_key and names != review.key %}
            {% do dbt_ingest.guard_grown_key(spec, erasures, names, review.last_key) %}
        {% endif %}
        {% do dbt_ingest.guard_matched_meaning(spec, names, review) %}
    {% endif %}
    {% if review.is_whole and is_in_key %}
        {% do dbt_ingest.guard_renumbering(spec, dict(erasures, rules=[rule]), names, review) %}
    {% endif %}
{% endmacro %}


{# Why the keys of a rule no longer tell who a row is, or none if they still do. #}
{% macro why_key_is_stale(spec, erasures, rule, review) %}
    {% set names = dbt_ingest.rule_names(rule) | sort %}
    {% if dbt_ingest.generated_names(review.node, names) %}
        {% do return('generated') %}
    {% elif review.key and names != review.key %}
        {% do dbt_ingest.guard_old_keys(spec, erasures, rule, review.source, each_key=true) %}
        {% do return('other columns') %}
    {% elif not dbt_ingest.all_named(review.source.columns, names) %}
        {% do return(none) %}
    {% elif review.is_whole and dbt_ingest.has_key_shifted(erasures, names, review) %}
        {% do return('shifted') %}
    {% elif review.has_changed %}
        {% set anchor = dbt_ingest.matched_names(erasures, review.source.columns) + review.version %}
        {% if dbt_ingest.has_new_meaning(review.stored, review.source, names, anchor) %}
            {% do dbt_ingest.guard_old_keys(spec, erasures, rule, review.source, each_key=false) %}
            {% do return('new values') %}
        {% endif %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# The comparison is costly, and needless unless a key would leave out a row that has no erased value. #}
{% macro has_key_shifted(erasures, names, review) %}
    {% set halves = dbt_ingest.count_half_matches(review.source, erasures) %}
    {% if not halves.by_key %}
        {% do return(false) %}
    {% endif %}
    {% do return(halves.by_value > 0 or dbt_ingest.have_keys_shifted(review.stored, review.source, erasures, names)) %}
{% endmacro %}


{# The names of the first match that `columns` have. #}
{% macro matched_names(erasures, columns) %}
    {% for rule in erasures.rules if rule.basis == 'value' %}
        {% if dbt_ingest.all_named(columns, dbt_ingest.rule_names(rule)) %}
            {% do return(dbt_ingest.rule_names(rule)) %}
        {% endif %}
    {% endfor %}
    {% do return([]) %}
{% endmacro %}


{% macro forget_stale_keys(spec, facts, erasures, stale) %}
    {% if not stale %}
        {% do return(none) %}
    {% endif %}
    {% set kept = erasures.rules | reject('in', stale) | list %}
    {% do dbt_ingest.require_erased_columns(spec, erasures, kept, facts.model_columns) %}
    {% set steps = [] %}
    {% for rule in stale %}
        {% do steps.append(dbt_ingest.write_step(dbt_ingest.forget_rule, erasures, rule)) %}
    {% endfor %}
    {% do dbt_ingest.commit_erasure_steps(spec, facts.cursor, steps) %}
{% endmacro %}


{# The rules on a column that the table lacks and the model selects again. It may now hold something else. #}
{% macro returned_rules(spec, erasures, review) %}
    {% if not review.stored.columns %}
        {% do return([]) %}
    {% endif %}
    {% set excluded = dbt_ingest.written_ids(dbt_ingest.name_list(spec.settings.exclude_columns)) %}
    {% set renamed = dbt_ingest.written_ids((spec.settings.renamed_columns or {}).values()) %}
    {% set known = dbt_ingest.ids_of(review.stored.columns) + excluded + renamed %}
    {% set returned = [] %}
    {% for rule in erasures.rules if rule.basis in ('key', 'value') %}
        {% set names = dbt_ingest.rule_names(rule) %}
        {% if names | reject('in', known) | list and dbt_ingest.all_named(review.source.columns, names) %}
            {% do returned.append(rule) %}
        {% endif %}
    {% endfor %}
    {% do return(returned) %}
{% endmacro %}


{# After a rename, the first release left a copy of a rule under its old name. #}
{% macro forget_renamed_copy(spec, cursor, erasures, rule) %}
    {% set is_copy -%}
        digest in (
            select digest from {{ erasures.rows }} as others
            where basis = '{{ rule.basis }}' and column_names <> {{ dbt_ingest.literal(rule.column_names) }}
        )
    {%- endset %}
    {% set step = dbt_ingest.write_step(dbt_ingest.forget_rule, erasures, rule, is_copy) %}
    {% do dbt_ingest.commit_erasure_steps(spec, cursor, [step]) %}
{% endmacro %}
