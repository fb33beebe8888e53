"""dbt 2 has no transactions, so a load's own script is all that makes it whole or nothing."""

import pytest

from faults import models, promises, snapshots, stories
from faults.stage import Stage
from harness import trio

pytestmark = [
    pytest.mark.only("dbt2", reason="faults/ injects failures into dbt 1"),
    pytest.mark.quick_on("dbt2"),
]

FAILING = [f"{kind}_1" for kind in models.KINDS]
TWINS = [f"{kind}_0" for kind in models.KINDS]


def more_rows(stage):
    stage.add(20, (1, "a2", 21, "U", 1), (2, "b", 22, "D", 1), (10, "longest", 23, "I", 4))
    stage.landing.put("files/changes.csv", "id,v\n2,b2\n10,longest\n")
    stage.export()


def rewrite_ledger(project, rule):
    """Gives the ledger a check, by which the database itself refuses a load's last write."""
    ledger, copy = project.relation("_ingest_ledger"), project.source("ledger")
    columns = ", ".join(f'"{a}" {b}' for a, b in project.columns("_ingest_ledger").items())
    project.sql(
        f"create table {copy} as select * from {ledger};"
        f" create or replace table {ledger} ({columns}, check ({rule}));"
        f" insert into {ledger} select * from {copy}; drop table {copy}"
    )


def differences(found, wanted):
    return [each for a, b in zip(found, wanted, strict=True) for each in promises.differences(a, b)]


@pytest.mark.parametrize("change", [more_rows, stories.LATER.change], ids=["rows", "columns"])
def test_a_load_whose_last_write_fails_changes_nothing(project, change):
    stage = Stage(project, FAILING + TWINS)
    stories.FIRST.change(stage)
    project.run()
    before = snapshots.take(project, FAILING).values()

    change(stage)
    rewrite_ledger(project, "status <> 'committed' or load_id = 1 or dataset like '%0'")
    run = project.run(ok=False)
    for name in FAILING:
        assert "CHECK constraint failed" in run[name].message, name
    assert differences(snapshots.take(project, FAILING).values(), before) == []
    assert not snapshots.strays(project, FAILING + TWINS)

    rewrite_ledger(project, "true")
    project.run("run", "--select", *FAILING)
    healed, twins = snapshots.take(project, FAILING), snapshots.take(project, TWINS)
    assert differences(healed.values(), twins.values()) == []


def test_a_failing_post_hook_leaves_the_new_rows_and_an_unfinished_load(project):
    log = project.create_source("log", "model varchar")
    hooks = [
        f"insert into {log} values ('{{{{ this.name }}}}')",
        f"select error('the hook fails') from {project.source('alarm')}",
    ]
    alarm = project.create_source("alarm", "id int")
    trio.create(project, 1, post_hook=hooks, meta={"change_feed": True})
    select = "select id from {{ ref('cdc') }}"
    project.model("follower", select, materialized="derived_load", meta={"follows": {"cdc": "id"}})
    project.run()

    trio.add(project, 2)
    project.append("alarm", [(1,)])
    run = project.run(ok=False)
    trio.assert_failed(run, "the hook fails")
    assert run["follower"].status == "skipped"
    trio.assert_ids(project, 1, 2)
    assert project.rows(log) == [(name,) for name in sorted(trio.NAMES * 2)]
    for name, state in snapshots.take(project, trio.NAMES).items():
        assert trio.loads(project, "status", name) == [("committed",), ("failed",)]
        assert state.entries["committed"] == 1
        assert all(load == 1 for _, _, load in state.ready_marks.values())

    project.sql(f"delete from {alarm}")
    project.run()
    trio.assert_ids(project, 1, 2)
    assert project.rows("follower") == [(1,), (2,)]
    assert all(trio.loads(project, "status", name)[-1] == ("committed",) for name in trio.NAMES)
