{#
    A hash keeps out the right rows only while its column means what it meant. Before a load uses them, this forgets
    the keys that have lost their meaning, as the value finds the new ones, and stops where it cannot tell.

    Returns whether it `forgot` any, and whether the key's own columns now hold `new_keys`.
#}
{% macro review_erasures(spec, facts, erasures, moves) %}
    {% set node, state = graph.nodes[model.unique_id], facts.cursor.state %}
    {% set key = dbt_ingest.configured_key_names(node) | sort %}
    {% set source, stored = dbt_ingest.source_table(facts), dbt_ingest.stored_people(facts, moves) %}
    {% set has_changed = spec.refresh or state.code_version != spec.code_version %}
    {% set version = dbt_ingest.version_names(state, moves) %}
    {% set outcome = {'forgot': dbt_ingest.review_returned_columns(spec, erasures, stored, source)} %}

    {% set stale = [] %}
    {% for rule in erasures.rules if rule.basis in ('key', 'value') %}
        {% set names = dbt_ingest.rule_names(rule) | sort %}
        {% set is_selected = dbt_ingest.all_named(source.columns, names) %}
        {% if rule.basis == 'value' and is_selected %}
            {% if has_changed %}
                {% do dbt_ingest.guard_grown_key(spec, names, dbt_ingest.old_keys(erasures, state, moves), key) %}
                {% do dbt_ingest.guard_matched_meaning(spec, stored, source, names, key, version) %}
            {% endif %}
            {% if state.versions and not names | reject('in', key) | list %}
                {% do dbt_ingest.guard_renumbering(spec, dict(erasures, rules=[rule]), stored, source, names) %}
            {% endif %}
        {% elif rule.basis == 'value' %}
            {# Its keys go on without it. #}
        {% elif dbt_ingest.generated_names(node, names) %}
            {% do stale.append(rule) %}
        {% elif key and names != key %}
            {% do dbt_ingest.guard_old_keys(spec, erasures, rule, source, 'key') %}
            {% do stale.append(rule) %}
        {% elif state.versions and is_selected and dbt_ingest.has_key_shifted(erasures, stored, source, names) %}
            {% do stale.append(rule) %}
        {% elif has_changed and is_selected and dbt_ingest.has_new_meaning(stored, source, names,
            dbt_ingest.value_names(erasures, source) + version) %}
            {% do dbt_ingest.guard_old_keys(spec, erasures, rule, source, 'erasure') %}
            {% do stale.append(rule) %}
            {% do outcome.update(new_keys=true) %}
        {% endif %}
    {% endfor %}

    {% if stale %}
        {% set kept = dict(erasures, rules=erasures.rules | reject('in', stale) | list) %}
        {% do dbt_ingest.require_erased_columns(spec, erasures, kept, source.columns) %}
        {% do outcome.update(forgot=true) %}
    {% endif %}
    {% for rule in stale %}
        {% do dbt_ingest.forget_rule(erasures, rule) %}
    {% endfor %}
    {% do return(outcome) %}
{% endmacro %}


{# The rows that readers see now, in the columns that the model last selected, under their new names. #}
{% macro stored_people(facts, moves) %}
    {% set columns = facts.stored.columns or [] %}
    {% if not columns and facts.existing and facts.cursor.state.versions %}
        {% set live = dbt_ingest.version_relation(facts.existing, facts.cursor.state.versions[0].number) %}
        {% set columns = dbt_ingest.relation_columns(live) if dbt_ingest.find_relation(live) else [] %}
    {% endif %}
    {% set selected = columns | rejectattr('id', 'in', facts.cursor.state.missing_columns or []) | list %}
    {% do return({
        'columns': dbt_ingest.moved_columns(selected, moves),
        'rows': dbt_ingest.all_rows(facts.existing) if columns else none
    }) %}
{% endmacro %}


{% macro version_names(state, moves) %}
    {% set identity = state.identity or {} %}
    {% do return(dbt_ingest.renamed_in(
        identity.sequence_by or identity.snapshot_by or identity.watermark or [], moves)) %}
{% endmacro %}


{% macro value_names(erasures, source) %}
    {% for rule in erasures.rules
        if rule.basis == 'value' and dbt_ingest.all_named(source.columns, dbt_ingest.rule_names(rule)) %}
        {% do return(dbt_ingest.rule_names(rule)) %}
    {% endfor %}
    {% do return([]) %}
{% endmacro %}


{% macro old_keys(erasures, state, moves) %}
    {% set keys = [dbt_ingest.renamed_in((state.identity or {}).get('unique_key') or [], moves) | sort] %}
    {% for rule in erasures.rules if rule.basis == 'key' %}
        {% do keys.append(dbt_ingest.rule_names(rule) | sort) %}
    {% endfor %}
    {% do return(keys) %}
{% endmacro %}


{#
    Whether most of the stored rows now have other values in `names`. A row is known by all its other columns, or
    else by the `anchor`.
#}
{% macro has_new_meaning(stored, source, names, anchor, lenient=false) %}
    {% set shared = dbt_ingest.other_shared_names(stored, source, names) %}
    {% for known_by in [shared, anchor | select('in', shared) | list]
        if known_by and dbt_ingest.all_named(stored.columns, names) %}
        {% set found = dbt_ingest.compare_people(stored, source, known_by, names, [], lenient) %}
        {% if found.kept or found.moved %}
            {% do return(found.moved > found.kept) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# Under a key, another case of the value does no harm, as the key keeps the person out. #}
{% macro guard_matched_meaning(spec, stored, source, names, key, version) %}
    {% if dbt_ingest.has_new_meaning(stored, source, names, key + version, lenient=key and key != names) %}
        {% do dbt_ingest.guard(spec, 'UNNAMED', 'people were erased by ' ~ names | join(' and ') ~ ', in which most stored rows'
            ~ ' now have another value. So they could come back, and others be left out.',
            'If the column has a new name, give it in renamed_columns. Otherwise run ' ~ dbt_ingest.lift_command(spec)
            ~ ', load, and erase them again.') %}
    {% endif %}
{% endmacro %}


{# Id 2 may be two people once the key has a tenant, and still one once it has a day. #}
{% macro guard_grown_key(spec, names, old_keys, key) %}
    {% if names in old_keys and names != key and not names | reject('in', key) | list %}
        {% do dbt_ingest.guard(spec, 'UNNAMED', 'people were erased by ' ~ names | join(' and ') ~ ', which was the whole key and'
            ~ ' is now part of it, so other people may share an erased value and would be left out.',
            'If they may, run ' ~ dbt_ingest.lift_command(spec) ~ ', load, and erase by the whole key.') %}
    {% endif %}
{% endmacro %}


{# A whole table's key may be a row's number, which passes to the next row when one goes. #}
{% macro guard_renumbering(spec, erasures, stored, source, names) %}
    {% set others = dbt_ingest.other_shared_names(stored, source, names) %}
    {% set tests = dbt_ingest.erasure_tests(erasures, source.columns) %}
    {% if others and dbt_ingest.all_named(stored.columns, names)
        and dbt_ingest.compare_people(stored, source, others, names, tests).lost %}
        {% do dbt_ingest.guard(spec, 'UNNAMED', 'a row that was not erased now has an erased ' ~ names | join(' and ')
            ~ ', so it would be left out.', 'If the key is not stable, run ' ~ dbt_ingest.lift_command(spec)
            ~ ', load, and erase by another column.') %}
    {% endif %}
{% endmacro %}


{# The comparison is costly, and needless unless a key would leave out a row that has no erased value. #}
{% macro has_key_shifted(erasures, stored, source, names) %}
    {% set halves = dbt_ingest.count_half_matches(source, erasures) %}
    {% if not halves.by_key %}
        {% do return(false) %}
    {% endif %}
    {% do return(halves.by_value > 0 or dbt_ingest.have_keys_shifted(stored, source, erasures, names)) %}
{% endmacro %}


{#
    Old keys are forgotten, and the value leads to the new ones. That fails where the source has an old key but not
    the value. `unit` says whether each `key` must show the value, or just each `erasure`.
#}
{% macro guard_old_keys(spec, erasures, rule, source, unit) %}
    {% set digest = dbt_ingest.row_digest_sql(rule, source.columns) %}
    {% if not digest %}
        {% do return(none) %}
    {% endif %}
    {% set values = dbt_ingest.erasures_by(erasures, ['value']) %}
    {% set unproved -%}
        (
            select erasure, digest from {{ dbt_ingest.rule_rows_sql(erasures, rule) }}
                and digest in (select {{ digest }} from {{ source.rows }} as __target)
        ) as __keys
        left join (
            select 'none' as erasure, 'none' as digest
            {%- for value in values.rules if dbt_ingest.row_digest_sql(value, source.columns) %}
            union all
            select erasure, digest
            from ({{ dbt_ingest.reached_sql(erasures, value, source.rows, source.columns, rule, digest) }}) as __shown
            {%- endfor %}
        ) as __proved on __proved.erasure = __keys.erasure{{ ' and __proved.digest = __keys.digest' if unit == 'key' }}
        where __proved.erasure is null
    {%- endset %}
    {% set count = dbt_ingest.count_rows(unproved) %}
    {% if count %}
        {% do dbt_ingest.guard(spec, 'UNNAMED', 'its key has changed, and the source has '
            ~ dbt_ingest.counted(count, 'erased key')
            ~ ' of the old kind (' ~ dbt_ingest.rule_names(rule) | join(', ') ~ ') without the value that was erased.'
            ~ ' Those rows may be the same people or others, and would be loaded.',
            "Delete the erased people's rows at the source, or keep the old key.") %}
    {% endif %}
{% endmacro %}


{#
    A matched column that the table lacks and the model selects again may hold something else. The first release
    also left a rule under its old name after a rename: that copy is forgotten. Returns whether there may be one.
#}
{% macro review_returned_columns(spec, erasures, stored, source) %}
    {% set expected = dbt_ingest.name_list(spec.settings.exclude_columns)
        + (spec.settings.renamed_columns or {}).values() | list %}
    {% set known = dbt_ingest.ids_of(stored.columns) + expected | map('lower') | map('trim', '"`') | list %}
    {% set returned = [] %}
    {% for rule in erasures.rules if stored.columns and rule.basis in ('key', 'value') %}
        {% set names = dbt_ingest.rule_names(rule) %}
        {% if names | reject('in', known) | list and dbt_ingest.all_named(source.columns, names) %}
            {% do returned.append(rule) %}
        {% endif %}
    {% endfor %}
    {% for rule in returned %}
        {% set is_copy -%}
            digest in (
                select digest from {{ erasures.rows }} as others
                where basis = '{{ rule.basis }}' and column_names <> {{ dbt_ingest.literal(rule.column_names) }}
            )
        {%- endset %}
        {% do dbt_ingest.forget_rule(erasures, rule, is_copy) %}
        {% set keys = erasures.rules | selectattr('basis', 'eq', 'key') | list %}
        {% set tested = dict(erasures, rules=keys + [rule]) %}
        {% if rule.basis == 'value' and dbt_ingest.count_half_matches(source, tested).by_value %}
            {% do dbt_ingest.guard(spec, 'UNNAMED', 'people were erased by ' ~ dbt_ingest.rule_names(rule) | join(' and ')
                ~ ', which left the model and is back. Rows that were not erased have such a value, and would be left'
                ~ ' out.', 'If the name now means something else, choose another.') %}
        {% endif %}
    {% endfor %}
    {% do return(returned != []) %}
{% endmacro %}
