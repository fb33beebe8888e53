"""PostgreSQL: one database for each project, on a server that the tests start."""

from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import psycopg2

from harness import sqltext
from harness.engines import postgres_server
from harness.engines.base import Database, Engine

QUICK_CASES = (
    *("cdc_merge", "incremental_load", "full_load", "recovery", "schema_change", "snapshots"),
    *("cdc_history", "audits", "replicate"),
)


class PostgresDatabase(Database):
    target = "postgres"

    def __init__(self, login: dict, name: str, _folder: Path):
        self.login = login
        self.name = name
        self._connection = None
        self._administer(f"create database {name}")
        self.execute_native(f"create schema {self.source_schema}")

    def connection_profile(self):
        return {"type": "postgres", "dbname": self.name, **self.login}

    def connect(self, dbname: str | None = None):
        """A further connection in autocommit mode, which the caller closes."""
        connection = psycopg2.connect(
            dbname=dbname or self.name, options="-c timezone=UTC", **self.login
        )
        connection.autocommit = True
        return connection

    def execute(self, sql):
        return [self.execute_native(each) for each in sqltext.translate(sql, "postgres")][-1]

    def execute_native(self, sql):
        self._connection = self._connection or self.connect()
        with self._connection.cursor() as cursor:
            cursor.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def prepare_for_dbt(self):
        self.execute_native(f"alter database {self.name} set timezone = '{self.options.time_zone}'")

    def disconnect(self):
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def drop(self):
        self.disconnect()
        self._administer(f"drop database {self.name} with (force)")

    def _administer(self, sql: str) -> None:
        with closing(self.connect("postgres")) as connection:
            connection.cursor().execute(sql)


@contextmanager
def running():
    with postgres_server.serving() as login:
        yield Engine("postgres", partial(PostgresDatabase, login))
