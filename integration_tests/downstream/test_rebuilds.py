"""What makes a follower rebuild, where a case cannot say it: functions, macros and upgrades."""

import pytest

from harness import trio

pytestmark = [pytest.mark.slow, pytest.mark.only("duckdb", "postgres"), pytest.mark.weekly]

FOLLOWER = {"materialized": "derived_load", "meta": {"follows": {"m": "id"}}}
# dbt-duckdb does not build functions yet.
DUCKDB_FUNCTIONS = """
{% macro duckdb__scalar_function_sql(relation) %}
    create or replace macro {{ relation.render() }} (x) as ({{ model.compiled_code }})
{% endmacro %}
"""


@pytest.fixture
def parent(project):
    project.create_source("src", trio.COLUMNS)
    trio.add(project, 1, 2)
    project.model("m", "select * from {src}", **trio.config("cdc", meta={"change_feed": True}))
    return project


def write_function(project, name, body):
    project.write(f"functions/{name}.sql", body)
    described = {"name": name, "returns": {"data_type": "int"}}
    described["arguments"] = [{"name": "x", "data_type": "int"}]
    project.write(f"functions/{name}.yml", {"functions": [described]})
    project.write("macros/functions.sql", DUCKDB_FUNCTIONS)


def test_a_follower_rebuilds_when_the_database_gets_a_new_function(parent):
    write_function(parent, "rate", "select x * {{ var('rate', 10) }}")
    write_function(parent, "price", "select {{ function('rate') }}(x) + 1")
    sql = "select id, {{ function('price') }}(id) as price from {{ ref('m') }}"
    parent.model("prices", sql, **FOLLOWER)
    parent.run("build")
    trio.add(parent, 3)
    assert parent.run("build")["prices"].message == "DERIVED +1 ~0 -0"

    # `dbt run` builds no function, so the one in the database changes a command later.
    parent.run("run", "--vars", "{rate: 100}")
    parent.run("build", "--vars", "{rate: 100}")
    assert parent.rows("prices") == [(1, 101), (2, 201), (3, 301)]


def test_a_function_that_reads_a_table_or_the_clock_rebuilds_each_time(parent):
    write_function(parent, "total", "select cast(count(*) as int) from {{ source('raw', 'src') }}")
    write_function(parent, "days", "select cast(current_date - date '2020-01-01' as int)")
    for name in ("total", "days"):
        sql = f"select id, {{{{ function('{name}') }}}}(id) as n from {{{{ ref('m') }}}}"
        parent.model(f"with_{name}", sql, **FOLLOWER)
    parent.run("build")
    trio.add(parent, 3)
    run = parent.run("build")
    assert parent.rows("with_total") == [(1, 3), (2, 3), (3, 3)]
    assert "(refresh)" in run["with_days"].message


def test_a_macro_or_a_project_hook_that_writes_is_followed_and_harmless_hooks_cost_nothing(parent):
    def write_parent(*hooks):
        config = trio.config("cdc", meta={"change_feed": True}, post_hook=list(hooks))
        parent.model("m", "select * from {src}", **config)

    macro = """{% macro rename(relation, v) %}
        {% do run_query("update " ~ relation ~ " set v = '" ~ v ~ "' where id = 1") if execute %}
    {% endmacro %}"""
    parent.write("macros/rename.sql", macro)
    parent.model("copy", "select id, v from {{ ref('m') }}", **FOLLOWER)
    write_parent(
        "analyze {{ this }}", "{{ dbt_ingest.mark_ready() }}", "{{ dbt_ingest.compact() }}"
    )
    parent.run()
    trio.add(parent, 3)
    assert parent.run()["copy"].message == "DERIVED +1 ~0 -0"

    write_parent("{{ rename(this, 'by a macro') }}")
    parent.run()
    assert parent.rows("copy")[0] == (1, "by a macro")

    write_parent()
    parent.run()
    hook = f"update {parent.relation('m')} set v = 'at the start' where id = 1"
    parent.configure({"on-run-start": [hook]})
    parent.run()
    assert parent.rows("copy")[0] == (1, "at the start")
