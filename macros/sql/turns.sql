{#
    For an engine whose concurrent commits to one table run out of retries, an error that Jinja cannot catch. From
    here on the threads of this run append to a ledger one at a time. They share dbt's `graph`.
#}
{% macro take_turns() %}
    {% do graph.update(ingest_turns={}) %}
{% endmacro %}


{# For an engine that limits the rate of writes to a table: a ledger then gets at most `writes` in any `seconds`. #}
{% macro pace_turns(writes, seconds) %}
    {% do graph.update(ingest_turns={}, ingest_pace={'writes': writes, 'seconds': seconds}) %}
{% endmacro %}


{% macro run_in_turn(table, sql) %}
    {% if 'ingest_pace' in graph %}
        {% do dbt_ingest.run_paced(table, sql) %}
    {% else %}
        {% do dbt_ingest.run_alone(table, sql) %}
    {% endif %}
{% endmacro %}


{# A write joins the table's queue, and waits until the one that is `writes` places ahead is old enough. #}
{% macro run_paced(table, sql) %}
    {% set pace = graph.ingest_pace %}
    {% set queue = graph.ingest_turns.setdefault(table | string, []) %}
    {% set mine = {'thread': thread_id, 'at': dbt_ingest.utc_now()} %}
    {% do queue.append(mine) %}
    {% set place = queue.index(mine) %}
    {% if place >= pace.writes %}
        {% set due = queue[place - pace.writes].at + modules.datetime.timedelta(seconds=pace.seconds) %}
        {% do mine.update(at=[mine.at, due] | max) %}
    {% endif %}
    {% for _ in range(100000) %}
        {% if dbt_ingest.utc_now() >= mine.at %}
            {% break %}
        {% endif %}
        {% do dbt_ingest.run_sql('select 1 as waiting_for_the_ledger') %}
    {% endfor %}
    {% do dbt_ingest.run_sql(sql) %}
    {% do mine.update(at=dbt_ingest.utc_now()) %}
{% endmacro %}


{# Jinja cannot sleep, so a thread waits by asking for nothing. A turn expires, as its holder may have failed. #}
{% macro run_alone(table, sql) %}
    {% set turns, name = graph.ingest_turns, table | string %}
    {% for _ in range(100000) %}
        {% set mine = {'thread': thread_id, 'since': dbt_ingest.utc_now()} %}
        {% set turn = turns.setdefault(name, mine) %}
        {% if turn.thread == thread_id or (mine.since - turn.since).total_seconds() > 60 %}
            {% do turns.update({name: mine}) %}
            {% break %}
        {% endif %}
        {% do dbt_ingest.run_sql('select 1 as waiting_for_the_ledger') %}
    {% endfor %}
    {% do dbt_ingest.run_sql(sql) %}
    {% do turns.pop(name, none) %}
{% endmacro %}
