"""When a load audits, and what that reads. cases/audits.yml has what it finds."""

import json

import pytest

from harness import cases
from harness.expectations import verify
from harness.operations import operate
from harness.player import Player

SMALL = 10


def build(project, rows=40, **meta):
    project.allow_audits()
    project.configure({"vars": {"ingest_small_source": SMALL}})
    project.create_source("src", "id int, n int", [(n, n * 10) for n in range(rows)])
    config = {"materialized": "incremental_load", "unique_key": "id"}
    project.model("m", "select * from {src}", **config, meta={"watermark": "n"} | meta)
    load(project)


def load(project):
    return project.run("run", "--select", "m")["m"]


def audit_state(project):
    states = project.rows("_ingest_ledger", "entry_id, state")
    return json.loads([state for _, state in states if state][-1])["audit"]


def searched(node):
    return any("missed" in statement for statement in node.statements)


@pytest.mark.slow
@pytest.mark.skip_on("spark", reason="slow; the other tests here take the same paths")
@pytest.mark.weekly
def test_the_cases_pass_when_every_source_counts_as_large(project):
    project.configure({"vars": {"ingest_small_source": 0}})
    player = Player(project, cases.read(cases.FOLDER / "audits.yml"))
    for played in player.play():
        verify(project, played)
    assert player.failures == {}


@pytest.mark.only("duckdb", "postgres", reason="it edits the ledger")
def test_a_small_source_is_audited_at_each_load_and_a_large_one_daily(project):
    build(project, rows=SMALL - 1)
    project.append("src", [(100, 5), (101, 999)])
    assert "+2 ~0 -0, 1 late" in load(project).message
    load(project)

    project.append("src", [(102, 5)])
    daily = load(project)
    assert (daily.message, searched(daily)) == ("INCREMENTAL +0 ~0 -0", False)
    ledger, time = project.relation("_ingest_ledger"), audit_state(project)["at"]
    project.sql(f"update {ledger} set state = replace(state, '{time}', '2020-01-01 00:00:00')")
    assert "+1 ~0 -0, 1 late" in load(project).message
    assert "The audit found 1 late" in str(project.rows("_ingest_ledger", "message"))


@pytest.mark.quick_on("postgres", "spark", "trino", "snowflake", "bigquery")
def test_only_the_ranges_that_changed_are_read_again(project):
    build(project, audit_every="0 seconds")
    load(project)
    assert not searched(load(project))
    project.append("src", [(100, 155)])
    late = load(project)
    assert "+1 ~0 -0, 1 late" in late.message
    assert [sql for sql in late.statements if "missed" in sql and "end in (3)" in sql]
    assert sum(part["rows"] for part in audit_state(project)["ranges"]) == 40


@pytest.mark.slow
@pytest.mark.only("duckdb", reason="the arithmetic is Jinja's")
@pytest.mark.weekly
def test_ranges_that_were_joined_still_match(project):
    build(project, audit_every="0 seconds")
    for number in range(100, 111):
        project.append("src", [(number, number * 10)])
        load(project)
    load(project)
    assert len(audit_state(project)["ranges"]) == 16
    assert not searched(load(project))


def test_false_turns_audits_off(project):
    build(project, rows=3, audit_every=False)
    project.append("src", [(100, 5)])
    assert load(project).message == "INCREMENTAL +0 ~0 -0"


@pytest.mark.only("duckdb", "postgres", reason="compaction's own tests cover the others")
def test_an_expired_delete_does_not_let_its_row_back(project):
    project.allow_audits()
    events = [(1, 1, "I", 1), (1, 2, "D", 2), (2, 3, "I", 3)]
    source = project.create_source("src", "id int, seq int, op varchar, loaded int", events)
    meta = {"sequence_by": "seq", "operation": "op", "watermark": "loaded"}
    meta |= {"tombstone_retention": "0 seconds"}
    project.model("m", "select * from {src}", materialized="cdc_merge", unique_key="id", meta=meta)
    load(project)
    operate(project, "compact", model="m")
    assert project.rows("m__tombstones", "_ingest_marker") == [("horizon",)]
    project.sql(f"delete from {source} where op = 'D'")
    project.append("src", [(2, 4, "U", 1)])
    assert load(project).message.startswith("CDC +0 ~1 -0, 1 late")
    assert project.rows("m", "id, seq") == [(2, 4)]


@pytest.mark.only("bigquery", reason="only its tables can require a filter")
@pytest.mark.parametrize("small", [SMALL, 0], ids=["small", "large"])
def test_a_source_that_requires_a_partition_filter_is_audited(project, small):
    """The window is the model's only filter, and its own table requires one too."""
    project.allow_audits()
    project.configure({"vars": {"ingest_small_source": small}})
    project.create_source("src", "id int, day date", [(1, "2024-01-02"), (2, "2024-01-09")])
    layout = {"partition_by": {"field": "day", "data_type": "date"}}
    layout |= {"require_partition_filter": True}
    project.model("days", "select * from {src}", materialized="table", **layout)
    sql = "select * from {{ ref('days') }} where {{ dbt_ingest.in_window('day') }}"
    meta = {"watermark": "day", "initial_watermark": "2024-01-01", "audit_every": "0 seconds"}
    project.model("m", sql, materialized="incremental_load", meta=meta, **layout)
    project.run("run", "--select", "days", "m")
    project.append("src", [(3, "2024-01-05")])
    assert "+1 ~0 -0, 1 late" in project.run("run", "--select", "days", "m")["m"].message
    found = project.sql(f"select id from {project.relation('m')} where day > '2000-01-01'")
    assert sorted(found) == [(1,), (2,), (3,)]
