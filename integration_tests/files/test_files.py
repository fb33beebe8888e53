"""file_load: which files are read, and what becomes of their rows."""

import json
import time

import pytest

pytestmark = pytest.mark.slow

on_duckdb = pytest.mark.only("duckdb", "ducklake", reason="each model takes Spark many seconds")
once = pytest.mark.only("duckdb", reason="does not depend on the engine")


def ids(project, name):
    return [row[0] for row in project.rows(name, "id")]


def force(name):
    return "--vars", f"{{ingest_force: [{name}]}}"


@on_duckdb
def test_each_file_loads_once(project, landing):
    landing.model("m", select="id, note, _ingest_file, _ingest_loaded_at")
    assert "none at" in project.run()["m"].message
    assert project.rows("m") == []

    landing.put("m/b.csv", "id,note\n1,x\n1,x\n")
    landing.put("m/changes.csv", "id,note\n2,x\n3,x\n9\n")
    landing.put("m/sub/vanishes.csv", "id,note\n4,x\n")
    landing.put("m/_temporary/part.csv", "id,note\n8,unfinished\n")
    landing.put("m/.hidden.csv", "id,note\n8,hidden\n")
    assert project.run()["m"].message == "FILES +5 -0 from 3 files, 1 quarantined"
    [(first_load,)] = set(project.rows("m", "_ingest_loaded_at"))

    landing.scramble("m/b.csv")
    landing.put("m/a [old]*.csv", "id\n5\n", time=1_000_000_000)
    landing.put("m/changes.csv", "id,note\n2,y\n6,y\n8\n")
    landing.remove("m/sub/vanishes.csv")
    run = project.run()["m"]
    assert run.message == "FILES +3 -2 from 2 files, 1 quarantined"
    assert run.warned("lacks the columns note")
    rows = [("1", "x"), ("1", "x"), ("2", "y"), ("4", "x"), ("5", None), ("6", "y")]
    assert project.rows("m", "id, note") == rows
    assert project.rows("m", "_ingest_loaded_at").count((first_load,)) == 3
    assert project.rows("m__quarantine", "_ingest_text") == [("8",)]

    landing.put("m/sub/next.csv", "id,note\n7,x\n")
    assert "both lost and gained files" in project.run(ok=False)["m"].message
    assert project.run("run", *force("m"))["m"].warned("vanishes.csv stay")
    assert ids(project, "m") == ["1", "1", "2", "4", "5", "6", "7"]
    [(state,)] = project.sql(
        f"select state from {project.relation('_ingest_ledger')} order by entry_id desc limit 1"
    )
    assert json.loads(state)["files"] == f"{landing.root}/m/**/*.csv"


@once
def test_files_that_come_as_others_go_do_not_double_rows(project, landing):
    for name in ("merged", "archived", "cleared"):
        landing.model(name, options={"lost_files": "keep" if name == "cleared" else None})
        landing.put(f"{name}/a.csv", "id\n1\n", time=1_000_000_000)
    project.run()
    for name in ("merged", "archived", "cleared"):
        landing.remove(f"{name}/a.csv")
    landing.put("merged/all.csv", "id\n1\n2\n")
    landing.put("archived/done/a.csv", "id\n1\n", time=1_000_000_000)
    landing.put("cleared/b.csv", "id\n2\n")
    run = project.run(ok=False)
    for name in ("merged", "archived"):
        assert "lost_files to 'keep'" in run[name].message
        assert ids(project, name) == ["1"]
    assert (ids(project, "cleared"), run["cleared"].warnings) == (["1", "2"], [])
    project.run("run", "-s", "merged", "--full-refresh", *force("merged"))
    assert ids(project, "merged") == ["1", "2"]


@once
@pytest.mark.weekly
def test_one_new_file_among_ten_thousand(project, landing):
    landing.model("m", "*/*.log")
    for folder in range(10):
        first = landing.put(f"m/{folder}/0.log", f"{folder}\n")
        for number in range(1, 1000):
            first.with_stem(str(number)).hardlink_to(first)
    project.run()
    for folder in range(10):
        landing.scramble(f"m/{folder}/0.log")  # and with it every link
    landing.put("m/0/new.log", "new\n")
    assert project.run()["m"].message == "FILES +1 -0 from 1 file"
    assert project.rows("m", "count(*), count(distinct _ingest_file)") == [(10_001, 10_001)]


@once
def test_a_change_within_one_second_is_seen(project, landing):
    landing.model("m", "*.log")
    second = int(time.time()) + 55  # ahead of the clock, so that it has not passed by the first run
    for content in ("a", "b"):
        landing.put("m/a.log", content, time=second)
        project.run("run", "-s", "m")
    assert project.rows("m", "message") == [("b",)]


