"""An erasure takes the person and nobody else, however the model or its rows change."""

import pytest

from erasure import people
from erasure.people import BOB, erase, holders, load
from faults import snapshots
from harness.operations import operate

pytestmark = [pytest.mark.slow, pytest.mark.weekly]

ANN, CAT = "ann@example.com", "cat@example.com"
EVENTS = {"sequence_by": "n", "operation": "op", "watermark": "n"}
KINDS = {
    "merged": {"materialized": "incremental_load", "meta": {"watermark": "n"}},
    "cdc": {"materialized": "cdc_merge", "meta": EVENTS},
    "fed": {"materialized": "cdc_merge", "meta": EVENTS | {"change_feed": True}},
    "history": {"materialized": "cdc_merge", "meta": EVENTS | {"scd_type": 2}},
    "whole": {"materialized": "full_load", "meta": {}},
}
MERGED = ["merged", "cdc", "fed", "history"]


def write(project, names, sql="select * from {src}", key="id", **meta):
    for name in names:
        config = KINDS[name] | {"meta": KINDS[name]["meta"] | meta}
        project.model(name, sql, unique_key=key, **config)


def three_people(project, names, sql="select id, email, n, op from {src}"):
    rows = [(1, 3, ANN, 1, "I"), (2, 7, BOB, 2, "I"), (3, 2, CAT, 3, "I"), (4, 1, "di", 4, "I")]
    columns = "id int, other int, email varchar, n int, op varchar"
    source = project.create_source("src", columns, rows)
    write(project, names, sql)
    load(project, names)
    return source


def everyone_but_bob(project, names, *more):
    for name in names:
        assert project.rows(name, "email") == [(each,) for each in (ANN, CAT, "di", *more)], name
    assert not holders(project)


def test_a_ticket_that_once_was_his_stays_with_its_new_owner(project):
    """7 went to Ann, and 9 is his now. That 8 and 10 once were his shows only late."""
    rows = [(7, BOB, 1, "I"), (9, ANN, 3, "I")]
    project.create_source("src", "id int, email varchar, n int, op varchar", rows)
    write(project, MERGED)
    load(project, MERGED)
    project.append("src", [(7, ANN, 11, "U"), (8, None, 12, "U"), (9, BOB, 13, "U")])
    project.append("src", [(10, CAT, 14, "U")])
    load(project, MERGED)
    assert "now have another" in (report := erase(project).log)
    assert "fed (1 key), history (1 key)" in report
    project.append("src", [(8, BOB, 2, "I"), (10, BOB, 4, "I")])

    def check(*flags, **requests):
        load(project, MERGED, *flags, **requests)
        for name in MERGED:
            assert project.rows(name, "id, email") == [(7, ANN), (8, None), (10, CAT)], name
        assert not holders(project)

    check(ingest_backfill={"from": 0, "to": 5, "models": MERGED})
    operate(project, "rewind", model="cdc", to=0)
    check()
    check("--full-refresh")
    check("--full-refresh", ingest_force=MERGED)


def test_a_backfill_looks_past_its_range_for_the_owner(project):
    project.create_source("src", "id int, email varchar, n int, op varchar", [(1, ANN, 5, "I")])
    write(project, ["cdc"])
    load(project, ["cdc"])
    erase(project)
    project.append("src", [(7, BOB, 1, "I"), (7, CAT, 9, "U")])
    load(project, ["cdc"], ingest_backfill={"from": 0, "to": 2, "models": ["cdc"]})
    load(project, ["cdc"])
    assert project.rows("cdc", "id, email") == [(1, ANN), (7, CAT)]


def test_the_key_gains_a_column(project):
    names = ["merged", "history", "whole"]
    three_people(project, names)
    erase(project)
    project.append("src", [(2, 8, "eve", 5, "I")])
    write(project, names, key=["other", "id"])
    load(project, names, "--full-refresh", ingest_force=["history"])
    everyone_but_bob(project, names, "eve")

    # His new key keeps him out under a new address.
    project.append("src", [(2, 7, "bob@new.example", 6, "U"), (2, 9, "fay", 7, "I")])
    load(project, names[:2])
    everyone_but_bob(project, names[:2], "eve", "fay")


@pytest.mark.parametrize("match", [{"id": 2}, {"email": BOB}], ids=["by key", "value is gone"])
def test_a_grown_key_stops_the_load_where_his_rows_cannot_be_told(project, match):
    names = ["merged", "whole"]
    source = three_people(project, names)
    erase(project, match=match, model=names)
    project.sql(f"update {source} set email = 'anonymous' where id = 2")
    project.append("src", [(2, 8, "eve", 5, "I")])
    write(project, names, key=["other", "id"])
    run = load(project, names, "--full-refresh", ok=False)
    for name in names:
        assert ("was the whole key" if "id" in match else "key has changed") in run[name].message
    everyone_but_bob(project, names)


