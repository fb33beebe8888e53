"""What is BigQuery's own: the adapter's settings, costs, types and limits. Run on a stand-in."""

import base64
import json
import re
from datetime import date
from decimal import Decimal

import pytest
import requests

from harness import trio
from harness.operations import operate

pytestmark = pytest.mark.only("bigquery")

DAY = "2024-01-0{}".format
COLUMNS = "id int, v varchar, n int, op varchar, day date"
LAYOUT = {
    "partition_by": {"field": "day", "data_type": "date"},
    "cluster_by": ["id"],
    "labels": {"team": "data"},
    "require_partition_filter": True,
}
EVERY_DAY = "where day is null or day is not null"


def held(project, name, columns="id, v"):
    return sorted(project.sql(f"select {columns} from {project.relation(name)} {EVERY_DAY}"))


def scratch_tables(project):
    return [name for name in project.relations() if name.startswith("_ingest_scratch")]


@pytest.mark.quick_on("bigquery")
def test_settings_hold_and_a_load_keeps_to_its_budget(project):
    rows = [(1, "a", 1, "I", DAY(1)), (2, "b", 2, "I", None), (3, "c", 3, "D", DAY(2))]
    project.create_source("src", COLUMNS, rows)
    project.model("cdc", "select * from {src}", **trio.config("cdc", **LAYOUT))
    project.run("run", "--select", "cdc")
    table = project.database.table("cdc")
    assert (table.time_partitioning.field, table.clustering_fields) == ("day", ["id"])
    assert (table.labels, table.require_partition_filter) == ({"team": "data"}, True)
    assert not project.database.table("cdc__tombstones").require_partition_filter

    project.append("src", [(1, "a2", 5, "U", DAY(3)), (2, None, 6, "D", None)])
    load = project.run("run", "--select", "cdc")["cdc"]
    assert load.message.endswith("+0 ~1 -1")
    assert held(project, "cdc") == [(1, "a2")]
    assert len(load.statements) <= 13
    (merge,) = [each for each in load.statements if "merge into" in each]
    assert "__held.`id` between (1) and (2)" in merge
    assert "`n` >= (3)" in "".join(load.statements)

    idle = project.run("run", "--select", "cdc")["cdc"]
    assert idle.message.endswith("+0 ~0 -0")
    assert len(idle.statements) <= 7
    assert not scratch_tables(project)


def test_operations_on_tables_that_require_a_filter(project):
    source = project.create_source("src", COLUMNS, [(1, "a", 1, "I", DAY(1))])
    trio.write(project, **LAYOUT)
    project.model("copy", "select * from {src}", materialized="replicate", **LAYOUT)
    project.run()
    project.sql(f"alter table {source} add column w double")
    project.append("src", [(2, "b", 2, "I", None, 0.5)])
    project.run("run", "--select", "package:test_project")
    for name in (*trio.NAMES, "copy"):
        assert held(project, name, "id, w") == [(1, None), (2, 0.5)]
    assert project.database.table("snap__v2").clustering_fields == ["id"]
    assert trio.loads(project, "status, rows_inserted", "inc") == [("committed", 1)] * 2

    agreed = operate(project, "reconcile", model="cdc", source="raw.src", checks=["content"])
    assert "it reconciles" in agreed.log
    operate(project, "rollback", model="snap")
    assert held(project, "snap") == [(1, "a")]
    assert "missing" in operate(project, "reconcile", model="snap", source="raw.src",
                                checks=["content"], key="id", ok=False).log  # fmt: skip
    assert "inc" in operate(project, "status").log
    assert "BigQuery compacts its tables by itself" in operate(project, "compact", model="cdc").log
    ready = project.rows("ingest_readiness", "dataset, is_ready")
    assert ready == [(name, True) for name in sorted([*trio.NAMES, "copy"])]
    operate(project, "erase", model="cdc", match={"id": 2})
    assert held(project, "cdc") == [(1, "a")]


