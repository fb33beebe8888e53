"""file_load: files as people save them give the clean rows, or a message that names the cause."""

import gzip
import json
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pytest

from harness.engines import NO_FILE_LOAD

pytestmark = pytest.mark.skip_on(*NO_FILE_LOAD, reason="it has no file_load")
on_duckdb = pytest.mark.skip_on("spark", reason="each model takes Spark many seconds")

TYPES = {"amount": "decimal(10, 2)", "day": "date"}
CLEAN = "id,zip code,name,amount,day\n9007199254740993,00501,Café,1234.50,2024-03-01\n"
ROW = ("9007199254740993", "00501", "Café", Decimal("1234.50"), date(2024, 3, 1))
HEADER, LINE = CLEAN.splitlines()
SEMICOLONS = CLEAN.replace(",", ";")

CSV = {
    "clean.csv": CLEAN,
    "gzip.csv.gz": gzip.compress(CLEAN.encode()),
    "bom_crlf.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "decimal_comma.csv": SEMICOLONS.replace("1234.50", "1.234,50"),
    "title.csv": "Orders, March\n\n" + CLEAN,
    "empty_rows.csv": f"{HEADER}\n\n,,,,\n{LINE}\n  \n\n",
    "reordered.csv": f"Day,AMOUNT, Name ,Zip Code,ID,z\n1 Mar 2024,1234.5,Café,00501,{ROW[0]},x",
    "trailing_separator.csv": CLEAN.replace("\n", ",\n"),
}
MORE_CSV = {
    "cr.csv": CLEAN.replace("\n", "\r"),
    "utf_16.csv": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "pipes.csv": CLEAN.replace(",", "|"),
    "padded_title.csv": "sep=;\nOrders;;;;\nExported;2024-03-02;;;\n;;;;\n" + SEMICOLONS,
    "quoted.csv": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "spaced.csv": CLEAN.replace(",", ", "),
    "thousands.csv": CLEAN.replace("1234.50", '"1,234.50"').replace("2024-03-01", "2024/3/1"),
    "exponent.csv": CLEAN.replace("1234.50", "1.23450E+03").replace("-01", "-01 00:00:00"),
}
BAD_CSV = [
    "Title",
    "",
    HEADER,
    '1,,"two',
    'lines",1,',
    "",
    "2,short",
    "3,,,1,,one too many",
    "4,,,12.755,",
    "5,,,1,01/02/03",
    "6,,,1,2024-02-30",
    "7,,,1,2024-03-01 10:00",
    HEADER,
    "8,,,1,",
]
BAD_LINES = {
    7: "it has fewer than 5 values",
    8: "it has more than 5 values",
    9: 'amount is "12.755", not decimal(10,2)',
    10: 'day is "01/02/03", not date (unless the year comes first, say which is the day',
    11: 'day is "2024-02-30"',
    12: 'day is "2024-03-01 10:00"',
    13: "it repeats the header",
}

RECORD = (
    '{"id": 9007199254740993, "Zip Code": "00501", "name": "Café", "amount": 1234.5,'
    ' "day": "2024-03-01"}'
)
JSON = {
    "lines.jsonl": RECORD + "\n",
    "gzip.jsonl.gz": gzip.compress(RECORD.encode()),
    "bom_crlf.jsonl": "\ufeff" + RECORD.replace("name", "NAME") + "\r\n\r\n",
    "array.json": f"[{RECORD}]",
    "pretty_array.json": "\ufeff" + json.dumps([json.loads(RECORD)], indent=2),
    "pretty_object.json": json.dumps(json.loads(RECORD), indent=2),
}


def parquet(landing, path, select):
    file = landing.put(path, "")
    with duckdb.connect() as connection:
        connection.sql(select).write_parquet(str(file))
    return landing.put(path, file.read_bytes())


