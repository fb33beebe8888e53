# Rows that commit behind the window. loads/test_audits.py plays these on a source that counts as large, too.
defaults:
  columns: id int, amount int, at_ timestamp
  config: {materialized: incremental_load, unique_key: id, meta: {watermark: at_, audit_every: 0 seconds}}
  check: id, amount
cases:
  late_rows_are_found:
    runs:
      - add: [[1, 10, "2024-01-01"], [2, 20, "2024-03-01"]]
      - sql: update {src} set amount = 11, at_ = '2024-02-01' where id = 1
        add: [[3, 30, "2024-02-27 12:00:00"]]
        message: "+1 ~1 -0, 2 late by up to 29 days; consider lookback: '29 days'"
        rows: [[1, 11], [2, 20], [3, 30]]
      - {add: [[4, 40, "2024-03-02"], [5, 50, "2024-02-29 22:30:00"]], message: "+2 ~0 -0, 1 late by up to 2 hours"}
      - {says: "+0 ~0 -0"}
  a_late_row_takes_the_place_of_one_that_moved_on:
    runs:
      - add: [[1, 10, "2024-01-01"], [2, 20, "2024-03-01"]]
      - {says: "+0 ~0 -0"}
      - sql: update {src} set amount = 11, at_ = '2024-03-02' where id = 1
        add: [[3, 30, "2024-01-01"]]
        rows: [[1, 11], [2, 20], [3, 30]]
  rows_before_the_initial_watermark_stay_out:
    config: {meta: {initial_watermark: "2024-02-01", lookback: 1 day}}
    model: select * from {src} where {{ dbt_ingest.in_window('at_') }}
    runs:
      - add: [[1, 10, "2024-01-01"], [2, 20, "2024-03-01"]]
      - {add: [[3, 30, "2024-01-31"], [4, 40, "2024-02-01"]], rows: [[2, 20], [4, 40]]}
  a_changed_join_rewrites_no_keyed_row:
    model: &at_todays_rate
      select o.id, o.amount * rate.amount as amount, o.at_ from {src} as o join {src} as rate on rate.id = 0 where o.id > 0
    runs:
      - add: [[0, 1, null], [1, 10, "2024-01-01"], [2, 0, "2024-03-01"]]
      - {sql: "update {src} set amount = 2 where id = 0", add: [[3, 30, "2024-01-01"]], rows: [[1, 10], [2, 0], [3, 60]]}
  a_late_version_revives_no_deleted_row:
    config: {meta: {deleted_when: amount = 0}}
    runs:
      - add: [[1, 10, "2024-01-01"], [1, 0, "2024-01-03"], [2, 20, "2024-01-01"], [3, 30, "2024-03-01"]]
      - sql: delete from {src} where amount = 0
        add: [[1, 11, "2024-01-02"], [2, 0, "2024-01-02"]]
        message: "+0 ~0 -1, 1 late"
        rows: [[3, 30]]
      - {says: "+0 ~0 -0"}
  a_late_bad_row_is_quarantined_once:
    config: {meta: {expect: {positive: amount > 0}}}
    runs:
      - add: [[1, -1, "2024-01-01"], [2, 20, "2024-03-01"]]
      - {add: [[3, -3, "2024-02-01"], [null, 4, "2024-02-01"]], message: "2 quarantined, 2 late", quarantined: 3}
      - {says: "+0 ~0 -0", quarantined: 3, rows: [[2, 20]]}
  a_late_row_outlasts_a_second_read_of_the_window:
    runs:
      - add: [[1, 10, "2024-01-01"], [2, 20, "2024-03-01"]]
      - {add: [[1, 11, null], [3, 30, "2024-02-01"]], rows: [[1, 10], [2, 20], [3, 30]]}
  a_text_watermark_is_audited:
    columns: id int, amount int, at_ varchar
    runs:
      - add: [[1, 10, a], [2, 20, m]]
      - {add: [[3, 30, "it's"]], says: "+1 ~0 -0, 1 late", rows: [[1, 10], [2, 20], [3, 30]]}

  one_wild_number_hides_no_rows:
    config: {unique_key: null, meta: {watermark: id}}
    runs:
      - add: [[1, 10, null], [999999, 0, null]]
      - {add: [[2, 20, null]], message: "consider lookback: 999997", rows: [[1, 10], [2, 20], [999999, 0]]}
  an_audit_doubles_and_rewrites_nothing:
    config: {unique_key: null}
    model: *at_todays_rate
    runs:
      - add: [[0, 1, null], [1, 10, "2024-01-01"], [2, 0, "2024-03-01"]]
      - {sql: "update {src} set amount = 2 where id = 0", add: [[3, 30, "2024-02-01"]], rows: [[1, 10], [2, 0], [3, 60]]}
      - {add: [[4, 40, "2024-01-01"]], message: "+1 ~0 -0, 1 late", rows: [[1, 10], [2, 0], [3, 60], [4, 80]]}
      - {says: "+0 ~0 -0"}
  a_late_twin_is_a_row_of_its_own:
    config: {unique_key: null, meta: {expect: {positive: amount > 0}}}
    runs:
      - add: [[1, 10, "2024-01-01"], [5, -5, "2024-01-01"], [2, 20, "2024-03-01"]]
      - {add: [[1, 10, "2024-01-01"]], rows: [[1, 10], [1, 10], [2, 20]], quarantined: 1}
      - {add: [[5, -5, "2024-01-01"]], quarantined: 2}
      - {sql: "delete from {src} where id = 1", says: "+0 ~0 -0", rows: [[1, 10], [1, 10], [2, 20]]}
  late_rows_that_cannot_be_told_from_changed_ones_stop_the_load:
    config: {unique_key: null}
    runs:
      - add: [[1, 10, "2024-01-01"], [2, 20, "2024-03-01"]]
      - sql: delete from {src} where id = 1
        add: [[3, 30, "2024-01-01"], [4, 40, "2024-01-01"]]
        fails: unclear_late_rows
        rows: [[1, 10], [2, 20]]
      - args: [--vars, "{ingest_backfill: {from: '2024-01-01', to: '2024-01-02', models: [{model}]}}"]
      - {says: "+0 ~0 -0", rows: [[1, 10], [2, 20], [3, 30], [4, 40]]}
  a_late_batch_replaces_its_partition:
    config: {unique_key: null, meta: {replace_by: id}}
    runs:
      - add: [[1, 10, "2024-01-01"], [3, 30, "2024-01-02"], [2, 20, "2024-03-01"]]
      - {sql: "delete from {src} where id = 1", add: [[1, 11, "2024-01-05"]], rows: [[1, 11], [2, 20], [3, 30]]}

  late_events_are_found:
    columns: &feed id int, amount int, seq int, op varchar, loaded int
    config: &cdc {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, watermark: loaded}}
    runs:
      - add: [[1, 10, 1, I, 1], [2, 20, 2, I, 1], [3, 30, 3, I, 1], [3, null, 6, D, 2], [9, 90, 9, I, 9]]
      - sql: delete from {src} where op = 'D'
        add: [[1, null, 4, D, 3], [2, 21, 5, U, 3], [2, 19, 0, U, 3], [3, 31, 5, U, 3], [4, 40, 7, "?", 4], [2, 2, null, U, 4]]
        says: "+0 ~1 -1, 2 quarantined, 4 late by up to 6; consider lookback: 6"
        rows: [[2, 21], [9, 90]]
      - {add: [[4, 40, 7, "?", 5]], says: "+0 ~0 -0", quarantined: 2}
  a_late_truncate_is_found_once:
    columns: *feed
    config: *cdc
    runs:
      - add: [[1, 10, 1, I, 1], [9, 90, 9, I, 9]]
      - {add: [[null, null, 5, T, 2]], message: "1 late", rows: [[9, 90]]}
      - {add: [[2, 20, 2, I, 3], [3, 30, 5, I, 3]], message: "+1 ~0 -0, 1 late", rows: [[3, 30], [9, 90]]}
      - {says: "+0 ~0 -0"}
  a_late_event_takes_its_place_in_history:
    columns: *feed
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, watermark: loaded, scd_type: 2}}
    check: amount, _valid_from, _valid_to
    runs:
      - add: [[1, 10, 1, I, 1], [7, null, 0, T, 1], [1, 13, 3, U, 9]]
      - {add: [[1, 12, 2, U, 2]], message: "1 late", rows: [[10, 1, 2], [12, 2, 3], [13, 3, null]]}
      - {says: "+0 ~0 -0"}
  a_late_event_supplies_what_patches_leave_alone:
    columns: id int, a int, b int, _unchanged varchar, seq int, op varchar, loaded int
    config: *cdc
    check: id, a, b
    runs:
      - add: [[1, 1, 1, null, 1, I, 1], [1, 2, null, b, 2, U, 1], [1, 5, null, b, 5, U, 9]]
      - {says: "+0 ~0 -0"}
      - {add: [[1, null, 3, a, 3, U, 2], [1, 4, null, b, 4, U, 2]], message: "+0 ~1 -0, 1 late", rows: [[1, 5, 3]]}
      - {says: "+0 ~0 -0"}
