{# Fails where the feed is seen to begin after the snapshot's boundary. #}
{% macro check_continuity(snapshot_sql, changes_sql, edge, continuity) %}
    {% set continuity = dbt_ingest.chosen_continuity(edge, continuity) %}
    {% if continuity == 'unchecked' or dbt_ingest.is_trial_run() or dbt_ingest.is_past_boundary(snapshot_sql, edge) %}
        {% do return(none) %}
    {% endif %}

    {% set must_reach = edge.literals %}
    {% if continuity == 'consecutive' %}
        {% set next_position -%}
            {{ edge.literals[0] }} + 1
        {%- endset %}
        {% set must_reach = [next_position] %}
    {% endif %}
    {% set leading = edge.columns[0] %}
    {% set rows -%}
        ({{ changes_sql }}) as __changes where {{ leading.quoted }} is not null
    {%- endset %}
    {% set reaches -%}
        not {{ dbt_ingest.after_boundary_sql(edge.columns, must_reach) }}
    {%- endset %}
    {% set earliest -%}
        min({{ dbt_ingest.terms([leading])[0] }})
    {%- endset %}
    {% set found = dbt_ingest.tally(
        rows, {'placed': 'true', 'reaching': reaches}, {'first': dbt_ingest.text_sql(earliest, leading)}
    ) %}

    {% if found.placed and not found.reaching %}
        {% set message -%}
            cannot rule out a gap: the snapshot ends at {{ edge.given | join(', ') }} and the feed begins later.
            Nothing was changed. Land the changes in between, or take a newer snapshot.
            If the source is known to have had none, pass continuity='unchecked'.
        {%- endset %}
        {% do dbt_ingest.fail_reader('bootstrap_changes', 'feed_gap', message, {'first change': found.first}) %}
    {% endif %}
{% endmacro %}


{# By default the feed must reach the boundary, or with a whole number as its sequence, the next one. #}
{% macro chosen_continuity(edge, continuity) %}
    {% set choices = ['overlap', 'unchecked'] %}
    {% set default = 'overlap' %}
    {% if edge.columns | length == 1 and edge.columns[0].family == 'integer' %}
        {% do choices.append('consecutive') %}
        {% set default = 'consecutive' %}
    {% endif %}
    {% if continuity and continuity not in choices %}
        {% set fix -%}
            With this sequence, use {{ choices | join(' or ') }}.
        {%- endset %}
        {% do dbt_ingest.refuse_reader_argument('bootstrap_changes', 'continuity', continuity, fix) %}
    {% endif %}
    {% do return(continuity or default) %}
{% endmacro %}


{# Once a change has been applied, the feed's beginning may be purged. A forced refresh starts over. #}
{% macro is_past_boundary(snapshot_sql, edge) %}
    {% if model.config.materialized != 'cdc_merge' %}
        {% do return(false) %}
    {% endif %}
    {% set requests = dbt_ingest.read_requests() %}
    {% if (requests.refresh and requests.get('forced')) or not dbt_ingest.find_relation(this) %}
        {% do return(false) %}
    {% endif %}
    {% set stored = dbt_ingest.same_columns(dbt_ingest.relation_columns(this), edge.columns) %}
    {% if stored | length < edge.columns | length %}
        {% do return(true) %}
    {% endif %}

    {% set is_changed = dbt_ingest.after_boundary_sql(stored, edge.literals) %}
    {% set found = dbt_ingest.tally(this, {'total': 'true', 'changed': is_changed}) %}
    {% if dbt_ingest.open_ledger(model.name, this, lock=false).state.get('provisional') %}
        {% do return(false) %}
    {% elif found.changed > 0 %}
        {% do return(true) %}
    {% endif %}
    {# A delete leaves no changed row, but fewer rows than the snapshot has. #}
    {% set snapshot_rows -%}
        ({{ snapshot_sql }}) as snapshot_rows
    {%- endset %}
    {% do return(found.total < dbt_ingest.count_rows(snapshot_rows)) %}
{% endmacro %}
