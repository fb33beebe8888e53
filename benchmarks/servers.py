"""Times cdc_merge beside dbt's merge on a server or a lake, through the tests' harness."""

import argparse
import statistics
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import duckdb

from benchmarks import feeds
from benchmarks.contenders import CDC_MERGE, MERGE
from benchmarks.engines import ENGINES, Engine
from harness.project import Project

TOTALS = "select count(*), sum(id), sum(seq), sum(amount) from {}"


class Scene(NamedTuple):
    """A feed of `rows` keys and what lands in it, by workload. One with a blank name is untimed."""

    name: str
    rows: int
    config: tuple[str, ...]
    steps: Mapping[str, str | None]


def measure(project: Project, engine: Engine, scene: Scene, repeats: int) -> None:
    """A model for each repeat, so that all start from the same table. They take turns."""
    for old in project.root.glob("models/*.sql"):
        old.unlink()
    source = {"name": "raw", "schema": engine.database.source_schema}
    tables = [{"name": "feed", "identifier": scene.name}]
    project.write("models/sources.yml", {"sources": [source | {"tables": tables}]})
    contenders = {"merge": MERGE, "cdc_merge": CDC_MERGE}
    for repeat in range(repeats):
        for name, contender in contenders.items():
            project.write(f"models/{scene.name}{repeat}_{name}.sql", contender.model(*scene.config))

    landed = []
    for workload, select in scene.steps.items():
        if select:
            engine.append(project.source(scene.name), select)
            landed.append(f"({select})")
        results = project.run("run", "--threads", "1", "--select", "package:test_project").result
        right = feeds.right_table(f"({' union all '.join(landed)})", scene.rows)
        expected = duckdb.execute(TOTALS.format(right)).fetchall()
        seconds: dict[str, list[float]] = {name: [] for name in contenders}
        for result in results:
            if result.node.resource_type == "model":
                model = result.node.name
                name = model.split("_", 1)[1]
                live = contenders[name].live_rows(project.relation(model))
                if project.sql(TOTALS.format(live), native=True) != expected:
                    raise SystemExit(f"{model} is wrong after: {workload}.")
                seconds[name].append(result.execution_time)
        theirs, ours = map(statistics.median, seconds.values())
        if workload.strip():
            print(f"| {workload} | {theirs:.2f} | {ours:.2f} | {ours / theirs:.2f} |", flush=True)


def scenes(engine: Engine, rows: int) -> Iterator[Scene]:
    def batches(name: str, label: str, size: int, config: tuple[str, ...]) -> Scene:
        changes = feeds.scattered_changes(size, size // 10, size // 10)
        steps = {"first build": feeds.inserts(size), "large batch": changes, "nothing new": None}
        return Scene(name, size, config, {step + label: sql for step, sql in steps.items()})

    config = engine.config
    if engine.database.target == "postgres":
        yield batches("plain", ", no index", rows, ())
    if engine.on_jvm:
        # So that the JVM has compiled what the timed models run.
        warm = batches("warm", "", rows // 10, config)
        yield warm._replace(steps={" " * n: sql for n, sql in enumerate(warm.steps.values())})
    yield batches("main", "", rows, config)
    for name, size in [("tenth", rows // 10), ("whole", rows)]:
        label = f"1,000 recent keys of {size:,}"
        steps = {"": feeds.inserts(size), label: feeds.recent_changes(size, 1000)}
        yield Scene(name, size, config, steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=ENGINES)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(prefix="dbt-ingest-bench-") as folder,
        ENGINES[options.target](Path(folder)) as engine,
    ):
        project = Project(Path(folder) / "project", engine.database)
        print("| workload | `merge`, s | `cdc_merge`, s | ratio |\n| --- | ---: | ---: | ---: |")
        for scene in scenes(engine, options.rows):
            measure(project, engine, scene, options.repeats)


if __name__ == "__main__":
    main()
