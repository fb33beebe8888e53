"""The manual's examples, as they are printed. harness/reader.py says what `page.play` does."""

from datetime import date

import pytest

from feeds import captures
from harness.pages import Page

pytestmark = [
    pytest.mark.only("duckdb", reason="other tests cover each feature on each engine"),
    pytest.mark.slow,
]

ORDERS = "id int, amount decimal(8,2), updated_at timestamp"
CHANGES = "customer_id int, city varchar, lsn int, op varchar, loaded_at timestamp"


def land(project, source, **tables):
    """Creates tables, each from its columns and rows, as those of the source that a page names."""
    for name, (columns, *rows) in tables.items():
        project.create_source(name, columns, rows)
    declared = {"name": source, "schema": "raw", "tables": [{"name": name} for name in tables]}
    project.write("models/_sources.yml", {"sources": [declared]})


def write_orders(project, select="*", watermark="updated_at"):
    sql = f"select {select} from {{{{ source('erp', 'orders') }}}}"
    meta = {"watermark": watermark}
    project.model("orders", sql, materialized="incremental_load", unique_key="id", meta=meta)


def build(project, *models, ok=True):
    return project.run("build", "--select", *models, ok=ok)


def only_test(project):
    nodes = project.run("test", "--select", "orders", ok=None).nodes
    (test,) = [node for name, node in nodes.items() if "-on-run-" not in name]
    return test


@pytest.mark.page("README.md")
def test_readme(project, page):
    rows = [(1, "Bergen", 3, "U"), (1, "Oslo", 1, "I"), (2, None, 4, "D"), (2, "Rome", 2, "I")]
    land(project, "erp", customer_changes=(CHANGES, *[(*row, "2024-01-01") for row in rows]))
    project.model("customers", page.take("dbt_ingest"))
    assert build(project, "customers")["customers"].message.startswith("CDC +1 ")
    assert project.rows("customers", "customer_id, city") == [(1, "Bergen")]


@pytest.mark.page("cdc_merge.md")
def test_cdc_merge(page):
    page.play()


@pytest.mark.page("architecture.md")
def test_a_dialect_in_the_project_is_used(project, page):
    """Given DuckDB's name, the example replaces the package's account of that engine."""
    dialect = page.take("Adding a dialect").replace("myadapter", "duckdb")
    mark = "{% do log('own dialect', true) if execute %}{% do return"
    project.write("macros/dialect.sql", dialect.replace("{% do return", mark))
    land(project, "erp", orders=(ORDERS, (1, 5, "2024-01-01"), (1, 6, "2024-01-02")))
    write_orders(project)
    assert "own dialect" in build(project, "orders").log
    assert project.rows("orders", "id, amount") == [(1, 6)]


@pytest.mark.page("full_load.md")
def test_full_load(project, page):
    page.play("full_load and replicate")
    project.run("run", "-s", "products", "--vars", "{ingest_force: [products]}")
    assert project.rows("products", "id") == [(1,)]

    header, row = ["id", "name", "signup", "ssn"], ["1", "Ada", "2024-01-01 10:00", "secret"]
    page.reader.land("erp.customers", header, [row])
    page.model("replicate", "customers")
    page.run("Versions")
    assert project.rows("products", "id") == [(1,), (2,)]
    build(project, "customers")
    assert project.rows("customers") == [(1, "Ada", date(2024, 1, 1))]


@pytest.mark.page("incremental_load.md")
def test_incremental_load(project, page):
    project.allow_audits()
    page.play("incremental_load")
    config = (project.root / "models/orders.sql").read_text().partition("select")[0]
    project.model("joined", config + page.take("The window"))
    project.sql("alter table raw.orders add column customer_id int default 7")
    page.reader.land("erp.customers", ["id", "country"], [["7", "NO"]])
    build(project, "joined")
    assert project.rows("joined", "id, country") == [(1, "NO"), (2, "NO"), (3, "NO")]


@pytest.mark.page("runbook.md")
def test_runbook(project, page):
    page.reader.land("erp.orders", ["id", "updated_at"], [["1", "2024-03-01"]])
    write_orders(project)
    build(project, "orders")
    page.play("Backfill", "Rewind")
    assert project.rows("orders", "id") == [(1,), (2,), (3,)]
    project.sql("delete from raw.orders where id = 2")
    page.play("Force")
    assert project.rows("orders", "id") == [(1,), (3,)]
    project.sql("drop table analytics._ingest_ledger; delete from raw.orders where id = 1")
    page.play("Lost state")
    assert project.rows("orders", "id") == [(1,), (3,)]


@pytest.mark.page("migrating.md")
def test_migrating(project, page):
    rows = [["1", "2024-01-01"], ["2", "2024-01-05"]]
    page.reader.land("erp.orders", ["id", "day"], rows)
    newer = "{% if is_incremental() %} where day > (select max(day) from {{ this }}) {% endif %}"
    sql = "select * from {{ source('erp', 'orders') }}" + newer
    project.model("orders", sql, materialized="incremental", unique_key="id")
    build(project, "orders")
    project.append("orders", [(3, "2024-01-02")])
    build(project, "orders")
    assert project.rows("orders", "id") == [(1,), (2,)]
    page.play()


