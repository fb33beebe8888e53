"""A model of each kind on one feed of people, and a search of everything that they store."""

import json

from faults import snapshots
from harness.cases import merge_config
from harness.invocation import Invocation
from harness.operations import operate
from harness.project import Project

COLUMNS = "id int, email varchar, name varchar, part int, n int, op varchar"
BOB = "bob@example.com"
# What else is his: the keys, a name and an earlier address. Only a key leads to these.
HIS = (BOB, "Bobby", "bob@old.example")
HIS_KEYS = (702, 703)

FIRST = [
    (1, "ann@example.com", "Ann", 1, 1, "I"),
    (702, "bob@old.example", "Bobby", 1, 2, "I"),
    (703, BOB, "Bobby", 2, 3, "I"),
    (4, "jimbob@example.com", "Jim", 2, 4, "I"),
]
SECOND = [
    (702, BOB, "Bobby", 1, 5, "U"),
    (703, None, None, 2, 6, "D"),
    (5, "eve@example.com", "Eve the rejected", 2, 7, "I"),
    (702, BOB, "Bobby the rejected", 1, 8, "U"),
]

_RULES = {"expect": {"short": "name is null or length(name) < 9"}, "change_feed": True}
_ROWS = {"materialized": "incremental_load", "meta": {"watermark": "n", **_RULES}}
_EVENTS = {
    "materialized": "cdc_merge",
    "unique_key": "id",
    "meta": {"sequence_by": "n", "operation": "op", "watermark": "n", **_RULES},
}
KEYED = {
    "keyed": merge_config(_ROWS, {"unique_key": "id", "meta": {"deleted_when": "op = 'D'"}}),
    "cdc": _EVENTS,
    "history": merge_config(_EVENTS, {"meta": {"scd_type": 2}}),
    "extracts": {
        "materialized": "cdc_merge",
        "unique_key": "id",
        "meta": {"snapshot_by": "part", "watermark": "n", "scd_type": 2, **_RULES},
    },
}
KEYLESS = {
    "whole": {"materialized": "full_load", "meta": {"max_shrink": 0, **_RULES}},
    "replica": {"materialized": "replicate"},
    "appended": _ROWS,
    "parts": merge_config(_ROWS, {"meta": {"replace_by": "part"}}),
}
CONFIGS = KEYED | KEYLESS


def write(project: Project, name: str, kind: str = "", sql: str = "select * from {src}", **changes):
    project.model(name, sql, **merge_config(CONFIGS[kind or name], changes))


def erase(project: Project, ok: bool = True, **arguments) -> Invocation:
    return operate(project, "erase", ok=ok, **({"match": {"email": BOB}} | arguments))


def load(project: Project, names, *flags: str, ok: bool = True, **requests) -> Invocation:
    variables = ["--vars", json.dumps(requests)] if requests else []
    return project.run("run", "--select", *names, *flags, *variables, ok=ok)


def is_his(row: tuple, texts=HIS, keys=HIS_KEYS) -> bool:
    cells = [cell.replace("jimbob@", "") for cell in row if isinstance(cell, str)]
    return row[0] in keys or any(text in cell for text in texts for cell in cells)


def holders(project: Project, texts=(BOB,), keys=()) -> set[str]:
    """The relations of the schema in which any cell has one of the texts, or a row such a key."""
    return {
        name
        for name, table in snapshots.everything(project).items()
        if any(is_his(row, texts, keys) for row in table.rows)
    }


def traces(project: Project) -> set[str]:
    """Where he still is: by his address anywhere, and by anything of his in a model with a key."""
    return {
        name
        for name, table in snapshots.everything(project).items()
        for keyed in [name.partition("_")[0] in KEYED]
        if any(is_his(row) if keyed else is_his(row, (BOB,), ()) for row in table.rows)
    }
