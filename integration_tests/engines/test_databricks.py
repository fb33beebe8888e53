"""What is particular to dbt-databricks. Its stand-in also checks every statement of every test."""

import re
from datetime import date

import pytest

from harness import trio
from harness.operations import operate

pytestmark = pytest.mark.only("databricks")


@pytest.fixture
def policies():
    from harness.engines.databricks_connector import POLICIES

    yield POLICIES
    POLICIES.clear()


@pytest.fixture
def readers():
    from harness.engines.databricks_connector import READERS

    yield READERS
    READERS.clear()


def detail(project, table):
    return project.database.session.sql(f"describe detail {project.relation(table)}").first()


def said(transcript, pattern):
    """The statements that match, each on one line and without dbt's comment."""
    lines = (" ".join(re.sub(r"(?s)/\*.*?\*/", "", sql).split()) for sql in transcript.statements)
    return [line for line in lines if re.match(pattern, line, re.IGNORECASE)]


@pytest.mark.quick_on("databricks")
def test_a_table_has_the_adapters_settings_and_is_optimized(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I"), (2, "b", 2, "I")])
    settings = {
        "liquid_clustered_by": ["id", "n"],
        "tblproperties": {"note": "it's", "delta.dataSkippingNumIndexedCols": "8"},
        "databricks_tags": {"team": "data"},
    }
    project.model("m", "select * from {src}", **trio.config("cdc", **settings))
    table = f"`spark_catalog`.`{project.schema}`.`m`"
    built = project.run("run", "--select", "m")
    assert said(built, "alter table") == [f"ALTER TABLE {table} SET TAGS ( 'team' = 'data' )"]
    assert said(built, "optimize") == [f"optimize {table}"]

    project.append("src", [(1, "a2", 3, "U"), (2, None, 4, "D"), (3, "c", 5, "I")])
    [merge] = said(project.run("run", "--select", "m"), "merge")
    assert re.match(rf"merge into {table} .* __held.`id` between \(1\) and \(3\)", merge)
    assert project.rows("m", "id, v") == [(1, "a2"), (3, "c")]
    facts = detail(project, "m")
    assert (facts.clusteringColumns, facts.properties["note"]) == (["id", "n"], "it's")
    assert not detail(project, "m__tombstones").clusteringColumns

    refused = operate(project, "compact", model="m", zorder_by="v", ok=False)
    assert "clustered by id, n" in refused.log


@pytest.mark.quick_on("databricks")
def test_what_databricks_cannot_do_is_refused_before_any_write(project):
    keyed = trio.config("inc")
    project.model("uniform", "select 1 as id, 1 as n", **keyed, table_format="iceberg")
    project.model("masked", "select 1 as id, 1 as n", **keyed)
    columns = [{"name": "n", "column_mask": {"function": "hide"}}]
    project.write("models/masks.yml", {"models": [{"name": "masked", "columns": columns}]})
    files = "select * from {{ dbt_ingest.new_files('/Volumes/raw/*.csv') }}"
    project.model("files", files, materialized="file_load")
    run = project.run("run", "--select", "uniform", "masked", "files", ok=False)
    assert "UniForm in tblproperties" in run["uniform"].message
    assert "column_mask, which incremental_load would not apply" in run["masked"].message
    assert "file_load needs" in run["files"].message
    assert set(project.relations()) == {"_ingest_ledger"}


def test_compact_optimizes_in_the_models_z_order(project):
    layout = {"partition_by": "op", "zorder": "v", "skip_optimize": True}
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I")])
    project.model("m", "select * from {src}", **trio.config("inc", **layout))
    project.run("run", "--select", "m")
    project.sql(f"insert into {project.relation('m')} values (2, 'b', 2, 'I')")
    assert not said(operate(project, "compact", model="m"), "optimize")
    assert "Use only op" in operate(project, "compact", model="m", where="id > 1", ok=False).log
    run = operate(project, "compact", model="m", where="op = 'I'", min_files=2)
    assert re.search(r"m: 2 files, .* -> 1 file, .*Z-order of v", run.log)
    assert project.rows("m", "id") == [(1,), (2,)]


def test_a_view_is_never_replaced_as_that_would_drop_its_grants(project):
    project.create_source("src", "id int", [(1,)])
    docs = {"relation": True, "columns": True}
    project.model("m", "select * from {src}", materialized="full_load", persist_docs=docs)
    columns = [{"name": "id", "description": "a\\"}]
    project.write(
        "models/m.yml", {"models": [{"name": "m", "description": "it's", "columns": columns}]}
    )
    project.run()
    project.append("src", [(2,)])
    view = f"`spark_catalog`.`{project.schema}`.`m`"
    for run, version in [
        (project.run("run", "-s", "m"), 2),
        (operate(project, "rollback", model="m"), 1),
    ]:
        assert said(run, "(create|alter|drop|comment).* (view|column) ") == [
            f"alter view {view} as select * from {view[:-1]}__v{version}`",
            f"comment on view {view} is 'it\\'s'",
            f"comment on column {view}.`id` is 'a\\\\'",
        ]
    assert project.rows("m") == [(1,)]
    assert project.rows("ingest_readiness", "dataset, is_ready") == [("m", True)]


def test_a_filtered_table_is_not_copied_and_a_new_view_keeps_its_readers(project, readers):
    def load(select, ok=True, **config):
        project.model("m", select, **config)
        return project.run("run", "--select", "m", ok=ok)["m"]

    load("select 1 as id, 1 as n", **trio.config("inc"))
    wider, row_filter = "select 5000000000 as id, 2 as n", {"function": "mine", "columns": ["id"]}
    refused = load(wider, ok=False, **trio.config("inc", row_filter=row_filter))
    assert "it has a row filter or a column mask" in refused.message
    assert project.columns("m")["id"] == "int"
    load(wider, **trio.config("inc"))
    assert project.rows("m") == [(1, 1), (5000000000, 2)]
    readers.add(("auditors", "m"))
    assert not load(wider, materialized="full_load").warnings
    assert ("auditors", "m") in readers


def test_a_filtered_model_is_refused_where_others_read_the_whole_schema(project, policies, readers):
    def load(*flags, ok=True, **config):
        project.model("m", "select 1 as id, 1 as n", **trio.config("inc", **config))
        return project.run("run", "--select", "m", *flags, ok=ok)["m"]

    readers.add(("analysts", "SCHEMA"))
    refused = load(ok=False, row_filter={"function": "c.s.mine", "columns": ["id"]})
    assert "hides to analysts" in refused.message
    assert set(project.relations()) == {"_ingest_ledger"}
    load()
    policies["column_masks", "m"] = ("c.s.hide", "n")
    refused = load(ok=False)
    assert "hides to analysts" in refused.message
    assert not said(refused, "create|insert|merge")
    load("--vars", "{ingest_trusted_readers: [analysts]}")


def test_access_is_never_widened(project, policies):
    def load(*flags, ok=True, **config):
        project.model("m", "select 1 as id, 1 as n", **config)
        return project.run("run", "--select", "m", *flags, ok=ok)

    load(**trio.config("inc"))
    filtered = trio.config("inc", row_filter={"function": "c.s.mine", "columns": ["id"]})
    [statement] = said(load(**filtered), "alter table")
    assert statement.endswith("`m` set ROW FILTER `c`.`s`.`mine` ON (`id`)")
    policies["row_filters", "m"] = ("c.s.mine", "id")
    assert not said(load(**filtered), "alter table")
    assert not said(load("--full-refresh", **trio.config("inc")), "alter table|drop table .*`m`")

    policies["column_masks", "m"] = ("c.s.hide", "n")
    refused = load(ok=False, materialized="full_load", post_hook="select 1")["m"]
    assert "policies: a row filter, column masks" in refused.message
    assert not [name for name in project.relations() if name.startswith("m__v")]
    load("--vars", "{ingest_force: [m]}", materialized="full_load")
    live = max(name for name in project.relations() if name.startswith("m__v"))
    policies["column_masks", live] = ("c.s.hide", "n")
    assert "policies: column masks" in load(ok=False, materialized="full_load")["m"].message


def test_constraints_of_both_levels_hold_and_each_version_names_its_key(project):
    def load(value, *flags, ok=True, **config):
        project.model("m", f"select {value} as id, 1 as n", contract={"enforced": True}, **config)
        return project.run("run", "--select", "m", *flags, ok=ok)

    positive = {"type": "check", "expression": "id > 0", "name": "positive"}
    columns = [{"name": name, "data_type": "int"} for name in ("id", "n")]
    columns[0] |= {"constraints": [positive], "meta": {"added": date(2024, 1, 1)}}
    constraints = [
        {"type": "not_null", "columns": ["id"]},
        {"type": "primary_key", "columns": ["id"], "name": "m_key"},
    ]
    model = {"name": "m", "columns": columns, "constraints": constraints}
    project.write("models/m.yml", {"models": [model]})
    for version in (1, 2):
        [key] = said(load(version, materialized="full_load"), ".* primary key")
        assert f"add constraint m_key__v{version} primary key" in key
    for value, broken in [("0", "id > 0"), ("cast(null as int)", "id not null")]:
        assert f"`{broken}` fails" in load(value, ok=False, materialized="full_load")["m"].message
    assert project.rows("m", "id") == [(2,)]


def test_a_forced_compaction_purges_deleted_rows(project):
    vectors = {"delta.enableDeletionVectors": "true"}
    project.model(
        "m", "select id, 1 as n from range(9)", **trio.config("inc", tblproperties=vectors)
    )
    project.run("run", "--select", "m")
    assert not said(operate(project, "compact", model="m"), "reorg")
    assert said(operate(project, "compact", model="m", force=True), r"reorg table \S+`m` apply")
    assert len(project.rows("m")) == 9


def test_a_collation_decides_the_key_but_hides_no_change(project, request):
    # Databricks stores collated columns, and open-source Delta only without this check.
    settings, check = (
        project.database.session.conf,
        "spark.databricks.delta.schema.typeCheck.enabled",
    )
    settings.set(check, "false")
    request.addfinalizer(lambda: settings.unset(check))
    project.create_source("src", "id varchar, v varchar, n int", [("bob", "macleod", 1)])
    caseless = "select id collate UTF8_LCASE as id, v collate UTF8_LCASE as v, n from {src}"
    project.model("m", caseless, **trio.config("inc"))
    project.run("run", "--select", "m")
    project.sql(f"delete from {project.source('src')}")
    project.append("src", [("bob", "MacLeod", 1), ("ANN", "a", 1), ("ann", "b", 2)])
    project.run("run", "--select", "m")
    assert project.rows("m") == [("ann", "b", 2), ("bob", "MacLeod", 1)]