@on_duckdb
def test_markers(project, landing):
    landing.model("m", "*/*", format="csv", require_marker="_SUCCESS")
    landing.model("top", "*/*/*.csv", require_marker="../DONE")
    for name, number in [("day=1/a", 1), ("day=1/b", 2), ("day=2/a", 3), ("day=3/a", 4)]:
        landing.put(f"m/{name}", f"id\n{number}\n")
        landing.put(f"top/{name}/part.csv", f"id\n{number}\n")
    for marker in ("m/day=1/_SUCCESS", "m/day=3/_SUCCESS", "top/day=1/DONE"):
        landing.put(marker, "")
    assert "1 waiting for _SUCCESS" in project.run()["m"].message
    assert project.rows("m", "id, day") == [("1", "1"), ("2", "1"), ("4", "3")]
    assert ids(project, "top") == ["1", "2"]

    # Day 1 is half rewritten, and day 3 is purged.
    for path in ("day=1/_SUCCESS", "day=1/a", "day=3/a"):
        landing.remove(f"m/{path}")
    landing.put("m/day=1/c", "id\n5\n")
    landing.put("m/day=2/_SUCCESS", "")
    project.run("run", "-s", "m")
    assert ids(project, "m") == ["1", "2", "3", "4"]

    landing.put("m/day=1/_SUCCESS", "")
    assert project.run("run", "-s", "m")["m"].warnings == []
    assert ids(project, "m") == ["2", "3", "4", "5"]


@on_duckdb
@pytest.mark.weekly
def test_refresh_and_lost_state(project, landing):
    names = ["refreshed", "purged", "dropped", "edited", "forgotten", "moved"]
    for name in names:
        landing.model(name)
        landing.put(f"{name}/a.csv", "id\n1\n")
        landing.put(f"{name}/b.csv", "id\n2\n")
    for name, columns in [("adopted", "id, filename as _ingest_file"), ("foreign_rows", "id")]:
        file = landing.put(f"{name}/a.csv", "id\n1\n")
        sql = f"select {columns} from read_csv('{file}', all_varchar=true, filename=true)"
        project.model(name, sql, materialized="table")
    project.run()

    for name in ("adopted", "foreign_rows"):
        landing.model(name)
        landing.put(f"{name}/b.csv", "id\n2\n")
    landing.remove("purged/a.csv")
    landing.remove("forgotten/a.csv")
    landing.remove("moved/a.csv")
    landing.put("moved/elsewhere/a.csv", "id\n1\n")
    landing.model("moved", "elsewhere/*.csv")
    project.sql(f"drop table {project.relation('dropped')}")
    project.sql(f"drop table {project.relation('forgotten__files')}")
    project.sql(f"delete from {project.relation('edited')} where id = '1'")
    run = project.run(ok=False)
    assert "without a file in _ingest_file" in run["foreign_rows"].message
    assert "loaded already under another path" in run["moved"].message
    assert run["edited"].warned("something else changed it")

    run = project.run("run", "--full-refresh", "-s", "refreshed", "purged", ok=False)
    assert run["refreshed"].message == "FILES +2 -0 from 2 files (refresh)"
    assert "would lose 1 row" in run["purged"].message
    for name in [*names, "adopted"]:
        assert ids(project, name) == ["1", "2"], name
    project.run("run", "--full-refresh", "-s", "purged", *force("purged"))
    assert ids(project, "purged") == ["2"]

    landing.put("purged/a.csv", "id\n1\n", time=1_700_000_020)
    landing.put("forgotten/a.csv", "id\n1\n")
    run = project.run("run", "-s", "purged", "forgotten", "adopted")
    assert ids(project, "purged") == ids(project, "forgotten") == ["1", "2"]
    assert run["adopted"].message == "FILES +0 -0 from 0 files"


@once
def test_expect_and_replay(project, landing):
    def write(rule, **options):
        config = {"meta": {"expect": {"small": rule}}}
        types = {"id": "int", "day": "date"}
        landing.model("m", config=config, options={"types": types, **options})

    write("id < 3")
    landing.put("m/a.csv", "id,day\n1,2024-01-02\n2,03/04/2024\n3,\n3,\n")
    landing.put("m/gone.csv", "id,day\n4,\n")
    landing.put("m/good.csv", "id,day\n0,\n")
    landing.model("strict", config={"meta": {"on_violation": "fail"}})
    landing.model("ratio", config={"meta": {"max_quarantine_ratio": 0.2}})
    for name in ("strict", "ratio"):
        landing.put(f"{name}/a.csv", "id,v\n1,a\n2\n")
    run = project.run(ok=False)
    assert "a.csv, line 3: it has fewer than 2 values" in run["strict"].message
    assert "max_quarantine_ratio" in run["ratio"].message
    assert project.rows("m__quarantine", "id, _ingest_line") == [
        (3, None),
        (3, None),
        (4, None),
        (None, 3),
    ]

    write("id < 9", dateformat="%d/%m/%Y")
    landing.remove("m/gone.csv")
    landing.scramble("m/good.csv")
    assert project.run("run", "-s", "m", "--vars", "{ingest_replay: [m]}").warned("gone.csv cannot")
    assert project.rows("m", "id, month(day)") == [(0, None), (1, 1), (2, 4), (3, None), (3, None)]
    assert project.rows("m__quarantine", "id") == [(4,)]