def test_csv(project, landing):
    spark = project.target == "spark"
    files = {name: CSV[name] for name in list(CSV)[1:]} if spark else CSV | MORE_CSV
    landing.model("m", "*.csv*", options={"types": TYPES})
    for name, content in files.items():
        landing.put(f"m/{name}", content)
    landing.put("m/bad.csv", "\r\n".join(BAD_CSV).replace("two\r", "two"))
    landing.put("m/empty.csv", "")
    landing.put("m/header_only.csv", HEADER)
    assert project.run("run", "-s", "m")["m"].warned("bad.csv, line 7: it has fewer than 5 values")

    found = landing.rows_by_file("m", "id, zip_code, name, amount, day")
    assert [(row[0], row[2]) for row in found.pop("bad.csv")] == [("1", "two\nlines"), ("8", None)]
    assert found == {name: [ROW] for name in files}
    bad = {line: reason for _, line, reason in landing.bad_lines("m")}
    assert list(bad) == list(BAD_LINES)
    assert all(bad[line].startswith(reason) for line, reason in BAD_LINES.items()), bad
    assert (7, "2,short") in project.rows("m__quarantine", "_ingest_line, _ingest_text")


def test_json(project, landing):
    files = JSON | (
        {} if project.target == "spark" else {"utf_16.json": f"[\n{RECORD}]".encode("utf-16")}
    )
    landing.model("m", "*.json*", options={"types": TYPES | {"seen": "timestamp"}})
    for name, content in files.items():
        landing.put(f"m/{name}", content)
    lines = [
        '{"id": 0.12345678901234567890123, "name": {"a": [1]}, "seen": "2024-03-01T10:00+0530"}',
        "",
        '{"id": "cut',
        "[1]",
        '{"id": 1, "id": 2}',
        '{"name": "a", "NAME": "b"}',
        '{"amount": "n/a"}',
        '{"id": 1} and more',
    ]
    landing.put("m/odd.jsonl", "\n".join(lines))
    project.set_profile(time_zone="America/New_York")
    project.run("run", "-s", "m")

    found = landing.rows_by_file("m", "id, zip_code, name, amount, day")
    [(exact, _, nested, _, _)] = found.pop("odd.jsonl")
    assert (exact, json.loads(nested)) == ("0.12345678901234567890123", {"a": [1]})
    assert project.rows("m", "max(seen)") == [(datetime(2024, 3, 1, 4, 30),)]
    assert found == {name: [ROW] for name in files}
    assert [(line, reason.split(",")[0]) for _, line, reason in landing.bad_lines("m")] == [
        (3, "it is not valid JSON"),
        (4, "it is not a JSON object"),
        (5, "it has a key twice"),
        (6, "it has several keys for the column name"),
        (7, 'amount is "n/a"'),
        (8, "it is not valid JSON"),
    ]


def test_parquet_with_partitions_and_markers(project, landing):
    def run():
        return project.run("run", "-s", "m")["m"].message

    landing.model("m", "**/*.parquet", require_marker="_SUCCESS")
    assert "none at" in run()
    parquet(landing, "m/shop=007/a.parquet", "select 1 as id, 'a' as v")
    parquet(landing, "m/shop=a%2Fb+c/b {1}.parquet", "select 'b' as V, 9007199254740993 as ID")
    parquet(landing, "m/shop=__HIVE_DEFAULT_PARTITION__/c.parquet", "select 3 as id, 'c' as v")
    for folder in ("007", "a%2Fb+c"):
        landing.put(f"m/shop={folder}/_SUCCESS", "")
    assert run() == "FILES +2 -0 from 2 files, 1 waiting for _SUCCESS"

    parquet(landing, "m/shop=007/a.parquet", "select 2 as id, 'a' as v")
    landing.scramble("m/shop=a%2Fb+c/b {1}.parquet")
    landing.put("m/shop=__HIVE_DEFAULT_PARTITION__/_SUCCESS", "")
    assert run() == "FILES +2 -1 from 2 files"
    assert project.rows("m", "id, v, shop") == [
        (2, "a", "007"),
        (3, "c", None),
        (9007199254740993, "b", "a/b+c"),
    ]


def test_lines(project, landing):
    landing.model("m", "*.log")
    landing.put("m/a.log", 'a,"b\r\n\r\n c\0d\rprogress\r\n')
    landing.put("m/b.log", "é\n".encode() + b"caf\xe9\nlast")
    project.run("run", "-s", "m")
    messages = {" c\0d", 'a,"b', "progress", "é", "last"}
    assert sorted(project.rows("m", "message")) == sorted((message,) for message in messages)
    [(file, line, reason)] = landing.bad_lines("m")
    assert (file, line) == ("b.log", 2)
    assert "not valid UTF-8" in reason


