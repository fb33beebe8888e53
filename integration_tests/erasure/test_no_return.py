"""He stays out when the model moves, and nothing of his stays in errors or statistics."""

import pytest

from erasure import people
from erasure.people import BOB, erase, holders, load
from harness import package

pytestmark = [pytest.mark.slow, pytest.mark.weekly]

NAMES = ["cdc", "whole"]
PLAIN = {"expect": {}, "change_feed": False}
LEFT = [(1,), (4,), (702,)]


@pytest.fixture(params=["present", "released"])
def erased(request, project):
    """Two models, from which the present code or the first release has erased him."""
    if request.param == "released":
        if project.target not in ("duckdb", "postgres"):
            pytest.skip("the stored formats are theirs")
        package.link_into(project.root, request.getfixturevalue("released"))
    project.create_source("src", people.COLUMNS, people.FIRST)
    write(project)
    load(project, NAMES)
    erase(project)
    package.link_into(project.root, package.ROOT)
    return request.param


def write(project, sql="select * from {src}", **config):
    for name in NAMES:
        own = {key: value.replace("{name}", name) for key, value in config.items()}
        people.write(project, name, sql=sql, meta=PLAIN, **own)


def test_a_new_alias_keeps_the_erasure_and_old_tables_are_named(project, erased):
    write(project, alias="{name}_new")
    load(project, NAMES)
    assert project.rows("cdc_new", "id") == project.rows("whole_new", "id") == LEFT
    assert not holders(project)

    left = erase(project, match={"email": "ann@example.com"}).log.partition("Erased:")[0].lower()
    assert f"{project.schema}.cdc," in left
    assert f"{project.schema}.whole__v1" in left
    assert "cdc_new" not in left

    write(project)
    people.write(project, "whole", meta=PLAIN | {"max_shrink": 0.5})
    load(project, NAMES)
    assert project.rows("cdc", "id") == project.rows("whole", "id") == LEFT[1:]


def test_an_erasure_under_an_old_alias_does_not_lose_those_of_the_newer_one(project):
    project.create_source("src", people.COLUMNS, people.FIRST)
    write(project)
    load(project, ["cdc"])
    write(project, alias="{name}_new")
    load(project, ["cdc"])
    erase(project)
    write(project)
    erase(project, match={"email": "nobody@example.com"})
    load(project, ["cdc"])
    assert project.rows("cdc", "id") == LEFT


def test_a_new_schema_keeps_the_erasure(project, erased):
    write(project, schema="moved")
    load(project, NAMES)
    for name in NAMES:
        assert project.rows(f"{project.schema}_moved.{name}", "id") == LEFT


def test_another_project_keeps_its_own_people(project, erased):
    theirs = [(key, f"{key}@other.example", "Kim", 1, key, "I") for key in (1, 4, 703)]
    project.create_source("theirs", people.COLUMNS, theirs)
    project.configure({"name": "other_project"})
    write(project, "select * from {{ source('raw', 'theirs') }}", schema="other")
    load(project, NAMES)
    assert project.rows(f"{project.schema}_other.cdc", "id") == [(1,), (4,), (703,)]


def test_without_the_old_table_only_an_unsigned_erasure_stops_the_load(project, erased):
    project.sql(f"drop table {project.relation('cdc')}")
    write(project, alias="{name}_new")
    run = load(project, ["cdc"], ok=erased == "present")
    if erased == "released":
        assert "cannot be told whether they are the same people" in run["cdc"].message
        old, new = project.relation("cdc__erased"), project.relation("cdc_new__erased")
        project.sql(f"create table {new} as select * from {old}")
        load(project, ["cdc"])
    assert project.rows("cdc_new", "id") == LEFT


