"""A folder in which batches land, each exactly once.

A batch is written as hidden drafts. One atomic write of the checkpoint then names them, together
with the place in the source that they reach. A kill before it leaves drafts that the next start
deletes and reads again; a kill after it leaves drafts that the next start moves into place.
"""

import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel

from dbt_ingest.errors import Mistake
from dbt_ingest.listening import durable
from dbt_ingest.locks import locked

HOME = ".dbt-ingest"
_FORMAT = 1


class Checkpoint(BaseModel):
    """Each kind of source adds its own place, and says what it costs to delete the file."""

    FILE: ClassVar[str]
    IF_DELETED: ClassVar[str]

    format: int = _FORMAT
    batch_id: str = ""
    # The last batch's drafts with their targets, and what is yet to reach its triggers.
    files: dict[str, str] = {}
    unannounced: list[str] = []

    @classmethod
    def read(cls, root: Path) -> Self:
        file = root / HOME / cls.FILE
        if not file.exists():
            return cls()
        with suppress(ValueError):
            checkpoint = cls.model_validate_json(file.read_bytes())
            if checkpoint.format == _FORMAT:
                return checkpoint
        raise Mistake(
            f"{file} is damaged, or from a newer dbt-ingest. Restore it or upgrade. If you "
            f"delete it, {cls.IF_DELETED}."
        )


Kind = TypeVar("Kind", bound=Checkpoint)


class Folder(Generic[Kind]):
    def __init__(self, root: Path, kind: type[Kind]) -> None:
        self.root = root
        self.home = root / HOME
        durable.make_folder(self.home)
        taken = (
            f"Another `dbt-ingest listen` or `capture` is landing in {root}. "
            "Stop it, or give another --land."
        )
        # Held until `close`, as the reader's thread may outlast the command's own locks.
        self._lock = ExitStack()
        self._lock.enter_context(locked(self.home / "lock", taken))
        self._kind = kind
        self.recover()

    def recover(self) -> None:
        """Goes by the disk, as a save that failed may have taken effect all the same."""
        self.checkpoint = self._kind.read(self.root)
        self._move_into_place()
        self.discard_drafts()

    def save(self, checkpoint: Kind) -> None:
        """The drafts that it names must be on disk already."""
        if checkpoint.files:
            durable.sync_folder(self.home)
        durable.write(self.home / checkpoint.FILE, checkpoint.model_dump_json().encode())
        self.checkpoint = checkpoint.model_copy(deep=True)
        self._move_into_place()

    def mark_announced(self) -> None:
        if self.checkpoint.unannounced:
            self.save(self.checkpoint.model_copy(update={"files": {}, "unannounced": []}))

    def discard_drafts(self) -> None:
        for draft in self.home.glob("*.draft"):
            if draft.is_dir():
                shutil.rmtree(draft)
            else:
                draft.unlink()

    def close(self) -> None:
        self._lock.close()

    def _move_into_place(self) -> None:
        for draft, target in self.checkpoint.files.items():
            if (self.home / draft).exists():
                durable.move(self.home / draft, self.root / target)
