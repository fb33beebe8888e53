"""The facts as one HTML file."""

import base64
import hashlib
from collections import Counter
from datetime import UTC, datetime
from importlib.resources import files

import jinja2
from markupsafe import Markup

from dbt_ingest.output import counted
from dbt_ingest.reporting import charts
from dbt_ingest.reporting.facts import Facts, rank

_NOTHING = "\N{EN DASH}"


def render(facts: Facts) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "counted": counted,
        "number": _number,
        "short": _short,
        "span": _span,
        "utc": _utc,
    }
    style, script = _file("page.css"), _file("page.js")
    models = sorted(facts.models, key=lambda it: it.dataset.lower())
    if facts.first_command:
        models = []
    troubled = sorted((it for it in models if it.problems), key=lambda it: rank(it.kinds[0]))
    kinds = Counter(kind for it in troubled for kind in it.kinds)
    return environment.from_string(_file("page.html")).render(
        facts=facts,
        troubled=troubled,
        healthy=[it for it in models if not it.problems],
        kinds=sorted(kinds.items(), key=lambda each: rank(each[0])),
        slots=[it for it in facts.captures if it.problems],
        charts=charts,
        style=Markup(style),
        script=Markup(script),
        # Should text ever get past the escaping, the browser still runs and fetches nothing.
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
    )


def _file(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _number(value: float | None) -> str:
    return _NOTHING if value is None else f"{value:,.0f}"


def _short(value: float | None) -> str:
    for size, letter in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if value is not None and value >= max(size * 0.9995, 10_000):
            return f"{value / size:.3g}{letter}"
    return _number(value)


def _span(seconds: float | None) -> str:
    if seconds is None:
        return _NOTHING
    minutes = int(seconds // 60)
    days, hours = divmod(minutes // 60, 24)
    if days >= 2:
        return _with_rest(f"{days:,} d", hours if days < 10 else 0, "h")
    if minutes >= 60:
        return _with_rest(f"{minutes // 60} h", minutes % 60, "min")
    if minutes >= 2:
        return f"{minutes} min"
    if 0 < seconds < 10:
        return f"{max(seconds, 0.1):.1f} s"
    return f"{max(seconds, 0):.0f} s"


def _with_rest(whole: str, rest: int, unit: str) -> str:
    return f"{whole} {rest} {unit}" if rest else whole


def _utc(moment: datetime | None) -> str:
    if moment and moment.tzinfo:
        moment = moment.astimezone(UTC)
    return f"{moment:%Y-%m-%d %H:%M}" if moment else _NOTHING
