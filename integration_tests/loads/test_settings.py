"""Settings and vars: where they are read from, and what is said of bad ones."""

import pytest

from harness import trio

pytestmark = pytest.mark.only("duckdb", reason="the checks are made in Jinja")
SELECT = "select * from {src}"

# A model of the trio, changes to its config, and the texts of the error.
ERRORS = [
    ("snap", {"meta": {"keep_versions": 0, "max_shrink": 50}}, ["keep_versions", "max_shrink"]),
    ("snap", {"meta": {"keep_versions": True}}, ["keep_versions"]),
    ("snap", {"meta": {"allow_empty": "false"}}, ["allow_empty"]),
    ("snap", {"meta": {"expect": ["id > 0"], "on_violation": "drop"}}, ["expect", "on_violation"]),
    ("snap", {"meta": {"ignore_changes": ["nope"]}}, ["ignore_changes", "id, v, n, op"]),
    ("inc", {"meta": {"watermark": None}}, ["needs watermark"]),
    ("inc", {"meta": {"watermark": ["n", "id"]}}, ["one column"]),
    ("inc", {"meta": {"lookback": -1, "max_future": 3}}, ["lookback", "max_future"]),
    ("inc", {"meta": {"lookback": "3 hours"}}, ["lookback", "plain number"]),
    ("inc", {"meta": {"watermark": "v", "lookback": 3}}, ["Remove lookback"]),
    ("inc", {"meta": {"initial_watermark": "2024-01-01"}}, ["initial_watermark", "a number"]),
    ("inc", {"meta": {"detect_deletes": True}, "unique_key": None}, ["needs unique_key"]),
    ("inc", {"meta": {"detect_deletes": True, "replace_by": "v"}}, ["replace_by"]),
    ("inc", {"on_schema_change": "append"}, ["on_schema_change", "append_new_columns"]),
    ("inc", {"unique_key": "id || v"}, ["unique_key", "does not select"]),
    ("cdc", {"unique_key": None, "meta": {"on_tie": "ignore"}}, ["unique_key", "on_tie"]),
    ("cdc", {"meta": {"operation": None}}, ['"_operation"']),
    ("cdc", {"meta": {"sequence_by": []}}, ["sequence_by"]),
    ("cdc", {"meta": {"watermark": None, "lookback": 1}}, ["lookback needs watermark"]),
    ("inc", {"meta": {"look_back": 1}}, ['"look_back" is not a setting', 'mean "lookback"']),
    ("inc", {"meta": {"max_shrnik": 0.1}}, ['mean "max_shrink"']),
    ("inc", {"meta": {"expects": {"a": "id > 0"}}}, ['mean "expect"']),
    ("inc", {"meta": {"Detect-Deletes": True}}, ['mean "detect_deletes"']),
    ("inc", {"meta": {"scd_typ": 2}}, ['mean "scd_type"']),
    ("inc", {"unique_key": None, "unique_keys": "id"}, ['mean "unique_key"']),
    ("cdc", {"meta": {"exclude_cols": ["v"]}}, ['mean "exclude_columns"']),
    ("cdc", {"meta": {"watermark_column": "n"}}, ['mean "watermark"']),
    ("cdc", {"meta": {"scd": 2}}, ['mean "scd_type"']),
    ("cdc", {"scd_tpye": 2}, ['mean "scd_type"']),
    ("inc", {"unique_key": None, "incremental_strategy": "insert_overwrite"}, ["replace_by"]),
    ("inc", {"meta": {"scd_type": 2}}, ["scd_type has no effect on incremental_load"]),
    ("snap", {"exclude_columns": ["v"]}, ["exclude_columns has no effect on full_load"]),
    ("inc", {"unique_key": None, "meta": {"unique_key": "id"}}, ["Move it up a level"]),
    ("inc", {"meta": {"on_schema_change": "fail"}}, ["on_schema_change is dbt's own setting"]),
]


