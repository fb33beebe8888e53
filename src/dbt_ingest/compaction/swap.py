"""Replaces files by their merger, so that a kill at any point can be mended.

A hidden folder in the partition holds the merged file, and then the sources too. One rename
publishes the merged file. Until then recovery puts the sources back, and afterwards it deletes
them. The sources go first because only a file that has been moved is safe from being overwritten:
one that changed after it was read must not have its old rows published.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from dbt_ingest.compaction.files import File, Unfit
from dbt_ingest.errors import Failure

_WORK = ".dbt-ingest-"
_MERGED = "merged"
# So that no `**/*.parquet` finds a source in the hidden folder.
_HELD = ".held"


class Changed(Exception):
    """A source was rewritten or removed during the merge."""


def merged_name(key: str) -> str:
    return f"compacted-{key}.parquet"


def swap(sources: Sequence[File], write: Callable[[Path], object]) -> Path:
    """`write` makes the merged file at the path that it is given, and raises unless it is right."""
    partition = sources[0].path.parent
    work = partition / f"{_WORK}{uuid4().hex}"
    work.mkdir(mode=0o700)  # the merged file does not have its sources' mode yet
    try:
        try:
            write(work / _MERGED)
        except (Failure, Unfit):
            if any(File.at(source.path) != source for source in sources):
                raise Changed from None
            raise
        try:
            sources[0].access.give_to(work / _MERGED)
        except PermissionError:
            raise Unfit("only root could give a merged file the same owner and group") from None
        _sync(work / _MERGED, work, partition)
        for source in sources:
            _hold(source, work)
        _sync(work, partition)
        return (work / _MERGED).rename(_published(work))
    finally:
        recover(work)


def is_work_folder(name: str) -> bool:
    return name.startswith(_WORK)


def interrupted(partition: Path) -> list[Path]:
    return sorted(partition.glob(f"{_WORK}*"))


def recover(work: Path) -> None:
    """Leaves every row in the partition once, and removes the hidden folder."""
    held = sorted(work.glob(f"*{_HELD}"))
    if (work / _MERGED).exists():
        for path in held:
            _put_back(path)
        _sync(work.parent, work)
        (work / _MERGED).unlink()
    elif held:
        if not _published(work).exists():
            raise Failure(
                f"{work} holds the sources of {_published(work).name}, which is gone. Put that "
                f"file back, or move them out without their {_HELD} ending, or delete them."
            )
        _sync(work.parent, work)
        for path in held:
            path.unlink()
    work.rmdir()


def _published(work: Path) -> Path:
    return work.with_name(merged_name(work.name.removeprefix(_WORK)))


def _hold(source: File, work: Path) -> None:
    try:
        held = source.path.rename(work / f"{source.path.name}{_HELD}")
    except FileNotFoundError:
        raise Changed from None
    if File.at(held) != replace(source, path=held):
        raise Changed


def _put_back(held: Path) -> None:
    home = held.parent.with_name(held.name.removesuffix(_HELD))
    # A writer found the name free and took it. Both files stay.
    if os.path.lexists(home):
        home = home.with_stem(f"{home.stem}-{uuid4().hex[:8]}")
    held.rename(home)


def _sync(*paths: Path) -> None:
    """Keeps the steps in order on the disk too, in case the power fails."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
