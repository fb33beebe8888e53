"""Landing from a real broker. Where a test is not about loading, a script takes dbt's place."""

import base64
import itertools
import json
import os
import random
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from confluent_kafka import Producer
from confluent_kafka.admin import NewPartitions

from cli.process import environment, until
from dbt_ingest.listening import kafka_settings
from dbt_ingest.listening.kafka_broker import NO_TOPIC_ID, Broker
from dbt_ingest.listening.kafka_partitions import Partitions, Resuming
from queues import kafka
from queues.conftest import QUICKLY
from queues.events import built, pending

BRONZE = (
    "select * from {{ dbt_ingest.new_files('ROOT/landing/**/*.jsonl', options={'types':"
    " {'partition': 'integer', 'offset': 'bigint', 'timestamp': 'timestamp'}}) }}"
)


def texts(lines):
    return sorted(line["message"] for line in lines)


def numbered(count, first=0):
    return [f"{number:06}" for number in range(first, first + count)]


def test_what_was_sent_is_what_file_load_loads(
    project, start_on, arguments, broker, topic, tmp_path
):
    project.model("bronze", BRONZE.replace("ROOT", str(tmp_path)), materialized="file_load")
    values = [
        '{"id": 9007199254740993, "f": 0.10}',
        "",
        "null",
        "007",
        "a\n\r\t\"'\\ \u2028 Å🚀\x1f",
    ]
    good = [
        {"value": value, "key": f"k{value}", "timestamp": 1_700_000_000_123} for value in values
    ]
    good.append({"value": None, "key": b"\0\0\0\1", "headers": [("h", b"1"), ("h", b"\xff")]})
    good.append({"value": "far", "timestamp": 1_700_000_000_000_000})
    good.append({"value": "x" * 1_999_750})
    bad = [b"caf\xe9", b"\0\0\0\0\1avro", b"x" * 15_000_000, b'"' * 1_000_000]
    broker.send(topic, [*good, *bad, "last"])

    command = start_on(*arguments(topic))
    until(lambda: broker.acknowledged(f"of-{topic}", topic) == 13)
    command.logs("the run succeeded")
    until(lambda: pending(project.root) == 0, lambda: command.err)
    command.stop()

    rows = project.rows("bronze", '"offset", message, "key", key_base64, topic, "partition"')
    assert [row[:2] for row in rows] == [*enumerate(m["value"] for m in good), (12, "last")]
    assert [row[2:4] for row in rows[:6]] == [
        *((f"k{value}", None) for value in values),
        (None, "AAAAAQ=="),
    ]
    assert {row[4:] for row in rows} == {(topic, 0)}
    details = project.rows("bronze", '"offset", cast("timestamp" as varchar), headers')
    assert (details[0][1], details[6][1]) == ("2023-11-14 22:13:20.123", None)
    headers = [{"key": "h", "value": "1"}, {"key": "h", "value_base64": "/w=="}]
    assert json.loads(details[5][2]) == headers

    files = (tmp_path / "landing/_set_aside").rglob("*.jsonl")
    aside = sorted((json.loads(each) for file in files for each in file.open()), key=by_offset)
    assert [base64.b64decode(each["message_base64"]) for each in aside] == bad
    reasons = ["not UTF-8", "not UTF-8", "15,000,000 bytes", "--max-message allows 2,000,000"]
    assert all(reason in each["reason"] for reason, each in zip(reasons, aside, strict=True))
    triggers = ",".join(each for (each,) in project.rows("_ingest_ledger", "trigger_id") if each)
    assert all(Path(file).stem in triggers for (file,) in project.rows("bronze", "_ingest_file"))


def by_offset(line):
    return line["offset"]


@pytest.mark.weekly
def test_a_kill_at_each_step_neither_loses_nor_doubles(
    listen, arguments, broker, dbt, landed, tmp_path
):
    """A batch has three files: one for each topic, and one of messages set aside."""
    topics = [broker.topic(f"steps-{name}", partitions=2) for name in "ab"]
    sent = []
    for step in itertools.count(1):
        for topic in topics:
            values = numbered(4, len(sent))
            broker.send(topic, [{"value": v, "partition": int(v) % 2} for v in values])
            sent += values
        broker.send(topics[0], [b"\xff%d" % step])
        script = Path(__file__).with_name("killed_at.py")
        command = [sys.executable, script, str(step), *arguments("steps-*", "--batch-time", "1")]
        with subprocess.Popen(
            command, cwd=tmp_path, env=environment(), stderr=subprocess.PIPE, text=True
        ) as process:
            survived = any("landed." in line for line in process.stderr)
            process.kill()
        if survived:
            break
    assert step > 12

    last = listen("steps-*")
    until(lambda: len(landed()) >= len(sent), lambda: last.err)
    batches = {file.stem for file in tmp_path.glob("landing/steps-*/*/*")}
    until(lambda: batches <= set(built(dbt)), lambda: last.err)
    last.stop()
    assert texts(landed()) == sent
    assert len(landed("_set_aside")) == step
    assert not list(tmp_path.glob("landing/**/*.draft"))


