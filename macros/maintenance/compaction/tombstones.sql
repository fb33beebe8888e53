{#
    The removal of the `delete` tombstones that a newer tombstone or row supersedes, and of those older than
    tombstone_retention, or none. A `horizon` mark is written first: it holds the greatest sequence that expires,
    so that cdc_merge can still tell which late events it has no way to judge.
#}
{% macro tombstone_removal(job, node, state, table, relation) %}
    {% set tombstones = dbt_ingest.stored_tombstones(node, state, table, relation) %}
    {% if not tombstones %}
        {% do return(none) %}
    {% endif %}
    {% set worthwhile = job.min_rows %}
    {% if job.force %}
        {% set worthwhile = 1 %}
    {% endif %}

    {# A plain count spares most runs the joins that follow. #}
    {% set stored = dbt_ingest.tally(dbt_ingest.delete_marks_sql(relation), {'all': 'true', 'old': tombstones.old}) %}
    {% if not stored.old and stored.all < worthwhile %}
        {% do return(none) %}
    {% endif %}
    {% set judged = dbt_ingest.judged_tombstones_sql(tombstones) %}
    {% set fates = {'superseded': "__ingest_fate = 'superseded'", 'expired': "__ingest_fate = 'expired'"} %}
    {% set found = dbt_ingest.tally(dbt_ingest.delete_marks_sql(judged), fates) %}
    {% if not found.expired and found.superseded < worthwhile %}
        {% do return(none) %}
    {% endif %}

    {% set writes = [] %}
    {% if found.expired %}
        {% do writes.append(dbt_ingest.write_step(dbt_ingest.raise_horizon, tombstones, judged)) %}
    {% endif %}
    {% do writes.append(dbt_ingest.write_step(dbt_ingest.delete_judged_tombstones, tombstones, judged)) %}
    {% set text = found.superseded ~ ' superseded and ' ~ dbt_ingest.counted(found.expired, 'expired tombstone') %}
    {% do return({'suffix': '__tombstones', 'writes': writes, 'text': text}) %}
{% endmacro %}


{# What the ledger says of the tombstones' key and version, or none if the table does not bear it out. #}
{% macro stored_tombstones(node, state, table, relation) %}
    {% set identity = state.get('identity', {}) %}
    {% set is_cdc = state.get('materialization') == 'cdc_merge' %}
    {% set key_names = identity.get('unique_key') or [] %}
    {% if is_cdc %}
        {% set version_names = identity.get('sequence_by') or [] %}
    {% else %}
        {% set version_names = identity.get('watermark') or [] %}
    {% endif %}
    {% set columns = dbt_ingest.relation_columns(relation) %}
    {% set data = columns | rejectattr('id', 'in', ['_ingest_marker', '_ingest_buried_at']) | list %}
    {% if not key_names or data | map(attribute='id') | sort != (key_names + version_names) | unique | sort %}
        {% do return(none) %}
    {% endif %}

    {% set version = [] %}
    {% for name in version_names %}
        {% do version.append(dbt_ingest.find_column(data, name)) %}
    {% endfor %}
    {% set tombstones = {
        'relation': relation,
        'columns': columns,
        'data': data,
        'key': data | selectattr('id', 'in', key_names) | list,
        'version': version,
        'table': none,
        'old': 'false'
    } %}
    {# Without cdc_merge a row can leave with no tombstone, and then its older tombstone counts again. #}
    {% if is_cdc and not dbt_ingest.other_columns(data, dbt_ingest.relation_columns(table)) %}
        {% do tombstones.update({'table': table}) %}
    {% endif %}
    {# Once the state `expires`, a load has seen the setting, and later loads heed a horizon. #}
    {% if is_cdc and state.get('expires') %}
        {% do tombstones.update({'old': dbt_ingest.old_tombstone_sql(node)}) %}
    {% endif %}
    {% do return(tombstones) %}
{% endmacro %}


{% macro old_tombstone_sql(node) %}
    {% set retention = dbt_ingest.node_setting(node, 'tombstone_retention') %}
    {% if not retention %}
        {% do return('false') %}
    {% endif %}
    {% set name = dbt_ingest.dataset_name(node) %}
    {% do dbt_ingest.check_optional_value(name, 'tombstone_retention', 'duration', retention) %}
    {% set condition -%}
        _ingest_buried_at < {{ dbt_ingest.time_ago_literal(dbt_ingest.duration_seconds(retention)) }}
    {%- endset %}
    {% do return(condition) %}
{% endmacro %}
