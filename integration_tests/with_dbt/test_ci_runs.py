"""No statement of a trial or of a run on clones reaches production."""

import pytest

from harness import pages, trio

DEFER = ("--defer", "--state", "production")
PRUNE = "delete from {{ this }} where id not in (select id from {{ source('raw', 'src') }} as src)"
MERGING = ("inc", "cdc")
leaving_views = pytest.mark.only(
    "duckdb", "postgres", "ducklake", "trino", reason="clones are views"
)
pytestmark = pytest.mark.quick_on("postgres")


def in_production(project, schema=None):
    """Builds the trio, in which `cdc` has a tombstone of key 3, and turns to a CI schema."""
    if schema:
        project.set_profile(extra={"schema": schema})
    source = trio.create(project, 1, 2)
    project.append("src", [(3, None, 9, "D")])
    for name in ("snap", "inc"):
        project.model(name, "select * from {src} where op = 'I'", **trio.config(name))
    project.run("run", "--write-json", "--target-path", "production")
    ci = f"{project.schema}_ci"
    project.set_profile(extra={"schema": ci})
    return source, ci


@pytest.mark.skip_on("spark", "snowflake", "bigquery", reason="the hooks are in DuckDB's dialect")
@pytest.mark.parametrize("hook", ["pre_hook", "post_hook", "after_commit"])
@pytest.mark.parametrize("flag", ["--empty", "--sample=3 days"])
def test_a_trial_runs_no_hook_of_a_filled_model(project, hook, flag):
    trio.create(project, 1, 2)
    project.run()
    wipe = "delete from {{ this }}"
    hooks = (
        {"post_hook": {"sql": wipe, "transaction": False}}
        if hook == "after_commit"
        else {hook: wipe}
    )
    trio.write(project, **hooks)
    run = project.run("run", flag)
    assert all("unchanged" in run[name].message for name in trio.NAMES)
    trio.assert_ids(project, 1, 2)


@leaving_views
def test_an_empty_build_on_clones_leaves_production_alone(project):
    in_production(project)
    project.run("clone", "--state", "production")
    trio.write(project, pre_hook=PRUNE, post_hook=PRUNE)
    project.run("build", "--empty", *DEFER)
    trio.assert_ids(project, 1, 2)


@leaving_views
@pytest.mark.parametrize("after_a_trial", [False, True])
def test_a_pre_hook_of_a_rehearsal_writes_to_a_copy(project, after_a_trial):
    source, ci = in_production(project)
    project.run("clone", "--state", "production")
    project.model("reader", "select id from {{ ref('cdc') }}", materialized="view")
    if after_a_trial:
        project.run("build", "--empty", *DEFER)
    project.sql(f"delete from {source}")
    project.append("src", [(3, "late", 8, "U"), (10, "new", 10, "I")])
    for name in MERGING:
        config = trio.config(name, pre_hook="delete from {{ this }} where id = 1")
        project.model(name, "select * from {src}", **config)
    project.run("build", *DEFER)
    assert project.rows(f"{ci}.cdc", "id") == project.rows(f"{ci}.reader") == [(2,), (10,)]
    assert project.rows(f"{ci}.inc", "id") == [(2,), (3,), (10,)]
    trio.assert_ids(project, 1, 2)


@leaving_views
@pytest.mark.parametrize("in_production_too", [False, True])
def test_a_rehearsal_with_a_pre_hook_swaps_columns_once(project, in_production_too):
    source = project.create_source("src", "id int, a varchar, b varchar", [(1, "a", "b")])
    config = {"materialized": "incremental_load", "unique_key": "id", "pre_hook": "select 1"}
    build = ("run", "--select", "m", "--write-json", "--target-path", "production")
    project.model("m", "select * from {src}", **config, meta={"watermark": "id"})
    project.run(*build)
    project.sql(f"delete from {source}")
    meta = {"watermark": "id", "renamed_columns": {"a": "b", "b": "a"}}
    project.model("m", "select id, b as a, a as b from {src}", **config, meta=meta)
    if in_production_too:
        project.run(*build)
    ci = f"{project.schema}_ci"
    project.set_profile(extra={"schema": ci})
    project.run("clone", "--select", "m", "--state", "production")
    for _ in range(2):
        project.run("run", "--select", "m", *DEFER)
        assert project.rows(f"{ci}.m", "a, b") == [("b", "a")]


@pytest.mark.only("postgres", reason="only its views pass writes on")
@pytest.mark.parametrize("defer", [DEFER, ()], ids=["deferring", "plain"])
def test_no_hook_of_any_node_writes_through_a_clone(project, defer):
    project.model("stock", "select 1 as id", materialized="incremental")
    in_production(project)
    project.run("clone", "--state", "production")
    cloned = [*trio.NAMES, "stock"]
    for name in cloned:
        wipe = f"delete from {{{{ ref('{name}') }}}}"
        project.model(f"after_{name}", "select 1 as id", materialized="table", post_hook=wipe)
    run = project.run("run", "--select", *(f"after_{name}" for name in cloned), *defer, ok=False)
    for name in cloned:
        assert "cannot delete from view" in run[f"after_{name}"].message
    trio.assert_ids(project, 1, 2)
    assert project.rows("stock") == [(1,)]


