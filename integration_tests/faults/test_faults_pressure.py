"""Many loads at once, and loads that run out of memory."""

import pytest

from faults import models, snapshots, stories
from faults.stage import Stage
from harness import trio

pytestmark = [pytest.mark.faults, pytest.mark.slow, pytest.mark.weekly]


@pytest.mark.skip_on("spark", reason="every other Spark test runs on two threads")
@pytest.mark.sampled(transactions=True)
def test_fifty_models_on_eight_threads_equal_those_on_one(request, new_project, transactions):
    with new_project(threads=8, disable_transactions=not transactions) as project:
        kinds = models.kinds_on(project.target)
        twins = [f"{kind}_0" for kind in kinds]
        names = [f"{kinds[number % len(kinds)]}_{number + 1}" for number in range(50)]
        stage = Stage(project, twins + names)
        story = stories.LOADS[: 2 if request.config.getoption("all_faults") else 1]
        for step in story:
            step.change(stage)
            project.run("run", "--exclude", *twins)
            project.run("run", "--select", *twins, "--threads", "1")
            found = snapshots.take(project, stage.names)
            for name in names:
                assert found[name].table.rows
                assert found[name] == found[f"{models.kind_of(name)}_0"], name
        assert not snapshots.strays(project, stage.names)
        assert project.rows("ingest_loads", "dataset, load_id, status") == [
            (name, load + 1, "committed") for name in sorted(found) for load in range(len(story))
        ]


@pytest.mark.only("duckdb", reason="the limit is DuckDB's")
@pytest.mark.sampled(transactions=False)
def test_a_load_that_runs_out_of_memory_heals(new_project, transactions):
    with new_project(disable_transactions=not transactions) as project:
        # With a rule, every materialization keeps its batch in a temporary table.
        source = trio.create(project, 1, 2, meta={"expect": {"known": "v is not null"}})
        project.run()
        before = snapshots.take(project, trio.NAMES)
        project.sql(
            f"insert into {source} select n, repeat(md5(n::varchar), 8), n, 'I'"
            " from range(3, 200001) as numbers(n); checkpoint"
        )
        # dbt shares this instance, and so its settings.
        project.sql("set memory_limit = '24MB'; set max_temp_directory_size = '1MB'")
        trio.assert_failed(project.run(ok=False), "Out of Memory")
        # The limits go with the instance, which DuckDB 1.5 gives up if a checkpoint fails too.
        project.database.disconnect()
        after = snapshots.take(project, trio.NAMES)
        assert {name: (it.table, it.ready_marks) for name, it in after.items()} == {
            name: (it.table, it.ready_marks) for name, it in before.items()
        }

        project.run()
        totals = "count(*), sum(id), sum(hash(id, v, n, op))"
        trio.assert_rows(project, totals, project.rows(source, totals))
        assert not snapshots.strays(project, trio.NAMES)
        assert len([name for name in project.relations() if name.startswith("snap__v")]) == 2
        for name in trio.NAMES:
            assert trio.loads(project, "status", name) == [
                ("committed",),
                ("failed",),
                ("committed",),
            ]
