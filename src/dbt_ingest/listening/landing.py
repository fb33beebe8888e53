"""The folder in which Kafka's messages land, as lines of JSON."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from dbt_ingest.listening.batch import Place
from dbt_ingest.listening.folder import Checkpoint, Folder

SET_ASIDE = "_set_aside"


class _Checkpoint(Checkpoint):
    FILE = "checkpoint.json"
    IF_DELETED = "reading resumes at the group's offsets, which may repeat the last batch"

    places: dict[str, Place] = {}


class Landing(Folder[_Checkpoint]):
    def __init__(self, root: Path) -> None:
        super().__init__(root, _Checkpoint)
        self._drafts: dict[tuple[str, bool], BinaryIO] = {}

    @property
    def places(self) -> dict[str, Place]:
        return self.checkpoint.model_copy(deep=True).places

    @property
    def unannounced(self) -> tuple[str, list[str]]:
        return self.checkpoint.batch_id, self.checkpoint.unannounced

    @property
    def open_files(self) -> int:
        return len(self._drafts)

    def write(self, batch_id: str, topic: str, line: bytes, *, aside: bool = False) -> None:
        if (draft := self._drafts.get((topic, aside))) is None:
            path = self.home / f"{batch_id}-{len(self._drafts)}.draft"
            draft = self._drafts[topic, aside] = path.open("xb", buffering=65536)
        draft.write(line)

    def commit(self, batch_id: str, places: dict[str, Place]) -> None:
        files, day = {}, f"{datetime.now(UTC):%Y-%m-%d}"
        for (topic, aside), draft in self._drafts.items():
            with draft:
                draft.flush()
                os.fsync(draft.fileno())
            folder = Path(SET_ASIDE if aside else "", _folder_name(topic), day)
            files[Path(draft.name).name] = str(folder / f"{batch_id}.jsonl")
        topics = [topic for topic, aside in self._drafts if not aside]
        self._drafts = {}
        self.save(_Checkpoint(places=places, batch_id=batch_id, files=files, unannounced=topics))

    def close(self) -> None:
        """What was not committed is read again at the next start."""
        for draft in self._drafts.values():
            with suppress(OSError):
                draft.close()
            Path(draft.name).unlink(missing_ok=True)
        super().close()


def _folder_name(topic: str) -> str:
    """`file_load` passes over names that start with . or _, and ours do."""
    return f"%{ord(topic[0]):02X}{topic[1:]}" if topic[0] in "._" else topic
