"""Finds the selected tables in the server's catalog, and says which cannot be captured."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from importlib.resources import files
from typing import Any

from dbt_ingest.capturing.column_types import TEXT, base_type, quoted
from dbt_ingest.capturing.server import Connection, one_row
from dbt_ingest.capturing.tables import Column, Definition

_TABLES = """
select pg_class.oid, nspname || '.' || relname as label
from pg_class
join pg_namespace on pg_namespace.oid = relnamespace
where relkind in ('r', 'p')
    and not relispartition
    and relpersistence <> 't'
    and nspname not in ('pg_catalog', 'information_schema')
"""
_DESCRIPTIONS = files(__package__).joinpath("tables.sql").read_text(encoding="utf-8")
_TYPE = """
select
    typbasetype as base,
    typtypmod as modifier,
    case when typoutput = 'array_out'::regproc and typdelim = ',' then typelem end as element,
    (select json_object_agg(oid, enumlabel) from pg_enum where enumtypid = pg_type.oid) as labels
from pg_type
where oid = %s
"""
_FILLED = """
select count(*) > 0 as found
from pg_class
where oid = any(%s::oid[]) and (relfilenode <> oid or pg_relation_size(oid) > 0)
"""
FIRST_TO_SEND_GENERATED = 180000


@dataclass(frozen=True)
class Selection:
    patterns: list[str]
    excluded: list[str]

    def has(self, label: str) -> bool:
        return matches(label, self.patterns) and not matches(label, self.excluded)


def matches(label: str, patterns: list[str]) -> bool:
    return any(label == pattern or fnmatchcase(label, pattern) for pattern in patterns)


@dataclass
class Found:
    tables: dict[str, Definition] = field(default_factory=dict)
    refusals: list[str] = field(default_factory=list)


class Catalog:
    """One look at the catalog. Make another to see later changes to types."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._types: dict[int, Any] = {}

    def labels(self) -> dict[int, str]:
        return dict(self._connection.execute(_TABLES).fetchall())

    def describe(self, oids: list[int], *, with_generated: bool) -> Found:
        found = Found()
        for table in self._connection.execute(_DESCRIPTIONS, {"oids": oids}).fetchall():
            definition = self._definition(table, with_generated)
            if obstacle := self._obstacle(table, definition):
                found.refusals.append(f"{definition.label} is not captured, as {obstacle}")
            else:
                found.tables[definition.quoted] = definition
        return found

    def ever_had_rows(self, partitions: list[int]) -> bool:
        return bool(partitions and one_row(self._connection, _FILLED, partitions).found)

    def resolve(self, oid: int, modifier: int) -> tuple[str, dict[int, str]]:
        """The type in which it lands, and its labels if it is an enum."""
        if oid not in self._types:
            self._types[oid] = one_row(self._connection, _TYPE, oid)
        known = self._types[oid]
        if known is None:  # dropped since the change was made
            return TEXT, {}
        if known.base:
            return self.resolve(known.base, known.modifier)
        if known.element:
            element, labels = self.resolve(known.element, modifier)
            return TEXT if element.endswith("[]") else f"{element}[]", labels
        return base_type(oid, modifier), known.labels or {}

    def _definition(self, table: Any, with_generated: bool) -> Definition:
        sent = ("", "s") if with_generated else ("",)
        columns = table.columns or []
        root, *partitions = table.parts
        return Definition(
            oid=table.oid,
            schema_name=table.schema_name,
            name=table.name,
            quoted=table.quoted,
            columns=[self._column(each) for each in columns if each["generated"] in sent],
            left_out=[each["name"] for each in columns if each["generated"] not in sent],
            key=root["key"],
            numbers_used=table.numbers_used,
            file=table.file,
            column_versions=[each["version"] for each in columns],
            partitions={each["oid"]: each["version"] for each in partitions},
        )

    def _column(self, described: dict[str, Any]) -> Column:
        lands_as, labels = self.resolve(described["type_id"], described["modifier"])
        if described["dimensions"] > 1:
            lands_as = TEXT
        return Column(**described, lands_as=lands_as, labels=labels)

    def _obstacle(self, table: Any, definition: Definition) -> str | None:
        """Why the table cannot be captured, with the statement that mends it."""
        role = quoted(self._connection.info.user)
        if not definition.columns:
            return "it has no columns. Leave it out with --exclude."
        if table.is_partitioned_without_key:
            return (
                "a new partition would get no replica identity, so publishing it would make that "
                "partition's updates fail. Give the table a primary key that is not deferrable."
            )
        for part in table.parts:
            if obstacle := self._obstacle_in_part(part, definition):
                return obstacle
        if not table.is_readable:
            return (
                f"{role} may not read it. Run: GRANT USAGE ON SCHEMA {table.quoted_schema} "
                f"TO {role}; GRANT SELECT ON {table.quoted} TO {role};"
            )
        if table.has_row_security:
            return f"row security may hide its rows. Run: ALTER ROLE {role} BYPASSRLS;"
        return None

    def _obstacle_in_part(self, part: dict[str, Any], definition: Definition) -> str | None:
        name, is_whole = part["quoted"], part["sends_whole_rows"]
        if not part["is_logged"]:
            return f"{name} is not in the server's log. Run: ALTER TABLE {name} SET LOGGED;"
        if not is_whole and not part["key"]:
            return (
                f"{name} has no replica identity, so publishing it would make its updates and "
                "deletes fail. Give it a primary key that is not deferrable, or run: "
                f"ALTER TABLE {name} REPLICA IDENTITY FULL;"
            )
        if not is_whole and set(part["key"]) != set(definition.key):
            return (
                f"its partition {name} has another replica identity. "
                f"Run: ALTER TABLE {name} REPLICA IDENTITY FULL;"
            )
        # These servers fail an update unless each column of the replica identity is published.
        is_strict = self._connection.info.server_version >= FIRST_TO_SEND_GENERATED
        needed = definition.left_out if is_whole and is_strict else definition.key
        if missing := [column for column in needed if column in definition.left_out]:
            return (
                f'the generated column "{missing[0]}" is in its replica identity, and is not '
                "published. Name a unique index on other columns: "
                f"ALTER TABLE {name} REPLICA IDENTITY USING INDEX ...;"
            )
        return None
