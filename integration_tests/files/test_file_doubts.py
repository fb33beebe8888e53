"""file_load: a file that could be misread gives the right rows, or a word about the cause."""

import gzip
import itertools
import json
import os
import re
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from random import Random
from unittest.mock import ANY

import pytest

from harness.engines import NO_FILE_LOAD

pytestmark = pytest.mark.skip_on(*NO_FILE_LOAD, reason="it has no file_load")
on_duckdb = pytest.mark.skip_on("spark", "iceberg", reason="each model takes Spark many seconds")

TABLE = "name,amount\nAnn,1\nBob,2\n"
ROWS = [("Ann", "1"), ("Bob", "2")]
SETTLED = {
    "title.csv": "Staff\nname,amount,note\nAnn,1,b\nBob,2,c\n",
    "details.csv": "Account:,Checking\nFrom,2024-01-01\nname,amount,day\nAnn,1,a\nBob,2,b\n",
    "title_of_two_lines.csv": '"Staff\nMarch"\n"Quoted" title\n' + TABLE,
    "blank_rows.csv": "name,amount\n\nAnn,1\n\nBob,2\n",
    "unnamed_index.csv": ",name,amount\n0,Ann,1\n1,Bob,2\n",
    "unnamed_note.csv": "name,amount,day,\nAnn,1,a,vip\nBob,2,b,\n",
    "crlf_then_lf.csv": "name,amount\r\nAnn,1\r\nBob,2\n",
    "lf_then_crlf.csv": "Title\n\nname,amount\nAnn,1\nshort\r\nBob,2\r\n",
    "total.csv": TABLE + "Total (2 people),3 EUR\n",
    "UPPER.CSV.GZ": gzip.compress(TABLE.encode()),
}
ON_DUCKDB = {
    "doubled_cr.csv": TABLE.replace("\n", "\r\r\n"),
    "three_ends.csv": 'name,amount\r\nAnn,1\r"Bob",2\n',
}


def test_headers_and_line_ends(project, landing):
    settled = SETTLED if project.target in ("spark", "iceberg") else SETTLED | ON_DUCKDB
    landing.model("m", "*", format="csv")
    for name, content in settled.items():
        landing.put(f"m/{name}", content)
    landing.put("m/quoted_ends.csv", 'name,amount\n"A\r\nB\nC",1\r\n"Total, Paris",2\n')
    run = project.run("run", "-s", "m")["m"]

    found = landing.rows_by_file("m", "name, amount")
    assert found.pop("quoted_ends.csv") == [("A\r\nB\nC", "1"), ("Total, Paris", "2")]
    assert found == dict.fromkeys(settled, ROWS)
    assert project.rows("m", "max(column_1), max(column_4)") == [("1", "vip")]
    assert [(file, line, reason[:26]) for file, line, reason in landing.bad_lines("m")] == [
        ("lf_then_crlf.csv", 5, "it has fewer than 2 values"),
        ("total.csv", 4, "it looks like a Total row "),
    ]
    assert any("details.csv, line 3 is the header" in line for line in run.logs)


@on_duckdb
def test_a_blank_line_anywhere_loses_no_row(project, landing):
    rows = [
        "Ann,Paris,open",
        "Ed,Graz,open",
        "Flo,Linz,open",
        "Bob,Rome,3",
        "Cy,Oslo,open",
        "Di,,5",
    ]
    landing.model("m")
    for place, (blank, end) in itertools.product(range(7), [("", "\n"), (",,", "\r\n")]):
        lines = ["name,city,score", *rows[:place], blank, *rows[place:]]
        landing.put(f"m/{place}{blank}.csv", end.join(lines))
    project.run()
    found = landing.rows_by_file("m", "name")
    assert list(found.values()) == [sorted((row.split(",")[0],) for row in rows)] * 14


