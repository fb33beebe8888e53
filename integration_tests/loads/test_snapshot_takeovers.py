"""Whatever `dbt snapshot` writes is taken over, in the order in which it was written."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

pytestmark = [
    pytest.mark.slow,
    pytest.mark.only("duckdb", "postgres", reason="dbt snapshot is run on these"),
    pytest.mark.weekly,
]

# Each key's updated_at in five runs, as a day of January 2024. Its value is the number of the run.
GONE = "gone"
STORIES = {
    "ordinary": [1, 2, 3, 4, 5],
    "returns as it was": [1, 2, GONE, 2, 3],
    "returns older": [5, GONE, 1, 2, 3],
    "returns newer": [1, GONE, 3, 4, 5],
    "returns twice": [1, GONE, 1, GONE, 1],
    "leaves": [1, 2, 3, GONE, GONE],
    "stands still": [1, 2, 2, 2, 3],
    "goes back": [9, 7, 5, 3, 1],
    "zigzags": [1, 5, 3, 8, 2],
    "flips back": [1, 2, 1, GONE, GONE],
    "gains a date": [None, 2, 3, 4, 5],
    "loses its date": [GONE, GONE, 1, 2, None],
    "never has a date": [None, None, GONE, None, None],
    "is local": [GONE, GONE, "ahead", GONE, GONE],
}
DATES = {
    "naive": "updated_at",
    "zoned": "cast(updated_at as timestamptz)",
    "daily": "cast(updated_at as date)",
}
STRATEGIES = {"timestamp": {}, "check": {"check_cols": ["v"]}}
RENAMED = {"dbt_valid_from": "since", "dbt_valid_to": "until", "dbt_is_deleted": "gone"}
DELETES = {
    "ignore": {},
    "invalidate": {"dbt_valid_to_current": "cast('9999-12-31' as timestamp)"},
    "new_record": {"snapshot_meta_column_names": RENAMED},
}


def rows_at(run: int) -> list[tuple]:
    ahead = datetime.now(UTC).replace(tzinfo=None) + timedelta(hours=5)
    dates = {None: None, "ahead": str(ahead)} | {day: f"2024-01-0{day}" for day in range(1, 10)}
    days = {key: story[run] for key, story in STORIES.items()}
    return [(key, 1, run, dates[day]) for key, day in days.items() if day != GONE]


def hold(project, rows):
    project.sql(f"delete from {project.source('src')}")
    project.append("src", rows)


@pytest.mark.parametrize("dates", DATES)
def test_every_version_stays_in_its_place(project, dates):
    project.create_source("src", "story varchar, part int, v int, updated_at timestamp")
    select = (
        f"select story, part, v, {DATES[dates]} as updated_at from {{{{ source('raw', 'src') }}}}"
    )
    project.model("dated", select, materialized="view")
    project.run("run", "--select", "dated")
    configs = {
        f"{strategy}_{deletes}": {"strategy": strategy, "hard_deletes": deletes, **some, **more}
        for strategy, some in STRATEGIES.items()
        for deletes, more in DELETES.items()
    }
    shared = {"unique_key": ["story", "part"], "updated_at": "updated_at"}
    declared = [
        {"name": name, "relation": "ref('dated')", "config": shared | config}
        for name, config in configs.items()
    ]
    project.write("snapshots/all.yml", {"snapshots": declared})
    for run in range(5):
        hold(project, rows_at(run))
        project.run("snapshot")
    (project.root / "snapshots/all.yml").unlink()

    written = {}
    for name, config in configs.items():
        names = config.get("snapshot_meta_column_names")
        rows = project.rows(name, "story, v, " + ("gone" if names else "'False'"))
        written[name] = {(story, v) for story, v, gone in rows if gone == "False"}
        meta = {"snapshot_by": "seen", "scd_type": 2, "snapshot_meta_column_names": names}
        meta["valid_from"] = "seen"
        select = "select story, part, v, {{ snapshot_get_time() }} as seen from {src}"
        project.model(
            name, select, materialized="cdc_merge", unique_key=["story", "part"], meta=meta
        )

    # The history ends hours ahead of the clock, and later changes are loaded all the same.
    present = rows_at(4)
    for rows in (present, [(key, part, 5, day) for key, part, _, day in present[1:]]):
        hold(project, rows)
        project.run("run", "--select", *configs)
        for name in configs:
            written[name] |= {(key, v) for key, _, v, _ in rows}
            history = project.rows(name, "story, _valid_from, _valid_to, v")
            assert {(row[0], row[3]) for row in history} == written[name], name
            assert {(key, v) for key, _, end, v in history if end is None} == {
                (key, v) for key, _, v, _ in rows
            }, name
            for story in STORIES:
                versions = [row[1:] for row in history if row[0] == story]
                versions.sort(key=lambda version: version[0] or datetime.min)
                values = [v for _, _, v in versions]
                assert values == sorted(values), (name, story, versions)
                assert all(not start or not end or start < end for start, end, _ in versions)
                assert all(old[1] <= new[0] for old, new in pairwise(versions)), (name, story)
