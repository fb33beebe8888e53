"""Cases: a source, a model and a list of runs. README.md describes their files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import yaml

FOLDER = Path(__file__).resolve().parents[1] / "cases"

# SQL in DuckDB's dialect, or {engine: its own SQL, "default": DuckDB's}.
Sql = str | dict[str, str]


@dataclass
class Run:
    sql: Sql | None = None
    add: Sequence[Sequence] = ()
    config: dict = field(default_factory=dict)
    model: Sql | None = None
    properties: dict | None = None
    others: dict[str, dict] = field(default_factory=dict)
    about: str | None = None
    rewind: object = None
    args: Sequence[str] = ()
    check: str | None = None
    query: Sql | None = None
    rows: Sequence[Sequence] | None = None
    fails: str | None = None
    may_fail: bool = False
    message: str | None = None
    says: str | None = None
    warns: str | None = None
    quarantined: int | None = None


@dataclass
class Case:
    name: str
    columns: str
    config: dict
    runs: list[Run]
    check: str = "*"
    model: Sql = "select * from {src}"
    setup: str | None = None
    properties: dict | None = None
    others: dict[str, dict] = field(default_factory=dict)
    engines: Sequence[str] = ()
    skip: dict[str, str] = field(default_factory=dict)


def merge_config(base: dict, changes: dict) -> dict:
    merged = base | changes
    if "meta" in changes:
        merged["meta"] = base.get("meta", {}) | changes["meta"]
    return merged


def read(file: Path) -> list[Case]:
    """A key that the format lacks is an error here, so a typo cannot switch a check off."""
    content = yaml.safe_load(file.read_text())
    defaults = content.get("defaults", {})
    cases = []
    for name, own in content["cases"].items():
        fields = defaults | own
        fields["config"] = merge_config(defaults.get("config", {}), own.get("config", {}))
        fields["runs"] = [Run(**run) for run in own["runs"]]
        cases.append(Case(name=name, **fields))
    return cases
