# These rows are written from the vendors' documentation and source, not captured.
defaults:
  config: {materialized: cdc_merge, unique_key: id, meta: {watermark: arrival, on_tie: fail}}
  columns: id int, v varchar, _operation varchar, _sequence bigint, arrival int
  check: id, v
cases:
  datastream_mysql:
    columns: arrival int, message varchar
    model: &datastream >
      {{ dbt_ingest.datastream_changes(source('raw', this.name), key='id', keep=['arrival'],
          columns={'id': 'bigint', 'v': 'text', 'price': 'numeric(6,2)', 'day': 'date'}) }}
    check: id, v, price, day
    runs:
      - add:
          - [1, '{"sort_keys": [1700000001000, "bin.000002", 1000], "source_metadata": {"change_type": "UPDATE-INSERT"}, "payload": {"ID": 1, "V": "last", "price": "12.50", "day": "2024-02-29T00:00:00.000Z"}}']
          - [1, '{"sort_keys": [1700000001000, "bin.000002", 1000], "source_metadata": {"change_type": "UPDATE-DELETE", "is_deleted": true}, "payload": {"id": 1}}']
          - [2, '{"sort_keys": [1700000001000, "bin.000002", 999], "source_metadata": {"change_type": "UPDATE-INSERT"}, "payload": {"id": 1, "v": "shorter position"}}']
          - [3, '{"sort_keys": [1700000001000, "bin.000002", 20], "source_metadata": {"change_type": "UPDATE-DELETE", "is_deleted": true}, "payload": {"id": 2, "v": "moved"}}']
          - [4, '{"sort_keys": [1700000001000, "bin.000002", 20], "source_metadata": {"change_type": "UPDATE-INSERT"}, "payload": {"id": 3, "v": "moved", "price": 0.25}}']
          - [5, '{"sort_keys": [1700000001000, "", 0], "read_method": "mysql-backfill-fulldump", "source_metadata": {"change_type": null}, "payload": {"id": 2, "v": "backfill"}}']
          - [6, '{"sort_keys": [1700000001000, "", 0], "read_method": "mysql-backfill-fulldump", "source_metadata": {"change_type": "INSERT"}, "payload": {"id": 4, "v": "backfill"}}']
          - [7, '{"sort_keys": [1700000002000, "bin.000003", 4], "source_metadata": {"change_type": "INSERT"}, "payload": {"id": 5, "price": "0.125"}}']
          - [8, '{"source_metadata": {"change_type": "INSERT"}, "payload": {"id": 6}}']
          - [9, '{"sort_keys": [1700000002000], "source_metadata": {"change_type": "MERGE"}, "payload": {"id": 7}}']
        rows: [[1, last, 12.5, "2024-02-29"], [3, moved, 0.25, null], [4, backfill, null, null]]
        quarantined: 3

  datastream_lsn:
    columns: arrival int, message varchar
    model: *datastream
    runs:
      - add:
          - [1, '{"sort_keys": [1700000001000, "0/10A0"], "source_metadata": {"change_type": "DELETE"}, "payload": {"id": 1}}']
          - [2, '{"sort_keys": [1700000001000, "0/FF0"], "source_metadata": {"change_type": "UPDATE"}, "payload": {"id": 1, "v": "late"}}']
          - [3, '{"sort_keys": [1700000001000, "0/FF8"], "source_metadata": {"change_type": "UPDATE"}, "payload": {"id": 2, "v": "b"}}']
        rows: [[2, b]]

  dms_text_files:
    columns: op varchar, ar_h_change_seq varchar, id varchar, v varchar, seen varchar, arrival int
    model: >
      {{ dbt_ingest.dms_changes(source('raw', this.name), keep=['arrival'],
          columns={'id': 'int', 'v': 'text', 'seen': 'timestamp'}) }}
    check: id, v, seen
    runs:
      - add:
          - [U, "20240101100000000000000000000000002", "1", last, "2024-01-01 10:00:00", 1]
          - [U, "20240101100000000000000000000000001", "1", older, "", 2]
          - [D, "20240101100000000000000000000000003", "2", "", "", 3]
          - [null, null, "1", full load, null, 4]
          - [I, "", "2", full load, null, 5]
          - ["", "", "3", full load, "", 6]
          - [U, "2.02401011E34", "4", position read as a float, null, 7]
          - [D, null, "5", no position, null, 8]
          - [I, "20240101100000000000000000000000004", "6", no such day, "2024-02-30 00:00:00", 9]
        rows: [[1, last, "2024-01-01 10:00:00"], [3, full load, null]]
        quarantined: 3

  dms_writes_null_as_a_word:
    columns: op varchar, ar_h_change_seq varchar, id varchar, v varchar, n varchar, arrival int
    model: >
      {{ dbt_ingest.dms_changes(source('raw', this.name), keep=['arrival'], columns={'id': 'int', 'v': 'text', 'n': 'int'}, null_value='NULL') }}
    check: id, v, n
    runs:
      - add: [["NULL", "NULL", "1", "NULL", "NULL", 1], [I, "7", "2", "null", "", 2]]
        rows: [[1, null, null], [2, "null", null]]
        quarantined: 0
      - model: >
          {{ dbt_ingest.dms_changes(source('raw', this.name), keep=['arrival'], columns={'id': 'int', 'v': 'text', 'n': 'int'}, null_value='~') }}
        add: [[I, "8", "3", "NULL", "~", 3]]
        rows: [[1, null, null], [2, "null", null], [3, "NULL", null]]

  dms_headers_arrive_with_the_first_change:
    columns: id int, v varchar, arrival int
    model: "{{ dbt_ingest.dms_changes(source('raw', this.name)) }}"
    runs:
      - {add: [[1, a, 1], [2, b, 1]], rows: [[1, a], [2, b]]}
      - sql: alter table {src} add column "Op" varchar; alter table {src} add column "AR_H_CHANGE_SEQ" varchar
        add: [[1, c, 2, U, "7"], [2, null, 2, D, "8"]]
        rows: [[1, c]]

  bootstrap_overlap_is_harmless:
    model: &bootstrap >
      {{ dbt_ingest.bootstrap_changes(
          "select 1 as id, 'snapshot' as v union all select 2, 'snapshot' union all select 3, 'snapshot'",
          source('raw', this.name), boundary=10) }}
    runs:
      - add: [[1, old, update, 9, 1], [4, old, insert, 8, 1], [1, old, update, 10, 1], [2, new, update, 11, 2], [3, null, delete, 12, 2]]
        rows: [[1, snapshot], [2, new]]

  bootstrap_gap_fails_until_it_is_filled:
    model: *bootstrap
    runs:
      - {add: [[2, new, update, 12, 1]], fails: "Values: first change = 12"}
      - {add: [[3, null, delete, 11, 2]], rows: [[1, snapshot], [2, new]]}
      - {sql: "delete from {src}", add: [[1, later, update, 50, 3]], rows: [[1, later], [2, new]]}

  bootstrap_continuity_says_what_a_gap_is:
    model: >
      {{ dbt_ingest.bootstrap_changes("select 1 as id, 'snapshot' as v", source('raw', this.name),
          boundary=10, continuity='overlap') }}
    runs:
      - {add: [[2, new, insert, 11, 1]], fails: "Values: first change = 11"}
      - model: >
          {{ dbt_ingest.bootstrap_changes("select 1 as id, 'snapshot' as v", source('raw', this.name),
              boundary=0, continuity='unchecked') }}
        rows: [[1, snapshot], [2, new]]

  bootstrap_gap_after_an_empty_feed:
    model: *bootstrap
    runs:
      - {rows: &snapshot [[1, snapshot], [2, snapshot], [3, snapshot]]}
      - {add: [[2, new, update, 12, 1]], fails: "cannot rule out a gap: the snapshot ends at 10", rows: *snapshot}

  bootstrap_needs_every_column_of_the_changes:
    model: >
      {{ dbt_ingest.bootstrap_changes("select 1 as id", source('raw', this.name), boundary=10) }}
    runs:
      - {add: [[2, new, insert, 11, 1]], fails: the snapshot has no column}
      - model: >
          {{ dbt_ingest.bootstrap_changes("select 1 as id, null as v", source('raw', this.name), boundary=10) }}
        rows: [[1, null], [2, new]]

  # On a compacted topic Kafka drops the delete and keeps its tombstone. The table has the columns that `listen` lands.
  a_tombstone_without_its_delete_ends_the_row:
    columns: '"partition" int, "offset" bigint, "key" varchar, message varchar, arrival int'
    model: >
      {{ dbt_ingest.debezium_changes(source('raw', '{name}'), columns={'id': 'integer', 'v': 'text'}, key=['id'], keep=['arrival']) }}
    runs:
      - add:
          - [0, 0, '{"id":1}', '{"op":"c","after":{"id":1,"v":"ann"},"source":{"schema":"public","table":"t","sequence":"[\"9\",\"10\"]"}}', 1]
          - [0, 1, '{"id":2}', '{"op":"c","after":{"id":2,"v":"bob"},"source":{"schema":"public","table":"t","sequence":"[\"19\",\"20\"]"}}', 1]
      - add:
          - [0, 3, '{"id":1}', null, 2]
          - [0, 4, '{"id":3}', '{"op":"c","after":{"id":3,"v":"cy"},"source":{"schema":"public","table":"t","sequence":"[\"49\",\"50\"]"}}', 2]
        rows: [[2, bob], [3, cy]]
  # DMS sends a key change as one update with the new key. Its before-image rule adds the old key as BI_<name>.
  a_dms_key_change_leaves_no_old_row:
    columns: '"Op" varchar, "AR_H_CHANGE_SEQ" varchar, id int, v varchar, "BI_id" int, arrival int'
    model: "{{ dbt_ingest.dms_changes(source('raw', '{name}')) }}"
    runs:
      - add: [[I, null, 1, kettle, null, 1], [I, null, 2, teapot, null, 1]]
      - add: [[U, '20240301100000000000000000000000011', 7, kettle, 1, 2], [U, '20240301100000000000000000000000015', 2, cup, 2, 2]]
        rows: [[7, kettle], [2, cup]]
  # Under time.precision.mode=microseconds every time and timestamp counts microseconds, whatever its precision.
  debezium_in_microseconds_mode:
    columns: message varchar, arrival int
    skip: {spark: it has no type for a time of day, databricks: it has no type for a time of day}
    model: >
      {{ dbt_ingest.debezium_changes(source('raw', '{name}'), columns={'id': 'integer', 'v': 'time(0)'}, key=['id'], keep=['arrival'], times='microseconds') }}
    check: id, substr(cast(v as varchar), 1, 8)
    runs:
      - add:
          - ['{"op":"c","after":{"id":1,"v":60000000},"source":{"schema":"public","table":"t","sequence":"[\"9\",\"10\"]"}}', 1]
          - ['{"op":"c","after":{"id":2,"v":32400000000},"source":{"schema":"public","table":"t","sequence":"[\"19\",\"20\"]"}}', 1]
        rows: [[1, "00:01:00"], [2, "09:00:00"]]
  # A deferrable key under REPLICA IDENTITY FULL: `set id = id + 1` creates key 2 before it deletes the old key 2.
  a_shift_of_deferrable_keys_keeps_every_row:
    columns: message varchar, arrival int
    model: >
      {{ dbt_ingest.debezium_changes(source('raw', '{name}'), columns={'id': 'integer', 'v': 'text'}, key=['id'], keep=['arrival']) }}
    runs:
      - add:
          - ['{"op":"r","after":{"id":1,"v":"a"},"source":{"txId":1,"sequence":"[null,\"10\"]"}}', 1]
          - ['{"op":"r","after":{"id":2,"v":"b"},"source":{"txId":1,"sequence":"[null,\"10\"]"}}', 1]
      - add:
          - ['{"op":"d","before":{"id":1,"v":"a"},"source":{"txId":5,"sequence":"[\"19\",\"20\"]"}}', 2]
          - ['{"op":"c","after":{"id":2,"v":"a"},"source":{"txId":5,"sequence":"[\"19\",\"20\"]"}}', 2]
          - ['{"op":"d","before":{"id":2,"v":"b"},"source":{"txId":5,"sequence":"[\"19\",\"30\"]"}}', 2]
          - ['{"op":"c","after":{"id":3,"v":"b"},"source":{"txId":5,"sequence":"[\"19\",\"30\"]"}}', 2]
        rows: [[2, a], [3, b]]
  # SQL Server's order is commit_lsn, change_lsn, event_serial_no.
  sql_server_messages_are_read:
    columns: message varchar, arrival int
    model: >
      {{ dbt_ingest.debezium_changes(source('raw', '{name}'), columns={'id': 'integer', 'v': 'text'}, key=['id'], keep=['arrival']) }}
    runs:
      - add:
          - ['{"op":"u","after":{"id":1,"v":"new"},"source":{"connector":"sqlserver","db":"erp","schema":"dbo","table":"t","change_lsn":"0000002a:00000b10:0002","commit_lsn":"0000002a:00000b10:0003","event_serial_no":2}}', 1]
          - ['{"op":"r","after":{"id":1,"v":"old"},"source":{"connector":"sqlserver","db":"erp","schema":"dbo","table":"t","change_lsn":null,"commit_lsn":"0000002a:00000a00:0001","event_serial_no":null}}', 1]
        rows: [[1, new]]

  dms_changes_part_of_a_key_in_text_files:
    columns: op varchar, ar_h_change_seq varchar, id varchar, v varchar, bi_id varchar, bi_v varchar, arrival int
    config: {unique_key: [id, v]}
    model: >
      {{ dbt_ingest.dms_changes(source('raw', this.name), keep=['arrival'], columns={'id': 'int', 'v': 'text'}) }}
    runs:
      - add:
          - [I, "", "1", a, "NULL", "NULL", 1]
          - [I, "", "1", b, "", "", 1]
          - [U, "7", "1", c, "1", a, 2]
          - [U, "8", "1", b, "01", b, 2]
          - [U, "9", "2", c, "1", c, 2]
        rows: [[1, b], [2, c]]
        quarantined: 0

  dms_data_that_looks_like_a_before_image:
    columns: op varchar, ar_h_change_seq varchar, id int, v varchar, bi_id int, arrival int
    model: "{{ dbt_ingest.dms_changes(source('raw', this.name)) }}"
    runs:
      - {add: [[I, null, 1, a, 2, 1], [I, null, 2, b, null, 1]], rows: [[2, b]], quarantined: 1}
      - model: "{{ dbt_ingest.dms_changes(source('raw', this.name), before_prefix=false) }}"
        add: [[U, "7", 1, c, 2, 2]]
        rows: [[1, c], [2, b]]

  dms_asks_what_the_word_null_means_in_parsed_text:
    columns: &worded op varchar, ar_h_change_seq varchar, id int, v varchar, arrival int
    model: >
      {{ dbt_ingest.dms_changes(source('raw', this.name), keep=['arrival'], columns={'id': 'int', 'v': 'text'}) }}
    runs:
      - &no_word {add: [[I, null, 1, a, 1], [I, null, 2, b, 1], [D, "7", 2, "NULL", 1]], rows: [[1, a]], quarantined: 0}
      - &word {add: [[U, "8", 1, "NULL", 2]], fails: "null_value='NULL'", rows: [[1, a]]}
      - model: >
          {{ dbt_ingest.dms_changes(source('raw', this.name), keep=['arrival'], columns={'id': 'int', 'v': 'text'}, null_value=false) }}
        rows: [[1, "NULL"]]

  dms_asks_what_the_word_null_means_in_landed_text:
    columns: *worded
    model: "{{ dbt_ingest.dms_changes(source('raw', this.name)) }}"
    runs:
      - *no_word
      - *word
      - model: "{{ dbt_ingest.dms_changes(source('raw', this.name), null_value='NULL') }}"
        rows: [[1, null]]
