{#
    `<model>__changes` has the model's columns, `_ingest_change` and `_load_id`. The rows of a committed load, its
    images, turn the table of the commit before it into its own. Where that is not known, one `reset` row tells
    readers to start again. Images are written before the table, and count once their load commits.

    The state's `change_feed` has:

    through    the last committed load that may have images; later images are pending
    rows       the table's size that the feed accounts for
    epoch      changes with each reset and each change of columns, so that no follower goes on across one
    shape      a fingerprint of the columns
    dropped    the names of those that the table lost as this epoch began

    Readers know `_ingest_change` as `_change_type`, a name that BigQuery does not store.
#}
{% macro feed_relation(relation) %}
    {% do return(dbt_ingest.side_relation(relation, '__changes')) %}
{% endmacro %}


{% macro feed_notes() %}
    {% do return(dbt_ingest.own_columns({'_ingest_change': 'text', '_load_id': 'bigint'})) %}
{% endmacro %}


{# The model's own columns in the feed's `relation`. #}
{% macro imaged_columns(relation) %}
    {% do return(dbt_ingest.other_columns(dbt_ingest.relation_columns(relation), dbt_ingest.feed_notes())) %}
{% endmacro %}


{% macro shape_of(columns) %}
    {% set signatures = columns | map(attribute='signature') | map('lower') | sort(case_sensitive=true) %}
    {% do return(local_md5(signatures | join(','))[:16]) %}
{% endmacro %}


{#
    A model's feed, as a load finds it.

    side              the table, as from `side_table`
    data              the model's columns in it
    key               those that tell an update from a delete and an insert
    before            a FROM item of the model's rows before this load, or none if no images can lead on from them
    through           the last committed load that may have images
#}
{% macro new_feed_table(values) %}
    {% set defaults = {'side': none, 'data': [], 'key': [], 'before': none, 'through': 0} %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}


{% macro open_feed_table(plan, changes) %}
    {% set data = plan.columns %}
    {% if plan.candidate %}
        {% set data = dbt_ingest.relation_columns(plan.candidate) %}
    {% endif %}
    {% do dbt_ingest.check_feed_names(plan.spec, data) %}
    {% set recorded = plan.facts.prior.change_feed %}
    {% do return(dbt_ingest.new_feed_table({
        'side': dbt_ingest.feed_side_table(plan, data + dbt_ingest.feed_notes()),
        'data': data,
        'key': changes.key or dbt_ingest.image_key(plan, data),
        'before': dbt_ingest.rows_before_load(plan, data),
        'through': recorded.through if recorded else 0
    })) %}
{% endmacro %}


{% macro feed_side_table(plan, columns) %}
    {% set stored = plan.facts.sides.get('__changes') %}
    {% set dropped = dbt_ingest.other_columns(stored.columns, columns) if stored else [] %}
    {% set trusted = plan.facts.sides if plan.facts.prior.change_feed else {} %}
    {% set side = dbt_ingest.side_table(plan, '__changes', columns, trusted, dropped) %}

    {# An expression must mean in the feed what it means in the table, so a feed of other types starts anew. #}
    {% if side.schema and dbt_ingest.shape_of(side.schema.columns) != dbt_ingest.shape_of(columns) %}
        {% do return(dict(side, alive=false, any=false, stale=true)) %}
    {% endif %}
    {% do return(side) %}
{% endmacro %}


{# In a history, each version is a row of its own. #}
{% macro image_key(plan, columns) %}
    {% set key = dbt_ingest.named_columns(plan.spec, columns, ['unique_key']).unique_key %}
    {% set valid_from = dbt_ingest.same_columns(columns, plan.roles.derived[:1]) %}
    {% do return(key + valid_from) %}
{% endmacro %}


{% macro rows_before_load(plan, columns) %}
    {% if plan.candidate %}
        {% do return(dbt_ingest.comparable_published_rows(plan, columns)) %}
    {% elif plan.rebuild or plan.facts.adopting or plan.schema.merged or plan.schema.swapped %}
        {% do return(none) %}
    {% endif %}
    {% do return(plan.target_rows) %}
{% endmacro %}


{% macro comparable_published_rows(plan, columns) %}
    {% if not plan.live or plan.adopted or plan.spec.refresh or plan.facts.prior.provisional %}
        {% do return(none) %}
    {% endif %}
    {% set published = plan.facts.existing %}
    {% if dbt_ingest.shape_of(dbt_ingest.relation_columns(published)) != dbt_ingest.shape_of(columns) %}
        {% do return(none) %}
    {% endif %}
    {% do return(dbt_ingest.all_rows(published)) %}
{% endmacro %}
