"""dbt 2 has a driver here for DuckDB alone, so the other engines are parsed and never run."""

import json

import pytest

from harness import sample

pytestmark = [pytest.mark.only("dbt2"), pytest.mark.quick_on("dbt2")]

_NOWHERE = {"host": "127.0.0.1", "port": 1, "user": "nobody", "database": "none"}
PROFILES = {
    "snowflake": _NOWHERE | {"account": "none", "password": "none", "warehouse": "none"},
    "bigquery": {
        "method": "oauth-secrets",
        "token": "none",
        "project": "none",
        "api_endpoint": "http://127.0.0.1:1",
    },
    "databricks": {"host": "127.0.0.1", "http_path": "/none", "token": "none", "catalog": "none"},
    "postgres": _NOWHERE | {"password": "none"},
    "trino": _NOWHERE | {"method": "none"},
}


def parse(project, adapter, ok):
    sample.copy_into(project)
    output = PROFILES[adapter] | {"type": adapter, "schema": "analytics"}
    project.write("profiles.yml", {"test_project": {"target": "t", "outputs": {"t": output}}})
    return project.run("parse", ok=ok)


@pytest.mark.parametrize("adapter", ["snowflake", "bigquery", "databricks"])
def test_a_warehouse_parses_with_its_dialect(project, adapter):
    assert parse(project, adapter, ok=True).warnings == []
    manifest = json.loads((project.root / "target" / "manifest.json").read_text())
    assert "model.dbt_ingest.ingest_loads" in manifest["nodes"]
    assert any(name.startswith(f"macro.dbt_ingest.{adapter}__") for name in manifest["macros"])


@pytest.mark.parametrize("adapter", ["postgres", "trino"])
def test_dbt_2_itself_refuses_the_adapter(project, adapter):
    assert f"'{adapter}' adapter is not yet supported" in parse(project, adapter, ok=False).error


def test_postgres_as_an_experimental_adapter_is_sent_to_dbt_1(project, monkeypatch):
    """dbt's refusal offers this variable. Nothing would begin a transaction, or hold a lock."""
    monkeypatch.setenv("DBT_ALLOW_EXPERIMENTAL_ADAPTERS", "true")
    error = parse(project, "postgres", ok=False).error
    assert "PostgreSQL" in error
    assert "dbt 1" in error
