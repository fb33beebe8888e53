{#
    Takes the people out of the messages of all ledgers, and returns the number of those messages. An error may quote
    any column of a row that was never stored, so a model is exposed if it is fed like one that `matched`.
#}
{% macro erase_messages(nodes, matched, groups, dry_run) %}
    {% set lineage = [] %}
    {% for node in matched %}
        {% do lineage.extend([node.unique_id] + dbt_ingest.ancestor_ids(node)) %}
    {% endfor %}
    {% set names = [] %}
    {% set exposed = [] %}
    {% for node in nodes %}
        {% set name = dbt_ingest.dataset_name(node) %}
        {% do names.append(name) %}
        {% if ([node.unique_id] + dbt_ingest.ancestor_ids(node)) | select('in', lineage) | list %}
            {% do exposed.append(name) %}
        {% endif %}
    {% endfor %}

    {% set counts = [] %}
    {% for home in dbt_ingest.ledger_homes(nodes) %}
        {% set ledger = dbt_ingest.find_relation(dbt_ingest.ledger_relation(home)) %}
        {% if ledger %}
            {% set private = dbt_ingest.private_messages(ledger, names, exposed, groups) %}
            {% do counts.append(private.count) %}
            {% if private.count and not dry_run %}
                {% set spec = dbt_ingest.new_spec({'name': 'erase', 'target': home}) %}
                {% do dbt_ingest.blank_messages(spec, dbt_ingest.open_ledger(spec.name, home, lock=false), private) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return(counts | sum) %}
{% endmacro %}


{#
    The messages of the models of these `names` that may be about the people, by their digests:

    whole         those that go whole
    last_line     errors of our own, which lose only their line of values
    count         the number of their entries
#}
{% macro private_messages(ledger, names, exposed, groups) %}
    {% set rows = dbt_ingest.fetch_rows(dbt_ingest.ledger_messages_sql(ledger, names)) %}
    {# A message need not have all of a person's values, so each stands for a person of its own. #}
    {% set each_value = {'people': [], 'by_word': {}} %}
    {% if rows %}
        {% do each_value.people.extend(dbt_ingest.flattened(dbt_ingest.people_of(groups)) | batch(1) | list) %}
    {% endif %}

    {% set digests = {'whole': [], 'last_line': []} %}
    {% set counts = [] %}
    {% for row in rows %}
        {% set part = dbt_ingest.private_part(row, row.dataset | string in exposed, each_value) %}
        {% if part %}
            {% do digests[part].append(row.digest | string) %}
            {% do counts.append(row.entries | int) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(digests, count=counts | sum)) %}
{% endmacro %}


{% macro ledger_messages_sql(ledger, names) -%}
    select dataset, status, forced, message, {{ dbt.hash('message') | trim }} as digest, count(*) as entries
    from {{ ledger }}
    where coalesce(mode, '') <> 'erase'
        and message <> '(erased)'
        and dataset in (
            {%- for name in names %}{{ dbt_ingest.literal(name) }}{% if not loop.last %}, {% endif %}{% endfor -%}
        )
    group by dataset, status, forced, message
{%- endmacro %}


{# What goes of a ledger's message: the `whole`, the `last_line`, or none. #}
{% macro private_part(row, is_exposed, each_value) %}
    {% set message = row.message | string %}
    {% set text, _, values = message.partition('Values: ') %}
    {% if row.status == 'failed' and dbt_ingest.is_own_error(text, row.dataset | string) %}
        {% if dbt_ingest.mentions_a_value(text, each_value) %}
            {% do return('whole') %}
        {% elif values in ('', '(erased)') %}
            {% do return(none) %}
        {% elif is_exposed or dbt_ingest.mentions_a_value(values, each_value) %}
            {% do return('last_line') %}
        {% endif %}
        {% do return(none) %}
    {% endif %}

    {# Release 0.2.0 gave a row as an example when it recorded that a guard was overridden. #}
    {% set may_quote_a_row = row.status == 'failed' or (row.forced and 'such as' in message) %}
    {% if (is_exposed and may_quote_a_row) or dbt_ingest.mentions_a_value(message, each_value) %}
        {% do return('whole') %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# Whether dbt's heading is followed by what `fail` gives before its values, and by nothing else. #}
{% macro is_own_error(text, name) %}
    {% set heading = '^Compilation Error[^\\n]*\\n\\s*' %}
    {% set error = modules.re.escape(name) ~ ': (?s:.*) \\[[a-z][a-z0-9_]*\\]\\s*$' %}
    {% do return(modules.re.search(heading ~ error, text) is not none) %}
{% endmacro %}


{% macro mentions_a_value(text, each_value) %}
    {% for value in dbt_ingest.likely_people(each_value, text) if dbt_ingest.telling_texts(value) %}
        {% if dbt_ingest.has_word(text, value[0]) %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# Rewrites the `private` messages in the cursor's ledger. #}
{% macro blank_messages(spec, cursor, private) %}
    {% if not private.count %}
        {% do return(none) %}
    {% endif %}
    {% set statements = [] %}
    {% set repair = dbt_ingest.survey({'': cursor.ledger}, none).tables[''].get('repair') %}
    {% if repair %}
        {% do statements.append(repair) %}
    {% endif %}
    {% set without_values -%}
        substr(message, 1, {{ dbt.position("'Values: '", 'message') | trim }} - 1) || 'Values: (erased)'
    {%- endset %}
    {% for digests, new_message in [(private.whole, "'(erased)'"), (private.last_line, without_values)] %}
        {% for some in digests | batch(1000) %}
            {% set sql -%}
                update {{ cursor.ledger }}
                set message = {{ new_message }}
                where {{ dbt.hash('message') | trim }} in ('{{ some | join("', '") }}')
            {%- endset %}
            {% do statements.append(sql) %}
        {% endfor %}
    {% endfor %}
    {% set step = dbt_ingest.write_step(dbt_ingest.run_sql, statements) %}
    {% do dbt_ingest.commit_writes(spec, cursor, {'release': [step]}) %}
    {% do dbt_ingest.renew_statistics([cursor.ledger]) %}
{% endmacro %}
