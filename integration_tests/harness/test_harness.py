"""The harness itself, with dbt's own materializations: a fault here would hide faults elsewhere."""

import pytest

from harness.cases import Case, Run
from harness.expectations import verify
from harness.player import Player


@pytest.mark.skip_on("bigquery", reason="dbt does not turn a table into a view there")
def test_a_run_sees_the_present_source_model_and_macros(project):
    source = project.create_source("src", "id int, v varchar", [(1, "it's"), (2, None)])
    project.write("macros/n.sql", "{% macro n() %}10{% endmacro %}")
    project.model("m", "select id + {{ n() }} as id, v from {src}", materialized="table")
    project.model("broken", "select {{ exceptions.warn('careful') }} no_such_column")
    first = project.run(ok=False)
    assert project.rows("m") == [(11, "it's"), (12, None)]
    assert any("id + 10" in statement for statement in first["m"].statements)
    assert first["broken"].status == "error"
    assert first["broken"].warned("careful")
    assert not first["m"].warned("careful")

    project.sql(f"delete from {source} where id = 1; update {source} set v = 'b'")
    project.write("macros/n.sql", "{% macro n() %}20{% endmacro %}")
    project.model("m", "select v, id + {{ n() }} as id from {src}", materialized="view")
    project.run("run", "--select", "m")
    assert project.rows("m") == [("b", 22)]
    assert list(project.columns("m")) == ["v", "id"]
    assert project.relations()["m"] == "view"


@pytest.mark.skip_on("bigquery", reason="it has no sessions")
def test_the_time_zone_reaches_dbt(project):
    zone = (
        "current_timezone()"
        if project.target in ("spark", "trino")
        else "current_setting('TimeZone')"
    )
    project.set_profile(time_zone="Asia/Tokyo")
    project.model("m", f"select {zone} as zone", materialized="table")
    project.run("run", "--select", "m")
    assert project.rows("m") == [("Asia/Tokyo",)]


@pytest.mark.only("duckdb")
def test_each_unmet_expectation_fails_its_own_case_alone(project):
    runs = {
        "right": Run(add=[[1], [1]], rows=[[1], [1]], quarantined=0),
        "right_failure": Run(model="select nope from {src}", fails="nope"),
        "rows": Run(add=[[1], [1]], rows=[[1]]),
        "fails": Run(fails=""),
        "error": Run(model="select nope from {src}"),
        "message": Run(message="never said"),
        "warns": Run(warns="never said"),
        "quarantined": Run(quarantined=1),
        "sql": Run(sql="not sql"),
    }
    cases = [Case(name, "id int", {"materialized": "table"}, [run]) for name, run in runs.items()]
    player = Player(project, cases)
    for played in player.play():
        with player.blame(played.case):
            verify(project, played)
    assert set(runs) - set(player.failures) == {"right", "right_failure"}


@pytest.mark.only("warehouse")
@pytest.mark.quick_on("warehouse")
def test_the_stand_in_for_a_warehouse_is_strict_about_null(project):
    select = "select greatest(1, null) as a, concat_ws(',', 'x', null) as b, least(1, 2) as c"
    project.model("m", select, materialized="table")
    project.run()
    assert project.rows("m") == [(None, None, 1)]
