from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from dbt_ingest import extras
from dbt_ingest.commands import event_options as events
from dbt_ingest.commands.options import ProfilesDir, ProjectDir, Target, Vars, size
from dbt_ingest.errors import Failure, Mistake, Stopped
from dbt_ingest.output import note
from dbt_ingest.project import Project, dbt_executable
from dbt_ingest.serving.auth import Credentials
from dbt_ingest.serving.queue_file import default_path, opened

if TYPE_CHECKING:
    from dbt_ingest.serving.config import Issuer


def serve(
    config: events.Config = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free port.")] = 8642,
    queue_file: events.QueueFile = None,
    max_body: Annotated[int, size("The largest request body.")] = 2_000_000,
    max_queue: events.MaxQueue = 10_000,
    gather: events.Gather = 1,
    max_attempts: events.MaxAttempts = 8,
    retry_delay: events.RetryDelay = 10,
    keep_events: events.KeepEvents = 604_800,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    target: Target = None,
    variables: Vars = None,
) -> None:
    """Run `dbt build` when a webhook arrives.

    The config file names the triggers, as in `triggers: {orders: {select: orders+}}`. A sender
    needs the token in `DBT_INGEST_TOKEN`, or signs with `DBT_INGEST_SIGNING_SECRET` or
    `DBT_INGEST_HMAC_SECRET`. Event Grid, SNS and Pub/Sub can send to it directly.

    Routes: `POST /triggers/NAME`, `GET /triggers/NAME/events/ID` and `GET /health`.
    """
    # Imported here, to spare the other commands the time.
    from dbt_ingest.serving.config import read_config
    from dbt_ingest.serving.listener import is_loopback, listening
    from dbt_ingest.serving.routes import Routes
    from dbt_ingest.serving.worker import Worker

    project = Project.locate(project_dir, profiles_dir, target, variables)
    settings = read_config(config or project.root / "triggers.yml")
    triggers, verifier = settings.triggers, _verifier(settings.oidc)
    credentials = Credentials.take_from_environment(required=not settings.oidc)
    if credentials.is_short() and not is_loopback(host):
        raise Mistake(f"On {host!r} others can guess at the secret. Use 16 characters or more.")
    dbt_executable()  # without dbt, no event should be accepted

    path = queue_file or default_path(project, "events")
    with suppress(Stopped), opened(path, max_queue) as queue:
        worker = Worker(project, triggers, queue, gather, max_attempts, retry_delay, keep_events)
        routes = Routes(triggers, queue, credentials, max_body, verifier)
        with listening(routes.app(), host, port) as server:
            while server.is_alive():
                worker.step()
            raise Failure("The web server ended by itself. Queued events are kept.")
    note("Stopped. Unfinished events run at the next start.")


def _verifier(issuers: "list[Issuer]") -> Callable[[str], bool]:
    if not issuers:
        return lambda _token: False
    extras.require("oidc", "`oidc` in the config file", "jwt", "cryptography")
    from dbt_ingest.serving.oidc import Verifier

    return Verifier(issuers).accepts
