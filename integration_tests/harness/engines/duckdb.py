"""DuckDB: one database file for each project."""

from contextlib import contextmanager
from pathlib import Path

import duckdb
from dbt.adapters.duckdb.connections import DuckDBConnectionManager

from harness.engines.base import Database, Engine

WITHOUT_SCRIPTS = """
{% macro duckdb__ingest_engine() %}
    {% do return(dict(dbt_ingest.duckdb__ingest_engine(), scripts=false)) %}
{% endmacro %}
"""


class DuckDBDatabase(Database):
    """Shares DuckDB's in-process instance with dbt, and keeps it open between dbt's connections."""

    target = "duckdb"
    catalog = "warehouse"
    # A few rows gain nothing from more threads, and the tests run side by side.
    engine_threads = 1

    def __init__(self, _name: str, folder: Path):
        self.folder = folder
        self.path = str(folder / "warehouse.duckdb")
        self._connection = None

    @property
    def dialect(self) -> str:
        stepwise = self.options.disable_transactions and not self.options.atomic_script
        return WITHOUT_SCRIPTS if stepwise and self.dbt_version == 1 else ""

    def config(self) -> dict:
        return {"autoinstall_known_extensions": False, "threads": self.engine_threads}

    def attachments(self) -> list[dict]:
        return [
            {"path": str(self.folder / f"{name}.duckdb"), "alias": name}
            for name in self.options.attach
        ]

    def connection_profile(self):
        return {
            "type": "duckdb",
            "path": self.path,
            "database": self.catalog,
            "config_options": self.config(),
            "attach": self.attachments(),
            "settings": {"TimeZone": self.options.time_zone},
            "disable_transactions": self.options.disable_transactions,
        }

    def connect(self) -> duckdb.DuckDBPyConnection:
        if self._connection is None:
            self._connection = duckdb.connect(self.path, config=self.config())
            for attachment in self.attachments():
                self._connection.execute(
                    "attach if not exists '{path}' as {alias}".format(**attachment)
                )
            self._connection.execute(
                f"use {self.catalog}; set TimeZone = 'UTC'; "
                f"create schema if not exists {self.source_schema}"
            )
        return self._connection

    def execute_native(self, sql):
        return self.connect().execute(sql).fetchall()

    def prepare_for_dbt(self):
        self.connect()

    def disconnect(self):
        DuckDBConnectionManager.close_all_connections()
        if self._connection is not None:
            self._connection.close()
            self._connection = None


@contextmanager
def running():
    yield Engine("duckdb", DuckDBDatabase)
