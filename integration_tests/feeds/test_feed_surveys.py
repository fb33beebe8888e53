"""What only several messages show: a feed's tables, the drift of its fields, and their order."""

import json
import re
from datetime import time
from hashlib import md5
from typing import NamedTuple

import pytest

from feeds.landing import Landing, merge_model, reader
from feeds.written import datastream, mysql, postgres

pytestmark = [pytest.mark.xdist_group("feed_surveys"), pytest.mark.slow, pytest.mark.weekly]


class Story(NamedTuple):
    """Two batches, the rows after both, and a text from each warning of the two loads.

    `fails` has a text from the error of each load, or None. A load that fails changes no row.
    """

    first: list[str]
    second: list[str]
    rows: list[tuple]
    warnings: tuple[list[str], list[str]] = ([], [])
    options: dict | None = None
    quarantined: int = 0
    fails: tuple[str | None, str | None] = (None, None)


def stamped(message: str, moment: int) -> str:
    return json.dumps(json.loads(message) | {"ts_ms": moment})


LIVE, ARCHIVED = postgres("r", 10, id=1, v="live"), postgres("c", 20, "archive.t", id=2, v="old")
A, B = (postgres("r", 10, f"public.t_{v}", id=key, v=v) for key, v in [(1, "a"), (101, "b")])
TWIN = postgres("c", 20, "public.T", id=2, v="b")
ZERO = postgres("c", 20, id=0, v="zero")
RENAMED = postgres("u", 30, id=1, w="new")
OTHERS = [postgres("c", 40 + key, "public.other", id=key, x=1) for key in range(120)]
FLAT = {"id": 1, "v": "a", "__op": "c", "__lsn": 7, "__schema": "public", "__table": "t"}
DRIFT = ["carry ['w'], which columns lacks", "lack ['v'], which columns lists"]
LOST = "no longer carry ['v']"
BOTH = [(1, "live"), (2, "old")]

