"""What is particular to Trino with Iceberg: settings, types, cost, commits and compaction."""

import re
import time
from datetime import datetime
from pathlib import Path

import pytest

from faults import stories
from faults.statements import fail_after_statements
from harness import trio
from harness.operations import operate

pytestmark = pytest.mark.only("trino")


@pytest.fixture
def project(new_project):
    """With the plans that users get, where the other tests take cheaper ones."""
    with new_project(extra={"session_properties": {}}) as project:
        yield project


def definition(project, name, kind="table") -> str:
    return project.sql(f"show create {kind} {project.relation(name)}", native=True)[0][0]


def metadata(project, name, part, columns) -> list[tuple]:
    return project.sql(f'select {columns} from {project.schema}."{name}${part}"', native=True)


def local(uri: str) -> Path:
    return Path(uri.removeprefix("file:"))


def test_the_adapters_settings_hold(project, tmp_path):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I"), (2, "b", 2, "I")])
    for name in ("cdc", "snap"):
        properties = {"partitioning": "array['v']", "location": f"'{tmp_path.as_uri()}/{name}'"}
        settings = {"properties": properties, "file_format": "ORC", "view_security": "invoker"}
        settings["persist_docs"] = {"relation": True, "columns": True}
        project.model(name, "select * from {src}", **trio.config(name, **settings))
    old = trio.config("inc", properties={"format_version": 1})
    project.model("inc", "select * from {src}", **old)
    trio.describe(project, description="it's", columns=[{"name": "id", "description": "a;b"}])
    assert "format_version is 1" in project.run("run", "-s", *trio.NAMES, ok=False)["inc"].message

    project.append("src", [(1, "c", 3, "U")])
    project.run("run", "-s", "cdc", "snap", "--full-refresh")
    assert project.rows("cdc", "id, v") == [(1, "c"), (2, "b")]
    for table in ("cdc", "snap__v1", "snap__v2"):
        for part in ("partitioning = ARRAY['v']", "format = 'ORC'", f"{tmp_path}/{table}'"):
            assert part in definition(project, table)
    operate(project, "rollback", model="snap")
    assert project.rows("snap", "id, v") == [(1, "a"), (2, "b")]
    assert "SECURITY INVOKER" in definition(project, "snap", "view")
    for name, kind in [("cdc", "table"), ("snap", "view")]:
        assert "COMMENT 'it''s'" in definition(project, name, kind)
        described = project.sql(f"describe {project.relation(name)}", native=True)
        assert described[0] == ("id", "integer", "", "a;b")


def test_types_that_iceberg_lacks_are_widened_or_refused(project):
    project.model("feed", """
        select smallint '1' as id, 1 as n, 'I' as op, cast('a' as char(1)) as v,
            array[tinyint '2'] as small, timestamp '2024-01-01 10:00:00.123' as seen,
            timestamp '2024-01-01 10:00:00 Asia/Tokyo' as instant
    """)  # fmt: skip
    project.model("cdc", "select * from {{ ref('feed') }}", **trio.config("cdc"))
    project.model("copy", "select * from {{ ref('feed') }}", materialized="replicate")
    unfit = {"nanos": "timestamp '2024-01-01 10:00:00.123456789'", "doc": "json '1'"}
    for name, value in unfit.items():
        project.model(name, f"select {value} as v", materialized="full_load")
    run = project.run("run", "-s", "package:test_project", ok=False)
    for name in unfit:
        assert "which Iceberg cannot store without loss" in run[name].message
    for name in ("cdc", "copy"):
        assert run[name].ok, run[name].message
        assert project.rows(name, "id, v, small, seen, hour(instant)") == [
            (1, "a", [2], datetime(2024, 1, 1, 10, 0, 0, 123000), 1)
        ]


def test_floats_and_rows_are_compared_exactly(project):
    near = "(real '1.2345678', 1), (real '1.2345679', 1), (real 'NaN', 1)"
    keyed = {"materialized": "incremental_load", "unique_key": "id", "meta": {"watermark": "n"}}
    for step, fields in enumerate(["row(1) as row(a int)", "row('x', 1) as row(b varchar, a int)"]):
        project.model("floats", f"select *, {step} as v from (values {near}) as t (id, n)", **keyed)
        keyless = keyed | {"unique_key": None}
        project.model("nested", f"select 1 as n, cast({fields}) as v", **keyless)
        project.run("run", "-s", "floats", "nested")
    assert project.rows("floats", "v") == [(1,)] * 3
    assert project.rows("nested", "v.a") == [(1,)]


def test_a_catalog_that_is_not_iceberg_is_refused(project):
    project.model("m", "select 1 as id", materialized="full_load", database="memory")
    assert "ingest models need Iceberg" in project.run("run", "-s", "m", ok=False).log


