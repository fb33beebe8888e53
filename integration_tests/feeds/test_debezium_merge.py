"""Real Debezium captures through cdc_merge, compared with the source's tables."""

import random
from datetime import date, datetime
from decimal import Decimal
from itertools import pairwise

import pytest

from feeds import captures
from feeds.landing import Landing, merge_model, reader, table

FEW_RUNS = pytest.mark.skip_on("spark", reason="each load is slow, and the decoding tests run here")


def load_model(project, name, columns, key=("id",), **options):
    sql = reader("debezium_changes", name, columns=columns, key=list(key), **options)
    merge_model(project, name, sql, list(key))


def test_shop_at_once(project):
    landing = Landing(project)
    for name, declared in captures.SHOP.items():
        landing.add(name, captures.messages(name))
        load_model(project, name, **declared)
    project.run("run", "--select", *captures.SHOP)
    assert_shop_is_true(project, captures.SHOP)


@pytest.mark.slow
@pytest.mark.weekly
def test_shop_in_arbitrary_batches(project, pytestconfig):
    """The messages are shuffled, one in twenty comes twice, and the batches differ in size."""
    count = {"duckdb": 20, "spark": 2}.get(project.target, 5)
    names = ["customers"] if project.target == "spark" else list(captures.SHOP)
    chance, landing, batches = random.Random(pytestconfig.getoption("seed")), Landing(project), {}
    for name in names:
        messages = captures.messages(name)
        messages += chance.sample(messages, len(messages) // 20)
        chance.shuffle(messages)
        cuts = [0, *sorted(chance.sample(range(1, len(messages)), count - 1)), len(messages)]
        batches[name] = [messages[start:end] for start, end in pairwise(cuts)]
        load_model(project, name, **captures.SHOP[name])
    for number in range(count):
        for name in names:
            landing.add(name, batches[name][number])
        project.run("run", "--select", *names)
    assert_shop_is_true(project, names)


def assert_shop_is_true(project, names):
    for name in names:
        columns = captures.SHOP[name]["columns"]
        assert table(project, name, columns) == captures.truth(name, columns)
        assert project.rows(f"{name}__quarantine", "count(*)") == [(0,)]


EDGE = {"id": "int", "v": "text", "tier": "text", "doc": "jsonb", "bin": "bytea", "num": "numeric"}
TOASTED = {"id": "bigint", "v": "text", "price": "numeric(12,2)", "bin": "bytea"}
MYSQL = {
    "id": "int",
    "v": "text",
    "price": "decimal(12,2)",
    "ok": "boolean",
    "day": "date",
    "at_s": "datetime",
    "at_us": "datetime(6)",
}
SIMPLE = {"id": "int", "v": "text"}
SNAPSHOTS = [{"lsn": 22098872, "ts_ms": 1798193607244}, {"lsn": 22106696, "ts_ms": 1798193621833}]


def small_feeds() -> dict[str, tuple[list[str], dict]]:
    wrapped, flat = captures.messages("wrapped"), captures.messages("flat")
    to_resnapshot = wrapped[:-2]
    # The transaction after the re-snapshot, had it begun before that snapshot.
    straddling = wrapped[-2].replace("22106736", "22106600")
    return {
        "edge": (captures.messages("edge"), {"columns": EDGE | {"flag": "int"}}),
        "wrapped": (wrapped, {"columns": TOASTED}),
        "flat": (flat, {"columns": TOASTED, "decimals": "string"}),
        "full_identity": (captures.messages("full_identity"), {"columns": SIMPLE}),
        "mysql": (captures.messages("mysql"), {"columns": MYSQL}),
        "resnapshot": (to_resnapshot, {"columns": TOASTED, "snapshots": SNAPSHOTS[:1]}),
        "found": (to_resnapshot, {"columns": TOASTED}),
        "found_straddled": ([*to_resnapshot, straddling], {"columns": TOASTED}),
        "straddled": ([*to_resnapshot, straddling], {"columns": TOASTED, "snapshots": SNAPSHOTS}),
        "broken": (["{cut", flat[0], "rubbish", "{cut"], {"columns": {"id": "int"}}),
    }


@pytest.fixture(scope="module")
def loaded(new_project):
    """The small captures, each delivered backwards."""
    with new_project() as project:
        landing = Landing(project)
        for name, (messages, options) in (feeds := small_feeds()).items():
            landing.add(name, messages[::-1])
            load_model(project, name, **options)
        project.run("run", "--select", *feeds)
        yield project


@FEW_RUNS
@pytest.mark.xdist_group("small_captures")
class TestSmallCaptures:
    def test_edge_differs_from_its_source_only_by_defaults(self, loaded):
        """Debezium sent the default for each NULL tier, and nothing when flag was added."""
        columns = EDGE | {"flag": "int"}
        assert table(loaded, "edge", columns) == [
            (key, v, tier or "basic", *rest, flag if key == 1 else None)
            for key, v, tier, *rest, flag in captures.truth("edge", columns)
        ]

    @pytest.mark.parametrize(
        ("name", "last"),
        [
            ("wrapped", "end4"),
            ("flat", "end2"),
            ("resnapshot", "missed"),
            ("straddled", "end3"),
            ("found", "missed"),
            ("found_straddled", "end3"),
        ],
    )
    def test_forms_and_snapshots(self, loaded, name, last):
        assert table(loaded, name, TOASTED) == [
            (4, "x" * 2100, 2, b"y" * 2100),
            (6, last, None, None),
            (9007199254740993, "one", Decimal("-70.39"), b"\x00\xff\\"),
        ]

    def test_replica_identity_full(self, loaded):
        assert table(loaded, "full_identity", SIMPLE) == [(1, "c"), (3, "b")]

    def test_mysql(self, loaded):
        times = (datetime(2024, 1, 2, 3, 4, 5), datetime(2024, 1, 2, 3, 4, 5, 123456))
        assert table(loaded, "mysql", MYSQL) == [
            (2, "end", Decimal("-70.39"), True, date(1957, 7, 2), *times),
            (4, "unlogged", *[None] * 5),
        ]

    def test_each_bad_message_is_quarantined_once_with_its_text(self, loaded):
        assert loaded.rows("broken") == []
        assert loaded.rows("broken__quarantine", "_ingest_reasons") == [
            (f'"id" cannot be read as int: {captures.messages("flat")[0]}',),
            ("not JSON: rubbish",),
            ("not JSON: {cut",),
        ]


@pytest.mark.skip_on("snowflake", "bigquery", reason="the stand-ins filter after the view")
def test_old_messages_are_not_decoded(project):
    """After the first load, a view makes it an error to so much as read an old message."""
    messages, declared = captures.messages("orders"), captures.SHOP["orders"]
    Landing(project).add("landed", messages)
    landed, view = project.source("landed"), project.source("orders")

    def show(message: str, condition: str) -> None:
        sql = f"select arrival, {message} as message from {landed} where {condition}"
        project.sql(f"create or replace view {view} as {sql}", native=True)

    source = {"name": "feed", "schema": project.database.source_schema}
    project.write("models/_feeds.yml", {"sources": [source | {"tables": [{"name": "orders"}]}]})
    load_model(project, "orders", **declared)
    show("message", "arrival <= 400")
    project.run("run", "--select", "orders")
    show("case when arrival > 390 or cast(message as int) = 0 then message end", "true")
    project.run("run", "--select", "orders")
    assert_shop_is_true(project, ["orders"])
    if project.target != "spark":
        refreshed = project.run("run", "--select", "orders", "--full-refresh", ok=False)
        assert '{"before"' in refreshed["orders"].message
