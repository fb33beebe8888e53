"""A source's tables, as dbt and the database describe them."""

import difflib
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from dbt_ingest import inline
from dbt_ingest.errors import Mistake
from dbt_ingest.project import Project

# A text column that holds one of these may hold a feed's messages.
_SIGNS = [f"'%\"{field}\"%'" for field in ("op", "__op", "__deleted", "source_metadata")]


class Column(BaseModel):
    name: str
    type: str
    family: str
    quoted: str

    @property
    def is_time(self) -> bool:
        return self.family in ("timestamp", "timestamptz", "date")


class Reader(BaseModel):
    """An ingest model, or one that was scaffolded, which reads the table already."""

    name: str
    kind: str
    origin: str | None
    key: str | list[str] | None
    columns: dict[str, str | None]
    code: str


class Table(BaseModel):
    source: str
    name: str
    relation: str
    problem: str | None
    description: str
    descriptions: dict[str, str]
    columns: list[Column]
    is_empty: bool
    message_hits: dict[str, int]
    loaded_at_field: str | None
    declared_key: Any
    primary_key: list[str]
    unique_keys: list[list[str]]
    tested_keys: list[list[str]]
    readers: list[Reader]

    @property
    def label(self) -> str:
        return f"{self.source}.{self.name}"

    def column(self, *names: str | None) -> Column | None:
        """The first of these that it has, in any letter case, quoted or not."""
        for name in filter(None, names):
            for column in self.columns:
                if name.lower() in (column.name.lower(), column.quoted.lower()):
                    return column
        return None

    def all_of(self, names: Iterable[str]) -> list[Column]:
        """Empty if one is missing."""
        found = [self.column(name) for name in names]
        return [column for column in found if column] if all(found) else []


class Survey(BaseModel):
    adapter: str
    text_type: str
    taken: set[str]
    tables: list[Table]


def survey(project: Project, wanted: list[str]) -> Survey:
    request = {"wanted": wanted, "signs": _SIGNS}
    head, *tables = inline.ask(project, "scaffolding/tables.jinja", request)
    sources = sorted({source for source, _ in head["declared"]})
    known = sources + [".".join(names) for names in head["declared"]]
    for name in wanted:
        if name not in known:
            close = difflib.get_close_matches(name, known, 1)
            hint = f"Did you mean {close[0]}?" if close else "Declare it under `sources:` in YAML."
            raise Mistake(
                f"{name} is no source or source table of this project, whose sources are "
                f"{', '.join(sources) or 'none'}. {hint}"
            )
    return Survey(**head, tables=sorted(map(Table.model_validate, tables), key=lambda it: it.label))
