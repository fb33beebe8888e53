"""Loads fail after a write, also twice running and with new rows in between.

No change is lost from a feed or invented, and a follower that runs meanwhile is still right.
"""

import re
from collections import Counter
from contextlib import contextmanager
from unittest import mock

import pytest
from dbt.adapters.sql import SQLConnectionManager
from dbt_common.events.contextvars import get_node_info
from dbt_common.exceptions import DbtRuntimeError

from downstream.shop import FOLLOWERS, Shop
from harness import injector, trio
from harness.operations import operate

pytestmark = [
    pytest.mark.faults,
    pytest.mark.slow,
    pytest.mark.only("duckdb", "warehouse", "ducklake", "postgres", reason="it takes many loads"),
    pytest.mark.weekly,
]

_WRITE = re.compile(
    r"(?im)^\s*(insert into|delete from|merge into|create (?:or replace )?(?:table|view)) (\S+)"
)
# Just after a load's images, and just after its table.
FEED, TABLE = "__changes", ""


@contextmanager
def failing(points: dict[str, int | str]):
    """Stops each node after its write of that number, or after that to the table of a suffix."""
    add_query, writes = SQLConnectionManager.add_query, Counter()

    def add_or_fail(manager, sql, *args, **kwargs):
        result, node = add_query(manager, sql, *args, **kwargs), get_node_info().get("node_name")
        if node in points and (found := _WRITE.findall(sql)):
            writes[node] += 1
            point, (verb, table) = points[node], found[-1]
            named = table.endswith(f'."{node}{point}"') and (point, verb) != (FEED, "delete from")
            if named or point == writes[node]:
                raise DbtRuntimeError(injector.MESSAGE)
        return result

    with mock.patch.object(SQLConnectionManager, "add_query", add_or_fail):
        yield


def load_failing(shop, names, point) -> list[str]:
    with failing(dict.fromkeys(names, point)):
        run = shop.load(names, ok=None)
    failed = [name for name in names if not run[name].ok]
    assert all(injector.MESSAGE in run[n].message or run[n].status == "skipped" for n in failed)
    return failed


@pytest.mark.sampled(transactions=False)
def test_feeds_and_followers_heal(new_project, transactions, request):
    option, followers = request.config.getoption, list(FOLLOWERS)
    stories = [[TABLE, FEED]]
    if option("all_faults"):
        stories += [[FEED, TABLE], [TABLE, TABLE, TABLE], *([TABLE, n] for n in range(1, 8))]
    with new_project(disable_transactions=not transactions) as project:
        shop = Shop(project, option("seed"))

        def fail(names, point, has_changes=True):
            failed = load_failing(shop, names, point)
            assert failed or isinstance(point, int) or not has_changes
            shop.read_feeds(names, failed=failed)

        def follow_all(may_rebuild):
            shop.load(followers)
            shop.check_followers(followers)
            shop.read_feeds(followers, resets=followers if may_rebuild else [])

        shop.build()
        for story in stories:
            shop.change()
            shop.load(shop.parents)
            shop.read_feeds(shop.parents)
            for point in story[::-1]:
                # A load may have fewer writes than the number, and leave nothing for the next.
                fail(followers, point, has_changes=not isinstance(story[-1], int))
            follow_all(may_rebuild=False)

            for point in story:
                shop.change()
                fail(shop.parents, point)
            follow_all(may_rebuild=not transactions)
            shop.change()
            shop.load(shop.parents)
            shop.read_feeds(shop.parents)
            follow_all(may_rebuild=not transactions)


@pytest.fixture
def pair(new_project):
    """A full_load of duplicates with a follower, without transactions."""
    with new_project(disable_transactions=True) as project:
        project.create_source("src", trio.COLUMNS)
        trio.add(project, 1, 1, 2)
        project.model("m", "select * from {src}", **trio.config("snap", meta={"change_feed": True}))
        follow(project, "count(*)")
        project.run("run", "--select", "m", "sums")
        yield project


def follow(project, total):
    sql = f"select id, {total} as total from {{{{ ref('m') }}}} group by id"
    project.model("sums", sql, materialized="derived_load", meta={"follows": {"m": "id"}})


@pytest.mark.only("duckdb", reason="it stands in for every engine without transactions")
def test_what_a_failure_leaves_in_doubt_is_rebuilt(pair):
    def run(*names, points=None):
        with failing(points or {}):
            return pair.run("run", "--select", *names, ok=not points)

    # The table has the old and the new image, both before this load and after it.
    pair.sql("delete from raw.src")
    trio.add(pair, 1, 2, 2)
    run("m", points={"m": TABLE})
    run("m", "sums")
    assert pair.rows("m__changes", "_load_id, _ingest_change") == [(1, "reset"), (3, "reset")]
    assert pair.rows("sums") == [(1, 1), (2, 2)]

    # A rebuild for new SQL stops after its table, and the SQL is then changed back.
    follow(pair, "count(*) * 10")
    run("sums", points={"sums": TABLE})
    follow(pair, "count(*)")
    run("sums")
    assert pair.rows("sums") == [(1, 1), (2, 2)]

    # A rollback stops once the view has moved.
    trio.add(pair, 3)
    run("m", "sums")
    with injector.failing_after({}) as rehearsal:
        operate(pair, "rollback", model="m")
    ran = rehearsal.statements[injector.COMMAND]
    moved = next(n for n, sql in enumerate(ran, 1) if "create or replace view" in sql)
    run("m", "sums")
    with injector.failing_after({injector.COMMAND: moved}):
        operate(pair, "rollback", model="m", ok=False)
    run("sums")
    assert pair.rows("sums") == [(1, 1), (2, 2)]
