"""Scaffolds real tables, builds what was written as it stands, and checks the rows."""

import json
from decimal import Decimal
from types import SimpleNamespace

import pytest
import yaml

from cli.process import run_on
from dbt_ingest.scaffolding.text import literal
from feeds import captures, landing
from harness import pages, sqltext

pytestmark = pytest.mark.skip_on("spark", reason="its session is not open to another process")

ODD_TABLE = "../Odd {{ 1 / 0 }} #} it's"
ODD_KEY = 'k, "{{ 1 / 0 }}" {% raw %} #} it\'s \\n'
T1, T2 = "2024-01-01 10:00:00", "2024-01-02 10:00:00"


class Source:
    """The source `erp`, whose tables may have any name."""

    def __init__(self, project):
        self.project, self.tables = project, {}

    def add(self, name, columns, rows=(), /, **properties):
        self.project.sql(f"create table {self.relation(name)} ({columns})", native=True)
        self.append(name, rows)
        self.declare(name, **properties)

    def declare(self, name, **properties):
        self.tables[name] = {"name": f"{{{{ {literal(name)} }}}}", **properties}
        source = {"name": "erp", "schema": self.project.database.source_schema}
        source["tables"] = list(self.tables.values())
        self.project.write("models/erp.yml", {"sources": [source]})

    def append(self, name, rows):
        if rows := list(rows):
            sql = f"insert into {self.relation(name)} values {sqltext.values(rows)}"
            self.project.sql(sql, native=True)

    def land(self, name, messages, **properties):
        self.add(name, "arrival bigint, message text", enumerate(messages), **properties)

    def relation(self, name):
        return f'{self.project.database.source_schema}."{name}"'


def add_tables(erp):
    odd_key = '"' + ODD_KEY.replace('"', '""') + '"'
    erp.add(
        "invoices", "invoice_id int, v text, updated_at timestamp", [(1, "a", T1), (2, "b", T1)]
    )
    erp.add(
        "Order Lines",
        '"order" int, line int, "ModifiedOn" date, primary key ("order", line)',
        [(1, 1, "2024-01-01"), (1, 2, "2024-01-01")],
    )
    erp.add("order_lines", "order_id int, updated_at timestamp", [(1, T1), (2, T1)])
    erp.add("prices", "id int, updated_at timestamp", [(1, T1), (1, T2)])
    erp.add("countries", "id int, created_at timestamp", [(1, T1)])
    erp.add(
        "stock",
        "sku text, seen timestamp",
        [("a", T1)],
        config={"loaded_at_field": "seen"},
        columns=[{"name": "sku", "data_tests": ["unique"]}],
    )
    erp.add(ODD_TABLE, f"{odd_key} int primary key, updated_at timestamp", [(1, T1)])
    erp.add(
        "dms_users",
        '"Op" text, "AR_H_CHANGE_SEQ" text, id int, v text, loaded_at timestamp',
        [(None, None, 1, "a", T1), (None, None, 2, "b", T1), ("D", "5", 2, "b", T2)],
    )
    erp.add(
        "accounts",
        "id int, v text, _fivetran_synced timestamp, _fivetran_deleted boolean",
        [(1, "a", T1, False), (2, "b", T1, True)],
    )
    erp.add(
        "tickets",
        "id int, v text, _airbyte_raw_id text, _airbyte_extracted_at timestamp,"
        " _ab_cdc_lsn bigint, _ab_cdc_deleted_at text",
        [
            (1, "old", "r1", T1, None, None),
            (1, "a", "r2", T1, 7, None),
            (1, "a", "r3", T2, 7, None),
            (2, "b", "r4", T1, None, None),
            (2, None, "r5", T2, 9, T2),
        ],
    )
    [example] = yaml.safe_load(pages.set_aside("cli.md", "Keys", "yaml"))["sources"]
    [rates] = example["tables"]
    columns, rows = "currency text, day date, updated_at date", [("EUR", T1[:10], T1[:10])]
    erp.add(rates.pop("name"), columns, rows, **rates)
    erp.declare("planned")
    erp.add("unwanted", "id int", config={"meta": {"scaffold": False}})


