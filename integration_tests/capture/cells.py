"""Reads a table of the source and a model in one form, so that every cell can be compared."""

from collections import Counter
from datetime import datetime

# PostgreSQL's SQL and then DuckDB's, for the types whose values Python cannot all hold.
_MOMENT = (
    "case when isfinite({0}) then round(extract(epoch from {0}) * 1e6)::text else {0}::text end",
    "case when isfinite({0}) then epoch_us({0})::text else {0}::text end",
)
_DAY = "case when isfinite({0}) then ({0} - date '1970-01-01')::text else {0}::text end"
_FORMS = {
    "timestamp": _MOMENT,
    "timestamp with time zone": _MOMENT,
    "date": (_DAY, _DAY),
    "time": ("{0}::text", "{0}::text"),
    "float": ("{0}::float8", "{0}::double"),
    "varchar": ("case when num_nulls({0}) = 0 then concat({0}) end", "{0}"),
    "varchar[]": ("{0}::text[]", "{0}"),
}


def assert_equal(source, table: str, project, model: str, renamed: dict | None = None) -> None:
    """`renamed` gives the model's name for a column."""
    types = project.columns(model)
    names = source.sql(
        f"select attname from pg_attribute where attrelid = $${table}$$::regclass"
        " and attnum > 0 and not attisdropped and attgenerated = ''"
    )
    theirs, ours = [], []
    for (name,) in names:
        landed = (renamed or {}).get(name, name)
        forms = _FORMS.get(types[landed], ("{0}", "{0}"))
        theirs.append(forms[0].format(_quoted(name)))
        ours.append(forms[1].format(_quoted(landed)))
    expected = source.sql(f"select {', '.join(theirs)} from {table}")
    found = project.sql(f"select {', '.join(ours)} from {project.relation(model)}", native=True)
    found, expected = Counter(map(_plain, found)), Counter(map(_plain, expected))
    assert found == expected, f"{model} has {found - expected}, and lacks {expected - found}"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _plain(value) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_plain, value))}]"
    if isinstance(value, datetime) and value.tzinfo:
        return repr(value.timestamp())
    if isinstance(value, float):
        return repr(value + 0.0)  # DuckDB may drop the sign of a zero
    return repr(value)
