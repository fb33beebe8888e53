"""What dbt users expect of any model: hooks, contracts, grants, docs, indexes and names."""

import pytest

from harness import trio
from harness.project import source_call

pytestmark = pytest.mark.quick_on("postgres")

same_on_spark = pytest.mark.skip_on("spark", reason="nothing here depends on Spark's dialect")


def contract(project):
    text = "string" if project.target == "bigquery" else "varchar"
    return {"id": "int", "v": text, "n": "int", "op": text}


def declare(project, types, **constraints):
    columns = [
        {"name": name, "data_type": kind, "constraints": constraints.get(name, [])}
        for name, kind in types.items()
    ]
    trio.describe(project, config={"contract": {"enforced": True}}, columns=columns)


@same_on_spark
def test_hooks_of_both_kinds_run_in_order_around_the_load(project):
    native = project.target == "trino"  # whose sources are otherwise views
    columns = "model varchar, step int, hook varchar, seen int"
    log = project.create_source("log", columns, native=native)

    def hook(name, seen="0", transaction=True):
        table, model = source_call("log"), "'{{ this.name }}'"
        sql = (
            f"insert into {table} select {model}, count(*), '{name}', {seen} "
            f"from {table} where model = {model}"
        )
        # Outside the transaction dbt leaves the commit to the hook.
        commit = "; commit" if not transaction and project.target == "postgres" else ""
        return {"sql": sql + commit, "transaction": transaction}

    count = "(select count(*) from {{ this }})"
    trio.create(
        project,
        1,
        2,
        pre_hook=[hook("begin"), hook("before", transaction=False)],
        post_hook=[hook("after", count, transaction=False), hook("end", count)],
    )
    project.run()
    steps = [(0, "before", 0), (1, "begin", 0), (2, "end", 2), (3, "after", 2)]
    assert project.rows(log) == [(name, *step) for name in sorted(trio.NAMES) for step in steps]


@pytest.mark.quick_on("snowflake")
def test_a_post_hook_that_deletes_rows_is_not_taken_for_damage(project):
    project.create_source("src", trio.COLUMNS)
    trio.add(project, 1, 2)
    hook = "delete from {{ this }} where id = 1"
    for name, transaction in [("early", True), ("late", False)]:
        hooks = [{"sql": hook, "transaction": transaction}]
        project.model(name, "select * from {src}", **trio.config("inc", post_hook=hooks))
    project.run()
    run = project.run()
    assert run.warnings == []
    assert run["early"].message == run["late"].message == "INCREMENTAL +0 ~0 -0"


@pytest.mark.skip_on("spark", "trino", reason="they have no temporary tables")
@pytest.mark.skip_on("bigquery", reason="the stand-in has none; test_bigquery.py has a header")
def test_sql_header_runs_before_the_model_in_every_load(project):
    header = "create temporary table header_{{ this.name }} as select 100 as shift;"
    sql = (
        f"{{% call set_sql_header(config) %}}{header}{{% endcall %}}\n"
        "select id + shift as id, v, n, op from {src} cross join header_{{ this.name }}"
    )
    trio.create(project, 1, sql=sql)
    project.run()
    trio.add(project, 2)
    project.run()
    trio.assert_ids(project, 101, 102)


def test_a_model_may_start_with_a_cte_use_an_ephemeral_one_and_end_in_a_comment(project):
    project.model("parent", "select * from {src} -- a comment", materialized="ephemeral")
    sql = "with latest as (select * from {{ ref('parent') }})\nselect * from latest -- it's (over"
    trio.create(project, 1, sql=sql)
    project.run("run", "--select", *trio.NAMES)
    trio.add(project, 2)
    project.run("run", "--select", *trio.NAMES)
    trio.assert_ids(project, 1, 2)


@same_on_spark
def test_a_contract_stops_other_columns_and_values_that_it_would_round(project):
    fits, finer = "decimal(6,2)", "'1.255' as decimal(9,3)"
    if project.target == "bigquery":
        fits, finer = "numeric", "'1.2500000005' as bignumeric"
    sql = f"select id, cast('1.25' as {fits}) as v, n, op from {{src}}"
    trio.create(project, 1, sql=sql)
    declare(project, contract(project) | {"v": fits})
    project.run()
    trio.add(project, 2)
    for changed, complaint in [
        (sql.replace(f"'1.25' as {fits}", finer), "contract"),
        (sql.replace(", op", ", op, 1 as extra"), "missing in contract"),
    ]:
        trio.write(project, changed)
        trio.assert_failed(project.run(ok=False), complaint)
        trio.assert_rows(project, "id, v", [(1, 1.25)])


