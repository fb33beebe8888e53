{#
    A revision is a load that reads all of its source again, for new code or a new column. It compares that with what
    is stored, and the usual strategy then loads it. load/logic.sql notices the change. keyed.sql, keyless.sql and
    files.sql compare, and kept.sql has the load that does not.

    purpose        to `restate`, to `compare` and stop at a difference, or only to `fill` new columns
    window         the window of an ordinary load
    new_columns    those that stored rows have no values for
    source         the scratch table of the source's classified rows
    compared       the columns in which they should equal the stored ones
    volatile       those that hold the run's id or time, or are in ignore_changes

    Counts of stored rows or events:

    changed        those to which the code gives other values
    left_out       those that it no longer gives, although the source has them
    purged         those that the source no longer has

    For a file_load:

    unchanged_files    how many files are read only to be compared

    For the strategy:

    void           with a key: a FROM item of the stored versions that give way, each with its `__ingest_kind`
    wanted         without one: a FROM item of the rows that the table is to have from the source
    staying        and one of the stored rows that it keeps beside them
#}
{% macro new_revision(values) %}
    {% set defaults = {
        'purpose': none,
        'window': {},
        'new_columns': [],
        'source': none,
        'compared': [],
        'volatile': [],

        'changed': 0,
        'left_out': 0,
        'purged': 0,
        'unchanged_files': 0,

        'void': none,
        'wanted': none,
        'staying': none
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}


{# The purpose of the revision that code or the command line calls for, or none. #}
{% macro revision_purpose(spec, facts) %}
    {% set mode = dbt_ingest.choose_mode(spec, facts) %}
    {% if spec.restate and mode == 'rewind' %}
        {% set message = 'a rewind is pending, so ingest_restate cannot be carried out. Run once without it first.' %}
        {% do dbt_ingest.fail(spec.name, 'bad_request', message) %}
    {% elif mode != 'incremental' %}
        {% do return(none) %}
    {% elif spec.restate %}
        {% do return('restate') %}
    {% elif spec.settings.on_logic_change != 'keep' and dbt_ingest.has_new_logic(spec, facts) %}
        {% do return('compare') %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# The plan with the state of its code, and if it is a revision with a window over all of the source. #}
{% macro with_code_state(plan) %}
    {% set new_columns = dbt_ingest.unfilled_columns(plan) %}
    {% set purpose = dbt_ingest.revision_purpose(plan.spec, plan.facts) %}
    {% if not purpose and new_columns and plan.mode.reads == 'window' %}
        {% set purpose = 'fill' %}
    {% endif %}

    {% set state = {'logic': dbt_ingest.logic_after(plan), 'kept': dbt_ingest.kept_after(plan, purpose)} %}
    {% if not purpose %}
        {% do return(dict(plan, state=dict(plan.state, unfilled=dbt_ingest.ids_of(new_columns) or none, **state))) %}
    {% endif %}

    {% set window = plan.window %}
    {% if plan.watermark %}
        {% set earliest = dbt_ingest.audited_span(plan).start %}
        {% set window = dict(window, start=dbt_ingest.widened_to_table_sql(plan, earliest)) %}
    {% endif %}
    {% do return(dict(
        plan,
        mode=dict(plan.mode, reads='all'),
        routine=false,
        window=window,
        revision=dbt_ingest.new_revision({'purpose': purpose, 'window': plan.window, 'new_columns': new_columns}),
        state=dict(plan.state, **state)
    )) %}
{% endmacro %}


{# The columns that are new or back in the model, or that an earlier load added and did not fill. #}
{% macro unfilled_columns(plan) %}
    {% set spec = plan.spec %}
    {% if plan.routine or plan.rebuild or plan.facts.adopting %}
        {% do return([]) %}
    {% elif spec.settings.on_logic_change == 'keep' and not spec.restate %}
        {% do return([]) %}
    {% elif spec.materialization == 'file_load' and not plan.new_logic %}
        {# Such a column comes with a new file, and the older ones lack it. #}
        {% do return([]) %}
    {% endif %}
    {% set prior = plan.facts.prior %}
    {% set ids = dbt_ingest.ids_of(plan.schema.added or []) + (prior.missing_columns or []) + (prior.unfilled or []) %}
    {% do return(dbt_ingest.other_columns(plan.columns, plan.absent) | selectattr('id', 'in', ids) | list) %}
{% endmacro %}


{% macro logic_after(plan) %}
    {% set before = plan.facts.prior.logic %}
    {% if plan.new_logic and not plan.rebuild and plan.mode.reads != 'window' %}
        {% do return(dbt_ingest.mixed_logic()) %}
    {% elif before and not plan.new_logic and before | sort == plan.spec.logic | sort %}
        {# A part that is not compared may differ at each run, and an idle load leaves the state alone. #}
        {% do return(before) %}
    {% endif %}
    {% do return(plan.spec.logic) %}
{% endmacro %}


{# What a `started` entry must say, so that the next load ends a revision that was cut short. #}
{% macro unrevised_state(plan) %}
    {% set state = {} %}
    {% if plan.new_logic or plan.mode.name == 'restate' %}
        {% do state.update({'logic': dbt_ingest.mixed_logic()}) %}
    {% endif %}
    {% set unfilled = plan.state.unfilled or dbt_ingest.ids_of(plan.revision.new_columns or []) %}
    {% if unfilled %}
        {% do state.update({'unfilled': unfilled}) %}
    {% endif %}
    {% do return(state) %}
{% endmacro %}


{# The plan once its source is compared, or with the stored values in place of those that `keep` leaves alone. #}
{% macro with_revision(plan) %}
    {% if plan.spec.materialization == 'file_load' %}
        {# Its files are compared once they are staged. #}
        {% do return(plan) %}
    {% elif not plan.revision %}
        {% do return(dbt_ingest.with_kept_values(plan)) %}
    {% endif %}

    {% set source = dbt_ingest.create_scratch(plan.spec, 'revised', dbt_ingest.batch_rows_sql(plan, plan.window)) %}
    {% set plan = dbt_ingest.with_revised_source(plan, source) %}
    {% if plan.key %}
        {% do return(dbt_ingest.revise_keyed(plan)) %}
    {% endif %}
    {% do return(dbt_ingest.revise_keyless(plan)) %}
{% endmacro %}


{% macro with_revised_source(plan, source) %}
    {% set values = dbt_ingest.other_columns(plan.compared, plan.key + plan.version + plan.revision.new_columns) %}
    {% set volatile = dbt_ingest.run_valued_columns(source, values) %}
    {% set revision = dict(
        plan.revision,
        source=source,
        compared=dbt_ingest.other_columns(values, volatile + plan.kept + plan.operation),
        volatile=volatile + dbt_ingest.same_columns(plan.columns, plan.roles.ignored)
    ) %}
    {% do return(dict(plan, revision=revision)) %}
{% endmacro %}


{# The columns in which every row has this run's id, or a time from this run. They differ under any code. #}
{% macro run_valued_columns(source, columns) %}
    {% set conditions = {} %}
    {% for column in columns if column.family in ('text', 'timestamp', 'timestamptz') %}
        {% do conditions.update({'run_' ~ loop.index: dbt_ingest.is_run_value_sql(column)}) %}
    {% endfor %}
    {% if not conditions %}
        {% do return([]) %}
    {% endif %}
    {% set found = dbt_ingest.tally(source ~ ' as __source', dict(conditions, rows='true')) %}
    {% set valued = [] %}
    {% for column in columns if column.family in ('text', 'timestamp', 'timestamptz') %}
        {% if found.rows and found['run_' ~ loop.index] == found.rows %}
            {% do valued.append(column) %}
        {% endif %}
    {% endfor %}
    {% do return(valued) %}
{% endmacro %}


{% macro is_run_value_sql(column) -%}
    {% set start = dbt_ingest.run_start() -%}
    {% if column.family == 'text' -%}
        ({{ column.quoted }} = '{{ invocation_id }}' or {{ column.quoted }} like '{{ (start | string)[:19] }}%')
    {%- else -%}
        {% set end = dbt_ingest.utc_now() + modules.datetime.timedelta(hours=1) -%}
        {{ column.quoted }} between {{ dbt_ingest.time_literal((start | string)[:19], column) }}
            and {{ dbt_ingest.time_literal(end, column) }}
    {%- endif %}
{%- endmacro %}


{#
    Applies on_logic_change to what the comparison found, and returns the plan. To count them by column, `changed` and
    `source` are FROM items of the changed rows and of their counterparts, which pair on `identity`.
#}
{% macro decided_revision(plan, changed, source, identity) %}
    {% set revision = plan.revision %}
    {% set is_undecided = plan.facts.parents.restated and plan.spec.settings.detect_deletes is none %}
    {% if is_undecided and (revision.left_out or revision.purged) %}
        {% do dbt_ingest.guard_parent_deletes(plan.spec, plan.facts.parents.restated) %}
    {% endif %}
    {% if revision.purpose != 'restate' and not (revision.changed or revision.left_out) %}
        {% do return(plan) %}
    {% elif revision.purpose != 'restate' and plan.spec.settings.on_logic_change != 'restate' %}
        {% set columns = dbt_ingest.other_columns(revision.compared, identity) %}
        {% do dbt_ingest.refuse_new_logic(plan, dbt_ingest.unequal_counts(changed, source, identity, columns)) %}
    {% endif %}
    {# The watermark is found anew, as it may have come from a row that goes. #}
    {% set window = dict(plan.window, stored=none) if plan.watermark and revision.left_out else plan.window %}
    {% do return(dict(plan, mode=dbt_ingest.load_mode('restate'), window=window)) %}
{% endmacro %}


{% macro refuse_new_logic(plan, counts) %}
    {% set revision = plan.revision %}
    {% set by_column = [] %}
    {% for column in revision.compared if counts.get(column.id) %}
        {% do by_column.append(column.name ~ ': ' ~ counts[column.id]) %}
    {% endfor %}
    {% set message -%}
        its code has changed, and now
        {%- if revision.changed %}
        gives other values for {{ dbt_ingest.counted(revision.changed, 'stored row') }}
        {%- if by_column %} ({{ by_column | join(', ') }}){% endif %}
        {%- if revision.left_out %} and{% endif %}
        {%- endif %}
        {%- if revision.left_out %}
        leaves out {{ dbt_ingest.counted(revision.left_out, 'stored row') }} of a range that the source still covers
        {%- endif %}. Nothing was changed.
        To apply it to the stored rows, run once with --vars '{ingest_restate: [{{ plan.spec.name }}]}'.
        Or set on_logic_change: restate to do that after each change, or keep to apply it to new rows only.
        A column that differs at each read belongs in ignore_changes.
    {%- endset %}
    {% do dbt_ingest.fail(plan.spec.name, 'changed_code', message) %}
{% endmacro %}


{# The plan whose model is `rows`, a FROM item with the batch's columns. #}
{% macro with_model_rows(plan, rows) %}
    {% set columns = dbt_ingest.same_columns(plan.batch_columns, plan.facts.model_columns) %}
    {% set named = dbt_ingest.as_named(columns, plan.facts.model_columns) %}
    {% set sql -%}
        select {{ dbt_ingest.aligned_sql(columns, named) }} from {{ rows }} as __revised
    {%- endset %}
    {% do return(dbt_ingest.with_facts(plan, {'sql': sql, 'model_columns': named})) %}
{% endmacro %}


{# Whether a load that fills a column also takes the late rows that it meets, as its audit would have. #}
{% macro takes_late_rows(plan) %}
    {% do return(dbt_ingest.is_audited(plan) and not plan.state.kept) %}
{% endmacro %}
