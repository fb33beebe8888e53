"""An adapter is taken for too old when it lacks what came with its least version."""

from unittest import mock

import pytest

from harness import trio


@pytest.mark.only("duckdb")
def test_an_old_adapter_is_refused_by_name_before_any_write(project):
    from dbt.adapters.duckdb import DuckDBAdapter

    trio.create(project, 1)
    older = DuckDBAdapter._available_ - {"is_ducklake"}
    with mock.patch.object(DuckDBAdapter, "_available_", older):
        run = project.run("run", "--select", *trio.NAMES, ok=False)
    assert "needs dbt-duckdb 1.11 or later" in run.log
    assert not project.relations()