def test_kills_in_a_stream_of_transactions(listen, broker, landed, pytestconfig):
    chance, topic = random.Random(pytestconfig.getoption("seed")), broker.topic(partitions=3)
    producer, sent = broker.producer(**{"transactional.id": topic, "compression.type": "zstd"}), []
    producer.init_transactions(60)
    for _ in range(4):
        command = listen(topic, "--batch-size", "20kB")
        for commits in (True, False, True):
            values = numbered(3000, len(sent)) if commits else ["aborted"] * 100
            producer.begin_transaction()
            for value in values:
                producer.produce(topic, value, key=value)
            producer.flush()
            (producer.commit_transaction if commits else producer.abort_transaction)()
            sent += values * commits
        command.logs("landed", chance.randint(1, 30))
        command.kill()
    last = listen(topic)
    until(lambda: len(landed()) >= len(sent), lambda: last.err)
    last.stop()
    assert texts(landed()) == sent
    assert len({(line["partition"], line["offset"]) for line in landed()}) == len(sent)


@pytest.mark.weekly
def test_an_outage_is_waited_out(listen, broker, topic, landed):
    broker.send(topic, numbered(5))
    running = listen(topic, "--skip-gaps")
    until(lambda: broker.acknowledged(f"of-{topic}", topic) == 5)
    broker.kill()
    try:
        running.logs("is out of reach")
        late = listen(topic, "--queue-file", "other", land=())
        late.logs("is out of reach")
        late.stop()
    finally:
        broker.start()
    broker.send(topic, numbered(5, 5))
    running.logs("is back")
    until(lambda: broker.acknowledged(f"of-{topic}", topic) == 10, lambda: running.err)

    # The restart has raised the leader's epoch, which a topic that is made anew starts again.
    broker.admin.delete_topics([topic])[topic].result()
    broker.send(broker.topic(topic), numbered(3, 10))
    until(lambda: len(landed()) >= 13, lambda: running.err)
    running.stop()
    assert texts(landed()) == numbered(13)


def test_nothing_is_acknowledged_that_is_not_on_disk(listen, broker, topic, landed):
    """A limit on the size of files stands in for a full disk."""
    command = listen(topic, "--batch-time", "2")
    command.logs("Reading 1 partition")
    resource.prlimit(command.process.pid, resource.RLIMIT_FSIZE, (500_000, 500_000))
    broker.send(topic, ["x" * 600_000, "y"])
    assert "Cannot land messages" in command.ends(1).err
    assert (landed(), broker.acknowledged(f"of-{topic}", topic)) == ([], 0)
    listen(topic).logs("landed")
    until(lambda: texts(landed()) == ["x" * 600_000, "y"])


def test_the_folder_or_else_the_group_knows_the_place(listen, broker, topic, landed, tmp_path):
    def land(values, group):
        end = broker.send(topic, values)[-1][1] + 1
        command = listen(topic, "--group", group, "--queue-file", group)
        until(lambda: broker.acknowledged(group, topic) == end)
        listen(topic).refuses("is landing in landing", code=1)
        return command.stop()

    land(numbered(2), "one")
    land(numbered(2, 2), "another")
    assert texts(landed()) == numbered(4)

    (tmp_path / "landing/.dbt-ingest/checkpoint.json").write_text('{"format": 2}')
    listen(topic).refuses("from a newer dbt-ingest")
    shutil.rmtree(tmp_path / "landing")
    assert "from the offsets of the group, 4 after its start" in land(["new"], "another").err
    assert texts(landed()) == ["new"]


def group_of(command):
    return command.logs(r"acknowledged in the group (\S+)\.\n")[0]


@pytest.fixture
def catch_up(start, dbt, broker, tmp_path):
    """Runs `listen` in its default group, until it has read the topic and built what it read."""

    def catch_up(topic, *more, **env):
        source = ("--brokers", broker.address, "--topic", topic)
        command = start("listen", *source, "-s", "bronze", *QUICKLY, *more, **env)
        command.logs("Reading 1 partition")
        until(lambda: broker.acknowledged(group_of(command), topic) == broker.end(topic, 0))
        until(lambda: pending(tmp_path) == 0)
        return command.stop()

    return catch_up


