"""A real Kafka broker on loopback, and Kafka Connect."""

import shutil
import socket
import subprocess
import time
from collections.abc import Iterable
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

from harness import package

PASSWORD = "a-password-for-the-tests"
_CLASSES = str(package.CACHE / "kafka-jars" / "*")
_JAVA = ["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1"]
_JAVA += ["-Djava.net.preferIPv4Stack=true", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"]
_JAVA += ["-cp", _CLASSES]


def free_addresses(count: int) -> list[str]:
    probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    addresses = ["{}:{}".format(*probe.getsockname()) for probe in probes]
    for probe in probes:
        probe.close()
    return addresses


def write_properties(file: Path, settings: dict) -> Path:
    file.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    return file


class Broker:
    """`address` takes anyone, and `guarded_address` the user `reader` with the password."""

    def __init__(self, folder: Path):
        self.address, self.guarded_address, controller = free_addresses(3)
        self.folder = folder
        self.client = {"bootstrap.servers": self.address, "log_level": 0}
        self.client["enable.metrics.push"] = False
        listeners = f"PLAINTEXT://{self.address},SASL_PLAINTEXT://{self.guarded_address}"
        module = "org.apache.kafka.common.security.plain.PlainLoginModule"
        settings = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"{listeners},CONTROLLER://{controller}",
            "listener.security.protocol.map": (
                "PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT"
            ),
            "advertised.listeners": listeners,
            "sasl.enabled.mechanisms": "PLAIN",
            "listener.name.sasl_plaintext.plain.sasl.jaas.config": (
                f'{module} required user_reader="{PASSWORD}";'
            ),
            "log.dirs": folder / "data",
            "log.cleaner.enable": "false",
            "broker.session.timeout.ms": 3000,
            "broker.heartbeat.interval.ms": 500,
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "transaction.state.log.num.partitions": 1,
        }
        self._file = write_properties(folder / "server.properties", settings)
        cluster = ["--cluster-id", "dbt-ingest-test-cluster", "--config", self._file]
        command = [*_JAVA, "kafka.tools.StorageTool", "format", *cluster]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def start(self) -> None:
        with (self.folder / "log").open("a") as log:
            command = [*_JAVA, "kafka.Kafka", self._file]
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        self.admin = AdminClient(self.client | {"reconnect.backoff.max.ms": 500})
        self._until(lambda: self.admin.list_topics(timeout=1).brokers)
        self.acknowledged("none", "__consumer_offsets")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def topic(self, name: str | None = None, partitions: int = 1, policy: str = "delete") -> str:
        name = name or f"topic-{uuid4().hex[:8]}"
        settings = {"max.message.bytes": "20000000", "retention.ms": "-1"}
        settings["cleanup.policy"] = policy
        settings["message.timestamp.after.max.ms"] = str(2**62)
        self.admin.create_topics([NewTopic(name, partitions, config=settings)])[name].result()
        self._until(lambda: name in self.admin.list_topics(timeout=5).topics)
        return name

    def producer(self, **settings) -> Producer:
        sure = {"enable.idempotence": True, "message.max.bytes": 20_000_000}
        return Producer(self.client | sure | settings)

    def send(self, topic: str, messages: Iterable, **settings) -> list[tuple[int, int]]:
        """Each is a value, or a dict of `produce`'s arguments. Returns partitions and offsets."""
        producer, reports = self.producer(**settings), {}
        for index, message in enumerate(messages):

            def delivered(error, sent, index=index):
                reports[index] = error or (sent.partition(), sent.offset())

            arguments = message if isinstance(message, dict) else {"value": message}
            producer.produce(topic, on_delivery=delivered, **arguments)
        assert producer.flush(120) == 0
        assert all(isinstance(report, tuple) for report in reports.values()), reports
        return [reports[index] for index in sorted(reports)]

    def acknowledged(self, group: str, topic: str, partition: int = 0) -> int:
        # A broker that has just started refuses until it has loaded the groups' offsets.
        with closing(Consumer(self.client | {"group.id": group})) as consumer:
            [found] = self._until(
                lambda: consumer.committed([TopicPartition(topic, partition)], 60)
            )
        return max(found.offset, 0)

    def end(self, topic: str, partition: int) -> int:
        with closing(Consumer(self.client | {"group.id": "none"})) as consumer:
            place = TopicPartition(topic, partition)
            return self._until(lambda: consumer.get_watermark_offsets(place, 60))[1]

    def delete_records(self, topic: str, before: int) -> None:
        [done] = self.admin.delete_records([TopicPartition(topic, 0, before)]).values()
        done.result()

    def _until(self, condition):
        deadline = time.monotonic() + 300
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(KafkaException):
                if answer := condition():
                    return answer
            time.sleep(0.1)
        raise RuntimeError(f"Kafka does not answer:\n{(self.folder / 'log').read_text()[-4000:]}")


@contextmanager
def serving(folder: Path):
    broker = Broker(folder)
    try:
        broker.start()
        yield broker
    finally:
        broker.kill()
        shutil.rmtree(folder / "data")


@contextmanager
def connecting(broker: Broker, folder: Path, connector: dict):
    """Runs one source connector in Kafka Connect, with JSON messages that carry no schema."""
    worker = {
        "bootstrap.servers": broker.address,
        "listeners": f"http://{free_addresses(1)[0]}",
        "plugin.discovery": "service_load",
        "offset.storage.file.filename": folder / "offsets",
        "producer.enable.metrics.push": "false",
    }
    for part in ("key", "value"):
        worker[f"{part}.converter"] = "org.apache.kafka.connect.json.JsonConverter"
        worker[f"{part}.converter.schemas.enable"] = "false"
        worker[f"{part}.converter.replace.null.with.default"] = "false"
    files = [
        write_properties(folder / "worker.properties", worker),
        write_properties(folder / "connector.properties", connector),
    ]
    with (folder / "log").open("a") as log:
        command = [*_JAVA, "org.apache.kafka.connect.cli.ConnectStandalone", *files]
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()
