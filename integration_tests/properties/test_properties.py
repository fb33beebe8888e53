"""However a history is delivered and recovered, the table equals that of an independent model."""

from functools import partial
from pprint import pformat

import pytest

from harness.expectations import quarantine, verify
from harness.player import Player
from properties import (
    cdc_histories,
    cdc_model,
    delivery,
    drift_histories,
    incremental_histories,
    sampling,
)

pytestmark = pytest.mark.slow

HISTORIES = {"duckdb": 3, "warehouse": 2, "postgres": 3, "ducklake": 2}


@pytest.fixture
def draw(request, engine):
    count = request.config.getoption("histories") or HISTORIES.get(engine.name, 1)
    # The engine is part of the seed, so that the engines add to each other's coverage.
    seed = f"{request.config.getoption('seed')}/{engine.name}/{request.node.name}"
    [modes] = sampling.draw(delivery.schedules, 1, seed)
    return lambda histories, salt="": sampling.draw(histories(modes), count, seed + salt)


@pytest.fixture(params=[20000, 1], ids=["small", "large"])
def project(request, project):
    """A large boundary and a large source are read in other ways, to the same table."""
    limits = dict.fromkeys(["ingest_large_batch", "ingest_small_source"], request.param)
    project.configure({"vars": limits})
    return project


def play(project, cases, check=lambda _: None):
    """Verifies and checks every run, and raises the first failure with the case behind it."""
    player = Player(project, cases)
    for played in player.play():
        with player.blame(played.case):
            verify(project, played)
            check(played)
    for case in cases:
        if failure := player.failures.get(case.name):
            shown = pformat(case, width=100, compact=True)
            failure.add_note(f"{len(player.failures)} failed. This one:\n{shown}")
            raise failure


def test_cdc_merge_converges(project, draw):
    pairs = draw(cdc_histories.feed_pairs)
    feeds = {
        f"{n}{side}": feed
        for n, pair in enumerate(pairs)
        for side, feed in zip("ab", pair, strict=True)
    }
    winners = {}

    def check(played):
        step = list(feeds[played.case.name].steps())[played.index]
        where = f"run {played.index + 1}"
        rows = [cdc_model.Event(*row) for row in project.rows(played.model, played.check)]
        allowed = step.allowed
        assert sorted((row.key for row in rows), key=repr) == sorted(allowed, key=repr), where
        assert [row for row in rows if row not in allowed[row.key]] == [], where
        # Either side of a same-kind tie may win, but it must be the same in every delivery.
        for row in rows:
            assert winners.setdefault(frozenset(allowed[row.key]), row) == row, where
        held = quarantine(project, played.model, played.check)
        required = cdc_model.must_be_quarantined(step.rejected, step.read - step.rejected)
        assert len(held) == len(set(held)), where
        assert required <= set(held) <= step.rejected, where

    play(project, [feed.case(name) for name, feed in feeds.items()], check)


@pytest.mark.weekly
def test_incremental_load_matches_its_model(project, draw):
    cases = [
        history.case(f"{kind}_{number}")
        for kind in incremental_histories.KINDS
        for number, history in enumerate(draw(partial(incremental_histories.histories, kind), kind))
    ]
    play(project, cases)


@pytest.mark.weekly
def test_a_table_equals_its_rebuild_after_late_rows_and_changed_code(project, draw):
    cases = [
        history.case(f"{kind}_{number}")
        for kind in drift_histories.CONFIGS
        for number, history in enumerate(
            draw(lambda _, kind=kind: drift_histories.histories(kind), kind)
        )
    ]
    play(project, cases)
