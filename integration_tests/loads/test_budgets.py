"""What an ordinary keyed load costs, in counts that do not depend on the machine."""

import re

import pytest
import sqlglot

from harness import trio

pytestmark = [
    pytest.mark.only("duckdb", "postgres", reason="the engines with a survey of their own"),
    pytest.mark.quick_on("postgres"),
]

NAMES = ("cdc", "inc")
CHANGES = [(1, "a2", 5, "U"), (2, None, 6, "D"), (4, "d", 7, "I")]


@pytest.fixture
def built(project):
    """Two keyed models whose tables and tombstones exist, and a batch with every kind of change."""
    rows = [(1, "a", 1, "I"), (2, "b", 2, "I"), (3, "c", 3, "I"), (3, None, 4, "D")]
    project.create_source("src", trio.COLUMNS, rows)
    project.model("cdc", "select * from {src}", **trio.config("cdc"))
    deletes = {"deleted_when": "op = 'D'"}
    project.model("inc", "select * from {src}", **trio.config("inc", meta=deletes))
    project.run()
    project.append("src", CHANGES)
    return project


def statements_of(node) -> list[str]:
    """A script counts as its statements. BEGIN and COMMIT do not count."""
    parts = []
    for script in node.statements:
        parts.append([])
        for token in sqlglot.tokenize(script, dialect="postgres"):
            if token.token_type == sqlglot.TokenType.SEMICOLON:
                parts.append([])
            else:
                parts[-1].append(token.text.lower())
    return [" ".join(part) for part in parts if part and part[0] not in ("begin", "commit")]


@pytest.mark.parametrize("large", [20000, 1])
def test_statements_with_changes(built, large):
    built.configure({"vars": {"ingest_large_batch": large}})
    run = built.run("run", "--select", *NAMES)
    for name in NAMES:
        assert run[name].message.endswith("+1 ~1 -1")
        assert len(statements_of(run[name])) <= 12, statements_of(run[name])


@pytest.mark.parametrize("large", [20000, 1])
def test_statements_with_nothing_new(built, large):
    built.configure({"vars": {"ingest_large_batch": large}})
    built.run("run", "--select", *NAMES)
    run = built.run("run", "--select", *NAMES)
    for name in NAMES:
        statements = statements_of(run[name])
        assert run[name].message.endswith("+0 ~0 -0")
        assert len(statements) <= 7, statements
        assert not [each for each in statements if "__held" in each]


def test_a_project_parses_only_its_own_engine(project):
    macros = project.run("parse").result.macros.values()
    paths = {macro.original_file_path for macro in macros if macro.package_name == "dbt_ingest"}
    engines = {found[1] for path in paths if (found := re.match(r"macros/engines/(\w+)", path))}
    assert engines == {"default", project.target}


@pytest.mark.only("postgres")
class TestLargeTable:
    ROWS = 300_000

    def build(self, project, **config):
        project.create_source("src", trio.COLUMNS)
        fill = f"select n, 'v', n, 'I' from generate_series(1, {self.ROWS}) as n"
        project.sql(f"insert into raw.src {fill}", native=True)
        project.model("m", "select * from {src}", **trio.config("cdc", **config))
        project.run("run", "--select", "m")
        project.sql("truncate raw.src")

    def change(self, project, start):
        events = f"select n * 2999, 'w', {start} + n, case when n % 10 = 0 then 'D' else 'U' end"
        project.sql(f"insert into raw.src {events} from generate_series(1, 100) as n", native=True)
        return project.run("run", "--select", "m")["m"]

    def rows_read(self, project):
        """A session reports its counts as it ends."""
        others = "from pg_stat_activity where datname = current_database()"
        while project.sql(f"select 1 {others} and pid <> pg_backend_pid()", native=True):
            project.sql("select pg_sleep(0.05)", native=True)
        read = "select sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) from pg_stat_user_tables"
        return project.sql(f"{read} where schemaname = 'analytics'", native=True)[0][0]

    @pytest.mark.parametrize("meta", [{}, {"scd_type": 2}], ids=["latest", "history"])
    def test_a_small_batch_reads_few_stored_rows(self, project, meta):
        self.build(project, indexes=[{"columns": ["id"]}], meta=meta)
        before = self.rows_read(project)
        load = self.change(project, self.ROWS)
        assert self.rows_read(project) - before <= 20_000
        assert load.message == ("CDC +90 ~100 -0" if meta else "CDC +0 ~90 -10")
        assert "no index" not in load.log

    def test_a_change_from_outside_is_noticed_and_a_missing_index_is_named_once(self, project):
        self.build(project)
        assert "no index on its key" in self.change(project, self.ROWS).log
        project.sql("delete from analytics.m where id = 1")
        project.sql("select pg_stat_force_next_flush()", native=True)
        load = self.change(project, self.ROWS + 100)
        assert load.warned("something else changed it")
        assert "no index" not in load.log + self.change(project, self.ROWS + 200).log
        project.sql("truncate analytics.m")
        assert self.change(project, self.ROWS + 300).message == "CDC +90 ~0 -0"
