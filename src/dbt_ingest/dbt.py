"""Runs dbt as a process, whose end frees DuckDB's file and whose crash leaves us standing."""

import json
import math
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from dbt_ingest import run_results, run_vars
from dbt_ingest.errors import Failure, Mistake
from dbt_ingest.locks import locked
from dbt_ingest.outcome import Outcome
from dbt_ingest.output import note
from dbt_ingest.project import Project, dbt_executable, is_dbt_1_script
from dbt_ingest.stop import STOP, TICK

# Given as flags, so that no setting in the environment or the project hides the output from us.
_FLAGS = [
    *("--log-format", "json", "--log-level", "info", "--no-quiet"),
    "--no-send-anonymous-usage-stats",
]
# These could hide an answer. They are left out of dbt's environment, as dbt 2 warns of --print.
_PRINT_SWITCHES = ("DBT_PRINT", "DBT_NO_PRINT", "DBT_ENGINE_PRINT", "DBT_ENGINE_NO_PRINT")
# Under the 10 seconds that Docker allows between SIGTERM and SIGKILL.
_GRACE = 8.0
PATIENCE = 60.0


def load(
    project: Project, arguments: list[str], variables: dict[str, Any], *, echo: bool = True
) -> Outcome:
    """Runs `dbt build` or `dbt run`, never beside another that we started on this project."""
    taken = "Waiting for another dbt-ingest run on this project to end."
    with locked(project.state_dir() / "run.lock", taken, wait=True) as lock:
        outcome = _when_free(lambda: _build(project, arguments, variables, echo, lock), PATIENCE)
    if outcome.selected_nothing:
        raise Mistake(f"`dbt {' '.join(arguments)}` selects nothing. Try the selector in `dbt ls`.")
    return outcome


def _build(
    project: Project, arguments: list[str], variables: dict[str, Any], echo: bool, lock: int
) -> Outcome:
    in_environment = _vars_for_environment(project, variables)
    # The macros prefer --vars, so a value there would hide the run's own.
    on_command_line = {
        name: value
        for name, value in (project.variables | variables).items()
        if name not in in_environment
    }
    file = run_results.location(project)
    artifacts = ["--write-json", "--target-path", str(file.parent)]
    outcome = _run(
        replace(project, variables=on_command_line).command([*arguments, *artifacts]),
        echo=echo,
        # dbt inherits the lock, so one that outlives a kill -9 of ours still keeps others out.
        inherit=(lock,),
        environment={run_vars.VARIABLE: json.dumps(in_environment)},
    )
    outcome.results = run_results.read(file, outcome.invocation_id)
    if outcome.results and in_environment and not outcome.ok:
        run_results.add_vars(file, in_environment)
    return outcome


def _vars_for_environment(project: Project, variables: dict[str, Any]) -> dict[str, Any]:
    # dbt 2 parses fast enough, and a wrapper such as `docker run` may not hand the environment on.
    if not is_dbt_1_script(dbt_executable()):
        return {}
    if reason := run_vars.obstacle(project):
        _note_once(f"dbt parses the whole project for each run, because {reason}.")
        return {}
    return {name: value for name, value in variables.items() if name in run_vars.NAMES}


_note_once = cache(note)


def operate(
    project: Project,
    name: str,
    arguments: dict[str, Any],
    *,
    patience: float = PATIENCE,
    limit: float = math.inf,
) -> Outcome:
    """Runs one of the package's read-only operations, for `limit` seconds at most."""
    given = json.dumps({key: value for key, value in arguments.items() if value is not None})
    # Without artifacts, as these would replace those of the last build.
    operation = ["run-operation", f"dbt_ingest.{name}", "--args", given, "--no-write-json"]
    return _when_free(lambda: _run(project.command(operation), limit=limit), patience)


def ask(project: Project, name: str, arguments: dict[str, Any]) -> str:
    """What an operation prints."""
    return _answer(operate(project, name, arguments))


def ask_inline(project: Project, jinja: str) -> str:
    """What Jinja of ours prints in the project. It may hold rows, so its log is thrown away."""
    with tempfile.TemporaryDirectory() as logs:
        arguments = ["compile", "--inline", jinja, "--no-write-json", "--log-path", logs]
        return _answer(_when_free(lambda: _run(project.command(arguments)), PATIENCE))


def _answer(outcome: Outcome) -> str:
    """A macro can hand data over only by printing it. Others may print first, as dbt parses."""
    require_success(outcome)
    if not outcome.last_printed:
        raise Mistake("dbt printed no answer. Check that DBT_INGEST_DBT passes dbt's output on.")
    return outcome.last_printed


def compiled_sql(project: Project, selector: str) -> dict[str, str]:
    """The SQL of the selected models, by name. The project's own artifacts stay as they are."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["compile", "--select", selector, "--indirect-selection", "empty"]
        command = project.command([*arguments, "--write-json", "--target-path", folder])
        require_success(_when_free(lambda: _run(command), PATIENCE))
        nodes = json.loads(Path(folder, "manifest.json").read_bytes())["nodes"].values()
    compiled = (node for node in nodes if node.get("compiled_code"))
    return {node["unique_id"].split(".", 2)[2]: node["compiled_code"] for node in compiled}


def require_success(outcome: Outcome) -> None:
    if not outcome.ok:
        raise (Failure if outcome.busy else Mistake)(outcome.problem)


def _when_free(run: Callable[[], Outcome], patience: float) -> Outcome:
    end = time.monotonic() + patience
    while (outcome := run()).busy and time.monotonic() < end:
        note("Another process has the DuckDB file open. Trying again.")
        STOP.sleep(2)
    return outcome


def _run(
    command: list[str],
    *,
    echo: bool = False,
    inherit: tuple[int, ...] = (),
    environment: dict[str, str] | None = None,
    limit: float = math.inf,
) -> Outcome:
    STOP.check()
    outcome, end = Outcome(), time.monotonic() + limit
    inherited = {name: value for name, value in os.environ.items() if name not in _PRINT_SWITCHES}
    # A file, not a pipe, so that dbt can finish its work even if we are killed.
    with tempfile.NamedTemporaryFile() as sink, open(sink.name, "rb") as log:  # noqa: PTH123
        process = subprocess.Popen(
            [*command, *_FLAGS],
            stdin=subprocess.DEVNULL,
            stdout=sink,
            stderr=sink,
            env=inherited | (environment or {}),
            pass_fds=inherit,
            start_new_session=True,  # or Ctrl-C would reach dbt twice
        )
        try:
            unfinished = b""
            while outcome.exit_code is None:
                with suppress(subprocess.TimeoutExpired):
                    outcome.exit_code = process.wait(TICK)
                ending = b"" if outcome.exit_code is None else b"\n"
                *lines, unfinished = (unfinished + log.read() + ending).split(b"\n")
                for line in lines:
                    if (shown := outcome.hear(line.decode(errors="replace"))) and echo:
                        note(shown)
                if not outcome.ok:
                    STOP.check()
                if outcome.exit_code is None and time.monotonic() > end:
                    raise Failure(f"dbt gave no answer in {limit:.0f} s.")
        finally:
            _end(process)
    return outcome


def _end(process: "subprocess.Popen[bytes]") -> None:
    """On SIGINT dbt cancels its queries. A load is all or nothing, so a kill is safe as well."""
    process.send_signal(signal.SIGINT)
    try:
        process.wait(_GRACE)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
