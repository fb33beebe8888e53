"""The checksums and the followers that release 93e7985 stored go on under this code."""

import pytest

from harness import package

pytestmark = [
    pytest.mark.slow,
    pytest.mark.only("duckdb", "postgres", reason="the stored formats are theirs"),
    pytest.mark.weekly,
]

CARD, CORRECTED = "4111111011111110", "4111111911111115"
MODELS = {
    "keyed": ("incremental_load", "id", {"watermark": "day", "change_feed": True}),
    "keyless": ("incremental_load", None, {"watermark": "day"}),
    "extracts": ("cdc_merge", "id", {"snapshot_by": "day", "scd_type": 2}),
}


@pytest.fixture
def built(project, released):
    """Two extracts, loaded by the release."""
    package.link_into(project.root, released)

    project.create_source("src", "id int, card varchar, day int", [(1, "a", 1), (2, "b", 1)])
    for name, (kind, key, meta) in MODELS.items():
        project.model(name, "select * from {src}", materialized=kind, unique_key=key, meta=meta)
    project.model("staged", "select * from {{ ref('keyed') }}", materialized="view")
    sql = "select card, count(*) as n from {{ ref('staged') }} group by card"
    project.model("cards", sql, materialized="derived_load", meta={"follows": {"keyed": "card"}})
    project.run()
    project.append("src", [(1, CARD, 2), (2, "b", 2)])
    project.run()
    package.link_into(project.root)
    return project


def test_rows_that_are_read_again_change_nothing(built):
    names = [*MODELS, "cards"]
    before = {name: built.rows(name) for name in names}
    # The older extract is half purged by now.
    built.sql(f"delete from {built.source('src')} where day = 1 and id = 2")
    for _ in range(2):
        run = built.run()
        assert {name: built.rows(name) for name in names} == before
        assert run["cards"].message == "DERIVED +0 ~0 -0"


def test_a_correction_that_the_old_checksum_hid_is_loaded_and_followed(built):
    built.sql(f"update {built.source('src')} set card = '{CORRECTED}' where card = '{CARD}'")
    assert built.run()["cards"].message == "DERIVED +1 ~0 -1"
    assert built.rows("cards") == [(CORRECTED, 1), ("b", 1)]
    assert built.rows("extracts", "card") == [(CORRECTED,), ("a",), ("b",)]
