"""What `dbt-ingest status` says of a capture's slot, and how it finds the captures of a project."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dbt_ingest.capturing.state import State
from dbt_ingest.listening import durable
from dbt_ingest.listening.folder import HOME
from dbt_ingest.output import one_line
from dbt_ingest.project import Project

_LIST = "captures.json"
_MUCH_LOG = 5_000_000_000


def held_log(size: int) -> str:
    return f"holds {size / 1e6:,.1f} MB of the server's log"


def remember(project: Project, landing: Path) -> None:
    known = landings(project)
    if landing.resolve() not in known:
        paths = [str(path) for path in [*known, landing.resolve()]]
        durable.write(project.state_dir() / _LIST, json.dumps(paths).encode())


def landings(project: Project) -> list[Path]:
    file = project.root / HOME / _LIST
    return [Path(path) for path in json.loads(file.read_bytes())] if file.exists() else []


def slot_reports(folders: list[Path]) -> list[dict[str, Any]]:
    states = {folder.resolve(): State.read(folder) for folder in folders}
    return [
        _report(folder, state)
        for folder, state in states.items()
        if state.position is not None and not state.is_dropped
    ]


def _report(folder: Path, state: State) -> dict[str, Any]:
    held, loss, obstacle = _ask_server(state, folder)
    problems = list(state.refusals)
    if obstacle:
        held = state.held_bytes
        summary = f"cannot be looked at ({obstacle})"
        if state.held_at:
            summary += f". As of {state.held_at:%Y-%m-%d %H:%M} UTC it {held_log(held)}"
    elif loss:
        summary = loss
        problems.append("Changes may be missing. Run capture once with --recopy.")
    else:
        summary = held_log(held)
    if held > _MUCH_LOG:
        problems.append("That fills the server's disk. Run capture, or end it with --drop-slot.")
    return {
        "slot": state.slot,
        "landing": str(folder),
        "held_bytes": held,
        "summary": summary,
        "problems": problems,
    }


def _ask_server(state: State, folder: Path) -> tuple[int, str | None, str | None]:
    """The bytes that the slot holds, why it is lost, and why neither is known."""
    if find_spec("psycopg") is None:
        return 0, None, "the extra `postgres` is not installed"
    import psycopg

    from dbt_ingest.capturing import slot
    from dbt_ingest.capturing.server import Server

    try:
        with Server(state.connection).connect() as connection:
            found = slot.find(connection, state.slot)
    except psycopg.Error as error:
        return 0, None, one_line(str(error))
    # A running capture may have moved on since its checkpoint was read.
    is_ahead = found and (found.position or 0) > (state.position or 0)
    position = None if is_ahead and State.read(folder) != state else state.position
    return found.held_bytes if found else 0, slot.loss(found, position), None
