"""SQS, with S3 and SNS in front of it. moto stands in for AWS, on loopback."""

import json
import os
import resource
from uuid import uuid4

import boto3
import pytest
from moto.server import ThreadedMotoServer

from cli.process import until
from dbt_ingest.serving.envelopes import s3_objects
from queues.events import built
from queues.kafka import free_addresses

OFFLINE = {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
}


class Aws:
    """moto keeps its state in this process, so a server that is started again has it all."""

    def __init__(self, address):
        self.port = int(address.partition(":")[2])
        self.start()
        self.s3, self.sqs, self.sns = (
            boto3.Session().client(name, endpoint_url=f"http://{address}")
            for name in ("s3", "sqs", "sns")
        )

    def start(self):
        self.server = ThreadedMotoServer("127.0.0.1", self.port, verbose=False)
        self.server.start()

    def stop(self):
        self.server.stop()
        self.server._server.server_close()  # or its port would still take connections

    def queue(self, suffix="", **attributes):
        name = f"queue-{uuid4().hex[:8]}{suffix}"
        return self.sqs.create_queue(QueueName=name, Attributes=attributes)["QueueUrl"]

    def attributes(self, url):
        return self.sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]

    def send(self, url, *bodies, **options):
        send = self.sqs.send_message
        return [send(QueueUrl=url, MessageBody=body, **options)["MessageId"] for body in bodies]

    def holds(self, url):
        counts = self.attributes(url)
        return sum(int(counts[f"ApproximateNumberOfMessages{s}"]) for s in ("", "NotVisible"))


@pytest.fixture
def aws(monkeypatch):
    [address] = free_addresses(1)
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in (OFFLINE | {"AWS_ENDPOINT_URL": f"http://{address}"}).items():
        monkeypatch.setenv(name, value)
    aws = Aws(address)
    yield aws
    aws.stop()


def listen(url, *more):
    return ("listen", "--sqs", url, "--select", "orders", "--gather", "0", *more)


def test_acknowledged_messages_survive_a_kill_and_reach_the_ledger(aws, project, start_on):
    project.create_source("src", "id int", [(1,)])
    project.model("orders", "select * from {src}", materialized="full_load")
    url = aws.queue()
    # An `id` in a body may name a thing, so it does not make these two one event.
    ids = aws.send(url, '{"id": 1}', '{"id": 1}', "[plain] text", *map(str, range(22)))
    first = start_on(*listen(url, "--gather", "1h"))
    until(lambda: aws.holds(url) == 0, lambda: first.err)
    first.kill()

    second = start_on(*listen(url))
    second.logs("the run succeeded")
    second.stop()
    assert project.rows("orders") == [(1,)]
    [(triggers,)] = project.rows("_ingest_ledger", "distinct trigger_id")
    assert sorted(triggers.split(",")) == sorted(ids)


def test_objects_reach_their_triggers_directly_and_through_sns(aws, start, dbt, tmp_path):
    direct, fanned = aws.queue(), aws.queue()
    topic = aws.sns.create_topic(Name=uuid4().hex)["TopicArn"]
    aws.sns.subscribe(TopicArn=topic, Protocol="sqs", Endpoint=aws.attributes(fanned)["QueueArn"])
    aws.s3.create_bucket(Bucket="lake")
    events = {"Events": ["s3:ObjectCreated:*"]}
    notifications = {
        "QueueConfigurations": [events | {"QueueArn": aws.attributes(direct)["QueueArn"]}],
        "TopicConfigurations": [events | {"TopicArn": topic}],
    }
    aws.s3.put_bucket_notification_configuration(
        Bucket="lake", NotificationConfiguration=notifications
    )
    triggers = {
        "direct": {"queues": direct, "objects": "lake/day=1/a b+é*"},
        "fanned": {"queues": fanned, "objects": ["lake/other/*", "*.csv"]},
        "all": {"queues": fanned},
    }
    triggers = {name: trigger | {"select": name} for name, trigger in triggers.items()}
    (tmp_path / "triggers.yml").write_text(json.dumps({"triggers": triggers}))
    for key in ("day=1/a b+é.csv", "day=1/b.csv", "notes.txt"):
        aws.s3.put_object(Bucket="lake", Key=key, Body=b"1")
    assert (aws.holds(direct), aws.holds(fanned)) == (4, 4)  # with S3's test event

    first = start("listen", "--gather", "1h")
    until(lambda: aws.holds(direct) + aws.holds(fanned) == 0, lambda: first.err)
    first.stop()
    start("listen", "--gather", "0").logs("the run succeeded", 3)
    ids = {call["args"][2]: call["vars"]["ingest_trigger_id"].split(",") for call in dbt.calls()}
    assert {name: len(each) for name, each in ids.items()} == {"direct": 1, "fanned": 2, "all": 3}
    assert all(each.startswith("s3-") for each in ids["all"])
    files = tmp_path.glob(".dbt-ingest/set_aside/*/*.jsonl")
    unmatched = [json.loads(json.loads(file.read_text())["message"]) for file in files]
    assert sorted(key for each in unmatched for key in s3_objects(each)) == [
        "lake/day=1/b.csv",
        "lake/notes.txt",
    ]
    assert "names no object that a trigger's `objects` match" in first.err


