"""file_load on files that have a plausible wrong reading."""

import json
from datetime import time

import pytest

from harness.workbooks import workbook

pytestmark = pytest.mark.only("duckdb", reason="a model for each file")

# Each with what its refusal says.
REFUSED = {
    "comma_title.csv": ("Sales report, March\nname,amount\nAnn,1\nBob,2\n", "line 1 or line 2"),
    "details.csv": ("Account,Checking\nname,amount\nAnn,1\nBob,2\n", "line 1 or line 2"),
    "one_column.csv": ("name\nSmith, John\nDoe, Jane\n", "set delim"),
    "some_commas.csv": ("note\nfine\nlate, but fine\nok\nbroken, sent back\n", "set delim"),
    "prices.csv": ("Ann,$5.00\nBob,$6.00\n", "looks like data"),
    "shares.csv": ("Ann,5%\nBob,6%\n", "looks like data"),
    "times.csv": ("Ann,2024-03-01T10:00:00Z\nBob,2024-03-02T10:00:00Z\n", "looks like data"),
    "cut.json": ('[\n{"id":1},\n{"id":2},\n', "is cut short"),
    "envelope.json": ('{"data":[{"id":1},{"id":2}]}', "option records"),
}


def test_doubtful_files_stop_the_load(project, landing):
    for file, (content, _) in REFUSED.items():
        name, extension = file.split(".")
        landing.model(name, f"*.{extension}")
        landing.put(f"{name}/{file}", content)
    landing.model("settled", options={"delim": "|"})
    landing.put("settled/a.csv", REFUSED["one_column.csv"][0])
    run = project.run(ok=None)
    for file, (_, told) in REFUSED.items():
        assert told in " ".join(run[file.split(".")[0]].message.split()), file
    assert project.rows("settled", "name") == [("Doe, Jane",), ("Smith, John",)]


def test_one_record_with_an_array_is_a_row_if_it_is_said_to_be(project, landing):
    record = json.dumps({"offset": 1, "headers": [{"key": "a"}]})
    landing.model("lines", "*.jsonl")
    landing.put("lines/a.jsonl", record)
    landing.model("whole", "*.json", options={"records": "$"})
    landing.put("whole/a.json", record)
    assert project.run()["lines"].warnings == []
    assert len(project.rows("lines")) == len(project.rows("whole")) == 1


def test_rows_and_values(project, landing):
    landing.model("m", "*.csv", options={"types": {"amount": "decimal(12, 2)", "clock": "time"}})
    landing.put("m/points.csv", "name\tamount\nAnn\t1.200\nBob\t2.500.000\n")
    landing.put("m/UPPER.CSV", "name,amount\nAnn,1\n")
    landing.put("m/pivot.csv", "name,amount\nAnn,1\nTotal général,1\nGesamtergebnis,1\n")
    landing.put("m/clocks.csv", "name,clock\na,1:05 PM\nb,10:00:00+02\nc,10:00:00.1234567\n")
    landing.model("joined")
    landing.put("joined/a.csv", "\ufeffname,amount\nAnn,1\n\ufeffname,amount\nBob,2\n")
    project.run()
    assert landing.rows_by_file("m", "amount, clock") == {
        "points.csv": [(1200, None), (2500000, None)],
        "UPPER.CSV": [(1, None)],
        "pivot.csv": [(1, None)],
        "clocks.csv": [(None, time(13, 5))],
    }
    assert project.rows("joined", "name") == [("Ann",), ("Bob",)]


@pytest.mark.skip_on("dbt2", reason="it runs no plugins")
def test_a_workbook_with_a_second_table(project, landing):
    table = [["name", "amount"], ["Ann", 1], ["Bob", 2]]
    books = {
        "months": workbook(Jan=table, Feb=table),
        "covered": workbook(Cover=[["Report", "Sales", "Q1"], ["By", "Ann"]], Data=table),
    }
    for name, content in books.items():
        landing.model(name, "*.xlsx")
        landing.put(f"{name}/a.xlsx", content)
    landing.use_plugin()
    run = project.run(ok=None)
    assert all("the option sheet" in run[name].message for name in books)
