"""The other files' cases, with a feed: they pass as before, and the feed explains each load."""

from collections import Counter
from dataclasses import replace

import pytest

from harness import cases
from harness.expectations import verify
from harness.player import Player

pytestmark = [
    pytest.mark.faults,
    pytest.mark.slow,
    pytest.mark.only("duckdb", "warehouse", "postgres"),
]

FEED = {"meta": {"change_feed": True}}


def pytest_generate_tests(metafunc):
    files = sorted({file.stem for file in cases.FOLDER.glob("*.yml")} - {"downstream"})
    whole = metafunc.config.getoption("all_faults")
    metafunc.parametrize("file", files if whole else ["schema_change"])


def test_cases_with_a_feed(project, file):
    fed = [
        replace(case, config=cases.merge_config(case.config, FEED))
        for case in cases.read(cases.FOLDER / f"{file}.yml")
        if project.target in (case.engines or [project.target]) and project.target not in case.skip
    ]
    player, known = Player(project, fed), {}
    for played in player.play():
        with player.blame(played.case):
            verify(project, played)
            before = known.pop(played.model, None)
            if played.node.ok and f"{played.model}__changes" in project.relations():
                touched = "{this}" in str(played.run.sql)
                known[played.model] = check_feed(project, played.model, None if touched else before)
    assert not player.failures


def check_feed(project, name, before):
    """Returns the columns, the rows and the last load. Values are compared by their text."""
    columns = project.columns(name).items() & project.columns(f"{name}__changes").items()
    select = ", ".join('"{}"'.format(each.replace('"', '""')) for each, _ in sorted(columns))
    relation = project.relation(name)
    table = Counter(map(repr, project.sql(f"select {select} from {relation}", native=True)))
    sql = f"select _load_id, _ingest_change, {select} from {relation}__changes"
    feed = project.sql(sql, native=True)
    if before and before[0] == columns:
        images = [(row[1], repr(row[2:])) for row in feed if row[0] > before[2]]
        if "reset" not in dict(images):
            new = Counter(row for kind, row in images if kind in ("insert", "update_postimage"))
            old = Counter(row for kind, row in images if kind in ("delete", "update_preimage"))
            assert before[1] + new == table + old
    return columns, table, max(row[0] for row in feed)
