"""Times file_load beside a plain read into a `table` on DuckDB, and checks that both agree.

Workbooks and Avro files are timed beside their library's own read into Python values.
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import fastavro
import yaml
from python_calamine import CalamineWorkbook

from benchmarks.bench import query
from benchmarks.contenders import Contender
from benchmarks.projects import Project, Setup
from harness import package
from harness.workbooks import workbook

ROWS = """
    select
        range as id, 'customer ' || hash(range) % 100000 as name, md5(range::varchar) as token,
        (hash(range) % 1000000 / 100)::decimal(12, 2) as amount,
        date '2024-01-01' + (range % 365)::int as day,
        timestamp '2024-01-01' + to_seconds(range * 7) as seen, range % {files} as part
    from range({rows})
"""
TYPES = {"id": "bigint", "amount": "decimal(12, 2)", "day": "date", "seen": "timestamp"}
DIGEST = """
    select count(*), sum(hash(
        id::bigint, name, token, amount::decimal(12, 2), day::date, seen::timestamp
    )) from m
"""


class Seconds(NamedTuple):
    model: float
    sql: float
    # That of the whole command, dbt's start included. Other work on the machine disturbs it least.
    cpu: float


class Workload(NamedTuple):
    extension: str
    plain: str
    target: float
    files: int = 10
    typed: bool = False


WORKLOADS = {
    "text": Workload("csv", "read_csv({!r}, all_varchar=true)", 2),
    "typed": Workload("csv", "read_csv({!r}, types={})", 2, typed=True),
    "json": Workload("jsonl", "read_json({!r})", 2),
    "parquet": Workload("parquet", "read_parquet({!r}, hive_partitioning=false)", 1.2),
    "small": Workload("csv", "read_csv({!r}, all_varchar=true)", 3, files=10_000),
}
LIBRARY_FORMATS = ["xlsx", "avro"]
LIBRARY_ROWS = 200_000
AVRO_FIELDS = {
    "id": "long",
    "name": "string",
    "token": "string",
    "amount": {"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": 2},
    "day": {"type": "int", "logicalType": "date"},
    "seen": {"type": "long", "logicalType": "local-timestamp-micros"},
}


def write_files(folder: Path, workload: Workload, rows: int) -> str:
    """Spreads the rows over the workload's files, and returns their glob."""
    scratch, whole = folder / "raw.duckdb", folder / "whole.csv"
    select = ROWS.format(rows=rows, files=workload.files)
    if workload.extension == "csv":
        query(scratch, f"copy (select * exclude (part) from ({select})) to '{whole}'")
        header, *lines = whole.read_text().splitlines(keepends=True)
        size = rows // workload.files
        for part in range(workload.files):
            text = "".join([header, *lines[part * size : (part + 1) * size]])
            (folder / f"part{part}.csv").write_text(text)
    else:
        for part in range(workload.files):
            query(
                scratch,
                f"copy (select * exclude (part) from ({select}) where part = {part})"
                f" to '{folder}/part{part}.{workload.extension}'",
            )
    return f"{folder}/part*.{workload.extension}"


def timed(project: Project) -> Seconds:
    def spent() -> float:
        return os.times().children_user + os.times().children_system

    before = spent()
    run = project.run(project.folder.parent / "raw.duckdb", None)
    return Seconds(run.model_seconds, run.sql_seconds, spent() - before)


def measure(folder: Path, workload: Workload, rows: int, repeats: int) -> list[Seconds]:
    """The medians of the plain read and of file_load, which take turns."""
    folder.mkdir()
    glob = write_files(folder, workload, rows)
    call = f"dbt_ingest.new_files({glob!r}, options={ {'types': TYPES} if workload.typed else {} })"
    contenders = [
        Contender("table", "materialized='table'", f"from {workload.plain.format(glob, TYPES)}"),
        Contender("file_load", "materialized='file_load'", f"select * from {{{{ {call} }}}}", True),
    ]
    projects = [Project(folder / each.name, each, Setup()) for each in contenders]
    runs = [[timed(each) for each in projects] for _ in range(repeats)]
    plain, ours = (query(each.database, DIGEST) for each in projects)
    if ours != plain or ours[0][0] != rows:
        raise SystemExit(f"file_load gave a wrong table for {glob}.")
    return medians(runs)


def medians(runs: list[list[Seconds]]) -> list[Seconds]:
    return [
        Seconds(*map(statistics.median, zip(*own, strict=True))) for own in zip(*runs, strict=True)
    ]


