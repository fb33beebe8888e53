{#
    What surveys have found is stored as words in the state's `feed_ids`, so these spellings never change. Each word
    is the survey's id, a topic and a value. The topics are:

    op          an operation that the feed has had
    is          a word that the format has learnt
    as          the hash of a wanted name that a table has had in that very spelling
    _<hash>     for the wanted name with that hash, the hash of a table that it has matched

    What is replaced as the feed goes on is `remember`ed under a name instead, in a word with the topic `v`.
#}
{% macro open_findings(relation, tables, state) %}
    {% set id = dbt_ingest.survey_id(relation, tables) %}
    {% set ids = [] %}
    {% set memory = {} %}
    {% for word in state.get('feed_ids') or [] if word.startswith(id) %}
        {% if word.startswith(id ~ 'v') %}
            {% set parts = word[id | length + 1:].split('_') %}
            {% do memory.update({parts[0]: parts[1:]}) %}
        {% else %}
            {% do ids.append(word) %}
        {% endif %}
    {% endfor %}
    {# Findings without this mark lack what is remembered, so the whole feed is surveyed once more. #}
    {% set findings = {'id': id, 'ids': ids, 'memory': memory, 'has_earlier': 'surveyed' in memory} %}
    {% do dbt_ingest.add_finding(findings, '', '') %}
    {% do dbt_ingest.remember(findings, 'surveyed', []) %}
    {% do return(findings) %}
{% endmacro %}


{% macro add_finding(findings, topic, value) %}
    {% set word = findings.id ~ topic ~ value %}
    {% if word not in findings.ids %}
        {% do findings.ids.append(word) %}
    {% endif %}
{% endmacro %}


{% macro findings_of(findings, topic) %}
    {% set prefix = findings.id ~ topic %}
    {% set found = [] %}
    {% for word in findings.ids if word.startswith(prefix) %}
        {% do found.append(word[prefix | length:]) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# The `name` and each of `texts` consist of letters and digits. #}
{% macro remember(findings, name, texts) %}
    {% do findings.memory.update({name: texts}) %}
{% endmacro %}


{% macro recalled(findings, name) %}
    {% do return([] + findings.memory.get(name, [])) %}
{% endmacro %}


{% macro findings_notes(findings) -%}
    {% set words = [] -%}
    {% for name in findings.memory | list | sort -%}
        {% do words.append('_'.join([findings.id ~ 'v' ~ name] + findings.memory[name])) -%}
    {% endfor -%}
    {{ dbt_ingest.feed_ids_note(findings.ids) }}
    {{ dbt_ingest.feed_ids_note(words) }}
{%- endmacro %}


{# Stored ids hash the wanted tables as Python prints them. That is written out here, so that dbt 2 finds them too. #}
{% macro survey_id(relation, tables) %}
    {% set printed = [] %}
    {% for table in tables %}
        {% set name = dbt_ingest.as_python_prints(table.name) %}
        {% set ending = dbt_ingest.as_python_prints(table.ending) %}
        {% set exact = 'True' if table.exact else 'False' %}
        {% do printed.append("{'name': " ~ name ~ ", 'ending': " ~ ending ~ ", 'exact': " ~ exact ~ '}') %}
    {% endfor %}
    {% do return('m' ~ local_md5(relation ~ '[' ~ printed | join(', ') ~ ']')[:8]) %}
{% endmacro %}


{% macro as_python_prints(text) %}
    {% set escaped = text | replace('\\', '\\\\') %}
    {% if "'" in text and '"' not in text %}
        {% do return('"' ~ escaped ~ '"') %}
    {% endif %}
    {% do return("'" ~ escaped | replace("'", "\\'") ~ "'") %}
{% endmacro %}
