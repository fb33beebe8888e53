"""The replication slot, which makes the server keep its log from our position on."""

from typing import Any

from psycopg import OperationalError
from psycopg.errors import ConfigurationLimitExceeded

from dbt_ingest.capturing.server import Connection, Server, one_row, position_number
from dbt_ingest.errors import Mistake

_OLDEST_SERVER = 150000
_SERVER = """
select
    current_setting('wal_level') as wal_level,
    pg_is_in_recovery() as is_standby,
    rolsuper or rolreplication as may_replicate,
    quote_ident(rolname) as role,
    current_setting('max_wal_senders')::int as most_senders,
    (select count(*) from pg_stat_replication) as senders
from pg_roles
where rolname = session_user
"""
_SLOT = """
select
    plugin = 'pgoutput' and database = current_database() and not two_phase as is_usable,
    active_pid,
    wal_status = 'lost' or to_jsonb(slot) ->> 'invalidation_reason' is not null as is_lost,
    coalesce(to_jsonb(slot) ->> 'invalidation_reason', 'wal_removed') as cause,
    (confirmed_flush_lsn - '0/0')::bigint as position,
    (pg_current_wal_lsn() - '0/0')::bigint as end_of_log,
    coalesce(pg_current_wal_lsn() - restart_lsn, 0)::bigint as held_bytes
from pg_replication_slots as slot
where slot_name = %s
"""
_CAUSES = {
    "wal_removed": "it held more log than max_slot_wal_keep_size allows",
    "idle_timeout": "it was idle for longer than idle_replication_slot_timeout",
}


def check_server(connection: Connection) -> None:
    if connection.info.server_version < _OLDEST_SERVER:
        raise Mistake("capture needs PostgreSQL 15 or later.")
    server = one_row(connection, _SERVER)
    if server.is_standby:
        raise Mistake("This server is a standby. Connect to its primary.")
    if server.wal_level != "logical":
        raise Mistake(
            f"The server's wal_level is {server.wal_level}. "
            "Run: ALTER SYSTEM SET wal_level = logical; and restart the server."
        )


def connect_to_replicate(server: Server, connection: Connection) -> Connection:
    """It is tried first, as hosted servers grant the right in ways of their own."""
    try:
        return server.connect(replication=True)
    except OperationalError:
        found = one_row(connection, _SERVER)
        if not found.may_replicate:
            raise Mistake(
                f"The role {found.role} may not replicate. "
                f"Run: ALTER ROLE {found.role} REPLICATION;"
            ) from None
        if found.senders >= found.most_senders:
            raise Mistake(_raise_limit("max_wal_senders", found.most_senders)) from None
        raise


def database_identity(replication: Connection) -> str:
    system = one_row(replication, "IDENTIFY_SYSTEM")
    return f"{system.systemid}/{system.dbname}"


def find(connection: Connection, name: str) -> Any:
    return one_row(connection, _SLOT, name)


def loss(slot: Any, position: int | None) -> str | None:
    """Why the slot cannot give each change from our position on, as the end of a sentence."""
    if slot is None:
        return "is gone, as after a drop, a failover or a restore"
    if slot.is_lost:
        return f"was invalidated, as {_CAUSES.get(slot.cause, slot.cause)}"
    if position is not None and (slot.position or 0) > position:
        return "was moved on by another reader, or this folder is from a backup"
    if position is not None and slot.end_of_log < position:
        return "is on a server that was set back to an earlier state"
    return None


def create_with_snapshot(replication: Connection, name: str, *, temporary: bool) -> int:
    """Leaves a transaction open, which sees just the commits before the position returned."""
    kind = "TEMPORARY LOGICAL" if temporary else "LOGICAL"
    most = int(one_row(replication, "SHOW max_replication_slots")[0])
    replication.execute("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ")
    try:
        statement = f"CREATE_REPLICATION_SLOT \"{name}\" {kind} pgoutput (SNAPSHOT 'use')"
        return position_number(one_row(replication, statement).consistent_point)
    except ConfigurationLimitExceeded:
        raise Mistake(_raise_limit("max_replication_slots", most)) from None


def drop(connection: Connection, name: str) -> None:
    connection.execute("select pg_drop_replication_slot(%s)", [name])


def end_of_log(connection: Connection) -> int:
    """Taking a transaction id makes the server flush its log, so that it is sure to get there."""
    query = "select (pg_current_wal_insert_lsn() - '0/0')::bigint, pg_current_xact_id()"
    return int(one_row(connection, query)[0])


def _raise_limit(setting: str, now: int) -> str:
    return (
        f"The server has reached {setting}, and a copy needs one more for a while. "
        f"Run: ALTER SYSTEM SET {setting} = {now + 2}; and restart the server."
    )
