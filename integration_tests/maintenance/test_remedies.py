"""The commands of `status` for each materialization, and for causes outside the model."""

import json

import pytest

from harness.operations import operate
from maintenance.problems import kinds, mend, problems

pytestmark = [pytest.mark.only("duckdb"), pytest.mark.slow, pytest.mark.weekly]

COLUMNS = "id int, v varchar, n int"
GOOD = {"good": "v <> 'bad'"}
EVENTS = "select *, 'U' as _operation from {src}"


def incremental(project, name, sql="select * from {src}", **meta):
    meta = {"watermark": "n"} | meta
    project.model(name, sql, materialized="incremental_load", unique_key="id", meta=meta)


def each_kind(project, suffix, expect):
    def model(name, kind, sql="select * from {src}", key="id", **meta):
        meta |= {"expect": expect}
        project.model(name + suffix, sql, materialized=kind, unique_key=key, meta=meta)

    model("history", "cdc_merge", EVENTS, sequence_by="n", scd_type=2, watermark="n")
    model("extract", "cdc_merge", snapshot_by="n", scd_type=2, watermark="n")
    model("derived", "derived_load", "select id, v from {{ ref('base') }}", follows={"base": "id"})


def test_quarantine_commands_of_each_kind(project):
    source = project.create_source("src", COLUMNS, [(1, "bad", 1), (2, "b", 1), (3, "c", 1)])
    incremental(project, "base", change_feed=True, lookback=5)
    each_kind(project, "_rule", GOOD)
    each_kind(project, "_source", GOOD)
    project.run()
    found = problems(project)
    assert len(found) == 6
    each_kind(project, "_rule", {"good": "v <> ''"})
    for name in [it for it in found if it.endswith("_rule")]:
        mend(project, found[name]["quarantining"])
    project.sql(f"update {source} set v = 'a' where id = 1")
    for name in [it for it in found if it.endswith("_source")]:
        mend(project, *found[name]["quarantining"]["alternatives"])
    assert problems(project) == {}


def test_a_failure_that_is_mended_in_the_staging_view(project):
    project.create_source("src", COLUMNS, [(1, "one", 1)])
    project.model("staging", "select id, cast(v as int) as v, n from {src}", materialized="view")
    incremental(project, "m", "select * from {{ ref('staging') }}")
    project.run(ok=False)
    found = problems(project)
    project.model("staging", "select * from {src}", materialized="view")
    mend(project, found["m"]["failing"])
    assert problems(project) == {}


def test_a_failed_is_ready_test_with_arguments(project):
    project.create_source("src", "id int, n timestamp", [(1, "2024-01-01 00:00:00")])
    incremental(project, "m")
    test = {"dbt_ingest.is_ready": {"arguments": {"through": "2024-06-01 00:00:00"}}}
    project.write("models/tests.yml", {"models": [{"name": "m", "data_tests": [test]}]})
    project.run("build", ok=False)
    assert kinds(problems(project)) == {"m": ["failing tests"]}


def test_a_mended_file_ends_the_problem(project, landing):
    landing.model("m")
    landing.put("m/a.csv", "id,v\n1,a\n")
    project.run()
    landing.put("m/b.csv", "id\n2\n")
    project.run()
    found = problems(project)
    landing.put("m/b.csv", "id,v\n2,b\n")
    mend(project, found["m"]["incomplete"])
    assert project.rows("m", "v") == [("a",), ("b",)]
    assert problems(project) == {}


def test_files_that_go_on_lacking_a_column(project, landing):
    landing.model("m")
    landing.put("m/a.csv", "id,v\n1,a\n")
    project.run()
    for name in "bc":
        landing.put(f"m/{name}.csv", "id,w\n2,b\n")
        project.run()
    assert kinds(problems(project, since="0 seconds")) == {"m": ["incomplete"]}


def test_a_row_that_was_taken_for_a_header_is_not_named(project, landing):
    landing.model("m")
    incremental(project, "child", "select *, 1 as id, 1 as n from {{ ref('m') }} limit 1")
    landing.put("m/a.csv", "jane.doe@example.com,Jane\nkim@example.com,Kim\n")
    project.run()
    landing.put("m/a.csv", "email,name\njane.doe@example.com,Jane\nkim@example.com,Kim\n")
    project.run("run", "--vars", "{ingest_force: [m]}", ok=None)
    assert "jane" not in json.dumps(problems(project))


def causes(project, name):
    project.write(
        "macros/causes.sql",
        "{% macro causes(name) %}{% set node = dbt_ingest.require_dataset(name, 'x') %}"
        "{% set sql = dbt_ingest.quarantine_causes_sql(node, dbt_ingest.utc_now()) %}"
        "{% do print('CAUSES ' ~ dbt_ingest.fetch_rows(sql)) %}{% endmacro %}",
    )
    logs = project.run("run-operation", "causes", "--args", f"{{name: {name}}}").logs
    [line] = [it for it in logs if it.startswith("CAUSES")]
    return line


def test_an_error_column_of_the_source_is_no_cause(project):
    rows = [(1, "a", 1, None), (2, "b", 2, "no account for jane.doe@example.com")]
    project.create_source("src", COLUMNS + ", _error varchar", rows)
    project.model("m", EVENTS, materialized="cdc_merge", unique_key="id", sequence_by="n")
    arguments = "columns={'id': 'int'}, key='id', message='v'"
    project.create_source("feed", "v varchar", [("{",)])
    reader = f"{{{{ dbt_ingest.debezium_changes(source('raw', 'feed'), {arguments}) }}}}"
    project.model("decoded", reader, materialized="cdc_merge", unique_key="id")
    project.run()
    assert "jane" not in causes(project, "m")
    assert "not JSON" in causes(project, "decoded")


def test_a_tie_that_is_mended_in_the_source(project):
    source = project.create_source("src", COLUMNS, [(1, "a", 5), (1, "b", 5)])
    project.model("tied", EVENTS, materialized="cdc_merge", unique_key="id", sequence_by="n")
    project.run()
    found = problems(project)
    project.sql(f"update {source} set n = 6 where v = 'b'")
    mend(project, found["tied"]["doubtful"])
    assert problems(project) == {}


def test_a_rebuild_spares_the_models_in_a_folder_of_that_name(project):
    project.create_source("src", COLUMNS, [(1, "a", 5), (1, "b", 5)])
    project.model("tied", EVENTS, materialized="cdc_merge", unique_key="id", sequence_by="n")
    project.write(
        "models/tied/other.sql", "{{ config(materialized='incremental') }} select 1 as id"
    )
    project.run()
    project.run()
    mend(project, problems(project)["tied"]["doubtful"])
    assert len(project.rows("other")) == 2


def test_outcomes_disturb_nothing(project):
    project.create_source("src", COLUMNS, [(1, None, 1)])
    project.model("staging", "select nope from {src}", materialized="view")
    incremental(project, "m", "select * from {{ ref('staging') }}")
    tests = [{"name": "m", "columns": [{"name": "v", "data_tests": ["not_null"]}]}]
    project.write("models/tests.yml", {"models": tests})
    project.run("build", ok=False)
    project.run("test", ok=False)
    project.model("staging", "select id, 'a' as v, n from {src}", materialized="view")
    project.run("run")
    operate(project, "compact")
    assert kinds(problems(project)) == {"m": ["failing tests"]}
    project.run("test", "--vars", "{ingest_record_tests: false}")
    assert kinds(problems(project)) == {"m": ["failing tests"]}
    project.run("test")
    assert problems(project) == {}
