"""The cases through a user's own dbt profile. The server that the tests start is that account."""

import os
import subprocess
import sys

import pytest
import yaml

from harness import account, cases, package
from harness.expectations import verify
from harness.player import Player
from harness.project import Project

SERVERS = ("postgres", "snowflake", "bigquery", "trino", "spark", "iceberg", "databricks")
CASE = "malformed_events_are_quarantined_once"


@pytest.fixture
def profiles(project, tmp_path, monkeypatch):
    output = project.database.profile()
    if "user" in output:
        monkeypatch.setenv("WAREHOUSE_USER", output["user"])
        output["user"] = "{{ env_var('WAREHOUSE_USER') }}"
    profile = {"target": "prod", "outputs": {"prod": {"type": "duckdb"}, "dev": output}}
    (tmp_path / "profiles.yml").write_text(yaml.safe_dump({"mine": profile}))
    monkeypatch.setenv("DBT_PROFILES_DIR", str(tmp_path))


@pytest.mark.only(*SERVERS)
@pytest.mark.quick_on("snowflake")
@pytest.mark.usefixtures("profiles")
def test_a_case_plays_through_the_adapter(engine, tmp_path):
    [case] = [each for each in cases.read(cases.FOLDER / "cdc_merge.yml") if each.name == CASE]
    root = tmp_path / "project"
    with (
        account.running(engine.name, "mine:dev") as own,
        Project(root, own.database("p", root)) as project,
    ):
        player = Player(project, [case])
        for played in player.play():
            verify(project, played)
        assert not player.failures
        assert "m000__quarantine" in project.relations()
    assert not (root / "profiles.yml").exists()


@pytest.mark.only("postgres")
@pytest.mark.usefixtures("profiles")
def test_the_command_leaves_the_database_as_it_was(project):
    project.create_source("src", "id int", [(1,)])
    schemas = "select nspname from pg_namespace where nspname not like 'pg%' order by 1"
    before = project.sql(schemas, native=True)

    def run(name):
        command = [sys.executable, "-m", "pytest", "-q", "--target", "postgres", "--account", name]
        command += [
            "-k",
            f"{CASE} or full_load-replaces_everything or citext",
            "-p",
            "no:cacheprovider",
        ]
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        done = subprocess.run(command, cwd=package.ROOT, env=environment, capture_output=True)
        return done.stdout.decode()

    assert "2 passed, " in run("mine:dev").splitlines()[-1]
    assert project.sql(schemas, native=True) == before
    assert project.rows("raw.src") == [(1,)]
    with (
        pytest.raises(ValueError, match="is a profile for duckdb"),
        account.running("postgres", "mine"),
    ):
        pass
    with pytest.raises(ValueError, match="has no profile other"):
        account.read_output("other")
