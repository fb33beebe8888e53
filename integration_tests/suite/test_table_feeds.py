"""delta_changes and ducklake_changes, on the feeds that the engines themselves keep."""

import pytest

from harness import pages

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
