"""Refuses the folder of a table whose format keeps track of its files by name."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from dbt_ingest.compaction.files import parquet_files
from dbt_ingest.compaction.swap import is_work_folder
from dbt_ingest.errors import Mistake

# Each of these speaks for its folder and for all below it.
_SIGNS = {
    "_delta_log": "a Delta table",
    ".hoodie": "a Hudi table",
    "metadata/*.metadata.json": "an Iceberg table",
    "snapshot/snapshot-*": "a Paimon table",
    "_spark_metadata": "a Spark stream's output",
    "_started_*": "a table with Databricks' commit markers",
    "_committed_*": "a table with Databricks' commit markers",
    "_metadata": "a dataset with a summary file",
}
_TELLING_NAMES = {
    r"ducklake-": "a DuckLake table",
    # As Spark, Hive and Athena name a bucket's files.
    r"part-.*_\d{5}\.|0\d{5}_\d+[._]|.*bucket[-_]\d{5}": "a bucketed table",
}
_METADATA_NAME = re.compile(
    r"[._]*(manifests?|metadata|snapshots?|commits?|versions?|transactions?)([-_.][^=]*)?"
    r"|[._]\w*log",
    re.IGNORECASE,
)
_HEAD_BYTES = 1_000_000


def refuse_tables(partitions: Sequence[Path]) -> None:
    for folder in [*partitions, *partitions[0].parents]:
        for sign, owner in _SIGNS.items():
            if any(glob.iglob(sign, root_dir=folder)):  # noqa: PTH207
                raise _refusal(f"{folder} is {owner}")

    files = [file.path for folder in partitions for file in parquet_files(folder)]
    for pattern, owner in _TELLING_NAMES.items():
        for path in files:
            if re.match(pattern, path.name):
                raise _refusal(f"{path.parent} is {owner}")

    # A format that we do not know still has to keep its list of files somewhere.
    root, names = _table_root(partitions[0]), {os.fsencode(path.name) for path in files}
    for path in _other_files(root) if names else []:
        if _may_list_files(path, root, names):
            raise _refusal(f"{path} shows that {root} may be a table")


def _refusal(finding: str) -> Mistake:
    return Mistake(
        f"{finding}, whose readers rely on the names of its files. Compact it through its engine, "
        "or for an ingest model with `dbt run-operation dbt_ingest.compact`."
    )


def _table_root(folder: Path) -> Path:
    while "=" in folder.name:
        folder = folder.parent
    return folder


def _other_files(root: Path) -> Iterator[Path]:
    """Hidden ones too. A checksum is of no use once its file has gone."""
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not is_work_folder(name))
        for path in (Path(parent, name) for name in sorted(names)):
            if path.suffix.lower() not in (".parquet", ".crc") and path.is_file():
                yield path


def _may_list_files(path: Path, root: Path, names: set[bytes]) -> bool:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if b".parquet" in head.lower() and any(name in head for name in names):
        return True
    # A binary list may be compressed, so where it lies must tell.
    return b"\0" in head and any(map(_METADATA_NAME.fullmatch, path.relative_to(root).parts))
