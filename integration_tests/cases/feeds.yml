# The Datastream and DMS rows are written from the vendors' documentation, not captured.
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
