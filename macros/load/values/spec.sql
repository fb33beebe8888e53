{#
    The spec: what is to be loaded, and how. It is all that is known without the database.

    name              the model, as dbt selects it
    label             the first word of the result line, such as CDC
    target            the model's relation
    materialization
    settings          each setting of this materialization, checked and with its default
    forced            ingest_force names the model
    refresh           a full refresh is asked for
    replay            ingest_replay names the model
    restate           ingest_restate names the model
    backfill          the range that ingest_backfill asks for, or none
    trial             'empty' or 'sample' in a run with --empty or --sample, or none
    contract          the model has an enforced contract
    predicates        dbt's incremental_predicates, or none
    layout            a fingerprint of the indexes and constraints that the model declares, or none
    code_version      a fingerprint of the model's code and settings
    logic             fingerprints of the code that decides its rows, or none if each load replaces them all
    started_at
    skipped           a trial must leave the model as it is, and so ran no pre-hook
    copied_from       the origin of a clone that became a table for the pre-hooks' sake, or none
    scratch           the scratch tables made so far; any step may add to this list
    clears_scratch    it may drop the scratch tables of other runs, which stops a load that is still running
    overridden        the guards that ingest_force has overridden so far; any step may add to this list
#}
{% macro new_spec(values) %}
    {% set defaults = {
        'name': none,
        'label': none,
        'target': none,
        'materialization': none,
        'settings': {},
        'forced': false,
        'refresh': false,
        'replay': false,
        'restate': false,
        'backfill': none,
        'trial': none,
        'contract': false,
        'predicates': none,
        'layout': none,
        'code_version': none,
        'logic': none,
        'started_at': dbt_ingest.utc_now(),
        'skipped': false,
        'copied_from': none,
        'scratch': [],
        'clears_scratch': false,
        'overridden': []
    } %}
    {% do return(dict(defaults, **values)) %}
{% endmacro %}
