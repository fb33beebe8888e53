{# The problem and its fix. Only a failed check pays for these further scans. #}
{% macro explain_mismatch(plan, copy, found) %}
    {# One statement reads one state of the source, so this tells a faulty SELECT from a moving source. #}
    {% if dbt_ingest.compare_copy(plan, dbt_ingest.bracketed(plan.facts.sql), [plan.copied]).equal %}
        {% do return(('the SELECT is faithful, but the source changed while it was copied, or the table could not'
            ~ ' store a value as it was.', 'Run it again when the source is at rest, or use full_load.')) %}
    {% endif %}

    {% set clauses = dbt_ingest.row_changing_clauses(plan) %}
    {% set hint = ' Look at ' ~ clauses | join(' and ') ~ '.' if clauses else '' %}
    {% set lost = found.source_rows - found.copy_rows %}
    {% if lost %}
        {% do return((
            'the model ' ~ ('filters out ' if lost > 0 else 'adds ') ~ dbt_ingest.counted(lost | abs, 'row')
                ~ ' (' ~ found.source_rows ~ ' in the source, ' ~ found.copy_rows ~ ' in the copy).' ~ hint,
            'A replica has each row of its source: filter or join in a later model, or use full_load.'
        )) %}
    {% endif %}

    {% set fix = 'Undo that, or list the columns in transforms.' %}
    {% set changed = dbt_ingest.compare_copy(plan, copy, plan.copied | batch(1) | list).differing %}
    {% if changed %}
        {% do return(('the model changes values of "' ~ changed | map(attribute='0.source.name') | join('", "')
            ~ '".' ~ hint, fix)) %}
    {% endif %}
    {% set moved = dbt_ingest.first_differing(plan, copy, plan.copied) %}
    {% set anchor = dbt_ingest.first_differing(plan, copy, plan.copied, [moved]) %}
    {% do return(('the model moves values between rows, so that "' ~ moved.source.name ~ '" no longer goes with "'
        ~ anchor.source.name ~ '".' ~ hint, fix)) %}
{% endmacro %}


{# By bisection, the first of `columns` that makes a checksum of `fixed` and the columns up to it disagree. #}
{% macro first_differing(plan, copy, columns, fixed=[]) %}
    {% if columns | length == 1 %}
        {% do return(columns[0]) %}
    {% endif %}
    {% set head, tail = columns[:columns | length // 2], columns[columns | length // 2:] %}
    {% if dbt_ingest.compare_copy(plan, copy, [fixed + head]).differing %}
        {% do return(dbt_ingest.first_differing(plan, copy, head, fixed)) %}
    {% endif %}
    {% do return(dbt_ingest.first_differing(plan, copy, tail, fixed + head)) %}
{% endmacro %}
