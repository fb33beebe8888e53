"""The adapter's settings and the cost of a load on Snowflake's stand-in."""

import re

import pytest

from harness import trio
from harness.operations import operate

pytestmark = pytest.mark.only("snowflake")
quick = pytest.mark.quick_on("snowflake")


@pytest.fixture
def account(project):
    account = project.database.account
    account.history.clear()
    yield account
    account.access.reset()
    account.parameters.clear()


def statements(node) -> list[str]:
    return [
        " ".join(re.sub(r"(?s)/\*.*?\*/|;", "", sql).lower().split()) for sql in node.statements
    ]


def made(node, kind: str) -> list[str]:
    return [sql for sql in statements(node) if re.match(rf"create (or replace )?{kind} ", sql)]


def readers(project, name: str) -> set[str]:
    found = project.sql(f"show grants on db.{project.relation(name)}", native=True)
    return {role.lower() for _, role, _ in found}


def alter(project, name: str, action: str) -> None:
    project.sql(f"alter table db.{project.relation(name)} {action}", native=True)


def load(project, *flags: str, ok=True, sql="select 1 as id, 1 as n", **config):
    project.model("m", sql, **config)
    return project.run("run", "--select", "m", *flags, ok=ok)["m"]


@quick
def test_a_load_keeps_to_the_budget_and_bounds_its_merge(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I"), (2, "b", 2, "I")])
    project.append("src", [(3, None, 3, "D")])
    project.model("cdc", "select * from {src}", **trio.config("cdc"))
    deletes = {"deleted_when": "op = 'D'"}
    project.model("inc", "select * from {src}", **trio.config("inc", meta=deletes))
    project.run()
    project.append("src", [(1, "a2", 5, "U"), (2, None, 6, "D"), (4, "d", 7, "I")])
    changed, idle = (project.run("run", "--select", "cdc", "inc") for _ in range(2))
    for name in ("cdc", "inc"):
        assert changed[name].message.endswith("+1 ~1 -1")
        assert len(statements(changed[name])) <= 12 + 2  # `started`, and a last look for a rival
        (merge,) = [sql for sql in statements(changed[name]) if sql.startswith("merge")]
        assert '__held."id" between (1) and (4)' in merge
        assert idle[name].message.endswith("+0 ~0 -0")
        assert len(statements(idle[name])) <= 7
        assert project.rows(name, "id, v") == [(1, "a2"), (4, "d")]


@quick
def test_the_adapters_settings_hold(project, account):
    settings = {"cluster_by": ["id"], "automatic_clustering": True, "copy_grants": True}
    settings |= {"query_tag": "ingest", "snowflake_warehouse": "large"}
    trio.create(project, 1, 2, sql_header="alter session set week_start = '1';", **settings)
    project.model("lasting", "select * from {src}", **trio.config("inc", transient=False))
    run = project.run()
    trio.assert_ids(project, 1, 2)
    for name, table in [("cdc", "cdc"), ("inc", "inc"), ("snap", "snap__v1")]:
        table = f"db.{project.relation(table)}"
        (create,) = made(run[name], "transient table")
        assert create.startswith(f"create or replace transient table {table} copy grants as")
        assert f"alter table {table} cluster by (id)" in statements(run[name])
        assert f"alter table {table} resume recluster" in statements(run[name])
        assert sum("week_start" in sql for sql in statements(run[name])) == 1
    assert len(made(run["lasting"], "table")) == 1
    assert not made(run["lasting"], "transient table")
    # Left to the size of its first values, a column would refuse longer ones.
    (quarantine,) = made(run["cdc"], "table")
    assert 'cast("_ingest_reasons" as varchar(16777216))' in quarantine

    seen = {}
    for entry in account.history:
        owner = re.search(r'"node_id": "model\.\w+\.(\w+)"', entry.sql)
        if owner and re.match(r"\s*(create|insert|select \*)", entry.sql):
            seen.setdefault(owner[1], set()).add((entry.query_tag, entry.warehouse))
    assert all(seen[name] == {("ingest", "LARGE")} for name in trio.NAMES), seen
    assert seen["lasting"] == {("", "WH")}


def test_grants_last_through_loads_and_a_rollback(project):
    trio.create(project, 1, grants={"select": ["ANALYST"]})
    project.model("copied", "select * from {src}", **trio.config("inc", copy_grants=True))
    project.model("hidden", "select * from {src}", materialized="full_load", secure=True)
    project.run()
    for name in ("copied", "hidden"):
        project.sql(f"grant select on db.{project.relation(name)} to auditor", native=True)
    trio.add(project, 2)
    project.run("run", "--full-refresh")
    run = operate(project, "rollback", model="hidden")
    assert project.rows("hidden", "id") == [(1,)]
    assert len(made(run, "secure view")) == 1
    assert [readers(project, name) for name in trio.NAMES] == [{"analyst"}] * 3
    assert readers(project, "copied") == readers(project, "hidden") == {"auditor"}


@quick
def test_a_new_type_is_made_in_place_or_by_a_copy_that_loses_no_rule(project, account):
    def write(kind):
        project.model("m", f"select id, cast(n as {kind}) as v, n from {{src}}", **config)

    config = trio.config("inc")
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I")])
    write("number(5, 0)")
    project.run()
    project.sql(f"grant select on db.{project.relation('m')} to auditor", native=True)
    write("number(9, 0)")
    widened = statements(project.run("run", "--select", "m")["m"])
    assert [sql for sql in widened if sql.endswith('"v" set data type number(9,0)')]

    write("number(12, 2)")
    trio.add(project, 2)
    alter(project, "m", "add row access policy by_region on (id)")
    assert "policy or the default of BY_REGION" in project.run(ok=False)["m"].message
    assert "policies: BY_REGION" in project.run("run", "--full-refresh", ok=False)["m"].message
    assert project.rows("m", "id") == [(1,)]
    account.access.clauses.clear()
    (copy,) = made(project.run("run", "--select", "m")["m"], "transient table")
    assert "copy grants copy tags" in copy
    assert [str(v) for (v,) in project.rows("m", "v")] == ["1.00", "2.00"]
    assert readers(project, "m") == {"auditor"}


@pytest.mark.parametrize("quoted", [False, True])
def test_names_keep_their_case(project, quoted):
    project.configure({"quoting": {"identifier": quoted}})
    source = project.create_source("src", '"id" int, "Order" text, n int, op text', native=True)
    project.sql(f"insert into {source} values (1, 'a', 1, 'I'), (2, 'b', 2, 'I')", native=True)
    select = f"select * from {source}"
    trio.write(project, select)
    project.model("history", select, **trio.config("cdc", meta={"scd_type": 2}))
    project.run()
    project.sql(f"insert into {source} values (1, 'c', 3, 'U'), (2, null, 4, 'D')", native=True)
    project.run()
    operate(project, "rollback", model="snap")

    def rows(name, rest=""):
        relation = project.relation(f'"{name}"' if quoted else name)
        return sorted(project.sql(f'select "id", "Order" from {relation} {rest}', native=True))

    assert rows("cdc") == rows("history", "where _valid_to is null") == [(1, "c")]
    assert rows("inc") == [(1, "c"), (2, None)]
    assert rows("snap") == [(1, "a"), (2, "b")]


def test_what_cannot_work_is_refused(project, account):
    project.model("lake", "select 1 as id", materialized="full_load", table_format="iceberg")
    project.model("odd", "select 1 as id", materialized="full_load", alias='"Odd"')
    run = project.run(ok=False)
    assert "lake: it is set up as an Iceberg table" in run["lake"].message
    assert "has quotes of its own" in run["odd"].message
    account.parameters["DATE_INPUT_FORMAT"] = "DD.MM.YYYY"
    assert "DATE_INPUT_FORMAT is DD.MM.YYYY" in project.run(ok=False).log


@quick
def test_compact_prunes_our_tables_and_says_that_the_service_does_the_rest(project):
    rows = [(1, "a", 1, "I"), (2, None, 2, "D")]
    project.create_source("src", trio.COLUMNS, rows)
    retention = {"tombstone_retention": "1 day"}
    project.model("m", "select * from {src}", **trio.config("cdc", meta=retention))
    project.run()
    trio.add(project, 3)
    project.run("run", "--select", "m")
    old = "timestamp '2020-01-01'"
    project.sql(f"update {project.relation('m__tombstones')} set _ingest_buried_at = {old}")
    ledger = project.relation("_ingest_ledger")
    project.sql(f"update {ledger} set started_at = {old}, finished_at = {old}, mode = 'initial'")
    run = operate(project, "compact", force=True)
    assert "m: Snowflake compacts its tables by itself" in run.log
    assert project.rows("m__tombstones", "_ingest_marker") == [("horizon",)]
    assert project.rows("ingest_loads", "load_id") == [(2,)]
    assert project.rows("m", "id") == [(1,), (3,)]
    assert "cluster_by" in operate(project, "compact", ok=False, model="m", zorder_by="id").log


@quick
@pytest.mark.parametrize(
    ("sql", "complaint"),
    [
        ('select a from (select 1 as "a")', '"A" not found'),
        ('select "a" from (select 1 as a)', '"a" not found'),
        ('select t.a from (select 1 as a) as "t"', '"T" not found'),
        ('select * from {raw}."src"', "src does not exist"),
        ("select 1 as issue", "ISSUE is reserved"),
        ("select 1 where null is not true", "IS NOT TRUE"),
        ("select lag(id, id) over (order by id) from {raw}.src", "constant"),
        ("select row_number() over () from {raw}.src", "requires ORDER BY"),
        ("select regexp_like('a', '(?:a)')", "regular expression"),
        ("select try_cast(id as float) from {raw}.src", "No function matches"),
        ("select exists (select 1 from {raw}.src where id = t.id) from {raw}.src t", "subquery"),
        (
            "select (select count(*) from {raw}.src where id = t.id) > 0 from {raw}.src t",
            "subquery",
        ),
        (
            "select 1 from {raw}.src t"
            " where not (id > 0 and not exists (select 1 from {raw}.src where id = t.id))",
            "subquery",
        ),
        ("select cast(null as geography)", "TO_GEOGRAPHY"),
        ("alter table {raw}.src alter column id set data type varchar", "cannot change"),
        (
            "merge into {raw}.src t using {raw}.src s on true when matched then update set id = 3",
            "Duplicate row",
        ),
    ],
)
def test_the_stand_in_refuses_what_snowflake_would(project, sql, complaint):
    """Every statement of every test meets these checks."""
    project.create_source("src", "id int", [(1,), (2,)])
    with pytest.raises(Exception, match=complaint):
        project.sql(sql.format(raw=project.database.source_schema), native=True)


MASK = "modify column n set masking policy mask"
SETS_MASK = "alter table {{ this }} " + MASK


def test_a_policy_on_a_view_stops_whatever_would_drop_it(project, account):
    load(project, **trio.config("inc"))
    alter(project, "m", MASK)
    hooked = {"materialized": "full_load", "post_hook": SETS_MASK}
    assert "policies: MASK on N" in load(project, ok=False, **hooked).message
    account.access.clauses.clear()
    load(project, **hooked)
    for hook in (
        [],
        "select 1 as policy /* set masking policy */",
        "alter session set query_tag = 'a'",
    ):
        refused = load(project, ok=False, materialized="full_load", post_hook=hook)
        assert "policies: MASK on N" in refused.message
    assert "policies: MASK on N" in load(project, ok=False, **trio.config("inc")).message
    load(project, **hooked)
    assert "policies: MASK" in operate(project, "rollback", model="m", ok=False).log
    force = ["--args", "{model: m}", "--vars", "{ingest_force: [m]}"]
    assert "rolled back" in project.run("run-operation", "dbt_ingest.rollback", *force).log


def test_a_policy_on_a_version_stops_the_table_that_would_replace_it(project, account):
    load(project, materialized="full_load")
    alter(project, "m__v1", MASK)
    for config in (trio.config("inc"), trio.config("snap")):
        assert (
            "policies: MASK on N" in load(project, ok=False, post_hook=SETS_MASK, **config).message
        )


@quick
def test_no_load_succeeds_until_a_hook_has_set_the_policies_again(project, account):
    config = trio.config("inc")
    load(project, post_hook=SETS_MASK, **config)
    load(project, "--full-refresh", post_hook=SETS_MASK, **config)
    project.write("macros/masks.sql", "{% macro apply_masks() %}select 1{% endmacro %}")
    idle_hook = {"post_hook": "{{ apply_masks() }}"}
    for flags in (["--full-refresh"], []):
        refused = load(project, *flags, ok=False, **idle_hook, **config)
        assert "no post_hook set these policies again: MASK on N" in refused.message
    load(project, ok=False, **config)
    alter(project, "m", MASK)
    load(project, **config)
    account.access.clauses.clear()
    load(project, **config)


def test_the_guard_sees_foreign_policies_and_passes_over_configured_ones(project, account):
    configured = {"table_tag": "pii = 'a'", "row_access_policy": "by_region on (id)"}
    for _ in range(2):
        load(project, materialized="full_load", **configured)
    account.access.foreign_policies.add("BY_REGION")
    refused = load(project, ok=False, materialized="full_load")
    assert "policies: #UNKNOWN_POLICY, the tag PII" in refused.message


@quick
def test_side_tables_lose_their_future_grants_once_the_model_has_a_policy(project, account):
    def open_sides():
        return {name for name in project.relations() if "m__" in name and readers(project, name)}

    account.access.future_readers.add(("TABLE", "ANALYST"))
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I"), (2, "", 2, "I")])
    meta = {"expect": {"filled": "v <> ''"}, "scd_type": 2}
    config = trio.config("cdc", meta=meta, sql="select * from {src}")
    load(project, **config)
    project.sql(f"grant select on db.{project.relation('m__events')} to auditor", native=True)
    assert open_sides() == {"m__events", "m__quarantine"}
    alter(project, "m", MASK)
    account.access.foreign_policies.add("MASK")
    account.access.managed = True
    assert "cannot revoke" in load(project, ok=False, **config).message
    account.access.managed = False
    assert load(project, **config).message.endswith("+0 ~0 -0")
    assert (open_sides(), readers(project, "m")) == (set(), {"analyst"})

    trio.add(project, 3)
    config["meta"] |= {"change_feed": True}
    load(project, **config)
    assert "m__changes" in project.relations()
    assert not open_sides()
    account.access.hidden_rows[f"db.{project.relation('m')}".upper()] = 1
    assert "a policy hides 1 row" in load(project, ok=False, **config).message


def test_a_view_keeps_its_readers_and_tags_and_takes_future_grants(project, account):
    load(project, **trio.config("inc"))
    project.sql(f"grant select on db.{project.relation('m')} to auditor", native=True)
    assert not load(project, materialized="full_load").warnings
    assert readers(project, "m") == {"auditor"}
    account.access.future_readers |= {("VIEW", "LATE"), ("TABLE", "OTHER")}
    alter(project, "m", "set tag pii = 'it''s'")
    load(project, materialized="full_load")
    assert readers(project, "m") == {"auditor", "late"}
    assert "WITH TAG (PII = 'it''s')" in account.access.ddl(f"db.{project.relation('m')}".upper())
    assert not [name for name in project.relations() if "__v" in name and readers(project, name)]


def test_a_keyed_model_takes_a_geography(project):
    project.create_source("src", trio.COLUMNS, [(1, "POINT(1 2)", 1, "I")])
    config = trio.config("cdc", sql="select id, to_geography(v) as place, n, op from {src}")
    load(project, **config)
    project.append("src", [(2, "POINT(3 4)", 2, "I"), (1, None, 3, "D")])
    load(project, **config)
    assert project.rows("m", "id") == [(2,)]
    assert project.columns("m")["place"] == "geography"


def test_a_column_widens_to_keep_offsets(project):
    asked = """
    {% macro ask() %}{% set types = [] %}
        {% for type in ('TIMESTAMP_LTZ(9)', 'TIMESTAMP_TZ(9)') %}
            {% do types.append(dbt_ingest.type_facts(type)) %}
        {% endfor %}
        {% do log('both in ' ~ dbt_ingest.common_type(*types), info=true) %}
    {% endmacro %}"""
    project.write("macros/ask.sql", asked)
    assert "both in TIMESTAMP_TZ(9)" in project.run("run-operation", "ask").log


def test_an_object_is_one_value_whatever_the_order_of_its_keys(project):
    source = project.create_source("src", "doc varchar, n int", [('{"a":1,"b":{"c":2,"d":3}}', 1)])
    select = "select parse_json(doc) as doc, n from {src}"
    project.model("m", select, materialized="incremental_load", meta={"watermark": "n"})
    project.run()
    project.sql(f"delete from {source}")
    project.append("src", [('{"b":{"d":3,"c":2},"a":1}', 1), ('{"b":{"d":4,"c":2},"a":1}', 1)])
    assert project.run()["m"].message == "INCREMENTAL +1 ~0 -0"
    assert len(project.rows("m", "n")) == 2
