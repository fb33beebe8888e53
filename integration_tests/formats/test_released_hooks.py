"""A dialect that follows the manual of an earlier release keeps working."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from harness import package, trio

pytestmark = pytest.mark.slow

DOCUMENTED_HOOKS = (
    *("engine", "describe_query", "literal", "create_scratch", "apply_changes", "row_hash_sql"),
    *("compactor", "table_health", "compaction_steps", "expiry_steps"),
)


def hooks(folder: Path) -> dict[str, int]:
    """The number of arguments of each default."""
    text = "".join(path.read_text() for path in folder.rglob("*.sql"))
    defaults = re.findall(r"macro default__ingest_(\w+)\(([^)]*)\)", text)
    return {name: len(listed.split(",")) for name, listed in defaults}


@pytest.mark.only("duckdb", reason="no engine is involved")
def test_the_documented_hooks_keep_their_arguments_and_are_still_dispatched(released):
    before, now = hooks(released / "macros"), hooks(package.ROOT / "macros")
    macros = "".join(path.read_text() for path in (package.ROOT / "macros").rglob("*.sql"))
    for name in DOCUMENTED_HOOKS:
        assert now[name] == before[name], name
        assert f"dispatch('ingest_{name}'" in macros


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
