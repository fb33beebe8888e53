import pytest

from cli.process import TOKEN, Command, dbt_of
from cli.scripted_dbt import ScriptedDbt
from harness import package


@pytest.fixture(scope="session")
def released_command(tmp_path_factory):
    """The variables under which `start` runs the command of the last release."""
    folder = package.unpack_release(tmp_path_factory.mktemp("released"), ["src"])
    return {"PYTHONPATH": str(folder / "src")}


@pytest.fixture
def start(tmp_path, tmp_path_factory):
    """Starts `dbt-ingest`, by default in `tmp_path`, and stops it when the test ends."""
    logs, started = tmp_path_factory.mktemp("logs"), []

    def start(*args, cwd=tmp_path, **env):
        env = {"DBT_INGEST_TOKEN": TOKEN} | env
        started.append(Command(args, cwd, logs / str(len(started)), env))
        return started[-1]

    yield start
    for command in started:
        command.process.terminate()
        command.process.wait()


@pytest.fixture
def start_on(start, project):
    """Starts it on a real project, from outside that project."""

    def start_on(*args, **env):
        project.database.disconnect()
        folders = ["--project-dir", project.root, "--profiles-dir", project.root]
        return start(*args, *folders, "--target", "test", **dbt_of(project), **env)

    return start_on


@pytest.fixture
def dbt(tmp_path, tmp_path_factory, monkeypatch):
    """Makes `tmp_path` a project, whose dbt is a script."""
    (tmp_path / "dbt_project.yml").touch()
    (tmp_path / "landing").mkdir()
    (tmp_path / "triggers.yml").write_text("triggers: {orders: orders+, other: other}")
    scripted = ScriptedDbt(tmp_path_factory.mktemp("dbt"))
    scripted.install()
    monkeypatch.setattr("cli.process.ENVIRONMENT", {"DBT_INGEST_DBT": str(scripted.program)})
    yield scripted
    scripted.hold.unlink(missing_ok=True)
