# A derived_load equals a rebuild where its parents' feeds do not tell all, and stays incremental where they do.
defaults:
  columns: id int, region varchar, amount int, seq bigint, op varchar, loaded int
  config: {materialized: cdc_merge, unique_key: id, meta: {sequence_by: seq, operation: op, watermark: loaded, change_feed: true}}
  check: id
cases:
  a_column_leaves_and_returns_between_two_loads_of_the_follower:
    config: {on_schema_change: sync_all_columns}
    others: &sums
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}}}
        model: select region, sum(amount) as amount from {{ ref('{name}') }} group by region
    runs:
      - &first {add: [[1, north, 10, 1, I, 1], [2, south, 5, 2, I, 2]]}
      - {model: "select id, region, seq, op, loaded from {src}", fails: it reads a column that is gone from}
      - sql: delete from {src} where id = 1
        model: select * from {src}
        query: &totals select region, amount from {this}_sums
        rows: [[north, null], [south, 5]]
      - {add: [[3, west, 1, 3, I, 3]], about: sums, message: +1 ~0 -0}
  a_column_that_only_shares_its_name_with_another_may_leave:
    config: {on_schema_change: sync_all_columns}
    others:
      prices:
        config: {materialized: table}
        model: select 7 as amount
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region, "{name}_prices": false}}}
        model: select o.region, p.amount from {{ ref('{name}') }} as o cross join {{ ref('{name}_prices') }} as p
    runs:
      - *first
      - {model: "select id, region, seq, op, loaded from {src}", query: *totals, rows: [[north, 7], [south, 7]]}
  a_hook_under_a_literal_name_is_followed:
    config: {post_hook: "update {{ this.schema }}.{name} set amount = amount + 1 where id = 1"}
    others: *sums
    runs:
      - *first
      - &bumped {add: [[3, west, 1, 3, I, 3]], query: *totals, rows: [[north, 12], [south, 5], [west, 1]]}
  a_hook_after_the_commit_is_followed:
    config: {post_hook: {sql: "UPDATE /* all */ {{ this.render() }} set amount = amount + 1 where id = 1", transaction: false}}
    others: *sums
    runs: [*first, *bumped]
  a_hook_that_writes_as_it_is_rendered_is_followed:
    config: {post_hook: "{% if execute %}{% do run_query('upd' ~ 'ate ' ~ this ~ ' set amount = amount + 1 where id = 1') %}{% endif %}"}
    others: *sums
    runs: [*first, *bumped]
  a_pre_hook_is_followed_also_after_it_is_removed:
    others: *sums
    runs:
      - *first
      - config: {pre_hook: "update {{ this.schema }}.{{ this.name }} set amount = 0 where id = 1"}
        query: *totals
        rows: [[north, 0], [south, 5]]
      - {config: {pre_hook: []}, about: sums, message: (refresh)}
      - {add: [[3, west, 1, 3, I, 3]], about: sums, message: +1 ~0 -0}
  a_hook_of_another_model_is_followed:
    others:
      fixer:
        config: {materialized: table, post_hook: "update {{ ref('{name}') }} set amount = amount + 1 where id = 1"}
        model: select 1 as one
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region, "{name}_fixer": false}}}
        model: select region, sum(amount) as amount from {{ ref('{name}') }} cross join {{ ref('{name}_fixer') }} group by region
    runs: [*first, *bumped]
  a_hook_of_the_follower_acts_on_a_rebuilt_table:
    others:
      sums:
        config: {materialized: derived_load, post_hook: "update {{ this }} set amount = amount * 2 where true", meta: {follows: {"{name}": region}}}
        model: select region, sum(amount) as amount from {{ ref('{name}') }} group by region
    runs:
      - *first
      - {add: [[3, west, 1, 3, I, 3]], query: *totals, rows: [[north, 20], [south, 10], [west, 2]]}
  a_procedure_is_followed:
    engines: [postgres]
    setup: create procedure {src}_bump(t regclass) language plpgsql as $$ begin execute format('update %s set amount = amount + 1 where id = 1', t); end $$
    config: {post_hook: "call raw.{name}_bump('{{ this }}')"}
    others: *sums
    runs: [*first, *bumped]
  a_source_that_is_not_followed_rebuilds_unless_follows_says_false:
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}}}
        model: select region, (select count(*) from {src}) as amount from {{ ref('{name}') }}
    runs:
      - *first
      - {add: [[2, south, 6, 3, U, 3]], query: *totals, rows: [[north, 3], [south, 3]]}
      - others: {sums: {config: {meta: {follows: {"{name}": region, "raw.{name}": false}}}}}
      - {add: [[2, south, 7, 4, U, 4]], query: *totals, rows: [[north, 3], [south, 4]]}
  a_table_that_is_named_without_ref_rebuilds:
    engines: [duckdb, postgres]
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}}}
        model: select region, (select count(*) from raw.{name}) as amount from {{ ref('{name}') }}
    runs:
      - *first
      - {add: [[2, south, 6, 3, U, 3]], query: *totals, rows: [[north, 3], [south, 3]]}
  a_table_after_a_comma_rebuilds:
    engines: [duckdb, postgres]
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}}}
        model: select o.region, count(*) as amount from {{ ref('{name}') }} as o, raw.{name} as s group by 1
    runs:
      - *first
      - {add: [[2, south, 6, 3, U, 3]], query: *totals, rows: [[north, 3], [south, 3]]}
  names_that_look_like_a_clock_or_a_table_are_none:
    engines: [duckdb, postgres]
    others:
      staged:
        config: {materialized: view}
        model: >-
          with sample as (select * from {{ ref('{name}') }}), today (one) as (select 1)
          select o.region, substring(lower(o.region) from o.id) as rest from sample as o, today
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}}}
        model: with sample as (select * from {{ ref('{name}_staged') }}) select region, rest from sample
    runs:
      - *first
      - {add: [[3, west, 2, 3, I, 3]], about: sums, message: +1 ~0 -0}
  a_hook_that_writes_through_a_view_is_followed:
    engines: [postgres]
    others:
      staged:
        config: {materialized: view, post_hook: "update {{ this }} set amount = amount + 1 where id = 1"}
        model: select * from {{ ref('{name}') }}
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}}}
        model: select region, sum(amount) as amount from {{ ref('{name}_staged') }} group by region
    runs: [*first, *bumped]
  a_changed_pre_hook_rebuilds:
    engines: [postgres]
    others:
      sums:
        config: {materialized: derived_load, pre_hook: "set local timezone = 'UTC'", meta: {follows: {"{name}": region}}}
        model: select region, cast(extract(hour from to_timestamp(amount)) as int) as amount from {{ ref('{name}') }}
    runs:
      - *first
      - others: {sums: {config: {pre_hook: "set local timezone = 'Asia/Tokyo'"}}}
        query: *totals
        rows: [[north, 9], [south, 9]]
  a_clock_in_a_view_on_the_way_rebuilds:
    others:
      stamped:
        config: {materialized: view}
        model: select region, current_date as seen_on from {{ ref('{name}') }}
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}}}
        model: select region, seen_on from {{ ref('{name}_stamped') }}
    runs:
      - *first
      - {about: sums, message: +2 ~0 -0 (refresh)}
  a_clock_in_a_comment_or_a_text_is_none:
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}}}
        model: "select region, 'now() today' as note -- isn't current_date\nfrom {{ ref('{name}') }} as o where 1 is distinct from o.amount"
    runs:
      - *first
      - {add: [[3, west, 2, 3, I, 3]], about: sums, message: +1 ~0 -0}
  an_old_row_that_the_select_never_casts_stops_no_later_load:
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}}}
        model: select cast(region as int) as region, sum(amount) as amount from {{ ref('{name}') }} where lower(region) not like 'w%' group by 1
    runs:
      - add: [[1, '7', 10, 1, I, 1], [2, web, 5, 2, I, 1]]
      - {add: [[3, '7', 1, 3, I, 2]], query: *totals, rows: [[7, 11]]}
  a_guard_in_follows_does_not_guard_the_select:
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": {store: "case when region <> 'web' then cast(region as int) end"}}}}
        model: select cast(region as int) as store, sum(amount) as amount from {{ ref('{name}') }} where lower(region) not like 'w%' group by 1
      guarded:
        config: {materialized: derived_load, meta: {follows: {"{name}": {store: "case when region <> 'web' then cast(region as int) end"}}}}
        model: select case when o.region <> 'web' then cast(o.region as int) end as store, sum(amount) as amount from {{ ref('{name}') }} as o group by 1
    runs:
      - add: [[1, '7', 10, 1, I, 1], [2, web, 5, 2, I, 1]]
      - add: [[3, '7', 1, 3, I, 2]]
        query: select store, amount from {this}_sums union all select store, amount from {this}_guarded
        rows: [[7, 11], [7, 11], [null, 5]]
  a_cast_that_every_row_takes_is_followed_by_groups:
    engines: [duckdb, postgres]
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}}}
        model: select cast(region as int) as region, sum(amount) as amount from {{ ref('{name}') }} group by 1
    runs:
      - add: [[1, '7', 10, 1, I, 1], [2, '8', 5, 2, I, 1]]
      - {add: [[3, '07', 1, 3, I, 2]], about: sums, message: +1 ~0 -1, query: *totals, rows: [[7, 11], [8, 5]]}
  a_row_that_would_overflow_or_divide_by_zero_stops_no_load:
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": {region: "cast(60 / amount as int)"}}}}
        model: select cast(60 / amount as int) as region, count(*) as amount from {{ ref('{name}') }} where amount <> 0 group by 1
      small:
        config: {materialized: derived_load, meta: {follows: {"{name}": seq}}}
        model: select cast(seq as int) as seq from {{ ref('{name}') }} where seq < 1000
    runs:
      - *first
      - add: [[3, west, 0, 9000000000, I, 3], [4, west, 5, 4, I, 3]]
        query: select region, amount from {this}_sums union all select seq, 0 from {this}_small
        rows: [[6, 1], [12, 2], [1, 0], [2, 0], [4, 0]]
  a_change_of_one_parent_casts_no_row_of_the_other:
    others:
      stores:
        config: {materialized: full_load, meta: {change_feed: true}}
        model: select 7 as store, max(loaded) as size from {src}
      orders:
        config: {materialized: full_load, meta: {change_feed: true}}
        model: select id, region from {src} where id < 3
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}_orders": id, "{name}_stores": store}}}
        model: >-
          select o.id, o.store, s.size
          from (
            select id, cast(trim(region) as int) as store from {{ ref('{name}_orders') }} where lower(region) not like 'w%'
          ) as o
          left join {{ ref('{name}_stores') }} as s on o.store = s.store
    runs:
      - add: [[1, '7', 10, 1, I, 1], [2, web, 5, 2, I, 1]]
      - {add: [[3, '7', 1, 3, I, 2]], query: "select id, size from {this}_sums", rows: [[1, 2]]}
  a_caseless_column_of_the_model_meets_a_plain_parent:
    engines: [duckdb]
    columns: id int, region varchar collate nocase, amount int, seq bigint, op varchar, loaded int
    others: &bosses
      regions:
        config: {materialized: full_load, meta: {change_feed: true}}
        model: select cast('NORTH' as text) as name, max(loaded) as boss from {src}
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": id, "{name}_regions": {region: name}}}}
        model: select o.id, o.region, r.boss from {{ ref('{name}') }} as o left join {{ ref('{name}_regions') }} as r on o.region = r.name
    runs: &joined
      - add: [[1, north, 10, 1, I, 1], [2, North, 5, 2, I, 1]]
      - {add: [[3, west, 1, 3, I, 2]], query: "select id, boss from {this}_sums", rows: [[1, 2], [2, 2], [3, null]]}
  a_collation_in_the_join_is_followed:
    engines: [duckdb]
    others:
      <<: *bosses
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": id, "{name}_regions": {region: name}}}}
        model: select o.id, o.region, r.boss from {{ ref('{name}') }} as o left join {{ ref('{name}_regions') }} as r on o.region = r.name collate nocase
    runs: *joined
  a_parent_without_accents_is_followed:
    engines: [duckdb]
    others:
      <<: *bosses
      regions:
        config: {materialized: full_load, meta: {change_feed: true}}
        model: select 'nörth' collate noaccent.nocase as name, max(loaded) as boss from {src}
    runs: *joined
  a_nondeterministic_collation_is_followed:
    engines: [postgres]
    setup: create collation {src}_ci (provider = icu, locale = 'und-u-ks-level2', deterministic = false)
    others:
      <<: *bosses
      regions:
        config: {materialized: full_load, meta: {change_feed: true}}
        model: select cast('NORTH' as text) collate raw.{name}_ci as name, max(loaded) as boss from {src}
    runs: *joined
  a_citext_join_is_followed_into_a_plain_column:
    engines: [postgres]
    setup: create extension if not exists citext
    model: select id, cast(region as citext) as region, seq, op, loaded from {src}
    others:
      regions: &citext
        config: {materialized: full_load, meta: {change_feed: true}}
        model: select cast('NORTH' as citext) as name, max(loaded) as boss from {src}
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": id, "{name}_regions": {region: name}}}}
        model: select o.id, cast(o.region as text) as region, r.boss from {{ ref('{name}') }} as o left join {{ ref('{name}_regions') }} as r on o.region = r.name
    runs: *joined
  citext_on_both_sides_is_followed_by_groups:
    engines: [postgres]
    setup: create extension if not exists citext
    model: select id, cast(region as citext) as region, seq, op, loaded from {src}
    others: {<<: *bosses, regions: *citext}
    runs:
      - add: [[1, north, 10, 1, I, 1], [2, North, 5, 2, I, 1], [3, west, 1, 3, I, 1]]
      - add: [[4, east, 1, 4, I, 2]]
        about: sums
        message: +3 ~0 -2
        query: select id, boss from {this}_sums
        rows: [[1, 2], [2, 2], [3, null], [4, null]]
  quarantined_rows_leave_by_either_set_of_columns:
    others:
      limits:
        config: {materialized: full_load, meta: {change_feed: true}}
        model: select cast('south' as {{ dbt.type_string() }}) as region, max(loaded) as bonus from {src}
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": id, "{name}_limits": region}, expect: {positive: amount > 0}}}
        model: select o.id, o.region, o.amount + coalesce(l.bonus, 0) as amount from {{ ref('{name}') }} as o left join {{ ref('{name}_limits') }} as l on o.region = l.region
    runs:
      - add: [[1, north, -1, 1, I, 1], [2, south, -1, 2, I, 1], [3, west, -1, 3, I, 1], [4, east, 1, 4, I, 1]]
      - add: [[1, north, 1, 5, U, 2]]
        about: sums
        message: +2 ~0 -0
        query: select id from {this}_sums__quarantine
        rows: [[3]]
  the_filter_on_text_groups_reaches_below_a_window:
    engines: [duckdb, postgres]
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}}}
        model: select region, sum(cast(op as int)) over (partition by region) as amount from {{ ref('{name}') }}
    config: {materialized: incremental_load, meta: {sequence_by: null, operation: null}}
    runs:
      - add: [[1, a, 0, 1, '1', 1], [2, m, 0, 2, '2', 1], [3, z, 0, 3, '3', 2]]
      # The load would fail if it evaluated the row of the untouched group.
      - sql: update {this} set op = 'no number' where region = 'm'
        add: [[4, a, 0, 4, '4', 3], [5, z, 0, 5, '5', 3]]
        query: *totals
        rows: [[a, 5], [a, 5], [m, 2], [z, 8], [z, 8]]
