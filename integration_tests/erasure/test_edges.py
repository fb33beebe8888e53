"""What an erasure matches, what it refuses, and what happens when the model or its rows change."""

import json

import pytest

from erasure import people
from erasure.people import BOB, erase, holders, load
from faults import snapshots
from harness.operations import operate

pytestmark = pytest.mark.slow

EACH = """
{% macro erase_each(matches) %}
    {% for match in matches %}{% do dbt_ingest.erase(match, **kwargs) %}{% endfor %}
{% endmacro %}
"""


def erase_each(project, *matches, **arguments):
    project.write("macros/each.sql", EACH)
    given = json.dumps({"matches": matches, **arguments})
    return project.run("run-operation", "erase_each", "--args", given)


def test_bad_arguments_are_refused_before_any_write(project):
    project.create_source("src", people.COLUMNS, people.FIRST)
    people.write(project, "cdc")
    people.write(project, "nameless", "whole", "select id, name from {src}")
    load(project, ["cdc", "nameless"])
    before = snapshots.everything(project)
    for arguments, problem in [
        ({"match": {}}, "match is empty"),
        ({"match": {"email": [BOB]}}, 'gives "email" a list'),
        ({"match": {"id": 702, "email": None}}, 'gives "email" no value'),
        ({"match": {"mail": BOB}}, "no ingest model that is built has mail"),
        ({"match": {"id": 701.6}}, "in a type that holds the value"),
        ({"model": ["cdc", "nameless"]}, 'nameless: it has no column "email"'),
        ({"model": []}, "with a model materialized as"),
        ({"dryrun": True}, 'no argument "dryrun"'),
    ]:
        log = erase(project, ok=False, **arguments).log
        assert problem in log
        assert BOB not in log
    assert snapshots.everything(project) == before


@pytest.mark.quick_on("warehouse")
@pytest.mark.weekly
def test_a_key_that_comes_to_the_value_later_is_erased_by_the_load(project):
    """He asks under his new address before it has arrived. The load also alters the table."""
    source = project.create_source("src", people.COLUMNS, people.FIRST[:2])
    names = ["keyed", "history", "replica"]
    for name in names:
        people.write(project, name)
    load(project, names)
    erase(project)
    assert project.rows("keyed", "id") == [(1,), (702,)]

    project.sql(f"update {source} set email = '{BOB}', n = 5 where id = 702")
    project.append("src", [(6, "sue@example.com", "Sue", 1, 6, "I")])
    for name in names[:2]:
        people.write(project, name, sql="select *, 1 as extra from {src}")
    run = load(project, names)
    assert not run.warnings
    assert "went on with an earlier erasure" in run["history"].log
    assert not people.traces(project)
    ledger = project.rows("_ingest_ledger", "dataset, load_id, mode, status, row_count")
    assert [row[1:] for row in ledger if row[0] == "keyed" and row[3] == "committed"] == [
        (1, "initial", "committed", 2),
        (2, "erase", "committed", 2),
        (3, "erase", "committed", 1),
        (4, "incremental", "committed", 2),
    ]
    assert not load(project, names[:2], "--full-refresh").warnings
    assert project.rows("keyed", "id") == project.rows("history", "id") == [(1,), (6,)]


@pytest.mark.weekly
def test_values_match_as_their_type_says_and_outlast_a_widening_and_a_rename(project):
    caseless = "varchar collate nocase" if project.target != "postgres" else "citext"
    if project.target == "postgres":
        project.sql("create extension citext", native=True)
    elif project.target not in ("duckdb", "warehouse"):
        caseless = "varchar"
    odd = "O'Neil \\ {{ x }} 100% é"
    columns = f"id int, email {caseless}, name varchar, born date, fee decimal(6, 2), n int"
    project.create_source("src", columns, native=caseless != "varchar")
    project.append(
        "src",
        [
            (10, "a", "Ann", "2000-01-01", 1, 1),
            (20, "b" if caseless == "varchar" else "B", "Bo", "2000-01-01", 1, 2),
            (30, "c", odd, "2000-01-01", 1, 3),
            (40, "d", "Di", "2000-01-02", 1.5, 4),
            (1, "e", odd.upper(), "2000-01-02", 15, 5),
        ],
    )
    plain = {"expect": {}, "change_feed": False}
    people.write(project, "appended", meta=plain)
    load(project, ["appended"])
    matches = [{"ID": "010"}, {"email": "b"}, {"name": odd}, {"fee": 1.5, "born": "2000-01-02"}]
    erase_each(project, *matches)
    assert project.rows("appended", "id") == [(1,)]

    wider = (
        "select cast(id as decimal(12, 2)) as id, email as mail, name, n,"
        " cast(born as timestamp) as born, cast(fee as decimal(9, 4)) as fee from {src}"
    )
    if project.target == "bigquery":
        wider = wider.replace("decimal(12, 2)", "numeric").replace("decimal(9, 4)", "bignumeric")
        wider = wider.replace("as timestamp", "as datetime")
    people.write(project, "appended", sql=wider, meta=plain)
    run = load(project, ["appended"], "--full-refresh", ok=False, ingest_force=["appended"])
    assert "known by email, which the model no longer selects" in run["appended"].message
    for renames in [{"email": "mail"}, {}]:
        people.write(project, "appended", sql=wider, meta=plain | {"renamed_columns": renames})
        load(project, ["appended"], "--full-refresh")
        assert project.rows("appended", "id") == [(1,)]

    operate(project, "lift_erasure", match={"mail": "b"})
    load(project, ["appended"], "--full-refresh")
    assert project.rows("appended", "id") == [(1,), (20,)]
    operate(project, "lift_erasure", model="appended", everyone=True)
    assert "appended__erased" not in project.relations()