def test_each_new_folder_at_one_path_gets_every_message(catch_up, broker, topic, landed, tmp_path):
    """As in two containers of one image."""
    broker.send(topic, numbered(10))
    first = catch_up(topic, "--land", "landing")
    shutil.rmtree(tmp_path / "landing")
    broker.send(topic, numbered(2, 10))
    second = catch_up(topic, "--land", "landing")
    assert texts(landed()) == numbered(12)
    assert group_of(first) != group_of(second)

    # The group still serves a folder that has lost only its checkpoint.
    (tmp_path / "landing/.dbt-ingest/checkpoint.json").unlink()
    broker.send(topic, numbered(1, 12))
    catch_up(topic, "--land", "landing")
    assert texts(landed()) == numbered(13)


def test_a_copy_of_a_folder_gets_a_topic_that_the_original_has_read(
    catch_up, broker, topic, landed, tmp_path
):
    later = broker.topic()
    broker.send(topic, ["a"])
    broker.send(later, ["b"])
    catch_up(topic, "--land", "landing")
    shutil.copytree(tmp_path / "landing", tmp_path / "copy")
    catch_up(later, "--land", "copy")
    command = catch_up(later, "--land", "landing")
    assert "1 behind its end" in command.err
    assert texts(landed()) == ["a", "b"]


@pytest.mark.parametrize("land", [("--land", "landing"), ()], ids=["landing", "only triggers"])
def test_what_the_last_release_began_goes_on(
    catch_up, released_command, broker, topic, dbt, landed, land
):
    broker.send(topic, numbered(3))
    old = catch_up(topic, *land, **released_command)
    broker.send(topic, numbered(2, 3))
    new = catch_up(topic, *land)
    assert group_of(new) == group_of(old)
    assert "2 behind its end" in new.err
    assert len(set(built(dbt))) == len(built(dbt)) >= 2
    assert texts(landed()) == (numbered(5) if land else [])


def test_a_topic_whose_id_changes_does_not_land_twice(listen, broker, topic, landed, tmp_path):
    checkpoint = tmp_path / "landing/.dbt-ingest/checkpoint.json"

    def land(value, *more):
        end = broker.send(topic, [value])[0][1] + 1
        command = listen(topic, *more)
        until(lambda: broker.acknowledged(f"of-{topic}", topic) == end, lambda: command.err)
        command.stop()
        return json.loads(checkpoint.read_text())["places"][topic]["topic_id"]

    def had(topic_id):
        checkpoint.write_text(checkpoint.read_text().replace(real_id, topic_id))

    real_id = land("a")
    had(NO_TOPIC_ID)
    assert land("b") == real_id
    had("ofAnotherClusterAAAAAA")
    assert "give --keep-offsets" in listen(topic).ends(2).err
    assert land("c", "--keep-offsets") == real_id
    assert texts(landed()) == ["a", "b", "c"]


def test_a_partition_that_does_not_move_gets_a_new_consumer(broker, topic, capsys):
    """Nothing polls here, so it is behind for good."""
    broker.send(topic, ["a"])
    client = Broker(kafka_settings.settings(None, broker.address, f"of-{topic}"))
    partitions = Partitions(client, [topic], {}, Resuming(False, False), print, print)
    first = client.consumer
    for _ in range(6):
        partitions.refresh()
    assert client.consumer is not first
    assert until(lambda: client.consumer.poll(1)).value() == b"a"
    client.consumer.close()
    assert capsys.readouterr().err.count("is behind and does not move") == 1


def test_a_compacted_topic_is_warned_of_and_limits_on_size_are_followed(
    listen, broker, landed, tmp_path
):
    broker.topic("policy-plain")
    broker.send(broker.topic("policy-kept", policy="compact,delete"), [{"key": "k", "value": "a"}])
    large = kafka.write_properties(tmp_path / "large", {"message.max.bytes": 20_000_000})
    command = listen("policy-*", "--kafka-config", large)
    command.logs("landed")
    assert command.stop().logs(r"(\S+) is compacted") == ["policy-kept"]
    assert texts(landed()) == ["a"]
    small = kafka.write_properties(tmp_path / "small", {"receive.message.max.bytes": 2_000_000})
    Broker(kafka_settings.settings(small, broker.address, "small")).consumer.close()


def test_a_cluster_without_a_controller_is_read(start, dbt, landed):
    """librdkafka's own mock cluster is one."""
    producer = Producer({"test.mock.num.brokers": 1, "log_level": 0, "enable.metrics.push": False})
    producer.produce("mocked", "a")
    assert producer.flush(60) == 0
    [mock] = producer.list_topics(timeout=60).brokers.values()
    source = ("--brokers", f"{mock.host}:{mock.port}", "--topic", "mocked")
    command = start("listen", *source, "-s", "m", "--land", "landing", *QUICKLY)
    command.logs("landed|out of reach")
    command.stop()
    assert texts(landed()) == ["a"]


