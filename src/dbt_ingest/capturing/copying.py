"""Copies a table as a slot's snapshot shows it.

A copy lands as a truncate and the rows, all at one sequence. To a model, a row that comes back
with the same values has not changed, and one that does not come back is deleted.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from psycopg.errors import UndefinedTable

from dbt_ingest.capturing import server
from dbt_ingest.capturing.batch import Batch
from dbt_ingest.capturing.column_types import quoted
from dbt_ingest.capturing.parquet import Layout
from dbt_ingest.capturing.state import Table
from dbt_ingest.stop import STOP

_BUFFER_BYTES = 1_000_000


@dataclass(frozen=True)
class Snapshot:
    connection: server.Connection
    position: int
    microseconds: int
    sequence: int

    @contextmanager
    def holding(self, table: Table) -> Iterator[bool]:
        """Keeps the table from being altered, for no longer than its copy. False if it is gone."""
        self.connection.execute("savepoint before_table")
        try:
            self.connection.execute(f"lock table {table.definition.quoted} in access share mode")
        except UndefinedTable:
            yield False
        else:
            yield True
        self.connection.execute("rollback to before_table; release before_table")

    def copy(self, table: Table, batch: Batch) -> int:
        """Returns the number of rows."""
        definition = table.definition
        layout = _layout(table, self.sequence, self.microseconds)
        batch.write(table, layout, b"truncate" + b"," * len(layout.columns) + b"\n")

        names = ", ".join(quoted(column.name) for column in definition.columns)
        source = definition.quoted if definition.partitions else f"only {definition.quoted}"
        statement = f"copy (select null, {names} from {source}) to stdout (format csv)"
        server.begin_copy(self.connection, statement)
        receive, lines, count = self.connection.pgconn.get_copy_data, bytearray(), 0
        while True:
            size, line = receive(1)
            if size > 0:
                lines += line
                count += 1
            elif size < 0:
                break
            else:
                if len(lines) > _BUFFER_BYTES:
                    batch.write(table, layout, lines)
                    lines.clear()
                STOP.check()
                server.wait_for_input(self.connection)
        server.end_copy(self.connection)
        if lines:
            batch.write(table, layout, lines)
        return count


def show_new_columns(table: Table, batch: Batch) -> None:
    """A file without rows gives the models a column that no change has had yet."""
    if not table.copy_because and table.landed_columns().keys() - table.types.keys():
        batch.write(table, _layout(table, 0, 0), b"")


def _layout(table: Table, sequence: int, microseconds: int) -> Layout:
    own_columns = {
        "_operation": "coalesce(f0, 'insert')",
        "_sequence": f"cast({sequence} as bigint)",
        "_committed_at": f"make_timestamptz({microseconds})",
        "_unchanged": "cast(null as varchar)",
        "_moved": "false",
        "_version": str(table.version),
    }
    return Layout(table.definition.quoted, own_columns, 1, table.landed_columns())
