"""What `status` finds in models that look fine, and that the command it gives mends each."""

import json
import shlex
from datetime import UTC, datetime, timedelta

import pytest

from harness.operations import operate
from maintenance.problems import kinds, mend, problems

pytestmark = [pytest.mark.skip_on("spark", reason="many loads, and each is slow"), pytest.mark.slow]

COLUMNS = "id int, v varchar, n int"


def incremental(project, name, sql="select * from {src}", key="id", **meta):
    meta = {"watermark": "n"} | meta
    project.model(name, sql, materialized="incremental_load", unique_key=key, meta=meta)


def mend_all(project, found):
    for listed in found.values():
        mend(project, *listed.values())
    assert problems(project) == {}


@pytest.mark.quick_on("postgres", "dbt2")
def test_a_skipped_model_and_a_failed_test(project):
    source = project.create_source("src", COLUMNS, [(1, "a", 1)])
    project.model("staging", "select * from {src}", materialized="view")
    incremental(project, "behind_view", "select * from {{ ref('staging') }}")
    incremental(project, "tested")
    incremental(project, "behind_test", "select * from {{ ref('tested') }}")
    tests = [{"name": "tested", "columns": [{"name": "v", "data_tests": ["not_null"]}]}]
    project.write("models/tests.yml", {"models": tests})
    nothing = operate(project, "status", problems=True).log
    assert "Nothing has been loaded yet.\n    $ dbt build" in nothing
    project.run("build")

    project.append("src", [(2, None, 2)])
    project.model("staging", "select nope from {src}", materialized="view")
    project.run("build", ok=False)
    project.run("run", "-s", "tested")
    found = problems(project)
    assert kinds(found) == {
        "behind_test": ["skipped"],
        "behind_view": ["skipped"],
        "tested": ["failing tests"],
    }
    assert found["behind_view"]["skipped"]["reason"].startswith("staging failed")
    assert "the test not_null_tested_v failed" in found["behind_test"]["skipped"]["reason"]

    project.model("staging", "select * from {src}", materialized="view")
    project.sql(f"update {source} set v = 'b', n = 3 where id = 2")
    mend_all(project, found)
    assert project.rows("behind_view") == project.rows("behind_test") == [(1, "a", 1), (2, "b", 3)]


@pytest.mark.weekly
def test_only_a_live_load_mends_a_failing_model(project):
    source = project.create_source("src", COLUMNS, [(1, "1", 1)])
    incremental(project, "m", "select id, cast(v as int) as v, n from {src}")
    project.run()
    project.append("src", [(2, "two", 5)])
    project.run(ok=False)
    project.run("run", "--vars", "{ingest_backfill: {from: 0, to: 2}}")
    project.run("run", "--vars", "{ingest_replay: [m]}")
    found = problems(project)
    assert kinds(found) == {"m": ["failing"]}
    project.sql(f"update {source} set v = '2' where id = 2")
    mend_all(project, found)


@pytest.mark.parametrize("key", ["id", None])
@pytest.mark.weekly
def test_quarantined_rows_have_a_command_for_each_cause(project, key):
    source = project.create_source("src", COLUMNS, [(1, "bad", 1), (2, "b", 2)])
    for name in ("by_rule", "by_source"):
        incremental(project, name, key=key, expect={"good": "v <> 'bad'"})
    project.run()
    project.run()
    found = problems(project)
    assert kinds(found) == {"by_rule": ["quarantining"], "by_source": ["quarantining"]}

    incremental(project, "by_rule", key=key, expect={"good": "v <> ''"})
    mend(project, found["by_rule"]["quarantining"])
    project.sql(f"update {source} set v = 'a' where id = 1")
    mend(project, *found["by_source"]["quarantining"]["alternatives"])
    assert project.rows("by_rule", "v") == [("b",), ("bad",)]
    assert project.rows("by_source", "v") == [("a",), ("b",)]
    assert problems(project) == {}


def test_a_second_bad_full_load_does_not_excuse_the_first(project):
    source = project.create_source("src", "id int", [(n,) for n in range(100)])
    for kept in (1, 2, 3):
        meta = {"keep_versions": kept}
        project.model(f"kept{kept}", "select * from {src}", materialized="full_load", meta=meta)
    project.run()
    project.sql(f"delete from {source} where id > 2")
    project.run()
    project.run()
    found = {name: listed["unusual"] for name, listed in problems(project).items()}
    assert {it["reason"] for it in found.values()} == {"load 3 has 3 rows, where 100 is usual."}
    assert [name for name, it in found.items() if "rollback" in it["command"]] == ["kept3"]

    mend(project, found["kept3"])
    assert len(project.rows("kept3")) == 100
    mend(project, found["kept2"]["alternatives"][-1])
    project.run("run", "-s", "kept2")
    project.append("src", [(n,) for n in range(3, 100)])
    mend(project, found["kept1"])
    assert problems(project) == {}


