{# A hook's template, and the source of each of the user's macros that it calls, however indirectly. #}
{% macro with_called_macros(hook) %}
    {% set templates = [hook] %}
    {# The list grows while it is walked. #}
    {% for template in templates %}
        {% for tag in dbt_ingest.jinja_pieces(template)[1::2] %}
            {% for name in dbt_ingest.jinja_calls(tag) %}
                {% set code = dbt_ingest.user_macro_code(name) %}
                {% if code and code not in templates %}
                    {% do templates.append(code) %}
                {% endif %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return(templates) %}
{% endmacro %}


{# A template's texts and tags, in turns. #}
{% macro jinja_pieces(template) %}
    {% do return(modules.re.split('(?s)([{][#].*?[#][}]|[{][%].*?[%][}]|[{][{].*?[}][}])', template)) %}
{% endmacro %}


{# What a Jinja tag calls, apart from filters and the functions that write no model's rows. #}
{% macro jinja_calls(tag) %}
    {% set harmless = [
        'if', 'elif', 'in', 'not', 'and', 'or', 'ref', 'source', 'var', 'env_var', 'log', 'print', 'statement',
        'is_incremental', 'should_full_refresh', 'adapter\\.quote', 'adapter\\.commit', 'dbt\\.current_timestamp',
        'dbt_ingest\\.(mark_ready|compact|require_ready|check_ready)',
        '.*\\.(get|items|join|lower|upper|render|include|strftime)'
    ] %}
    {% set code = modules.re.sub('\'[^\']*\'|"[^"]*"|\\|\\s*\\w+', ' ', tag) %}
    {% set calls = [] %}
    {% for name in modules.re.findall('([\\w.]+)\\s*\\(', code) %}
        {% if not modules.re.fullmatch(harmless | join('|'), name) %}
            {% do calls.append(name) %}
        {% endif %}
    {% endfor %}
    {% do return(calls) %}
{% endmacro %}


{# The source of the macro that is called as `name`, or none if it is not one of the user's. #}
{% macro user_macro_code(name) %}
    {% set package, _, macro_name = name.rpartition('.') %}
    {% set macros = context.get(package) if package else context %}
    {% if macros is not mapping or not macros.get(macro_name) or not macros[macro_name].macro %}
        {% do return(none) %}
    {% endif %}
    {% set found = macros[macro_name].macro %}
    {% if found.package_name in ('dbt', 'dbt_ingest', 'dbt_' ~ adapter.type()) %}
        {% do return(none) %}
    {% endif %}
    {% do return(found.macro_sql) %}
{% endmacro %}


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


{% macro without_jinja(template) %}
    {# The text of a set block is judged where it stands, so running it adds nothing. #}
    {% set blocks = modules.re.findall('[{][%]-?\\s*set\\s+(\\w+)\\s*-?[%][}]', template) %}
    {% set template = modules.re.sub('run_query\\(\\s*(' ~ blocks | join('|') ~ ')\\s*\\)', 'log()', template) %}
    {% set pieces = [] %}
    {% for piece in dbt_ingest.jinja_pieces(template) %}
        {% if loop.index is odd %}
            {% do pieces.append(piece) %}
        {% elif piece[1] != '#' %}
            {% do pieces.append(dbt_ingest.jinja_stand_in(piece)) %}
        {% endif %}
    {% endfor %}
    {% do return(pieces | join) %}
{% endmacro %}


{#
    The SQL that is read in place of a tag. A branch, a loop or a macro ends the statement, so that what follows
    is judged as a statement of its own. `__unknown` and `__value` are no statement that is known to keep rows.
#}
{% macro jinja_stand_in(tag) %}
    {% set calls = dbt_ingest.jinja_calls(tag) %}
    {% for name in calls if not dbt_ingest.user_macro_code(name) %}
        {% do return('; __unknown ;') %}
    {% endfor %}
    {% set expression = tag[2:-2] | trim('-') | trim %}
    {% set named = modules.re.fullmatch('(ref|source)\\(.*[\'"](\\w+)[\'"]\\s*\\)', expression) %}
    {% if tag[1] == '%' or calls or modules.re.match('(dbt_ingest\\.\\w+|log|print)\\s*\\(', expression) %}
        {% do return(';') %}
    {% elif expression in ('this', 'this.identifier', 'this.name', 'this.table') %}
        {% do return('__this') %}
    {% elif named and '~' not in expression %}
        {% do return(named.group(2)) %}
    {% endif %}
    {% do return('__value') %}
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
    {% do return(modules.re.match('(select|with)\\b', statement) is not none and dbt_ingest.only_reads(statement)) %}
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
