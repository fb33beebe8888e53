"""One command of dbt 2, which is a binary, read from its JSON log and its run_results.json."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from dbt.adapters.base import BaseAdapter
from dbt.adapters.sql import SQLConnectionManager

from harness.invocation import ENVIRONMENT, Invocation, Node

PROGRAM = Path(__file__).with_name("offline") / "dbt"
_UNPATCHED = (SQLConnectionManager.add_query, BaseAdapter.execute)


def invoke(project_root: Path, args: list[str], time_zone: str) -> Invocation:
    if (SQLConnectionManager.add_query, BaseAdapter.execute) != _UNPATCHED:
        pytest.skip("it patches dbt in this process, and dbt 2 is a binary")
    results_file = project_root / "target" / "run_results.json"
    results_file.unlink(missing_ok=True)
    command = [PROGRAM, *_without_log_level(args), "--log-format", "json", "--log-level", "debug"]
    if "--profiles-dir" not in args:
        command += ["--profiles-dir", project_root]
    done = subprocess.run(
        command,
        cwd=project_root,
        # A profile's `settings` reach only the first of dbt 2's connections.
        env=os.environ | ENVIRONMENT | {"TZ": time_zone},
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    log = _Log(done.stdout + done.stderr)
    invocation = log.invocation
    invocation.ok = done.returncode == 0
    # A failed operation is recorded there as a failure of every model.
    if "run-operation" not in args:
        results = json.loads(results_file.read_text())["results"] if results_file.exists() else []
        for result in results:
            log.add_result(result)
        if not invocation.ok and not results:
            invocation.error = "\n".join(log.errors) or invocation.log
    return invocation


def node_name(event: dict) -> str:
    """The node that caused an event. Most of dbt 2's give only its id, as `model.package.name`."""
    node = event["data"].get("node_info", {})
    return node.get("node_name") or _name_in(node.get("unique_id", ""))


def _name_in(unique_id: str) -> str:
    parts = unique_id.split(".")
    return parts[2] if len(parts) > 2 and parts[0] != "source" else parts[-1]


def _without_log_level(args: list[str]) -> list[str]:
    at = args.index("--log-level") if "--log-level" in args else len(args)
    return args[:at] + args[at + 2 :]


class _Log:
    def __init__(self, output: str):
        self.invocation = Invocation()
        self.errors: list[str] = []
        self._last_said: dict[str, str] = {}
        for line in output.split("\n"):
            if line.startswith('{"data"'):
                self._add_event(json.loads(line))
            elif line:  # a crash, or a mistake in the arguments
                self.invocation.logs.append(line)
                self.errors.append(line)

    def _add_event(self, event: dict) -> None:
        kind, level, text = (event["info"][key] for key in ("name", "level", "msg"))
        name = node_name(event)
        transcripts = [self.invocation, self._node(name)] if name else [self.invocation]
        for transcript in transcripts:
            if kind == "SQLQuery":
                transcript.statements.append(event["data"]["sql"])
            else:
                transcript.add_line(level, text)
        if level == "error":
            self.errors.append(text)
        if kind == "JinjaLogInfo":
            self._last_said[name] = text

    def add_result(self, result: dict) -> None:
        name = _name_in(result["unique_id"])
        node = self._node(name)
        node.status, node.message = result["status"], result.get("message") or ""
        node.response, node.failures = result.get("adapter_response", {}), result.get("failures")
        if result["unique_id"].startswith("model.") and node.status in ("success", "warn"):
            # A warning is no failure. dbt 2 drops a model's result line, so a load logs it last.
            node.status = "success"
            node.message = self._last_said.get(name, node.message).removeprefix(f"{name}: ")

    def _node(self, name: str) -> Node:
        return self.invocation.nodes.setdefault(name, Node())
