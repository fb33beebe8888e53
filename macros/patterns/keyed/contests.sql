{#
    Sorting and comparing rows is most of a merge's cost, and in a large load few rows need it. A key
    is contested if it repeats in the batch, has a tombstone, or is stored in a version as new as the
    batch's. Any other row simply wins.

    Returns the `contested` and the `unopposed` rows of the batch, each a subquery or none.
#}
{% macro split_batch(load, rules, tombstones) %}
    {% set accepted = dbt_ingest.accepted_sql(load) %}
    {% set selects = dbt_ingest.contested_key_selects(load, rules, tombstones) %}
    {% set keys = selects and dbt_ingest.create_scratch(load, 'contested', selects | join('\nunion all\n')) %}
    {% set rows = '(select * from ' ~ accepted ~ ' as __fresh where ' %}
    {% if not (keys and dbt_ingest.count_rows(keys)) %}
        {% do return({'contested': none, 'unopposed': rows ~ rules.eligible ~ ')'}) %}
    {% endif %}
    {% set listed = dbt_ingest.has_match_sql(load.batch.key, '__fresh', keys) %}
    {% do return({
        'contested': rows ~ listed ~ ')',
        'unopposed': rows ~ rules.eligible ~ ' and not ' ~ listed ~ ')'
    }) %}
{% endmacro %}


{% macro contested_key_selects(load, rules, tombstones) %}
    {% set accepted, key = dbt_ingest.accepted_sql(load), dbt_ingest.columns_sql(load.key, '__fresh') %}
    {% set keys_where = 'select ' ~ key ~ ' from ' ~ accepted ~ ' as __fresh ' %}
    {% set selects = [] %}
    {% if dbt_ingest.engine().distributed or not dbt_ingest.keys_ascend(load) %}
        {% do selects.append(keys_where ~ 'group by ' ~ key ~ ' having count(*) > 1') %}
    {% endif %}
    {% if rules.unordered %}
        {% do selects.append(keys_where ~ 'where ' ~ rules.unordered) %}
    {% endif %}
    {% if tombstones.any %}
        {% do selects.append(keys_where ~ 'where '
            ~ dbt_ingest.has_match_sql(load.batch.key, '__fresh', dbt_ingest.marked_sql(tombstones, 'delete'))) %}
    {% endif %}
    {% if not load.rebuild %}
        {% set fresh, held = dbt_ingest.terms(load.version, '__fresh'), dbt_ingest.terms(load.version, '__held') %}
        {# The last condition follows from the others, and lets the engine skip the table's older blocks. #}
        {% do selects.append(keys_where ~ 'inner join ' ~ load.held ~ ' as __held on '
            ~ dbt_ingest.match_sql(load.batch.key, '__fresh', '__held')
            ~ ' where not ' ~ dbt_ingest.greater_sql(fresh, held)
            ~ ' and ' ~ held[0] ~ ' >= (select ' ~ fresh[0] ~ ' from ' ~ accepted
            ~ ' as __fresh order by 1 asc nulls last limit 1)') %}
    {% endif %}
    {% do return(selects) %}
{% endmacro %}


{#
    Adds the unopposed rows to `changes`, without copying them. Their action is update or delete,
    whether or not the table has their key, so only the counts need a look at the table.
#}
{% macro add_unopposed(load, changes, rows) %}
    {% set removal = "case when __ingest_kind = 3 then 'delete' " %}
    {% set select = 'select ' ~ dbt_ingest.columns_sql(load.columns) ~ ', ' ~ removal
        ~ "else 'update' end as __ingest_action, " ~ removal ~ 'end as __ingest_marker,'
        ~ ' false as __ingest_tie, true as __ingest_from_batch from ' ~ rows ~ ' as __fresh' %}
    {% set found = 'false' if load.rebuild else '__held.__ingest_found' %}
    {% set lookup = '' if load.rebuild else ' left join (select ' ~ dbt_ingest.columns_sql(load.key)
        ~ ', true as __ingest_found from ' ~ dbt_ingest.held_for_sql(load, rows) ~ ') as __held on '
        ~ dbt_ingest.match_sql(load.batch.key, '__fresh', '__held') %}
    {% set counts = dbt_ingest.tally(rows ~ ' as __fresh' ~ lookup, {
        'applied': 'true',
        'marked': '__ingest_kind = 3',
        'updated': '__ingest_kind < 3 and ' ~ found,
        'deleted': '__ingest_kind = 3 and ' ~ found
    }) %}
    {% do counts.update(inserted=counts.applied - counts.marked - counts.updated) %}
    {% for name, count in counts.items() %}
        {% do changes.update({name: changes.get(name, 0) + count}) %}
    {% endfor %}
    {% do changes.update(
        relation='(' ~ select ~ (' union all select * from ' ~ changes.relation if changes.relation else '')
            ~ ') as changes',
        key=load.batch.key if load.batch.key == changes.get('key', load.batch.key) else load.key
    ) %}
{% endmacro %}
