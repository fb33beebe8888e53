{# For what reads a dataset's state without opening its ledger: in a newer format it may mean something else. #}
{% macro require_known_format(node) %}
    {% do dbt_ingest.open_ledger(dbt_ingest.dataset_name(node), dbt_ingest.mark_home(node), lock=false) %}
{% endmacro %}


{# The newest state of a relation, read without a lock. #}
{% macro stored_state(relation) %}
    {% set entries = dbt_ingest.own_entries_sql(relation) %}
    {% set row = entries and dbt_ingest.fetch_row(
        'select state from (' ~ entries ~ ') as entries where state is not null order by entry_id desc limit 1') %}
    {% do return(dbt_ingest.read_state(row.state) if row else {}) %}
{% endmacro %}


{# How a relation's loads went: the `last` one, the last `committed` and `failed` ones, and the failures since. #}
{% macro load_history(relation) %}
    {% set history = {'last': {}, 'committed': {}, 'failed': {}, 'failures': 0} %}
    {% set entries = dbt_ingest.own_entries_sql(relation) %}
    {% if not entries %}
        {% do return(history) %}
    {% endif %}
    {% set newest -%}
        select * from (
            select
                *,
                row_number() over (partition by status order by load_id desc) as place,
                count(case when status = 'failed' then 1 end) over (order by load_id desc) as failed_since,
                count(case when status = 'failed' then 1 end) over () as failed_ever
            from ({{ dbt_ingest.loads_sql(entries) }}) as loads
            {#- An erasure neither mends a failing model nor makes it fresh. #}
            where not (status = 'committed' and mode = 'erase')
        ) as ranked
        where place = 1
        order by load_id
    {%- endset %}
    {% for row in dbt_ingest.fetch_rows(newest) %}
        {% set entry = dbt_ingest.plain_entry(row) %}
        {% do history.update({'last': entry, entry.status: entry}) %}
    {% endfor %}
    {% set failures = history.committed.failed_since if history.committed else history.last.get('failed_ever', 0) %}
    {% do return(dict(history, failures=failures | int)) %}
{% endmacro %}
