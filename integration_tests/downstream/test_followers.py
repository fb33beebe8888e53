"""Whatever happens to a parent, its feed explains its table, and each follower equals a rebuild."""

import json

import pytest

from downstream.shop import FOLLOWERS, WINDOWED, Shop
from harness.operations import operate

pytestmark = [pytest.mark.slow, pytest.mark.weekly]


def live(shop):
    shop.change()
    shop.load(shop.parents)


def large(shop):
    shop.change()
    shop.load(shop.parents, "--vars", "{ingest_large_batch: 1}")


def backfill(shop):
    shop.change(late=True)
    request = {"from": 0, "to": 1, "models": WINDOWED}
    shop.load(WINDOWED, "--vars", json.dumps({"ingest_backfill": request}))


def replay(shop):
    shop.write("latest", expect={"modest": "true"})
    shop.load(["latest"], "--vars", "{ingest_replay: [latest]}")
    shop.write("latest")


def rewind(shop):
    shop.change()
    name = shop.rng.choice(WINDOWED)
    operate(shop.project, "rewind", model=name, to=1)
    shop.load([name])


def refresh(shop):
    shop.change()
    names = shop.rng.sample(shop.parents, 2)
    shop.load(names, "--full-refresh", "--vars", json.dumps({"ingest_force": names}))
    return names


def rollback(shop):
    shop.change()
    shop.load(["whole"])
    operate(shop.project, "rollback", model="whole")
    return ["whole"]


STEPS = (large, backfill, replay, rewind, refresh, rollback)


def pytest_generate_tests(metafunc):
    metafunc.parametrize("history", range(metafunc.config.getoption("histories") or 1))


def test_feeds_explain_their_tables_and_followers_equal_a_rebuild(project, request, history):
    shop = Shop(project, (request.config.getoption("seed"), history))
    shop.build()
    restarted = set()
    for step in [*shop.rng.sample(STEPS, len(STEPS)), live]:
        resets = step(shop) or []
        shop.read_feeds(shop.parents, resets)
        # Followers run less often than their parents, and each at its own times.
        names = [name for name in FOLLOWERS if step is live or shop.rng.random() < 0.5] or ["sums"]
        restarted |= {name for name, (_, follows) in FOLLOWERS.items() if follows.keys() & resets}
        run = shop.load(names)
        shop.check_followers(names)
        rebuilt = [name for name in names if "(refresh)" in run[name].message]
        restarted |= {name for name, (_, follows) in FOLLOWERS.items() if follows.keys() & rebuilt}
        assert set(rebuilt) == restarted & set(names)
        shop.read_feeds(names, rebuilt)
        restarted -= set(names)
    assert shop.seen.keys() == {"insert", "update_preimage", "update_postimage", "delete"}
