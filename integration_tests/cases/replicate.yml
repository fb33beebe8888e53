defaults:
  columns: id int, name varchar, note varchar, amount decimal(10, 2)
  config: {materialized: replicate}
  check: id, name
cases:
  copy_follows_its_source:
    check: id, name, note
    runs:
      - add: [[1, a, "", 1.5], [1, a, "", 1.5], [2, null, b, null]]
        rows: [[1, a, ""], [1, a, ""], [2, null, b]]
        message: REPLICA 3 rows
      - {sql: "delete from {src} where id = 1", rows: [[2, null, b]], message: was 3}
  order_of_rows_and_columns_is_free:
    model: select amount, note, name, id from {src} order by id desc
    runs:
      - {add: [[1, a, x, 1], [2, b, y, 2]], rows: [[1, a], [2, b]]}
  filter_is_named_and_the_last_copy_stays:
    model: "select * from {src}\nwhere amount > 0 -- limit 5"
    runs:
      - {add: [[1, a, x, 1]], rows: [[1, a]]}
      - add: [[2, b, y, -2], [3, c, z, 3]]
        fails: filters out 1 row (3 in the source, 2 in the copy). Look at `where amount > 0`.
        rows: [[1, a]]
  cast_is_named:
    skip: {bigquery: it has one integer type}
    model: select cast(id as bigint) as id, name, note, amount from {src}
    runs:
      - {add: [[1, a, x, 1]], fails: casts "id" from}
  narrower_scale_is_a_cast:
    skip: {bigquery: a cast cannot give a decimal a scale}
    model: select id, name, note, cast(amount as decimal(10, 1)) as amount from {src}
    runs:
      - {add: [[1, a, x, 1.25]], fails: casts "amount" from}
  rename_is_named:
    model: select id, name as label, note, amount from {src}
    runs:
      - {add: [[1, a, x, 1]], fails: 'drops or renames "name", adds "label"'}
  changed_value_is_named:
    model: select id, upper(name) as name, note, amount from {src}
    runs:
      - {add: [[1, A, x, 1], [2, b, y, 2]], fails: changes values of "name".}
  null_is_not_empty_text:
    model: select id, name, coalesce(note, '') as note, amount from {src}
    runs:
      - {add: [[1, a, null, 1]], fails: changes values of "note".}
  value_may_not_move_to_a_null_neighbour:
    model: select id, note as name, name as note, amount from {src}
    runs:
      - {add: [[1, a, null, 1]], fails: 'changes values of "name", "note".'}
  pairs_of_duplicates_do_not_cancel_out:
    model:
      default: select 7 as id, name, note, amount from {src}
      snowflake: select cast(7 as number(10, 0)) as id, name, note, amount from {src}
    runs:
      - {add: [[1, a, x, 1], [1, a, x, 1]], fails: changes values of "id".}
  lost_duplicate_is_seen:
    model: select distinct * from {src}
    runs:
      - {add: [[1, a, x, 1], [1, a, x, 1]], fails: "filters out 1 row (2 in the source, 1 in the copy). Look at `distinct"}
  values_swapped_between_rows_are_named:
    model: select id, name, case id when 1 then 'y' when 2 then 'x' else note end as note, amount from {src}
    runs:
      - {add: [[1, a, x, 1], [2, a, y, 1]], fails: '"note" no longer goes with "id"'}
  declared_columns_may_be_renamed_cast_and_dropped:
    config: {meta: {transforms: [NAME, note, amount]}}
    model: select id, upper(name) as label, cast(amount as int) as amount from {src}
    check: id, label, amount
    runs:
      - {add: [[1, a, x, 1], [2, b, y, 2]], rows: [[1, A, 1], [2, B, 2]]}
      - model:
          default: select id + 1 as id, upper(name) as label, cast(amount as int) as amount from {src}
          snowflake: select cast(id + 1 as number(10, 0)) as id, upper(name) as label, cast(amount as int) as amount from {src}
        fails: changes values of "id".
        rows: [[1, A, 1], [2, B, 2]]
  count_must_match_when_every_column_is_declared:
    config: {meta: {transforms: [id, name, note, amount]}}
    model: select id, name from {src} limit 1
    runs:
      - {add: [[1, a, x, 1], [2, b, y, 2]], fails: Look at `limit 1`}
  transforms_takes_source_names:
    config: {meta: {transforms: label}}
    model: select id, name as label, note, amount from {src}
    runs:
      - {fails: "List columns by their names there: id, name, note, amount."}
  added_column_goes_in_ignore_changes:
    config: {meta: {ignore_changes: loaded_at}}
    model: select *, current_timestamp as loaded_at from {src}
    runs:
      - {add: [[1, a, x, 1]], rows: [[1, a]]}
  quarantined_rows_count_as_copied:
    config: {meta: {expect: {positive: amount > 0}}}
    runs:
      - {add: [[1, a, x, 1], [2, b, y, -2], [2, b, y, -2]], rows: [[1, a]], quarantined: 2}
  model_without_a_parent_is_refused:
    model: select 1 as id
    runs:
      - {fails: the model reads none}
