"""What the harness needs from an engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar


@dataclass(frozen=True)
class ProfileOptions:
    threads: int = 1
    time_zone: str = "UTC"  # dbt's connections only: the harness always reads and writes in UTC
    # DuckDB and DuckLake. They then write one statement at a time, as lakes and warehouses do,
    # unless `atomic_script` leaves them their own way.
    disable_transactions: bool = False
    atomic_script: bool = False
    attach: tuple[str, ...] = ()  # DuckDB and DuckLake: names of further database files
    extra: dict[str, Any] = field(default_factory=dict)  # put into the profile as it is


class Database(ABC):
    """One project's part of an engine: a schema for its models and another for its sources."""

    target: str
    dbt_version = 1
    catalog: str | None = None  # where an engine has several
    dialect = ""  # macros that its projects add to the package's
    model_config: ClassVar[dict[str, Any]] = {}  # what its projects set for every model
    upper_case = False  # whether messages show unquoted names in upper case
    cascades = True  # whether `drop schema ... cascade` drops the tables in it
    schema = "analytics"
    source_schema = "raw"
    options = ProfileOptions()

    @abstractmethod
    def connection_profile(self) -> dict[str, Any]:
        """The engine's own keys in profiles.yml."""

    @abstractmethod
    def execute_native(self, sql: str) -> list[tuple]: ...

    @abstractmethod
    def disconnect(self) -> None:
        """Lets go of the database, as another process may need. The next statement reconnects."""

    def profile(self) -> dict[str, Any]:
        common = {"schema": self.schema, "threads": self.options.threads}
        return common | self.connection_profile() | self.options.extra

    def shown(self, name: str) -> str:
        """An unquoted name as messages show it."""
        return name.upper() if self.upper_case else name

    def execute(self, sql: str) -> list[tuple]:
        """Runs statements that are written in DuckDB's dialect."""
        return self.execute_native(sql)

    def prepare_for_dbt(self) -> None:  # noqa: B027 - most engines need nothing
        """Called before each dbt command."""

    def drop(self) -> None:
        self.disconnect()

    def relations(self, schema: str) -> dict[str, str]:
        found = self.execute_native(
            "select table_name, table_type from information_schema.tables "
            f"where table_catalog = current_database() and table_schema = '{schema}'"
        )
        return {name: "view" if kind == "VIEW" else "table" for name, kind in found}

    def columns(self, schema: str, name: str) -> dict[str, str]:
        return dict(
            self.execute_native(
                "select column_name, lower(data_type) from information_schema.columns "
                f"where table_catalog = current_database() and table_schema = '{schema}' "
                f"and table_name = '{name}' order by ordinal_position"
            )
        )

    def all_columns(self, schema: str) -> dict[str, dict[str, str]]:
        """The `columns` of every relation in a schema, at the cost of one query."""
        found: dict[str, dict[str, str]] = {}
        for name, column, kind in self.execute_native(
            "select table_name, column_name, lower(data_type) from information_schema.columns "
            f"where table_catalog = current_database() and table_schema = '{schema}' "
            "order by ordinal_position"
        ):
            found.setdefault(name, {})[column] = kind
        return found


@dataclass(frozen=True)
class Engine:
    name: str
    database: Callable[[str, Path], Database]  # from a unique name and a folder for its files
