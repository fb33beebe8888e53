# Where two features meet: renames, rewinds, adoption, and what a user attached to the table.
defaults:
  columns: id int, v varchar, ts int
  config: {materialized: incremental_load, unique_key: id, meta: {watermark: ts}}
  check: id, v
cases:
  late_rename_in_history:
    columns: &feed id int, v varchar, seq int, op varchar, ts int
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, scd_type: 2}}
    runs: &late
      - {add: [[1, old, 1, I, 1], [2, b, 2, I, 2]]}
      - {model: "select id, v as w, seq, op, ts from {src}", add: [[1, new, 3, U, 3], [3, c, 4, I, 4], [4, d, 5, I, 5]]}
      - config: {meta: {renamed_columns: {v: w}}}
        query: select id, w from {this} where seq >= 3
        rows: [[1, new], [3, c], [4, d]]
  late_rename_with_partial_updates:
    columns: *feed
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, ignore_null_updates: true}}
    runs: *late
  replace_by_keeps_a_column_that_left:
    columns: id int, v varchar, part int, ts int
    config: {unique_key: null, meta: {replace_by: part}}
    runs:
      - {add: [[1, a, 1, 1], [2, b, 1, 1]]}
      - {model: "select id, part, ts from {src}", add: [[3, c, 1, 2]], rows: [[1, a], [2, b], [3, null]]}
  keyless_rewind_keeps_a_column_that_left:
    config: {unique_key: null}
    runs:
      - {add: [[1, a, 1], [2, b, 2]]}
      - {model: "select id, ts from {src}", rewind: 1, rows: [[1, a], [2, b]]}
  adoption_of_repeats_keeps_an_unselected_column:
    model: select id, ts from {src}
    runs:
      - sql: create table {this} (id int, v varchar, ts int); insert into {this} values (1, 'a', 1), (1, 'a', 1), (2, 'b', 1)
        add: [[1, x, 1], [2, x, 1]]
        rows: [[1, a], [2, b]]
  adoption_of_repeats_keeps_an_excluded_column:
    config: {merge_exclude_columns: [v]}
    runs:
      - sql: create table {this} (id int, v varchar, ts int); insert into {this} values (1, 'a', 1), (1, 'a', 1), (2, 'b', 1)
        add: [[1, x, 2], [2, x, 2]]
        rows: [[1, a], [2, b]]
  history_refuses_to_overwrite_a_defaulted_column:
    engines: [duckdb, postgres]
    columns: *feed
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, scd_type: 2}}
    check: id, note
    runs:
      - sql: create table {this} (id int, v varchar, seq int, op varchar, ts int, note varchar default 'none'); insert into {this} values (1, 'a', 1, 'I', 1, 'precious')
        add: [[1, a, 1, I, 1]]
        fails: another note
        rows: [[1, precious]]
  replace_by_adoption_keeps_a_defaulted_column:
    engines: [duckdb, postgres]
    config: {unique_key: null, meta: {replace_by: v}}
    check: id, note
    runs:
      - sql: create table {this} (id int, v varchar, ts int, note varchar default 'none'); insert into {this} values (1, 'a', 1, 'precious')
        add: [[1, a, 1], [2, a, 2]]
        rows: [[1, precious], [2, none]]
  a_row_number_does_not_double_the_rows:
    config: {unique_key: null}
    model: select *, cast(row_number() over (order by id) as int) as n from {src}
    runs:
      - sql: create table {this} (id int, v varchar, ts int, n int); insert into {this} values (1, 'a', 1, 2), (2, 'b', 1, 3), (3, 'c', 1, 1)
        add: [[1, a, 1], [2, b, 1], [3, c, 1]]
        fails: ignore_changes
        rows: [[1, a], [2, b], [3, c]]
  rewind_of_a_delete_after_a_good_update:
    columns: *feed
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op}}
    runs:
      - {add: [[1, a, 1, I, 1], [2, b, 2, I, 1]]}
      - {add: [[1, bad, 3, U, 5], [2, good, 4, U, 5], [2, null, 5, D, 6]]}
      - {sql: "delete from {src} where seq in (3, 5)", rewind: 4, rows: [[1, a], [2, good]]}
  rewind_of_a_bad_partial_update_before_a_good_one:
    columns: *feed
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, ignore_null_updates: true}}
    runs:
      - {add: [[1, a, 1, I, 1]]}
      - {add: [[1, bad, 3, U, 5], [1, null, 4, U, 6]]}
      - {sql: "delete from {src} where seq = 3", rewind: 4, rows: [[1, a]]}
  rewind_of_history_with_a_later_good_update:
    columns: *feed
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, scd_type: 2}}
    runs:
      - {add: [[1, a, 1, I, 1]]}
      - {add: [[1, bad, 3, U, 5], [1, c, 4, U, 6]]}
      - {sql: "delete from {src} where seq = 3", rewind: 4, rows: [[1, a], [1, c]]}
  rewind_past_a_purge_beside_a_kept_snapshot:
    columns: *feed
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op}}
    runs:
      - {add: [[1, snap, 0, R, 0], [2, snap, 0, R, 0]]}
      - {add: [[1, real, 3, U, 5], [2, null, 4, D, 5], [3, c, 5, I, 9]]}
      - {sql: "delete from {src} where op <> 'R' and ts < 8", rewind: 4, warns: may have purged, rows: [[1, real], [3, c]]}
  rewind_past_a_purge_beside_a_bootstrap:
    columns: *feed
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op}}
    model: >
      {{ dbt_ingest.bootstrap_changes("select 1 as id, 'snap' as v", source('raw', this.name), boundary=2) }}
    runs:
      - {add: [[1, real, 3, U, 5], [3, c, 5, I, 9]]}
      - {sql: "delete from {src} where ts < 8", rewind: 4, warns: may have purged, rows: [[1, real], [3, c]]}
  keyless_struct_gains_a_filled_field:
    engines: [duckdb]
    config: {unique_key: null}
    check: id
    model: "select id, struct_pack(a := id) as s, ts from {src}"
    runs:
      - {add: [[1, a, 1]]}
      - {model: "select id, struct_pack(a := id, b := v) as s, ts from {src}", rows: [[1]]}
  keyed_struct_loses_a_field:
    engines: [duckdb]
    config: {meta: {on_logic_change: restate}}
    check: id, s.b
    model: "select id, struct_pack(a := id, b := v) as s, ts from {src}"
    runs:
      - {add: [[1, a, 1]]}
      - {model: "select id, struct_pack(a := id) as s, ts from {src}", warns: other fields, rows: [[1, null]]}
  an_emptied_table_with_a_foreign_key_loads_again:
    engines: [duckdb, postgres]
    runs:
      - {sql: "create table {this} (id int primary key, v varchar, ts int); create table {this}_k (id int references {this} (id))", add: [[1, a, 1]]}
      - {sql: "delete from {this}", rows: [[1, a]]}
  an_emptied_table_keeps_its_generated_column:
    engines: [duckdb, postgres]
    check: id, loud
    runs:
      - sql: &generated
          duckdb: create table {this} (id int, v varchar, ts int, loud as (upper(v)))
          postgres: create table {this} (id int, v varchar, ts int, loud text generated always as (upper(v)) stored)
        add: [[1, a, 1]]
      - {sql: "delete from {this}", rows: [[1, A]]}
  a_refresh_keeps_a_generated_column:
    engines: [postgres]
    check: id, loud
    runs:
      - {sql: *generated, add: [[1, a, 1]]}
      - {args: [--full-refresh], rows: [[1, A]]}
  a_generated_partition:
    engines: [duckdb, postgres]
    config: {unique_key: null, meta: {replace_by: loud}}
    model: select *, upper(v) as loud from {src}
    runs:
      - {sql: *generated, add: [[1, a, 1]], rows: [[1, a]]}
  a_generated_key:
    engines: [duckdb, postgres]
    config: {unique_key: loud}
    model: select *, upper(v) as loud from {src}
    runs:
      - {sql: *generated, add: [[1, a, 1]], rows: [[1, a]]}
  an_identity_watermark:
    engines: [postgres]
    config: {unique_key: null, meta: {watermark: id}}
    runs:
      - {sql: "create table {this} (id int generated always as identity, v varchar, ts int)", add: [[5, a, 1]]}
      - {add: [[6, b, 1]], rows: [[5, a], [6, b]]}
  a_row_that_its_own_table_refers_to:
    engines: [duckdb, postgres]
    columns: id int, v varchar, boss int, ts int
    runs:
      - sql: create table {this} (id int primary key, v varchar, boss int references {this} (id), ts int); insert into {this} values (1, 'a', null, 1); insert into {this} values (2, 'b', 1, 1)
        add: [[1, z, null, 2], [2, b, 1, 1]]
        rows: [[1, z], [2, b]]
  a_referenced_row_beside_an_index_with_a_like_name:
    engines: [duckdb, postgres]
    columns: id int, name varchar, last_name varchar, ts int
    check: id, name
    runs:
      - sql: >
          create table {this} (id int primary key, name varchar, last_name varchar, ts int); create index {name}_i on {this} (last_name);
          insert into {this} values (1, 'a', 'l', 1); create table {this}_k (id int references {this} (id)); insert into {this}_k values (1)
        add: [[1, z, l, 2]]
        rows: [[1, z]]
  a_contract_widens_after_a_column_left:
    engines: [duckdb, postgres]
    config: {contract: {enforced: true}}
    properties: {columns: [{name: id, data_type: int}, {name: v, data_type: varchar}, {name: ts, data_type: int}]}
    runs:
      - {add: [[1, a, 1]]}
      - model: select cast(id as bigint) as id, ts from {src}
        properties: {columns: [{name: id, data_type: bigint}, {name: ts, data_type: int}]}
        rows: [[1, a]]
  a_contract_key_is_renamed:
    engines: [duckdb, postgres]
    config: {contract: {enforced: true}}
    properties: {columns: [{name: id, data_type: int, constraints: [{type: primary_key}]}, {name: v, data_type: varchar}, {name: ts, data_type: int}]}
    runs:
      - {add: [[1, a, 1]]}
      - model: select id as k, v, ts from {src}
        config: {unique_key: k, meta: {renamed_columns: {id: k}}}
        properties: {columns: [{name: k, data_type: int, constraints: [{type: primary_key}]}, {name: v, data_type: varchar}, {name: ts, data_type: int}]}
        add: [[1, b, 2]]
        check: k, v
        rows: [[1, b]]
  a_rule_calls_a_function_named_like_a_column:
    columns: id int, v varchar, length int, seq int, op varchar, ts int
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, ignore_null_updates: true, expect: {short: "length(v) < 3"}}}
    runs:
      - {add: [[1, a, 1, 1, I, 1], [1, toolong, null, 2, U, 2]], rows: [[1, a]]}
  a_key_collated_in_the_table_alone:
    engines: [duckdb, postgres]
    config: {unique_key: v}
    setup: select 1
    check: id
    runs:
      - sql:
          duckdb: create table {this} (id int, v varchar collate nocase, ts int); insert into {this} values (1, 'bob', 1)
          postgres: create collation analytics.ci (provider = icu, locale = 'und-u-ks-level2', deterministic = false); create table {this} (id int, v varchar collate analytics.ci, ts int); insert into {this} values (1, 'bob', 1)
        add: [[2, Bob, 2], [3, BOB, 3]]
        rows: [[3]]
  merge_exclude_columns_may_name_a_column_of_the_table_alone:
    engines: [duckdb, postgres]
    config: {merge_exclude_columns: [created_at]}
    runs:
      - {sql: "create table {this} (id int, v varchar, ts int, created_at timestamp default current_timestamp)", add: [[1, a, 1]], rows: [[1, a]]}
  row_security_on_the_event_log_survives:
    engines: [postgres]
    columns: *feed
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op, scd_type: 2}}
    runs:
      - {add: [[1, a, 1, I, 1]]}
      - sql: alter table {this} enable row level security; alter table {this}__events enable row level security
        args: [--full-refresh]
        query: select relrowsecurity from pg_class where oid in ('{this}'::regclass, '{this}__events'::regclass)
        rows: [[true], [true]]
  a_swap_under_a_cascading_foreign_key_is_refused:
    engines: [postgres]
    runs:
      - {sql: "create table {this} (id int primary key, v varchar unique, ts int); create table {this}_k (id int references {this} (id) on delete cascade)", add: [[1, a, 1], [2, b, 1]]}
      - {add: [[1, b, 2], [2, a, 2]], fails: duplicate key, rows: [[1, a], [2, b]]}
  replace_by_under_a_cascading_foreign_key:
    engines: [postgres]
    config: {unique_key: null, meta: {replace_by: v}}
    runs:
      - sql: create table {this} (id int primary key, v varchar, ts int); insert into {this} values (1, 'a', 1); create table {this}_k (id int references {this} (id) on delete cascade); insert into {this}_k values (1)
        add: [[1, a, 1], [2, a, 2]]
        query: select id from {this}_k
        rows: [[1]]
  a_rename_is_harmless_once_done:
    columns: id int, v varchar, u varchar, ts int
    model: select id, v, ts from {src}
    check: id
    runs:
      - {add: [[1, null, x, 1]]}
      - {model: "select id, v as w, ts from {src}", config: {meta: {renamed_columns: {v: w}}}}
      - {model: "select id, v as w, u as v, ts from {src}"}
      - {model: "select id, v as w, ts from {src}", add: [[2, b, y, 2]], sql: "delete from {src}", check: "id, w", rows: [[1, null], [2, b]]}
  a_keyless_table_with_an_identity_column:
    engines: [postgres]
    config: {unique_key: null}
    runs:
      - {sql: "create table {this} (n int generated always as identity, id int, v varchar, ts int)", add: [[5, a, 1]], rows: [[5, a]]}
  a_large_refresh_renames_after_a_truncate:
    columns: *feed
    config: {materialized: cdc_merge, meta: {sequence_by: seq, operation: op}}
    runs:
      - {add: [[null, null, 1, T, 1], [1, a, 2, I, 2]]}
      - model: select id as k, v, seq, op, ts from {src}
        config: {unique_key: k, meta: {renamed_columns: {id: k}}}
        args: [--full-refresh, --vars, "{ingest_large_batch: 1}"]
        check: k, v
        rows: [[1, a]]
