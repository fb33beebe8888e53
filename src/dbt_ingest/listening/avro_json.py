"""Avro's values as JSON, and Debezium's as Kafka Connect's JSON converter writes them.

`debezium_changes` knows that form, with its counts for times, its infinities and its placeholders.
So Debezium's values are read without their logical types, and a schema beside them gives each
decimal's scale and each time's unit.
"""

import base64
import json
import math
from datetime import date, time
from decimal import Decimal
from typing import Any
from uuid import UUID

Schema = dict[str, Any]

_CONNECT_TYPES = {
    "int": "int32",
    "long": "int64",
    "record": "struct",
    "enum": "string",
    "fixed": "bytes",
}
_CONNECT_NAMES = {
    "decimal": "org.apache.kafka.connect.data.Decimal",
    "date": "org.apache.kafka.connect.data.Date",
    "time-millis": "org.apache.kafka.connect.data.Time",
    "time-micros": "io.debezium.time.MicroTime",
    "timestamp-millis": "org.apache.kafka.connect.data.Timestamp",
    "timestamp-micros": "io.debezium.time.MicroTimestamp",
    "timestamp-nanos": "io.debezium.time.NanoTimestamp",
}


def as_json(value: Any) -> str:
    return json.dumps(_plain(value), ensure_ascii=False, separators=(",", ":"))


def _plain(value: Any) -> Any:
    match value:
        case None | str() | int():
            return value
        case dict():
            return {name: _plain(each) for name, each in value.items()}
        case list():
            return [_plain(each) for each in value]
        case float():
            return value if math.isfinite(value) else json.dumps(value)
        case bytes():
            return base64.b64encode(value).decode()
        case Decimal():
            return f"{value:f}"  # as text, since readers of JSON take a number for a float
        case date() | time():
            return value.isoformat()
        case UUID():
            return str(value)
    raise ValueError(f"JSON has no form for {type(value).__name__}")


def is_debezium(schema: Any) -> bool:
    """Whether it is that of a whole message, a flattened one, or a key."""
    if not isinstance(schema, dict):
        return False
    names = {field["name"] for field in schema.get("fields", [])}
    is_message = names >= {"op", "source", "after"} or bool(names & {"__op", "__deleted"})
    return is_message or str(schema.get("connect.name")).endswith(".Key")


def without_logical_types(schema: Any) -> Any:
    if isinstance(schema, list):
        return [without_logical_types(each) for each in schema]
    if isinstance(schema, dict):
        return {k: without_logical_types(v) for k, v in schema.items() if k != "logicalType"}
    return schema


def connect_schema(schema: Schema) -> Schema | None:
    """That of the row alone, as it lands with every message. None if no column needs one."""
    named = _named_types(schema)
    fields = {field["name"]: field["type"] for field in schema["fields"]}
    is_envelope = fields.keys() >= {"op", "source", "after"}
    row = _resolved(fields["after"], named) if is_envelope else schema
    columns = [_column(it["name"], _resolved(it["type"], named)) for it in row.get("fields", [])]
    if not any("name" in column for column in columns):
        return None
    if is_envelope:
        columns = [{"field": "after", "type": "struct", "fields": columns}]
    return {"type": "struct", "fields": columns}


def _column(name: str, avro: Schema) -> Schema:
    kind = avro.get("connect.type") or _CONNECT_TYPES.get(avro["type"], avro["type"])
    column = {"field": name, "type": kind}
    logical = avro.get("logicalType", "").removeprefix("local-")
    if type_name := _CONNECT_NAMES.get(logical) or avro.get("connect.name"):
        column["name"] = type_name
    if logical == "decimal":
        scale, precision = str(avro.get("scale", 0)), str(avro.get("precision"))
        column["parameters"] = {"scale": scale, "connect.decimal.precision": precision}
    elif "connect.parameters" in avro:
        column["parameters"] = avro["connect.parameters"]
    return column


def _resolved(avro: Any, named: dict[str, Schema]) -> Schema:
    """A field's type, less the null that makes it optional."""
    if isinstance(avro, list):
        avro = next((branch for branch in avro if branch != "null"), "null")
    if isinstance(avro, str):
        return named.get(avro.rpartition(".")[2], {"type": avro})
    return dict(avro)


def _named_types(avro: Any) -> dict[str, Schema]:
    """Avro spells a type out once, as it does the row in `before`, and then only names it."""
    named: dict[str, Schema] = {}
    if isinstance(avro, list):
        for each in avro:
            named |= _named_types(each)
    elif isinstance(avro, dict):
        for part in ("type", "fields", "items", "values"):
            named |= _named_types(avro.get(part))
        if avro["type"] in ("record", "enum", "fixed"):
            named[avro["name"].rpartition(".")[2]] = avro
    return named
