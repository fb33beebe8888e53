"""How `replicate` finds its upstream relation, and what its checksum tells apart."""

import pytest
from dbt.adapters.base import BaseAdapter

COPY = {"materialized": "replicate"}

# Pairs of values that a careless checksum would take for the same.
PLAIN_TWINS = [
    ("''", "nullif('a', 'a')"),
    ("'a'", "'A'"),
    ("'a'", "'a '"),
    ("timestamp '2024-01-01 00:00:00.000001'", "timestamp '2024-01-01 00:00:00.000002'"),
]
TWINS = {
    "duckdb": [
        ("'4111111011111110'", "'4111111911111115'"),
        ("'0'::double", "'-0'::double"),
        ("interval '1 day'", "interval '24 hours'"),
        ("1::union(a int, b text)", "'1'::union(a int, b text)"),
        ("[]::int[]", "[null]::int[]"),
        ("['a, b']", "['a', 'b']"),
        ("{'a': null::int}", "null::struct(a int)"),
        ("0::decimal(38, 0)", "-1::decimal(38, 0)"),
        ("'a' collate nocase", "'A' collate nocase"),
        ("0.1::double + 0.2::double", "0.3::double"),
        ("timestamp_ns '2024-01-01 00:00:00.000000001'", "timestamp_ns '2024-01-01'"),
    ],
    "postgres": [
        ("'4111111011111110'::text", "'4111111911111115'::text"),
        ("array['a,b']", "array['a', 'b']"),
        ("'null'::json", "null::json"),
        ("0.1::float8 + 0.2::float8", "0.3::float8"),
        ("timestamptz '2024-01-01 00:00:00.000001Z'", "timestamptz '2024-01-01Z'"),
    ],
    "snowflake": PLAIN_TWINS,
    "bigquery": PLAIN_TWINS,
    "trino": PLAIN_TWINS,
    "spark": [
        ("array('a, b')", "array('a', 'b')"),
        ("map('a', 'null')", "map('a', cast(null as string))"),
        ("''", "cast(null as string)"),
        ("0.1d + 0.2d", "0.3d"),
        ("timestamp '2024-01-01 00:00:00.000001'", "timestamp '2024-01-01'"),
        ("timestamp_ntz '2024-01-01 00:00:00.000001'", "timestamp_ntz '2024-01-01'"),
    ],
}


@pytest.mark.skip_on("ducklake", reason="it has DuckDB's checksum, and fewer types")
def test_values_that_look_alike_are_told_apart(project):
    twins = TWINS[project.target]
    ones, others = (
        ", ".join(f"{pair[side]} as c{number}" for number, pair in enumerate(twins))
        for side in (0, 1)
    )
    project.model("parent", f"select {ones}", materialized="view")
    project.model("same", "select * from {{ ref('parent') }}", **COPY)
    project.model("changed", f"select {others} from {{{{ ref('parent') }}}}", **COPY)
    run = project.run("run", "--select", "parent+", ok=False)
    assert run["same"].ok, run.log
    names = ", ".join(f'"c{number}"' for number in range(len(twins)))
    assert f"changes values of {project.database.shown(names)}." in run["changed"].message
    assert "changed" not in project.relations()


@pytest.mark.only("duckdb")
def test_upstream_is_the_one_relation_that_the_select_reads(project):
    project.create_source("src", "id int", [(1,), (2,), (3,)])
    project.model("few", "select * from {src}\nwhere id > 1", materialized="ephemeral")
    project.model("other", "select 1 as id")
    project.model("of_ephemeral", "select * from {{ ref('few') }};", **COPY)
    project.model("cut", "select * from {{ ref('few') }} limit 1", **COPY)
    project.model("waits", "-- depends_on: {{ ref('other') }}\nselect * from {src}", **COPY)
    project.model("joined", "select * from {src} join {{ ref('other') }} using (id)", **COPY)
    run = project.run(ok=False)
    assert project.rows("of_ephemeral") == [(2,), (3,)]
    assert project.rows("waits") == [(1,), (2,), (3,)]
    assert "Look at `limit 1`." in run["cut"].message
    assert "the model reads other and raw.src" in run["joined"].message

    project.model("new", "select * from {src}", **COPY)
    project.run("run", "--select", "new", "waits", "--empty")
    assert (project.rows("new"), project.rows("waits")) == ([], [(1,), (2,), (3,)])

    project.run("run", "--select", "cut", "--vars", "{ingest_force: true}")
    assert len(project.rows("cut")) == 1
    recorded = project.rows("ingest_loads", "message")
    assert any("filters out 1 row" in (message or "") for (message,) in recorded)


@pytest.mark.only("postgres", reason="each of its statements sees the newest rows")
def test_source_that_changes_during_the_copy_is_named_as_the_cause(project, monkeypatch):
    project.create_source("src", "id int", [(1,)])
    project.model("m", "select * from {src}", **COPY)
    execute = BaseAdapter.execute

    def execute_and_write(adapter, sql, *args, **kwargs):
        result = execute(adapter, sql, *args, **kwargs)
        if sql.startswith("create table") and "m__v" in sql:
            project.append("src", [(2,)])
        return result

    monkeypatch.setattr(BaseAdapter, "execute", execute_and_write)
    assert "the source changed while it was copied" in project.run(ok=False)["m"].message
    monkeypatch.undo()
    project.run()
    assert project.rows("m") == [(1,), (2,)]
