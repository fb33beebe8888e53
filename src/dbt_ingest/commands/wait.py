import math
import time
from typing import Annotated, Any

import typer

from dbt_ingest import dbt
from dbt_ingest.commands.options import ProfilesDir, ProjectDir, Target, Vars, duration
from dbt_ingest.errors import Failure
from dbt_ingest.output import note
from dbt_ingest.project import Project
from dbt_ingest.stop import STOP

# A check under way at the timeout may finish, but a database that hangs must not hang the sensor.
_OVERTIME = 300.0
_NOT_READY = " [not_ready]"


def wait(
    datasets: Annotated[
        list[str], typer.Argument(metavar="DATASET...", help="Models, or sources as erp.orders.")
    ],
    max_age: Annotated[float | None, duration("It was marked ready within this time.")] = None,
    through: Annotated[
        str | None, typer.Option(metavar="TIME", help="It is complete through this time (UTC).")
    ] = None,
    partition: Annotated[
        str | None, typer.Option(metavar="KEY", help="This partition of it is ready.")
    ] = None,
    timeout: Annotated[float, duration("When to give up. 0 checks once.")] = 3600,
    interval: Annotated[float, duration("The pause between checks.")] = 30,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    target: Target = None,
    variables: Vars = None,
) -> None:
    """Block until datasets are ready.

    Exits with 0 once they are, with 1 if one is not ready at the timeout, and with 2 on a mistake
    that waiting cannot mend, such as an unknown name.

    Example: `dbt-ingest wait orders --through 2024-06-01 --timeout 2h`
    """
    project = Project.locate(project_dir, profiles_dir, target, variables)
    end = time.monotonic() + timeout
    conditions = {
        "max_age": None if max_age is None else f"{math.ceil(max_age)} seconds",
        "through": through,
        "partition": partition,
    }
    for dataset in datasets:
        _wait_for(project, {"model": dataset} | conditions, end, interval)
        print(f"{dataset} is ready.", flush=True)


def _wait_for(project: Project, arguments: dict[str, Any], end: float, interval: float) -> None:
    answered, last = False, ""
    while True:
        limit = max(end - time.monotonic(), 0) + _OVERTIME
        outcome = dbt.operate(project, "check_ready", arguments, patience=0, limit=limit)
        if outcome.ok:
            return
        # Once a check has worked the request is sound, and a later error may be a passing outage.
        answered |= outcome.problem.endswith(_NOT_READY)
        if not answered and not outcome.busy:
            dbt.require_success(outcome)
        problem = outcome.problem.removeprefix("check_ready: ").removesuffix(_NOT_READY)
        if (left := end - time.monotonic()) <= 0:
            raise Failure(f"Timed out: {problem}")
        if problem != last:
            note(last := problem)
        STOP.sleep(min(interval, left))
