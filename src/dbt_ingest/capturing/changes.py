"""Decodes the messages of pgoutput, in version 1 of its protocol, into lines of a batch.

That version sends a transaction only once it has committed, whole, and in the order of commits.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from struct import Struct

from dbt_ingest.capturing.batch import Batch
from dbt_ingest.capturing.parquet import Layout
from dbt_ingest.capturing.state import State, Table

# The message follows the type, two positions and a time of the envelope.
START = 25
_BEGIN, _COMMIT, _RELATION, _INSERT, _UPDATE, _DELETE, _TRUNCATE = b"BCRIUDT"
_NEW_ROW, _TEXT_VALUE, _NULL_VALUE = b"Ntn"
_number = Struct("!I").unpack_from
_two_longs = Struct("!QQ").unpack_from
_type_and_modifier = Struct("!Ii").unpack_from
MICROSECONDS_TO_2000 = 946_684_800_000_000

# No text from the server holds these bytes. So they can mark the fields of many rows, which then
# become CSV in a few passes, at far less cost than quoting each value.
_FIELD, _ROW, _NULL, _UNCHANGED = b"\x00", b"\xfe", b"\xff", b"\xfd"
_BUFFER_BYTES = 2_000_000


@dataclass(frozen=True)
class SentColumn:
    name: str
    type_id: int
    modifier: int
    is_identity: bool


@dataclass
class _Relation:
    """A table, with the columns that it had when the changes were made."""

    table: Table
    layout: Layout
    key: list[int]
    names: list[bytes]
    lines: list[bytes] = field(default_factory=list)


class Changes:
    def __init__(
        self, state: State, batch: Batch, types_of: Callable[[Table, list[SentColumn]], list[str]]
    ) -> None:
        self._state, self._batch, self._types_of = state, batch, types_of
        followed = [table for table in state.tables.values() if table.since is not None]
        self._tables = {table.definition.oid: table for table in followed}
        self._sent: dict[int, list[SentColumn]] = {}
        self._relations: dict[int, _Relation] = {}
        self._last_described: int | None = None
        self._buffered = 0
        self._commits_at = 0
        self._committed_at = b""
        self._sequence = state.sequence
        self.in_transaction = False
        self.saw_definition = False
        self.count = 0

    def take(self, message: bytes) -> None:
        kind = message[START]
        if kind in (_INSERT, _UPDATE, _DELETE):
            if relation := self._followed(_number(message, START + 1)[0]):
                self._check_partition(relation.table)
                self._take_row(relation, kind, message)
            self._last_described = None
        elif kind == _BEGIN:
            self._commits_at, since_2000 = _two_longs(message, START + 1)
            self._committed_at = b"%d" % (since_2000 + MICROSECONDS_TO_2000)
            # A sequence that keeps up with the clock also rises across slots, servers and folders.
            self._sequence = max(self._sequence, since_2000 + MICROSECONDS_TO_2000)
            self.in_transaction = True
        elif kind == _COMMIT:
            self._state.position = _two_longs(message, START + 2)[1]
            self._state.sequence = self._sequence
            self.in_transaction = False
        elif kind == _RELATION:
            self._take_relation(message)
        elif kind == _TRUNCATE:
            for index in range(_number(message, START + 1)[0]):
                if relation := self._followed(_number(message, START + 6 + 4 * index)[0]):
                    self._sequence += 1
                    self.count += 1
                    self._add(relation, b"truncate", [_NULL] * len(relation.names))
            self._last_described = None

    def flush(self) -> None:
        for relation in self._relations.values():
            self._write(relation)
        self._buffered = 0

    def _check_partition(self, table: Table) -> None:
        """The log describes a partition before its first change, even one that is gone by now."""
        oid, definition = self._last_described, table.definition
        if oid and oid != definition.oid and oid not in definition.partitions:
            table.copy_because = table.copy_because or "a new partition has rows"

    def _take_row(self, relation: _Relation, kind: int, message: bytes) -> None:
        self._sequence += 1
        self.count += 1
        width = len(relation.names)
        row, end = _read_row(message, START + 8, width)
        if kind == _INSERT:
            self._add(relation, b"insert", row)
        elif kind == _DELETE:
            self._add(relation, b"delete", row)
        elif message[START + 5] == _NEW_ROW:
            self._add_update(relation, row)
        else:
            self._take_update_of(relation, row, _read_row(message, end + 3, width)[0])

    def _take_update_of(self, relation: _Relation, old: list[bytes], new: list[bytes]) -> None:
        """The old row has NULL for each column outside the replica identity."""
        if _UNCHANGED in new:
            new = [
                before if after is _UNCHANGED and before is not _NULL else after
                for before, after in zip(old, new, strict=True)
            ]
        if not relation.key:
            self._add(relation, b"delete", old)
            self._add(relation, b"insert", new)
        elif any(old[index] != new[index] for index in relation.key):
            # The shared sequence tells the model whose large values the new key inherits.
            self._add(relation, b"delete", old)
            self._add_update(relation, new, moved=b"t")
        else:
            self._add_update(relation, new)

    def _add_update(self, relation: _Relation, row: list[bytes], moved: bytes = b"f") -> None:
        if _UNCHANGED in row:
            pairs = zip(relation.names, row, strict=True)
            unchanged = b",".join(name for name, value in pairs if value is _UNCHANGED)
            row = [_NULL if value is _UNCHANGED else value for value in row]
            self._add(relation, b"update", row, unchanged, moved)
        else:
            self._add(relation, b"update", row, _NULL, moved)

    def _add(
        self,
        relation: _Relation,
        operation: bytes,
        row: list[bytes],
        unchanged: bytes = _NULL,
        moved: bytes = b"f",
    ) -> None:
        sequence = b"%d" % self._sequence
        line = _FIELD.join([operation, sequence, self._committed_at, unchanged, moved, *row])
        relation.lines.append(line)
        self._buffered += len(line)
        if self._buffered > _BUFFER_BYTES:
            self.flush()

    def _write(self, relation: _Relation) -> None:
        if relation.lines:
            marked = _ROW.join(relation.lines).replace(b'"', b'""')
            relation.lines.clear()
            quoted = b'"%b"\n' % marked.replace(_FIELD, b'","').replace(_ROW, b'"\n"')
            self._batch.write(relation.table, relation.layout, quoted.replace(b'"\xff"', b""))

    def _take_relation(self, message: bytes) -> None:
        (oid,) = _number(message, START + 1)
        end_of_names = message.index(0, message.index(0, START + 5) + 1)
        at, columns = end_of_names + 4, []
        while at < len(message):
            end = message.index(0, at + 1)
            type_id, modifier = _type_and_modifier(message, end + 1)
            name = message[at + 1 : end].decode()
            columns.append(SentColumn(name, type_id, modifier, is_identity=bool(message[at])))
            at = end + 9
        if relation := self._relations.pop(oid, None):
            self._write(relation)
        self._sent[oid], self._last_described = columns, oid
        self.saw_definition = True

    def _followed(self, oid: int) -> _Relation | None:
        """None if the change is not wanted, or a copy has it."""
        table = self._tables.get(oid)
        if table is None or table.since is None or self._commits_at < table.since:
            return None
        return self._relations.get(oid) or self._describe(oid, table)

    def _describe(self, oid: int, table: Table) -> _Relation | None:
        sent = self._sent[oid]
        types = self._types_of(table, sent)
        # Without a key, a row is known by all of its values.
        identity = {column.name for column in sent if column.is_identity}
        if not identity.issuperset(table.key or [column.name for column in sent]):
            table.unfollow("its replica identity changed")
            return None
        names = [table.landed_name(column.name) for column in sent]
        own_columns = {
            "_operation": "f0",
            "_sequence": "cast(f1 as bigint)",
            "_committed_at": "make_timestamptz(cast(f2 as bigint))",
            "_unchanged": "f3",
            "_moved": "cast(f4 as boolean)",
            "_version": str(table.version),
        }
        columns = dict(zip(names, types, strict=True))
        self._relations[oid] = _Relation(
            table,
            Layout(table.definition.quoted, own_columns, 5, columns),
            key=[index for index, column in enumerate(sent) if column.name in table.key],
            names=[name.encode() for name in names],
        )
        return self._relations[oid]


def _read_row(message: bytes, at: int, width: int) -> tuple[list[bytes], int]:
    """The values that start at `at`, and where they end."""
    row = []
    for _ in range(width):
        kind = message[at]
        if kind == _TEXT_VALUE:
            start = at + 5
            at = start + _number(message, at + 1)[0]
            row.append(message[start:at])
        else:
            row.append(_NULL if kind == _NULL_VALUE else _UNCHANGED)
            at += 1
    return row, at
