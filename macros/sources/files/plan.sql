{#
    Compares the listing with the `known` files, and gives each file an action:

    read      new or changed, or its marker was rewritten
    remove    it vanished, and its marker was rewritten
    lose      it vanished, and its folder has gained a file, or a new file elsewhere has its size and time
    mark      unchanged, but its entry is out of date
    wait      it would be read, but its folder has no marker
    pass      it looks like data, but its name starts with an underscore
    keep      nothing to do

    Returns the `relation` of those, a FROM item of the files `to_read`, and the count of each action and of the files
    that are `listed` and `replaced`. `replayed` is a select of the files to read again although they are unchanged.
#}
{% macro plan_files(reader, known, replayed=none) %}
    {% set compared = dbt_ingest.compared_files_sql(reader, known, replayed) %}
    {% set relation = dbt_ingest.stage_file_sql(reader, dbt_ingest.file_actions_sql(compared, reader.options.marker)) %}
    {% set counts = dbt_ingest.tally(relation, {
        'read': "action = 'read'",
        'remove': "action = 'remove'",
        'lose': "action = 'lose'",
        'mark': "action = 'mark'",
        'wait': "action = 'wait'",
        'pass': "action = 'pass'",
        'listed': 'listed',
        'replaced': dbt_ingest.replaced_file_sql()
    }) %}
    {% set to_read -%}
        (
            select file, size from {{ relation }} where action = 'read'
            {%- if reader.spec.trial %}
            {#- A trial needs the columns and some rows, not every file. #}
            order by file limit 20
            {%- endif %}
        )
    {%- endset %}
    {% set files = dict(counts, relation=relation, to_read=to_read) %}
    {% if files['pass'] %}
        {% set message -%}
            {{ dbt_ingest.some_files(files, "action = 'pass'") }} is not loaded, as a name that starts with _ marks a
            writer's own file. Rename it, or leave it out with exclude.
        {%- endset %}
        {% do dbt_ingest.warn(reader.spec.name, message) %}
    {% endif %}
    {% do return(files) %}
{% endmacro %}


{% macro file_actions_sql(compared, needs_marker) -%}
    {% set is_new -%}
        listed and known_status is null and not excluded and not hidden
        {%- if needs_marker %} and marker is not null{% endif %}
    {%- endset -%}
    select
        file, folder, size, version, marker, known_status, known_size, known_version, known_marker, listed,
        case
            when listed and excluded then 'keep'
            when hidden then 'pass'
            {%- if needs_marker %}
            when listed and outdated and marker is null then 'wait'
            {%- endif %}
            when listed and outdated then 'read'
            when listed and (known_status = 'gone' or known_marker is null and marker is not null) then 'mark'
            when listed then 'keep'
            when known_marker <> marker then 'remove'
            when known_status in ('loaded', 'loading') and (
                bool_or({{ is_new }}) over (partition by folder)
                or bool_or({{ is_new }}) over (partition by coalesce(version, known_version))
            ) then 'lose'
            else 'keep'
        end as action
    from ({{ compared }}) as compared
{%- endmacro %}


{# The files whose stored rows, if they have any, give way in this load. #}
{% macro replaced_file_sql() -%}
    action in ('read', 'remove') and known_status is not null
{%- endmacro %}


{% macro compared_files_sql(reader, known, replayed) -%}
    {% set paired = dbt_ingest.paired_files_sql(reader, known) -%}
    select
        paired.*,
        markers.marker,
        {{ dbt_ingest.excluded_file_sql(reader.options) }} as excluded,
        coalesce(paired.version <> known_version, true)
            or coalesce(known_marker <> markers.marker, false)
            {%- if replayed %}
            or paired.file in ({{ replayed }})
            {%- endif %} as outdated
    from ({{ paired }}) as paired
    left join (
        {%- if reader.options.marker %}
        {{ dbt_ingest.file_hooks().markers_sql(reader, paired) }}
        {%- else %}
        select '' as folder, {{ dbt_ingest.typed_literal(none, dbt_ingest.engine().text_type) }} as marker
        {%- endif %}
    ) as markers on paired.marker_folder = markers.folder
{%- endmacro %}


{# Each file that is listed or known, with what either side says of it. #}
{% macro paired_files_sql(reader, known) -%}
    {% set file = 'coalesce(found.file, known.file)' -%}
    {% set below_marker = '([^/]+/){' ~ reader.options.marker_depth ~ '}[^/]+$' -%}
    {% set extension = '\\.(csv|tsv|jsonl|ndjson|parquet|avro|xlsx?|ods)(\\.gz|\\.zst)?$' -%}
    {% set looks_like_data = '(?i)^([^._/][^/]*/)*_[^/]*' ~ extension -%}
    select
        {{ file }} as file,
        {{ dbt_ingest.replace_pattern_sql(file, '[^/]+$', '') }} as folder,
        {{ dbt_ingest.replace_pattern_sql(file, below_marker, '') }} as marker_folder,
        found.file is not null as listed,
        found.hidden is true as hidden,
        found.size,
        found.version,
        known.status as known_status,
        known.size as known_size,
        known.version as known_version,
        known.marker as known_marker
    from (
        select * from (
            select *, {{ dbt_ingest.hidden_file_sql(reader.options) }} as hidden
            from ({{ dbt_ingest.file_hooks().listing_sql(reader) }}) as listing
        ) as listing
        where not hidden or {{ dbt_ingest.has_pattern_sql('below_root', looks_like_data) }}
    ) as found
    full join {{ known }} as known on found.file = known.file
{%- endmacro %}


{% macro excluded_file_sql(options) %}
    {% set patterns = [] %}
    {% for glob in options.exclude %}
        {% set trimmed = modules.re.sub('^(\\./)+|/+$', '', glob) %}
        {% do patterns.append('(^|/)' ~ dbt_ingest.glob_pattern(trimmed) ~ '(/|$)') %}
    {% endfor %}
    {% do return(dbt_ingest.has_any_pattern_sql('file', patterns)) %}
{% endmacro %}


{# Writers keep unfinished files, notes and locks under names that start with a dot, an underscore or ~$. #}
{% macro hidden_file_sql(options) %}
    {% set patterns = [] %}
    {% set glob_asks_for_them = modules.re.search('(^|/)[._]', options.glob[options.root | length:]) %}
    {% if not glob_asks_for_them %}
        {% do patterns.append('(^|/)(\\.|~\\$|_[^/=]*/|_[^/]*$)') %}
    {% endif %}
    {% if options.marker %}
        {% do patterns.append('(^|/)' ~ dbt_ingest.pattern_literal(options.marker) ~ '$') %}
    {% endif %}
    {% do return(dbt_ingest.has_any_pattern_sql('below_root', patterns)) %}
{% endmacro %}


{% macro has_any_pattern_sql(value, patterns) %}
    {% if not patterns %}
        {% do return('false') %}
    {% endif %}
    {% do return(dbt_ingest.has_pattern_sql(value, patterns | join('|'))) %}
{% endmacro %}


{# The first few files of the plan that meet `condition`, for a message. #}
{% macro some_files(files, condition) %}
    {% set sql -%}
        select file as name from {{ files.relation }} as planned
        where {{ condition }}
        order by 1
        limit 4
    {%- endset %}
    {% set names = dbt_ingest.fetch_rows(sql) | map(attribute='name') | list %}
    {% if names | length > 3 %}
        {% do return(names[:3] | join(', ') ~ ' and more') %}
    {% endif %}
    {% do return(names | join(', ')) %}
{% endmacro %}