def test_a_bad_setting_is_named_before_any_write(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I")])
    for number, (kind, changes, _) in enumerate(ERRORS):
        project.model(f"m{number}", SELECT, **trio.config(kind, **changes))
    run = project.run(ok=False)
    for number, (_, changes, texts) in enumerate(ERRORS):
        message = run[f"m{number}"].message.split("> in macro")[0]
        assert all(text in message for text in [f"m{number}: ", *texts]), (changes, message)
    assert set(project.relations()) == {"_ingest_ledger", "ingest_loads", "ingest_readiness"}


def test_a_setting_that_cannot_change_the_rows_draws_a_warning_and_other_keys_none(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I")])
    own = {"owner": "x", "transform": "y", "max_age": 3, "export": True, "scd_typ": None}
    project.model("m", SELECT, **trio.config("inc", meta={"on_tie": "fail"}))
    project.model("quiet", SELECT, **trio.config("inc", meta=own | {"unique_key": "id"}))
    run = project.run()
    assert run["m"].warned("on_tie has no effect on incremental_load")
    assert run["quiet"].warnings == []
    assert project.rows("m", "id") == project.rows("quiet", "id") == [(1,)]


def test_dbt_s_settings_that_no_load_reads_draw_a_warning(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I")])
    unused = {"unlogged": True, "batch_size": "day", "merge_update_condition": "false"}
    project.model("m", SELECT, **trio.config("inc", **unused))
    project.run()
    project.append("src", [(1, "b", 2, "U")])
    node = project.run()["m"]
    for name in unused:
        assert node.warned(f"dbt's {name} has no effect on incremental_load. Remove it.")
    assert project.rows("m", "id, v") == [(1, "b")]


def test_settings_come_from_the_project_file_yaml_or_the_top_level(project):
    project.create_source("src", trio.COLUMNS)
    trio.add(project, 10)
    folder = {
        "+materialized": "incremental_load",
        "+meta": {"watermark": "n", "on_logic_change": "keep"},
    }
    project.configure({"models": {"test_project": folder | {"f": {"+on_schema_change": "ignore"}}}})
    project.write("models/_y.yml", {"models": [{"name": "y", "config": {"meta": {"lookback": 2}}}]})
    for sql in (SELECT, "select *, 1 as extra from {src}"):
        project.model("f", sql)
        project.model("y", sql)
        project.model("top", sql, lookback=1)
        project.run()
        project.sql(f"delete from {project.source('src')}")
        trio.add(project, 8, 9)
    # dbt gives every model a lookback of 1, which must not count for `f`.
    assert [len(project.rows(name)) for name in ("f", "top", "y")] == [1, 2, 3]
    assert ["extra" in project.columns(name) for name in ("f", "y")] == [False, True]


def test_force_counts_only_on_the_command_line_and_for_the_models_named(project):
    source = project.create_source("src", "id int", [(1,)])
    for name in ("a", "b"):
        project.model(name, SELECT, materialized="full_load")
    project.run()
    project.sql(f"delete from {source}")

    project.configure({"vars": {"ingest_force": ["a", "b"]}})
    assert project.run(ok=False).warned("ingest_force is ignored in dbt_project.yml")
    assert (
        "Select one" in project.run("run", "--vars", "{ingest_force: true}", ok=False)["a"].message
    )
    assert project.rows("a") == project.rows("b") == [(1,)]

    assert project.run("run", "--vars", "{ingest_force: [a, c]}", ok=False).warned('names "c"')
    assert (project.rows("a"), project.rows("b")) == ([], [(1,)])


def test_a_malformed_request_never_becomes_an_ordinary_run(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I")])
    project.model("m", SELECT, **trio.config("inc"))
    for variables, complaint in [
        ("{ingest_backfill: {from: 1}}", "{from: ..., to: ...}"),
        ("{ingest_backfill: {from: 1, to: 2, model: m}}", "models: [...]"),
        ("{ingest_backfill: {from: 2, to: 2, models: null}}", "is empty"),
        ("{ingest_backfill: {from: 1, to: 2}, ingest_replay: [m]}", "cannot be combined"),
    ]:
        assert (
            complaint in project.run("run", "-s", "m", "--vars", variables, ok=False)["m"].message
        )
    for variables in ["{ingest_backfill: {from: 1, to: 2, models: [n]}}", "{ingest_replay: [n]}"]:
        assert "Check its spelling" in project.run("run", "--vars", variables, ok=False).log
    assert "m" not in project.relations()
