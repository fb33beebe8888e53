"""The publication, which tells the server whose changes to send."""

from typing import Any

from psycopg.errors import InsufficientPrivilege

from dbt_ingest.capturing.catalog import FIRST_TO_SEND_GENERATED, Found
from dbt_ingest.capturing.server import Connection, one_row
from dbt_ingest.errors import Mistake

_SETTINGS = """
select
    oid,
    pubinsert and pubupdate and pubdelete and pubtruncate as sends_all,
    pubviaroot as names_roots,
    to_jsonb(pg_publication) ->> 'pubgencols' = 's' as sends_generated,
    pg_has_role(pubowner, 'usage') as may_alter
from pg_publication
where pubname = %s
"""
# A table that is in by way of its schema, or with all tables, has no entry of its own.
_MEMBERS = """
select
    published.relid as oid,
    published.relid::regclass::text as quoted,
    entry.oid as entry,
    concat(entry.oid, '/', schema_entry.oid, '/', pg_publication.xmin) as membership,
    entry.prqual is not null or entry.prattrs is not null as is_filtered
from pg_publication
cross join pg_get_publication_tables(pubname::text) as published
join pg_class on pg_class.oid = published.relid
left join pg_publication_rel as entry
    on entry.prpubid = pg_publication.oid and entry.prrelid = published.relid
left join pg_publication_namespace as schema_entry
    on schema_entry.pnpubid = pg_publication.oid and schema_entry.pnnspid = relnamespace
where pubname = %s
"""


class Publication:
    """One that capture did not make is used as it is."""

    def __init__(self, connection: Connection, name: str, *, is_ours: bool) -> None:
        self._connection, self._name, self._is_ours = connection, name, is_ours
        self._settings = one_row(connection, _SETTINGS, name)

    @property
    def oid(self) -> int | None:
        return self._settings.oid if self._settings else None

    @property
    def sends_generated(self) -> bool:
        if self._settings:
            return bool(self._settings.sends_generated)
        return self._connection.info.server_version >= FIRST_TO_SEND_GENERATED

    def create(self, tables: list[str]) -> None:
        options = "publish_via_partition_root = true"
        if self.sends_generated:
            options += ", publish_generated_columns = stored"
        statement = f'CREATE PUBLICATION "{self._name}" FOR TABLE {_only(tables)} WITH ({options});'
        if not self._try(statement):
            raise Mistake(
                "This role may not make the publication. As one that owns the tables and may "
                f"create in the database, run: {statement}"
            )
        self._settings = one_row(self._connection, _SETTINGS, self._name)

    def drop(self) -> bool:
        return bool(self._settings) and self._alter(f'DROP PUBLICATION "{self._name}";')

    def hold(self, found: Found) -> None:
        """Brings it in line with the tables. Those that it cannot send whole become refusals."""
        start = f'ALTER PUBLICATION "{self._name}"'
        if not self._settings.sends_all:
            raise Mistake(
                f"The publication {self._name} leaves out some kinds of change. "
                f"Run: {start} SET (publish = 'insert, update, delete, truncate');"
            )
        members = self._members()
        for quoted, member in members.items():
            if quoted not in found.tables and member.entry:
                self._alter(f"{start} DROP TABLE ONLY {quoted};")
        missing = [quoted for quoted in found.tables if quoted not in members]
        for quoted in missing:
            self._alter(f"{start} ADD TABLE ONLY {quoted};")
        if missing:
            members = self._members()

        for quoted, table in list(found.tables.items()):
            add = f"{start} ADD TABLE ONLY {quoted};"
            if table.partitions and not self._settings.names_roots:
                fault = f"names its partitions. Run: {start} SET (publish_via_partition_root);"
            elif quoted not in members:
                fault = f"lacks it. As the owner of both, run: {add}"
            elif members[quoted].is_filtered:
                fault = f"filters it. Run: {start} DROP TABLE ONLY {quoted}; {add}"
            else:
                table.membership = members[quoted].membership
                continue
            del found.tables[quoted]
            found.refusals.append(f"{table.label} is not captured, as the publication {fault}")

    def _members(self) -> dict[str, Any]:
        return {row.quoted: row for row in self._connection.execute(_MEMBERS, [self._name])}

    def _alter(self, statement: str) -> bool:
        return self._is_ours and self._settings.may_alter and self._try(statement)

    def _try(self, statement: str) -> bool:
        try:
            self._connection.execute(statement)
        except InsufficientPrivilege:
            return False
        return True


def _only(tables: list[str]) -> str:
    """A table's heirs are tables of their own, which may have no replica identity."""
    return ", ".join(f"ONLY {table}" for table in tables)