def write_library_file(file: Path, rows: int) -> object:
    """Returns the digest of its rows."""
    scratch = file.parent / "raw.duckdb"
    select = f"select * exclude (part) from ({ROWS.format(rows=rows, files=1)})"
    values = query(scratch, select)
    if file.suffix == ".xlsx":
        file.write_bytes(workbook(Sheet=[list(AVRO_FIELDS), *map(list, values)]))
    else:
        fields = [{"name": name, "type": type} for name, type in AVRO_FIELDS.items()]
        records = (dict(zip(AVRO_FIELDS, row, strict=True)) for row in values)
        with file.open("wb") as output:
            fastavro.writer(output, {"type": "record", "name": "r", "fields": fields}, records)
    return query(scratch, f"with m as ({select}) {DIGEST}")


def library_read(file: Path) -> Seconds:
    began, spent = time.perf_counter(), time.process_time()
    with file.open("rb") as content:
        if file.suffix == ".xlsx":
            book = CalamineWorkbook.from_filelike(content)
            book.get_sheet_by_index(0, load_merged_cells=False).to_python()
        else:
            list(fastavro.reader(content))
    return Seconds(time.perf_counter() - began, 0, time.process_time() - spent)


def measure_plugin(folder: Path, format: str, repeats: int) -> list[Seconds]:
    """The medians of the library's read, of file_load, and of file_load on a file of one row."""
    folder.mkdir()
    loads = []
    for rows in (LIBRARY_ROWS, 1):
        file = folder / f"{rows}.{format}"
        digest = write_library_file(file, rows)
        sql = f"select * from {{{{ dbt_ingest.new_files('{file}') }}}}"
        contender = Contender("file_load", "materialized='file_load'", sql, True)
        project = Project(folder / str(rows), contender, Setup())
        profiles = project.folder / "profiles.yml"
        profile = yaml.safe_load(profiles.read_text())
        profile["bench"]["outputs"]["bench"] |= {
            "plugins": [{"module": "dbt_ingest.plugin"}],
            "module_paths": [str(package.ROOT / "src")],
        }
        profiles.write_text(yaml.safe_dump(profile))
        # The changed profile makes the first run parse the whole project.
        timed(project)
        if query(project.database, DIGEST) != digest:
            raise SystemExit(f"file_load gave a wrong table for {file}.")
        loads.append(project)
    file = folder / f"{LIBRARY_ROWS}.{format}"
    return medians([[library_read(file), *map(timed, loads)] for _ in range(repeats)])


def print_plugin_times(folder: Path, formats: list[str], repeats: int) -> None:
    print("\n| file | library, s | model, s | for one row, s | ratio | without that | in CPU |")
    print("| --- " * 7 + "|")
    for format in formats:
        library, ours, least = measure_plugin(folder / format, format, repeats)
        figures = [
            *(library.model, ours.model, least.model),
            ours.model / library.model,
            (ours.model - least.model) / library.model,
            (ours.cpu - least.cpu) / library.cpu,
        ]
        print(f"| {format} | {' | '.join(f'{each:.2f}' for each in figures)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="a multiple of 10,000")
    parser.add_argument("--repeats", type=int, default=3)
    names = [*WORKLOADS, *LIBRARY_FORMATS]
    parser.add_argument("--workloads", nargs="+", choices=names, default=names)
    options = parser.parse_args()
    if options.rows <= 0 or options.rows % 10_000:
        parser.error("--rows must be a multiple of 10,000.")

    print("| files | model, s | in SQL, s | command's CPU, s | ratio | target | |")
    print("| --- " * 7 + "|")
    with tempfile.TemporaryDirectory(prefix="dbt-ingest-bench-") as folder:
        for name in [each for each in options.workloads if each in WORKLOADS]:
            workload = WORKLOADS[name]
            plain, ours = measure(Path(folder) / name, workload, options.rows, options.repeats)
            times = [f"{a:.2f} / {b:.2f}" for a, b in zip(ours, plain, strict=True)]
            ratio = ours.model / plain.model
            verdict = "met" if ratio <= workload.target else "**missed**"
            cells = [name, *times, f"{ratio:.2f}", str(workload.target), verdict]
            print(f"| {' | '.join(cells)} |", flush=True)
        if formats := [each for each in options.workloads if each in LIBRARY_FORMATS]:
            print_plugin_times(Path(folder), formats, options.repeats)


if __name__ == "__main__":
    main()
