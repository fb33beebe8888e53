"""The feed readers on Google's reference implementation, whose numbers and JSON are exact."""

import base64
import json
from datetime import date, datetime
from decimal import Decimal

import pytest
import sqlglot

from feeds import test_debezium_decoding as shared

pytestmark = pytest.mark.only("bigquery")

# What JSON gives back for each family, as the value that the shared samples expect.
READERS = {
    Decimal: lambda value: Decimal(str(value)),
    int: int,
    float: float,
    date: date.fromisoformat,
    datetime: lambda text: datetime.fromisoformat(text).replace(tzinfo=None),
    bytes: base64.b64decode,
}


def decoded(project, messages, columns, **options) -> list[dict]:
    project.create_source("src", "arrival int, message varchar")
    listed = "".join(f", {name}={value!r}" for name, value in options.items())
    call = f"source('raw', 'src'), columns={columns!r}, key='id', keep=['arrival']{listed}"
    project.model("m", f"{{{{ dbt_ingest.debezium_changes({call}) }}}}")
    texts = [sqlglot.exp.convert(message).sql("bigquery") for message in messages]
    rows = f"(select * from unnest([{', '.join(texts)}]) as message with offset as arrival)"
    sql = project.compiled()["m"].replace(f"`local`.`{project.database.source_schema}`.`src`", rows)
    found = project.database.evaluate(
        f"select to_json_string(r) from ({sql}) as r order by arrival"
    )
    return [json.loads(row) for row in found]


def test_a_value_is_read_exactly_or_refused(project):
    messages = [shared.event(**{name: sent}) for name, sent, _ in shared.SAMPLES]
    rows = decoded(project, messages, {"id": "int"} | shared.TYPED)
    found, expected = [], []
    for (name, sent, value), row in zip(shared.SAMPLES, rows, strict=True):
        declared = shared.TYPED[name]
        read = json.dumps if declared == "jsonb" else READERS.get(type(value), lambda same: same)
        refusal = f'"{name}" cannot be read as {declared}'
        expected.append((declared, sent, refusal if value is shared.BAD else value))
        error = row["_error"] and row["_error"].partition(": ")[0]
        found.append((declared, sent, error or read(row[name])))
    assert [pair for pair in zip(found, expected, strict=True) if pair[0] != pair[1]] == []


def test_shapes_and_unreadable_messages(project):
    wide = shared.event(n=0).replace('"n": 0', '"n": 0.10000000000000000000001')
    unreadable = [*shared.UNREADABLE, (wide, '"n" cannot be read')]
    messages = [*shared.NO_ROWS, *shared.SHAPES, *(text for text, _ in unreadable)]
    columns = {"id": "int", "v": "text", "n": "numeric"}
    rows = decoded(project, messages, columns, table="t", placeholder="?")
    shapes = [(row["id"], row["v"], row["_operation"], row["_unchanged"]) for row in rows]
    assert shapes[: len(shared.SHAPES)] == list(shared.SHAPES.values())
    for (text, reason), row in zip(unreadable, rows[len(shared.SHAPES) :], strict=True):
        assert (row["_error"] or "").startswith(reason), text
