"""A separate project installs the package with `dbt deps`, offline, and builds with it."""

import shutil
import subprocess
import tomllib

import pytest
import yaml

from harness import package, pages, sample

pytestmark = pytest.mark.only("duckdb", "postgres", reason="one engine covers each dbt version")


def by_git(folder):
    """A repository of the working tree's files, so that uncommitted changes are tested too."""
    for part in package.parts():
        copy = shutil.copytree if part.is_dir() else shutil.copy
        copy(part, folder / part.name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    git += ["-c", "commit.gpgsign=false"]
    for command in ("init --initial-branch main", "add --all", "commit --message package"):
        subprocess.run([*git, *command.split()], cwd=folder, check=True)
    (entry,) = yaml.safe_load(pages.set_aside("README.md", "dbt_ingest", "yaml"))["packages"]
    return entry | {"git": folder.as_uri()}


def by_local(_folder):
    return {"local": str(package.ROOT)}


@pytest.mark.parametrize("entry", [by_git, by_local])
def test_the_installed_package_runs_every_materialization(new_project, tmp_path, entry):
    with new_project(install=False) as project:
        project.write("packages.yml", {"packages": [entry(tmp_path)]})
        sample.copy_into(project)
        project.run("deps")
        project.run("build")
        assert project.rows("products") == [(1, "KETTLE"), (2, "TEAPOT")]
        assert project.rows("orders", "order_id, status") == [(1, "shipped"), (3, "placed")]
        assert project.rows("customers", "customer_id, city") == [(1, "Bergen"), (3, "Accra")]


def test_the_versions_agree():
    project = yaml.safe_load((package.ROOT / "dbt_project.yml").read_text())
    command = tomllib.loads((package.ROOT / "pyproject.toml").read_text())["project"]
    assert project["version"] == command["version"]
    lowest = project["require-dbt-version"][0].removeprefix(">=").removesuffix(".0")
    assert f"dbt {lowest} or later" in pages.PAGES["README.md"].read_text()
