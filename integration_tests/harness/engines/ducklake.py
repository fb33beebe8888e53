"""DuckLake: sources and models live in a lake whose catalog is a local DuckDB file."""

import tempfile
from contextlib import contextmanager
from functools import partial
from importlib.resources import files
from pathlib import Path

import duckdb

from harness.engines.base import Engine
from harness.engines.duckdb import DuckDBDatabase

QUICK_CASES = ("cdc_merge", "full_load", "recovery", "incremental_load-types_widen_and_never_round")


class DuckLakeDatabase(DuckDBDatabase):
    target = "ducklake"
    catalog = "lake"

    def __init__(self, extensions: str, name: str, folder: Path):
        super().__init__(name, folder)
        self.extensions = extensions

    def config(self):
        return super().config() | {"extension_directory": self.extensions}

    def attachments(self):
        lake = {"path": f"ducklake:{self.folder / 'lake.ducklake'}", "alias": self.catalog}
        return [lake, *super().attachments()]


@contextmanager
def running():
    # The extension comes from its wheel, so the tests download nothing and leave ~/.duckdb alone.
    wheel = files("duckdb_extension_ducklake") / "extensions" / f"v{duckdb.__version__}"
    with tempfile.TemporaryDirectory(prefix="dbt-ingest-ducklake-") as extensions:
        with duckdb.connect(config={"extension_directory": extensions}) as connection:
            connection.install_extension(str(wheel / "ducklake.duckdb_extension"))
        yield Engine("ducklake", partial(DuckLakeDatabase, extensions))
