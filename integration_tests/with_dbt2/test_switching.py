"""A project changes between dbt 1 and dbt 2, in either direction, and loses nothing."""

import re

import pytest

from formats import journeys
from harness import trio
from harness.operations import operate

pytestmark = pytest.mark.only("dbt2", reason="it needs both versions of dbt")

FROM_1 = pytest.param((1, 2, 1), id="from_1", marks=pytest.mark.quick_on("dbt2"))
FROM_2 = pytest.param((2, 1, 2), id="from_2")


@pytest.fixture(params=[FROM_1, FROM_2])
def setups(request):
    def using(version):
        return lambda project: setattr(project, "dbt_version", version)

    return [using(version) for version in request.param]


def test_change_feeds_and_their_followers_go_on(project, setups):
    journeys.follow_feeds(project, setups)


def test_extracts_and_erasures_go_on(project, new_project, setups):
    with new_project() as twin:
        journeys.keep_erasures(project, twin, setups)


def test_an_erasure_has_the_same_hashes(project, setups):
    """JSON of a name beyond ASCII, times and numbers are what the two Jinjas spell differently."""
    rows = [(n, f"é😀{n}", f"2000-01-0{n} 10:00:00.5", n + 0.5) for n in range(1, 6)]
    project.create_source("src", "id int, v varchar, at_ timestamp, fee decimal(6, 2)", rows)
    sql = 'select id, v as "prénom😀", at_, fee from {src}'
    project.model("whole", sql, materialized="full_load", unique_key="id")
    matches = [{"prénom😀": "é😀1"}, {"at_": "2000-01-02T10:00:00.5", "fee": 2.5}, {"id": 3}]
    stored = []
    for setup in setups[:2]:
        setup(project)
        project.run()
        assert len(project.rows("whole")) == (2 if stored else 5)
        operate(project, "erase", match=matches)
        stored.append(project.rows("whole__erased", "distinct erasure, column_names, salt, digest"))
    assert stored[0] == stored[1]

    setups[2](project)
    operate(project, "lift_erasure", match=matches[:2])
    project.run()
    assert project.rows("whole", "id") == [(1,), (2,), (4,), (5,)]


def test_the_same_code_has_the_same_fingerprints(project, setups):
    """The models have what the two Jinjas show differently: order, none, floats and non-ASCII."""
    meta = {"change_feed": True, "zone": {"é": None, "b": 1e-07, "a": ["", True]}, "owner": None}
    indexes = [{"columns": ["id"], "unique": True}, {"columns": ["v", "n"]}]
    trio.create(project, 1, sql="select * from {src} -- é\n\n", meta=meta, indexes=indexes)
    columns = [
        {"name": "id", "data_type": "int", "constraints": [{"type": "not_null"}]},
        {"name": "v", "data_type": "varchar"},
        {"name": "n", "data_type": "int"},
        {"name": "op", "data_type": "varchar"},
    ]
    trio.describe(project, config={"contract": {"enforced": True}}, columns=columns)
    project.model(
        "follower",
        "select id, v || 'é😀' as v from {{ ref('cdc') }}\n\n",
        materialized="derived_load",
        pre_hook="select 'ü'",
        meta={"follows": {"cdc": "id"}, "expect": {"z": "id > 0", "a": "v <> 'ß'"}},
    )
    for number, setup in enumerate(setups, 2):
        setup(project)
        trio.add(project, number)
        run = project.run()
        if number > 2:
            sent = "\n".join(run["inc"].statements + run["cdc"].statements)
            assert not re.search(r"(?i)(create|drop) (unique )?index|alter table", sent)

    names = [*trio.NAMES, "follower"]
    trio.assert_ids(project, 1, 2, 3, 4)
    assert project.rows("follower") == [(number, f"v{number}é😀") for number in (1, 2, 3, 4)]
    journeys.assert_built_once(project, names)
    versions = project.rows("_ingest_ledger", "distinct dataset, code_version")
    assert [name for name, version in versions if version] == sorted(names)
    indexed = "select count(*) from duckdb_indexes() where table_name in ('inc', 'cdc')"
    assert project.sql(indexed) == [(4,)]
