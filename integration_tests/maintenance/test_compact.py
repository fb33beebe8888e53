"""`compact` on tables: thresholds, the report, hooks, and what each engine does."""

import re

import pytest

pytestmark = pytest.mark.quick_on("postgres")

EVENTS = "id int, v varchar, seq int, op varchar"
CDC = {"sequence_by": "seq", "operation": "op", "watermark": "seq"}
LOG = {"materialized": "incremental_load", "meta": {"watermark": "id"}}


def compact(project, arguments="{}", **options):
    return project.run("run-operation", "dbt_ingest.compact", "--args", arguments, **options)


def writes(transcript):
    verbs = r"\s*(insert|delete|merge|create|drop|alter|call|vacuum|analyze|optimize|reorg|checkp)"
    statements = [re.sub(r"(?s)/\*.*?\*/", "", sql) for sql in transcript.statements]
    return [sql for sql in statements if re.match(verbs, sql) and "__ingest_described" not in sql]


def lake_files(project, name):
    listed = f"ducklake_list_files('lake', '{name}', schema => '{project.schema}')"
    return project.sql(f"select count(data_file), count(delete_file) from {listed}")[0]


def load_and_delete(project, **config):
    """Leaves 1,500 of 3,000 rows, which are not stored in the order of their key."""
    source = project.create_source("src", EVENTS)
    numbers = "from generate_series(1, 3000) as numbers (i)"
    project.sql(f"insert into {source} select 3001 - i, 'v' || i, i, 'I' {numbers}")
    config = {"materialized": "cdc_merge", "unique_key": "id", "meta": CDC} | config
    project.model("m", "select * from {src}", **config)
    project.run("run", "--select", "m")
    if project.target == "postgres":
        # It would now and then get to the dead rows first.
        no_autovacuum = f"alter table {project.relation('m')} set (autovacuum_enabled = false)"
        project.sql(no_autovacuum, native=True)
    project.sql(f"insert into {source} select i, null, 3000 + i, 'D' {numbers} where i % 2 = 0")
    return project.run("run", "--select", "m")


ODD_ROWS = [(key, f"v{3001 - key}") for key in range(1, 3000, 2)]


@pytest.mark.skip_on("spark", reason="the Delta test covers it in fewer runs")
@pytest.mark.skip_on("snowflake", "bigquery", reason="they keep no dead rows")
def test_dead_rows_are_reported_and_removed_and_then_nothing_is_written(project):
    load_and_delete(project)
    if project.target == "postgres":
        # Closed connections report their counts a moment later.
        project.sql(f"analyze {project.relation('m')}", native=True)

    steps = {"ducklake": "flush inlined rows, rewrite", "postgres": "vacuum", "trino": "optimize"}
    first = steps.get(project.target, "rewrite")
    for arguments, line in [
        ("{model: m, max_dead_ratio: 0.9}", r"m: nothing to do \(.*\d+ dead rows"),
        ("{model: m, dry_run: true}", rf"m: would {first}.*[1-9]\d* dead rows"),
    ]:
        run = compact(project, arguments)
        assert re.search(line, run.log), run.log
        assert not [sql for sql in writes(run) if "analyze" not in sql or "vacuum" in sql]

    assert re.search(r"m: .*00 dead rows -> .*B, 0 dead rows", compact(project).log)
    assert project.rows("m", "id, v") == ODD_ROWS
    again = compact(project)
    assert "m: nothing to do" in again.log
    assert writes(again) == []

    project.append("src", [(2, "late", 1, "U"), (4, "new", 9000, "I")])
    assert project.run("run", "--select", "m")["m"].message == "CDC +1 ~0 -0"


@pytest.mark.skip_on("spark", reason="the Delta test covers it in fewer runs")
@pytest.mark.skip_on("snowflake", "bigquery", reason="they keep no dead rows")
def test_post_hook_compacts_once_the_load_is_committed(project):
    run = load_and_delete(project, post_hook="{{ dbt_ingest.compact() }}")
    assert re.search(r"m: .*00 dead rows ->.* 0 dead rows", run["m"].log)
    assert run["m"].message == "CDC +0 ~0 -1500"
    assert project.rows("m", "id, v") == ODD_ROWS

    project.model("plain", "select 1 as id", post_hook="{{ dbt_ingest.compact() }}")
    again = project.run("run", "--select", "m", "plain")
    assert "dead rows" not in again.log
    assert not again["m"].warnings
    assert "it is no ingest model" in again["plain"].log


