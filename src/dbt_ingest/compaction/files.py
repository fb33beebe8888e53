"""Which files there are, and which of them go together."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from dbt_ingest.compaction.access import Access


class Unfit(Exception):
    """Files that must be left as they are, and why."""


@dataclass(frozen=True)
class File:
    """Equal to an earlier look at the same path only if nobody has written to it since."""

    path: Path
    size: int
    modified_ns: int
    inode: int
    access: Access

    @classmethod
    def at(cls, path: Path) -> "File | None":
        try:
            found = path.lstat()
        except FileNotFoundError:
            return None
        if not stat.S_ISREG(found.st_mode):
            return None
        return cls(path, found.st_size, found.st_mtime_ns, found.st_ino, Access.of(path, found))


def partitions(root: Path) -> Iterator[Path]:
    """Every folder, less those that Hive and Spark treat as hidden, such as `_temporary`."""

    def fail(error: OSError) -> None:
        raise error

    for parent, folders, _ in os.walk(root, onerror=fail):
        folders[:] = sorted(
            name for name in folders if name[0] != "." and (name[0] != "_" or "=" in name)
        )
        yield Path(parent)


def parquet_files(partition: Path) -> list[File]:
    paths = sorted(path for path in partition.iterdir() if path.name[0] not in "._")
    found = (File.at(path) for path in paths if path.suffix.lower() == ".parquet")
    return [file for file in found if file]


def is_small(file: File, target_size: int) -> bool:
    """A file near the target would be rewritten whole to gain little."""
    return file.size < target_size * 0.75


def pack(files: Iterable[File], target_size: int) -> list[list[File]]:
    """Puts each file in the first group that has room for it."""
    groups: list[list[File]] = []
    room: list[int] = []
    for file in files:
        index = next((i for i, free in enumerate(room) if file.size <= free), len(groups))
        if index == len(groups):
            groups.append([])
            room.append(target_size)
        groups[index].append(file)
        room[index] -= file.size
    return groups
