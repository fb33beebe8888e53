"""Reading, writing and checking Parquet files, all through DuckDB."""

import glob
import itertools
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import duckdb

from dbt_ingest.errors import Failure

# Partition values stay in the folder names: they must not become columns of the merged file.
_ROWS = "read_parquet($files, hive_partitioning = false)"
# Half of an MD5, as DuckDB's own `hash` gives one result for ordinary texts. The empty text keeps
# the sort key of a narrow row from being a number.
_ROW_HASH = "(md5_number(create_sort_key(row(*columns(*), ''), 'asc nulls last')) >> 64)::ubigint"
_CODECS = {"SNAPPY", "GZIP", "ZSTD", "BROTLI", "LZ4_RAW", "UNCOMPRESSED"}


class Field(NamedTuple):
    name: str
    children: int
    stored_as: str
    read_as: str


# Names and types as DuckDB reads them, which is the same for a file and for its merger.
Schema = tuple[tuple[str, str, "Schema"], ...]


class Unfit(Exception):
    """A file that must be left as it is, and why."""


@dataclass(frozen=True)
class Parquet:
    connection: duckdb.DuckDBPyConnection

    def schema(self, path: Path) -> Schema:
        try:
            str(path).encode()
            rows = self.connection.execute(
                "select name, coalesce(num_children, 0),"
                " concat_ws(' ', type, converted_type, logical_type),"
                # DuckDB 1.5 gives a type to leaves only, so a list or map is told by its marks.
                " concat(if(repetition_type = 'REPEATED', 'repeated ', ''),"
                " coalesce(duckdb_type, converted_type))"
                " from parquet_schema($files)",
                {"files": _literally([path])},
            ).fetchall()
        except UnicodeError:
            raise Unfit("its path is not UTF-8") from None
        except duckdb.Error:
            raise Unfit("not readable as Parquet, or still being written") from None
        return faithful_schema([Field(*row) for row in rows])

    def merge(self, sources: Sequence[Path], merged: Path) -> int:
        """Writes the rows of `sources` to `merged`, proves them equal, and returns their number."""
        try:
            self._write(sources, merged)
            before, after = self._fingerprint(sources), self._fingerprint([merged])
        except duckdb.Error as error:
            raise Failure(f"Cannot merge in {sources[0].parent}: {error}") from None
        if before != after:
            raise Failure(
                f"The merged file in {sources[0].parent} has count and checksum {after}, and its "
                f"sources have {before}. They are left as they were."
            )
        return before[0]

    def _write(self, sources: Sequence[Path], merged: Path) -> None:
        files = {"files": _literally(sources)}
        [(codec,)] = self.connection.execute(
            "select mode(compression) from parquet_metadata($files)", files
        ).fetchall()
        self.connection.execute(
            f"copy (from {_ROWS}) to $merged (format parquet, use_tmp_file false,"
            f" compression {codec if codec in _CODECS else 'SNAPPY'})",
            files | {"merged": str(merged)},
        )

    def _fingerprint(self, files: Sequence[Path]) -> tuple[int, int]:
        # A sum, as under xor two equal rows would cancel out.
        [(count, checksum)] = self.connection.execute(
            f"select count(*), coalesce(sum({_ROW_HASH}), 0) from {_ROWS}",
            {"files": _literally(files)},
        ).fetchall()
        return count, checksum


@contextmanager
def connected() -> Iterator[Parquet]:
    with tempfile.TemporaryDirectory() as spill:
        connection = duckdb.connect(
            config={"autoinstall_known_extensions": False, "temp_directory": spill}
        )
        with closing(connection):
            connection.execute("set enable_progress_bar = false")
            yield Parquet(connection)


def _literally(paths: Sequence[Path]) -> list[str]:
    """DuckDB takes every path for a glob, and `a[1].parquet` would read `a1.parquet`."""
    return [glob.escape(str(path)) for path in paths]


def faithful_schema(fields: Sequence[Field]) -> Schema:
    """Refuses what DuckDB changes as it reads, as both sides of the checksum would agree on it."""
    for field in fields:
        if (
            field.stored_as.startswith("INT96")
            or ("NanoSeconds" in field.stored_as and not field.read_as.endswith("_NS"))
            or ("decimal" in field.stored_as.lower() and field.read_as.endswith("DOUBLE"))
        ):
            kind = "INT96" if "INT96" in field.stored_as else "too precise"
            raise Unfit(f"column {field.name} is {kind}, and DuckDB would not keep it exactly")
    return _children(fields[0], iter(fields[1:]))


def _children(parent: Field, following: Iterator[Field]) -> Schema:
    """Parquet lists its tree of fields depth first."""
    children: dict[str, tuple[str, str, Schema]] = {}
    for child in itertools.islice(following, parent.children):
        if child.name.lower() in children:
            raise Unfit(f"two columns are called {child.name}, and DuckDB would rename one")
        children[child.name.lower()] = (child.name, child.read_as, _children(child, following))
    return tuple(children.values())
