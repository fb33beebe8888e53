"""What is particular to Spark: table layout, formats, files, and what a load costs."""

import duckdb
import pytest

from harness import trio
from harness.injector import failing_after, failing_once_started
from harness.operations import operate

on_delta = pytest.mark.only("spark")
on_every_spark = pytest.mark.only("spark", "iceberg", "databricks")

COLUMNS = "id int, day varchar, seq int, op varchar"
CDC = {
    "materialized": "cdc_merge",
    "unique_key": "id",
    "meta": {"sequence_by": "seq", "operation": "op", "watermark": "seq"},
}


def scratch_tables(project):
    return {name for name in project.relations() if "scratch" in name}


def detail(project, table):
    row = project.database.session.sql(f"describe detail {project.relation(table)}").first()
    return row.format, row.partitionColumns, row.location


@on_delta
@pytest.mark.quick_on("spark")
def test_layout_formats_docs_and_adoption(project, tmp_path):
    project.create_source("src", COLUMNS, [(1, "mon", 1, "I"), (2, "tue", 2, "I")])
    # So that Spark also runs the shortcut for a large boundary.
    project.configure({"vars": {"ingest_large_batch": 1}})
    layout = {"partition_by": "day", "location_root": str(tmp_path / "lake")}
    docs = {"persist_docs": {"relation": True, "columns": True}}
    project.model("merged", "select * from {src}", **CDC, **layout, **docs)
    project.model("loaded", "select * from {src}", materialized="full_load", **layout, **docs)
    project.model("refused", "select * from {src}", **CDC, file_format="parquet")
    project.model("adopted", "select * from {src}", materialized="table", file_format="parquet")
    described = {"description": "it's ${x}", "columns": [{"name": "id", "description": "a\\b"}]}
    project.write(
        "models/docs.yml", {"models": [{"name": n, **described} for n in ("merged", "loaded")]}
    )
    assert "Set file_format: delta" in project.run(ok=False)["refused"].message
    assert "refused" not in project.relations()

    project.sql(f"delete from {project.source('src')}")
    project.append("src", [(1, "wed", 3, "U")])
    project.model("adopted", "select * from {src}", **CDC)
    run = project.run("run", "--select", "merged", "loaded", "adopted")
    assert any("merge into" in statement for statement in run["merged"].statements)
    for name in ("merged", "adopted"):
        assert project.rows(name, "id, day") == [(1, "wed"), (2, "tue")]
    assert project.rows("loaded", "id, day") == [(1, "wed")]
    assert detail(project, "adopted")[0] == "delta"
    for table in ("merged", "loaded__v1", "loaded__v2"):
        assert detail(project, table) == ("delta", ["day"], f"file:{tmp_path}/lake/{table}")
    for name in ("merged", "loaded"):
        facts = project.sql(f"describe extended {project.relation(name)}", native=True)
        assert {("id", "int", "a\\b"), ("Comment", "it's ${x}", "")} <= set(facts)


@on_delta
@pytest.mark.quick_on("spark")
def test_a_backfill_records_the_version_of_a_delta_source(project):
    project.model("feed", "select 1 as id, 1 as seq, 'I' as op", materialized="table")
    project.configure({"models": {"test_project": {"+file_format": "delta"}}})
    project.model("m", "select * from {{ ref('feed') }}", **CDC)
    project.run("run", "--select", "feed")
    project.run("run", "--select", "m", "--vars", "{ingest_backfill: {from: 0, to: 5}}")
    assert set(project.rows("_ingest_ledger", "source_snapshot")) == {(f"{project.schema}.feed@0",)}


@on_every_spark
@pytest.mark.quick_on("iceberg")
def test_an_ordinary_load_keeps_to_its_budget_of_statements(project):
    rows = [(1, "a", 1, "I"), (2, "b", 2, "I"), (3, "c", 3, "I"), (3, None, 4, "D")]
    project.create_source("src", trio.COLUMNS, rows)
    project.model("m", "select * from {src}", **trio.config("cdc"))
    project.run("run", "--select", "m")
    project.append("src", [(1, "a2", 5, "U"), (2, None, 6, "D"), (4, "d", 7, "I")])
    # One of these is the last look for a rival.
    for message, budget in [("CDC +1 ~1 -1", 14), ("CDC +0 ~0 -0", 7)]:
        load = project.run("run", "--select", "m")["m"]
        assert load.message == message
        assert len(load.statements) <= budget, load.statements
    assert project.rows("m", "id, v") == [(1, "a2"), (4, "d")]
    assert not scratch_tables(project)


@on_every_spark
def test_a_dropped_version_takes_its_files_along(project, engine, tmp_path):
    lake = tmp_path / "lake"
    config = {"materialized": "full_load", "location_root": str(lake), "meta": {"keep_versions": 1}}
    project.model("own", "select 1 as id, 'a' as v", partition_by="v", **config)
    project.model("plain", "select 1 as id", file_format="parquet", **config)
    names = ["own"] if engine.name == "iceberg" else ["own", "plain"]

    def with_data():
        files = (file for file in lake.rglob("*.parquet") if "_delta_log" not in file.parts)
        filled = (file for file in files if duckdb.read_parquet(str(file)).fetchone())
        return {file.relative_to(lake).parts[0] for file in filled}

    for _ in range(2):
        run = project.run("run", "--select", *names)
    assert with_data() == {f"{name}__v2" for name in names}
    if engine.name == "spark":
        renamed = next(n for n, sql in enumerate(run["own"].statements, 1) if "rename to" in sql)
        with failing_after({"own": renamed}):
            project.run("run", "--select", "own", ok=False)
        assert "no earlier version" in operate(project, "rollback", model="own", ok=False).log
        project.run("run", "--select", "own")
        assert with_data() == {"own__v4", "plain__v2"}
        assert {name for name in project.relations() if "own" in name} == {"own", "own__v4"}
    assert project.rows("own") == [(1, "a")]


@pytest.mark.only("iceberg")
def test_a_refused_load_leaves_the_scratch_tables_of_its_rival(project):
    project.configure({"vars": {"ingest_lease": "1 hour"}})
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I")])
    project.model("m", "select * from {src}", **trio.config("cdc"))
    # Without the hook that records its failure, the first load looks as if it were still running.
    with failing_once_started(), failing_after({"dbt_ingest-on-run-end-0": 1}):
        project.run("run", "--select", "m", ok=False)
    scratch = scratch_tables(project)
    assert scratch
    assert "has not ended" in project.run("run", "--select", "m", ok=False)["m"].message
    assert scratch_tables(project) == scratch
    project.run("run", "--select", "m", "--vars", "{ingest_lease: null}")
    assert not scratch_tables(project)


@on_every_spark
def test_a_struct_of_many_fields_keeps_them_all(project):
    fields = ", ".join(f"{number} as f{number}" for number in range(30))
    project.model(
        "m", f"select 1 as n, struct({fields}) as wide", **trio.config("inc", unique_key="n")
    )
    project.run("run", "--select", "m")
    project.model(
        "m",
        f"select 2 as n, struct({fields}, 7 as g) as wide",
        **trio.config("inc", unique_key="n"),
    )
    project.run("run", "--select", "m")
    assert project.rows("m", "n, wide.f29, wide.g") == [(1, 29, None), (2, 29, 7)]
