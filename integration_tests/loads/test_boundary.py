"""Where many rows share the newest watermark, a load stages them again only if they changed."""

import pytest

from harness import cases
from harness.expectations import verify
from harness.player import Player

pytestmark = pytest.mark.skip_on("spark", reason="slow; test_spark.py takes the same paths")


@pytest.mark.skip_on("ducklake", reason="the same SQL as on DuckDB")
@pytest.mark.parametrize("file", ["cdc_merge", "incremental_load"])
@pytest.mark.slow
@pytest.mark.weekly
def test_the_cases_pass_when_every_boundary_counts_as_large(project, file):
    project.configure({"vars": {"ingest_large_batch": 1}})
    player = Player(project, cases.read(cases.FOLDER / f"{file}.yml"))
    for played in player.play():
        verify(project, played)
    assert player.failures == {}


def test_boundary_rows_are_skipped_only_while_they_are_unchanged(project):
    source = project.create_source("src", "id int, v int, loaded int")
    numbers = project.create_source("numbers", "n int", [(n,) for n in range(200)])
    pairs = f"{numbers} as a cross join {numbers} as b where b.n < 100"
    project.sql(f"insert into {source} select a.n * 100 + b.n + 1, 0, 1 from {pairs}")
    for name, key in [("keyed", "id"), ("keyless", None)]:
        config = {"unique_key": key, "meta": {"watermark": "loaded"}}
        project.model(name, "select * from {src}", materialized="incremental_load", **config)

    def load():
        run = project.run()
        staged_again = any("whole_batch" in statement for statement in run.statements)
        return run["keyed"].message, run["keyless"].message, staged_again

    load()
    assert load() == ("INCREMENTAL +0 ~0 -0", "INCREMENTAL +0 ~0 -0", False)
    project.sql(f"update {source} set v = 1 where id = 7")
    assert load() == ("INCREMENTAL +0 ~1 -0", "INCREMENTAL +1 ~0 -0", True)
    project.append("src", [(7, 2, 2)])
    assert load() == ("INCREMENTAL +0 ~1 -0", "INCREMENTAL +1 ~0 -0", False)
    assert project.rows("keyed", "count(*), sum(v)") == [(20000, 2)]
    assert project.rows("ingest_loads", "max(rows_read), max(rows_superseded)") == [(20001, 20000)]


def test_skipped_boundary_rows_are_still_judged_and_counted(project):
    project.configure({"vars": {"ingest_large_batch": 1}})
    project.create_source("src", "id int, loaded int", [(n, 1) for n in range(10)])
    known = project.create_source("known", "id int", [(n,) for n in range(9)])
    meta = {
        "watermark": "loaded",
        "expect": {"known": f"id in (select id from {project.qualified(known)})"},
        "max_quarantine_ratio": 0.2,
    }
    project.model(
        "m", "select * from {src}", materialized="incremental_load", unique_key="id", meta=meta
    )
    project.run()
    project.append("known", [(9,)])
    assert project.run()["m"].message == "INCREMENTAL +1 ~0 -0"
    project.append("src", [(10, 2)])
    assert project.run()["m"].message == "INCREMENTAL +0 ~0 -0, 1 quarantined"
