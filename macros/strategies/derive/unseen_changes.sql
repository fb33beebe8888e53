{# Why the model's rows may change while no feed says so, or none. Such a model is rebuilt at each load. #}
{% macro unseen_change(spec, inputs, code) %}
    {% if inputs.unfollowed %}
        {% set name = dbt_ingest.dataset_name(inputs.unfollowed[0]) %}
        {% set message -%}
            it reads {{ name }} without following it, so each load rebuilds it. Add it to follows, or give it false
            there to let its changes wait for the next rebuild.
        {%- endset %}
        {% do dbt_ingest.warn(spec.name, message) %}
        {% do return('it reads ' ~ name ~ ' without following it') %}
    {% endif %}

    {% set clock = dbt_ingest.clock_in(code, spec.settings.expect) %}
    {% if clock %}
        {% set message -%}
            its SQL has {{ clock }}, whose value changes while no parent does, so each load rebuilds it. To avoid that,
            move it to a view on this model.
        {%- endset %}
        {% do dbt_ingest.warn(spec.name, message) %}
        {% do return('its SQL has ' ~ clock) %}
    {% endif %}

    {% set table = dbt_ingest.undeclared_input(inputs, code) %}
    {% if table %}
        {% do return('it reads ' ~ table ~ ' without ref or source') %}
    {% elif code.unknown %}
        {% do return('the function ' ~ code.unknown[0] ~ ' may give other results than before') %}
    {% endif %}
    {% set parents = inputs.parents | map(attribute='node') | list %}
    {# A write to a view may reach its table. #}
    {% do return(dbt_ingest.change_by_hook(parents + inputs.views + [graph.nodes[model.unique_id]])) %}
{% endmacro %}


{% macro change_by_hook(nodes) %}
    {% set hooks = dbt_ingest.project_hooks() %}
    {% for node in nodes %}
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


{# The first word in the code, or in an `expect` rule, that depends on the time, the session or chance; or none. #}
{% macro clock_in(code, rules) %}
    {% set keywords = [
        'current_(date|time|timestamp|datetime)', 'localtime(stamp)?', 'sysdate', 'systimestamp',
        'tablesample', 'using sample'
    ] %}
    {% set functions = [
        'now', 'today', 'getdate', 'curdate', 'ago', 'timeofday', '(clock|statement|transaction)_timestamp',
        'get_current_time(stamp)?', 'current_localtime(stamp)?', 'random(_normal)?', 'randn?', 'randstr', 'shuffle',
        'uuid(v[47]|_string|_generate_v[14]\\w*)?', 'gen_random_\\w+', 'generate_uuid', 'nextval',
        'getvariable', 'getenv', 'current_setting'
    ] %}
    {# Without a further argument these take the present time. #}
    {% set defaults = ['unix_timestamp(?= ?\\( ?\\))', 'age(?= ?\\(([^(),]|\\([^()]*\\))*\\))'] %}
    {# A CTE may have such a name before its columns, and a column after its table. #}
    {% set patterns = [
        '(?<![\\w.])(' ~ keywords | join('|') ~ ')\\b',
        '\\b(' ~ (keywords + functions) | join('|') ~ ')(?= ?\\((?![\\w, ]+\\) as ?\\())',
        '\\bsample( (bernoulli|row|system|block))?(?= ?\\( ?[\\d.])',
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
            '([<>]=?|\\bbetween)\\s*' ~ day
        ] %}
        {% set found = modules.re.search('(?i)' ~ patterns | join('|'), code.text ~ '\n' ~ rules_sql) %}
    {% endif %}
    {% if not found %}
        {% do return(none) %}
    {% endif %}
    {% do return(found.group(0)) %}
{% endmacro %}
