"""A load with nothing new writes nothing, and its entry, which has no state, comes at the end."""

import json

import pytest

from harness import trio
from harness.operations import operate

pytestmark = pytest.mark.only("duckdb", "postgres", reason="the SQL is the same everywhere")

LONG_AGO = "timestamp '2020-01-01'"


@pytest.fixture
def aged(project):
    """A model whose last load was long ago, and whose next finds nothing new."""
    project.create_source("src", trio.COLUMNS)
    trio.add(project, 1, 2)
    project.model("m", "select * from {src}", **trio.config("cdc"))
    project.run()
    [(state,)] = project.sql(
        "select state from analytics._ingest_ledger where status = 'committed'"
    )
    state = json.dumps(json.loads(state) | {"complete_through": "2020-01-01 00:00:00"})
    times = ", ".join(
        f"{name} = {LONG_AGO}"
        for name in ("started_at", "finished_at", "ready_at", "complete_through")
    )
    project.sql(f"update analytics._ingest_ledger set {times}")
    project.sql(f"update analytics._ingest_ledger set state = '{state}' where status = 'committed'")
    return project


def report(project):
    [line] = [x for x in operate(project, "status", format="json").logs if x[:1] == "["]
    return json.loads(line)[0]


def test_its_own_run_counts_it(aged):
    wanted = {"max_age": "1 hour", "through": "2021-01-01"}
    tests = [{"dbt_ingest.is_ready": {"name": "fresh", "arguments": wanted}}]
    aged.write("models/m.yml", {"models": [{"name": "m", "data_tests": tests}]})
    hooks = {
        "pre_hook": "{{ dbt_ingest.require_ready(ref('m'), '1 hour', '2021-01-01') }}",
        "post_hook": "{{ dbt_ingest.mark_ready(ref('m')) }}",
    }
    aged.model("child", "select * from {{ ref('m') }}", materialized="table", **hooks)
    run = aged.run("build", "--select", "m+")
    assert (run["fresh"].status, run["child"].ok) == ("pass", True)

    columns = "status, state is null, complete_through > timestamp '2021-01-01', load_id"
    entries = [entry[:3] for entry in aged.rows("_ingest_ledger", columns) if entry[3] == 2]
    assert entries == [("committed", True, True), ("marked", True, True)]


def test_usual_volume_judges_it_within_its_run(aged):
    for number in (3, 4, 5):
        trio.add(aged, number)
        aged.run("run", "--select", "m")
    tests = [{"dbt_ingest.usual_volume": {"name": "volume", "arguments": {"min_change": 1}}}]
    aged.write("models/m.yml", {"models": [{"name": "m", "data_tests": tests}]})
    assert "load 5 has 0 rows, where 1 is usual" in aged.run("build", "-s", "m", ok=False).log


def test_what_reads_the_ledger_later_finds_the_state_behind_it(aged):
    for _ in range(2):
        aged.run("run", "--select", "m")
    assert aged.rows("ingest_loads", "load_id, rows_applied") == [(1, 2), (2, 0), (3, 0)]
    assert aged.rows("ingest_readiness", "is_ready, load_id, row_count") == [(True, 3, 2)]

    # A withdrawal has no time of its own, so the last load's must be found again.
    operate(aged, "mark_ready", model="m", ready=False)
    found = report(aged)
    assert (found["last_load_id"], found["watermark"], found["row_count"]) == (3, "2", 2)
    assert found["lag_seconds"] < 3600

    aged.sql(f"update analytics._ingest_ledger set finished_at = {LONG_AGO}")
    operate(aged, "compact", model="m")
    assert aged.rows("ingest_loads", "load_id") == [(1,), (3,)]
    operate(aged, "mark_ready", model="m")
    operate(aged, "check_ready", model="m", through="2021-01-01")
    trio.add(aged, 3)
    assert aged.run("run", "--select", "m")["m"].message == "CDC +1 ~0 -0"
