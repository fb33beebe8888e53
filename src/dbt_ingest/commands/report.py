import os
from pathlib import Path
from typing import Annotated

import typer

from dbt_ingest.commands.options import ProfilesDir, ProjectDir, Target, Vars
from dbt_ingest.commands.status import DAY, Since
from dbt_ingest.errors import Mistake
from dbt_ingest.output import counted
from dbt_ingest.project import Project


def report(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The HTML file to write or replace.")],
    loads: Annotated[
        int, typer.Option(min=1, max=200, metavar="N", help="How many loads of a model to show.")
    ] = 30,
    since: Since = DAY,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    target: Target = None,
    variables: Vars = None,
) -> None:
    """Write one HTML page on every ingest model, with problems first.

    The page needs no network or server, and holds no row values.

    Example: `dbt-ingest report --out ingest.html`
    """
    # Imported here, so that the other commands start without Jinja.
    from dbt_ingest.reporting import facts, page

    if out.exists() and not out.is_file():
        raise Mistake(f"--out is {out}, which is no file. Give one such as {out / 'ingest.html'}.")
    project = Project.locate(project_dir, profiles_dir, target, variables)
    found = facts.gather(project, loads, since)
    _replace(out.resolve(), page.render(found))
    troubled = sum(bool(model.problems) for model in found.models)
    print(f"Wrote {out}: {counted(len(found.models), 'model')}, {troubled:,} with problems.")


def _replace(path: Path, text: str) -> None:
    """In one step, as a web server may be reading the last one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_text(text, encoding="utf-8", errors="replace")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
