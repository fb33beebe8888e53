{# A select of the files that a revision reads again, or none. #}
{% macro revised_files_sql(spec, facts, manifest) %}
    {% if not dbt_ingest.revision_purpose(spec, facts) %}
        {% do return(none) %}
    {% endif %}
    {% set sql -%}
        select file from {{ manifest.known }} as __known
    {%- endset %}
    {% do return(sql) %}
{% endmacro %}


{# Compares the staged rows of the files that have not changed with the stored ones, and returns the plan. #}
{% macro revise_files(plan, batch, reader) %}
    {% if not plan.revision %}
        {% do return(plan) %}
    {% endif %}
    {% set file = [dbt_ingest.find_column(plan.columns, '_ingest_file')] %}
    {% set unchanged = "action = 'read' and version = known_version and coalesce(marker = known_marker, true)" %}
    {% set lines -%}
        (select * from {{ batch.relation }} as __batch where {{ dbt_ingest.is_upsert_sql() }})
    {%- endset %}
    {% set plan = dbt_ingest.with_revised_source(plan, lines) %}
    {% set source = dbt_ingest.rows_of_files_sql(reader, lines, unchanged) %}
    {% set stored = dbt_ingest.rows_of_files_sql(reader, plan.target_rows, unchanged) %}
    {% set found = dbt_ingest.pair_keyless(plan, source, stored, file) %}

    {% set unread = dbt_ingest.rows_of_files_sql(reader, plan.target_rows, "action not in ('read', 'remove')") %}
    {% set plan = dict(plan, revision=dict(
        plan.revision,
        changed=dbt_ingest.count_rows(found.changed ~ ' as __changed'),
        left_out=dbt_ingest.count_selected(found.absent),
        purged=dbt_ingest.count_rows(unread ~ ' as __unread'),
        unchanged_files=dbt_ingest.count_rows(reader.files.relation ~ ' where ' ~ unchanged)
    )) %}
    {% set plan = dbt_ingest.decided_revision(plan, found.changed, found.unmatched_source, found.identity) %}

    {% set wanted = dbt_ingest.with_retained_values_sql(plan, batch.accepted, stored, found.identity) %}
    {% do return(dict(plan, revision=dict(plan.revision, wanted=dbt_ingest.bracketed(wanted)))) %}
{% endmacro %}


{# Those of `rows` whose file meets a `condition` on the reader's plan. #}
{% macro rows_of_files_sql(reader, rows, condition) -%}
    (
        select * from {{ rows }} as __rows
        where _ingest_file in (select file from {{ reader.files.relation }} where {{ condition }})
    )
{%- endmacro %}
