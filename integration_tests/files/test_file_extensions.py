"""file_load through what an engine must be given first: other encodings, workbooks and Avro."""

import gzip
from datetime import date, datetime
from decimal import Decimal
from importlib.resources import files

import duckdb
import pytest

from harness.workbooks import workbook

pytestmark = pytest.mark.quick_on("ducklake")

with_extensions = pytest.mark.only("ducklake", reason="only that environment has the extensions")


def install(project, name):
    wheel = files(f"duckdb_extension_{name}") / "extensions" / f"v{duckdb.__version__}"
    project.sql(f"install '{wheel / name}.duckdb_extension'")
    project.set_profile(extra={"extensions": [name]})


@pytest.mark.only("ducklake", "spark", "iceberg", reason="only that environment has the extensions")
def test_encodings(project, landing):
    western, eastern = "Café € ~\\", "表ソ名前"
    landing.model("western", "*.csv*", options={"encoding": "windows-1252"})
    landing.put("western/a.csv", f"Title €\n\nid;name\n1;{western}\r\n".encode("cp1252"))
    landing.put("western/B.csv.GZ", gzip.compress(f"id,name\n2,{western}\n".encode("cp1252")))
    landing.model("eastern", "*.jsonl", options={"encoding": "Shift_JIS"})
    landing.put("eastern/a.jsonl", f'{{"name": "{eastern}"}}\n'.encode("shift_jis") + b"\xff\xfe\n")
    if project.target == "spark":
        message = project.run("run", "-s", "eastern", ok=False)["eastern"].message
        assert "spark.sql.legacy.javaCharsets" in message
        for setting in ("javaCharsets", "codingErrorAction"):
            project.sql(f"set spark.sql.legacy.{setting} = true", native=True)
    else:
        install(project, "encodings")
    try:
        run = project.run("run", "-s", "western", "eastern")
    finally:
        for setting in ("javaCharsets", "codingErrorAction") * (project.target == "spark"):
            project.sql(f"reset spark.sql.legacy.{setting}", native=True)
    assert project.rows("western", "id, name") == [("1", western), ("2", western)]
    assert run["western"].warnings == []
    assert project.rows("eastern", "name") == [(eastern,)]
    [(_, line, reason)] = landing.bad_lines("eastern")
    assert (line, "not valid Shift_JIS" in reason) == (2, True)


@with_extensions
def test_workbooks(project, landing):
    install(project, "excel")
    day, time = date(2024, 3, 1), datetime(2024, 3, 1, 10, 5)
    orders = [
        ["Orders"],
        [],
        ["Order ID", "amount", "day", "seen"],
        ["007", 1234.56, day, time],
        [],
        [8, 0.1 + 0.2],
        [9, "n/a"],
        ["Total", 1234.86],
    ]
    options = {"sheet": "Orders", "types": {"amount": "decimal(10, 2)"}, "total_rows": "quarantine"}
    landing.model("m", "*.xlsx", options=options)
    landing.put("m/a [1].xlsx", workbook(Notes=[["x"]], Orders=orders))
    landing.put("m/b.xlsx", workbook(Orders=[["order id", "day"], [1, day]]))
    landing.put("m/empty.xlsx", workbook(Orders=[]))
    landing.put("m/~$b.xlsx", "a lock")
    landing.model("first", "*.xlsx", options={"types": {"day": "date"}})
    rows = [["id", "day"], *[[1]] * 60, [2, day], [3, None, "beside"]]
    landing.put("first/a.xlsx", workbook(One=rows, Two=[["x"], [1]]))
    landing.model("lacking", "*.xlsx", options={"sheet": "Orders"})
    landing.put("lacking/a.xlsx", workbook(Notes=[["x"]]))
    landing.model("damaged", "*.xlsx")
    landing.put("damaged/b.xlsx", workbook(Notes=[["x"]])[:300])
    run = project.run(ok=False)

    assert project.rows("m", "order_id, amount, day, seen") == [
        ("007", Decimal("1234.56"), "2024-03-01", "2024-03-01 10:05:00"),
        ("1", None, "2024-03-01", None),
        ("8", Decimal("0.3"), None, None),
    ]
    assert [line for _, line, _ in landing.bad_lines("m")] == [7, 8]
    assert run["m"].warned("empty.xlsx gives no rows")
    assert project.rows("first", "count(*), max(day)") == [(61, day)]
    assert landing.bad_lines("first") == [("a.xlsx", 63, "it has more than 2 values")]
    assert 'a.xlsx cannot be read: Sheet "Orders" not found' in run["lacking"].message
    assert "b.xlsx is cut short" in run["damaged"].message


@with_extensions
def test_avro(project, landing):
    def put(path, select):
        file = landing.put(path, "")
        project.sql(f"load avro; copy ({select}) to '{file}' (format avro)")
        return file.read_bytes()

    install(project, "avro")
    landing.model("m", "**/*.avro")
    put("m/shop=1/a.avro", "select 1 as id, date '2024-03-01' as day")
    put("m/shop=2/b.avro", "select 9007199254740993 as ID")
    put("m/shop=2/empty.avro", "select 1 as id where false")
    landing.model("cut", "*.avro")
    landing.put("cut/a.avro", put("cut/a.avro", "select range as id from range(9000)")[:-999])
    run = project.run(ok=False)
    assert project.rows("m", "id, day, shop") == [
        (1, date(2024, 3, 1), "1"),
        (9007199254740993, None, "2"),
    ]
    assert "a.avro is cut short" in run["cut"].message
