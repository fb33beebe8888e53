# A derived_load against its whole SELECT.
defaults:
  columns: id int, region varchar, amount int, at_ int
  config: {materialized: incremental_load, unique_key: id, meta: {watermark: at_, change_feed: true}}
cases:
  a_wrong_follows_rebuilds_until_it_is_mended:
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}, audit_every: 1 day, change_feed: true}}
        model: &lowered select lower(region) as region, sum(amount) as amount from {{ ref('{name}') }} group by 1
    runs:
      - add: [[1, North, 10, 1], [2, south, 5, 1]]
      - {add: [[3, south, 1, 2]], about: sums, says: "+1 ~0 -1"}
      - add: [[4, North, 1, 3]]
        about: sums
        warns: with 1 row too many and 1 missing
        query: &totals select region, amount from {this}_sums
        rows: [[north, 11], [south, 6]]
      - add: [[5, south, 1, 4]]
        about: sums
        message: (refresh)
        query: select _load_id from {this}_sums__changes where _ingest_change = 'reset'
        rows: [[4]]
      - others: {sums: {config: {meta: {follows: {"{name}": {region: lower(region)}}}}}}
      - {add: [[6, NORTH, 1, 5]], about: sums, says: "+1 ~0 -1", query: *totals, rows: [[north, 12], [south, 7]]}
  a_rebuild_for_an_audit_renews_the_whole_quarantine:
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}, audit_every: 1 day, expect: {positive: amount > 0}}}
        model: *lowered
    runs:
      - add: [[1, North, -1, 1]]
      - add: [[2, North, 3, 2]]
        query: select region, amount from {this}_sums union all select 'bad', amount from {this}_sums__quarantine
        rows: [[north, 2]]
  a_change_that_may_wait_is_taken_in_once:
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region, "raw.{name}": false}, audit_every: 1 day}}
        model: select region, sum(amount) * (select count(*) from {src}) as amount from {{ ref('{name}') }} group by 1
    runs:
      - add: [[1, north, 10, 1]]
      - {add: [[2, south, 5, 2]], query: *totals, rows: [[north, 10], [south, 10]]}
      - {others: {sums: {config: {meta: {audit_every: 0 seconds}}}}, query: *totals, rows: [[north, 20], [south, 10]]}
      - {about: sums, says: "+0 ~0 -0"}
  only_the_last_digits_of_floats_may_differ:
    columns: id int, region varchar, amount double, at_ int
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}, audit_every: 1 day}}
        model: *lowered
    runs:
      - add: [[1, North, 0.5, 1], [2, west, null, 1]]
      - {add: [[3, North, 0.000000000001, 2]], about: sums, says: "+0 ~0 -0"}
      - {add: [[4, North, 0.001, 3]], about: sums, message: (refresh)}
  a_first_build_verifies_follows:
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": region}, verify_follows: true}}
        model: *lowered
    runs:
      - {add: [[1, North, 10, 1], [2, south, 5, 1]], fails: it would differ from a rebuild}
      - others: {sums: {config: {meta: {follows: {"{name}": {region: lower(region)}}}}}}
        query: *totals
        rows: [[north, 10], [south, 5]]
      - others:
          sums:
            model: select lower(region) as region, sum(amount) over () as amount from {{ ref('{name}') }} o
        fails: after a change to
        query: *totals
        rows: [[north, 10], [south, 5]]
  a_first_build_verifies_each_role_of_a_parent:
    others:
      pairs:
        config: {materialized: derived_load, meta: {follows: {"{name}": id}, verify_follows: true}}
        model: >
          select {name}.id, {name}.amount, boss.region from {{ ref('{name}') }}
          left join {{ ref('{name}') }} as boss on boss.id = {name}.amount
    runs:
      - {add: [[1, north, 2, 1], [2, south, 9, 1]], fails: after a change to}
      - others: {pairs: {config: {meta: {follows: {"{name}": [{id: id}, {amount: id}]}}}}}
        query: select id, region from {this}_pairs
        rows: [[1, south], [2, null]]
