import itertools

import duckdb
import pytest

from capture import cells
from capture import server as servers
from cli.conftest import start  # noqa: F401
from cli.process import dbt_of, until

_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def server():
    with servers.serving() as server:
        yield server


class Shop:
    """A database with the schema `app`, and a dbt project in which it is captured."""

    def __init__(self, server, project, start):  # noqa: F811
        self.server, self.project, self._start = server, project, start
        self.name = f"shop{next(_numbers)}"
        self.landing = project.root / "landing"
        self.environment = {"PGPASSWORD": server.login["password"], **dbt_of(project)}
        self.commands = []
        self.dsn = server.dsn(self.name)
        server.sql(f"create database {self.name}")
        self.sql("create schema app")

    def sql(self, statement):
        return self.server.sql(statement, self.name)

    def connect(self, **options):
        return self.server.connect(self.name, **options)

    def command(self, *arguments, **environment):
        self.project.database.disconnect()
        environment = self.environment | environment
        self.commands.append(self._start(*arguments, cwd=self.project.root, **environment))
        return self.commands[-1]

    def arguments(self, *more, table="app.*"):
        return ["capture", self.dsn, "--table", table, "--land", "landing", *more]

    def start(self, *more, **options):
        return self.command(*self.arguments(*more, **options))

    def capture(self, *more, **options):
        return self.start("--once", *more, **options).ends()

    def scaffold(self, *more):
        return self.command("scaffold", "--landed", "landing", "--out", "models/app", *more)

    def build(self, *more, ok=True):
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.project.root)
            return self.project.run("build", *more, ok=ok)

    def begin(self):
        self.capture()
        self.scaffold().ends()

    def keep_history(self, model):
        file = self.project.root / f"models/app/{model}.sql"
        file.write_text(file.read_text().replace("meta={", "meta={'scd_type': 2,"))

    def assert_equal(self, *tables):
        for table in tables:
            cells.assert_equal(self, f"app.{table}", self.project, f"app_{table}")

    def catch_up(self, *tables):
        """Returns what capture said."""
        said = self.capture().err
        self.build()
        self.assert_equal(*tables)
        return said

    def landed(self, table, columns="*"):
        files = f"{self.landing}/app.{table}/**/*.parquet"
        query = f"select {columns} from read_parquet(?, union_by_name = true) order by all"
        return duckdb.execute(query, [files]).fetchall()

    def slots(self, columns="slot_name"):
        query = f"select {columns} from pg_replication_slots where database = current_database()"
        return self.sql(query)

    def wait_for_release(self):
        until(lambda: (True,) not in self.slots("active"))


@pytest.fixture
def shop(server, project, start):  # noqa: F811
    shop = Shop(server, project, start)
    yield shop
    for command in shop.commands:
        command.kill()
    shop.wait_for_release()
    server.sql(f"drop database {shop.name} with (force)")
