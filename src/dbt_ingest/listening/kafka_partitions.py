"""Which partitions are read, and from where.

They are assigned, not shared out by the group: a rebalance would hand a partition to a process
that does not know what has landed, and a restart would wait for the killed member to expire.
"""

from collections.abc import Callable
from dataclasses import dataclass

from confluent_kafka import TopicPartition

from dbt_ingest.listening.batch import Place
from dbt_ingest.listening.kafka_broker import NO_TOPIC_ID, Broker
from dbt_ingest.listening.routing import matches_topic
from dbt_ingest.output import counted, note

Partition = tuple[str, int]

_MADE_ANEW = (
    "The topic has another id, so it was made anew, and what was unread in the old one is lost. "
    "If it is a copy with the same offsets, give --keep-offsets, or its messages are read twice."
)
_REFRESHES_BETWEEN_CHECKS = 3


@dataclass(frozen=True)
class Resuming:
    """What the user has said about where reading goes on."""

    names_group: bool
    keep_offsets: bool


class Partitions:
    def __init__(
        self,
        broker: Broker,
        patterns: list[str],
        places: dict[str, Place],
        resuming: Resuming,
        on_gap: Callable[[str, int | None, int, str], None],
        on_new_topics: Callable[[list[str]], None],
    ) -> None:
        self.places = places
        self._broker, self._patterns, self._resuming = broker, patterns, resuming
        self._on_gap, self._on_new_topics = on_gap, on_new_topics
        # A copy of our folder has our default group too, and may have read a new topic first.
        self._asks_group = resuming.names_group or not places
        self._assigned: set[Partition] = set()
        self._awaited: set[str] = set()
        self._behind_at: dict[Partition, int] = {}
        self._refreshes = 0

    def assigned_places(self) -> dict[str, Place]:
        topics = {topic for topic, _ in self._assigned}
        return {topic: place for topic, place in self.places.items() if topic in topics}

    def refresh(self) -> bool:
        """Takes up new topics and partitions, and says whether a place has changed."""
        topics = self._wanted(self._broker.topics())
        ids = self._broker.topic_ids(list(topics))
        self.release({each for each in self._assigned if each[0] not in topics})
        changed = [
            topic
            for topic, topic_id in ids.items()
            if topic in self.places and topic_id not in (self.places[topic].topic_id, NO_TOPIC_ID)
        ]
        for topic in changed:
            self._take_id(topic, ids[topic], topics[topic])
        self._refreshes += 1
        if self._refreshes % _REFRESHES_BETWEEN_CHECKS == 0:
            self._restart_if_stalled()
        every = {(topic, number) for topic, numbers in topics.items() for number in numbers}
        if new := sorted(every - self._assigned):
            self._assign(new, ids)
        self._asks_group = self._resuming.names_group
        return bool(new or changed)

    def _take_id(self, topic: str, topic_id: str, numbers: list[int]) -> None:
        place = self.places[topic]
        # An upgrade of the broker gives an id to each topic that had none.
        if place.topic_id != NO_TOPIC_ID:
            if not self._resuming.keep_offsets:
                self._on_gap(topic, None, 0, _MADE_ANEW)
                place.offsets = dict.fromkeys(numbers, 0)
            self._restart()
        place.topic_id = topic_id

    def _restart_if_stalled(self) -> None:
        offsets = {each: self.places[each[0]].offsets[each[1]] for each in self._assigned}
        stalled = sorted(each for each, at in offsets.items() if self._behind_at.get(each) == at)
        for topic, number in stalled:
            note(f"{topic}, partition {number} is behind and does not move. We connect anew.")
        if stalled:
            self._restart()
        else:
            ends = self._broker.ends(list(offsets))
            self._behind_at = {each: at for each, at in offsets.items() if at < ends.get(each, 0)}

    def _restart(self) -> None:
        """Each partition is then assigned again, at its place."""
        if self._assigned:
            self._broker.renew_consumer()
        self._assigned, self._behind_at = set(), {}

    def release(self, partitions: set[Partition]) -> None:
        """The next refresh finds their place again."""
        if partitions := partitions & self._assigned:
            self._broker.consumer.incremental_unassign([TopicPartition(*p) for p in partitions])
            self._assigned -= partitions

    def _wanted(self, topics: dict[str, list[int]]) -> dict[str, list[int]]:
        found = {each: [t for t in topics if matches_topic(t, each)] for each in self._patterns}
        missing = {pattern for pattern, names in found.items() if not names}
        for pattern in sorted(missing - self._awaited):
            note(f"There is no topic {pattern} that we may read. It is waited for.")
        self._awaited = missing
        return {name: topics[name] for names in found.values() for name in names}

    def _assign(self, new: list[Partition], ids: dict[str, str]) -> None:
        known = {(t, n): at for t, place in self.places.items() for n, at in place.offsets.items()}
        unknown = [each for each in new if each not in known]
        of_group = self._broker.acknowledged(unknown) if self._asks_group else {}
        resumed = of_group | known
        # Every question comes before any change, as each may go unanswered.
        extents = {each: self._broker.extent(*each) for each in new}
        starts = {each: self._start(each, resumed.get(each), *extents[each]) for each in new}
        for (topic, number), offset in starts.items():
            self.places.setdefault(topic, Place(ids[topic])).offsets[number] = offset
        self._broker.consumer.incremental_assign(
            [TopicPartition(*each, offset) for each, offset in starts.items()]
        )
        self._assigned.update(new)
        for topic in sorted({topic for topic, _ in new}):
            own = [each for each in new if each[0] == topic]
            behind = sum(extents[each][1] - starts[each] for each in own)
            note(f"Reading {counted(len(own), 'partition')} of {topic}, {behind:,} behind its end.")
            if passed := sum(starts[each] - extents[each][0] for each in own if each in of_group):
                note(f"{topic} is read from the offsets of the group, {passed:,} after its start.")
        self._on_new_topics(sorted({topic for topic, _ in new}))

    def _start(self, partition: Partition, resumed: int | None, first: int, end: int) -> int:
        if resumed is None:
            return first
        if resumed < first:
            problem = f"Offsets {resumed} to {first - 1} were deleted before they were read."
            self._on_gap(*partition, resumed, problem)
        if resumed > end:
            problem = f"It was read up to offset {resumed}, but now ends at {end}."
            self._on_gap(*partition, end, problem)
        return min(max(resumed, first), end)