def test_new_partitions_need_a_refresh_which_keeps_the_table_if_it_fails(project):
    project.create_source("src", COLUMNS, [(1, "a", 1, "I", DAY(1))])
    project.model("inc", "select * from {src}", **trio.config("inc"))
    refresh = ("run", "--select", "inc", "--full-refresh")
    project.run(*refresh)
    project.model("inc", "select * from {src}", **trio.config("inc", cluster_by=["nothing"]))
    assert "nothing" in project.run(*refresh, ok=False)["inc"].message
    assert (project.rows("inc", "id"), scratch_tables(project)) == ([(1,)], [])

    project.model("inc", "select * from {src}", **trio.config("inc", **LAYOUT))
    sent = project.run(*refresh)["inc"].statements
    (script,) = [each for each in sent if "_rebuilt`" in each]  # so a kill leaves no copy
    assert re.search(r"drop table \S+_rebuilt`", script)
    assert project.database.table("inc").time_partitioning.field == "day"
    assert (held(project, "inc"), scratch_tables(project)) == ([(1, "a")], [])

    by_arrival = {"field": "day", "time_ingestion_partitioning": True}
    project.model("inc", "select * from {src}", **trio.config("inc", partition_by=by_arrival))
    assert "partition by a column" in project.run(*refresh, ok=False)["inc"].message


def test_expired_partitions_are_no_change_from_outside(project):
    project.create_source("src", COLUMNS, [(1, "a", 1, "I", DAY(1)), (2, "b", 2, "I", DAY(2))])
    config = trio.config("inc", partition_by={"field": "day"}, partition_expiration_days=9999)
    project.model("inc", "select * from {src}", **config)
    project.run("run", "--select", "inc")
    project.sql(f"delete from {project.relation('inc')} where id = 1")
    assert not project.run("run", "--select", "inc")["inc"].warnings
    assert project.rows("inc", "id") == [(2,)]


def test_a_header_a_sized_decimal_and_names_like_aliases(project):
    """A temporary function lasts for one job, and NUMERIC(5, 1) would round."""
    project.create_source("src", "id int, v decimal(9, 3), n int", [(1, 0.5, 1), (2, 1.125, 2)])
    project.sql(f"create schema {project.schema}", native=True)
    taken = project.relation("inc")
    project.sql(f"create table {taken} (id int64, v numeric(5, 1), n int64)", native=True)
    names = ["batch", "stored", "changes", "events", "compared", "sized", "accepted"]
    extra = ", ".join(f"n as {name}" for name in names)
    header = "create temp function doubled(x int64) as (x * 2);"
    sql = f"select doubled(id) as id, v, n, {extra} from {{src}}"
    project.model("inc", sql, **trio.config("inc", sql_header=header))
    project.run("run", "--select", "inc")
    assert project.rows("inc", "id, v, batch") == [(2, Decimal("0.5"), 1), (4, Decimal("1.125"), 2)]


def test_extracts_and_reconcile_take_columns_named_like_aliases(project):
    project.create_source("src", "id int, side varchar, batch int", [(1, "a", 1), (2, "b", 1)])
    names = ["events", "changed", "held", "present", "candidates", "expected", "extracts", "ranked"]
    sql = f"select *, {', '.join(f'side as {name}' for name in names)} from {{src}}"
    meta = {"snapshot_by": "batch", "scd_type": 2}
    project.model("m", sql, materialized="cdc_merge", unique_key="id", meta=meta)
    project.run("run", "--select", "m")
    project.append("src", [(1, "c", 2)])
    project.run("run", "--select", "m")
    assert project.rows("m", "id, held, _valid_to") == [(1, "a", 2), (1, "c", None), (2, "b", 2)]
    operate(project, "reconcile", model="m", source="raw.src")


