"""snapshot_by on the tables that `dbt snapshot` builds, beside the operations, and on its page."""

from datetime import datetime, timedelta

import pytest

from harness import sqltext
from harness.operations import operate

pytestmark = pytest.mark.slow
needs_snapshots = pytest.mark.only("duckdb", "postgres", reason="dbt snapshot is run on these")

RENAMED = {"dbt_valid_from": "since", "dbt_valid_to": "until", "dbt_is_deleted": "gone"}
RENAMED |= {"dbt_scd_id": "version_id", "dbt_updated_at": "stamp"}
TIMESTAMP = {"strategy": "timestamp", "updated_at": "updated_at"}
CHECK = {"strategy": "check", "check_cols": "all"}
SNAPSHOTS = {
    "ignoring": TIMESTAMP,
    "invalidating": TIMESTAMP | {"hard_deletes": "invalidate"},
    "checking": CHECK | {"check_cols": ["v"], "hard_deletes": "invalidate"},
    "recording": CHECK
    | {
        "hard_deletes": "new_record",
        "snapshot_meta_column_names": RENAMED,
        "dbt_valid_to_current": "cast('9999-12-31' as timestamp)",
    },
}
DAY = {number: datetime(2024, 1, number) for number in range(1, 4)}
LATER = datetime.now().replace(microsecond=0) + timedelta(hours=9)
# 1 changes, 2 leaves and returns as it was, 3 leaves, 4 stands still, and 5 comes.
STATES = [
    [(1, "a", DAY[1]), (2, "b", DAY[1]), (3, "c", DAY[1]), (4, None, DAY[1])],
    [(1, "a2", DAY[2]), (3, "c", DAY[1]), (4, None, DAY[1])],
    [(1, "a3", DAY[3]), (2, "b", DAY[1]), (4, None, DAY[1]), (5, "e", DAY[3])],
]


def hold(project, source, rows):
    project.sql(f"delete from {project.source(source)}")
    project.append(
        source, [[str(it) if isinstance(it, datetime) else it for it in r] for r in rows]
    )


def versions_of(project, name):
    """What dbt recorded, as (id, v, start, end)."""
    names = SNAPSHOTS[name].get("snapshot_meta_column_names")
    columns = "since, until, gone" if names else "dbt_valid_from, dbt_valid_to, 'False'"
    return [
        (key, value, start, None if end and end.year == 9999 else end)
        for key, value, start, end, deleted in project.rows(name, f"id, v, {columns}")
        if deleted != "True"
    ]


@needs_snapshots
@pytest.mark.quick_on("postgres")
def test_real_snapshots_are_taken_over_whole(project):
    project.create_source("src", "id int, v varchar, updated_at timestamp")
    declared = [
        {"name": name, "relation": "source('raw', 'src')", "config": {"unique_key": "id", **config}}
        for name, config in SNAPSHOTS.items()
    ]
    project.write("snapshots/all.yml", {"snapshots": declared})
    for state in STATES:
        hold(project, "src", state)
        project.run("snapshot")
    recorded = {name: versions_of(project, name) for name in SNAPSHOTS}
    assert [len(rows) for rows in recorded.values()] == [7, 8, 8, 8]
    # dbt dates the returned row before its own delete.
    (deleted,) = [end for key, _, _, end in recorded["invalidating"] if key == 2 and end]
    recorded["invalidating"].remove((2, "b", DAY[1], None))
    recorded["invalidating"].append((2, "b", deleted, None))

    (project.root / "snapshots/all.yml").unlink()
    select = f"select id, v, cast('{LATER}' as timestamp) as day from {{src}}"
    for name, config in SNAPSHOTS.items():
        names = config.get("snapshot_meta_column_names")
        meta = {"snapshot_by": "day", "scd_type": 2, "snapshot_meta_column_names": names}
        if config["strategy"] == "timestamp":
            meta["valid_from"] = "day"
        project.model(name, select, materialized="cdc_merge", unique_key="id", meta=meta)
    hold(project, "src", [(1, "a4", None), (2, "b", None), (4, None, None)])

    for flags in (["--full-refresh"], []):
        run = project.run("run", "--select", *SNAPSHOTS, *flags)
        assert run["invalidating"].warned("1 version overlapping") == bool(flags)
        for name, rows in recorded.items():
            ended = [(*row[:3], row[3] or (None if row[0] in (2, 4) else LATER)) for row in rows]
            wanted = sqltext.in_order([*ended, (1, "a4", LATER, None)])
            assert project.rows(name, "id, v, _valid_from, _valid_to") == wanted, name
            assert list(project.columns(name)) == [
                *("id", "v", "day", "_valid_from", "_valid_to", "updated_at")
            ]
            assert ("a2", DAY[2]) in project.rows(name, "v, updated_at")


