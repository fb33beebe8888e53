{# The statements in these templates that may change rows, in lower case and without strings, comments or quotes. #}
{% macro hook_statements(templates) %}
    {% set statements = [] %}
    {% for template in templates %}
        {% set sql = dbt_ingest.bare_sql(dbt_ingest.without_jinja(template)) %}
        {# A quote that is left over was escaped, so where the strings end is not known. #}
        {% if sql.count("'") is odd %}
            {% do statements.append('__unknown') %}
        {% endif %}
        {% for statement in sql.split(';') | map('trim') if statement and not dbt_ingest.keeps_rows(statement) %}
            {% do statements.append(statement) %}
        {% endfor %}
    {% endfor %}
    {% do return(statements) %}
{% endmacro %}


{% macro keeps_rows(statement) %}
    {% set alterations = [
        'owner to', 'add (constraint|primary key|unique|foreign key|check)', 'drop constraint', 'cluster',
        '(enable|force) row level', 'replica identity', 'set ?(\\( ?\\w+|tblproperties|options|tags?|comment)',
        '(add|drop) row access policy', 'set (row filter|secure)',
        '(alter|modify)( column)? \\w+ (set (not null|statistics|default|tags?|options|mask(ing)?)|comment)'
    ] %}
    {% set beginnings = [
        'grant', 'revoke', 'analy[sz]e', 'vacuum', '(force )?checkpoint', 'optimize', 'reindex', 'cluster',
        'comment on', 'set', 'reset', 'use', 'begin$', 'commit', 'lock', 'notify', 'install', 'load \\w+$',
        '(create|alter|drop)( unique)? (index|statistics|policy)', 'refresh materialized view', 'alter session',
        'create schema', 'alter default privileges', 'security label', 'create( or replace)? row access policy',
        'copy (\\( ?select .*\\)|[\\w.]+) to',
        'alter (table|view) (if exists )?[\\w.-]+ (' ~ alterations | join('|') ~ ')(?!.*\\busing\\b)'
    ] %}
    {% if modules.re.match('(' ~ beginnings | join('|') ~ ')\\b', statement) %}
        {% do return(true) %}
    {% endif %}
    {% if modules.re.match('(select|with)\\b', statement) %}
        {% do return(dbt_ingest.only_reads(statement)) %}
    {% endif %}
    {% do return(false) %}
{% endmacro %}


{# A function that is not known may be a procedure that writes. #}
{% macro only_reads(sql) %}
    {% set known = [
        'select', 'from', 'join', 'on', 'where', 'as', 'in', 'exists', 'and', 'or', 'not', 'values', 'when', 'then',
        'cast', 'coalesce', 'count', 'sum', 'min', 'max', 'avg', 'now', 'current_timestamp', 'varchar', 'decimal',
        'pg_notify', 'pg_sleep'
    ] %}
    {% if modules.re.search('\\b(insert|update|delete|merge)\\b', sql) %}
        {% do return(false) %}
    {% endif %}
    {% do return(modules.re.findall('(\\w+) ?\\(', sql) | reject('in', known) | list == []) %}
{% endmacro %}


{# The unqualified name of the one table that a statement writes, or none if that is not plain to see. #}
{% macro written_table(statement) %}
    {% set verbs = [
        'insert( or \\w+)? into', 'insert overwrite( table)?', 'update( only)?', 'delete from( only)?', 'merge into',
        'truncate( table)?', 'create( or replace)?( temp| temporary)? (table|view)( if not exists)?'
    ] %}
    {% set pattern = '(' ~ verbs | join('|') ~ ') ([\\w-]+\\.)*(?P<table>\\w+)(?=$|[ (])(?! ,)' %}
    {% set found = modules.re.match(pattern, statement) %}
    {% if not found %}
        {% do return(none) %}
    {% endif %}
    {% do return(found.group('table')) %}
{% endmacro %}


{% macro only_appends(statement) %}
    {% set found = modules.re.match('(?:insert into|create table if not exists) [\\w.-]+(.*)', statement) %}
    {% do return(found is not none and dbt_ingest.only_reads(found.group(1))) %}
{% endmacro %}
