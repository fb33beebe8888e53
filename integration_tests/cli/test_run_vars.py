"""A run's id and range reach the macros without costing dbt its partial parse."""

import sys
from pathlib import Path

import pytest

from dbt_ingest import run_vars
from dbt_ingest.project import Project
from harness import package

pytestmark = pytest.mark.skip_on("dbt2", reason="dbt 2 takes all vars on the command line")

DBT_1 = Path(sys.executable).with_name("dbt")
RANGE = ("--from", "1", "--to", "3", "--step", "1")
# dbt logs this as it parses the model, and not when it takes the model from its partial parse.
WITNESS = "{% if not execute %}{{ log('the witness is parsed', info=true) }}{% endif %} select 1 a"


def orders(project, sql="select * from {src}"):
    project.create_source("src", "id int", [(1,), (2,), (3,)])
    project.model("orders", sql, materialized="incremental_load", meta={"watermark": "id"})


def parses(project):
    log = (project.root / "logs/dbt.log").read_text()
    return sum("the witness is parsed" in line for line in log.splitlines())


def loads(project):
    ledger = project.relation("_ingest_ledger")
    return project.sql(f"select mode, trigger_id from {ledger} where status = 'committed'")


@pytest.mark.weekly
def test_runs_with_new_ids_and_ranges_parse_nothing_again(project, start_on, monkeypatch):
    monkeypatch.setattr("cli.process.ENVIRONMENT", {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false"})
    orders(project)
    project.model("witness", WITNESS)
    project.write("triggers.yml", {"triggers": {"orders": "orders"}})

    # The run's own range wins over one in --vars.
    stale = "{ingest_trigger_id: stale}"
    start_on("backfill", "orders", *RANGE, "--vars", stale).ends()
    assert project.rows("orders") == [(1,), (2,)]
    assert parses(project) == 2  # one to ask the ledger, with that var, and one for both chunks

    serve = start_on("serve", "--port", "0", "--gather", "0")
    serve.request("/triggers/orders", {"id": "a"})
    assert serve.outcome("orders", "a")["status"] == "succeeded"
    serve.stop()
    assert parses(project) == 2
    assert {trigger for _, trigger in loads(project)} == {"backfill-start 1/3", "backfill 1/3", "a"}


@pytest.mark.weekly
def test_a_model_still_reads_the_vars(project, start_on):
    read = "'{{ var('ingest_trigger_id', '') }}' as why, {{ var('ingest_backfill', {}).to or 0 }}"
    orders(project, f"select id, {read} as bound from {{src}}")
    done = start_on("backfill", "orders", "--from", "1", "--to", "3", "--step", "2").ends()
    assert "models/orders.sql mentions ingest_trigger_id" in done.err
    assert project.rows("orders") == [(1, "backfill-start 1/3", 3), (2, "backfill-start 1/3", 3)]


@pytest.mark.weekly
def test_dbt_retry_repeats_a_failed_chunk_as_a_backfill(project, start_on):
    orders(project, "select * from {src} where id not in (select id from held_back)")
    start_on("backfill", "orders", *RANGE).ends(1)
    project.sql("create table held_back (id int)")
    project.run("retry")
    assert project.rows("orders") == [(1,)]
    assert loads(project) == [("backfill", "backfill-start 1/3")]


@pytest.fixture
def root(tmp_path):
    (tmp_path / "dbt_project.yml").write_text("{name: shop, macro-paths: [lib]}")
    package.link_into(tmp_path)
    assert run_vars.obstacle(Project(tmp_path, tmp_path)) is None
    return tmp_path


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"lib/deep/m.sql": "{{ var('ingest_backfill') }}"}, "m.sql mentions ingest_backfill"),
        ({"models/m.sql": "{{ var('ingest_' ~ name) }}"}, "m.sql mentions"),
        ({"models/m.yml": "{{ invocation_args_dict.vars }}"}, "mentions invocation_args_dict"),
        ({"profiles.yml": "query_tag: {{ var('ingest_trigger_id') }}"}, "profiles.yml mentions"),
        ({"dbt_project.yml": "query-comment: \"{{ var('ingest_trigger_id') }}\""}, "mentions"),
        ({"dbt_project.yml": "model-paths: ['{{ target.name }}']"}, "not a plain path"),
        (
            {
                "dbt_packages/audit/dbt_project.yml": "name: audit",
                "dbt_packages/audit/macros/m.sql": "{{ var('ingest_trigger_id') }}",
            },
            "audit/macros/m.sql mentions",
        ),
    ],
)
def test_whatever_might_miss_the_vars_keeps_them_on_the_command_line(root, files, reason):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    assert reason in run_vars.obstacle(Project(root, root))


@pytest.mark.weekly
def test_a_wrapper_that_drops_the_environment_still_backfills(project, start, tmp_path):
    orders(project)
    project.database.disconnect()
    wrapper = tmp_path / "wrapper"
    wrapper.write_text(f'#!/bin/sh\nexec env -u {run_vars.VARIABLE} "{DBT_1}" "$@"\n')
    wrapper.chmod(0o755)
    command = ("backfill", "orders", "--from", "1", "--to", "2", "--step", "1")
    start(*command, cwd=project.root, DBT_INGEST_DBT=str(wrapper)).ends()
    assert project.rows("orders") == [(1,)]
