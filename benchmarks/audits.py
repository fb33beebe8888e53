"""Times a load that audits a large source and finds nothing, beside that model's first build."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks import feeds
from harness import engines
from harness.project import Project

MESSAGES = """
    select
        json_object(
            'op', 'c',
            'source', json_object('lsn', seq + 1),
            'after', json_object('id', id, 'name', name, 'amount', amount::varchar)
        )::varchar as message,
        loaded_at
    from ({events})"""
DEBEZIUM = """{{ dbt_ingest.debezium_changes(
    source('raw', 'src'),
    columns={'id': 'bigint', 'name': 'text', 'amount': 'numeric(12,2)'},
    key=['id'], keep=['loaded_at'], decimals='string'
) }}"""
AUDITED = {"watermark": "loaded_at", "audit_every": "0 seconds"}
SCENES = ("keyed", "keyless", "feed", "debezium")


def write_model(project: Project, scene: str, rows: int) -> None:
    source = project.create_source("src", "id int")
    events = feeds.inserts(rows)
    select = MESSAGES.format(events=events) if scene == "debezium" else events
    project.sql(f"create or replace table {source} as {select}", native=True)
    feed = {"sequence_by": "seq", "operation": "op"} if scene == "feed" else {}
    project.model(
        "m",
        DEBEZIUM if scene == "debezium" else "select * from {src}",
        materialized="cdc_merge" if scene in ("feed", "debezium") else "incremental_load",
        unique_key=None if scene == "keyless" else "id",
        meta=AUDITED | feed,
    )


def timed_load(project: Project, inserted: int) -> tuple[float, float]:
    """The seconds of the model, and of CPU for the command beyond one that selects nothing."""
    began = time.process_time()
    project.run("run", "--select", "nothing")
    overhead = time.process_time() - began
    run = project.run("run", "--select", "m")
    cpu = time.process_time() - began - 2 * overhead
    if not run["m"].message.endswith(f"+{inserted} ~0 -0"):
        raise SystemExit(f"the load said: {run['m'].message}")
    results = [each for each in run.result.results if each.node.name == "m"]
    return results[0].execution_time, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=SCENES)
    options = parser.parse_args()
    print("| model | first build, s | CPU s | clean audit, s | CPU s |")
    print("| --- | ---: | ---: | ---: | ---: |")
    with engines.load("duckdb").running() as engine:
        for scene in options.scenes:
            with tempfile.TemporaryDirectory() as folder:
                root = Path(folder)
                with Project(root, engine.database(scene, root)) as project:
                    write_model(project, scene, options.rows)
                    project.run("parse")
                    first = timed_load(project, options.rows)
                    audits = [timed_load(project, 0) for _ in range(options.repeats)]
            figures = [*first, *map(statistics.median, zip(*audits, strict=True))]
            print(f"| {scene} | {' | '.join(f'{each:.2f}' for each in figures)} |", flush=True)


if __name__ == "__main__":
    main()
