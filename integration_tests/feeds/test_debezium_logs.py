"""What happens to a log and its topic over several loads: compaction, snapshots and failovers."""

import json
from typing import NamedTuple

import pytest

from feeds.written import changed, mysql, oracle, postgres, sql_server

pytestmark = [pytest.mark.xdist_group("debezium_logs"), pytest.mark.slow, pytest.mark.weekly]

PURGE = "the landed table is emptied"
LOWERED = "lower positions in the log"
HOUR = 3_600_000
LANDED = 'topic varchar, "partition" int, "offset" bigint, "key" varchar, message varchar'


class Tombstone(NamedTuple):
    key: str = '{"id": 1}'
    topic: str = "shop.public.t"
    partition: int = 0


class Story(NamedTuple):
    """What lands before each of up to three loads, and what the model holds after the last."""

    batches: list[list]
    rows: list[tuple]
    fails: str | None = None
    quarantined: int = 0
    options: dict | None = None
    meta: dict | None = None


def at(message: str, ts_ms: int, **source) -> str:
    return changed(message, ts_ms=ts_ms, **source)


def in_one_transaction(*events: tuple) -> list[str]:
    return [
        changed(postgres(op, lsn, id=key, v=v), txId=5, sequence=f'["19","{lsn}"]')
        for op, lsn, key, v in events
    ]


def flat(lsn: int, **row) -> str:
    return json.dumps(row | {"__op": "c", "__lsn": lsn})


ANN, BOB = postgres("r", 10, id=1, v="a"), postgres("r", 10, id=2, v="b")
BOTH = [(1, "a"), (2, "b")]
WRAPPED_KEY = '{"schema": {"fields": [{"field": "id"}]}, "payload": {"id": 1}}'
TOMBSTONES = {
    "compacted": Story([[ANN, BOB], [Tombstone()], []], BOTH[1:]),
    "compacted_at_once": Story([[ANN, Tombstone(), BOB]], BOTH[1:]),
    "after_its_delete": Story([[ANN, BOB, postgres("d", 20, id=1)], [Tombstone()]], BOTH[1:]),
    "made_again": Story([[ANN], [Tombstone()], [postgres("c", 30, id=1, v="z")]], [(1, "z")]),
    "sent_again": Story([[ANN], [Tombstone(), ANN]], BOTH[:1]),
    "never_seen": Story([[BOB, Tombstone()], []], BOTH[1:]),
    "purged": Story([[ANN, BOB], [PURGE, Tombstone()], []], BOTH[1:]),
    "purged_and_wrapped": Story([[ANN, BOB], [PURGE, Tombstone(WRAPPED_KEY)]], BOTH[1:]),
    "purged_and_named": Story(
        [[ANN, BOB], [PURGE, Tombstone()]], BOTH[1:], options={"table": "shop.public.t"}
    ),
    "of_another_topic": Story(
        [[ANN], [Tombstone(topic="shop.public.u"), Tombstone('{"id": 9}', "shop.public.u")]],
        BOTH[:1], quarantined=1, options={"table": "t"},
    ),
    "in_another_partition": Story([[ANN], [Tombstone(partition=1)]], BOTH[:1], quarantined=1),
    "unreadable_key": Story([[ANN], [Tombstone("Struct{id=1}")]], BOTH[:1], quarantined=1),
    "no_stored_sequence": Story(
        [[ANN], [PURGE, Tombstone()]], BOTH[:1], quarantined=1,
        meta={"exclude_columns": ["_sequence"]},
    ),
    "flattened": Story([[flat(7, id=1, v="a"), flat(8, id=2, v="b")], [Tombstone()]], BOTH[1:]),
}  # fmt: skip

