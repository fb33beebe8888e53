import gzip
import hmac
import json
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cli.process import until
from dbt_ingest.serving.identity import identify
from dbt_ingest.serving.queue import BATCH_LIMIT, Event, Queue

SERVE = ("serve", "--port", "0", "--gather", "0")


def event_id(*arguments, **options):
    return identify(*arguments, **options).id


def s3_notification(key="orders/a+b.csv", sequencer="0A"):
    s3 = {"bucket": {"name": "landing"}, "object": {"key": key, "sequencer": sequencer}}
    return {"Records": [{"eventSource": "aws:s3", "eventName": "ObjectCreated:Put", "s3": s3}]}


@pytest.mark.quick_on("dbt2")
def test_200_events_survive_a_kill_and_reach_the_ledger(project, start_on):
    project.create_source("src", "id int", [(1,)])
    project.model("orders", "select * from {src}", materialized="full_load")
    project.write("triggers.yml", {"triggers": {"orders": {"select": "orders"}}})
    ids = [f"event-{number:03}" for number in range(200)]

    first = start_on("serve", "--port", "0", "--gather", "1h")
    assert {first.request("/triggers/orders", {"id": each})[0] for each in ids} == {202}
    first.kill()

    second = start_on(*SERVE)
    outcomes = [second.outcome("orders", each) for each in ids]
    assert {outcome["status"] for outcome in outcomes} == {"succeeded"}
    assert second.request("/triggers/orders", {"id": ids[0]})[1]["duplicate"]
    assert second.request("/health", token=None) == (200, {"status": "ok", "pending": 0})
    second.stop()
    assert project.rows("orders") == [(1,)]
    assert project.rows("_ingest_ledger", "distinct trigger_id, invocation_id") == [
        (",".join(ids), outcomes[0]["invocation_id"])
    ]


@pytest.mark.parametrize("ending", ["kill", "stop"])
def test_an_interrupted_run_is_made_again(start, dbt, ending):
    dbt.hold.touch()
    first = start(*SERVE)
    first.request("/triggers/orders", {"id": "a"})
    until(dbt.calls)
    assert first.request("/triggers/orders/events/a")[1]["status"] == "running"
    first.request("/triggers/orders", {"id": "b"})
    getattr(first, ending)()
    dbt.hold.unlink()
    assert start(*SERVE).outcome("orders", "a")["status"] == "succeeded"
    assert [call["vars"]["ingest_trigger_id"] for call in dbt.calls()] == ["a", "a,b"]


def test_a_queue_of_the_first_release_opens_whole(start, dbt, tmp_path):
    (tmp_path / ".dbt-ingest").mkdir()
    with closing(sqlite3.connect(tmp_path / ".dbt-ingest/events-default.sqlite")) as db:
        db.executescript(Path(__file__).with_name("released_queue.sql").read_text())
        db.execute("update events set received_at = 0")  # or they would wait for that day
        db.commit()
    serve = start(*SERVE, "--keep-events", "1000y")
    status, known = serve.request("/triggers/orders", s3_notification())
    assert (status, known["status"]) == (200, "succeeded")
    failed = serve.outcome("orders", "failed")
    assert (failed["attempts"], failed["message"]) == (2, "orders: the source is empty.")
    serve.logs("the run succeeded", 2)
    digest = event_id({}, {"id": "not plain"}, None)
    assert [call["vars"]["ingest_trigger_id"] for call in dbt.calls()] == ["running,queued", digest]


def test_a_queue_of_the_last_release_goes_on(start, dbt, released_command):
    old = start(*SERVE, **released_command)
    keyed = ("/triggers/orders", {"rows": 1}, {"Idempotency-Key": "keyed"})
    old.request(*keyed)
    old.outcome("orders", "keyed")
    dbt.hold.touch()
    old.request("/triggers/orders", {"id": "running", "status": "placed"})
    until(lambda: len(dbt.calls()) == 2)
    old.request("/triggers/orders", {"event_id": "queued"})
    old.kill()
    dbt.hold.unlink()

    new = start(*SERVE)
    assert new.outcome("orders", "queued")["status"] == "succeeded"
    assert new.request(*keyed)[0] == 200
    assert new.request("/triggers/orders", {"event_id": "queued"})[0] == 200
    status, later = new.request("/triggers/orders", {"id": "running", "status": "shipped"})
    assert (status, new.outcome("orders", later["id"])["status"]) == (202, "succeeded")
    runs = [call["vars"]["ingest_trigger_id"] for call in dbt.calls()]
    assert runs == ["keyed", "running", "running,queued", later["id"]]