STORIES = {
    "qualified": Story(
        [LIVE, ARCHIVED], [postgres("t", 30, "archive.t")], BOTH[:1], options={"table": "Public.T"}
    ),
    "in_full": Story([LIVE], [ARCHIVED], BOTH[:1], options={"table": "shop.public.t"}),
    "by_database": Story([mysql("c", 4, id=1, v="a")], [], [(1, "a")], options={"table": "SHOP.t"}),
    "quoted": Story(
        [LIVE], [postgres("c", 20, "public.T", id=2, v="b")], [(2, "b")],
        (["matches no message"], []), {"table": '"T"'},
    ),
    "twins": Story([LIVE, TWIN], [TWIN], BOTH[:1], options={"table": "t"}),
    "listed": Story([LIVE, ARCHIVED], [], BOTH, options={"table": ["public.t", "archive.t"]}),
    "ambiguous": Story(
        [LIVE, LIVE], [ARCHIVED], BOTH[:1], options={"table": "t"},
        fails=(None, "matches several tables, whose rows would be mixed: ['shop.archive.t', "),
    ),
    "misspelt": Story(
        [LIVE], [], [], (["matches no message. The feed has ['shop.public.t']"],) * 2,
        {"table": "lic.t"},
    ),
    "quiet": Story([LIVE, OTHERS[0]], OTHERS[1:3], BOTH[:1], options={"table": "t"}),
    "zero_key": Story([LIVE, ZERO], [postgres("d", 30, id=0, v="zero")], BOTH[:1]),
    "filler_key": Story(
        [LIVE, ZERO], [postgres("d", 30, id=0, v="live")], [(0, "zero"), (1, "live")], quarantined=1
    ),
    "truncated": Story([LIVE], [postgres("t", 30)], []),
    "listed_partitions": Story(
        [A, B], [postgres("t", 50, "public.t_a")], [(1, "a"), (101, "b")],
        options={"table": ["t_a", "t_b"]}, quarantined=1,
    ),
    "unlisted_partitions": Story(
        [B], [A, postgres("t", 50, "public.t_a")], [(101, "b")],
        fails=(None, "the feed has several tables"),
    ),
    "parent": Story(
        [LIVE], [A], BOTH[:1], options={"table": "t"},
        fails=(None, "leaves out ['shop.public.t_a'], which look like its"),
    ),
    "no_parent": Story([LIVE], [A], BOTH[:1], options={"table": "t", "ignore": ["t_a"]}),
    "renamed": Story(
        [LIVE], [postgres("u", 20, id=1, v="b"), RENAMED], BOTH[:1], fails=(None, LOST)
    ),
    "renamed_in_a_crowd": Story(
        [LIVE], [stamped(postgres("u", 20, id=1, v="z"), 5), stamped(RENAMED, 6), *OTHERS],
        BOTH[:1], options={"table": "t"}, fails=(None, LOST),
    ),
    "renamed_in_an_instant": Story(
        [stamped(RENAMED, 5), stamped(postgres("c", 20, id=1, v="z"), 5)], [], [],
        fails=(LOST, LOST),
    ),
    "renamed_before_an_insert": Story(
        [stamped(postgres("u", 20, id=1, v="z"), 5), stamped(postgres("c", 30, id=2, w="x"), 5)],
        [], [], fails=(LOST, LOST),
    ),
    "generated": Story([LIVE], [postgres("u", 30, id=1)], BOTH[:1], fails=(None, LOST)),
    "added": Story(
        [postgres("c", 20, id=1)], [postgres("c", 30, id=2, v="new")], [(1, None), (2, "new")],
        (DRIFT[1:], []),
    ),
    "late_from_before_it_was_added": Story(
        [postgres("c", 30, id=2, v="new")], [postgres("c", 20, id=1), postgres("c", 21, id=3)],
        [(1, None), (2, "new"), (3, None)],
    ),
    "a_rejected_message_lacks_it": Story(
        [LIVE], [postgres("u", 30, id="x")], BOTH[:1], quarantined=1
    ),
    "ignored": Story([LIVE], [RENAMED], [(1, None)], options={"ignore": ["V", "w"]}),
    "all_ignored": Story([LIVE], [RENAMED], [(1, None)], options={"ignore": True}),
    "no_drift": Story([postgres("c", 5, ID=1, V=None)], [postgres("d", 9, id=1)], []),
    "flat": Story(
        [json.dumps(FLAT)], [json.dumps(FLAT | {"w": 1, "__lsn": 8})], [(1, "a")],
        ([], DRIFT[:1]), {"table": "public.t"},
    ),
    "wrapped": Story(
        [json.dumps({"schema": {}, "payload": json.loads(RENAMED)})], [], [(1, None)],
        (DRIFT, DRIFT),
    ),
    "rubbish": Story(
        ["[" * 1500, "7", '{"op": {}, "source": 1}', '{"op": "c", "after": [], "source": []}'],
        [None, '{"__op": [], "__table": {}}', LIVE], BOTH[:1], quarantined=5,
    ),
    "compressed": Story(
        [mysql("r", 100, id=1, v="old"), mysql("u", 500, 0, 5, id=3, v="final")],
        [
            mysql("d", 500, 0, 1, id=1),
            mysql("c", 500, 0, 2, id=1, v="new"),
            mysql("c", 500, 0, 3, id=2, v="x"),
            mysql("c", 500, 1, 4, id=3, v="step"),
        ],
        [(1, "new"), (2, "x"), (3, "final")],
    ),
    "datastream_key_change": Story(
        [datastream("UPDATE-DELETE", 0, 10, id=1), datastream("UPDATE-INSERT", 1, 10, id=2, v="a")],
        [datastream("UPDATE-INSERT", 0, 200, id=2, v="later")],
        [(2, "later")],
    ),
    "datastream_drift": Story(
        [datastream("INSERT", 0, 4, id=1, v="a"), datastream("INSERT", 0, 5, "other", id=2, x=1)],
        [datastream("UPDATE-INSERT", 0, 6, id=1, w="b")],
        [(1, "a")], options={"table": "shop.T"}, fails=(None, LOST),
    ),
}  # fmt: skip
ON_SPARK = ["qualified", "unlisted_partitions", "datastream_key_change"]


@pytest.fixture(scope="module")
def played(new_project):
    with new_project() as project:
        landing, runs = Landing(project), []
        names = ON_SPARK if project.target == "spark" else list(STORIES)
        for name in names:
            macro = "datastream_changes" if "datastream" in name else "debezium_changes"
            arguments = {"columns": {"id": "int", "v": "text"}, "key": "id"}
            sql = reader(macro, name, **arguments, **STORIES[name].options or {})
            merge_model(project, name, sql, ["id"])
        for batch in range(2):
            for name in names:
                landing.add(name, STORIES[name][batch])
            ok = not any(STORIES[name].fails[batch] for name in names)
            runs.append(project.run("run", "--select", *names, ok=ok))
        yield project, runs


