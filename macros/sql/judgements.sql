{# The results of a mapping of tallies, under the same names and each with the `relation` that it counted. #}
{% macro fetch_judgement(tallies) %}
    {% do return(dbt_ingest.judgement(tallies, dbt_ingest.fetch_tallies(tallies.values() | list))) %}
{% endmacro %}


{% macro judgement(tallies, results) %}
    {% set named = {} %}
    {% for name, tally in tallies.items() %}
        {% do named.update({name: dict(results[loop.index0], relation=tally.from_sql)}) %}
    {% endfor %}
    {% do return(named) %}
{% endmacro %}
