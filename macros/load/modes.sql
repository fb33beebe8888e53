{% macro choose_mode(spec, facts) %}
    {% if spec.backfill %}
        {% do return('backfill') %}
    {% elif not facts.stored.columns %}
        {% do return('initial') %}
    {% elif spec.replay %}
        {% do return('replay') %}
    {% elif spec.refresh %}
        {% do return('refresh') %}
    {% elif facts.prior.rewind is string %}
        {% do return('rewind') %}
    {% elif facts.adopting %}
        {% do return('adopt') %}
    {% endif %}
    {% do return('incremental') %}
{% endmacro %}


{#
    What a mode does. Later steps ask this, and never its name.

    name
    reads       the `window` from the stored watermark, `all` of the source, a `range`, the `quarantine`, or the
                window from a `rewound` point
    live        the watermark moves, the model becomes ready, and absence from the source may mean a delete
    rebuilds    the table is made anew, not merged into
    resets      stored rows give way to the source, which must therefore still have them
    rereads     an event that arrives as it was stored is that event itself, and its present values win
#}
{% macro load_mode(name) %}
    {% set defaults = {
        'name': name,
        'reads': 'all',
        'live': true,
        'rebuilds': false,
        'resets': false,
        'rereads': false
    } %}
    {% set modes = {
        'initial': {'rebuilds': true},
        'incremental': {'reads': 'window'},
        'adopt': {},
        'refresh': {'rebuilds': true, 'resets': true, 'rereads': true},
        'rewind': {'reads': 'rewound', 'resets': true, 'rereads': true},
        'restate': {'rereads': true},
        'backfill': {'reads': 'range', 'live': false, 'rereads': true},
        'replay': {'reads': 'quarantine', 'live': false},
        'full': {'rebuilds': true}
    } %}
    {% do return(dict(defaults, **modes[name])) %}
{% endmacro %}
