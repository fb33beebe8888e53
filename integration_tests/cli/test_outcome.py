"""What the command makes of the way in which dbt ended."""

import json

import pytest

from cli.process import dbt_of
from dbt_ingest import run_results

pytestmark = pytest.mark.skip_on("spark", reason="its session is not open to another process")


@pytest.fixture
def gave_up(start_on, tmp_path):
    """Builds once, which must fail, and returns the reason that the command gives."""

    def gave_up(selector):
        command = ("watch", tmp_path, "--select", selector, "--max-retries", "0")
        watch = start_on(*command, DBT_TARGET_PATH="elsewhere").ends(1)
        return watch.err.splitlines()[-1].removeprefix("dbt-ingest: Gave up after 1 failed run: ")

    return gave_up


@pytest.mark.quick_on("dbt2")
@pytest.mark.weekly
def test_each_failure_gives_its_own_cause_and_not_that_of_the_last_run(project, gave_up):
    project.model("orders", "select null as id")
    column = {"name": "id", "data_tests": ["not_null"]}
    project.write("models/orders.yml", {"models": [{"name": "orders", "columns": [column]}]})
    assert gave_up("orders").startswith("The test not_null_orders_id failed.")
    assert (project.root / "elsewhere/run_results.json").exists()

    project.model("orders", "select * from {{ ref('missing') }}")
    assert "missing" in gave_up("orders")

    project.model("orders", "select 1 as id", materialized="full_load", meta={"max_shrink": "x"})
    cause = gave_up("orders")
    assert "orders: max_shrink is" in cause
    assert "macros/" not in cause


@pytest.mark.quick_on("dbt2")
@pytest.mark.weekly
def test_a_warning_is_no_failure(project, start_on, tmp_path):
    warning = "{% if execute %}{% do exceptions.warn('mind the gap') %}{% endif %}"
    project.model("orders", f"{warning} select 1 as id", materialized="full_load")
    watch = start_on("watch", tmp_path, "--select", "orders", "--max-retries", "0")
    watch.logs(r"Run \S+ succeeded")
    assert "mind the gap" in watch.stop().err
    assert project.rows("orders") == [(1,)]


@pytest.mark.quick_on("dbt2")
@pytest.mark.weekly
def test_an_answer_arrives_whatever_else_is_printed_or_silenced(project, start_on):
    project.model("noisy", "{% do print('[1]') %} select 1 as id")
    status = start_on("status", "--json", DBT_PRINT="false", DBT_QUIET="true")
    assert json.loads(status.ends().out) == []


def test_a_project_without_the_package_is_told_so(new_project, start):
    with new_project(install=False) as project:
        project.database.disconnect()
        report = start("report", "--out", "page.html", cwd=project.root, **dbt_of(project))
        report.refuses("This project lacks the dbt package dbt_ingest")


def test_results_count_only_for_the_invocation_that_wrote_them(tmp_path):
    file = tmp_path / "run_results.json"
    assert run_results.read(file, "ours") is None
    file.write_text(json.dumps({"metadata": {"invocation_id": "theirs"}, "results": []}))
    assert run_results.read(file, "ours") is None
    assert run_results.read(file, "theirs") == []
