"""Times `dbt-ingest capture` on a live PostgreSQL, beside Debezium and a plain COPY."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb

from benchmarks.landing import Usage, usage
from capture.server import Server, serving
from cli.process import Command, dbt_of, environment
from harness import engines
from harness.engines import postgres_server
from harness.project import Project
from live.connector import Connector

TABLE = """
create table orders (
    id bigint primary key, customer int, status text, amount numeric(12,2), note text,
    is_gift boolean, placed_at timestamptz
)
"""
INSERT = """
insert into orders
select n, n % 50000, 'placed', n % 100000 / 100.0, md5(n::text), n % 7 = 0,
    timestamptz '2024-01-01' + n * interval '1.234567 s'
from generate_series({}, {}) as n
"""
# Each transaction makes 100 changes: 50 inserts, 40 updates and 10 deletes.
BACKLOG = f"""
do $$ begin for low in 1..{{}} / 2 by 50 loop
    {INSERT.format("low", "low + 49")};
    update orders set status = 'paid' where id between low and low + 39;
    delete from orders where id between low + 40 and low + 49;
    commit;
end loop; end $$
"""


class Source:
    """A database of its own, with an empty table of orders."""

    def __init__(self, server: Server, name: str, folder: Path) -> None:
        self.server, self.name, self.folder = server, name, folder
        self.variables = environment(PGPASSWORD=server.login["password"])
        server.sql(f"create database {name}")
        self.sql(TABLE)

    def sql(self, statement: str) -> list[Any]:
        return self.server.sql(statement, self.name)

    def arguments(self, landing: str) -> list[str]:
        return ["capture", self.server.dsn(self.name), "--table", "*.orders", "--land", landing]

    def capture(self, landing: str) -> Usage:
        return self.run([sys.executable, "-m", "dbt_ingest", *self.arguments(landing), "--once"])

    def run(self, command: list[str]) -> Usage:
        began = time.monotonic()
        process = subprocess.Popen(command, cwd=self.folder, env=self.variables)
        _, status, used = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{command[0]} failed.")
        return Usage(time.monotonic() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1000)

    def show(self, what: str, measure: Callable[[], Usage]) -> None:
        before = self._server_cpu()
        used = measure()
        print(
            f"| {what} | {used.seconds:.1f} | {used.cpu_seconds:.1f} "
            f"| {self._server_cpu() - before:.1f} | {used.peak_megabytes:.0f} MB |",
            flush=True,
        )

    def check(self, landing: str, count: int) -> None:
        query = "select count(id) from read_parquet(?)"
        found = duckdb.execute(query, [f"{self.folder}/{landing}/*/**/*.parquet"]).fetchall()
        if found != [(count,)]:
            raise SystemExit(f"Of {count:,} rows, {found} landed.")

    def _server_cpu(self) -> float:
        """That of the server's processes which have ended."""
        time.sleep(2)
        pid = self.sql("select split_part(pg_read_file('postmaster.pid'), e'\\n', 1)")[0][0]
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def backlog(source: Source, rows: int) -> None:
    changes = rows // 1000 * 100
    source.sql("create table marks (id serial primary key)")
    source.capture("backlog")
    login = source.server.login | {"dbname": source.name}
    login["hostname"] = login.pop("host")
    properties = {f"database.{name}": str(value) for name, value in login.items()}
    properties["connector.class"] = "io.debezium.connector.postgresql.PostgresConnector"
    properties |= {"plugin.name": "pgoutput", "tombstones.on.delete": "false"}
    debezium = Connector(source.folder / "debezium", properties)
    with debezium.running():
        while not debezium.has_stored_its_place():
            source.sql("insert into marks default values")
            time.sleep(1)
    source.sql(BACKLOG.format(changes))
    source.sql("insert into marks values (-1)")

    def run_debezium() -> Usage:
        """From its first message on, which leaves out the start of its JVM."""
        with debezium.running():
            debezium.wait_until((debezium.folder / "orders.jsonl").exists)
            began, before = time.monotonic(), usage(debezium._process.pid, 0)
            while not any('"id":-1' in message for message in debezium.messages("marks")):
                time.sleep(0.2)
            used = usage(debezium._process.pid, time.monotonic() - began)
        return Usage(used.seconds, used.cpu_seconds - before.cpu_seconds, used.peak_megabytes)

    source.show(f"{changes:,} changes", lambda: source.capture("backlog"))
    source.show("the same, by Debezium", run_debezium)
    source.check("backlog", changes)
    if len(debezium.messages("orders")) != changes:
        raise SystemExit("Debezium did not give each change once.")


def large(source: Source, rows: int) -> None:
    source.capture("transaction")
    source.sql(INSERT.format(1, rows))
    source.show(f"one transaction of {rows:,} rows", lambda: source.capture("transaction"))
    source.check("transaction", rows)
    source.sql("vacuum freeze orders")  # or the first to read would pay for marking the rows
    psql = [str(postgres_server._programs() / "psql"), "-qX", source.server.dsn(source.name)]
    source.show(f"the first copy of {rows:,} rows", lambda: source.capture("copy"))
    source.show("the same, by COPY", lambda: source.run([*psql, "-c", r"\copy orders to plain"]))
    source.check("copy", rows)


def latency(source: Source, rows: int) -> None:
    """Until the build that loads a commit's row has ended, with the default settings."""
    source.sql(INSERT.format(1, rows // 100))
    root = source.folder / "project"
    root.mkdir()
    with engines.load("dbt2").running() as engine:
        project = Project(root, engine.database("latency", root))
    variables = {"PGPASSWORD": source.server.login["password"], **dbt_of(project)}

    def start(*arguments: str) -> Command:
        return Command(arguments, root, root / "log", variables)

    start(*source.arguments("landing"), "--once").ends()
    start("scaffold", "--landed", "landing", "--out", "models").ends()
    running = start(*source.arguments("landing"), "--select", "bronze_public_orders+")
    seconds, cpu_seconds = [], []
    try:
        running.logs("the run succeeded")
        for number in range(1, 10):
            time.sleep(random.uniform(1, 2))
            began, before = time.monotonic(), _cpu_with_children(running.process.pid)
            source.sql(f"update orders set status = 'sent' where id = {number}")
            running.logs("the run succeeded", times=number + 1)
            seconds.append(time.monotonic() - began)
            cpu_seconds.append(_cpu_with_children(running.process.pid) - before)
    finally:
        running.stop()
    if project.sql(f"select count_if(status = 'sent') from {project.schema}.public_orders") != [
        (9,)
    ]:
        raise SystemExit("A change did not reach the table.")
    print(
        f"| from a commit to silver, the median of 9 | {statistics.median(seconds):.1f} "
        f"| {statistics.median(cpu_seconds):.1f} | | |"
    )


def _cpu_with_children(pid: int) -> float:
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parts = {part.__name__: part for part in (backlog, large, latency)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000, help="of the largest table")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    print("| | seconds | CPU seconds | the server's | peak memory |\n| --- " + "| ---: " * 4 + "|")
    for name in arguments.parts:
        with serving() as server, tempfile.TemporaryDirectory() as folder:
            parts[name](Source(server, name, Path(folder)), arguments.rows)


if __name__ == "__main__":
    main()
