"""Events and their outcomes, in SQLite. A method returns only once its change is on disk."""

import hashlib
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

_SCHEMA = """
pragma journal_mode = wal;
pragma synchronous = full;
create table if not exists events (
    trigger text not null,
    id text not null,
    status text not null default 'queued',
    attempts integer not null default 0,
    received_at real not null,
    retry_at real not null default 0,
    finished_at real,
    invocation_id text,
    message text,
    digest text,
    primary key (trigger, id)
);
create index if not exists by_status on events (status, finished_at);
update events set status = 'queued' where status = 'running';
"""
# A run's ids share one argument of dbt, and Linux allows an argument 128 KiB.
BATCH_LIMIT = 500


class QueueFull(Exception):
    pass


@dataclass(frozen=True)
class Event:
    """It repeats an earlier one only if both the id and the digest are the same."""

    id: str
    digest: str = ""
    may_name_a_thing: bool = False

    @property
    def other_id(self) -> str:
        """For when another event has its id."""
        suffix = hashlib.sha256(f"{self.id} {self.digest}".encode()).hexdigest()[:16]
        return f"{self.id[:111]}-{suffix}"


@dataclass(frozen=True)
class Batch:
    trigger: str
    ids: list[str]
    attempt: int


class Queue:
    """For one process at a time: opening it puts back the events of an interrupted run."""

    def __init__(self, path: Path, limit: int) -> None:
        self._limit = limit
        self._mutex = threading.Lock()
        self._connection = sqlite3.connect(path, check_same_thread=False)
        self._connection.row_factory = sqlite3.Row
        self._connection.executescript(_SCHEMA)
        # The queue of 0.2.0 has no digests.
        columns = [row["name"] for row in self._connection.execute("pragma table_info(events)")]
        if "digest" not in columns:
            self._connection.execute("alter table events add column digest text")

    def close(self) -> None:
        with self._mutex:
            self._connection.close()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._mutex, self._connection:
            yield self._connection

    def add(self, trigger: str, event_id: str) -> bool:
        """Stores an event that its id alone identifies, and says whether it is new."""
        return self.receive(trigger, Event(event_id))[1]

    def receive(self, trigger: str, event: Event) -> tuple[str, bool]:
        """Stores an event, and returns its id in the queue and whether it is new."""
        with self._transaction() as db:
            event_id = _id_in_use(db, trigger, event)
            added = db.execute(
                "insert or ignore into events (trigger, id, digest, received_at)"
                " values (?, ?, ?, ?)",
                (trigger, event_id, event.digest, time.time()),
            ).rowcount
            if added and _pending(db) > self._limit:
                raise QueueFull
            return event_id, added > 0

    def pending(self) -> int:
        with self._transaction() as db:
            return _pending(db)

    def outcome(self, trigger: str, event_id: str) -> dict[str, Any] | None:
        with self._transaction() as db:
            row = db.execute(
                "select id, trigger, status, attempts, received_at, finished_at, invocation_id,"
                " message from events where trigger = ? and id = ?",
                (trigger, event_id),
            ).fetchone()
        if row is None:
            return None
        return dict(row) | {name: _iso(row[name]) for name in ("received_at", "finished_at")}

    def claim(self, gather: float) -> Batch | None:
        """Marks as running the events of the trigger that has waited longest, if one is due."""
        now = time.time()
        with self._transaction() as db:
            due = db.execute(
                "select trigger from events where status = 'queued' group by trigger"
                " having min(received_at) <= ? and max(retry_at) <= ? order by min(rowid) limit 1",
                (now - gather, now),
            ).fetchone()
            if due is None:
                return None
            rows = db.execute(
                "select rowid, id, attempts from events where status = 'queued' and trigger = ?"
                " order by rowid limit ?",
                (due["trigger"], BATCH_LIMIT),
            ).fetchall()
            db.executemany(
                "update events set status = 'running' where rowid = ?",
                [(row["rowid"],) for row in rows],
            )
        attempt = max(row["attempts"] for row in rows) + 1
        return Batch(due["trigger"], [row["id"] for row in rows], attempt)

    def succeed(self, invocation_id: str | None) -> None:
        self._finish("succeeded", None, invocation_id, max_attempts=0, pause=0)

    def fail(
        self, message: str, invocation_id: str | None, max_attempts: int, pause: float
    ) -> None:
        """Each running event is queued again, unless it has had its own `max_attempts`."""
        self._finish("failed", message, invocation_id, max_attempts, pause)

    def _finish(
        self,
        status: str,
        message: str | None,
        invocation: str | None,
        max_attempts: int,
        pause: float,
    ) -> None:
        now = time.time()
        with self._transaction() as db:
            db.execute(
                "update events set attempts = attempts + 1, message = ?, invocation_id = ?"
                " where status = 'running'",
                (message, invocation),
            )
            db.execute(
                "update events set status = 'queued', retry_at = ?"
                " where status = 'running' and attempts < ?",
                (now + pause, max_attempts),
            )
            db.execute(
                "update events set status = ?, finished_at = ? where status = 'running'",
                (status, now),
            )

    def forget(self, older_than: float) -> None:
        with self._transaction() as db:
            db.execute(
                "delete from events where status in ('succeeded', 'failed') and finished_at < ?",
                (time.time() - older_than,),
            )


def _id_in_use(db: sqlite3.Connection, trigger: str, event: Event) -> str:
    """The id under which the event is stored, or is to be."""
    query = "select id, digest from events where trigger = ? and id in (?, ?)"
    digests = dict(db.execute(query, (trigger, event.id, event.other_id)).fetchall())
    if event.other_id in digests:
        return event.other_id
    if event.id not in digests:
        return event.id
    if digests[event.id] is None:
        # Its body is not known. In doubt, a run too many is better than one too few.
        return event.other_id if event.may_name_a_thing else event.id
    return event.id if digests[event.id] == event.digest else event.other_id


def _pending(db: sqlite3.Connection) -> int:
    query = "select count(*) from events where status in ('queued', 'running')"
    return int(db.execute(query).fetchone()[0])


def _iso(moment: float | None) -> str | None:
    return None if moment is None else f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%dT%H:%M:%SZ}"
