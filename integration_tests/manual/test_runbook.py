"""The runbook's incidents one after another on one model, and the CI recipe."""

import json

import pytest

from harness import pages
from harness.operations import operate
from harness.project import source_call
from harness.reader import cells

pytestmark = [
    pytest.mark.only("duckdb", "postgres", reason="one engine covers each dbt version"),
    pytest.mark.slow,
]

COLUMNS = "id int, amount int, updated_at timestamp"


def write_orders(project, columns="id, amount, updated_at", rule="amount > 0"):
    meta = {"watermark": "updated_at", "expect": {"allowed": rule}}
    sql = f"select {columns} from {source_call('orders')}"
    project.model("orders", sql, materialized="incremental_load", unique_key="id", meta=meta)


def test_the_runbook_recovers_from_each_incident(project):
    def load(*args, ok=True, **variables):
        return project.run("run", "-s", "orders", *args, "--vars", json.dumps(variables), ok=ok)

    rows = [(1, 10, "2024-02-10"), (2, -5, "2024-02-11"), (3, 30, "2024-03-01")]
    orders = project.create_source("orders", COLUMNS, rows)
    products = project.create_source("products", "name varchar", [("kettle",)])
    write_orders(project)
    project.model("products", f"select * from {source_call('products')}", materialized="full_load")
    project.run("run", "-s", "orders", "products")
    project.sql(f"update {products} set name = '???'")
    project.append("orders", [(4, 40, "2024-01-20")])
    project.run("run", "-s", "orders", "products")
    assert "2024-03-01" in operate(project, "status").log

    assert (
        "id=4" in operate(project, "reconcile", model="orders", source="raw.orders", ok=False).log
    )
    load(ingest_backfill={"from": "2024-01-01", "to": "2024-02-01"})
    assert project.rows("orders", "id") == [(1,), (3,), (4,)]

    assert project.rows("orders__quarantine", "_ingest_cause") == [("allowed",)]
    write_orders(project, rule="amount <> 0")
    load(ingest_replay=["orders"])
    assert project.rows("orders", "amount") == [(-5,), (10,), (30,), (40,)]
    assert project.rows("orders__quarantine") == []

    operate(project, "rollback", model="products")
    assert project.rows("products") == [("kettle",)]

    write_orders(project, "*, id * 2 as code", "true")
    operate(project, "rewind", model="orders", to="2024-01-01")
    load()
    assert project.rows("orders", "code") == [(2,), (4,), (6,), (8,)]
    write_orders(project, "*, 'c' || id as code", "true")
    project.sql(f"delete from {orders} where id = 4")
    assert "would lose 1 row" in load("--full-refresh", ok=False).log
    load("--full-refresh", ingest_force=["orders"])
    assert project.rows("orders", "code") == [("c1",), ("c2",), ("c3",)]

    project.sql(f"drop table {project.relation('_ingest_ledger')}")
    project.sql(f"delete from {orders} where id = 1")
    project.append("orders", [(5, 50, "2024-01-01")])
    load("products", "package:dbt_ingest")
    assert project.rows("orders", "id") == [(1,), (2,), (3,), (5,)]
    ready = project.rows("ingest_readiness", "dataset, is_ready")
    assert ready == [("orders", True), ("products", True)]


@pytest.mark.page("ci.md")
def test_ci_builds_a_change_and_leaves_production_alone(project, page):
    source = project.create_source("orders", COLUMNS, [(1, 10, "2024-01-01")])
    write_orders(project)
    project.model("rates", "select 1 as rate", materialized="full_load")
    hook = "{{ dbt_ingest.require_ready(ref('rates')) }}"
    project.model("report", "select count(*) as n from {{ ref('orders') }}", pre_hook=hook)
    artifacts = ["--write-json", "--target-path", "prod-artifacts"]
    project.run("run", "-s", "orders", "rates", "report", *artifacts)
    ledger = project.rows("_ingest_ledger")

    project.sql(f"delete from {source}")
    project.append("orders", [(2, 20, "2024-01-02")])
    write_orders(project, "*, 'EUR' as currency")
    for heading, suffix, count in [("Quick check", "quick", 0), ("Rehearsal", "full", 2)]:
        schema = f"{project.schema}_{suffix}"
        project.set_profile(extra={"schema": schema})
        page.run(heading)
        assert len(project.rows(f"{schema}.orders", "currency")) == count
        assert project.rows(f"{schema}.report") == [(count,)]
        assert "rates" not in project.relations(schema)
    production, rehearsed = pages.data("ci.md")
    page.reader.compare("orders", *cells(production.code))
    page.reader.compare(f"{schema}.orders", *cells(rehearsed.code))
    assert project.rows("_ingest_ledger") == ledger
