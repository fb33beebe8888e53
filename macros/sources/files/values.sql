{#
    A reader is what every step of a reading needs to know.

    spec       the load's spec
    options    the arguments of `new_files`, as from `checked_file_options`
    renames    the renames of columns, oldest first
    files      what is to be done with each file, as from `plan_files`
#}
{% macro new_file_reader(spec, options, renames=[]) %}
    {% do return({'spec': spec, 'options': options, 'renames': renames, 'files': none}) %}
{% endmacro %}


{#
    The text files of a load, decoded. Both keys are FROM items.

    lines    each line that is not empty: file, line, text, and a `fault` that is 'encoding', 'long' or NULL
    files    each file, with what the engine needs to read it again
#}
{% macro new_decoded(lines, files) %}
    {% do return({'lines': lines, 'files': files}) %}
{% endmacro %}


{#
    A layout is what the tables in some CSV files or sheets have in common.

    file        the first of those files
    files       a select of them all
    delim       the delimiter
    width       the number of columns
    line        the header's line, or that of the first row if there is no header
    position    the number of that record, where empty lines do not count
    rival       another line that may be the header, or none
    titles      how many lines with text are above the header
#}
{% macro new_layout(row, files) %}
    {% do return({
        'file': row.file,
        'files': files,
        'delim': row.delim,
        'width': row.width | int,
        'line': row.line | int,
        'position': row.position | int,
        'rival': row.rival,
        'titles': row.titles | int
    }) %}
{% endmacro %}


{#
    A part is the records of the files that have one shape. Each format's reader returns a list of parts.

    rows       a select of the records, with their `file`
    fields     their columns, as from `file_field`
    file       one of the files, for messages, or none if the format has no header
    origins    a select of the `line` and `text` for each `file` and `place`, or none if the place is the line

    SQL on one of the rows:

    place      where the record is in its file
    text       the record as text
    error      why it cannot be read, or NULL
    foreign    whether its file may come from where a point groups thousands
#}
{% macro new_part(values) %}
    {% set defaults = {
        'rows': none,
        'fields': [],
        'file': none,
        'origins': none,
        'place': 'null',
        'text': 'null',
        'error': 'null',
        'foreign': 'false'
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}


{#
    A field is a column, with:

    value        the SQL that reads it from a part's rows
    is_typed     SQL for whether the file holds it as a number or a time, so that its spelling is not the writer's
    spellings    in JSON, the keys that are read into it
#}
{% macro file_field(name, value, type=none, is_typed='false', spellings=[]) %}
    {% set column = dbt_ingest.column(name, type or dbt_ingest.engine().text_type) %}
    {% do return(dict(column, value=value, is_typed=is_typed, spellings=spellings)) %}
{% endmacro %}


{% macro renamed_field(field, name, value) %}
    {% do return(dbt_ingest.file_field(name, value, field.type, field.is_typed, field.spellings)) %}
{% endmacro %}
