"""max_lag, usual_volume and `status --problems`, in dbt alone."""

from datetime import UTC, datetime, timedelta

import pytest

from harness.operations import operate
from harness.project import source_call
from maintenance.problems import kinds, mend, problems

pytestmark = [
    pytest.mark.skip_on("spark", reason="many loads, and each is slow"),
    pytest.mark.slow,
    pytest.mark.weekly,
]


def ago(**length):
    return f"{datetime.now(UTC) - timedelta(**length):%Y-%m-%d %H:%M:%S}"


def incremental(project, name, source=None, **meta):
    sql = f"select * from {source_call(source or name)}"
    meta = {"watermark": "at"} | meta
    project.model(name, sql, materialized="incremental_load", unique_key="id", meta=meta)


def declare(project, **arguments):
    models = [
        {"name": name, "data_tests": [{"dbt_ingest.usual_volume": {"arguments": given}}]}
        for name, given in arguments.items()
    ]
    project.write("models/tests.yml", {"models": models})


def test_each_problem_is_listed_and_its_command_mends_it(project):
    columns = 'id int, "at" timestamp'
    project.create_source("fine", columns, [(1, ago(minutes=5))])
    project.create_source("stalled", columns, [(1, ago(hours=29, minutes=5))])
    project.create_source("dirty", columns, [(1, ago(hours=1))])
    shrunk = project.create_source("shrunk", "id int", [(n,) for n in range(20)])
    incremental(project, "fine", max_lag="6 hours")
    incremental(project, "stalled", max_lag="6 hours")
    incremental(project, "unlimited", "stalled")
    incremental(project, "dirty", expect={"positive": "id > 0"})
    incremental(project, "broken", "fine")
    project.model("shrunk", f"select * from {source_call('shrunk')}", materialized="full_load")
    project.run()

    project.sql(f"delete from {shrunk} where id > 0")
    project.append("dirty", [(-1, ago(minutes=1))])
    incremental(project, "broken", "fine", watermark="nope")
    project.run("run", "-s", "shrunk", "dirty", "broken", ok=False)
    incremental(project, "unbuilt", "fine")
    found = problems(project)
    assert kinds(found) == {
        "broken": ["failing"],
        "dirty": ["quarantining"],
        "shrunk": ["unusual"],
        "stalled": ["late"],
        "unbuilt": ["not ready"],
    }
    assert found["shrunk"]["unusual"]["reason"] == "load 2 has 1 row, where 20 is usual."
    assert "got only old rows" in found["stalled"]["late"]["next_step"]
    text = operate(project, "status", problems=True).logs[-1]
    assert "stalled is late: its data is 29 hours behind, and max_lag is 6 hours." in text
    assert 'watermark names "nope"' in text
    assert "fine" not in text
    assert "shrunk is unusual: load 2" in operate(project, "status").logs[-1]

    incremental(project, "broken", "fine")
    incremental(project, "dirty", expect={"positive": "id <> 0"})
    project.append("stalled", [(2, ago(minutes=1))])
    for listed in found.values():
        mend(project, *listed.values())
    assert len(project.rows("shrunk")) == 20
    assert project.rows("dirty", "id") == [(-1,), (1,)]
    assert operate(project, "status", problems=True).logs[-1] == "No problems."


@pytest.mark.only("duckdb")
def test_what_counts_as_new_and_as_a_mistake(project):
    project.create_source("m", 'id int, "at" timestamp', [(1, ago(hours=1)), (-1, ago(hours=1))])
    incremental(project, "m", expect={"positive": "id > 0"})
    project.run("run", "-s", "m")
    project.run("run", "-s", "m")
    assert problems(project, since="0 seconds") == {}
    assert kinds(problems(project, model="raw.m")) == {"raw.m": ["not ready"]}
    found = problems(project)["m"]["quarantining"]
    assert found["reason"] == "its quarantine has 1 new row."

    incremental(project, "m", max_lag="0 seconds")
    assert "Check its schedule" in problems(project)["m"]["late"]["next_step"]

    incremental(project, "m", max_lag="6h")
    declare(project, m={"ratio": 2})
    text = operate(project, "status", problems=True).logs[-1]
    assert 'm is misconfigured: max_lag is "6h"' in text
    assert "m is misconfigured: usual_volume got ratio: 2" in text
    assert "m: usual_volume got ratio: 2" in project.run("test", ok=False).log
    assert "max_lag is '6h'. Set it to a time" in project.run("run", "-s", "m", ok=False).log


def test_usual_volume_judges_a_load_by_the_earlier_ones(project):
    project.create_source("src", 'id int, "at" int')
    project.configure({"vars": {"most": 10}})
    tested = {"plain": {}, "lenient": {"skip_empty": True, "max_ratio": "{{ var('most') }}"}}
    tested["exempt"] = {"min_ratio": None, "max_ratio": None}
    tested["coarse"] = {"min_change": 50}
    for name in [*tested, "untested"]:
        incremental(project, name, "src")
    declare(project, **tested)
    ids = iter(range(10_000))

    def load(size, *flags):
        project.append("src", [(n, n) for _, n in zip(range(size), ids, strict=False)])
        run = project.run("build", "-s", "package:test_project", *flags, ok=None)
        assert all(node.status != "error" for node in run.nodes.values()), run.log
        failed = " ".join(name for name, node in run.nodes.items() if node.status == "fail")
        return [name for name in tested if f"usual_volume_{name}" in failed], run.log

    # Neither the first build nor a short history says what is usual.
    for size in (500, 20, 22, 21):
        assert load(size)[0] == []
    failed, log = load(1)
    assert failed == ["plain", "lenient"]
    assert "plain: load 5 has 1 row, where 21 is usual." in log
    assert list(problems(project)) == ["lenient", "plain", "untested"]
    assert load(100)[0] == ["plain", "coarse"]
    assert list(problems(project)) == ["coarse", "plain"]
    assert load(20)[0] == []
    assert load(0)[0] == ["plain"]
    assert list(problems(project)) == ["plain"]
    assert load(0, "--empty")[0] == []


@pytest.mark.quick_on("postgres")
def test_usual_volume_can_stop_a_publish(project):
    source = project.create_source("src", "id int", [(n,) for n in range(20)])
    meta = {"test_before_publish": True}
    project.model("m", "select * from {src}", materialized="full_load", meta=meta)
    declare(project, m={})
    project.run("build", "-s", "m")
    project.sql(f"delete from {source} where id > 0")
    run = project.run("build", "-s", "m", ok=False)
    assert "m: the new version has 1 row, where 20 is usual." in run.log
    assert len(project.rows("m")) == 20
    project.run("build", "-s", "m", "--vars", "{ingest_force: [m]}")
    assert project.rows("m") == [(0,)]


@pytest.mark.only("duckdb")
@pytest.mark.page("monitoring.md")
def test_the_page(project, page):
    project.create_source("orders", 'id int, "at" timestamp', [(1, ago(hours=29, minutes=5))])
    incremental(project, "orders")
    project.write("models/orders.yml", page.take("Monitoring", "yaml"))
    project.run("build", "-s", "orders")
    project.run("build", "-s", "orders")
    [run] = page.run("Monitoring")
    assert run.logs[-1] == page.take("Monitoring").strip()


@pytest.mark.only("duckdb")
def test_usual_volume_needs_an_ingest_model(project):
    project.model("m", "select 1 as id")
    declare(project, m={})
    assert "m: usual_volume needs the loads" in project.run("build", "-s", "m", ok=False).log
