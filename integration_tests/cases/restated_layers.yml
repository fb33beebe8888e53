# Changed code together with parents, retain and valid_from.
defaults:
  columns: id int, amount int, seq int
  config: {materialized: incremental_load, unique_key: id, meta: {watermark: seq, audit_every: 1 day}}
  check: id, amount
cases:
  a_restated_parent_that_also_gains_a_column_heals_its_child:
    model: &bad select id, amount * 100 as amount, seq from {src}
    others:
      silver: &keyed
        config: {materialized: incremental_load, unique_key: id, meta: {watermark: seq, audit_every: 1 day}}
        model: &all select * from {{ ref('{name}') }}
    runs:
      - add: &three [[1, 10, 1], [2, 20, 2], [3, 30, 3]]
      - model: &wider select id, amount, seq, id + 1 as extra from {src}
        config: &restating {meta: {on_logic_change: restate}}
        query: &silver select id, amount from {this}_silver
        rows: &right [[1, 10], [2, 20], [3, 30]]
      - {about: silver, says: &idle "+0 ~0 -0", query: *silver, rows: *right}
  a_restated_parent_that_also_gains_a_column_heals_a_history:
    model: *bad
    others:
      silver: &history
        config: {materialized: cdc_merge, unique_key: id, meta: {sequence_by: seq, watermark: seq, scd_type: 2}}
        model: select *, 'U' as _operation from {{ ref('{name}') }}
    runs:
      - add: *three
      - {model: *wider, config: *restating, query: *silver, rows: *right}
  a_new_column_loses_no_row_under_detect_deletes:
    config: {meta: {detect_deletes: true}}
    runs:
      - add: [[1, 10, 1], [2, 20, 2], [3, 30, 9]]
      - sql: update {src} set amount = 11, seq = 5 where id = 1; alter table {src} add column extra int default 7
        rows: [[1, 11], [2, 20], [3, 30]]
  keep_loses_no_keyless_row_under_detect_deletes:
    config: {meta: {detect_deletes: true}}
    others:
      silver:
        config: {materialized: incremental_load, meta: {watermark: seq, detect_deletes: true, on_logic_change: keep}}
        model: *all
    runs:
      - add: *three
      - add: [[4, 40, 4], [5, 50, 5], [6, 60, 6]]
        others: {silver: {model: &doubled "select id, amount * 2 as amount, seq from {{ ref('{name}') }}"}}
        query: *silver
        rows: [[1, 10], [2, 20], [3, 30], [4, 80], [5, 100], [6, 120]]
      - {sql: "delete from {src} where id in (2, 5)", query: *silver, rows: [[1, 10], [3, 30], [4, 80], [6, 120]]}
      - {about: silver, says: *idle}
  keep_holds_keyed_rows_under_detect_deletes:
    config: {meta: {detect_deletes: true}}
    others:
      silver:
        config: {materialized: incremental_load, unique_key: id, meta: {watermark: seq, detect_deletes: true, on_logic_change: keep}}
        model: *all
    runs:
      - add: *three
      - {add: [[4, 40, 4]], others: {silver: {model: *doubled}}, query: *silver, rows: [[1, 10], [2, 20], [3, 30], [4, 80]]}
      - {sql: "delete from {src} where id = 2", query: *silver, rows: [[1, 10], [3, 30], [4, 80]]}
  a_history_of_a_table_that_is_updated_in_place_survives_an_edit:
    config: {materialized: cdc_merge, meta: {sequence_by: version, watermark: version, scd_type: 2}}
    model: select id, amount, seq as version, 'U' as _operation from {src}
    runs:
      - add: *three
      - {sql: "update {src} set amount = 21, seq = 4 where id = 2", rows: &versions [[1, 10], [2, 20], [2, 21], [3, 30]]}
      - {model: "select id, amount + 0 as amount, seq as version, 'U' as _operation from {src}", rows: *versions}
  a_history_of_a_table_that_is_updated_in_place_survives_a_restating:
    config: {materialized: cdc_merge, meta: {sequence_by: version, watermark: version, scd_type: 2}}
    model: select id, amount, seq as version, 'U' as _operation from {src}
    runs:
      - add: *three
      - {sql: "update {src} set amount = 21, seq = 4 where id = 2"}
      - model: select id, amount * 2 as amount, seq as version, 'U' as _operation from {src}
        config: *restating
        rows: [[1, 20], [2, 20], [2, 42], [3, 60]]
  a_harmless_edit_of_a_parent_stops_no_history:
    others: {silver: *history}
    runs:
      - add: *three
      - sql: update {src} set amount = 21, seq = 4 where id = 2
        model: &harmless select id, amount + 0 as amount, seq from {src}
        query: *silver
        rows: *versions
  a_parents_new_column_stops_no_history:
    others: {silver: *history}
    runs:
      - add: *three
      - sql: update {src} set amount = 21, seq = 4 where id = 2
      - {sql: "alter table {src} add column extra int default 7", query: "select amount, extra from {this}_silver", rows: [[10, 7], [20, null], [21, 7], [30, 7]]}
  a_parents_new_column_rewrites_no_child:
    setup: create table {src}_rate as select 1 as rate
    others:
      silver: {<<: *keyed, model: "select id, amount * (select rate from raw.{name}_rate) as amount, seq from {{ ref('{name}') }}"}
    runs:
      - add: *three
      - {sql: "update {src}_rate set rate = 2; alter table {src} add column extra int default 7", query: "select id, amount from {this}_silver where id < 3", rows: [[1, 10], [2, 20]]}
  a_restated_parent_heals_a_keyless_child:
    model: *bad
    others:
      silver: &keyless {config: {materialized: incremental_load, meta: {watermark: seq, audit_every: 1 day}}, model: *all}
    runs:
      - add: *three
      - {model: &good "select * from {src}", config: *restating, query: *silver, rows: *right}
  restating_both_heals_a_keyless_child:
    model: *bad
    others: {silver: *keyless}
    runs:
      - add: *three
      - {model: *good, args: [--vars, "{ingest_restate: [ {model}, {model}_silver]}"], query: *silver, rows: *right}
  a_restated_parent_heals_a_child_that_keeps_deleted_rows:
    model: *bad
    config: {meta: {detect_deletes: true}}
    others:
      silver:
        config: {materialized: incremental_load, unique_key: id, meta: {watermark: seq, detect_deletes: false}}
        model: *all
    runs:
      - add: *three
      - sql: delete from {src} where id = 2
      - {model: *good, config: *restating, query: *silver, rows: [[1, 10], [2, 2000], [3, 30]]}
  a_new_filter_stops_a_child_that_follows_deletes:
    others:
      silver: &follower
        config: {materialized: incremental_load, unique_key: id, meta: {watermark: seq, detect_deletes: true, change_feed: true}}
        model: *all
    runs:
      - add: *three
      - others: {silver: {model: &filtered "select * from {{ ref('{name}') }} where id <> 2"}}
        fails: leaves out 1 stored row
        query: *silver
        rows: *right
      - {others: {silver: {config: *restating}}, query: *silver, rows: [[1, 10], [3, 30]]}
  an_edit_and_a_delete_at_once_pass_through_a_chain:
    config: {meta: {detect_deletes: true}}
    others:
      staged: {config: {materialized: view}, model: *all}
      silver: {<<: *follower, model: "select * from {{ ref('{name}_staged') }}"}
      gold: &gold
        config: {materialized: derived_load, meta: {follows: {"{name}_silver": id}}}
        model: select id, sum(amount) as amount from {{ ref('{name}_silver') }} group by 1
    runs:
      - add: *three
      - sql: delete from {src} where id = 2
        others: {staged: {model: "select id, amount + 0 as amount, seq from {{ ref('{name}') }}"}}
        query: &in_gold select id, amount from {this}_gold
        rows: [[1, 10], [3, 30]]
      - {others: {staged: {model: *doubled}}, fails: "amount: 2"}
      - {others: {silver: {config: *restating}}, query: *in_gold, rows: [[1, 20], [3, 60]]}
      - {about: silver, says: *idle}
  a_keyless_follower_tells_its_feed:
    config: {meta: {detect_deletes: true}}
    others:
      silver: {config: {materialized: incremental_load, meta: {watermark: seq, detect_deletes: true, change_feed: true}}, model: *all}
      gold: *gold
    runs:
      - add: *three
      - sql: delete from {src} where id = 2
        add: [[4, 40, 4]]
        others: {silver: {model: "select id, amount + 0 as amount, seq from {{ ref('{name}') }}"}}
        query: *in_gold
        rows: [[1, 10], [3, 30], [4, 40]]
      - {others: {silver: {model: *doubled, config: *restating}}, query: *in_gold, rows: [[1, 20], [3, 60], [4, 80]]}
      - {about: silver, says: *idle}
  a_restated_parent_heals_a_chain:
    model: *bad
    config: {unique_key: null}
    others:
      staged: {config: {materialized: view}, model: *all}
      silver: {<<: *history, model: "select *, 'U' as _operation from {{ ref('{name}_staged') }}"}
      gold: {<<: *keyed, model: "select id, amount, _valid_from as seq from {{ ref('{name}_silver') }}"}
    runs:
      - add: *three
      - {model: *good, config: *restating, query: *in_gold, rows: *right}
      - {about: gold, says: *idle}
  a_refreshed_parent_stops_no_keyless_child_with_a_clock:
    others:
      silver: {<<: *keyless, model: "select *, '{{ invocation_id }}' as run from {{ ref('{name}') }}", config: {materialized: incremental_load, full_refresh: false, meta: {watermark: seq, ignore_changes: run}}}
    runs:
      - add: *three
      - {args: [--full-refresh], query: *silver, rows: *right}
  a_rename_and_a_restating_at_once_reach_a_child:
    model: *bad
    others:
      silver: {<<: *keyed}
    runs:
      - add: *three
      - model: select id, amount as total, seq from {src}
        config: {meta: {on_logic_change: restate, renamed_columns: {amount: total}}}
        others: {silver: {config: {meta: {renamed_columns: {amount: total}}}}}
        query: select id, total from {this}_silver
        rows: *right
  retain_and_restating_keyed: &retained
    columns: id int, amount int, seq int, day date, op varchar
    config: {meta: {change_feed: true, retain: {column: day, for: 90 days}}}
    model: select id, amount * 100 as amount, seq, case when id = 3 then day - 500 else day end as day, op from {src}
    runs:
      - sql: insert into {src} values (1, 10, 1, current_date - 100, 'U'), (2, 20, 2, current_date - 40, 'U'), (3, 30, 3, current_date - 2, 'U'), (4, 40, 4, current_date - 1, 'U')
        rows: [[2, 2000], [4, 4000]]
      - model: *good
        config: {meta: {on_logic_change: restate, retain: {column: day, for: 30 days}}}
        rows: &young [[3, 30], [4, 40]]
      - {says: *idle, rows: *young}
      - {model: "select id, amount + 0 as amount, seq, day, op from {src}", config: {meta: {on_logic_change: fail}}, says: *idle, rows: *young}
      - {model: "select *, 1 as extra from {src}", rows: *young}
  retain_and_restating_keyless:
    <<: *retained
    config: {unique_key: null, meta: {change_feed: true, retain: {column: day, for: 90 days}}}
  retain_and_restating_history:
    <<: *retained
    config: {materialized: cdc_merge, meta: {operation: op, sequence_by: seq, scd_type: 2, change_feed: true, retain: {column: day, for: 90 days}}}
  retain_and_restating_extracts:
    <<: *retained
    config: {materialized: cdc_merge, meta: {watermark: null, snapshot_by: seq, scd_type: 2, max_shrink: 1, retain: {column: day, for: 90 days}}}
  valid_from_is_restated:
    columns: id int, amount int, at_ timestamp, seen timestamp
    config: {materialized: cdc_merge, meta: {watermark: null, snapshot_by: seen, scd_type: 2, valid_from: at_, change_feed: true}}
    check: amount, cast(extract(day from _valid_from) as int), cast(extract(day from _valid_to) as int)
    model: select id, amount, at_ - interval '1' day as at_, seen from {src}
    runs:
      - add: [[1, 10, "2024-01-03", "2024-01-05"], [1, 11, "2024-01-07", "2024-01-09"]]
      - {model: *good, fails: "at_: 2"}
      - {config: *restating, rows: &dated [[10, 3, 7], [11, 7, null]]}
      - {says: *idle}
      - {model: "select *, 1 as extra from {src}", rows: *dated}
  a_child_of_extracts_that_come_and_go_is_restated:
    config: {unique_key: null, meta: {retain: null, replace_by: id, max_shrink: 1}}
    columns: id int, k int, amount int, seq int
    others:
      silver:
        config: {materialized: cdc_merge, unique_key: k, meta: {snapshot_by: seq, scd_type: 2}}
        model: select k, amount, seq from {{ ref('{name}') }}
    runs:
      - add: [[0, 1, 10, 1], [0, 2, 20, 1], [0, 3, 30, 1]]
      - sql: delete from {src}
        add: [[0, 1, 11, 2], [0, 2, 20, 2], [0, 3, 30, 2]]
        others: {silver: {model: "select k, amount + 0 as amount, seq from {{ ref('{name}') }}"}}
        query: select k, amount from {this}_silver
        rows: [[1, 10], [1, 11], [2, 20], [3, 30]]
  a_new_filter_is_restated_after_a_parents_refresh:
    others: {silver: {<<: *keyed, config: {materialized: incremental_load, unique_key: id, full_refresh: false, meta: {watermark: seq}}}}
    runs:
      - add: *three
      - {args: [--full-refresh], others: {silver: {model: *filtered, config: *restating}}, query: *silver, rows: [[1, 10], [3, 30]]}
  a_kept_keyless_child_outlasts_a_parents_refresh:
    others: {silver: {<<: *keyless, config: {materialized: incremental_load, full_refresh: false, meta: {watermark: seq, on_logic_change: keep}}}}
    runs:
      - add: *three
      - {args: [--full-refresh], add: [[4, 40, 4]], others: {silver: {model: *doubled}}, query: *silver, rows: [[1, 10], [2, 20], [3, 30], [4, 80]]}
  a_keyless_log_of_versions_survives_a_restating:
    config: {unique_key: null}
    runs:
      - add: *three
      - {sql: "update {src} set amount = 21, seq = 4 where id = 2"}
      - {model: *bad, config: *restating, rows: [[1, 1000], [2, 20], [2, 2100], [3, 3000]]}
  a_restating_keeps_rows_that_the_source_purged_out_of_order:
    model: select id, amount, seq as version from {src}
    config: {meta: {watermark: version, detect_deletes: false}}
    runs:
      - add: *three
      - {sql: "delete from {src} where id = 2"}
      - {model: "select id, amount * 2 as amount, seq as version from {src}", config: *restating, rows: [[1, 20], [2, 20], [3, 60]]}
  a_history_with_a_computed_version_survives_a_restating:
    config: {materialized: cdc_merge, meta: {sequence_by: version, watermark: version, scd_type: 2}}
    model: select id, amount, seq * 10 as version, 'U' as _operation from {src}
    runs:
      - add: *three
      - {sql: "update {src} set amount = 21, seq = 4 where id = 2"}
      - model: select id, amount * 2 as amount, seq * 10 as version, 'U' as _operation from {src}
        config: *restating
        rows: [[1, 20], [2, 20], [2, 42], [3, 60]]
  a_parent_whose_watermark_is_restated_stops_its_child:
    model: select id, amount * 100 as amount, seq + 100 as seq from {src}
    others: {silver: *keyed}
    runs:
      - add: *three
      - {model: *good, config: *restating, fails: detect_deletes}
      - {others: {silver: {config: {meta: {detect_deletes: true}}}}, query: *silver, rows: *right}
      - {add: [[4, 40, 4]], query: *silver, rows: [[1, 10], [2, 20], [3, 30], [4, 40]]}
  a_restated_parent_lets_no_edit_of_its_child_slip_through:
    model: *bad
    others: {silver: *keyed}
    runs:
      - add: *three
      - {model: *good, config: *restating, others: {silver: {model: *doubled}}, fails: on_logic_change}
      - {others: {silver: {model: *all}}, query: *silver, rows: *right}
  a_revert_heals_shifted_times_keyed: &shifted
    columns: id int, created int, seq int, op varchar
    check: id, created, seq
    model: select id, created + 2 as created, seq + 2 as seq, op from {src}
    runs:
      - add: [[1, 5, 10, U], [2, 15, 20, U], [3, 25, 30, U]]
      - {model: *good, fails: on_logic_change}
      - {args: [--vars, "{ingest_restate: [{model}]}"], rows: [[1, 5, 10], [2, 15, 20], [3, 25, 30]]}
      - {says: *idle}
  a_revert_heals_shifted_times_keyless:
    <<: *shifted
    config: {unique_key: null}
  a_revert_heals_shifted_times_history:
    <<: *shifted
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, scd_type: 2}}
