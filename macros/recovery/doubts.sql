{# The facts where the table is not known to be as our last load left it. `warning` is for a load that goes ahead. #}
{% macro doubted_facts(spec, facts) %}
    {% set existing, state, stored = facts.existing, facts.prior, facts.stored %}
    {% set origin = dbt_ingest.clone_origin(spec, facts) %}
    {% if origin %}
        {% do facts.sides.update(dbt_ingest.inherited_erasures(spec, origin, facts.sides)) %}
    {% endif %}
    {% if existing and existing.is_view and (origin or state.versions and 'keep_versions' not in spec.settings) %}
        {% set stored = {
            'relation': existing,
            'columns': dbt_ingest.relation_columns(existing),
            'count': dbt_ingest.count_rows(existing),
            'all_rows': dbt_ingest.all_rows(existing)
        } %}
    {% endif %}
    {% set count, recorded = stored.count, state.get('row_count') %}
    {% set ours = stored.columns and existing.is_table and state.materialization == spec.materialization %}
    {% set emptied = ours and count == 0 and recorded %}
    {% if state.provisional and not origin and (not stored.columns or emptied or recorded in (none, count)) %}
        {% do return({'stored': {'columns': [], 'count': 0}, 'adopting': false, 'prior': {}, 'trusted_sides': {}}) %}
    {% elif not stored.columns or emptied and not origin %}
        {% do return(dbt_ingest.lost_table_facts(spec, facts, emptied)) %}
    {% endif %}

    {% set intact = ours and state.identity is defined and not (state.adopting or origin)
        and (count > 0 if recorded is none else count == recorded) %}
    {% set prior, memory = {}, {} %}
    {% if origin %}
        {% set memory = dbt_ingest.origin_memory(spec, origin) %}
    {% elif ours or not state %}
        {% set prior, memory = state if intact or not state else dict(state, watermark=none), facts.sides %}
    {% endif %}
    {% do return({
        'stored': stored,
        'origin': origin,
        'adopting': not intact,
        'foreign': not ours or origin is not none,
        'prior': prior,
        'trusted_sides': memory,
        'warning': ours and recorded not in (none, count) and not (spec.refresh or origin)
            and 'the table holds %s and the last load left %s, so something else changed it. This load reads the whole'
                ' source again.' % (dbt_ingest.counted(count, 'row'), recorded)
    }) %}
{% endmacro %}


{#
    The table was never built, or was dropped or `emptied`. Its tombstones and event log still count, as the source
    may have purged what they hold. Those of a first load that was cut short came from the source as it is.
#}
{% macro lost_table_facts(spec, facts, emptied) %}
    {% set state, sides = facts.prior, facts.sides %}
    {% if spec.trial and not facts.existing and (state or sides) %}
        {% do dbt_ingest.refuse_trial_over_side_tables(spec) %}
    {% endif %}

    {# An emptied table with more to it than our columns is filled again as it is. #}
    {% set refilled = true if emptied and (facts.stored.constrained or state.managed) else false %}
    {% set found = {
        'stored': facts.stored if refilled else {'columns': [], 'count': 0},
        'adopting': refilled,
        'prior': {},
        'trusted_sides': {}
    } %}
    {% if spec.forced or not ('__events' in sides or '__tombstones' in sides) %}
        {% do return(found) %}
    {% elif not state %}
        {% set prior = {'identity': {}, 'logged': '__events' in sides, 'table_lost': true} %}
        {% do return(dict(found, trusted_sides=sides, prior=prior)) %}
    {% elif state.materialization == spec.materialization and state.identity is defined %}
        {% set prior = dict(state, watermark=none, complete_through=none, rewind=none, table_lost=true) %}
        {% do return(dict(found, trusted_sides=sides, prior=prior)) %}
    {% endif %}
    {% do return(found) %}
{% endmacro %}
