"""Where the stand-in differs from BigQuery's documentation. Each patch gives its reason."""

from local_bigquery.catalog import ddl, metadata, names, options, tables
from local_bigquery.engine import database
from local_bigquery.errors import BigQueryError
from local_bigquery.jobs import query, runner
from local_bigquery.models import RowAccessPolicy, Table
from local_bigquery.sql import rules
from sqlglot import exp


def install() -> None:
    _name_the_created_table()
    _keep_table_options()
    _count_rows_exactly()
    _hide_bytes_under_a_policy()
    _leave_required_filters_to_the_planner()
    # An escaped backslash is one backslash. This rule would read what follows it as an escape.
    rules.NODE_RULES.remove(rules.strings.string_escapes)
    rules.NODE_RULES[:0] = [_without_collation, _safe_timestamp]


def _name_the_created_table() -> None:
    """The job of a CREATE TABLE AS has that table as its destination, and the adapter reads it."""
    execute = query.execute

    def with_destination(*args, **kwargs):
        statistics, children, destination = execute(*args, **kwargs)
        created = statistics.statementType == "CREATE_TABLE_AS_SELECT"
        return statistics, children, statistics.ddlTargetTable if created else destination

    query.execute = with_destination


def _keep_table_options() -> None:
    """CREATE TABLE COPY copies a table's metadata too, and partitions have an expiration."""
    described = ddl._table

    def describe(tree, reference, evaluate):
        resource = described(tree, reference, evaluate)
        if clone := tree.args.get("clone"):
            origin = metadata.load(Table, *names.reference(clone.this, *reference[:2]))
            return origin.without("id", "selfLink", "tableReference").dump()
        expiry = {"partition_expiration_days": options.OPTIONS["default_table_expiration_days"]}
        for milliseconds in options.options(tree.args.get("properties"), expiry, evaluate).values():
            resource["timePartitioning"]["expirationMs"] = milliseconds
        return resource

    ddl._table = describe


def _count_rows_exactly() -> None:
    """A table's numRows leaves out deleted rows. DuckDB's estimate does not."""
    get = tables.get

    def counted(*args, **kwargs):
        table = get(*args, **kwargs)
        if not (table.requirePartitionFilter or metadata.list_(RowAccessPolicy, *args[:3])):
            return table
        [(rows,)] = database.fetch(f"select count(*) from {tables.name(*args[:3])}")
        return table.replace(numRows=str(rows))

    tables.get = counted


def _hide_bytes_under_a_policy() -> None:
    """A job that reads a table with a row access policy does not say how many bytes it read."""
    done = runner._done

    def without_bytes(*args):
        job = done(*args)
        read = job.statistics.query.referencedTables if job.statistics.query else None
        keys = [(each.projectId, each.datasetId, each.tableId) for each in read or []]
        if not any(metadata.list_(RowAccessPolicy, *key) for key in keys):
            return job
        hidden = job.statistics.query.without("totalBytesProcessed", "totalBytesBilled")
        return job.replace(statistics=job.statistics.replace(query=hidden))

    runner._done = without_bytes


def _leave_required_filters_to_the_planner() -> None:
    """A MERGE's condition is a partition filter too, and a view or a copy needs none."""
    check = rules.tables._check

    def check_the_rest(*args):
        try:
            check(*args)
        except BigQueryError as error:
            if "partition elimination" not in error.message:
                raise

    rules.tables._check = check_the_rest


def _safe_timestamp(node, _context):
    """SAFE.TIMESTAMP_MICROS is valid. The stand-in takes its own cast of it for the function."""
    if isinstance(node, exp.SafeFunc) and isinstance(node.this, exp.Cast):
        return exp.func("TRY", node.this)
    return node


def _without_collation(node, _context):
    """An empty collation is the binary one. DuckDB has no such name."""
    if isinstance(node, exp.Collate) and node.expression.name == "":
        return node.this
    return node