@pytest.mark.only("duckdb", "postgres", reason="the stored formats are theirs")
def test_a_name_that_the_release_renamed_is_free_again(project, released):
    package.link_into(project.root, released)
    project.create_source("src", people.COLUMNS, people.FIRST)
    write(project)
    load(project, ["cdc"])
    erase(project)
    renamed = PLAIN | {"renamed_columns": {"email": "mail"}}
    people.write(project, "cdc", sql="select id, email as mail, n, op from {src}", meta=renamed)
    load(project, ["cdc"])

    package.link_into(project.root, package.ROOT)
    sql = f"select id, email as mail, '{BOB}' as email, n, op from {{src}}"
    people.write(project, "cdc", sql=sql, meta=PLAIN)
    load(project, ["cdc"], "--full-refresh")
    assert project.rows("cdc", "id") == LEFT


def test_a_table_that_is_restored_with_his_rows_loses_them(project):
    project.create_source("src", people.COLUMNS, people.FIRST)
    write(project)
    load(project, ["cdc"])
    table, backup = project.relation("cdc"), project.source("backup")
    project.sql(f"create table {backup} as select * from {table}")
    erase(project)
    project.sql(f"insert into {table} select * from {backup} where id = 703")
    load(project, ["cdc"])
    assert project.rows("cdc", "id") == LEFT


@pytest.mark.only("duckdb", "postgres", reason="their errors quote the value")
def test_an_error_that_quotes_another_of_his_values_goes(project):
    project.create_source("src", people.COLUMNS, people.FIRST)
    project.create_source("apart", "word varchar", [("unrelated",)])
    write(project)
    load(project, NAMES)
    for name, column, source in [("his", "name", "src"), ("apart", "word", "apart")]:
        rows = f"{{{{ source('raw', '{source}') }}}}" + (" where id = 703" * (name == "his"))
        project.model(
            name, f"select cast({column} as int) as a from {rows}", materialized="full_load"
        )
    load(project, ["his", "apart"], ok=False)
    assert "_ingest_ledger" in holders(project, ["Bobby"])
    erase(project)
    assert "_ingest_ledger" not in holders(project, ["Bobby"])
    assert "_ingest_ledger" in holders(project, ["unrelated"])


def test_an_error_of_our_own_loses_only_its_values(project):
    project.create_source("src", people.COLUMNS, people.FIRST)
    people.write(project, "cdc", meta=PLAIN | {"on_tie": "fail"})
    load(project, ["cdc"])
    project.append("src", [(703, BOB, name, 1, 9, "U") for name in ("Bobby", "Rob")])
    assert "id = 703" in load(project, ["cdc"], ok=False)["cdc"].message
    assert "ledger messages" in erase(project).log
    (error,) = [
        text
        for status, text in project.rows("_ingest_ledger", "status, message")
        if status == "failed"
    ]
    assert "[tied_events]" in error
    assert error.endswith("Values: (erased)")
    assert "ledger messages" not in erase(project).log


@pytest.mark.only("postgres", reason="pg_stats is its own")
@pytest.mark.quick_on("postgres")
@pytest.mark.parametrize("role", ["superuser", "owner"])
def test_no_sample_of_his_rows_stays_in_pg_stats(project, role):
    his = [(key, BOB, "Bobby", 1, key, "I") for key in (702, 703)]
    project.create_source("src", people.COLUMNS, [*people.FIRST[:1], *his])
    if role == "owner":
        user = f"owner_{project.database.name}"[:60]
        project.sql(
            f"create role {user} login password 'test';"
            f" grant all on database {project.database.name} to {user};"
            f" grant usage on schema raw to {user}; grant select on raw.src to {user}",
            native=True,
        )
        project.set_profile(extra={"user": user, "password": "test"})
    names = ["history", "keyed", "whole"]
    people.write(project, "history")
    for name in names[1:]:
        people.write(project, name, sql="select * from {src} where id > 1")
    load(project, names)
    project.sql("analyze", native=True)

    def samples():
        sql = "select tablename, cast(s as text) from pg_stats as s where schemaname <> 'raw'"
        return {name for name, text in project.sql(sql, native=True) if "Bobby" in text}

    assert samples() >= {"history", "history__events", "keyed", "whole__v1"}
    assert "pg_stats" not in erase(project).log
    assert not samples()
    assert project.rows("keyed") == project.rows("whole") == []
