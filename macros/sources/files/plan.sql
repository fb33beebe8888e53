{#
    Compares the listing with the `known` files, and sets `load.files`: a relation with an `action`
    for each file, and the count of each action.

    read      new or changed, or its marker was rewritten
    remove    it vanished, and its marker was rewritten
    lose      it vanished, and its folder has gained a file
    mark      unchanged, but its entry is out of date
    wait      it would be read, but its folder has no marker
    keep      nothing to do
#}
{% macro plan_files(reader, known, replayed=none) %}
    {% set sql -%}
        select
            file, folder, size, version, marker, known_status, known_size, known_version, known_marker, listed,
            case
                when listed and excluded then 'keep'
                when listed and outdated then {{ "case when marker is null then 'wait' else 'read' end"
                    if reader.spec.marker else "'read'" }}
                when listed and (known_status = 'gone' or known_marker is null and marker is not null) then 'mark'
                when listed then 'keep'
                when known_marker <> marker then 'remove'
                when known_status in ('loaded', 'loading')
                    and max(case when listed and known_status is null and not excluded
                    {{- ' and marker is not null' if reader.spec.marker }} then 1 end) over (partition by folder) = 1
                    then 'lose'
                else 'keep'
            end as action
        from ({{ dbt_ingest.compared_files_sql(reader, known, replayed) }}) as compared
    {%- endset %}
    {% set relation = dbt_ingest.stage_file_sql(reader, sql) %}
    {% set conditions = {'replaced': dbt_ingest.replaced_file_sql(), 'listed': 'listed'} %}
    {% for action in ['read', 'remove', 'lose', 'mark', 'wait'] %}
        {% do conditions.update({action: "action = '" ~ action ~ "'"}) %}
    {% endfor %}
    {% set counts = dbt_ingest.tally(relation, conditions) %}
    {# A trial needs the columns and some rows, not every file. #}
    {% do reader.update(files=dict(
        counts,
        relation=relation,
        to_read='(select file, size from ' ~ relation ~ " where action = 'read'"
            ~ (' order by file limit 20' if reader.trial else '') ~ ')'
    )) %}
{% endmacro %}


{# The files whose stored rows, if they have any, give way in this load. #}
{% macro replaced_file_sql() %}
    {% do return("action in ('read', 'remove') and known_status is not null") %}
{% endmacro %}


{% macro compared_files_sql(reader, known, replayed) %}
    {%- set spec = reader.spec %}
    {%- set listing = dbt_ingest.file_reader().listing_sql(reader) %}
    {%- set file = 'coalesce(found.file, known.file)' %}
    {%- set sides -%}
        select
            {{ file }} as file,
            {{ dbt_ingest.replace_pattern_sql(file, '[^/]+$', '') }} as folder,
            {{ dbt_ingest.replace_pattern_sql(file, '([^/]+/){' ~ spec.marker_depth ~ '}[^/]+$', '') }}
                as marker_folder,
            found.file is not null as listed,
            found.size,
            found.version,
            known.status as known_status,
            known.size as known_size,
            known.version as known_version,
            known.marker as known_marker
        from (
            select * from ({{ listing }}) as listing where not {{ dbt_ingest.hidden_file_sql(spec) }}
        ) as found
        full join {{ known }} as known on found.file = known.file
    {%- endset -%}
    select
        sides.*,
        markers.marker,
        {{ dbt_ingest.excluded_file_sql(spec) }} as excluded,
        coalesce(sides.version <> known_version, true) or coalesce(known_marker <> markers.marker, false)
            {{- ' or sides.file in (' ~ replayed ~ ')' if replayed }} as outdated
    from ({{ sides }}) as sides
    left join ({{ dbt_ingest.file_reader().markers_sql(reader, sides) if spec.marker
        else "select '' as folder, " ~ dbt_ingest.typed_literal(none, dbt_ingest.engine().text_type) ~ ' as marker' }}
    ) as markers on sides.marker_folder = markers.folder
{%- endmacro %}


{% macro excluded_file_sql(spec) %}
    {% set patterns = [] %}
    {% for glob in spec.exclude %}
        {% do patterns.append('(^|/)' ~ dbt_ingest.glob_pattern(modules.re.sub('^(\\./)+|/+$', '', glob)) ~ '(/|$)') %}
    {% endfor %}
    {% do return(dbt_ingest.has_pattern_sql('file', patterns | join('|')) if patterns else 'false') %}
{% endmacro %}


{# Writers keep unfinished files, notes and locks under names that start with a dot, an underscore or ~$. #}
{% macro hidden_file_sql(spec) %}
    {% set asked_for = modules.re.search('(^|/)[._]', spec.glob[spec.root | length:]) %}
    {% set patterns = [] if asked_for else ['(^|/)(\\.|~\\$|_[^/=]*/|_[^/]*$)'] %}
    {% if spec.marker %}
        {% do patterns.append('(^|/)' ~ modules.re.escape(spec.marker) ~ '$') %}
    {% endif %}
    {% do return(dbt_ingest.has_pattern_sql('below_root', patterns | join('|')) if patterns else 'false') %}
{% endmacro %}


{# The first few files of the plan that meet `condition`, for a message. #}
{% macro some_files(reader, condition, column='file') %}
    {% set names = dbt_ingest.fetch_rows('select distinct ' ~ column ~ ' as name from ' ~ reader.files.relation
        ~ ' as planned where ' ~ condition ~ ' order by 1 limit 4') | map(attribute='name') | list %}
    {% do return(names[:3] | join(', ') ~ (' and more' if names[3:] else '')) %}
{% endmacro %}