@pytest.mark.page("schema_changes.md")
def test_schema_changes(project, page):
    write_orders(project, watermark="version")
    page.play()
    (project.root / "models/orders.sql").unlink()
    check_two_versions_load_side_by_side(project)


def check_two_versions_load_side_by_side(project):
    land(project, "erp", cents=("id int, cents int, updated_at date", (1, 1275, "2024-01-05")))
    config = {"materialized": "incremental_load", "meta": {"watermark": "updated_at"}}
    model = {"name": "orders", "config": config, "versions": [{"v": 1}, {"v": 2}]}
    project.write("models/orders.yml", {"models": [model]})
    source, amount = "{{ source('erp', 'cents') }}", "cast(cents * 0.01 as decimal(12,2))"
    project.model("orders_v1", f"select * from {source}")
    project.model("orders_v2", f"select id, updated_at, {amount} as amount from {source}")
    build(project, "orders.v1")
    project.append("cents", [(2, 50, "2024-01-01"), (3, 100, "2024-01-06")])
    build(project, "orders", "ingest_readiness")
    assert project.rows("orders_v1", "id, cents") == [(1, 1275), (3, 100)]
    assert project.rows("orders_v2", "id, amount") == [(1, 12.75), (2, 0.5), (3, 1)]
    marks = set(project.rows("ingest_readiness", "dataset, load_id, row_count"))
    assert marks >= {("orders.v1", 2, 2), ("orders.v2", 1, 3)}


@pytest.mark.page("compact.md")
def test_compact(project, page):
    land(project, "erp", orders=(ORDERS,))
    project.sql("insert into raw.orders select 4000 - range, 1, '2024-01-01' from range(4000)")
    write_orders(project)
    build(project, "orders")
    for schema in ("raw", "analytics"):
        project.sql(f"delete from {schema}.orders where id % 2 = 0")
    page.play()
    assert project.sql("select * from analytics.orders") == project.rows("raw.orders")


@pytest.mark.page("file_load.md")
def test_file_load(page):
    page.play()


def test_feeds(project):
    """test_feed_recipes.py runs the rest of the page, on every engine."""
    Page("feeds.md", project).play("Feed readers")


@pytest.mark.page("debezium.md")
def test_debezium(project, page):
    page.play("Debezium")
    sql = (project.root / "models/orders.sql").read_text()
    project.model("named", sql.replace("keep=", f"{page.take('Snapshots')}, keep="))
    project.sql("delete from raw.orders")
    project.append("orders", [(message, "2024-01-01") for message in captures.messages("orders")])
    build(project, "named")
    truth = captures.truth("orders", {"id": "bigint", "amount": "numeric"})
    assert project.rows("named", "id, amount") == truth


@pytest.mark.page("quality.md")
def test_quality(project, page):
    page.play("Data quality")
    project.write("models/orders.yml", page.take("Quarantine", "yaml"))
    assert only_test(project).status == "fail"
    model = project.root / "models/orders.sql"
    model.write_text(model.read_text().replace("amount > 0", "amount >= 0"))
    page.run("Quarantine")
    assert project.rows("orders", "id, amount") == [(1, 0)]
    assert project.rows("orders__quarantine", "id") == [(2,)]

    sql = "select unnest([1, 1, null, null]) as id"
    project.model("products", sql, materialized="full_load", meta={"test_before_publish": True})
    column = {"name": "id", "data_tests": ["not_null", "unique"]}
    project.write("models/products.yml", {"models": [{"name": "products", "columns": [column]}]})
    error = page.take("Testing before publishing").strip()
    assert error in build(project, "products", ok=False)["products"].message
    assert "products" not in project.relations()

    page.reader.land("erp.orders", ["id", "amount", "day"], [["2", "20.01", "2024-01-02"]])
    project.sql("drop table analytics.orders; drop table analytics.orders__quarantine")
    sql = "select * from {{ source('erp', 'orders') }}"
    project.model("orders", sql, materialized="full_load", unique_key="id")
    project.run("run", "--select", "orders")
    page.play("Reconciliation")
    assert only_test(project).failures == 2


@pytest.mark.page("readiness.md")
def test_readiness(project, page):
    project.configure({"vars": {"day": "2024-03-01"}})
    (project.root / "exports/orders").mkdir(parents=True)
    write_orders(project, f"{page.take('A `_SUCCESS` file')} *")
    project.model("marked", page.take("Marking by hand") + "select 1 as n")
    page.play("Readiness", "Marking by hand")
    assert (project.root / "exports/orders/_SUCCESS").exists()
    marks = "dataset, partition_key, row_count, complete_through::varchar"
    assert project.rows("ingest_readiness", f"is_ready, {marks}") == [
        (True, "erp.orders", "2024-03-01", 5120, None),
        (True, "marked", None, 1, "2024-03-01 00:00:00"),
        (True, "orders", None, 3, "2024-03-02 00:05:00"),
    ]


@pytest.mark.page("layers.md")
def test_layers(page):
    page.play()


@pytest.mark.page("retention.md")
def test_retention(project, page):
    land(project, "erp", payments=("id int, paid_at date", (1, "2020-01-01"), (2, None)))
    project.sql("insert into raw.payments values (3, current_date - 80)")
    page.model("Retention", "payments")
    build(project, "payments")
    assert project.rows("payments", "id") == [(2,), (3,)]