def test_a_contract_holds_and_so_does_a_constraint_added_later(project):
    def describe(*required):
        columns = [{"name": "id", "data_type": "int64"}, {"name": "v", "data_type": "string"}]
        columns.append({"name": "n", "data_type": "int64"})
        for column in columns:
            column["constraints"] = [{"type": "not_null"}] if column["name"] in required else []
        project.write("models/_m.yml", {"models": [{"name": "m", "columns": columns}]})

    project.create_source("src", "id int, v varchar, n int", [(1, "a", 1)])
    project.model("m", "select * from {src}", **trio.config("inc", contract={"enforced": True}))
    describe("id")
    project.run("run", "--select", "m")
    assert [field.mode for field in project.database.table("m").schema][:2] == [
        "REQUIRED",
        "NULLABLE",
    ]
    describe("id", "v")
    project.append("src", [(2, None, 2)])
    assert (
        "`v not null` fails on 1 row" in project.run("run", "--select", "m", ok=False)["m"].message
    )
    assert project.rows("m", "id") == [(1,)]
    describe("id")
    project.run("run", "--select", "m")
    project.sql(f"delete from {project.source('src')}")
    describe("id", "v")
    assert "`v not null` fails" in project.run("run", "--select", "m", ok=False)["m"].message


def test_a_first_contract_is_checked_against_the_stored_rows(project):
    source = project.create_source("src", "id int, v varchar, n int", [(1, None, 1)])
    project.model("m", "select * from {src}", **trio.config("inc"))
    project.run("run", "--select", "m")
    project.sql(f"delete from {source}")

    columns = [
        {"name": "id", "data_type": "int64"},
        {"name": "v", "data_type": "string", "constraints": [{"type": "not_null"}]},
        {"name": "n", "data_type": "int64"},
    ]
    project.write("models/_m.yml", {"models": [{"name": "m", "columns": columns}]})
    project.model("m", "select * from {src}", **trio.config("inc", contract={"enforced": True}))
    assert "`v not null` fails" in project.run("run", "--select", "m", ok=False)["m"].message


