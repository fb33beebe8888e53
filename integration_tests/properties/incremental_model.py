"""What incremental_load must hold after each run, given the source as that run saw it."""

from collections import Counter
from typing import NamedTuple

# It rejects one row for each key and tick, so that a replay meets no tie.
RULE = "v is distinct from 'q' or gone is not null"


class Row(NamedTuple):
    id: int
    v: str | None
    tick: int | None  # the watermark
    gone: bool | None


class Table:
    def __init__(self, *, keyed: bool, soft_deletes: bool, lookback: int | None):
        self.keyed, self.soft_deletes, self.lookback = keyed, soft_deletes, lookback or 0
        self.watermark: int | None = None
        self._ruled = True
        self._latest: dict[int, Row] = {}  # deleted rows stay here, as their own tombstones
        self._appended: Counter[Row] = Counter()
        self._rejected: Counter[Row] = Counter()

    def load(self, source: list[Row]) -> None:
        accepted = self._take([row for row in source if self._in_window(row)])
        ticks = [self.watermark, *(row.tick for row in accepted)]
        self.watermark = max((tick for tick in ticks if tick is not None), default=None)

    def backfill(self, source: list[Row], start: int, end: int) -> None:
        self._take([row for row in source if row.tick in range(start, end)])

    def replay(self) -> None:
        """Drops the rule, and loads what it rejected."""
        self._ruled = False
        self._take(list(self._rejected.elements()))

    def refresh(self, source: list[Row]) -> None:
        """A keyed table keeps its tombstones, and rows newer than the source's."""
        self.watermark, self._appended = None, Counter()
        self.load(source)

    def outlives(self, source: list[Row]) -> bool:
        """Whether the table holds rows that the source has lost, so that a refresh must stop."""
        if self.keyed:
            return bool({row.id for row in self.rows()} - {row.id for row in source})
        return bool(self._appended - Counter(source))

    def rows(self) -> list[Row]:
        kept = [row for row in self._latest.values() if not (self.soft_deletes and row.gone)]
        return kept + list(self._appended.elements())

    def _take(self, rows: list[Row]) -> list[Row]:
        accepted = [row for row in rows if not self._ruled or (row.v, row.gone) != ("q", None)]
        self._rejected |= Counter(rows) - Counter(accepted)
        if not self.keyed:
            self._appended |= Counter(accepted)
            return accepted
        for row in accepted:
            del self._rejected[row._replace(v="q", gone=None)]  # mended within its tick
            stored = self._latest.get(row.id)
            if stored is None or stored.tick is None or row.tick >= stored.tick:
                self._latest[row.id] = row
        return accepted

    def _in_window(self, row: Row) -> bool:
        return None in (self.watermark, row.tick) or row.tick >= self.watermark - self.lookback
