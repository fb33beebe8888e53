"""Plays a story on copies of each model that meet faults, and on a twin that meets none."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Protocol

from faults import promises, snapshots
from faults.models import kind_of
from faults.stage import Load, Stage
from faults.stories import Step
from harness import injector
from harness.engines import WITH_TRANSACTIONS
from harness.project import Project

# Its folder is written anew between a fault and the next run.
_RESTLESS = "exports"


@dataclass(frozen=True)
class Trial:
    """A step for the copies of one kind, with what the twin ran for it."""

    step: Step
    kind: str
    copies: list[str]
    statements: list[str]  # each statement of a script on its own
    logged: int  # how many dbt's log shows

    def owner(self, name: str) -> str:
        return name if isinstance(self.step.command, Load) else injector.COMMAND


class Saboteur(Protocol):
    def disturb(self, project: Project, trials: list[Trial]) -> dict[str, str]:
        """Runs the step with a fault for any copies it likes, and describes each fault.

        It is called until it makes none.
        """


def play(
    project: Project, story: Iterable[Step], kinds: Sequence[str], copies: int, saboteur: Saboteur
) -> None:
    """A copy goes on from its recovery to the next step, which also tests the state it was left."""
    names = [f"{kind}_{number}" for kind in kinds for number in range(copies + 1)]
    stage = Stage(project, names)
    latest = {name: snapshots.Snapshot() for name in names}
    for step in story:
        step.change(stage)
        if cast := [name for name in names if kind_of(name) in step.kinds]:
            if step.calm:
                _run(project, step, cast)
                faults = {}
            else:
                faults = _disturb_and_recover(stage, step, cast, saboteur, latest)
            found = snapshots.take(project, cast)
            for twin in map(_twin, cast):
                assert found[twin] != latest[twin], f"{step.name} does nothing to {twin}"
            problems = {n: promises.differences(found[n], found[_twin(n)]) for n in cast}
            _report(f"after {step.name} ran again", faults, problems)
            assert not snapshots.strays(project, names)
            latest.update(found)


def _disturb_and_recover(stage, step, cast, saboteur, before) -> dict[str, str]:
    project, faults = stage.project, {}
    able = project.target in WITH_TRANSACTIONS
    transactions = able and not project.database.options.disable_transactions
    trials = _rehearse(project, step, cast)
    seen = before | snapshots.take(project, set(map(_twin, cast)))
    while latest := saboteur.disturb(project, trials):
        faults |= latest
        if project.target == "bigquery" and not isinstance(step.command, Load):
            # No hook follows a failed operation, so its scratch tables are left to expire.
            project.database.let_tables_expire()
        seen |= snapshots.take(project, latest)
        problems = {
            n: promises.broken_by_fault(step, before[n], seen[n], seen[_twin(n)], transactions)
            for n in latest
        }
        _report(f"after a fault in {step.name}", faults, problems)
        # A copy that a fault has left just as it was can meet the next one.
        changed = {
            n for n in latest if (seen[n], seen[n].entries) != (before[n], before[n].entries)
        }
        trials = [replace(it, copies=[n for n in it.copies if n not in changed]) for it in trials]

    # A load or a rollback that got as far as its commit has moved the versions on already.
    done = {
        n for n in faults if seen[n].versions and (seen[n].entries - before[n].entries)["committed"]
    }
    again = [n for n in cast if kind_of(n) == _RESTLESS or (n not in done and n != _twin(n))]
    if _RESTLESS in map(kind_of, cast):
        stage.export()
    if again:
        _run(project, step, again)
    return faults


def _rehearse(project: Project, step: Step, cast: list[str]) -> list[Trial]:
    """Runs the twins, which shows how many statements there are."""
    twins, trials = [name for name in cast if name == _twin(name)], []
    is_load = isinstance(step.command, Load)
    for group in [twins] if is_load else [[twin] for twin in twins]:
        # Nothing can be injected into dbt 2, whose faults need only the statements that it logs.
        unseen = nullcontext(injector.Injection())
        with unseen if project.dbt_version == 2 else injector.failing_after({}) as injection:
            run = _run(project, step, group)
        for twin in group:
            copies = [name for name in cast if name != twin == _twin(name)]
            statements = injection.statements[twin if is_load else injector.COMMAND]
            logged = (run[twin] if is_load else run).statements
            trials.append(Trial(step, kind_of(twin), copies, statements, len(logged)))
    return trials


def _run(project: Project, step: Step, names: list[str]):
    views = [] if "ingest_readiness" in project.relations() else ["package:dbt_ingest"]
    return project.run(*step.command.args([*names, *views]))


def _twin(name: str) -> str:
    return f"{kind_of(name)}_0"


def _report(when: str, faults: dict[str, str], problems: dict[str, Iterable[str]]) -> None:
    lines = [
        f"{name}, {faults.get(name, 'with no fault in this step')}:\n    {problem}"
        for name, found in problems.items()
        for problem in found
    ]
    if lines:
        raise AssertionError("\n".join([f"{when}:", *lines]))
