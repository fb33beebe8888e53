"""What PostgreSQL makes hard: dependent views, short names, join plans, readers and rivals."""

import os
import re
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

from harness import injector, trio
from harness.invocation import ENVIRONMENT
from harness.operations import operate

pytestmark = [pytest.mark.only("postgres"), pytest.mark.quick_on("postgres")]

CDC = {"sequence_by": "seq", "operation": "op"}


def test_dependent_views_and_grants_survive_swaps_and_column_changes(project):
    role = f"reader_{project.database.name}"
    project.create_source("src", "id int, v varchar, extra int", [(1, "a", 7)])
    project.model("m", "select * from {src}", materialized="table")
    project.model("fits", "select id from {{ ref('m') }}", materialized="view")
    project.model("breaks", "select extra from {{ ref('m') }}", materialized="view")
    project.run()
    project.sql(
        f"""create role {role};
        create view raw.mine with (security_barrier) as select id, v from analytics.m;
        create materialized view raw.on_top as select count(*) as n from raw.mine;
        create unique index on raw.on_top (n);
        comment on view raw.mine is 'it''s 100% mine';
        grant select on raw.mine, analytics.m to {role}""",
        native=True,
    )

    def load(select, ok=True):
        project.model("m", select, materialized="full_load", meta={"keep_versions": 1})
        return project.run("run", "--select", "m", ok=ok)["m"]

    load("select * from {src}")
    project.append("src", [(2, "b", 8)])
    load("select * from {src}")
    assert project.rows("breaks") == [(7,), (8,)]

    assert "dropped the view analytics.breaks" in load("select v, id::bigint from {src}").log
    assert "breaks" not in project.relations()
    assert project.rows("fits") == [(1,), (2,)]
    assert project.sql(
        f"""select obj_description('raw.mine'::regclass), reloptions,
            has_table_privilege('{role}', 'raw.mine', 'select'),
            has_table_privilege('{role}', 'analytics.m', 'select'),
            (select count(*) from pg_indexes where tablename = 'on_top')
        from pg_class where relname = 'mine'""",
        native=True,
    ) == [("it's 100% mine", ["security_barrier=true"], True, True, 1)]

    assert "the view raw.mine depends on it" in load("select id from {src}", ok=False).message
    assert project.rows("raw.mine") == [(1, "a"), (2, "b")]

    # dbt must still know of the views that were made anew under it.
    project.model("m", "select extra, id, v from {src}", materialized="full_load")
    project.run()
    assert project.rows("breaks") == [(7,), (8,)]


def test_a_view_on_a_merged_table_survives_widening_and_a_refresh(project):
    project.create_source("src", "id int, seq int, op varchar", [(1, 1, "I")])
    config = {"materialized": "cdc_merge", "unique_key": "id", "meta": CDC}
    project.model("m", "select * from {src}", **config)
    project.run()
    role = f"reader_{project.database.name}"
    project.sql(
        f"""create role {role};
        create view raw.mine as select id from analytics.m;
        grant select (id) on raw.mine, analytics.m to {role};
        alter default privileges grant select on tables to {role}""",
        native=True,
    )
    project.model("m", "select id::bigint, seq, op from {src}", **config)
    project.run()
    project.append("src", [(2, 2, "I")])
    project.run("run", "--full-refresh")
    assert project.rows("raw.mine") == [(1,), (2,)]
    assert project.columns("raw.mine") == {"id": "bigint"}
    for name in ("raw.mine", "analytics.m"):
        whole = f"has_table_privilege('{role}', '{name}', 'select')"
        column = f"has_column_privilege('{role}', '{name}', 'id', 'select')"
        assert project.sql(f"select {whole}, {column}", native=True) == [(False, True)]


def test_long_names_do_not_collide(project):
    project.create_source("src", "id int, seq int, op varchar", [(1, 1, "I"), (2, 2, "I")])
    stem = "a_very_long_model_name_" + "x" * 37
    for key in (1, 2):
        select = f"select * from {{src}} where id = {key}"
        project.model(f"{stem}_f{key}", select, materialized="full_load")
        project.model(f"{stem}_c{key}", select, materialized="cdc_merge", unique_key="id", meta=CDC)
    project.run()
    project.append("src", [(1, 5, "D"), (2, 6, "bad")])
    project.run()
    project.sql("delete from raw.src where op <> 'I'")
    project.run()
    assert [project.rows(f"{stem}_{kind}", "id") for kind in ("f1", "f2", "c1", "c2")] == [
        [(1,)],
        [(2,)],
        [],
        [(2,)],
    ]


