import pytest

from cli.process import until
from dbt_ingest.units import back_off
from dbt_ingest.watching.landing import Arrivals, Folder

WATCH = ("watch", "landing", "--select", "orders", "--settle", "0.2", "--poll-interval", "0.1")


def test_a_dropped_file_becomes_a_row(project, start_on):
    landing = project.root / "landing"
    project.write("landing/early.csv", "id,item\n1,kettle\n")
    project.model(
        "orders",
        f"select * from {{{{ dbt_ingest.new_files('{landing}/**/*.csv') }}}}",
        materialized="file_load",
    )
    watch = start_on("watch", landing, "--select", "orders", "--settle", "0.5")
    watch.logs("succeeded")
    # Opening the file here shows that the idle watcher does not hold it.
    assert project.rows("orders", "item") == [("kettle",)]
    project.database.disconnect()

    project.write("landing/day=2/late.csv", "id,item\n2,teapot\n")
    runs = watch.logs(r"Run (\S+) succeeded", times=2)
    watch.stop()
    assert project.rows("orders", "item") == [("kettle",), ("teapot",)]
    assert project.rows("_ingest_ledger", "distinct trigger_id") == [(run,) for run in runs]


@pytest.mark.quick_on("dbt2")
@pytest.mark.weekly
def test_a_selector_that_matches_nothing_is_a_mistake(project, start_on, tmp_path):
    watch = start_on("watch", tmp_path, "--select", "ordres").ends(2)
    assert "`dbt build --select ordres` selects nothing" in watch.err.splitlines()[-1]


@pytest.mark.parametrize("mode", [(), ("--poll",)], ids=["notified", "polled"])
def test_a_burst_during_a_run_causes_one_more(start, dbt, tmp_path, mode):
    dbt.hold.touch()
    watch = start(*WATCH, *mode)
    until(dbt.calls)
    for number in range(50):
        (tmp_path / f"landing/{number}.csv").write_text("id\n1\n")
    dbt.hold.unlink()
    watch.logs("succeeded", times=2)
    (tmp_path / "landing/last.csv").touch()
    watch.logs("succeeded", times=3)
    assert watch.stop().logs(r"with (\d+) new") == ["0", "50", "1"]
    assert dbt.steps() == ["start", "end"] * 3


def test_with_a_marker_other_files_start_nothing(start, dbt, tmp_path):
    (tmp_path / "landing/a.csv").touch()
    watch = start(*WATCH, "--marker", "_SUCCESS")
    watch.logs("Watching")
    (tmp_path / "landing/b.csv").touch()
    (tmp_path / "landing/_SUCCESS").touch()
    watch.logs("succeeded")
    assert watch.stop().logs(r"with (\d+) new") == ["1"]


def test_a_failed_run_is_tried_again_until_it_works(start, dbt):
    dbt.fail.write_text("Runtime Error\n  the source\n  is down")
    watch = start(*WATCH, "--retry-delay", "0.1", "--max-retry-delay", "0.3")
    pauses = watch.logs(r"again in (\S+) s: the source is down", times=3)
    assert pauses[:3] == ["0.1", "0.2", "0.3"]
    dbt.fail.unlink()
    watch.logs("succeeded")
    watch.stop()


def test_max_retries_gives_up(start, dbt):
    dbt.fail.write_text("down")
    watch = start(*WATCH, "--retry-delay", "0", "--max-retries", "1").ends(1)
    assert watch.err.splitlines()[-1] == "dbt-ingest: Gave up after 2 failed runs: down"


def test_sigterm_interrupts_dbt_and_waits_for_it(start, dbt):
    dbt.hold.touch()
    watch = start(*WATCH)
    until(dbt.calls)
    watch.stop()
    assert dbt.steps() == ["start", "interrupted"]


def test_a_restart_waits_for_the_dbt_that_a_kill_left_behind(start, dbt):
    dbt.hold.touch()
    first = start(*WATCH)
    until(dbt.calls)
    first.kill()
    second = start(*WATCH)
    second.logs("Waiting for another")
    dbt.hold.unlink()
    second.logs("succeeded")
    assert dbt.steps() == ["start", "end", "start", "end"]


def test_a_growing_file_holds_the_run_back():
    arrivals = Arrivals(settle=2, max_wait=10)
    for second in range(30):
        arrivals.observe({"big.csv": (second, second, second)}, now=second)
        assert not arrivals.settled(now=second + 0.9)
    assert arrivals.settled(now=31)


def test_a_steady_stream_cannot_hold_it_back_for_ever():
    arrivals, files, settled = Arrivals(settle=2, max_wait=10), {}, []
    for second in range(13):
        files = files | {f"{second}.csv": (1, 1, 1)}
        arrivals.observe(files, now=second)
        settled.append(arrivals.settled(now=second))
    assert settled == [False] * 12 + [True]


def test_a_file_that_goes_is_no_arrival_and_one_that_returns_is():
    arrivals = Arrivals(settle=0, max_wait=0)
    arrivals.observe({"a": (1, 1, 1)}, now=0)
    assert arrivals.take() == 1
    arrivals.observe({}, now=1)
    assert len(arrivals) == 0
    arrivals.observe({"a": (1, 1, 1)}, now=2)
    assert len(arrivals) == 1


def test_which_files_count(tmp_path):
    names = "a.csv b.json c.csv.part .d.csv _temporary/e.csv x/f.csv x/.done old/g.csv w.duckdb"
    for name in names.split():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "broken.csv").symlink_to("nowhere")
    assert set(Folder(tmp_path).scan()) == {"a.csv", "b.json", "x/f.csv", "old/g.csv"}
    assert set(Folder(tmp_path, ["*.csv"], ["old"]).scan()) == {"a.csv", "x/f.csv"}
    assert set(Folder(tmp_path, [".done"]).scan()) == {"x/.done"}


def test_back_off_survives_years_of_failures():
    assert back_off(1_000_000, 5, 300) == 300
