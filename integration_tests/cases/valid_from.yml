# A history of extracts that is dated by its rows' own time.
defaults:
  columns: id int, amount int, at_ timestamp, seen timestamp
  config: {materialized: cdc_merge, unique_key: id, meta: {snapshot_by: seen, scd_type: 2, valid_from: at_, max_shrink: 1}}
  check: amount, cast(extract(day from _valid_from) as int), cast(extract(day from _valid_to) as int)
cases:
  a_change_is_dated_by_its_own_time_and_a_delete_by_its_extract:
    config: {meta: {change_feed: true}}
    runs:
      - add: [[1, 10, "2024-01-02", "2024-01-05"], [2, 20, "2024-01-03", "2024-01-05"]]
      - {add: [[1, 11, "2024-01-07", "2024-01-09"]], rows: [[10, 2, 7], [11, 7, null], [20, 3, 9]]}
      - query: select _ingest_change, amount, cast(extract(day from _valid_to) as int) from {this}__changes where id = 1
        says: "+0 ~0 -0"
        rows: [[update_preimage, 10, null], [update_postimage, 10, 7], [insert, 11, null]]
  a_time_that_has_not_risen_gives_way_to_the_extract:
    runs:
      - add:
          - [1, 10, "2024-01-02", "2024-01-05"]
          - [1, 11, "2024-01-02", "2024-01-07"]
          - [1, 12, null, "2024-01-09"]
          - [1, 13, "2999-01-01", "2024-01-11"]
          - [1, 14, "2024-01-12", "2024-01-13"]
        rows: [[10, 2, 7], [11, 7, 9], [12, 9, 11], [13, 11, 12], [14, 12, null]]
  a_returning_row_starts_after_its_delete:
    runs:
      - add: [[1, 10, "2024-01-02", "2024-01-05"], [2, 20, "2024-01-02", "2024-01-07"], [1, 11, "2024-01-06", "2024-01-09"]]
        rows: [[10, 2, 7], [11, 7, null], [20, 2, 9]]
  a_late_extract_takes_its_place:
    columns: id int, amount int, at_ timestamp, seen date
    check: amount, cast(extract(hour from _valid_from) as int), cast(extract(hour from _valid_to) as int)
    runs:
      - add: [[1, 10, "2024-01-05 01:00:00", "2024-01-05"], [1, 12, "2024-01-07 03:00:00", "2024-01-07"]]
      - {add: [[1, 11, "2024-01-06 02:00:00", "2024-01-06"]], rows: [[10, 1, 2], [11, 2, 3], [12, 3, null]]}
  setting_it_dates_the_stored_history_again:
    config: {meta: {valid_from: null}}
    runs:
      - {add: [[1, 10, "2024-01-02", "2024-01-05"], [1, 11, "2024-01-07", "2024-01-09"]], rows: [[10, 5, 9], [11, 9, null]]}
      - {sql: "delete from {src} where amount = 10", config: {meta: {valid_from: at_}}, rows: [[10, 2, 7], [11, 7, null]]}
  the_takeover_of_a_timestamp_snapshot_asks_for_it:
    config: {meta: {valid_from: null}}
    runs:
      - sql: &snapshot >
          create table {this} (id int, amount int, at_ timestamp, dbt_valid_from timestamp, dbt_valid_to timestamp);
          insert into {this} values
          (1, 10, timestamp '2024-01-01', timestamp '2024-01-01', timestamp '2024-01-03'),
          (1, 11, timestamp '2024-01-03', timestamp '2024-01-03', null)
        add: &changed [[1, 12, "2024-01-07", "2024-01-09"]]
        fails: "Set valid_from: at_ to go on as before"
      - {config: {meta: {valid_from: at_}}, rows: [[10, 1, 3], [11, 3, 7], [12, 7, null]]}
  a_takeover_may_date_by_the_extract:
    config: {meta: {valid_from: seen}}
    runs:
      - {sql: *snapshot, add: *changed, rows: [[10, 1, 3], [11, 3, 9], [12, 9, null]]}
  it_needs_a_stored_time_and_a_history:
    config: {meta: {valid_from: amount}}
    runs:
      - fails: Cast both to a timestamp or a date
      - {config: {meta: {valid_from: at_, exclude_columns: at_}}, fails: Remove it from exclude_columns}
      - {config: {meta: {scd_type: 1}}, fails: "valid_from needs snapshot_by and scd_type: 2"}
