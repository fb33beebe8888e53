"""snapshot_by equals an independent model, whichever extracts come late, again or half purged."""

import random

import pytest

from harness import sqltext
from properties import extract_model
from properties.extract_model import REJECTED

pytestmark = pytest.mark.slow

KINDS = {
    "present": {},
    "history": {"scd_type": 2, "change_feed": True},
    "tracked": {"scd_type": 2, "track_history": "a", "watermark": "loaded"},
}
RUNS = [[], [], [], ["--full-refresh"], []]
KEYS, DAYS = range(30), range(1, 9)


def draw_extract(chance: random.Random) -> dict:
    """Few values, so that keys often stand still or return to what they were."""
    rows = [None, None, REJECTED, ("x", "p"), ("x", "p"), ("x", "p"), ("x", None), (None, "p")]
    rows = [None, REJECTED] if chance.random() < 0.15 else rows
    return {key: row for key in KEYS if (row := chance.choice(rows))}


def purge(chance: random.Random, rows: dict) -> dict:
    share = chance.choice([1, 0.9, 0.5, 0.1])
    return {key: row for key, row in rows.items() if chance.random() < share}


def next_source(chance: random.Random, source: dict) -> dict:
    kept = {day: purge(chance, rows) for day, rows in source.items() if chance.random() < 0.6}
    kept = {day: rows for day, rows in kept.items() if rows}
    return kept | {day: draw_extract(chance) for day in chance.sample(DAYS, chance.randint(1, 3))}


def rows_of(chance: random.Random, source: dict, run: int) -> list[tuple]:
    rows = [
        (key, *(("bad", "p") if row == REJECTED else row), day, run)
        for day, extract in source.items()
        for key, row in extract.items()
    ]
    rows += chance.sample(rows, chance.choice([0, 5]))
    return chance.sample(rows, len(rows))


@pytest.mark.skip_on("spark", reason="slow; the cases run the same SQL")
def test_extracts_converge_and_changes_alone_are_stored(project, request):
    chance = random.Random(f"{request.config.getoption('seed')}/{project.target}")
    numbers = range(request.config.getoption("histories") or 1)
    models = {f"{kind}_{number}": meta for kind, meta in KINDS.items() for number in numbers}
    sources, known = {name: {} for name in models}, {name: {} for name in models}
    for name, meta in models.items():
        project.create_source(name, "id int, a varchar, b varchar, day int, loaded int")
        rules = {"snapshot_by": "day", "max_shrink": 1}
        rules |= {"expect": {"good": "coalesce(a, '') <> 'bad'"}}
        project.model(
            name,
            f"select * from {{{{ source('raw', '{name}') }}}}",
            materialized="cdc_merge",
            unique_key="id",
            meta={"ignore_changes": "loaded", **rules, **meta},
        )

    seen = {name: set() for name in models}
    for run, flags in enumerate(RUNS):
        stopped = set()
        for name in models:
            sources[name] = next_source(chance, sources[name])
            project.sql(f"delete from {project.source(name)}")
            project.append(name, rows_of(chance, sources[name], run))
            if extract_model.deliver(known[name], sources[name]):
                seen[name] |= sources[name].keys()
            else:
                stopped.add(name)
        result = project.run("run", "--select", *models, *flags, ok=not stopped)
        for name, meta in models.items():
            assert ("purged or deleted" in result[name].message) == (name in stopped), (name, run)
            rows = extract_model.history(known[name], 1 if "track_history" in meta else 2)
            columns = "id, a, b, day, _valid_from, _valid_to"
            if "scd_type" not in meta:
                columns, rows = "id, a, b, day", [row[:4] for row in rows if row[-1] is None]
            assert project.rows(name, columns) == sqltext.in_order(rows), (name, run)
            stored = extract_model.changes(known[name]) + len(seen[name])
            assert len(project.rows(f"{name}__events", "day")) == stored, (name, run)
