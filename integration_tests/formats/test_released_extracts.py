"""Extracts that an earlier release should not have loaded are taken back."""

import pytest

from harness import package

pytestmark = [
    pytest.mark.slow,
    pytest.mark.only("duckdb", "postgres", reason="the stored formats are theirs"),
]

WILD = {
    "future": ("2124-01-01", {}),
    "watermarked": ("2124-01-01", {"watermark": "loaded"}),
    "rejected": ("2025-01-01", {"watermark": "day", "expect": {"sane": "day < date '2025-01-01'"}}),
}


def test_a_stored_wild_extract_no_longer_hides_those_that_follow(project, released):
    package.link_into(project.root, released)
    for name, (day, meta) in WILD.items():
        rows = [(1, "a", "2024-01-01", 1), (2, "b", "2024-01-01", 1), (1, "wild", day, 2)]
        rows += [(1, "c", "2024-01-02", 3), (2, "b", "2024-01-02", 3)]
        project.create_source(name, "id int, v varchar, day date, loaded int", rows)
        project.model(
            name,
            f"select * from {{{{ source('raw', '{name}') }}}}",
            materialized="cdc_merge",
            unique_key="id",
            meta={"snapshot_by": "day", "scd_type": 2, "ignore_changes": "loaded", **meta},
        )
    project.run("run", "--select", *WILD)
    for name in WILD:
        assert ("b", False) in project.rows(name, "v, _valid_to is null")

    package.link_into(project.root, package.ROOT)
    # Its window no longer reaches the future rows, of which the log may have the only copy.
    run = project.run("run", "--select", *WILD, ok=False)
    assert "is dated in the future" in run["watermarked"].message
    project.run("run", "--select", "watermarked", "--full-refresh")
    for _ in range(2):
        for name in WILD:
            rows = project.rows(name, "v, _valid_to is null")
            assert rows == [("a", False), ("b", True), ("c", True)], name
            assert project.rows(f"{name}__quarantine", "v") == [("wild",)]
        project.run("run", "--select", *WILD)
