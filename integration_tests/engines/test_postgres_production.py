"""PostgreSQL as it is run in production: stricter isolation, many threads, publications."""

import threading
from contextlib import closing

import pytest

from harness import trio
from harness.operations import operate
from harness.process import started

pytestmark = [pytest.mark.only("postgres"), pytest.mark.quick_on("postgres")]


@pytest.mark.parametrize("level", ["repeatable read", "serializable"])
def test_overlapping_runs_append_once_at_any_isolation_level(project, level):
    project.create_source("src", "id int", [(1,)])
    # A query at compile time, as the feed readers make, takes the snapshot earlier still.
    select = "{% do run_query('select 1') %} select * from {src}"
    project.model("m", select, materialized="incremental_load", meta={"watermark": "id"})
    project.run()
    project.append("src", [(2,)])
    setting = f"set default_transaction_isolation = '{level}'"
    project.sql(f"alter database {project.database.name} {setting}", native=True)

    args = ["run", "--select", "m", "--target-path"]
    with closing(project.database.connect()) as connection, connection.cursor() as cursor:
        cursor.execute("begin; lock table raw.src")
        with started(project, [*args, "a"]) as first, started(project, [*args, "b"]) as second:
            readers = [threading.Thread(target=rival.finish) for rival in (first, second)]
            for reader in readers:
                reader.start()
            waiting = "select count(distinct pid) from pg_locks where not granted"
            while project.sql(waiting) != [(2,)] and all(each.is_alive() for each in readers):
                project.sql("select pg_sleep(0.1)", native=True)
            cursor.execute("commit")
            for reader in readers:
                reader.join()
            assert [first.finish(), second.finish()] == [0, 0], first.log + second.log
    assert project.rows("m") == [(1,), (2,)]
    assert project.rows("_ingest_ledger", "entry_id, rows_inserted") == [(1, 1), (2, 1), (3, 0)]


def test_models_under_one_view_are_rebuilt_and_widened_side_by_side(project):
    project.set_profile(threads=8)
    project.create_source("src", trio.COLUMNS)
    trio.add(project, 1, 2)
    names = [f"m{number}" for number in range(6)]
    # The pause holds each load's locks until the others have come to need them.
    config = trio.config("cdc", post_hook="select pg_sleep(0.2)")
    joins = " ".join(f"inner join {{{{ ref('{name}') }}}} using (id)" for name in names[1:])
    project.model("joined", f"select id from {{{{ ref('m0') }}}} {joins}", materialized="view")
    for kind, flags in [("int", []), ("int", ["--full-refresh"]), ("bigint", [])]:
        for name in names:
            project.model(name, f"select id::{kind}, v, n, op from {{src}}", **config)
        project.run("run", *flags)
        assert project.rows("joined") == [(1,), (2,)]


def test_loads_and_compaction_work_under_a_publication_of_all_tables(project):
    project.create_source("src", trio.COLUMNS, [(1, "", 1, "I"), (2, "b", 2, "D")])
    rule = {"expect": {"filled": "v <> ''"}}
    project.model("cdc", "select * from {src}", **trio.config("cdc", meta=rule))
    partial = rule | {"ignore_null_updates": True}
    project.model("log", "select * from {src}", **trio.config("cdc", meta=partial))
    project.run()
    project.sql("create publication everything for all tables", native=True)
    for events in ([(1, "a", 3, "U"), (2, "b", 4, "I")], [(1, "a2", 5, "U")]):
        project.append("src", events)
        project.run()
    operate(project, "compact", force=True, ledger_retention="1 second")
    assert project.rows("cdc", "v") == project.rows("log", "v") == [("a2",), ("b",)]
    assert project.rows("cdc__quarantine") == project.rows("cdc__tombstones") == []


def test_the_pointer_to_the_latest_version_lets_a_column_go(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I")])
    pointer = {"latest_version_pointer": {"enabled": True}}
    model = {"name": "m", "latest_version": 1, "versions": [{"v": 1}], "config": pointer}
    project.write("models/m.yml", {"models": [model]})
    config = trio.config("inc", on_schema_change="sync_all_columns")
    for columns in ("*", "id, n"):
        project.model("m_v1", f"select {columns} from {{src}}", **config)
        project.run()
    assert project.rows("m") == [(1, 1)]


def test_many_touched_partitions_are_joined_once(project):
    project.create_source("src", "part uuid, n int")
    fill = "insert into raw.src select md5(p::text)::uuid, {} from generate_series(1, 3) as p"
    project.sql(fill.format(1), native=True)
    meta = {"watermark": "n", "replace_by": "part"}
    project.model("m", "select * from {src}", materialized="incremental_load", meta=meta)
    project.run()
    project.sql(fill.format(2), native=True)
    project.model(
        "m", "select * from {src}", materialized="incremental_load", meta=meta, post_hook="boom"
    )
    plan = []
    with closing(project.database.connect()) as connection, connection.cursor() as cursor:
        cursor.execute("begin")
        for statement in project.run(ok=False)["m"].single_statements:
            if "create temporary table __ingest_" in statement and "shape" not in statement:
                cursor.execute(f"explain analyze {statement}")
                plan += [line for (line,) in cursor.fetchall()]
    assert "__ingest_touched" in "".join(plan)
    assert "SubPlan" not in "".join(plan)


@pytest.mark.parametrize(
    "published",
    ["table analytics.m", "table analytics.m with (publish_via_partition_root)", "all tables"],
)
def test_a_published_partitioned_table_takes_updates_and_deletes(project, published):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I"), (2, "b", 2, "I")])
    project.sql(
        f"""create schema analytics;
        create table analytics.m (id int, v varchar, n int, op varchar) partition by list (id);
        create table analytics.one partition of analytics.m for values in (1);
        create table analytics.rest partition of analytics.m default partition by list (id);
        create table raw.leaf partition of analytics.rest default;
        create publication everything for {published}""",
        native=True,
    )
    project.model("m", "select * from {src}", **trio.config("cdc"))
    project.run()
    project.append("src", [(1, "c", 3, "U"), (2, None, 4, "D")])
    project.run()
    assert project.rows("m", "id, v") == [(1, "c")]


def test_a_published_table_with_a_generated_column_is_identified_by_its_unique_index(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I")])
    project.model("m", "select * from {src}", **trio.config("inc"))
    project.sql(
        """create schema analytics;
        create table analytics.m (
            id int not null, v varchar, n int, op varchar, w int generated always as (n * 2) stored
        )""",
        native=True,
    )
    project.run()
    project.sql("create publication everything for table analytics.m", native=True)
    project.append("src", [(1, "b", 2, "U")])
    if int(project.sql("show server_version_num", native=True)[0][0]) >= 180000:
        assert "a generated column but no key" in project.run(ok=False)["m"].message
    project.sql("create unique index on analytics.m (id)", native=True)
    project.run()
    assert project.rows("m", "v, w") == [("b", 4)]
