"""Scaffolds vendors' tables, lets them change as the vendor would, and checks the rows."""

import json

import pytest

from cli.process import run_on
from cli.test_scaffold import T1, T2, Source, written
from harness import sqltext

pytestmark = [
    pytest.mark.skip_on("spark", reason="its session is not open to another process"),
    pytest.mark.weekly,
]

T3, BEFORE_T2 = "2024-01-03 10:00:00", "2024-01-02 07:00:00"
UNSENT = "__debezium_unavailable_value"
ODD = "it's {{ 1 / 0 }}\n"
FIVETRAN = "_fivetran_synced timestamp, _fivetran_deleted boolean"
AIRBYTE = "id int, v text, _airbyte_extracted_at timestamp"
POSTGRES = f"{AIRBYTE}, _ab_cdc_lsn bigint, _ab_cdc_deleted_at text"
MYSQL = f"{AIRBYTE}, _ab_cdc_log_file text, _ab_cdc_log_pos bigint, _ab_cdc_cursor bigint"
DMS = 'id int, v text, "AR_H_CHANGE_SEQ" text'
MESSAGES = "arrival bigint, message text"


def debezium(*changes):
    """Each is an operation and a row."""
    for lsn, (op, row) in enumerate(changes, 1):
        image = {"before" if op == "d" else "after": row}
        source = {"table": "t", "lsn": 0 if op == "r" else lsn}
        yield lsn, json.dumps({"op": op, "source": source, **image})


def toasted(*rows):
    return [(1, v, at, lsn, None, doc, odd) for v, at, lsn, doc, odd in rows]


TOASTED = f'{POSTGRES}, doc json, "{ODD}" text'
UNTOUCHED = toasted(
    (UNSENT, T3, 8, f'"{UNSENT}"', "y"), ("java.lang.Object@5f3a4b", T3, 9, f'["{UNSENT}"]', UNSENT)
)

