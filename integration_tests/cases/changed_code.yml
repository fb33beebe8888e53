# What a load does once its code has changed. loads/test_changed_code.py has what counts as a change, and files.
defaults:
  columns: id int, amount int, at_ timestamp
  config: {materialized: incremental_load, unique_key: id, meta: {watermark: at_, audit_every: 0 seconds}}
  check: id, amount
cases:
  new_logic_stops_until_it_is_restated:
    runs:
      - add: &three [[1, 10, "2024-01-01"], [2, 20, "2024-01-02"], [3, 30, "2024-01-03"]]
      - sql: delete from {src} where id = 1
        model: &doubled select id, amount * 2 as amount, at_ from {src}
        fails: "gives other values for 2 stored rows (amount: 2)"
        rows: [[1, 10], [2, 20], [3, 30]]
      - args: &restate [--vars, "{ingest_restate: [{model}]}"]
        says: +0 ~2 -0, 1 kept that the source no longer has (restate)
        rows: [[1, 10], [2, 40], [3, 60]]
      - {add: [[4, 40, "2024-01-04"]], says: +1 ~0 -0, rows: [[1, 10], [2, 40], [3, 60], [4, 80]]}
  a_rewrite_with_the_same_result_goes_on_and_takes_in_what_was_left_out:
    config: {meta: {audit_every: false}}
    model: select * from {src} where id > 1
    runs:
      - add: *three
      - sql: delete from {src} where id = 2
        model: with orders as (select * from {src}) select id, amount + 0 as amount, at_ from orders
        says: +1 ~0 -0
        rows: [[1, 10], [2, 20], [3, 30]]
  a_new_filter_stops_and_its_restating_tells_purged_rows_from_filtered_ones:
    runs:
      - add: *three
      - {sql: "delete from {src} where id = 2", model: "select * from {src} where id > 1", fails: leaves out 1 stored row}
      - {args: *restate, rows: [[2, 20], [3, 30]]}
  a_computed_watermark_covers_the_range_from_its_oldest_row:
    config: {meta: {watermark: seen}}
    model: select id, amount, at_ as seen from {src}
    runs:
      - add: *three
      - sql: delete from {src} where id = 1
        model: select id, amount, at_ as seen from {src} where id < 3
        fails: leaves out 1 stored row
      - {args: *restate, rows: [[1, 10], [2, 20]]}
  a_filter_that_moves_with_the_clock_loses_no_history:
    config: {meta: {on_logic_change: restate}}
    runs:
      - add: *three
      - model: select id, amount * 2 as amount, at_ from {src} where id > 1 or at_ > current_date
        rows: [[1, 10], [2, 40], [3, 60]]
  a_revert_heals_wrong_keys:
    config: {meta: {on_logic_change: restate}}
    model: select id + 100 as id, amount, at_ from {src}
    runs:
      - add: *three
      - {model: "select * from {src}", rows: [[1, 10], [2, 20], [3, 30]]}
  a_revert_heals_a_watermark_that_ran_ahead:
    columns: id int, amount int, at_ int
    config: {meta: {on_logic_change: restate, audit_every: false}}
    model: select id, amount, at_ + 50 as at_ from {src}
    check: id, at_
    runs:
      - add: [[1, 10, 1], [2, 20, 2]]
      - {model: "select * from {src}", rows: [[1, 1], [2, 2]]}
      - {add: [[3, 30, 3]], rows: [[1, 1], [2, 2], [3, 3]]}
  restated_rows_are_judged_by_the_rules_again:
    config: {meta: {on_logic_change: restate, expect: {small: amount between 0 and 25}}}
    runs:
      - {add: *three, quarantined: 1}
      - {model: "select id, amount - 15 as amount, at_ from {src}", rows: [[2, 5], [3, 15]], quarantined: 1}
  a_clock_is_no_difference:
    model: select *, current_timestamp as seen, '{{ invocation_id }}' as run from {src}
    runs:
      - add: *three
      - model: select o.*, current_timestamp as seen, '{{ invocation_id }}' as run from {src} as o
        says: +0 ~0 -0
  a_backfill_does_not_pass_for_the_comparison:
    runs:
      - add: *three
      - model: *doubled
        args: &backfill [--vars, "{ingest_backfill: {from: '2024-01-01', to: '2024-01-02', models: [{model}]}}"]
        rows: [[1, 20], [2, 20], [3, 30]]
      - {model: "select * from {src}", fails: 1 stored row}
  a_child_sees_the_restated_rows:
    config: {meta: {on_logic_change: restate, change_feed: true}}
    others: &sums
      sums:
        config: {materialized: derived_load, meta: {follows: {"{name}": id}}}
        model: select id, sum(amount) as amount from {{ ref('{name}') }} group by id
    runs:
      - add: *three
      - model: select id, amount * 2 as amount, at_ from {src} where id <> 2
        query: select id, amount from {this}_sums
        rows: [[1, 20], [3, 60]]

  a_revert_heals_a_keyless_model:
    config: {unique_key: null, meta: {on_logic_change: restate, change_feed: true}}
    model: select id, amount * 100 as amount, at_ from {src}
    others: *sums
    runs:
      - add: [[1, 10, "2024-01-01"], [2, 20, "2024-01-02"], [3, 30, "2024-01-02"], [4, 40, "2024-01-02"]]
      - sql: delete from {src} where id < 3
        model: select * from {src}
        says: +0 ~2 -0, 2 kept that the source no longer has (restate)
        rows: [[1, 1000], [2, 2000], [3, 30], [4, 40]]
      - {query: "select id, amount from {this}_sums", rows: [[1, 1000], [2, 2000], [3, 30], [4, 40]]}
  a_keyless_model_stops_and_doubles_nothing:
    config: {unique_key: null}
    runs:
      - add: *three
      - {model: *doubled, fails: "(amount: 3)"}
      - {args: *backfill, rows: [[1, 10], [2, 20], [3, 30]]}
      - {model: "select id, amount + 0 as amount, at_ from {src}", says: +0 ~0 -0}
  a_revert_heals_a_join_that_doubled_rows:
    config: {unique_key: null, meta: {on_logic_change: restate}}
    model: select * from {src} union all select * from {src}
    runs:
      - add: *three
      - {model: "select * from {src}", rows: [[1, 10], [2, 20], [3, 30]]}
  a_shifted_watermark_doubles_no_keyless_row:
    columns: id int, amount int, at_ int
    config: {unique_key: null, meta: {on_logic_change: restate}}
    check: id, at_
    runs:
      - add: [[1, 10, 10], [2, 20, 20]]
      - {model: "select id, amount, at_ + 1 as at_ from {src}", rows: [[1, 11], [2, 21]]}
      - {model: "select * from {src}", rows: [[1, 10], [2, 20]]}

  a_change_may_hold_from_now_on:
    config: {unique_key: null, meta: {on_logic_change: keep, lookback: 2 days}}
    runs:
      - add: *three
      - {model: *doubled, add: [[4, 40, "2024-01-03"]], rows: [[1, 10], [2, 20], [3, 30], [4, 80]]}
      - config: {meta: {on_logic_change: fail}}
        add: [[5, 50, "2024-01-09"], [6, 60, null]]
        rows: [[1, 10], [2, 20], [3, 30], [4, 80], [5, 100], [6, 120]]
      - {add: [[7, 70, "2024-01-01"]], message: "+1 ~0 -0, 1 late"}
      - {args: *restate, rows: [[1, 20], [2, 40], [3, 60], [4, 80], [5, 100], [6, 120], [7, 140]]}
  keep_leaves_the_keyed_rows_in_the_window_alone:
    config: {meta: {on_logic_change: keep}}
    runs:
      - add: *three
      - {model: *doubled, says: +0 ~0 -0}
      - sql: update {src} set at_ = '2024-01-04' where id = 1
        rows: [[1, 20], [2, 20], [3, 30]]
  after_keep_no_audit_doubles_rows_whose_watermark_moved:
    columns: id int, amount int, at_ int
    config: {unique_key: null, meta: {on_logic_change: keep}}
    runs:
      - add: [[1, 10, 10], [2, 20, 20]]
      - {model: "select id, amount, at_ - 1 as at_ from {src}", warns: Audits cannot tell, rows: [[1, 10], [2, 20]]}
      - add: [[3, 30, 40]]
      - {add: [[4, 40, 30]], rows: [[1, 10], [2, 20], [3, 30], [4, 40]]}

  a_new_column_is_filled:
    runs:
      - add: *three
      - sql: >-
          delete from {src} where id = 1; update {src} set amount = 21 where id = 2;
          alter table {src} add column currency varchar; update {src} set currency = 'EUR'
        check: id, amount, currency
        rows: [[1, 10, null], [2, 20, EUR], [3, 30, EUR]]
  a_keyless_row_gains_a_column_and_keeps_one_that_left:
    config: {unique_key: null}
    runs:
      - add: *three
      - sql: delete from {src} where id = 1
        add: [[3, 31, "2024-01-03"]]
        model: select id, at_, id * 7 as code from {src}
        check: id, amount, code
        says: +1 ~2 -0
        rows: [[1, 10, null], [2, 20, 14], [3, 30, 21], [3, null, 21]]
  a_column_that_a_backfill_added_is_filled_by_the_next_load:
    config: {unique_key: null}
    runs:
      - add: *three
      - {sql: "alter table {src} add column code int; update {src} set code = id", args: *backfill}
      - {check: "id, code", rows: [[1, 1], [2, 2], [3, 3]]}

  a_revert_heals_a_feed_and_its_deletes:
    columns: &feed id int, amount int, seq int, op varchar, loaded int
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, watermark: loaded}}
    model: select id, amount * 2 as amount, seq, case when seq = 4 then 'D' else op end as op, loaded from {src}
    runs:
      - add: &events [[1, 10, 1, I, 1], [2, 20, 2, I, 2], [3, 30, 3, I, 2], [2, 21, 4, U, 3], [3, 31, 5, U, 3]]
        rows: [[1, 20], [3, 62]]
      - {sql: "delete from {src} where seq = 1", model: "select * from {src} where seq <> 5", fails: leaves out 1}
      - {args: *restate, rows: [[1, 20], [2, 21], [3, 30]]}
      - {says: +0 ~0 -0}
  a_revert_heals_history:
    columns: *feed
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, watermark: loaded, scd_type: 2}}
    model: select id, amount * 2 as amount, seq, op, loaded from {src}
    check: amount, _valid_from, _valid_to
    runs:
      - add: *events
      - {sql: "delete from {src} where seq < 3", model: "select * from {src} where seq <> 5", fails: "(amount: 2)"}
      - args: *restate
        message: 2 kept
        rows: [[20, 1, null], [40, 2, 4], [21, 4, null], [30, 3, null]]
  history_keeps_old_events_and_fills_a_new_column:
    columns: *feed
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, watermark: null, scd_type: 2, on_tie: fail}}
    check: amount, _valid_from
    runs:
      - add: [[1, 10, 1, I, 1], [1, 11, 2, U, 2]]
      - config: {meta: {on_logic_change: keep}}
        model: select id, amount * 2 as amount, seq, op, code from (select *, seq as code from {src}) as e
        add: [[1, 12, 3, U, 3]]
        rows: [[10, 1], [11, 2], [24, 3]]
      - {says: +0 ~0 -0}
      - {args: *restate, check: "amount, code", rows: [[20, 1], [22, 2], [24, 3]]}
  patches_are_restated_and_filled:
    columns: id int, a int, b int, _unchanged varchar, seq int, op varchar, loaded int
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, watermark: loaded}}
    check: id, a, b
    runs:
      - add: [[1, 1, 1, null, 1, I, 1], [1, 2, null, b, 2, U, 2], [2, 5, 5, null, 3, I, 3]]
      - {sql: "alter table {src} add column c int; update {src} set c = seq", check: "id, b, c", rows: [[1, 1, 2], [2, 5, 3]]}
      - {model: "select id, a, b * 10 as b, c, _unchanged, seq, op, loaded from {src}", fails: "(b: 2)"}
      - {args: *restate, rows: [[1, 10, 2], [2, 50, 3]]}

  extracts_are_restated:
    columns: &extracts id int, amount int, day int
    config: &snapshot {materialized: cdc_merge, meta: {snapshot_by: day, watermark: day, scd_type: 2}}
    check: id, amount, _valid_from, _valid_to
    runs:
      - add: [[1, 10, 1], [2, 20, 1], [1, 10, 2], [2, 20, 2], [3, 30, 2], [1, 11, 3], [2, 20, 3], [3, 30, 3]]
      - sql: delete from {src} where day = 1
        model: select id, amount * 2 as amount, day from {src} where id < 3
        fails: "4 stored rows (amount: 4) and leaves out 2"
      - args: *restate
        rows: [[1, 10, 1, 2], [1, 20, 2, 3], [1, 22, 3, null], [2, 20, 1, 2], [2, 40, 2, null]]
  extracts_are_kept:
    columns: *extracts
    config: {materialized: cdc_merge, meta: {snapshot_by: day, watermark: null, scd_type: 2, on_logic_change: keep}}
    check: amount, _valid_from, _valid_to
    runs:
      - add: [[1, 10, 1], [1, 10, 2]]
      - {model: "select id, amount * 2 as amount, day from {src}", says: +0 ~0 -0}
      - {add: [[1, 10, 3]], rows: [[10, 1, 3], [20, 3, null]]}
  extracts_gain_a_column:
    columns: *extracts
    config: *snapshot
    runs:
      - add: [[1, 10, 1], [1, 11, 2]]
      - {sql: "alter table {src} add column code int; update {src} set code = 7", check: "amount, code", rows: [[10, 7], [11, 7]]}
  a_rewind_takes_back_the_extracts_of_bad_code:
    columns: *extracts
    config: {materialized: cdc_merge, meta: {snapshot_by: day, watermark: null, scd_type: 2}}
    check: amount, _valid_from, _valid_to
    runs:
      - add: [[1, 10, 1]]
      - {sql: "update {src} set day = 2", model: "select id, amount * 100 as amount, day from {src}"}
      - {sql: "update {src} set day = 3", model: "select * from {src}", rewind: 2, warns: rewind with ingest_force}
      - {rewind: 2, args: [--vars, "{ingest_force: [{model}]}"], rows: [[10, 1, null]]}
