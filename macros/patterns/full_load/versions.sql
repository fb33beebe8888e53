{#
    A published model's state lists `versions`, live one first, each with its `number`, `rows` and
    `complete_through`; and `tables`, the numbers of all version tables that may exist.
#}
{% macro open_versions(load) %}
    {% set existing, prior = load.existing, load.prior %}
    {% set tables = prior.get('tables') or (dbt_ingest.discover_versions(load) if not prior else []) %}
    {% set origin = dbt_ingest.clone_origin(load) if existing and existing.is_view and not tables else none %}
    {% set present = [] %}
    {% for number in tables if not prior.get('provisional')
        and dbt_ingest.find_relation(dbt_ingest.version_relation(load.target, number)) %}
        {% do present.append(number) %}
    {% endfor %}
    {# Someone else's view may be costly or broken, and holds no rows to protect. #}
    {% set live = existing and (existing.is_table or origin or present and dbt_ingest.is_published(load, present)) %}
    {# A hook that commits, and a failure after it, leave the view on a version that the state does not list. #}
    {% if existing and not live and tables and not prior.get('provisional') %}
        {% set unlisted = dbt_ingest.discover_versions(load) | reject('in', tables) | list %}
        {% set tables, live = tables + unlisted, unlisted and dbt_ingest.is_published(load, unlisted) %}
    {% endif %}
    {% set versions = prior.get('versions', []) | selectattr('number', 'in', present) | list %}
    {% do load.update(
        old_state=prior,
        tables=tables,
        versions=versions,
        live=true if live else false,
        held_count=dbt_ingest.count_rows(existing) if live else 0,
        id=([load.id - 1] + tables) | max + 1
    ) %}
    {# The table of another materialization becomes the previous version, so a rollback can return to it. #}
    {% if existing and existing.is_table %}
        {% do load.update(adopted=load.id, id=load.id + 1) %}
        {% do versions.insert(0, {'number': load.adopted, 'rows': load.held_count, 'complete_through': none}) %}
    {% endif %}
{% endmacro %}


{# Whether the model's view reads one of these version tables. #}
{% macro is_published(load, numbers) %}
    {% set definition = (dbt_ingest.view_definition(load.existing) or '') | lower %}
    {% for number in numbers %}
        {% set version = dbt_ingest.version_relation(load.target, number) %}
        {% if modules.re.search(modules.re.escape(version.identifier | lower) ~ '\\b', definition) %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{# Where the ledger does not know them, the version tables are found by name, lest one be overwritten or left. #}
{% macro discover_versions(load) %}
    {% set numbers = [] %}
    {% if load.existing or dbt_ingest.find_relation(dbt_ingest.version_relation(load.target, load.id)) %}
        {% for name in dbt_ingest.table_names(load.target) %}
            {% set found = modules.re.search('__v(\\d+)$', name) %}
            {% if found and dbt_ingest.version_relation(load.target, found.group(1)).identifier
                | lower == name | lower %}
                {% do numbers.append(found.group(1) | int) %}
            {% endif %}
        {% endfor %}
    {% endif %}
    {% do return(numbers) %}
{% endmacro %}


{# Builds the next version, which no reader sees yet, and returns its row count. #}
{% macro build_candidate(load, rows_sql) %}
    {% do load.update(
        candidate=dbt_ingest.version_relation(load.target, load.id),
        tables=load.tables + ([load.adopted] if load.adopted else []) + [load.id]
    ) %}
    {% set provisional = load.prior.get('provisional', false) or not load.existing and load.state.provisional %}
    {% do dbt_ingest.begin_writes(load,
        dict(load.prior, tables=load.tables, row_count=none, provisional=provisional)) %}
    {% do dbt_ingest.build_table(load, load.candidate, none, load.columns, rows_sql) %}
    {% do return(dbt_ingest.count_rows(load.candidate)) %}
{% endmacro %}


{% macro swap_versions(load, count) %}
    {% set keep_as = dbt_ingest.version_relation(load.target, load.adopted) if load.adopted else none %}
    {% do dbt_ingest.withdraw_before_swap(load) %}
    {% do dbt_ingest.publish_view(load.name, load.target, load.existing, 'select * from ' ~ load.candidate, keep_as) %}

    {% set newest = {'number': load.id, 'rows': count, 'complete_through': load.started_at | string} %}
    {% set kept = ([newest] + load.versions)[:load.settings.keep_versions] %}
    {% set numbers = kept | map(attribute='number') | list %}
    {% do dbt_ingest.drop_versions(load, load.tables | reject('in', numbers)) %}
    {% do load.state.update(versions=kept, tables=numbers, complete_through=newest.complete_through) %}
{% endmacro %}
