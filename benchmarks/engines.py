"""Starts each engine as users run it, without the tests' tuning, and lands rows in its feed."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

import duckdb

COLUMNS = (
    "id bigint, seq bigint, op {text}, loaded_at timestamp, name {text},"
    " amount decimal(12, 2), updated_at timestamp"
)


class Engine(NamedTuple):
    database: Any
    # Takes a table, which it creates if need be, and a DuckDB query whose rows it adds.
    append: Callable[[str, str], None]
    config: tuple[str, ...] = ()
    on_jvm: bool = False


def exported(folder: Path, select: str, options: str) -> Path:
    file = Path(mkdtemp(dir=folder)) / "rows"
    duckdb.execute(f"copy ({select}) to ? ({options})", [str(file)])
    return file


@contextmanager
def ducklake(folder: Path) -> Iterator[Engine]:
    from harness.engines import ducklake

    def append(feed: str, select: str) -> None:
        database.execute_native(f"create table if not exists {feed} as from ({select}) limit 0")
        database.execute_native(f"insert into {feed} {select}")

    with ducklake.running() as engine:
        database: Any = engine.database("bench", folder)
        database.engine_threads = 2
        yield Engine(database, append)


@contextmanager
def postgres(folder: Path) -> Iterator[Engine]:
    from harness.engines import postgres

    def append(feed: str, select: str) -> None:
        database.execute_native(
            f"create table if not exists {feed} ({COLUMNS.format(text='text')})"
        )
        file = exported(folder, select, "format csv, header false")
        with closing(database.connect()) as connection, file.open() as rows:
            connection.cursor().copy_expert(f"copy {feed} from stdin csv", rows)
        # A feed is read by its arrival, so both contenders get an index for that.
        index = f"{feed.rpartition('.')[2]}_at"
        database.execute_native(f"create index if not exists {index} on {feed} (loaded_at)")
        # Autovacuum would get there soon, but at a moment of its own choosing.
        database.execute_native("vacuum analyze")

    with postgres.running() as engine:
        database: Any = engine.database("bench", folder)
        yield Engine(database, append, ("indexes=[{'columns': ['id'], 'unique': true}]",))


@contextmanager
def spark(folder: Path, file_format: str) -> Iterator[Engine]:
    from harness.engines import spark, spark_session

    def append(feed: str, select: str) -> None:
        file = exported(folder, select, "format csv, header false")
        frame = session.read.csv(str(file), COLUMNS.format(text="string"))
        frame.write.format(file_format).mode("append").saveAsTable(feed)

    lake = getattr(spark_session, file_format)
    with spark_session.started(folder, tuned=False, lake=lake) as session:
        database = spark.SparkDatabase(session, "bench", folder)
        yield Engine(database, append, (f"file_format='{file_format}'",), on_jvm=True)


@contextmanager
def trino(folder: Path) -> Iterator[Engine]:
    from harness.engines import trino, trino_server

    def append(feed: str, select: str) -> None:
        file = exported(folder, select, "format parquet")
        for statement in (
            f"create table hive.files.landed ({COLUMNS.format(text='varchar')})"
            f" with (format = 'PARQUET', external_location = '{file.parent.as_uri()}')",
            f"create table if not exists {feed} as table hive.files.landed with no data",
            f"insert into {feed} table hive.files.landed",
            "drop table hive.files.landed",
        ):
            database.execute_native(statement)

    with trino_server.serving(tuned=False) as port:
        database = trino.TrinoDatabase(port, "run", "bench", folder)
        database.session_properties = {}
        database.execute_native("create schema hive.files")
        yield Engine(database, append, on_jvm=True)


ENGINES: dict[str, Callable[[Path], AbstractContextManager[Engine]]] = {
    "ducklake": ducklake,
    "postgres": postgres,
    "spark": partial(spark, file_format="delta"),
    "iceberg": partial(spark, file_format="iceberg"),
    "trino": trino,
}
