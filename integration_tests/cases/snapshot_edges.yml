# Full extracts that come again, cut off, or with bad rows, and the ways of loading them again.
defaults:
  columns: id int, v varchar, day int
  config: {materialized: cdc_merge, unique_key: id, meta: {snapshot_by: day, scd_type: 2}}
  check: id, v, _valid_from, _valid_to
cases:
  changes_alone_are_stored:
    runs:
      - add: [[1, a, 1], [2, b, 1], [1, a, 2], [2, b, 2], [1, a, 3], [1, a, 3], [2, c, 3]]
        query: select id, v, day from {this}__events where id is not null
        rows: [[1, a, 1], [2, b, 1], [2, c, 3]]
      - {message: +0 ~0 -0}
  the_newest_extract_is_replaced_if_forced_and_an_older_one_corrected:
    runs:
      - {add: [[1, a, 1], [2, b, 1], [1, a, 2], [2, b, 2], [3, c, 2]]}
      - sql: delete from {src}
        add: [[1, x, 1], [1, a, 2], [2, y, 2]]
        fails: purged or deleted
      - args: [--vars, "{ingest_force: [{model}]}"]
        warns: an earlier extract has come again without 1 key
        rows: [[1, x, 1, 2], [1, a, 2, null], [2, b, 1, 2], [2, y, 2, null]]
  a_cut_off_extract_cannot_hide_between_others:
    config: {meta: {max_shrink: 0.4, scd_type: 1}}
    check: id, v, day
    runs:
      - {add: [[1, a, 1], [2, b, 1], [1, a, 2], [1, a, 3], [2, b, 3]], fails: at one extract would lose 1 of its 2 rows}
      - {args: [--vars, "{ingest_force: [{model}]}"], rows: [[1, a, 1], [2, b, 3]]}
      - {add: [[2, b, 2]], rows: [[1, a, 1], [2, b, 1]]}
  emptiness_needs_allow_empty:
    runs:
      - {add: [[1, a, 1]]}
      - {sql: "delete from {src}", fails: allow_empty}
      - {add: [[null, null, 2]], fails: allow_empty, rows: [[1, a, 1, null]]}
      - {config: {meta: {allow_empty: true}}, rows: [[1, a, 1, 2]]}
  a_rejected_row_is_no_delete_and_is_replayed_into_its_place:
    config: {meta: {expect: {short: length(v) < 3}}}
    runs:
      - add: [[1, a, 1], [1, long, 2], [1, a, 3], [2, b, null]]
        rows: [[1, a, 1, null]]
        quarantined: 2
      - sql: delete from {src}
        config: {meta: {expect: null}}
        args: [--vars, "{ingest_replay: [{model}]}"]
        rows: [[1, a, 1, 2], [1, long, 2, 3], [1, a, 3, null]]
        quarantined: 1
  a_mended_extract_empties_the_quarantine:
    config: {meta: {expect: {short: length(v) < 3}}}
    runs:
      - {add: [[1, a, 1], [1, long, 2]], quarantined: 1}
      - {sql: "update {src} set v = 'b' where day = 2", rows: [[1, a, 1, 2], [1, b, 2, null]], quarantined: 0}
  an_extract_in_parts_is_read_whole_and_its_last_delivery_wins:
    columns: id int, v varchar, day int, loaded int
    config: {meta: {watermark: loaded, on_tie: fail}}
    runs:
      - {add: [[1, a, 1, 1], [2, z, 1, 2], [3, c, 1, 3]]}
      - {add: [[2, b, 1, 4], [4, d, 1, 4]], rows: [[1, a, 1, null], [2, b, 1, null], [3, c, 1, null], [4, d, 1, null]]}
      - {add: [[1, a, 2, 5], [1, x, 2, 5]], fails: "id = 1, day = 2"}
  a_backfill_finds_a_late_extract_and_a_forced_rewind_takes_one_back:
    config: {meta: {watermark: day}}
    runs:
      - {add: [[1, a, 1], [2, b, 1], [1, a, 3], [2, b, 3], [1, junk, 99]]}
      - add: [[1, x, 2], [2, b, 2]]
        args: [--vars, "{ingest_backfill: {from: 2, to: 3, models: [{model}]}}"]
        rows: [[1, a, 1, 2], [1, x, 2, 3], [1, a, 3, 99], [1, junk, 99, null], [2, b, 1, 99]]
      - sql: delete from {src} where day = 99
        rewind: 4
        args: [--vars, "{ingest_force: [{model}]}"]
        rows: [[1, a, 1, 2], [1, x, 2, 3], [1, a, 3, null], [2, b, 1, null]]
  a_refresh_keeps_purged_extracts:
    config: {meta: {scd_type: 1}}
    runs:
      - {add: [[1, a, 1], [2, b, 1], [1, c, 2]]}
      - sql: delete from {src} where day = 1
        config: {meta: {scd_type: 2}}
        args: [--full-refresh]
        rows: [[1, a, 1, 2], [1, c, 2, null], [2, b, 1, 2]]
      - {config: {unique_key: v}, args: [--full-refresh], fails: under another unique_key}
      - {args: [--full-refresh, --vars, "{ingest_force: [{model}]}"], rows: [[1, c, 2, null]]}
  columns_come_go_and_are_renamed:
    columns: id int, v varchar, w varchar, day int
    model: select id, v, day from {src}
    runs:
      - {add: [[1, a, p, 1], [2, b, null, 1]]}
      - sql: delete from {src}
        add: [[1, a, p, 2], [2, b, null, 2]]
        model: select id, v, w, day from {src}
        check: id, v, w, _valid_from, _valid_to
        rows: [[1, a, null, 1, 2], [1, a, p, 2, null], [2, b, null, 1, null]]
      - add: [[1, a, p, 3], [2, c, null, 3]]
        model: select id, v as name, day from {src}
        config: {meta: {renamed_columns: {v: name}}}
        check: id, name, w, _valid_from, _valid_to
        rows: [[1, a, null, 1, 2], [1, a, p, 2, null], [2, b, null, 1, 3], [2, c, null, 3, null]]
  untracked_and_ignored_columns_open_no_row:
    columns: id int, part varchar, v varchar, w int, noise int, day date
    config: {unique_key: [id, part], meta: {track_history: v, ignore_changes: noise, exclude_columns: day}}
    check: "*"
    runs:
      - add: [[1, null, a, 1, 1, "2024-01-01"], [1, null, a, 2, 2, "2024-01-02"]]
      - add: [[1, null, a, 2, 3, "2024-01-03"], [1, null, b, 2, 4, "2024-01-04"]]
        rows: [[1, null, a, 2, 2, "2024-01-01", "2024-01-04"], [1, null, b, 2, 4, "2024-01-04", null]]
  a_table_of_present_rows_is_adopted:
    runs:
      - sql: create table {this} (id int, v varchar); insert into {this} values (1, 'a'), (1, 'a'), (2, 'b'), (3, 'c')
        add: [[1, a, 5], [2, x, 5]]
        rows: [[1, a, null, null], [2, b, null, 5], [2, x, 5, null], [3, c, null, 5]]
  history_outlives_a_lost_log:
    runs:
      - {add: [[1, a, 1], [2, b, 1], [1, c, 2]]}
      - sql: drop table {this}__events; delete from {src} where day = 1
        add: [[1, c, 3], [2, b, 3]]
        warns: already covers 1 extract
        rows: [[1, a, 1, 2], [1, c, 2, null], [2, b, 1, 2], [2, b, 3, null]]
  a_snapshot_is_not_flattened_or_thinned:
    config: {meta: {scd_type: 1}}
    runs:
      - sql: >
          create table {this} (id int, v varchar, dbt_scd_id varchar, dbt_valid_from int, dbt_valid_to int);
          insert into {this} values (1, 'a', 'x', 1, null), (1, 'b', 'x', 1, null)
        add: [[1, c, 2]]
        fails: would flatten its history
      - {config: {meta: {scd_type: 2}}, fails: keeping one would drop 1 row}
  a_feed_setting_is_refused:
    config: {meta: {sequence_by: day}}
    runs: [{fails: sequence_by is for a feed of changes}]
  the_extract_is_no_part_of_the_key:
    config: {unique_key: [id, day]}
    runs: [{fails: Remove it from unique_key}]
  without_history_a_later_row_settles_a_rejected_one:
    check: id, v
    config: {meta: {scd_type: 1, expect: {short: length(v) < 3}}}
    runs:
      - {add: [[1, a, 1], [1, long, 2], [2, long, 2]], rows: [[1, a]], quarantined: 2}
      - {add: [[1, a, 3], [2, b, 3]], rows: [[1, a], [2, b]], quarantined: 0}
  a_snapshot_needs_a_type_that_holds_its_dates_and_none_in_the_future:
    columns: id int, v varchar, day date
    runs:
      - sql: >
          create table {this} (id int, v varchar, dbt_valid_from timestamp, dbt_valid_to timestamp);
          insert into {this} values (1, 'a', timestamp '2024-01-01 10:00:00', null), (2, 'a', timestamp '2099-01-01', null)
        add: [[1, c, "2024-02-02"]]
        fails: Cast it to
      - model:
          default: select id, v, cast(day as timestamp) as day from {src}
          bigquery: select id, v, cast(day as datetime) as day from {src}
          spark: select id, v, cast(day as timestamp_ntz) as day from {src}
        fails: dated in the future
  a_misnamed_meta_column_is_refused:
    config: {meta: {snapshot_meta_column_names: {dbt_valid_from: since}}}
    runs:
      - {sql: "create table {this} (id int, v varchar, a int, b int)", fails: snapshot_meta_column_names}
  max_shrink_without_extracts_is_warned_of:
    columns: id int, v varchar, day int, op varchar
    config: {meta: {snapshot_by: null, sequence_by: day, operation: op, max_shrink: 0.2}}
    runs: [{warns: max_shrink has no effect}]