def test_a_full_queue_leaves_messages_with_sqs_and_a_repeat_runs_once(aws, start, dbt):
    url = aws.queue(VisibilityTimeout="1")
    ids = aws.send(url, "a", "b", "c")
    first = start(*listen(url, "--gather", "1h", "--max-queue", "2"))
    first.logs("queue of events is full")
    first.kill()
    assert aws.holds(url) == 3

    second = start(*listen(url))
    until(lambda: aws.holds(url) == 0, lambda: second.err)
    until(lambda: len(built(dbt)) >= 3)
    second.stop()
    assert sorted(built(dbt)) == sorted(ids)


def test_a_bad_message_is_set_aside_and_does_not_hold_up_a_fifo_queue(aws, start, dbt, tmp_path):
    url = aws.queue(".fifo", FifoQueue="true", ContentBasedDeduplication="true")
    bad = ['{"Records": [', "é" * 51, '{"Type": "SubscriptionConfirmation"}']
    *_, good = aws.send(url, *bad, "x" * 100, MessageGroupId="one")
    command = start(*listen(url, "--max-message", "100"))
    command.logs("the run succeeded")
    until(lambda: aws.holds(url) == 0)
    command.stop()
    assert built(dbt) == [good]
    files = tmp_path.glob(".dbt-ingest/set_aside/*/*.jsonl")
    aside = {each["message"]: each["reason"] for each in (json.loads(f.read_text()) for f in files)}
    assert aside.keys() == set(bad)
    assert "is not valid" in aside[bad[0]]
    assert "102 bytes" in aside[bad[1]]
    assert "SubscribeURL" in aside[bad[2]]


@pytest.mark.parametrize(("body", "error"), [("a", "Cannot use the queue"), ("{" * 9000, "aside")])
def test_nothing_is_deleted_that_is_not_on_disk(aws, start, dbt, body, error):
    """A limit on the size of files stands in for a full disk."""
    url = aws.queue()
    command = start(*listen(url))
    command.logs("Reading the queue")
    resource.prlimit(command.process.pid, resource.RLIMIT_FSIZE, (4000, 4000))
    aws.send(url, body)
    assert error in command.ends(1).err
    assert aws.holds(url) == 1


def test_an_outage_is_waited_out(aws, start, dbt):
    url = aws.queue()
    [sent] = aws.send(url, "a")
    aws.stop()
    try:
        command = start(*listen(url))
        command.logs("is out of reach")
    finally:
        aws.start()
    command.logs("the run succeeded")
    assert "is back" in command.stop().err
    assert built(dbt) == [sent]


def test_a_mistake_in_the_setup_ends_it(aws, start, dbt):
    url = aws.queue()
    start(*listen(f"{url}-typo")).refuses("NonExistentQueue")
    start(*listen(url), AWS_ACCESS_KEY_ID="", AWS_SECRET_ACCESS_KEY="").refuses("credentials")
    start(*listen(url), AWS_PROFILE="none").refuses("Check AWS_DEFAULT_REGION and AWS_PROFILE")