@pytest.mark.only("duckdb")
def test_rewrite_sorts_by_key_and_keeps_the_table_s_definition(project):
    columns = [
        {"name": "id", "data_type": "int", "constraints": [{"type": "primary_key"}]},
        {"name": "v", "data_type": "varchar", "constraints": [{"type": "not_null"}]},
        {"name": "seq", "data_type": "int", "description": "It's the order"},
        {"name": "op", "data_type": "varchar"},
    ]
    check = {"type": "check", "expression": "seq > 0"}
    model = {"name": "m", "description": "Rows", "columns": columns, "constraints": [check]}
    project.write("models/m.yml", {"models": [model]})
    load_and_delete(
        project,
        contract={"enforced": True},
        persist_docs={"relation": True, "columns": True},
        alias="my table",
    )
    table = project.relation('"my table"')
    project.sql(f'create unique index "by seq" on {table} (seq, lower(v))')
    project.sql("""comment on index analytics."by seq" is 'Finds an event'""")
    project.sql(f"create view analytics.reader as select id, v from {table}")
    assert project.sql(f"select id, v from {table} order by rowid") != ODD_ROWS

    def definition():
        return [
            project.sql(f"select {what} from duckdb_{kind}() where table_name = 'my table'")
            for kind, what in [
                ("tables", "sql, comment"),
                ("indexes", "sql, comment"),
                ("columns", "column_name, comment"),
            ]
        ]

    before = definition()
    assert all(word in str(before) for word in ["PRIMARY KEY", "CHECK", "Rows", "the order"])
    project.sql(f"create table analytics.child (id int references {table} (id))")
    assert compact(project).warned("the foreign key of child")
    project.sql("drop table analytics.child")

    assert "(rewrite in order of id)" in compact(project).log
    assert definition() == before
    assert project.sql(f"select id, v from {table} order by rowid") == ODD_ROWS
    assert project.rows("reader") == ODD_ROWS


@pytest.mark.only("duckdb")
def test_on_run_end_compacts_the_models_of_real_runs_only(project):
    project.configure({"on-run-end": "{{ dbt_ingest.compact(force=true) }}"})
    project.create_source("src", "id int", [(1,)])
    project.model("chosen", "select * from {src}", materialized="full_load")
    project.model("other", "select * from {src}", **LOG)
    log = project.run().log
    assert re.search(r"chosen: .* -> ", log)
    assert re.search(r"other: .* -> ", log)
    assert "other:" not in project.run("run", "--select", "chosen").log
    assert writes(project.run("compile")) == []
    assert project.rows("chosen") == project.rows("other") == [(1,)]


@pytest.mark.only("duckdb")
def test_bad_arguments_are_named(project):
    project.model("m", "select 1 as id", **LOG)
    log = compact(project, "{min_files: 0, snapshot_retention: 7}", ok=False).log
    assert "min_files is 0" in log
    assert "snapshot_retention is 7" in log
    assert "This project has m." in compact(project, "{model: n}", ok=False).log
    assert "DuckDB has no way" in compact(project, "{model: m, where: id = 1}", ok=False).log
    assert "m: skipped, as it has no table" in compact(project).log


@pytest.mark.only("ducklake")
def test_only_files_below_small_file_mb_are_merged(project):
    project.create_source("src", "id int, v varchar")
    project.model("m", "select * from {src}", **LOG)
    project.run("run", "--select", "m")
    for _ in range(2):  # about 3 MB each
        project.sql(f"insert into {project.relation('m')} select i, uuid() from range(90000) r (i)")
    assert "m: nothing to do" in compact(project, "{min_files: 2, small_file_mb: 1}").log
    assert lake_files(project, "m") == (2, 0)
    compact(project, "{min_files: 2, small_file_mb: 10}")
    assert lake_files(project, "m") == (1, 0)


