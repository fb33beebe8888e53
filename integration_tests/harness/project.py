"""A temporary dbt project with the package installed, and the database that it builds in."""

import json
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from harness import invocation_dbt2, package, sqltext
from harness.engines.base import Database
from harness.invocation import Invocation, invoke


class Project:
    """SQL given to it is in DuckDB's dialect and is translated, unless `native` is set."""

    def __init__(
        self,
        root: Path,
        database: Database,
        *,
        install: bool = True,
        audits: bool = False,
        **profile: Any,
    ):
        self.root = root
        self.database = database
        self.target = database.target
        self.schema = database.schema
        self.dbt_version = database.dbt_version  # 1 or 2; a test may change it between runs
        self.audits = audits
        self._sources: set[str] = set()
        self._settings = {"name": "test_project", "profile": "test_project", "config-version": 2}
        self.configure()
        self.set_profile(**profile)
        if install:
            package.link_into(root)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.database.drop()

    def write(self, path: str, content: str | dict) -> None:
        """Writes a file of the project. A dict is written as YAML."""
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else yaml.safe_dump(content))

    def configure(self, settings: dict | None = None) -> None:
        """Sets top-level keys of dbt_project.yml."""
        self._settings.update(settings or {})
        defaults = self.database.model_config
        if not self.audits:
            defaults = defaults | {"+meta": {"audit_every": False}}
        models = defaults | self._settings.get("models", {})
        self.write("dbt_project.yml", self._settings | {"models": models})

    def allow_audits(self) -> None:
        """Audits are off in tests, so that they hide no fault of a load's own."""
        self.audits = True
        self.configure()

    def set_profile(self, **options: Any) -> None:
        """Changes the `ProfileOptions` for later runs."""
        self.database.disconnect()
        self.database.options = replace(self.database.options, **options)
        profile = {"target": "test", "outputs": {"test": self.database.profile()}}
        self.write("profiles.yml", {"test_project": profile})
        if self.database.dialect:
            self.write("macros/harness_dialect.sql", self.database.dialect)
        else:
            (self.root / "macros/harness_dialect.sql").unlink(missing_ok=True)

    def use_sqlite(self) -> Path:
        """Points the profile at an adapter that has no dialect. Returns its file."""
        file = self.root / "main.db"
        output = {
            "type": "sqlite",
            "threads": 1,
            "database": "database",
            "schema": "main",
            "schemas_and_paths": {"main": str(file)},
            "schema_directory": str(self.root),
        }
        self.write("profiles.yml", {"test_project": {"target": "t", "outputs": {"t": output}}})
        return file

    def model(self, name: str, sql: str, **config: Any) -> None:
        """Writes a model, untranslated. `{src}` in it stands for the source named `src`."""
        arguments = ", ".join(f"{key}={value!r}" for key, value in config.items())
        header = f"{{{{ config({arguments}) }}}}\n" if config else ""
        self.write(f"models/{name}.sql", header + sql.replace("{src}", source_call("src")))

    def create_source(
        self, name: str, columns: str, rows: Iterable[Sequence] = (), *, native: bool = False
    ) -> str:
        """Creates `source('raw', name)` and returns its name in the database."""
        self.sql(f"create table {self.source(name)} ({columns})", native=native)
        self.append(name, rows)
        self._sources.add(name)
        tables = [{"name": table} for table in sorted(self._sources)]
        source = {"name": "raw", "schema": self.database.source_schema, "tables": tables}
        self.write("models/_sources.yml", {"sources": [source]})
        return self.source(name)

    def append(self, source: str, rows: Iterable[Sequence]) -> None:
        if rows := list(rows):
            self.sql(f"insert into {self.source(source)} values {sqltext.values(rows)}")

    def source(self, name: str) -> str:
        return f"{self.database.source_schema}.{name}"

    def qualified(self, table: str) -> str:
        """The name that dbt's connection finds, whose default catalog may be another."""
        return f"{self.database.catalog}.{table}" if self.database.catalog else table

    def relation(self, name: str) -> str:
        return f"{self.schema}.{name}"

    def run(self, *args: str, ok: bool | None = True) -> Invocation:
        """Runs a dbt command (`run` by default) and asserts its success or failure, unless None."""
        words = list(args) or ["run"]
        # The earlier releases refuse dbt 2.
        if self.dbt_version == 2 and not package.is_release_in(self.root):
            self.database.disconnect()
            invocation = invocation_dbt2.invoke(self.root, words, self.database.options.time_zone)
        else:
            self.database.prepare_for_dbt()
            invocation = invoke(self.root, words)
        assert ok in (None, invocation.ok), f"expected ok={ok} from dbt {args}:\n{invocation.log}"
        return invocation

    def compiled(self, selector: str = "package:test_project") -> dict[str, str]:
        """The SQL of the selected models, by name. Running that costs far less than a view."""
        folder = self.root / "target" / "compiled" / "test_project" / "models"
        shutil.rmtree(folder, ignore_errors=True)
        self.run("compile", "--select", selector)
        return {file.stem: file.read_text() for file in folder.glob("*.sql")}

    def shown(self, selector: str) -> list[dict]:
        """The rows that `dbt show` prints for one model."""
        log = self.run("show", "--select", selector, "--output", "json").log
        return json.JSONDecoder().raw_decode(log, re.search(r"\[\s*\{", log).start())[0]

    @property
    def dbt_program(self) -> Path:
        """The `dbt` for a test that starts a process of its own."""
        if self.dbt_version == 2:
            return invocation_dbt2.PROGRAM
        return Path(sys.executable).with_name("dbt")

    def sql(self, sql: str, *, native: bool = False) -> list[tuple]:
        """Runs statements, each committed on its own, and returns the rows of the last."""
        return self.database.execute_native(sql) if native else self.database.execute(sql)

    def rows(self, name: str, columns: str = "*") -> list[tuple]:
        """The rows of a relation (in the project's schema unless qualified), sorted, NULLs last."""
        relation = name if "." in name else self.relation(name)
        return sqltext.in_order(self.sql(f"select {columns} from {relation}"))

    def columns(self, name: str) -> dict[str, str]:
        """Column names in order, with the engine's own names for their types, in lower case."""
        schema, _, identifier = name.rpartition(".")
        return self.database.columns(schema or self.schema, identifier)

    def relations(self, schema: str | None = None) -> dict[str, str]:
        """The names in a schema, each with `table` or `view`."""
        return self.database.relations(schema or self.schema)


def source_call(name: str) -> str:
    return f"{{{{ source('raw', '{name}') }}}}"
