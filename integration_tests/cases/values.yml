defaults:
  columns: id int, v varchar, seq int, op varchar, loaded int
  config: {materialized: cdc_merge, unique_key: id, meta: {sequence_by: seq, operation: op, watermark: loaded}}
  check: id, v
cases:
  a_tie_ends_alike_in_every_order_of_arrival:
    runs:
      - {add: [[1, x, 1, U, 1], [2, y, 1, U, 1], [3, x, 1, U, 1], [3, y, 1, U, 1], [4, null, 1, U, 1]], warns: sequence_by}
      - sql: delete from {src}
        add: [[1, y, 1, U, 2], [2, x, 1, U, 2], [4, y, 1, U, 2]]
        warns: sequence_by
        rows: [[1, y], [2, y], [3, y], [4, y]]
  a_tie_with_a_stored_row_fails_until_forced:
    config: {meta: {on_tie: fail}}
    runs:
      - {add: [[1, y, 1, U, 1]]}
      - {sql: "delete from {src}", add: [[1, x, 1, U, 2], [2, b, 2, I, 2]], fails: "id = 1, seq = 1", rows: [[1, y]]}
      - {args: [--vars, "{ingest_force: [{model}]}"], message: forced, rows: [[1, y], [2, b]]}
  a_repeat_that_arrives_later_is_no_tie:
    config: {meta: {on_tie: fail}}
    check: id, v, loaded
    runs:
      - {add: [[1, a, 1, I, 1], [1, a, 1, I, 2], [2, b, 2, X, 2]], rows: [[1, a, 1]]}
      - {add: [[1, a, 1, I, 3], [2, b, 2, X, 3]], message: +0 ~0 -0, rows: [[1, a, 1]], quarantined: 1}
  ignored_columns_make_no_tie_and_no_second_reject:
    config: {meta: {on_tie: fail, ignore_changes: run}}
    model: select *, '{{ invocation_id }}' as run from {src}
    runs:
      - {add: [[1, a, 1, I, 1], [2, b, 2, X, 1]]}
      - {message: +0 ~0 -0, rows: [[1, a]], quarantined: 1}
  ignored_columns_make_no_second_keyless_row:
    config: {materialized: incremental_load, unique_key: null, meta: {sequence_by: null, operation: null, ignore_changes: [RUN]}}
    model: select *, '{{ invocation_id }}' as run from {src}
    runs:
      - {add: [[1, a, 1, I, 1]]}
      - {add: [[1, a, 1, I, 1], [2, b, 1, I, 1]], rows: [[1, a], [1, a], [2, b]]}
  every_setting_takes_an_awkward_name:
    columns: '"order" int, "My Value" varchar, "from" int, "select" varchar, "100% Loaded" int'
    config: {unique_key: ORDER, meta: {sequence_by: From, operation: select, watermark: 100% loaded}}
    check: '"order", "My Value"'
    runs:
      - {add: [[1, a, 1, I, 1], [2, b, 2, I, 1], [3, c, 3, X, 1]], rows: [[1, a], [2, b]], quarantined: 1}
      - {add: [[1, a2, 4, U, 2], [2, null, 5, D, 2], [3, c, 6, I, 2]], rows: [[1, a2], [3, c]], quarantined: 0}
  a_name_may_hold_quotes:
    skip: {bigquery: a name cannot hold a double quote or a dot}
    columns: '"a""b" int, "it''s" varchar, "x.y" int'
    config: {materialized: incremental_load, unique_key: 'a"b', meta: {sequence_by: null, operation: null, watermark: x.y}}
    check: "*"
    runs:
      - {add: [[1, a, 1]]}
      - {add: [[1, b, 2]], rows: [[1, b, 2]]}
  columns_may_be_named_like_the_aliases_in_our_sql:
    columns: fresh int, held varchar, latest int, was int, name int, touched int, found int
    config: {materialized: incremental_load, unique_key: fresh, meta: {sequence_by: null, operation: null, watermark: latest, replace_by: was}}
    check: fresh, held
    runs:
      - {add: [[1, a, 1, 7, 0, 0, 0], [2, b, 1, 7, 0, 0, 0], [3, c, 1, 7, 0, 0, 0]]}
      - {sql: "delete from {src} where fresh = 2", add: [[1, a2, 2, 7, 0, 0, 0]], rows: [[1, a2], [3, c]]}
  quotes_in_a_watermark_a_key_and_a_rule:
    columns: id varchar, v varchar, at_ varchar
    config:
      materialized: incremental_load
      meta: {sequence_by: null, operation: null, watermark: at_, expect: {"it's short": "length(v) < 20 -- a comment"}}
    runs:
      - {add: [["o'b", '"%s" {{ x }}', "b'; --\\ \"é\" {{ x }}"], [long, "far too long to be kept", a]], quarantined: 1}
      - add: [["o\\", "\\n", "b'; --\\ \"é\" {{ x }}"], [early, x, "b'"]]
        rows: [["o'b", '"%s" {{ x }}'], ["o\\", "\\n"]]
  keys_that_differ_in_case_or_spaces_stay_apart:
    columns: id varchar, v varchar, seq int, op varchar, loaded int
    runs:
      - {add: [[k, a, 1, I, 1], [K, b, 2, I, 1], ["k ", c, 3, I, 1], ["", d, 4, I, 1]]}
      - {add: [[K, null, 5, D, 2], ["", d2, 6, U, 2]], rows: [[k, a], ["k ", c], ["", d2]]}
  nested_values_are_updated_and_compared:
    config: {meta: {on_tie: fail}}
    model: &nested
      default: "select *, [v, null] as items, {'v': v} as record, map {'v': v} as lookup, to_json(v) as doc from {src}"
      postgres: select *, array[v, null] as items, to_jsonb(v) as record, point(id, seq) as lookup, to_json(v) as doc from {src}
      bigquery: select *, [ifnull(v, '')] as items, struct(v as v) as record, to_json(v) as doc from {src}
      snowflake: select *, array_construct(v, null) as items, object_construct('v', v) as record, to_variant(v) as doc from {src}
      spark: select *, array(v, null) as items, named_struct('v', v) as record, map('v', v) as lookup from {src}
      trino: select *, array[v, null] as items, cast(row(v) as row(v varchar)) as record, map(array['v'], array[v]) as lookup from {src}
    check: id, nullif(array_to_string(items, ''), '')
    runs:
      - {add: [[1, a, 1, I, 1], [2, b, 2, I, 1], [3, c, 3, X, 1]]}
      - {add: [[1, a2, 4, U, 2]], message: +0 ~1 -0, rows: [[1, a2], [2, b]], quarantined: 1}
  nested_values_are_not_repeated_without_a_key:
    config: {materialized: incremental_load, unique_key: null, meta: {sequence_by: null, operation: null}}
    model: *nested
    check: id, nullif(array_to_string(items, ''), '')
    runs:
      - {add: [[1, a, 1, I, 1], [2, null, 1, I, 1]]}
      - {add: [[3, c, 1, I, 1]], rows: [[1, a], [2, null], [3, c]]}
  a_tie_between_lists_with_nulls_ends_alike_in_any_batching:
    skip: {bigquery: a stored array cannot hold NULL}
    model:
      default: select id, array[v] as v, seq, op, loaded from {src}
      spark: select id, array(v) as v, seq, op, loaded from {src}
    runs:
      - {add: [[1, null, 1, U, 1], [2, a, 1, U, 1], [3, null, 1, U, 1], [3, a, 1, U, 1]]}
      - sql: delete from {src}
        add: [[1, a, 1, U, 2], [2, null, 1, U, 2]]
        check: count(*), count(distinct v)
        rows: [[3, 1]]
  not_a_number_equals_itself:
    columns: id int, v double, loaded int
    config: {materialized: incremental_load, unique_key: null, meta: {sequence_by: null, operation: null}}
    check: id
    runs:
      - {add: [[1, NaN, 1]]}
      - {rows: [[1]]}
