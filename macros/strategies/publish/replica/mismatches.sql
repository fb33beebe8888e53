{# Why a copy differs, as a `problem` and its `fix`. Only a failed check pays for these further scans. #}
{% macro explain_mismatch(plan, copy, found) %}
    {# One statement reads one state of the source, so this tells a faulty SELECT from a moving source. #}
    {% if dbt_ingest.compare_copy(plan, dbt_ingest.bracketed(plan.facts.sql), [plan.copied]).equal %}
        {% set problem -%}
            the SELECT is faithful, but the source changed while it was copied, or the table could not store a value
            as it was.
        {%- endset %}
        {% do return({'problem': problem, 'fix': 'Run it again when the source is at rest, or use full_load.'}) %}
    {% endif %}

    {% if found.source_rows != found.copy_rows %}
        {% set problem = dbt_ingest.row_count_mismatch(found.source_rows, found.copy_rows) %}
        {% set fix = 'A replica has each row of its source: filter or join in a later model, or use full_load.' %}
    {% else %}
        {% set problem = dbt_ingest.value_mismatch(plan, copy) %}
        {% set fix = 'Undo that, or list the columns in transforms.' %}
    {% endif %}
    {% set clauses = dbt_ingest.row_changing_clauses(plan.upstream, plan.facts.sql) %}
    {% if clauses %}
        {% set problem = problem ~ ' Look at ' ~ clauses | join(' and ') ~ '.' %}
    {% endif %}
    {% do return({'problem': problem, 'fix': fix}) %}
{% endmacro %}


{% macro row_count_mismatch(source_rows, copy_rows) -%}
    the model {% if source_rows > copy_rows %}filters out{% else %}adds{% endif %}
    {{ dbt_ingest.counted((source_rows - copy_rows) | abs, 'row') }}
    ({{ source_rows }} in the source, {{ copy_rows }} in the copy).
{%- endmacro %}


{% macro value_mismatch(plan, copy) %}
    {% set changed = [] %}
    {% for group in dbt_ingest.compare_copy(plan, copy, plan.copied | batch(1) | list).differing %}
        {% do changed.append('"' ~ group[0].source.name ~ '"') %}
    {% endfor %}
    {% if changed %}
        {% do return('the model changes values of ' ~ changed | join(', ') ~ '.') %}
    {% endif %}

    {% set moved = dbt_ingest.first_differing(plan, copy, plan.copied) %}
    {% set anchor = dbt_ingest.first_differing(plan, copy, plan.copied, [moved]) %}
    {% set problem -%}
        the model moves values between rows, so that "{{ moved.source.name }}" no longer goes with
        "{{ anchor.source.name }}".
    {%- endset %}
    {% do return(problem) %}
{% endmacro %}


{# By bisection, the first of `columns` that makes a checksum of `fixed` and the columns up to it disagree. #}
{% macro first_differing(plan, copy, columns, fixed=[]) %}
    {% if columns | length == 1 %}
        {% do return(columns[0]) %}
    {% endif %}
    {% set middle = columns | length // 2 %}
    {% set head = columns[:middle] | list %}
    {% if dbt_ingest.compare_copy(plan, copy, [fixed + head]).differing %}
        {% do return(dbt_ingest.first_differing(plan, copy, head, fixed)) %}
    {% endif %}
    {% do return(dbt_ingest.first_differing(plan, copy, columns[middle:] | list, fixed + head)) %}
{% endmacro %}


{# The model's clauses that can drop or add rows, as a hint for an error. Nothing is decided by them. #}
{% macro row_changing_clauses(upstream, sql) %}
    {% if upstream.ctes %}
        {% set sql = sql.split(upstream.ctes)[-1] %}
    {% endif %}
    {% set code = dbt_ingest.uncommented(sql) | replace(upstream.text, upstream.name) %}
    {% set keywords = [
        'where', 'having', 'qualify', 'limit', 'offset', 'distinct', 'group\\s+by', 'join', 'union', 'except',
        'intersect', 'tablesample', 'using\\s+sample'
    ] %}
    {% set pattern = '(?i)(?<![\\w"`\'.])(?:' ~ keywords | join('|') ~ ')\\b\\s*[^\\n]*' %}
    {% set clauses = [] %}
    {% for clause in modules.re.findall(pattern, code) %}
        {% do clauses.append('`' ~ clause.split() | join(' ') | truncate(120) ~ '`') %}
    {% endfor %}
    {% do return(clauses) %}
{% endmacro %}
