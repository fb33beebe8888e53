"""`dbt-ingest capture` and `scaffold --landed`, on a live PostgreSQL."""
