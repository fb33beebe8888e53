"""dbt as a process of its own, followed through its log."""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from harness.injector import COMMAND
from harness.invocation import ENVIRONMENT
from harness.invocation_dbt2 import node_name
from harness.project import Project


class DbtProcess:
    def __init__(self, process: subprocess.Popen, dbt_version: int):
        self.process, self.dbt_version = process, dbt_version
        self.events: list[dict] = []

    def follow(self, owner: str, statement: int) -> None:
        """Returns as the owner's statement of that number begins, or on dbt 2 as it ends."""
        for _ in self._read():
            if self.count("SQLQuery", owner) == statement:
                return
        raise AssertionError(f"dbt ended before statement {statement} of {owner!r}:\n{self.log}")

    def finish(self) -> int:
        for _ in self._read():
            pass
        return self.process.wait()

    def count(self, event_name: str, owner: str) -> int:
        events = [event for event in self.events if event["info"]["name"] == event_name]
        return sum((node_name(event) or COMMAND) == owner for event in events)

    def statements_ended(self, owner: str) -> int:
        return self.count("SQLQuery" if self.dbt_version == 2 else "SQLQueryStatus", owner)

    @property
    def log(self) -> str:
        return "\n".join(e["info"]["msg"] for e in self.events if e["info"]["level"] != "debug")

    def _read(self) -> Iterator[None]:
        for line in self.process.stdout:
            # A kill may cut the last line short.
            if line.startswith(b"{") and line.endswith(b"\n"):
                self.events.append(json.loads(line))
                yield


@contextmanager
def started(project: Project, args: Sequence[str]) -> Iterator[DbtProcess]:
    project.database.disconnect()
    command = [project.dbt_program, *args, "--no-write-json"]
    command += ["--log-level", "debug", "--log-format", "json", "--profiles-dir", project.root]
    environment = os.environ | ENVIRONMENT | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(
        command, cwd=project.root, env=environment, stdout=subprocess.PIPE
    ) as process:
        try:
            yield DbtProcess(process, project.dbt_version)
        finally:
            process.kill()
