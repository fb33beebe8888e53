"""Puts raw messages where a model can read them, and reads what a feed reader makes of them."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from uuid import UUID

import duckdb

from harness import sqltext
from harness.project import Project


class Landing:
    """Tables of (arrival, message), as the sources `source('feed', name)`."""

    def __init__(self, project: Project):
        self.project = project
        self._arrivals: dict[str, int] = {}

    def add(self, name: str, messages: Iterable[str | None]) -> None:
        relation, done = self.project.source(name), self._arrivals.get(name)
        rows = list(enumerate(messages, (done or 0) + 1))
        self._arrivals[name] = (done or 0) + len(rows)
        if self.project.target == "spark":
            self._add_parquet(name, rows)
        else:
            if done is None:
                text = "varchar" if self.project.target == "trino" else "text"
                self._sql(f"create table {relation} (arrival bigint, message {text})")
            if rows:
                self._sql(f"insert into {relation} values {sqltext.values(rows)}")
        tables = [{"name": table} for table in self._arrivals]
        source = {"name": "feed", "schema": self.project.database.source_schema, "tables": tables}
        if done is None:
            self.project.write("models/_feeds.yml", {"sources": [source]})

    def _add_parquet(self, name: str, rows: list[tuple]) -> None:
        """Too much text for the view of literals that stands in for other sources."""
        folder, relation = self.project.root / "landed" / name, self.project.source(name)
        folder.mkdir(parents=True, exist_ok=True)
        with duckdb.connect() as store:
            store.execute("create table landed (arrival bigint, message text)")
            if rows:
                store.execute(f"insert into landed values {sqltext.values(rows)}")
            store.execute(f"copy landed to '{folder}/{self._arrivals[name]}.parquet'")
        self.project.database.show_parquet(relation, folder)

    def _sql(self, sql: str) -> None:
        # These escape text in another way.
        self.project.sql(sql, native=self.project.target not in ("bigquery", "snowflake"))


def reader(macro: str, source: str, **arguments) -> str:
    """A model's text: the reader on a landed table, keeping `arrival`."""
    listed = "".join(f", {name}={value!r}" for name, value in arguments.items())
    return f"{{{{ dbt_ingest.{macro}(source('feed', '{source}'){listed}, keep=['arrival']) }}}}"


def merge_model(project: Project, name: str, sql: str, key: list[str]) -> None:
    meta = {"watermark": "arrival", "on_tie": "fail"}
    project.model(name, sql, materialized="cdc_merge", unique_key=key, meta=meta)


def select(project: Project, sql: str, columns: dict[str, str], rest: str = "") -> list[tuple]:
    """Columns of a query, given with their declared types, as the same values on every engine."""
    mark = "`" if project.target in ("spark", "bigquery") else '"'
    names = ", ".join(f"{mark}{project.database.shown(name)}{mark}" for name in columns)
    rows = project.sql(f"select {names} from ({sql}) as found {rest}", native=True)
    return [tuple(map(plain, row, columns.values())) for row in rows]


def table(project: Project, name: str, columns: dict[str, str]) -> list[tuple]:
    return sqltext.in_order(select(project, f"select * from {project.relation(name)}", columns))


def plain(value, declared: str):
    if value is None:
        return None
    if declared.startswith("json"):
        return json.dumps(json.loads(value) if isinstance(value, str) else value, sort_keys=True)
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).replace(tzinfo=None)
    if isinstance(value, memoryview | bytearray):
        return bytes(value)
    return str(value) if isinstance(value, UUID) else value
