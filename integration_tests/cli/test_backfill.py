import pytest

from dbt_ingest.backfilling.chunks import cut
from dbt_ingest.backfilling.resume import remaining, trigger_id
from dbt_ingest.errors import Mistake

RANGE = ("--from", "2024-01-01", "--to", "2024-01-02 12:00", "--step", "1 day")


@pytest.mark.quick_on("dbt2")
@pytest.mark.weekly
def test_an_interrupted_backfill_resumes_from_the_ledger(project, start_on):
    rows = [(day, f"2024-01-0{day} 08:00:00+00") for day in range(1, 5)]
    project.create_source("src", "id int, seen timestamptz", rows)
    settings = {"watermark": "seen"}
    project.model("orders", "select * from {src}", materialized="incremental_load", meta=settings)
    project.model("orders/neighbour", "select 1 as id")

    first = start_on("backfill", "orders", *RANGE)
    result = "1 row" if project.dbt_version == 2 else r".*\+1"
    first.logs(rf"1/2 \[2024-01-01, 2024-01-02\) {result}")
    assert first.stop(143).err.endswith("dbt-ingest: Stopped by SIGTERM.\n")
    assert "the ledger shows 1 of 2" in start_on("backfill", "orders", *RANGE).ends().err

    assert project.rows("orders", "id") == [(1,), (2,)]
    assert "neighbour" not in project.relations()
    ledger = project.relation("_ingest_ledger")
    assert project.sql(
        f"select substr(window_to, 1, 13) from {ledger} where status = 'committed' order by 1"
    ) == [("2024-01-02 00",), ("2024-01-02 12",)]


@pytest.mark.weekly
def test_only_a_restart_reads_a_loaded_range_again(project, start_on):
    source = project.create_source("src", "id int, v varchar", [(1, "wrong")])
    config = {"unique_key": "id", "meta": {"watermark": "id"}}
    project.model("m", "select * from {src}", materialized="incremental_load", **config)
    command = ("backfill", "m", "--from", "0", "--to", "5", "--step", "5")
    start_on(*command).ends()
    project.sql(f"update {source} set v = 'corrected'")

    assert "loaded already" in start_on(*command).ends().out
    assert project.rows("m") == [(1, "wrong")]
    start_on(*command, "--restart").ends()
    assert project.rows("m") == [(1, "corrected")]


@pytest.mark.parametrize(
    ("start", "end", "step", "edges"),
    [
        ("2024-01-31", "2024-04-01", "1 month", "2024-01-31|2024-02-29|2024-03-31|2024-04-01"),
        ("2024-01-01", "2024-01-02", "18h", "2024-01-01|2024-01-01 18:00:00|2024-01-02"),
        ("2024-01-01T02:00+02:00", "2024-01-01T01:00Z", "1w", "2024-01-01|2024-01-01T01:00:00"),
        ("2024-01-01 01:00 UTC", "2024-01-02", "99999y", "2024-01-01 01:00:00|2024-01-02"),
        ("-5", "12", "10", "-5|5|12"),
        ("0", "0.3", "0.1", "0.0|0.1|0.2|0.3"),
        (str(2**63 - 3), str(2**63 - 1), "1", f"{2**63 - 3}|{2**63 - 2}|{2**63 - 1}"),
    ],
)
def test_chunks_meet_and_cover_the_range(start, end, step, edges):
    chunks, edges = cut(start, end, step), edges.split("|")
    assert [chunk.start for chunk in chunks] == edges[:-1]
    assert [chunk.end for chunk in chunks] == edges[1:]


@pytest.mark.parametrize(
    ("start", "end", "step", "message"),
    [
        ("2024-02-30", "2024-03-05", "1d", "--from is"),
        ("1", "2024-03-05", "1d", "two times or numbers"),
        ("5", "5", "1", "must be after"),
        ("1", "5", "0", "positive number"),
        ("1", "5", "1d", "positive number"),
        ("2024-01-01", "2024-03-05", "7", "Give a time"),
        ("2024-01-01", "2024-03-05", "0 days", "Give a time"),
        ("2024-01-01", "2024-03-05", "1.5 months", "Give a time"),
        ("2024-01-01", "2024-03-05", "1s", "longer step"),
    ],
)
def test_a_bad_range(start, end, step, message):
    with pytest.raises(Mistake, match=message):
        cut(start, end, step)


def load(start, end, trigger=None):
    return {"window_from": start, "window_to": end, "trigger_id": trigger}


def starts(chunks, *loads):
    return [chunk.start for chunk in remaining(chunks, loads)]


def test_a_chunk_is_done_only_if_loads_cover_all_of_it():
    loads = [load("0", "4"), load("4", "15"), load("16", "30"), load("a", "b"), load(None, None)]
    assert starts(cut("0", "40", "10"), *loads) == ["10", "30"]
    times = load("2024-01-01 00:00:00+00:00", "2024-01-02 00:00:00")
    assert starts(cut("2024-01-01", "2024-01-03", "1d"), times, *loads) == ["2024-01-02"]


def test_an_interrupted_restart_does_not_count_the_earlier_pass():
    again = cut("10", "40", "10")
    loads = [load("0", "50"), load("10", "20", trigger_id(again, first=True))]
    assert starts(cut("0", "50", "10"), *loads) == ["20", "30"]
