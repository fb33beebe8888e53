"""BigQuery's limits and its grants on tables, of which the stand-in has none."""

import re
import time
from collections import defaultdict

from local_bigquery import app
from local_bigquery.errors import BigQueryError

LONGEST_QUERY = 1024 * 1024
_GRANT = re.compile(
    r"(?s)\s*(grant|revoke) `(.*?)` on \w+ `\w+`\.`(\w+)`\.`(\w+)` (?:to|from) (.*)"
)
_LISTING = re.compile(r'(?s)OBJECT_PRIVILEGES.*object_schema = "(\w+)".*object_name = "(\w+)"')
_DML = re.compile(r"\s*(?:insert into|merge into|delete from|update) (\S+)")

_grants: dict[tuple[str, str], set[tuple[str, str]]] = defaultdict(set)
_writes: dict[str, list[float]] = defaultdict(list)
# The stand-in is quicker than the service, so only a test that asks has its rate limited.
_limited: set[str] = set()


def install() -> None:
    @app.get("/grants/{dataset}/{table}")
    def grants(dataset: str, table: str):
        return sorted(_grants[dataset, table])

    @app.post("/limit/{dataset}")
    def limit(dataset: str):
        _limited.add(dataset)


def check_limits(script: str) -> None:
    if len(script) > LONGEST_QUERY:
        raise BigQueryError("invalidQuery", "The query is too large: over 1024.00K characters")
    write = _DML.match(_code(script))
    if write and any(f"`{dataset}`" in write[1] for dataset in _limited):
        now, times = time.monotonic(), _writes[write[1]]
        if len([each for each in times if each > now - 10]) >= 25:
            raise BigQueryError("invalidQuery", "Exceeded rate limits: too many table dml inserts")
        times.append(now)


def is_row_policy(statement: str) -> bool:
    return _code(statement).lstrip().startswith("create row access policy")


def answer(statement: str) -> str:
    """What the stand-in runs. One about grants is carried out here, and leaves only its result."""
    if is_row_policy(statement):
        return _code(statement).replace("`", "")  # the stand-in misreads a name quoted in parts
    if grant := _GRANT.match(_code(statement)):
        verb, role, dataset, table, grantees = grant.groups()
        changed = {(role, each) for each in re.findall(r'"(.*?)"', grantees)}
        held = _grants[dataset, table]
        (held.update if verb == "grant" else held.difference_update)(changed)
        return "select 1 as done"
    if listing := _LISTING.search(statement):
        rows = [f" union all select '{role}', '{who}'" for role, who in _grants[listing.groups()]]
        return "(select '' as privilege_type, '' as grantee limit 0)" + "".join(rows)
    return statement


def _code(statement: str) -> str:
    return re.sub(r"(?s)^\s*/\*.*?\*/", "", statement)