@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize("match", [{"id": 2}, {"email": BOB}], ids=["id", "email"])
def test_the_name_of_a_renamed_key_is_used_again(project, match, at_once):
    names = ["merged", "cdc"]
    three_people(project, names)
    erase(project, match=match, model=names)
    renames = {"renamed_columns": {"id": "person"}}
    if not at_once:
        write(project, names, "select id as person, email, n, op from {src}", "person", **renames)
        load(project, names)
        renames = {}
    sql = "select id as person, other as id, email, n, op from {src}"
    write(project, names, sql, "person", **renames)
    project.append("src", [(5, 2, "eve", 5, "I")])
    for flags in [[], [], ["--full-refresh"]]:
        load(project, names, *flags)
        everyone_but_bob(project, names, "eve")


def test_the_key_comes_to_hold_other_numbers(project):
    names = ["merged", "cdc", "whole"]
    three_people(project, names)
    erase(project)
    write(project, names, "select other as id, email, n, op from {src}")
    load(project, names, "--full-refresh", ingest_force=names)
    everyone_but_bob(project, names)


def test_a_matched_column_that_comes_to_mean_something_else_stops_the_load(project):
    names = ["merged", "whole"]
    three_people(project, names)
    erase(project, match={"id": 2}, model=names)
    write(project, names, "select other as id, email, n, op from {src}")
    run = load(project, names, "--full-refresh", ok=False)
    assert all("now have another value" in run[name].message for name in names)
    everyone_but_bob(project, names)


def test_a_matched_column_that_left_and_returns_stops_the_load(project):
    three_people(project, ["merged"])
    erase(project)
    write(project, ["merged"], "select id, n from {src}")
    load(project, ["merged"], "--full-refresh")
    write(project, ["merged"], f"select id, n, '{BOB}' as email from {{src}}")
    run = load(project, ["merged"], "--full-refresh", ok=False)
    assert "left the model and is back" in run["merged"].message
    assert project.rows("merged", "id") == [(1,), (3,), (4,)]


@pytest.mark.parametrize("numbered_by", ["model", "source"])
def test_a_full_load_whose_key_is_a_row_number(project, numbered_by):
    source = project.create_source("src", "id int, email varchar")

    def deliver(*emails):
        project.sql(f"delete from {source}")
        project.append("src", list(enumerate(emails, 1)))
        load(project, ["whole"])

    sql = "select row_number() over (order by email) as id, email from {src}"
    write(project, ["whole"], sql if numbered_by == "model" else "select * from {src}")
    deliver("al", ANN, BOB, CAT, "di")
    deliver(ANN, BOB, CAT, "di")
    erase(project)
    assert project.rows("whole__v1", "email") == [("al",), (ANN,), (CAT,), ("di",)]
    deliver(ANN, BOB, CAT, "di", "eve")
    erase(project, match={"email": "eve"})
    deliver(ANN, CAT, "di", "eve", "fay")
    everyone_but_bob(project, ["whole"], "fay")

    refused = erase(project, match={"id": 2}, ok=numbered_by == "source")
    if numbered_by == "model":
        assert "numbered anew at each load" in refused.log
    else:
        project.sql(f"update {source} set id = id - 1")
        assert "now has an erased id" in load(project, ["whole"], ok=False)["whole"].message


def test_a_full_load_with_a_stable_key_keeps_him_out_under_a_new_address(project):
    source = three_people(project, ["whole"])
    project.sql(f"update {source} set email = 'bob@mid.example' where id = 2")
    load(project, ["whole"])
    erase(project, match={"email": "bob@mid.example"})
    project.sql(f"update {source} set email = 'bob@new.example' where id = 2")
    load(project, ["whole"])
    everyone_but_bob(project, ["whole"])


def test_the_key_of_unrelated_models_needs_their_names(project):
    project.create_source("src", "id int, n int", [(1, 1), (2, 2)])
    keyed = KINDS["merged"] | {"unique_key": "id"}
    project.model("customers", "select * from {src}", **keyed)
    project.model("silver", "select * from {{ ref('customers') }}", **keyed)
    project.model("orders", "select * from {src}", **keyed)
    project.run()
    before = snapshots.everything(project)
    assert "key of customers, orders" in erase(project, match={"id": 2}, ok=False).log
    assert snapshots.everything(project) == before

    (project.root / "models" / "orders.sql").unlink()
    erase(project, match={"id": 2})
    assert project.rows("customers", "id") == project.rows("silver", "id") == [(1,)]
    assert project.rows("orders", "id") == [(1,), (2,)]