def test_a_later_event_about_the_same_thing_starts_a_run(start, dbt):
    serve, ids = start(*SERVE), []
    for status in ("placed", "shipped"):
        answer, event = serve.request("/triggers/orders", {"id": 17, "status": status})
        assert (answer, serve.outcome("orders", event["id"])["status"]) == (202, "succeeded")
        answer, again = serve.request("/triggers/orders", {"id": 17, "status": status})
        assert (answer, again["id"]) == (200, event["id"])
        ids.append(event["id"])
    assert [call["vars"]["ingest_trigger_id"] for call in dbt.calls()] == ids
    assert (ids[0], ids[1][:3]) == ("17", "17-")


def test_an_event_is_still_known_when_the_first_of_its_id_is_forgotten(tmp_path):
    queue = Queue(tmp_path / "queue", limit=10)
    queue.receive("orders", Event("a" * 128, "placed"))
    queue.claim(gather=0)
    queue.succeed(None)
    second, _ = queue.receive("orders", Event("a" * 128, "shipped"))
    queue.forget(older_than=0)
    assert queue.receive("orders", Event("a" * 128, "shipped")) == (second, False)
    assert len(second) == 128


def test_bodies_as_senders_pack_them(start, dbt):
    serve = start("serve", "--port", "0", "--gather", "1h")

    def send(body, kind="application/json", encoding="identity"):
        headers = {"Content-Type": kind, "Content-Encoding": encoding}
        return serve.request("/triggers/orders", body, headers)

    assert send(b'{"id": 1}\n{"id": 2}\n', "application/x-ndjson")[0] == 202
    assert send(gzip.compress(b'{"id": "zipped"}'), encoding="gzip")[1]["id"] == "zipped"
    assert send(b'{"id": "zipped"}')[0] == 200
    assert send(b"\x0b\x02\x80{}\x03", encoding="br")[0] == 202
    assert send(json.dumps({"text": "x" * 2**20}))[0] == 202
    assert send(b"{", "application/cloudevents+json; charset=utf-8")[0] == 400
    assert send(gzip.compress(b"{}")[:-5], encoding="gzip")[0] == 400
    assert send(gzip.compress(b" " * 3_000_000), encoding="gzip")[0] == 413
    assert serve.request("/health")[1]["pending"] == 4


def test_a_request_supplies_nothing_but_an_id(start, dbt, tmp_path):
    config = "triggers: {orders: {select: [a+, b], exclude: c, vars: {region: eu}}}"
    (tmp_path / "triggers.yml").write_text(config)
    serve = start(*SERVE, "--vars", "{day: 1}")
    body = {"id": "{{ 1 + 1 }}, 'x'", "select": "other", "vars": {"ingest_force": True}}
    _, event = serve.request("/triggers/orders?select=other", body)
    serve.outcome("orders", event["id"])
    [call] = dbt.calls()
    assert call["args"][:7] == ["build", "--select", "a+", "--select", "b", "--exclude", "c"]
    assert call["vars"] == {"day": 1, "region": "eu", "ingest_trigger_id": event["id"]}
    assert event["id"].startswith("sha256-")
    assert "DBT_INGEST_TOKEN" not in call["env"]


def test_a_repeated_s3_notification_runs_once_for_each_trigger(start, dbt):
    serve = start(*SERVE)
    assert serve.request("/triggers/orders", {"Event": "s3:TestEvent"})[0] == 200
    for trigger in ("orders", "other"):
        status, event = serve.request(f"/triggers/{trigger}", s3_notification())
        assert (status, event["duplicate"]) == (202, False)
        serve.outcome(trigger, event["id"])
        status, again = serve.request(f"/triggers/{trigger}", s3_notification())
        assert (status, again["id"], again["status"]) == (200, event["id"], "succeeded")
    assert serve.request("/health")[1]["pending"] == 0
    assert [call["args"][2] for call in dbt.calls()] == ["orders+", "other"]


def test_refusals_store_nothing(start, dbt):
    serve = start("serve", "--port", "0", "--gather", "1h", "--max-body", "100", "--max-queue", "2")
    as_json = {"Content-Type": "application/json"}
    assert serve.request("/triggers/orders", b"", token=None)[0] == 401
    assert serve.request("/triggers/orders", b"", token="wr\xf6ng")[0] == 401
    assert serve.request("/triggers/unknown", b"", token=None)[0] == 401
    assert serve.request("/triggers/orders/events/a", token=None)[0] == 401
    unkeyed = {"X-Signature-256": hmac.new(b"", b"", "sha256").hexdigest()}
    assert serve.request("/triggers/orders", b"", unkeyed, token=None)[0] == 401
    assert serve.request("/triggers/unknown", b"")[0] == 404
    assert serve.request("/triggers/orders/events/a")[0] == 404
    assert serve.request("/triggers/orders")[0] == 405
    assert serve.request("/triggers/orders", b"{", as_json)[0] == 400
    assert serve.request("/triggers/orders", b"x" * 101)[0] == 413
    assert serve.request("/triggers/orders", iter([b"x" * 60, b"x" * 60]))[0] == 413
    assert serve.request("/health")[1]["pending"] == 0

    statuses = [serve.request("/triggers/orders", {"id": each})[0] for each in "abca"]
    assert statuses == [202, 202, 429, 200]
    assert serve.request("/triggers/orders/events/c")[0] == 404
    serve.stop()


