"""The ledger is open to the schema's readers, and PostgreSQL's errors quote values."""

import pytest

from harness import trio

pytestmark = pytest.mark.only("postgres")


def test_the_ledger_keeps_no_error_of_a_model_that_hides_rows(project):
    project.create_source("src", trio.COLUMNS, [(1, "1", 1, "I")])
    sql = "select id, cast(v as int) as v, n, op from {src}"
    for name in ("hidden", "plain"):
        project.model(name, sql, **trio.config("cdc"))
    project.model("whole", sql, materialized="full_load")
    project.run()
    for table in ("hidden", "whole__v1"):
        project.sql(f"alter table analytics.{table} enable row level security", native=True)
    project.append("src", [(2, "secret", 2, "I")])
    assert "secret" in project.run(ok=False)["hidden"].message
    failures = project.sql(
        "select dataset, message like '%secret%' from analytics.ingest_loads"
        " where status = 'failed' order by 1"
    )
    assert failures == [("hidden", False), ("plain", True), ("whole", False)]
