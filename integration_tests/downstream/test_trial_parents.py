"""Children that read a parent which a trial had built catch up once it is whole."""

import pytest

pytestmark = pytest.mark.only("duckdb", "postgres", reason="the logic is the same on each engine")

ROWS = {"materialized": "incremental_load", "meta": {"watermark": "at_", "change_feed": True}}
EVENTS = {"sequence_by": "id", "operation": "op", "watermark": "at_"}
CHILDREN = {
    "keyed": ("bronze", ROWS | {"unique_key": "id"}),
    "keeping": ("bronze", ROWS | {"meta": {"watermark": "at_", "detect_deletes": False}}),
    "merged": ("whole", {"materialized": "cdc_merge", "unique_key": "id", "meta": EVENTS}),
    "derived": ("bronze", {"materialized": "derived_load", "meta": {"follows": {"bronze": "id"}}}),
    "grandchild": ("keeping", ROWS),
}
SAMPLE = "{'start': '2024-02-01', 'end': '2024-04-01'}"


@pytest.mark.parametrize(
    ("trial", "seen"),
    [(["--sample", SAMPLE], [(2,)]), pytest.param(["--empty"], [], marks=pytest.mark.weekly)],
    ids=["sample", "empty"],
)
def test_children_catch_up(project, trial, seen):
    rows = [(1, "I", "2024-01-01"), (2, "I", "2024-03-01")]
    project.create_source("src", "id int, op varchar, at_ timestamp", rows)
    table = {"name": "src", "config": {"event_time": "at_"}}
    source = {"name": "raw", "schema": project.database.source_schema, "tables": [table]}
    project.write("models/_sources.yml", {"sources": [source]})
    project.model("bronze", "select * from {src} as src", **ROWS)
    project.model("whole", "select * from {src} as src", materialized="full_load")
    for name, (parent, config) in CHILDREN.items():
        project.model(name, f"select * from {{{{ ref('{parent}') }}}}", **config)

    project.run("run", "--select", "bronze", "whole", *trial)
    project.run("run", "--select", *CHILDREN)
    assert {name: project.rows(name, "id") for name in CHILDREN} == dict.fromkeys(CHILDREN, seen)
    project.run("run", "--select", "bronze", "whole")
    project.run("run", "--select", *CHILDREN)
    whole = {name: [(1,), (2,)] for name in CHILDREN}
    assert {name: project.rows(name, "id") for name in CHILDREN} == whole