@pytest.mark.weekly
def test_an_erased_time_may_gain_or_lose_the_zone_utc(project):
    times = ["2000-01-01 00:00:00", "2000-01-01 10:00:00.5", "2000-01-01 10:00:50"]
    rows = [(n, time, f"{time}+00:00") for n, time in enumerate(times)]
    project.create_source("src", "n int, plain timestamp, zoned timestamptz", rows)
    erased = iter(times)
    for column, left in [("plain", [0, 1, 2]), ("zoned", [1, 2]), ("plain", [2])]:
        sql = f"select n, {column} as seen from {{src}}"
        people.write(project, "appended", sql=sql, meta={"expect": {}, "change_feed": False})
        load(project, ["appended"], "--full-refresh")
        assert project.rows("appended", "n") == [(n,) for n in left]
        erase(project, match={"seen": next(erased)})
    assert project.rows("appended", "n") == []


def test_changed_keys_are_followed_and_a_truncate_stands(project):
    """702 became 703, and then 704. The truncate happens to carry one of his keys."""
    project.create_source(
        "src",
        "id int, email varchar, n int, op varchar, _unchanged varchar, _previous_key varchar",
        [
            (703, None, 2, "T", None, None),
            (1, "ann@example.com", 3, "I", None, None),
            (702, "bob@old.example", 4, "I", None, None),
            (702, None, 5, "D", None, None),
            (703, None, 5, "U", "email", "702"),
            (703, None, 6, "D", None, None),
            (704, None, 6, "U", "email", "703"),
        ],
    )
    plain = {"expect": {}, "change_feed": False}
    people.write(project, "history", meta=plain)
    people.write(project, "cdc", sql="select id, n, op from {src} where id in (1, 703)", meta=plain)
    load(project, ["history", "cdc"])
    erase(project, match={"id": 703}, model=["history", "cdc"])
    assert not holders(project, people.HIS, (702, 703, 704))

    late, heir = (9, "late", 1, "I", None, None), (705, BOB, 7, "U", "n", "704")
    project.append("src", [late, heir, (706, None, 8, "U", "email", "705")])
    people.write(project, "cdc", sql="select id, n, op from {src} where id in (1, 9)", meta=plain)
    load(project, ["history", "cdc"], "--full-refresh")
    assert project.rows("history", "id, _valid_to") == [(1, None), (9, 2)]
    assert project.rows("cdc", "id") == [(1,)]


@pytest.mark.only("duckdb", "warehouse", "ducklake", "spark", "iceberg", reason="they read files")
@pytest.mark.weekly
def test_raw_lines_and_messages_go_and_the_rest_is_reported(project, landing):
    lines = [
        f"702,{BOB},fine",
        f"1,ann@example.com,wrote to {BOB}",
        f"702,{BOB.upper()},one,too many",
        "14,jimbob@example.com,one,too many",
        "4,four@example.com,one,too many",
    ]
    landing.put("files/a.csv", "\n".join(["id,email,note", *lines, ""]))
    landing.model("files")
    raw = ['not JSON: {"id": 9, "email": "bob@example.com"', 'not JSON: {"id": 5, "qty": 4']
    project.create_source(
        "src",
        "id int, email varchar, n int, op varchar, _error varchar",
        [(1, "ann@example.com", 1, "I", None), *[(None, None, 1, None, text) for text in raw]],
    )
    people.write(project, "cdc", meta={"expect": {}})
    failing = "select cast(_error as int) as a from {src} where _error like '%email%'"
    if project.target == "spark":  # dbt-spark's session casts it to NULL
        failing = failing.replace("cast(_error as int)", "cast(raise_error(_error) as int)")
    people.write(project, "broken", "whole", failing, meta={"expect": {}})
    project.model("copy", "select * from {{ ref('files') }}", materialized="table")
    run = load(project, ["files", "cdc", "broken"], ok=False)
    assert run["files"].status == "success", run["files"].message
    assert holders(project) == {"files", "cdc__quarantine", "_ingest_ledger"}

    report = erase(project).log
    assert "both have an id" in erase(project, match={"id": 4}, ok=False).log
    erase(project, match={"id": 4}, model=["files", "cdc"])
    for gap in [
        "files.note (1 row)",
        "**/*.csv",
        "raw.src",
        "broken (is not built), copy",
        "logs/",
    ]:
        assert gap in report
    for flags, requests in [
        (None, {}),
        ([], {"ingest_replay": ["files"]}),
        (["--full-refresh"], {}),
    ]:
        if flags is not None:
            load(project, ["files", "cdc"], *flags, **requests)
        assert holders(project, (BOB, BOB.upper())) == {"files"}
        assert project.rows("files", "id") == [("1",)]
        assert project.rows("files__quarantine", "_ingest_text") == [(lines[3],)]
        assert project.rows("cdc__quarantine", "_error") == [(raw[1],)]