def test_an_event_log_is_clustered_by_the_key(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I"), (1, None, 2, "U")])
    config = trio.config("cdc", cluster_by="id", meta={"ignore_null_updates": True})
    project.model("m", "select * from {src}", **config)
    for flags in ([], ["--full-refresh"]):
        project.run("run", "--select", "m", *flags)
        assert project.database.table("m__events").clustering_fields == ["id"]
        assert project.rows("m", "id, v, n") == [(1, "a", 2)]


def test_policy_tags_and_clustering_stop_a_change_of_columns(project):
    project.create_source("src", COLUMNS, [(1, "a", 1, "I", DAY(1))])
    project.model("m", "select * from {src}", **trio.config("inc", cluster_by="v"))
    project.run("run", "--select", "m")
    table = project.database.table("m")
    tagged = table.schema[0].to_api_repr() | {"policyTags": {"names": ["secret"]}}
    table.schema = [tagged, *table.schema[1:]]
    project.database.client.update_table(table, ["schema"])
    retyped = "select * replace (datetime(day) as day) from {src}"
    project.model("m", retyped, **trio.config("inc", cluster_by="v"))
    assert "policy tags" in project.run("run", "--select", "m", ok=False)["m"].message
    config = trio.config("inc", cluster_by="w", meta={"renamed_columns": {"v": "w"}})
    project.model("m", "select id, v as w, n, op, day from {src}", **config)
    assert 'cannot rename "v"' in project.run("run", "--select", "m", ok=False)["m"].message
    config = trio.config("inc", cluster_by="v", on_schema_change="sync_all_columns")
    project.model("m", "select id, n, op, day from {src}", **config)
    assert 'cannot drop "v"' in project.run("run", "--select", "m", ok=False)["m"].message
    assert project.rows("m", "v, day") == [("a", date(2024, 1, 1))]


def test_a_tag_inside_a_struct_stops_a_refresh_unless_persist_docs_sets_it_again(project):
    config = trio.config("inc", persist_docs={"columns": True})
    project.model("m", "select 1 as id, 1 as n, struct('a' as email) as person", **config)
    project.run("run", "--select", "m")
    table = project.database.table("m")
    person = table.schema[2].to_api_repr()
    person["fields"][0]["policyTags"] = {"names": ["secret"]}
    table.schema = [*table.schema[:2], person]
    project.database.client.update_table(table, ["schema"])
    refresh = ("run", "--select", "m", "--full-refresh")
    assert "policy tags of person.email" in project.run(*refresh, ok=False)["m"].message
    columns = [{"name": "person.email", "policy_tags": ["secret"]}]
    project.write("models/_m.yml", {"models": [{"name": "m", "columns": columns}]})
    project.run(*refresh)


def test_an_empty_array_stands_for_null(project):
    """The service stores NULL as [], so the source has that where an update left the column out."""
    source = project.create_source(
        "src", "id int64, tags array<string>, n int64, op string", native=True
    )
    project.sql(f"insert into {source} values (1, ['a'], 1, 'I')", native=True)
    project.model(
        "m", "select * from {src}", **trio.config("cdc", meta={"ignore_null_updates": True})
    )
    keyless = {"materialized": "incremental_load", "meta": {"watermark": "n", "lookback": 9}}
    project.model("log", "select id, n from {src}", **keyless)
    project.run()
    project.sql(f"insert into {source} values (1, cast([] as array<string>), 2, 'U')", native=True)
    project.model("log", "select id, n, tags from {src}", **keyless)
    project.run()
    log = project.relation("log")
    project.sql(
        f"update {log} set tags = cast([] as array<string>) where tags is null", native=True
    )
    project.run()
    assert project.rows("m", "n, tags") == [(2, ["a"])]
    assert project.rows("log", "n") == [(1,), (2,)]


def test_a_row_access_policy_stops_a_load_that_would_drop_it(project):
    project.create_source("src", COLUMNS, [(1, "a", 1, "I", DAY(1))])
    project.model("m", "select * from {src}", **trio.config("inc"))
    project.run("run", "--select", "m")
    policy = "create or replace row access policy p on {} grant to ('allUsers') filter using (true)"
    project.sql(policy.format(project.relation("m")), native=True)
    refused = project.run("run", "--select", "m", "--full-refresh", ok=False)["m"]
    assert "row access policies" in refused.message
    retyped = "select * replace (datetime(day) as day) from {src}"
    project.model("m", retyped, **trio.config("inc"))
    assert "row access policies" in project.run("run", "--select", "m", ok=False)["m"].message
    assert project.columns("m")["day"] == "date"
    project.run("run", "--select", "m", "--vars", "{ingest_force: [m]}")
    assert project.columns("m")["day"] == "datetime"


def tags(project, name):
    fields = project.database.table(name).schema
    return {f.name: f.policy_tags.names[0] for f in fields if f.policy_tags and f.policy_tags.names}


def test_a_version_has_the_tags_and_the_grants_and_its_view_no_tags(project):
    def load(reader):
        config = {"persist_docs": {"columns": True}, "grants": {"roles/viewer": [reader]}}
        project.model("m", "select 1 as id, 'a' as v", materialized="full_load", **config)
        project.run("run", "--select", "m")

    columns = [{"name": "v", "description": "private", "policy_tags": ["secret"]}]
    project.write("models/_m.yml", {"models": [{"name": "m", "columns": columns}]})
    load("user:a@example.com")
    load("user:b@example.com")
    assert tags(project, "m__v1") == tags(project, "m__v2") == {"v": "secret"}
    assert (tags(project, "m"), project.database.table("m").schema[1].description) == (
        {},
        "private",
    )
    for name in ("m", "m__v1", "m__v2"):
        assert project.database.grants(name) == [["roles/viewer", "user:b@example.com"]]


def test_side_tables_and_scratch_tables_are_closed_under_a_policy(project):
    def seen_by_another(name):
        claims = base64.urlsafe_b64encode(b'{"email": "reader@example.com"}').decode()
        answer = requests.post(
            f"{project.database.endpoint}/bigquery/v2/projects/local/queries",
            json={"query": f"select id from {project.relation(name)}", "useLegacySql": False},
            headers={"Authorization": f"Bearer a.{claims}.b"},
            timeout=None,
        )
        return int(answer.json()["totalRows"])

    project.create_source(
        "src", trio.COLUMNS, [(1, "a", 1, "I"), (2, "", 2, "I"), (3, "c", 3, "D")]
    )
    config = trio.config("cdc", meta={"expect": {"filled": "v <> ''"}})
    project.model("m", "select * from {src}", persist_docs={"columns": True}, **config)
    project.write("models/_m.yml", {"models": [{"name": "m", "columns": [{"name": "id"}]}]})
    project.run("run", "--select", "m")
    assert seen_by_another("m__quarantine") == seen_by_another("m__tombstones") == 1
    table = project.database.table("m")
    tagged = table.schema[0].to_api_repr() | {"policyTags": {"names": ["secret"]}}
    table.schema = [tagged, *table.schema[1:]]
    project.database.client.update_table(table, ["schema"])
    policy = "create or replace row access policy p on {} grant to ('allUsers') filter using ({})"
    project.sql(policy.format(project.relation("m"), "true"), native=True)

    project.append("src", [(3, "late", 2, "U"), (4, "d", 4, "I")])
    sent = project.run("run", "--select", "m")["m"].statements
    assert project.rows("m", "id") == [(1,), (4,)]
    assert seen_by_another("m__quarantine") == seen_by_another("m__tombstones") == 0
    assert [tags(project, name)["id"] for name in ("m", "m__quarantine", "m__tombstones")] == [
        "secret"
    ] * 3
    verbs = re.findall(r"(policy|insert into)[^`]*\S+_batch`", "\n".join(sent))
    assert verbs == ["policy", "insert into"]

    project.sql(policy.format(project.relation("m"), "id = 1"), native=True)
    assert "a policy hides 1 row" in project.run("run", "--select", "m", ok=False)["m"].message


def test_a_query_of_over_a_megabyte_is_refused(project):
    project.model("m", "select '{{ 'x' * 1100000 }}' as v", materialized="table")
    assert "query is too large" in project.run("run", "--select", "m", ok=False)["m"].message


def test_eight_threads_share_one_ledger(project):
    project.set_profile(threads=8)
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I")])
    names = [f"m{number}" for number in range(8)]
    for name in names:
        project.model(name, "select * from {src}", **trio.config("inc"))
    project.database.limit_writes()
    project.run("run", "--select", *names)
    entries = project.rows("_ingest_ledger", "dataset, entry_id, status")
    assert entries == [(n, *entry) for n in names for entry in [(1, "started"), (2, "committed")]]
    assert all(project.rows(name, "id") == [(1,)] for name in names)


def test_datastream_events_in_a_json_column(project):
    def event(position, change, **row):
        metadata = {"change_type": change}
        return position, json.dumps(
            {"sort_keys": [position], "source_metadata": metadata, "payload": row}
        )

    source = project.create_source("src", "arrival int, text varchar")
    project.append("src", [event(1, "INSERT", id=1), event(2, "UPDATE", id=1, day=DAY(1))])
    view = f"create view {source}_json as select arrival, parse_json(text) as message from {source}"
    project.sql(view, native=True)
    project.write("models/_json.yml", {"sources": [
        {"name": "json", "schema": project.database.source_schema, "tables": [{"name": "src_json"}]}
    ]})  # fmt: skip
    arguments = "key='id', keep=['arrival'], columns={'id': 'int', 'day': 'date'}"
    sql = f"{{{{ dbt_ingest.datastream_changes(source('json', 'src_json'), {arguments}) }}}}"
    project.model("m", sql, materialized="cdc_merge", unique_key="id")
    project.run("run", "--select", "m")
    assert project.rows("m", "id, day") == [(1, date(2024, 1, 1))]


@pytest.mark.quick_on("bigquery")
def test_the_strict_check_refuses_what_the_stand_in_would_run(project):
    project.create_source("src", "id int, x double, batch int")
    exists = (
        "select 1 as a from {src} as s where exists (select 1 from {src} as t where t.id < s.id)"
    )
    refused = {
        "strict check: [INVALID_ARGUMENT] Syntax error": "select 7 % 2 as n",
        "Type not found": "select cast(id as varchar) as a from {src}",
        "Partitioning by": "select count(*) over (partition by x) as a from {src}",
        "EXISTS without an equality": exists,
        "the alias of a table hides": "select `batch` from {src} as batch",
    }
    for number, sql in enumerate(refused.values()):
        project.model(f"m{number}", sql, materialized="table")
    run = project.run("run", "--select", "package:test_project", ok=False)
    for number, problem in enumerate(refused):
        assert problem in run[f"m{number}"].message
