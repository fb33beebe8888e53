# Without ingest_force, no run discards the only copy of an event, a delete or a row.
defaults:
  columns: id int, v varchar, seq int, op varchar, loaded int
  config: {materialized: cdc_merge, unique_key: id, meta: {sequence_by: seq, operation: op, watermark: loaded}}
  check: id, v
cases:
  a_dropped_table_keeps_its_tombstones:
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 1], [2, null, 5, D, 2]]
      - {sql: "delete from {src} where op = 'D'; drop table {this}", rows: [[1, a]]}
      - {add: [[2, late, 4, U, 3]], rows: [[1, a]]}
  an_emptied_table_keeps_its_soft_deletes:
    config: {materialized: incremental_load, meta: {sequence_by: null, operation: null, deleted_when: "op = 'D'"}}
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 1], [2, null, 5, D, 2]]
      - {sql: "delete from {src} where op = 'D'; delete from {this}", rows: [[1, a]]}
  a_dropped_history_comes_back_from_its_log:
    config: &history {meta: {scd_type: 2}}
    runs:
      - add: [[1, a, 1, I, 1], [1, b, 2, U, 2], [2, c, 3, I, 2]]
      - {sql: "delete from {src}; drop table {this}", add: [[1, d, 4, U, 3]], rows: &whole [[1, a], [1, b], [1, d], [2, c]]}
      - {sql: "delete from {src}; delete from {this}", rows: *whole}
  a_dropped_history_comes_back_with_the_columns_that_left_the_model:
    config: *history
    runs:
      - add: [[1, a, 1, I, 1], [1, b, 2, U, 2]]
      - {model: "select id, seq, op, loaded from {src}", add: [[2, c, 3, I, 3]], rows: &left [[1, a], [1, b], [2, null]]}
      - {sql: "delete from {src} where seq = 1; drop table {this}", rows: *left}
      - {add: [[3, d, 4, I, 4]], rows: [[1, a], [1, b], [2, null], [3, null]]}
      - {model: "select * from {src}", add: [[4, e, 5, I, 5]], query: "select id, v from {this} where id in (1, 4)", rows: [[1, a], [1, b], [4, e]]}
  dropped_partial_updates_come_back_from_their_log:
    config: {meta: {ignore_null_updates: true}}
    runs:
      - add: [[1, a, 1, I, 1], [1, null, 2, U, 2]]
      - {sql: "delete from {src}; drop table {this}", add: [[1, null, 4, U, 3]], rows: [[1, a]]}
  a_dropped_history_reads_its_events_anew:
    config: {meta: {scd_type: 2, on_tie: fail}}
    runs:
      - add: [[1, a, 1, I, 1], [1, b, 2, U, 2], [2, c, 3, I, 2]]
      - sql: delete from {src} where seq = 1; drop table {this}
        model: select id, upper(v) as v, seq, op, loaded from {src}
        rows: [[1, a], [1, B], [2, C]]
      - {sql: "update {src} set v = 'Aa' where id = 2; drop table {this}", rows: [[1, a], [1, B], [2, AA]]}
  a_dropped_history_takes_a_new_type_while_the_feed_is_whole:
    config: *history
    runs: &retyped
      - add: [[1, a, 1, I, 1], [1, bb, 2, U, 2]]
      - {sql: "drop table {this}", model: "select id, length(v) as v, seq, op, loaded from {src}", rows: [[1, 1], [1, 2]]}
      - {sql: "delete from {src} where seq = 1; drop table {this}", model: "select * from {src}", fails: no longer has}
  dropped_extracts_take_a_new_type_while_the_source_is_whole:
    config: {meta: {scd_type: 2, snapshot_by: seq, sequence_by: null, operation: null}}
    runs: *retyped
  a_backfill_does_not_make_a_dropped_table_ready:
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 2], [3, null, 5, D, 3]]
      - sql: drop table {this}
        args: [--vars, "{ingest_backfill: {from: 1, to: 2, models: [{model}]}}"]
        query: select is_ready from {schema}._ingest_ledger where relation_name = '{name}' and mode = 'backfill' and status = 'committed'
        rows: [[false]]
      - {rows: [[1, a], [2, b]]}
  a_new_key_takes_the_deletes_that_it_is_told_to_detect:
    config: {materialized: incremental_load, meta: {sequence_by: null, operation: null, detect_deletes: true}}
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 2], [3, c, 3, I, 3]]
      - {sql: "delete from {src} where id = 2", config: {unique_key: v}, args: [--full-refresh], rows: [[1, a], [3, c]]}
  force_starts_a_dropped_table_afresh:
    config: *history
    runs:
      - add: [[1, a, 1, I, 1], [1, b, 2, U, 2]]
      - {sql: "delete from {src} where seq = 1; drop table {this}", args: &force [--vars, "{ingest_force: [{model}]}"], rows: [[1, b]]}
      - {args: [--full-refresh], rows: [[1, b]]}
  a_trial_on_a_dropped_table_keeps_the_log:
    config: *history
    runs:
      - add: [[1, a, 1, I, 1], [1, b, 2, U, 2]]
      - {sql: "delete from {src}; drop table {this}", args: [--empty], fails: would discard}
      - {config: {materialized: full_load, meta: {scd_type: null}}, args: [--empty], fails: would discard}
      - {config: {materialized: cdc_merge, meta: {scd_type: 2}}, rows: [[1, a], [1, b]]}
  a_dropped_table_under_a_new_key_keeps_the_log:
    config: *history
    runs:
      - add: [[1, a, 1, I, 1], [1, b, 2, U, 2]]
      - {sql: "delete from {src} where seq = 1; drop table {this}", config: {unique_key: v}, fails: unique_key was id}
      - {args: [--full-refresh], fails: 1 event stored there}
      - {config: {unique_key: id}, rows: [[1, a], [1, b]]}
  history_goes_on_while_the_table_shows_none:
    config: *history
    runs:
      - add: [[1, a, 1, I, 1], [1, b, 2, U, 2]]
      - {sql: "delete from {src} where seq = 1", config: {meta: {scd_type: 1}}, args: [--full-refresh], rows: [[1, b]]}
      - {sql: "delete from {src}", add: [[1, c, 3, U, 3], [1, d, 4, U, 4]], rows: [[1, d]]}
      - {sql: "delete from {src}", config: *history, args: [--full-refresh], rows: [[1, a], [1, b], [1, c], [1, d]]}
  another_materialization_does_not_drop_the_log:
    config: *history
    runs:
      - add: [[1, a, 1, I, 1], [1, b, 2, U, 2]]
      - sql: delete from {src} where seq = 1
        config: {materialized: incremental_load, meta: {scd_type: null, sequence_by: null, operation: null}}
        args: [--full-refresh]
        fails: 1 event stored there
        rows: [[1, a], [1, b]]
  the_way_back_from_a_full_load_does_not_drop_the_tombstones:
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 1], [2, null, 5, D, 2]]
      - {sql: "delete from {src} where op = 'D'", config: {materialized: full_load}}
      - {config: {materialized: cdc_merge}, fails: 1 delete stored there}
  a_switch_to_full_load_drops_no_purged_key:
    config: {materialized: incremental_load, meta: {sequence_by: null, operation: null}}
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 2], [3, c, 3, I, 3]]
      - {sql: "delete from {src} where id = 2", config: {materialized: full_load}, fails: would lose 1 row, rows: &three [[1, a], [2, b], [3, c]]}
      - {args: [--full-refresh], fails: would lose 1 row, rows: *three}
      - {args: *force, rows: [[1, a], [3, c]]}
  a_switch_to_full_load_goes_back_to_no_older_row:
    runs:
      - add: [[1, a, 1, I, 1], [1, b, 2, U, 2]]
      - {sql: "delete from {src} where seq = 2", config: {materialized: full_load}, fails: would lose 1 row, rows: [[1, b]]}
      - {sql: "update {src} set v = 'c', seq = 3", rows: [[1, c]]}
  a_switch_to_replicate_drops_no_purged_keyless_row:
    config: {materialized: incremental_load, unique_key: null, meta: {sequence_by: null, operation: null}}
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 1], [3, c, 3, I, 3]]
      - {sql: "delete from {src} where id = 2", config: {materialized: replicate}, fails: would lose 1 row, rows: *three}
      - {add: [[2, b, 2, I, 1], [4, d, 4, I, 4]], rows: [[1, a], [2, b], [3, c], [4, d]]}
  a_replaced_sequence_is_taken_while_the_feed_has_the_deletes:
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 1], [3, c, 3, I, 1], [2, null, 4, D, 2], [3, null, 5, D, 2]]
      - add: [[3, back, 6, I, 3]]
      - model: &renumbered select id, v, seq * 10 as lsn, op, loaded from {src}
        config: {meta: {sequence_by: lsn}}
        args: [--full-refresh]
        rows: &kept [[1, a], [3, back]]
      - {add: [[2, late, 3, U, 4]], rows: *kept}
  a_replaced_sequence_keeps_a_purged_second_delete:
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 1], [2, null, 3, D, 2]]
      - add: [[2, c, 4, I, 3], [2, null, 5, D, 3]]
      - sql: delete from {src} where seq = 5
        model: *renumbered
        config: {meta: {sequence_by: lsn}}
        args: [--full-refresh]
        fails: stored there
        rows: [[1, a]]
  a_finer_sequence_is_taken_while_the_feed_has_the_deletes:
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 1], [2, null, 3, D, 2]]
      - add: [[2, c, 4, I, 3], [2, null, 5, D, 3]]
      - {sql: "delete from {src} where seq = 3", config: &finer {meta: {sequence_by: [seq, loaded]}}, args: [--full-refresh], rows: [[1, a]]}
      - {add: [[2, late, 4, U, 4]], rows: [[1, a]]}
  a_finer_sequence_keeps_a_purged_truncate:
    runs:
      - add: [[1, a, 1, I, 1], [null, null, 2, T, 2], [2, b, 3, I, 3]]
      - {sql: "delete from {src} where op = 'T'", config: *finer, args: [--full-refresh], fails: 1 delete stored there, rows: [[2, b]]}
      - {args: [--full-refresh, --vars, "{ingest_force: [{model}]}"], rows: [[1, a], [2, b]]}
  a_finer_sequence_keeps_a_purged_delete_of_the_log:
    config: {meta: {ignore_null_updates: true}}
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 1], [2, null, 5, D, 2]]
      - {sql: "delete from {src} where op = 'D'", config: *finer, args: [--full-refresh], fails: 1 event stored there, rows: [[1, a]]}
  a_finer_sequence_with_a_first_log_keeps_a_purged_delete:
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 1], [2, null, 5, D, 2]]
      - sql: delete from {src} where op = 'D'
        config: {meta: {sequence_by: [seq, loaded], scd_type: 2}}
        args: [--full-refresh]
        fails: 1 delete stored there
        rows: [[1, a]]
  a_finer_sequence_goes_back_to_no_older_row:
    runs:
      - add: [[1, a, 1, I, 1], [1, b, 2, U, 2]]
      - {sql: "delete from {src} where seq = 2", config: *finer, args: [--full-refresh], fails: only an older version, rows: [[1, b]]}
  a_new_watermark_keeps_a_purged_soft_delete:
    config: {materialized: incremental_load, meta: {sequence_by: null, operation: null, deleted_when: "op = 'D'"}}
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 1], [2, null, 5, D, 2]]
      - {sql: "delete from {src} where op = 'D'", config: {meta: {watermark: seq}}, args: [--full-refresh], fails: 1 delete stored there, rows: [[1, a]]}
  a_keyless_rewind_drops_no_purged_rows:
    config: &keyless {materialized: incremental_load, unique_key: null, meta: {sequence_by: null, operation: null}}
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 2], [3, c, 3, I, 3], [4, d, 4, I, 4]]
      - {sql: "delete from {src} where id = 3", rewind: 2, fails: would lose 1 row, rows: [[1, a], [2, b], [3, c], [4, d]]}
      - {args: *force, rows: [[1, a], [2, b], [4, d]]}
  a_keyless_refresh_under_new_code_drops_no_purged_rows:
    config: *keyless
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 2], [3, c, 3, I, 3]]
      - {model: "select id, upper(v) as v, loaded from {src}", args: [--full-refresh], rows: &upper [[1, A], [2, B], [3, C]]}
      - {sql: "delete from {src} where id = 3", model: "select * from {src}", args: [--full-refresh], fails: would lose 1 row, rows: *upper}
  a_keyless_model_gains_a_key:
    config: *keyless
    runs:
      - add: [[1, a, 1, I, 1], [1, b, 2, I, 2], [2, c, 3, I, 3]]
      - {sql: "delete from {src} where v = 'b'", config: {unique_key: id}, args: [--full-refresh], fails: only an older version of 1}
      - {add: [[1, b, 2, I, 2]], args: [--full-refresh], rows: [[1, b], [2, c]]}
  a_keyless_refresh_names_the_setting_for_a_load_time:
    config: *keyless
    model: select *, '{{ invocation_id }}' as run_id from {src}
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 2]]
      - {args: [--full-refresh], fails: ignore_changes}
      - {config: {meta: {ignore_changes: run_id}}, args: [--full-refresh], rows: [[1, a], [2, b]]}
  a_reset_takes_a_partition_that_came_again:
    config: {materialized: incremental_load, unique_key: null, meta: {sequence_by: null, operation: null, replace_by: seq}}
    runs:
      - add: [[1, a, 1, I, 1], [2, b, 2, I, 2], [3, c, 2, I, 2], [4, d, 2, I, 2]]
      - {sql: "update {src} set v = 'e', loaded = 3 where id = 2", args: [--full-refresh], rows: [[1, a], [2, e], [3, c], [4, d]]}
      - {sql: "update {src} set v = 'f', loaded = 4 where id = 2", rewind: 1, rows: &parts [[1, a], [2, f], [3, c], [4, d]]}
      - {sql: "delete from {src} where id = 3", args: [--full-refresh], fails: would lose 1 row, rows: *parts}
      - {sql: "delete from {src} where id > 1", add: [[5, g, 2, I, 5]], args: [--full-refresh], fails: would lose 3 rows, rows: *parts}
