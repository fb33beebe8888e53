"""What a restricted role with the schema's default privileges can read on PostgreSQL."""

import uuid
from contextlib import closing

import pytest

from harness import trio
from harness.operations import operate

psycopg2 = pytest.importorskip("psycopg2", reason="only the engines' environment has it")
pytestmark = [pytest.mark.only("postgres"), pytest.mark.quick_on("postgres")]

RULE = {"expect": {"filled": "v <> ''"}}
HISTORY = trio.config("cdc", meta=RULE | {"scd_type": 2, "change_feed": True})
ROWS = [(1, "mine", 1, "I"), (2, "secret", 2, "I"), (3, "", 3, "I"), (4, "gone", 4, "D")]
SECURE = "alter table {0} enable row level security; create policy own on {0} using (id = 1)"


@pytest.fixture
def reader(project):
    """dbt runs as an owner that is no superuser, and each new table is granted to this role."""
    owner, reader = (f"{name}_{uuid.uuid4().hex[:8]}" for name in ("owner", "reader"))
    project.create_source("src", trio.COLUMNS, ROWS)
    project.sql(
        f"""create role {owner} login password 'dummy'; create role {reader};
        create schema analytics authorization {owner}; grant usage on schema analytics to {reader};
        grant usage on schema raw to {owner}; grant select on raw.src to {owner};
        alter default privileges for role {owner} grant select on tables to {reader}""",
        native=True,
    )
    project.set_profile(extra={"user": owner, "password": "dummy"})
    return reader


def ids(project, role, name, column="id"):
    """What the role reads, or None if it is refused."""
    with closing(project.database.connect()) as connection, connection.cursor() as cursor:
        cursor.execute(f"set role {role}")
        try:
            cursor.execute(f'select {column} from analytics."{name}" order by 1')
        except psycopg2.errors.InsufficientPrivilege:
            return None
        return [value for (value,) in cursor.fetchall()]


def sides(project, model="m"):
    return {name for name in project.relations() if name.startswith(model) and name != model}


def open_sides(project, role, model="m"):
    return {name for name in sides(project, model) if ids(project, role, name, "1")}


def load(project, *args, ok=True):
    return project.run("run", "--select", "m", *args, ok=ok)["m"]


def test_an_idle_load_closes_what_a_new_policy_left_open(project, reader):
    project.model("m", "select * from {src}", **HISTORY)
    load(project)
    project.append("src", [(2, "secret too", 5, "U")])
    load(project)
    assert open_sides(project, reader) == {"m__events", "m__quarantine", "m__changes"}
    plain = load(project)
    project.sql(SECURE.format("analytics.m"), native=True)
    assert load(project).message.endswith("+0 ~0 -0")
    assert ids(project, reader, "m") == [1]
    assert ids(project, reader, "m__events") is None
    assert not open_sides(project, reader)
    # One call finds the open tables. A load that may have closed some writes its own entry.
    assert len(load(project).statements) == len(plain.statements) + 2

    project.sql(f"grant select on all tables in schema analytics to {reader}", native=True)
    assert not open_sides(project, reader)
    project.append("src", [(2, "newer", 6, "U")])
    load(project, "--full-refresh")
    assert not open_sides(project, reader)
    assert project.rows("m", "v") == [("mine",), ("newer",), ("secret",), ("secret too",)]

    steward = f"create policy steward on analytics.m__quarantine to {reader} using (true)"
    project.sql(steward, native=True)
    load(project)
    assert open_sides(project, reader) == {"m__quarantine"}


@pytest.mark.parametrize("transaction", [True, False])
def test_a_policy_from_a_hook_closes_the_first_side_tables(project, reader, transaction):
    hook = {"sql": SECURE.format("{{ this }}"), "transaction": transaction}
    alias = "m" + "x" * 55
    project.model("m", "select * from {src}", alias=alias, post_hook=hook, **HISTORY)
    load(project)
    assert len(sides(project)) >= 3
    assert open_sides(project, reader) == {alias}


