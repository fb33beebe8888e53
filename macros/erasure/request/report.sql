{#
    What is left comes first, as that is what the reader must act on. `results` are from `erase_from`, `obstacles`
    says why a model was left out, and `messages` counts those of the ledger.
#}
{% macro erasure_report(nodes, groups, results, obstacles, messages, dry_run) %}
    {% set rows = [] %}
    {% for result in results %}
        {% for table in result.tables.values() %}
            {% if table.erased or loop.first %}
                {% do rows.append([table.relation.identifier, table.erased]) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% if messages %}
        {% do rows.append(['ledger messages', messages]) %}
    {% endif %}

    {% set lines = ['Not reached, so personal data is left in:'] %}
    {% for gap in dbt_ingest.found_gaps(nodes, results, obstacles) + dbt_ingest.standing_gaps(groups) %}
        {% do lines.append('- ' ~ gap ~ '.') %}
    {% endfor %}
    {% do lines.append('Would erase, but for dry_run:' if dry_run else 'Erased:') %}
    {% do lines.append(dbt_ingest.text_table(['table', 'rows'], rows)) %}
    {% do return(lines | join('\n')) %}
{% endmacro %}


{% macro found_gaps(nodes, results, obstacles) %}
    {% set related = dbt_ingest.related_datasets(results, obstacles) %}
    {% set left = dbt_ingest.left_in_models(results) %}
    {% set commands = [] %}
    {% if related.followers %}
        {% do commands.append('dbt run --select ' ~ related.followers | join(' ')) %}
    {% endif %}
    {% set elsewhere = dbt_ingest.tables_elsewhere(nodes) %}
    {% set names_by_heading = {
        'Sources': related.sources,
        'Source files': left.files | unique | list,
        'Followers, which drop what they derived once you run them': commands,
        'Other models': related.others,
        'Tables of these models under another alias or schema. Drop those that an earlier config left': elsewhere,
        'Keys that once had the value and now have another. If they are the same person, erase that value too':
            left.spared,
        'Other rows that contain the value': left.mentions,
        'Quarantined lines that have the number, perhaps for another reason': left.unsure,
        'Tables that lack the column. Erase their rows by the key': left.unsearched,
        'The watermarks in the ledger, which are values of that column': left.watermarks,
        'pg_stats, until a superuser deletes the samples of these empty tables': left.statistics
    } %}
    {% set gaps = [] %}
    {% for heading, names in names_by_heading.items() if names %}
        {% do gaps.append(heading ~ ': ' ~ names | join(', ')) %}
    {% endfor %}
    {% do return(gaps) %}
{% endmacro %}


{# What no erasure can reach or count. #}
{% macro standing_gaps(groups) %}
    {% set gaps = [
        'Unreadable lines and messages that are new, or that read differently the next time',
        "Backups, stored test failures, a lake's or a warehouse's old snapshots, and freed space in database files",
        "dbt's own logs/ and target/, the database's query log and your shell's history, which have this command"
    ] %}
    {% if dbt_ingest.people_of(groups) | length <= dbt_ingest.most_searched() %}
        {% do return(gaps) %}
    {% endif %}
    {% set uncounted -%}
        Other rows that contain a value, as in a note. They are counted for up to {{ dbt_ingest.most_searched() }}
        people at a time
    {%- endset %}
    {% do return([dbt_ingest.one_line(uncounted)] + gaps) %}
{% endmacro %}


{# What stays in and around the models that were searched, as lists of names. #}
{% macro left_in_models(results) %}
    {% set left = {
        'files': [], 'spared': [], 'mentions': [], 'unsure': [], 'unsearched': [], 'watermarks': [], 'statistics': []
    } %}
    {% for result in results %}
        {% set name = result.subject.spec.name %}
        {% set state = result.subject.cursor.state %}
        {% for suffix, table in result.tables.items() %}
            {% for column, count in table.mentions.items() %}
                {% set place = table.relation.identifier ~ '.' ~ column %}
                {% do left.mentions.append(dbt_ingest.with_count(place, count, 'row')) %}
            {% endfor %}
            {% set is_read = suffix == result.subject.live or suffix.startswith('__v') %}
            {% if is_read and dbt_ingest.other_columns(result.columns, table.columns) %}
                {% do left.unsearched.append(table.relation.identifier) %}
            {% endif %}
        {% endfor %}
        {% if state.files %}
            {% do left.files.append(state.files) %}
        {% endif %}
        {% if result.spared %}
            {% do left.spared.append(dbt_ingest.with_count(name, result.spared, 'key')) %}
        {% endif %}
        {% if result.unsure %}
            {% do left.unsure.append(dbt_ingest.with_count(name, result.unsure, 'line')) %}
        {% endif %}
        {% if result.columns | selectattr('id', 'in', dbt_ingest.identity_names(state, ['watermark'])) | list %}
            {% do left.watermarks.append(name) %}
        {% endif %}
        {% do left.statistics.extend(result.statistics) %}
    {% endfor %}
    {% do return(left) %}
{% endmacro %}


{% macro with_count(name, count, noun) -%}
    {{ name }} ({{ dbt_ingest.counted(count, noun) }})
{%- endmacro %}
