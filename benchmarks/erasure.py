"""Times `erase` of one person and of 2,000: on one large table, and in a project of many models."""

import argparse
import json
import os
import statistics
import tempfile
import time
from pathlib import Path

from harness import engines
from harness.project import Project

CDC = {"sequence_by": "seq", "operation": "op", "watermark": "seq"}
PEOPLE = 2_000


def feed(project: Project, rows: int) -> None:
    project.create_source("src", "id int, email varchar, name varchar, seq int, op varchar")
    project.sql(
        f"insert into {project.source('src')}"
        " select n, 'person' || n || '@example.com', 'Name ' || n, n, 'I'"
        f" from generate_series(1, {rows}) as numbers(n)",
        native=True,
    )


def one_table(project: Project, rows: int, scd_type: int) -> None:
    feed(project, rows)
    meta = CDC | {"scd_type": scd_type}
    project.model("m0", "select * from {src}", materialized="cdc_merge", unique_key="id", meta=meta)


def many_models(project: Project, rows: int, models: int, holders: int) -> None:
    """Only the first `holders` have the column that is matched."""
    feed(project, rows)
    for number in range(models):
        sql = "select * from {src}" if number < holders else "select id, seq, op from {src}"
        project.model(f"m{number}", sql, materialized="cdc_merge", unique_key="id", meta=CDC)


def server_seconds(project: Project) -> float:
    """The CPU time of the PostgreSQL backends that have ended, as Linux counts it."""
    if project.target != "postgres":
        return 0.0
    [(folder,)] = project.sql("show data_directory", native=True)
    server = (Path(folder) / "postmaster.pid").read_text().split()[0]
    time.sleep(0.5)  # so that dbt's backend has ended
    fields = Path(f"/proc/{server}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def timed_erasure(project: Project, numbers: range) -> tuple[float, float]:
    """The seconds of the operation, and of CPU for the whole command, parsing included."""
    match = [{"email": f"person{number}@example.com"} for number in numbers]
    [(before,)] = project.rows("m0", "count(*)")
    cpu = -server_seconds(project) - time.process_time()
    arguments = json.dumps({"match": match if len(match) > 1 else match[0]})
    run = project.run("run-operation", "dbt_ingest.erase", "--args", arguments)
    cpu += time.process_time() + server_seconds(project)
    if project.rows("m0", "count(*)") != [(before - len(numbers),)]:
        raise SystemExit(f"erasing {len(numbers)} people left a wrong number of rows.")
    timing = run.result.results[0].timing
    return (timing[-1].completed_at - timing[0].started_at).total_seconds(), cpu


def measure(project: Project, label: str, repeats: int) -> None:
    project.run()
    cells = []
    for size, start in [(1, 1), (PEOPLE, 100)]:
        batches = [range(start + n * size, start + (n + 1) * size) for n in range(repeats)]
        runs = [timed_erasure(project, batch) for batch in batches]
        cells += [f"{statistics.median(figures):.2f}" for figures in zip(*runs, strict=True)]
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=["duckdb", "postgres"])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--models", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--scenes", nargs="+", choices=["table", "history", "few", "all"])
    options = parser.parse_args()
    rows, models, small = options.rows, options.models, 100 + PEOPLE * options.repeats
    labels = {
        "table": f"{rows:,} rows",
        "history": f"{rows:,} rows with history",
        "few": f"{models} models, a tenth with the column",
        "all": f"{models} models, all with the person",
    }
    print(f"| project | one person, s | CPU s | {PEOPLE:,} people, s | CPU s |")
    print("| --- | ---: | ---: | ---: | ---: |")
    with engines.load(options.target).running() as engine, tempfile.TemporaryDirectory() as folder:
        for scene in options.scenes or labels:
            root = Path(folder) / scene
            root.mkdir()
            with Project(root, engine.database(f"erasure_{scene}", root)) as project:
                if scene in ("table", "history"):
                    one_table(project, rows, 2 if scene == "history" else 1)
                else:
                    many_models(project, small, models, models if scene == "all" else models // 10)
                measure(project, labels[scene], options.repeats)


if __name__ == "__main__":
    main()