@pytest.mark.only("ducklake")
@pytest.mark.quick_on("ducklake")
def test_500_ducklake_files_become_a_handful(project):
    project.create_source("src", "id int, part int", [(-1, 0)])
    project.model("m", "select * from {src}", partitioned_by="part", **LOG)
    project.run("run", "--select", "m")
    table = project.relation("m")
    for start in range(0, 10_000, 100):
        project.sql(f"insert into {table} select i, i % 5 from range({start}, {start + 100}) r (i)")
    # One delete makes delete files, and the other is kept in the catalog.
    project.sql(f"delete from {table} where id < 80; delete from {table} where id = 9999")
    rows = project.rows("m")
    snapshot = project.sql("from ducklake_current_snapshot('lake')")[0][0]
    assert lake_files(project, "m")[0] >= 500

    def on_disk():
        return len(list(project.root.glob("lake.ducklake.files/analytics/m/**/*.parquet")))

    assert re.search(r"m: 50\d files, .*, 81 dead rows -> 5 files, .* 0 dead", compact(project).log)
    assert lake_files(project, "m") == (5, 0)
    assert project.rows("m") == rows
    assert writes(compact(project)) == []

    compact(project, "{snapshot_retention: 1 day}")
    assert sorted(project.sql(f"from {table} at (version => {snapshot})")) == rows
    assert on_disk() > 500
    assert (
        "whole catalog" in compact(project, "{model: m, snapshot_retention: 1 day}", ok=False).log
    )
    for _ in ("expire", "delete"):
        compact(project, "{snapshot_retention: 0 seconds}")
    assert on_disk() == 5
    assert project.rows("m") == rows


@pytest.mark.only("ducklake")
def test_inlined_rows_are_flushed_and_dead_rows_at_the_end_of_a_file_count(project):
    project.model("m", "select i as id from range(3000) as r (i)", **LOG)
    project.run("run", "--select", "m")
    project.sql("delete from analytics.m where id >= 1000; insert into analytics.m values (-1)")
    log = compact(project, "{model: m}").log
    assert re.search(r"2000 dead rows, 1 inlined row -> 1 file, \S+ kB, 0 dead rows \(flush", log)
    assert project.rows("m") == [(key,) for key in range(-1, 1000)]


@pytest.fixture
def delta_settings(project):
    """Deletion vectors need the statistics that the harness switches off for speed."""
    settings = {
        "spark.databricks.delta.stats.collect": "true",
        "spark.databricks.delta.stats.skipping": "true",
        # VACUUM would list the table's folders in 10,000 tasks.
        "spark.sql.sources.parallelPartitionDiscovery.parallelism": "1",
    }
    conf = project.database.session.conf
    before = {name: conf.get(name) for name in settings}
    for name, value in settings.items():
        conf.set(name, value)
    yield
    for name, value in before.items():
        conf.set(name, value)


@pytest.mark.only("spark")
@pytest.mark.usefixtures("delta_settings")
def test_500_delta_files_become_a_handful(project):
    project.model(
        "m",
        "select id, cast(id % 2 as int) as part, id * 7 % 100 as other from range(0, 1000, 1, 1)",
        materialized="incremental_load",
        meta={"watermark": "id"},
        partition_by="part",
        tblproperties={"delta.enableDeletionVectors": "true"},
        pre_hook="set spark.sql.files.maxRecordsPerFile = 2",
        post_hook=[
            "reset spark.sql.files.maxRecordsPerFile",
            "{{ dbt_ingest.compact(where='part = 0', zorder_by=['other', 'id']) }}",
        ],
    )
    table = project.relation("m")

    def files():
        return project.sql(
            f"select part, count(distinct _metadata.file_path) from {table} group by 1 order by 1",
            native=True,
        )

    log = project.run("run", "--select", "m").log
    assert re.search(r"m: 250 files, .* -> 1 file, .*Z-order of other, id", log)
    assert files() == [(0, 1), (1, 250)]
    assert "Use only part" in compact(project, "{model: m, where: id > 5}", ok=False).log

    project.sql(f"delete from {table} where part = 0 and id < 600", native=True)
    log = compact(project, "{min_rows: 10, snapshot_retention: 7 days}").log
    assert re.search(r"m: 251 files, .* -> 2 files, .* 0 dead rows \(purge.*, optimize", log)
    assert files() == [(0, 1), (1, 1)]
    kept = [key for key in range(1000) if key % 2 or key >= 600]
    assert project.rows("m") == [(key, key % 2, key * 7 % 100) for key in kept]
    assert writes(compact(project)) == []