@once
@pytest.mark.weekly
def test_schema_change_and_contract(project, landing):
    for policy in ("append_new_columns", "ignore", "fail"):
        landing.model(policy, config={"on_schema_change": policy})
    landing.model("bound", select="id, _ingest_file", options={"types": {"id": "int"}})
    columns = [{"name": "id", "data_type": "int"}, {"name": "_ingest_file", "data_type": "text"}]
    bound = {"name": "bound", "config": {"contract": {"enforced": True}}, "columns": columns}
    project.write("models/bound.yml", {"models": [bound]})
    project.model("reader", "select id from {{ ref('bound') }}")
    for content in ("id\n1\n", "v,id\nx,2\n"):
        for name in ("append_new_columns", "ignore", "fail", *["bound"] * ("v" in content)):
            landing.put(f"{name}/{len(content)}.csv", content)
        run = project.run(ok="v" not in content)
    assert project.rows("append_new_columns", "id, v") == [("1", None), ("2", "x")]
    assert ids(project, "ignore") == ["1", "2"]
    assert "v" not in project.columns("ignore")
    assert '"v" is new' in run["fail"].message
    assert ids(project, "reader") == [2]


@once
@pytest.mark.weekly
def test_other_commands(project, landing):
    landing.model("m", select="id, _ingest_file", options={"types": {"id": "int"}})
    landing.put("m/a.csv", "Report\n\nID;v\n1;a\n")
    mock = {"dbt_ingest.new_files": "(select 7 as id, 'f' as _ingest_file)"}
    tests = [
        {"name": "mocked", "overrides": {"macros": mock}, "expect": {"rows": [{"id": 7}]}},
        {"name": "on_files", "expect": {"rows": [{"id": 1}]}},
    ]
    project.write("models/m.yml", {"unit_tests": [t | {"model": "m", "given": []} for t in tests]})

    assert [row["id"] for row in project.shown("m,resource_type:model")] == [1]
    assert f"'{landing.root}/m/**/*.csv'" in project.compiled("m,resource_type:model")["m"]

    project.run("run", "--empty")
    assert project.rows("m") == []
    project.run("run", "--sample", "1 day")
    assert ids(project, "m") == [1]
    run = project.run("build")
    assert (run["mocked"].status, run["on_files"].status) == ("pass", "pass")
    assert run["m"].message == "FILES +1 -0 from 1 file"
    landing.put("m/b.csv", "id,v\n2,b\n")
    assert "unchanged" in project.run("run", "--empty")["m"].message
    assert ids(project, "m") == [1]


@once
def test_a_clone_of_a_model_with_a_relative_glob_is_taken_over(project, landing):
    sql = "select * from {{ dbt_ingest.new_files('./landing/*/a.log') }} -- a comment"
    project.model("m", sql, materialized="file_load")
    landing.put("purged/a.log", "1\n")
    landing.put("kept/a.log", "2\n")
    project.run("run", "-s", "m", "--write-json", "--target-path", "production")
    project.set_profile(extra={"schema": "dev"})
    project.run("clone", "-s", "m", "--state", "production")
    landing.remove("purged/a.log")
    landing.put("new/a.log", "3\n")
    project.run("run", "-s", "m")
    assert project.rows("dev.m", "message, _ingest_file") == [
        ("1", "landing/purged/a.log"),
        ("2", "landing/kept/a.log"),
        ("3", "landing/new/a.log"),
    ]


@once
def test_mistakes_are_named(project, landing):
    mistakes = {
        "does not tell the format": {"glob": "*.dat"},
        'format is "orc"': {"format": "orc"},
        "zip archives are not read": {"glob": "*.csv.ZIP", "format": "csv"},
        '"sheet" is not an option for csv': {"options": {"sheet": "March"}},
        "remove the option ignore_errors": {"options": {"ignore_errors": True}},
        "the option skip is -1": {"options": {"skip": -1}},
        "the option types is": {"options": {"types": ["int"]}},
        "exclude is 3": {"exclude": 3},
        "require_marker is True": {"require_marker": True},
        "unique_key would not hold": {"config": {"unique_key": "id"}},
        "does not select _ingest_file": {"select": "id"},
        "Select _ingest_file unchanged": {"select": "id, 'x' as _ingest_file"},
    }
    for number, arguments in enumerate(mistakes.values()):
        landing.model(f"m{number}", **arguments)
        landing.put(f"m{number}/a.csv", "id\n1\n")
    project.model("no_call", "select 1 as id", materialized="file_load")
    project.model("plain", "select * from {{ dbt_ingest.new_files('*.csv') }}")
    run = project.run(ok=False)
    for number, text in enumerate(mistakes):
        assert text in run[f"m{number}"].message
    assert "calls new_files once" in run["no_call"].message
    assert "materialized='file_load'" in run["plain"].message


@pytest.mark.only("postgres", reason="the other engines read files")
def test_postgres_says_that_it_reads_no_files(project, landing):
    landing.model("m")
    assert "needs an engine that lists and reads files" in project.run(ok=False)["m"].message
