"""A successful load writes no value of a row into its SQL, dbt's log, target/ or the ledger.

The exceptions are the watermark and, where they let an engine skip files, the least and greatest
key of a batch. So each batch here has two plain rows whose keys enclose the marked ones.
"""

import json

import pytest

from harness.landing import Landing
from harness.operations import operate

pytestmark = [pytest.mark.slow, pytest.mark.weekly]

TEXT, NUMBER = "private", 7391482600
COLUMNS = "id bigint, email varchar, team varchar, seq int, op varchar, loaded int"
_CDC = {"sequence_by": "seq", "operation": "op", "watermark": "loaded", "change_feed": True}
_ROWS = {"watermark": "loaded", "change_feed": True}
_RULES = {"expect": {"odd": "mod(id, 5) <> 3"}}
# The materialization, key and settings.
MODELS = {
    "latest": ("cdc_merge", "email", _CDC | _RULES),
    "history": ("cdc_merge", ["id", "email"], _CDC | {"scd_type": 2}),
    "keyed": ("incremental_load", "email", _ROWS | {"detect_deletes": True}),
    "keyless": ("incremental_load", None, _ROWS | _RULES),
    "parts": ("incremental_load", None, _ROWS | {"replace_by": "team"}),
    "extracts": ("cdc_merge", "email", {"snapshot_by": "loaded", "scd_type": 2}),
    "whole": ("full_load", None, _RULES | {"change_feed": True}),
    "replica": ("replicate", None, {}),
}
FOLLOWERS = {
    "teams": ("select team, count(*) as n from {{ ref('latest') }} group by 1", {"latest": "team"}),
    "joined": (
        "select l.id, l.email, w.team from {{ ref('latest') }} as l"
        " left join {{ ref('whole') }} as w on l.email = w.email",
        {"latest": "id", "whole": "email"},
    ),
}


def deliver(project, day: int, people: range, op: str = "U") -> None:
    rows = [(1, "a", "a", day, "U", day), (2 * NUMBER, "z", "z", day, "U", day)]
    for number in people:
        email, team = f"{TEXT}{number}@private.test", f"{TEXT} team {(number + day) % 2}"
        rows.append((NUMBER + number, email, team, day, op, day))
    project.sql(f"delete from {project.source('src')}")
    project.append("src", rows)


def leaks(project, *args: str) -> list[str]:
    run = project.run("run", "--log-level-file", "debug", "--write-json", *args)
    texts = {"the statements": "\n".join(run.statements), "the terminal": run.log}
    texts["the ledger"] = str(project.rows("_ingest_ledger"))
    for file in [*project.root.glob("logs/*"), *project.root.glob("target/**/*.*")]:
        texts[str(file.relative_to(project.root))] = file.read_text(errors="ignore")
    assert "latest" in texts["logs/dbt.log"]
    marks = (f"{TEXT} team", "@private.test", str(NUMBER // 100))
    return [
        f"{place}: {line[max(line.find(mark) - 200, 0) :][:300]}"
        for place, text in texts.items()
        for line in text.splitlines()
        for mark in marks
        if mark in line
    ]


@pytest.fixture
def loaded(project):
    project.create_source("src", COLUMNS)
    for name, (kind, key, meta) in MODELS.items():
        project.model(name, "select * from {src}", materialized=kind, unique_key=key, meta=meta)
    for name, (sql, follows) in FOLLOWERS.items():
        project.model(name, sql, materialized="derived_load", meta={"follows": follows})
    deliver(project, 1, range(20))
    assert leaks(project) == []
    return project


def test_ordinary_loads_show_no_row(loaded):
    assert leaks(loaded) == []
    deliver(loaded, 2, range(2, 24))
    assert leaks(loaded) == []
    deliver(loaded, 3, range(4, 24))
    assert leaks(loaded, "--vars", "{ingest_large_batch: 1}") == []
    modes = loaded.sql(f"select dataset, mode from {loaded.relation('_ingest_ledger')}")
    assert {("teams", "refresh"), ("joined", "refresh")}.isdisjoint(modes)


@pytest.mark.only("duckdb", reason="it reads every kind of file and feed")
def test_files_and_feeds_show_no_row(project):
    project.create_source("src", "message varchar, loaded int")
    arguments = "source('raw', 'src'), columns={'email': 'text'}, key=['email'], keep=['loaded']"
    feed, meta = f"{{{{ dbt_ingest.debezium_changes({arguments}) }}}}", {"watermark": "loaded"}
    project.model("latest", feed, materialized="cdc_merge", unique_key="email", meta=meta)
    for kind in ("csv", "jsonl"):
        glob = str(project.root / "landing" / f"*.{kind}")
        sql = f"select * from {{{{ dbt_ingest.new_files({glob!r}) }}}} as files"
        project.model(kind, sql, materialized="file_load")

    for day in (1, 2):
        emails = [f"{day}.{number}@private.test" for number in range(30)]
        lines = [f"{NUMBER},{email}" for email in emails] + [f"{TEXT} team,too,many"]
        Landing(project).put(f"{day}.csv", "\n".join(["id,email", *lines, ""]))
        lines = [json.dumps({"email": email}) for email in emails] + [f'{{"email": {TEXT} team']
        Landing(project).put(f"{day}.jsonl", "\n".join([*lines, ""]))
        origin = {"connector": "postgresql", "lsn": day, "table": "people"}
        events = [{"op": "c", "after": {"email": email}, "source": origin} for email in emails]
        project.append("src", [(text, day) for text in [*map(json.dumps, events), lines[-1]]])
        assert leaks(project) == []
    assert {len(project.rows(name)) for name in ("latest", "csv", "jsonl")} == {60}


@pytest.mark.only("duckdb", "postgres", "warehouse", reason="the others send the same values")
def test_forced_loads_and_loads_after_an_erasure_show_no_row(loaded):
    operate(loaded, "erase", model="parts", match={"email": "nobody"})
    deliver(loaded, 2, range(2, 20))
    assert leaks(loaded) == []

    force = {"ingest_force": list(MODELS)}
    deliver(loaded, 3, range(4))
    assert leaks(loaded, "--vars", json.dumps(force)) == []
    request = {"from": 0, "to": 4, "models": ["latest", "history", "keyless"]}
    assert leaks(loaded, "--vars", json.dumps(force | {"ingest_backfill": request})) == []
    assert leaks(loaded, "--full-refresh", "--vars", json.dumps(force)) == []
