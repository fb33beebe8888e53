"""DuckDB as a stand-in for a cloud warehouse, to find SQL that only looks portable."""

from contextlib import contextmanager

from harness.engines.base import Engine
from harness.engines.duckdb import DuckDBDatabase

QUICK_CASES = (
    *("cdc_merge", "cdc_history", "incremental_load", "full_load"),
    *("recovery", "replicate", "snapshots"),
)

# No transactions, upper-case names, literal bounds, and the default survey and MERGE.
DIALECT = """
{% macro duckdb__ingest_engine() %}
    {% set own = dbt_ingest.duckdb__ingest_engine() %}
    {% do return(dict(
        dbt_ingest.default__ingest_engine(), adapter='duckdb', transactions=false, qualify=true,
        checksums=true, distributed=true, upper_case=true, text_type='VARCHAR',
        double_type='DOUBLE', empty_file=own.empty_file, relation_listing=own.relation_listing
    )) %}
{% endmacro %}

{% macro duckdb__ingest_survey(relations, query) %}
    {% do return(dbt_ingest.default__ingest_survey(relations, query)) %}
{% endmacro %}

{% macro duckdb__ingest_apply_changes(relation, columns, changes, condition, counts) %}
    {% do dbt_ingest.default__ingest_apply_changes(relation, columns, changes, condition, counts) %}
{% endmacro %}
"""


def _null_strict(function: str) -> str:
    """A macro that shadows a function, and is NULL if any argument is, as on Snowflake."""
    overloads = []
    for count in range(2, 13):
        names = [f"a{number}" for number in range(count)]
        filled = " and ".join(f"{name} is not null" for name in names)
        call = f"system.main.{function}({', '.join(names)})"
        overloads.append(f"({', '.join(names)}) as case when {filled} then {call} end")
    return f'create macro if not exists main."{function}" {", ".join(overloads)}'


class WarehouseDatabase(DuckDBDatabase):
    target = "warehouse"
    dialect = DIALECT

    def connection_profile(self):
        return super().connection_profile() | {"disable_transactions": True}

    def connect(self):
        if self._connection is None:
            for function in ("concat_ws", "greatest", "least"):
                super().connect().execute(_null_strict(function))
        return super().connect()


@contextmanager
def running():
    yield Engine("warehouse", WarehouseDatabase)
