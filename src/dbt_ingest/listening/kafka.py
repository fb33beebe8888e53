"""Reads Kafka in batches. Each is landed, then queued as an event, and only then acknowledged."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from confluent_kafka import KafkaError, KafkaException

from dbt_ingest.errors import Failure, Mistake
from dbt_ingest.listening import lines
from dbt_ingest.listening.batch import Batch
from dbt_ingest.listening.inbox import Inbox
from dbt_ingest.listening.kafka_broker import Broker
from dbt_ingest.listening.kafka_partitions import Partitions, Resuming
from dbt_ingest.listening.landing import SET_ASIDE, Landing
from dbt_ingest.listening.outage import Unreachable
from dbt_ingest.listening.routing import Routing
from dbt_ingest.output import counted, note
from dbt_ingest.stop import TICK
from dbt_ingest.units import back_off

if TYPE_CHECKING:
    from dbt_ingest.listening.registry import Registry

_REFRESH_SECONDS = 10.0
_OPEN_FILES = 100
# After these the client would go on behind the messages that it could not decode.
_UNREADABLE = {KafkaError._BAD_COMPRESSION, KafkaError._BAD_MSG, KafkaError._NOT_IMPLEMENTED}


@dataclass(frozen=True)
class Limits:
    batch_size: int
    batch_time: float
    max_message: int
    skip_gaps: bool


class KafkaReader:
    def __init__(
        self,
        broker: Broker,
        routing: Routing,
        inbox: Inbox,
        landing: Landing | None,
        limits: Limits,
        resuming: Resuming,
        registry: "Registry | None",
    ) -> None:
        self._broker, self._routing, self._inbox = broker, routing, inbox
        self._landing, self._limits, self._registry = landing, limits, registry
        places = landing.places if landing else {}
        self._partitions = Partitions(
            broker, routing.topics, places, resuming, self._gap, self._warn_of_compaction
        )
        self._batch: Batch | None = None
        self._refresh_at = 0.0

    def run(self) -> None:
        try:
            if self._landing:
                self._announce(*self._landing.unannounced)
            while self._inbox.is_open:
                self._step()
            self._finish_batch()
        except OSError as error:
            raise Failure(
                f"Cannot land messages: {error}. Make room or mend the folder, and start again. "
                "They are still with the broker."
            ) from None
        finally:
            if self._landing:
                self._landing.close()
            self._broker.consumer.close()

    def _step(self) -> None:
        if time.monotonic() >= self._refresh_at:
            self._refresh()
        poll, end = self._broker.consumer.poll, time.monotonic() + TICK
        # One at a time: a list of a thousand large messages would have no bound on its memory.
        while (message := poll(TICK)) is not None:
            if (error := message.error()) is not None:
                self._take_signal(message, error)
            elif self._take(message):
                self._finish_batch()
            if time.monotonic() > end:
                break
        self._broker.check()
        if self._batch and time.monotonic() - self._batch.began >= self._limits.batch_time:
            self._finish_batch()

    def _refresh(self) -> None:
        try:
            news = self._partitions.refresh()
        except KafkaException as failure:
            self._broker.take_error(failure.args[0])
            self._broker.outage.goes_on(failure.args[0].str())
            self._refresh_at = time.monotonic() + 1
            return
        self._broker.outage.is_over()
        self._refresh_at = time.monotonic() + _REFRESH_SECONDS
        # Where a partition starts is saved at once, so that a gap after it is always seen.
        if news or self._broker.owes_acknowledgement:
            self._current()

    def _take(self, message: Any) -> bool:
        """Says whether the batch is full."""
        topic = message.topic()
        if self._landing is None:
            batch = self._advance(message)
            batch.messages[topic] = batch.messages.get(topic, 0) + 1
            return False
        try:
            line = self._line(message)
        except lines.BadMessage as bad:
            batch = self._advance(message)
            told = f"{_where(topic, message.partition())}, offset {message.offset()}: {bad}"
            self._set_aside(topic, lines.set_aside(message, str(bad)), told)
        else:
            batch = self._advance(message)
            self._landing.write(batch.id, topic, line)
            batch.messages[topic] = batch.messages.get(topic, 0) + 1
            batch.size += len(line)
        return batch.size >= self._limits.batch_size or self._landing.open_files >= _OPEN_FILES

    def _advance(self, message: Any) -> Batch:
        """Only once the message's fate is known, as a batch may be finished before that."""
        self._partitions.places[message.topic()].offsets[message.partition()] = message.offset() + 1
        return self._batch or self._current()

    def _line(self, message: Any) -> bytes:
        """Waits for a registry that is away, as the message itself is sound."""
        while True:
            try:
                return lines.landed(message, self._limits.max_message, self._registry)
            except Unreachable as problem:
                assert self._registry
                self._finish_batch()
                self._registry.outage.goes_on(str(problem))
                self._inbox.pause(back_off(self._registry.outage.failures, 0.5, 30))

    def _take_signal(self, message: Any, error: Any) -> None:
        topic, partition = message.topic(), message.partition()
        if error.code() == KafkaError._PARTITION_EOF:
            # Transactions leave offsets without a message, whose deletion must not pass for a gap.
            offsets = self._partitions.places[topic].offsets
            if message.offset() > offsets[partition]:
                offsets[partition] = message.offset()
                self._current()
        elif error.code() == KafkaError._AUTO_OFFSET_RESET:
            self._partitions.release({(topic, partition)})
            self._refresh_at = 0
        elif error.code() in _UNREADABLE:
            self._finish_batch()
            raise Failure(
                f"{_where(topic, partition)} cannot be read at offset {message.offset()}: "
                f"{error.str()}. If that lasts, delete those records and give --skip-gaps."
            )
        else:
            self._broker.take_error(error)

    def _gap(self, topic: str, partition: int | None, offset: int, problem: str) -> None:
        told = f"{_where(topic, partition)}: {problem}"
        if self._landing is None:
            note(told)
            self._current().messages.setdefault(topic, 0)  # what is lost would have caused a run
        elif self._limits.skip_gaps:
            record = {"topic": topic, "partition": partition, "offset": offset, "reason": problem}
            self._set_aside(topic, lines.as_line(record), told)
        else:
            self._finish_batch()  # the broker may no longer have these either
            raise Mistake(
                f"{told} To go on without what is lost, start again with --skip-gaps. "
                "A change feed then needs a new snapshot."
            )

    def _warn_of_compaction(self, topics: list[str]) -> None:
        """Compaction leaves holes among the offsets, as transactions do, so no gap shows."""
        for topic in self._broker.compacted(topics) if self._landing else []:
            note(
                f"Warning: {topic} is compacted, so Kafka may drop messages before they land. Keep "
                "its min.compaction.lag.ms and delete.retention.ms above our longest downtime."
            )

    def _set_aside(self, topic: str, line: bytes, told: str) -> None:
        assert self._landing
        batch = self._current()
        self._landing.write(batch.id, topic, line, aside=True)
        batch.set_aside += 1
        batch.size += len(line)
        batch.first_reason = batch.first_reason or told

    def _current(self) -> Batch:
        self._batch = self._batch or Batch()
        return self._batch

    def _finish_batch(self) -> None:
        batch, self._batch = self._batch, None
        if batch is None:
            return
        if self._landing:
            self._landing.commit(batch.id, self._partitions.places)
        self._announce(batch.id, list(batch.messages))
        self._broker.acknowledge(self._partitions.assigned_places())
        if count := sum(batch.messages.values()):
            fate = "landed" if self._landing else "read"
            note(f"{batch.id}: {counted(count, 'message')} {fate}.")
        if self._landing and batch.set_aside:
            note(
                f"{batch.id}: {batch.set_aside:,} set aside in {self._landing.root / SET_ASIDE}. "
                f"The first is {batch.first_reason}"
            )

    def _announce(self, batch_id: str, topics: list[str]) -> None:
        for trigger in sorted({name for topic in topics for name in self._routing.of_topic(topic)}):
            self._inbox.add(trigger, batch_id)
        if self._landing:
            self._landing.mark_announced()


def _where(topic: str, partition: int | None) -> str:
    return topic if partition is None else f"{topic}, partition {partition}"
