"""What an ordinary load costs, in counts that do not depend on the machine."""

import re

import pytest

from harness import trio

pytestmark = [
    pytest.mark.only("duckdb", "postgres", reason="the engines with a survey of their own"),
    pytest.mark.quick_on("postgres"),
]

RESULTS = {"cdc": "+1 ~1 -1", "inc": "+1 ~1 -1", "log": "+4 ~0 -0"}
# dbt-duckdb lists the keys of all tables once in a run.
DBTS_OWN = re.compile(r"(?i)(begin|commit)$|select database_name, schema_name, table_name, constr")
NAMES = tuple(RESULTS)
CHANGES = [(1, "a2", 5, "U"), (2, None, 6, "D"), (4, "d", 7, "I"), (1, "a3", 8, "U")]


@pytest.fixture
def built(project):
    """Models whose tables and tombstones exist, and a batch with every kind of change."""
    rows = [(1, "a", 1, "I"), (2, "b", 2, "I"), (3, "c", 3, "I"), (3, None, 4, "D")]
    project.create_source("src", trio.COLUMNS, rows)
    project.model("cdc", "select * from {src}", **trio.config("cdc"))
    deletes = {"deleted_when": "op = 'D'"}
    project.model("inc", "select * from {src}", **trio.config("inc", meta=deletes))
    project.model("log", "select * from {src}", **trio.config("inc") | {"unique_key": None})
    project.run()
    project.append("src", CHANGES)
    return project


def calls_of(node) -> list[str]:
    """What the node sent to the database, but for what dbt and its adapter send by themselves."""
    sent = [re.sub(r"(?s)^\s*/\*.*?\*/", "", call).strip() for call in node.statements]
    return [call for call in sent if not DBTS_OWN.match(call)]


@pytest.mark.parametrize("large", [20000, 1], ids=["small boundary", "large boundary"])
def test_an_ordinary_load_makes_three_calls(built, large):
    built.configure({"vars": {"ingest_large_batch": large}})
    run = built.run("run", "--select", *NAMES)
    for name, result in RESULTS.items():
        assert run[name].message.endswith(result)
        assert len(calls_of(run[name])) == 3, calls_of(run[name])
    assert built.rows("cdc", "id, v") == built.rows("inc", "id, v") == [(1, "a3"), (4, "d")]


def test_the_audit_of_a_small_source_adds_no_call(project):
    project.allow_audits()
    rows = [(1, "a", 1, "I"), (2, "b", 2, "I"), (3, "c", 3, "I"), (3, None, 4, "D")]
    project.create_source("src", trio.COLUMNS, rows)
    configs = {
        "cdc": trio.config("cdc"),
        "history": trio.config("cdc", meta={"scd_type": 2}),
        "partial": trio.config("cdc", meta={"ignore_null_updates": True}),
        "inc": trio.config("inc"),
        "log": trio.config("inc") | {"unique_key": None},
    }
    for name, config in configs.items():
        project.model(name, "select * from {src}", **config)
    project.run("run", "--select", *configs)
    project.append("src", CHANGES)
    for calls in (3, 2):
        run = project.run("run", "--select", *configs)
        assert {name: len(calls_of(run[name])) for name in configs} == dict.fromkeys(configs, calls)
        assert all("missed" in calls_of(run[name])[1] for name in configs)


@pytest.mark.only("duckdb", reason="PostgreSQL also moves what is attached to the last version")
def test_a_full_load_makes_three_calls(project):
    project.create_source("src", trio.COLUMNS, CHANGES)
    project.model("m", "select * from {src}", materialized="full_load")
    for _ in range(3):
        calls = calls_of(project.run("run", "--select", "m")["m"])
    assert len(calls) == 3, calls


@pytest.mark.parametrize("large", [20000, 1], ids=["small boundary", "large boundary"])
def test_a_load_with_nothing_new_makes_two_calls_and_writes_nothing(built, large):
    built.configure({"vars": {"ingest_large_batch": large}})
    built.run("run", "--select", *NAMES)
    run = built.run("run", "--select", *NAMES)
    for name in NAMES:
        calls = calls_of(run[name])
        assert run[name].message.endswith("+0 ~0 -0")
        assert len(calls) == 2, calls
        assert not re.search(r"(?im)^\s*(insert|update|delete|merge)\b", "\n".join(calls))
    assert len([call for call in run.statements if "insert into" in call]) == 1
    loads = built.rows("_ingest_ledger", "relation_name, load_id, rows_applied, is_ready")
    assert [load for load in loads if load[1] == 3] == [(name, 3, 0, True) for name in NAMES]