# Each with the lines that may be its header, and the options that settle it.
DOUBTED = [
    ("Account,Checking\nCurrency,EUR\n\n" + TABLE, "1 or line 4", {"skip": 3}),
    ("Account,Checking\r\nBalance,100\r\n,\r\n" + TABLE, "1 or line 4", {"skip": 3}),
    ("a,b,c,\n,,,\nname,amount,x,y\nAnn,1,,\nBob,2,,\n", "1 or line 3", {"skip": 2}),
    ("name,amount,,\nAnn,one,vip,call\nBob,2,,\n", "1 or line 2", {"skip": 0}),
]


@on_duckdb
def test_a_doubtful_header_stops_the_load_until_an_option_settles_it(project, landing):
    for number, (content, _, options) in enumerate(DOUBTED):
        landing.model(f"doubted{number}")
        landing.model(f"settled{number}", options=options)
        for name in ("doubted", "settled"):
            landing.put(f"{name}{number}/a.csv", content)
    run = project.run(ok=False)
    for number, (_, lines, _) in enumerate(DOUBTED):
        assert f"either line {lines} may be the header" in run[f"doubted{number}"].message
        assert project.rows(f"settled{number}", "name") == [("Ann",), ("Bob",)]


@on_duckdb
def test_random_csv_files_give_what_was_written(project, landing):
    """Each malformed record is quarantined with its line, and every other is loaded as it is."""
    random = Random(7)
    pieces = ["a", "é", " ", ",", ";", '"', "\n", "\n\n", "\r\n", "\r", "\\"]
    malformed = ["x", "x,y,z", "x,y,,,z", '"x"y,z', 'x,"a "b" c"']
    loaded, quarantined = {}, []
    for number in range(60):
        name, end = f"{number:02}.csv", random.choice(["\n", "\r\n"])
        text = f"id,note{end}0,plain{end}"
        loaded[name] = [("0", "plain")]
        for id in "12345678":
            note = "a" + "".join(random.choices(pieces, k=random.randrange(4)))
            if random.random() < 0.1:
                # DuckDB's count of lines is sure only among line ends of one kind.
                is_sure = not re.search(r"\r(?!\n)", text) and (end != "\n" or "\r" not in text)
                line = text.count("\n") + 1 if is_sure else ANY
                quarantined.append((name, line, record := random.choice(malformed)))
            else:
                loaded[name].append((id, note))
                record = id + ',"' + note.replace('"', '""') + '"'
            text += record + end * random.choice([1, 1, 2])
        landing.put(f"m/{name}", text)
    landing.model("m", options={"skip": 0})
    project.run()
    assert landing.rows_by_file("m", "id, note") == loaded
    found = project.rows("m__quarantine", "_ingest_file, _ingest_line, _ingest_text")
    assert [(Path(file).name, line, text) for file, line, text in found] == quarantined


@on_duckdb
def test_an_unclosed_quote_is_quarantined_with_what_it_swallows(project, landing):
    landing.model("m")
    landing.put("m/a.csv", 'id,note\n1,a\n2,b\n3,"cut\n4,d\n')
    project.run()
    assert project.rows("m", "id") == [("1",), ("2",)]
    assert project.rows("m__quarantine", "_ingest_line, _ingest_text") == [(4, '3,"cut\n4,d')]


@on_duckdb
def test_a_byte_order_mark_goes_before_the_option(project, landing):
    landing.model("m", options={"encoding": "latin-1"})
    for encoding in ("latin-1", "utf-8-sig", "utf-16"):
        landing.put(f"m/{encoding}.csv", "name\nZoë\n".encode(encoding))
    project.run()
    assert project.rows("m", "name") == [("Zoë",)] * 3


