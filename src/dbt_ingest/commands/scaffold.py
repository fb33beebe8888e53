import re
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from dbt_ingest.capturing.status import remember
from dbt_ingest.commands.options import ProfilesDir, ProjectDir, Target, Vars
from dbt_ingest.errors import Failure, Mistake
from dbt_ingest.output import counted, note
from dbt_ingest.project import Project
from dbt_ingest.scaffolding.choice import choose
from dbt_ingest.scaffolding.landed import plan_landed
from dbt_ingest.scaffolding.plan import Step, plan
from dbt_ingest.scaffolding.tables import survey
from dbt_ingest.scaffolding.text import printable


def scaffold(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the models.")],
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE[.TABLE]...", help="Sources of the dbt project."),
    ] = None,
    landed: Annotated[
        Path | None, typer.Option(metavar="DIR", help="In place of sources: what capture landed.")
    ] = None,
    prefix: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Begins each name; by default SOURCE_.")
    ] = None,
    sample: Annotated[
        int, typer.Option(min=2, metavar="N", help="How many messages of a feed to read.")
    ] = 1000,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing. Exit with 1 on a new table or drift.")
    ] = False,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    target: Target = None,
    variables: Vars = None,
) -> None:
    """Write a model and its YAML for each table of a source.

    No file is ever overwritten. Run it again to add new tables, and to hear how the others changed.

    Example: `dbt-ingest scaffold erp --out models/erp`
    """
    if not re.fullmatch(r"([a-z][a-z0-9_]{0,23})?", prefix or ""):
        raise Mistake(f"--prefix is {prefix!r}. Give up to 24 of a-z, 0-9 and _, such as bronze_.")
    if out.exists() and not out.is_dir():
        raise Mistake(f"--out is {out}, which is a file. Give a folder, such as models/bronze.")
    if bool(sources) == bool(landed):
        raise Mistake("Name a source, or give --landed with the folder of a capture, but not both.")
    project = Project.locate(project_dir, profiles_dir, target, variables)
    if landed:
        tables, steps = [], plan_landed(project, landed, out, prefix)
        remember(project, landed)
    else:
        found = survey(project, sources or [])
        tables, steps = found.tables, plan(choose(project, found, sample), found.taken, out, prefix)

    width = min(max((len(step.name) for step in steps), default=0), 40)
    counts: Counter[str] = Counter()
    for step in steps:
        verdict = "drifted" if step.drift else "kept"
        verdict = verdict if not step.files else "new" if check else "written"
        counts[verdict] += 1
        if not check:
            _write(step)
        for line in _lines(step, verdict, width):
            print(printable(line))
    for table in tables:
        if table.problem:
            counts["skipped"] += 1
            readers = "".join(f" {reader.name} reads it." for reader in table.readers)
            print(printable(f"skipped  {table.label}: {table.problem}.{readers}"))
    summary = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
    print(f"{counted(counts.total(), 'table')}: {summary}.")
    if counts["written"] and not _holds_models(project, out):
        note(f"dbt will not see {out}, as it is not below the project's model-paths.")
    if check and counts.keys() - {"kept"}:
        raise typer.Exit(Failure.exit_code)


def _write(step: Step) -> None:
    for path, text in step.files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)


def _lines(step: Step, verdict: str, width: int) -> list[str]:
    guess = step.guess
    line = f"{verdict:<8} {step.name:<{width}}  "
    if not step.files:
        return [f"{line}from {guess.origin}", *(f"    {each}" for each in step.drift)]
    line += f"{guess.kind} from {guess.origin}" + (f" ({guess.feed})" if guess.feed else "")
    return [line, *(f"    CHECK: {each}" for each in guess.checks)]


def _holds_models(project: Project, folder: Path) -> bool:
    paths = project.folders("model-paths", "models")
    return any(folder.resolve().is_relative_to(path.resolve()) for path in paths)
