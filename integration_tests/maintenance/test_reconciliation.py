"""The reconcile operation and the reconciles_with test."""

import re
from itertools import takewhile

import pytest

from harness.operations import operate

pytestmark = [pytest.mark.slow, pytest.mark.quick_on("postgres", "warehouse")]

SOURCE = "source('raw', 'src')"
COLUMNS = "id int, seq int, op varchar, day date, amount decimal(12,2)"
FEED = [
    (9, 1, "I", "2024-01-01", 90),
    (None, 2, "T", None, None),
    (1, 4, "U", "2024-01-01", 10),
    (1, 3, "I", "2024-01-01", 1),
    (1, 4, "U", "2024-01-01", 10),
    (2, 5, "I", "2024-01-02", 20),
    (3, 6, "I", "2024-01-02", 30),
    (3, 7, "D", None, None),
    (2, 8, "?", "2024-01-02", 21),
    (2, 9, "U", "2024-01-02", -1),
    (4, 10, "I", "2024-01-02", 5),
]
CDC = {"sequence_by": "seq", "operation": "op", "expect": {"positive": "amount > 0"}}


def differences(project, log):
    """The lines of the report's table, as lists of cells."""
    if project.target == "bigquery":  # its NUMERIC has nine places
        log = re.sub(r"(\.\d\d)0{7}\b", r"\1", log)
    log = log.lower() if project.database.upper_case else log
    lines = [line.strip() for line in log.splitlines()]
    start = next(n for n, line in enumerate(lines) if line.startswith("difference "))
    rows = [[cell.strip() for cell in line.split("  ") if cell] for line in lines[start + 1 :]]
    return list(takewhile(lambda cells: len(cells) >= 4, rows))


def declare(project, cases):
    """`cases` maps a test's name to its model, its arguments and optionally its config."""
    models = {}
    for name, (model, arguments, *config) in cases.items():
        test = {"name": name, "arguments": {"source": SOURCE} | arguments, "config": dict(*config)}
        models.setdefault(model, []).append({"dbt_ingest.reconciles_with": test})
    listed = [{"name": name, "data_tests": tests} for name, tests in models.items()]
    project.write("models/tests.yml", {"models": listed})


def assert_statuses(run, cases):
    for name in cases:
        assert run[name].status == name.split("_")[0], (name, run[name].message, run[name].log)


def test_a_cdc_model_matches_its_feed_until_one_cent_changes(project):
    project.create_source("src", COLUMNS, FEED)
    project.model("m", "select * from {src}", materialized="cdc_merge", unique_key="id", meta=CDC)
    project.run("run", "-s", "m")
    args = {"model": "m", "source": "raw.src", "sums": ["amount"], "partition_by": "day"}
    log = operate(project, "reconcile", **args).log
    assert "m: it reconciles with raw.src" in log
    assert "rows 3" in log
    assert project.database.shown("amount 35.00") in log
    if project.target == "duckdb":
        misspelt = args | {"mapping": {"amuont": "amount"}}
        assert 'names "amuont"' in operate(project, "reconcile", ok=False, **misspelt).log
        narrow = f"select id, seq as lsn, op, amount from {project.source('src')}"
        log = operate(project, "reconcile", model="m", source=narrow, mapping={"seq": "lsn"}).log
        assert "Not in the source, so not compared: day." in log

    project.sql(f"update {project.relation('m')} set amount = 20.01 where id = 2")
    assert differences(project, operate(project, "reconcile", ok=False, **args).log) == [
        ["sum", "day=2024-01-02", "amount", "25.01", "25.00"],
        ["changed", "day=2024-01-02", "id=2", "amount=20.01", "amount=20.00"],
    ]


