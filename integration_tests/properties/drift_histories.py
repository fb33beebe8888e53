"""Rows that come in any order and are purged, code that changes, and the right table after each."""

from dataclasses import dataclass
from typing import NamedTuple

from hypothesis import strategies as st

from harness.cases import Case, Run

_EVENTS = {"materialized": "cdc_merge", "unique_key": "id"}
_FEED = {"sequence_by": "seq", "operation": "op", "watermark": "tick"}
CONFIGS = {
    "keyless": {"materialized": "incremental_load", "meta": {"watermark": "tick"}},
    "keyed": {
        "materialized": "incremental_load",
        "unique_key": "id",
        "meta": {"watermark": "seq", "deleted_when": "op = 'D'"},
    },
    "latest": _EVENTS | {"meta": _FEED},
    "history": _EVENTS | {"meta": _FEED | {"scd_type": 2, "track_history": ["seq", "amount"]}},
}
RUNS = 5


class Row(NamedTuple):
    id: int
    amount: int
    seq: int
    op: str
    tick: int


@dataclass(frozen=True)
class Code:
    factor: int = 1
    without: int = 0  # the key that it filters out

    @property
    def sql(self) -> str:
        columns = f"id, amount * {self.factor} as amount, seq, op, tick"
        return f"select {columns} from {{src}} where id <> {self.without}"

    def rows(self, source: list[Row]) -> dict[int, Row]:
        kept = [row for row in source if row.id != self.without]
        return {row.seq: row._replace(amount=row.amount * self.factor) for row in kept}


@dataclass(frozen=True)
class Step:
    arriving: tuple[Row, ...]
    purges_below: int  # a sequence
    code: Code


@dataclass(frozen=True)
class History:
    kind: str
    steps: list[Step]
    policy: str

    def case(self, name: str) -> Case:
        source, loaded, runs, code = [], {}, [], self.steps[0].code
        for step in self.steps:
            source = [row for row in source if row.seq >= step.purges_below] + list(step.arriving)
            given = step.code.rows(source)
            if self.policy == "keep":
                loaded = given | loaded
            elif step.code == code:
                loaded |= given
            else:
                in_source = {row.seq for row in source}
                loaded = {seq: row for seq, row in loaded.items() if seq not in in_source} | given
            code, loaded = step.code, self._remembered(loaded)
            rows = [(row.id, row.amount, row.seq) for row in self._table(loaded)]
            runs.append(Run(sql="delete from {src}", add=source, model=code.sql, rows=rows))
        config = CONFIGS[self.kind]
        meta = config["meta"] | {"audit_every": "0 seconds", "on_logic_change": self.policy}
        columns = "id int, amount int, seq int, op varchar, tick int"
        return Case(name, columns, config | {"meta": meta}, runs, check="id, amount, seq")

    def _remembered(self, loaded: dict[int, Row]) -> dict[int, Row]:
        """Without history, only the last row or delete of each key is stored."""
        if self.kind in ("keyless", "history"):
            return loaded
        return {row.seq: row for row in {row.id: row for row in _in_order(loaded)}.values()}

    def _table(self, loaded: dict[int, Row]) -> list[Row]:
        return [row for row in _in_order(loaded) if self.kind == "keyless" or row.op != "D"]


def _in_order(loaded: dict[int, Row]) -> list[Row]:
    return [loaded[seq] for seq in sorted(loaded)]


@st.composite
def histories(draw, kind: str) -> History:
    """Each row has a sequence and a tick of its own, and comes in any run."""
    ticks = draw(st.permutations(range(1, 25)))
    operations = st.sampled_from("IUUD")
    batches = [[] for _ in range(RUNS)]
    for seq, tick in enumerate(ticks, 1):
        row = Row(draw(st.integers(1, 7)), draw(st.integers(1, 9)), seq, draw(operations), tick)
        batches[draw(st.integers(0, RUNS - 1))].append(row)

    policy = draw(st.sampled_from(["restate", "keep", "restate"]))
    steps, code = [], Code()
    for number, batch in enumerate(batches):
        if policy == "keep" and number == 2:
            # A row that is late in the very load that changes the code is not told from the kept.
            code, batch = Code(factor=3), []
        elif policy == "restate" and draw(st.booleans()):
            code = Code(draw(st.integers(1, 3)), draw(st.integers(0, 2)))
        steps.append(Step(tuple(batch), draw(st.sampled_from([0, 6, 0, 12])), code))
    return History(kind, steps, policy)
