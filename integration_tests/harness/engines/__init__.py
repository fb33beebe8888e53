"""One module per engine.

Each has `running()`, a context manager that yields an `Engine`, and may have `QUICK_CASES`: the
case files (`cdc_merge`) and single cases (`cdc_merge-in_order`) in its quick part.
"""

import importlib
from types import ModuleType

NAMES = (
    *("duckdb", "warehouse", "ducklake", "postgres", "spark", "iceberg", "trino"),
    *("databricks", "snowflake", "bigquery", "dbt2"),
)
WITH_TRANSACTIONS = ("duckdb", "ducklake", "postgres")
NO_FILE_LOAD = ("postgres", "trino", "snowflake", "bigquery", "databricks")


def family(name: str) -> str:
    """The engine whose SQL this one speaks: its `project.target`, and its name in `skip_on`."""
    return {"iceberg": "spark", "databricks": "spark", "dbt2": "duckdb"}.get(name, name)


def load(name: str) -> ModuleType:
    # Imported on demand, as an environment has only the drivers of its own engines.
    return importlib.import_module(f"{__name__}.{name}")
