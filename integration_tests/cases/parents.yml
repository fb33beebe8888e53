# What a child does when its parent deletes or replaces rows. The parent replaces a batch whenever it comes again.
defaults:
  columns: batch int, id int, amount int, seq int, op varchar, loaded int
  config: {materialized: incremental_load, meta: {watermark: loaded, replace_by: batch, max_shrink: 1}}
  others:
    silver:
      config: {materialized: incremental_load, unique_key: id, meta: {watermark: seq}}
      model: &all select * from {{ ref('{name}') }}
cases:
  a_child_stops_until_it_chooses_to_follow:
    runs:
      - add: &first [[1, 1, 3000, 1, I, 1], [1, 2, 45, 2, I, 1], [1, 3, 10, 3, I, 1], [2, 4, 40, 4, I, 1]]
      - sql: &withdraw delete from {src} where batch = 1
        add: &corrected [[1, 1, 30, 1, I, 2], [1, 3, 10, 3, I, 2]]
        fails: "Set detect_deletes: true to take them out of this model too, or detect_deletes: false"
        query: &silver select id, amount from {this}_silver
        rows: &as_first [[1, 3000], [2, 45], [3, 10], [4, 40]]
      - fails: detect_deletes
      - others: {silver: {config: {meta: {detect_deletes: true}}}}
        query: *silver
        rows: &as_corrected [[1, 30], [3, 10], [4, 40]]
      - add: [[3, 5, 50, 5, I, 3]]
        query: select rows_read from {schema}._ingest_ledger where relation_name = '{name}_silver' and rows_inserted = 1
        rows: [[2]]
  a_child_may_keep_what_its_parent_deletes:
    runs:
      - add: *first
      - {sql: *withdraw, add: *corrected, others: {silver: {config: {meta: {detect_deletes: false}}}}, query: *silver, rows: *as_first}
  a_delete_is_seen_through_views:
    others:
      staged: {config: {materialized: view}, model: *all}
      silver:
        config: &merge {materialized: cdc_merge, unique_key: id, meta: {sequence_by: seq, operation: op, watermark: loaded}}
        model: select * from {{ ref('{name}_staged') }}
    runs:
      - add: *first
      - {sql: *withdraw, add: *corrected, fails: has deleted or replaced rows}
      - {others: {silver: {config: {meta: {detect_deletes: true}}}}, query: *silver, rows: *as_corrected}
  a_full_load_counts_as_a_source:
    config: {materialized: full_load, meta: {watermark: null, replace_by: null}}
    runs:
      - add: *first
      - {sql: *withdraw, add: *corrected, query: *silver, rows: *as_first}
      - others: {silver: {config: {meta: {detect_deletes: true}}}}
      - {sql: "delete from {src} where id = 3", query: *silver, rows: [[1, 30], [4, 40]]}
  a_merge_takes_back_updates_deletes_and_truncates:
    others:
      silver:
        config: &following
          materialized: cdc_merge
          unique_key: id
          meta: {sequence_by: seq, operation: op, watermark: loaded, detect_deletes: true, change_feed: true}
        model: *all
    runs:
      - add: &events [[2, 1, 10, 2, I, 1], [2, 2, 20, 3, I, 1], [2, 3, 30, 0, I, 1], [1, 1, 11, 4, U, 1], [1, 2, null, 5, D, 1], [1, null, null, 1, T, 1]]
        query: *silver
        rows: [[1, 11]]
      - {sql: *withdraw, add: [[1, 4, 40, 6, I, 2]], query: *silver, rows: [[1, 10], [2, 20], [3, 30], [4, 40]]}
      - add: [[3, 2, 21, 4, U, 3]]
        query: select _ingest_change, id, amount from {this}_silver__changes where _load_id > 1
        rows: [[update_preimage, 1, 11], [update_postimage, 1, 10], [insert, 2, 20], [insert, 3, 30], [insert, 4, 40], [update_preimage, 2, 20], [update_postimage, 2, 21]]
  a_history_takes_them_back_too:
    others:
      silver: {config: {<<: *following, meta: {sequence_by: seq, operation: op, watermark: loaded, detect_deletes: true, scd_type: 2}}, model: *all}
    runs:
      - add: *events
      - sql: *withdraw
        add: [[1, 1, 5, 4, U, 2]]
        query: select id, amount, _valid_from, _valid_to from {this}_silver
        rows: [[1, 10, 2, 4], [1, 5, 4, null], [2, 20, 3, null], [3, 30, 0, null]]
      - {about: silver, says: "+0 ~0 -0", query: "select count(*) from {this}_silver__events", rows: [[4]]}
  a_child_without_a_key_follows:
    others:
      silver: {config: {materialized: incremental_load, meta: {watermark: loaded, detect_deletes: true, expect: {small: amount < 99}}}, model: *all}
      parts: {config: {materialized: incremental_load, meta: {watermark: loaded, detect_deletes: true, replace_by: id}}, model: *all}
    runs:
      - add: *first
      - {sql: *withdraw, add: *corrected, query: *silver, rows: *as_corrected}
      - query: select id, amount from {this}_parts union all select id, amount from {this}_silver__quarantine
        rows: *as_corrected
  following_is_guarded_by_max_shrink:
    others: {silver: {config: *following, model: *all}}
    runs:
      - add: *first
      - {sql: *withdraw, add: [[1, 9, 90, 9, I, 2]], fails: max_shrink, query: *silver, rows: *as_first}
  a_merge_on_a_source_takes_back_at_each_load:
    config: {materialized: cdc_merge, unique_key: id, meta: {sequence_by: seq, operation: op, replace_by: null, detect_deletes: true}}
    others: {}
    check: id, amount
    runs:
      - add: *first
      - {sql: *withdraw, add: *corrected, rows: *as_corrected}
      - {says: "+0 ~0 -0"}
  an_update_takes_a_row_out_of_a_filter:
    config: &keyed {unique_key: id, meta: {replace_by: null, max_shrink: null}}
    others:
      silver:
        config: {materialized: incremental_load, unique_key: id, meta: {watermark: loaded, detect_deletes: true}}
        model: select * from {{ ref('{name}') }} where amount > 0
      plain: {config: {materialized: incremental_load, unique_key: id, meta: {watermark: loaded}}, model: *all}
    runs:
      - add: *first
      - {add: [[2, 4, 0, 5, U, 2]], query: *silver, rows: [[1, 3000], [2, 45], [3, 10]]}
  a_correction_reaches_a_grandchild:
    others:
      silver: {config: {materialized: incremental_load, unique_key: id, meta: {watermark: seq, detect_deletes: true}}, model: *all}
      gold:
        config: {materialized: incremental_load, unique_key: id, meta: {watermark: seq}}
        model: select * from {{ ref('{name}_silver') }}
    runs:
      - add: *first
      - sql: update {src} set amount = 30, loaded = 2 where id = 1
        query: select id, amount from {this}_gold
        rows: [[1, 30], [2, 45], [3, 10], [4, 40]]
      - {sql: "delete from {src} where id = 2; update {src} set loaded = 3", fails: _silver has deleted}
  a_rebuilt_parent_stops_only_a_child_that_it_leaves_rows_in:
    config: *keyed
    others:
      silver: {config: *merge, model: *all}
    runs:
      - add: *first
      - {sql: "drop table {this}; update {src} set amount = 30 where id = 1", query: *silver, rows: [[1, 30], [2, 45], [3, 10], [4, 40]]}
      - {sql: "drop table {this}; delete from {src} where id = 2", fails: detect_deletes}
  a_corrected_extract_loses_its_keys:
    others:
      silver:
        config: {materialized: cdc_merge, unique_key: id, meta: {snapshot_by: batch, scd_type: 2, ignore_changes: [loaded, seq]}}
        model: *all
    runs:
      - add: [[1, 1, 10, 0, I, 1], [1, 2, 20, 0, I, 1], [2, 1, 11, 0, I, 1], [2, 2, 20, 0, I, 1]]
      - {sql: *withdraw, add: [[1, 1, 10, 0, I, 2]], fails: detect_deletes}
      - others: {silver: {config: {meta: {detect_deletes: true}}}}
        query: &history select id, amount, _valid_from, _valid_to from {this}_silver
        rows: [[1, 10, 1, 2], [1, 11, 2, null], [2, 20, 2, null]]
      - {sql: "drop table {this}; delete from {src} where batch = 2", query: *history, rows: [[1, 10, 1, null]]}
  extracts_that_come_and_go_keep_their_history:
    config: {meta: {replace_by: op}}
    others:
      silver:
        config: {materialized: cdc_merge, unique_key: id, meta: {snapshot_by: batch, scd_type: 2, ignore_changes: [loaded, seq]}}
        model: *all
    runs:
      - add: [[1, 1, 10, 0, I, 1], [1, 2, 20, 0, I, 1]]
      - {sql: *withdraw, add: [[2, 1, 11, 0, I, 2]]}
      - sql: delete from {src}
        add: [[3, 1, 12, 0, I, 3]]
        others: {silver: {config: {meta: {detect_deletes: true}}}}
        query: *history
        rows: [[1, 10, 1, 2], [1, 11, 2, 3], [1, 12, 3, null], [2, 20, 1, 2]]
