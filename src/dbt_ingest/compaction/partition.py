"""Compacts one folder."""

import time
from collections import defaultdict
from collections.abc import Hashable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from dbt_ingest.compaction import swap
from dbt_ingest.compaction.files import File, Unfit, is_small, pack, parquet_files
from dbt_ingest.compaction.parquet import Parquet
from dbt_ingest.locks import locked
from dbt_ingest.output import counted, note
from dbt_ingest.stop import STOP


def _exclusive(partition: Path) -> AbstractContextManager[int]:
    return locked(partition, f"Another compact-files is working in {partition}. Let it end first.")


def mend(partition: Path, *, dry_run: bool) -> None:
    if not swap.interrupted(partition):
        return
    with _exclusive(partition):
        for work in swap.interrupted(partition):
            if not dry_run:
                swap.recover(work)
            note(f"{partition}: {'would mend' if dry_run else 'mended'} an interrupted merge.")


def _note_left(files: list[File], why: str) -> None:
    first = files[0].path
    others = f" and {counted(len(files) - 1, 'other')}" if files[1:] else ""
    note(f"{first.parent}: left {first.name}{others}: {why}.")


@dataclass(frozen=True)
class Compactor:
    parquet: Parquet
    target_size: int
    min_age: float

    def plan(self, partition: Path) -> list[list[File]]:
        kinds = self._by_kind(partition)
        return [group for files in kinds for group in self._pack(files) if len(group) > 1]

    def compact(self, partition: Path) -> tuple[list[File], list[File]]:
        """Returns the files that went, and those that came in their place."""
        before: set[File] = set()
        after: set[File] = set()
        with _exclusive(partition):
            for files in self._by_kind(partition):
                before.update(files)
                after.update(self._merge_all(files))
        return list(before - after), list(after - before)

    def _by_kind(self, partition: Path) -> list[list[File]]:
        """Others stay apart, so that no value is cast, no column added and no reader let in."""
        newest = time.time_ns() - self.min_age * 1e9
        small = [
            file
            for file in parquet_files(partition)
            if is_small(file, self.target_size) and (not self.min_age or file.modified_ns <= newest)
        ]
        kinds: dict[Hashable, list[File]] = defaultdict(list)
        unfit: dict[str, list[File]] = defaultdict(list)
        for file in small if len(small) > 1 else []:
            STOP.check()
            try:
                kinds[self.parquet.schema(file.path), file.access].append(file)
            except Unfit as reason:
                unfit[str(reason)].append(file)
        for why, left in unfit.items():
            _note_left(left, why)
        return list(kinds.values())

    def _pack(self, files: list[File]) -> list[list[File]]:
        return pack((file for file in files if is_small(file, self.target_size)), self.target_size)

    def _merge_all(self, files: list[File]) -> list[File]:
        """Merged files are smaller than their parts, often by far, so they may merge again."""
        left: list[File] = []
        while groups := [group for group in self._pack(files) if len(group) > 1]:
            used = {file for group in groups for file in group}
            files = [file for file in files if file not in used]
            for group in groups:
                STOP.check()
                try:
                    files += self._merge(group)
                except Unfit as reason:
                    left += group
                    _note_left(group, str(reason))
                except swap.Changed:
                    left += group
                    note(
                        f"{group[0].path.parent}: a file changed during its merge, which is undone."
                    )
        return files + left

    def _merge(self, group: list[File]) -> list[File]:
        paths = [file.path for file in group]
        merged = File.at(swap.swap(group, lambda path: self.parquet.merge(paths, path)))
        return [merged] if merged else []
