"""Python values as SQL, and DuckDB's dialect as another engine's."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal


def literal(value) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool | int | float | Decimal):
        return str(value).lower()
    return "'" + str(value).replace("'", "''") + "'"


def values(rows: Iterable[Sequence]) -> str:
    return ", ".join(f"({', '.join(map(literal, row))})" for row in rows)


def in_order(rows: Iterable[Sequence]) -> list[tuple]:
    """Rows sorted with NULLs last, so that two lists are equal when their multisets are."""
    return sorted(map(tuple, rows), key=lambda row: [(value is None, value) for value in row])


def translate(sql: str, dialect: str) -> list[str]:
    # Only the engines' environment has sqlglot, and DuckDB needs no translation.
    import sqlglot

    # These do not read text as a time where a row is inserted.
    if dialect in ("spark", "trino") and " values " in sql:
        sql = re.sub(r"(?<=, )('\d{4}-\d\d-\d\d[ \d:]*')(?=[,)])", r"timestamp \1", sql)
    return sqlglot.transpile(sql, read="duckdb", write=dialect)
