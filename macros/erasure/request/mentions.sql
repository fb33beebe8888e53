{# Raw lines and messages have no columns, so the values are looked for in their text. #}

{# The ways in which text may spell a value: as it is, and as JSON and CSV escape it. #}
{% macro value_spellings(text) %}
    {% set in_ascii_json = dbt_ingest.json_escaped(text) %}
    {% set in_json = text | replace('\\', '\\\\') | replace('"', '\\"') %}
    {% set in_csv = text | replace('"', '""') %}
    {% do return([text, in_ascii_json, in_json, in_csv] | unique | list) %}
{% endmacro %}


{# The database searches text for a few people only, as each costs it a pass over every text. #}
{% macro most_searched() %}
    {% do return(10) %}
{% endmacro %}


{# Whether the SQL text `value` contains, in any case, all the texts of one of the people. #}
{% macro contains_any_sql(value, people) -%}
    {% set lowered %}lower({{ value }}){% endset -%}
    {% set text = dbt_ingest.comparable_sql(lowered, dbt_ingest.own_columns({'text': 'text'})[0]) -%}
    (
        {%- for person in people %}
        {% if not loop.first %}or {% endif %}
            {%- for wanted in person %}
            {%- if not loop.first %} and {% endif %}{{ dbt_ingest.contains_spelling_sql(text, wanted) }}
            {%- endfor %}
        {%- endfor %}
    )
{%- endmacro %}


{% macro contains_spelling_sql(text, wanted) -%}
    (
        {%- for spelling in dbt_ingest.value_spellings(wanted) %}
        {%- set lowered %}lower({{ dbt_ingest.literal(spelling) }}){% endset %}
        {%- if not loop.first %} or {% endif %}{{ dbt.position(lowered, text) | trim }} > 0
        {%- endfor -%}
    )
{%- endmacro %}


{# A person's texts that are not numbers or truth values, which any text may have for other reasons. #}
{% macro telling_texts(person) %}
    {% set telling = [] %}
    {% for text in person if text not in ('true', 'false') and not dbt_ingest.is_number_text(text) %}
        {% do telling.append(text) %}
    {% endfor %}
    {% do return(telling) %}
{% endmacro %}


{# The people of a group whom a text may mention. They are indexed by a word of theirs, so few are tried. #}
{% macro likely_people(group, text) %}
    {% if not group.by_word %}
        {% do group.by_word.update(dbt_ingest.people_by_word(group.people)) %}
    {% endif %}
    {% set unescaped = modules.re.sub('\\\\(?:u[0-9a-f]{4}|[nrt])', ' ', text | lower) %}
    {% set words = modules.re.findall('[a-z0-9]+', text | lower ~ ' ' ~ unescaped) %}
    {% set people = [] %}
    {% for word in ([''] + words | list) | unique if word in group.by_word %}
        {% do people.extend(group.by_word[word]) %}
    {% endfor %}
    {% do return(people) %}
{% endmacro %}


{# Each person goes under the word of theirs that the fewest others have taken so far, or without any under ''. #}
{% macro people_by_word(people) %}
    {% set pattern = modules.re.compile('[a-z0-9]+') %}
    {% set by_word = {} %}
    {% for person in people %}
        {% set words = pattern.findall(person | join(' ') | lower) or [''] %}
        {% set sizes = [] %}
        {% for word in words %}
            {% do sizes.append(by_word[word] | length if word in by_word else 0) %}
        {% endfor %}
        {% do by_word.setdefault(words[sizes.index(sizes | min)], []).append(person) %}
    {% endfor %}
    {% do return(by_word) %}
{% endmacro %}


{# Whether the text has the value as a word of its own, so that 4 is not found in 14. #}
{% macro has_word(text, value) %}
    {# JSON's escapes of a line break, a tab, a quote or a bracket end in a letter or digit, yet part two words. #}
    {% set start = '(?i)(?:(?<![\\w@.+-])|(?<=\\\\[nrt])|(?<=\\\\u00(?:2[267]|3[cde])))' %}
    {% set end = '(?![\\w@+-]|\\.\\w)' %}
    {% for spelling in dbt_ingest.value_spellings(value) if spelling | lower in text | lower %}
        {% if modules.re.search(start ~ modules.re.escape(spelling) ~ end, text) %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
