"""dbt-bigquery on a stand-in, which has Google's analyzer check each statement that dbt sends."""

import os
import re
import socket
import subprocess
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import dbt.adapters.bigquery  # noqa: F401 - the injector looks for it before dbt first runs
import duckdb
import requests
import sqlglot
from google.auth.credentials import AnonymousCredentials
from google.cloud import bigquery
from sqlglot import exp

from harness.engines.base import Database, Engine

# The analyzer takes seconds for each new kind of load, so this is one case of a few kinds.
QUICK_CASES = (
    "full_load-replaces_everything",
    "incremental_load-keyless_keeps_true_duplicates_and_makes_none",
)

PROJECT = "local"
PYTHON = Path(__file__).parents[3] / ".venv-bigquery-server/bin/python"


class BigQueryDatabase(Database):
    target = "bigquery"

    def __init__(self, endpoint: str, name: str, _folder: Path):
        self.endpoint = endpoint
        self.schema, self.source_schema = name, f"{name}_raw"
        options = {"api_endpoint": endpoint}
        self.client = bigquery.Client(PROJECT, AnonymousCredentials(), client_options=options)
        self.client.create_dataset(self.source_schema)

    def connection_profile(self):
        # The method `oauth` would search this machine for credentials.
        login = {"method": "oauth-secrets", "token": "dummy", "token_uri": self.endpoint}
        place = {"api_endpoint": self.endpoint, "database": PROJECT}
        return {"type": "bigquery", "job_retries": 0, **login, **place}

    def execute(self, sql):
        statements = [each.query for each in duckdb.extract_statements(sql)]
        return [self.execute_native(self._translated(each)) for each in statements][-1]

    def execute_native(self, sql):
        rows = self.client.query_and_wait(sql, retry=None, job_retry=None)
        return [tuple(row.values()) for row in rows]

    def evaluate(self, query: str) -> list[str]:
        """Runs a query of one text column and no tables on Google's reference implementation."""
        response = requests.post(f"{self.endpoint}/evaluate", json={"sql": query}, timeout=None)
        assert response.ok, response.text
        return response.json()

    def disconnect(self):
        """Each statement is a request of its own."""

    def drop(self):
        for dataset in self.client.list_datasets(retry=None):
            self.client.delete_dataset(dataset, delete_contents=True)

    def relations(self, schema):
        if schema not in [dataset.dataset_id for dataset in self.client.list_datasets()]:
            return {}
        return {each.table_id: each.table_type.lower() for each in self.client.list_tables(schema)}

    def table(self, name: str, schema: str | None = None) -> bigquery.Table:
        return self.client.get_table(f"{schema or self.schema}.{name}")

    def grants(self, name: str) -> list[list[str]]:
        return requests.get(f"{self.endpoint}/grants/{self.schema}/{name}", timeout=None).json()

    def limit_writes(self) -> None:
        """To the service's 25 in ten seconds, for each table."""
        requests.post(f"{self.endpoint}/limit/{self.schema}", timeout=None).raise_for_status()

    def let_tables_expire(self) -> None:
        """As if their time had passed."""
        for name in self.relations(self.schema):
            if (table := self.table(name)).expires:
                self.client.delete_table(table)

    def columns(self, schema, name):
        return {field.name: field.field_type.lower() for field in self.table(name, schema).schema}

    def all_columns(self, schema):
        return {name: self.columns(schema, name) for name in self.relations(schema)}

    def _translated(self, sql: str) -> str:
        """With what sqlglot leaves out: the WHERE that BigQuery demands, and a series' column."""
        sql = re.sub(r"from (generate_series\([^)]*\))", r"from unnest(\1)", sql)
        tree = sqlglot.parse_one(sql, read="duckdb")
        if isinstance(tree, exp.Delete | exp.Update) and not tree.args.get("where"):
            tree.set("where", exp.Where(this=exp.true()))
        return tree.sql("bigquery")


@contextmanager
def running():
    os.environ.update(NO_GCE_CHECK="true", OTEL_SDK_DISABLED="true")
    # The server takes over a socket that is listening already, so requests wait until it is up.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        endpoint = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = subprocess.Popen(
            [PYTHON, Path(__file__).with_name("bigquery_stand_in"), str(listener.fileno())],
            pass_fds=[listener.fileno()],
        )
    try:
        # Unlike Google's client, this does not try for ten minutes if the server has died.
        requests.get(f"{endpoint}/bigquery/v2/projects", timeout=None).raise_for_status()
        yield Engine("bigquery", partial(BigQueryDatabase, endpoint))
    finally:
        server.terminate()
        server.wait()
