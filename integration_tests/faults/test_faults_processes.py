"""A real dbt process is killed, or finds its disk full, in the middle of its work."""

import sys
from functools import partial

import pytest

from faults import models, stories
from faults.processes import fill_disk, harm_processes, kill

pytestmark = [
    pytest.mark.faults,
    pytest.mark.skip_on("spark", reason="its session lives in the test's own process"),
    pytest.mark.slow,
]


@pytest.fixture
def harm(request, new_project, transactions):
    """Does the harm that many `times` under --all-faults, and otherwise `sample` times."""

    def run(story, kinds, harm, times, sample=0):
        make_project = partial(new_project, disable_transactions=not transactions)
        seed = (request.config.getoption("seed"), request.node.name)
        times = times if request.config.getoption("all_faults") else sample
        if not times:
            pytest.skip("a process takes many seconds to start; use --all-faults")
        harm_processes(make_project, story, kinds, seed, harm, times)

    return run


@pytest.mark.sampled(transactions=False)
def test_a_killed_load_heals(harm, engine):
    harm(stories.LOADS, models.kinds_on(engine.name), kill, times=25, sample=1)


def test_a_killed_compaction_heals(harm):
    kind, story = stories.OPERATIONS["compact"]
    harm(story, [kind], kill, times=2)


@pytest.mark.only("duckdb", reason="the process that writes its files is dbt's")
@pytest.mark.skipif(sys.platform != "linux", reason="prlimit is Linux's")
def test_a_load_that_fills_the_disk_heals(harm):
    harm(stories.LOADS[:2], models.KINDS, fill_disk, times=3)
