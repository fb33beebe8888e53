{#
    The change feed that the engine keeps for a table, or none if it keeps none in that `format`:

    start            the first version from which every change is on record
    latest           the newest version
    ids              words of which a table that was made anew, and counts its versions again, has none. The first
                     two are stored, and one must still be there at the next load. Empty if the engine has none
    shares_versions  whether other tables' commits add versions too
    rows_sql         a macro of (relation, version) that gives the table as it was then
    changes_after    a macro of (relation, feed, version, resumes). `resumes` says that `version` is already loaded

    `changes_after` gives:

    start            that version, or a later one if the table must be read whole there
    sql              the changes after `start`, with `__ingest_version`, and `__ingest_change` named as in Delta's
                     `_change_type`; none if there is no later version to read
#}
{% macro table_feed(relation, format) %}
    {% do return(adapter.dispatch('ingest_table_feed', 'dbt_ingest')(relation, format)) %}
{% endmacro %}


{% macro default__ingest_table_feed(relation, format) %}
    {% do return(none) %}
{% endmacro %}
