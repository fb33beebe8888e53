{# The target's and the source's rows in a table of `unmatched_rows_sql`, as two FROM items. #}
{% macro unmatched_sides(unmatched) %}
    {% set sides = [] %}
    {% for is_new in [0, 1] %}
        {% set side -%}
            (select * from {{ unmatched }} as __unmatched where __ingest_new = {{ is_new }})
        {%- endset %}
        {% do sides.append(side) %}
    {% endfor %}
    {% do return(sides) %}
{% endmacro %}


{#
    The columns that did not change between the two sides of `unmatched`: the `place`, and those of the `compared` in
    which each row of one side agrees with some row of the other in its place. Places with only one side do not count.
#}
{% macro steady_columns(unmatched, place, compared) %}
    {% set sides = dbt_ingest.unmatched_sides(unmatched) %}
    {% set others = dbt_ingest.other_columns(compared, place) %}
    {% set counts = [] %}
    {% for rows, counterparts in [sides, sides | reverse | list] %}
        {% set facing -%}
            (select * from {{ rows }} as __rows where {{ dbt_ingest.has_match_sql(place, '__rows', counterparts) }})
        {%- endset %}
        {% if loop.first and not dbt_ingest.has_rows(facing ~ ' as __facing') %}
            {% do return(place + others) %}
        {% endif %}
        {% do counts.append(dbt_ingest.unequal_counts(facing, counterparts, place, others)) %}
    {% endfor %}

    {% set steady = place | list %}
    {% for column in others if not (counts[0][column.id] and counts[1][column.id]) %}
        {% do steady.append(column) %}
    {% endfor %}
    {% do return(steady) %}
{% endmacro %}


{# By the id of each column, how many of `rows` have a value in it that no counterpart with their `identity` has. #}
{% macro unequal_counts(rows, counterparts, identity, columns) %}
    {% set counts = {} %}
    {# Engines limit the joins of one query. #}
    {% for some in columns | batch(20) %}
        {% set tallies = [] %}
        {% for column in some %}
            {% set unequal -%}
                {{ rows }} as __target
                where not exists (
                    select 1 from {{ counterparts }} as __source
                    where {{ dbt_ingest.match_sql(identity, '__source', '__target') }}
                        and {{ dbt_ingest.match_sql([column], '__source', '__target', 'exact') }}
                )
            {%- endset %}
            {% do tallies.append(dbt_ingest.new_tally(unequal, {'unequal': 'true'})) %}
        {% endfor %}
        {% for column, found in zip(some, dbt_ingest.fetch_tallies(tallies)) %}
            {% do counts.update({column.id: found.unequal}) %}
        {% endfor %}
    {% endfor %}
    {% do return(counts) %}
{% endmacro %}
