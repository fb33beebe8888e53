"""A project whose models share one source and one landing folder."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from faults import models
from harness.landing import Landing
from harness.project import Project

_FOR_EACH = """
{% macro for_each(operation, names, arguments) %}
    {% for name in names %}{% do dbt_ingest[operation](model=name, **arguments) %}{% endfor %}
{% endmacro %}
"""


class Stage:
    def __init__(self, project: Project, names: Sequence[str]):
        self.project, self.names = project, names
        self.landing = Landing(project)
        self.source = project.source("src")
        self._exports = 0
        project.create_source(
            "src", "id int, v varchar, seq int, op varchar, part int, ts timestamp"
        )
        project.write("macros/for_each.sql", _FOR_EACH)
        self.write_models(models.STRICT)

    def write_models(self, rules: dict[str, str]) -> None:
        for name in self.names:
            models.write(self.project, name, rules)

    def add(self, day: int, *rows: tuple, extra: Iterable = ()) -> None:
        """Appends (id, v, seq, op, part) as of a day in January 2024, one minute apart."""
        timed = [(*row, f"2024-01-{day:02} 00:{n:02}:00", *extra) for n, row in enumerate(rows)]
        self.project.append("src", timed)

    def export(self) -> None:
        """Writes the folder `exports` anew as Spark would: other names, and a new marker."""
        self._exports += 1
        for old in self.landing.root.glob("exports/part*"):
            old.unlink()
        rows = f"id,v\n{self._exports},ok\n{self._exports},long\n{self._exports},longest\n"
        self.landing.put(f"exports/part{self._exports}.csv", rows)
        self.landing.put("exports/_SUCCESS", "")


@dataclass(frozen=True)
class Load:
    """`dbt run`. Each model's statements are its own, so many can fail in one invocation."""

    flags: tuple[str, ...] = ()
    backfill: tuple[str, str] | None = None
    replay: bool = False
    restate: bool = False

    def args(self, names: Sequence[str]) -> list[str]:
        requests: dict[str, Any] = {"ingest_replay": names} if self.replay else {}
        if self.restate:
            requests["ingest_restate"] = names
        if self.backfill:
            start, end = self.backfill
            requests["ingest_backfill"] = {"from": start, "to": end, "models": names}
        variables = ["--vars", json.dumps(requests)] if requests else []
        return ["run", "--select", *names, *self.flags, *variables]


@dataclass(frozen=True)
class Operation:
    """`dbt run-operation`. A failure ends the command, so each fault needs one of its own."""

    name: str
    arguments: dict[str, Any] = field(default_factory=dict)

    def args(self, names: Sequence[str]) -> list[str]:
        if len(names) == 1:
            macro, given = f"dbt_ingest.{self.name}", {"model": names[0], **self.arguments}
        else:
            macro = "for_each"
            given = {"operation": self.name, "names": names, "arguments": self.arguments}
        return ["run-operation", macro, "--args", json.dumps(given)]