def test_not_null_holds_through_a_rebuild(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I")])
    trio.write(project, contract={"enforced": True})
    columns = [
        {"name": name, "data_type": kind, "constraints": [{"type": "not_null"}]}
        for name, kind in map(str.split, trio.COLUMNS.split(", "))
    ]
    trio.describe(project, columns=columns)
    project.run("run", "-s", "cdc", "snap")
    project.append("src", [(2, None, 2, "I")])
    run = project.run("run", "-s", "cdc", "snap", ok=False)
    assert "NULL value not allowed" in run["snap"].message
    for node in (run["cdc"], project.run("run", "-s", "cdc", "--full-refresh", ok=False)["cdc"]):
        assert "`v not null` fails on 1 row" in node.message
    assert project.rows("cdc", "v") == project.rows("snap", "v") == [("a",)]


@pytest.mark.quick_on("trino")
def test_a_load_keeps_its_budget_and_opens_no_file_beyond_its_keys(project):
    first = [(1, "a", 1, "I"), (2, "b", 2, "I"), (3, None, 3, "D"), (900, "far", 0, "I")]
    project.create_source("src", trio.COLUMNS, first)
    layout = {"partitioning": "array['truncate(id, 100)']"}
    project.model("cdc", "select * from {src}", **trio.config("cdc", properties=layout))
    project.run("run", "-s", "cdc")
    (far,) = (
        local(uri) for (uri,) in metadata(project, "cdc", "files", "file_path") if "=900/" in uri
    )
    hidden = far.rename(far.with_suffix(".hidden"))

    project.append("src", [(1, "a2", 5, "U"), (2, None, 6, "D"), (4, "d", 7, "I")])
    # One of these is the last look for a rival.
    for result, budget in [("+1 ~1 -1", 13), ("+0 ~0 -0", 7)]:
        node = project.run("run", "-s", "cdc")["cdc"]
        assert node.message.endswith(result)
        assert len(node.statements) <= budget, node.statements
    hidden.rename(far)
    assert project.rows("cdc", "id, v") == [(1, "a2"), (4, "d"), (900, "far")]
    assert not [name for name in project.relations() if "scratch" in name]


def test_the_scratch_tables_of_a_killed_load_are_dropped(project):
    trio.create(project, 1)
    statements = "\n".join(project.run("run", "-s", "inc")["inc"].statements)
    left = re.search(r"_ingest_scratch_[0-9a-f]+_", statements)[0] + "killed_batch"
    project.sql(f"create table {project.relation(left)} as select 1 as id")
    # They may as well be those of a running load, which a dry run must not stop.
    operate(project, "erase", model="inc", match={"id": 1}, dry_run=True)
    assert left in project.relations()
    project.run("run", "-s", "inc")
    assert set(project.relations()) == {"inc", "_ingest_ledger"}


def test_an_old_trino_refuses_threads_that_would_share_a_ledger(project):
    for number, name in enumerate(["a", "b"]):
        project.model(name, f"select {number} as id", materialized="full_load")
    refused = project.run("run", "-s", "a", "b", "--threads", "2", ok=False)
    assert "Run with --threads 1" in refused.log
    assert not project.relations()

    project.run("run", "-s", "a", "--threads", "2")
    project.run("run", "-s", "a", "b", "--threads", "1")
    assert [project.rows("a"), project.rows("b")] == [[(0,)], [(1,)]]


def test_a_load_that_fails_after_any_write_heals(new_project):
    story = [stories.calm(stories.FIRST), stories.LATER]
    fail_after_statements(new_project, story, ["cdc"], 0, "writes")


def test_compact_rewrites_data_files_and_removes_delete_files_and_snapshots(project):
    rows = [(1, "a", 1, "I"), (2, "a", 2, "I"), (3, "b", 3, "I"), (4, "b", 4, "I")]
    project.create_source("src", trio.COLUMNS, rows)
    layout = {"partitioning": "array['v']"}
    project.model("cdc", "select * from {src}", **trio.config("cdc", properties=layout))
    project.run("run", "-s", "cdc")
    project.append("src", [(1, "a", 5, "U"), (3, "b", 6, "U")])
    project.run("run", "-s", "cdc")
    before = project.rows("cdc")
    folder = local(metadata(project, "cdc", "files", "file_path")[0][0]).parents[1]

    def compact(**options):
        return operate(project, "compact", model="cdc", **options).log

    def stored():
        newest = "max_by(summary, committed_at)['total-delete-files'], count(*)"
        ((deletes, snapshots),) = metadata(project, "cdc", "snapshots", newest)
        return len(list(folder.rglob("*.parquet"))), int(deletes), snapshots

    assert stored() == (6, 2, 2)
    assert re.search(r"nothing to do \(4 files, .*, 2 dead rows\)", compact())
    assert "compacts whole partitions" in compact(where="id = 1", ok=False)
    assert re.search("2 files, .*, 1 dead row -> 1 file, ", compact(where="v = 'a'", force=True))
    log = compact(force=True)
    assert re.search(r"cdc: 3 files, .*, 1 dead row -> 2 files, .*, 0 dead rows", log)

    time.sleep(1)
    compact(snapshot_retention="1 second")
    assert stored() == (2, 0, 1)
    assert project.rows("cdc") == before
    assert project.run("run", "-s", "cdc")["cdc"].message.endswith("+0 ~0 -0")