@pytest.mark.only("duckdb", reason="does not depend on the engine")
def test_options(project, landing):
    columns = {"n": "int", "at": "timestamptz"}
    options = {"header": False, "columns": columns, "delim": "::", "skip": 1, "nullstr": "-"}
    options |= {"decimal_separator": ",", "timestampformat": "%m/%d/%Y %H:%M"}
    landing.model("m", options=options)
    landing.put("m/a.csv", "x\n1.200::02/01/2024 10:00\n-::-\n12,75::-\n1::02/01/24 10:00\n")
    landing.model("guessed", options={"types": {"file": "bigint"}})
    landing.model("unquoted", options={"quote": ""})
    landing.put("unquoted/a.csv", '"Title\na,b\n"x,y\nu,v\n')
    landing.put("guessed/a.csv", 'file\n"1,200"\n1.200\n1E+15\n\n1 200\n7\n')
    project.set_profile(time_zone="Asia/Tokyo")
    project.run()
    assert project.rows("m", 'n, cast("at" as varchar)') == [(1200, "2024-02-01 10:00:00+00")]
    assert [line for _, line, _ in landing.bad_lines("m")] == [4, 5]
    assert project.rows("unquoted", "a, b") == [('"x', "y"), ("u", "v")]
    assert project.rows("guessed", "file") == [(7,), (1200,)]
    assert [line for _, line, _ in landing.bad_lines("guessed")] == [2, 3, 4]


@on_duckdb
def test_line_breaks_in_values_do_not_move_the_header(project, landing):
    landing.model("m")
    landing.put("m/a.csv", 'name,note\nann,"a|b\nc|d\n\ne|f\ng|h"\n')
    landing.put("m/b.csv", 'Title\nname,note,z\nbob,"a\nb",x\ncy,"c ""d""\n",y\n')
    landing.put("m/c.csv", 'name,note\n"di",5" pipe\n"ed",6" pipe\n')
    project.run()
    assert project.rows("m", "name, note, z") == [
        ("ann", "a|b\nc|d\n\ne|f\ng|h", None),
        ("bob", "a\nb", "x"),
        ("cy", 'c "d"\n', "y"),
        ("di", '5" pipe', None),
        ("ed", '6" pipe', None),
    ]


@pytest.mark.only("duckdb", reason="does not depend on the engine")
def test_a_declared_type_changes_no_value(project, landing):
    landing.model("m", options={"types": {"day": "date", "seen": "timestamp(0)", "n": "double"}})
    landing.model("listed", "*.jsonl", options={"types": {"ids": "int[]"}})
    landing.put("listed/a.jsonl", '{"ids": [1, null]}\n{"ids": [1.5]}')
    good = "2024-03-01T00:00:00.0+00:00,2024-03-01 23:59:59.000,0e5"
    bad = ["2024-03-01T00:00:00+0500,,", "2024-03-01T00:00+05,,", "2024-03-01 00:00:00.5,,"]
    bad += [",2024-03-01 23:59:59.7,", ",,1e999", ",,-1e-999", ",,9007199254740993"]
    landing.put("m/a.csv", "\n".join(["day,seen,n", good, *bad]))
    project.run()
    expected = (date(2024, 3, 1), datetime(2024, 3, 1, 23, 59, 59), 0)
    assert project.rows("m", "day, seen, n") == [expected]
    assert len(landing.bad_lines("m")) == len(bad)
    assert project.rows("listed", "ids") == [([1, None],)]
    assert [line for _, line, _ in landing.bad_lines("listed")] == [2]


@on_duckdb
def test_a_nested_field_without_a_type_gets_one_from_a_later_file(project, landing):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")

    def put(name, **row):
        pq.write_table(pa.Table.from_pylist([row]), landing.put(f"m/{name}.parquet", ""))
        landing.put(f"m/{name}.parquet", (landing.root / f"m/{name}.parquet").read_bytes())
        project.run()

    landing.model("m", "*.parquet")
    put("a", id=1, s={"a": 1, "b": None, "c": {"d": None}}, note=None)
    put("b", id=2, s={"a": 2, "b": "x", "c": {"d": 0.5}}, note="y")
    put("c", id=3, s={"a": None, "b": None, "c": None}, note=None)
    assert project.rows("m", "id, s.a, s.b, s.c.d, note") == [
        (1, 1, None, None, None),
        (2, 2, "x", 0.5, "y"),
        (3, None, None, None, None),
    ]


