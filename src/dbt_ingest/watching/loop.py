"""Turns arrivals into runs, one at a time."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import uuid4

from dbt_ingest.errors import Failure
from dbt_ingest.outcome import Outcome
from dbt_ingest.output import counted, note
from dbt_ingest.units import back_off
from dbt_ingest.watching.landing import Arrivals, Folder


@dataclass(frozen=True)
class Retries:
    delay: float
    max_delay: float
    limit: int | None


def follow(
    folder: Folder,
    ticks: Iterable[bool],
    arrivals: Arrivals,
    build: Callable[[str], Outcome],
    retries: Retries,
    *,
    catch_up: bool,
) -> None:
    """Only the ledger knows what is loaded, so at the start every file counts as new."""
    owed_at = 0.0 if catch_up else None
    failures = 0

    def due() -> bool:
        now = time.monotonic()
        # A new file ends a back-off, as it may be the mended one.
        wanted = len(arrivals) > 0 or (owed_at is not None and now >= owed_at)
        return wanted and arrivals.settled(now)

    for changed in ticks:
        # A run starts only on a fresh look, as a file may have grown since the last.
        if not changed and not due():
            continue
        arrivals.observe(folder.scan(), time.monotonic())
        if not due():
            continue

        trigger_id = f"watch-{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{uuid4().hex[:6]}"
        note(f"Run {trigger_id} starts, with {counted(arrivals.take(), 'new or changed file')}.")
        outcome = build(trigger_id)
        if outcome.ok:
            owed_at, failures = None, 0
            note(f"Run {trigger_id} succeeded.")
            continue
        failures += 1
        if retries.limit is not None and failures > retries.limit:
            raise Failure(f"Gave up after {counted(failures, 'failed run')}: {outcome.problem}")
        pause = back_off(failures, retries.delay, retries.max_delay)
        owed_at = time.monotonic() + pause
        note(f"Run {trigger_id} failed, and is tried again in {pause:g} s: {outcome.problem}")
