{# Another project, or another deployment of this one, may have a model of the same name whose ids are other people. #}

{#
    Whose erasures these are, whatever the model's alias and schema: a hash of the project's name, and one of the
    sources that the model reads. Where it names none, its SQL stands for them.
#}
{% macro erasure_owner(node) %}
    {% set origins = [] %}
    {% for id in dbt_ingest.ancestor_ids(node) if id in graph.sources %}
        {# Not its `relation_name`, which the two dbts may quote differently. #}
        {% set table = graph.sources[id] %}
        {% do origins.append('.'.join([table.database or '', table.schema, table.identifier]) | lower) %}
    {% endfor %}
    {% if not origins %}
        {% do origins.append(modules.re.sub('(?s)\\{\\{-?\\s*config\\(.*?\\)\\s*-?\\}\\}', '', node.raw_code) | trim) %}
    {% endif %}
    {% do return(local_md5(node.package_name)[:16] ~ ':' ~ local_md5(origins | unique | sort | join(' '))[:16]) %}
{% endmacro %}


{% macro owner_note_sql(node) -%}
    {{ dbt_ingest.erasure_note_sql('owner', '[]', dbt_ingest.erasure_owner(node)) }}
{%- endmacro %}


{% macro noted_owners(erasures) %}
    {% do return(erasures.notes | selectattr('basis', 'eq', 'owner') | map(attribute='salt') | list) %}
{% endmacro %}


{% macro note_owner(spec, cursor, erasures) %}
    {% set node = graph.nodes[model.unique_id] %}
    {% if dbt_ingest.erasure_owner(node) not in dbt_ingest.noted_owners(erasures) %}
        {% set note = dbt_ingest.owner_note_sql(node) %}
        {% set step = dbt_ingest.write_step(dbt_ingest.store_erasures, spec.target, true, [note]) %}
        {% do dbt_ingest.commit_erasure_steps(spec, cursor, [step]) %}
    {% endif %}
{% endmacro %}


{# The notes on their owner decide, and so do the people who are left in the table at `home`. #}
{% macro are_own_erasures(spec, facts, home, erasures) %}
    {% set owner = dbt_ingest.erasure_owner(graph.nodes[model.unique_id]) %}
    {% set owners = dbt_ingest.noted_owners(erasures) %}
    {% set projects = modules.re.findall('(\\w+):', owners | join(' ')) %}
    {% if owners and owner.partition(':')[0] not in projects %}
        {% do return(false) %}
    {% endif %}
    {% if not facts.sql %}
        {# The model's rows cannot be read yet, so the notes alone decide. #}
        {% if not owners and dbt_ingest.lacks_own_erasures(spec, facts) %}
            {% do dbt_ingest.guard_unclear_owner(spec, home, erasures) %}
        {% endif %}
        {% do return(owner in owners) %}
    {% endif %}

    {% set source = dbt_ingest.source_people(facts) %}
    {% set agree = dbt_ingest.are_same_people(home, source, erasures) %}
    {% if agree or (agree is none and owner in owners) %}
        {% do return(true) %}
    {% endif %}
    {% set doubtful = erasures %}
    {% if agree is false and owner not in owners %}
        {% set doubtful = dbt_ingest.erasures_of_texts(erasures, source.columns) %}
    {% endif %}
    {% if dbt_ingest.lacks_own_erasures(spec, facts) and dbt_ingest.has_erased_rows(source, doubtful) %}
        {% do dbt_ingest.guard_unclear_owner(spec, home, erasures) %}
    {% endif %}
    {% do return(false) %}
{% endmacro %}


{# A model that has a table of erasures has been past this question, and a trial does not ask it. #}
{% macro lacks_own_erasures(spec, facts) %}
    {% do return(not spec.trial and '__erased' not in facts.sides) %}
{% endmacro %}


{% macro guard_unclear_owner(spec, home, erasures) %}
    {% set problem -%}
        a model of this name was built as {{ home }}, and rows that were erased there would be loaded here.
        It cannot be told whether they are the same people.
    {%- endset %}
    {% set fix -%}
        If they are, copy {{ erasures.rows }} to {{ dbt_ingest.side_relation(spec.target, '__erased') }}.
    {%- endset %}
    {% do dbt_ingest.guard(spec, 'erasures_elsewhere', problem, fix) %}
{% endmacro %}


{# The rules on values that are text. Unlike a number, an address is likely to be one person everywhere. #}
{% macro erasures_of_texts(erasures, columns) %}
    {% set of_texts = [] %}
    {% for rule in erasures.rules if rule.basis == 'value' %}
        {% if 'text' in dbt_ingest.all_named(columns, dbt_ingest.rule_names(rule)) | map(attribute='family') | list %}
            {% do of_texts.append(rule) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(erasures, rules=of_texts)) %}
{% endmacro %}