@pytest.mark.only("duckdb", reason="other tests cover each feature on each engine")
@pytest.mark.page("extracts.md")
def test_the_page(project, page):
    page.play("History from full extracts")

    heading = "Taking over a dbt snapshot"
    page.reader.land("crm.customers", ["id", "city"], [["1", "Oslo"], ["2", "Rome"]])
    project.write("snapshots/customers_snapshot.yml", page.take(heading))
    project.run("snapshot")
    hold(project, "customers", [(1, "Bergen")])
    project.run("snapshot")
    columns, before = project.columns("customers_snapshot"), project.rows("customers_snapshot")

    (project.root / "snapshots/customers_snapshot.yml").unlink()
    page.query(heading)
    page.model(heading, "customer_history")
    page.model(heading, "customers_snapshot")
    project.append("customers", [(3, "Lima")])
    assert "(adopt)" in project.run("run", "-s", "customer_history+")["customer_history"].message
    *kept, added = project.rows("customers_snapshot")
    assert (project.columns("customers_snapshot"), kept) == (columns, before)
    assert (added[:2], added[-1].year) == ((3, "Lima"), 9999)


@pytest.mark.only("duckdb", "postgres", reason="nothing in it is particular to an engine")
def test_reconcile_and_compact_beside_extracts(project):
    rows = [(1, "a", 1), (2, "b", 1), (3, "c", 1), (1, "a", 2), (1, "a", 2), (2, "x", 2)]
    project.create_source("src", "id int, v varchar, day int", rows)
    meta = {"snapshot_by": "day", "scd_type": 2}
    project.model("m", "select * from {src}", materialized="cdc_merge", unique_key="id", meta=meta)
    project.run("run", "--select", "m")
    assert "it reconciles" in operate(project, "reconcile", model="m", source="raw.src").log

    operate(project, "compact", model="m", force=True)
    hold(project, "src", [(1, "a", 0), (1, "new", 3), (2, "x", 3)])
    assert "new" in operate(project, "reconcile", model="m", source="raw.src", ok=False).log
    project.run("run", "--select", "m")
    assert project.rows("m", "id, _valid_from, _valid_to") == [
        *((1, 0, 3), (1, 3, None), (2, 1, 2), (2, 2, None), (3, 1, 2))
    ]


@pytest.mark.only("duckdb", "postgres", reason="nothing in it is particular to an engine")
def test_a_follower_keeps_up_and_an_erasure_trips_no_guard(project):
    rows = [(1, "ann", 1), (2, "bob", 1), (1, "anne", 2), (2, "bob", 2)]
    project.create_source("src", "id int, v varchar, day int", rows)
    meta = {"snapshot_by": "day", "scd_type": 2, "max_shrink": 0, "change_feed": True}
    project.model("m", "select * from {src}", materialized="cdc_merge", unique_key="id", meta=meta)
    counts = "select id, count(*) as n from {{ ref('m') }} group by id"
    project.model("versions", counts, materialized="derived_load", meta={"follows": {"m": "id"}})
    project.run("run", "--select", "m+")
    operate(project, "erase", match={"v": "ann"})

    for day in (4, 3):
        project.append("src", [(1, "anne", day), (2, f"bob{day}", day)])
        assert project.run("run", "--select", "m+").warnings == []
    assert project.rows("versions") == [(2, 3)]
    assert project.rows("m__events", "v")[:4] == [("bob",), ("bob3",), ("bob4",), (None,)]
