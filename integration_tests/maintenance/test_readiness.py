"""Marks, and the hooks, operations and tests that read them."""

import json

import pytest

from harness.operations import operate

pytestmark = pytest.mark.slow

INCREMENTAL = {"materialized": "incremental_load", "unique_key": "id"}
MARK = "{{ dbt_ingest.mark_ready() }}"


def refusal(project, model, **args):
    log = operate(project, "check_ready", ok=False, model=model, **args).log
    assert "is not ready" in log, log
    return log


def status(project, **args):
    [line] = [x for x in operate(project, "status", format="json", **args).logs if x[:1] == "["]
    assert "\n" not in line
    return {report["dataset"]: report for report in json.loads(line)}


def readiness(project, columns="is_ready"):
    rows = project.rows("ingest_readiness", f"dataset, partition_key, {columns}")
    return {
        dataset + (f"/{partition}" if partition else ""): rest[0] if len(rest) == 1 else tuple(rest)
        for dataset, partition, *rest in rows
    }


def reader(project, name, arguments, **config):
    hook = f"{{{{ dbt_ingest.require_ready({arguments}) }}}}"
    project.model(name, "select 1 as id", pre_hook=hook, **config)


@pytest.fixture
def orders(project):
    project.create_source(
        "src", "id int, ts timestamp", [(1, "2024-01-01 10:00:00"), (2, "2024-01-02 10:00:00")]
    )
    project.model("m", "select * from {src}", **INCREMENTAL, meta={"watermark": "ts"})
    return project


@pytest.mark.quick_on("postgres")
def test_a_load_marks_its_dataset_and_status_reports_it(orders):
    meta = {"watermark": "ts", "expect": {"large": "id > 1"}}
    orders.model("m", "select * from {src}", **INCREMENTAL, meta=meta)
    reader(orders, "fresh", "ref('m'), max_age='1 hour', through='2024-01-02 10:00'")
    reader(orders, "early", "ref('m'), through='2024-01-02 10:00:01'")
    reader(orders, "stale", "ref('m'), max_age='0 seconds'")
    reader(orders, "unmarked", "source('raw', 'src')")
    run = orders.run(ok=False)
    assert run["fresh"].ok, run["fresh"].message
    assert "only through 2024-01-02 10:00:00" in run["early"].message
    assert "stale: its input m is not ready: it is stale" in run["stale"].message
    assert "raw.src is not ready: it has never been marked" in run["unmarked"].message

    operate(orders, "mark_ready", model="raw.src", partition="2024-01-02", row_count=1)
    assert readiness(orders, "is_ready, row_count, load_id") == {
        "m": (True, 1, 1),
        "raw.src/2024-01-02": (True, 1, None),
    }
    report = status(orders)["m"]
    assert report["lag_seconds"] > 365 * 86400
    expected = {
        "is_ready": True,
        # Spark's timestamps are instants.
        "watermark": "2024-01-02 10:00:00" + ("+00:00" if orders.target == "spark" else ""),
        "complete_through": "2024-01-02T10:00:00Z",
        "last_status": "committed",
        "rows_read": 2,
        "rows_inserted": 1,
        "row_count": 1,
        "quarantine_size": 1,
        "failures": 0,
    }
    assert {key: report[key] for key in expected} == expected


@pytest.mark.only("duckdb")
def test_status_counts_failures_since_the_last_success(orders):
    assert status(orders)["m"]["last_status"] is None
    orders.run("run", "-s", "m")
    orders.model("m", "select * from {src}", **INCREMENTAL, meta={"watermark": "nope"})
    orders.run("run", "-s", "m", ok=False)
    orders.run("run", "-s", "m", ok=False)
    report = status(orders, model="m")["m"]
    assert (report["failures"], report["last_status"], report["is_ready"]) == (2, "failed", True)
    assert 'watermark names "nope"' in report["last_error"]
    table = operate(orders, "status").logs[-1].splitlines()
    assert table[1].split()[:5] == ["m", "yes", "2", "2024-01-02", "10:00:00"]
    assert table[3].startswith("m last failed with")


@pytest.mark.skip_on("spark", reason="a view cannot list Spark's tables")
def test_a_mark_is_not_ahead_of_its_data(orders):
    orders.run("run", "--empty")
    assert "built with --empty" in refusal(orders, "m")
    assert "--empty" in operate(orders, "mark_ready", ok=False, model="m").log
    backfill = "{ingest_backfill: {from: 2024-01-01, to: 2024-01-02}}"
    orders.run("run", "-s", "m", "--vars", backfill)
    assert orders.rows("m", "id") == [(1,)]
    assert readiness(orders) == {"m": False}

    orders.run("run", "-s", "m")
    marked = readiness(orders, "is_ready, complete_through, ready_at")
    assert marked["m"][0]
    orders.run("run", "-s", "m", "--vars", backfill)
    assert readiness(orders, "is_ready, complete_through, ready_at") == marked

    orders.sql(f"delete from {orders.relation('m')}")
    assert "it is empty" in refusal(orders, "m")
    orders.sql(f"drop table {orders.relation('m')}")
    assert "does not exist" in refusal(orders, "m")
    if orders.target not in ("trino", "snowflake", "bigquery"):  # the view misses a drop there
        assert readiness(orders, "is_ready, complete_through") == {"m": (False, None)}