def test_a_named_key_in_a_contract_serves_every_version(project):
    project.create_source("src", "id int", [(1,)])
    project.model("m", "select * from {src}", materialized="full_load")
    model = {
        "name": "m",
        "config": {"contract": {"enforced": True}},
        "columns": [{"name": "id", "data_type": "int"}],
        "constraints": [
            {"type": "primary_key", "name": "m_key", "columns": ["id"], "warn_unsupported": False}
        ],
    }
    project.write("models/m.yml", {"models": [model]})
    project.run()
    project.run()
    project.append("src", [(1,)])
    assert "duplicate key" in project.run(ok=False)["m"].message
    assert project.rows("m") == [(1,)]


def test_null_safe_joins_hash_at_a_million_rows(project):
    project.create_source("src", "a int, b varchar, seq int, op varchar")
    fill = "insert into raw.src select n, nullif(n % 3, 0), {}, {} from generate_series(1, {}) as n"
    project.sql(fill.format(1, "'I'", 1_000_000), native=True)
    config = {"materialized": "cdc_merge", "unique_key": ["a", "b"], "meta": CDC}
    project.model("m", "select * from {src}", **config)
    project.run()
    project.sql("truncate raw.src; " + fill.format(2, "'U'", 10_000), native=True)
    project.sql(fill.format(3, "'D'", 1_000), native=True)
    # A failing hook leaves the table as it was, so that the load's statements can be explained.
    project.model("m", "select * from {src}", **config, post_hook="select 1 / 0")
    plan = []
    with closing(project.database.connect()) as connection, connection.cursor() as cursor:
        cursor.execute("begin")
        for statement in project.run(ok=False)["m"].single_statements:
            if re.search("create temporary table __ingest_(batch|verdicts)|merge into", statement):
                cursor.execute(f"explain analyze {statement}")
                plan += [line for (line,) in cursor.fetchall()]
            elif re.search("analyze |set local", statement):
                cursor.execute(statement)
        cursor.execute("select count(*), sum(seq) from analytics.m")
        assert cursor.fetchall() == [(999_000, 1_008_000)]
    shown = "\n".join(plan)
    assert len(re.findall(r"(?:Hash|Merge) Cond: .*COALESCE\(+__(?:stored|held)\.b", shown)) == 2, (
        shown
    )
    assert not re.search("Nested Loop|SubPlan", shown), shown


def test_a_reader_never_sees_an_error_or_a_partial_table_during_swaps(project):
    seen, errors, stop = set(), [], threading.Event()

    def load(number):
        # Every other swap changes the columns, which cannot be done by replacing the view.
        columns = f"n, {number} as number" if number % 4 < 2 else f"{number} as number, n"
        select = f"select {columns} from generate_series(1, 5000) as n"
        project.model("m", select, materialized="full_load", meta={"keep_versions": 1})
        project.run("run", "--select", "m")

    def poll():
        with closing(project.database.connect()) as connection, connection.cursor() as cursor:
            while not stop.wait(0.002):
                try:
                    cursor.execute("select min(number), max(number), count(*) from analytics.m")
                    seen.add(cursor.fetchone())
                except Exception as error:
                    errors.append(error)

    load(0)
    reader = threading.Thread(target=poll)
    reader.start()
    try:
        for number in range(1, 21):
            load(number)
    finally:
        stop.set()
        reader.join()
    assert errors == []
    assert len(seen) > 10
    assert seen <= {(number, number, 5000) for number in range(21)}


def test_of_two_processes_on_one_model_one_waits_and_nothing_is_doubled(project):
    project.create_source("src", "id int", [(1,), (1,), (2,)])
    project.model(
        "m", "select * from {src}", materialized="incremental_load", meta={"watermark": "id"}
    )
    # dbt's own `create schema if not exists` fails if two processes send it at once.
    project.sql("create schema if not exists analytics", native=True)
    dbt = [Path(sys.executable).parent / "dbt", "run", "--select", "m", "--profiles-dir", "."]
    backfill = ["--vars", "{ingest_backfill: {from: 0, to: 9}}", "--target-path", "other"]
    waiting = "select count(distinct pid) from pg_locks where not granted"

    # The source stays locked until one process waits for it, and the other for that process.
    with closing(project.database.connect()) as connection, connection.cursor() as cursor:
        cursor.execute("begin; lock table raw.src")
        rivals = [
            subprocess.Popen(
                dbt + args, cwd=project.root, env=os.environ | ENVIRONMENT, stdout=subprocess.PIPE
            )
            for args in ([], backfill)
        ]
        while project.sql(waiting) != [(2,)] and all(rival.poll() is None for rival in rivals):
            time.sleep(0.1)
        waits = project.sql("select locktype from pg_locks where not granted order by 1")
    outputs = [rival.communicate()[0].decode() for rival in rivals]

    assert [rival.returncode for rival in rivals] == [0, 0], outputs
    assert waits == [("advisory",), ("relation",)]
    assert project.rows("m") == [(1,), (1,), (2,)]
    assert project.rows("_ingest_ledger", "load_id, rows_inserted") == [(1, 3), (2, 0)]


