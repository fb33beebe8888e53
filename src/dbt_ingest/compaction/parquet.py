"""Merges Parquet files. Arrow writes the merged file, and DuckDB checks it."""

import glob
import itertools
import tempfile
from collections.abc import Hashable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import duckdb
from pyarrow import ArrowException, ArrowNotImplementedError

from dbt_ingest.compaction import arrow
from dbt_ingest.compaction.files import Unfit
from dbt_ingest.errors import Failure

# Partition values stay in the folder names: they must not become columns of the merged file.
_ROWS = "read_parquet($files, hive_partitioning = false)"
# Half of an MD5, as DuckDB's own `hash` gives one result for ordinary texts. The empty text keeps
# the sort key of a narrow row from being a number.
_ROW_HASH = "(md5_number(create_sort_key(row(*columns(*), ''), 'asc nulls last')) >> 64)::ubigint"
_CODECS = {
    "GZIP": "gzip",
    "ZSTD": "zstd",
    "BROTLI": "brotli",
    "LZ4_RAW": "lz4",
    "UNCOMPRESSED": "none",
}
_OTHER_TYPES = "a merged file would not keep the types of its columns"


class Field(NamedTuple):
    name: str
    children: int
    stored_as: str
    read_as: str


# Names and types as DuckDB reads them.
Schema = tuple[tuple[str, str, "Schema"], ...]


@dataclass(frozen=True)
class Parquet:
    connection: duckdb.DuckDBPyConnection

    def schema(self, path: Path) -> Hashable:
        """As DuckDB and Arrow see it. Each knows types that the other takes for the same."""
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
            return faithful_schema([Field(*row) for row in rows]), arrow.layout(path)
        except UnicodeError:
            raise Unfit("its path is not UTF-8") from None
        except (duckdb.Error, ArrowException, OSError):
            raise Unfit("not readable as Parquet, or still being written") from None

    def merge(self, sources: Sequence[Path], merged: Path) -> int:
        """Writes the rows of `sources` to `merged`, proves them equal, and returns their number."""
        try:
            self._write(sources, merged)
            if self._types(sources[0]) != self._types(merged) or not arrow.is_readable(merged):
                raise Unfit(_OTHER_TYPES)
            before, after = self._fingerprint(sources), self._fingerprint([merged])
        except ArrowNotImplementedError:
            raise Unfit(_OTHER_TYPES) from None
        except (duckdb.Error, ArrowException, OSError) as error:
            raise Failure(f"Cannot merge in {sources[0].parent}: {error}") from None
        if before != after:
            raise Failure(
                f"The merged file in {sources[0].parent} has count and checksum {after}, and its "
                f"sources have {before}. They are left as they were."
            )
        return before[0]

    def _write(self, sources: Sequence[Path], merged: Path) -> None:
        [(codec,)] = self.connection.execute(
            "select mode(compression) from parquet_metadata($files)", {"files": _literally(sources)}
        ).fetchall()
        arrow.write(sources, merged, _CODECS.get(codec, "snappy"))

    def _types(self, path: Path) -> list[tuple[str, ...]]:
        query = f"select column_name, column_type from (describe from {_ROWS})"
        return self.connection.execute(query, {"files": _literally([path])}).fetchall()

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
            raise Unfit(f"column {field.name} is {kind}, and a copy of it cannot be checked")
    return _children(fields[0], iter(fields[1:]))


def _children(parent: Field, following: Iterator[Field]) -> Schema:
    """Parquet lists its tree of fields depth first."""
    children: dict[str, tuple[str, str, Schema]] = {}
    for child in itertools.islice(following, parent.children):
        if child.name.lower() in children:
            raise Unfit(
                f"two columns are called {child.name}, and a copy of them cannot be checked"
            )
        children[child.name.lower()] = (child.name, child.read_as, _children(child, following))
    return tuple(children.values())
