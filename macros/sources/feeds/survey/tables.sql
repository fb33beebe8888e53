{#
    Splits the messages into the `sample` that the model reads and the `others`, and stops if a wanted name has
    matched several tables. What a name matched is stored, since a quiet table is missing from most batches.
#}
{% macro match_feed_tables(reading, findings, tables, messages) %}
    {% set names = messages | map(attribute='table') | select | unique(case_sensitive=true) | list %}
    {% set any_table = {'name': '', 'ending': '', 'exact': false} %}
    {% set matches = [] %}
    {% for table in tables or [any_table] %}
        {% set match = dbt_ingest.match_feed_table(findings, table, names) %}
        {% if match.ever > 1 and match.names %}
            {% do dbt_ingest.refuse_mixed_tables(reading, table, match) %}
        {% elif match.ever == 0 and names %}
            {% set message -%}
                table={{ dbt_ingest.shown(table.name) }} matches no message.
                The feed has {{ dbt_ingest.shown_feed_names(names, 20) }}.
                Correct it, unless that table has sent nothing yet.
            {%- endset %}
            {% do dbt_ingest.warn(model.name, message) %}
        {% endif %}
        {% do matches.append(match) %}
    {% endfor %}

    {% set read = dbt_ingest.flattened(matches | map(attribute='names') | list) + [none] %}
    {% do return({
        'tables': matches | map(attribute='table') | selectattr('name') | list,
        'sample': messages | selectattr('table', 'in', read) | list,
        'others': messages | rejectattr('table', 'in', read) | list
    }) %}
{% endmacro %}


{# Which of `names` a wanted table matches, and how many tables it has `ever` matched. #}
{% macro match_feed_table(findings, table, names) %}
    {% set hash = local_md5(table.name)[:8] %}
    {# Once a table is spelt just so, those in another letter case are other tables. #}
    {% for name in names if table.name and ('.' ~ name).endswith(table.ending) %}
        {% do dbt_ingest.add_finding(findings, 'as', hash) %}
    {% endfor %}
    {% set exact = table.exact or hash in dbt_ingest.findings_of(findings, 'as') %}

    {% set matched = [] %}
    {% for name in names %}
        {% set matches_exactly = ('.' ~ name).endswith(table.ending) %}
        {% set matches_in_any_case = ('.' ~ name | lower).endswith(table.ending | lower) %}
        {% if matches_exactly or (matches_in_any_case and not exact) %}
            {% do matched.append(name) %}
            {% do dbt_ingest.add_finding(findings, '_' ~ hash, local_md5(dbt_ingest.ascii_json_string(name))[:8]) %}
        {% endif %}
    {% endfor %}
    {% do return({
        'table': dict(table, exact=exact),
        'names': matched,
        'ever': dbt_ingest.findings_of(findings, '_' ~ hash) | length
    }) %}
{% endmacro %}


{% macro refuse_mixed_tables(reading, table, match) %}
    {% set message -%}
        finds that {% if table.name %}table={{ dbt_ingest.shown(table.name) }} matches{% else %}the feed has{% endif %}
        several tables, whose rows would be mixed: {{ dbt_ingest.shown_feed_names(match.names, 20) }}
        {%- if match.ever > match.names | length %} and earlier ones{% endif %}.
        Name one in full, as in table='public.orders', or list all that belong together.
    {%- endset %}
    {% do dbt_ingest.fail_reader(reading.reader, 'mixed_tables', message) %}
{% endmacro %}


{# PostgreSQL's snapshot names a partitioned table, but its changes name the partitions. #}
{% macro refuse_left_out_partitions(reading, tables, others, ignored) %}
    {% set declared = reading.columns | map(attribute='name') | map('lower') | reject('in', ignored) | sort | list %}
    {% set suspects = [] %}
    {% for message in others if message.may_be_partition %}
        {% set name = message.table | lower %}
        {% set is_ignored = name in ignored or name.split('.')[-1] in ignored %}
        {% set fields = message.fields | map('lower') | reject('in', ignored) | sort | list %}
        {% if fields == declared and not is_ignored %}
            {# A partition's name goes on after that of its table. #}
            {% for table in tables if (table.ending | lower) in ('.' ~ name)[:-1] %}
                {% do suspects.append(message.table) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% if suspects %}
        {% set problem -%}
            finds that table leaves out {{ dbt_ingest.shown_feed_names(suspects, 20) }}, which look like its partitions.
            Set publish.via.partition.root=true, or list them in table. If they are other tables, list them in ignore.
        {%- endset %}
        {% do dbt_ingest.fail_reader(reading.reader, 'left_out_partitions', problem) %}
    {% endif %}
{% endmacro %}


{# Names of tables or fields, as a list that can be pasted into an argument. #}
{% macro shown_feed_names(names, limit=none) %}
    {% set sorted = names | unique(case_sensitive=true) | sort(case_sensitive=true) | list %}
    {% if limit %}
        {% set sorted = sorted[:limit] %}
    {% endif %}
    {% do return("['" ~ sorted | join("', '") ~ "']") %}
{% endmacro %}
