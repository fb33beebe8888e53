"""One dbt command, run in this process, and what it reported."""

import contextlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dbt.cli.main import dbtRunner
from dbt.deprecations import reset_deprecations
from dbt_common.events.contextvars import get_node_info

ENVIRONMENT = {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "DBT_USE_COLORS": "false",
    "DBT_LOG_LEVEL_FILE": "none",
}


@dataclass
class Transcript:
    logs: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)

    @property
    def log(self) -> str:
        """What the user's terminal shows, warnings and errors included."""
        return "\n".join(self.logs)

    @property
    def single_statements(self) -> list[str]:
        """`statements`, with each script taken apart."""
        return [part for call in self.statements for part in call.split("\n;\n")]

    def warned(self, text: str) -> bool:
        return any(text in warning for warning in self.warnings)

    def record(self, event) -> None:
        if event.info.name == "SQLQuery":
            self.statements.append(event.data.sql)
        else:
            self.add_line(event.info.level, event.info.msg)

    def add_line(self, level: str, text: str) -> None:
        if level != "debug":
            self.logs.append(text)
        if level == "warn":
            self.warnings.append(text)


@dataclass
class Node(Transcript):
    """A model, seed, test or hook, with the part of the transcript that it caused."""

    status: str = "not run"
    message: str = ""
    failures: int | None = None  # the rows that a test found
    response: dict[str, Any] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return self.status in ("success", "pass")


@dataclass
class Invocation(Transcript):
    """Index it by a node's name. `result` is dbt's own return value, `error` what stopped dbt."""

    ok: bool = False
    error: str = ""
    result: Any = None
    nodes: dict[str, Node] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Node:
        assert name in self.nodes, f"dbt did not run {name}:\n{self.log}"
        return self.nodes[name]

    def record(self, event) -> None:
        super().record(event)
        if name := get_node_info().get("node_name"):
            self.nodes.setdefault(name, Node()).record(event)


def invoke(project_root: Path, args: list[str]) -> Invocation:
    invocation = Invocation()
    os.environ.update(ENVIRONMENT)
    # dbt counts them for the whole process, and would warn of those of an earlier project.
    reset_deprecations()
    folders = ["--project-dir", str(project_root)]
    if "--profiles-dir" not in args:
        folders += ["--profiles-dir", str(project_root)]
    # These come first, so that a test may override them.
    quiet = ["--log-level", "none"] if "--log-level" not in args else []
    if not {"docs", "--write-json"} & set(args):
        quiet.append("--no-write-json")
    # `dbt deps` changes the working directory and does not change it back.
    with contextlib.chdir(project_root):
        outcome = dbtRunner(callbacks=[invocation.record]).invoke([*quiet, *args, *folders])
    invocation.ok, invocation.result = outcome.success, outcome.result
    if outcome.exception:
        invocation.error = str(outcome.exception)
        invocation.logs.append(invocation.error)
    for result in getattr(outcome.result, "results", []):
        name = result.node.name if hasattr(result, "node") else result.unique_id.split(".")[-1]
        node = invocation.nodes.setdefault(name, Node())
        node.status, node.message = str(result.status), result.message or ""
        node.response, node.failures = result.adapter_response, result.failures
    return invocation
