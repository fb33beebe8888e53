"""What a load reports: its result line, and its row in `ingest_loads`."""

import pytest

from harness import trio
from harness.engines import WITH_TRANSACTIONS

COUNTS = "rows_read, rows_applied, rows_superseded, rows_quarantined"
CHANGES = "rows_inserted, rows_updated, rows_deleted, row_count"


def test_the_result_line_and_the_ledger_account_for_every_row(project):
    rules = {"known": "v is not null", "that's short": "length(v) < 9 and n < 9"}
    trio.create(project, 1, 2, 3, meta={"expect": rules})
    project.run()
    update, delete, insert = (1, "new", 4, "U"), (2, "x", 5, "D"), (4, "d", 6, "I")
    project.append("src", [update, delete, insert, insert, (5, None, 7, "I")])
    run = project.run()

    assert {name: run[name].message for name in trio.NAMES} == {
        "snap": "FULL 7 rows (was 3), 1 quarantined",
        "inc": "INCREMENTAL +1 ~2 -0, 1 quarantined",
        "cdc": "CDC +1 ~1 -1, 1 quarantined",
    }
    assert {name: trio.loads(project, f"{COUNTS}, {CHANGES}", name) for name in trio.NAMES} == {
        "snap": [(3, 3, 0, 0, 3, 0, 0, 3), (8, 7, 0, 1, 7, 0, 3, 7)],
        "inc": [(3, 3, 0, 0, 3, 0, 0, 3), (6, 3, 2, 1, 1, 2, 0, 4)],
        "cdc": [(3, 3, 0, 0, 3, 0, 0, 3), (6, 3, 2, 1, 1, 1, 1, 3)],
    }
    assert trio.loads(project, "mode, status, window_from, window_to", "cdc") == [
        ("initial", "committed", None, "3"),
        ("incremental", "committed", "3", "6"),
    ]
    notes = "id, _ingest_reasons, _ingest_load_id, _ingest_quarantined_at is not null"
    trio.assert_rows(project, notes, [(5, "known, that's short", 2, True)], "{}__quarantine")


@pytest.mark.skip_on("spark", reason="nothing here depends on Spark's dialect")
def test_failures_overrides_and_code_changes_are_recorded(project):
    source = project.create_source("src", "id int", [(1,)])
    # dbt's parser returns these keys in another order each time, which is no change of code.
    config = {"materialized": "full_load", "meta": {"tags": dict.fromkeys("abcdef", "x")}}
    project.model("m", "select * from {src}", **config)
    project.run()
    project.sql(f"delete from {source}")
    project.run(ok=False)
    project.run("run", "--vars", "{ingest_force: [m]}")
    project.model("m", "select id from {src}", **config)
    project.run()

    columns = "load_id, status, forced, message, code_version, started_at <= finished_at"
    ids, statuses, forced, messages, code, timed = zip(
        *trio.loads(project, columns, "m"), strict=True
    )
    assert ids == (1, 2, 3, 4)
    assert statuses == ("committed", "failed", "committed", "committed")
    assert [bool(flag) for flag in forced] == [False, False, True, False]
    assert ["no rows" in (message or "") for message in messages] == [False, True, True, False]
    assert code[0] == code[2] != code[3]
    assert all(timed)


@pytest.mark.only(*WITH_TRANSACTIONS, reason="they have transactions")
def test_a_failing_post_hook_rolls_back_data_and_state(project):
    source = trio.create(project, 1, meta={"expect": {"known": "v is not null"}})
    project.run()
    relations = project.relations()

    project.append("src", [(1, "new", 5, "D"), (6, None, 6, "I"), (7, "g", 7, "I")])
    config = {"meta": {"expect": {"known": "v is not null"}}, "post_hook": "select no_such_column"}
    trio.write(project, "select *, 1 as extra from {src}", **config)
    project.run(ok=False)
    trio.assert_rows(project, "*", [(1, "v1", 1, "I")])
    trio.assert_ids(project, relation="{}__quarantine")
    assert project.relations() == relations

    # Row 2 lies below the watermark that the failed load would have left.
    project.sql(f"delete from {source} where n > 1")
    trio.add(project, 2)
    trio.write(project)
    project.run()
    trio.assert_ids(project, 1, 2)
    for name in trio.NAMES:
        assert trio.loads(project, "status", name) == [("committed",), ("failed",), ("committed",)]


@pytest.mark.skip_on("spark", reason="every other Spark test runs on two threads")
def test_many_threads_start_on_fresh_schemas(new_project):
    with new_project(threads=8) as project:
        project.create_source("src", trio.COLUMNS)
        models = {f"{kind}_{number}": kind for kind in trio.NAMES for number in range(3)}
        for name, kind in models.items():
            schema = "other" if name.endswith("0") else None
            project.model(name, "select * from {src}", **trio.config(kind, schema=schema))
        for number in (1, 2):
            trio.add(project, number)
            project.run()
        assert project.rows("ingest_loads", "dataset, load_id, status, row_count") == [
            (name, load, "committed", load) for name in sorted(models) for load in (1, 2)
        ]