def test_messages_that_expired_unread_stop_it(listen, broker, topic, landed):
    producer = broker.producer(**{"transactional.id": topic})
    producer.init_transactions(60)
    producer.begin_transaction()
    producer.produce(topic, "first")
    producer.commit_transaction()
    first = listen(topic)
    until(lambda: broker.acknowledged(f"of-{topic}", topic) == 2)  # past the commit's marker
    first.stop()
    broker.send(topic, ["lost", "lost", "kept"])
    broker.delete_records(topic, before=4)

    assert "Offsets 2 to 3 were deleted before they were read" in listen(topic).ends(2).err
    assert texts(landed()) == ["first"]
    listen(topic, "--skip-gaps").logs("landed")
    assert texts(landed()) == ["first", "kept"]
    assert [(each["offset"], each["reason"][:14]) for each in landed("_set_aside")] == [
        (2, "Offsets 2 to 3")
    ]


def test_messages_that_expire_while_it_is_held_up_stop_it(
    listen, broker, topic, dbt, landed, tmp_path
):
    dbt.hold.touch()
    small = kafka.write_properties(tmp_path / "small", {"queued.min.messages": 1})
    command = listen(topic, "--max-queue", "1", "--batch-size", "1", "--kafka-config", small)
    broker.send(topic, ["runs", "waits"])
    command.logs("queue of events is full")
    assert broker.acknowledged(f"of-{topic}", topic) <= 1
    broker.send(topic, ["x" * 900_000] * 8)
    broker.delete_records(topic, before=10)
    dbt.hold.unlink()
    [first_lost] = command.ends(2).logs(r"Offsets (\d) to 9 were deleted before they were read")
    assert sorted(map(by_offset, landed())) == list(range(int(first_lost)))


@pytest.mark.weekly
def test_topics_that_appear_grow_and_are_made_anew(listen, broker, landed):
    command = listen("later.*", "--skip-gaps")
    command.logs(r"no topic later\.\* ")
    topic = broker.topic("later.orders")
    broker.send(topic, ["a", "b"])
    until(lambda: len(landed()) == 2, lambda: command.err)
    broker.admin.create_partitions([NewPartitions(topic, 2)])[topic].result()
    until(lambda: len(broker.admin.list_topics(topic).topics[topic].partitions) == 2)
    broker.send(topic, [{"value": "c", "partition": 1}])
    until(lambda: len(landed()) == 3, lambda: command.err)

    def make_anew(values):
        broker.admin.delete_topics([topic])[topic].result()
        broker.send(broker.topic(topic), values)

    make_anew(["d"])
    until(lambda: len(landed()) >= 4, lambda: command.err)
    command.stop()
    make_anew(list("efghij"))
    assert "so it was made anew" in listen("later.*").ends(2).err
    again = listen("later.*", "--skip-gaps")
    until(lambda: len(landed()) >= 10, lambda: again.err)
    assert texts(landed()) == list("abcdefghij")


def test_without_landing_a_topic_only_starts_its_triggers(start, broker, dbt, tmp_path):
    a, b = broker.topic(), broker.topic("_private")
    triggers = {"one": {"select": "one", "topics": a}, "both": {"select": "both", "topics": [a, b]}}
    (tmp_path / "triggers.yml").write_text(json.dumps({"triggers": triggers}))
    command = ("listen", "--brokers", broker.address, "--group", "plain", "--batch-time", "0.2")
    broker.send(a, [b"\xff any bytes"])
    first = start(*command, "--gather", "1h")
    until(lambda: broker.acknowledged("plain", a) == 1)
    first.kill()

    second = start(*command, "--gather", "0")
    second.logs("the run succeeded", 2)
    broker.send(b, ["x"])
    second.logs("the run succeeded", 3)
    second.stop()
    assert [call["args"][2] for call in dbt.calls()] == ["both", "one", "both"]
    assert "DBT_INGEST_TOKEN" not in dbt.calls()[0]["env"]


def test_a_password(start, dbt, broker, landed, tmp_path):
    topic = broker.topic("_guarded")
    settings = {"bootstrap.servers": broker.guarded_address, "security.protocol": "SASL_PLAINTEXT"}
    settings |= {"sasl.mechanism": "PLAIN", "sasl.username": "reader", "sasl.password": "${WORD}"}
    kafka.write_properties(tmp_path / "client", settings)
    command = ("listen", "--kafka-config", "client", "--topic", topic, "-s", "m", *QUICKLY)
    broker.send(topic, ["a"])
    refused = start(*command, WORD="not-the-password").ends(2)
    assert "Kafka refuses us" in refused.err
    assert "not-the-password" not in refused.err
    accepted = start(*command, "--land", "landing", WORD=kafka.PASSWORD)
    accepted.logs("landed")
    accepted.stop()
    assert texts(landed("%5Fguarded")) == ["a"]

    kafka.write_properties(tmp_path / "client", settings | {"ssl.truststore.location": os.devnull})
    start(*command, WORD="x").refuses("Use librdkafka's settings")