SHIFT = in_one_transaction(
    ("d", 20, 1, "a"), ("c", 20, 2, "a"), ("d", 30, 2, "b"), ("c", 30, 3, "b")
)
SHIFTED = [(2, "a"), (3, "b")]
SHARED_KEYS = {
    "shifted": Story([[ANN, BOB], [PURGE, *SHIFT, *SHIFT], [postgres("d", 50, id=3)]], SHIFTED[:1]),
    "shifted_in_halves": Story([[ANN, BOB], [*SHIFT[:2], ANN], SHIFT[2:]], SHIFTED),
    "swapped": Story(
        [[ANN, BOB], [*SHIFT[:3], *in_one_transaction(("c", 30, 1, "b"))]], [(1, "b"), (2, "a")]
    ),
    "inserted_before_the_delete": Story(
        [[ANN, BOB], in_one_transaction(("c", 20, 2, None), ("d", 30, 2, "b"))],
        [(1, "a"), (2, None)],
    ),
    "moved_twice": Story(
        [[ANN], [*SHIFT[:2], *in_one_transaction(("d", 30, 2, "a"), ("c", 30, 3, "a"))]], [(3, "a")]
    ),
    "filled_with_a_default": Story(
        [[ANN], in_one_transaction(("c", 20, 2, "x"), ("u", 25, 2, "gold"), ("d", 30, 2, "x"))],
        BOTH[:1],
    ),
    "shifted_on_sql_server": Story(
        [
            [sql_server("r", 5, id=1, v="a"), sql_server("r", 5, id=2, v="b")],
            [
                sql_server("d", 9, 6, 1, id=1, v="a"), sql_server("c", 9, 6, 2, id=2, v="a"),
                sql_server("d", 9, 7, 1, id=2, v="b"), sql_server("c", 9, 7, 2, id=3, v="b"),
                sql_server("c", 9, 8, 1, id=4, v="long"), sql_server("d", 9, 8, 2, id=4, v=None),
            ],
        ],
        SHIFTED,
    ),
    "shifted_on_oracle": Story(
        [
            [oracle("r", None, 5, ID=1, V="a"), oracle("r", None, 5, ID=2, V="b")],
            [
                oracle("d", 9, 6, 1, ID=1, V="a"), oracle("c", 9, 6, 1, ID=2, V="a"),
                oracle("d", 9, 6, 2, ID=2, V="b"), oracle("c", 9, 6, 2, ID=3, V="b"),
            ],
        ],
        SHIFTED,
    ),
}  # fmt: skip

LOGGED, AGAIN = postgres("u", 20, id=1, v="logged"), postgres("r", 50, id=1, v="repaired")
OPEN_AT_THE_SNAPSHOT = changed(postgres("u", 5, id=1, v="open"), sequence='[null,"5"]')
SNAPSHOTS = {
    "second": Story([[ANN, LOGGED], [PURGE, AGAIN]], [(1, "repaired")]),
    "second_and_a_change": Story([[ANN], [AGAIN], [postgres("u", 60, id=1, v="z")]], [(1, "z")]),
    "no_first": Story([[LOGGED], [PURGE, AGAIN]], [(1, "repaired")]),
    "first_in_parts": Story([[BOB], [PURGE, OPEN_AT_THE_SNAPSHOT], [ANN]], [(1, "open"), (2, "b")]),
    "straddled": Story(
        [[at(ANN, 1000)], [at(AGAIN, 9000)], [PURGE, at(OPEN_AT_THE_SNAPSHOT, 9500)]], [(1, "open")]
    ),
    "two_servers": Story(
        [[changed(BOB, name="west"), changed(AGAIN, name="east")],
         [changed(OPEN_AT_THE_SNAPSHOT, name="east")]],
        [(1, "open"), (2, "b")],
    ),
}  # fmt: skip

HIGH = at(mysql("c", 900, file="binlog.000007", id=1, v="a"), 10_000, server_id=1)
LOW = mysql("u", 100, id=1, v="z")
FAILOVERS = {
    "mysql": Story([[HIGH], [PURGE, at(LOW, 20_000, server_id=1)]], BOTH[:1], LOWERED),
    "within_a_batch": Story([[], [HIGH, at(LOW, 20_000, server_id=2)]], [], LOWERED),
    "postgres": Story([[at(LOGGED, 10_000)], [at(ANN, 20_000)]], [(1, "logged")], LOWERED),
    "restored_sql_server": Story(
        [[at(sql_server("r", 50, id=1, v="a"), 10_000)],
         [at(sql_server("u", 9, 8, id=1, v="z"), 20_000)]],
        BOTH[:1], LOWERED,
    ),
    "late": Story([[HIGH], [changed(at(LOW, 9_000), read_at=HOUR)]], BOTH[:1]),
    "long_statement": Story(
        [[changed(HIGH, read_at=2 * HOUR)], [at(LOW, 2 * HOUR - 1, server_id=1)]], BOTH[:1]
    ),
    "another_shard": Story(
        [[HIGH], [at(mysql("c", 4, id=2, v="b"), HOUR, name="west")]], BOTH
    ),
}  # fmt: skip

STORIES = TOMBSTONES | SHARED_KEYS | SNAPSHOTS | FAILOVERS
ON_OTHER_ENGINES = ["compacted", "purged_and_wrapped", "shifted", "second", "mysql"]


