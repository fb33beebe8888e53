"""Trino with Iceberg: schemas of its own for each project, on one server for the whole run."""

import re
import secrets
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import duckdb
from sqlglot import exp

from harness import sqltext
from harness.engines import trino_server
from harness.engines.base import Database, Engine
from harness.engines.spark_sources import MirroredSources

# A load takes seconds, so this is one case for each way of writing.
QUICK_CASES = (
    "cdc_merge-late_update_after_delete_with_feed_purged",
    "full_load-replaces_everything",
    "incremental_load-types_widen_and_never_round",
)

# Planning is most of a tiny query's cost, so what serves only large ones is off.
QUICK_PLANS = {
    "enable_dynamic_filtering": False,
    "enable_stats_calculator": False,
    "join_reordering_strategy": "NONE",
    "join_distribution_type": "BROADCAST",
    "redistribute_writes": False,
    "scale_writers": False,
    "iceberg.collect_extended_statistics_on_write": False,
    "iceberg.statistics_enabled": False,
}


class TrinoSources(MirroredSources):
    """Views of literal rows, which cost less than tables and may have types that Iceberg lacks."""

    def _view_sql(self, name):
        relation = f"{self.schema}.{name}"
        columns = self._store.execute(
            "select column_name, data_type from information_schema.columns "
            "where table_name = ? order by ordinal_position",
            [name],
        ).fetchall()
        if not columns:
            return f"drop view if exists {relation}"
        texts = ", ".join(_as_text(column, kind) for column, kind in columns)
        rows = self._store.execute(f"select {texts} from {relation}").fetchall()
        places = [f"c{number}" for number in range(len(columns))]
        select = ", ".join(
            f"{_from_text(place, kind)} as {_quoted(column)}"
            for place, (column, kind) in zip(places, columns, strict=True)
        )
        # In brackets, a single value would be no row.
        values = ", ".join(f"row{sqltext.values([row])}" for row in rows or [[""] * len(places)])
        return (
            f"create or replace view {relation} as select {select}"
            f" from (values {values}) as texts ({', '.join(places)}) where {bool(rows)}"
        )


def _quoted(name: str) -> str:
    return exp.to_identifier(name, quoted=True).sql()


def _is_nested(kind: str) -> bool:
    return kind.endswith("]") or kind.startswith(("STRUCT", "MAP"))


def _as_text(column: str, kind: str) -> str:
    function = "to_json" if _is_nested(kind) else "hex" if kind == "BLOB" else ""
    text = f"{function}({_quoted(column)})::varchar"
    return f"replace({text}, 'inf', 'Infinity').replace('nan', 'NaN')" if kind == "DOUBLE" else text


def _from_text(text: str, kind: str) -> str:
    text = f"cast({text} as varchar)"
    if kind == "BLOB":
        return f"from_hex({text})"
    value = f"json_parse({text})" if _is_nested(kind) or kind == "JSON" else text
    return _precise(f"cast({value} as {exp.DataType.build(kind, dialect='duckdb').sql('trino')})")


def _precise(sql: str) -> str:
    """DuckDB's times have six digits, and Trino's three unless they say otherwise."""
    return re.sub(r"\b(TIMESTAMP|TIME)\b(?!\(| '| ZONE)", r"\1(6)", sql)


class TrinoDatabase(Database):
    target = "trino"
    session_properties = QUICK_PLANS

    def __init__(self, port: int, run: str, name: str, _folder: Path):
        self.port = port
        self.schema = f"{name}_{run}"
        self.source_schema = f"{self.schema}_raw"
        self._sources = TrinoSources(self.source_schema)
        self._connection = trino_server.connect(port)
        self.execute_native(f"create schema {self.source_schema}")

    def connection_profile(self):
        return {
            "type": "trino",
            "method": "none",
            "user": "dbt",
            "host": trino_server.HOST,
            "port": self.port,
            "database": trino_server.CATALOG,
            "timezone": self.options.time_zone,
            "cert": True,  # the adapter warns at each command unless it is set
            "session_properties": self.session_properties,
        }

    def execute(self, sql):
        rows = []
        for statement in duckdb.extract_statements(sql):
            if not self._sources.take(statement.query):
                rows = self.execute_native(_precise(*sqltext.translate(statement.query, "trino")))
        return rows

    def execute_native(self, sql):
        self.prepare_for_dbt()
        return [tuple(row) for row in self._connection.cursor().execute(sql).fetchall()]

    def prepare_for_dbt(self):
        for statement in self._sources.pending_statements():
            self._connection.cursor().execute(statement).fetchall()

    def disconnect(self):
        """The server keeps no session, and its whole warehouse is deleted at the end."""

    def relations(self, schema):
        listing = "select table_name, table_type from information_schema.tables"
        found = self.execute_native(f"{listing} where table_schema = '{schema}'")
        return {name: "view" if kind == "VIEW" else "table" for name, kind in found}

    def columns(self, schema, name):
        return self.all_columns(schema, f"table_name = '{name}'").get(name, {})

    def all_columns(self, schema, condition="true"):
        found = {}
        for name, column, kind in self.execute_native(
            "select table_name, column_name, data_type from information_schema.columns"
            f" where table_schema = '{schema}' and {condition} order by ordinal_position"
        ):
            found.setdefault(name, {})[column] = kind
        return found


@contextmanager
def running():
    with trino_server.serving() as port:
        # A server may outlive a run.
        yield Engine("trino", partial(TrinoDatabase, port, secrets.token_hex(3)))
