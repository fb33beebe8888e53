"""`scaffold --landed`: models for what `capture` has landed, from what the server declared."""

import glob
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from dbt_ingest.capturing.state import WRITE_ANEW, State, Table
from dbt_ingest.project import Project
from dbt_ingest.scaffolding import landed_models, tables
from dbt_ingest.scaffolding.guess import Guess
from dbt_ingest.scaffolding.plan import Step
from dbt_ingest.scaffolding.text import listed, model_names, snake, unrendered

# Under these keys of a model's meta are the folder that it reads, and the table's version then.
_FOLDER, _VERSION = "captured_in", "captured_version"


def plan_landed(project: Project, landing: Path, out: Path, prefix: str | None) -> list[Step]:
    state = State.read_landed(landing, "--landed")
    folders = [out, *project.folders("model-paths", "models")]
    taken = {file.stem.lower() for folder in folders for file in folder.rglob("*.sql")}
    existing = {
        model["config"]["meta"][_FOLDER]: model
        for model in _scaffolded_models(folders)
        if model["name"] in taken
    }
    # dbt reads a relative path from where it runs, which is only known if that is here.
    is_in_project = Path.cwd().resolve() == project.root
    root = glob.escape(str(landing if is_in_project else landing.resolve()))

    steps = []
    # Of `orders` and `Orders!`, the one that needs no change keeps its name.
    for table in sorted(state.tables.values(), key=lambda it: ("-" in it.folder, it.folder)):
        origin = unrendered(f"{landing.resolve().name}/{table.folder}")
        if model := existing.get(origin):
            steps.append(Step(_summary(table), model["name"], drift=_drift(table, model)))
        elif table.version and table.is_selected:
            silver, bronze = _names(table, prefix, taken)
            taken |= {silver, bronze}
            files = {
                f"{bronze}.sql": landed_models.bronze_sql(
                    table, f"{root}/{table.folder}/**/*.parquet"
                ),
                f"{silver}.yml": _properties(table, silver, origin),
                f"{silver}.sql": landed_models.silver_sql(table, bronze),
            }
            paths = {out / name: text for name, text in files.items() if not (out / name).exists()}
            steps.append(Step(_summary(table), silver, paths))
    return steps


def _scaffolded_models(folders: list[Path]) -> Iterator[dict[str, Any]]:
    """They are found by their meta, so they may have been moved or renamed."""
    for file in (file for folder in folders for file in folder.rglob("*.y*ml")):
        with suppress(yaml.YAMLError, TypeError, KeyError):  # dbt will say what is wrong with it
            for model in yaml.safe_load(file.read_bytes())["models"]:
                if _FOLDER in model.get("config", {}).get("meta", {}):
                    yield model


def _names(table: Table, prefix: str | None, taken: set[str]) -> tuple[str, str]:
    source = table.definition
    start = f"{snake(source.schema_name)}_" if prefix is None else prefix
    silver = model_names(start, source.name, source.quoted)
    bronze = model_names(f"bronze_{start}", source.name, source.quoted)
    choice = 1 if silver[0] in taken or bronze[0] in taken else 0
    return silver[choice], bronze[choice]


def _properties(table: Table, name: str, origin: str) -> str:
    columns = [
        {"name": unrendered(column), "data_type": kind}
        for column, kind in table.landed_columns().items()
    ]
    model = {
        "name": name,
        "description": unrendered(f"Captured from {table.definition.label}."),
        "config": {"meta": {_FOLDER: origin, _VERSION: table.version}},
        "columns": columns,
    }
    heading = "# `dbt-ingest scaffold` compares the source with these columns, and reports drift.\n"
    return heading + yaml.safe_dump({"models": [model]}, sort_keys=False, allow_unicode=True)


def _drift(table: Table, model: dict[str, Any]) -> list[str]:
    if not table.is_selected:
        return ["it is no longer captured, so the model stands still."]
    if model["config"]["meta"].get(_VERSION) != table.version:
        return [f"it has a new key, or a column of a new type. {WRITE_ANEW}"]
    was = {column["name"]: column.get("data_type") for column in model.get("columns") or []}
    now = {unrendered(name): kind for name, kind in table.landed_columns().items()}
    found = [f'"{name}" is gone. Remove it from the YAML.' for name in was if name not in now]
    for name, kind in now.items():
        if name not in was:
            found.append(f'"{name}" ({kind}) is new. Add it to the YAML.')
        elif was[name] not in (None, kind):
            found.append(f'"{name}" was {was[name]} and is now {kind}. Mend the YAML.')
    return found


def _summary(table: Table) -> Guess:
    """Only what the command prints of it."""
    source = table.definition
    named = tables.Table.model_construct(source=source.schema_name, name=source.name, columns=[])
    summary = Guess(named, kind="cdc_merge" if table.key else "full_load")
    if source.left_out:
        summary.checks.append(
            f"The server does not send the generated columns {listed(source.left_out)}. "
            "Compute them in a later model."
        )
    return summary