class Topic:
    """A source in the form that `listen` lands, and a model of the same name on it."""

    def __init__(self, project, name: str, options=None, meta=None):
        self.project, self.name, self.offset = project, name, 0
        project.create_source(name, f"{LANDED}, arrival int")
        arguments = {"columns": {"id": "int", "v": "text"}, "key": "id", "keep": ["arrival"]}
        listed = ", ".join(
            f"{key}={value!r}" for key, value in (arguments | (options or {})).items()
        )
        self.sql = f"{{{{ dbt_ingest.debezium_changes(source('raw', '{name}'), {listed}) }}}}"
        meta = {"watermark": "arrival", "on_tie": "fail"} | (meta or {})
        project.model(name, self.sql, materialized="cdc_merge", unique_key="id", meta=meta)

    def land(self, *batch) -> None:
        rows = []
        for item in batch:
            self.offset += 2
            if item == PURGE:
                self.project.sql(f"delete from {self.project.source(self.name)} where true")
            elif isinstance(item, Tombstone):
                rows.append((item.topic, item.partition, self.offset, item.key, None, self.offset))
            else:
                body = json.loads(item)
                row = body.get("after") or body.get("before") or body
                key = json.dumps({"id": row.get("id")})
                rows.append(("shop.public.t", 0, self.offset, key, item, self.offset))
        if rows:
            self.project.append(self.name, rows)


@pytest.fixture(scope="module")
def played(new_project):
    with new_project() as project:
        names = STORIES if project.target in ("duckdb", "postgres") else ON_OTHER_ENGINES
        topics = [Topic(project, name, STORIES[name].options, STORIES[name].meta) for name in names]
        results = {}
        for number in range(3):
            due = [topic for topic in topics if number < len(STORIES[topic.name].batches)]
            for topic in due:
                topic.land(*STORIES[topic.name].batches[number])
            run = project.run("run", "--select", *[topic.name for topic in due], ok=number != 1)
            results |= {topic.name: run[topic.name] for topic in due}
        yield project, results


@pytest.mark.parametrize("name", STORIES)
def test_story(played, name):
    (project, results), story = played, STORIES[name]
    if name not in results:
        pytest.skip("each load is slow on this engine")
    assert (results[name].status == "error") == bool(story.fails), results[name].message
    assert (story.fails or "") in results[name].message
    assert project.rows(name, "id, v") == story.rows
    assert project.rows(f"{name}__quarantine", "count(*)") == [(story.quarantined,)]


@pytest.mark.only("duckdb")
def test_a_failover_is_cured_only_by_a_refresh_on_the_new_log(project):
    topic = Topic(project, "t")
    refresh = ("run", "--select", "t", "--full-refresh", "--vars", "{ingest_force: [t]}")
    new_log = at(LOW, 20_000, server_id=2)
    topic.land(HIGH)
    project.run("run", "--select", "t")
    topic.land(new_log)
    assert LOWERED in project.run(*refresh, ok=False)["t"].message
    topic.land(PURGE, new_log)
    project.run(*refresh)
    topic.land(at(mysql("c", 200, id=2, v="b"), 30_000, server_id=2))
    project.run("run", "--select", "t")
    assert project.rows("t", "id, v") == [(1, "z"), (2, "b")]


@pytest.mark.only("duckdb")
def test_a_table_whose_state_knows_no_snapshot_shows_its_first(project):
    """The state is cut back to what the release stored, and the feed is purged."""
    topic = Topic(project, "t")
    topic.land(ANN, BOB, LOGGED)
    project.run("run", "--select", "t")
    forgotten = """regexp_replace(state, ', *"m[0-9a-f]{8}v\\w*"', '', 'g')"""
    project.sql(f"update {project.relation('_ingest_ledger')} set state = {forgotten}", native=True)
    assert not any(
        "vsnapshots" in (state or "") for (state,) in project.rows("_ingest_ledger", "state")
    )
    topic.land(PURGE, AGAIN)
    project.run("run", "--select", "t")
    assert project.rows("t", "id, v") == [(1, "repaired"), (2, "b")]


@pytest.mark.only("duckdb")
def test_a_view_and_a_history_follow_the_same_log(project):
    topic = Topic(project, "t", meta={"scd_type": 2})
    project.model("staged", topic.sql, materialized="view")
    meta = {"watermark": "arrival"}
    sql = "select * from {{ ref('staged') }}"
    project.model("merged", sql, materialized="cdc_merge", unique_key="id", meta=meta)
    for batch in [[ANN, BOB], [*SHIFT, Tombstone('{"id": 3}')], [postgres("r", 50, id=2, v="z")]]:
        topic.land(*batch)
        project.run("run", "--select", "t", "staged", "merged")
    assert project.rows("merged", "id, v") == [(2, "z")]
    history = project.rows("t", "id, v, _valid_to is null")
    assert history == [
        (1, "a", False),
        (2, "a", False),
        (2, "b", False),
        (2, "z", True),
        (3, "b", False),
    ]
