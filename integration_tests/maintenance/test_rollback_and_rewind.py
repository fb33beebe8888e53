"""The versions of a full_load, and the two operations that go back."""

import pytest

from harness import trio
from harness.operations import operate

same_on_spark = pytest.mark.skip_on("spark", reason="nothing here depends on Spark's dialect")
SELECT = "select * from {src}"


def versions(project, name):
    tables = [table for table in project.relations() if table.startswith(f"{name}__v")]
    return sorted(project.rows(table, "v")[0][0] for table in tables)


@same_on_spark
def test_rollback_walks_back_through_the_kept_versions(project):
    def publish(value):
        for name, keep in [("one", 1), ("two", None), ("three", 3)]:
            meta = {"keep_versions": keep}
            project.model(name, f"select {value} as v", materialized="full_load", meta=meta)
        project.run()

    for value in (10, 20, 30, 40):
        publish(value)
    kept = [versions(project, name) for name in ("one", "two", "three")]
    assert kept == [[40], [30, 40], [20, 30, 40]]

    for value in (30, 20):
        operate(project, "rollback", model="three")
        assert project.rows("three") == [(value,)]
    assert "no earlier version" in operate(project, "rollback", model="three", ok=False).log
    assert project.rows("three") == [(20,)]
    assert trio.loads(project, "mode", "three")[-2:] == [("rollback",), ("rollback",)]

    # The versions that were rolled back are bad ones, and must not be what comes back next.
    publish(50)
    assert versions(project, "three") == [20, 50]


def test_rollback_returns_to_an_adopted_table_with_its_own_columns(project):
    project.model("m", "select 1 as id, 'a' as v", materialized="table")
    project.run("run", "--select", "m")
    project.model("m", "select 'b' as id", materialized="full_load")
    project.run("run", "--select", "m")
    assert project.rows("m") == [("b",)]
    operate(project, "rollback", model="m")
    assert project.rows("m") == [(1, "a")]


@same_on_spark
def test_rollback_after_a_failed_load_goes_back_from_what_readers_see(project, transactions):
    project.set_profile(disable_transactions=not transactions)
    for value, hook in [(1, "select 1"), (2, "select 1"), (3, "select no_such_column")]:
        config = {"materialized": "full_load", "meta": {"keep_versions": 3}, "post_hook": hook}
        project.model("m", f"select {value} as v", **config)
        project.run("run", "--select", "m", ok=value < 3)
    live = 2 if transactions else 3
    assert project.rows("m") == [(live,)]
    operate(project, "rollback", model="m")
    assert project.rows("m") == [(live - 1,)]


@same_on_spark
@pytest.mark.skip_on("snowflake", reason="without transactions a refused version stays a while")
def test_a_refused_load_does_not_use_up_a_version(project):
    for sql, ok in [
        ("select 1 as v", True),
        ("select 2 as v", True),
        ("select 3 where false", False),
    ]:
        project.model("m", sql, materialized="full_load")
        project.run("run", "--select", "m", ok=ok)
    assert versions(project, "m") == [1, 2]
    operate(project, "rollback", model="m")
    assert project.rows("m") == [(1,)]


def publish_twice(project):
    for value in (1, 2):
        project.model("m", f"select {value} as v", materialized="full_load")
        project.run("run", "--select", "m")


@same_on_spark
def test_a_forced_rollback_is_recorded_as_forced(project):
    publish_twice(project)
    force = ("--vars", "{ingest_force: [m]}")
    project.run("run-operation", "dbt_ingest.rollback", "--args", "{model: m}", *force)
    entries = project.rows("_ingest_ledger", "load_id, mode, status, forced")
    assert [entry for entry in entries if entry[2] == "committed"][-2:] == [
        (2, "full", "committed", False),
        (3, "rollback", "committed", True),
    ]


# A rollback reads the view after the state and before it writes, so a rival can commit in between.
RIVAL = """
{% macro duckdb__ingest_view_definition(relation) %}
    {% do run_query("insert into analytics._ingest_ledger select * replace"
        " (entry_id + 1 as entry_id, load_id + 1 as load_id, 'rival' as invocation_id)"
        " from analytics._ingest_ledger where load_id = 2 and status = 'committed'") %}
    {% do return(none) %}
{% endmacro %}
"""


@pytest.mark.only("duckdb", reason="it stands in for every engine without transactions")
@pytest.mark.parametrize("atomic_script", [False, True])
def test_a_rollback_stops_for_a_load_that_got_in_first(project, atomic_script):
    project.set_profile(disable_transactions=True, atomic_script=atomic_script)
    publish_twice(project)
    project.write("macros/rival.sql", RIVAL)
    log = operate(project, "rollback", model="m", ok=False).log
    assert "another dbt process is loading this model" in log
    assert project.rows("m") == [(2,)]


