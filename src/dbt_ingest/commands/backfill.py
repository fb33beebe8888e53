import json
from typing import Annotated, Any

import typer
from rich import progress
from rich.console import Console

from dbt_ingest import dbt
from dbt_ingest.backfilling import resume
from dbt_ingest.backfilling.chunks import Chunk, cut
from dbt_ingest.commands.options import ProfilesDir, ProjectDir, Target, Vars
from dbt_ingest.errors import Failure
from dbt_ingest.output import counted, note
from dbt_ingest.project import Project
from dbt_ingest.stop import STOP, TICK


def backfill(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="An incremental_load or cdc_merge model.")
    ],
    start: Annotated[
        str, typer.Option("--from", metavar="VALUE", help="The first watermark value, included.")
    ],
    end: Annotated[str, typer.Option("--to", metavar="VALUE", help="The end, not included.")],
    step: Annotated[
        str, typer.Option(metavar="LENGTH", help="A chunk: 6h, '1 day', '1 month', or a number.")
    ],
    restart: Annotated[
        bool, typer.Option("--restart", help="Load chunks again even if they are done.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the chunks still to load, and load none.")
    ] = False,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    target: Target = None,
    variables: Vars = None,
) -> None:
    """Load a range of a model's watermark column, in chunks.

    Each chunk is one `dbt run`. After an interruption, give the same command again: it skips the
    chunks that the ledger shows as loaded. Times without an offset are UTC.

    Example: `dbt-ingest backfill orders --from 2024-01-01 --to 2024-07-01 --step '1 month'`
    """
    chunks = cut(start, end, step)
    project = Project.locate(project_dir, profiles_dir, target, variables)
    history = json.loads(dbt.ask(project, "backfill_history", {"model": model}))
    to_load = chunks if restart else resume.remaining(chunks, history["loads"])
    done = len(chunks) - len(to_load)
    if not to_load:
        print(f"{model}: this range is loaded already. Add --restart to load it again.")
        return
    if done:
        note(f"{model}: the ledger shows {done:,} of {counted(len(chunks), 'chunk')} as loaded.")
    if dry_run:
        print(*to_load, sep="\n")
        return

    with _progress_bar() as bar:
        task = bar.add_task(model, total=len(chunks), completed=done)
        for index, chunk in enumerate(to_load):
            STOP.sleep(2 * TICK)  # lets a waiting `watch` or `serve` take its turn
            trigger_id = resume.trigger_id(chunks, first=done + index == 0)
            result = _load(project, history, chunk, trigger_id)
            bar.advance(task)
            note(f"{done + index + 1}/{len(chunks)} {chunk} {result}")
    print(f"{model}: loaded {counted(len(to_load), 'chunk')}.")


def _load(project: Project, history: dict[str, Any], chunk: Chunk, trigger_id: str) -> str:
    request = {"from": chunk.start, "to": chunk.end, "models": [history["dataset"]]}
    variables = {"ingest_backfill": request, "ingest_trigger_id": trigger_id}
    outcome = dbt.load(project, ["run", "--select", history["selector"]], variables, echo=False)
    for warning in outcome.warnings:
        note(warning)
    if not outcome.ok:
        raise Failure(f"Chunk {chunk} failed, and a new call resumes there: {outcome.problem}")
    return " ".join(node.summary for node in outcome.nodes)


def _progress_bar() -> progress.Progress:
    console = Console(stderr=True)
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        disable=not console.is_terminal,
        refresh_per_second=2,
        speed_estimate_period=86400,  # a chunk may take longer than the default 30 seconds
    )