@pytest.mark.skip_on("spark", reason="slow, and no SQL of its own")
def test_ready_after_tests(orders):
    meta = {"watermark": "ts", "ready_after": "tests"}
    orders.model("m", "select * from {src}", **INCREMENTAL, meta=meta)
    tests = [{"accepted_values": {"arguments": {"values": [1, 2], "quote": False}}}, "not_null"]
    model = {"name": "m", "columns": [{"name": "id", "data_tests": tests}]}
    orders.write("models/m.yml", {"models": [model | {"data_tests": ["dbt_ingest.is_ready"]}]})
    reader(orders, "child", "ref('m')")

    assert "its tests have not passed" in orders.run(ok=False)["child"].message
    orders.run("test", "-s", "test_name:not_null")
    assert readiness(orders) == {"m": False}
    orders.run("test", "--exclude", "test_name:is_ready")
    assert readiness(orders) == {"m": True}
    assert orders.run("build", "-s", "m+")["child"].ok
    assert readiness(orders, "is_ready, load_id") == {"m": (True, 2)}

    orders.append("src", [(3, "2024-01-03 10:00:00")])
    assert orders.run("build", "-s", "m+", ok=False)["child"].status == "skipped"
    ready, reason = readiness(orders, "is_ready, not_ready_reason")["m"]
    assert not ready
    assert "its tests failed: accepted_values_m_id" in reason


@pytest.mark.skip_on("spark", reason="slow, and no SQL of its own")
def test_a_rollback_brings_back_the_earlier_mark_and_voids_partitions(orders):
    hook = "{{ dbt_ingest.mark_ready(partition='p') }}"
    orders.model("m", "select * from {src}", materialized="full_load", post_hook=hook)
    orders.run()
    columns = "is_ready, row_count, complete_through, ready_at"
    first = readiness(orders, columns)
    orders.append("src", [(3, "2024-01-03 10:00:00")])
    orders.run("run", "-s", "m")
    assert readiness(orders, "is_ready, row_count") == {"m": (True, 3), "m/p": (True, None)}
    operate(orders, "rollback", model="m")
    assert readiness(orders, columns) == {"m": first["m"], "m/p": (False, None, None, None)}


@pytest.mark.only("duckdb")
@pytest.mark.parametrize("by", ["an operation", "a hook", "a late hook"])
def test_a_rollback_does_not_make_a_withdrawn_version_ready(orders, by):
    hook = {"sql": "{{ dbt_ingest.mark_ready(ready=false) }}", "transaction": by == "a hook"}
    hooks = [] if by == "an operation" else [hook]
    orders.model("m", "select * from {src}", materialized="full_load", post_hook=hooks)
    orders.run("run", "-s", "m")
    if not hooks:
        operate(orders, "mark_ready", model="m", ready=False)
    orders.model("m", "select * from {src}", materialized="full_load")
    orders.run("run", "-s", "m")
    operate(orders, "rollback", model="m")
    assert "withdrawn" in refusal(orders, "m")


@pytest.mark.skip_on("spark", reason="slow, and no SQL of its own")
def test_hooks_mark_any_node_from_many_threads(project):
    # DuckLake's racing commits can garble a new table's schema; see docs/engines.md.
    project.set_profile(threads=1 if project.target == "ducklake" else 4)
    project.create_source("src", "id int", [(1,), (2,)])
    project.write("macros/done.sql", "{% macro done() %}" + MARK + "{% endmacro %}")
    project.write("seeds/s.csv", "id\n1\n")
    project.configure({"seeds": {"+post-hook": MARK}})
    hooks = {
        "a": MARK,
        # Their own materializations never run a hook outside the transaction.
        "b": {"sql": MARK, "transaction": project.target in ("snowflake", "bigquery", "trino")},
        "c": "{{ done() }}",
        "d": "{{ dbt_ingest.mark_ready(source('raw', 'src'), through='2024-01-01') }}",
    }
    for name, hook in hooks.items():
        schema = "wrapped" if name == "c" else "plain"
        project.model(
            name, "select * from {src}", materialized="table", schema=schema, post_hook=hook
        )
    project.run("build")
    assert readiness(project, "is_ready, row_count") == {
        **dict.fromkeys("abc", (True, 2)),
        "raw.src": (True, None),
        "s": (True, 1),
    }
    project.run("run", "-s", "a", "--empty")
    operate(project, "mark_ready", model="b", ready=False)
    assert readiness(project) == {"a": False, "b": False, "c": True, "raw.src": True, "s": True}