@on_duckdb
def test_unreadable_files_are_named(project, landing):
    long_line = CLEAN + "x" * 2_000_001 + "\n"
    numbers = "id\n" + "".join(f"{number * 7919}\n" for number in range(5000))
    cases = {
        "bad.csv.gz": (gzip.compress(numbers.encode())[:5000], ""),
        "long.csv": (long_line, "more than 2000000 bytes (line 3)"),
        "endless.log": ("x" * 40_000_000, "more than 2000000 bytes"),
        "latin.csv": (CLEAN.encode("latin-1"), "not valid UTF-8 (line 2)"),
        "runaway.csv": ('a,b\n1,2\n3,"x\n' + "4,5678901234\n" * 200_000, "a quote on line 3"),
        "spoilt.csv.gz": (gzip.compress(numbers.encode())[:-3000] + b"\xff" * 3000, ""),
        "plain.csv.gz": (CLEAN, "not a GZIP"),
        "junk.parquet": (b"PAR1" + b"\xff" * 52 + b"\x34\0\0\0PAR1", "cannot be read"),
        "years.csv": ("country,2022,2023\nFR,1,2\nDE,3,4\n", "header: true"),
        "big_endian.csv": (("\ufeff" + CLEAN).encode("utf-16-be"), "big-endian"),
        "workbook.csv": (b"PK\3\4\x14\0\6\0\xff\n", "a zip archive"),
        "headless.csv": (LINE, "looks like data"),
        "short_header.csv": ("name,city\nann,paris,x\nbob,rome,y\n", "either line 1 or line 2"),
        "late_header.csv": ("\n" * 60 + CLEAN, "no header in its first 50 lines"),
        "euro.csv": ("Title\nname,€\na,b\nc,d\n".encode("cp1252"), "not valid UTF-8"),
        "twice.csv": ("id,ID\n1,2\n", "two columns of one name"),
        "cut.json": (f"[{RECORD},\n{RECORD[:30]}", "JSON"),
    }
    for number, (name, (content, _)) in enumerate(cases.items()):
        landing.model(f"m{number}", "*." + name.partition(".")[2])
        landing.put(f"m{number}/{name}", content)
    landing.model("clash", "*.parquet")
    parquet(landing, "clash/a.parquet", "select 9007199254740993 as id")
    parquet(landing, "clash/b.parquet", "select 0.5::double as id")
    run = project.run(ok=False)
    for number, (name, (_, cause)) in enumerate(cases.items()):
        message = run[f"m{number}"].message
        assert name in message, message
        assert cause in message, message
    assert "b.parquet" in run["clash"].message
    assert not [name for name in project.relations() if name.startswith(("m", "clash"))]


@on_duckdb
def test_an_unreadable_file_can_be_excluded_and_loads_once_mended(project, landing):
    def run(ok=True, **arguments):
        landing.model("m", "*.parquet", **arguments)
        return project.run("run", "-s", "m", ok=ok)["m"]

    whole = parquet(landing, "m/b.parquet", "select 2 as id").read_bytes()
    parquet(landing, "m/a.parquet", "select 1 as id, 'earlier' as _ingest_file")
    landing.put("m/b.parquet", whole[:-10])
    assert "b.parquet" in run(ok=False).message
    # DuckDB does not say which file has a damaged page.
    landing.put("m/b.parquet", whole[:4] + b"\xff" * 12 + whole[16:])
    assert [line for line in run(ok=False).logs if "checking" in line][-1].endswith("b.parquet")

    run(exclude="b.*")
    assert project.rows("m", "id, _source_ingest_file") == [(1, "earlier")]
    landing.put("m/b.parquet", whole)
    run()
    assert project.rows("m", "id") == [(1,), (2,)]


@pytest.mark.only("spark", "iceberg", reason="DuckDB has a longer list")
def test_spark_names_unreadable_files(project, landing):
    names = ["cut.csv.gz", "junk.parquet", "book.xlsx"]
    for number, name in enumerate(names):
        landing.model(f"m{number}", "*." + name.partition(".")[2])
        landing.put(f"m{number}/{name}", gzip.compress(CLEAN.encode())[:-20])
    run = project.run("run", "-s", "m0", "m1", "m2", ok=False)
    assert "cut.csv.gz" in run["m0"].message
    assert "junk.parquet" in run["m1"].message
    assert "xlsx is read on DuckDB only" in run["m2"].message
