"""Copies Parquet files through Arrow, which keeps types that DuckDB lacks, such as a duration."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow
from pyarrow import parquet

_ROW_GROUP_BYTES = 128_000_000
# Without these, a reader takes the same bytes for other shapes or other dates.
_MEANINGFUL_KEYS = (b"geo", b"org.apache.spark.legacyDateTime", b"org.apache.spark.timeZone")


def layout(path: Path) -> tuple[bytes | None, ...]:
    """Equal for files whose columns mean the same. Other metadata, such as pandas', varies."""
    schema = _schema(path)
    metadata = schema.metadata or {}
    return schema.remove_metadata().serialize().to_pybytes(), *map(metadata.get, _MEANINGFUL_KEYS)


def write(sources: Sequence[Path], merged: Path, codec: str) -> None:
    """Keeps the metadata on which all sources agree."""
    schemas = [_schema(path) for path in sources]
    shared = set.intersection(*(set((each.metadata or {}).items()) for each in schemas))
    schema = schemas[0].with_metadata(dict(sorted(shared)))
    with (
        merged.open("wb") as file,
        parquet.ParquetWriter(file, schema, compression=codec) as writer,
    ):
        waiting, size = [], 0
        for rows in _row_groups(sources):
            waiting.append(rows)
            size += rows.nbytes
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pyarrow.concat_tables(waiting))
                waiting, size = [], 0
        if waiting:
            writer.write_table(pyarrow.concat_tables(waiting))


def is_readable(path: Path) -> bool:
    """Together, the categories of several files may be too many for their type."""
    try:
        for _ in _row_groups([path]):
            pass
    except pyarrow.ArrowException:
        return False
    return True


def _schema(path: Path) -> Any:
    with path.open("rb") as file:
        return parquet.ParquetFile(file).schema_arrow


def _row_groups(paths: Sequence[Path]) -> Iterator[Any]:
    for path in paths:
        with path.open("rb") as file:
            source = parquet.ParquetFile(file)
            for number in range(source.num_row_groups):
                yield source.read_row_group(number)