@pytest.mark.only("duckdb")
def test_a_script_that_built_a_refused_version_is_tidied_up(project):
    project.set_profile(disable_transactions=True, atomic_script=True)
    publish_twice(project)
    project.model("m", "select 3 as v where false", materialized="full_load")
    project.run("run", "--select", "m", ok=False)
    assert versions(project, "m") == [1, 2]

    # This one fails after its publish, so its table must stay.
    project.model("m", "select 4 as v", materialized="full_load", post_hook="select nope")
    project.run("run", "--select", "m", ok=False)
    assert project.rows("m") == [(4,)]


@same_on_spark
def test_rewind_reads_again_from_its_point_once(project):
    source = trio.create(project, 10, 20, 30)
    project.model("log", SELECT, **trio.config("inc", unique_key=None))
    project.run()
    project.sql(f"update {source} set v = 'mended' where id < 30")
    trio.add(project, 15, 25)
    names = ("inc", "cdc", "log")
    for name in names:
        operate(project, "rewind", model=name, to=20)
    project.run()
    trio.add(project, 26)
    project.run()
    for name in names:
        assert project.rows(name, "id, v") == [
            (10, "v10"),
            (20, "mended"),
            (25, "v25"),
            (30, "v30"),
        ]
        assert trio.loads(project, "mode", name) == [("initial",), ("rewind",), ("incremental",)]


@same_on_spark
def test_rewind_past_the_source_stops_until_it_is_cancelled_or_forced(project):
    source = project.create_source("src", trio.COLUMNS)
    trio.add(project, 1, 2, 3)
    keys = {"cancelled": "id", "keyed": "id", "keyless": None}
    for name, key in keys.items():
        project.model(name, SELECT, **trio.config("inc", unique_key=key))
    project.run()
    project.sql(f"delete from {source} where id < 3")
    for name in keys:
        operate(project, "rewind", model=name, to=2)
    run = project.run(ok=False)
    for name in keys:
        assert "would lose 1 row" in run[name].message
        assert "ingest_force" in run[name].message

    operate(project, "rewind", model="cancelled", cancel=True)
    project.run("run", "--vars", "{ingest_force: [keyed, keyless]}")
    assert project.rows("cancelled", "id") == [(1,), (2,), (3,)]
    assert project.rows("keyed", "id") == project.rows("keyless", "id") == [(1,), (3,)]


@same_on_spark
def test_rewind_keeps_a_row_newer_than_the_source_unless_it_is_forced(project):
    source = trio.create(project, 1, 5)
    project.run()
    project.sql(f"update {source} set v = 'older', n = 3 where id = 5")
    names = ("inc", "cdc")
    for flags, kept in [((), "v5"), (("--vars", "{ingest_force: [inc, cdc]}"), "older")]:
        for name in names:
            operate(project, "rewind", model=name, to=2)
        run = project.run("run", "--select", *names, *flags)
        for name in names:
            assert project.rows(name, "id, v") == [(1, "v1"), (5, kept)]
            assert run[name].warned("which the rewind keeps as stored") == (not flags)


@same_on_spark
def test_a_forced_rewind_also_adopts_repeated_keys(project):
    source = trio.create(project, 1, 3, 5)
    project.run()
    project.sql(f"delete from {source} where id = 5")
    names = ("inc", "cdc")
    for name in names:
        project.sql(
            f"insert into {project.relation(name)} values (1, 'old', 0, 'I'), (3, 'stray', 9, 'I')"
        )
        operate(project, "rewind", model=name, to=2)
    project.run("run", "--select", *names, "--vars", "{ingest_force: [inc, cdc]}")
    for name in names:
        assert project.rows(name, "id, v") == [(1, "v1"), (3, "v3")]


@pytest.mark.only("duckdb", reason="the checks are made in Jinja")
def test_operations_refuse_bad_arguments(project):
    trio.create(project, 1)
    project.run()
    for operation, args, complaint in [
        ("rollback", {"model": "inc"}, "This project has snap"),
        ("rewind", {"model": "inc"}, "needs either `to`"),
        ("rewind", {"model": "inc", "to": "yesterday"}, "Give a number"),
    ]:
        assert complaint in operate(project, operation, ok=False, **args).log
    assert project.rows("_ingest_ledger", "count(*)") == [(3,)]
