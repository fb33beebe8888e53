"""What counts as a change of code, and what one does to files and to a rehearsal.

cases/changed_code.yml has what it does to rows.
"""

import json

import pytest

from harness import package
from harness.engines import NO_FILE_LOAD

pytestmark = pytest.mark.slow

ONE_ENGINE = pytest.mark.only("duckdb", reason="the fingerprints are Jinja's, on both dbts")
RATE = "{% macro priced(amount) %}{{ amount }} * {{ rate() }}{% endmacro %}"
RATE += "{% macro rate() %} FACTOR {% endmacro %}"
KEYED = {"materialized": "incremental_load", "unique_key": "id", "meta": {"watermark": "n"}}
DEFER = ("--defer", "--state", "production")
reads_files = pytest.mark.skip_on(*NO_FILE_LOAD, reason="it reads no files")


def load(project, *args, ok=True, **variables):
    return project.run("run", "--select", "+m", *args, "--vars", json.dumps(variables), ok=ok)["m"]


def build_with_drift(project, sql, **variables):
    """A stored row differs from its source, so any comparison stops the load."""
    source = project.create_source("src", "id int, v int, n int", [(1, 10, 1), (2, 20, 2)])
    project.write("macros/rate.sql", RATE.replace("FACTOR", "1"))
    project.model("m", sql, **KEYED)
    load(project, **variables)
    project.sql(f"update {source} set v = 11 where id = 1")


@ONE_ENGINE
def test_comments_settings_and_values_of_the_run_are_no_change(project):
    sql = """select id, {{ priced('v') }} as v, n, '{{ invocation_id }}' as run,
        '{{ run_started_at }}' as began, '{{ var("job") }}' as job from {src}"""
    build_with_drift(project, sql, job="a")
    commented = "-- it's priced\n{# and dated #}" + sql.replace(" from", " /* all */\n\n  from")
    project.model("m", commented, **KEYED | {"tags": ["a ) }} b"]})
    project.write("macros/rate.sql", RATE.replace("FACTOR", "{# for now #} 1 /* euro */"))
    load(project, job="b")
    assert project.rows("m", "v") == [(10,), (20,)]


@ONE_ENGINE
@pytest.mark.weekly
def test_a_macro_a_var_and_a_view_are_code(project):
    project.configure({"vars": {"bonus": 0}})
    project.model("staged", "select * from {src}", materialized="view")
    columns = "id, {{ priced('v') }} + {{ var('bonus') }} as v, n, '{{ invocation_id }}' as run"
    build_with_drift(project, f"select {columns} from {{{{ ref('staged') }}}}")
    load(project)
    edits = [
        (lambda: project.write("macros/rate.sql", RATE.replace("FACTOR", "2")), 22),
        (lambda: project.configure({"vars": {"bonus": 1}}), 23),
        (lambda: project.model("staged", "select id, 0 as v, n from {src}"), 1),
    ]
    for edit, value in edits:
        edit()
        assert "[changed_code]" in load(project, ok=False).message
        load(project, ingest_restate=["m"])
        assert project.rows("m", "id, v")[0] == (1, value)


@pytest.mark.only("dbt2", reason="it needs both dbts")
def test_a_switch_of_dbt_is_no_change(project):
    build_with_drift(project, "select id, {{ priced('v') }} as v, n from {src}")
    for version in (1, 2):
        project.dbt_version = version
        assert load(project).message.endswith("+0 ~0 -0")


@ONE_ENGINE
@pytest.mark.weekly
def test_the_upgrade_is_no_change(project, released):
    package.link_into(project.root, released)
    build_with_drift(project, "select id, {{ priced('v') }} as v, n from {src}")
    package.link_into(project.root)
    assert load(project).message.endswith("+0 ~0 -0")
    project.model("m", "select id, v, n from {src}", **KEYED)
    assert "[changed_code]" in load(project, ok=False).message


