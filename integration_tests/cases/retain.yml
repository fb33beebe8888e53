# Rows that expire. Their times are days before today, and a shorter `for` stands for time that passes.
defaults:
  columns: id int, amount int, age int, seq int, op varchar
  model: &dated >
    select id, amount, cast({{ dbt_ingest.dateadd_sql('day', '(0 - age)', "cast('" ~ modules.datetime.date.today() ~ "' as date)") }} as date) as day, seq, op
    from {src}
  config: {materialized: incremental_load, unique_key: id, meta: {watermark: seq, audit_every: 1 day, retain: {column: day, for: 90 days}}}
  check: id, amount
cases:
  old_rows_expire_and_stay_out:
    config: {meta: {watermark: day, change_feed: true, expect: {positive: amount > 0}, deleted_when: "op = 'D'"}}
    runs:
      - add: [[1, 10, 100, 1, I], [2, 20, 40, 2, I], [3, 30, 1, 3, I], [4, -1, 100, 4, I], [5, -1, 40, 5, I], [6, 60, 40, 6, D]]
        rows: [[2, 20], [3, 30]]
        quarantined: 1
      - config: &later {meta: {retain: {column: day, for: 30 days}}}
        says: "+0 ~0 -1, 1 expired"
        quarantined: 0
        query: select _ingest_change, id from {this}__changes where _load_id = 2 union all select 'buried', id from {this}__tombstones
        rows: [[delete, 2]]
      - {says: "+0 ~0 -0", query: "select _ingest_change, id from {this}__changes", rows: [[reset, null]]}
      - {args: &backfill [--vars, "{ingest_backfill: {from: '2000-01-01', to: '2999-01-01', models: [{model}]}}"], rows: [[3, 30]]}
      - {args: [--full-refresh], rows: [[3, 30]], quarantined: 0}
  rows_without_a_key_expire:
    config: {unique_key: null}
    runs:
      - {add: &ages [[1, 10, 100, 1, I], [2, 20, 40, 2, I], [3, 30, null, 3, I], [4, 40, 1, 4, I]], rows: [[2, 20], [3, 30], [4, 40]]}
      - {config: *later, add: [[5, 50, 1, 5, I]], says: "+1 ~0 -1, 1 expired", rows: &left [[3, 30], [4, 40], [5, 50]]}
      - {says: "+0 ~0 -0", rows: *left}
  rows_expire_in_a_load_with_nothing_new:
    config: {meta: {change_feed: true}}
    runs:
      - add: *ages
      - {says: "+0 ~0 -0"}
      - sql: update {src} set age = 100 where id = 2; update {this} set day = date '2020-01-01' where id = 2
        says: "+0 ~0 -1, 1 expired"
        query: select rows_deleted, row_count from {schema}._ingest_ledger where relation_name = '{name}' and rows_deleted > 0
        rows: [[1, 2]]
      - {says: "+0 ~0 -0", rows: [[3, 30], [4, 40]]}
  no_guard_stops_over_expired_rows:
    config: {meta: {detect_deletes: true}}
    runs:
      - add: [[1, 10, 40, 1, I], [2, 20, 40, 2, I], [3, 30, 20, 3, I]]
      - {config: *later, says: "+0 ~0 -2, 2 expired"}
      - {config: {meta: {retain: {column: day, for: 9 days}}}, sql: "delete from {src}", rows: []}
  a_refresh_may_lose_what_has_expired:
    config: {unique_key: null}
    runs:
      - add: *ages
      - {says: "+0 ~0 -0"}
      - {says: "+0 ~0 -0"}
      - {says: "+0 ~0 -0"}
      - {config: *later, sql: "delete from {src} where id < 3", args: [--full-refresh], rows: [[3, 30], [4, 40]]}
  an_older_version_does_not_take_the_place_of_an_expired_one:
    runs:
      - {add: &versions [[1, 10, null, 1, I], [2, 20, null, 2, I], [1, 11, 100, 3, U], [2, 21, 40, 4, U], [3, 30, 1, 5, I]], rows: [[2, 21], [3, 30]]}
      - {config: *later, says: "+0 ~0 -1, 1 expired", rows: [[3, 30]]}
      - {sql: "delete from {src} where op = 'U'", says: "+0 ~0 -0"}
      - {add: [[2, 22, 1, 6, U], [3, 31, 50, 7, U]], rows: [[2, 22]]}
  nor_does_an_older_event:
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op}}
    runs:
      - {add: *versions, rows: [[2, 21], [3, 30]]}
      - {config: *later, add: [[null, 0, 100, 6, I]], says: "+0 ~0 -1, 1 expired", rows: [[3, 30]], quarantined: 0}
      - {says: "+0 ~0 -0"}
      - {add: [[null, null, 100, 7, T], [4, 40, 1, 8, I]], rows: [[4, 40]]}
  a_history_loses_its_expired_versions_and_their_events:
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, scd_type: 2}}
    check: &history id, amount, _valid_from, _valid_to
    runs:
      - {add: *versions, rows: [[1, 10, 1, 3], [2, 20, 2, 4], [2, 21, 4, null], [3, 30, 5, null]]}
      - config: *later
        add: [[4, 40, 1, 0, I]]
        message: "+1 ~0 -1, 1 expired, 1 late"
        rows: &aged [[1, 10, 1, 3], [2, 20, 2, 4], [3, 30, 5, null], [4, 40, 0, null]]
      - {says: "+0 ~0 -0", query: &logged "select amount from {this}__events where amount is not null", rows: [[10], [20], [30], [40]]}
      - {says: "+0 ~0 -0"}
      - {args: [--full-refresh], rows: *aged}
  a_history_by_that_time_keeps_nothing_of_them:
    config: {materialized: cdc_merge, meta: {sequence_by: day, operation: op, scd_type: 2}}
    runs:
      - add: [[1, 10, 50, 1, I], [2, 20, 50, 2, I], [2, null, 40, 3, D], [1, 11, 1, 4, U]]
      - {config: *later, rows: [[1, 11]]}
      - {says: "+0 ~0 -0", query: "select id, amount from {this}__events", rows: [[1, 11]]}
  partial_updates_keep_what_they_inherit:
    columns: id int, amount int, age int, seq int, op varchar
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, ignore_null_updates: true}}
    runs:
      - add: [[1, 10, 100, 1, I], [1, null, 1, 2, U], [2, 20, 40, 3, I], [2, 21, null, 4, U], [3, 30, 100, 5, I], [4, 40, 1, 6, I]]
        rows: [[1, 10], [2, 21], [4, 40]]
      - {config: *later, says: "+0 ~0 -1, 1 expired", query: *logged, rows: [[10], [40]]}
      - {says: "+0 ~0 -0"}
      - {add: [[2, 22, null, 7, U], [3, 31, 1, 8, U]], rows: [[1, 10], [3, 31], [4, 40]]}
      - {args: [--full-refresh], rows: [[1, 10], [3, 31], [4, 40]]}
  extracts_lose_their_expired_rows:
    config: {materialized: cdc_merge, meta: {watermark: null, snapshot_by: seq, scd_type: 2}}
    check: *history
    runs:
      - add: [[1, 10, 40, 1, I], [2, 20, 40, 1, I], [3, 30, 1, 1, I], [1, 10, 40, 2, I], [2, 21, 1, 2, I], [3, 30, 1, 2, I]]
      - {config: *later, says: "+0 ~0 -2, 2 expired", rows: [[2, 21, 2, null], [3, 30, 1, null]]}
      - {says: "+0 ~0 -0", query: *logged, rows: [[21], [30]]}
  followers_see_expired_rows_as_deletes:
    config: {meta: {change_feed: true}}
    others:
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": op}}}
        model: select op, sum(amount) as amount from {{ ref('{name}') }} group by op
      child:
        config: {materialized: incremental_load, unique_key: id, meta: {watermark: seq}}
        model: select * from {{ ref('{name}') }}
    runs:
      - add: *ages
      - {config: *later, add: [[4, 41, 1, 5, I]], fails: detect_deletes, query: &sums "select amount from {this}_sums", rows: [[71]]}
      - {others: {child: {config: {meta: {detect_deletes: true}}}}, about: sums, says: "+0 ~0 -0", query: "select id from {this}_child", rows: [[3], [4]]}
  retain_needs_a_time_column_and_a_duration:
    config: {meta: {retain: {column: amount, for: 90 days}}}
    runs:
      - fails: Choose a timestamp or date column
      - {config: {meta: {retain: {column: day, for: 90}}}, fails: "such as {column: paid_at"}
      - {config: {meta: {retain: 90 days}}, fails: "such as {column: paid_at"}
      - {config: {materialized: full_load, meta: {watermark: null, retain: {column: day, for: 90 days}}}, fails: retain has no effect on full_load}
