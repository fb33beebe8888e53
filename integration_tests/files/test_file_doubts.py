"""file_load: a file that could be misread gives the right rows, or a word about the cause."""

import gzip
import json
import os
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from harness.engines import NO_FILE_LOAD

pytestmark = pytest.mark.skip_on(*NO_FILE_LOAD, reason="it has no file_load")

TABLE = "name,amount\nAnn,1\nBob,2\n"
ROWS = [("Ann", "1"), ("Bob", "2")]
SETTLED = {
    "narrow_title.csv": "Account,Checking\nCurrency,EUR\n\n" + TABLE,
    "numbered_title.csv": "Account,12345\nCurrency,EUR\n,\n" + TABLE,
    "details_block.csv": "Account,Checking,Owner,Ann,\nCurrency,EUR,Bank,ING,\n,,,,\n"
    "name,amount,day,ref,note\nAnn,1,2024-01-01,a,b\nBob,2,2024-01-01,a,b\n",
    "blank_rows.csv": "name,amount\n\nAnn,1\n\nBob,2\n",
    "crlf_then_lf.csv": "name,amount\r\nAnn,1\r\nBob,2\n",
    "lf_then_crlf.csv": "Title\n\r\nname,amount\nAnn,1\r\nshort\r\nBob,2\r\n",
    "doubled_cr.csv": TABLE.replace("\n", "\r\r\n"),
    "UPPER.CSV.GZ": gzip.compress(TABLE.encode()),
}
# Each with what its warning holds, and the names that are loaded.
DOUBTED = {
    "blank_heading.csv": (
        "name,amount,,\nAnn,some,vip,call\nBob,much,,\nCy,little,,\n",
        "option names",
        ["Ann", "Bob", "Cy"],
    ),
    "blank_or_title.csv": ("name,amount\nAnn,a\n\nBob,b\nCy,c\n", "line 4", ["Ann", "Bob", "Cy"]),
    "full_title.csv": ("name,x\nAnn,y\nBob,1\nCy,2\n", "option skip", ["Ann", "Bob", "Cy"]),
    "close_title.csv": ("Staff\nname,amount,note\nAnn,a,b\n", "line 1 might be", ["Ann"]),
    "latin.csv": ("name,amount\r\nZoë,1\n".encode("latin-1"), "option encoding", ["Zoë"]),
    "total.csv": (TABLE + "Total,3\n", "looks like a total", ["Ann", "Bob", "Total"]),
}


def test_headers_and_line_ends(project, landing):
    landing.model("m", "*", format="csv")
    for name, content in SETTLED.items():
        landing.put(f"m/{name}", content)
    for name, (content, _, _) in DOUBTED.items():
        landing.put(f"m/{name}", content)
    landing.put("m/quoted_ends.csv", 'name,amount\n"A\r\nB\nC",1\r\n"Total, Paris",2\n')
    landing.put("m/three_ends.csv", "name,amount\r\nAnn,1\rBob,2\n")
    run = project.run("run", "-s", "m")["m"]

    found = landing.rows_by_file("m", "name, amount")
    assert {name: found[name] for name in SETTLED} == dict.fromkeys(SETTLED, ROWS)
    assert found["quoted_ends.csv"] == [("A\r\nB\nC", "1"), ("Total, Paris", "2")]
    bad = [("lf_then_crlf.csv", 5, "it has fewer than 2 values")]
    if project.target == "spark":
        bad.append(("three_ends.csv", 2, "it has more than 2 values"))
    else:
        assert found["three_ends.csv"] == ROWS
    assert landing.bad_lines("m") == bad
    assert project.rows("m", "max(column_3), max(column_4)") == [("vip", "call")]
    doubts = [warning for warning in run.warnings if "the option " in warning]
    assert len(doubts) == len(DOUBTED), doubts
    for name, (_, told, names) in DOUBTED.items():
        assert [row[0] for row in found[name]] == names
        assert any(name in warning and told in warning for warning in doubts), name


