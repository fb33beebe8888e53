"""A table as the server describes it, and which changes to that call for a new copy.

The log holds no rows for a change of definition, so only a copy can show what it did to them.
"""

from pydantic import BaseModel


class Column(BaseModel):
    name: str
    number: int
    type_id: int
    modifier: int
    declared: str
    lands_as: str
    labels: dict[int, str]  # of an enum
    # Whether it was added with a default, which rows from before then show too.
    is_filled_in: bool


class Definition(BaseModel):
    oid: int
    schema_name: str
    name: str
    quoted: str
    columns: list[Column]
    left_out: list[str]  # generated columns that the server does not send
    key: list[str]
    numbers_used: int  # by columns, dropped ones too
    # A rewrite gives the table another file. VACUUM FULL does so too, but alters no column.
    file: int
    column_versions: list[str]
    partitions: dict[int, str]  # each with its file, and the transaction that attached it
    membership: str = ""  # differs after any time outside the publication, or a change to that

    @property
    def label(self) -> str:
        return f"{self.schema_name}.{self.name}"


def reason_to_copy(old: Definition, new: Definition) -> str | None:
    """Leaves out new partitions, which matter only if they came with rows."""
    if new.oid != old.oid:
        return "another table has taken its name"
    if new.membership != old.membership:
        return "its place in the publication changed"
    if new.key != old.key:
        return "its key changed"
    if not old.partitions.items() <= new.partitions.items():
        return "a partition was removed, truncated or rewritten"
    if new.file != old.file and new.column_versions != old.column_versions:
        return "it was altered and rewritten"

    kept, added = new.columns[: len(old.columns)], new.columns[len(old.columns) :]
    # A column that came and went in between may have left values under a name that is used again.
    unseen = new.numbers_used - old.numbers_used - len(added)
    if unseen or list(map(_identity, kept)) != list(map(_identity, old.columns)):
        return "a column was dropped, renamed or retyped"
    if any(column.is_filled_in for column in added):
        return "a column was added with a default"
    for before, after in zip(old.columns, kept, strict=True):
        if not before.labels.items() <= after.labels.items():
            return "a label of an enum was renamed"
    return None


def _identity(column: Column) -> tuple[object, ...]:
    return column.number, column.name, column.type_id, column.lands_as
