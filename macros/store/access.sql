{#
    A policy on a model hides rows or values that its side tables hold as well, and those get the schema's default
    grants. So while a model is restricted, each load closes them.
#}

{# Whether the model may hide something from its readers, as far as is known without a further statement. #}
{% macro may_be_restricted(plan) %}
    {% do return(adapter.dispatch('ingest_may_be_restricted', 'dbt_ingest')(plan)) %}
{% endmacro %}

{% macro default__ingest_may_be_restricted(plan) %}
    {% do return(plan.facts.sides.get('', {}).get('restricted', false)) %}
{% endmacro %}


{# A load would insert the hidden keys again, or leave them out of a copy. PostgreSQL's survey sees to this itself. #}
{% macro guard_hidden_rows(plan) %}
    {% set table = plan.facts.existing %}
    {% if not (table and table.is_table) %}
        {% do return(none) %}
    {% endif %}
    {% set hidden = adapter.dispatch('ingest_hidden_rows', 'dbt_ingest')(table) %}
    {% if hidden > 0 %}
        {% set problem -%}
            a policy hides {{ dbt_ingest.counted(hidden, 'row') }} of {{ table }} from dbt, which must see them all.
        {%- endset %}
        {% do dbt_ingest.guard(plan.spec, 'hidden_rows', problem, "Let the policy admit dbt's role to every row.") %}
    {% endif %}
{% endmacro %}

{% macro default__ingest_hidden_rows(table) %}
    {% do return(0) %}
{% endmacro %}


{# Looks at the model as it is now, and does nothing if it hides nothing. Operations call this too. #}
{% macro close_side_tables(name, target) %}
    {% do adapter.dispatch('ingest_close_side_tables', 'dbt_ingest')(name, target) %}
{% endmacro %}

{% macro default__ingest_close_side_tables(name, target) %}{% endmacro %}


{# What the ledger keeps of a load's error. The ledger stays open, and an error may quote a hidden row. #}
{% macro recorded_error(target, message) %}
    {% if adapter.dispatch('ingest_is_restricted', 'dbt_ingest')(target) %}
        {% do return("The error is only in dbt's log, as it may quote a row that the model hides.") %}
    {% endif %}
    {% do return(modules.re.sub('(?s)\\s*> in macro .*', '', message)[:2000]) %}
{% endmacro %}

{% macro default__ingest_is_restricted(target) %}
    {% do return(false) %}
{% endmacro %}


{# The names of the tables that hold a model's rows beside it, in lower case. A long name is cut and given a hash. #}
{% macro side_table_pattern(target) %}
    {% set whole = modules.re.escape(target.identifier | lower) %}
    {% set cut = '.*_' ~ local_md5(target.identifier)[:8] %}
    {% do return('^(' ~ whole ~ '|' ~ cut ~ ')__(events|changes|tombstones|erased|quarantine(_[0-9]+)?|v[0-9]+)$') %}
{% endmacro %}


{# Those of `names` that are the model's side tables. A model named `shop__events` is no side table of `shop`. #}
{% macro own_side_names(target, names) %}
    {% set pattern = dbt_ingest.side_table_pattern(target) %}
    {% set neighbours = dbt_ingest.built_nodes() | selectattr('schema', 'eq', target.schema) %}
    {% set taken = neighbours | map(attribute='alias') | map('lower') | list %}
    {% set own = [] %}
    {% for name in names %}
        {% if modules.re.search(pattern, name | lower) and name | lower not in taken %}
            {% do own.append(name) %}
        {% endif %}
    {% endfor %}
    {% do return(own) %}
{% endmacro %}


{% macro existing_side_tables(target) %}
    {% set tables = [] %}
    {% for name in dbt_ingest.own_side_names(target, dbt_ingest.table_names(target)) %}
        {% do tables.append(target.incorporate(type='table', path={'identifier': name})) %}
    {% endfor %}
    {% do return(tables) %}
{% endmacro %}


{# The version table that the SQL of a model's view reads, or none. #}
{% macro version_read_by(view, sql) %}
    {% set numbers = modules.re.findall('(?i)__v(\\d+)["`]?\\s*;?\\s*$', sql or '') %}
    {% if not numbers %}
        {% do return(none) %}
    {% endif %}
    {% set version = dbt_ingest.side_relation(view, '__v' ~ numbers[0]) %}
    {% do return(dbt_ingest.find_relation(version)) %}
{% endmacro %}
