import json

import pytest

from cli.process import until

LOCKED = 'IO Error: Could not set lock on file "warehouse.duckdb"'


@pytest.mark.quick_on("dbt2")
@pytest.mark.weekly
def test_wait_and_status_report_a_loaded_model(project, start_on):
    """One test, so that dbt parses the project once."""
    project.create_source("src", "id int, seen timestamp", [(1, "2024-01-01 10:00:00")])
    settings = {"watermark": "seen"}
    project.model("orders", "select * from {src}", materialized="incremental_load", meta=settings)
    project.run("run", "--select", "orders")

    ready = start_on("wait", "orders", "--max-age", "1h", "--through", "2024-01-01").ends()
    assert ready.out == "orders is ready.\n"
    late = start_on("wait", "orders", "--through", "2024-01-02", "--timeout", "0")
    late.refuses("dbt-ingest: Timed out: orders is not ready", code=1)

    [report] = json.loads(start_on("status", "--json").ends().out)
    assert (report["dataset"], report["row_count"], report["is_ready"]) == ("orders", 1, True)

    status = start_on("status", "orders")
    if project.target == "duckdb":
        project.database.connect()
        status.logs("Another process has the DuckDB file open")
        project.database.disconnect()
    heading, *_, row = status.ends().out.splitlines()
    assert heading.split()[:3] == ["model", "ready", "rows"]
    assert row.split()[:3] == ["orders", "yes", "1"]


def test_wait_outlasts_a_busy_file_and_an_outage(start, dbt):
    dbt.fail.write_text(LOCKED)
    wait = start("wait", "orders", "--interval", "0.05", "--partition", "eu")
    not_ready = "check_ready: orders is not ready: it was never marked. [not_ready]"
    for seen, following in [("set lock", not_ready), ("not ready", "refused")]:
        wait.logs(seen)
        dbt.fail.with_suffix(".new").write_text(following)
        dbt.fail.with_suffix(".new").replace(dbt.fail)
    wait.logs("refused")
    dbt.fail.unlink()
    wait.ends()
    assert json.loads(dbt.calls()[0]["args"][3]) == {"model": "orders", "partition": "eu"}


def test_wait_does_not_wait_out_a_mistake(start, dbt):
    dbt.fail.write_text("ordres: check_ready needs `model` to name a model")
    start("wait", "ordres").refuses("ordres: check_ready needs")


def test_a_stopped_wait_does_not_claim_readiness(start, dbt):
    dbt.hold.touch()
    wait = start("wait", "orders")
    until(dbt.calls)
    assert wait.stop(143).out == ""
