"""Models in DuckDB that read a live PostgreSQL server through DuckDB's postgres extension."""

from importlib.resources import files

import duckdb
import pytest
import yaml

from harness import pages
from harness.engines.duckdb import DuckDBDatabase
from harness.project import Project

pytestmark = [
    pytest.mark.only("postgres", reason="it needs the server and DuckDB's extension"),
    pytest.mark.quick_on("postgres"),
]

SECTION = ("engines.md", "Reading PostgreSQL from DuckDB")
ORDERS = "select * from {{ source('erp', 'orders') }}"
WATERMARKS = {
    "by_time": ("at_", "1 hour", '"at_" >= \'2024-01-05 03:00:00\' OR "at_" IS NULL'),
    "by_zoned": ("zoned", "1 hour", '"zoned" >= \'2024-01-05 03:00:00+00\' OR "zoned" IS NULL'),
    "by_day": ("day", "1 day", '"day" >= \'2024-04-09\' OR "day" IS NULL'),
    "by_number": ("id", 5, '"id" >= \'95\' OR "id" IS NULL'),
}


class AttachingDatabase(DuckDBDatabase):
    def __init__(self, folder, server):
        super().__init__("", folder)
        self.server = server
        wheel = files("duckdb_extension_postgres_scanner") / "extensions" / f"v{duckdb.__version__}"
        with duckdb.connect(config=self.config()) as connection:
            connection.install_extension(str(wheel / "postgres_scanner.duckdb_extension"))

    def config(self):
        return super().config() | {"extension_directory": str(self.folder / "extensions")}

    def connection_profile(self):
        login = self.server.login | {"dbname": self.server.name}
        path = " ".join(f"{key}={value}" for key, value in login.items())
        (erp,) = yaml.safe_load(pages.set_aside(*SECTION, "yaml"))["attach"]
        return super().connection_profile() | {"attach": [erp | {"path": path}]}


@pytest.fixture
def warehouse(project, tmp_path):
    """A DuckDB project whose source `erp.orders` is `raw.orders` in the database of `project`."""
    project.sql(
        "create table raw.orders as select i as id, cast(i / 4.0 as numeric(10, 2)) as amount,"
        " nullif(repeat('x', i % 3), 'xx') as note, date '2024-01-01' + i as day,"
        " timestamp '2024-01-01' + i * interval '1 hour' as at_,"
        " timestamptz '2024-01-01Z' + i * interval '1 hour' as zoned"
        " from generate_series(1, 100) as i",
        native=True,
    )
    with Project(tmp_path, AttachingDatabase(tmp_path, project.database)) as warehouse:
        erp = {"name": "erp", "database": "erp", "schema": "raw", "tables": [{"name": "orders"}]}
        warehouse.write("models/sources.yml", {"sources": [erp]})
        yield warehouse


def test_copies_follow_the_server(project, warehouse):
    warehouse.model("replica", ORDERS, materialized="replicate")
    warehouse.model("snapshot", ORDERS, materialized="full_load")
    warehouse.model("filtered", f"{ORDERS} where note <> ''", materialized="replicate")
    for change in [
        "select 1",
        "delete from raw.orders where id < 9; update raw.orders set id = -id",
    ]:
        project.sql(change)
        run = warehouse.run(ok=False)
        assert "Look at `where note <> ''`" in run["filtered"].message
        assert warehouse.rows("replica") == project.rows("raw.orders")
        assert warehouse.rows("snapshot") == project.rows("raw.orders")


def test_watermark_filter_reaches_the_server(project, warehouse, capfd):
    for name, (column, lookback, _) in WATERMARKS.items():
        meta = {"watermark": column, "lookback": lookback}
        warehouse.model(name, ORDERS, materialized="incremental_load", meta=meta)
    warehouse.run()
    project.sql(
        "insert into raw.orders values (101, 1, 'new', '2024-05-01', '2024-05-01', '2024-05-01'),"
        " (null, 2, 'undated', null, null, null)"
    )

    warehouse.sql("set global pg_debug_show_queries = true")
    capfd.readouterr()
    warehouse.run()
    warehouse.sql("set global pg_debug_show_queries = false")
    sent = [line for line in "".join(capfd.readouterr()).splitlines() if '"raw"."orders"' in line]
    assert len(sent) == len(WATERMARKS), sent
    assert pages.set_aside(*SECTION, "sql").strip(". \n").replace("updated_at", "at_") in "".join(
        sent
    )
    for name, (*_, condition) in WATERMARKS.items():
        assert warehouse.rows(name) == project.rows("raw.orders")
        assert any(condition in query for query in sent), (name, sent)


def test_a_numeric_that_would_lose_digits_stops_the_load(project, warehouse):
    project.sql("alter table raw.orders add column exact numeric default 0.1", native=True)
    warehouse.model("replica", ORDERS, materialized="replicate")
    warehouse.model("narrow", ORDERS.replace("*", "id"), materialized="full_load")
    warehouse.run()
    project.sql("update raw.orders set exact = 1234567890.0123456789 where id = 1", native=True)
    run = warehouse.run(ok=False)
    assert 'reads the numeric "exact"' in run["replica"].message
    assert run["narrow"].message.endswith("100 rows (was 100)")
    assert set(warehouse.rows("replica", "exact")) == {(0.1,)}
