# A model takes over a table that dbt or a person built.
defaults:
  columns: id int, v varchar, ts int
  config: {materialized: incremental_load, unique_key: id, meta: {watermark: ts}}
  check: id, v
cases:
  # delete+insert allows several rows for one unique_key, such as an order's lines.
  lines_of_an_order_are_not_dropped:
    runs:
      - sql: create table {this} (id int, v varchar, ts int); insert into {this} values (1, 'bolt', 1), (1, 'nut', 1), (2, 'cog', 2)
        add: [[2, cog, 2]]
        fails: replace_by
        rows: [[1, bolt], [1, nut], [2, cog]]
  a_load_time_does_not_double_the_rows:
    config: {unique_key: null}
    model: select *, current_timestamp as loaded_at from {src}
    runs:
      - sql: create table {this} (id int, v varchar, ts int, loaded_at timestamptz); insert into {this} values (1, 'a', 1, timestamptz '2024-01-01'), (2, 'b', 2, timestamptz '2024-01-01')
        add: [[1, a, 1], [2, b, 2]]
        fails: ignore_changes
        rows: [[1, a], [2, b]]
  merge_exclude_columns_is_honoured:
    config: {merge_exclude_columns: [v]}
    check: id, v, ts
    runs:
      - {add: [[1, first_seen, 1]]}
      - {add: [[1, later, 2]], rows: [[1, first_seen, 2]]}
  a_row_that_a_foreign_key_refers_to_is_updated:
    engines: [duckdb, postgres]
    runs:
      - {sql: "create table {this} (id int primary key, v varchar, ts int)", add: [[1, a, 1]]}
      - sql: create table {this}_invoices (id int references {this} (id)); insert into {this}_invoices values (1)
        add: [[1, b, 2], [2, c, 2]]
        rows: [[1, b], [2, c]]
      - {args: [--full-refresh], fails: foreign key, rows: [[1, b], [2, c]]}
  a_generated_column_is_left_to_the_engine:
    engines: [duckdb]
    config: {on_schema_change: ignore}
    check: id, loud
    runs:
      - sql: create table {this} (id int, v varchar, ts int, loud as (upper(v))); insert into {this} values (1, 'a', 1)
        add: [[1, a, 1], [2, b, 2]]
        rows: [[1, A], [2, B]]
  a_constraint_added_later_holds:
    skip: {bigquery: it has no varchar}
    config: {contract: {enforced: true}}
    properties: {columns: [{name: id, data_type: int}, {name: v, data_type: varchar(9)}, {name: ts, data_type: int}]}
    runs:
      - {add: [[1, a, 1]]}
      - properties: {columns: [{name: id, data_type: int}, {name: v, data_type: varchar(9), constraints: [{type: not_null}]}, {name: ts, data_type: int}]}
        add: [[2, null, 2]]
        fails: ""
        rows: [[1, a]]
  an_index_added_later_is_built:
    engines: [duckdb, postgres]
    runs:
      - {add: [[1, a, 1]]}
      - config: {indexes: [{columns: [ts]}]}
        add: [[2, b, 2]]
        query: &indexes select count(*) from pg_indexes where tablename = '{name}'
        rows: [[1]]
      - {config: {indexes: [{columns: [ts]}, {columns: [id, v], unique: true}]}, query: *indexes, rows: [[2]]}
  row_security_survives_a_refresh:
    engines: [postgres]
    setup: &as_monitor >
      create or replace function raw.as_monitor(name text) returns table (id int) language plpgsql set role = pg_monitor
      as $$ begin return query execute 'select id from ' || name; end $$
    runs:
      - {add: [[1, a, 1], [2, b, 1]]}
      - sql: >
          grant usage on schema analytics to pg_monitor; grant select on {this} to pg_monitor;
          alter table {this} enable row level security; create policy own on {this} using (id = 1)
        args: [--full-refresh]
        query: &restricted select id from raw.as_monitor('{this}')
        rows: [[1]]
      - {model: "select *, 5 as extra from {src}", args: [--full-refresh], query: *restricted, rows: [[1]]}
      - {config: {materialized: full_load}, fails: row-level security, query: *restricted, rows: [[1]]}
  unique_values_are_swapped:
    engines: [duckdb, postgres]
    columns: id int, v varchar, seq bigint, op varchar, ts int
    config: {materialized: cdc_merge, indexes: [{columns: [v], unique: true}], meta: {sequence_by: seq, operation: op}}
    runs:
      - {add: [[1, a, 1, I, 1], [2, b, 2, I, 1]]}
      - {add: [[1, tmp, 3, U, 2], [2, a, 4, U, 2], [1, b, 5, U, 2]], rows: [[1, b], [2, a]]}
  a_partition_with_a_unique_index_is_replaced:
    engines: [duckdb, postgres]
    columns: id int, v varchar, part int, ts int
    config: {unique_key: null, indexes: [{columns: [id], unique: true}], meta: {replace_by: part}}
    runs:
      - {add: [[1, a, 1, 1], [2, b, 1, 1]]}
      - {add: [[3, c, 1, 2]], rows: [[1, a], [2, b], [3, c]]}
  row_security_passes_from_version_to_version:
    engines: [postgres]
    setup: *as_monitor
    config: {materialized: full_load, unique_key: null, meta: {watermark: null}}
    runs:
      - {add: [[1, a, 1], [2, b, 1]]}
      - sql: >
          grant usage on schema analytics to pg_monitor; grant select on {this}, {this}__v1 to pg_monitor;
          alter default privileges in schema analytics grant select on tables to pg_monitor;
          alter view {this} set (security_invoker);
          alter table {this}__v1 enable row level security; create policy own on {this}__v1 using (id = 1)
        query: *restricted
        rows: [[1]]
      - {config: {materialized: incremental_load, unique_key: id, meta: {watermark: ts}}, query: *restricted, rows: [[1]]}
  a_publication_and_a_trigger_survive_a_refresh:
    engines: [postgres]
    runs:
      - {add: [[1, a, 1]]}
      - sql: >
          create publication {name} for table {this};
          create trigger quiet before update on {this} for each row execute function suppress_redundant_updates_trigger()
        add: [[1, b, 2]]
        rows: [[1, b]]
      - model: select id, upper(v) as w, ts from {src}
        args: [--full-refresh]
        query: >
          select w, (select count(*) from pg_publication_tables where tablename = '{name}'),
          (select count(*) from pg_trigger where tgrelid = '{this}'::regclass) from {this}
        rows: [[B, 1, 1]]
  lines_of_different_times_are_not_dropped_either:
    runs:
      - sql: &lines create table {this} (id int, v varchar, ts int); insert into {this} values (1, 'bolt', 1), (1, 'nut', 2), (1, 'nut', 2)
        add: [[1, bolt, 1], [1, nut, 2]]
        fails: would drop 1 row
      - {args: [--full-refresh], fails: would drop 1 row, rows: [[1, bolt], [1, nut], [1, nut]]}
      - {args: [--vars, "{ingest_force: [{model}]}"], message: "-2 (adopt, forced)", rows: [[1, nut]]}
  replace_by_takes_the_lines_over:
    config: {unique_key: null, meta: {replace_by: id}}
    runs:
      - {sql: *lines, add: [[2, cog, 3]], rows: [[1, bolt], [1, nut], [1, nut], [2, cog]]}
  events_at_one_sequence_are_not_merged:
    columns: id int, v varchar, ts int, op varchar
    config: {materialized: cdc_merge, meta: {sequence_by: ts, operation: op}}
    runs:
      - sql: create table {this} (id int, v varchar, ts int, op varchar); insert into {this} values (1, 'bolt', 1, 'I'), (1, 'nut', 1, 'I')
        fails: replace_by
      - {config: {meta: {scd_type: 2}}, fails: replace_by, rows: [[1, bolt], [1, nut]]}
  repeats_superseded_events_and_deletes_go_and_are_counted:
    columns: id int, v varchar, ts int, op varchar
    config: {materialized: cdc_merge, meta: {sequence_by: ts, operation: op}}
    runs:
      - sql: &events >
          create table {this} (id int, v varchar, ts int, op varchar);
          insert into {this} values (1, 'a', 1, 'I'), (1, 'b', 2, 'U'), (1, 'b', 2, 'U'), (2, 'c', 3, 'I'), (2, null, 4, 'D'), (3, 'd', 5, 'I')
        add: [[4, e, 6, I]]
        message: +1 ~0 -4 (adopt)
        rows: [[1, b], [3, d], [4, e]]
      - {add: [[2, late, 3, U]], config: {meta: {lookback: 9}}, message: +0 ~0 -0, rows: [[1, b], [3, d], [4, e]]}
  a_table_of_events_becomes_history:
    columns: id int, v varchar, ts int, op varchar
    config: {materialized: cdc_merge, meta: {sequence_by: ts, operation: op, scd_type: 2}}
    check: id, v, _valid_from, _valid_to
    runs:
      - {sql: *events, rows: &history [[1, a, 1, 2], [1, b, 2, null], [2, c, 3, 4], [3, d, 5, null]]}
      - {message: +0 ~0 -0, rows: *history}
  rows_without_a_key_are_not_dropped:
    runs:
      - sql: create table {this} (id int, v varchar, ts int); insert into {this} values (null, 'a', 1), (null, 'b', 1)
        fails: would drop 2 rows
        rows: [[null, a], [null, b]]
  other_rows_at_a_stored_time_are_no_doubles:
    config: {unique_key: null}
    runs:
      - sql: create table {this} (id int, v varchar, ts int); insert into {this} values (1, 'purged', 1)
        add: [[2, new, 1]]
        rows: [[1, purged], [2, new]]
  a_snapshot_is_never_flattened:
    runs:
      - sql: >
          create table {this} (id int, v varchar, ts int, dbt_scd_id varchar, dbt_valid_from int, dbt_valid_to int);
          insert into {this} values (1, 'a', 1, 'x', 1, 2), (1, 'b', 2, 'y', 2, null)
        add: [[1, b, 2]]
        fails: dbt snapshot
      - {args: [--full-refresh, --vars, "{ingest_force: [{model}]}"], fails: dbt snapshot}
      - {config: {materialized: full_load}, fails: dbt snapshot, rows: [[1, a], [1, b]]}
  merge_update_columns_is_honoured_in_history_too:
    columns: id int, v varchar, w varchar, ts int, op varchar
    config: {materialized: cdc_merge, merge_update_columns: [w], meta: {sequence_by: ts, operation: op}}
    check: id, v, w
    runs:
      - {add: [[1, first, a, 1, I]], warns: always updated}
      - {add: [[1, later, b, 2, U]], rows: [[1, first, b]]}
      - {config: {meta: {ignore_null_updates: true}}, add: [[1, last, c, 3, U]], rows: [[1, first, c]]}
  a_predicate_that_could_hide_a_key_is_not_applied:
    config: {incremental_predicates: [DBT_INTERNAL_DEST.ts > 5], incremental_strategy: merge}
    runs:
      - {add: [[1, a, 1], [7, g, 2]], warns: incremental_strategy has no effect}
      - {add: [[1, b, 9]], warns: more than the key, rows: [[1, b], [7, g]]}
      - {config: {incremental_predicates: [DBT_INTERNAL_DEST.id > 5]}, add: [[1, c, 10]], warns: do not meet them, rows: [[1, c], [7, g]]}
      - {sql: "delete from {src}", add: [[7, h, 11]], rows: [[1, c], [7, h]]}
  an_identity_column_is_left_to_the_engine:
    engines: [duckdb, postgres]
    check: id, v, serial
    runs:
      - sql:
          default: create sequence {this}_n; create table {this} (serial int default nextval('{this}_n'), id int, v varchar unique, ts int)
          postgres: create table {this} (serial int generated always as identity, id int, v varchar unique, ts int, loud text generated always as (upper(v)) stored)
        add: [[1, a, 1]]
      - {add: [[1, b, 2], [2, c, 2]], rows: [[1, b, 1], [2, c, 2]]}
  an_identity_key_takes_the_source_s_values:
    engines: [postgres]
    runs:
      - {sql: "create table {this} (id int generated always as identity primary key, v varchar, ts int)", add: [[7, a, 1]]}
      - {add: [[7, b, 2], [9, c, 2]], rows: [[7, b], [9, c]]}
  a_check_added_later_holds:
    skip: {ducklake: &unchecked it has no check constraints, bigquery: *unchecked, snowflake: *unchecked, trino: *unchecked}
    config: {contract: {enforced: true}}
    properties: {columns: &columns [{name: id, data_type: int}, {name: v, data_type: varchar(9)}, {name: ts, data_type: int}]}
    runs:
      - {add: [[1, a, 1]]}
      - {properties: {columns: *columns, constraints: [{type: check, expression: id < 5, warn_unsupported: false}]}, add: [[2, b, 2]]}
      - {add: [[7, c, 3]], fails: "", rows: [[1, a], [2, b]]}
  an_emptied_table_is_filled_from_its_log:
    columns: id int, v varchar, ts int, op varchar
    config: {materialized: cdc_merge, meta: {sequence_by: ts, operation: op, scd_type: 2}}
    runs:
      - {add: [[1, a, 1, I]]}
      - {sql: "delete from {this}; delete from {src}", rows: [[1, a]]}
  a_keyless_refresh_stops_at_a_gap:
    config: {unique_key: null}
    runs:
      - {add: [[1, a, 1], [2, b, 2], [3, c, 3]]}
      - {sql: "delete from {src} where id = 2", args: [--full-refresh], fails: would lose 1 row, rows: [[1, a], [2, b], [3, c]]}