@pytest.mark.parametrize("name", STORIES)
def test_story(played, name):
    (project, runs), story = played, STORIES[name]
    if name not in runs[0].nodes:
        pytest.skip("each load is slow on Spark")
    for run, error in zip(runs, story.fails, strict=True):
        assert (run[name].status == "error") == bool(error), run[name].message
        assert (error or "") in run[name].message
    if all(story.fails):
        return
    assert project.rows(name, "id, v") == story.rows
    assert project.rows(f"{name}__quarantine", "count(*)") == [(story.quarantined,)]
    for run, expected in zip(runs, story.warnings, strict=True):
        warnings = [text for text in run[name].warnings if "quarantine" not in text]
        assert len(warnings) == len(expected), warnings
        for warning, text in zip(warnings, expected, strict=True):
            assert text in warning


@pytest.mark.only("duckdb")
def test_a_reader_outside_the_merge_or_below_another_watermark(project):
    landing = Landing(project)
    landing.add("t", [LIVE])
    sql = reader("debezium_changes", "t", columns={"id": "int", "v": "text"}, key="id")
    project.model("staged", sql, materialized="view")
    retyped = f"select * replace (make_timestamp(arrival) as arrival) from ({sql})"
    merge_model(project, "retyped", retyped, ["id"])
    assert not project.run("run", "--select", "staged", "retyped").warnings
    landing.add("t", [RENAMED])
    run = project.run("run", "--select", "staged", "retyped", ok=False)
    assert LOST in run["staged"].message
    assert LOST in run["retyped"].message
    assert project.rows("retyped", "id, v") == BOTH[:1]
    assert not project.run("compile", "--select", "staged", "retyped").warnings


def test_a_column_named_like_a_member_of_source_hides_no_table(project):
    rows = [postgres("c", 40 + key, id=key, timetable="z") for key in range(120)]
    hidden = postgres("c", 9, "public.other", id=0, timetable="z")
    Landing(project).add("t", [hidden, *rows])
    sql = reader("debezium_changes", "t", columns={"id": "int", "timetable": "text"}, key="id")
    project.model("m", sql, materialized="view")
    assert "several tables" in project.run("run", "--select", "m", ok=False)["m"].message


@pytest.mark.skip_on("spark", reason="it has no type for a time of day")
def test_the_unit_of_a_mysql_time_comes_from_the_feed(project):
    # The declared type, the count in each batch, and their times.
    feeds = {
        "milli": ("time(0)", [34_200_000, 36_000_000], [time(9, 30), time(10)]),
        "micro": ("time(3)", [120_000_000, 60_000_000], [time(0, 2), time(0, 1)]),
        "doubted": ("time(3)", [34_200_000, 36_000_000], [time(9, 30), time(10)]),
    }

    def write_model(name: str, **options) -> None:
        columns = {"id": "int", "v": feeds[name][0]}
        sql = reader("debezium_changes", name, columns=columns, key="id", **options)
        merge_model(project, name, sql, ["id"])

    landing = Landing(project)
    for batch in range(2):
        for name, (_, counts, _) in feeds.items():
            landing.add(name, [mysql("c", 4 + batch, id=batch, v=counts[batch])])
            write_model(name)
        run = project.run("run", "--select", *feeds, ok=False)
        assert "times='connect'" in run["doubted"].message
    write_model("doubted", times="connect")
    project.run("run", "--select", "doubted")
    for name, (_, _, times) in feeds.items():
        assert project.rows(name, "id, v") == list(enumerate(times))


@pytest.mark.only("duckdb")
def test_findings_are_spelt_as_the_release_stored_them(project):
    """It hashed what Python prints, and a load must find those words on either dbt."""
    name, placeholder = "größe€😀", "ünsent"
    Landing(project).add("t", [postgres("c", 9, f"public.{name}", id=1, v=placeholder)])
    arguments = {"columns": {"id": "int", "v": "text"}, "key": "id", "placeholder": placeholder}
    sql = reader("debezium_changes", "t", table=name, **arguments)
    project.model("m", f"-- reads {{{{ source('feed', 't') }}}}\n{sql}", materialized="view")
    project.run("run", "--select", "m")
    compiled = next((project.root / "target/compiled").rglob("m.sql")).read_text()

    def short(text: str) -> str:
        return md5(text.encode()).hexdigest()[:8]

    relation = re.search("-- reads (.*)", compiled)[1]
    survey = "m" + short(f"{relation}{[{'name': name, 'ending': f'.{name}', 'exact': False}]}")
    table = short(json.dumps(f"shop.public.{name}"))
    words = ["", "opc", f"as{short(name)}", f"_{short(name)}{table}"]
    assert f"/*ingest_feed {' '.join(survey + word for word in words)}*/" in compiled
    assert json.dumps(list(placeholder.encode())) in compiled
    assert project.rows("m", "v, _unchanged") == [(None, "v")]
