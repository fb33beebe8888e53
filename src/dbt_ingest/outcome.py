"""How one dbt command ended.

Its exit code and its run_results.json decide. Its output adds what that file never holds: what a
macro printed, warnings, and an error outside any node, such as a project that does not parse.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from dbt_ingest.dbt_errors import unwrapped
from dbt_ingest.output import one_line
from dbt_ingest.run_results import NodeResult

_COLOURS = re.compile(r"\x1b\[[\d;]*m")


@dataclass
class Outcome:
    exit_code: int | None = None
    invocation_id: str | None = None
    results: list[NodeResult] | None = None
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    last_printed: str = ""
    last_line: str = ""

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    @property
    def nodes(self) -> list[NodeResult]:
        return [result for result in self.results or [] if not result.is_hook]

    @property
    def selected_nothing(self) -> bool:
        return self.ok and self.results is not None and not self.nodes

    @property
    def busy(self) -> bool:
        """Whether another process has the DuckDB file open."""
        return not self.ok and any("Could not set lock on file" in text for text in self._causes())

    @property
    def problem(self) -> str:
        """The first error, on one line."""
        if causes := self._causes():
            return one_line(causes[0])[:2000]
        return one_line(f"dbt ended with code {self.exit_code}. {self.last_line}")

    def _causes(self) -> list[str]:
        of_nodes = [result.error for result in self.results or []]
        return [cause for cause in [*of_nodes, *map(unwrapped, self.errors)] if cause]

    def hear(self, line: str) -> str | None:
        """Takes in a line of dbt's output, and returns what a terminal would have shown for it."""
        event = _event(line)
        message = _COLOURS.sub("", str(event.get("msg", line.rstrip())))
        self.invocation_id = event.get("invocation_id", self.invocation_id)
        if event.get("name") == "PrintEvent":
            self.last_printed = message
        elif event.get("level") == "error":
            self.errors.append(message)
        elif event.get("level") == "warn":
            self.warnings.append(message)

        if not message.strip() or event.get("level") == "debug":
            return None
        if event.get("name") == "MainStackTrace":
            return None
        self.last_line = message
        return message


def _event(line: str) -> dict[str, Any]:
    """Empty for a line that is not dbt's JSON, as when dbt crashes."""
    try:
        return dict(json.loads(line)["info"])
    except (ValueError, KeyError, TypeError):
        return {}
