{#
    The engine's reader splits CSV records into values, and forgives every fault. It also counts records, not lines.
    So the lines themselves show which records are malformed, and where each one starts.

    No line holds a CR, so one stands for each delimiter in a line's `marked` text. That keeps the patterns constant.
#}
{% macro marked_line_sql(options) -%}
    {% set escape = options.passed.get('escape') -%}
    {% set text = 'text' -%}
    {% if escape and escape != options.quote -%}
        {% set text = dbt_ingest.replace_pattern_sql('text', dbt_ingest.pattern_literal(escape) ~ '.', 'x') -%}
    {% endif -%}
    replace({{ text }}, delim, chr(13))
{%- endmacro %}


{#
    Patterns for a marked line. A quote counts only in a value that starts with one, as the inch in 5" opens nothing.

    quoted         one value in quotes, after the start of the line or a delimiter
    well_formed    every quoted value ends at its closing quote
    simple         and none holds a delimiter
    open           the line ends inside quotes
#}
{% macro csv_patterns(options) %}
    {% set quote = dbt_ingest.pattern_literal(dbt_ingest.csv_quote(options)) %}
    {% set gap = dbt_ingest.file_hooks().csv_gap_pattern() %}
    {% set pair = quote ~ '[^' ~ quote ~ ']*' ~ quote %}
    {% set quoted = gap ~ '(?:' ~ pair ~ ')+ *' %}
    {% set simple = gap ~ '(?:' ~ quote ~ '[^\\r' ~ quote ~ ']*' ~ quote ~ ')+ *' %}
    {% set pair_and_more = pair ~ '[^\\r' ~ quote ~ ']*' %}
    {% set plain = '(?:' ~ gap ~ '(?:[^\\r ' ~ quote ~ '][^\\r]*)?|' ~ gap.removesuffix('?') ~ ' [^\\r]*)' %}
    {% set closed_values = '(?:(?:' ~ gap ~ '(?:' ~ pair_and_more ~ ')+|' ~ plain ~ ')\\r)*' %}
    {% do return({
        'quoted': '(^|\\r)' ~ quoted,
        'well_formed': dbt_ingest.values_pattern(quoted ~ '|' ~ plain),
        'simple': dbt_ingest.values_pattern(simple ~ '|' ~ plain),
        'open': '^' ~ closed_values ~ gap ~ '(?:' ~ pair_and_more ~ ')*' ~ quote ~ '[^' ~ quote ~ ']*\\z'
    }) %}
{% endmacro %}


{% macro values_pattern(value) %}
    {% do return('^(?:(?:' ~ value ~ ')\\r)*(?:' ~ value ~ ')\\z') %}
{% endmacro %}


{# Files without quoting get a quote that no text holds. #}
{% macro csv_quote(options) %}
    {% do return(options.quote or '\uffff') %}
{% endmacro %}


{# The number of values in marked text that has no quotes, and the number of the last one that is not blank. #}
{% macro csv_width_sql(bare) -%}
    (length({{ bare }}) - length(replace({{ bare }}, chr(13), '')) + 1)
{%- endmacro %}

{% macro csv_used_sql(bare) -%}
    {{ dbt_ingest.csv_width_sql(dbt_ingest.replace_pattern_sql(bare, '\\s+\\z', '')) }}
{%- endmacro %}


{#
    The `lines` (file, delim, line, text), each with:

    position     the number of its record
    continues    1 if it starts inside a quoted value
    is_broken    1 if it has text after a closing quote, or the file ends inside quotes here
    marked       its marked text, with the quotes of a value that spans lines made whole
    bare         that with an x for each quoted value
#}
{% macro csv_lines_sql(options, lines) -%}
    {% set patterns = dbt_ingest.csv_patterns(options) -%}
    {% set quote = dbt_ingest.literal(dbt_ingest.csv_quote(options)) -%}
    {% set in_order = 'partition by file, delim order by line' -%}
    {% set so_far = in_order ~ ' rows unbounded preceding' -%}
    select
        file, delim, line, text, continues, marked,
        sum(1 - continues) over ({{ so_far }}) as position,
        case
            when goes_on = 1 and is_last then 1
            when {{ dbt_ingest.has_pattern_sql('marked', patterns.well_formed) }} then 0
            else 1
        end as is_broken,
        {{ dbt_ingest.replace_pattern_sql('marked', patterns.quoted, '\\1x') }} as bare
    from (
        select
            file, delim, line, text, continues, goes_on, is_last,
            concat(
                case when continues = 1 then {{ quote }} else '' end,
                marked,
                case when goes_on = 1 then {{ quote }} else '' end
            ) as marked
        from (
            select
                *,
                coalesce(lag(goes_on) over ({{ in_order }}), 0) as continues,
                lead(line) over ({{ in_order }}) is null as is_last
            from (
                {#- A line ends inside quotes as the last line that settled it did, but for the flips since. #}
                select *, (flips + coalesce(
                    max(case when opens = stays_open then 2 * line + (flips + opens) % 2 end) over ({{ so_far }}), 0
                )) % 2 as goes_on
                from (
                    select *, sum(opens * (1 - stays_open)) over ({{ so_far }}) as flips
                    from ({{ dbt_ingest.opening_lines_sql(options, lines) }}) as opening
                ) as flipped
            ) as settled
        ) as spanning
    ) as closed
{%- endmacro %}


{# The lines, with whether each ends inside quotes if it starts outside (`opens`) or inside (`stays_open`). #}
{% macro opening_lines_sql(options, lines) -%}
    {% set open = dbt_ingest.csv_patterns(options).open -%}
    {% set quote = dbt_ingest.literal(dbt_ingest.csv_quote(options)) -%}
    select
        *,
        case
            when instr(marked, {{ quote }}) = 0 then 0
            when {{ dbt_ingest.has_pattern_sql('marked', open) }} then 1
            else 0
        end as opens,
        case
            when instr(marked, {{ quote }}) = 0 then 1
            when {{ dbt_ingest.has_pattern_sql('concat(' ~ quote ~ ', marked)', open) }} then 1
            else 0
        end as stays_open
    from (
        select file, delim, line, text, {{ dbt_ingest.marked_line_sql(options) }} as marked
        from {{ lines }} as lines
        where {{ dbt_ingest.is_csv_line_sql(options) }}
    ) as marked_lines
{%- endmacro %}


{# The engine's reader passes over comments. #}
{% macro is_csv_line_sql(options) -%}
    {% if options.passed.get('comment') -%}
        substr(text, 1, 1) <> {{ dbt_ingest.literal(options.passed.comment) }}
    {%- else -%}
        true
    {%- endif %}
{%- endmacro %}