@pytest.mark.only("duckdb", "warehouse", "postgres", reason="they enforce primary keys")
def test_constraints_hold_through_updates_and_a_widening(project):
    source = trio.create(project, 1, 2)
    constraints = {"id": [{"type": "primary_key"}], "v": [{"type": "not_null"}]}
    declare(project, contract(project), **constraints)
    project.run()

    project.sql(f"update {source} set v = 'new', n = 3 where id = 1")
    trio.write(project, "select cast(id as bigint) as id, v, n, op from {src}")
    declare(project, contract(project) | {"id": "bigint"}, **constraints)
    project.run()
    assert {project.columns(name)["id"] for name in trio.NAMES} == {"bigint"}

    project.append("src", [(4, None, 4, "I")])
    trio.assert_failed(project.run(ok=False), "constraint")
    trio.assert_rows(project, "id, v", [(1, "new"), (2, "v2")])


@pytest.mark.only("postgres", reason="the one engine here with roles")
def test_grants_are_given_kept_through_a_rollback_and_revoked(project):
    first, second = roles = [f"{project.database.name}_{role}" for role in ("a", "b")]
    for role in roles:
        project.sql(f"create role {role}", native=True)

    def readers(name):
        privilege = "select has_table_privilege('{}', '{}', 'select')"
        relation = project.relation(name)
        return [role for role in roles if project.sql(privilege.format(role, relation))[0][0]]

    trio.create(project, 1, grants={"select": [first]})
    project.run()
    assert [readers(name) for name in trio.NAMES] == [[first]] * 3

    # Other types make PostgreSQL drop the view rather than replace it.
    widened = "select cast(id as bigint) as id, v, n, op from {src}"
    trio.write(project, widened, grants={"select": [second]})
    project.run()
    assert [readers(name) for name in trio.NAMES] == [[second]] * 3

    project.run("run-operation", "dbt_ingest.rollback", "--args", "{model: snap}")
    assert readers("snap") == [second]
    project.run("run", "--full-refresh")
    assert [readers(name) for name in trio.NAMES] == [[second]] * 3


@pytest.mark.skip_on("spark", reason="its catalog needs a metastore")
@pytest.mark.skip_on("ducklake", reason="DuckLake has no comments on a view's columns")
@pytest.mark.skip_on("dbt2", reason="it has no docs generate")
@pytest.mark.skip_on("snowflake", "bigquery", reason="the stand-ins lack the catalog's views")
def test_descriptions_reach_the_catalog_and_outlast_later_loads(project):
    trio.create(project, 1, persist_docs={"relation": True, "columns": True})
    trio.describe(project, description="It's here", columns=[{"name": "v", "description": "Value"}])
    project.run()
    trio.write(
        project,
        "select cast(id as bigint) as id, v, n, op from {src}",
        persist_docs={"relation": True, "columns": True},
    )
    project.run()
    project.run("run-operation", "dbt_ingest.rollback", "--args", "{model: snap}")
    catalog = project.run("docs", "generate").result.nodes
    for name in trio.NAMES:
        table = catalog[f"model.test_project.{name}"]
        assert (table.metadata.comment, table.columns["v"].comment) == ("It's here", "Value")


@pytest.mark.only("duckdb", "postgres", reason="no indexes")
def test_indexes_are_made_once_and_outlast_widening_and_a_refresh(project):
    def counts():
        catalog = {
            "duckdb": "select table_name from duckdb_indexes()",
            "postgres": "select tablename from pg_indexes",
        }
        indexed = [table for (table,) in project.sql(catalog[project.target], native=True)]
        return [indexed.count(table) for table in ("inc", "cdc", f"snap__v{loads}")]

    indexes = [{"columns": ["id"], "unique": True}, {"columns": ["v", "n"]}]
    source = trio.create(project, 1, 2, indexes=indexes)
    widened = "select cast(id as bigint) as id, v, n, op from {src}"
    for loads, args in enumerate([(), (), ("--full-refresh",)], 1):
        project.sql(f"update {source} set v = 'load {loads}', n = n + 10 where id = 1")
        project.run("run", *args)
        assert counts() == [2, 2, 2]
        trio.assert_rows(project, "id, v", [(1, f"load {loads}"), (2, "v2")])
        trio.write(project, widened, indexes=indexes)
    assert project.columns("inc")["id"] == "bigint"


