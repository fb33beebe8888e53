"""What capture asks of the server, what it leaves there, and what it says when it cannot go on."""

import html
import json
import re
import shlex

import pytest

from cli.process import until

ORDERS = "create table app.orders (id int primary key, n int); insert into app.orders values (1, 1)"


def statement_in(message):
    return re.search(r"[Rr]un: (.*;)", message)[1]


def test_a_table_without_a_replica_identity_is_never_published(shop):
    shop.sql(f"{ORDERS}; create table app.log (n int); insert into app.log values (1)")
    shop.start("--once").refuses("ALTER TABLE app.log REPLICA IDENTITY FULL;")
    assert not shop.slots() + shop.sql("select 1 from pg_publication")

    shop.capture("--exclude", "app.log")
    shop.sql("insert into app.orders values (2, 2)")
    said = shop.start("--once").ends(2).err
    assert shop.landed("orders", "max(id)") == [(2,)]
    shop.sql("update app.log set n = 2")

    shop.sql(statement_in(said))
    shop.capture()
    assert shop.landed("log", "max(n)") == [(2,)]
    shop.sql("alter table app.log replica identity default")
    shop.start("--once").ends(2)
    shop.sql("update app.log set n = 3")


def test_each_missing_privilege_names_its_statement(shop):
    role = f"{shop.name}_reader"
    shop.sql(f"{ORDERS}; create role {role} login password 'a-secret'")
    shop.sql("alter table app.orders enable row level security")
    shop.dsn = shop.server.dsn(shop.name, role) + " password=a-secret"
    said = ""
    for expected in ["REPLICATION", "GRANT SELECT", "BYPASSRLS", "CREATE PUBLICATION"]:
        said += (message := shop.start("--once").ends(2).err)
        assert expected in statement_in(message)
        shop.sql(statement_in(message))
    said += shop.capture().err
    assert shop.landed("orders", "max(id)") == [(1,)]

    shop.sql(f"create table app.more (id int primary key); grant select on app.more to {role}")
    shop.sql(statement_in(shop.start("--once").ends(2).err))
    shop.capture()
    files = [file for file in shop.project.root.rglob("*.json") if file.is_file()]
    assert files
    assert "a-secret" not in said + "".join(file.read_text() for file in files)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["host=127.0.0.1 password=a secret", "--table", "a.b"], "cannot be read"),
        (["postgresql://u:secret/x@127.0.0.1/d", "--table", "a.b"], "cannot be read"),
        (["host=127.0.0.1"], "Give --table"),
        (["host=127.0.0.1", "--table", "a.b", "--slot", "a-b"], "--slot is"),
    ],
)
def test_mistakes(start, arguments, message):
    command = start("capture", *arguments, "--land", "landing")
    command.refuses(message)
    assert "secret" not in command.err


@pytest.mark.weekly
def test_a_named_slot_and_publication_are_used_as_they_are(shop):
    shop.sql(f"{ORDERS}; create table app.other (id int primary key)")
    shop.sql(f"select pg_create_logical_replication_slot('{shop.name}', 'pgoutput')")
    shop.sql("insert into app.orders values (2, 2)")
    shop.sql("create publication theirs for table app.orders where (id > 1), app.other")
    named = ["--slot", shop.name, "--publication", "theirs"]
    shop.start("--once", *named, table="app.order").refuses("matches no table")
    shop.sql(statement_in(shop.start("--once", *named, table="app.orders").ends(2).err))
    shop.capture(*named, table="app.orders")
    shop.sql("insert into app.orders values (3, 3); insert into app.other values (1)")
    shop.capture(table="app.orders")
    assert shop.landed("orders", "id") == [(1,), (2,), (3,), (None,)]

    shop.start("--drop-slot").ends()
    assert not shop.slots()
    assert shop.sql("select count(*) from pg_publication_tables") == [(2,)]


