"""One person is erased from a model of each kind, and no kind of load brings him back."""

import pytest

from erasure import people
from erasure.people import BOB, erase, holders, load, traces
from faults import snapshots
from harness.operations import operate

NAMES = [*people.CONFIGS, "contacts", "reach"]
WINDOWED = [*people.KEYED, "appended", "parts"]
FOR_EACH = """
{% macro reconcile_each(names) %}
    {% for name in names %}{% do dbt_ingest.reconcile(name, 'raw.src') %}{% endfor %}
{% endmacro %}
{% macro rewind_each(names) %}
    {% for name in names %}{% do dbt_ingest.rewind(name, 0) %}{% endfor %}
{% endmacro %}
"""


def build(project):
    project.create_source("src", people.COLUMNS, people.FIRST)
    project.write("macros/each.sql", FOR_EACH)
    for name in people.CONFIGS:
        people.write(project, name)
    # Neither follower has a column `email`, so only following can clear them.
    for name, sql, follows in [
        (
            "contacts",
            "select id, max(email) as contact from {{ ref('cdc') }} group by id",
            {"cdc": "id"},
        ),
        ("reach", "select id, contact as address from {{ ref('contacts') }}", {"contacts": "id"}),
    ]:
        meta = {"follows": follows, "change_feed": True}
        project.model(name, sql, materialized="derived_load", meta=meta)
    load(project, NAMES)
    project.append("src", people.SECOND)
    load(project, NAMES)


def others(tables: dict[str, snapshots.Table]) -> dict[str, list]:
    """What must stay: the rows that are not his, but for the marks of a feed and the ledger."""
    return {
        name: sorted(
            (row for row in table.rows.elements() if not people.is_his(row) and "reset" not in row),
            key=repr,
        )
        for name, table in tables.items()
        if name != "_ingest_ledger" and not name.endswith("__erased")
    }


@pytest.mark.slow
def test_he_is_gone_from_every_table_and_stays_gone(project):
    build(project)
    assert traces(project) >= {
        *("whole__v1", "whole__v2", "replica__v1", "keyed__tombstones", "cdc__tombstones"),
        *("history__events", "extracts__events", "cdc__quarantine", "whole__changes"),
        *("contacts__changes", "reach", "appended", "parts"),
    }
    before = snapshots.everything(project)
    preview = erase(project, dry_run=True).log
    assert snapshots.everything(project) == before

    report = erase(project).log
    assert report.partition("Erased:")[2] == preview.partition("dry_run:")[2] != ""
    assert report.index("Not reached") < report.index("raw.src") < report.index("Erased:")
    assert BOB not in report
    assert "dbt run --select contacts reach" in report
    assert {name.partition("__")[0] for name in traces(project)} == {"contacts", "reach"}
    assert others(snapshots.everything(project)) == others(before)

    def check(names, *flags, **requests):
        run = load(project, names, *flags, **requests)
        assert not traces(project), (flags, requests)
        assert not run.warnings
        assert project.rows("cdc", "id") == [(1,), (4,), (6,)]
        return run

    # He writes again under an erased key, and under a new one.
    project.append(
        "src",
        [
            (6, "sue@example.com", "Sue", 3, 9, "I"),
            (702, BOB, "Bobby", 3, 10, "U"),
            (708, BOB, "Bobby", 3, 11, "I"),
        ],
    )
    assert check(NAMES)["cdc"].message == "CDC +1 ~0 -0"
    assert project.rows("reach", "id") == [(1,), (4,), (6,)]

    project.run("run-operation", "reconcile_each", "--args", str({"names": [*people.CONFIGS]}))

    check(WINDOWED, ingest_backfill={"from": 0, "to": 99, "models": WINDOWED})
    check(WINDOWED, ingest_replay=WINDOWED)
    project.run("run-operation", "rewind_each", "--args", str({"names": WINDOWED}))
    check(WINDOWED)
    operate(project, "rollback", model="whole")
    assert not traces(project)
    check(NAMES, "--full-refresh")
    check(NAMES, "--full-refresh", ingest_force=NAMES)

    operate(project, "lift_erasure", match={"email": BOB}, model=["cdc", "whole"])
    load(project, ["cdc", "whole", "keyed"], "--full-refresh")
    assert {name.partition("__")[0] for name in holders(project)} == {"cdc", "whole"}
    assert project.rows("cdc", "id") == [(1,), (4,), (6,), (702,), (708,)]
    assert "cdc__erased" not in project.relations()
