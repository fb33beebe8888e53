defaults:
  columns: id int, a varchar, b varchar, seq bigint, op varchar, _unchanged varchar, _previous_key varchar, loaded int
  config: {materialized: cdc_merge, unique_key: id, meta: {sequence_by: seq, operation: op, watermark: loaded}}
  check: id, a, b
cases:
  null_updates_converge_column_by_column:
    columns: id int, a varchar, b varchar, seq bigint, op varchar, loaded int
    config: {meta: {ignore_null_updates: true, expect: {has_b: b is not null}}}
    runs:
      - add: [[1, a3, null, 3, U, 1], [2, x, y, 1, I, 1], [2, null, null, 2, D, 1], [2, z, null, 3, U, 1]]
        rows: [[1, a3, null], [2, z, null]]
      - {sql: "delete from {src}", add: [[1, a1, b1, 1, I, 2]], rows: [[1, a3, b1], [2, z, null]], message: +0 ~1 -0}
      - {sql: "delete from {src}", add: [[1, a2, b2, 2, U, 3], [2, x, y, 1, I, 3]], rows: [[1, a3, b2], [2, z, null]], quarantined: 0}
  null_updates_of_listed_columns_only:
    columns: id int, a varchar, b varchar, seq bigint, op varchar, loaded int
    config: {meta: {ignore_null_updates: [B]}}
    runs:
      - add: [[1, a, b, 1, I, 1], [1, null, null, 2, U, 1], [2, a, b, 1, I, 1], [2, a, null, 2, I, 1]]
        rows: [[1, null, b], [2, a, null]]
  patch_keeps_listed_columns_and_a_real_null_is_a_value:
    runs:
      - add: [[1, a1, b1, 1, I, null, null, 1], [1, null, junk, 3, patch, B, null, 1], [2, x, y, 1, patch, null, null, 1]]
        rows: [[1, null, b1]]
        quarantined: 1
      - {sql: "delete from {src}", add: [[1, a2, null, 2, U, null, null, 2]], rows: [[1, null, null]]}
  key_changes_inherit_through_a_chain_in_any_order:
    runs:
      - add: [[3, a3, junk, 3, patch, b, __ingest_deleted_key, 1], [2, a2, junk, 2, I, b, "1", 1], [1, null, null, 2, D, null, null, 1]]
        rows: [[2, a2, null], [3, a3, null]]
      - sql: "delete from {src}"
        add: [[1, a1, big, 1, I, null, null, 2], [2, null, null, 3, D, null, null, 2], [1, new, other, 4, I, null, null, 2]]
        rows: [[1, new, other], [3, a3, big]]
  patch_without_unchanged_is_an_error:
    columns: id int, a varchar, b varchar, seq bigint, op varchar, loaded int
    runs:
      - {add: [[1, a, null, 1, patch, 1]], fails: _unchanged}
  renamed_partial_column_stops_the_load:
    model: select id, a, b as memo, seq, op, _unchanged, loaded from {src}
    check: id, a, memo
    runs:
      - add: [[1, a, long, 1, I, null, null, 1]]
      - {add: [[1, a2, null, 2, patch, b, null, 2]], fails: _unchanged = b, rows: [[1, a, long]]}
  a_partial_column_may_be_excluded:
    config: {meta: {exclude_columns: b}}
    check: id, a
    runs:
      - {add: [[1, a, long, 1, I, null, null, 1], [1, a2, null, 2, patch, b, null, 2]], rows: [[1, a2]]}
  a_tie_that_needs_a_pruned_value_stops_the_load:
    columns: &patches id int, a varchar, b varchar, seq bigint, op varchar, _unchanged varchar, loaded int
    runs:
      - add: [[1, a1, b1, 1, I, null, 1], [1, a2, b2, 2, U, null, 2]]
      - {add: [[1, a3, null, 2, patch, b, 3]], fails: Make sequence_by finer, rows: [[1, a2, b2]]}
  so_does_one_of_null_updates:
    columns: id int, a varchar, b varchar, seq bigint, op varchar, loaded int
    config: {meta: {ignore_null_updates: true}}
    runs:
      - add: [[1, a1, b1, 1, I, 1], [1, null, b2, 2, U, 2]]
      - {add: [[1, a3, null, 2, U, 3]], fails: Make sequence_by finer, rows: [[1, a1, b2]]}
  a_tie_that_the_stored_event_wins_needs_no_pruned_value:
    columns: *patches
    runs:
      - add: [[1, a1, b1, 1, I, null, 1], [1, a3, b2, 2, U, null, 2]]
      - {add: [[1, a2, null, 2, patch, b, 3]], rows: [[1, a3, b2]]}
  unreadable_message_is_quarantined:
    columns: id int, a varchar, b varchar, seq bigint, op varchar, _error varchar, loaded int
    check: "*"
    runs:
      - {add: [[1, a, b, 1, I, null, 1], [2, a, b, 2, I, bad decimal, 1]], rows: [[1, a, b, 1, I, 1]], quarantined: 1}
  excluding_the_sequence_keeps_order_and_deletes:
    columns: id int, a varchar, b varchar, seq bigint, op varchar, loaded int
    runs:
      - {add: [[1, new, x, 5, U, 1], [2, null, null, 5, D, 1]], rows: [[1, new, x]]}
      - sql: "delete from {src}"
        add: [[3, c, x, 1, I, 2]]
        config: {meta: {exclude_columns: [b, seq, op, loaded]}}
        check: "*"
        rows: [[1, new], [3, c]]
      - {sql: "delete from {src}", add: [[1, old, x, 3, U, 3], [2, old, x, 3, U, 3], [null, null, null, 2, T, 3]], rows: [[1, new]]}
  excluded_column_is_not_stored:
    columns: id int, a varchar, b varchar, seq bigint, op varchar, loaded int
    config: {meta: {exclude_columns: b}}
    check: "*"
    runs:
      - {add: [[1, a, secret, 1, I, 1]], rows: [[1, a, 1, I, 1]]}
      - {config: {meta: {exclude_columns: id}}, fails: exclude_columns, rows: [[1, a, 1, I, 1]]}
