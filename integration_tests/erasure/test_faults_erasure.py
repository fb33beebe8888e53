"""An erasure fails after its statements. Running it again is the whole recovery."""

from functools import partial

import pytest

from erasure import people
from faults import snapshots, stories
from faults.stage import Load, Operation
from faults.statements import fail_after_statements
from faults.stories import Step, calm
from harness import injector

pytestmark = [
    pytest.mark.faults,
    pytest.mark.slow,
    pytest.mark.skip_on("spark", reason="a command for each statement is too slow"),
]


def _his_history(stage):
    """Key 1 is updated, 7 deleted and 8 rejected after each has had the value."""
    stage.add(20, (1, "me", 21, "U", 1), (7, "me", 22, "U", 2), (8, "me", 23, "U", 3))
    stage.add(21, (8, "longest", 24, "U", 3), (1, "me", 25, "U", 1), (7, "me", 26, "D", 2))


STORY = (
    calm(stories.FIRST),
    calm(Step("his history", Load(), _his_history)),
    Step("erase", Operation("erase", {"match": {"v": "me"}})),
    Step("a further key", Load(), lambda stage: stage.add(22, (2, "me", 27, "U", 1))),
)


@pytest.mark.sampled(transactions=False)
@pytest.mark.weekly
def test_an_erasure_that_fails_heals(new_project, transactions, request):
    option = request.config.getoption
    reach = "sample" if not option("all_faults") else "writes" if option("writes_only") else "all"
    make = partial(new_project, disable_transactions=not transactions)
    fail_after_statements(
        make, STORY, ["cdc" if transactions else "history"], option("seed"), reach
    )


@pytest.mark.only("duckdb", reason="it takes scripts")
def test_without_transactions_a_model_is_erased_by_one_atomic_script(project):
    project.set_profile(disable_transactions=True, atomic_script=True)
    project.create_source("src", people.COLUMNS, people.FIRST + people.SECOND)
    for name in ("history", "history_twin"):
        people.write(project, name, "history")
    people.load(project, ["history", "history_twin"])
    with injector.failing_after({}) as rehearsal:
        people.erase(project, model="history_twin")
    statements = rehearsal.statements[injector.COMMAND]
    recorded = next(n for n, sql in enumerate(statements, 1) if "Erased by" in sql)
    assert any("as rival" in sql for sql in statements[:recorded])

    before = snapshots.everything(project)
    with injector.failing_after({injector.COMMAND: recorded}):
        people.erase(project, model="history", ok=False)
    assert snapshots.everything(project) == before


@pytest.mark.only("duckdb", "warehouse", "ducklake", reason="they run without transactions")
def test_the_next_load_ends_an_erasure_that_was_cut_short(project):
    project.set_profile(disable_transactions=True)
    project.create_source("src", people.COLUMNS, people.FIRST + people.SECOND)
    for name in ("history", "history_twin"):
        people.write(project, name, "history")
    people.load(project, ["history", "history_twin"])
    with injector.failing_after({}) as rehearsal:
        people.erase(project, model="history_twin")
    statements = rehearsal.statements[injector.COMMAND]
    stored = next(n for n, sql in enumerate(statements, 1) if "create table" in sql.lower())
    with injector.failing_after({injector.COMMAND: stored}):
        people.erase(project, model="history", ok=False)
    assert people.traces(project) >= {"history", "history__events"}

    assert not people.load(project, ["history"]).warnings
    assert not people.traces(project)
    assert ("started",) not in project.sql(
        f"select min(status) from {project.relation('_ingest_ledger')} group by dataset, load_id"
    )
    assert project.rows("history") == project.rows("history_twin")
