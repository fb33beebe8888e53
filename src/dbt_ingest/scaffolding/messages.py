"""A sample of the JSON messages of Debezium or Datastream in a table."""

import json
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from dbt_ingest.scaffolding import times
from dbt_ingest.scaffolding.probes import Probes
from dbt_ingest.scaffolding.tables import Column, Table

_DELETES = 50
_MOST_FOR_A_KEY = 20_000


@dataclass
class Message:
    feed: str
    op: str  # Debezium's letters
    row: dict[str, Any]
    source: dict[str, Any]
    has_old_row: bool = False
    fields: list[dict[str, Any]] = field(default_factory=list)  # Kafka Connect's schema
    key: list[str] = field(default_factory=list)

    @property
    def table(self) -> str:
        return str(self.source.get("table") or "")


def message_column(table: Table) -> Column | None:
    candidates = [column for column in table.columns if table.message_hits.get(column.name)]
    return max(candidates, key=lambda column: table.message_hits[column.name], default=None)


def sample(table: Table, column: Column, probes: Probes, size: int, text: str) -> list[Message]:
    """The oldest have the snapshot, the newest any added column, and a delete shows the key."""
    value, select = f"cast({column.quoted} as {text})", _select(table, column, text)
    order = times.arrival(table) or table.column("offset")
    ends = (
        [f"order by {order.quoted} {way} nulls last" for way in ("asc", "desc")] if order else [""]
    )
    oldest, *newest = (probes.rows(f"{select} {end} limit {size // len(ends)}") for end in ends)
    is_delete = f"""{value} like '%"op":"d"%' or {value} like '%"op": "d"%'"""
    deletes = probes.rows(f"{select} where {is_delete} limit {_DELETES}")
    rows = dict.fromkeys(
        map(tuple, [*deletes, *oldest, *(row for it in newest for row in it[::-1])])
    )
    found = [message for row in rows if (message := _read(*row))]
    return [message for message in found if message.op != "t"]


def everything(
    table: Table, column: Column, probes: Probes, size: int, text: str
) -> list[Message] | None:
    """All messages, oldest first, to try a key on. None if there are too many to read."""
    most = max(size, _MOST_FOR_A_KEY)
    counted = probes.rows(f"select count(*) as messages from {table.relation}")
    if not counted or int(counted[0][0] or 0) > most:
        return None
    order = ", ".join(it.quoted for it in (times.arrival(table), table.column("offset")) if it)
    rows = probes.rows(_select(table, column, text) + (f" order by {order}" if order else ""))
    return [message for row in rows if (message := _read(*row))]


def _select(table: Table, column: Column, text: str) -> str:
    key = table.column("key", "message_key", "kafka_key", "_key")
    key_text = f"cast({key.quoted} as {text})" if key else "null"
    return f"select cast({column.quoted} as {text}) as m, {key_text} as k from {table.relation}"


def _read(text: str, key_text: str) -> Message | None:
    value = _json_object(text)
    message = _datastream(value) if "source_metadata" in value else _debezium(value)
    if message and not message.key:
        key = _json_object(key_text)
        key = _object(key["payload"]) if set(key) == {"schema", "payload"} else key
        message.key = [name for name in key if name in message.row]
    return message


def _datastream(value: dict[str, Any]) -> Message | None:
    source, row = _object(value["source_metadata"]), _object(value.get("payload"))
    if not row or "sort_keys" not in value:
        return None
    op = "d" if "DELETE" in str(source.get("change_type")) else "u"
    op = "r" if "backfill" in str(value.get("read_method")) else op
    key = source.get("primary_keys")
    names = [str(name) for name in key] if isinstance(key, list) else []
    return Message("Datastream", op, row, source, key=names)


def _debezium(value: dict[str, Any]) -> Message | None:
    schema: dict[str, Any] = {}
    if "schema" in value and "payload" in value and not {"__op", "__deleted"} & set(value):
        schema, value = _object(value["schema"]), _object(value["payload"])
    if "__op" in value or "__deleted" in value:
        op = str(value.get("__op") or ("d" if value.get("__deleted") == "true" else "u"))
        source = {
            name.removeprefix("__").removeprefix("source_"): each
            for name, each in value.items()
            if name.startswith("__")
        }
        row = {name: each for name, each in value.items() if not name.startswith("__")}
        # Flattening drops an update's old row, so there may have been one.
        return Message("Debezium", op, row, source, op == "u", _fields(schema))
    op, source = str(value.get("op")), _object(value.get("source"))
    if op not in ("r", "c", "u", "d", "t") or not source:
        return None
    after = next((it for it in _fields(schema) if it["field"] == "after"), {})
    row = _object(value.get("before" if op == "d" else "after"))
    has_old_row = op == "u" and bool(value.get("before"))
    return Message("Debezium", op, row, source, has_old_row, _fields(after))


def _fields(schema: dict[str, Any]) -> list[dict[str, Any]]:
    fields = schema.get("fields")
    return [it for it in fields if "field" in _object(it)] if isinstance(fields, list) else []


def _json_object(text: str) -> dict[str, Any]:
    try:
        return _object(json.loads(text, parse_float=Decimal))
    except (ValueError, RecursionError):
        return {}


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