def add_messages(erp):
    for name in ("customers", "wrapped", "flat", "mysql"):
        erp.land(name, captures.messages(name))
    erp.land("topics", captures.messages("orders") + captures.messages("order_items"))
    erp.land("quiet", [])

    def datastream(position, change, **row):
        metadata = {"table": "t", "change_type": change, "primary_keys": ["code"]}
        return json.dumps({"sort_keys": [position], "source_metadata": metadata, "payload": row})

    events = [
        datastream(1, "INSERT", code="a", price="1.50", seen="2024-01-01T10:00:00.000Z"),
        datastream(2, "INSERT", code="b", price="2.00", seen=None),
        datastream(3, "DELETE", code="b"),
    ]
    erp.add("stream", "loaded_at timestamp, event text", [(T1, event) for event in events])
    keyed = [(T1, '{"id": 1}', text) for text in captures.messages("full_identity")]
    erp.add("keyed", "_ingest_loaded_at timestamp, key text, value text", keyed)
    erp.add("audit", "id int, doc text, updated_at timestamp", [(1, '{"op": "login"}', T1)])


def scaffold(project, *args):
    return run_on(project, "scaffold", *args, "--out", project.root / "models/erp")


def written(project):
    return {path.name: path.read_text() for path in (project.root / "models/erp").iterdir()}


@pytest.fixture(scope="module")
def first(new_project):
    """One source for all tests, as each start of dbt takes seconds."""
    with new_project() as project:
        erp = Source(project)
        add_tables(erp)
        add_messages(erp)
        [command] = pages.commands(pages.set_aside("cli.md", "Scaffold", "sh"))
        out = run_on(project, *command[1:]).ends().out
        # A bare message does not give a decimal's scale, so this is the one edit that a user makes.
        for name, column in (("orders", "amount"), ("order_items", "unit_price")):
            path = project.root / f"models/erp/erp_{name}.sql"
            text = path.read_text().replace(f"'{column}': 'text'", f"'{column}': 'numeric(12,2)'")
            path.write_text(text)
        run = project.run("build", "-s", "package:test_project", "--target", "test", "--write-json")
        assert not run.warnings
        nodes = json.loads((project.root / "target/manifest.json").read_text())["nodes"].values()
        models = [node for node in nodes if node["resource_type"] == "model"]
        kinds = {model["name"]: model["config"]["materialized"] for model in models}
        yield SimpleNamespace(project=project, erp=erp, out=out, kinds=kinds)


@pytest.mark.parametrize(
    ("name", "kind", "rows", "reason"),
    [
        ("invoices", "incremental_load", 2, '"invoice_id": its name says so, and the rows bear'),
        ("stock", "incremental_load", 1, "the source tests that it is unique"),
        ("rates", "incremental_load", 1, '"currency", "day": the source\'s meta.unique_key'),
        ("audit", "incremental_load", 1, 'The update time is "updated_at"'),
        ("order_lines", "full_load", 2, "no key was found"),
        ("prices", "full_load", 2, '"id" is no key: it repeats.'),
        ("countries", "full_load", 1, "no date or time column says when a row last changed"),
        ("quiet", "full_load", 0, "CHECK: It is empty."),
    ],
)
def test_a_plain_table(first, name, kind, rows, reason):
    assert (first.kinds[f"erp_{name}"], len(first.project.rows(f"erp_{name}"))) == (kind, rows)
    assert reason in written(first.project)[f"erp_{name}.sql"]


def test_the_page_shows_what_is_written(first):
    shown = pages.set_aside("cli.md", "Scaffold", "sql")
    assert written(first.project)["erp_invoices.sql"] == shown


