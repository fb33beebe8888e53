"""Renames after a failure, without a ledger, on a clone, in files, and from the last release."""

import duckdb
import pytest

from harness import package
from harness.injector import failing_after

COLUMNS = "id int, a varchar, b varchar, seq int, op varchar"
META = {"sequence_by": "seq", "operation": "op", "watermark": "seq"}
# The select list, the setting, the columns to check, and their values in the rows with ids 1 and 2.
RENAMES = {
    "swap": ("b as a, a as b", {"a": "b", "b": "a"}, "a, b", [("b1", "a1"), ("b2", "a2")]),
    "shift": ("a as b, b as c", {"a": "b", "b": "c"}, "b, c", [("a1", "b1"), ("a2", "b2")]),
    "reuse": ("a as y, b, b as a", {"a": "y"}, "y, a", [("a1", None), ("a2", "b2")]),
}


def write(project, name="m", select="a, b", renames=None, config=None, **meta):
    project.model(
        name,
        f"select id, {select}, seq, op from {{src}}",
        materialized="cdc_merge",
        unique_key="id",
        meta=META | meta | {"renamed_columns": renames or {}},
        **(config or {}),
    )


def purge_and_add(project, *rows):
    project.sql(f"delete from {project.source('src')}")
    project.append("src", rows)


@pytest.mark.slow
@pytest.mark.only("duckdb", "ducklake", reason="they can run without transactions")
@pytest.mark.parametrize("kind", RENAMES)
@pytest.mark.weekly
def test_a_rename_is_made_once_wherever_its_load_stops(project, kind):
    select, renames, columns, expected = RENAMES[kind]
    project.set_profile(disable_transactions=True)
    project.create_source("src", COLUMNS, [(1, "a1", "b1", 1, "I"), (9, "a1", "b1", 1, "junk")])

    def build(names, *change):
        for name in names:
            write(project, name, *change, scd_type=2, change_feed=True)
        return ["run", "--select", *names]

    copies = [f"m{number}" for number in range(20)]
    project.run(*build(["twin", *copies]))
    purge_and_add(project, (2, "a2", "b2", 2, "I"))
    with failing_after({}) as seen:
        project.run(*build(["twin"], select, renames))
    writes = [
        number
        for number, sql in enumerate(seen.statements["twin"], 1)
        if any(word in sql for word in ("alter table", "insert into", "create table"))
    ]
    points = dict(zip(copies, writes[:-1], strict=False))
    assert 5 < len(writes) <= len(copies) + 1
    with failing_after(points) as faults:
        project.run(*build(list(points), select, renames), ok=False)
    assert faults.hit == set(points)
    project.run("run", "--select", *points)

    for name in ["twin", *points]:
        assert project.rows(name, columns) == expected, name
        assert project.rows(f"{name}__events", columns) == expected, name
        assert project.rows(f"{name}__quarantine", columns) == expected[:1], name


@pytest.mark.parametrize("kind", RENAMES)
def test_a_lost_ledger_repeats_no_rename(project, kind):
    select, renames, columns, expected = RENAMES[kind]
    project.create_source("src", COLUMNS, [(1, "a1", "b1", 1, "I")])
    write(project)
    project.run()
    purge_and_add(project, (2, "a2", "b2", 2, "I"))
    write(project, "m", select, renames)
    project.run()
    project.sql(f"delete from {project.relation('_ingest_ledger')}")
    run = project.run(ok=kind != "swap")
    assert kind != "swap" or "swapped already" in run["m"].message
    assert project.rows("m", columns) == expected


@pytest.mark.only("duckdb", "postgres", reason="their clones are views")
@pytest.mark.parametrize("deployed", [False, True])
def test_a_clone_is_swapped_unless_its_origin_is(project, deployed):
    select, renames, columns, expected = RENAMES["swap"]
    project.create_source("src", COLUMNS, [(1, "a1", "b1", 1, "I")])
    write(project, scd_type=2)
    project.run("run", "--write-json", "--target-path", "production")
    purge_and_add(project, (2, "a2", "b2", 2, "I"))
    write(project, "m", select, renames, scd_type=2)
    if deployed:
        project.run("run", "--write-json", "--target-path", "production")
    project.set_profile(extra={"schema": "dev"})
    project.run("clone", "--state", "production")
    for _ in range(2):
        project.run()
        assert project.rows("dev.m", columns) == project.rows("dev.m__events", columns) == expected


