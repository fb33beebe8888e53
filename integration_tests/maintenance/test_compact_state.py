"""`compact` on the package's own tables."""

from datetime import date, timedelta

import pytest

pytestmark = pytest.mark.slow

COLUMNS = "id int, seq int, op varchar, arrival int"
META = {"sequence_by": "seq", "operation": "op", "watermark": "arrival"}
TOMBSTONE = "_ingest_marker, id, seq"
COMPACT = ("run-operation", "dbt_ingest.compact")


def cdc_model(project, name, **meta):
    config = {"materialized": "cdc_merge", "unique_key": "id", "meta": META | meta}
    project.model(name, "select * from {src}", **config)


def backdate(project, table, column, days, where="true"):
    project.sql(
        f"update {project.relation(table)} set {column} = {column} - interval '{days}' day"
        f" where {where}",
        native=True,
    )


def test_expired_tombstones_leave_a_horizon_that_keeps_old_events_out(project):
    first = [(0, 1, "T", 1), (1, 10, "D", 1), (2, 20, "D", 1), (3, 30, "D", 1), (4, 5, "I", 1)]
    project.create_source("src", COLUMNS, [*first, (5, 12, "D", 1)])
    cdc_model(project, "m", tombstone_retention="30 days")
    project.run("run", "--select", "m")
    # Key 2 is deleted again and key 3 comes back, which supersedes both old tombstones.
    project.append("src", [(2, 40, "D", 2), (3, 50, "I", 2), (9, 60, "I", 3)])
    project.run("run", "--select", "m")
    backdate(project, "m__tombstones", "_ingest_buried_at", 31, "seq < 40")

    assert "removed 2 superseded and 2 expired tombstones" in project.run(*COMPACT).log
    marks = [("delete", 2, 40), ("horizon", None, 12), ("truncate", 0, 1)]
    assert project.rows("m__tombstones", TOMBSTONE) == marks

    late = [(1, 9, "U", 4), (5, 12, "I", 4), (2, 8, "U", 4), (4, 6, "U", 4), (6, 13, "I", 4)]
    project.append("src", late)
    project.run("run", "--select", "m")
    assert project.rows("m", "id, seq") == [(3, 50), (4, 6), (6, 13), (9, 60)]
    reason = "older than the dropped tombstones"
    assert project.rows("m__quarantine", "id, _ingest_reasons") == [(1, reason), (5, reason)]

    # A late delete leaves key 1 a tombstone, which is older than the one that was dropped.
    for event in [(1, 7, "D", 5), (1, 8, "I", 6)]:
        project.append("src", [event])
        project.run("run", "--select", "m")
        assert project.rows("m", "id") == [(3,), (4,), (6,), (9,)]


@pytest.mark.skip_on("spark", reason="it needs no SQL that the test before does not run")
def test_tombstones_stay_without_a_retention_and_the_horizon_only_rises(project):
    project.create_source("src", COLUMNS, [(1, 10, "D", 1), (2, 20, "D", 1), (3, 30, "D", 1)])
    cdc_model(project, "forever")
    cdc_model(project, "m", tombstone_retention="1 day")
    project.run("run", "--select", "m", "forever")
    backdate(project, "forever__tombstones", "_ingest_buried_at", 9999)

    def expire(key, *arguments):
        backdate(project, "m__tombstones", "_ingest_buried_at", 2, f"id = {key}")
        project.run(*COMPACT, *arguments)
        return project.rows("m__tombstones", "id, seq")

    assert expire(2, "--args", "{dry_run: true}") == [(1, 10), (2, 20), (3, 30)]
    assert expire(2) == [(1, 10), (3, 30), (None, 20)]
    assert expire(1) == [(3, 30), (None, 20)]
    assert expire(3, "--args", "{force: true}") == [(None, 30)]
    assert project.rows("forever__tombstones", "id") == [(1,), (2,), (3,)]


def test_old_ledger_rows_go_and_those_that_are_still_read_stay(project):
    project.create_source("src", COLUMNS, [(1, 1, "I", 1)])
    cdc_model(project, "m")
    project.run("run", "--select", "m")
    ledger = project.relation("_ingest_ledger")
    # (kept, load_id, mode, status, partition_key, is_ready, state, age in days)
    history = [
        (False, 1, "initial", "committed", None, True, "{}", 900),
        (False, 2, "backfill", "committed", None, True, "{}", 400),
        (True, None, "empty", "marked", None, False, None, 395),
        (False, 2, None, "marked", "a", True, None, 390),
        (True, 2, None, "marked", "a", False, None, 380),
        (True, 2, None, "marked", "b", True, None, 380),
        (True, 3, "backfill", "committed", None, True, "{}", 300),
        (True, 4, "backfill", "committed", None, True, "{}", 300),
        (True, 5, "initial", "committed", None, True, "{}", 200),
        (False, 6, "incremental", "started", None, None, "{}", 150),
        (False, 6, "incremental", "committed", None, True, "{}", 150),
        (True, 7, "incremental", "committed", None, True, "{}", 140),
        (True, 8, "incremental", "started", None, None, "{}", 130),
        (True, 8, None, "failed", None, None, None, 130),
        (False, 9, None, "failed", None, None, None, 120),
        (True, 10, None, "failed", None, None, None, 80),
        (True, 11, None, "failed", None, None, None, 100),
    ]
    entries = [
        "(1, 'gone', "
        + ", ".join("null" if value is None else repr(value) for value in (entry_id, *values))
        + f", timestamp '{date.today() - timedelta(age)}')"
        for entry_id, (_, *values, age) in enumerate(history, 1)
    ]
    project.sql(
        f"insert into {ledger} (format_version, relation_name, entry_id, load_id, mode, status,"
        " partition_key, is_ready, state, finished_at) values " + ", ".join(entries)
    )
    backdate(project, "_ingest_ledger", "finished_at", 999, "relation_name = 'm'")
    own = project.sql(f"select count(*) from {ledger} where relation_name = 'm'")

    if project.target != "spark":
        assert "old row" not in project.run(*COMPACT, "--args", "{model: m}").log
    assert "_ingest_ledger: removed 6 old rows" in project.run(*COMPACT).log
    left = project.sql(f"select entry_id from {ledger} where relation_name = 'gone' order by 1")
    assert left == [(entry_id,) for entry_id, (kept, *_) in enumerate(history, 1) if kept]
    assert project.sql(f"select count(*) from {ledger} where relation_name = 'm'") == own
