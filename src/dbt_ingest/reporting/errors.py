"""What the page may say of a load's error.

The package's own errors keep values on a line of their own, which is cut off. An engine's may quote
a row anywhere, so only its kind is shown.
"""

import re

from pydantic import BaseModel

from dbt_ingest.dbt_errors import unwrapped
from dbt_ingest.output import one_line

_HEADINGS = re.compile(r"\A\s*(?:(?:Compilation|Database|Runtime) Error(?: in .*)?\n\s*)+")
# The values may themselves hold line breaks.
_VALUES = re.compile(r"\sValues: .*", re.DOTALL)
_CODE = re.compile(r" \[[a-z0-9_]+\]\Z")
# Each is matched at the start of an error, and its group holds only the engine's own words.
_KINDS = [
    # DuckDB
    r"((?:Binder|Catalog|Constraint|Conversion|HTTP|INTERNAL|IO|Invalid Input|Not implemented"
    r"|Out of Memory|Out of Range|Parser|Permission|TransactionContext) Error): ",
    # PostgreSQL
    r"(invalid input syntax|division by zero|permission denied|syntax error|deadlock detected"
    r"|duplicate key value|value too long|numeric field overflow|operator does not exist"
    r"|canceling statement|could not serialize access|could not extend file)",
    r"(column|relation|function|schema|type) .* (does not exist)",
    # Spark and Databricks, Trino, Snowflake
    r"\[([A-Z_]+(?:\.[A-Z_]+)?)\] ",
    r"Trino\w+Error\(type=\w+, name=([A-Z_]+),",
    r"(\d{6} \(\w{5}\)): ",
]


class ShownError(BaseModel):
    text: str
    is_whole: bool


def shown(dataset: str, message: str) -> ShownError:
    text = _HEADINGS.sub("", unwrapped(message)).strip()
    own = _VALUES.sub("", text).strip()
    if own.startswith(f"{dataset}: ") and _CODE.search(own) and not _is_the_engines(message):
        return ShownError(text=one_line(own.removeprefix(f"{dataset}: ")), is_whole=own == text)
    for kind in _KINDS:
        if found := re.match(kind, text):
            return ShownError(text=" ".join(found.groups()), is_whole=False)
    kind = "Database Error" if _is_the_engines(message) else "Error"
    return ShownError(text=kind, is_whole=False)


def _is_the_engines(message: str) -> bool:
    return message.lstrip().startswith(("Database Error", "Runtime Error"))
