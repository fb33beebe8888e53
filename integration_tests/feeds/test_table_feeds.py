"""delta_changes and ducklake_changes, on the feeds that the engines themselves keep."""

import os
import random
from pathlib import Path
from urllib.parse import urlparse

import pytest

from harness import pages

pytestmark = pytest.mark.quick_on("ducklake")

READERS = {
    "spark": ("delta_changes", "_commit_version"),
    "ducklake": ("ducklake_changes", "snapshot_id"),
}


class Mirror:
    """A native table `t`, and the model of docs/feeds.md that follows it."""

    def __init__(self, project, **settings):
        self.project, self.source = project, project.source("t")
        macro, version = READERS[project.target]
        source = {"name": "raw", "schema": project.database.source_schema}
        project.write("models/_sources.yml", {"sources": [source | {"tables": [{"name": "t"}]}]})
        sql = pages.set_aside("feeds.md", "Delta and DuckLake", "sql")
        sql = sql.replace("delta_changes", macro).replace("_commit_version", version)
        sql = sql.replace("'shop', 'orders'", "'raw', 't'")
        project.model("m", sql, meta={"on_tie": "fail"} | settings)

    def change(self, *statements: str) -> None:
        for statement in statements:
            self.project.sql(statement.format(t=self.source), native=True)

    def load(self, *args: str, columns: str = "id, v"):
        node = self.project.run("run", "--select", "m", *args)["m"]
        expected = self.project.sql(f"select {columns} from {self.source} order by id", native=True)
        assert self.project.rows("m", columns) == expected
        return node

    def rows_read(self) -> int:
        ledger = self.project.relation("_ingest_ledger")
        return self.project.sql(f"select rows_read from {ledger} order by entry_id")[-1][0]


@pytest.mark.only("spark")
def test_delta(project):
    mirror = Mirror(project)
    mirror.change(
        "create table {t} using delta as select id, 'before the feed' as v from range(4)",
        "alter table {t} set tblproperties (delta.enableChangeDataFeed = true)",
        "update {t} set id = id + 1, v = concat('was ', id) where id > 1",
    )
    mirror.load()
    mirror.change("delete from {t} where id = 0", "insert overwrite {t} values (1, 'a'), (9, 'b')")
    mirror.load()
    assert mirror.rows_read() == 1 + 3 + 2


@pytest.mark.only("spark")
def test_a_delta_table_that_was_made_anew_is_not_read_on_from_the_old_version(project):
    def create(how: str, rows: int) -> str:
        feed = "tblproperties (delta.enableChangeDataFeed = true)"
        return f"{how} table {{t}} using delta {feed} as select id, '{how}' as v from range({rows})"

    mirror = Mirror(project)
    mirror.change(create("create", 3))
    mirror.load()
    # This keeps the table's history, so the feed goes on.
    mirror.change(create("replace", 4))
    mirror.load()
    assert mirror.rows_read() == 3 + 4
    mirror.change("drop table {t}", create("create", 2), "update {t} set v = v || '!'")
    mirror.change(create("replace", 1))
    assert "not the table that it read" in project.run("run", "-s", "m", ok=False)["m"].message
    mirror.load("--full-refresh", "--vars", "{ingest_force: [m]}")
    mirror.change("delete from {t} where id = 0")
    mirror.load()


@pytest.mark.only("ducklake")
def test_ducklake(project):
    """With this many rows DuckLake writes files, and reports a transaction's own steps."""
    mirror = Mirror(project)
    mirror.change("create table {t} as select range as id, 'a' as v from range(300)")
    mirror.load()
    mirror.change(
        "begin; insert into {t} select range, 'b' from range(1000, 1300);"
        " delete from {t} where id = 1000; commit",
        "begin; update {t} set v = 'z' where id < 300; update {t} set v = 'c' where id < 100;"
        " delete from {t} where id = 200; commit",
        "begin; delete from {t} where id = 1; insert into {t} values (1, 'again'); commit",
        "update {t} set id = id + 1 where id > 1000",
    )
    mirror.load()
    mirror.change("alter table {t} add column w int", "update {t} set w = 7 where id = 2")
    mirror.load(columns="id, v, w")
    assert mirror.rows_read() == 2 + 1
    mirror.load()
    assert mirror.rows_read() == 1
    mirror.load("--full-refresh", columns="id, v, w")


@pytest.mark.only("ducklake")
@pytest.mark.parametrize(
    "loss",
    [
        "call ducklake_expire_snapshots('lake', older_than => now())",
        "create or replace table {t} as select * from {t}",
    ],
)
def test_ducklake_is_read_whole_after_its_history_is_lost(project, loss):
    mirror = Mirror(project)
    mirror.change("create table {t} as select range as id, 'a' as v from range(3)")
    mirror.load()
    mirror.change("delete from {t} where id = 0", "update {t} set v = 'b' where id = 1", loss)
    mirror.change("insert into {t} values (5, 'c')")
    assert mirror.load().warned("no longer on record")
    assert not mirror.load().warnings


