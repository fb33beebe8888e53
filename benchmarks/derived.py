"""Times derived_load beside dbt's table, and a parent's load with a change feed and without."""

import argparse
import os
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness import engines
from harness.project import Project, source_call

CHANGES = 1000
SELECTS = {
    "sum": "select customer_id, count(*) as n, sum(amount) as amount from {orders} group by 1",
    "join": (
        "select o.id, o.customer_id, o.amount, o.note, c.name, c.city from {orders} as o"
        " inner join {customers} as c on o.customer_id = c.customer_id"
    ),
}
FOLLOWS = {
    "sum": {"orders": "customer_id"},
    "join": {"orders": "id", "customers": "customer_id"},
}
TOTALS = "count(*), sum(amount), sum(cast(customer_id as int) * amount)"
SPEEDUPS = {("duckdb", "join"): 5, ("postgres", "join"): 4, ("postgres", "sum"): 4}
FEED_COST = 1.2


class Orders:
    """Orders of a hundredth as many customers.

    dbt runs in this process and keeps its compiled macros, so each timed model is a second one.
    """

    def __init__(self, project: Project, rows: int, text_keys: bool) -> None:
        self.project, self.rows, self.batches = project, rows, 0
        key, customer = ("text", "text") if text_keys else ("bigint", "int")
        columns = (
            f"id {key}, customer_id {customer}, amount decimal(12, 2), note text,"
            " seq bigint, op text"
        )
        self.source = project.create_source("orders", columns)
        project.create_source("customers", f"customer_id {customer}, name text, city text")
        people = f"n, 'name ' || n, 'city ' || n % 500 from generate_series(0, {rows // 100 - 1})"
        project.sql(f"insert into raw.customers select {people} as s (n)", native=True)
        self.land("n", "'I'", rows)
        self.write_parents(feed=False)
        self.run("orders", "customers")

    def land(self, key: str, op: str, count: int) -> None:
        """Replaces the source's events. Each batch gives an order another customer."""
        seq = f"(n + {self.batches * self.rows})"
        customer = f"(n * 7919 + {self.batches}) % {self.rows // 100}"
        values = f"{key}, {customer}, {seq} % 9973 * 0.01, 'note ' || {seq}, {seq}, {op}"
        numbers = f"generate_series(cast(0 as bigint), {count - 1}) as s (n)"
        self.project.sql(f"truncate {self.source}", native=True)
        self.project.sql(f"insert into {self.source} select {values} from {numbers}", native=True)
        self.batches += 1

    def change(self) -> None:
        """Scattered over the whole table. A tenth are deletes."""
        key = f"n * {self.rows // CHANGES} + {self.batches}"
        self.land(key, "case when n % 10 = 0 then 'D' else 'U' end", CHANGES)

    def write(self, name: str, sql: str, *indexed: str, **config: Any) -> None:
        if self.project.target == "postgres":
            config["indexes"] = [{"columns": [column]} for column in indexed]
        else:
            config["post_hook"] = {"sql": "checkpoint", "transaction": False}
        self.project.model(name, sql, **config)

    def write_parents(self, feed: bool) -> None:
        meta = {"sequence_by": "seq", "operation": "op", "watermark": "seq", "change_feed": feed}
        orders, customers = (f"select * from {source_call(n)}" for n in ("orders", "customers"))
        merged = {"materialized": "cdc_merge", "unique_key": "id", "meta": meta}
        self.write("orders", orders, "id", "customer_id", **merged)
        whole = {"materialized": "full_load", "meta": {"change_feed": feed}}
        self.write("customers", customers, "customer_id", **whole)

    def write_followers(self) -> None:
        """The table gets no indexes, as it needs none to be built."""
        for name, select in SELECTS.items():
            sql = select.format(orders="{{ ref('orders') }}", customers="{{ ref('customers') }}")
            derived = {"materialized": "derived_load", "meta": {"follows": FOLLOWS[name]}}
            self.write(f"{name}_derived", sql, *FOLLOWS[name].values(), **derived)
            self.write(f"{name}_table", sql, materialized="table")

    def run(self, *names: str) -> dict[str, float]:
        results = self.project.run("run", "--threads", "1", "--select", *names).result
        return {each.node.name: each.execution_time for each in results if each.node.name in names}

    def medians(self, repeats: int, *names: str) -> dict[str, float]:
        seconds = defaultdict(list)
        for _ in range(repeats):
            self.change()
            for name, taken in self.run(*names).items():
                seconds[name].append(taken)
        return {name: statistics.median(taken) for name, taken in seconds.items()}


def measure(project: Project, rows: int, repeats: int, text_keys: bool) -> None:
    target = project.target
    if target == "duckdb":
        # The harness gives it one thread.
        project.sql(f"set global threads = {os.cpu_count()}", native=True)
    else:
        # With the default of 4 MB, the whole sum can be very slow, which would flatter ours.
        project.sql("alter database bench set work_mem = '64MB'", native=True)
    orders = Orders(project, rows, text_keys)
    derived, tables = ([f"{name}_{kind}" for name in SELECTS] for kind in ("derived", "table"))
    if target == "postgres":
        project.sql("vacuum analyze", native=True)
    orders.medians(1, "orders")
    plain = orders.medians(2 * repeats - 1, "orders")["orders"]
    orders.write_parents(feed=True)
    orders.run("orders", "customers")
    orders.medians(1, "orders")
    fed = orders.medians(2 * repeats - 1, "orders")["orders"]

    orders.write_followers()
    orders.run(*derived)
    if target == "postgres":
        # Autovacuum would get there soon, but at a moment of its own choosing.
        project.sql("vacuum analyze", native=True)
    orders.medians(1, "orders", *derived)
    seconds = orders.medians(repeats, "orders", *derived, *tables)

    print("| workload | beside, s | ours, s | ratio | target | |\n" + "| --- " * 6 + "|")
    for name in SELECTS:
        if project.rows(f"{name}_derived", TOTALS) != project.rows(f"{name}_table", TOTALS):
            raise SystemExit(f"the derived {name} differs from the table.")
        theirs, ours = seconds[f"{name}_table"], seconds[f"{name}_derived"]
        goal = SPEEDUPS.get((target, name))
        verdict = f"{goal} | {_verdict(theirs / ours >= goal)}" if goal else " |"
        print(f"| {name}, speed-up | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f} | {verdict} |")
    verdict = f"{FEED_COST} | {_verdict(fed / plain <= FEED_COST)}"
    print(f"| parent with a feed, cost | {plain:.2f} | {fed:.2f} | {fed / plain:.2f} | {verdict} |")


def _verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=["duckdb", "postgres"])
    parser.add_argument("--rows", type=int, default=10_000_000, help="100,000 or more")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--text-keys", action="store_true", help="keep the keys as text")
    options = parser.parse_args()
    if options.rows < 100 * CHANGES:
        parser.error("--rows must be 100,000 or more.")
    with (
        engines.load(options.target).running() as engine,
        tempfile.TemporaryDirectory(prefix="dbt-ingest-bench-") as folder,
        Project(Path(folder), engine.database("bench", Path(folder))) as project,
    ):
        measure(project, options.rows, options.repeats, options.text_keys)


if __name__ == "__main__":
    main()
