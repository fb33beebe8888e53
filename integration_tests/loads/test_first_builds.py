"""A first build goes straight into its table when no row needs a decision."""

import pytest

from harness import trio

pytestmark = pytest.mark.only("duckdb", "postgres", reason="the others always stage a batch")

NAMES = ("cdc", "inc", "log")
SOURCES = {
    "in key order": [(1, "a", 1, "I"), (2, "b", 2, "I"), (3, "c", 3, "I")],
    "shuffled": [(2, "b", 1, "I"), (3, "c", 2, "I"), (1, "a", 3, "I")],
    "empty": [],
    "a repeated key": [(1, "new", 5, "I"), (2, "b", 2, "I"), (1, "old", 1, "I")],
    "a null key": [(None, "x", 9, "I"), (1, "a", 1, "I")],
    "a null sequence": [(1, "a", 1, "I"), (2, "b", None, "I")],
    "a delete": [(1, "a", 1, "I"), (2, "b", 2, "D")],
}
QUICK = ("shuffled", "a repeated key")
# The models that must stage a batch after all.
STAGED = {
    "a repeated key": {"cdc", "inc"},
    "a null key": {"cdc", "inc"},
    "a null sequence": {"cdc"},
    "a delete": {"cdc"},
}


def write(project, **changes):
    trio.write(project, **changes)
    project.model("log", "select * from {src}", **trio.config("inc", unique_key=None, **changes))


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(name, marks=[pytest.mark.quick_on("postgres")] if name in QUICK else [])
        for name in SOURCES
    ],
)
def test_it_gives_what_a_staged_build_gives(new_project, source):
    def build(**changes):
        with new_project() as project:
            project.create_source("src", trio.COLUMNS, SOURCES[source])
            write(project, **changes)
            run = project.run("run", "--exclude", "snap")
            staged = {n for n in NAMES if "__ingest_batch" in " ".join(run[n].statements)}
            counts = "dataset, watermark, rows_read, rows_applied, rows_quarantined, row_count"
            tables = {name: project.rows(name, "id, v, n") for name in NAMES}
            side = project.rows("cdc__quarantine", "id")
            return staged, (tables, side, project.rows("ingest_loads", counts), project.relations())

    staged, direct = build()
    assert staged == STAGED.get(source, set())
    # A rule could reject a row, so with one the rows are checked first.
    staged, checked = build(meta={"expect": {"any": "true"}})
    assert (staged, checked[:3]) == (set(NAMES), direct[:3])


def test_a_unique_index_is_built_once_the_keys_are_sure(project):
    project.create_source("src", trio.COLUMNS, SOURCES["a repeated key"])
    indexes = [{"columns": ["id"], "unique": True}]
    project.model("repeats", "select * from {src}", **trio.config("cdc", indexes=indexes))
    project.model("plain", "select * from {src} where n > 1", **trio.config("cdc", indexes=indexes))
    project.run()
    for name in ("repeats", "plain"):
        assert project.rows(name, "v") == [("b",), ("new",)]
        with pytest.raises(Exception, match=r"(?i)duplicate key"):
            project.sql(f"insert into {project.relation(name)} (id) values (1)")


@pytest.mark.quick_on("postgres")
def test_a_refused_build_leaves_no_table(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I"), (1, "b", 1, "I")])
    project.model("cdc", "select * from {src}", **trio.config("cdc", meta={"on_tie": "fail"}))
    project.model("inc", "select * from {src}", **trio.config("inc", post_hook="select nothing"))
    run = project.run(ok=False)
    assert "share a key" in run["cdc"].message
    assert not [name for name in project.relations() if name.startswith(("cdc", "inc"))]


@pytest.mark.parametrize("forced", [False, True])
def test_it_drops_the_tombstones_of_a_dropped_table_only_if_forced(project, forced):
    source = trio.create(project, 1)
    project.append("src", [(2, "", 5, "D")])
    project.run("run", "--select", "cdc")
    project.sql(f"drop table {project.relation('cdc')}; delete from {source} where id = 2")
    project.run("run", "--select", "cdc", *(["--vars", "{ingest_force: [cdc]}"] if forced else []))
    trio.add(project, 2)
    project.run("run", "--select", "cdc")
    assert project.rows("cdc", "id") == ([(1,), (2,)] if forced else [(1,)])
