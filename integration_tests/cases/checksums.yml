# Wherever a checksum stands for the rows, a correction is seen, also between texts that DuckDB's `hash` takes for one.
defaults:
  columns: id int, card varchar, loaded int
  check: id, card
cases:
  a_correction_on_the_watermark_is_loaded:
    config: {materialized: incremental_load, unique_key: id, meta: {watermark: loaded}}
    runs:
      - add: [[1, "4111111011111110", 1]]
      - {}
      - sql: delete from {src}
        add: [[1, "4111111911111115", 1]]
        rows: [[1, "4111111911111115"]]
  a_replica_with_another_text_is_refused:
    config: {materialized: replicate}
    model: select id, replace(card, '4111111011111110', '4111111911111115') as card, loaded from {src}
    runs:
      - {add: [[1, "4111111011111110", 1]], fails: changes values of}