def test_two_spellings_of_a_key_are_one_key_also_beside_nulls(project):
    spellings = {
        "citext": ("A", "a"),
        "interval": ("1 day", "24 hours"),
        "jsonb": ("[1]", "[1.0]"),
        "numeric[]": ("{1}", "{1.0}"),
    }
    project.sql("create extension citext", native=True)
    for n, kind in enumerate(spellings):
        source = project.source(f"s{n}")
        project.sql(f"create table {source} (k {kind}, part int, seq int, op text)", native=True)
        config = {"materialized": "cdc_merge", "unique_key": ["k", "part"], "meta": CDC}
        project.model(f"m{n}", f"select * from {source}", **config)
    for rows, right in [
        ("('{0}', 1, 1, 'I'), ('{1}', 1, 2, 'I'), (null, 1, 3, 'I')", [(2,), (3,)]),
        ("('{0}', 1, 4, 'U'), (null, 1, 5, 'U')", [(4,), (5,)]),
        ("('{1}', 1, 6, 'D'), (null, 1, 7, 'U')", [(7,)]),
    ]:
        for n, pair in enumerate(spellings.values()):
            source = project.source(f"s{n}")
            project.sql(f"insert into {source} values {rows.format(*pair)}", native=True)
        project.run()
        assert [project.rows(f"m{n}", "seq") for n in range(len(spellings))] == [right] * 4


@pytest.mark.parametrize("pre_hook", [{"sql": "select 1", "transaction": False}, "commit"])
def test_a_load_has_its_transaction_after_a_hook_that_commits(project, pre_hook):
    trio.create(project, 1, pre_hook=pre_hook)
    project.run()
    trio.add(project, 2)
    trio.write(project, pre_hook=pre_hook, post_hook="select no_such_column")
    trio.assert_failed(project.run(ok=False), "no_such_column")
    trio.assert_ids(project, 1)


def test_an_operation_has_a_transaction(project):
    for value in (1, 2):
        project.model("m", f"select {value} as v", materialized="full_load")
        project.run()
    with injector.failing_after({}) as whole:
        operate(project, "rollback", model="m")
    project.run()
    ran = whole.statements[injector.COMMAND]
    swap = next(n for n, statement in enumerate(ran, 1) if "create or replace view" in statement)
    with injector.failing_after({injector.COMMAND: swap}):
        operate(project, "rollback", model="m", ok=False)
    assert project.rows("m") == [(2,)]


def test_a_profile_without_transactions_is_refused(project):
    trio.create(project, 1)
    project.run()
    trio.add(project, 2)
    project.set_profile(extra={"autocommit": True})
    assert "Remove autocommit" in project.run(ok=False).log
    assert "inc: the profile" in operate(project, "rewind", model="inc", to=0, ok=False).log
    trio.assert_ids(project, 1)


def test_a_version_that_a_hook_committed_before_a_failure_is_still_guarded(project):
    def load(sql, ok, **config):
        project.model("m", sql, materialized="full_load", meta={"keep_versions": 1}, **config)
        return project.run("run", "--select", "m", ok=ok)["m"]

    load("select 1 as v", True)
    load("select 2 as v", False, post_hook=["select 1; commit", "select no_such_column"])
    assert "allow_empty" in load("select 3 as v where false", False).message
    assert project.rows("m") == [(2,)]
    assert load("select 4 as v", True).message == "FULL 1 row (was 1)"
    assert len([name for name in project.relations() if name.startswith("m__v")]) == 1


def test_a_refresh_takes_a_key_from_uuid_to_text_and_back(project):
    project.create_source("src", trio.COLUMNS)
    trio.add(project, 1, 2)
    for kind in ("uuid", "text", "uuid"):
        key = f"cast(cast(md5(v) as uuid) as {kind})"
        trio.write(project, f"select {key} as id, v, n, op from {{src}}")
        project.run("run", "--full-refresh")
        trio.assert_rows(project, "v, pg_typeof(id)::text", [("v1", kind), ("v2", kind)])