@pytest.mark.skip_on("spark", reason="slow; the test above runs the same SQL")
def test_each_check_sees_its_own_kind_of_difference(project):
    rows = [(1, "a", 10), (2, None, 20), (3, "c", 30), (3, "c", 30)]
    project.create_source("src", "id int, v varchar, amount decimal(12,2)", rows)
    double = {"bigquery": "float64", "trino": "double"}.get(project.target, "float8")
    changed = "select id, v, amount + case {} else 0 end as amount from {{src}}".format
    models = {
        "same": "select amount, v, cast(id as bigint) as id, 1 as added from {src}",
        "cent": changed("when id = 1 then 0.01"),
        "moved": changed("when id = 1 then 0.01 when id = 2 then -0.01"),
        "deduplicated": "select distinct * from {src}",
        "rekeyed": "select case when id = 1 then 7 else id end as id, v, amount from {src}",
        "blanked": "select id, coalesce(v, '') as v, amount from {src}",
        "renamed": "select id as ref_no, cast(amount * 100 as int) as cents from {src}",
        "floating": f"select id, cast(amount as {double}) as amount from {{src}}",
        "longer": "select * from {src} union all select 8, 'x', 1",
    }
    for name, sql in models.items():
        project.model(name, sql)
    sums, keys = {"sums": "amount", "checks": ["sums"]}, {"key": "id", "checks": ["keys"]}
    cases = {
        "pass_same": ("same", {"sums": ["AMOUNT"], "key": "id"}),
        "fail_cent_content": ("cent", {}),
        "fail_cent_sum": ("cent", sums),
        "pass_cent_tolerated": ("cent", sums | {"tolerance": 0.01}),
        "pass_cent_excluded": ("cent", {"exclude": "amount"}),
        "pass_cent_filtered": ("cent", {}, {"where": "id > 1"}),
        "pass_moved_sum": ("moved", sums),
        "fail_moved_partitions": ("moved", sums | {"partition_by": "v"}),
        "fail_count": ("deduplicated", {"checks": ["count"]}),
        "fail_repeats": ("deduplicated", {"checks": ["content"]}),
        "fail_keys": ("rekeyed", keys),
        "fail_null": ("blanked", {"key": "id"}),
        "pass_mapped": ("renamed", {"mapping": {"ref_no": "id", "cents": "amount * 100"}}),
        "pass_float": ("floating", {"sums": "amount"}),
        "pass_purged": ("longer", {"key": "id", "purged": True}),
        "error_nothing_shared": ("renamed", {}),
        "error_no_key": ("same", {"checks": ["keys"]}),
        "error_text_sum": ("same", {"sums": "v"}),
        "error_option": ("same", {"sum": "amount"}),
        "error_one_sided": ("same", {"columns": ["added"]}),
    }
    declare(project, cases)
    run = project.run("build", "--exclude", "package:dbt_ingest", ok=False)
    assert_statuses(run, cases)
    assert differences(project, run["fail_keys"].log)[:2] == [
        ["extra", "id=7", "rows: 1", "rows: 0"],
        ["missing", "id=1", "rows: 0", "rows: 1"],
    ]
    assert "Got 2 results" in run["fail_keys"].message
    assert "no column to compare" in run["error_nothing_shared"].message
    assert "needs a key" in run["error_no_key"].message
    assert "Name a number" in run["error_text_sum"].message
    assert '"sum" is no option' in run["error_option"].message
    added = project.database.shown("added")
    assert f'names "{added}", which raw.src does not have' in run["error_one_sided"].message


@pytest.mark.skip_on("spark", reason="slow")
def test_a_models_own_rules_apply_to_the_source(project):
    project.create_source("src", COLUMNS, FEED)
    keyed = {"materialized": "incremental_load", "unique_key": "id"}
    meta = {"watermark": "seq", "deleted_when": "op = 'D'", "expect": CDC["expect"]}
    project.model("latest", "select * from {src}", **keyed, meta=meta)
    screened = {"expect": {"small": "doubled < 50"}, "test_before_publish": True}
    doubled = "select id, amount * 2 as doubled from {src}"
    project.model("screened", doubled, materialized="full_load", meta=screened)
    cases = {
        "pass_latest": ("latest", {"sums": "amount"}),
        "fail_without_rules": ("latest", {"apply_rules": False}),
        "fail_filtered_source": ("latest", {"source_where": "seq < 10"}),
        "pass_query": ("latest", {"source": f"select * from {{{{ {SOURCE} }}}}"}),
        "pass_screened": ("screened", {"mapping": {"doubled": "amount * 2"}}),
    }
    declare(project, cases)
    assert_statuses(project.run("build", "-s", "latest", "screened", ok=False), cases)
    log = operate(project, "reconcile", ok=False, model="screened", source=SOURCE).log
    assert 'its rules use "doubled"' in log.lower()


@pytest.mark.skip_on("spark", reason="slow")
def test_partial_updates_history_and_key_changes_are_recomputed(project):
    columns = "id int, seq int, op varchar, v varchar, amount decimal(12,2)"
    feed = [
        (1, 1, "I", "a", 10, None, None),
        (1, 2, "patch", "b", None, "amount", None),
        (1, 3, "D", None, None, None, None),
        (2, 3, "patch", "c", None, "amount", "1"),
        (3, 4, "I", "d", 30, None, None),
        (3, 5, "U", "e", None, None, None),
    ]
    source = project.create_source(
        "src", f"{columns}, _unchanged varchar, _previous_key varchar", feed
    )
    settings = {
        "patched": {"exclude_columns": ["seq", "op"], "ignore_null_updates": True},
        "history": {"scd_type": 2},
    }
    for name, meta in settings.items():
        config = {"materialized": "cdc_merge", "unique_key": "id"}
        meta |= {"sequence_by": "seq", "operation": "op"}
        project.model(name, "select * from {src}", **config, meta=meta)
    present = "select 2 as id, 'c' as v union all select 3, 'e'"
    cases = {
        "patched_feed": ("patched", {"sums": "amount"}),
        "history_feed": ("history", {}),
        "history_purged": ("history", {"purged": True, "source_where": "id = 3 and seq = 5"}),
        "history_present": ("history", {"source": present}),
    }
    declare(project, cases)
    project.run("build", "-s", *settings)
    assert project.rows("patched") == [(2, "c", 10), (3, "e", 30)]

    project.sql(f"update {source} set amount = 10.01 where seq = 1")
    run = project.run("test", ok=False)
    assert [run[name].status for name in cases] == ["fail", "fail", "pass", "pass"]
    assert ["changed", "id=2", "amount=10.00", "amount=10.01"] in differences(
        project, run["patched_feed"].log
    )
    assert "Got 3 results" in run["history_feed"].message
