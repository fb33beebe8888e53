"""The entry point: the list of commands, and the one place where an error becomes a line."""

import signal
import sys
from importlib.metadata import version
from typing import Annotated, NoReturn

import typer

from dbt_ingest.commands.backfill import backfill
from dbt_ingest.commands.capture import capture
from dbt_ingest.commands.compact_files import compact_files
from dbt_ingest.commands.listen import listen
from dbt_ingest.commands.report import report
from dbt_ingest.commands.scaffold import scaffold
from dbt_ingest.commands.serve import serve
from dbt_ingest.commands.status import status
from dbt_ingest.commands.wait import wait
from dbt_ingest.commands.watch import watch
from dbt_ingest.errors import Failure, Mistake, Stopped
from dbt_ingest.output import one_line
from dbt_ingest.stop import STOP

app = typer.Typer(
    add_completion=False,
    rich_markup_mode="markdown",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS = (scaffold, capture, watch, serve, listen, wait, backfill, status, report, compact_files)
for command in _COMMANDS:
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"dbt-ingest {version('dbt-ingest')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Start dbt_ingest loads from files and webhooks, and look after them."""


def main() -> NoReturn:
    STOP.listen()
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="dbt-ingest", standalone_mode=False))
    except Stopped:
        _leave(f"Stopped by {signal.Signals(STOP.signal).name}.", 128 + STOP.signal)
    except Failure as failure:
        _leave(str(failure), failure.exit_code)
    except typer.TyperException as error:
        _leave(f"{error.format_message()} See --help.", Mistake.exit_code)
    except OSError as error:
        _leave(str(error), Mistake.exit_code)


def _leave(message: str, code: int) -> NoReturn:
    print(f"dbt-ingest: {one_line(message)}", file=sys.stderr)
    sys.exit(code)
