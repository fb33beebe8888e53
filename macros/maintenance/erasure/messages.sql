{#
    Blanks the ledger's messages that may be about the people, and returns their number. An error may quote any
    column of a row that was never stored, so every error goes of a model that is fed like one that `matched`.
#}
{% macro erase_messages(nodes, matched, groups, dry_run) %}
    {% set lineage = [] %}
    {% for node in matched %}
        {% do lineage.extend([node.unique_id] + dbt_ingest.ancestor_ids(node)) %}
    {% endfor %}
    {% set names, exposed = [], [] %}
    {% for node in nodes %}
        {% do names.append(dbt_ingest.dataset_name(node)) %}
        {% if ([node.unique_id] + dbt_ingest.ancestor_ids(node)) | select('in', lineage) | list %}
            {% do exposed.append(names[-1]) %}
        {% endif %}
    {% endfor %}

    {% set counts = [] %}
    {% for home in dbt_ingest.ledger_homes(nodes) %}
        {% set ledger = dbt_ingest.find_relation(dbt_ingest.ledger_relation(home)) %}
        {% if ledger %}
            {% set conditions = [dbt_ingest.quotes_rows_sql(exposed)] %}
            {% for digests in dbt_ingest.mentioning_messages(ledger, names, groups) | batch(1000) %}
                {% do conditions.append(dbt.hash('message') | trim ~ " in ('" ~ digests | join("', '") ~ "')") %}
            {% endfor %}
            {% do counts.append(dbt_ingest.blank_messages(ledger, conditions | join(' or '), dry_run)) %}
        {% endif %}
    {% endfor %}
    {% do return(counts | sum) %}
{% endmacro %}


{# The entries of these models whose message may quote a row: errors, and guards that were overridden by an example. #}
{% macro quotes_rows_sql(names) -%}
    ({{ dbt_ingest.is_dataset_sql(names) }} and (status = 'failed' or (forced and message like '%such as%')))
{%- endmacro %}


{% macro is_dataset_sql(names) -%}
    dataset in ({% for name in names %}{{ dbt_ingest.literal(name) }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}


{# The digests of the messages of these models that have a value of a person, other than a number. #}
{% macro mentioning_messages(ledger, names, groups) %}
    {% set sql -%}
        select distinct message, {{ dbt.hash('message') | trim }} as digest
        from {{ ledger }}
        where {{ dbt_ingest.is_dataset_sql(names) }} and coalesce(mode, '') <> 'erase' and message <> '(erased)'
    {%- endset %}
    {% set rows = dbt_ingest.fetch_rows(sql) %}
    {% set values = {'people': []} %}
    {% for group in groups if rows %}
        {% do values.people.extend(group.people | sum(start=[]) | batch(1)) %}
    {% endfor %}
    {% set digests = [] %}
    {% for row in rows %}
        {% for value in dbt_ingest.likely_people(values, row.message | string) %}
            {% if dbt_ingest.telling_texts(value) and dbt_ingest.has_word(row.message | string, value[0]) %}
                {% do digests.append(row.digest) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(digests | unique | list) %}
{% endmacro %}


{% macro blank_messages(ledger, condition, dry_run=false) %}
    {% set entries %}message <> '(erased)' and ({{ condition }}){% endset %}
    {% set count = dbt_ingest.count_rows(ledger ~ ' where ' ~ entries) %}
    {% if count and not dry_run %}
        {% set repair = dbt_ingest.survey({'': ledger}, none).tables[''].get('repair') %}
        {% set update %}update {{ ledger }} set message = '(erased)' where {{ entries }}{% endset %}
        {% do dbt_ingest.run_sql([repair, update] | select) %}
        {% do dbt_ingest.renew_statistics([ledger]) %}
    {% endif %}
    {% do return(count) %}
{% endmacro %}
