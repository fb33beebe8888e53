"""Feeds and followers under compact, and under dbt's other ways of running."""

import pytest

from harness import trio
from harness.operations import operate

pytestmark = [pytest.mark.slow, pytest.mark.weekly]

SUMS = "select v, count(*) as n from {{ ref('m') }} group by v"


def write_follower(project, name="sums", **config):
    meta = {"follows": {"m": "v"}}
    project.model(name, SUMS, materialized="derived_load", meta=meta, **config)


@pytest.fixture
def built(project):
    project.create_source("src", trio.COLUMNS)
    trio.add(project, 1)
    project.model("m", "select * from {src}", **trio.config("cdc", meta={"change_feed": True}))
    write_follower(project)
    return project


def load(project, *names, add=(), args=()):
    trio.add(project, *add)
    return project.run("run", "--select", *names, *args)


@pytest.mark.quick_on("postgres")
def test_compact_prunes_the_feed_but_not_past_a_follower(built):
    def feed():
        return built.rows("m__changes", "_load_id, _ingest_change")

    write_follower(built, "unknown")
    load(built, "m", "sums", "unknown")
    load(built, "m", "sums", add=[2])
    load(built, "m", add=[3])
    whole = feed()
    (built.root / "models/unknown.sql").unlink()
    operate(built, "compact", model="m")
    assert feed() == whole == [(1, "reset"), (2, "insert"), (3, "insert")]

    log = operate(built, "compact", model="m", feed_retention="0 seconds").log
    assert "removed 1 old row" in log
    assert "keeps 1 old row for sums" in log
    assert feed() == [(2, "reset"), (3, "insert")]

    write_follower(built, "unknown")
    run = load(built, "sums", "unknown")
    assert run["sums"].message == "DERIVED +1 ~0 -0"
    assert run["unknown"].message == "DERIVED +3 ~0 -0 (refresh)"
    assert built.rows("sums") == built.rows("unknown") == [("v1", 1), ("v2", 1), ("v3", 1)]


@pytest.mark.only("duckdb", reason="it is dbt that differs")
def test_trial_runs_and_deferral_leave_a_follower_right(built):
    built.model("feed", "select * from {{ dbt_ingest.changes(ref('m')) }} as changes")
    load(built, "m", "sums", "feed", args=["--empty"])
    load(built, "m", "sums", args=["--write-json"])
    load(built, "m", add=[2])
    assert load(built, "sums", args=["--empty"])["sums"].message == "DERIVED unchanged (--empty)"
    assert built.rows("sums") == [("v1", 1)]

    # Only the follower is built in another schema, on the parent where it is.
    (built.root / "target").rename(built.root / "production")
    built.configure({"models": {"test_project": {"+schema": "dev"}}})
    defer = ["--defer", "--state", str(built.root / "production")]
    load(built, "sums", args=defer)
    built.configure({"models": {}})
    assert load(built, "m", "sums", add=[3])["sums"].message == "DERIVED +2 ~0 -0"
    built.configure({"models": {"test_project": {"+schema": "dev"}}})
    assert load(built, "sums", args=defer)["sums"].message == "DERIVED +1 ~0 -0"
    assert built.rows(f"{built.schema}_dev.sums") == built.rows("sums")


@pytest.mark.only("duckdb", "postgres", reason="the engines that enforce a primary key")
def test_a_follower_with_a_contract_behind_an_ephemeral_model(built):
    built.model("staged", "select * from {{ ref('m') }} -- as it is", materialized="ephemeral")
    meta = {"follows": {"m": "v"}, "change_feed": True}
    sql = SUMS.replace("'m'", "'staged'")
    built.model("sums", sql, materialized="derived_load", unique_key="v", meta=meta)
    key = {"name": "v", "data_type": "text", "constraints": [{"type": "primary_key"}]}
    columns = [key, {"name": "n", "data_type": "bigint"}]
    described = {"name": "sums", "config": {"contract": {"enforced": True}}, "columns": columns}
    built.write("models/sums.yml", {"models": [described]})
    load(built, "m", "sums")
    built.append("src", [(2, "v1", 2, "I")])
    assert load(built, "m", "sums")["sums"].message == "DERIVED +1 ~0 -1"
    assert built.rows("sums__changes", "_ingest_change, n") == [
        ("reset", None),
        ("update_postimage", 2),
        ("update_preimage", 1),
    ]
    assert "derived_load" in operate(built, "status", model="sums").log
