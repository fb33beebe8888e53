"""State in format 1 is honoured, and state in a format that is yet to come is refused."""

import json

import pytest

from faults import snapshots
from formats import v1
from harness.operations import operate

pytestmark = [
    pytest.mark.only("duckdb", "warehouse", "ducklake", "postgres", reason="it has their types"),
    pytest.mark.slow,
]


@pytest.fixture
def landing(project):
    """Restores the fixture. The source is empty, so all that a model knows is from its state."""
    project.sql(v1.DUMP.read_text())
    return v1.create(project)


def ids(project, name):
    return [row[0] for row in project.rows(name, "id")]


def test_loads_go_on_from_format_1(project, landing):
    v1.add(project, 5, (20, "early", 100, "I"))
    v1.add(project, 9, (2, "old", 54, "U"))
    v1.add(project, 10, (7, "g", 70, "I"))
    v1.add(project, 11, (3, "ghost", 25, "U"), (8, "ended", 3, "I"), (9, "new", 90, "I"))
    landing.scramble("a.csv")
    landing.put("b.csv", "id,v\n2,b2\n")
    landing.put("c.csv", "id,v\n3,c\n")
    run = project.run("run", "--exclude", "rewound")
    assert [
        warning for name in v1.CONFIGS.keys() - {"rewound"} for warning in run[name].warnings
    ] == []

    # The watermark keeps out the rows of days 5 and 9, and row 7 is not added twice.
    assert ids(project, "keyless") == [0, 1, 1, 2, 2, 3, 3, 4, 7, 8, 9]
    # The lookback reads day 9, whose row is older than the tombstone of key 2.
    assert ids(project, "keyed") == [0, 1, 3, 4, 7, 8, 9]
    # Key 3 has a tombstone, and key 8 is older than the truncate.
    assert project.rows("cdc", "id, v") == [(1, "a2"), (7, "g"), (9, "new")]
    # Here the horizon stands for the tombstone of key 3.
    assert ids(project, "expiring") == [1, 4, 7, 9]
    assert (3,) in project.rows("expiring__quarantine", "id")
    # Only the event log knows when key 3 was deleted.
    assert project.rows("history", "id, v, _valid_from, _valid_to") == [
        (1, "a", 10, 50),
        (1, "a2", 50, None),
        (2, "b", 20, 60),
        (3, "ghost", 25, 30),
        (4, "longest", 40, None),
        (7, "g", 70, None),
        (8, "ended", 3, 5),
        (9, "new", 90, None),
    ]
    if project.target != "postgres":
        assert project.rows("files", "id, v") == [("1", "a"), ("2", "b2"), ("3", "c")]
    versions = [name for name in sorted(project.relations()) if "__v" in name]
    assert versions == ["replica__v2", "replica__v3", "snap__v2", "snap__v3"]
    assert ids(project, "snap") == ids(project, "replica") == [2, 3, 7, 8, 9, 20]

    project.model("cdc", "select * from {src}", **v1.CONFIGS["expiring"])
    project.run(
        "run",
        "--select",
        "cdc",
        "rewound",
        "--vars",
        "{ingest_replay: [cdc], ingest_force: [rewound]}",
    )
    assert (ids(project, "cdc"), ids(project, "cdc__quarantine")) == ([1, 4, 7, 9], [])
    # The requested rewind replaces the rows from day 4 on.
    assert ids(project, "rewound") == [0, 1, 2, 2, 3, 3, 4, 7, 8, 9, 20]
    loads = project.rows("ingest_loads", "dataset, load_id, mode")
    assert [load[1:] for load in loads if load[0] == "keyless"] == list(
        enumerate(["initial", "incremental", "backfill", "incremental"], 1)
    )


def test_operations_go_on_from_format_1(project, landing):
    operate(project, "check_ready", model="cdc", through="2024-01-10")
    operate(project, "check_ready", model="cdc", partition="east", through="2024-01-09")
    later = {"partition": "east", "through": "2024-01-10"}
    assert "only through" in operate(project, "check_ready", ok=False, model="cdc", **later).log
    assert "withdrawn" in operate(project, "check_ready", ok=False, model="keyed").log

    log = operate(project, "status", format="json").logs
    status = {it["dataset"]: it for it in json.loads(next(x for x in log if x.startswith("[{")))}
    assert status["rewound"]["pending_rewind"] == "2024-01-04"
    assert (status["cdc"]["row_count"], status["cdc"]["quarantine_size"]) == (2, 1)

    operate(project, "rollback", model="snap")
    assert ids(project, "snap") == [0, 1, 2, 3, 4]


def test_a_newer_format_is_refused_and_nothing_changes(project, landing):
    project.run("run", "--select", "package:dbt_ingest")
    project.sql(f"update {project.relation('_ingest_ledger')} set format_version = 999")
    v1.add(project, 11, (9, "new", 90, "I"))
    landing.put("c.csv", "id,v\n3,c\n")
    gate = "{{ dbt_ingest.require_ready(ref('cdc')) }}"
    project.model("child", "select 1 as id", materialized="table", pre_hook=gate)
    tests = [{"name": "cdc", "data_tests": ["dbt_ingest.is_ready"]}]
    project.write("models/tests.yml", {"models": tests})
    before = snapshots.everything(project)

    loaded = [*v1.CONFIGS, *([] if project.target == "postgres" else ["files"])]
    forced = ["--full-refresh", "--vars", json.dumps({"ingest_force": loaded})]
    answers = {}
    for flags in ([], forced):
        run = project.run("run", "--select", *loaded, *flags, ok=False)
        answers |= {(name, *flags[:1]): run[name].message for name in loaded}
    answers["require_ready"] = project.run("run", "--select", "child", ok=None).log
    answers["is_ready"] = project.run("test", ok=None).log
    for operation, arguments in {
        "status": {},
        "check_ready": {"model": "cdc"},
        "backfill_history": {"model": "keyless"},
        "reconcile": {"model": "snap", "source": "raw.src"},
        "rollback": {"model": "snap"},
        "rewind": {"model": "cdc", "to": "2024-01-01"},
        "mark_ready": {"model": "cdc"},
        "compact": {"force": True},
    }.items():
        run = operate(project, operation, ok=None, **arguments)
        answers[operation] = "it succeeded" if run.ok else run.log
    assert [
        asked
        for asked, answer in answers.items()
        if "format 999" not in answer or "Upgrade the package" not in answer
    ] == []
    assert snapshots.everything(project) == before
