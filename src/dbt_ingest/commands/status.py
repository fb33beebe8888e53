import json
from typing import Annotated

import typer

from dbt_ingest import dbt
from dbt_ingest.commands.options import ProfilesDir, ProjectDir, Target, Vars, duration
from dbt_ingest.errors import Failure
from dbt_ingest.project import Project

Since = Annotated[
    float | None, duration("Rows quarantined within this time are new, as are the last load's.")
]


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
    since: Since = None,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    target: Target = None,
    variables: Vars = None,
) -> None:
    """Show each model's watermark, lag, last load, failures, quarantine and readiness.

    With `--problems`, show only what is failing, late, unusual or newly quarantining, with the
    reason and the next step.

    Example: `dbt-ingest status --problems --since 12h`
    """
    project = Project.locate(project_dir, profiles_dir, target, variables)
    arguments = {"model": model, "problems": problems, "since": spelt_out(since)}
    if as_json:
        reports = json.loads(dbt.ask(project, "status", arguments | {"format": "json"}))
        print(json.dumps(reports, indent=2))
        listed = bool(reports)
    else:
        text = dbt.ask(project, "status", arguments)
        print(text)
        listed = text != "No problems."
    if problems and listed:
        raise typer.Exit(Failure.exit_code)


def spelt_out(seconds: float | None) -> str | None:
    return None if seconds is None else f"{seconds:.0f} seconds"
