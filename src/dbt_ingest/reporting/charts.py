"""A bar for each load, as SVG paths. One path for each look keeps a page of 500 models light."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dbt_ingest.reporting.facts import Load

WIDTH, HEIGHT = 120, 28
_WIDEST = 10.0
_ORDINARY = ("incremental", "full", "rollback")


@dataclass(frozen=True)
class Chart:
    paths: dict[str, str]  # by CSS class
    last: float | None
    low: float
    high: float


def bars(loads: Sequence[Load], values: Sequence[float | None]) -> Chart:
    """The scale is that of ordinary loads, which a first build or a backfill would dwarf."""
    done = [
        (load, value)
        for load, value in zip(loads, values, strict=True)
        if load.status == "committed" and value is not None
    ]
    sizes = [value for _, value in done]
    top = max((value for load, value in done if load.mode in _ORDINARY), default=0)
    top = top or max(sizes, default=0) or 1
    step = min(WIDTH / max(len(loads), 1), _WIDEST)
    paths: defaultdict[str, str] = defaultdict(str)
    for place, (load, value) in enumerate(zip(loads, values, strict=True)):
        if load.status != "committed":
            look, share = "failed", 1.0
        else:
            look = "last" if load is loads[-1] else "bar" if load.mode in _ORDINARY else "other"
            share = min((value or 0) / top, 1)
        left, width = WIDTH - (len(loads) - place) * step, step * 0.75
        paths[look] += f"M{left:.1f} {HEIGHT}v-{max(share * HEIGHT, 1):.1f}h{width:.1f}V{HEIGHT}z"
    last = sizes[-1] if sizes else None
    return Chart(dict(paths), last, min(sizes, default=0), max(sizes, default=0))
