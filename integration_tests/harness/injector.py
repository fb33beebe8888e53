"""Makes dbt, running in this process, fail or pause at a chosen statement."""

import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest import mock

import duckdb
from dbt.adapters.sql import SQLConnectionManager
from dbt_common.events.contextvars import get_node_info
from dbt_common.exceptions import DbtRuntimeError

MESSAGE = "injected fault"
# The owner of the statements that no model or hook runs, such as those of an operation.
COMMAND = ""


@dataclass
class Injection:
    """What each owner ran, and the owners that were made to fail."""

    statements: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    hit: set[str] = field(default_factory=set)


@contextmanager
def failing_after(points: dict[str, int]) -> Iterator[Injection]:
    """`points` gives the number of a statement, from 1, by the name of the node that runs it."""
    injection, add_query = Injection(), getattr(*_sender())

    def add_or_fail(manager, sql, *args, **kwargs):
        owner = get_node_info().get("node_name", COMMAND)
        seen, parts = injection.statements[owner], _split(manager, sql)
        left = points.get(owner, 0) - len(seen)
        if not 0 < left <= len(parts):
            seen.extend(parts)
            return add_query(manager, sql, *args, **kwargs)
        seen.extend(parts[:left])
        add_query(manager, "\n;\n".join(parts[:left]), *args, **kwargs)
        injection.hit.add(owner)
        raise DbtRuntimeError(MESSAGE)

    with mock.patch.object(*_sender(), add_or_fail):
        yield injection


@contextmanager
def failing_once_started() -> Iterator[None]:
    """Each load stops just after its `started` entry."""
    add_query = getattr(*_sender())

    def add_or_fail(manager, sql, *args, **kwargs):
        result = add_query(manager, sql, *args, **kwargs)
        if "insert into" in sql and "'started'" in sql:
            raise DbtRuntimeError(MESSAGE)
        return result

    with mock.patch.object(*_sender(), add_or_fail):
        yield


@contextmanager
def pausing_before(points: dict[str, int], meanwhile: Callable[[], None]) -> Iterator[None]:
    """Each node waits before the statement of its number, until all do and `meanwhile` has run.

    dbt needs a thread for each of them.
    """
    add_query, sent = getattr(*_sender()), defaultdict(int)
    barrier = threading.Barrier(len(points), meanwhile, timeout=900)

    def wait_and_add(manager, sql, *args, **kwargs):
        owner = get_node_info().get("node_name", COMMAND)
        sent[owner] += 1
        if sent[owner] == points.get(owner):
            barrier.wait()
        return add_query(manager, sql, *args, **kwargs)

    with mock.patch.object(*_sender(), wait_and_add):
        yield


def _sender() -> tuple[type, str]:
    """The method that sends statements. Only their own tests import the adapters that differ."""
    if bigquery := sys.modules.get("dbt.adapters.bigquery.connections"):
        return bigquery.BigQueryConnectionManager, "raw_execute"
    databricks = sys.modules.get("dbt.adapters.databricks.connections")
    manager = databricks.DatabricksConnectionManager if databricks else SQLConnectionManager
    return manager, "add_query"


def _split(manager: SQLConnectionManager, sql: str) -> list[str]:
    """DuckDB runs a script one statement at a time, so it can stop between two of them."""
    if manager.TYPE != "duckdb" or ";" not in sql:
        return [sql]
    with duckdb.connect(config={"threads": 1}) as parser:
        return [statement.query for statement in parser.extract_statements(sql)]