@pytest.mark.only("duckdb", reason="PostgreSQL reads no files")
def test_a_file_load_with_no_new_file_writes_nothing(project, landing):
    landing.model("m", options={"types": {"id": "int"}})
    landing.put("m/a.csv", "id,v\n1,a\nx,b\n")
    project.run("run", "--select", "m")
    run = project.run("run", "--select", "m")
    assert run["m"].message == "FILES +0 -0 from 0 files"
    sent = "\n".join(calls_of(run["m"]))
    assert not re.search(r"(?im)^\s*(insert|update|delete|merge|alter)\b", sent)
    assert len([call for call in run.statements if "insert into" in call]) == 1
    loads = project.rows("_ingest_ledger", "load_id, rows_applied, is_ready")
    assert loads[-1] == (2, 0, True)

    landing.put("m/b.csv", "id,v\n2,c\n")
    assert project.run("run", "--select", "m")["m"].message == "FILES +1 -0 from 1 file"
    assert project.rows("m", "id") == [(1,), (2,)]
    assert len(landing.bad_lines("m")) == 1


def test_a_load_with_nothing_new_is_ready_within_its_run(built):
    built.run("run", "--select", *NAMES)
    built.sql("update analytics._ingest_ledger set ready_at = timestamp '2020-01-01'")
    check = "{{ dbt_ingest.require_ready(ref('cdc'), max_age='1 hour') }}"
    built.model("child", "select * from {{ ref('cdc') }}", materialized="table", pre_hook=check)
    assert "it is stale" in built.run("run", "--select", "child", ok=False)["child"].message
    assert built.run("run", "--select", "cdc", "child")["cdc"].message == "CDC +0 ~0 -0"


def assert_writes_nothing(node, calls: int):
    sent = calls_of(node)
    assert node.message.endswith("+0 ~0 -0")
    assert not re.search(r"(?im)^\s*(insert|update|delete|merge)\b", "\n".join(sent))
    assert len(sent) == calls, sent


def test_the_calls_of_an_event_log_and_of_a_change_feed(project):
    metas = {
        "history": {"scd_type": 2},
        "unmarked": {"scd_type": 2, "watermark": None},
        "partial": {"ignore_null_updates": True},
        "fed": {"change_feed": True},
        "fed_history": {"scd_type": 2, "change_feed": True},
    }
    project.create_source(
        "src", trio.COLUMNS, [(1, "a", 1, "I"), (2, "b", 2, "I"), (3, None, 4, "D")]
    )
    for name, meta in metas.items():
        project.model(name, "select * from {src}", **trio.config("cdc", meta=meta))
    project.run()
    project.append("src", CHANGES)
    run = project.run()
    assert {name: len(calls_of(run[name])) for name in metas} == dict.fromkeys(metas, 3)
    assert project.rows("partial", "id, v") == [(1, "a3"), (4, "d")]
    run = project.run()
    for name in metas:
        assert_writes_nothing(run[name], calls=2)


def test_the_calls_of_extracts(project):
    """Listing the extracts comes before comparing them, and max_shrink needs the table's size."""
    metas = {"marked": {"watermark": "day"}, "unmarked": {"scd_type": 2, "change_feed": True}}
    project.create_source("src", "id int, v varchar, day int", [(1, "a", 1), (2, "b", 1)])
    for name, meta in metas.items():
        config = {"materialized": "cdc_merge", "unique_key": "id"}
        project.model(name, "select * from {src}", **config, meta=meta | {"snapshot_by": "day"})
    project.run()
    for rows, calls in ([(1, "x", 2), (2, "b", 2)], 4), ([(1, "x", 3), (3, "c", 3)], 5):
        project.append("src", rows)
        run = project.run()
        assert {name: len(calls_of(run[name])) for name in metas} == dict.fromkeys(metas, calls)
    assert project.rows("marked", "id, v") == [(1, "x"), (3, "c")]
    run = project.run()
    for name in metas:
        assert_writes_nothing(run[name], calls=2)


def test_the_calls_of_a_derived_load(project):
    project.create_source("src", trio.COLUMNS, [(1, "a", 1, "I"), (2, "b", 2, "I")])
    project.model("fed", "select * from {src}", **trio.config("cdc", meta={"change_feed": True}))
    sql = "select id, count(*) as n from {{ ref('fed') }} group by id"
    meta = {"follows": {"fed": "id"}, "change_feed": True}
    project.model("sums", sql, materialized="derived_load", meta=meta)
    project.run()
    project.append("src", CHANGES)
    calls = calls_of(project.run()["sums"])
    assert project.rows("sums") == [(1, 1), (4, 1)]
    idle = project.run()["sums"]
    assert len(calls) == {"duckdb": 8, "postgres": 10}[project.target], calls
    assert_writes_nothing(idle, calls={"duckdb": 2, "postgres": 4}[project.target])


def test_target_run_shows_the_writes(built):
    built.run("run", "--select", "cdc")
    (file,) = (built.root / "target" / "run").rglob("cdc.sql")
    written = re.findall(r"(?:insert into|merge into) \S*?(\w+)\"?\s", file.read_text())
    assert written == ["cdc__tombstones", "cdc", "_ingest_ledger"]


@pytest.mark.skip_on("dbt2", reason="it reads the manifest of dbt in this process")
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
