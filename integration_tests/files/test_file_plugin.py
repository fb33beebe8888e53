"""file_load on workbooks and Avro files, which the plugin reads."""

import io
import struct
import tempfile
from datetime import date, datetime, time
from decimal import Decimal
from uuid import UUID

import pytest

from harness.workbooks import workbook

fastavro = pytest.importorskip("fastavro", reason="the extra `files` is not installed")

pytestmark = [
    pytest.mark.only("duckdb", "ducklake", reason="the plugin is dbt-duckdb's"),
    pytest.mark.skip_on("dbt2", reason="it runs no plugins"),
]


def avro(types, rows, codec="null"):
    fields = [{"name": name, "type": type} for name, type in types.items()]
    schema = {"type": "record", "name": "Row", "namespace": "shop", "fields": fields}
    content = io.BytesIO()
    fastavro.writer(content, schema, rows, codec=codec)
    return content.getvalue()


def logical(type, meaning, **more):
    return {"type": type, "logicalType": meaning, **more}


def test_workbooks(project, landing, tmp_path_factory, monkeypatch):
    temporary = tmp_path_factory.mktemp("plugin")
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    day, seen = date(2024, 3, 1), datetime(2024, 3, 1, 10, 5)
    orders = [
        ["Orders"],
        [],
        ["Order ID", "amount", "day", "seen"],
        ["007", 1234.56, day, seen],
        [],
        [8, 0.1 + 0.2],
        [9, "n/a"],
        [12345678901234567, 1],
        ["Total", 1234.86],
    ]
    landing.model("m", "*.xlsx", options={"sheet": "Orders", "types": {"amount": "decimal(10, 2)"}})
    landing.put("m/a [1].xlsx", workbook(Notes=[["x"]], Orders=orders))
    landing.put("m/b.xlsx", workbook(Orders=[["order id", "day"], [0.00001, day]]))
    landing.put("m/empty.xlsx", workbook(Orders=[]))
    landing.put("m/~$b.xlsx", "a lock")
    # The options are for what was typed as text, and would misread these cells.
    options = {"types": {"day": "date", "kg": "double"}, "decimal_separator": ","}
    landing.model("first", "*.xlsx", options=options | {"dateformat": "%Y-%d-%m"})
    rows = [
        ["day", "kg"],
        *[[day, 1.125]] * 60,
        ["2024-01-03", "1,125"],
        [day, 1, *[None] * 20, "x"],
    ]
    landing.put("first/a.xlsx", workbook(Blank=[], One=rows, Two=[["x"], [1]]))
    landing.model("lacking", "*.xlsx", options={"sheet": "Orders"})
    landing.put("lacking/a.xlsx", workbook(Notes=[["x"]]))
    landing.model("damaged", "*.xlsx")
    landing.put("damaged/a.xlsx", workbook(Notes=[["x"]]))
    landing.put("damaged/b.xlsx", workbook(Notes=[["x"]])[:300])
    landing.model("noted", "*.xlsx")
    landing.put("noted/a.xlsx", workbook(Notes=[["Read me"], ["first"]], Orders=orders))
    landing.model("blank", "*.xlsx")
    landing.put("blank/a.xlsx", workbook(Notes=[]))
    landing.use_plugin()
    run = project.run(ok=False)

    assert project.rows("m", "order_id, amount, day, seen") == [
        ("0.00001", None, "2024-03-01", None),
        ("007", Decimal("1234.56"), "2024-03-01", "2024-03-01 10:05:00"),
        ("8", Decimal("0.3"), None, None),
    ]
    assert [line for _, line, _ in landing.bad_lines("m")] == [7, 8, 9]
    assert run["m"].warned("empty.xlsx gives no rows")
    assert run["blank"].warned("a.xlsx gives no rows")
    assert project.rows("first", "day, kg") == [(day, 1.125)] * 61
    assert landing.bad_lines("first") == [("a.xlsx", 63, "it has more than 2 values")]
    assert 'a.xlsx has no sheet "Orders"' in run["lacking"].message
    assert 'sheet "Notes" or "Orders"' in run["noted"].message
    assert "b.xlsx is cut short" in run["damaged"].message
    assert not list(temporary.rglob("*.parquet"))

    landing.put("m/b.xlsx", workbook(Orders=[["order id"], [1]]))
    assert project.run("run", "-s", "m")["m"].message == "FILES +1 -1 from 1 file"


def test_avro_types(project, landing):
    id = UUID(int=7)
    node = {
        "type": "record",
        "name": "Node",
        "fields": [{"name": "next", "type": ["null", "Node"]}],
    }
    price = logical("fixed", "decimal", name="Price", size=4, precision=6, scale=2)
    # Each with its type, the value that is written, and that in the table.
    columns = {
        "day": (logical("int", "date"), 19783, date(2024, 3, 1)),
        "clock": (logical("int", "time-millis"), 3_600_000, time(1)),
        "seen": (
            ["null", logical("long", "timestamp-millis")],
            1000,
            datetime(1970, 1, 1, 0, 0, 1),
        ),
        "wall": (logical("long", "local-timestamp-micros"), 1, datetime(1970, 1, 1, 0, 0, 0, 1)),
        "price": (price, Decimal("-0.49"), Decimal("-0.49")),
        "prices": ({"type": "array", "items": "Price"}, [Decimal("1.20")], [Decimal("1.2")]),
        "huge": (logical("bytes", "decimal", precision=50), Decimal("9" * 50), "9" * 50),
        "token": (logical("string", "uuid"), id, str(id)),
        "kind": ({"type": "enum", "name": "Kind", "symbols": ["A", "B"]}, "B", "B"),
        "tags": ({"type": "map", "values": ["null", "shop.Kind"]}, {"k": "A"}, {"k": "A"}),
        "either": (["null", "long", "string"], 5, "5"),
        "chain": (node, {"next": {"next": None}}, {"next": '{"next": null}'}),
        "raw": (logical("bytes", "unheard-of"), b"\xff", b"\xff"),
        "span": (
            logical("fixed", "duration", name="Span", size=12),
            struct.pack("<3I", 1, 2, 3),
            {"months": 1, "days": 2, "milliseconds": 3},
        ),
    }
    types = {name: type for name, (type, _, _) in columns.items()}
    row = {name: value for name, (_, value, _) in columns.items()}
    landing.model("m", "*.avro")
    codecs = ["null", "deflate", "snappy", "zstandard", "bzip2", "xz", "lz4"]
    for codec in codecs:
        landing.put(f"m/{codec}.avro", avro(types, [row], codec))
    landing.use_plugin()
    project.set_profile(time_zone="Asia/Tokyo")
    project.run()
    expected = tuple(stored for _, _, stored in columns.values())
    found = project.sql(f"select {', '.join(columns)} from {project.relation('m')}")
    assert found == [expected] * len(codecs)


def test_avro_files_of_several_schemas(project, landing):
    landing.model("m", "**/*.avro")
    landing.put("m/shop=1/a.avro", avro({"id": "int", "v": "null"}, [{"id": 1, "v": None}]))
    landing.put("m/shop=2/b.avro", avro({"ID": "long", "v": "int"}, [{"ID": 2**53 + 1, "v": 2}]))
    landing.put("m/shop=2/empty.avro", avro({"id": "int"}, []))
    landing.model("cut", "*.avro")
    landing.put("cut/a.avro", avro({"id": "int"}, [{"id": id} for id in range(9000)])[:-999])
    landing.use_plugin()
    run = project.run(ok=False)
    assert project.rows("m", "id, v, shop") == [(1, None, "1"), (2**53 + 1, 2, "2")]
    assert "a.avro is cut short" in run["cut"].message
