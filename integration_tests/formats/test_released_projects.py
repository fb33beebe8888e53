"""Whole projects that the last release began go on under this code, with no rebuild."""

import pytest

from formats import journeys
from harness import package

pytestmark = [
    pytest.mark.slow,
    pytest.mark.only("duckdb", "postgres", reason="the stored formats are theirs"),
    pytest.mark.quick_on("dbt2"),
    pytest.mark.weekly,
]


@pytest.fixture
def setups(released):
    def old(project):
        package.link_into(project.root, released)

    def new(project):
        package.link_into(project.root)

    return [old, new, new]


def test_change_feeds_and_their_followers_go_on(project, setups):
    journeys.follow_feeds(project, setups)


def test_extracts_and_erasures_go_on(project, new_project, setups):
    with new_project() as twin:
        journeys.keep_erasures(project, twin, setups)
