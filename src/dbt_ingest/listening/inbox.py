"""The way from a reader's thread into the queue of events."""

import threading
from dataclasses import dataclass, field

from dbt_ingest.errors import Stopped
from dbt_ingest.output import note
from dbt_ingest.serving.queue import Event, Queue, QueueFull
from dbt_ingest.stop import STOP


@dataclass(frozen=True)
class Inbox:
    queue: Queue
    closing: threading.Event = field(default_factory=threading.Event)

    @property
    def is_open(self) -> bool:
        return not (STOP.is_set() or self.closing.is_set())

    def add(self, trigger: str, event_id: str) -> None:
        self.receive(trigger, Event(event_id))

    def receive(self, trigger: str, event: Event) -> None:
        """Returns once the event is on disk. A full queue leaves later messages with the broker."""
        if not self._try(trigger, event):
            note("The queue of events is full. Reading goes on when a run has made room.")
            while not self._try(trigger, event):
                self.pause(0.5)

    def pause(self, seconds: float) -> None:
        if self.closing.wait(seconds) or not self.is_open:
            raise Stopped

    def _try(self, trigger: str, event: Event) -> bool:
        try:
            self.queue.receive(trigger, event)
        except QueueFull:
            return False
        return True
