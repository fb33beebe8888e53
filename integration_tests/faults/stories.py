"""What happens to the sources, and which commands follow. Each step makes every write it can."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from faults import models
from faults.stage import Load, Operation, Stage


@dataclass(frozen=True)
class Step:
    name: str
    command: Load | Operation
    change: Callable[[Stage], None] = lambda _: None
    kinds: tuple[str, ...] = models.KINDS
    calm: bool = False  # no fault is put into it
    atomic: bool = True  # with transactions, all of its writes commit together
    backwards: bool = False  # the new data is less complete than the old


def calm(step: Step) -> Step:
    return replace(step, calm=True)


def _first(stage: Stage) -> None:
    good = [(1, "a", 11, "I", 1), (2, "b", 12, "I", 1), (3, "c", 13, "D", 1), (9, "i", 1, "I", 1)]
    rejected = [(4, "longest", 14, "I", 6), (5, "long", 15, "I", 2), (6, "longest", 16, "I", 2)]
    stage.add(10, *good, *rejected, (7, "g", 17, "I", 2), (8, "h", 18, "I", 3))
    stage.landing.put("files/stays.csv", "id,v\n1,a\n5,long\n6,longest\n")
    stage.landing.put("files/changes.csv", "id,v\n2,b\n4,longest\n")
    stage.landing.put("files/vanishes.csv", "id,v\n3,c\n")
    stage.landing.put("exports/stays.csv", "id,v\n0,z\n")
    stage.export()


def _plain(stage: Stage, *ids: int) -> None:
    """Inserts alone and no rules, so that a first build is made in place."""
    stage.write_models({})
    stage.add(10, *[(key, "a", seq, "I", 1) for seq, key in enumerate(ids)])


def _later(stage: Stage) -> None:
    """A wider key, a new column, an update, a delete, a truncate, a mended row and a new reject."""
    # Written anew, as DuckLake meets an internal error when the source is altered in place.
    source, copy = stage.source, stage.project.source("wider")
    columns = "id::bigint as id, v, seq, op, part, ts, null::int as extra"
    stage.project.sql(
        f"create table {copy} as select {columns} from {source} where id <> 4; drop table {source};"
        f" create table {source} as select * from {copy}; drop table {copy}"
    )
    changes = [(1, "a2", 21, "U", 1), (2, "b", 22, "D", 1), (0, "t", 2, "T", 1)]
    stage.add(20, *changes, (4, "d", 23, "U", 2), (10, "longest", 24, "I", 4), extra=[1])
    stage.add(21, (11, "k", 25, "I", 4), extra=[2])
    stage.landing.put("files/changes.csv", "id,v,extra\n2,b2,1\n4,d,1\n10,longest,1\n")
    stage.landing.put("files/new.csv", "id,v,extra\n11,k,2\n")
    stage.landing.remove("files/vanishes.csv")
    stage.export()


def _late(stage: Stage) -> None:
    late = [(12, "l", 31, "I", 3), (8, "h", 32, "D", 3), (1, "old", 5, "U", 3)]
    stage.add(11, *late, (13, "longest", 33, "I", 3), extra=[3])


def _behind(stage: Stage) -> None:
    """An insert, a delete, a truncate, a reject, and a mended row, all behind the window."""
    late = [(12, "l", 31, "I", 3), (8, "h", 32, "D", 3), (0, "t", 2, "T", 3)]
    stage.add(15, *late, (13, "longest", 33, "I", 3), (5, "e", 34, "U", 2))


def _ahead(stage: Stage) -> None:
    _first(stage)
    stage.add(20, (20, "u", 19, "I", 7))


def _recode(stage: Stage) -> None:
    """Other values, with other verdicts of the rule, a row and a delete left out, a new column."""
    value = "case v when 'long' then 'l' when 'a' then 'again' else upper(v) end"
    select = (
        f"select * replace ({value} as v), 1 as extra from {{rows}} where id::int not in (2, 3)"
    )
    for name in stage.names:
        models.write(stage.project, name, select=select)


def _widen(stage: Stage) -> None:
    stage.project.sql(f"alter table {stage.source} add column extra int default 1")


def _relax(stage: Stage) -> None:
    """Lets some rows pass, and gives the others a new reason."""
    stage.write_models(models.LENIENT)
    # For these, the new reason is NEW_REASON.
    for name in stage.names:
        if models.kind_of(name) in ("keyless", "partitioned"):
            models.write(stage.project, name, {"short": models.LENIENT["modest"]})


def _mend(stage: Stage) -> None:
    stage.project.sql(f"update {stage.source} set v = 'mend' where id in (10, 11)")
    stage.add(19, (14, "n", 41, "I", 4), (15, "longest", 42, "I", 4), extra=[4])


def _more(stage: Stage) -> None:
    rows = [(16, "p", 51, "I", 5), (7, "g", 52, "D", 2), (17, "longest", 53, "I", 5)]
    stage.add(25, *rows, (6, "f", 54, "U", 2), extra=[5])
    stage.landing.put("files/changes.csv", "id,v,extra\n2,b3,5\n17,longest,5\n")
    stage.landing.put("files/vanishes.csv", "id,v\n3,c\n")


def _withdraw_reject(stage: Stage) -> None:
    stage.project.sql(f"delete from {stage.source} where id = 6")
    stage.add(20, (10, "j", 21, "I", 2))


def _age_tombstones(stage: Stage) -> None:
    for table in stage.project.relations():
        if table.endswith("__tombstones"):
            relation = stage.project.relation(table)
            stage.project.sql(f"update {relation} set _ingest_buried_at = timestamp '2024-01-01'")


FIRST = Step("first build", Load(), _first)
IN_PLACE = Step("first build", Load(), lambda stage: _plain(stage, 2, 1))
MISPLACED = Step("first build", Load(), lambda stage: _plain(stage, 2, 1, 2))
LATER = Step("later load", Load(), _later)
BACKFILL = Step("backfill", Load(backfill=("2024-01-11", "2024-01-12")), _late, models.WINDOWED)
REPLAY = Step("replay", Load(replay=True), _relax, (*models.WINDOWED, "files"))
REWIND = Step("rewind", Operation("rewind", {"to": "2024-01-15"}), kinds=models.WINDOWED)
REWOUND = Step("load after a rewind", Load(), _mend, models.WINDOWED)
REFRESH = Step(
    "full refresh",
    Load(("--full-refresh",)),
    _more,
    tuple(kind for kind in models.KINDS if kind != "exports"),
)
ROLLBACK = Step("rollback", Operation("rollback"), backwards=True)
MARK = Step("mark_ready", Operation("mark_ready", {"partition": "p", "through": "2024-01-05"}))
COMPACT = Step("compact", Operation("compact", {"force": True}), _age_tombstones, atomic=False)
# Each changes a quarantine in a way that a retry could not work out again.
NEW_REASON = Step("replay", Load(replay=True), lambda stage: stage.write_models(models.LENIENT))
VANISHED_REJECT = Step("later load", Load(), _withdraw_reject)

LOADS = (FIRST, LATER, BACKFILL, REPLAY, calm(REWIND), REWOUND, REFRESH)
AUDITED = (Step("first build", Load(), _ahead, calm=True), Step("audit", Load(), _behind))
RESTATED = (calm(FIRST), Step("restating", Load(restate=True), _recode))
FILLED = (calm(FIRST), Step("new column", Load(), _widen))
# By operation: the kind of model, and the story.
OPERATIONS = {
    "rollback": ("full", (calm(FIRST), calm(LATER), ROLLBACK, calm(REFRESH))),
    "rewind": ("keyed", (calm(FIRST), calm(LATER), REWIND, calm(REWOUND))),
    "mark_ready": ("keyed", (calm(FIRST), MARK)),
    "compact": ("cdc", (calm(FIRST), COMPACT)),
}