def test_a_signature_takes_the_place_of_the_token(start, dbt):
    serve = start(*SERVE, DBT_INGEST_TOKEN="", DBT_INGEST_HMAC_SECRET="secret")

    def signed(content):
        return {
            "X-Hub-Signature-256": f"sha256={hmac.new(b'secret', content, 'sha256').hexdigest()}"
        }

    body, path = b'{"id": "a"}', "/triggers/orders/events/a"
    assert serve.request("/triggers/orders", body + b" ", signed(body), token=None)[0] == 401
    assert serve.request("/triggers/orders", body, {"Authorization": "Bearer "}, None)[0] == 401
    assert serve.request("/triggers/orders", body, signed(body), token=None)[0] == 202
    assert serve.request(path, None, signed(body), token=None)[0] == 401
    assert serve.request(path, None, signed(path.encode()), token=None)[0] == 200


def test_an_event_fails_after_its_attempts_and_tells_why(start, dbt):
    dbt.fail.write_text("orders: the source is empty.")
    serve = start(*SERVE, "--max-attempts", "3", "--retry-delay", "0")
    serve.request("/triggers/orders", b"", {"Idempotency-Key": "a"})
    outcome = serve.outcome("orders", "a")
    assert (outcome["status"], outcome["attempts"], len(dbt.calls())) == ("failed", 3, 3)
    assert outcome["message"] == "orders: the source is empty."


def test_an_event_of_a_removed_trigger_fails(start, dbt, tmp_path):
    first = start("serve", "--port", "0", "--gather", "1h")
    first.request("/triggers/other", {"id": "a"})
    start(*SERVE).refuses("Another `dbt-ingest serve`", code=1)
    first.stop()
    (tmp_path / "triggers.yml").write_text("triggers: {orders: orders}")
    assert "no longer in the config" in start(*SERVE).outcome("other", "a")["message"]


def test_it_does_not_start_without_a_secret_a_port_or_a_queue(start, dbt, tmp_path):
    start(*SERVE, DBT_INGEST_TOKEN=" ").refuses("Set DBT_INGEST_TOKEN")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        start("serve", "--port", taken.getsockname()[1]).refuses("Cannot listen")
    (tmp_path / "notes").write_text("not a database, but worth keeping")
    start(*SERVE, "--queue-file", "notes").refuses("Cannot use the queue", code=1)


def test_where_an_id_comes_from():
    fields = ["event_id", "id"]
    assert event_id({"x-event-id": "h"}, {"id": "b"}, fields) == "h"
    assert event_id({}, {"id": "b", "event_id": 0}, fields) == "0"
    assert event_id({}, {"run": {"id": "n"}, "id": "b"}, ["run.id"]) == "n"
    for content in ({}, {"id": None}, {"id": ""}, {"id": True}, {"Records": [1, {"s3": []}]}):
        assert event_id({}, content, fields) != event_id({}, content, fields)
    bodies = [s3_notification(), s3_notification(key="c"), s3_notification(sequencer="0B")]
    assert len({event_id({}, body, fields) for body in bodies * 2}) == 3


def test_a_trigger_that_backs_off_does_not_hold_up_another(tmp_path):
    queue = Queue(tmp_path / "queue", limit=10)
    queue.add("broken", "a")
    queue.claim(gather=0)
    queue.fail("down", None, max_attempts=2, pause=3600)
    queue.add("broken", "b")
    queue.add("sound", "c")
    assert queue.claim(gather=0).ids == ["c"]
    queue.succeed("invocation")
    assert queue.claim(gather=0) is None
    queue.forget(older_than=0)
    assert [queue.add("broken", "a"), queue.add("sound", "c")] == [False, True]


def test_a_long_queue_is_taken_in_batches(tmp_path):
    queue = Queue(tmp_path / "queue", limit=1000)
    for number in range(BATCH_LIMIT + 1):
        queue.add("orders", str(number))
    assert len(queue.claim(gather=0).ids) == BATCH_LIMIT
    queue.succeed(None)
    assert queue.claim(gather=0).ids == [str(BATCH_LIMIT)]
