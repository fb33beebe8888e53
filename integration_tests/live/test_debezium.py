"""PostgreSQL under a random workload, the real connector, and a model that must end up equal."""

import json
import random
from contextlib import closing
from functools import partial
from itertools import pairwise

import psycopg2
import pytest

from feeds.landing import Landing, merge_model, plain, reader, table
from harness import sqltext
from harness.engines import postgres_server
from live import workload
from live.connector import Connector


@pytest.fixture
def login(monkeypatch):
    # Only flushed WAL is decoded, so commits must wait for the flush.
    settings = {"wal_level": "logical", "synchronous_commit": "on", "deadlock_timeout": "50ms"}
    monkeypatch.setattr(postgres_server, "SETTINGS", postgres_server.SETTINGS | settings)
    with postgres_server.serving() as login:
        yield login | {"dbname": "postgres"}


@pytest.fixture
def source(login):
    with closing(psycopg2.connect(**login)) as connection:
        connection.autocommit = True
        yield connection.cursor()


@pytest.fixture
def connector(login, tmp_path):
    names = {"host": "hostname"}
    properties = {f"database.{names.get(key, key)}": str(value) for key, value in login.items()}
    properties["connector.class"] = "io.debezium.connector.postgresql.PostgresConnector"
    return Connector(tmp_path / "debezium", properties | {"plugin.name": "pgoutput"})


def test_model_equals_the_source(project, login, source, connector, pytestconfig):
    seed, landing, landed = pytestconfig.getoption("seed"), Landing(project), []
    chance = random.Random(seed)
    source.execute(workload.TABLE)
    source.executemany(workload.INSERT, [workload.random_row(chance) for _ in range(40)])
    sql = reader("debezium_changes", "accounts", columns=workload.COLUMNS, key=["id"])
    merge_model(project, "accounts", sql, ["id"])

    def load(at_least: int) -> None:
        connector.wait_until(lambda: len(connector.messages("accounts")) >= len(landed) + at_least)
        batch = connector.messages("accounts")[len(landed) :]
        landed.extend(batch)
        landing.add("accounts", batch)
        project.run("run", "--select", "accounts")

    # The writers go on during the snapshot, the loads and the connector's downtime.
    with workload.running(partial(psycopg2.connect, **login), seed):
        with connector.running():
            load(150)
            connector.wait_until(connector.has_stored_its_place)
            load(100)
        load(0)
        with connector.running():
            load(150)
    with connector.running():
        source.execute("insert into accounts (id, name) values (0, 'the last change')")
        connector.wait_for("accounts", "the last change")
        load(1)

    source.execute("select * from accounts")
    expected = [map(plain, row, workload.COLUMNS.values()) for row in source.fetchall()]
    assert table(project, "accounts", workload.COLUMNS) == sqltext.in_order(expected)
    assert project.rows("accounts__quarantine", "count(*)") == [(0,)]

    # The run met the cases that make this hard.
    events = [event for event in map(json.loads, landed) if event]
    assert {event["op"] for event in events} == set("rcud")
    assert any("__debezium_unavailable" in str(event) for event in events if event["op"] == "c")
    lsns = [event["source"]["lsn"] for event in events]
    assert any(later < earlier for earlier, later in pairwise(lsns))


QUIRKS = """
create table parted (id int primary key, v text) partition by range (id);
create table parted_a partition of parted for values from (0) to (100);
create table parted_b partition of parted for values from (100) to (200);
insert into parted values (1, 'a'), (101, 'b');
create table indexed (id int primary key, v text not null unique);
alter table indexed replica identity using index indexed_v_key;
insert into indexed values (0, 'zero'), (7, 'seven');
create table computed (id int primary key, v text generated always as (id * 2) stored);
insert into computed values (1);
create table blobs (id int primary key, v bytea[]);
alter table blobs alter v set storage external;
insert into blobs values (1, array_fill(cast('ab' as bytea), array[400]));
create table repaired (id int primary key, v text);
insert into repaired values (1, 'first'), (2, 'first');
create table signals (id varchar(42) primary key, type varchar(32), data varchar(2048));
create publication dbz_publication for table parted, indexed, computed, blobs, repaired, signals
"""
CHANGES = [
    "truncate parted_a",
    "delete from indexed where id = 7",
    "update computed set id = id",
    "update blobs set id = id",
    "update repaired set v = 'logged'",
    "alter publication dbz_publication drop table repaired",
    "update repaired set v = 'unlogged'",
    "alter publication dbz_publication add table repaired",
    """insert into signals
    values ('1', 'execute-snapshot', '{"data-collections": ["public.repaired"]}')""",
]


def test_quirks_and_an_incremental_snapshot(project, source, connector):
    source.execute(QUIRKS)
    connector.properties["skipped.operations"] = "none"
    connector.properties["signal.data.collection"] = "public.signals"
    with connector.running():
        connector.wait_for("repaired", "first")
        for statement in CHANGES:
            source.execute(statement)
        connector.wait_for("repaired", "unlogged")
        source.execute("update repaired set v = 'afterwards' where id = 2")
        connector.wait_for("repaired", "afterwards")

    models = {name: name for name in ["indexed", "computed", "blobs", "repaired"]}
    models |= {"parent": "parted", "partitions": ["parted_a", "parted_b"]}
    topics = [file.stem for file in connector.folder.glob("*.jsonl")]
    Landing(project).add(
        "all", [text for name in topics for text in connector.messages(name)[::-1]]
    )
    for name, tables in models.items():
        columns = {"id": "int", "v": "json" if name == "blobs" else "text"}
        sql = reader("debezium_changes", "all", columns=columns, key="id", table=tables)
        merge_model(project, name, sql, ["id"])
    run = project.run("run", "--select", *models, ok=False)

    assert project.rows("repaired", "id, v") == [(1, "unlogged"), (2, "afterwards")]
    assert json.loads(project.rows("blobs", "v")[0][0]) == ["YWI="] * 400
    assert "no longer carry ['v']" in run["computed"].message
    assert "look like its partitions" in run["parent"].message
    for name, kept, cause in [("indexed", 0, "may be filler"), ("partitions", 101, "a truncate")]:
        assert (kept,) in project.rows(name, "id")
        ((reason,),) = project.rows(f"{name}__quarantine", "_ingest_reasons")
        assert cause in reason.partition(": ")[0]
