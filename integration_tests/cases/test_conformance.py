"""Every case in cases/*.yml, each as a test of its own."""

import functools

import pytest

from harness import cases, engines
from harness.expectations import verify
from harness.player import Player

# `make test` leaves these to `make test-slow`.
SLOW_FILES = (
    *("changed_code", "derived_rebuilds", "discards", "downstream", "edges", "extract_losses"),
    *("renames", "restated_layers", "retain", "rewind", "snapshot_edges", "takeover"),
)
# CI leaves these to the weekly run.
WEEKLY_FILES = (
    *("derived_rebuilds", "discards", "downstream", "edges", "extract_losses", "renames"),
    *("restated_layers", "snapshot_edges"),
)


def every_case(target):
    quick = set(getattr(engines.load(target), "QUICK_CASES", ()))
    known = set()
    for file in sorted(cases.FOLDER.glob("*.yml")):
        for case in cases.read(file):
            # One worker takes the whole file, since its cases share their dbt invocations.
            marks = [pytest.mark.xdist_group(file.stem)]
            marks += [pytest.mark.slow] if file.stem in SLOW_FILES else []
            marks += [pytest.mark.weekly] if file.stem in WEEKLY_FILES else []
            marks += [pytest.mark.skip_on(name, reason=why) for name, why in case.skip.items()]
            marks += [pytest.mark.only(*case.engines)] if case.engines else []
            marks += [] if case.setup or case.engines else [pytest.mark.contained]
            name = f"{file.stem}-{case.name}"
            marks += [pytest.mark.quick_on(target)] if quick & {file.stem, name} else []
            known |= {file.stem, name}
            yield pytest.param(file.stem, case, id=name, marks=marks)
    assert quick <= known, f"QUICK_CASES of {target} names no case: {quick - known}"


def pytest_generate_tests(metafunc):
    metafunc.parametrize(("file", "case"), list(every_case(metafunc.config.getoption("target"))))


@pytest.fixture(scope="module")
def failures_in(request, new_project):
    """Plays a file's cases on first use, but only those that pytest is going to report."""
    selected = [
        item.callspec.params
        for item in request.session.items
        if getattr(item, "function", None) is test_case and not item.get_closest_marker("skip")
    ]

    @functools.cache
    def play(file):
        with new_project() as project:
            player = Player(project, [each["case"] for each in selected if each["file"] == file])
            for played in player.play():
                with player.blame(played.case):
                    verify(project, played)
            return player.failures

    return play


def test_case(failures_in, file, case):
    if failure := failures_in(file).get(case.name):
        raise failure
