"""The Kafka client, and what its errors mean."""

from contextlib import suppress
from typing import Any

from confluent_kafka import (
    Consumer,
    IsolationLevel,
    KafkaError,
    KafkaException,
    TopicCollection,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, ConfigResource, OffsetSpec

from dbt_ingest.errors import Mistake
from dbt_ingest.listening.batch import Place
from dbt_ingest.listening.outage import Outage
from dbt_ingest.output import note

_SECONDS = 5
# What a broker that has no ids for its topics gives.
NO_TOPIC_ID = "AAAAAAAAAAAAAAAAAAAAAA"
_REFUSALS = {
    KafkaError._AUTHENTICATION,
    KafkaError.SASL_AUTHENTICATION_FAILED,
    KafkaError.TOPIC_AUTHORIZATION_FAILED,
    KafkaError.GROUP_AUTHORIZATION_FAILED,
}


class Broker:
    """Its questions raise KafkaException if there is no answer within seconds."""

    def __init__(self, settings: dict[str, str]) -> None:
        self.outage = Outage(f"Kafka at {settings['bootstrap.servers']}")
        self.group = settings["group.id"]
        self.owes_acknowledgement = False
        self._refusal: str | None = None
        self._told: set[int] = set()
        shared: dict[str, Any] = {**settings, "error_cb": self.take_error}
        self._consumer_settings = shared | {"on_commit": self._acknowledged}
        self._has_controller = True
        try:
            self.consumer: Any = Consumer(self._consumer_settings)
            self._admin: Any = AdminClient(shared)
        except KafkaException as error:
            problem = error.args[0].str().rstrip(".")
            raise Mistake(f"{problem}. Use librdkafka's settings in --kafka-config.") from None

    def renew_consumer(self) -> None:
        """A consumer keeps what it knew of a deleted topic, and never reads one of that name."""
        self.consumer.close()
        self.consumer = Consumer(self._consumer_settings)

    def topics(self) -> dict[str, list[int]]:
        cluster = self.consumer.list_topics(timeout=_SECONDS)
        # The admin client asks only the controller, while reading needs none.
        self._has_controller = cluster.controller_id in cluster.brokers
        found = cluster.topics
        return {name: sorted(each.partitions) for name, each in found.items() if not each.error}

    def topic_ids(self, names: list[str]) -> dict[str, str]:
        self._admin.poll(0)
        if not names or not self._has_controller:
            return dict.fromkeys(names, NO_TOPIC_ID)
        answers = self._admin.describe_topics(TopicCollection(names), request_timeout=_SECONDS)
        return {name: str(answer.result().topic_id) for name, answer in answers.items()}

    def compacted(self, names: list[str]) -> list[str]:
        """Those that are known to be. We may not be allowed to see a topic's settings."""
        if not names or not self._has_controller:
            return []
        asked = [ConfigResource("topic", name) for name in names]
        found = []
        for topic, answer in self._admin.describe_configs(asked, request_timeout=_SECONDS).items():
            with suppress(KafkaException, KeyError):
                if "compact" in (answer.result()["cleanup.policy"].value or ""):
                    found.append(topic.name)
        return sorted(found)

    def acknowledged(self, partitions: list[tuple[str, int]]) -> dict[tuple[str, int], int]:
        """The group's offsets, for those of the partitions that have one."""
        asked = [TopicPartition(*each) for each in partitions]
        found = self.consumer.committed(asked, timeout=_SECONDS) if asked else []
        for each in found:
            if each.error:
                raise KafkaException(each.error)
        return {(each.topic, each.partition): each.offset for each in found if each.offset >= 0}

    def extent(self, topic: str, partition: int) -> tuple[int, int]:
        found = self.consumer.get_watermark_offsets(TopicPartition(topic, partition), _SECONDS)
        if found is None:
            raise KafkaException(KafkaError(KafkaError._TIMED_OUT))
        return found[0], found[1]

    def ends(self, partitions: list[tuple[str, int]]) -> dict[tuple[str, int], int]:
        """Of those that answer. One question for all, which does not wait behind a fetch."""
        asked = {TopicPartition(*each): OffsetSpec.latest() for each in partitions}
        options = {"isolation_level": IsolationLevel.READ_COMMITTED, "request_timeout": _SECONDS}
        found = {}
        for each, answer in (self._admin.list_offsets(asked, **options) if asked else {}).items():
            with suppress(KafkaException):
                found[each.topic, each.partition] = answer.result().offset
        return found

    def acknowledge(self, places: dict[str, Place]) -> None:
        """Does not wait, so that landing goes on while the group's coordinator is away."""
        offsets = [
            TopicPartition(topic, *each)
            for topic, place in places.items()
            for each in place.offsets.items()
        ]
        self.owes_acknowledgement = False
        if offsets:
            self.consumer.commit(offsets=offsets, asynchronous=True)

    def take_error(self, error: Any) -> None:
        """Once the credentials have worked, a refusal may be a passing one, as in a rotation."""
        if error.fatal() or (error.code() in _REFUSALS and not self.outage.ever_worked):
            self._refusal = self._refusal or error.str()
        elif error.code() in (KafkaError._ALL_BROKERS_DOWN, KafkaError._TIMED_OUT):
            self.outage.goes_on(error.str())
        else:
            self._tell_once(error, f"Kafka reports: {error.str()}")

    def check(self) -> None:
        if self._refusal:
            raise Mistake(f"Kafka refuses us: {self._refusal}. Check --kafka-config and the ACLs.")

    def _acknowledged(self, error: Any, partitions: list[Any]) -> None:
        if error := error or next((each.error for each in partitions if each.error), None):
            self.owes_acknowledgement = True
            self._tell_once(
                error,
                f"The group {self.group} did not take our offsets, and is asked again later: "
                f"{error.str()}. No other consumer may use that --group.",
            )

    def _tell_once(self, error: Any, text: str) -> None:
        if error.code() not in self._told:
            self._told.add(error.code())
            note(text)
