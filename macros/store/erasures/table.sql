{#
    `<model>__erased` says which rows must stay out of a model, without their values. Each of its rows has:

    erasure         the same for all that one `match` led to
    basis           `value`, as matched; `key`, of a row that had it; `heir`, the `_previous_key` that continues
                    such a key; or `text`, a raw line or message that mentions the value
    column_names    a JSON list of each column's name, and whether it ignores case
    salt, digest    the hash of the salt and those columns
    had_rows        1 if the model's table held rows to erase

    A `rule` is one combination of basis, column names and salt. `erasures` are the `rules` with their `rows`.
    While `erase` searches, its rules may be `plain`: their digests are the texts themselves, not yet hashed.

    Two more bases are `notes` on the table, and belong to no erasure: `owner` has `erasure_owner` as its salt, and
    `renamed` has the renames last carried out as its column names.
#}

{% macro erasure_columns() %}
    {% do return(dbt_ingest.own_columns({'erasure': 'text', 'basis': 'text', 'column_names': 'text', 'salt': 'text', 'digest': 'text', 'had_rows': 'integer'})) %}
{% endmacro %}


{% macro open_erasures(relation, plain=false) %}
    {% if not relation %}
        {% do return({'rows': dbt_ingest.no_rows_sql(dbt_ingest.erasure_columns()), 'rules': [], 'notes': []}) %}
    {% endif %}
    {% set sql %}select distinct basis, column_names, salt from {{ relation }} order by 1, 2, 3{% endset %}
    {% set rules, notes = [], [] %}
    {% for rule in dbt_ingest.fetch_rows(sql) %}
        {% if rule.basis in ('owner', 'renamed') %}
            {% do notes.append(rule) %}
        {% else %}
            {% do rules.append(dict(rule, plain=plain)) %}
        {% endif %}
    {% endfor %}
    {% do return({'rows': relation, 'rules': rules, 'notes': notes}) %}
{% endmacro %}


{# The rows of a table of erasures without its notes. #}
{% macro erasure_rows_sql(relation) -%}
    select {{ dbt_ingest.columns_sql(dbt_ingest.erasure_columns()) }}
    from {{ relation }} as erasures
    where basis not in ('owner', 'renamed')
{%- endmacro %}


{% macro erasure_note_sql(basis, column_names, salt) -%}
    {% set note = {'basis': basis, 'column_names': column_names, 'salt': salt} -%}
    select {{ dbt_ingest.erasure_row_sql(note, "'-'", "'-'", 0) }}
{%- endmacro %}


{#
    Whose erasures these are, whatever the model's alias and schema: a hash of the project's name, and one of the
    sources that the model reads. Where it names none, its SQL stands for them.
#}
{% macro erasure_owner(node) %}
    {% set sources = [] %}
    {% for id in dbt_ingest.ancestor_ids(node) | sort if id in graph.sources %}
        {% do sources.append(graph.sources[id].relation_name) %}
    {% endfor %}
    {% set code = modules.re.sub('(?s)\\{\\{-?\\s*config\\(.*?\\)\\s*-?\\}\\}', '', node.raw_code) | trim %}
    {% do return(local_md5(project_name)[:16] ~ ':' ~ local_md5(sources | join(' ') or code)[:16]) %}
{% endmacro %}


{% macro rule_names(rule) %}
    {% do return(fromjson(rule.column_names) | map('first') | list) %}
{% endmacro %}


{% macro rule_rows_sql(erasures, rule) -%}
    {{ erasures.rows }} as erasures
    where basis = '{{ rule.basis }}' and column_names = {{ dbt_ingest.literal(rule.column_names) }}
{%- endmacro %}


{# A key tells who a row is only while it is the model's key, and only if loads do not make it up. #}
{% macro erasures_in_force(erasures, node, key_names) %}
    {% set rules = [] %}
    {% for rule in erasures.rules %}
        {% set names = dbt_ingest.rule_names(rule) | sort %}
        {% if rule.basis != 'key' %}
            {% do rules.append(rule) %}
        {% elif (not key_names or names == key_names | sort) and not dbt_ingest.generated_names(node, names) %}
            {% do rules.append(rule) %}
        {% endif %}
    {% endfor %}
    {% do return(dict(erasures, rules=rules)) %}
{% endmacro %}


{% macro configured_key_names(node) %}
    {% do return(dbt_ingest.name_list(dbt_ingest.node_setting(node, 'unique_key'))
        | map('lower') | map('trim', '"`') | list) %}
{% endmacro %}


{# Those of `names` that a model which is built whole, or one upstream of it, numbers anew at each load. #}
{% macro generated_names(node, names) %}
    {% if node.config.materialized not in ('full_load', 'replicate') %}
        {% do return([]) %}
    {% endif %}
    {% set code = [node.raw_code] %}
    {% for id in dbt_ingest.ancestor_ids(node) if id in graph.nodes %}
        {% if graph.nodes[id].config.materialized in ('view', 'ephemeral', 'table', 'full_load') %}
            {% do code.append(graph.nodes[id].raw_code) %}
        {% endif %}
    {% endfor %}
    {% set function = '(?:row_number|(?:dense_)?rank|\\w*uuid\\w*|rand(?:om)?|nextval|monotonically_increasing_id)' %}
    {% set window = '(?:\\s*over\\s*(?:\\((?:[^()]|\\([^()]*\\))*\\)|\\w+))?' %}
    {% set call = '(?i)\\b' ~ function ~ '\\s*\\([^()]*\\)' ~ window ~ '(?:[^,=]{0,60}?\\bas)?\\s+["`]?' %}
    {% set generated = [] %}
    {% for name in names if modules.re.search(call ~ modules.re.escape(name) ~ '\\b', code | join(',')) %}
        {% do generated.append(name) %}
    {% endfor %}
    {% do return(generated) %}
{% endmacro %}


{# Adds the rows of the select `sql` that `stored`, the model's table of erasures or none, lacks. Returns the table. #}
{% macro store_erasures(target, stored, sql) %}
    {% set relation = dbt_ingest.side_relation(target, '__erased') %}
    {% do dbt_ingest.insert_rows(relation, dbt_ingest.erasure_columns(), dbt_ingest.new_erasures_sql(sql, relation))
        if stored else dbt_ingest.create_side_table(relation, sql) %}
    {% do return(relation) %}
{% endmacro %}


{% macro new_erasures_sql(sql, known) -%}
    select distinct {{ dbt_ingest.columns_sql(dbt_ingest.erasure_columns(), '__source') }}
    from ({{ sql }}) as __source
    left join {{ known }} as __target
        on __target.digest = __source.digest and __target.erasure = __source.erasure
            and __target.column_names = __source.column_names and __target.basis = __source.basis
            and __target.salt = __source.salt
    where __target.digest is null
{%- endmacro %}


{# The select list of a rule's row. The other arguments are SQL. #}
{% macro erasure_row_sql(rule, erasure, digest, had_rows) -%}
    {% set engine = dbt_ingest.engine() -%}
    cast({{ erasure }} as {{ engine.text_type }}) as erasure,
    cast('{{ rule.basis }}' as {{ engine.text_type }}) as basis,
    cast({{ dbt_ingest.literal(rule.column_names) }} as {{ engine.text_type }}) as column_names,
    cast({{ dbt_ingest.literal(rule.salt) }} as {{ engine.text_type }}) as salt,
    cast({{ digest }} as {{ engine.text_type }}) as digest,
    cast({{ had_rows }} as {{ engine.integer_type }}) as had_rows
{%- endmacro %}


{# A rule's digest of the row `alias`, or none if `columns` lack one of the rule's. #}
{% macro row_digest_sql(rule, columns, alias='__target') %}
    {% set texts = [] %}
    {% for name, _ in fromjson(rule.column_names) %}
        {% set column = dbt_ingest.find_column(columns, name) %}
        {% if not column %}
            {% do return(none) %}
        {% endif %}
        {% do texts.append(dbt_ingest.lasting_text_sql(alias ~ '.' ~ column.quoted, column)) %}
    {% endfor %}
    {% do return(dbt_ingest.digest_sql(rule, texts)) %}
{% endmacro %}


{% macro digest_sql(rule, texts) %}
    {% set folded = [] %}
    {% for text, (_, caseless) in zip(texts, fromjson(rule.column_names)) %}
        {% do folded.append('lower(' ~ text ~ ')' if caseless else text) %}
    {% endfor %}
    {% set text = dbt_ingest.key_text_sql(folded) %}
    {% if rule.plain %}
        {% do return(text) %}
    {% endif %}
    {% do return(dbt_ingest.salted_sql(dbt_ingest.literal(rule.salt), text)) %}
{% endmacro %}


{% macro salted_sql(salt, text) -%}
    {{ dbt.hash(salt ~ ' || ' ~ text) | trim }}
{%- endmacro %}


{# A value as text that stays the same when its type is widened: from 1 to 1.00, or a date to its midnight in UTC. #}
{% macro lasting_text_sql(value, column) -%}
    {% set text = ("replace(%s, '+00:00', '')" if column.family == 'timestamptz' else '%s')
        % dbt_ingest.text_sql(value, column) -%}
    {% set trimmed -%}
        case when {{ text }} like '%.%' and lower({{ text }}) not like '%e%'
            then regexp_replace({{ text }}, '[.]?0+$', '') else {{ text }} end
    {%- endset -%}
    {{ trimmed if column.family in ('decimal', 'float')
        else "replace(%s, ' 00:00:00', '')" % trimmed if column.family in ('timestamp', 'timestamptz') else text }}
{%- endmacro %}


{#
    How the erasures apply to rows (alias `__target`) with `columns`: for each, its `digests` as a select and the row's
    `digest`. Keys come first. A row on which the condition `spared` holds has no digest.
#}
{% macro erasure_tests(erasures, columns, spared=none) %}
    {% set tests = [] %}
    {% set keys = erasures.rules | selectattr('basis', 'eq', 'key') | list %}
    {% for rule in keys + erasures.rules | reject('in', keys) | list %}
        {% set digest = dbt_ingest.row_digest_sql(rule, columns) %}
        {% set alike = erasures.rules | selectattr('column_names', 'eq', rule.column_names) %}
        {% set digests -%}
            select distinct digest as __ingest_digest
            from {{ erasures.rows }} as erasures
            where column_names = {{ dbt_ingest.literal(rule.column_names) }}
                and basis in ('{{ alike | map(attribute='basis') | unique | join("', '") }}')
        {%- endset %}
        {% set test = {'digest': digest, 'digests': digests} %}
        {% if digest and spared %}
            {% do test.update(digest='case when ' ~ spared ~ ' then null else ' ~ digest ~ ' end') %}
        {% endif %}
        {% if digest and test not in tests %}
            {% do tests.append(test) %}
        {% endif %}
    {% endfor %}
    {% do return(tests) %}
{% endmacro %}


{% macro erasures_by(erasures, bases) %}
    {% do return(dict(erasures, rules=erasures.rules | selectattr('basis', 'in', bases) | list)) %}
{% endmacro %}


{# Deletes the stored rows of a rule, or those of them that meet `condition`. #}
{% macro forget_rule(erasures, rule, condition='true') %}
    {% set sql -%}
        select distinct basis, column_names, digest
        from {{ dbt_ingest.rule_rows_sql(erasures, rule) }} and {{ condition }}
    {%- endset %}
    {% do dbt_ingest.delete_matching(erasures.rows, sql, '__source.basis = __target.basis'
        ~ ' and __source.column_names = __target.column_names and __source.digest = __target.digest') %}
{% endmacro %}


{# Joins, as not every engine takes a correlated subquery on an expression. `rows` is a table or a subquery. #}
{% macro tested_rows_sql(tests, rows) -%}
    {{ rows }} as __target
    {%- for test in tests %}
    left join ({{ test.digests }}) as __erased_{{ loop.index }}
        on __erased_{{ loop.index }}.__ingest_digest = {{ test.digest }}
    {%- endfor %}
{%- endmacro %}


{% macro is_kept_sql(tests) -%}
    ({% for _ in tests %}__erased_{{ loop.index }}.__ingest_digest is null and {% endfor %}true)
{%- endmacro %}


{# The rows of the select `sql` that pass the tests, or those that are `erased`. #}
{% macro screened_sql(tests, sql, erased=false) -%}
    select __target.* from {{ dbt_ingest.tested_rows_sql(tests, dbt_ingest.bracketed(sql)) }}
    where {{ 'not ' if erased }}{{ dbt_ingest.is_kept_sql(tests) }}
{%- endmacro %}


{# A truncate is about every row, whatever key it happens to carry. #}
{% macro is_truncate_event_sql(settings, columns) %}
    {% set operation = settings.operation and not settings.snapshot_by
        and dbt_ingest.find_column(columns, settings.operation) %}
    {% do return(operation and dbt_ingest.event_kind_sql('__target.' ~ operation.quoted) ~ ' = 4') %}
{% endmacro %}