def test_values(project, landing):
    types = {"amount": "decimal(12, 3)", "seen": "timestamp", "day": "date"}
    landing.model("m", options={"types": types, "total_rows": "quarantine"})
    landing.put("m/unclear.csv", "id;amount\n1;1.200\n2;950\n")
    landing.put("m/tabs.csv", "id\tamount\n1\t15.000\n")
    landing.put("m/comma_shown.csv", "id;amount\n1;1.200\n2;0,5\n")
    landing.put("m/point_shown.csv", "id;amount\n1;1.200\n2;0.5\n")
    landing.put("m/commas.csv", "id,amount\n1,1.200\nGrand total:,1.200\n")
    times = {
        "2024-03-01 1:05 PM": datetime(2024, 3, 1, 13, 5),
        "2024-03-01 9:30:00\u202fam": datetime(2024, 3, 1, 9, 30),
        "2024-03-01 12:00:01.5 AM": datetime(2024, 3, 1, 0, 0, 1, 500000),
        "1 Mar 2024 12:10 p.m.": datetime(2024, 3, 1, 12, 10),
        "2024-03-01 01:05PM +01:00": datetime(2024, 3, 1, 12, 5),
    }
    lines = [f"{number},{time},2024-03-01 12:00 AM" for number, time in enumerate(times)]
    lines += ["8,2024-03-01 13:05 AM,", "9,,2024-03-01 12:00 PM"]
    landing.put("m/times.csv", "\n".join(["id,seen,day", *lines]))
    project.run("run", "-s", "m")

    assert landing.rows_by_file("m", "seen, day")["times.csv"] == sorted(
        (time, date(2024, 3, 1)) for time in times.values()
    )
    assert landing.rows_by_file("m", "amount") == {
        "unclear.csv": [(950,)],
        "tabs.csv": [(15,)],
        "comma_shown.csv": [(Decimal("0.5"),), (1200,)],
        "point_shown.csv": [(Decimal("0.5"),), (Decimal("1.2"),)],
        "commas.csv": [(Decimal("1.2"),)],
        "times.csv": [(None,)] * 5,
    }
    causes = {
        ("commas.csv", 3): "looks like a total",
        ("times.csv", 7): "13:05 AM",
        ("times.csv", 8): "12:00 PM",
        ("unclear.csv", 2): "decimal_separator",
    }
    bad = {(file, line): reason for file, line, reason in landing.bad_lines("m")}
    assert list(bad) == list(causes)
    assert all(cause in bad[place] for place, cause in causes.items()), bad


def test_records(project, landing):
    def page(*ids):
        return {"result": {"the items": [{"id": id} for id in ids]}, "next": None}

    options = {"records": "result.the items", "max_line_size": 200}
    landing.model("m", "*.json*", options=options)
    landing.put("m/long.json", json.dumps(page(*range(100, 200))))
    landing.put("m/pretty.json", json.dumps(page(1, 2), indent=2))
    landing.put("m/packed.json.gz", gzip.compress(json.dumps(page(3)).encode()))
    landing.put("m/empty.json", json.dumps(page()))
    pages = [page(4, 5), {"error": "slow down"}, page(6)]
    landing.put("m/pages.jsonl", "\n".join(map(json.dumps, pages)))
    landing.model("hinted", "*.json")
    landing.put("hinted/a.json", '{"data":[{"id":1},{"id":2}],"next":null}')
    run = project.run("run", "-s", "m", "hinted")

    assert sorted(int(id) for (id,) in project.rows("m", "id")) == [*range(1, 7), *range(100, 200)]
    [(file, _, reason)] = landing.bad_lines("m")
    assert (file, "the option records" in reason) == ("pages.jsonl", True)
    assert run["hinted"].warned('"data" holds an array of objects')
    assert len(project.rows("hinted")) == 1


def test_an_error_page_is_refused(project, landing):
    landing.model("m")
    landing.put("m/a_tickers.csv", "<TITLE>,<DATE>\nx,1\n")
    landing.put("m/page.csv", "\n<!DOCTYPE html>\n<html>\n<body>Session expired</body>\n</html>\n")
    assert "page.csv is an HTML" in project.run("run", "-s", "m", ok=False)["m"].message


def test_odd_names(project, landing):
    landing.model("m", "*.log")
    for name in ("a\\b", os.fsdecode(b"caf\xe9"), "it's"):
        landing.put(f"m/{name}.log", "x\n")
    run = project.run("run", "-s", "m")["m"]
    # DuckDB 2 lists no name with a backslash.
    hidden = project.target != "spark" and not duckdb.__version__.startswith("1.")
    names = [Path(file).name for (file,) in project.rows("m", "_ingest_file")]
    assert names == ["it's.log"] if hidden else names == ["a\\b.log", "it's.log"]
    assert project.target == "spark" or run.warned("caf\\xE9.log is not loaded")


@pytest.mark.only("duckdb", reason="only that environment has none of the extensions")
def test_a_missing_extension_is_named(project, landing):
    globs = {"encodings": "*.csv", "excel": "*.xlsx", "avro": "*.avro"}
    for name, glob in globs.items():
        landing.model(name, glob, options={"encoding": "shift_jis"} if "csv" in glob else {})
        landing.put(f"{name}/a{glob[1:]}", "id\n1\n")
    landing.model("latin", options={"encoding": "latin-1"})
    landing.put("latin/euro.csv", "id\n€\n".encode("cp1252"))
    run = project.run(ok=False)
    for name in globs:
        assert f"`extensions: [{name}]`" in run[name].message
    assert "euro.csv cannot be read" in run["latin"].message


@pytest.mark.only("duckdb", reason="a setting of DuckDB")
def test_lines_are_numbered_without_insertion_order(project, landing):
    landing.model("m", options={"types": {"id": "int"}})
    for name in "ab":
        landing.put(f"m/{name}.csv", "id,v\n1,a\n2\nx,b\n")
    project.sql("set global preserve_insertion_order = false")
    project.run("run", "-s", "m")
    assert [line for _, line, _ in landing.bad_lines("m")] == [3, 4, 3, 4]
