"""dbt's commands and flags other than a plain run."""

import pytest

from harness import trio
from harness.injector import failing_once_started

pytestmark = pytest.mark.skip_on("spark", reason="nothing here depends on Spark's dialect")
WINDOWED = "select * from {src} where {{ dbt_ingest.in_window('n') }}"


def test_a_project_that_uses_none_of_the_package_gets_only_two_empty_views(project):
    project.model("plain", "select 1 as id", materialized="table")
    project.run("build")
    views = {"ingest_loads": "view", "ingest_readiness": "view"}
    assert project.relations() == {"plain": "table", **views}
    assert project.rows("ingest_loads") == project.rows("ingest_readiness") == []


def test_compile_show_and_docs_write_nothing(project):
    trio.create(project, 1, 2, sql=WINDOWED)
    compiled = project.compiled()
    assert [len(project.sql(compiled[name], native=True)) for name in trio.NAMES] == [2, 2, 2]
    assert sorted(row[project.database.shown("v")] for row in project.shown("cdc")) == ["v1", "v2"]
    if project.target not in ("snowflake", "bigquery"):  # the stand-ins lack the catalog's views
        project.run("docs", "generate")
    assert project.relations() == {}


def test_unit_tests_see_the_whole_select_whatever_the_watermark(project):
    trio.create(project, 5, sql=WINDOWED.replace("*", "id, upper(v) as v, n, op"))
    project.run()

    def unit_test(name, model, expected):
        given = [{"input": "source('raw', 'src')", "rows": [{"id": 1, "v": "a", "n": 1}]}]
        return {"name": name, "model": model, "given": given, "expect": {"rows": [{"v": expected}]}}

    tests = [unit_test(f"right_{name}", name, "A") for name in trio.NAMES]
    project.write("models/_unit.yml", {"unit_tests": [*tests, unit_test("wrong", "inc", "a")]})
    run = project.run("test", ok=False)
    assert [run[test["name"]].status for test in tests] == ["pass"] * 3
    assert run["wrong"].status == "fail"
    trio.assert_ids(project, 5)


@pytest.mark.parametrize(
    ("flag", "sampled"),
    [("--empty", []), ("--sample={'start': '2024-01-02', 'end': '2024-01-03'}", [2])],
    ids=["empty", "sample"],
)
def test_a_trial_builds_a_new_model_and_never_changes_a_filled_one(project, flag, sampled):
    day = "cast('2024-01-0' || cast(n as {{ dbt.type_string() }}) as date)"
    sql = f"select *, {day} as day from {{src}}"
    trio.create(project, 1, 2, sql="select id, v, n, op from {{ ref('dated') }}")
    project.model("dated", sql, materialized="view", event_time="day")
    project.run("run", "--select", "dated")
    trial = ("run", "--exclude", "dated", flag)

    project.run(*trial)
    trio.assert_ids(project, *sampled)
    assert project.rows("ingest_readiness", "distinct is_ready") == [(False,)]
    project.run("run", "--exclude", "dated")
    trio.assert_ids(project, 1, 2)

    trio.add(project, 3)
    before = project.rows("_ingest_ledger", "relation_name, entry_id"), project.relations()
    project.run(*trial, "--full-refresh")
    trio.assert_ids(project, 1, 2)
    assert (
        project.rows("_ingest_ledger", "relation_name, entry_id"),
        project.relations(),
    ) == before


CLONES_TABLES = """
{% macro duckdb__can_clone_table() %}{% do return(true) %}{% endmacro %}
{% macro duckdb__create_or_replace_clone(this, origin) %}
    create table {{ this }} as select * from {{ origin }}
{% endmacro %}
"""
ON_WAREHOUSE = [pytest.mark.only("warehouse"), pytest.mark.quick_on("warehouse")]


@pytest.mark.parametrize("as_table", [False, pytest.param(True, marks=ON_WAREHOUSE)])
def test_a_clone_is_taken_over_with_its_tombstones_and_leaves_the_original_alone(project, as_table):
    if as_table:
        project.write("macros/clones.sql", CLONES_TABLES)
    source = trio.create(project, 1, 2)
    project.append("src", [(3, None, 9, "D")])
    project.model("snap", "select * from {src} where op = 'I'", **trio.config("snap"))
    project.model("inc", "select * from {src} where op = 'I'", **trio.config("inc"))
    project.run("run", "--write-json", "--target-path", "production")

    project.set_profile(extra={"schema": "dev"})
    project.run("clone", "--state", "production")
    trio.assert_ids(project, 1, 2, relation="dev.{}")
    project.sql(f"delete from {source}")
    project.append("src", [(3, "late", 8, "U"), (10, "new", 10, "I")])
    leaves_views = project.target in ("duckdb", "postgres") and not as_table
    run = ["run"] if leaves_views else ["run", "--defer", "--state", "production"]
    if as_table:
        with failing_once_started():
            project.run(*run, "--select", "cdc", ok=False)
    project.run(*run)

    assert project.rows("dev.cdc", "id") == project.rows("dev.inc", "id") == [(1,), (2,), (10,)]
    assert project.rows("dev.snap", "id") == [(10,)]
    trio.assert_ids(project, 1, 2)


def test_retry_repeats_a_failed_backfill_as_a_backfill(project):
    project.create_source("src", trio.COLUMNS)
    trio.add(project, 5)
    project.model("inc", "select * from {src}", **trio.config("inc"))
    project.run()
    trio.add(project, 1, 6)
    project.model("inc", "select nope from {src}", **trio.config("inc"))
    project.run("run", "--write-json", "--vars", "{ingest_backfill: {from: 0, to: 2}}", ok=False)
    project.model("inc", "select * from {src}", **trio.config("inc"))
    project.run("retry")
    assert project.rows("inc", "id") == [(1,), (5,)]


def test_the_hooks_leave_no_transaction_open_for_those_of_a_later_package(project):
    native = project.target == "trino"  # whose sources are otherwise views
    audit = project.qualified(project.create_source("audit", "hook varchar", native=native))
    hooks = {
        hook: f"insert into {audit} values ('{hook}')" for hook in ["on-run-start", "on-run-end"]
    }
    project.write("dbt_packages/later/dbt_project.yml", {"name": "later", **hooks})
    installed = [{"local": f"dbt_packages/{name}"} for name in ("dbt_ingest", "later")]
    project.write("packages.yml", {"packages": installed})
    project.model("m", "select 1 as id", materialized="full_load", meta={"ready_after": "tests"})
    project.write("tests/passes.sql", "select 1 as one limit 0 -- {{ ref('m') }}")
    # The hooks only read for a model without a mark, and once the ledger is there.
    for command in ("test", "run", "run"):
        project.run(command)
    found = project.sql(f"select hook, count(*) from {audit} group by hook order by hook")
    assert found == [("on-run-end", 3), ("on-run-start", 3)]


@pytest.mark.only("duckdb", reason="a setting of DuckDB")
def test_a_connection_that_sorts_downwards_is_refused(project):
    trio.create(project, 1)
    project.model("plain", "select 1 as id", materialized="table")
    project.set_profile(extra={"settings": {"default_order": "desc"}})
    assert "default_order" in project.run(ok=False).log
    project.run("run", "--select", "plain")
    assert list(project.relations()) == ["plain"]
