"""What a landing folder remembers of its database. It is saved with each batch."""

import hashlib
import re
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from dbt_ingest.capturing.column_types import TEXT, widen_to_one
from dbt_ingest.capturing.tables import Definition
from dbt_ingest.errors import Mistake
from dbt_ingest.listening.folder import Checkpoint
from dbt_ingest.scaffolding.text import snake

# The columns that each file has before the table's own.
OWN_COLUMNS = ("_operation", "_sequence", "_committed_at", "_unchanged", "_moved", "_version")
# The columns that the models add, or to which they give a meaning.
_RESERVED = re.compile(r"__?ingest_.*|__source|__target|_previous_key|_error|_valid_from|_valid_to")
WRITE_ANEW = (
    "Delete its two models and their YAML, run `dbt-ingest scaffold --landed` again, and build "
    "them with --full-refresh."
)


class Table(BaseModel):
    definition: Definition
    # Changes that commit at this position or later are landed. With None, none is.
    since: int | None = None
    copy_because: str | None = "it is new"
    is_selected: bool = True
    # It rises when the models must be written anew, which they then say. See `note_copy`.
    version: int = 0
    key: list[str] = []
    first_version_of_key: int = 0
    read_as_text: dict[str, str] = {}  # each with the type that a model casts it to
    # Each column's name in the files, and each type that such a name has had there.
    names: dict[str, str] = {}
    types: dict[str, list[str]] = {}
    as_text: list[str] = []  # the names that had a value which their type cannot hold

    @property
    def folder(self) -> str:
        """Safe in a glob and on a file system that ignores case, and not hidden from file_load."""
        schema, name = self.definition.schema_name, self.definition.name
        if all(re.fullmatch(r"[a-z][a-z0-9_]*", part) for part in (schema, name)):
            return f"{schema}.{name}"
        digest = hashlib.sha256(self.definition.quoted.encode()).hexdigest()[:8]
        return f"{snake(schema) or 'schema'}.{snake(name) or 'table'}-{digest}"

    def landed_name(self, column: str) -> str:
        """As file_load spells it. A name stays with the column that had it first."""
        if column not in self.names:
            words = re.split(r"[\s,;{}()=*\ufeff]+", column.lower())
            name = "_".join(filter(None, words)) or "column"
            if name in OWN_COLUMNS or _RESERVED.fullmatch(name):
                name = f"_source{name}"
            while name in self.names.values():
                name += "_"
            self.names[column] = name
        return self.names[column]

    def landed_type(self, column: str, usual: str) -> str:
        return TEXT if self.landed_name(column) in self.as_text else usual

    def landed_columns(self) -> dict[str, str]:
        return {
            self.landed_name(column.name): self.landed_type(column.name, column.lands_as)
            for column in self.definition.columns
        }

    def note_copy(self, position: int, landed_version: int) -> None:
        """A model has its key written into it, and a cast for each column of clashing types."""
        clashing = {
            name: kind
            for name, kind in self.landed_columns().items()
            if not widen_to_one({kind, *self.types.get(name, [])})
        }
        if not self.version or self.key != self.definition.key:
            # The files outlive a deleted checkpoint, and the models pass over a lower version.
            self.version = max(self.version + 1, landed_version)
            self.key, self.first_version_of_key = self.definition.key, self.version
        elif not clashing.items() <= self.read_as_text.items():
            self.version += 1
        self.read_as_text |= clashing
        self.since, self.copy_because = position, None

    def unfollow(self, reason: str) -> None:
        """None of its changes is of use until it has been copied."""
        self.since = None
        self.copy_because = self.copy_because or reason


class State(Checkpoint):
    FILE = "capture.json"
    IF_DELETED = "each table is copied afresh"

    connection: dict[str, str] = {}  # without secrets
    database: str = ""  # the server's identifier and the database's name
    slot: str = ""
    publication: str = ""
    patterns: list[str] = []  # of the last run's --table
    excluded: list[str] = []
    publication_id: int | None = None
    owns_publication: bool = False
    is_dropped: bool = False  # the slot, on request
    # Each transaction that commits before this is landed. None until the first copy begins.
    position: int | None = None
    sequence: int = 0
    tables: dict[str, Table] = {}  # by quoted name
    refusals: list[str] = []
    held_bytes: int = 0
    held_at: datetime | None = None

    @classmethod
    def read_landed(cls, root: Path, option: str) -> "State":
        state = cls.read(root)
        if not any(table.version for table in state.tables.values()):
            raise Mistake(
                f"{option} is {root}, where `dbt-ingest capture` has landed no table. "
                "Give the folder that it has as --land."
            )
        return state

    def tables_to_copy(self) -> list[Table]:
        return [table for table in self.tables.values() if table.is_selected and table.copy_because]