@pytest.mark.slow
@pytest.mark.only("duckdb", "postgres", reason="the stored formats are theirs")
def test_the_renames_that_the_release_stored_go_on(project, released):
    package.link_into(project.root, released)
    project.create_source("src", COLUMNS, [(1, "a1", "b1", 1, "I")])
    for select in ["a", "a as y", "a as y, b as a"]:
        write(project, "m", select, {"A": "y"} if "y" in select else {})
        project.run()
        purge_and_add(project)

    package.link_into(project.root, package.ROOT)
    project.append("src", [(2, "a2", "b2", 2, "I")])
    project.run()
    write(project, "m", "a as z, b as a", {"y": "z"})
    project.run()
    assert project.rows("m", "z, a") == [("a1", None), ("a2", "b2")]


on_duckdb_1 = pytest.mark.skipif(
    not duckdb.__version__.startswith("1."), reason="DuckDB 2 commits this"
)


@on_duckdb_1
@pytest.mark.only("duckdb", reason="a fault of DuckDB 1.5")
def test_a_failed_commit_costs_an_indexed_table_no_rows(project):
    project.create_source("src", COLUMNS, [(n, "a", "b", n, "I") for n in range(599)])
    project.sql("create table other as select 1 as n")
    unfit = "update other set n = 2; alter table other add column more int"

    def load(first, last, **hook):
        project.append("src", [(n % 599, "new", "b", n, "U") for n in range(first, last)])
        write(project, config={"indexes": [{"columns": ["id"]}]} | hook)
        run = project.run(ok=not hook)
        project.database.disconnect()
        return run["m"].message

    load(0, 0)
    load(599, 1198)
    assert "Failed to commit" in load(1198, 1208, post_hook=unfit)
    assert "~10" in load(0, 0)
    assert project.rows("m", "count(*), count(*) filter (seq >= 1198)") == [(599, 10)]


@on_duckdb_1
@pytest.mark.only("duckdb", reason="a fault of DuckDB 1.5")
def test_a_failed_commit_of_the_release_costs_a_late_rename_no_rows(project, released):
    rows = [(n, f"r{n}", n, n) for n in range(599)]
    source = project.create_source("src", "id int, region varchar, amount int, loaded int", rows)

    def load(change, *args, ok=True, **meta):
        project.sql(change)
        meta = {"change_feed": True, "watermark": "loaded", "detect_deletes": True} | meta
        config = {"materialized": "incremental_load", "unique_key": "id", "meta": meta}
        project.model("m", "select * from {src}", **config)
        project.database.disconnect()
        return project.run("run", *args, ok=ok)["m"].message

    package.link_into(project.root, released)
    load("select 1")
    load(f"update {source} set amount = 0, loaded = 1000 where id < 10")
    load(f"alter table {source} rename column region to area")
    update = f"update {source} set amount = 1, loaded = 1001 where id between 20 and 29"
    renamed = {"renamed_columns": {"region": "area"}}
    for args in [[], ["--full-refresh"]]:
        assert "Failed to commit" in load(update, *args, ok=False, **renamed)

    package.link_into(project.root, package.ROOT)
    assert "~10" in load(update, change_feed=False, **renamed)
    assert project.rows("m", "id, area, amount") == project.rows(source, "id, area, amount")


@pytest.mark.only("duckdb", "ducklake", "spark", reason="they read files")
def test_files_of_every_age_keep_their_values(project, landing):
    def load(renames, *args):
        landing.model("m", config={"meta": {"renamed_columns": renames}})
        assert not project.run("run", *args)["m"].warned("lacks")

    landing.put("m/1.csv", "id,a\n1,a1\n")
    load({})
    landing.put("m/2.csv", "id,y\n2,a2\n")
    load({"a": "y"})
    landing.put("m/3.csv", "id,z\n3,a3\n")
    landing.put("m/4.csv", "id,a\n4,a4\n")
    load({"y": "z"})
    expected = [("a1",), ("a2",), ("a3",), ("a4",)]
    assert project.rows("m", "z") == expected
    load({}, "--full-refresh")
    assert project.rows("m", "z") == expected
    assert not {"a", "y"} & set(project.columns("m"))


@pytest.mark.only("duckdb", "ducklake", "spark", reason="they read files")
@pytest.mark.parametrize(
    ("glob", "old", "new"),
    [
        ("*.csv", "id,a\n1,a1\n", "id,y,a\n2,a2,fresh\n"),
        ("*.json", '{"id": 1, "a": "a1"}\n', '{"id": 2, "y": "a2", "a": "fresh"}\n'),
    ],
)
def test_a_file_may_use_a_freed_name(project, landing, glob, old, new):
    landing.put(f"m/1{glob[1:]}", old)
    landing.model("m", glob)
    project.run()
    landing.put(f"m/2{glob[1:]}", new)
    landing.model("m", glob, config={"meta": {"renamed_columns": {"a": "y"}}})
    for args in [[], [], ["--full-refresh"]]:
        project.run("run", *args)
        assert project.rows("m", "y, a") == [("a1", None), ("a2", "fresh")]
