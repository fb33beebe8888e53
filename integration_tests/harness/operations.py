"""Runs the package's operations."""

import json
from typing import Any

from harness.invocation import Invocation
from harness.project import Project


def operate(project: Project, operation: str, *, ok: bool = True, **args: Any) -> Invocation:
    name = f"dbt_ingest.{operation}"
    return project.run("run-operation", name, "--args", json.dumps(args, ensure_ascii=False), ok=ok)