@pytest.mark.weekly
def test_the_slot_moves_on_shows_in_status_and_is_dropped(shop):
    shop.sql(f"{ORDERS}; create table public.busy (n int)")
    running = shop.start()
    running.logs(r"holds [\d.]+ MB")
    [(slot,)] = shop.slots()
    shop.sql("insert into public.busy select generate_series(1, 1000)")
    [(end,)] = shop.sql("select pg_current_wal_lsn()::text")
    other = shop.command(*shop.arguments("--slot", slot, "--land", "elsewhere"))
    other.refuses("SELECT pg_terminate_backend(", code=1)
    until(lambda: shop.slots(f"confirmed_flush_lsn >= '{end}'") == [(True,)])
    running.stop()

    shop.sql("insert into public.busy select generate_series(1, 30000)")
    [report] = json.loads(shop.command("status", "--json").ends().out)
    assert (report["slot"], report["problems"]) == (slot, [])
    assert report["held_bytes"] > 1_000_000

    checkpoint = shop.landing / ".dbt-ingest/capture.json"
    state = json.loads(checkpoint.read_text()) | {"held_at": "2024-01-01T00:00:00Z"}
    checkpoint.write_text(json.dumps(state))
    shop.command("report", "--out", "report.html").ends()
    page = html.unescape((shop.project.root / "report.html").read_text())
    assert "It last read the log at 2024-01-01" in page
    shop.command(*shlex.split(re.search("<code>dbt-ingest (capture .*?)</code>", page)[1])).ends()
    assert json.loads(checkpoint.read_text())["held_at"] > state["held_at"]
    shop.command("capture", shop.dsn, "--land", "landing", "--drop-slot").ends()
    assert not shop.slots() + shop.sql("select 1 from pg_publication")


def test_after_a_lost_slot_a_new_copy_keeps_the_history(shop):
    shop.sql(f"{ORDERS}, (2, 1), (3, 1)")
    shop.begin()
    shop.keep_history("app_orders")
    shop.sql("update app.orders set n = 2 where id = 1")
    shop.capture()
    shop.build()
    shop.sql("update app.orders set n = 3 where id = 1; delete from app.orders where id = 2")
    shop.wait_for_release()
    shop.slots("pg_drop_replication_slot(slot_name)")
    shop.start("--once").refuses("is gone")
    assert "--recopy" in shop.command("status", "--problems").ends(1).out

    shop.capture("--recopy")
    shop.build()
    history = shop.project.rows("app_orders", "id, n, _valid_to is null")
    assert history == [(1, 1, False), (1, 2, False), (1, 3, True), (2, 1, False), (3, 1, True)]


@pytest.mark.weekly
@pytest.mark.parametrize(
    ("statements", "cause"),
    [
        (["select pg_replication_slot_advance('{0}', pg_current_wal_lsn())"], "another reader"),
        (["drop publication {0}"], "was dropped"),
        (
            [
                "alter system set max_slot_wal_keep_size = 0",
                "select pg_reload_conf(), pg_sleep(1)",
                *["insert into app.orders values (9, 9); delete from app.orders where id = 9",
                  "select pg_switch_wal()", "checkpoint"] * 3,
                "alter system reset max_slot_wal_keep_size",
                "select pg_reload_conf()",
            ],
            "max_slot_wal_keep_size",
        ),
    ],
)  # fmt: skip
def test_a_gap_stops_it_with_the_cause(shop, statements, cause):
    shop.sql(ORDERS)
    shop.begin()
    [(slot,)] = shop.slots()
    shop.wait_for_release()
    shop.sql("update app.orders set id = 2")
    for statement in statements:
        shop.sql(statement.format(slot))
    shop.start("--once").refuses(cause)
    shop.capture("--recopy")
    shop.sql("insert into app.orders values (3, 3)")
    shop.catch_up("orders")


def test_a_wrong_wal_level(shop):
    shop.sql(ORDERS)
    shop.server.restart(wal_level="replica")
    try:
        shop.start("--once").refuses("ALTER SYSTEM SET wal_level = logical;")
    finally:
        shop.server.restart(wal_level="logical")


def test_a_wait_for_a_snapshot_can_be_stopped(shop):
    shop.sql(ORDERS)
    with shop.connect() as writer:
        writer.execute("insert into app.orders values (2, 2)")
        waiting = shop.start("--once")
        until(shop.slots)
        waiting.stop(143)
    shop.capture()
    assert shop.landed("orders", "id") == [(1,), (2,), (None,)]
