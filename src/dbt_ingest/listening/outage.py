"""Tells of an outage as it begins, every few minutes while it lasts, and as it ends."""

import time

from dbt_ingest.output import note, one_line

_REMINDER_SECONDS = 300


class Unreachable(Exception):
    """A service gave no answer this time. Its text is the reason."""


class Outage:
    def __init__(self, name: str) -> None:
        self._name = name
        self._told_at: float | None = None
        self.failures = 0
        self.ever_worked = False

    def goes_on(self, problem: str) -> None:
        self.failures += 1
        if self._told_at is None or time.monotonic() - self._told_at > _REMINDER_SECONDS:
            note(f"{self._name} is out of reach, and is waited for: {one_line(problem)}")
            self._told_at = time.monotonic()

    def is_over(self) -> None:
        if self.failures:
            note(f"{self._name} is back.")
        self._told_at, self.failures, self.ever_worked = None, 0, True
