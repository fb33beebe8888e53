import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dbt_ingest import dbt, extras
from dbt_ingest.commands import event_options as events
from dbt_ingest.commands.options import ProfilesDir, ProjectDir, Target, Vars, duration
from dbt_ingest.errors import Failure, Mistake, Stopped
from dbt_ingest.output import note
from dbt_ingest.project import Project, dbt_executable, nearest_root
from dbt_ingest.serving.queue_file import default_path, opened

if TYPE_CHECKING:
    from dbt_ingest.capturing.state import State
    from dbt_ingest.listening.folder import Folder

_TRIGGER = "capture"


def capture(
    dsn: Annotated[
        str, typer.Argument(metavar="CONNECTION", help="As for psql: 'host=db dbname=shop'.")
    ],
    land: Annotated[Path, typer.Option(metavar="DIR", help="Write the files here, for file_load.")],
    table: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Tables to capture, as SCHEMA.TABLE.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Tables to leave out.")
    ] = None,
    once: Annotated[
        bool, typer.Option("--once", help="Land what has been committed so far, and exit.")
    ] = False,
    select: Annotated[
        list[str] | None,
        typer.Option("--select", "-s", metavar="SELECTOR", help="What dbt builds after a batch."),
    ] = None,
    slot: Annotated[
        str | None, typer.Option(metavar="NAME", help="The replication slot to use or make.")
    ] = None,
    publication: Annotated[
        str | None, typer.Option(metavar="NAME", help="The publication to use or make.")
    ] = None,
    recopy: Annotated[
        bool, typer.Option("--recopy", help="Copy each table afresh, as after a lost slot.")
    ] = False,
    drop_slot: Annotated[
        bool, typer.Option("--drop-slot", help="Drop the slot and our publication, and exit.")
    ] = False,
    batch_time: Annotated[float, duration("The least time between two batches.")] = 1,
    queue_file: events.QueueFile = None,
    max_queue: events.MaxQueue = 10_000,
    gather: events.Gather = 0,
    max_attempts: events.MaxAttempts = 8,
    retry_delay: events.RetryDelay = 10,
    keep_events: events.KeepEvents = 604_800,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    target: Target = None,
    variables: Vars = None,
) -> None:
    """Land the rows and changes of a PostgreSQL database as Parquet files.

    The first run copies each table, and later ones read the server's log. `scaffold --landed`
    writes the models. Give the password in PGPASSWORD or ~/.pgpass.

    Example: `dbt-ingest capture 'host=db dbname=shop' --table 'app.*' --land landing --once`
    """
    _check(table or [], slot, publication, land, drop_slot=drop_slot, recopy=recopy)
    extras.require("postgres", "Capturing PostgreSQL", "psycopg")
    # Imported here, to spare the other commands the time, and the need for these libraries.
    import psycopg

    from dbt_ingest.capturing import setup, status
    from dbt_ingest.capturing.catalog import Selection
    from dbt_ingest.capturing.reader import Reader
    from dbt_ingest.capturing.server import Server
    from dbt_ingest.capturing.session import Options
    from dbt_ingest.capturing.state import State
    from dbt_ingest.listening.folder import Folder
    from dbt_ingest.listening.inbox import Inbox
    from dbt_ingest.listening.threads import reading
    from dbt_ingest.serving.config import Trigger
    from dbt_ingest.serving.worker import Worker

    selection = Selection(table or [], exclude or [])
    source = setup.Source(Server.parse(dsn), selection, slot, publication)
    options = Options(once, recopy, batch_time)
    project = None
    if select or project_dir or nearest_root():
        project = Project.locate(project_dir, profiles_dir, target, variables)
        status.remember(project, land)
    if select:
        trigger = Trigger(select=select)
        trigger.arguments()  # so that a bad selector stops the start, not a later run
        dbt_executable()

    folder = Folder(land, State)
    try:
        if drop_slot:
            setup.drop(source, folder)
        elif once:
            Reader(source, folder, options).run()
            if project and select:
                _build(project, trigger.arguments(), folder)
            if folder.checkpoint.refusals:
                raise Mistake(" ".join(folder.checkpoint.refusals))
        elif project and select:
            path = queue_file or default_path(project, "changes")
            with suppress(Stopped), opened(path, max_queue) as queue:
                inbox = Inbox(queue)
                options = replace(options, announce=partial(inbox.add, _TRIGGER))
                policy = (gather, max_attempts, retry_delay, keep_events)
                worker = Worker(project, {_TRIGGER: trigger}, queue, *policy)
                with reading([Reader(source, folder, options).run], inbox) as check:
                    while True:
                        check()
                        worker.step()
            note("Stopped. Unfinished events run at the next start.")
        else:
            with suppress(Stopped):
                Reader(source, folder, options).run()
            note("Stopped.")
    except psycopg.Error as error:
        # The error's other parts may hold values of a row.
        raise Failure(f"PostgreSQL: {error.diag.message_primary or error}") from None


def _check(
    tables: list[str],
    slot: str | None,
    publication: str | None,
    land: Path,
    *,
    drop_slot: bool,
    recopy: bool,
) -> None:
    if not tables and not drop_slot:
        raise Mistake("Give --table, such as --table 'app.*' or --table public.orders.")
    if drop_slot and recopy:
        raise Mistake("--drop-slot ends the capture, and --recopy goes on. Give one of them.")
    if slot is not None and not re.fullmatch(r"[a-z0-9_]{1,63}", slot):
        raise Mistake(f"--slot is {slot!r}. Give up to 63 of a-z, 0-9 and _.")
    if publication is not None and not re.fullmatch(r"[A-Za-z0-9_-]{1,63}", publication):
        raise Mistake(f"--publication is {publication!r}. Give up to 63 of letters, digits and _.")
    if land.exists() and not land.is_dir():
        raise Mistake(f"--land is {land}, which is a file. Give a folder.")


def _build(project: Project, arguments: list[str], folder: "Folder[State]") -> None:
    """A build that fails is owed by the next run, even if that lands nothing."""
    if folder.checkpoint.unannounced:
        outcome = dbt.load(project, arguments, {"ingest_trigger_id": folder.checkpoint.batch_id})
        if not outcome.ok:
            raise Failure(f"The changes have landed, but the build failed: {outcome.problem}")
        folder.mark_announced()
