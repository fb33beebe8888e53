"""A throwaway PostgreSQL that can be captured and restarted. The PATH picks its version."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psycopg

from harness.engines import postgres_server

SETTINGS = {"synchronous_commit": "on", "deadlock_timeout": "50ms", "autovacuum": "off"}


class Server:
    def __init__(self, login: dict[str, Any]) -> None:
        self.login = login
        self._folder = Path(self.sql("show data_directory")[0][0]).parent

    def connect(self, dbname: str = "postgres", **options: Any) -> psycopg.Connection[Any]:
        return psycopg.connect(dbname=dbname, **self.login | options)

    def sql(self, statement: str, dbname: str = "postgres") -> list[Any]:
        with self.connect(dbname, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description is not None else []

    def dsn(self, dbname: str, user: str | None = None) -> str:
        host, port = self.login["host"], self.login["port"]
        return f"host={host} port={port} dbname={dbname} user={user or self.login['user']}"

    def restart(self, mode: str = "fast", **settings: str) -> None:
        """The mode `immediate` is a crash."""
        for name, value in settings.items():
            self.sql(f"alter system set {name} = '{value}'")
        self.control("restart", "--mode", mode, "--log", "restarts")

    def control(self, *arguments: str) -> None:
        command = [postgres_server._programs() / "pg_ctl", "--pgdata", "data", *arguments]
        account = postgres_server._account()
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL, **account)


@contextmanager
def serving() -> Iterator[Server]:
    with patch.dict(postgres_server.SETTINGS, SETTINGS), postgres_server.serving() as login:
        server = Server(login)
        try:
            server.restart(wal_level="logical")
            yield server
        finally:
            server.control("stop", "--mode", "immediate")
