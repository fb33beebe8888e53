"""A user's own warehouse, reached through their dbt profile, in place of a server that we start."""

import inspect
import os
import secrets
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import yaml
from dbt.adapters.factory import get_adapter_class_by_name, load_plugin
from dbt.config.renderer import ProfileRenderer
from dbt.mp_context import get_mp_context
from dbt_common.context import set_invocation_context

from harness import engines
from harness.engines.base import Database, Engine

PREFIX = "dbt_ingest_test_"
ADAPTERS = {"iceberg": "spark"}


def read_output(account: str) -> dict:
    """The output that `profile` or `profile:target` names, with its Jinja left for dbt."""
    folder = Path(os.environ.get("DBT_PROFILES_DIR") or Path.home() / ".dbt")
    name, _, target = account.partition(":")
    profile = yaml.safe_load((folder / "profiles.yml").read_text()).get(name) or {}
    target = target or _rendered({"target": profile.get("target", "default")})["target"]
    if target not in profile.get("outputs", {}):
        raise ValueError(f"{folder}/profiles.yml has no profile {name} with a target {target}.")
    ours = ("schema", "dataset", "threads")
    return {key: value for key, value in profile["outputs"][target].items() if key not in ours}


def _rendered(settings: dict) -> dict:
    set_invocation_context(os.environ)
    return ProfileRenderer({}).render_data(settings)


class OnAnAccount:
    """Goes before an engine's own class, of which it keeps the translation of SQL."""

    def __init__(self, output: dict, name: str, folder: Path):
        self.output, self.folder = output, folder
        self.schema = f"{PREFIX}{secrets.token_hex(4)}_{name}"
        self.source_schema = f"{self.schema}_raw"
        self._sources = _mirror(self.target, self.source_schema)
        settings = _rendered(output | {"schema": self.schema})
        kind = settings.pop("type")
        credentials = load_plugin(kind)
        config = SimpleNamespace(
            credentials=credentials.from_dict(credentials.translate_aliases(settings)),
            query_comment=None,
        )
        self._manager = get_adapter_class_by_name(kind).ConnectionManager(config, get_mp_context())
        self._send(f"create schema {self.source_schema}")

    def connection_profile(self):
        return self.output

    def execute_native(self, sql):
        self.prepare_for_dbt()
        return self._send(sql)

    def prepare_for_dbt(self):
        for statement in self._sources.pending_statements() if self._sources else ():
            self._send(statement)

    def disconnect(self):
        self._manager.cleanup_all()

    def drop(self):
        # The profile may hold a password.
        (self.folder / "profiles.yml").unlink(missing_ok=True)
        for schema in (self.schema, self.source_schema):
            if not self.cascades:
                for name, kind in super().relations(schema).items():
                    self._send(f"drop {kind} {schema}.{name}")
            self._send(f"drop schema if exists {schema} cascade")
        self.disconnect()

    def relations(self, schema):
        if self.target == "spark":
            return {name: "table" for _, name, _ in self._send(f"show tables in {schema}")}
        within = f"{schema}." if self.target == "bigquery" else ""
        found = self._send(
            f"select table_name, table_type from {within}INFORMATION_SCHEMA.TABLES"
            f" where lower(table_schema) = '{schema}'"
        )
        return {name.lower(): "view" if kind == "VIEW" else "table" for name, kind in found}

    def _send(self, sql: str) -> list[tuple]:
        connection = self._manager.set_connection_name("harness")
        try:
            _, table = self._manager.execute(sql, auto_begin=True, fetch=True)
            if connection.transaction_open:
                self._manager.commit()
        finally:
            self._manager.rollback_if_open()
        return [tuple(map(_in_utc, row)) for row in table.rows]


def _mirror(target: str, schema: str):
    """On these engines a source is a view of literal rows."""
    name = {"spark": "MirroredSources", "trino": "TrinoSources"}.get(target)
    return name and getattr(engines.load(target), name)(schema)


def _in_utc(value):
    return value.astimezone(UTC) if isinstance(value, datetime) and value.tzinfo else value


@contextmanager
def running(target: str, account: str):
    output, module = read_output(account), engines.load(target)
    if output["type"] != ADAPTERS.get(target, target):
        raise ValueError(f"{account} is a profile for {output['type']}, and not for {target}.")
    [own] = [
        each
        for _, each in inspect.getmembers(module, inspect.isclass)
        if issubclass(each, Database) and each.__module__ == module.__name__
    ]
    yield Engine(target, partial(type(own.__name__, (OnAnAccount, own), {}), output))
