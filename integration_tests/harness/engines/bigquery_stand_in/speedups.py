"""Makes the stand-in cheap to run. None of this changes what a statement means."""

import functools

import duckdb
from local_bigquery.catalog import metadata, row_access, tables
from local_bigquery.engine import database
from local_bigquery.jobs import query, store
from local_bigquery.models import RowAccessPolicy
from local_bigquery.settings import settings
from local_bigquery.sql import dialect, native, rules
from local_bigquery.sql.rules import partitions
from sqlglot import exp


def install() -> None:
    database._connect = _connect_in_memory
    database._attach = lambda *_: None
    database.projects = lambda: [settings.default_project_id]
    _keep_jobs_in_a_dict()
    _keep_metadata_in_a_dict()
    _remember_tables()
    # No test has this feature, which costs a look at the catalog for each table of a statement.
    rules.STATEMENT_RULES.remove(partitions.ingestion_time)


@functools.cache
def _connect_in_memory() -> duckdb.DuckDBPyConnection:
    """In place of DuckLake, which writes files. So no extension is needed, and none is fetched."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})
    connection.execute("set global TimeZone = 'UTC'")
    # It would copy a reader's last filter through each layer, doubling it in each.
    connection.execute("set global disabled_optimizers = 'filter_pushdown'")
    for name in ("emulator", "bq", settings.default_project_id):
        connection.execute(f"attach ':memory:' as \"{name}\"")
    connection.execute(database.EMULATOR_SCHEMA)
    native.register(connection)
    for path in dialect.FUNCTIONS:
        if path.stem != "geography":
            connection.execute(dialect.MACRO.sub(r"create macro bq.main.\1", path.read_text()))
    return connection


def _keep_jobs_in_a_dict() -> None:
    jobs = {}

    def save(job):
        jobs[job.jobReference.jobId] = job
        return job

    store.save, store.load = save, lambda _project, job_id: jobs.get(job_id)


def _keep_metadata_in_a_dict() -> None:
    kept = {}

    def under(model, keys):
        return [key for key in list(kept) if key[: len(keys) + 1] == (model, *keys)]

    def save(resource, *keys):
        kept[type(resource), *keys] = resource = resource.replace(etag="1")
        return resource

    def delete(model, *keys):
        for key in under(model, keys):
            kept.pop(key, None)

    metadata.save, metadata.delete = save, delete
    row_access.secured = lambda: frozenset(key[1:4] for key in under(RowAccessPolicy, ()))
    metadata.load = lambda model, *keys: kept.get((model, *keys))
    metadata.list_ = lambda model, *keys: list(filter(None, map(kept.get, under(model, keys))))


def _remember_tables() -> None:
    """A table's kind, size and columns are kept until a statement or a request changes it."""
    known: dict[str, dict] = {}
    run, forget = query._run, tables.forget

    def remembered(look_up):
        def ask(project, dataset, table=None):
            facts = known.setdefault(table, {}) if table else {}
            key = (look_up, project, dataset)
            if not facts.get(key):
                facts[key] = look_up(project, dataset, table)
            return facts[key]

        return ask

    def run_and_forget(cursor, tree, *args):
        try:
            return run(cursor, tree, *args)
        finally:
            if not isinstance(tree, exp.Query) and (target := tree.find(exp.Table)):
                known.pop(target.name, None)

    def forget_too(project, dataset, table):
        known.pop(table, None)
        forget(project, dataset, table)

    database.objects, tables.columns = remembered(database.objects), remembered(tables.columns)
    query._run, tables.forget = run_and_forget, forget_too
