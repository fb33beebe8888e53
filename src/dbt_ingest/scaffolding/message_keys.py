"""The source table's key, which the value of a Debezium message does not name."""

from collections import defaultdict
from typing import Any

from dbt_ingest.scaffolding import keys
from dbt_ingest.scaffolding.keys import Key
from dbt_ingest.scaffolding.messages import Message

_WIDEST = 4
_NOT_POSTGRES = {"file", "commit_lsn", "scn"}
_POSITION = ("sequence", "lsn", "file", "pos", "commit_lsn", "change_lsn", "scn")
_FILLERS = (None, "", 0, "AA==", "1970-01-01T00:00:00Z", "1970-01-01T00:00:00.000000Z")


def stated(messages: list[Message], columns: list[str]) -> Key | None:
    """The key as the source gave it, which a sample is enough to show."""
    spelt = {name.lower(): name for name in columns}
    for message in reversed(messages):
        if message.key and all(name.lower() in spelt for name in message.key):
            return Key([spelt[name.lower()] for name in message.key], "the messages name it")
    carried = _carried_by_deletes(messages, columns)
    is_clear = carried and carried == _without_defaults(carried, messages)
    # A sample may lack the delete between two inserts of a key.
    if is_clear and _holds(carried, [it for it in messages if it.op != "c"]):
        return Key(carried, "a delete carries nothing else")
    return None


def guessed(table: str, messages: list[Message], columns: list[str]) -> tuple[Key | None, bool]:
    """A key that holds over `messages`, which are all of the table's, and whether it is certain."""
    if not any(message.op in ("r", "c") for message in messages):
        return None, False
    carried = _carried_by_deletes(messages, columns)
    for names in (_without_defaults(carried, messages), carried):
        if 0 < len(names) <= _WIDEST and _holds(names, messages):
            return Key(names, "a delete carries nothing else but defaults"), True
    for name in keys.by_name(table, columns):
        if _holds([name], messages):
            return Key([name], "its name says so, and no two rows share it"), True
    if sum(message.op == "r" for message in messages) > 1:
        for width in range(1, _WIDEST):
            names = columns[:width]
            if all(map(keys.is_id_like, names)) and _holds(names, messages):
                return Key(names, "it comes first, and no two rows share it"), False
    return None, False


def _carried_by_deletes(messages: list[Message], columns: list[str]) -> list[str]:
    """Under PostgreSQL's default replica identity the rest is NULL, zero or a column's default."""
    deletes = [it.row for it in messages if it.op == "d"]
    rows = [it.row for it in messages if it.op != "d"]
    carried = [name for name in columns if any(row.get(name) not in _FILLERS for row in deletes)]
    withheld = [name for name in columns if name not in carried and _is_usual(name, rows)]
    sends_whole_rows = any(it.has_old_row or it.source.keys() & _NOT_POSTGRES for it in messages)
    return carried if withheld and not sends_whole_rows else []


def _without_defaults(carried: list[str], messages: list[Message]) -> list[str]:
    """A value that all deletes share may be a default. Empty if too many are left for a key."""
    deletes = [it.row for it in messages if it.op == "d"]
    names = [
        name
        for name in carried
        if keys.is_id_like(name) or len({str(row.get(name)) for row in deletes}) > 1
    ]
    return names if len(names) <= _WIDEST else []


def _is_usual(name: str, rows: list[dict[str, Any]]) -> bool:
    return 2 * sum(row.get(name) not in _FILLERS for row in rows) > len(rows)


def _holds(names: list[str], messages: list[Message]) -> bool:
    """No row lacks it, and no two rows that exist at one time share it."""
    by_key: defaultdict[str, list[Message]] = defaultdict(list)
    for message in messages:
        row = {name.lower(): value for name, value in message.row.items()}
        key = [row.get(name.lower()) for name in names]
        if row and message.op != "d" and None in key:
            return False
        by_key[str(key)].append(message)
    truncates = _count(messages, "t")
    return all(_is_one_row(own, truncates) for own in by_key.values())


def _is_one_row(messages: list[Message], truncates: int) -> bool:
    snapshots: dict[str, dict[str, Any]] = {}
    for message in messages:
        if message.op == "r" and snapshots.setdefault(_place(message), message.row) != message.row:
            return False
    # A later snapshot shows a row again, but an insert after a snapshot makes another.
    first = next((it.op for it in messages if it.op in ("r", "c")), None)
    begun = _count(messages, "c") + (first == "r")
    return begun - _count(messages, "d") - truncates <= 1


def _count(messages: list[Message], op: str) -> int:
    """A message that was sent twice counts once."""
    return len({(_place(it), str(it.row)) for it in messages if it.op == op})


def _place(message: Message) -> str:
    return str([message.source.get(part) for part in _POSITION])
