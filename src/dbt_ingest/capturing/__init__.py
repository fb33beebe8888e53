"""`dbt-ingest capture`: the rows and changes of a PostgreSQL database, as Parquet files."""