@pytest.mark.weekly
def test_guards_judge_the_source_as_it_is(project):
    """His rows come to be most of the source, which without them seems cut off or rotten."""
    rows = [(key, f"{key}@example.com", "Kim", 1, key, "I") for key in (1, 2, 3)]
    source = project.create_source("src", people.COLUMNS, [*rows, (702, BOB, "Bobby", 1, 4, "I")])
    names = ["whole", "parts", "extracts", "replica"]
    guards = {"max_shrink": 0.4, "max_quarantine_ratio": 0.3, "change_feed": False}
    for name in names[:3]:
        people.write(project, name, meta=guards)
    people.write(project, "replica")
    load(project, names)
    erase(project)

    project.sql(f"delete from {source} where id in (1, 2, 3)")
    his = [(key, BOB, "Bobby", 1, 5, "I") for key in range(710, 720)]
    project.append("src", [*his, (3, "c", "Kim", 1, 6, "U"), (8, "h", "Rejected name", 1, 6, "I")])
    load(project, ["whole", "parts", "replica"])
    assert project.rows("whole", "id") == project.rows("parts", "id") == [(3,)]
    project.sql(f"update {source} set part = 2")
    load(project, ["extracts"])
    assert (3, 6) in project.rows("extracts", "id, n")

    project.sql(f"delete from {source}")
    people.write(project, "replica", sql="select * from {src} where id <> 2")
    project.append("src", rows[1:])
    run = load(project, ["replica"], ok=False)
    assert "filters out 1 row" in run["replica"].message


@pytest.mark.only("duckdb", "postgres", reason="there a clone is a view")
@pytest.mark.weekly
def test_a_dropped_table_and_a_clone_keep_the_erasure(project):
    project.create_source("src", people.COLUMNS, people.FIRST)
    people.write(project, "cdc")
    load(project, ["cdc"])
    erase(project)
    project.sql(f"drop table {project.relation('cdc')}")
    load(project, ["cdc"], "--write-json", "--target-path", "production")
    assert project.rows("cdc", "id") == [(1,), (4,), (702,)]

    project.set_profile(extra={"schema": "dev"})
    project.run("clone", "--select", "cdc", "--state", "production")
    load(project, ["cdc"])
    load(project, ["cdc"], "--full-refresh")
    assert project.rows("dev.cdc", "id") == [(1,), (4,), (702,)]


def test_only_models_that_follow_are_said_to_drop_what_they_derived(project):
    project.create_source("src", people.COLUMNS, people.FIRST)
    people.write(project, "cdc")
    for name, parent, columns in [
        ("near", "cdc", "id"),
        ("far", "near", "id"),
        ("deaf", "cdc", False),
    ]:
        meta = {"follows": {parent: columns}, "change_feed": True}
        project.model(
            name,
            f"select id from {{{{ ref('{parent}') }}}}",
            materialized="derived_load",
            meta=meta,
        )
    load(project, ["cdc+"])
    log = erase(project).log
    assert "dbt run --select far near" in log
    assert "deaf (does not follow what was erased" in log
    load(project, ["far", "near"])
    assert project.rows("far", "id") == [(1,), (4,), (702,)]


def test_a_message_has_the_value_after_an_escape_of_json(project):
    messages = [f"to:\\n{BOB}", f"Bob \\u003c{BOB}\\u003e", f"to:\\njim{BOB}"]
    rows = [(n, None, text) for n, text in enumerate(messages)] + [(3, "ann@example.com", None)]
    project.create_source("src", "n int, email varchar, _error varchar", rows)
    sql = "select *, 1 as seq, 'I' as _operation from {src}"
    project.model(
        "mail", sql, materialized="cdc_merge", unique_key="n", meta={"sequence_by": "seq"}
    )
    load(project, ["mail"])
    assert len(project.rows("mail__quarantine", "n")) == 3
    erase(project)
    assert project.rows("mail__quarantine", "n") == [(2,)]
