"""Turns queued events into runs, one at a time."""

from collections.abc import Mapping
from dataclasses import dataclass

from dbt_ingest import dbt
from dbt_ingest.errors import Mistake
from dbt_ingest.output import counted, note
from dbt_ingest.project import Project
from dbt_ingest.serving.config import Trigger
from dbt_ingest.serving.queue import Batch, Queue
from dbt_ingest.stop import STOP, TICK
from dbt_ingest.units import back_off

_LONGEST_PAUSE = 900.0


@dataclass(frozen=True)
class Worker:
    project: Project
    triggers: Mapping[str, Trigger]
    queue: Queue
    gather: float
    max_attempts: int
    retry_delay: float
    keep_events: float

    def step(self) -> None:
        STOP.sleep(2 * TICK)
        if batch := self.queue.claim(self.gather):
            note(f"{batch.trigger}: a run starts, for {counted(len(batch.ids), 'event')}.")
            try:
                self._run(batch)
            except Mistake as mistake:
                self.queue.fail(str(mistake), None, max_attempts=0, pause=0)
                note(f"{batch.trigger}: the run failed: {mistake}")
            self.queue.forget(self.keep_events)

    def _run(self, batch: Batch) -> None:
        if (trigger := self.triggers.get(batch.trigger)) is None:
            raise Mistake("The trigger is no longer in the config file.")
        variables = trigger.vars | {"ingest_trigger_id": ",".join(batch.ids)}
        outcome = dbt.load(self.project, trigger.arguments(), variables)
        if outcome.ok:
            self.queue.succeed(outcome.invocation_id)
            note(f"{batch.trigger}: the run succeeded.")
        else:
            pause = back_off(batch.attempt, self.retry_delay, _LONGEST_PAUSE)
            self.queue.fail(outcome.problem, outcome.invocation_id, self.max_attempts, pause)
            note(
                f"{batch.trigger}: attempt {batch.attempt} of {self.max_attempts} failed: "
                f"{outcome.problem}"
            )
