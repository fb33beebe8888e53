{# The facts that differ where the table is not known to be as our last load left it. #}
{% macro doubted_facts(spec, facts) %}
    {% set state = facts.prior %}
    {% set origin = dbt_ingest.clone_origin(spec, facts) %}
    {% if origin %}
        {% do return(dbt_ingest.cloned_facts(spec, facts, origin)) %}
    {% endif %}

    {% set stored = facts.stored %}
    {% if facts.existing and facts.existing.is_view and state.versions and 'keep_versions' not in spec.settings %}
        {# The model was a full_load, whose rows are those of its view. #}
        {% set stored = dbt_ingest.stored_view(facts.existing) %}
    {% endif %}
    {% set is_ours = stored.columns and facts.existing.is_table and state.materialization == spec.materialization %}
    {% set is_emptied = is_ours and stored.count == 0 and state.row_count %}
    {% set is_resized = state.get('row_count') is not none and state.row_count != stored.count %}

    {% if state.provisional and (not stored.columns or is_emptied or not is_resized) %}
        {# What a trial has built counts for nothing. #}
        {% do return(dbt_ingest.unbuilt_facts()) %}
    {% elif not stored.columns or is_emptied %}
        {% do return(dbt_ingest.lost_table_facts(spec, facts, is_emptied)) %}
    {% elif is_ours %}
        {% do return(dbt_ingest.own_table_facts(spec, facts, is_resized)) %}
    {% endif %}

    {% set trusted_sides = {} %}
    {% if not state %}
        {# The ledger may be all that was lost. #}
        {% set trusted_sides = facts.sides %}
    {% endif %}
    {% do return({'stored': stored, 'adopting': true, 'foreign': true, 'prior': {}, 'trusted_sides': trusted_sides}) %}
{% endmacro %}


{% macro unbuilt_facts() %}
    {% do return({'stored': {'columns': [], 'count': 0}, 'adopting': false, 'prior': {}, 'trusted_sides': {}}) %}
{% endmacro %}


{% macro stored_view(view) %}
    {% do return({
        'relation': view,
        'columns': dbt_ingest.relation_columns(view),
        'count': dbt_ingest.count_rows(view),
        'all_rows': dbt_ingest.all_rows(view)
    }) %}
{% endmacro %}


{# A clone goes on from its origin's state, side tables and erasures. If that state does not fit it, it is adopted. #}
{% macro cloned_facts(spec, facts, origin) %}
    {% do facts.sides.update(dbt_ingest.inherited_erasures(spec, origin, facts.sides)) %}
    {% set stored = facts.stored %}
    {% if facts.existing.is_view %}
        {% set stored = dbt_ingest.stored_view(facts.existing) %}
    {% endif %}
    {% set prior = dbt_ingest.inherited_state(spec, origin, stored.count) %}
    {% do return({
        'stored': stored,
        'origin': origin,
        'adopting': not prior,
        'foreign': not prior,
        'prior': prior,
        'trusted_sides': dbt_ingest.origin_sides(spec, origin)
    }) %}
{% endmacro %}


{# Loads of this materialization built the table. Unless it is intact, the whole source is read again. #}
{% macro own_table_facts(spec, facts, is_resized) %}
    {% set state = facts.prior %}
    {% set count = facts.stored.count %}
    {# A load that was cut short records no size, and an empty table may then have been emptied since. #}
    {% set may_be_emptied = state.get('row_count') is none and count == 0 %}
    {% if 'identity' in state and not (state.adopting or is_resized or may_be_emptied) %}
        {% do return({}) %}
    {% endif %}

    {% set warning = none %}
    {% if is_resized and not spec.refresh %}
        {% set warning -%}
            the table holds {{ dbt_ingest.counted(count, 'row') }} and the last load left {{ state.row_count }}, so
            something else changed it. This load reads the whole source again.
        {%- endset %}
    {% endif %}
    {% do return({'adopting': true, 'prior': dict(state, watermark=none), 'warning': warning}) %}
{% endmacro %}


{#
    The table was never built, or was dropped or emptied. Its tombstones and event log still count, as the source
    may have purged what they hold. Those of a first load that was cut short came from the source as it is.
#}
{% macro lost_table_facts(spec, facts, is_emptied) %}
    {% set state = facts.prior %}
    {% set sides = facts.sides %}
    {% if spec.trial and not facts.existing and (state or sides) %}
        {% do dbt_ingest.refuse_trial_over_side_tables(spec) %}
    {% endif %}

    {% set found = dbt_ingest.unbuilt_facts() %}
    {% if is_emptied and (facts.stored.constrained or state.managed) %}
        {# A table with more to it than our columns is filled again as it is. #}
        {% set found = dict(found, stored=facts.stored, adopting=true) %}
    {% endif %}

    {% if spec.forced or not ('__events' in sides or '__tombstones' in sides) %}
        {% do return(found) %}
    {% elif not state %}
        {% set prior = {'identity': {}, 'logged': '__events' in sides, 'table_lost': true} %}
        {% do return(dict(found, trusted_sides=sides, prior=prior)) %}
    {% elif state.materialization == spec.materialization and 'identity' in state %}
        {% set prior = dict(state, watermark=none, complete_through=none, rewind=none, table_lost=true) %}
        {% do return(dict(found, trusted_sides=sides, prior=prior)) %}
    {% endif %}
    {% do return(found) %}
{% endmacro %}
