# Extracts that are purged, rejected, cut off, dated by the row or dated in the future.
defaults:
  columns: id int, v varchar, day int
  config: {materialized: cdc_merge, unique_key: id, meta: {snapshot_by: day, scd_type: 2}}
  check: id, v, _valid_from, _valid_to
cases:
  a_purge_of_the_newest_extract_waits_for_the_next:
    runs:
      - add: &three [[1, a, 1], [2, b, 1], [3, c, 1]]
      - sql: delete from {src} where id = 1
        fails: purged or deleted
        rows: &first [[1, a, 1, null], [2, b, 1, null], [3, c, 1, null]]
      - {args: [--full-refresh], fails: purged or deleted, rows: *first}
      - {add: &again [[1, a, 2], [2, b, 2], [3, c, 2]], rows: *first}
      - {args: [--full-refresh], rows: *first}
  a_forced_run_takes_the_missing_keys_for_deletes:
    runs:
      - {add: *three}
      - sql: delete from {src} where id = 1
        args: &force [--vars, "{ingest_force: [{model}]}"]
        rows: [[2, b, 1, null], [3, c, 1, null]]
  a_changed_row_makes_no_purge_a_correction:
    runs:
      - {add: [[1, a, 1], [2, b, 1], [3, c, 1], [4, d, 1]]}
      - sql: delete from {src} where id < 3; update {src} set v = 'x' where id = 3
        fails: purged or deleted
        rows: [[1, a, 1, null], [2, b, 1, null], [3, c, 1, null], [4, d, 1, null]]
      - add: [[1, a, 2], [2, b, 2], [3, x, 2], [4, d, 2]]
        rows: [[1, a, 1, null], [2, b, 1, null], [3, x, 1, null], [4, d, 1, null]]
  new_code_makes_no_purge_a_correction:
    runs:
      - {add: *three}
      - {sql: "delete from {src} where id = 1", model: "select id, upper(v) as v, day from {src}", fails: code has changed}
      - {config: {meta: {on_logic_change: restate}}, fails: purged or deleted}
  a_second_part_does_not_replace_a_purged_first:
    runs:
      - {add: *three}
      - {sql: "delete from {src}", add: [[4, d, 1], [5, e, 1], [6, f, 1]], fails: purged or deleted, rows: *first}
  a_purge_survives_a_watermark_a_backfill_and_a_rewind:
    config: {meta: {watermark: day}}
    runs:
      - {add: *three}
      - {sql: "delete from {src} where id < 3", add: *again, rows: *first}
      - {args: [--vars, "{ingest_backfill: {from: 1, to: 2, models: [{model}]}}"], rows: *first}
      - {rewind: 1, rows: *first}
  a_cut_off_correction_stops:
    runs:
      - {add: *three}
      - {sql: "delete from {src}", add: [[1, x, 1]], fails: purged or deleted, rows: *first}
  a_purge_leaves_its_rejected_rows_in_the_quarantine:
    config: &short {meta: {expect: {short: length(v) < 3}}}
    runs:
      - {add: [[1, a, 1], [2, long, 1], [3, long, 1]], quarantined: 2}
      - sql: delete from {src}
        add: [[1, a, 1], [3, c, 1], [1, a, 2], [2, b, 2], [3, c, 2]]
        rows: [[1, a, 1, null], [2, b, 2, null], [3, c, 1, null]]
        quarantined: 1
  a_rejected_extract_hides_no_later_one:
    config: {meta: {allow_empty: true, max_shrink: 1, expect: {sane: day < 100}}}
    runs:
      - {add: *three}
      - {add: [[1, x, 999], [null, null, 998]], rows: *first, quarantined: 2}
      - {add: [[1, y, 2], [2, b, 2]], rows: [[1, a, 1, 2], [1, y, 2, null], [2, b, 1, null], [3, c, 1, 2]]}
  a_replayed_wild_row_is_a_cut_off_extract:
    config: {meta: {expect: {sane: day < 100}}}
    runs:
      - {add: [[1, a, 1], [2, b, 1], [3, c, 1], [1, x, 999]], rows: *first}
      - {config: {meta: {expect: null}}, args: &replay [--vars, "{ingest_replay: [{model}]}"], fails: max_shrink, rows: *first}
  a_rejected_extract_is_replayed_whole:
    config: *short
    runs:
      - {add: [[1, a, 1], [2, b, 1], [3, c, 1], [1, long, 2], [2, long, 2]], rows: *first}
      - sql: delete from {src}
        config: {meta: {expect: null}}
        args: *replay
        rows: [[1, a, 1, 2], [1, long, 2, null], [2, b, 1, 2], [2, long, 2, null], [3, c, 1, 2]]
        quarantined: 0
  rejected_rows_do_not_fill_out_an_extract:
    config: *short
    runs:
      - {add: *three}
      - {add: [[1, a, 2], [7, long, 2], [8, long, 2]], fails: would lose 2 of its 3 rows, rows: *first}
  rejected_rows_that_stop_coming_are_no_shrinking:
    config: *short
    runs:
      - {add: [[1, a, 1], [7, long, 1], [8, long, 1], [9, long, 1]]}
      - {add: [[1, a, 2]], rows: [[1, a, 1, null]]}
  a_cut_off_extract_loads_once_it_is_whole:
    runs:
      - {add: *three}
      - {add: [[1, a, 2]], fails: max_shrink}
      - {add: [[2, b, 2]], rows: [[1, a, 1, null], [2, b, 1, null], [3, c, 1, 2]]}
      - {add: [[3, c, 2]], rows: *first}
  chunks_name_no_extracts:
    columns: id int, v varchar, day timestamp
    check: id
    runs:
      - add: [[1, a, "2024-01-01 10:00:00"], [2, b, "2024-01-01 10:00:01"]]
        fails: seems to date rows or chunks
      - {sql: "update {src} set day = timestamp '2024-01-01'"}
      - add: [[1, a, "2024-01-02 10:00:00"], [2, b, "2024-01-02 10:00:01"]]
        fails: seems to date rows or chunks
        rows: [[1], [2]]
  numbered_chunks_name_no_extracts:
    runs:
      - sql: insert into {src} select n, 'a', case when n > 10 then 2 else 1 end from generate_series(1, 20) as numbers (n)
        fails: seems to date rows or chunks
  a_few_keys_may_all_change:
    runs:
      - {add: [[1, a, 1], [2, b, 2]], rows: [[1, a, 1, 2], [2, b, 2, null]]}
  a_time_for_each_row_stops_a_later_load:
    check: count(*)
    runs:
      - sql: insert into {src} select n, 'a', 0 from generate_series(1, 60) as numbers (n)
      - {sql: "insert into {src} select n, 'a', n from generate_series(1, 60) as numbers (n)", fails: snapshot_by, rows: [[60]]}
  many_whole_extracts_load:
    runs:
      - sql: insert into {src} select 1, 'a', n from generate_series(1, 60) as numbers (n)
        rows: [[1, a, 1, null]]
  keys_may_all_change_if_max_shrink_says_so:
    config: {meta: {max_shrink: 1, scd_type: 1}}
    check: id
    runs:
      - {sql: "insert into {src} select n, 'a', n from generate_series(1, 60) as numbers (n)", rows: [[60]]}
  a_future_extract_is_quarantined:
    columns: id int, v varchar, day date
    config: &present {meta: {scd_type: 1}}
    check: id, v
    runs: &future
      - {add: [[1, a, "2024-01-01"], [2, b, "2024-01-01"], [1, x, "2124-01-02"]], rows: [[1, a], [2, b]], quarantined: 1}
      - {add: [[1, c, "2024-01-03"], [2, b, "2024-01-03"]], rows: [[1, c], [2, b]], quarantined: 1}
  a_future_date_in_text_is_quarantined:
    columns: id int, v varchar, day varchar
    config: *present
    check: id, v
    runs: *future
  a_future_date_as_a_number_stops_the_load:
    config: *present
    check: id, v
    runs:
      - {add: [[1, a, 20240101]]}
      - {add: [[1, x, 21240102]], fails: jumps into the future, rows: [[1, a]]}
      - {args: *force, rows: [[1, x]]}
      - {add: [[1, b, 20240103]], fails: jumps into the future}
  two_rows_for_a_key_stop_the_load:
    runs:
      - {add: [[1, a, 1], [1, b, 1]], fails: Make unique_key finer}
      - {config: {meta: {on_tie: warn}}, warns: (1 tie). Their values decided, rows: [[1, b, 1, null]]}
  detect_deletes_takes_no_more_than_half:
    config: {materialized: incremental_load, meta: {snapshot_by: null, scd_type: null, watermark: day, detect_deletes: true}}
    check: id
    runs:
      - {add: *three}
      - {sql: "delete from {src} where id > 1", fails: max_shrink (0.5), rows: [[1], [2], [3]]}
      - {config: {meta: {max_shrink: 1}}, rows: [[1]]}
  a_dropped_or_emptied_table_comes_back_whole:
    runs:
      - {add: [[1, a, 1], [2, b, 1], [1, c, 2]]}
      - sql: delete from {src}; drop table {this}
        add: [[1, c, 3], [2, d, 3]]
        rows: &whole [[1, a, 1, 2], [1, c, 2, null], [2, b, 1, 2], [2, d, 3, null]]
      - {sql: "delete from {this}; delete from {src}", rows: *whole}
  a_new_key_needs_the_unchanged_rows_too:
    runs:
      - {add: [[1, a, 1], [2, b, 1], [1, a, 2], [2, b, 2]]}
      - {sql: "delete from {src} where id = 1 and day = 2", config: {unique_key: v}, args: [--full-refresh], fails: under another unique_key}
      - {add: [[1, a, 2]], args: [--full-refresh], rows: [[1, a, 1, null], [2, b, 1, null]]}
  a_new_snapshot_by_needs_every_row:
    model: select *, day * 10 as tenth from {src}
    config: {meta: {track_history: v}}
    runs:
      - {add: [[1, a, 1], [2, b, 1], [1, c, 2], [2, b, 2]]}
      - sql: delete from {src} where v = 'a'
        config: {meta: {snapshot_by: tenth}}
        args: [--full-refresh]
        fails: under another unique_key or snapshot_by
        rows: [[1, a, 1, 2], [1, c, 2, null], [2, b, 1, null]]
  leaving_snapshot_by_discards_no_log:
    model: select *, 'U' as op from {src}
    runs:
      - {add: [[1, a, 1], [1, c, 2]]}
      - sql: delete from {src} where day = 1
        config: {meta: {snapshot_by: null, sequence_by: day, operation: op}}
        args: [--full-refresh]
        fails: would discard
      - config: {materialized: incremental_load, meta: {sequence_by: null, operation: null, scd_type: null, watermark: day}}
        args: [--full-refresh]
        fails: would discard
        rows: [[1, a, 1, 2], [1, c, 2, null]]
  gaining_snapshot_by_discards_no_log:
    model: select *, 'U' as op from {src}
    config: {meta: {snapshot_by: null, sequence_by: day, operation: op}}
    runs:
      - {add: [[1, a, 1], [1, c, 2]]}
      - sql: delete from {src} where day = 1
        config: {meta: {snapshot_by: day, sequence_by: null, operation: null, scd_type: 1}}
        args: [--full-refresh]
        fails: would discard
  history_that_was_taken_over_outlasts_every_rebuild:
    check: id, v, note, _valid_from, _valid_to
    runs:
      - sql: >
          create table {this} (id int, v varchar, note varchar, dbt_valid_from int, dbt_valid_to int);
          insert into {this} values (1, 'a', 'x', 1, 2), (1, 'b', 'y', 2, 999999)
        add: [[1, b, 3]]
        rows: &taken [[1, a, x, 1, 2], [1, b, y, 2, null]]
      - {config: {meta: {scd_type: 1}}, args: [--full-refresh], query: "select id, v from {this}", rows: [[1, b]]}
      - {config: {meta: {scd_type: 2}}, args: [--full-refresh], rows: *taken}
      - {sql: "drop table {this}", rows: *taken}
      - {add: [[1, b, 4]], rows: *taken}
      - {config: {unique_key: v}, args: [--full-refresh], fails: under another unique_key, rows: *taken}
  duplicates_in_a_snapshot_follow_one_another:
    columns: id int, v varchar, day timestamp
    check: v, cast(extract(day from _valid_from) as int), cast(extract(day from _valid_to) as int)
    setup: &snapshot >
      create table {this} (id int, v varchar, dbt_scd_id varchar, dbt_valid_from timestamp, dbt_valid_to timestamp)
    runs:
      - sql: >
          insert into {this} values (1, 'a', 'x', timestamp '2024-01-02', null), (1, 'a', 'x', timestamp '2024-01-02', null),
          (1, 'b', 'x', timestamp '2024-01-02', null), (1, 'undated', 'y', null, timestamp '2024-01-02')
        add: [[1, a, "2024-01-09"]]
        rows: [[undated, null, 2], [b, 2, 2], [a, 2, null]]
  a_snapshot_with_a_finer_key_is_refused:
    columns: id int, v varchar, day timestamp
    setup: *snapshot
    runs:
      - sql: insert into {this} values (1, 'bolt', 'x', timestamp '2024-01-02', null), (1, 'nut', 'y', timestamp '2024-01-02', null)
        add: [[1, bolt, "2024-01-09"]]
        fails: built with a finer key
  a_forced_takeover_brings_a_future_version_back:
    columns: id int, v varchar, day timestamp
    check: v, cast(extract(day from _valid_from) as int), cast(extract(day from _valid_to) as int)
    setup: *snapshot
    runs:
      - sql: >
          insert into {this} values (1, 'a', 'x', timestamp '2024-01-02', timestamp '2124-01-05'),
          (1, 'b', 'y', timestamp '2124-01-05', null)
        add: [[1, c, "2024-01-09"]]
        args: *force
        rows: [[a, 2, 2], [b, 2, 9], [c, 9, null]]
