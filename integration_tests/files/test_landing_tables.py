"""What stands in for file_load on an engine that reads no files."""

import pytest

from harness import pages
from harness.project import source_call

WAREHOUSES = ("postgres", "snowflake", "bigquery", "trino")
pytestmark = pytest.mark.quick_on("postgres", "snowflake")


def hold(project, table, rows):
    project.sql(f"delete from {project.source(table)} where true")
    project.append(table, rows)


def test_a_landing_table_keeps_the_newest_delivery_of_each_file(project):
    columns = "id int, amount int, file_name varchar, modified_at timestamp, copied_at timestamp"
    first = [(1, 10, "a.csv"), (2, 20, "a.csv"), (3, 30, "b.csv")]
    times = ("2024-01-01 08:00:00", "2024-01-01 09:00:00")
    project.create_source("orders", columns, [(*row, *times) for row in first])
    recipe = pages.set_aside("file_load.md", "On a warehouse", "sql")
    project.model("m", recipe.replace("'landing'", "'raw'"))
    project.run("run", "--select", "m")

    # The table is purged, one file is corrected twice, and an old one is copied late.
    later = [
        (1, 11, "a.csv", "2024-01-02 07:00:00", "2024-01-02 08:00:00"),
        (1, 12, "a.csv", "2024-01-02 08:30:00", "2024-01-02 09:00:00"),
        (4, 40, "c.csv", "2023-12-01 08:00:00", "2024-01-02 09:00:00"),
    ]
    hold(project, "orders", later)
    project.run("run", "--select", "m")
    assert project.rows("m", "id, amount") == [(1, 12), (3, 30), (4, 40)]


def test_an_external_table_replaces_the_files_that_changed(project):
    first = [(1, 5, "a.csv", "2024-01-01 08:00:00"), (2, 6, "b.csv", "2024-01-01 09:00:00")]
    project.create_source("prices", "sku int, price int, file_name varchar, seen timestamp", first)
    meta = {"watermark": "seen", "lookback": "1 day", "replace_by": "file_name"}
    select = f"select * from {source_call('prices')}"
    project.model("m", select, materialized="incremental_load", meta=meta)
    project.run("run", "--select", "m")

    # One file is written anew, one is archived, and one shows late.
    later = [(1, 7, "a.csv", "2024-01-02 08:00:00"), (3, 8, "c.csv", "2024-01-01 06:00:00")]
    hold(project, "prices", later)
    project.run("run", "--select", "m")
    assert project.rows("m", "sku, price") == [(1, 7), (2, 6), (3, 8)]


@pytest.mark.only(*WAREHOUSES, reason="the other engines read files")
def test_file_load_is_refused_and_points_to_the_recipes(project):
    sql = "select * from {{ dbt_ingest.new_files('landing/*.csv') }} as files"
    project.model("m", sql, materialized="file_load")
    message = project.run("run", "--select", "m", ok=False)["m"].message
    assert "m: file_load needs an engine that lists and reads files" in message
    assert "docs/file_load.md" in message
    assert not [name for name in project.relations() if name.startswith("m")]
