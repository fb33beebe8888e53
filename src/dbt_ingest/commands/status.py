import json
from pathlib import Path
from typing import Annotated, Any

import typer

from dbt_ingest import dbt
from dbt_ingest.commands.options import ProfilesDir, ProjectDir, Target, Vars, duration
from dbt_ingest.errors import Failure
from dbt_ingest.project import Project
from dbt_ingest.scaffolding.text import printable

DAY = 86400
Since = Annotated[float, duration("How far back to look for quarantined rows and other findings.")]


def status(
    model: Annotated[
        str | None, typer.Argument(metavar="[MODEL]", help="By default every ingest model.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a JSON array, and nothing else.")
    ] = False,
    problems: Annotated[
        bool, typer.Option("--problems", help="List only problems, and exit with 1 if any.")
    ] = False,
    since: Since = DAY,
    land: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="Also show the slot of a capture that runs elsewhere."),
    ] = None,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    target: Target = None,
    variables: Vars = None,
) -> None:
    """Show each model's watermark, lag, last load, failures, quarantine and readiness.

    With `--problems`, show only what is wrong, with the reason and the next
    step. For each `capture`, show how much log its slot holds.

    Example: `dbt-ingest status --problems --since 12h`
    """
    project = Project.locate(project_dir, profiles_dir, target, variables)
    arguments = {"model": model, "problems": problems, "since": f"{since:.0f} seconds"}
    slots = _slots(project, land or [], since, with_remembered=model is None)
    if problems:
        slots = [slot for slot in slots if slot["problems"]]
    if as_json:
        reports = json.loads(dbt.ask(project, "status", arguments | {"format": "json"}))
        print(json.dumps(reports + slots, indent=2))
        listed = bool(reports or slots)
    else:
        text = dbt.ask(project, "status", arguments)
        listed = text != "No problems." or bool(slots)
        if text != "No problems." or not slots:
            print(text)
        for slot in slots:
            print(f"The slot {slot['slot']} of {slot['landing']} {slot['summary']}.")
            for problem in slot["problems"]:
                print(f"    {printable(problem['reason'])} {problem['next_step']}")
                print(f"    $ {printable(problem['command'])}")
    if problems and listed:
        raise typer.Exit(Failure.exit_code)


def _slots(
    project: Project, named: list[Path], since: float, *, with_remembered: bool
) -> list[dict[str, Any]]:
    # Imported here, to spare the other commands the time.
    from dbt_ingest.capturing import status as captures
    from dbt_ingest.capturing.state import State

    for folder in named:
        State.read_landed(folder, "--land")
    remembered = captures.landings(project) if with_remembered else []
    return captures.slot_reports(named + remembered, since)
