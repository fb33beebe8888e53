"""Two dbt processes load one model, with no setting to keep them apart.

The first pauses before one of its statements, and meanwhile the second runs from start to end.
There is a copy of each model for each such statement.
"""

import os
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from harness import trio
from harness.injector import pausing_before
from harness.invocation import ENVIRONMENT, Node
from harness.project import Project

pytestmark = pytest.mark.only("postgres", "snowflake", "trino", reason="it needs a server")

EVENTS = {"sequence_by": "seq", "operation": "op", "watermark": "loaded"}
KINDS = {
    "cdc": {
        "materialized": "cdc_merge",
        "unique_key": "id",
        "meta": EVENTS | {"change_feed": True},
    },
    "history": {"materialized": "cdc_merge", "unique_key": "id", "meta": EVENTS | {"scd_type": 2}},
    "keyless": {"materialized": "incremental_load", "meta": {"watermark": "loaded"}},
    "full": {"materialized": "full_load"},
}
SELECT = "select *, seq as amount from {src}"
COLUMNS = "id int, seq int, op varchar, loaded int"
FIRST = [(1, 1, "I", 1), (2, 2, "I", 1)]
SEEN_BY_BOTH = [(3, 3, "I", 2), (1, 4, "U", 2)]
SEEN_BY_SECOND = [(2, 9, "D", 3), (1, 10, "U", 3)]
SEEN = FIRST + SEEN_BY_BOTH + SEEN_BY_SECOND
LATE = [(2, 5, "U", 4)]
# Writes that do not ask the ledger are like those that had begun before the second run did.
UNFENCED = """
{% macro duckdb__ingest_engine() %}
    {% do return(dict(dbt_ingest.duckdb__ingest_engine(), scripts=false, shared_scratch=true)) %}
{% endmacro %}
"""


def right(kind: str, events: list[tuple]) -> list[tuple]:
    if kind == "cdc":
        return [(1, 10), (3, 3)]
    return sorted(row[:2] for row in events if kind != "history" or row[2] != "D")


def run_elsewhere(project: Project) -> subprocess.CompletedProcess:
    command = [Path(sys.executable).with_name("dbt"), "run", "--exclude", "package:dbt_ingest"]
    command += ["--profiles-dir", project.root, "--target-path", "second", "--threads", "1"]
    environment = os.environ | ENVIRONMENT | {"OWN_FILE": str(project.root / "second.duckdb")}
    project.database.prepare_for_dbt()
    return subprocess.run(
        command, cwd=project.root, env=environment, capture_output=True, text=True
    )


def run_here(project: Project, **options):
    return project.run("run", "--exclude", "package:dbt_ingest", **options)


def shared_lake(server: Project, folder: Path, **profile) -> Project:
    """A DuckLake whose catalog is the PostgreSQL database, so that processes can share it."""
    import duckdb

    from harness.engines.ducklake import DuckLakeDatabase

    login = server.database.login | {"dbname": server.database.name}
    address = " ".join(f"{key}={value}" for key, value in login.items())

    class SharedLake(DuckLakeDatabase):
        def attachments(self):
            return [{"path": f"ducklake:postgres:{address}", "alias": self.catalog}]

        def connection_profile(self):
            # The file only holds the connection's settings, and one process at a time.
            path = "{{ env_var('OWN_FILE', '%s') }}" % self.path  # noqa: UP031
            return super().connection_profile() | {"path": path}

    lake = SharedLake(str(folder / "extensions"), "", folder)
    with duckdb.connect(config=lake.config()) as connection:
        for name in ("ducklake", "postgres_scanner"):
            wheel = files(f"duckdb_extension_{name}") / "extensions" / f"v{duckdb.__version__}"
            connection.install_extension(str(wheel / f"{name}.duckdb_extension"))
        data = folder / "data"
        connection.execute(f"attach 'ducklake:postgres:{address}' as lake (data_path '{data}')")
    return Project(folder, lake, **profile)


WAYS_TO_COMMIT = {
    "autocommit": {"disable_transactions": True},
    "script": {"disable_transactions": True, "atomic_script": True},
    "transactions": {},
}