@pytest.mark.only("duckdb")
def test_a_hook_cannot_mark_ahead_of_the_data(orders):
    table = {"materialized": "table"}
    marker = orders.root / "_SUCCESS"
    write = f"{{{{ dbt_ingest.mark_ready(success_file='{marker}') }}}}"
    orders.model("pre", "select 1 as id", **table, pre_hook=MARK)
    orders.model("body", MARK + " select 1 as id", **table)
    orders.model("undone", "select 1 as id", **table, post_hook=[MARK, "select nope"])
    orders.model("early", "select 1 as id", **table, post_hook=write)
    run = orders.run("run", "--exclude", "m", ok=False)
    assert "must be called from post-hooks" in run["pre"].message
    assert "before the model was built" in run["body"].message
    assert "before the data is committed" in run["early"].message
    assert readiness(orders) == {}
    assert not marker.exists()

    late = {"sql": write, "transaction": False}
    gated = {"materialized": "full_load", "meta": {"ready_after": "tests"}}
    orders.model("m", "select * from {src}", **gated, post_hook=late)
    assert orders.run("run", "-s", "m")["m"].warned("success_file is not written")
    assert not marker.exists()

    orders.model(
        "m", "select * from {src}", **INCREMENTAL, meta={"watermark": "ts"}, post_hook=late
    )
    orders.run("run", "-s", "m")
    assert marker.read_bytes() == b""
    assert readiness(orders) == {"m": True}


@pytest.mark.only("duckdb")
def test_generic_tests_of_readiness_and_quarantine(orders):
    meta = {"watermark": "ts", "expect": {"large": "id > 1"}}
    orders.model("m", "select * from {src}", **INCREMENTAL, meta=meta)
    cases = {
        "ok_ready": ("is_ready", {"max_age": "1 hour", "through": "2024-01-02"}),
        "ok_rows": ("quarantine_below", {"rows": 2}),
        "ok_ratio": ("quarantine_below", {"ratio": 0.6}),
        "fail_through": ("is_ready", {"through": "2024-01-03"}),
        "fail_partition": ("is_ready", {"partition": "p"}),
        "fail_any": ("quarantine_below", {}),
        "fail_ratio": ("quarantine_below", {"ratio": 0.5}),
        "error_age": ("is_ready", {"max_age": 3}),
        "error_rows": ("quarantine_below", {"rows": "few"}),
    }
    tests = [
        {f"dbt_ingest.{test}": {"name": name, "arguments": arguments}}
        for name, (test, arguments) in cases.items()
    ]
    table = {"name": "src", "data_tests": [{"dbt_ingest.is_ready": {"name": "ok_source"}}]}
    source = {"name": "raw", "schema": orders.database.source_schema, "tables": [table]}
    orders.write("models/_sources.yml", {"sources": [source]})
    orders.write("models/m.yml", {"models": [{"name": "m", "data_tests": tests}]})
    operate(orders, "mark_ready", model="raw.src")
    run = orders.run("build", ok=False)
    for name in [*cases, "ok_source"]:
        assert run[name].status == name.split("_")[0].replace("ok", "pass"), run[name].message
    assert "m has 1 row in quarantine of 2 in all" in run.log
    assert 'max_age is "3". Give a time with its unit' in run["error_age"].message


@pytest.mark.only("duckdb", reason="it stands in for every engine without transactions")
def test_a_load_cut_short_withdraws_a_mark_that_may_no_longer_hold(orders):
    orders.set_profile(disable_transactions=True)
    hook = "select {{ var('last_step', 1) }}"
    gated = {"ready_after": "tests"}
    for name, config in {
        "m": INCREMENTAL | {"meta": {"watermark": "ts"}},
        "refreshed": INCREMENTAL | {"meta": {"watermark": "ts"}},
        "untested": INCREMENTAL | {"meta": {"watermark": "ts"} | gated},
        "published": {"materialized": "full_load", "meta": gated},
    }.items():
        sql = "{{ config(full_refresh=true) }}" if name == "refreshed" else ""
        orders.model(name, sql + "select * from {src}", **config, post_hook=hook)
    orders.run("build")
    assert list(readiness(orders).values()) == [True] * 4
    orders.run("build", "--vars", "{last_step: nope}", ok=False)
    cut = "a load is under way or was cut short"
    assert readiness(orders, "not_ready_reason") == {"m": None} | dict.fromkeys(
        ["refreshed", "untested", "published"], cut
    )
