"""What `dbt-ingest status` says of a capture's slot, and how it finds the captures of a project."""

import json
import re
import shlex
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dbt_ingest.capturing.state import State
from dbt_ingest.listening import durable
from dbt_ingest.listening.folder import HOME
from dbt_ingest.output import one_line
from dbt_ingest.project import Project

REPORT_SECONDS = 300.0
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


def slot_reports(folders: list[Path], since: float) -> list[dict[str, Any]]:
    states = {folder.resolve(): State.read(folder) for folder in folders}
    return [
        _report(folder, state, since)
        for folder, state in states.items()
        if state.position is not None and not state.is_dropped
    ]


def _report(folder: Path, state: State, since: float) -> dict[str, Any]:
    def problem(kind: str, reason: str, next_step: str, *flags: str) -> dict[str, str]:
        command = _command(folder, state, *flags)
        return {"kind": kind, "reason": reason, "next_step": next_step, "command": command}

    held, loss, obstacle = _ask_server(state, folder)
    problems = [problem("incomplete", each, "Then run it again.") for each in state.refusals]
    if obstacle:
        held = state.held_bytes
        summary = f"cannot be looked at ({obstacle})"
        if state.held_at:
            summary += f". As of {state.held_at:%Y-%m-%d %H:%M} UTC it {held_log(held)}"
    elif loss:
        summary = loss
        problems.append(problem("failing", "Changes may be missing.", "Copy afresh.", "--recopy"))
    else:
        summary = held_log(held)

    step = "Run it, or end it with --drop-slot."
    if held > _MUCH_LOG:
        problems.append(problem("late", "Its log fills the server's disk.", step))
    elif not loss and state.held_at and _is_overdue(state.held_at, since):
        reason = f"It last read the log at {state.held_at:%Y-%m-%d %H:%M} UTC."
        problems.append(problem("late", reason, step))
    return {
        "slot": state.slot,
        "landing": str(folder),
        "held_bytes": held,
        "summary": summary,
        "problems": problems,
    }


def _is_overdue(held_at: datetime, since: float) -> bool:
    """A running capture notes the time only once in REPORT_SECONDS."""
    return datetime.now(UTC) - held_at > timedelta(seconds=max(since, 2 * REPORT_SECONDS))


def _command(folder: Path, state: State, *flags: str) -> str:
    dsn = " ".join(f"{name}={_dsn_value(value)}" for name, value in state.connection.items())
    tables = [word for pattern in state.patterns for word in ("--table", pattern)]
    tables += [word for pattern in state.excluded for word in ("--exclude", pattern)]
    return shlex.join(
        ["dbt-ingest", "capture", dsn, *tables, "--land", str(folder), "--once", *flags]
    )


def _dsn_value(value: str) -> str:
    if re.fullmatch(r"[^\s'\\]+", value):
        return value
    return "'" + re.sub(r"['\\]", r"\\\g<0>", value) + "'"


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
