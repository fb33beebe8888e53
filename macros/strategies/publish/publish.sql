{# Checks the candidate, and returns the changes that publish it. `verify` is a macro that may stop the load. #}
{% macro publish(plan, batch, verify=none) %}
    {% set spec = plan.spec %}
    {% set rejects = dbt_ingest.version_rejects(plan, batch) %}
    {% do dbt_ingest.guard_shrink(plan, batch.live_count, batch.count, spec.settings.max_shrink) %}
    {% do dbt_ingest.guard_switched_table(plan, batch) %}
    {% if verify %}
        {% do verify(plan, batch) %}
    {% endif %}
    {% if spec.settings.test_before_publish and not spec.trial %}
        {% do dbt_ingest.test_candidate(plan) %}
    {% endif %}

    {% set newest = {'number': plan.id, 'rows': batch.count, 'complete_through': spec.started_at | string} %}
    {% set kept = ([newest] + plan.versions)[:spec.settings.keep_versions] | list %}
    {% set numbers = kept | map(attribute='number') | list %}
    {% set obsolete = plan.tables | reject('in', numbers) | list %}
    {% set summary = dbt_ingest.counted(batch.count, 'row') %}
    {% if plan.live %}
        {% set summary = summary ~ ' (was ' ~ batch.live_count ~ ')' %}
    {% endif %}
    {% do return(dbt_ingest.new_changes({
        'published': spec.target.incorporate(type='view'),
        'summary': summary,
        'state': dict(rejects.state, versions=kept, tables=numbers, complete_through=newest.complete_through),
        'applied': batch.count,
        'quarantined': batch.rejected,
        'inserted': batch.count,
        'deleted': batch.live_count,
        'row_count': batch.count,
        'quarantine': rejects.quarantine,
        'table': [dbt_ingest.write_step(dbt_ingest.swap_versions, plan)],
        'release': [dbt_ingest.write_step(dbt_ingest.drop_versions, spec.target, obsolete)] + rejects.release
    })) %}
{% endmacro %}


{# What the load does to its quarantine, which is to hold the rejected rows of the new version and no others. #}
{% macro version_rejects(plan, batch) %}
    {% if not (plan.roles.needs or '__quarantine' in plan.facts.sides) %}
        {% do return({'quarantine': [], 'release': [], 'state': {}}) %}
    {% endif %}
    {% set quarantine = dbt_ingest.open_quarantine(plan) %}
    {% set rejects = dbt_ingest.new_rejects(plan, batch, quarantine) %}
    {% if quarantine.filled %}
        {% do return(dict(rejects, release=[dbt_ingest.vanished_rejects_write(batch, quarantine, 'true')])) %}
    {% endif %}
    {% do return(rejects) %}
{% endmacro %}


{% macro swap_versions(plan) %}
    {% set spec = plan.spec %}
    {% if spec.settings.ready_after == 'tests' and not dbt_ingest.engine().transactions %}
        {# A model that waits for its tests keeps its mark until the view is about to move. #}
        {% set entry = dict(dbt_ingest.load_entry(plan), **dbt_ingest.unfinished_mark()) %}
        {% do dbt_ingest.append_record(spec, plan.facts.cursor, 'started', {'entry': entry}) %}
    {% endif %}
    {% set keep_as = none %}
    {% if plan.adopted %}
        {% set keep_as = dbt_ingest.version_relation(spec.target, plan.adopted) %}
    {% endif %}
    {% set sql = dbt_ingest.version_view_sql(plan.candidate) %}
    {% do dbt_ingest.publish_view(spec.name, spec.target, plan.facts.existing, sql, keep_as) %}
{% endmacro %}


{% macro version_view_sql(table) -%}
    select * from {{ table }}
{%- endmacro %}
