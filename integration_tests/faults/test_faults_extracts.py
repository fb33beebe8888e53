"""A load of full extracts fails after each of its statements. Running it again is the recovery."""

from functools import partial

import pytest

from faults import models
from faults.stage import Load, Stage
from faults.statements import fail_after_statements, points_of
from faults.stories import Step
from harness import injector, sqltext

pytestmark = [
    pytest.mark.faults,
    pytest.mark.slow,
    pytest.mark.skip_on("spark", reason="a command for each statement is too slow"),
]

KIND = "extracts"
CONFIG = {
    "materialized": "cdc_merge",
    "unique_key": "id",
    "meta": {"snapshot_by": "part", "scd_type": 2, "exclude_columns": ["seq", "op", "ts"]},
}


def _land(stage: Stage, extracts: dict[int, dict[int, str]]) -> None:
    stage.project.sql(f"delete from {stage.source}")
    rows = [(key, v, 0, "I", part) for part, it in extracts.items() for key, v in it.items()]
    stage.add(10, *rows)


def _step(name: str, command: Load, extracts: dict) -> Step:
    return Step(name, command, partial(_land, extracts=extracts), (KIND,))


FIRST = _step("first build", Load(), {3: {1: "a", 2: "b"}, 5: {1: "a", 2: "long", 3: "longest"}})
# A late extract, a mended one and a new one.
LATER = _step("later load", Load(), {4: {2: "x"}, 5: {1: "a", 2: "b"}, 6: {1: "long", 4: "d"}})
REPLAY = Step("replay", Load(replay=True), lambda it: it.write_models(models.LENIENT), (KIND,))
REFRESH = _step("full refresh", Load(("--full-refresh",)), {7: {1: "z", 5: "longest"}})


@pytest.fixture(autouse=True)
def _kind(monkeypatch):
    monkeypatch.setitem(models.CONFIGS, KIND, CONFIG)


@pytest.fixture
def choice(request):
    """The seed, and how many of the statements to try."""
    option = request.config.getoption
    reach = "sample" if not option("all_faults") else "writes" if option("writes_only") else "all"
    return option("seed"), reach


def test_a_load_of_extracts_that_fails_heals(new_project, transactions, choice):
    story = (FIRST, LATER) if "sample" in choice else (FIRST, LATER, REPLAY, REFRESH)
    make_project = partial(new_project, disable_transactions=not transactions)
    fail_after_statements(make_project, story, [KIND], *choice)


@pytest.mark.sampled(transactions=False)
def test_a_takeover_that_fails_leaves_the_snapshot_or_all_of_its_history(
    new_project, transactions, choice
):
    history = [(1, "a", 2, None), (1, "old", 1, 2), (2, "b", 1, None)]

    def snapshot(name):
        columns = "id int, v varchar, dbt_valid_from int, dbt_valid_to int"
        table, rows = project.relation(name), sqltext.values(history)
        project.sql(f"create table {table} ({columns}); insert into {table} values {rows}")
        models.write(project, name)

    with new_project(disable_transactions=not transactions) as project:
        _land(Stage(project, []), {3: {1: "a", 3: "c"}})
        project.sql(f"create schema if not exists {project.schema}", native=True)
        # The first model of a run may have one more statement, of the adapter's own.
        twins = [f"{KIND}_a", f"{KIND}_b"]
        for name in twins:
            snapshot(name)
        with injector.failing_after({}) as whole:
            project.run("run", "--select", *twins)
        twin = min(twins, key=lambda name: len(whole.statements[name]))
        taken = project.rows(twin)
        assert taken == [
            (1, "a", 2, 2, None),
            (1, "old", 1, 1, 2),
            (2, "b", 1, 1, 3),
            (3, "c", 3, 3, None),
        ]

        points = {f"{KIND}_{n}": n for n in points_of(whole.statements[twin], *choice)}
        for name in points:
            snapshot(name)
        with injector.failing_after(points) as injection:
            project.run("run", "--select", *points, ok=False)
        assert injection.hit == points.keys()
        assert [name for name in points if project.rows(name) not in (history, taken)] == []
        project.run("run", "--select", *points)
        for name in points:
            assert project.rows(name) == taken, name
            assert project.rows(f"{name}__events") == project.rows(f"{twin}__events"), name
