"""Connections to the source. No password leaves this file."""

import select
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import psycopg
from psycopg import pq, sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.rows import namedtuple_row

from dbt_ingest.errors import Mistake
from dbt_ingest.stop import STOP, TICK

Connection = psycopg.Connection[Any]

# Values come as text, whose form must not depend on the settings of the role or the database.
_SESSION = {
    "DateStyle": "ISO",
    "IntervalStyle": "postgres",
    "TimeZone": "UTC",
    "extra_float_digits": "3",
    "bytea_output": "hex",
    "search_path": "pg_catalog",
    "quote_all_identifiers": "off",
    "row_security": "off",  # so that a policy fails a copy, and does not thin it out
    "statement_timeout": "0",
    "transaction_timeout": "0",
    "idle_session_timeout": "0",
    "idle_in_transaction_session_timeout": "0",
}


class Server:
    def __init__(self, parameters: Mapping[str, str]) -> None:
        self._parameters = dict(parameters)
        self._connections: list[Connection] = []

    @classmethod
    def parse(cls, dsn: str) -> "Server":
        """libpq's own complaints quote the text, which may be a password."""
        try:
            parameters = {name: str(value) for name, value in conninfo_to_dict(dsn).items()}
        except (psycopg.Error, UnicodeError):
            parameters = None
        if parameters is None or _holds_stray_password(parameters):
            raise Mistake(
                "The connection string cannot be read. Give one such as 'host=db dbname=shop' or "
                "postgresql://db/shop, with the password in PGPASSWORD or ~/.pgpass."
            )
        return cls(parameters)

    def without_secrets(self, connection: Connection) -> dict[str, str]:
        """Enough to find the database again. libpq marks the options that it would hide."""
        options = pq.Conninfo.get_defaults()
        shown = {option.keyword.decode() for option in options if not option.dispchar}
        info = connection.info
        found = {"host": info.host, "port": str(info.port), "dbname": info.dbname}
        known = found | {"user": info.user} | self._parameters
        return {name: value for name, value in known.items() if name in shown}

    def connect(self, *, replication: bool = False) -> Connection:
        usual = {"connect_timeout": "10", "fallback_application_name": "dbt-ingest"}
        fixed = {"client_encoding": "UTF8", "replication": "database" if replication else "false"}
        connection = psycopg.connect(
            make_conninfo(**usual | self._parameters | fixed),
            autocommit=True,
            prepare_threshold=None,
            row_factory=namedtuple_row,
        )
        self._connections = [each for each in self._connections if not each.closed] + [connection]
        # By way of pg_settings, as older servers lack some.
        for_session = sql.SQL(
            "select set_config(name, value, false) "
            "from unnest({}::text[], {}::text[]) as wanted (name, value) "
            "join pg_catalog.pg_settings as known using (name)"
        )
        connection.execute(for_session.format(list(_SESSION), list(_SESSION.values())))
        return connection

    def cancel_on_stop(self) -> None:
        """A statement may wait for a lock or for others' transactions, and so for any time."""

        def watch() -> None:
            while not STOP.is_set():
                time.sleep(TICK)
            for connection in self._connections:
                with suppress(psycopg.Error):
                    connection.cancel_safe()

        threading.Thread(target=watch, daemon=True).start()


def _holds_stray_password(parameters: dict[str, str]) -> bool:
    """An unescaped @ or / in a URL's password puts a part of it in the host or the port."""
    ports = parameters.get("port", "").replace(",", "")
    return "@" in parameters.get("host", "")[1:] or bool(ports.strip("0123456789"))


def one_row(connection: Connection, query: str, *values: object) -> Any:
    return connection.execute(query, values or None).fetchone()


def position_number(text: str) -> int:
    high, low = text.split("/")
    return int(high, 16) << 32 | int(low, 16)


def position_text(number: int) -> str:
    return f"{number >> 32:X}/{number & 0xFFFFFFFF:X}"


def begin_copy(connection: Connection, statement: str) -> None:
    """Starts a COPY or a replication, whose messages are then taken straight from libpq."""
    connection.pgconn.send_query(statement.encode())
    while connection.pgconn.flush() or connection.pgconn.is_busy():
        wait_for_input(connection)
    _check_result(connection)


def end_copy(connection: Connection) -> None:
    """Raises the error with which it ended, if any."""
    _check_result(connection)
    connection.pgconn.get_result()  # libpq takes no statement until it has been asked once more


def wait_for_input(connection: Connection) -> None:
    select.select([connection.pgconn.socket], [], [], TICK)
    connection.pgconn.consume_input()


def _check_result(connection: Connection) -> None:
    result = connection.pgconn.get_result()
    if result and result.status == pq.ExecStatus.FATAL_ERROR:
        raise psycopg.errors.error_from_result(result)