@pytest.fixture(params=WAYS_TO_COMMIT)
def shared(request, project, tmp_path):
    """A project on an engine that has no lock. PostgreSQL has one, so it serves a DuckLake."""
    if project.target != "postgres":
        if request.param != "autocommit":
            pytest.skip("the engine has no transactions")
        yield project
        return
    with shared_lake(project, tmp_path, **WAYS_TO_COMMIT[request.param]) as lake:
        yield lake


def overlap(project: Project, kind: str) -> dict[str, Node]:
    """Returns how each copy of the model ended in the first run. The second must succeed."""
    source = project.create_source("src", COLUMNS, FIRST)
    project.model("m0", SELECT, **KINDS[kind])
    run_here(project)
    project.append("src", SEEN_BY_BOTH)
    count = len(run_here(project)["m0"].statements)
    (project.root / "models" / "m0.sql").unlink()

    points = {f"m{number}": number for number in range(1, count + 1)}
    for name in points:
        project.model(name, SELECT, **KINDS[kind])
    project.sql(f"delete from {source} where loaded > 1")
    run_here(project)
    project.append("src", SEEN_BY_BOTH)
    second = []

    def meanwhile():
        project.append("src", SEEN_BY_SECOND)
        second.append(run_elsewhere(project))

    with pausing_before(points, meanwhile):
        first = project.run("run", "--select", *points, "--threads", str(count), ok=None)
    assert second[0].returncode == 0, second[0].stdout
    return {name: first[name] for name in points}


def assert_next_run_is_right(project: Project, kind: str, names) -> None:
    project.append("src", LATE)
    run_here(project)
    for name in names:
        assert project.rows(name, "id, seq") == right(kind, SEEN + LATE), name


@pytest.mark.parametrize("kind", KINDS)
def test_one_run_stops_or_both_end_right(shared, kind):
    first = overlap(shared, kind)
    assert first["m1"].ok, first["m1"].message
    for name, node in first.items():
        assert shared.rows(name, "id, seq") == right(kind, SEEN), (name, node.message)
    assert_next_run_is_right(shared, kind, first)
    for name in first if kind == "cdc" else []:
        changes = shared.rows(f"{name}__changes", "_ingest_change, id")
        assert changes.count(("insert", 3)) == 1, name


@pytest.mark.only("postgres", reason="the dialect below is DuckDB's")
@pytest.mark.parametrize("shared", ["autocommit"], indirect=True)
@pytest.mark.parametrize("kind", ["cdc", "history", "keyless"])
def test_a_write_that_was_under_way_is_noticed_and_mended(shared, kind):
    shared.write("macros/harness_dialect.sql", UNFENCED)
    first = overlap(shared, kind)
    wrong = [name for name in first if shared.rows(name, "id, seq") != right(kind, SEEN)]
    assert wrong
    for name in wrong:
        assert "at the same time" in first[name].message
    assert_next_run_is_right(shared, kind, first)


def test_a_run_does_not_trust_the_list_of_tables_from_its_start(shared):
    project = shared
    source = project.create_source("src", trio.COLUMNS)
    trio.add(project, 1, 2)
    trio.write(project)
    run_here(project)

    def meanwhile():
        project.append("src", [(1, None, 9, "D")])
        assert run_elsewhere(project).returncode == 0
        project.sql(f"delete from {source}")
        project.append("src", [(1, "late", 5, "U")])
        project.database.prepare_for_dbt()

    by_arrival = {"meta": {"watermark": None}}
    project.model("cdc", "select * from {src}", **trio.config("cdc", **by_arrival))
    project.model("snap", "select * from {src} where n <> 5", **trio.config("snap"))
    project.run("run", "--select", "cdc", "--full-refresh")
    with pausing_before({"cdc": 1, "snap": 1}, meanwhile):
        run = project.run("run", "--select", "cdc", "snap", "--threads", "2", ok=False)
    assert run["cdc"].ok, run["cdc"].message
    assert project.rows("cdc", "id") == [(2,)]
    assert "allow_empty" in run["snap"].message
    assert len(project.rows("snap")) == 3
