"""Random batches are replaced, rows expire and loads fail. Each child then equals a rebuild."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import pytest

from downstream.test_faults import failing
from harness import injector

pytestmark = [
    pytest.mark.faults,
    pytest.mark.slow,
    pytest.mark.only("duckdb", "warehouse", "postgres", reason="it takes many loads"),
]

COLUMNS = "id int, amount int, at_ timestamp, seq int, op varchar, batch int, loaded int"
NOW = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
_ROWS = {"materialized": "incremental_load", "meta": {"watermark": "loaded"}}
_EVENTS = {"sequence_by": "seq", "operation": "op", "watermark": "loaded"}
_MERGE = {"materialized": "cdc_merge", "unique_key": "id"}
KINDS = {
    "keyless": _ROWS,
    "keyed": _ROWS | {"unique_key": "id", "meta": {"watermark": "seq", "deleted_when": "op = 'D'"}},
    "latest": _MERGE | {"meta": _EVENTS},
    "history": _MERGE | {"meta": _EVENTS | {"scd_type": 2}},
    "patched": _MERGE | {"meta": _EVENTS | {"ignore_null_updates": ["amount"]}},
}


class Event(NamedTuple):
    id: int
    amount: int
    at_: datetime
    seq: int
    op: str
    batch: int
    loaded: int


def rebuilt(kind: str, events: list[Event], days: int) -> Counter:
    if kind == "history":
        events = [event for event in events if event.op != "D"]
    elif kind != "keyless":
        last = {event.id: event for event in sorted(events, key=lambda event: event.seq)}
        events = [event for event in last.values() if event.op != "D"]
    return Counter((e.id, e.amount, e.seq) for e in events if e.at_ > NOW - timedelta(days=days))


def pytest_generate_tests(metafunc):
    metafunc.parametrize("history", range(metafunc.config.getoption("histories") or 1))


@pytest.mark.sampled(transactions=False)
def test_children_equal_a_rebuild(new_project, transactions, request, history):
    rng = random.Random(str((request.config.getoption("seed"), history)))
    with new_project(disable_transactions=not transactions) as project:
        project.create_source("src", COLUMNS)
        lenient = {"max_shrink": 1, "allow_empty": True}
        meta = {"watermark": "loaded", "replace_by": "batch"} | lenient
        project.model("bronze", "select * from {src}", materialized="incremental_load", meta=meta)
        names, events, seq = ["bronze", *KINDS], [], 0
        for step, days in enumerate([50, 40, 30, 20]):
            # Every other load replaces a batch.
            batch = rng.randrange(step) if step % 2 else step
            kept = [event for event in events if event.batch != batch or rng.random() < 0.5]
            events = [
                e._replace(amount=e.amount + 100, loaded=step) if e.batch == batch else e
                for e in kept
            ]
            for _ in range(3 if step else 8):
                seq += 1
                at_ = NOW - timedelta(days=rng.choice([1, 1, 25, 35, 45, 55]))
                events.append(
                    Event(rng.randint(1, 6), seq, at_, seq, rng.choice("IUUUD"), batch, step)
                )
            project.sql(f"delete from {project.source('src')}")
            project.append("src", [event._replace(at_=str(event.at_)) for event in events])
            retain = {"column": "at_", "for": f"{days} days"}
            for name, config in KINDS.items():
                meta = config["meta"] | lenient | {"detect_deletes": True, "retain": retain}
                meta |= {"change_feed": True}
                project.model(name, "select * from {{ ref('bronze') }}", **config | {"meta": meta})

            if step:
                points = {name: rng.randint(1, 6) for name in KINDS}
                with failing(points | {"bronze": rng.randint(1, 9)}):
                    run = project.run("run", "--select", *names, ok=None)
                errors = [run[name].message for name in names if run[name].status == "error"]
                assert all(injector.MESSAGE in message for message in errors)
            project.run("run", "--select", *names)
            for name in KINDS:
                found = Counter(project.rows(name, "id, amount, seq"))
                assert found == rebuilt(name, events, days), f"{name}, step {step}"
