"""The examples of docs/feeds.md, run as they are printed there."""

import json
import re

import pytest

from harness.cases import Case, Run
from harness.expectations import verify
from harness.pages import Page
from harness.player import Player

pytestmark = pytest.mark.skip_on("spark", reason="plain SQL over a merge that is tested here")

MONDAY, TUESDAY = "2024-01-01 00:00:00", "2024-01-02 00:00:00"
NOON = "2024-01-01 12:00:00"
RESULT = [[1, "new"]]


def datastream_event(position: int, change: str, **payload) -> str:
    metadata = {"change_type": change}
    return json.dumps({"sort_keys": [position], "source_metadata": metadata, "payload": payload})


def sql_server_rows(*rows: tuple) -> dict[str, str]:
    values = ", ".join(
        f"({key}, '{name}', unhex('{lsn:020x}'), {command}, unhex('{lsn:020x}'), {step}, '{day}')"
        for key, name, lsn, command, step, day in rows
    )
    sql = f"insert into {{src}} values {values}"
    return {"default": sql, "postgres": re.sub(r"unhex\((.*?)\)", r"decode(\1, 'hex')", sql)}


def recipes(page: Page) -> list[Case]:
    def recipe(heading: str, columns: str, *runs: Run) -> Case:
        model = re.sub(
            r"source\('landing', '\w+'\)", "source('raw', this.name)", page.take(heading)
        )
        return Case(heading, f"id int, name varchar, {columns}", {}, list(runs), "id, name", model)

    events = [
        datastream_event(2, "UPDATE", id=1, amount="12.75", updated_at="2024-01-02T00:00:00Z"),
        datastream_event(1, "INSERT", id=1, amount="1.00", updated_at="2024-01-01T00:00:00Z"),
    ]
    return [
        recipe(
            "Google Datastream",
            "message varchar, loaded_at timestamp",
            Run(
                add=[[None, None, event, MONDAY] for event in events],
                check="id, amount",
                rows=[[1, 12.75]],
            ),
        ),
        recipe(
            "Feed readers",
            '"Op" varchar, "AR_H_CHANGE_SEQ" varchar, loaded_at timestamp',
            Run(add=[[1, "full load", None, None, MONDAY], [2, "full load", None, None, MONDAY]]),
            Run(add=[[1, "new", "U", "7", TUESDAY], [2, None, "D", "8", TUESDAY]], rows=RESULT),
        ),
        recipe(
            "Fivetran",
            "_fivetran_synced timestamp, _fivetran_deleted boolean",
            Run(add=[[1, "new", TUESDAY, False], [2, "b", MONDAY, False]]),
            Run(sql="update {src} set _fivetran_deleted = true where id = 2", rows=RESULT),
        ),
        recipe(
            "Airbyte",
            "_ab_cdc_lsn bigint, _ab_cdc_deleted_at varchar, _airbyte_extracted_at timestamp",
            Run(add=[[1, "first sync", None, None, MONDAY], [2, None, 9, MONDAY, MONDAY]]),
            Run(add=[[1, "new", 7, None, TUESDAY], [2, "late", 8, None, TUESDAY]], rows=RESULT),
            Run(add=[[1, "__debezium_unavailable_value", 10, None, TUESDAY]], rows=RESULT),
            Run(
                add=[[1, "java.lang.Object@5e9f23b4", 11, None, TUESDAY], [3, "c", 6, None, NOON]],
                rows=[*RESULT, [3, "c"]],
            ),
        ),
        recipe(
            "Airbyte from MySQL",
            "_ab_cdc_log_file varchar, _ab_cdc_log_pos bigint, _ab_cdc_deleted_at varchar,"
            " _airbyte_extracted_at timestamp",
            Run(add=[[1, "old", "b.02", 9, None, MONDAY], [2, None, "b.02", 4, MONDAY, MONDAY]]),
            Run(add=[[1, "new", "b.02", 9, None, TUESDAY]], rows=RESULT),
            Run(
                add=[[2, "late", "b.01", 80, None, NOON], [3, "c", "b.01", 90, None, NOON]],
                rows=[*RESULT, [3, "c"]],
            ),
        ),
        recipe(
            "Snowflake streams",
            '"METADATA$ACTION" varchar, batch int',
            Run(add=[[1, "old", "INSERT", 1], [2, "b", "INSERT", 1]]),
            Run(
                add=[[1, "new", "INSERT", 2], [1, "old", "DELETE", 2], [2, "b", "DELETE", 2]],
                rows=RESULT,
            ),
        ),
        recipe(
            "SQL Server",
            '"__$start_lsn" blob, "__$command_id" int, "__$seqval" blob, "__$operation" int,'
            " loaded_at timestamp",
            Run(sql=sql_server_rows((1, "old", 127, 1, 2, MONDAY), (2, "b", 256, 1, 1, MONDAY))),
            Run(
                sql=sql_server_rows(
                    (1, "old", 128, 1, 3, TUESDAY),
                    (1, "step", 128, 1, 4, TUESDAY),
                    (1, "new", 128, 2, 2, TUESDAY),
                    (1, "step", 128, 2, 1, TUESDAY),
                    (2, "late", 255, 1, 4, TUESDAY),
                ),
                rows=RESULT,
                quarantined=0,
            ),
        ),
    ]


@pytest.mark.page("feeds.md")
@pytest.mark.skip_on("bigquery", reason="two of the feeds have a $ in their columns' names")
def test_recipes(project, page):
    player = Player(project, recipes(page))
    for played in player.play():
        verify(project, played)
    assert not player.failures
    check_bootstrap(project, page.take("Bootstrap"))


def check_bootstrap(project, sql):
    """It records its boundary, and reads the snapshot once."""
    project.create_source("dump", "id int, name varchar", [(1, "old"), (2, "b"), (3, "c")])
    columns = "id int, name varchar, _operation varchar, _sequence int, loaded_at timestamp"
    project.create_source("changes", columns, [(1, "new", "U", 48214, MONDAY)])
    sql = sql.replace("source('erp', 'orders_dump')", "source('raw', 'dump')")
    project.model("m", sql.replace("ref('order_changes')", "source('raw', 'changes')"))
    project.run("run", "--select", "m")
    project.append("changes", [(2, None, "D", 48215, TUESDAY)])
    project.run("run", "--select", "m")
    assert project.rows("m", "id, name") == [(1, "new"), (3, "c")]
    ledger = f"{project.relation('_ingest_ledger')} where relation_name = 'm'"
    loads = project.sql(f"select rows_read, message from {ledger} order by entry_id")
    note = "bootstrapped from a snapshot at _sequence = 48213"
    assert [load for load in loads if load[0]] == [(4, note), (2, note)]
