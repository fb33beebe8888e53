"""Checks a played run against what its case expects."""

import re
from datetime import date, datetime
from decimal import Decimal

from harness import sqltext
from harness.player import Played, execute
from harness.project import Project


def verify(project: Project, played: Played) -> None:
    run, node = played.run, played.node
    where = f"run {played.index + 1} of {played.case.name}"
    said = f"{where} ended in {node.status}: {node.message}"
    fold = project.database.shown
    if run.may_fail:
        assert node.ok or f"{played.model}: " in node.message, f"no refusal of ours: {said}"
    elif run.fails is None:
        assert node.ok, said
    else:
        assert node.status == "error", said
        assert fold(run.fails) in fold(_without_call_stack(node.message)), said
    if run.message is not None:
        assert run.message in node.message, said
    if run.says is not None:
        assert node.message.partition(" ")[2] == run.says, said
    if run.warns is not None:
        warned = fold(run.warns) in fold("\n".join(node.warnings))
        assert warned, f"{where} warned of {node.warnings}"
    if run.rows is not None:
        found = (
            execute(project, played.case, played.model, run.query)
            if run.query
            else project.rows(played.model, played.check)
        )
        assert comparable(found) == comparable(run.rows), said
    if run.quarantined is not None:
        assert len(quarantine(project, played.model)) == run.quarantined, said


def quarantine(project: Project, model: str, columns: str = "*") -> list[tuple]:
    """A model that has rejected nothing need not have a quarantine table."""
    name = f"{model}__quarantine"
    if name not in project.relations():
        return []
    return project.rows(name, "1" if columns == "*" else columns)


def comparable(rows) -> list[tuple]:
    """Rows in the terms that YAML has: times as text, and one type for all fractions."""
    return sqltext.in_order(map(_plain, row) for row in rows)


def _plain(value):
    if isinstance(value, float):
        return Decimal(repr(value))
    if isinstance(value, datetime):
        return str(value.replace(tzinfo=None))
    return str(value) if isinstance(value, date) else value


def _without_call_stack(message: str) -> str:
    """dbt lists the macros that led to an error, and their names would match many a `fails`."""
    return re.sub(r"^\s*> (in|called by) .*$", "", message, flags=re.MULTILINE)
