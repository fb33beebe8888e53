{# Checks the arguments of `compact`. In a hook this happens as dbt parses the project, before any load. #}
{% macro compaction_options(given) %}
    {% set kinds = {
        'where': 'predicate', 'zorder_by': 'columns', 'dry_run': 'flag', 'force': 'flag',
        'min_files': 'count', 'small_file_mb': 'count', 'min_rows': 'count', 'max_dead_ratio': 'share',
        'ledger_retention': 'duration', 'snapshot_retention': 'duration', 'feed_retention': 'duration'
    } %}
    {% set problems = [] %}
    {% for name, kind in kinds.items() %}
        {% set optional = name in ('where', 'zorder_by') or kind == 'duration' %}
        {% set wanted = none if optional and given[name] is none else dbt_ingest.setting_complaint(kind, given[name]) %}
        {% if wanted %}
            {% do problems.append(name ~ ' is ' ~ given[name] | pprint ~ '. Set it to ' ~ wanted ~ '.') %}
        {% endif %}
    {% endfor %}
    {% if given.model is not none and (not given.model or dbt_ingest.setting_complaint('columns', given.model)) %}
        {% do problems.append('model is ' ~ given.model | pprint ~ ". Set it to a model's name or a list of them.") %}
    {% endif %}
    {% if problems %}
        {% do dbt_ingest.fail('compact', 'UNNAMED', problems | join('\n')) %}
    {% endif %}
    {% do return(dict(
        given,
        model=[given.model] if given.model is string else given.model,
        zorder_by=dbt_ingest.name_list(given.zorder_by)
    )) %}
{% endmacro %}


{#
    The options with the `nodes` that they apply to: those named, else the model whose hook this is,
    the run's models in on-run-end, or the `whole_project`. `in_load` says that other loads may be running.
#}
{% macro compaction_job(options) %}
    {% set in_load = model is defined and model.resource_type in ('model', 'seed', 'snapshot') %}
    {% set whole_project = not options.model and flags.WHICH == 'run-operation' %}
    {% set nodes = [] %}
    {% if in_load and model.config.materialized not in dbt_ingest.ingest_materializations() %}
        {% do log(model.name ~ ': compact() does nothing here, as it is no ingest model.', info=true) %}
    {% elif options.model %}
        {% for name in options.model %}
            {% do nodes.append(dbt_ingest.find_ingest_node(name, 'compact')) %}
        {% endfor %}
    {% elif in_load %}
        {% do nodes.append(graph.nodes[model.unique_id]) %}
    {% else %}
        {% do nodes.extend(dbt_ingest.ingest_nodes() if whole_project else dbt_ingest.selected_ingest_nodes()) %}
    {% endif %}
    {% set job = dict(options, nodes=nodes | sort(attribute='name'), in_load=in_load, whole_project=whole_project) %}
    {% for node in nodes %}
        {% do dbt_ingest.check_compaction_job(job, node) %}
    {% endfor %}
    {% do return(job) %}
{% endmacro %}


{% macro check_compaction_job(job, node) %}
    {% set name = dbt_ingest.dataset_name(node) %}
    {% do dbt_ingest.require_dialect(name) %}
    {% set compactor = dbt_ingest.compactor(dbt_ingest.node_relation(node)) %}
    {% for option in ['where', 'zorder_by'] if job[option] %}
        {% if not job.model and not job.in_load %}
            {% do dbt_ingest.fail('compact', 'UNNAMED', option ~ ' names columns of one table. Add model: NAME.') %}
        {% elif option not in compactor.options %}
            {% do dbt_ingest.fail(name, 'UNNAMED', 'compact got ' ~ option ~ ', which ' ~ compactor.name ~ ' has no way to apply.'
                ~ ' Leave it out: ' ~ compactor.scope ~ '.') %}
        {% endif %}
    {% endfor %}
    {% if job.snapshot_retention and compactor.snapshots == 'catalog' and not job.whole_project %}
        {% do dbt_ingest.fail(name, 'UNNAMED', compactor.name ~ ' expires the snapshots of a whole catalog, not of one model.'
            ~ ' Give snapshot_retention to dbt run-operation dbt_ingest.compact, without model.') %}
    {% endif %}
{% endmacro %}
