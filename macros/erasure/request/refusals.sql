{# The matches that `erase` refuses before it writes anything, as they would take other people or nobody. #}

{# Customer 2 is not order 2. A key means one thing only in a model and in those that descend from it. #}
{% macro refuse_shared_key(nodes, names) %}
    {% set keyed = [] %}
    {% for node in nodes if not names | reject('in', dbt_ingest.configured_key_names(node)) | list %}
        {% do keyed.append(node) %}
    {% endfor %}
    {% set ids = keyed | map(attribute='unique_id') | list %}
    {% set roots = [] %}
    {% for node in keyed if not dbt_ingest.ancestor_ids(node) | select('in', ids) | list %}
        {% do roots.append(dbt_ingest.dataset_name(node)) %}
    {% endfor %}
    {% if roots | length > 1 %}
        {% set problem -%}
            {{ names | join(' and ') }} is the key of {{ roots | join(', ') }}, which do not descend from one another
        {%- endset %}
        {% do dbt_ingest.refuse_ambiguous_match(problem) %}
    {% endif %}
{% endmacro %}


{#
    The name `id` does not say of what. A model may have it without declaring a key, and orders descend from customers
    as soon as they join them. So it means one thing only among models that read the same sources.
#}
{% macro refuse_bare_id(nodes, listings) %}
    {% set name_by_origins = {} %}
    {% for node in nodes %}
        {% set origins = dbt_ingest.root_ids(node) | join(' ') %}
        {% if origins not in name_by_origins %}
            {% set subject = dbt_ingest.read_subject(dbt_ingest.operation_spec(node), node, listings) %}
            {% do dbt_ingest.end_transaction() %}
            {% if dbt_ingest.find_column(subject.columns, 'id') %}
                {% do name_by_origins.update({origins: subject.spec.name}) %}
            {% endif %}
        {% endif %}
        {% if name_by_origins | length > 1 %}
            {% set problem -%}
                {{ name_by_origins.values() | join(' and ') }} both have an id, but read different sources
            {%- endset %}
            {% do dbt_ingest.refuse_ambiguous_match(problem) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Where a model's rows enter the project: sources, seeds, and models without parents, such as those of files. #}
{% macro root_ids(node) %}
    {% set roots = [] %}
    {% for id in [node.unique_id] + dbt_ingest.ancestor_ids(node) %}
        {% if id not in graph.nodes or not graph.nodes[id].depends_on.get('nodes') %}
            {% do roots.append(id) %}
        {% endif %}
    {% endfor %}
    {% do return(roots | unique | sort) %}
{% endmacro %}


{% macro refuse_ambiguous_match(problem) %}
    {% set message -%}
        {{ problem }}, so one value may mean different things. Nothing was changed. Name the models that hold the
        person in `model`, or match another column.
    {%- endset %}
    {% do dbt_ingest.fail('erase', 'ambiguous_match', message) %}
{% endmacro %}


{% macro refuse_generated_matches(nodes, groups) %}
    {% set names = dbt_ingest.flattened(groups | map(attribute='names')) | unique | list %}
    {% for node in nodes %}
        {% for name in dbt_ingest.generated_names(node, names) %}
            {% set message -%}
                "{{ name }}" is numbered anew at each load, so the value will be someone else's. Nothing was changed.
                Match a column that the source gives, or leave this model out of `model`.
            {%- endset %}
            {% do dbt_ingest.fail(dbt_ingest.dataset_name(node), 'generated_match', message) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# Every model that the user has named must be able to hold every person. #}
{% macro require_fitting_models(nodes, groups, listings) %}
    {% for node in nodes %}
        {% set subject = dbt_ingest.read_subject(dbt_ingest.operation_spec(node), node, listings) %}
        {% set fits = dbt_ingest.fit_matches(subject, groups) %}
        {% do dbt_ingest.end_transaction() %}
        {% for fit in fits if fit.obstacle %}
            {% set message -%}
                it {{ fit.obstacle }}, so nothing was changed.
                {% if subject.columns and not subject.is_foreign %}
                    Its columns are {{ dbt_ingest.column_names(subject.columns) }}.
                {% else %}
                    Run it first, or leave it out of `model`.
                {% endif %}
            {%- endset %}
            {% do dbt_ingest.fail(subject.spec.name, 'match_does_not_fit', message) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{#
    Without `model`, each person must fit some model. This stops looking once they all do. Of the models that it has
    looked at, it returns by unique id why those that can hold nobody cannot.
#}
{% macro require_some_fitting_model(nodes, groups, listings) %}
    {% set unplaced = {} %}
    {% for group in groups %}
        {% do unplaced.update({loop.index0: range(group.people | length) | list}) %}
    {% endfor %}

    {% set obstacles = {} %}
    {% for node in nodes %}
        {% if unplaced.values() | select | list %}
            {% set subject = dbt_ingest.read_subject(dbt_ingest.operation_spec(node), node, listings) %}
            {% set fits = dbt_ingest.fit_matches(subject, groups) %}
            {% do dbt_ingest.end_transaction() %}
            {% for fit in fits %}
                {% if fit.rows %}
                    {% do unplaced.update({loop.index0: unplaced[loop.index0] | select('in', fit.misfits) | list}) %}
                {% endif %}
            {% endfor %}
            {% if not fits | selectattr('rows') | list %}
                {% do obstacles.update({node.unique_id: fits[0].obstacle}) %}
            {% endif %}
        {% endif %}
    {% endfor %}

    {% for position, people in unplaced.items() if people %}
        {% set message -%}
            no ingest model that is built has {{ groups[position].names | join(' and ') }}, in a type that holds the
            value. Nothing was changed. Check the spelling, or name a model to see its columns.
        {%- endset %}
        {% do dbt_ingest.fail('erase', 'match_does_not_fit', message) %}
    {% endfor %}
    {% do return(obstacles) %}
{% endmacro %}
