"""dbt's run_results.json, which says how each node of a build ended."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbt_ingest.dbt_errors import unwrapped
from dbt_ingest.output import counted
from dbt_ingest.project import Project


@dataclass(frozen=True)
class NodeResult:
    unique_id: str
    status: str
    message: str
    response: dict[str, Any]

    @property
    def is_hook(self) -> bool:
        return self.unique_id.startswith("operation.")

    @property
    def name(self) -> str:
        """The third part of an id such as `test.shop.not_null_orders_id.cf6c17daed`."""
        parts = self.unique_id.split(".")
        return parts[2] if len(parts) > 2 else self.unique_id

    @property
    def error(self) -> str | None:
        if self.status == "fail":
            return f"The test {self.name} failed. {self.message}"
        # When dbt 2 fails before any node runs, it lists each as an error without a cause.
        cause = unwrapped(self.message)
        if self.status != "error" or not cause:
            return None
        return cause if self.name in cause else f"{self.name}: {cause}"

    @property
    def summary(self) -> str:
        """The load's result line. dbt 2 keeps only its count of rows."""
        if line := self.response.get("_message"):
            return str(line)
        return counted(self.response.get("rows_affected") or 0, "row")


def location(project: Project) -> Path:
    """Where the user expects it. Only dbt can render a `target-path` that holds Jinja."""
    folder = (
        os.environ.get("DBT_ENGINE_TARGET_PATH")
        or os.environ.get("DBT_TARGET_PATH")
        or str(project.setting("target-path", "target"))
    )
    return project.root / ("target" if "{" in folder else folder) / "run_results.json"


def read(file: Path, invocation_id: str | None) -> list[NodeResult] | None:
    """None unless that invocation wrote the file: dbt may end early, and others write it too."""
    try:
        content = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return None
    if content["metadata"]["invocation_id"] != invocation_id:
        return None
    return [
        NodeResult(
            result["unique_id"],
            result["status"],
            result.get("message") or "",
            result.get("adapter_response") or {},
        )
        for result in content["results"]
    ]


def add_vars(file: Path, variables: dict[str, Any]) -> None:
    """`dbt retry` takes its vars from here. Without them it would turn a backfill into a load."""
    content = json.loads(file.read_bytes())
    content["args"]["vars"] = (content["args"].get("vars") or {}) | variables
    file.write_text(json.dumps(content))