def test_names_stay_text_and_do_not_collide(first):
    assert list(first.project.columns("erp_odd_1_0_it_s")) == [ODD_KEY, "updated_at"]
    [twin] = [name for name in first.kinds if name.startswith("erp_order_lines_")]
    assert first.kinds[twin] == first.kinds["erp_odd_1_0_it_s"] == "incremental_load"
    assert first.project.rows(twin, "line") == [(1,), (2,)]


@pytest.mark.parametrize("name", ["dms_users", "accounts", "tickets"])
def test_a_feed_of_columns(first, name):
    assert first.kinds[f"erp_{name}"] == "cdc_merge"
    assert first.project.rows(f"erp_{name}", "id, v") == [(1, "a")]


@pytest.mark.parametrize("name", captures.SHOP)
def test_debezium_gives_every_cell_of_the_source(first, name):
    columns = captures.SHOP[name]["columns"]
    assert landing.table(first.project, f"erp_{name}", columns) == captures.truth(name, columns)
    assert '"amount" is kept as text, but looks like a decimal in base64' in first.out


def test_other_forms_of_message_are_decoded(first):
    for name in ("wrapped", "flat", "mysql", "keyed", "stream"):
        assert first.project.rows(f"erp_{name}", "1"), name
        assert first.project.rows(f"erp_{name}__quarantine") == [], name
    assert '"id": the messages name it' in written(first.project)["erp_keyed.sql"]
    assert first.project.rows("erp_stream", "code, price") == [("a", Decimal("1.50"))]
    assert first.project.columns("erp_stream")["seen"] == "timestamp with time zone"
    [properties] = yaml.safe_load(written(first.project)["erp_wrapped.yml"])["models"]
    types = {column["name"]: column["data_type"] for column in properties["columns"]}
    assert (types["price"], types["at_ms"]) == ("numeric(12,2)", "timestamp(3)")


def test_mistakes_are_refused(first):
    scaffold(first.project, "erp.invoice").refuses("Did you mean erp.invoices?")
    scaffold(first.project, "erp", "--prefix", "../").refuses("--prefix is '../'")


@pytest.mark.weekly
def test_a_second_run_adds_tables_reports_drift_and_overwrites_nothing(first):
    project, erp, folder = first.project, first.erp, first.project.root / "models/erp"
    assert "skipped  erp.planned: it does not exist." in first.out
    (folder / "erp_countries.yml").unlink()
    (folder / "erp_countries.sql").rename(folder / "nations.sql")
    (folder / "erp_planned.yml").write_text("# mine\n")
    prices = folder / "erp_prices.sql"
    prices.write_text(prices.read_text().replace("='full_load'", "='table'"))
    rates = folder / "erp_rates.sql"
    rates.write_text(rates.read_text().replace("['currency', 'day']", "'currency'"))
    before = written(project)

    erp.add("planned", "id int", [(1,)])
    for change in ("add note text", "drop v", "alter invoice_id type bigint"):
        project.sql(f"alter table {erp.relation('invoices')} {change}", native=True)
    message = json.loads(captures.messages("mysql")[0])
    message["after"]["colour"] = "red"
    erp.append("mysql", [(999, json.dumps(message))])
    erp.append("quiet", enumerate(captures.messages("edge")))

    out = scaffold(project, "erp").ends().out
    assert out.endswith("22 tables: 4 drifted, 17 kept, 1 written.\n")
    assert '"colour" (text) is new, and is not loaded.' in out
    assert "its key is ['currency', 'day'], and a part of that merges rows" in out
    assert "it now holds a feed of Debezium" in out
    for drift in ('"note" (', '"v" is gone', '"invoice_id" was integer and is now bigint'):
        assert drift in out
    after = written(project)
    assert after.keys() - before.keys() == {"erp_planned.sql"}
    assert before.items() <= after.items()

    (folder / "erp_planned.sql").unlink()
    out = scaffold(project, "erp.planned", "--check", "--prefix", "").ends(1).out
    assert out.split()[:2] == ["new", "planned"]
    assert written(project) == before