@pytest.mark.only("ducklake")
def test_a_quiet_table_keeps_its_history_as_snapshots_expire(project):
    mirror = Mirror(project, scd_type=2)
    mirror.change("create table {t} as select 1 as id, 'a' as v", "create table other (n int)")
    mirror.load()
    mirror.change("call ducklake_expire_snapshots('lake', versions => [0, 1, 2])")
    mirror.change("update {t} set v = 'b'")
    assert not project.run("run", "--select", "m")["m"].warnings
    assert project.rows("m", "v, _valid_to is null") == [("a", False), ("b", True)]


FLUSH = "call ducklake_flush_inlined_data('lake')"
REWRITE = "call ducklake_rewrite_data_files('lake', delete_threshold => 0)"
MERGE = "call ducklake_merge_adjacent_files('lake')"


@pytest.mark.only("ducklake")
def test_compact_of_a_followed_model_deletes_nothing_downstream(project):
    source = project.create_source("src", "id int, v int", [(key, -key) for key in range(30)])
    config = {"materialized": "incremental_load", "unique_key": "id", "meta": {"watermark": "v"}}
    project.model("up", "select * from {src}", **config)
    config = {"materialized": "cdc_merge", "unique_key": "id", "meta": {"watermark": "snapshot_id"}}
    project.model("m", "{{ dbt_ingest.ducklake_changes(ref('up')) }}", **config)
    project.run("run", "--select", "+m")
    # The 8 deletes are inlined, and the 28 inserts are not.
    project.sql(f"update {source} set v = 1 where id < 8")
    project.append("src", [(key, 1) for key in range(30, 50)])
    project.run("run", "--select", "+m")
    project.run("run-operation", "dbt_ingest.compact", "--args", "{model: up, force: true}")
    for args in ([], ["--full-refresh"]):
        assert not project.run("run", "--select", "m", *args)["m"].warnings
        assert project.rows("m", "id, v") == project.rows(source)


@pytest.mark.only("ducklake")
def test_every_version_survives_random_maintenance(project, pytestconfig):
    """Writes of up to 10 rows are inlined, and longer ones make files."""
    chance, mirror = random.Random(pytestconfig.getoption("seed")), Mirror(project, scd_type=2)
    size, states = 30, {}

    def write() -> str:
        nonlocal size
        low, width, value = chance.randrange(size), chance.choice([1, 3, 15]), chance.random()
        if chance.random() < 0.3:
            size += width
            return f"insert into {{t}} select range, '{value}' from range({size - width}, {size})"
        verb = chance.choice(["delete from {t}", *[f"update {{t}} set v = '{value}'"] * 2])
        return f"{verb} where id >= {low} and id < {low + width}"

    mirror.change("create table {t} as select range as id, 'a' as v from range(30)")
    for _ in range(4):
        for _ in range(15):
            both = f"begin; {write()}; {write()}; commit"
            mirror.change(chance.choice([write(), write(), write(), both, FLUSH, REWRITE, MERGE]))
            ((version,),) = project.sql("from ducklake_current_snapshot('lake')")
            states[version] = project.rows(mirror.source)
        assert not project.run("run", "--select", "m")["m"].warnings

    def assert_history():
        history = project.rows("m", "id, v, _valid_from, coalesce(_valid_to, 1000000)")
        for version, rows in states.items():
            assert [row[:2] for row in history if row[2] <= version * 2 + 1 < row[3]] == rows

    assert_history()
    project.run("run", "--select", "m", "--full-refresh", "--vars", "{ingest_force: [m]}")
    assert_history()


@pytest.mark.only("ducklake")
def test_a_delete_from_a_merged_file_is_not_lost(project):
    mirror = Mirror(project)
    mirror.change("create table {t} as select range as id, 'a' as v from range(30)")
    mirror.change("insert into {t} select range, 'b' from range(30, 60)", MERGE)
    mirror.change("delete from {t} where id between 20 and 40")
    mirror.load()
    mirror.change("delete from {t}")
    mirror.load()


@pytest.mark.only("ducklake")
def test_a_flush_after_a_rewrite_repeats_no_deletes(project):
    mirror = Mirror(project)
    mirror.change("create table {t} as select range as id, 'a' as v from range(60)")
    for keys in ("id < 15", "id = 20", "id = 21"):
        mirror.change(f"update {{t}} set v = 'b' where {keys}")
    mirror.change(REWRITE, FLUSH)
    mirror.load()
    mirror.change("delete from {t} where id = 30")
    mirror.load()


@pytest.mark.only("ducklake")
def test_a_snapshot_that_a_rewrite_spoilt_is_no_baseline(project):
    mirror = Mirror(project)
    mirror.change("create table {t} as select range as id, 'a' as v from range(30)")
    mirror.change("delete from {t} where id = 20", "update {t} set v = 'b' where id = 28")
    mirror.change("update {t} set v = 'c' where id < 15")
    mirror.change("call ducklake_expire_snapshots('lake', older_than => now())", REWRITE)
    mirror.load()


