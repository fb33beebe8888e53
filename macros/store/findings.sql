{#
    A finding is something that a successful load met, and that `status` should still know of in the morning. It begins
    the message of the load's entry, as a sentence and its code. It holds counts, and no text from a row or a file.
#}
{% macro note_finding(code, sentence) %}
    {% do dbt_ingest.node_memory().setdefault('findings', {}).update({code: dbt_ingest.one_line(sentence)}) %}
{% endmacro %}


{# The running load's findings, as parts of its message. #}
{% macro finding_sentences() %}
    {% set sentences = [] %}
    {% for code, sentence in dbt_ingest.node_memory().get('findings', {}) | dictsort %}
        {% do sentences.append(sentence ~ ' [' ~ code ~ ']') %}
    {% endfor %}
    {% do return(sentences) %}
{% endmacro %}


{# The sentence of the finding with this `code` in an entry's message, or none. #}
{% macro finding_in(message, code) %}
    {% set found = modules.re.search('([^\\[\\]]*) \\[' ~ code ~ '\\]', message or '') %}
    {% if not found %}
        {% do return(none) %}
    {% endif %}
    {% do return(found.group(1) | trim) %}
{% endmacro %}


{% macro has_finding_sql(code) -%}
    coalesce(replace(message, '[{{ code }}]', '') <> message, false)
{%- endmacro %}