# name: its columns, the rows that scaffold sees, what happens after the first run, and then
# the model's kind and its id and v.
TABLES = {
    "fivetran_tenants": (
        f"id int, v text, tenant_id int, {FIVETRAN}, primary key (tenant_id, id)",
        [(1, "a", 1, T1, False), (2, "gone", 1, T1, True)],
        [(1, "b", 2, T2, False), (1, "c", 3, T3, False)],
        "cdc_merge",
        [(1, "a"), (1, "b"), (1, "c")],
    ),
    "fivetran_history": (
        f"id int, v text, {FIVETRAN}",
        [(1, "a", T1, False), (1, "b", T2, False), (2, "gone", T2, True)],
        [],
        "full_load",
        [(1, "a"), (1, "b")],
    ),
    "fivetran_without_a_key": (
        f"id int, v text, _fivetran_id text, {FIVETRAN}",
        [(1, "a", "x", T1, False)],
        [(1, "b", "y", T2, False)],
        "cdc_merge",
        [(1, "a"), (1, "b")],
    ),
    "fivetran_reimported": (
        "id int, v text, _fivetran_synced timestamp",
        [(1, "a", T1), (2, "b", T1)],
        "delete from {} where id = 2",
        "full_load",
        [(1, "a")],
    ),
    "unique_together": (
        "id int, v text, updated_at timestamp, tenant int, unique (tenant, id)",
        [(1, "a", T1, 1)],
        [(1, "b", T2, 2)],
        "incremental_load",
        [(1, "a"), (1, "b")],
    ),
    "empty": (
        "id int, v text, updated_at timestamp",
        [],
        [(1, "a", T1), (1, "b", T2)],
        "full_load",
        [(1, "a"), (1, "b")],
    ),
    "airbyte_lines": (
        f"{AIRBYTE}, _ab_cdc_cursor bigint",
        [(1, "a", T1, 11), (1, "b", T2, 12)],
        [],
        "full_load",
        [(1, "a"), (1, "b")],
    ),
    "airbyte_tenants": (
        f"{POSTGRES}, tenant int, primary key (tenant, id)",
        [(1, "a", T1, None, None, 1)],
        [(1, "b", T2, 5, None, 2)],
        "full_load",
        [(1, "a"), (1, "b")],
    ),
    "airbyte_deduped": (
        POSTGRES,
        [(1, "a", T1, None, None), (2, "b", T1, 5, None)],
        "delete from {} where id = 2",
        "full_load",
        [(1, "a")],
    ),
    "airbyte_overwritten": (
        AIRBYTE,
        [(1, "a", T1), (2, "b", T1)],
        "delete from {} where id = 2",
        "full_load",
        [(1, "a")],
    ),
    "airbyte_unkeyed_rows": (
        AIRBYTE,
        [(1, "a", T1)],
        [(1, "new", T2), (None, "b", T2), (None, "c", T3)],
        "full_load",
        [(1, "new"), (None, "b"), (None, "c")],
    ),
    "airbyte_first_sync": (
        POSTGRES,
        [(1, "a", T1, None, None), (2, "b", T1, None, None)],
        [(1, "new", T2, 7, None), (1, "old", T3, 6, None), (2, None, T2, 8, T2)],
        "full_load",
        [(1, "new")],
    ),
    "airbyte_late": (
        POSTGRES,
        [(1, "a", T1, None, None), (1, "b", T2, 5, None)],
        [(2, "late", BEFORE_T2, 4, None)],
        "cdc_merge",
        [(1, "b"), (2, "late")],
    ),
    "airbyte_resynced": (
        POSTGRES,
        [(1, "a", T1, None, None), (1, "stale", T2, 5, None)],
        [(1, "mended", T3, None, None)],
        "cdc_merge",
        [(1, "mended")],
    ),
    "airbyte_refreshed": (
        f"{POSTGRES}, _airbyte_generation_id bigint",
        [(1, "a", T1, None, None, 1), (1, "stale", T2, 500, None, 1)],
        [(1, "on a new server", T3, 5, None, 2)],
        "cdc_merge",
        [(1, "on a new server")],
    ),
    "airbyte_mysql": (
        MYSQL,
        [(1, "a", T1, "log.01", 4, None), (1, "80", T2, "log.01", 90, 10**17)],
        [(1, "5", T3, "log.01", 90, None)],
        "cdc_merge",
        [(1, "5")],
    ),
    "airbyte_toasted": (
        TOASTED,
        toasted(("a", T1, None, "[1]", "x"), ("long", T2, 5, "[2]", "x")),
        UNTOUCHED,
        "cdc_merge",
        [(1, "long")],
    ),
    "airbyte_toasted_later": (
        TOASTED,
        toasted(("long", T1, None, "[2]", "x")),
        UNTOUCHED,
        "full_load",
        [(1, "long")],
    ),
    "dms_header": (
        f'{DMS}, "AR_H_OPERATION" text',
        [(1, "a", None, "INSERT"), (2, "b", "1", "INSERT"), (2, "b", "1", "INSERT")],
        [(1, "new", "2", "UPDATE"), (2, "b", "3", "DELETE")],
        "cdc_merge",
        [(1, "new")],
    ),
    "dms_lines": (
        f'{DMS}, "Op" text',
        [(1, "a", None, None), (1, "b", "1", "I")],
        [],
        "full_load",
        [(1, "a"), (1, "b")],
    ),
    "debezium_reinserted": (
        MESSAGES,
        debezium(*((op, {"id": 1, "v": v}) for op, v in zip("rdc", "aab", strict=True))),
        [],
        "cdc_merge",
        [(1, "b")],
    ),
    "debezium_regions": (
        MESSAGES,
        debezium(
            ("c", {"region": "eu", "id": 1, "v": "a"}),
            ("c", {"region": "us", "id": 1, "v": "b"}),
            ("c", {"region": "eu", "id": 2, "v": "c"}),
            ("d", {"region": "eu", "id": 2, "v": None}),
        ),
        [],
        "cdc_merge",
        [(1, "a"), (1, "b")],
    ),
}


@pytest.fixture(scope="module")
def project(new_project):
    with new_project() as project:
        erp = Source(project)
        for name, (columns, rows, *_) in TABLES.items():
            erp.add(name, columns, rows)
        # Two rows with one id, of which the sample holds one.
        rows = [("c", {"id": number, "v": "a"}) for number in [*range(30), 0]]
        erp.add("debezium_lines", MESSAGES, debezium(*rows[:15], rows[-1], *rows[15:-1]))
        options = ("--out", "models/erp", "--prefix", "", "--sample", "8")
        run_on(project, "scaffold", "erp", *options).ends()
        project.run("run", "-s", "package:test_project")
        for name, (_, _, change, *_) in TABLES.items():
            if isinstance(change, str):
                project.sql(change.format(erp.relation(name)), native=True)
            else:
                erp.append(name, change)
        project.run("run", "-s", "package:test_project")
        yield project


@pytest.mark.parametrize("name", TABLES)
def test_the_model_follows_its_table(project, name):
    *_, kind, rows = TABLES[name]
    assert project.rows(name, "id, v") == sqltext.in_order(rows)
    assert f"materialized='{kind}'" in written(project)[f"{name}.sql"]


@pytest.mark.parametrize("name", ["airbyte_toasted", "airbyte_toasted_later"])
def test_no_placeholder_is_stored(project, name):
    sql = f'select cast(doc as text), "{ODD}" from {project.relation(name)}'
    assert project.sql(sql, native=True) == [("[2]", "y")]


@pytest.mark.parametrize(
    "name", ["fivetran_history", "airbyte_lines", "dms_lines", "debezium_lines"]
)
def test_a_key_that_does_not_hold_is_asked_for(project, name):
    model = written(project)[f"{name}.sql"]
    assert "CHECK: This is a feed" in model
    assert "unique_key=" not in model
