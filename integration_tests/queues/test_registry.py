"""Messages of a Schema Registry, from a real broker. The registry is a stand-in."""

import base64
import json
from datetime import UTC, date, datetime, time
from decimal import Decimal
from uuid import UUID

import pytest

from cli.process import until
from feeds import captures
from feeds.landing import table
from feeds.test_debezium_decoding import EVERY_TYPE
from queues import registry as stand_in
from queues.events import pending
from queues.registry import avro_schema, avro_value, encoded, frame, record

PERSON = record("Person", id="long", name="string")
WRAPPED = {name: kind for name, (kind, _) in EVERY_TYPE.items()}


@pytest.fixture
def registry(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with stand_in.serving() as registry:
        yield registry


def read_all(command, broker, topic):
    end = broker.end(topic, 0)
    until(lambda: broker.acknowledged(f"of-{topic}", topic) == end, lambda: command.err)
    return command


def logical(kind, name, **more):
    return {"type": kind, "logicalType": name, **more}


def test_avro_and_json_land_as_json(listen, broker, topic, registry, landed):
    columns = {
        "amount": (logical("bytes", "decimal", precision=38, scale=2), Decimal("9" * 36 + ".49")),
        "day": (logical("int", "date"), date(1904, 1, 2)),
        "at": (logical("long", "timestamp-micros"), datetime(2024, 1, 1, 0, 0, 0, 7, UTC)),
        "clock": (logical("int", "time-millis"), time(9, 30)),
        "token": (logical("string", "uuid"), UUID(int=1)),
        "photo": (["null", "bytes"], b"\0\xff"),
        "ratios": ({"type": "array", "items": "double"}, [0.1, float("-inf")]),
        "owner": (PERSON, {"id": 2**53 + 1, "name": "Åsa\0"}),
    }
    rich = registry.avro(record("Rich", **{name: it[0] for name, it in columns.items()}))
    key, person = registry.avro(record("Key", id="long")), registry.add(PERSON)
    reference = {"name": "Person", "subject": str(person), "version": 1}
    team = registry.add(record("Team", lead="Person"), references=[reference])
    ann = encoded(PERSON, {"id": 1, "name": "a"})
    exact = '{"price": 0.10000000000000000001}'
    as_json = frame(registry.add({"type": "object"}, schemaType="JSON"))
    messages = [
        {"key": key({"id": 7}), "value": rich({name: it[1] for name, it in columns.items()})},
        {"key": key({"id": 7}), "value": None},
        {"value": ann, "headers": {"__value_schema_id": b"\1" + UUID(int=person).bytes}},
        {"value": frame(team) + ann},
        {"key": as_json + b'"k"', "value": as_json + exact.encode()},
        *({"key": number.to_bytes(8), "value": "plain"} for number in (1, 2)),
    ]
    protobuf = frame(registry.add("syntax", schemaType="PROTOBUF")) + b"\0\x08\1"
    bad = [frame(person) + ann[:-1], frame(person) + ann * 2, as_json + b"{", frame(99) + ann]
    broker.send(topic, [*messages, *bad, protobuf])
    read_all(listen(topic, "--schema-registry", registry.url), broker, topic).stop()

    first, *others = landed()
    assert (first["key"], json.loads(first["message"])) == (
        '{"id":7}',
        {
            "amount": "9" * 36 + ".49",
            "day": "1904-01-02",
            "at": "2024-01-01T00:00:00.000007+00:00",
            "clock": "09:30:00",
            "token": str(UUID(int=1)),
            "photo": "AP8=",
            "ratios": [0.1, "-Infinity"],
            "owner": {"id": 2**53 + 1, "name": "Åsa\0"},
        },
    )
    assert [(it["key"] or it["key_base64"], it["message"]) for it in others] == [
        ('{"id":7}', None),
        (None, '{"id":1,"name":"a"}'),
        (None, '{"lead":{"id":1,"name":"a"}}'),
        ('"k"', exact),
        ("AAAAAAAAAAE=", "plain"),
        ("AAAAAAAAAAI=", "plain"),
    ]
    aside = landed("_set_aside")
    assert [base64.b64decode(it["message_base64"]) for it in aside] == [*bad, protobuf]
    reasons = ["does not fit", "longer than", "does not fit", "no schema 99", "PROTOBUF"]
    assert all(reason in it["reason"] for reason, it in zip(reasons, aside, strict=True))
    assert len(registry.asked) == len(set(registry.asked))


def test_json_needs_no_registry_and_avro_asks_for_one(listen, broker, topic, landed):
    as_json = {"key": frame(1) + b'{"id":1}', "value": frame(2) + b'{"id": 1}'}
    broker.send(topic, [as_json, frame(3) + encoded("int", 25)])  # which is the text 2
    read_all(listen(topic), broker, topic).stop()
    assert [(it["key"], it["message"]) for it in landed()] == [('{"id":1}', '{"id": 1}')]
    assert "Give --schema-registry" in landed("_set_aside")[0]["reason"]


def test_a_registry_that_is_wrong_or_away_loses_nothing(listen, broker, topic, registry, landed):
    broker.send(topic, ["plain", frame(1) + encoded(PERSON, {"id": 1, "name": "a"})])
    refused = listen(topic, "--schema-registry", registry.url.replace("reader", "other")).ends(2)
    assert "The Schema Registry refuses us" in refused.err
    assert "has no schema 1" in listen(topic, "--schema-registry", registry.url).ends(2).err

    registry.add(PERSON)
    registry.status = 503
    stopped = listen(topic, "--schema-registry", registry.url)
    stopped.logs("The Schema Registry is out of reach")
    stopped.stop()
    assert [it["message"] for it in landed()] == ["plain"]
    command = listen(topic, "--schema-registry", registry.url)
    command.logs("The Schema Registry is out of reach")
    registry.status = None
    assert "The Schema Registry is back" in read_all(command, broker, topic).stop().err
    assert sorted(it["message"] for it in landed()) == ["plain", '{"id":1,"name":"a"}']
    assert landed("_set_aside") == []
    assert "a-password" not in refused.err + command.err


def as_avro(registry, wrapped: dict) -> bytes:
    schema = avro_schema(wrapped["schema"], set())
    return registry.avro(schema)(avro_value(wrapped["schema"], wrapped["payload"]))


def field(name, kind, type_name=None, **more):
    named = {"name": type_name} if type_name else {}
    return {"field": name, "type": kind, "optional": True, **named, **more}


def ledger_changes():
    """Types whose scale or unit the model declares otherwise, so that the schema must decide."""
    connect = "org.apache.kafka.connect.data"
    columns = [
        field("id", "int32"),
        field("amount", "bytes", f"{connect}.Decimal", parameters={"scale": "2"}),
        field("day", "int32", f"{connect}.Date"),
        field("seen", "int64", f"{connect}.Timestamp"),
        field("exact", "int64", "io.debezium.time.MicroTimestamp"),
        field("clock", "int32", f"{connect}.Time"),
    ]
    fields = [field(name, "struct", "shop.t.Value", fields=columns) for name in ("before", "after")]
    fields.append(field("source", "struct", "shop.Source", fields=[field("lsn", "int64")]))
    schema = {
        "type": "struct",
        "name": "shop.t.Envelope",
        "fields": [*fields, field("op", "string")],
    }
    first = {"id": 1, "amount": "MQ==", "day": -1, "seen": 1500, "exact": 1500, "clock": 60_000}
    changes = [
        {"op": "c", "after": first},
        {"op": "c", "after": {"id": 2, "amount": "/w==", "seen": 9223372036825200000}},
        {"op": "c", "after": {"id": 3}},
        {"op": "d", "before": {"id": 3}},
    ]
    return [
        {"schema": schema, "payload": change | {"source": {"lsn": lsn}}}
        for lsn, change in enumerate(changes, 10)
    ]


def test_debeziums_avro_reaches_a_table(project, start_on, arguments, broker, registry, tmp_path):
    """The captured messages are sent as they were, and again as Avro."""
    # The capture ends with a second snapshot, which is not what this is about.
    captured = [json.loads(text) for text in captures.messages("wrapped")[:16]]
    captured = [each for each in captured if each and each.get("payload")]
    broker.send(broker.topic("shapes.json"), map(json.dumps, captured))
    broker.send(broker.topic("shapes.avro"), [as_avro(registry, each) for each in captured])
    broker.send(broker.topic("shapes.ledger"), [as_avro(registry, it) for it in ledger_changes()])

    ledger = {"id": "int", "amount": "numeric(12,4)", "day": "date", "seen": "timestamp(6)"}
    ledger |= {"exact": "timestamp(6)", "clock": "time(6)"}
    files = f"dbt_ingest.new_files('{tmp_path}/landing/shapes.*/*/*.jsonl')"
    project.model("bronze", f"select * from {{{{ {files} }}}}", materialized="file_load")
    for name, columns in {"json": WRAPPED, "avro": WRAPPED, "ledger": ledger}.items():
        own = f"select message from {{{{ ref('bronze') }}}} where topic = 'shapes.{name}'"
        project.model(f"{name}_messages", own, materialized="view")
        reader = f"dbt_ingest.debezium_changes(ref('{name}_messages'), {columns}, key=['id'])"
        project.model(
            f"from_{name}", f"{{{{ {reader} }}}}", materialized="cdc_merge", unique_key="id"
        )

    options = ("--schema-registry", registry.url, "-s", "bronze+", "--batch-time", "3")
    command = start_on(*arguments("shapes.*", *options, "--max-attempts", "1"))
    for name in ("json", "avro", "ledger"):
        end = broker.end(f"shapes.{name}", 0)
        until(
            lambda name=name, end=end: broker.acknowledged("of-shapes.*", f"shapes.{name}") == end
        )
    until(lambda: pending(project.root) == 0, lambda: command.err)
    assert "failed" not in command.stop().err

    assert table(project, "from_avro", WRAPPED) == table(project, "from_json", WRAPPED)
    assert tuple(value for _, value in EVERY_TYPE.values()) in table(project, "from_avro", WRAPPED)
    shown = ", ".join(f"cast({name} as varchar)" for name in ledger)
    assert project.rows("from_ledger", shown) == [
        (
            "1",
            "0.4900",
            "1969-12-31",
            "1970-01-01 00:00:01.5",
            "1970-01-01 00:00:00.0015",
            "00:01:00",
        ),
        ("2", "-0.0100", None, "infinity", None, None),
    ]
    for name in ("avro", "ledger"):
        assert project.rows(f"from_{name}__quarantine") == []
