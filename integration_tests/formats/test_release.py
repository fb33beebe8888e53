"""What was written for, and stored by, the first release goes on under this code."""

import re
import sqlite3
import subprocess
import tarfile
from contextlib import closing
from io import BytesIO
from pathlib import Path

import pytest

from harness import cases, package, trio
from harness.expectations import verify
from harness.player import Player

pytestmark = pytest.mark.slow

RELEASE = "2259d83"


@pytest.fixture(scope="module")
def released(tmp_path_factory) -> Path:
    command = ["git", "-C", package.ROOT, "archive", RELEASE, *package.PARTS]
    archive = subprocess.run(command, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip(f"this clone does not reach back to {RELEASE}")
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


@pytest.mark.only("duckdb", "ducklake", "postgres", reason="the stored formats are theirs")
@pytest.mark.parametrize("file", ["cdc_merge", "cdc_history", "cdc_partial_updates", "quarantine"])
def test_a_database_that_the_release_began_goes_on(project, released, file):
    def install(run: int) -> None:
        package.link_into(project.root, package.ROOT if run else released)

    player = Player(project, cases.read(cases.FOLDER / f"{file}.yml"), before_run=install)
    for played in player.play():
        verify(project, played)
    assert player.failures == {}


def hooks(root: Path) -> tuple[dict[str, int], set[str]]:
    """The number of arguments of each default, and the names that are dispatched."""
    text = "".join(path.read_text() for path in (root / "macros").rglob("*.sql"))
    defaults = re.findall(r"macro default__(ingest_\w+)\(([^)]*)\)", text)
    arguments = {name: len(listed.split(",")) for name, listed in defaults}
    return arguments, set(re.findall(r"dispatch\('(ingest_\w+)'", text))


@pytest.mark.only("duckdb", reason="no engine is involved")
def test_every_released_hook_keeps_its_arguments_and_is_still_dispatched(released):
    (before, called_before), (now, called_now) = hooks(released), hooks(package.ROOT)
    assert before.items() <= now.items()
    assert called_before <= called_now


@pytest.mark.only("postgres", reason="runs in the environment that has dbt-sqlite")
@pytest.mark.quick_on("postgres")
def test_a_dialect_written_with_the_released_hooks_works(project):
    file = project.use_sqlite()
    dialect = package.ROOT / "integration_tests" / "formats" / "sqlite_dialect.sql"
    project.write("macros/dialect.sql", dialect.read_text())
    project.configure({"models": {"dbt_ingest": {"+enabled": False}}})
    for name in ("cdc", "inc"):
        project.model(name, "select * from main.src", **trio.config(name))
    project.model("log", "select * from main.src", **trio.config("inc", unique_key=None))

    def execute(sql):
        with closing(sqlite3.connect(file)) as database, database:
            return database.execute(sql).fetchall()

    execute("create table src (id int, v text, n int, op text)")
    execute("insert into src values (1, 'a', 1, 'I'), (2, 'b', 2, 'I'), (2, 'b2', 3, 'U')")
    project.run()
    execute("insert into src values (1, 'a', 4, 'D'), (3, 'c', 5, 'I'), (4, 'd', 6, '?')")
    run = project.run()
    assert run["cdc"].message == "CDC +1 ~0 -1, 1 quarantined"
    assert execute("select v from cdc order by id") == [("b2",), ("c",)]
    assert execute("select n from inc order by id") == [(4,), (3,), (5,), (6,)]
    assert execute("select count(*) from log") == [(6,)]
