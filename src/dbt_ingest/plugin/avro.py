"""An Avro file as Parquet, with the types of its schema."""

import io
import itertools
import json
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq

from dbt_ingest.plugin.errors import Unreadable

BATCH_ROWS = 65_536
PRIMITIVES = {
    "null": pa.null(),
    "boolean": pa.bool_(),
    "int": pa.int32(),
    "long": pa.int64(),
    "float": pa.float32(),
    "double": pa.float64(),
    "bytes": pa.binary(),
    "fixed": pa.binary(),
    "string": pa.string(),
    "enum": pa.string(),
}
# These stay counts until Arrow gives them their type, since Python's times end at the year 9999.
TIMES = {
    ("int", "date"): pa.date32(),
    ("int", "time-millis"): pa.time32("ms"),
    ("long", "time-micros"): pa.time64("us"),
    ("long", "timestamp-millis"): pa.timestamp("ms"),
    ("long", "timestamp-micros"): pa.timestamp("us"),
    ("long", "timestamp-nanos"): pa.timestamp("ns"),
    ("long", "local-timestamp-millis"): pa.timestamp("ms"),
    ("long", "local-timestamp-micros"): pa.timestamp("us"),
    ("long", "local-timestamp-nanos"): pa.timestamp("ns"),
}
DURATION = pa.struct([(unit, pa.int64()) for unit in ("months", "days", "milliseconds")])


class Reading(NamedTuple):
    """How the values of one Avro schema get into Arrow."""

    # The schema by which fastavro decodes them.
    schema: Any
    type: pa.DataType
    # What Arrow needs done to a value that is not null.
    change: Callable[[Any], Any] | None = None

    def changed(self, value: Any) -> Any:
        return self.change(value) if self.change and value is not None else value


def convert(content: bytes, path: Path) -> int:
    """Returns the number of columns."""
    try:
        blocks = fastavro.block_reader(io.BytesIO(content))
        schema = json.loads(blocks.metadata["avro.schema"])
        if not (isinstance(schema, dict) and schema["type"] == "record"):
            schema = {"type": "record", "name": "_", "fields": [{"name": "value", "type": schema}]}
        reading = Schemas().reading(schema)
        records = _records(blocks, reading)
        with pq.ParquetWriter(
            path, pa.schema(reading.type), compression="none", use_dictionary=False
        ) as writer:
            while batch := list(itertools.islice(records, BATCH_ROWS)):
                writer.write_batch(pa.RecordBatch.from_struct_array(pa.array(batch, reading.type)))
    # Damaged bytes raise errors of any kind, in the codecs too, whose words may quote a row.
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            raise
        cause = type(error).__name__
        raise Unreadable(f"is cut short or damaged, or is no Avro file ({cause}).") from None
    return int(reading.type.num_fields)


def _records(blocks: fastavro.block_reader, reading: Reading) -> Iterator[Any]:
    """A block holds its records as an array does, but for the count before and the 0 after them."""
    array = fastavro.parse_schema({"type": "array", "items": reading.schema})
    for block in blocks:
        encoded = io.BytesIO()
        fastavro.schemaless_writer(encoded, "long", block.num_records)
        encoded.write(block.bytes_.getvalue() + b"\0")  # type: ignore[attr-defined]
        encoded.seek(0)
        records: Any = fastavro.schemaless_reader(encoded, array, None)
        yield from map(reading.change, records) if reading.change else records


class Schemas:
    """Walks one file's schema, and remembers the types that it names."""

    def __init__(self) -> None:
        self._named: dict[str, Reading] = {}

    def reading(self, schema: Any, namespace: str = "") -> Reading:
        if isinstance(schema, list):
            return self._union(schema, namespace)
        if isinstance(schema, str):
            if schema in PRIMITIVES:
                return Reading(schema, PRIMITIVES[schema])
            named = self._named.get(f"{namespace}.{schema}") or self._named[schema]
            return named._replace(schema=schema)
        if schema["type"] not in ("record", "enum", "fixed"):
            return self._unnamed(schema, namespace)

        given, _, name = schema["name"].rpartition(".")
        namespace = given or schema.get("namespace", namespace) or ""
        name = f"{namespace}.{name}" if namespace else name
        # No column's type can hold itself, so inside a record that record is JSON.
        self._named[name] = Reading(name, pa.string(), _text)
        read = self._record if schema["type"] == "record" else self._unnamed
        self._named[name] = read(schema, namespace)
        return self._named[name]

    def _record(self, schema: dict[str, Any], namespace: str) -> Reading:
        fields = {each["name"]: self.reading(each["type"], namespace) for each in schema["fields"]}
        plain = schema | {"fields": [{"name": k, "type": v.schema} for k, v in fields.items()]}
        changing = {name: field for name, field in fields.items() if field.change}
        if not fields:
            return Reading(plain, pa.string(), _text)

        def change(record: dict[str, Any]) -> dict[str, Any]:
            return record | {name: field.changed(record[name]) for name, field in changing.items()}

        type = pa.struct([(name, field.type) for name, field in fields.items()])
        return Reading(plain, type, change if changing else None)

    def _union(self, schemas: list[Any], namespace: str) -> Reading:
        branches = [self.reading(each, namespace) for each in schemas]
        valued = [each for each in branches if each.type != pa.null()]
        if len(valued) > 1:
            return Reading(schemas, pa.string(), _text)
        return (valued or branches)[0]._replace(schema=[each.schema for each in branches])

    def _unnamed(self, schema: dict[str, Any], namespace: str) -> Reading:
        if schema["type"] == "array":
            item = self.reading(schema["items"], namespace)
            listed = (lambda items: list(map(item.changed, items))) if item.change else None
            return Reading(schema | {"items": item.schema}, pa.list_(item.type), listed)
        if schema["type"] == "map":
            value = self.reading(schema["values"], namespace)
            return Reading(
                schema | {"values": value.schema},
                pa.map_(pa.string(), value.type),
                lambda pairs: [(key, value.changed(each)) for key, each in pairs.items()],
            )
        return _logical(schema) or self._plain(schema, namespace)

    def _plain(self, schema: dict[str, Any], namespace: str) -> Reading:
        """Avro has a reader ignore a logical type that it does not know."""
        if schema["type"] in ("fixed", "enum"):
            return Reading(_without_logical_type(schema), PRIMITIVES[schema["type"]])
        return self.reading(schema["type"], namespace)


def _logical(schema: dict[str, Any]) -> Reading | None:
    kind, logical = str(schema["type"]), schema.get("logicalType")
    if (kind, logical) in TIMES:
        return Reading(kind, TIMES[kind, str(logical)])
    if logical == "decimal" and kind in ("bytes", "fixed"):
        if schema["precision"] > 38:
            return Reading(schema, pa.string(), "{:f}".format)
        return Reading(schema, pa.decimal128(schema["precision"], schema.get("scale", 0)))
    if logical == "uuid" and kind == "fixed":
        return Reading(schema, pa.string(), str)
    if logical == "duration" and kind == "fixed":
        return Reading(_without_logical_type(schema), DURATION, struct.Struct("<3I").unpack)
    return None


def _without_logical_type(schema: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in schema.items() if key != "logicalType"}


def _text(value: Any) -> str:
    """A value that has no one type: text as it is, and a number or a nested value as JSON."""
    if isinstance(value, bool | int | float | dict | list):
        return json.dumps(value, default=_text, ensure_ascii=False)
    return value.hex() if isinstance(value, bytes) else str(value)