@pytest.mark.only("duckdb", "postgres", reason="clones are views, and dbt takes snapshots")
@pytest.mark.parametrize("hooked", [False, True])
def test_the_clone_of_a_snapshot_is_taken_over_and_not_written_through(project, hooked):
    source = project.create_source("src", "id int, v varchar", [(1, "a"), (2, "gone")])
    config = {"unique_key": "id", "strategy": "check", "check_cols": "all"}
    snapshot = {"name": "m", "relation": "source('raw', 'src')", "config": config}
    project.write("snapshots/m.yml", {"snapshots": [snapshot]})
    project.run("snapshot", "--write-json", "--target-path", "production")
    ci = f"{project.schema}_ci"
    project.set_profile(extra={"schema": ci})
    project.run("clone", "--select", "m", "--state", "production")
    (project.root / "snapshots/m.yml").unlink()
    project.sql(f"update {source} set v = 'b' where id = 1")
    project.sql(f"delete from {source} where id = 2")
    project.model(
        "m",
        "select *, {{ snapshot_get_time() }} as seen_at from {src}",
        materialized="cdc_merge",
        unique_key="id",
        pre_hook=["delete from {{ this }} where id = 2"] if hooked else [],
        meta={"snapshot_by": "seen_at", "scd_type": 2},
    )
    project.run("run", "--select", "m", *DEFER)
    history = [(1, "a"), (1, "b")] if hooked else [(1, "a"), (1, "b"), (2, "gone")]
    assert project.rows(f"{ci}.m", "id, v") == history
    assert project.rows("m", "id, v") == [(1, "a"), (2, "gone")]


@pytest.mark.only("postgres", reason="only its views pass writes on")
def test_a_view_of_the_project_still_takes_writes(project):
    project.create_source("orders", "id int", [(1,)])
    project.model("orders", "select * from {{ source('raw', 'orders') }}", materialized="view")
    project.model("other", "select 1 as id", materialized="full_load")
    project.run()
    project.run("run", "--select", "other")
    project.sql(f"insert into {project.relation('orders')} values (2)")
    assert project.rows("raw.orders") == [(1,), (2,)]


@pytest.mark.only("postgres", reason="only its views pass writes on")
def test_the_manuals_macro_keeps_hooks_out_of_dbt_clone(project):
    in_production(project)
    project.write("macros/run_hooks.sql", pages.set_aside("ci.md", "Hooks and clones", "sql"))
    trio.write(project, post_hook="delete from {{ this }} where id = 1")
    project.run("clone", "--state", "production")
    trio.assert_ids(project, 1, 2)
    project.run("run", "--select", "cdc", *DEFER)
    assert project.rows(f"{project.schema}_ci.cdc", "id") == [(2,)]


@pytest.mark.only("postgres", reason="a view's text leaves out a schema on the search path")
def test_a_clone_of_the_public_schema_has_its_tombstones(project):
    source, ci = in_production(project, "public")
    project.run("clone", "--state", "production")
    project.sql(f"delete from {source}")
    project.append("src", [(3, "late", 8, "U")])
    project.run("run", "--select", "cdc")
    assert project.rows(f"{ci}.cdc", "id") == [(1,), (2,)]


@pytest.mark.only("spark", "snowflake", "bigquery", "databricks", reason="clones are tables")
@pytest.mark.parametrize("defer", [DEFER, ()], ids=["deferring", "plain"])
def test_a_cloned_table_has_its_origins_tombstones_though_production_has_moved_on(project, defer):
    source = project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I"), (3, None, 9, "D")])
    config = trio.config("cdc", meta={"watermark": None})
    layout = {"file_format": "delta"} if project.target == "spark" else {}
    project.model("cdc", "select * from {src}", **config, **layout)
    project.run("run", "--select", "cdc", "--write-json", "--target-path", "production")
    ci = {"schema": f"{project.schema}_ci"}
    project.set_profile(extra=ci)
    project.run("clone", "--select", "cdc", "--state", "production")

    project.set_profile(extra={})
    trio.add(project, 10)
    project.run("run", "--select", "cdc")
    project.sql(f"delete from {source}")
    project.append("src", [(3, "late", 8, "U")])
    project.set_profile(extra=ci)
    stops = project.target == "snowflake" and not defer
    run = project.run("run", "--select", "cdc", *defer, ok=not stops)
    assert not stops or "--defer" in run["cdc"].message
    assert project.rows(f"{ci['schema']}.cdc", "id") == [(1,)]
