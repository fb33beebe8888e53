"""A local database that the adapter takes for one whose writes cannot read temporary tables."""

import pytest

from harness import trio
from harness.operations import operate

pytestmark = pytest.mark.only("duckdb")


@pytest.mark.parametrize("autocommit", [False, True])
def test_rows_are_staged_in_the_catalog_and_nothing_stays(project, autocommit):
    remote = {"capabilities": {"uses_remote_temp_schema": True}}
    project.set_profile(extra=remote, disable_transactions=autocommit, atomic_script=True)
    trio.create(project, 1, 2, meta={"expect": {"filled": "v <> ''"}})
    runs = [project.run()]
    trio.add(project, 3)
    trio.write(project, post_hook="select nothing")
    runs.append(project.run(ok=False))
    assert not [name for name in project.relations() if "scratch" in name]
    trio.write(project, "select * replace (cast(n as bigint) as n) from {src}")
    runs += [project.run(), operate(project, "erase", model="cdc", match={"id": 9})]
    runs.append(project.run("run", "--full-refresh"))
    trio.assert_ids(project, 1, 2, 3)
    sent = "\n".join(sql for run in runs for sql in run.statements).lower()
    assert "_ingest_scratch_" in sent
    assert "temporary table" not in sent
    assert not [name for name in project.relations() if "scratch" in name]
