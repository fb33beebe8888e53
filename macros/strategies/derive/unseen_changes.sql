{# Why the model's rows may change while no feed says so, or none. Such a model is rebuilt at each load. #}
{% macro unseen_change(spec, inputs, code) %}
    {% if inputs.unfollowed %}
        {% set name = dbt_ingest.dataset_name(inputs.unfollowed[0]) %}
        {% do dbt_ingest.warn(spec.name, 'it reads ' ~ name ~ ' without following it, so each load rebuilds it. Add it'
            ~ ' to follows, or give it false there to let its changes wait for the next rebuild.') %}
        {% do return('it reads ' ~ name ~ ' without following it') %}
    {% endif %}

    {% set clock = dbt_ingest.clock_in(code, spec.settings.expect) %}
    {% if clock %}
        {% do dbt_ingest.warn(spec.name, 'its SQL has ' ~ clock ~ ', whose value changes while no parent does, so each'
            ~ ' load rebuilds it. To avoid that, move it to a view on this model.') %}
        {% do return('its SQL has ' ~ clock) %}
    {% endif %}

    {% set table = dbt_ingest.undeclared_input(inputs, code) %}
    {% if table %}
        {% do return('it reads ' ~ table ~ ' without ref or source') %}
    {% elif code.unknown %}
        {% do return('the function ' ~ code.unknown[0] ~ ' may give other results than before') %}
    {% endif %}

    {% set hooks = dbt_ingest.project_hooks() %}
    {% for node in inputs.parents | map(attribute='node') | list + [graph.nodes[model.unique_id]] %}
        {% if dbt_ingest.own_hooks_may_write(node) %}
            {% do return('a hook of ' ~ node.name ~ ' may write to its rows') %}
        {% endif %}
        {% set writer = dbt_ingest.writer_of(node, hooks) %}
        {% if writer %}
            {% do return('a hook of ' ~ writer ~ ' may write to ' ~ node.name) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{# The first word in the code, or in an `expect` rule, whose value depends on the time or on chance, or none. #}
{% macro clock_in(code, rules) %}
    {% set keywords = [
        'current_(date|time|timestamp|datetime)', 'localtime(stamp)?', 'sysdate', 'systimestamp',
        'tablesample', 'using sample'
    ] %}
    {% set functions = [
        'now', 'today', 'getdate', 'curdate', 'ago', 'timeofday', '(clock|statement|transaction)_timestamp',
        'get_current_time(stamp)?', 'current_localtime(stamp)?', 'random(_normal)?', 'randn?', 'randstr', 'shuffle',
        'uuid(v[47]|_string|_generate_v[14]\\w*)?', 'gen_random_\\w+', 'generate_uuid', 'nextval', 'sample( \\w+)?'
    ] %}
    {# Without a further argument these take the present time. #}
    {% set defaults = ['unix_timestamp(?= ?\\( ?\\))', 'age(?= ?\\(([^(),]|\\([^()]*\\))*\\))'] %}
    {% set patterns = [
        '\\b(' ~ keywords | join('|') ~ ')\\b',
        '\\b(' ~ functions | join('|') ~ ')(?= ?\\()',
        '\\b(' ~ defaults | join('|') ~ ')'
    ] %}
    {% set rules_sql = (rules or {}).values() | join('\n') %}
    {% set found = modules.re.search(patterns | join('|'), code.words ~ ' ; ' ~ dbt_ingest.bare_sql(rules_sql)) %}
    {% if not found %}
        {# PostgreSQL and Spark read these texts as times. #}
        {% set day = "'(now|today|yesterday|tomorrow)'" %}
        {% set patterns = [
            '\\b(date|timestamp\\w*)\\s*\\(?' ~ day,
            day ~ '(::text\\)?)?\\s*(::|as\\s)\\s*(date|time)\\w*',
            '[<>]=?\\s*' ~ day
        ] %}
        {% set found = modules.re.search('(?i)' ~ patterns | join('|'), code.text ~ '\n' ~ rules_sql) %}
    {% endif %}
    {% if not found %}
        {% do return(none) %}
    {% endif %}
    {% do return(found.group(0)) %}
{% endmacro %}


{# A table that the code names with its schema, or a reader of files, which dbt does not know as an input; or none. #}
{% macro undeclared_input(inputs, code) %}
    {# FROM also stands before a column in a few expressions. #}
    {% set passed_over = ['\\b(distinct|(extract|trim|substring|overlay) ?\\([^()]*?) from\\b'] %}
    {% for node in inputs.tables + inputs.views %}
        {% set relation = dbt_ingest.input_relation(node) %}
        {% set name = modules.re.escape((relation.schema ~ '.' ~ relation.identifier) | lower) %}
        {% do passed_over.append('(?<![\\w$.-])([\\w$-]+\\.)*' ~ name ~ '(?![\\w$])') %}
    {% endfor %}
    {% set words = modules.re.sub(passed_over | join('|'), '__known', code.words) %}

    {% for name in modules.re.findall('\\b(?:from|join) \\(*((?:[\\w$-]+\\.)+[\\w$]+)(?![\\w$.]| ?\\()', words) %}
        {# A warehouse may also select from an array in a row, as in `join orders.items`. #}
        {% set qualifier = modules.re.escape(name.split('.')[0]) %}
        {% set is_alias = modules.re.search('(?<![\\w.])' ~ qualifier ~ '(?![\\w.])', words) %}
        {% if not (is_alias and dbt_ingest.engine().distributed) %}
            {% do return(name) %}
        {% endif %}
    {% endfor %}

    {# A source may itself be files, and then `follows` has said what to do about it. #}
    {% if not inputs.tables | selectattr('resource_type', 'eq', 'source') | list %}
        {% if modules.re.search("\\b(from|join) ((read_\\w+|\\w+_scan) ?\\(|'')", words) %}
            {% do return('files') %}
        {% endif %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}
