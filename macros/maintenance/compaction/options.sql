{# Checks the arguments of `compact`. In a hook this happens as dbt parses the project, before any load. #}
{% macro compaction_options(given) %}
    {% set kinds = {
        'where': 'predicate',
        'zorder_by': 'columns',
        'dry_run': 'flag',
        'force': 'flag',
        'min_files': 'count',
        'small_file_mb': 'count',
        'min_rows': 'count',
        'max_dead_ratio': 'share',
        'ledger_retention': 'duration',
        'snapshot_retention': 'duration',
        'feed_retention': 'duration'
    } %}
    {% set problems = [] %}
    {% for name, kind in kinds.items() %}
        {% set left_out = given[name] is none and kind in ('predicate', 'columns', 'duration') %}
        {% if not left_out and dbt_ingest.setting_complaint(kind, given[name]) %}
            {% do problems.append(dbt_ingest.bad_value_text(name, kind, given[name])) %}
        {% endif %}
    {% endfor %}
    {% set names = given.model %}
    {% if names is not none and (not names or dbt_ingest.setting_complaint('columns', names)) %}
        {% set problem = 'model is ' ~ dbt_ingest.shown(names) ~ ". Set it to a model's name or a list of them." %}
        {% do problems.append(problem) %}
    {% endif %}
    {% if problems %}
        {% do dbt_ingest.fail('compact', 'bad_argument', problems | join('\n')) %}
    {% endif %}

    {% if names is string %}
        {% set names = [names] %}
    {% endif %}
    {% do return(dict(given, model=names, zorder_by=dbt_ingest.name_list(given.zorder_by))) %}
{% endmacro %}


{#
    The options with the `nodes` that they apply to: those named, else the model whose hook this is,
    the run's models in on-run-end, or the `whole_project`. `in_load` says that other loads may be running.
#}
{% macro compaction_job(options) %}
    {% set running = dbt_ingest.node_being_built() %}
    {% set whole_project = not options.model and flags.WHICH == 'run-operation' %}
    {% set nodes = [] %}
    {% if running and not dbt_ingest.is_ingest_node(running) %}
        {% do log(running.name ~ ': compact() does nothing here, as it is no ingest model.', info=true) %}
    {% elif options.model %}
        {% for name in options.model %}
            {% do nodes.append(dbt_ingest.find_ingest_node(name, 'compact')) %}
        {% endfor %}
    {% elif running %}
        {% set nodes = [running] %}
    {% elif whole_project %}
        {% set nodes = dbt_ingest.ingest_nodes() %}
    {% else %}
        {% set nodes = dbt_ingest.selected_ingest_nodes() %}
    {% endif %}

    {% set job = dict(
        options,
        nodes=nodes | sort(attribute='name') | list,
        in_load=running is not none,
        whole_project=whole_project
    ) %}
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
            {% set message = option ~ ' names columns of one table. Add model: NAME.' %}
            {% do dbt_ingest.fail('compact', 'bad_argument', message) %}
        {% elif option not in compactor.options %}
            {% set message -%}
                compact got {{ option }}, which {{ compactor.name }} has no way to apply.
                Leave it out: {{ compactor.scope }}.
            {%- endset %}
            {% do dbt_ingest.fail(name, 'bad_argument', message) %}
        {% endif %}
    {% endfor %}
    {% if job.snapshot_retention and compactor.snapshots == 'catalog' and not job.whole_project %}
        {% set message -%}
            {{ compactor.name }} expires the snapshots of a whole catalog, not of one model.
            Give snapshot_retention to dbt run-operation dbt_ingest.compact, without model.
        {%- endset %}
        {% do dbt_ingest.fail(name, 'bad_argument', message) %}
    {% endif %}
{% endmacro %}
