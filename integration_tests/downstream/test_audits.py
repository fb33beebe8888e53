"""When a derived_load is audited, and what `status` says of one that differed."""

import json

import pytest

pytestmark = pytest.mark.only("duckdb", reason="cases/derived_audits.yml covers each engine")

SUMS = "select lower(region) as region, sum(amount) as amount from {{ ref('m') }} group by 1"


def problems(project) -> list[tuple[str, str]]:
    arguments = "{problems: true, format: json}"
    log = project.run("run-operation", "dbt_ingest.status", "--args", arguments).log
    (reports,) = [json.loads(line) for line in log.splitlines() if line.startswith(("[{", "[]"))]
    return [(each["dataset"], problem["kind"]) for each in reports for problem in each["problems"]]


def test_a_large_source_waits_for_its_audit_and_status_reports_the_difference(project):
    def follow(route, **meta):
        meta |= {"follows": {"m": route}}
        project.model("sums", SUMS, materialized="derived_load", meta=meta)
        project.run("run", "--select", "m", "sums")
        return project.rows("sums")

    project.allow_audits()
    project.configure({"vars": {"ingest_small_source": 1}})
    project.create_source("src", "id int, region varchar, amount int", [(1, "N", 10), (2, "N", 1)])
    meta = {"watermark": "id", "change_feed": True}
    project.model("m", "select * from {src}", materialized="incremental_load", meta=meta)
    follow("region")
    project.append("src", [(3, "N", 1)])
    assert follow("region") == [("n", 11)]
    assert follow("region", audit_every="0 seconds") == [("n", 12)]
    project.append("src", [(4, "N", 1)])
    assert follow("region") == [("n", 13)]
    assert problems(project) == [("sums", "misconfigured")]
    follow({"region": "lower(region)"})
    assert problems(project) == []
