"""A command fails after each of its statements in turn. Running it again is the whole recovery."""

import random
from functools import partial

import pytest

from faults import models, snapshots, stories
from faults.stage import Operation, Stage
from faults.statements import fail_after_statements, points_of
from harness import engines, injector, trio
from harness.operations import operate

pytestmark = [pytest.mark.faults, pytest.mark.slow]

too_slow_on_spark = pytest.mark.skip_on("spark", reason="a command for each statement is too slow")


def pytest_generate_tests(metafunc):
    """A sample is cheapest in one project. The whole is split, so that it can be run in slices."""
    if "kinds" in metafunc.fixturenames:
        target = metafunc.config.getoption("target")
        slow = engines.family(target) == "spark"
        groups = {"sample": ("cdc",) if slow else models.kinds_on(target)}
        if metafunc.config.getoption("all_faults"):
            groups = {kind: (kind,) for kind in models.kinds_on(target)}
        metafunc.parametrize("kinds", groups.values(), ids=list(groups))


@pytest.fixture
def make_project(new_project, transactions):
    return partial(new_project, disable_transactions=not transactions)


@pytest.fixture
def seed(request):
    return request.config.getoption("seed")


@pytest.fixture
def reach(request):
    if not request.config.getoption("all_faults"):
        return "sample"
    return "writes" if request.config.getoption("writes_only") else "all"


@pytest.mark.weekly
def test_a_load_that_fails_heals(make_project, engine, kinds, transactions, seed, reach):
    story = stories.LOADS
    if reach == "sample" and (transactions or engines.family(engine.name) == "spark"):
        # In a transaction the kinds fail much alike, and Spark takes seconds for each load.
        story, kinds = story[:2], random.Random(seed).sample(kinds, min(2, len(kinds)))
    fail_after_statements(make_project, story, kinds, seed, reach)


@pytest.mark.only("duckdb", "ducklake", reason="the engines that take an atomic script")
def test_a_load_that_fails_inside_its_script_heals(new_project, kinds, seed, reach):
    """dbt 2 writes in this way, but only dbt 1 can be stopped after a chosen statement."""
    make_project = partial(new_project, disable_transactions=True, atomic_script=True)
    if reach == "sample":
        kinds = random.Random(seed).sample(kinds, 3)
    fail_after_statements(make_project, stories.LOADS, kinds, seed, reach)


@pytest.mark.only("duckdb", reason="it stands in for every engine without transactions")
@pytest.mark.parametrize(
    ("kind", "step"),
    [("keyless", stories.NEW_REASON), ("partitioned", stories.VANISHED_REJECT)],
    ids=["new_reason", "vanished_reject"],
)
@pytest.mark.weekly
def test_a_failure_among_the_writes_to_a_quarantine_heals(new_project, kind, step, seed):
    make_project = partial(new_project, disable_transactions=True)
    fail_after_statements(make_project, [stories.calm(stories.FIRST), step], [kind], seed, "writes")


@pytest.mark.only("duckdb", reason="it stands in for every engine without transactions")
@pytest.mark.parametrize(
    "kind",
    [k if k == "cdc" else pytest.param(k, marks=pytest.mark.weekly) for k in models.WINDOWED],
)
def test_a_load_of_late_rows_that_fails_heals(new_project, kind, seed):
    """No window has those rows, so the next audit must find what is left to do."""
    make_project = partial(new_project, disable_transactions=True, audits=True)
    fail_after_statements(make_project, stories.AUDITED, [kind], seed, "writes")


@pytest.mark.only("duckdb", reason="it stands in for every engine without transactions")
@pytest.mark.weekly
@pytest.mark.parametrize(
    ("story", "revised"),
    [
        (stories.RESTATED, ["keyed", "keyless", "cdc", "history", "files"]),
        (stories.FILLED, ["keyed", "keyless", "history"]),
    ],
    ids=["restating", "filling"],
)
def test_a_revision_that_fails_heals(new_project, story, revised, seed):
    make_project = partial(new_project, disable_transactions=True)
    fail_after_statements(make_project, story, revised, seed, "writes")