@pytest.mark.parametrize("kind", ["keyless", "joined"])
def test_an_id_from_another_source_needs_the_names_too(project, kind):
    for name in ("src", "other"):
        project.create_source(name, "id int, n int", [(1, 1), (2, 2)])
    keyed = KINDS["merged"] | {"unique_key": "id"}
    project.model("customers", "select * from {src}", **keyed)
    sql = "select o.* from {{ source('raw', 'other') }} as o"
    if kind == "joined":
        project.model("orders", sql + " join {{ ref('customers') }} as c on c.n = o.n", **keyed)
    else:
        project.model("orders", sql, materialized="full_load")
    project.run()
    assert "customers and orders both have an id" in erase(project, match={"id": 2}, ok=False).log
    assert project.rows("customers", "id") == [(1,), (2,)]
    erase(project, match={"id": 2}, model="customers")
    assert project.rows("customers", "id") == [(1,)]
    assert project.rows("orders", "id") == [(1,), (2,)]


def test_an_id_of_models_that_name_no_source_needs_the_names_too(project):
    for name in ("customers", "orders"):
        project.model(name, "select 1 as id union all select 2", materialized="full_load")
    project.run()
    assert "customers and orders both have an id" in erase(project, match={"id": 2}, ok=False).log
    assert project.rows("orders", "id") == [(1,), (2,)]


@pytest.mark.only("duckdb", "warehouse", "ducklake", "spark", "iceberg", reason="they read files")
def test_a_number_takes_only_the_lines_that_have_it_in_its_column(project, landing):
    lines = ["4,ann,1,too many", "9,eve,4,too many", "4", "8,has 4 cats"]
    landing.put("files/a.csv", "\n".join(["id,name,qty", "1,al,1", "2,di,1", *lines, ""]))
    landing.model("files")
    errors = ['bad: {"id": 4, "qty": 9', 'bad: {"id": 9, "item": {"id": 4}', "column 4 is bad"]
    rows = [(1, 1, "I", None), *[(None, 1, None, text) for text in errors]]
    project.create_source("src", "id int, n int, op varchar, _error varchar", rows)
    write(project, ["cdc"])
    load(project, ["files", "cdc"])
    before = project.rows("files__quarantine", "_ingest_text")
    assert (lines[1],) in before
    report = erase(project, match={"id": 4}, model=["files", "cdc"]).log
    left = [row for row in before if not row[0].startswith("4")]
    assert project.rows("files__quarantine", "_ingest_text") == left != before
    assert project.rows("cdc__quarantine", "_error") == [(errors[1],), (errors[2],)]
    assert "perhaps for another reason: cdc (1 line)" in report


@pytest.mark.quick_on("warehouse", "postgres")
def test_a_list_erases_and_lifts_many_people(project):
    rows = [(n, f"o'{n}@example.com", f"Name {n}", 1, n, "I") for n in range(1, 61)]
    project.create_source("src", people.COLUMNS, rows)
    names = ["history", "appended"]
    for name in names:
        people.write(project, name)
    load(project, names)
    match = [{"email": row[1]} for row in rows[:40]] + [{"name": "Name 41", "ID": 41}]

    before = snapshots.everything(project)
    for wrong in [{"mail": "x"}, {"n": "text"}, "x"]:
        erase(project, match=[*match, wrong], ok=False)
    assert snapshots.everything(project) == before

    assert "up to 10 people" in erase(project, match=[*match, match[0]]).log
    assert not holders(project, [row[1] for row in rows[:41]])
    operate(project, "lift_erasure", match=match[1:3])
    load(project, names, "--full-refresh")
    for name in names:
        assert project.rows(name, "id") == [(n,) for n in (2, 3, *range(42, 61))]


def test_two_names_are_swapped_by_a_load_that_fails_at_first(project, transactions):
    project.set_profile(disable_transactions=not transactions)
    three_people(project, ["merged"], "select n, id, other, email from {src}")
    erase(project, match={"other": 7})
    sql = "select n, other as id, id as other, email from {src}"
    meta = {"watermark": "n", "renamed_columns": {"id": "other", "other": "id"}}
    config = {"materialized": "incremental_load", "unique_key": "other", "meta": meta}
    project.append("src", [(7, 2, "eve", 5, "I")])
    project.model("merged", sql, post_hook="select * from no_such_table", **config)
    load(project, ["merged"], ok=False)
    project.model("merged", sql, **config)
    for flags in [[], ["--full-refresh"]]:
        load(project, ["merged"], *flags)
        everyone_but_bob(project, ["merged"], "eve")
