"""Stands in for Databricks' connector, and runs statements in this process's Spark session.

It refuses what Databricks documents that it refuses, answers the queries of Unity Catalog's
information schema, and only notes the statements for which Spark has no equivalent.
"""

import re
import uuid
from datetime import UTC

import numpy
from databricks.sql.exc import ServerOperationError
from databricks.sql.utils import ParamEscaper, inject_parameters
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession, types

# Each is looked for outside literals and comments.
REFUSED = {
    r"^set\s+spark\.": "a SQL warehouse takes no Spark settings",
    r"^drop table\b.*\bpurge$": "DROP TABLE has no PURGE",
    r"^create (or replace )?table\b(?!.*\blocation\b).*?\busing (?!delta)\w+\s": (
        "a managed table of Unity Catalog is a Delta table"
    ),
    r"\binput_file_name\s*\(": "Unity Catalog has no input_file_name()",
    r"(?<![.\w`])`?p\d+(_raw)?`?\.": "a name without its catalog may be found in another catalog",
}

# Spark has no tags, row filters or keys, and cannot comment on a view in place.
ONLY_NOTED = (
    r"^(alter \w+ \S+ ((alter column \S+ )?set tags|set row filter|add constraint \w+ primary key)"
    r"|comment on (view|column))\b"
)

NOT_NULL = r"^(alter table \S+) (?:alter|change) column (\S+) set not null"

# What the information schema lists, by its view and the table. A test fills it.
POLICIES: dict[tuple[str, str], tuple[str, str]] = {}

# Who may read: a principal, and SCHEMA or the name of a table.
READERS: set[tuple[str, str]] = set()

# The schema and name of each table that was made as a shallow clone.
CLONES: set[tuple[str, str]] = set()

_TEXT = re.compile(r"(?s)(`[^`]*`)|'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\"|--[^\n]*|/\*.*?\*/")


class Connection:
    def __init__(self, **_):
        self.session, self._id = SparkSession.builder.getOrCreate(), uuid.uuid4().hex

    def cursor(self):
        return Cursor(self)

    def get_session_id_hex(self):
        return self._id

    def close(self):
        """The session outlives its connections."""


class Cursor:
    query_id = None

    def __init__(self, connection: Connection):
        self.connection, self.description, self._rows = connection, None, []

    def execute(self, sql: str, bindings=None):
        if bindings:
            sql = inject_parameters(sql, ParamEscaper().escape_args(bindings))
        code = " ".join(_TEXT.sub(lambda found: found[1] or " ", sql).lower().split())
        for pattern, reason in REFUSED.items():
            if re.search(pattern, code):
                raise ServerOperationError(f"{reason}: {sql}")
        if cloned := re.search(r"`(\w+)`\.`(\w+)` shallow clone", code):
            CLONES.add(cloned.groups())
        try:
            if "`information_schema`.`tables`" in code:
                self._list_tables(re.search(r"table_schema = '(\w+)'", sql)[1])
            elif "`row_filters`" in code and "`column_masks`" in code:
                self._answer(["table_name"], [(table,) for _, table in POLICIES])
            elif shown := re.match(r"show grants on table \S+`(\w+)`", code):
                self._show_grants(shown[1])
            elif granted := re.match(r"grant select on \w+ \S+`(\w+)` to `(.*)`", code):
                READERS.add((granted[2], granted[1]))
                self._answer(["nothing"], [])
            elif view := re.search(r"`\.`(row_filters|column_masks)`", code):
                policy = POLICIES.get((view[1], re.search(r"table_name = '(\w+)'", sql)[1]))
                self._answer(["filter_name", "target_columns"], [policy] if policy else [])
            elif required := re.search(NOT_NULL, code):
                self._require(*required.groups())
            elif re.search(ONLY_NOTED, code):
                self._answer(["nothing"], [])
            else:
                self._run(sql)
        except PySparkException as error:
            raise ServerOperationError(str(error)) from None
        return self

    def _run(self, sql: str) -> None:
        # The adapter itself renames to a name of three parts, which Spark's own catalog refuses.
        sql = re.sub(r"(?i)(rename to )`spark_catalog`\.", r"\1", sql)
        if renamed := re.search(r"(?i)`(\w+)` rename to \S+`(\w+)`", sql):
            for who, _ in [grant for grant in READERS if grant[1] == renamed[1]]:
                READERS.symmetric_difference_update({(who, renamed[1]), (who, renamed[2])})
        frame = self.connection.session.sql(sql)
        kinds = [field.dataType for field in frame.schema]
        self._answer(frame.columns, [tuple(map(_as_sent, row, kinds)) for row in frame.collect()])

    def _show_grants(self, table: str) -> None:
        kinds = {"SCHEMA": "SCHEMA", table: "TABLE"}
        rows = [(who, "SELECT", kinds[on]) for who, on in sorted(READERS) if on in kinds]
        self._answer(["Principal", "ActionType", "ObjectType"], rows)

    def _require(self, alter: str, column: str) -> None:
        """Spark cannot add NOT NULL to a table, so a check stands in for it."""
        name = f"required_{column.strip('`').encode().hex()}"
        self._run(f"{alter} drop constraint if exists {name}")
        self._run(f"{alter} add constraint {name} check ({column} is not null)")

    def _list_tables(self, schema: str) -> None:
        session, rows = self.connection.session, []
        if session.sql(f"show schemas like '{schema}'").collect():
            for row in session.sql(f"show table extended in {schema} like '*'").collect():
                facts = dict(re.findall(r"(?m)^(Type|Provider): (\w+)", row.information))
                kind = facts["Type"].lower()
                if (schema, row.tableName) in CLONES:
                    kind = "managed_shallow_clone"
                if not row.isTemporary:
                    table = (row.tableName, "table", facts.get("Provider"), "dbt", kind)
                    rows.append(
                        (row.tableName, kind, None, "dbt", None) if kind == "view" else table
                    )
        names = ["table_name", "table_type", "file_format", "table_owner", "databricks_table_type"]
        self._answer(names, rows)

    def _answer(self, names: list[str], rows: list[tuple]) -> None:
        self.description = [(name, "string", None, None, None, None, None) for name in names]
        self._rows = rows

    def fetchmany(self, size: int):
        taken, self._rows = self._rows[:size], self._rows[size:]
        return taken

    def fetchall(self):
        return self.fetchmany(len(self._rows))

    def close(self):
        self._rows = []

    cancel = close


def _as_sent(value, kind):
    """The connector passes its results through Arrow and pandas."""
    if value is None:
        return None
    if isinstance(kind, types.ArrayType):
        return numpy.array(value, dtype=object)
    if isinstance(kind, types.MapType):
        return list(value.items())
    return value.replace(tzinfo=UTC) if isinstance(kind, types.TimestampType) else value
