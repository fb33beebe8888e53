"""DuckDB, loaded by dbt 2."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness import package
from harness.engines.base import Engine
from harness.engines.duckdb import DuckDBDatabase
from harness.invocation_dbt2 import PROGRAM

QUICK_CASES = (
    *("cdc_merge", "cdc_history", "cdc_partial_updates", "incremental_load", "full_load"),
    *("recovery", "replicate", "snapshots", "values"),
)


class Dbt2Database(DuckDBDatabase):
    dbt_version = 2

    def config(self):
        # The driver is DuckDB 1.5, which cannot open a file in the format of DuckDB 2.
        return super().config() | {"storage_compatibility_version": "v1.5.0"}


def program() -> Path:
    """An executable named `dbt` that runs dbt 2 without a network. `DBT` names its binary."""
    named = os.environ.get("DBT")
    binary = shutil.which(named or package.CACHE / "dbt2/venv/bin/dbt")
    if not binary:
        pytest.exit(f"{named or 'dbt 2'} was not found. Run `make install-dbt2`, or set DBT.", 1)
    os.environ["DBT2_BINARY"] = str(Path(binary).absolute())
    return PROGRAM


@contextmanager
def running():
    program()
    yield Engine("dbt2", Dbt2Database)
