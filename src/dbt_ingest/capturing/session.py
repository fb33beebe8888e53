"""Copies tables and follows the log. A batch lands, is announced, and only then is acknowledged."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import uuid4

from dbt_ingest.capturing import slot
from dbt_ingest.capturing.batch import Batch
from dbt_ingest.capturing.catalog import Catalog
from dbt_ingest.capturing.changes import Changes, SentColumn
from dbt_ingest.capturing.copying import Snapshot, show_new_columns
from dbt_ingest.capturing.parquet import last_version
from dbt_ingest.capturing.review import Review
from dbt_ingest.capturing.server import Connection, Server, one_row
from dbt_ingest.capturing.state import WRITE_ANEW, State, Table
from dbt_ingest.capturing.status import REPORT_SECONDS, held_log
from dbt_ingest.capturing.stream import Stream
from dbt_ingest.listening.folder import Folder
from dbt_ingest.output import counted, note
from dbt_ingest.scaffolding.text import printable
from dbt_ingest.stop import STOP

_REVIEW_SECONDS = 5.0
# Small tables land together, as each landing writes the whole checkpoint.
_COPY_SECONDS = 1.0
_NOW = "select (extract(epoch from clock_timestamp()) * 1000000)::bigint"


@dataclass(frozen=True)
class Options:
    once: bool
    recopy: bool
    batch_time: float
    announce: Callable[[str], None] | None = None  # takes the id of a batch that has landed


class _Timer:
    def __init__(self, seconds: float, *, is_due: bool = False) -> None:
        self._seconds = seconds
        self._due_at = time.monotonic() + (0 if is_due else seconds)

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due_at

    def restart(self) -> None:
        self._due_at = time.monotonic() + self._seconds


def _begins_with(table: Table, sent: list[SentColumn]) -> bool:
    names = [column.name for column in table.definition.columns]
    return names[: len(sent)] == [column.name for column in sent]


class Session:
    def __init__(
        self, server: Server, review: Review, folder: Folder[State], batch: Batch, options: Options
    ) -> None:
        self._server, self._review, self._folder = server, review, folder
        self._connection, self._state = review.connection, review.state
        self._batch, self._options = batch, options
        self._review_timer = _Timer(_REVIEW_SECONDS)
        self._report_timer = _Timer(REPORT_SECONDS, is_due=not options.once)
        self._told_refusals: list[str] = []

    def run(self) -> None:
        self._announce()
        while True:
            if self._state.position is not None:
                self._follow()
            if self._state.tables_to_copy() or self._state.position is None:
                self._copy()
            elif self._options.once:
                return self._report()

    def _follow(self) -> None:
        """Returns when it has caught up, if this is a single run or a table is to be copied."""
        state, goal = self._state, None
        changes = Changes(state, self._batch, self._types_of)
        batch_timer = _Timer(self._options.batch_time)
        with closing(slot.connect_to_replicate(self._server, self._connection)) as replication:
            stream = Stream(replication, state)
            is_ending = self._options.once or bool(state.tables_to_copy())
            while True:
                STOP.check()
                if is_ending and goal is None:
                    goal = slot.end_of_log(self._connection)
                stream.read(changes)
                if changes.in_transaction:
                    continue
                assert state.position is not None
                if goal is not None and state.position >= goal:
                    break
                is_full = changes.count and batch_timer.is_due
                if is_full or stream.is_awaited or self._review_timer.is_due:
                    if changes.count:
                        batch_timer.restart()
                    self._land_changes(changes, stream)
                    is_ending = is_ending or bool(state.tables_to_copy())
            self._land_changes(changes, stream)
            stream.end()

    def _land_changes(self, changes: Changes, stream: Stream) -> None:
        # Changes that were made under another key must not land.
        if changes.saw_definition or self._review_timer.is_due:
            self._look_again()
        changes.flush()
        for table in self._state.tables.values():
            show_new_columns(table, self._batch)
        if self._land():
            note(f"{self._state.batch_id}: {counted(changes.count, 'change')} landed.")
        changes.count, changes.saw_definition = 0, False
        assert self._state.position is not None
        stream.acknowledge(self._state.position)
        if self._report_timer.is_due:
            self._report()

    def _types_of(self, table: Table, sent: list[SentColumn]) -> list[str]:
        """Only the catalog knows how many dimensions an array was declared with."""
        if not _begins_with(table, sent):
            self._look_again()
        # A name that was changed and changed back leaves no trace in the catalog.
        if not _begins_with(table, sent):
            table.copy_because = table.copy_because or "a column had another name for a time"
        defined = {(each.name, each.type_id): each for each in table.definition.columns}
        catalog, types = Catalog(self._connection), []
        for column in sent:
            now = defined.get((column.name, column.type_id))
            if now and now.modifier == column.modifier:
                usual = now.lands_as
            else:
                usual, _ = catalog.resolve(column.type_id, column.modifier)
            types.append(table.landed_type(column.name, usual))
        return types

    def _copy(self) -> None:
        with closing(slot.connect_to_replicate(self._server, self._connection)) as replication:
            snapshot = self._take_snapshot(replication)
            timer = _Timer(_COPY_SECONDS)
            for table in self._state.tables_to_copy():
                with snapshot.holding(table) as exists:
                    # One that has just changed waits for the next snapshot.
                    if exists and self._review.is_as_defined(table):
                        self._copy_table(table, snapshot)
                if timer.is_due:
                    self._land()
                    timer.restart()
        self._land()
        self._look_again()
        self._land()

    def _copy_table(self, table: Table, snapshot: Snapshot) -> None:
        label, version = printable(table.definition.label), table.version
        note(f"{label}: copying, as {table.copy_because}.")
        landed = version or last_version(self._folder.root / table.folder)
        table.note_copy(snapshot.position, landed)
        note(f"{label}: {counted(snapshot.copy(table, self._batch), 'row')} copied.")
        if version and table.version != version:
            note(f"{label}: its models cannot follow this change, and will stop. {WRITE_ANEW}")

    def _take_snapshot(self, replication: Connection) -> Snapshot:
        """The slot's own if that is new. Otherwise a slot is made for just this copy."""
        state = self._state
        is_first = state.position is None and not slot.find(self._connection, state.slot)
        name = state.slot if is_first else f"dbt_ingest_copy_{uuid4().hex[:12]}"
        note("Taking a snapshot, which waits for the transactions that are writing now.")
        position = slot.create_with_snapshot(replication, name, temporary=not is_first)
        now = one_row(replication, _NOW)[0]
        state.sequence = max(state.sequence + 1, now)
        if state.position is None:
            state.position = position
        return Snapshot(replication, position, now, state.sequence)

    def _look_again(self) -> None:
        self._review.run()
        self._review_timer.restart()
        for refusal in self._state.refusals:
            if refusal not in self._told_refusals and not self._options.once:
                note(printable(refusal))
        self._told_refusals = self._state.refusals

    def _land(self) -> bool:
        has_rows = self._batch.land(self._state)
        self._announce()
        return has_rows

    def _announce(self) -> None:
        if self._options.announce and self._state.unannounced:
            self._options.announce(self._state.batch_id)
            self._folder.mark_announced()
            self._state.unannounced = []

    def _report(self) -> None:
        if found := slot.find(self._connection, self._state.slot):
            self._state.held_bytes, self._state.held_at = found.held_bytes, datetime.now(UTC)
            self._land()
            note(f"The slot {self._state.slot} {held_log(found.held_bytes)}.")
        self._report_timer.restart()
