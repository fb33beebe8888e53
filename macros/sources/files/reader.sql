{#
    What the macros that read files hand to each other. The steps of a reading add to it as they go.

    spec
    options           the arguments of `new_files`, as from `checked_file_options`
    renames           the renames of columns, oldest first
    files             what is to be done with each file, as from `plan_files`
    file_types        the columns that the option `types` declares; `read_files` sets it
    survey            a relation of the CSV files and their encodings; `csv_parts` sets it
    layouts           a relation of their delimiters and headers; `csv_parts` sets it
    set_aside         on DuckDB, selects of the CSV records that its reader rejected
    views             on Spark, the views made so far
#}
{% macro new_file_reader(spec, options, renames=[]) %}
    {% do return({
        'spec': spec,
        'options': options,
        'renames': renames,
        'files': none,
        'file_types': [],
        'survey': none,
        'layouts': none,
        'set_aside': [],
        'views': []
    }) %}
{% endmacro %}