@same_on_spark
@pytest.mark.skip_on("snowflake", reason="dbt does not quote names there")
def test_one_alias_in_three_schemas_has_three_states_and_the_view_finds_them(project):
    project.create_source("src", trio.COLUMNS)
    trio.add(project, 1)
    for name in trio.NAMES:
        config = trio.config(name, schema=name, alias="Order Lines")
        project.model(name, "select * from {src}", **config)
    project.run("run", "--select", "package:dbt_ingest")
    for number in (2, 3):
        trio.add(project, number)
        project.run("run", "--select", *trio.NAMES)
    trio.assert_ids(project, 1, 2, 3, relation=project.schema + '_{}."Order Lines"')
    for name, read in [("snap", 3), ("inc", 2), ("cdc", 2)]:
        assert trio.loads(project, "load_id, rows_read", name) == [(1, 2), (2, read)]


@same_on_spark
def test_names_at_the_length_limit_do_not_share_side_tables(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I"), (2, "b", 2, "X")])
    for name, kind in [("a", "cdc"), ("b", "cdc"), ("c", "snap"), ("d", "snap")]:
        sql = f"select id, '{name}' as v, n, op from {{src}}"
        project.model(name, sql, **trio.config(kind, alias="x" * 62 + name))
    project.run()
    project.run()
    for name in "abcd":
        assert project.rows("x" * 62 + name, "distinct v") == [(name,)]
    assert sum(name.endswith("__quarantine") for name in project.relations()) == 2


@pytest.mark.only("duckdb", "ducklake", reason="no attached databases")
def test_a_model_in_an_attached_database_keeps_its_state_there(new_project):
    with new_project(attach=("other",)) as project:
        config = {"database": "other", "indexes": [{"columns": ["id"]}]}
        trio.create(project, 1, **config)
        project.run()
        trio.add(project, 2)
        trio.write(project, "select cast(id as bigint) as id, v, n, op from {src}", **config)
        project.run()
        trio.assert_ids(project, 1, 2, relation=f"other.{project.schema}.{{}}")
        assert set(project.relations()) == {"ingest_loads", "ingest_readiness"}
        assert trio.loads(project, "mode", "cdc") == [("initial",), ("incremental",)]


@same_on_spark
def test_model_versions_with_incompatible_contracts_keep_their_own_state(project):
    project.create_source("src", trio.COLUMNS, [(1, "10", 1, "I")])
    project.model("m_v1", "select * from {src}", **trio.config("cdc"))
    project.model("m_v2", "select id, cast(v as int) as v, n, op from {src}", **trio.config("cdc"))
    retyped = [{"include": "all", "exclude": ["v"]}, {"name": "v", "data_type": "int"}]
    model = {
        "name": "m",
        "latest_version": 1,
        "config": {"contract": {"enforced": True}},
        "columns": [{"name": name, "data_type": kind} for name, kind in contract(project).items()],
        "versions": [{"v": 1}, {"v": 2, "columns": retyped}],
    }
    project.write("models/_m.yml", {"models": [model]})
    project.run("run", "--select", "m.v1", "ingest_loads")
    project.append("src", [(2, "20", 2, "I")])
    project.run()
    project.append("src", [(0, "0", 0, "I")])
    project.run("run", "--vars", "{ingest_backfill: {from: 0, to: 1, models: [m.v2]}}")

    assert project.rows("m_v1", "v") == [("10",), ("20",)]
    assert project.rows("m_v2", "v") == [(0,), (10,), (20,)]
    assert trio.loads(project, "mode", "m.v1") == [("initial",), ("incremental",), ("incremental",)]
    assert trio.loads(project, "mode", "m.v2") == [("initial",), ("backfill",)]
