{# A post-hook is how projects set policies again after a rebuild, but one for a table does not fit a view. #}
{% macro guard_policies(load, existing) %}
    {% set lost = existing and not (load.rebuild and post_hooks and not load.adopted)
        and adapter.dispatch('ingest_policies', 'dbt_ingest')(existing, load) %}
    {% do dbt_ingest.guard(load, '%s would be replaced, and lose these policies: %s.' % (existing, lost | join(', ')),
        "Set them again in a post_hook, or by hand after a forced run.") if lost %}
{% endmacro %}
