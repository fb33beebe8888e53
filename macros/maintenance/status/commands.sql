{# A step that mends a problem: what to do, and then the dbt command with these `words` and further `variables`. #}
{% macro remedy(next_step, words, variables={}) %}
    {% do return({'next_step': dbt_ingest.one_line(next_step), 'command': dbt_ingest.dbt_command(words, variables)}) %}
{% endmacro %}


{% macro build_words(node) %}
    {% do return(['build', '-s', dbt_ingest.sole_selector(node)]) %}
{% endmacro %}


{# A name also selects all of a package or a top folder of that name, which a full refresh must not reach. #}
{% macro sole_selector(node) %}
    {% set name = dbt_ingest.dataset_name(node) %}
    {% for other in graph.nodes.values() if other.unique_id != node.unique_id and name in other.fqn[:2] %}
        {% do return('file:' ~ node.original_file_path.replace('\\', '/').split('/')[-1]) %}
    {% endfor %}
    {% do return(name) %}
{% endmacro %}


{# New rows may wait in a parent, such as a file_load, and reach the model only through it. #}
{% macro build_with_parents_words(node) %}
    {% if node.get('depends_on', {}).get('nodes', []) | select('in', graph.nodes) | list %}
        {% do return(['build', '-s', '+' ~ dbt_ingest.sole_selector(node)]) %}
    {% endif %}
    {% do return(dbt_ingest.build_words(node)) %}
{% endmacro %}


{% macro operation_words(operation, node, arguments={}) %}
    {% set given = dict(arguments, model=dbt_ingest.dataset_name(node)) %}
    {% do return(['run-operation', 'dbt_ingest.' ~ operation, '--args', tojson(given)]) %}
{% endmacro %}


{# A line to paste into a shell. It keeps this run's target, profiles and vars, or it would mend another database. #}
{% macro dbt_command(words, variables={}) %}
    {% set flags_kept = [] %}
    {% if invocation_args_dict.get('target') %}
        {% do flags_kept.extend(['--target', target.name]) %}
    {% endif %}
    {% if invocation_args_dict.get('profile') %}
        {% do flags_kept.extend(['--profile', invocation_args_dict.profile]) %}
    {% endif %}
    {% set profiles_dir = dbt_ingest.unusual_profiles_dir() %}
    {% if profiles_dir %}
        {% do flags_kept.extend(['--profiles-dir', profiles_dir]) %}
    {% endif %}
    {% set all_variables = dict(dbt_ingest.project_command_line_vars(), **variables) %}
    {% if all_variables %}
        {% do flags_kept.extend(['--vars', tojson(all_variables)]) %}
    {% endif %}

    {% set line = ['dbt'] %}
    {% for word in words + flags_kept %}
        {% if modules.re.search('^[\\w.:+/-]+$', word) %}
            {% do line.append(word) %}
        {% else %}
            {% do line.append("'" ~ word.replace("'", "'\\''") ~ "'") %}
        {% endif %}
    {% endfor %}
    {% do return(line | join(' ')) %}
{% endmacro %}


{# The folder of the profiles, unless dbt finds them there by itself. #}
{% macro unusual_profiles_dir() %}
    {% set folder = (invocation_args_dict.get('profiles_dir') or '') | string %}
    {% set usual = ['', '.', invocation_args_dict.get('project_dir') | string, env_var('HOME', '') ~ '/.dbt'] %}
    {% if folder in usual %}
        {% do return(none) %}
    {% endif %}
    {% do return(folder) %}
{% endmacro %}


{# The vars on the command line, less those that ask something of one run. #}
{% macro project_command_line_vars() %}
    {% set requests = ['ingest_force', 'ingest_backfill', 'ingest_replay', 'ingest_restate', 'ingest_trigger_id'] %}
    {% do return(dbt_ingest.json_ready(dbt_ingest.without_keys(dbt_ingest.command_line_vars(), requests))) %}
{% endmacro %}
