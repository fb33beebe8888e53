{# The facts, read in one call under the lock. `suffixes` name the side tables that the materialization may have. #}
{% macro inspect(spec, sql=none, suffixes=['__quarantine', '__tombstones', '__events']) %}
    {% if spec.settings.change_feed %}
        {% set suffixes = suffixes + ['__changes'] %}
    {% endif %}
    {% set query = none %}
    {% if sql %}
        {% set sql = dbt_ingest.without_semicolon(sql) %}
        {% set query = dbt_ingest.model_query(sql) %}
    {% endif %}
    {% set found = dbt_ingest.survey_for_load(spec, dbt_ingest.own_relations(spec.target, suffixes), query) %}

    {% set facts = dbt_ingest.surveyed_facts(spec, found) %}
    {% if not dbt_ingest.is_as_last_left(spec, facts) %}
        {% do facts.update(dbt_ingest.doubted_facts(spec, facts)) %}
    {% endif %}
    {% if sql %}
        {% do facts.update(dbt_ingest.model_facts(spec, found.sql or sql, found.model)) %}
    {% endif %}
    {% if dbt_ingest.may_have_moved(facts) %}
        {% do facts.sides.update(dbt_ingest.erasures_from_elsewhere(spec, facts)) %}
    {% endif %}
    {% if sql and '__erased' in facts.sides %}
        {% do facts.update(dbt_ingest.screened_facts(spec, facts)) %}
    {% endif %}
    {% if spec.trial %}
        {% do facts.update({'protected': dbt_ingest.is_protected(facts)}) %}
    {% endif %}
    {% do return(dict(facts, quarantined=dbt_ingest.has_quarantined_rows(facts))) %}
{% endmacro %}


{% macro own_relations(relation, suffixes) %}
    {% set relations = {'': relation} %}
    {% for suffix in suffixes + ['__erased'] %}
        {% do relations.update({suffix: dbt_ingest.side_relation(relation, suffix)}) %}
    {% endfor %}
    {% do return(relations) %}
{% endmacro %}


{# The facts if the table is as the last load left it. #}
{% macro surveyed_facts(spec, found) %}
    {% set table = found.tables.get('', {}) %}
    {% if table.columns and found.rows is none %}
        {% set size = dbt_ingest.table_size(spec.target, found.get('reading'), found.cursor.state) %}
    {% else %}
        {% set size = dbt_ingest.counted_size((found.rows or 0) | int, found.get('reading')) %}
    {% endif %}
    {% do return(dbt_ingest.new_facts({
        'cursor': found.cursor,
        'prior': found.cursor.state,
        'existing': table.get('relation'),
        'stored': dict(table, columns=table.columns or [], count=size.count, counter=size.counter),
        'sides': found.tables,
        'trusted_sides': found.tables
    })) %}
{% endmacro %}


{% macro is_as_last_left(spec, facts) %}
    {% set state = facts.cursor.state %}
    {% if not facts.stored.columns or 'identity' not in state or state.adopting or state.provisional %}
        {% do return(false) %}
    {% endif %}
    {% do return(state.materialization == spec.materialization and state.get('row_count') == facts.stored.count) %}
{% endmacro %}


{# Whether the model may have been loaded under another alias or schema, where its erasures would be. #}
{% macro may_have_moved(facts) %}
    {% set state = facts.cursor.state %}
    {% if facts.origin %}
        {% do return(false) %}
    {% endif %}
    {% do return(not state or state.provisional or state.get('erasing') == 'elsewhere') %}
{% endmacro %}


{% macro has_quarantined_rows(facts) %}
    {% set quarantine = dbt_ingest.inherited_sides(facts).get('__quarantine') %}
    {% if not quarantine %}
        {% do return(false) %}
    {% elif facts.prior.quarantine_empty and not facts.adopting %}
        {% do return(false) %}
    {% endif %}
    {% if quarantine.get('has_rows') is not none %}
        {% do return(quarantine.has_rows) %}
    {% endif %}
    {% do return(dbt_ingest.has_rows(quarantine.relation)) %}
{% endmacro %}


{# The table's size. The state's count is taken on trust while the engine's `reading` of its row counter agrees. #}
{% macro table_size(relation, reading, state) %}
    {% if reading and state.get('row_count') is not none %}
        {% set size = dbt_ingest.counted_size(state.row_count, reading) %}
        {% if size.counter == state.get('counter') %}
            {% do return(size) %}
        {% endif %}
    {% endif %}
    {% do return(dbt_ingest.counted_size(dbt_ingest.count_rows(relation), reading)) %}
{% endmacro %}


{# A `count`, with the `counter` that stays the same while only our own loads add and remove rows. #}
{% macro counted_size(count, reading) %}
    {% if not reading %}
        {% do return({'count': count, 'counter': none}) %}
    {% endif %}
    {% set table_identity, net_inserts = reading %}
    {% do return({'count': count, 'counter': [table_identity, net_inserts - count]}) %}
{% endmacro %}


{# The tables that hold the model's quarantined rows and its files: its own, or in a rehearsal its origin's. #}
{% macro inherited_sides(facts) %}
    {% if facts.origin and facts.prior.identity is defined %}
        {% do return(facts.trusted_sides) %}
    {% endif %}
    {% do return(facts.sides) %}
{% endmacro %}