@pytest.mark.only("duckdb", "postgres", reason="the others always stage a batch")
@pytest.mark.parametrize("step", [stories.IN_PLACE, stories.MISPLACED], ids=["clean", "repeats"])
@pytest.mark.weekly
def test_a_first_build_in_place_that_fails_heals(new_project, step, seed, reach):
    fail_after_statements(new_project, [step], ["cdc"], seed, reach)


@too_slow_on_spark
@pytest.mark.parametrize(
    "operation",
    [
        pytest.param(name, marks=[pytest.mark.quick_on("ducklake")] if name == "rewind" else [])
        for name in stories.OPERATIONS
    ],
)
@pytest.mark.sampled(transactions=False)
@pytest.mark.weekly
def test_an_operation_that_fails_heals(make_project, operation, seed, reach):
    kind, story = stories.OPERATIONS[operation]
    fail_after_statements(make_project, story, [kind], seed, reach)


@too_slow_on_spark
@pytest.mark.sampled(transactions=False)
@pytest.mark.weekly
def test_an_operation_that_only_reads_changes_nothing(make_project, seed, reach):
    with make_project() as project:
        stories.FIRST.change(Stage(project, ["cdc_0"]))
        project.run()
        before = snapshots.everything(project)
        for operation in [
            Operation("status"),
            Operation("check_ready"),
            Operation("backfill_history"),
            Operation("reconcile", {"source": "raw.src"}),
            Operation("compact", {"dry_run": True, "force": True}),
        ]:
            with injector.failing_after({}) as whole:
                project.run(*operation.args(["cdc_0"]))
            assert snapshots.everything(project) == before, operation
            for point in points_of(whole.statements[injector.COMMAND], seed, reach):
                with injector.failing_after({injector.COMMAND: point}):
                    run = project.run(*operation.args(["cdc_0"]), ok=False)
                assert injector.MESSAGE in run.log
                assert snapshots.everything(project) == before, (operation, point)


@too_slow_on_spark
@pytest.mark.sampled(transactions=True)
def test_a_build_whose_project_hooks_fail_heals(make_project, seed, reach):
    """The package's hooks create the ledger, record a failed load and mark a tested one."""

    def build(points):
        with make_project() as project:
            meta = {"ready_after": "tests"}
            project.model("m", "select 1 as id", materialized="full_load", meta=meta)
            project.model("broken", "select no_such_column", materialized="full_load")
            project.write("tests/passes.sql", "select * from {{ ref('m') }} where id <> 1")
            with injector.failing_after(points) as injection:
                project.run("build", ok=False)
            assert injection.hit == points.keys()
            seen = snapshots.take(project, ["m"] if "m" in project.relations() else [])
            assert all(it.table.rows == {(1,): 1} for it in seen.values()), points
            project.run("build", "--exclude", "broken")
            assert not snapshots.strays(project, ["m"]), points
            ready = project.rows("ingest_readiness", "dataset, row_count, is_ready")
            assert [row for row in ready if row[-1]] == [("m", 1, True)], points
            return injection.statements

    hooks = {name: ran for name, ran in build({}).items() if "on-run" in name}
    assert len(hooks) == 2
    for name, statements in hooks.items():
        for point in points_of(statements, seed, reach):
            build({name: point})


@pytest.mark.only("duckdb", reason="it stands in for every engine without transactions")
@pytest.mark.parametrize("interrupted_by", ["a rewind", "a failure"])
def test_a_repeated_key_is_adopted_whatever_comes_between(new_project, interrupted_by):
    with new_project(disable_transactions=True) as project:
        trio.create(project, 1, 2)
        project.run("run", "--select", "cdc", "inc")
        for name in ("cdc", "inc"):
            project.sql(f"insert into {project.relation(name)} values (1, 'old', 0, 'I')")
            if interrupted_by == "a rewind":
                operate(project, "rewind", model=name, to=2)
        if interrupted_by == "a failure":
            with injector.failing_once_started():
                project.run("run", "--select", "cdc", "inc", ok=False)
            assert len(project.rows("cdc")) == 3
        project.run("run", "--select", "cdc", "inc")
        assert project.rows("cdc", "v") == project.rows("inc", "v") == [("v1",), ("v2",)]
