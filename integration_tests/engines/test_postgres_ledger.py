"""On PostgreSQL a load finds its state by index, however long the ledger is."""

from contextlib import closing

import pytest

from harness import package

pytestmark = [pytest.mark.only("postgres"), pytest.mark.quick_on("postgres")]

LEDGER = "analytics._ingest_ledger"
INDEXES = "select count(*) from pg_indexes where tablename = '_ingest_ledger'"
EXPLAIN = """
{% macro explain() %}
    {% set sql = dbt_ingest.newest_entry_sql(ref('m')) %}
    {% do run_query('create table analytics.query as select ' ~ dbt_ingest.literal(sql)) %}
    {% do run_query('commit') %}
{% endmacro %}
"""


def first_load(project):
    project.create_source("src", "id int", [(1,)])
    project.model(
        "m", "select * from {src}", materialized="incremental_load", meta={"watermark": "id"}
    )
    project.run()


def rows_read(step: dict) -> int:
    """The rows that the scans of a query plan returned or passed over."""
    own = step["Actual Rows"] + step.get("Rows Removed by Filter", 0)
    below = sum(rows_read(each) for each in step.get("Plans", []))
    return below + (own * step["Actual Loops"] if "Relation Name" in step else 0)


@pytest.mark.parametrize("by_release", [False, True], ids=["new", "released"])
def test_the_state_is_found_in_a_few_rows_of_a_long_ledger(project, request, by_release):
    if by_release:
        package.link_into(project.root, request.getfixturevalue("released"))
    first_load(project)
    if by_release:
        package.link_into(project.root, package.ROOT)
        project.run()

    # Idle loads, which have no state, then marks, which are no loads; and the same of other models.
    project.sql(
        f"""insert into {LEDGER} (format_version, relation_name, entry_id, load_id, status)
        select 1, name, n, case when n < 5000 then n end, case when n < 5000 then 'committed' end
        from generate_series(10, 10000) as n, unnest(array['a', 'm', 'z']) as name;
        analyze {LEDGER}""",
        native=True,
    )
    project.write("macros/explain.sql", EXPLAIN)
    project.run("run-operation", "explain")
    [(query,)] = project.sql("select * from analytics.query")
    [(plans,)] = project.sql(f"explain (analyze, format json) {query}", native=True)
    assert rows_read(plans[0]["Plan"]) <= 10


def test_a_ledger_that_is_being_written_is_indexed_by_a_later_run(project):
    first_load(project)
    names = "select indexname from pg_indexes where tablename = '_ingest_ledger'"
    for (name,) in project.sql(names):
        project.sql(f"drop index analytics.{name}", native=True)

    with closing(project.database.connect()) as connection, connection.cursor() as cursor:
        cursor.execute(f"begin; lock table {LEDGER} in row exclusive mode")
        project.run()
    assert project.sql(INDEXES) == [(0,)]
    for _ in range(2):
        project.run()
        assert project.sql(INDEXES) == [(3,)]
