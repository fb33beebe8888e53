"""A model meets a relation, or a state, that its last load did not leave."""

import itertools
import re

import pytest

from harness import trio
from harness.operations import operate

same_on_spark = pytest.mark.skip_on("spark", reason="nothing here depends on Spark's dialect")
SELECT = "select * from {src}"
CONFIGS = trio.CONFIGS | {
    "log": trio.config("inc", unique_key=None),
    "table": {"materialized": "table"},
    "view": {"materialized": "view"},
    "incremental": {"materialized": "incremental", "unique_key": "id"},
}


def switch(project, pairs):
    """Builds each model one way, purges row 1, and builds it twice the other way."""
    source = project.create_source("src", trio.COLUMNS)
    trio.add(project, 1, 2)
    for step in range(3):
        for pair in pairs:
            project.model("_to_".join(pair), SELECT, **CONFIGS[pair[step > 0]])
        project.run("run", "--exclude", "package:dbt_ingest")
        project.sql(f"delete from {source} where id = 1")
        trio.add(project, 3 + step)
    return {pair: [row[0] for row in project.rows("_to_".join(pair), "id")] for pair in pairs}


@same_on_spark
def test_the_rows_of_a_table_or_an_incremental_are_adopted_and_a_view_is_replaced(project):
    pairs = [("table", "inc"), ("incremental", "cdc"), ("table", "log"), ("table", "snap")]
    found = switch(project, [*pairs, ("view", "snap"), ("view", "cdc")])
    assert found == {
        (old, new): [2, 3, 4] if old == "view" or new == "snap" else [1, 2, 3, 4]
        for old, new in found
    }


@same_on_spark
def test_switching_among_ours_keeps_the_rows_and_no_versions(project):
    # A switch to a full_load stops over the purged row, which cases/discards.yml tests.
    pairs = [pair for pair in itertools.permutations(trio.NAMES, 2) if pair[1] != "snap"]
    found = switch(project, [*pairs, ("snap", "table")])
    assert found == {
        (old, new): [2, 3, 4] if new == "table" else [1, 2, 3, 4] for old, new in found
    }
    versions = ("snap_to_inc__v", "snap_to_cdc__v")
    assert [name for name in project.relations() if name.startswith(versions)] == []


@same_on_spark
def test_an_adopted_change_log_is_deduplicated_and_its_deletes_are_remembered(project):
    events = [(1, "old", 1, "I"), (1, "new", 2, "U"), (2, "b", 3, "I"), (2, None, 5, "D")]
    source = project.create_source("src", trio.COLUMNS, events)
    project.model("m", SELECT, materialized="table")
    project.run()
    project.sql(f"delete from {source}")
    project.model("m", SELECT, **trio.config("cdc", meta={"watermark": None}))
    project.run()
    project.append("src", [(2, "late", 4, "U")])
    project.run()
    assert project.rows("m", "id, v") == [(1, "new")]


def test_a_dropped_emptied_or_cut_table_is_filled_again(project):
    project.create_source("src", trio.COLUMNS)
    trio.add(project, 1, 2, 3)
    damage = {
        "cdc": "drop table {}",
        "inc": "delete from {}",
        "log": "delete from {} where id = 1",
        "snap": "drop view {}",
    }
    for name in damage:
        project.model(name, SELECT, **CONFIGS[name])
    project.run("run", "--select", *damage)
    for name, statement in damage.items():
        project.sql(statement.format(project.relation(name)))
    assert project.run("run", "--select", *damage)["log"].warned("something else changed it")
    for name in damage:
        assert project.rows(name, "id") == [(1,), (2,), (3,)], name


@same_on_spark
def test_a_lost_ledger_loses_and_repeats_nothing(project):
    source = trio.create(project, 1, 2)
    project.model("log", SELECT, **CONFIGS["log"])
    project.run()
    cascade = " cascade" if project.target == "postgres" else ""
    project.sql(f"drop table {project.relation('_ingest_ledger')}{cascade}")
    project.sql(f"delete from {source} where id = 1")
    trio.add(project, 3)
    project.run()
    for name in ("inc", "cdc", "log"):
        assert project.rows(name, "id") == [(1,), (2,), (3,)]
        assert trio.loads(project, "mode", name) == [("adopt",)]
    assert project.rows("snap", "id") == [(2,), (3,)]


@same_on_spark
def test_leaving_as_the_manual_says_leaves_nothing_behind(project):
    trio.create(project, 1, 2)
    project.append("src", [(2, None, 3, "D")])
    project.run()
    merging = CONFIGS["incremental"].copy()
    if project.target == "trino":  # its default strategy appends
        merging["incremental_strategy"] = "merge"
    for name, config in [("snap", CONFIGS["table"]), ("inc", merging), ("cdc", merging)]:
        operate(project, "mark_ready", model=name, ready=False)
        project.model(name, "select * from {src} where id = 1", **config)
    project.run()
    assert project.rows("ingest_readiness", "is_ready") == [(False,)] * 3
    for name, kind in sorted(project.relations().items(), key=lambda each: each[1] != "view"):
        if re.fullmatch(r".*__(v\d+|tombstones|quarantine)|ingest_\w+|_ingest_ledger", name):
            project.sql(f"drop {kind} {project.relation(name)}")
    assert project.relations() == dict.fromkeys(trio.NAMES, "table")
    assert project.rows("cdc", "id") == project.rows("snap", "id") == [(1,)]
