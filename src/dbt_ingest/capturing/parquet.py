"""Turns a part of a batch from PostgreSQL's CSV into typed Parquet."""

import glob
import os
from dataclasses import dataclass
from pathlib import Path

import duckdb

from dbt_ingest.capturing.column_types import TEXT, quoted, typed_sql

# DuckDB would drop a byte order mark from the first value, were that at the start of the file.
FIRST_LINE = b"rows\n"
_LEAST_BUFFER = 65536
_CSV = """read_csv(
    $csv, columns = $columns, auto_detect = false, skip = 1, header = false, new_line = '\\n',
    delim = ',', quote = '"', escape = '"', allow_quoted_nulls = false, hive_partitioning = false,
    parallel = false, buffer_size = $size, max_line_size = $size
)"""
_BAD_VALUE = (duckdb.ConversionException, duckdb.InvalidInputException)


@dataclass(frozen=True)
class Layout:
    """Each line holds `leading` fields of ours, f0 and so on, and then the table's columns."""

    table: str
    own_columns: dict[str, str]  # each with its SQL
    leading: int
    columns: dict[str, str]  # each with its type

    def field(self, column: str) -> str:
        return f"f{self.leading + list(self.columns).index(column)}"


@dataclass
class Misfit(Exception):
    """Some value of these columns has no equal in the type that they land in."""

    table: str
    columns: list[str]


def last_version(folder: Path) -> int:
    """That of the table's landed files, or 0 if it has none."""
    files = [glob.escape(str(file)) for file in folder.rglob("*.parquet")]
    if not files:
        return 0
    query = "select coalesce(max(_version), 0) from read_parquet(?, hive_partitioning = false)"
    with duckdb.connect() as database:
        return int(database.execute(query, [files]).fetchall()[0][0])


class Converter:
    def __init__(self) -> None:
        # One thread keeps the memory flat, and leaves the other cores to the reading.
        self._database = duckdb.connect(
            config={"threads": 1, "autoinstall_known_extensions": False, "temp_directory": ""}
        )
        self._database.execute("set timezone = 'UTC'; set enable_progress_bar = false")

    def convert(self, csv: Path, layout: Layout) -> None:
        """Replaces the file by one that ends in .parquet, and is on disk."""
        target = csv.with_suffix(".parquet")
        values = layout.own_columns | {
            name: typed_sql(layout.field(name), kind) for name, kind in layout.columns.items()
        }
        items = ", ".join(f"{sql} as {quoted(name)}" for name, sql in values.items())
        statement = f"copy (select {items} from {_CSV}) to $target (format parquet)"
        try:
            self._run(statement, csv, layout, target=str(target.absolute()))
        except duckdb.IOException as error:
            raise OSError(str(error)) from None
        except _BAD_VALUE:
            # DuckDB's message holds the value, so it goes no further.
            raise Misfit(layout.table, self._misfits(csv, layout)) from None
        with target.open("rb") as file:
            os.fsync(file.fileno())
        csv.unlink()

    def _misfits(self, csv: Path, layout: Layout) -> list[str]:
        """None, if the fault is not in a value."""
        if not self._can_read("columns(*)", csv, layout):
            return []
        return [
            name
            for name, kind in layout.columns.items()
            if not self._can_read(typed_sql(layout.field(name), kind), csv, layout)
        ]

    def _can_read(self, value: str, csv: Path, layout: Layout) -> bool:
        try:
            self._run(f"select max(hash({value})) from {_CSV}", csv, layout)
        except _BAD_VALUE:
            return False
        return True

    def _run(self, statement: str, csv: Path, layout: Layout, **others: str) -> None:
        fields = range(layout.leading + len(layout.columns))
        arguments = {
            "csv": glob.escape(str(csv.absolute())),
            "columns": {f"f{number}": TEXT for number in fields},
            # The file is one buffer, so that no row is too long.
            "size": csv.stat().st_size + _LEAST_BUFFER,
        }
        self._database.execute(statement, arguments | others).fetchall()
