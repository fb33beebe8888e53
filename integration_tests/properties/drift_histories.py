"""Rows that arrive in any order and are purged, and the tables that a rebuild would give."""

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
class Step:
    arriving: tuple[Row, ...]
    purges_below: int  # a sequence


@dataclass(frozen=True)
class History:
    kind: str
    steps: list[Step]

    def case(self, name: str) -> Case:
        source, loaded, runs = [], {}, []
        for step in self.steps:
            source = [row for row in source if row.seq >= step.purges_below] + list(step.arriving)
            loaded |= {row.seq: row for row in source}
            rows = [(row.id, row.amount, row.seq) for row in self._table(list(loaded.values()))]
            runs.append(Run(sql="delete from {src}", add=source, rows=rows))
        config = CONFIGS[self.kind]
        config = config | {"meta": config["meta"] | {"audit_every": "0 seconds"}}
        columns = "id int, amount int, seq int, op varchar, tick int"
        return Case(name, columns, config, runs, check="id, amount, seq")

    def _table(self, rows: list[Row]) -> list[Row]:
        if self.kind == "keyless":
            return rows
        if self.kind != "history":
            rows = list({row.id: row for row in sorted(rows, key=lambda row: row.seq)}.values())
        return [row for row in rows if row.op != "D"]


@st.composite
def histories(draw, kind: str) -> History:
    """Each row has a sequence and a tick of its own, and comes in any run."""
    ticks = draw(st.permutations(range(1, 25)))
    operations = st.sampled_from("IUUD")
    batches = [[] for _ in range(RUNS)]
    for seq, tick in enumerate(ticks, 1):
        row = Row(draw(st.integers(1, 7)), draw(st.integers(1, 9)), seq, draw(operations), tick)
        batches[draw(st.integers(0, RUNS - 1))].append(row)
    purges = st.sampled_from([0, 6, 0, 12])
    return History(kind, [Step(tuple(batch), draw(purges)) for batch in batches])