def test_side_tables_that_come_later_are_closed_and_other_models_are_not(project, reader):
    config = trio.config("cdc", meta=RULE)
    project.model("m", "select * from {src} where n < 3", **config)
    project.model("m__events", "select 1 as id", materialized="table", alias="m__v7")
    project.run()
    project.sql(SECURE.format("analytics.m"), native=True)
    project.model("m", "select * from {src}", **config)
    load(project)
    assert {"m__quarantine", "m__tombstones"} <= sides(project)
    project.sql("create table analytics.m__quarantine_1 as select 3 as id", native=True)
    owner = project.database.options.extra["user"]
    project.sql(f"alter table analytics.m__quarantine_1 owner to {owner}", native=True)
    project.sql("grant select on analytics.m__quarantine_1 to public", native=True)
    load(project)
    assert open_sides(project, reader) == {"m__v7"}


@pytest.mark.parametrize("columns", ["", "grant select (id) on analytics.m to {0}"])
@pytest.mark.parametrize("config", [HISTORY, {"materialized": "full_load", "meta": RULE}])
def test_a_role_that_may_not_read_the_whole_model_reads_no_side_table(
    project, reader, config, columns
):
    project.model("m", "select * from {src}", **config)
    load(project)
    assert open_sides(project, reader)
    project.sql(("revoke select on analytics.m from {0};" + columns).format(reader), native=True)
    for flags in ([], ["--full-refresh"]):
        load(project, *flags)
        assert not open_sides(project, reader)
        assert ids(project, reader, "m", "v") is None
        assert bool(ids(project, reader, "m")) == bool(columns)


def test_old_versions_are_closed_and_a_rollback_has_the_present_policy(project, reader):
    project.model("m", "select * from {src}", materialized="full_load", meta={"keep_versions": 3})
    load(project)
    load(project)
    project.sql("alter view analytics.m set (security_invoker)", native=True)
    project.sql(SECURE.format("analytics.m__v2"), native=True)
    load(project)
    assert ids(project, reader, "m") == [1]
    assert open_sides(project, reader) == {"m__v3"}
    project.sql("alter policy own on analytics.m__v3 using (id = 3)", native=True)
    operate(project, "rollback", model="m")
    assert ids(project, reader, "m") == [3]
    project.sql("alter table analytics.m__v2 disable row level security", native=True)
    operate(project, "rollback", model="m")
    assert ids(project, reader, "m") == [1, 2, 3, 4]


def test_the_next_version_behind_an_invoker_view_keeps_its_column_grants(project, reader):
    project.model("m", "select * from {src}", materialized="full_load")
    load(project)
    project.sql(
        f"""alter view analytics.m set (security_invoker = on);
        revoke select on analytics.m__v1 from {reader};
        grant select (id) on analytics.m__v1 to {reader}""",
        native=True,
    )
    load(project)
    assert ids(project, reader, "m__v2") == [1, 2, 3, 4]
    assert ids(project, reader, "m__v2", "v") is ids(project, reader, "m", "v") is None


def test_forced_row_security_stops_a_load_until_dbt_sees_every_row(project, reader):
    project.model("m", "select * from {src}", **trio.config("cdc"))
    load(project)
    force = "; alter table analytics.m force row level security"
    project.sql(SECURE.format("analytics.m") + force, native=True)
    project.append("src", [(2, "newer", 5, "U")])
    assert "can hide rows from dbt's role" in load(project, ok=False).message
    owner = project.database.options.extra["user"]
    project.sql(f"create policy dbt on analytics.m to {owner} using (true)", native=True)
    project.sql("create policy few on analytics.m as restrictive using (id < 2)", native=True)
    assert "can hide rows from dbt's role" in load(project, ok=False).message
    project.sql(f"alter policy few on analytics.m to {reader}", native=True)
    load(project)
    assert project.rows("m", "id, v") == [(1, "mine"), (2, "newer"), (3, "")]
    assert not open_sides(project, reader)
