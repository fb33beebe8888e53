"""The replication connection while it sends changes. It acknowledges only what it is told to."""

import time
from struct import Struct

from psycopg import OperationalError

from dbt_ingest.capturing import server
from dbt_ingest.capturing.changes import MICROSECONDS_TO_2000, Changes
from dbt_ingest.capturing.state import State

_DATA = ord("w")
_keepalive = Struct("!xQ8x?").unpack
_status = Struct("!cQQQq?").pack
_STATUS_SECONDS = 0.5


class Stream:
    def __init__(self, replication: server.Connection, state: State) -> None:
        assert state.position is not None
        self._replication, self._state = replication, state
        self._acknowledged = state.position
        self._told_at = 0.0
        # A server that shuts down waits until we have acknowledged all that it sent.
        self.is_awaited = False
        server.begin_copy(
            replication,
            f'START_REPLICATION SLOT "{state.slot}" LOGICAL {server.position_text(state.position)} '
            f"(proto_version '1', publication_names '\"{state.publication}\"')",
        )

    def read(self, changes: Changes) -> None:
        """Takes messages to the end of a transaction, or waits a moment if there are none."""
        receive, take = self._replication.pgconn.get_copy_data, changes.take
        if time.monotonic() - self._told_at > _STATUS_SECONDS:
            self._tell()
        while True:
            size, data = receive(1)
            if size == 0:
                return server.wait_for_input(self._replication)
            if size < 0:
                server.end_copy(self._replication)
                raise OperationalError("the server ended the replication")
            if data[0] == _DATA:
                take(bytes(data))
            else:
                self._take_keepalive(bytes(data), changes)
            if not changes.in_transaction:
                return None

    def acknowledge(self, position: int) -> None:
        """The server may then remove its log up to there."""
        self._acknowledged, self.is_awaited = position, False
        self._tell()

    def end(self) -> None:
        """Returns once the server has taken the last acknowledgement."""
        connection = self._replication.pgconn
        connection.put_copy_end()
        connection.flush()
        while (size := connection.get_copy_data(1)[0]) >= 0:
            if size == 0:
                server.wait_for_input(self._replication)

    def _take_keepalive(self, message: bytes, changes: Changes) -> None:
        sent_up_to, wants_answer = _keepalive(message)
        # All that commits before there has been sent, so the slot moves on past other tables.
        if not changes.in_transaction:
            self._state.position = max(self._state.position or 0, sent_up_to)
        if wants_answer:
            self.is_awaited = True
            self._tell()

    def _tell(self) -> None:
        """Also asks how far the server is, which it may not say by itself."""
        now = time.time_ns() // 1000 - MICROSECONDS_TO_2000
        done = self._acknowledged
        self._replication.pgconn.put_copy_data(_status(b"r", done, done, done, now, True))
        self._replication.pgconn.flush()
        self._told_at = time.monotonic()