@ONE_ENGINE
def test_restating_is_not_combined_with_another_request(project):
    build_with_drift(project, "select * from {src}")
    refused = load(project, "--full-refresh", ok=False, ingest_restate=["m"])
    assert "cannot be combined" in refused.message
    assert load(project, ingest_restate=True).message.endswith("+0 ~1 -0 (restate)")


@reads_files
def test_files_are_compared_restated_filled_and_kept(project, landing):
    def write(select, **meta):
        types = {"types": {"id": "int", "v": "int"}, "lost_files": "keep"}
        landing.model("m", select=f"{select}, _ingest_file", config={"meta": meta}, options=types)

    write("id, v * 100 as v")
    landing.put("m/gone.csv", "id,v\n1,1\n")
    landing.put("m/stays.csv", "id,v\n2,2\n3,3\nx,bad\n")
    load(project)
    landing.remove("m/gone.csv")
    write("id, v")
    assert "2 stored rows (v: 2)" in load(project, ok=False).message
    assert "+0 ~2 -0 from 1 file" in load(project, ingest_restate=["m"]).message
    assert project.rows("m", "id, v") == [(1, 100), (2, 2), (3, 3)]

    write("id, v, id + v as total")
    landing.put("m/new.csv", "id,v\n4,4\n")
    load(project)
    assert project.rows("m", "id, total") == [(1, None), (2, 4), (3, 6), (4, 8)]
    assert len(landing.bad_lines("m")) == 1

    write("id, v, 0 as total", on_logic_change="keep")
    landing.put("m/newer.csv", "id,v\n5,5\n")
    assert load(project).message == "FILES +1 -0 from 1 file"
    assert project.rows("m", "total") == [(0,), (4,), (6,), (8,), (None,)]


def rehearse(project, ok):
    """The result of a load on a clone, and then that of production's own."""
    ci = f"{project.schema}_ci"
    project.set_profile(extra={"schema": ci})
    project.run("clone", "--select", "m", "--state", "production", "--full-refresh")
    rehearsed = load(project, *DEFER, ok=ok)
    project.set_profile(extra={})
    real = load(project, ok=ok)
    if ok:
        assert rehearsed.message == real.message
        assert project.rows(f"{ci}.m", "id, v") == project.rows("m", "id, v")
    return rehearsed.message


@pytest.mark.skip_on("spark", reason="it has no second schema in these tests")
@pytest.mark.parametrize("hook", [{}, {"pre_hook": "select 1"}], ids=["plain", "hooked"])
def test_a_rehearsal_does_what_production_will(project, hook):
    project.allow_audits()
    rows = [(1, 10, 1), (2, -1, 2), (3, 30, 3)]
    source = project.create_source("src", "id int, v int, n int", rows)
    config = KEYED | hook | {"meta": {"watermark": "n", "expect": {"positive": "v > 0"}}}
    project.model("m", "select * from {src}", **config)
    load(project, "--write-json", "--target-path", "production")
    project.sql(f"update {source} set v = 11 where id = 1")
    project.append("src", [(4, 40, 4)])
    assert rehearse(project, ok=True) == "INCREMENTAL +1 ~0 -0"
    project.model("m", "select id, v * 2 as v, n from {src}", **config)
    assert "3 stored rows (v: 3)" in rehearse(project, ok=False)


@reads_files
@pytest.mark.skip_on("spark", reason="it has no second schema in these tests")
def test_a_rehearsal_reads_only_the_files_that_production_will(project, landing):
    landing.model("m")
    landing.put("m/a.csv", "id,v\n1,a\n")
    load(project, "--write-json", "--target-path", "production")
    landing.put("m/b.csv", "id,v\n2,b\n")
    assert rehearse(project, ok=True) == "FILES +1 -0 from 1 file"
    project.set_profile(extra={"schema": f"{project.schema}_ci"})
    assert load(project, *DEFER).message == "FILES +0 -0 from 0 files"
