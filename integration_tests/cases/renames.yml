# Renames that are chained, swapped, undone and repeated, in the table, its side tables and the feed readers.
defaults:
  columns: id int, a varchar, b varchar, seq bigint, op varchar, loaded int
  config: {materialized: cdc_merge, unique_key: id, meta: {sequence_by: seq, operation: op, watermark: loaded}}
  check: id, a, b
cases:
  two_columns_swap_once:
    runs:
      - &first {add: [[1, a1, b1, 1, I, 1]]}
      - &swap
        sql: delete from {src}
        model: &swapped select id, b as a, a as b, seq, op, loaded from {src}
        config: {meta: {renamed_columns: {a: b, b: a}}}
        add: [[2, a2, b2, 2, I, 2]]
        rows: [[1, b1, a1], [2, b2, a2]]
      - {add: [[3, a3, b3, 3, I, 3]], rows: [[1, b1, a1], [2, b2, a2], [3, b3, a3]]}
      - {config: {meta: {renamed_columns: null}}}
      - sql: delete from {src}
        model: select * from {src}
        config: {meta: {renamed_columns: {a: b, b: a}}}
        rows: [[1, a1, b1], [2, a2, b2], [3, a3, b3]]
  a_swap_reaches_partial_events:
    columns: id int, a varchar, b varchar, seq bigint, op varchar, loaded int, _unchanged varchar
    runs:
      - {add: [[1, a1, b1, 1, I, 1, null], [1, a5, null, 5, U, 1, b]]}
      - sql: delete from {src}
        config: {meta: {renamed_columns: {a: b, b: a}}}
        add: [[1, b3, a3, 3, U, 2, null]]
        rows: [[1, b3, a5]]
  a_replayed_event_leaves_a_renamed_column_alone:
    columns: id int, a varchar, b varchar, seq bigint, op varchar, loaded int, _unchanged varchar
    config: {meta: {expect: {known: "b <> 'odd'"}}}
    runs:
      - {add: [[1, a1, b1, 1, I, 1, null], [1, null, odd, 2, U, 1, a]], quarantined: 1}
      - sql: delete from {src}
        model: select id, a as y, b, seq, op, loaded, _unchanged from {src}
        config: {meta: {renamed_columns: {a: y}}}
      - config: {meta: {renamed_columns: null, expect: {known: "b is not null"}}}
        args: [--vars, "{ingest_replay: [{model}]}"]
        check: id, y, b
        rows: [[1, a1, odd]]
  a_swap_rebuilds_followers:
    config: {meta: {change_feed: true}}
    others:
      copy:
        config: {materialized: derived_load, unique_key: id, meta: {follows: {"{name}": id}}}
        model: select id, a, b from {{ ref('{name}') }}
    runs:
      - *first
      - {<<: *swap, query: "select id, a, b from {this}_copy"}
  a_swap_from_the_first_build_moves_nothing:
    config: {meta: {renamed_columns: {a: b, b: a}}}
    runs:
      - *first
      - {sql: "delete from {src}", add: [[2, a2, b2, 2, I, 2]], rows: [[1, a1, b1], [2, a2, b2]]}
  names_shift_along:
    config: {meta: {scd_type: 2}}
    runs:
      - *first
      - sql: delete from {src}
        model: select id, a as b, b as c, seq, op, loaded from {src}
        config: {meta: {renamed_columns: {a: b, b: c}}}
        add: [[1, a2, b2, 2, U, 2]]
        check: id, b, c
        rows: &shifted [[1, a1, b1], [1, a2, b2]]
      - {args: [--full-refresh], may_fail: true, rows: *shifted}
      - {rows: *shifted}
  a_chain_is_given_at_once:
    runs:
      - *first
      - sql: delete from {src}
        model: &as_z select id, a as z, b, seq, op, loaded from {src}
        config: {meta: {renamed_columns: {a: y, y: z}}}
        check: id, z
        rows: [[1, a1]]
      - {add: [[2, a2, b2, 2, I, 2]], rows: [[1, a1], [2, a2]]}
  a_chain_comes_after_both_renames:
    runs:
      - *first
      - {sql: "delete from {src}", model: &as_y "select id, a as y, b, seq, op, loaded from {src}", add: [[2, a2, b2, 2, I, 2]]}
      - {sql: "delete from {src}", model: *as_z, add: [[3, a3, b3, 3, I, 3]]}
      - config: {meta: {renamed_columns: {a: y, y: z}}}
        check: id, z
        rows: [[1, a1], [2, a2], [3, a3]]
  an_undone_rename_keeps_its_first_entry:
    runs:
      - *first
      - &to_y {sql: "delete from {src}", model: *as_y, config: {meta: {renamed_columns: {a: y}}}, check: "id, y", rows: [[1, a1]]}
      - {model: "select * from {src}", config: {meta: {renamed_columns: {a: y, y: a}}}, check: "id, a", rows: [[1, a1]]}
      - {model: *as_y, check: "id, y", rows: [[1, a1]]}
      - {model: "select * from {src}", check: "id, a", rows: [[1, a1]]}
  a_reverted_deploy_stops_until_the_rename_is_undone:
    config: {on_schema_change: sync_all_columns}
    runs:
      - *first
      - *to_y
      - {model: "select * from {src}", config: {meta: {renamed_columns: null}}, fails: "renamed_columns: {y: a}", rows: [[1, a1]]}
      - {config: {meta: {renamed_columns: {y: a}}}, check: "id, a", rows: [[1, a1]]}
  the_newer_values_win_when_a_name_returns:
    runs:
      - {add: [[1, a1, b1, 1, I, 1], [2, a2, b2, 2, I, 1]]}
      - {sql: "delete from {src}", model: *as_y, add: [[1, a3, b1, 3, U, 2]]}
      - sql: delete from {src}
        model: select * from {src}
        config: {meta: {renamed_columns: {y: a}}}
        rows: [[1, a3, b1], [2, a2, b2]]
  a_late_rename_keeps_a_null_that_was_written_since:
    runs: &nulled
      - {add: [[1, a1, b1, 1, I, 1], [2, a2, b2, 2, I, 1]]}
      - {sql: "delete from {src}", model: *as_y, add: [[1, null, b1, 3, U, 2]]}
      - {sql: "delete from {src}", add: [[3, a3, b3, 4, I, 3]]}
      - {config: {meta: {renamed_columns: {a: y}}}, check: "id, y", rows: [[1, null], [2, a2], [3, a3]]}
  a_late_rename_keeps_such_a_null_in_a_history:
    config: {meta: {scd_type: 2}}
    runs:
      - *first
      - {sql: "delete from {src}", model: *as_y, add: [[1, null, b2, 2, U, 2]]}
      - {config: {meta: {renamed_columns: {a: y}}}, add: [[1, a3, b3, 3, U, 3]], check: "y, b", rows: [[a1, b1], [null, b2], [a3, b3]]}
  a_freed_name_stays_a_column_of_its_own:
    runs:
      - {add: [[1, a1, b1, 1, I, 1], [9, bad, b9, 1, junk, 1]]}
      - sql: delete from {src}
        model: select id, a as y, b as a, seq, op, loaded from {src}
        config: {meta: {renamed_columns: {a: y, b: null_and_void}}}
        fails: null_and_void
      - model: &freed select id, a as y, b, b as a, seq, op, loaded from {src}
        config: {meta: {renamed_columns: {a: y}}}
        add: [[2, a2, b2, 2, I, 2]]
        check: id, y, a
        rows: &freed_rows [[1, a1, null], [2, a2, b2]]
      - {rows: *freed_rows}
      - {query: "select y, a from {this}__quarantine", rows: [[bad, null]]}
  a_name_that_was_freed_too_late_is_refused:
    runs:
      - *first
      - {sql: "delete from {src}", model: *freed, add: [[2, a2, b2, 2, I, 2]]}
      - {config: {meta: {renamed_columns: {a: y}}}, fails: unclear, check: "id, y, a", rows: [[1, null, a1], [2, a2, b2]]}
  a_chain_with_both_new_names_is_refused:
    runs:
      - *first
      - model: select id, a as y, a as z, b, seq, op, loaded from {src}
        config: {meta: {renamed_columns: {a: y, y: z}}}
        fails: unclear
        rows: [[1, a1, b1]]
  a_rename_onto_another_column_is_refused:
    runs:
      - *first
      - model: select id, a as b, seq, op, loaded from {src}
        config: {meta: {renamed_columns: {a: b}}}
        fails: different values
        rows: [[1, a1, b1]]
  a_misspelt_old_name_is_refused:
    config: {on_schema_change: sync_all_columns}
    runs:
      - *first
      - {model: *as_y, config: {meta: {renamed_columns: {aa: y}}}, fails: which the table lacks, rows: [[1, a1, b1]]}
  a_setting_may_come_before_its_rename:
    runs:
      - *first
      - {config: {meta: {renamed_columns: {a: y}}}, warns: still selects}
      - *to_y
  key_sequence_and_watermark_are_renamed_twice:
    runs:
      - {add: [[1, a1, b1, 1, I, 1], [2, null, null, 5, D, 1]]}
      - sql: delete from {src}
        model: select id as k, a, b, seq as s, op, loaded as t from {src}
        config: {unique_key: k, meta: {sequence_by: s, watermark: t, renamed_columns: {id: k, seq: s, loaded: t}}}
      - model: select id as s, a, b, seq as k, op, loaded as t from {src}
        config: {unique_key: s, meta: {sequence_by: k, renamed_columns: {s: k, k: s}}}
        add: [[2, late, b2, 4, U, 2], [1, a6, b6, 6, U, 2], [3, early, b3, 1, I, 0]]
        check: s, a
        rows: [[1, a6], [3, early]]
      - {add: [[4, behind, b4, 1, I, 1]], rows: [[1, a6], [3, early]]}
  a_keyless_model_doubles_no_row_over_a_swap:
    config: {materialized: incremental_load, unique_key: null, meta: {sequence_by: null, operation: null}}
    runs:
      - *first
      - {model: *swapped, config: {meta: {renamed_columns: {a: b, b: a}}}, rows: [[1, b1, a1]]}
  messages_of_every_age_keep_their_values:
    columns: &messages message varchar, loaded int
    config: &read {meta: {sequence_by: null, operation: null}}
    model: >
      {{ dbt_ingest.debezium_changes(source('raw', '{name}'), columns={'id': 'integer', 'a': 'integer'}, key=['id'], keep=['loaded']) }}
    runs:
      - add: [['{"op":"c","after":{"id":1,"a":1},"source":{"sequence":"[\"9\",\"10\"]"}}', 1]]
      - model: >
          {{ dbt_ingest.debezium_changes(source('raw', '{name}'), columns={'k': 'integer', 'y': 'integer'}, key=['k'], keep=['loaded']) }}
        config: {unique_key: k, meta: {renamed_columns: {a: y, id: k}}}
      - model: >
          {{ dbt_ingest.debezium_changes(source('raw', '{name}'), columns={'k': 'integer', 'z': 'integer', 'a': 'integer'}, key=['k'], keep=['loaded']) }}
        config: {meta: {renamed_columns: {y: z}}}
        add:
          - ['{"op":"c","after":{"id":2,"a":2},"source":{"sequence":"[\"19\",\"20\"]"}}', 2]
          - ['{"op":"c","after":{"k":3,"y":3},"source":{"sequence":"[\"29\",\"30\"]"}}', 2]
          - ['{"op":"c","after":{"k":4,"z":4,"a":40},"source":{"sequence":"[\"39\",\"40\"]"}}', 2]
          - ['{"op":"c","after":{"k":5,"z":null,"a":50},"source":{"sequence":"[\"49\",\"50\"]"}}', 2]
        check: k, z, a
        rows: &aged [[1, 1, null], [2, 2, null], [3, 3, null], [4, 4, 40], [5, null, 50]]
      - {config: {meta: {renamed_columns: null}}, rows: *aged}
      - {args: [--full-refresh], rows: *aged}
  a_reader_cannot_follow_a_swap:
    columns: *messages
    config: *read
    model: >
      {{ dbt_ingest.debezium_changes(source('raw', '{name}'), columns={'id': 'integer', 'a': 'text', 'b': 'text'}, key=['id'], keep=['loaded']) }}
    runs:
      - add: [['{"op":"c","after":{"id":1,"a":"a1","b":"b1"},"source":{"sequence":"[\"9\",\"10\"]"}}', 1]]
      - {config: {meta: {renamed_columns: {a: b, b: a}}}, fails: swapped names, rows: [[1, a1, b1]]}
  a_datastream_event_with_the_old_name_keeps_its_value:
    columns: *messages
    config: {meta: {sequence_by: null, operation: null, renamed_columns: {a: y}}}
    model: >
      {{ dbt_ingest.datastream_changes(source('raw', '{name}'), columns={'id': 'integer', 'y': 'integer'}, key=['id'], keep=['loaded']) }}
    check: id, y
    runs:
      - add:
          - ['{"sort_keys":[1],"source_metadata":{"change_type":"INSERT"},"payload":{"id":1,"a":1}}', 1]
          - ['{"sort_keys":[2],"source_metadata":{"change_type":"INSERT"},"payload":{"id":2,"y":2}}', 1]
        rows: [[1, 1], [2, 2]]
  a_dms_row_with_the_old_name_keeps_its_value:
    columns: &dms Op varchar, AR_H_CHANGE_SEQ varchar, id int, a int, y int, loaded int
    config: &dms_config {meta: {sequence_by: null, operation: null, renamed_columns: {a: y}}}
    model: >
      {{ dbt_ingest.dms_changes(source('raw', '{name}'), columns={'id': 'integer', 'y': 'integer'}, keep=['loaded']) }}
    check: id, y
    runs:
      - &dms_rows {add: [[I, "1", 1, 1, null, 1], [I, "2", 2, null, 2, 1]], rows: [[1, 1], [2, 2]]}
      - {config: {meta: {renamed_columns: null}}, args: [--full-refresh], rows: [[1, 1], [2, 2]]}
  dms_without_columns_joins_both_names:
    columns: *dms
    config: *dms_config
    model: "{{ dbt_ingest.dms_changes(source('raw', '{name}'), keep=['loaded']) }}"
    check: id, y
    runs:
      - *dms_rows
      - {add: [[I, "3", 3, 30, 3, 2]], rows: [[1, 1], [2, 2]], quarantined: 1}
  a_pre_hook_may_delete_before_a_column_changes:
    engines: [duckdb, ducklake, postgres]
    runs:
      - {add: [[1, a1, b1, 1, I, 1], [2, a2, b2, 2, I, 1]]}
      - sql: delete from {src}
        model: select *, 7 as c from {src}
        config: {pre_hook: "delete from {{ this }} where id = 1"}
        add: [[2, a3, b3, 3, U, 2]]
        check: id, a, c
        rows: [[2, a3, 7]]
  an_indexed_table_takes_a_late_rename:
    engines: [duckdb, postgres]
    config: {indexes: [{columns: [id], unique: true}], meta: {change_feed: true}}
    runs: *nulled
  a_refresh_keeps_the_values_that_only_the_table_has:
    engines: [duckdb]
    config: {materialized: incremental_load, meta: {sequence_by: null, operation: null}}
    runs:
      - *first
      - {sql: "alter table {this} add column stamp int default 7", add: [[2, a2, b2, 2, I, 2]]}
      - {args: [--full-refresh], fails: gave to stamp, check: "id, stamp", rows: [[1, 7], [2, 7]]}
  nested_structs_share_no_field:
    engines: [duckdb, ducklake]
    config: {meta: {scd_type: 2, change_feed: true}}
    model: "select id, [struct_pack(s := struct_pack(a := a))] as v, seq, op, loaded from {src}"
    check: id, v[1].s.a, v[1].s.b
    runs:
      - *first
      - sql: delete from {src}
        model: "select id, [struct_pack(s := struct_pack(b := b))] as v, seq, op, loaded from {src}"
        add: [[2, a2, b2, 2, I, 2]]
        rows: [[1, a1, null], [2, null, b2]]
