{#
    What each mode does, which is all that later steps ask of it.

    reads      the `window` from the stored watermark, `all` of the source, a `range`, or the `quarantine`
    rebuilds   the table is made anew, not merged into
    live       the watermark moves, the model becomes ready, and absence from the source may mean a delete
    resets     stored rows give way to the source, which must therefore still have them
    rereads    an event that arrives as it was stored is that event itself, and its present values win
#}
{% macro policy(mode) %}
    {% set policies %}{
        "initial":     {"reads": "all", "live": true, "rebuilds": true},
        "incremental": {"reads": "window", "live": true},
        "adopt":       {"reads": "all", "live": true},
        "refresh":     {"reads": "all", "live": true, "rebuilds": true, "resets": true, "rereads": true},
        "rewind":      {"reads": "rewound", "live": true, "resets": true, "rereads": true},
        "backfill":    {"reads": "range", "rereads": true},
        "replay":      {"reads": "quarantine"},
        "full":        {"reads": "all", "live": true, "rebuilds": true}
    }{% endset %}
    {% do return(dict(fromjson(policies)[mode], mode=mode)) %}
{% endmacro %}


{#
    How this load meets its table. A plan is the spec, the facts and the materialization's `roles`, with:

    id, policy, window
    rebuild         whether the table is built anew
    settled         whether it only goes on from a load of the same code, with nothing to set up
    schema          what changes in the table's columns, as from `plan_columns`
    columns         those that the load writes; `batch_columns` adds the model's others
    kept            those that an update leaves as they are stored
    compared        those by which two rows are the same; `payload` is these less key, version and operation
    held            the stored rows, in those columns
    state           what it adds to the next state

    Roles name the columns that the table stores (`outputs`), `key`, `version`, `watermark` and `operation`, say how
    a row is classified (see stage.sql), and map each setting that gives stored state its meaning to its `identity`.
#}
{% macro plan(spec, facts, roles) %}
    {% if spec.settings.renamed_columns or facts.cursor.state.renaming %}
        {% set facts = dbt_ingest.renamed_facts(spec, facts) %}
    {% endif %}
    {% set prior, built = facts.prior, facts.stored.columns %}
    {% set policy = dbt_ingest.policy('backfill' if spec.backfill else 'initial' if not built
        else 'replay' if spec.replay else 'refresh' if spec.refresh
        else 'rewind' if prior.rewind is string else 'adopt' if facts.adopting else 'incremental') %}
    {% set base = dict(spec, rebuild=not built or policy.rebuilds, policy=policy, id=facts.cursor.load_id + 1,
        same_code=prior.code_version == spec.code_version, **dict(facts, **roles)) %}
    {# `plain` says that the last load needed nothing but this for its table. #}
    {% set settled = policy.reads == 'window' and base.same_code and prior.identity == roles.identity
        and prior.absences is defined and prior.layout == spec.layout and not facts.renaming
        and not roles.needs | reject('in', facts.sides) | list %}
    {% set usual = settled and built | map(attribute='signature') | list == roles.outputs | map(attribute='signature') | list
        and prior.plain and not facts.stored.constrained %}
    {% set table = {
        'columns': built, 'held': facts.stored.all_rows or spec.target, 'schema': {}, 'kept': [], 'absent': [],
        'absences': prior.absences,
        'state': dict(prior.items() | selectattr(0, 'in',
            ['materialization', 'code_version', 'identity', 'absences', 'layout', 'plain', 'past_renames']))
    } if usual else dbt_ingest.plan_table(base) %}

    {% set columns = table.columns + dbt_ingest.other_columns(facts.model_columns, table.columns) %}
    {% set plan = dict(base, batch_columns=columns, settled=settled and not table.schema, **table) %}
    {% for role in ['key', 'version', 'operation', 'arrival'] %}
        {% do plan.update({role: dbt_ingest.same_columns(columns, roles[role])}) %}
    {% endfor %}
    {% set control = plan.key + plan.version + plan.operation %}
    {% set uncompared = dbt_ingest.other_columns(roles.ignored + plan.arrival, control) %}
    {% set compared = dbt_ingest.other_columns(table.columns, uncompared + table.absent + roles.derived) %}
    {% do plan.update(
        watermark=plan.arrival | first or none,
        uncompared=uncompared,
        compared=compared,
        payload=dbt_ingest.other_columns(compared, control) | sort(attribute='id'),
        state=dict(table.state, feed_ids=facts.get('feed_ids') if policy.live else prior.feed_ids or [])
    ) %}
    {% do plan.update(window=dbt_ingest.plan_window(plan)) %}
    {% do return(dbt_ingest.plan_past_erasures(plan) if plan.erasures else plan) %}
{% endmacro %}


{# Whether the table is built from a source that may read otherwise than when its events were stored. #}
{% macro reads_anew(plan) %}
    {% do return(plan.refresh or plan.prior.table_lost is true) %}
{% endmacro %}


{# The model's columns that each of these settings names, as lists. #}
{% macro named_columns(spec, columns, settings) %}
    {% set named = {} %}
    {% for setting in settings %}
        {% set names, found = spec.settings[setting] or [], named.setdefault(setting, []) %}
        {% for name in ([names] if names is string else names) %}
            {% set column = dbt_ingest.find_column(columns, name)
                or dbt_ingest.refuse_unknown_column(spec, columns, setting, name) %}
            {% do found.append(column) if column not in found %}
        {% endfor %}
    {% endfor %}
    {% do return(named) %}
{% endmacro %}
