defaults:
  columns: id int, v varchar, n int, op varchar
  config: {materialized: incremental_load, unique_key: id, meta: {watermark: n}}
  model: select id, v, n from {src}
  check: id, v
cases:
  a_column_that_leaves_is_kept_with_a_warning:
    runs:
      - {add: [[1, a, 1, I], [2, b, 2, I]]}
      - {model: "select id, n from {src}", add: [[3, c, 3, I]], warns: sync_all_columns, rows: [[1, a], [2, b], [3, null]]}
  sync_all_columns_adds_and_drops:
    config: {on_schema_change: sync_all_columns}
    check: "*"
    runs:
      - {add: [[1, a, 1, I], [2, b, 2, I]]}
      - {model: "select id, n, op from {src}", add: [[3, c, 3, U]], rows: [[1, 1, I], [2, 2, I], [3, 3, U]]}
  ignore_leaves_a_new_column_out_but_still_widens:
    config: {on_schema_change: ignore}
    check: "*"
    runs:
      - {add: [[1, a, 1, I]]}
      - sql: delete from {src}
        model: select id * 5000000000 as id, v, n, op from {src}
        add: [[2, b, 2, I]]
        rows: [[1, a, 1], [10000000000, b, 2]]
  fail_names_each_change_and_a_refresh_accepts_it:
    config: {on_schema_change: fail}
    check: "*"
    runs:
      - {add: [[1, a, 1, I]]}
      - {model: "select id, n, op from {src}", add: [[2, b, 2, U]], fails: '"op" is new, "v" is gone', rows: [[1, a, 1]]}
      - {args: [--full-refresh], rows: [[1, 1, I], [2, 2, U]]}
  no_common_type_fails_before_any_write:
    model: select id, cast(id as bigint) as v, n from {src}
    check: "*"
    runs:
      - {add: [[1, a, 1, I]]}
      - model: {default: "select id, cast(0.5 as real) as v, n, op from {src}", bigquery: "select id, 0.5e0 as v, n, op from {src}"}
        add: [[2, b, 2, I]]
        fails: --full-refresh
        rows: [[1, 1, 1]]
      - {model: "select id, cast(id as bigint) as v, n from {src}", rows: [[1, 1, 1], [2, 2, 2]]}
  sync_all_columns_never_narrows:
    config: {on_schema_change: sync_all_columns}
    model:
      default: select id, cast(12.75 as decimal(6,2)) as v, n from {src}
      bigquery: select id, numeric '12.75' as v, n from {src}
    runs:
      - {add: [[1, a, 1, I]]}
      - sql: delete from {src}
        model: select id, 2000000000 as v, n from {src}
        add: [[2, b, 2, I]]
        rows: [[1, 12.75], [2, 2000000000]]
  a_null_placeholder_takes_a_type_later:
    config: {meta: {on_logic_change: restate}}
    model: select id, null as v, n from {src}
    runs:
      - {add: [[1, a, 1, I], [2, b, 2, I]], rows: [[1, null], [2, null]]}
      - {model: "select id, date '2024-01-31' as v, n from {src}", rows: [[1, "2024-01-31"], [2, "2024-01-31"]]}
  a_null_placeholder_is_filled_in_side_tables_too:
    config: {materialized: cdc_merge, meta: {sequence_by: n, operation: op, scd_type: 2, change_feed: true}}
    model: select id, null as v, n, op from {src}
    runs:
      - {add: [[1, a, 1, I], [2, b, 1, D], [3, c, 1, X]], rows: [[1, null]], quarantined: 1}
      - sql: delete from {src}
        model: select * from {src}
        add: [[4, d, 2, I], [5, e, 2, X]]
        rows: [[1, null], [4, d]]
        quarantined: 2
  a_null_placeholder_is_published:
    config: {materialized: full_load, unique_key: null, meta: {watermark: null}}
    model: select id, null as v from {src}
    runs:
      - {add: [[1, a, 1, I]], rows: [[1, null]]}
  columns_match_by_name_in_any_order_and_case:
    runs:
      - {add: [[1, a, 7, I]]}
      - model:
          default: select n as "N", v as "V", id as "ID" from {src}
          bigquery: select n as N, v as V, id as ID from {src}
          spark: select n as N, v as V, id as ID from {src}
        add: [[1, a2, 8, U], [2, b, 9, I]]
        check: "*"
        rows: [[1, a2, 8], [2, b, 9]]
  keyless_rows_are_not_repeated_for_a_new_column:
    config: {unique_key: null}
    runs:
      - {add: [[1, a, 1, I]]}
      - {model: "select * from {src}", check: "id, op", add: [[2, b, 1, U]], rows: [[1, I], [2, U]]}
      - {add: [[1, a, 1, U]], rows: [[1, I], [1, U], [2, U]]}
  a_date_watermark_widens_to_a_timestamp:
    columns: id int, v varchar, n timestamp
    model: select id, v, cast(n as date) as n from {src}
    check: id, cast(n as timestamp)
    runs:
      - {add: [[1, a, "2024-01-01"]]}
      - model: {default: "select * from {src}", spark: "select id, v, cast(n as timestamp_ntz) as n from {src}"}
        add: [[2, b, "2024-01-01 10:30"]]
        rows: [[1, "2024-01-01 00:00:00"], [2, "2024-01-01 10:30:00"]]
  tombstones_and_quarantine_widen_with_the_table:
    config: {materialized: cdc_merge, meta: {sequence_by: n, operation: op, watermark: null, on_logic_change: keep}}
    model: select * from {src}
    runs:
      - {add: [[1, null, 5, D], [2, b, 1, I], [3, junk, 1, X]], rows: [[2, b]], quarantined: 1}
      - sql: delete from {src}
        model: select case when id > 3 then id * 5000000000 else id end as id, v, n, op, 1 as extra from {src}
        add: [[1, late, 4, U], [3, junk, 1, X], [4, d, 1, I], [5, null, 9, D], [6, junk, 1, X]]
        rows: [[2, b], [20000000000, d]]
        quarantined: 2
  a_new_cdc_column_is_no_tie:
    config: {materialized: cdc_merge, meta: {sequence_by: n, operation: op, on_tie: fail}}
    model: select id, n, op from {src}
    runs:
      - {add: [[1, a, 1, I]]}
      - {model: "select * from {src}", add: [[2, b, 2, I]], rows: [[1, a], [2, b]]}
  a_new_key_needs_a_refresh:
    runs:
      - {add: [[1, a, 1, I], [1, b, 2, I]], rows: [[1, b]]}
      - {config: {unique_key: [id, v]}, fails: --full-refresh, rows: [[1, b]]}
      - {args: [--full-refresh], rows: [[1, a], [1, b]]}
  a_new_sequence_needs_a_refresh_which_drops_the_tombstones:
    config: {materialized: cdc_merge, meta: {sequence_by: n, operation: op, watermark: null}}
    model: select *, 10 - n as reversed from {src}
    runs:
      - {add: [[1, a, 1, I], [1, null, 2, D], [2, b, 3, I]], rows: [[2, b]]}
      - {config: {meta: {sequence_by: reversed}}, fails: sequence_by was n, rows: [[2, b]]}
      - {args: [--full-refresh], rows: [[1, a], [2, b]]}
  full_load_takes_any_new_shape_unless_told_to_fail:
    config: {materialized: full_load, unique_key: null, meta: {watermark: null}}
    check: "*"
    runs:
      - {add: [[1, a, 1, I]]}
      - {model: "select v as id, id as v from {src}", rows: [[a, 1]]}
      - {config: {on_schema_change: fail}, model: "select v as id from {src}", fails: '"v" is gone', rows: [[a, 1]]}
