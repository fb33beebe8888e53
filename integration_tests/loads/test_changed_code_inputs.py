"""Changed code together with vars, files and erasure."""

import json

import pytest

from harness.operations import operate

pytestmark = [pytest.mark.only("duckdb"), pytest.mark.slow]
KEYED = {"materialized": "incremental_load", "unique_key": "id", "meta": {"watermark": "n"}}


def load(project, ok=True, **variables):
    return project.run("run", "--vars", json.dumps(variables), ok=ok)


@pytest.mark.quick_on("dbt2")
def test_a_var_that_a_view_reads_is_code(project):
    project.create_source("src", "id int, v int, n int", [(1, 10, 1), (2, 20, 2)])
    project.configure({"vars": {"rate": 1}})
    project.model(
        "staged", "select id, v * {{ var('rate') }} as v, n from {src}", materialized="view"
    )
    project.model("m", "select * from {{ ref('staged') }}", **KEYED)
    load(project)
    project.configure({"vars": {"rate": 2}})
    assert "[changed_code]" in load(project, ok=None)["m"].message


def test_a_var_of_the_run_hides_no_var_of_the_project(project):
    project.create_source("src", "id int, v int, n int", [(1, 10, 1), (2, 20, 2)])
    project.configure({"vars": {"rate": 1}})
    select = "select id, v * {{ var('rate') }} as v, n from {src} where '{{ var('job') }}' <> ''"
    project.model("m", select, **KEYED)
    load(project, job="a")
    project.configure({"vars": {"rate": 2}})
    assert "[changed_code]" in load(project, ok=None, job="b")["m"].message


def test_a_view_may_take_its_parent_from_a_var(project):
    project.create_source("src", "id int, v int, n int", [(1, 10, 1)])
    project.configure({"vars": {"parent": "{{ ref('first') }}"}})
    project.model("first", "select * from {src}", materialized="view")
    project.model("staged", "select * from {{ var('parent') }}", materialized="view")
    project.model("m", "select * from {{ ref('staged') }}", **KEYED)
    load(project)
    assert project.rows("m") == [(1, 10, 1)]


def test_edits_of_a_file_load_reach_its_child(project, landing):
    def write(select):
        options = {"types": {"id": "int", "v": "int"}}
        rows = f"{{{{ dbt_ingest.new_files({str(landing.root / '*.csv')!r}, options={options}) }}}}"
        sql = f"select {select}, _ingest_file, _ingest_loaded_at from {rows}"
        project.model("bronze", sql, materialized="file_load")

    select = "select id, v, _ingest_loaded_at as n from {{ ref('bronze') }}"
    project.model("m", select, **KEYED)
    write("id, v * 100 as v")
    landing.put("a.csv", "id,v\n1,1\n2,2\n")
    load(project)
    write("id, 100 * v as v")
    assert load(project)["m"].message.endswith("+0 ~0 -0")
    write("id, v")
    landing.put("b.csv", "id,v\n3,3\n")
    load(project, ingest_restate=["bronze"])
    assert project.rows("m", "id, v") == [(1, 1), (2, 2), (3, 3)]
    assert load(project)["m"].message.endswith("+0 ~0 -0")


def test_a_restating_revives_no_erased_row(project):
    rows = [(1, "a@x.org", 10, 1), (2, "b@x.org", 20, 2), (3, "c@x.org", 30, 3)]
    project.allow_audits()
    project.create_source("src", "id int, email varchar, v int, n int", rows)
    project.model("bronze", "select * from {src}", **KEYED)
    project.model("m", "select * from {{ ref('bronze') }}", **KEYED)
    load(project)
    operate(project, "erase", match={"email": "b@x.org"})
    project.model("bronze", "select id, email, v * 2 as v, n from {src}", **KEYED)
    load(project, ingest_restate=["bronze"])
    assert project.rows("m", "id, v") == [(1, 20), (3, 60)]
