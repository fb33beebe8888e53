"""Harms a real dbt process at a random moment of a step."""

import contextlib
import random
import resource
import signal
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from faults.player import Trial, play
from faults.stories import Step
from harness import process
from harness.process import DbtProcess
from harness.project import Project

# Acts on the process, lets it end, and says whether that cut the step short.
Harm = Callable[[DbtProcess, Project, Trial, random.Random], bool]


def kill(dbt: DbtProcess, project: Project, trial: Trial, rng: random.Random) -> bool:
    # About the length of a statement, so that the kill may also fall inside one.
    # dbt 2 logs a statement once it has ended, so there the wait must also reach the next.
    time.sleep(rng.uniform(0, 0.05 if project.dbt_version == 2 else 0.004))
    dbt.process.kill()
    killed = dbt.finish() == -signal.SIGKILL
    if project.target == "bigquery":
        project.database.let_tables_expire()
    return killed and dbt.statements_ended(trial.owner(trial.copies[0])) < trial.logged


def fill_disk(dbt: DbtProcess, project: Project, trial: Trial, rng: random.Random) -> bool:
    """Leaves room for a few more bytes of DuckDB's log, so that its next entry is torn."""
    limit = rng.randrange(100)
    with contextlib.suppress(FileNotFoundError):
        limit += Path(f"{project.database.path}.wal").stat().st_size
    resource.prlimit(dbt.process.pid, resource.RLIMIT_FSIZE, (limit, limit))
    failed = dbt.finish() != 0
    return failed and "File too large" in dbt.log and ".wal" in dbt.log


def harm_processes(
    new_project: Callable[[], Project],
    story: Sequence[Step],
    kinds: Sequence[str],
    seed: object,
    harm: Harm,
    times: int,
) -> None:
    """Harm that comes too late does not count, and the story is then played once more."""
    rng = random.Random(str(seed))
    places = [(s.name, kind) for s in story for kind in kinds if kind in s.kinds and not s.calm]
    for _ in range(times + 5):
        chosen = rng.sample(places, min(times, len(places)))
        last = max(n for n, step in enumerate(story) if step.name in dict(chosen))
        saboteur = _Saboteur(harm, chosen, rng)
        with new_project() as project:
            play(project, story[: last + 1], sorted({kind for _, kind in chosen}), 1, saboteur)
        print(f"{saboteur.landed} of {len(chosen)} fell inside a step")
        if not (times := times - saboteur.landed):
            return
    raise AssertionError(f"{times} of the faults never fell inside a step")


class _Saboteur:
    def __init__(self, harm: Harm, places: list[tuple[str, str]], rng: random.Random):
        self.harm, self.rng, self.landed = harm, rng, 0
        self.places = set(places)

    def disturb(self, project: Project, trials: list[Trial]) -> dict[str, str]:
        faults = {}
        for trial in trials:
            if (place := (trial.step.name, trial.kind)) in self.places:
                self.places.remove(place)
                [name] = trial.copies
                # The writes are towards the end.
                point = int(self.rng.triangular(1, trial.logged, trial.logged * 0.8))
                with process.started(project, trial.step.command.args([name])) as dbt:
                    dbt.follow(trial.owner(name), point)
                    self.landed += self.harm(dbt, project, trial, self.rng)
                faults[name] = f"{self.harm.__name__} at statement {point} of {trial.logged}"
        return faults
