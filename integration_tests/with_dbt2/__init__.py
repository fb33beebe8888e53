"""What is particular to dbt 2, and a project that changes between the two."""
