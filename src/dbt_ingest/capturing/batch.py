"""The rows that were read since the last checkpoint. They wait on disk, as drafts.

A table's rows are cut into parts, which a second thread converts. Its parts appear together, as
one folder, so that no load sees half a transaction or half a copy.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from dbt_ingest.capturing.parquet import FIRST_LINE, Converter, Layout
from dbt_ingest.capturing.state import State, Table
from dbt_ingest.listening import durable
from dbt_ingest.listening.folder import Folder

PART_BYTES = 24_000_000


@dataclass
class _Draft:
    table: Table
    folder: Path
    parts: list[Path] = field(default_factory=list)
    # The last part, while it takes more rows.
    layout: Layout | None = None
    size: int = 0


class Batch:
    """Its id names its files and its event, and so is in the `trigger_id` of their load."""

    def __init__(self, folder: Folder[State], converter: Converter) -> None:
        self._folder, self._converter = folder, converter
        self._thread = ThreadPoolExecutor(1)
        self._converting: Future[None] | None = None
        self._drafts: dict[str, _Draft] = {}

    def write(self, table: Table, layout: Layout, lines: bytes | bytearray) -> None:
        name = table.definition.quoted
        if name not in self._drafts:
            self._drafts[name] = _Draft(table, self._folder.home / f"{uuid4().hex}.draft")
            self._drafts[name].folder.mkdir()
        draft = self._drafts[name]
        if draft.layout != layout:
            self._end_part(draft)
            draft.parts.append(draft.folder / f"part-{len(draft.parts):05}.csv")
            draft.parts[-1].write_bytes(FIRST_LINE)
            draft.layout, draft.size = layout, 0
            for column, kind in layout.columns.items():
                if kind not in table.types.setdefault(column, []):
                    table.types[column].append(kind)
        # Not kept open, as a batch may have more tables than a process may have files.
        with draft.parts[-1].open("ab") as file:
            draft.size += file.write(lines)
        if draft.size >= PART_BYTES:
            self._end_part(draft)

    def land(self, state: State) -> bool:
        """Saves the state, and with it the rows of the tables that it follows. Says if any."""
        for draft in self._drafts.values():
            self._end_part(draft)
        self._wait()
        landing = [draft for draft in self._drafts.values() if draft.table.since is not None]
        now = datetime.now(UTC)
        state.files = {}
        if landing:
            state.batch_id = f"postgres-{now:%Y%m%dT%H%M%SZ}-{uuid4().hex[:12]}"
            state.unannounced = [state.slot]
        for draft in landing:
            target = f"{draft.table.folder}/{now:%Y-%m-%d}/{state.batch_id}"
            durable.sync_folder(draft.folder)
            if len(draft.parts) == 1:
                part = draft.parts[0].with_suffix(".parquet")
                state.files[str(part.relative_to(self._folder.home))] = f"{target}.parquet"
            else:
                state.files[draft.folder.name] = target
        self._folder.save(state)
        self._drafts = {}
        self._folder.discard_drafts()
        return bool(landing)

    def close(self) -> None:
        """What has not landed is read again."""
        self._thread.shutdown()
        self._folder.recover()

    def _end_part(self, draft: _Draft) -> None:
        if draft.layout:
            self._wait()
            convert = self._converter.convert
            self._converting = self._thread.submit(convert, draft.parts[-1], draft.layout)
            draft.layout = None

    def _wait(self) -> None:
        if self._converting:
            self._converting.result()