def test_json_numbers_keep_their_digits_and_their_point(project, landing):
    long = "0.12345678901234567890123"
    record = f'{{"n": {long}, "deep": {{"a": [{long}, 1e400], "s": "}}{{ {long}"}}}}'
    landing.model("m", "*.json", options={"types": {"kg": "decimal(9, 3)"}})
    landing.put("m/line.json", record)
    landing.put("m/joined.json", record + record + " " + record)
    landing.put("m/array.json", f"\ufeff[\n{record},\n{record}]")
    landing.put("m/typed.json", '{"kg": 1.125}\n{"kg": "12,5"}\n{"kg": "1.125"}')
    project.run("run", "-s", "m")
    found = project.rows("m", "n, deep")[:6]
    deep = {"a": [Decimal(long), Decimal("1e400")], "s": f"}}{{ {long}"}
    assert [(n, json.loads(text, parse_float=Decimal)) for n, text in found] == [(long, deep)] * 6
    weights = [Decimal("1.125"), Decimal("12.5"), 1125]
    assert landing.rows_by_file("m", "kg")["typed.json"] == [(kg,) for kg in weights]


def test_values(project, landing):
    types = {"amount": "decimal(12, 3)", "seen": "timestamp", "day": "date"}
    landing.model("m", options={"types": types})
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
        "comma_shown.csv": [(Decimal("0.5"),), (1200,)],
        "point_shown.csv": [(Decimal("0.5"),), (Decimal("1.2"),)],
        "commas.csv": [(Decimal("1.2"),)],
        "times.csv": [(None,)] * 5,
    }
    causes = {
        ("commas.csv", 3): "looks like a Total",
        ("tabs.csv", 2): "decimal_separator",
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
    run = project.run("run", "-s", "m", "hinted", ok=False)

    assert sorted(int(id) for (id,) in project.rows("m", "id")) == [*range(1, 7), *range(100, 200)]
    [(file, _, reason)] = landing.bad_lines("m")
    assert (file, "the option records" in reason) == ("pages.jsonl", True)
    assert '"data" holds an array of objects' in run["hinted"].message


def test_an_error_page_is_refused(project, landing):
    landing.model("m")
    landing.put("m/a_tickers.csv", "<TITLE>,<DATE>\nx,1\n")
    landing.put("m/page.csv", "\n<!DOCTYPE html>\n<html>\n<body>Session expired</body>\n</html>\n")
    assert "page.csv is an HTML" in project.run("run", "-s", "m", ok=False)["m"].message


@on_duckdb
def test_no_file_is_passed_over_without_a_word(project, landing):
    landing.model("odd", "*.log")
    landing.put(os.fsdecode(b"odd/caf\xe9.log"), "x\n")
    landing.model("m")
    for name in ("it's", "_orders", "_temporary/_part", ".swap"):
        landing.put(f"m/{name}.csv", "id\n1\n")
    run = project.run(ok=False)
    assert "caf\\xE9.log has a name that is not UTF-8" in run["odd"].message
    assert list(landing.rows_by_file("m", "id")) == ["it's.csv"]
    assert run["m"].warned(f"m: {landing.root}/m/_orders.csv is not loaded")


@pytest.mark.only("duckdb", reason="only that environment has none of the extensions")
def test_what_duckdb_lacks_is_named(project, landing):
    landing.model("eastern", options={"encoding": "shift_jis"})
    landing.put("eastern/a.csv", "id\n1\n")
    for format in ("xlsx", "avro"):
        landing.model(format, f"*.{format}")
        landing.put(f"{format}/a.{format}", "x")
    landing.model("latin", options={"encoding": "latin-1"})
    landing.put("latin/euro.csv", "id\n€\n".encode("cp1252"))
    run = project.run(ok=False)
    assert "`extensions: [encodings]`" in run["eastern"].message
    for format in ("xlsx", "avro"):
        assert "`plugins: [{module: dbt_ingest.plugin}]`" in run[format].message
    assert "euro.csv cannot be read" in run["latin"].message
    assert "option encoding" in run["latin"].message


@pytest.mark.only("duckdb", reason="a setting of DuckDB")
def test_lines_are_numbered_without_insertion_order(project, landing):
    landing.model("m", options={"types": {"id": "int"}})
    for name in "ab":
        landing.put(f"m/{name}.csv", "id,v\n1,a\n2\nx,b\n")
    project.sql("set global preserve_insertion_order = false")
    project.run("run", "-s", "m")
    assert [line for _, line, _ in landing.bad_lines("m")] == [3, 4, 3, 4]