def test_a_lost_column_a_tie_and_late_rows(project):
    project.allow_audits()
    narrowed = project.create_source("narrowed", COLUMNS, [(1, "a", 5)])
    project.create_source("src", COLUMNS, [(1, "a", 5), (1, "b", 5)])
    events = "select *, 'U' as _operation from {src}"
    from_narrowed = "select * from {{ source('raw', 'narrowed') }}"
    incremental(project, "lost", from_narrowed)
    incremental(project, "edited", key=None, on_logic_change="keep")
    incremental(project, "late", key=None)
    project.model("tied", events, materialized="cdc_merge", unique_key="id", sequence_by="n")
    project.run()

    project.sql(f"alter table {narrowed} rename column v to w")
    project.append("src", [(2, "c", 1)])
    incremental(project, "edited", "select id, n from {src}", key=None, on_logic_change="keep")
    project.run()
    project.run()
    found = problems(project)
    assert kinds(found) == {"late": ["misconfigured"], "lost": ["incomplete"], "tied": ["doubtful"]}
    assert found["late"]["misconfigured"]["reason"].endswith("consider lookback: 4.")
    assert "edited has rows that older code wrote." in operate(project, "status").logs[-1]

    incremental(project, "late", key=None, lookback=4)
    incremental(project, "lost", from_narrowed, renamed_columns={"v": "w"})
    finer = ["n", "v"]
    project.model("tied", events, materialized="cdc_merge", unique_key="id", sequence_by=finer)
    mend_all(project, found)


@pytest.mark.only("duckdb", reason="file_load")
def test_files_that_never_come_or_lack_a_column_and_a_model_behind_them(project, landing):
    def put(path, heading, **age):
        landing.put(path, f"{heading},seen\n1,{datetime.now(UTC) - timedelta(**age):%F %T}\n")

    options = {"types": {"seen": "timestamp"}}
    landing.model("never")
    landing.model("raw_clicks", options=options)
    clicks = "select seen from {{ ref('raw_clicks') }}"
    incremental(project, "clicks", clicks, key=None, watermark="seen", max_lag="1 hour")
    put("raw_clicks/a.csv", "id", hours=4)
    project.run()
    put("raw_clicks/b.csv", "click_id", hours=3)
    project.run()
    found = problems(project)
    assert kinds(found) == {
        "clicks": ["late"],
        "never": ["incomplete"],
        "raw_clicks": ["incomplete"],
    }
    assert "got only old rows" in found["clicks"]["late"]["next_step"]

    put("never/a.csv", "id", hours=0)
    put("raw_clicks/c.csv", "click_id", hours=0)
    renamed = {"meta": {"renamed_columns": {"id": "click_id"}}}
    landing.model("raw_clicks", options=options, config=renamed)
    mend(project, found["clicks"]["late"])
    mend(project, found["never"]["incomplete"])
    assert problems(project) == {}


@pytest.mark.weekly
def test_a_load_that_gains_a_column_is_not_unusual(project):
    source = project.create_source("src", COLUMNS)
    incremental(project, "m")
    tests = [{"name": "m", "data_tests": ["dbt_ingest.usual_volume"]}]
    project.write("models/tests.yml", {"models": tests})
    for load in range(5):
        project.append("src", [(n, "a", n) for n in range(20 * load, 20 * load + 20)])
        project.run()
    project.sql(f"alter table {source} add column extra int")
    project.sql(f"update {source} set extra = 1")
    assert "~100" in project.run("build")["m"].message
    assert problems(project) == {}


@pytest.mark.only("duckdb")
@pytest.mark.quick_on("dbt2")
def test_a_command_keeps_the_vars_and_the_profiles(project):
    project.create_source("src", COLUMNS, [(1, "bad", 1)])
    incremental(project, "m", expect={"good": "v <> 'bad'"})
    project.run()
    project.write("elsewhere/profiles.yml", (project.root / "profiles.yml").read_text())
    flags = ["--profiles-dir", str(project.root / "elsewhere")]
    flags += ["--vars", "{region: it's, days: [2024-01-31], ingest_force: [m]}"]
    logs = project.run(
        "run-operation", "dbt_ingest.status", "--args", "{format: json}", *flags
    ).logs
    [[report]] = [json.loads(line) for line in logs if line[:1] == "["]
    *words, variables = shlex.split(report["problems"][0]["command"])
    assert (words[:4], words[-3:]) == (["dbt", "build", "-s", "m"], flags[:3])
    assert json.loads(variables) == {
        "region": "it's",
        "days": ["2024-01-31"],
        "ingest_replay": ["m"],
    }