@pytest.mark.only("ducklake")
def test_changes_from_before_a_column_was_added_or_renamed(project):
    mirror = Mirror(project)
    mirror.change("create table {t} as select range as id, 'a' as v from range(30)")
    mirror.load()
    mirror.change(
        "begin; insert into {t} select range, 'b' from range(100, 150);"
        " delete from {t} where id = 0 or id >= 130; commit",
        "alter table {t} add column w int default 7",
    )
    assert not mirror.load().warnings
    mirror.change("update {t} set w = 8 where id = 1", "alter table {t} rename column w to x")
    assert mirror.load(columns="id, v, x").warned("read whole")


@pytest.mark.only("ducklake", "spark")
def test_a_rename_may_free_its_name(project):
    mirror = Mirror(project)
    delta = "using delta tblproperties (delta.enableChangeDataFeed = true,"
    delta += " delta.columnMapping.mode = 'name')"
    table = delta if project.target == "spark" else ""
    mirror.change(
        f"create table {{t}} (id int, v string) {table}", "insert into {t} values (1, 'a')"
    )
    mirror.load()
    mirror.change(
        "insert into {t} values (2, 'b')",
        "alter table {t} rename column v to old_v",
        "alter table {t} add column v string",
        "insert into {t} values (3, 'c', 'fresh')",
    )
    mirror = Mirror(project, renamed_columns={"v": "old_v"})
    mirror.load(columns="id, old_v, v")
    mirror.load("--full-refresh", columns="id, old_v, v")


@pytest.fixture
def delta_maintenance(project):
    """Deletion vectors need the statistics that the harness switches off for speed."""
    settings = {"stats.collect": "true", "stats.skipping": "true"}
    settings["retentionDurationCheck.enabled"] = "false"
    conf = project.database.session.conf
    before = {name: conf.get(f"spark.databricks.delta.{name}") for name in settings}
    for name, value in settings.items():
        conf.set(f"spark.databricks.delta.{name}", value)
    yield
    for name, value in before.items():
        conf.set(f"spark.databricks.delta.{name}", value)


@pytest.mark.only("spark")
@pytest.mark.usefixtures("delta_maintenance")
def test_delta_across_its_maintenance(project):
    mirror = Mirror(project)
    mirror.change(
        "create table {t} using delta tblproperties (delta.enableChangeDataFeed = true,"
        " delta.enableDeletionVectors = true) as select id, 'a' as v from range(8)",
    )
    mirror.load()
    mirror.change(
        "delete from {t} where id = 0",
        "update {t} set v = 'b' where id = 1",
        "delete from {t} where id = 2",
        "optimize {t}",
    )
    history = str(project.sql(f"describe history {mirror.source}", native=True))
    assert "'numDeletionVectorsAdded': '1'" in history
    assert "OPTIMIZE" in history
    mirror.load()
    assert mirror.rows_read() == 1 + 2 + 1
    # The first restore brings files back, and the second only changes a deletion vector.
    mirror.change("restore {t} to version as of 3", "restore {t} to version as of 1")
    mirror.load()

    # A model that is up to date loses nothing to a vacuum, and one that is behind starts anew.
    mirror.change("optimize {t}", "vacuum {t} retain 0 hours")
    mirror.change("update {t} set v = 'c' where id = 3")
    assert not mirror.load().warnings
    mirror.change("delete from {t} where id = 4", "optimize {t}", "vacuum {t} retain 0 hours")
    assert mirror.load().warned("no longer on record")
    mirror.load("--full-refresh")


@pytest.mark.only("spark")
def test_delta_refuses_versions_past_its_retention(project):
    def let_days_pass(days: int) -> None:
        """A commit's time is that of its file."""
        location = project.database.session.sql(f"describe detail {mirror.source}").first().location
        for file in Path(urlparse(location).path, "_delta_log").glob("*.json"):
            os.utime(file, (moment := file.stat().st_mtime - days * 86400, moment))
        project.database.session._jvm.org.apache.spark.sql.delta.DeltaLog.clearCache()

    mirror = Mirror(project)
    mirror.change(
        "create table {t} using delta tblproperties (delta.enableChangeDataFeed = true)"
        " as select id, 'a' as v from range(4)",
        "delete from {t} where id = 0",
    )
    let_days_pass(8)
    mirror.load()

    mirror.change("alter table {t} set tblproperties (note = 'changes no rows')")
    let_days_pass(8)
    mirror.change("update {t} set v = 'b' where id = 1")
    assert not mirror.load().warnings
    assert mirror.rows_read() == 2

    mirror.change("delete from {t} where id = 2")
    let_days_pass(8)
    assert not mirror.load().warnings

    mirror.change("delete from {t} where id = 3", "insert into {t} values (4, 'c')")
    let_days_pass(8)
    assert mirror.load().warned("no longer on record")

    longer = "delta.deletedFileRetentionDuration = 'interval 2 weeks'"
    mirror.change(f"alter table {{t}} set tblproperties ({longer})")
    mirror.change("delete from {t} where id = 4", "insert into {t} values (5, 'd')")
    let_days_pass(8)
    assert not mirror.load().warnings
