"""What debezium_changes makes of single messages, on every engine."""

import base64
import json
import random
from datetime import date, datetime, time
from decimal import Decimal

import pytest

from feeds import captures
from feeds.landing import Landing, reader, select

pytestmark = [pytest.mark.xdist_group("debezium_decoding"), pytest.mark.quick_on("postgres")]

needs_exact_numbers = pytest.mark.skip_on(
    "bigquery", reason="the stand-in's are too narrow; see engines/test_bigquery_decoding.py"
)

BAD = object()
WIDEST = 10**38 - 1
DIGITS = "at 10:00:00.123456789, [1.000000000000000001]"


def unscaled(number: int) -> str:
    size = (number + (number < 0)).bit_length() // 8 + 1
    return base64.b64encode(number.to_bytes(size, "big", signed=True)).decode()


def event(op="c", sequence='["5","7"]', source=None, **row) -> str:
    image = {"before" if op == "d" else "after": {"id": 1} | row}
    return json.dumps(image | {"source": {"sequence": sequence} | (source or {}), "op": op})


# For each declared type, what a message holds and what it is read as.
VALUES = {
    "smallint": [(-32768, -32768), (32768, BAD), (1.5, BAD), ("1234", BAD), (True, BAD)],
    "bigint": [(2**63 - 1, 2**63 - 1), (-(2**63), -(2**63)), (2**63, BAD), (10**50, BAD)],
    "numeric(6,2)": [
        *[(unscaled(n), Decimal(n) / 100) for n in (0, 127, 128, -1, -128, -129, 999999)],
        (unscaled(10**6), BAD),
        ({"scale": 3, "value": unscaled(1250)}, Decimal("1.25")),
        ({"scale": 3, "value": unscaled(1255)}, BAD),
        ({"scale": -2, "value": unscaled(12)}, Decimal(1200)),
        (1234, Decimal(1234)),
        (-12.75, Decimal("-12.75")),
        (12.755, BAD),
        *[(other, BAD) for other in ("12.75", "", "A", "A===", {"scale": 1}, [1])],
    ],
    "numeric(38,0)": [
        *[(unscaled(n), Decimal(n)) for n in (WIDEST, -(10**37), 2**64, -(2**64) - 1)],
        *[(unscaled(n), BAD) for n in (WIDEST + 1, 2**200)],
    ],
    "numeric": [({"scale": 1, "value": "Dw=="}, Decimal("1.5")), ("Dw==", BAD)],
    "bigint unsigned": [
        *[(sent, Decimal(2**64 - 1)) for sent in (-1, unscaled(2**64 - 1))],
        (-(2**63), Decimal(2**63)),
        (7, Decimal(7)),
        (-(2**63) - 1, BAD),
    ],
    "real": [(0.5, 0.5), (1e39, BAD), (1e-60, BAD)],
    "double": [(0.1, 0.1), (-1e300, -1e300), ("-Infinity", float("-inf")), ("1e999", BAD)],
    "float8": [(number, number) for number in (0.1 + 0.2, -1.2345678901234567e-300, 2.0**70)],
    "boolean": [(True, True), (False, False), (1, True), (2, BAD), ("maybe", BAD)],
    "text": [(text, text) for text in ("", " ", "null", "a\\b'\"\n🚀", "${x}", DIGITS)]
    + [(12, "12")],
    "date": [
        (-4983, date(1956, 5, 11)),
        (2932896, date(9999, 12, 31)),
        ("2024-02-29Z", date(2024, 2, 29)),
        ("2000-02-29", date(2000, 2, 29)),
        *[(other, BAD) for other in ("2100-02-29", "2023-04-31", "2024-01-01T10:00:00", 10**17)],
    ],
    "timestamp": [
        (-1, datetime(1969, 12, 31, 23, 59, 59, 999999)),
        (253402300799999999, datetime.max),
        (1710037800000000, datetime(2024, 3, 10, 2, 30)),
        ("2024-03-10T02:30:00.5Z", datetime(2024, 3, 10, 2, 30, 0, 500000)),
        *[(other, BAD) for other in (1.5, 10**18, "2024-01-01T00:00:00.1234567", "soon")],
    ],
    "timestamp(3)": [(1500, datetime(1970, 1, 1, 0, 0, 1, 500000)), (1758337640123456, BAD)],
    "timestamp(9)": [(5000, datetime(1970, 1, 1, 0, 0, 0, 5)), (5001, BAD)],
    "timestamptz": [
        ("2024-01-01T00:30:00.000001+02:00", datetime(2023, 12, 31, 22, 30, 0, 1)),
        ("2024-01-01 00:30:00-0330", datetime(2024, 1, 1, 4)),
        ("2024-11-03T06:30:00", datetime(2024, 11, 3, 6, 30)),
        *[(other, BAD) for other in ("2024-01-01T24:30:00Z", "2024-01-01T00:00:00+99:00")],
    ],
    "uuid": [("DCC01E7E-DA5C-4534-83EC-5B049CB5F919", "dcc01e7e-da5c-4534-83ec-5b049cb5f919")],
    "jsonb": [('{"a":[1,{}]}', '{"a": [1, {}]}'), ([1, 2], "[1, 2]"), ('{"a":', BAD)],
    "bytea": [("AP9c", b"\x00\xff\\"), ("", b""), ("AP9", BAD), ("AP9c\n", BAD)],
}
TYPED = {f"c{number}": declared for number, declared in enumerate(VALUES)}
SAMPLES = [(name, *pair) for name, declared in TYPED.items() for pair in VALUES[declared]]

GOOD = event(v="a")
UNREADABLE = [
    *[(GOOD[:end], "not JSON") for end in (1, 12, 30, len(GOOD) - 1)],
    *[(text, "not JSON") for text in (GOOD + GOOD, GOOD + "x", "{a:1}", '{"a":01}', '{"a":"\\q"}')],
    *[(text, "no known op") for text in ("{}", "[1]", "7", json.dumps(GOOD), event(op="x"))],
    *[(event(sequence=text), "no position") for text in (None, "[5]", '["5",null]', '["a","7"]')],
    (GOOD.replace('"id"', '"other"'), 'the key column "id" is missing'),
    (event(op="d").replace('{"id": 1}', "null"), 'the key column "id" is missing'),
    (event(id=None), "null key"),
]
NO_ROWS = [
    None,
    "",
    " null\n",
    '{"schema": null, "payload": null}',
    '{"op": "m", "source": {"sequence": "[null,\\"7\\"]"}, "message": {"prefix": "x"}}',
    '{"ts_ms":1798193610230}',
    '{"status": "END", "id": "7:5", "event_count": 1, "data_collections": []}',
    '{"source": {}, "ddl": "drop table t", "tableChanges": []}',
    event(source={"table": "another"}),
]
SHAPES = {
    event(op="d", v=[]): (1, None, "delete", None),
    event(op="t"): (None, None, "truncate", None),
    event(op="u", V="other case"): (1, "other case", "update", None),
    event(op="u", v="?"): (1, None, "patch", "v"),
    "\n " + event(op="r", source={"table": "t"}): (1, None, "insert", None),
    '{"id": 1, "v": "a", "op": "d", "__deleted": "false", "__lsn": 7}': (1, "a", "update", None),
    '{"id": 1, "__deleted": "true", "__source_lsn": 7}': (1, None, "delete", None),
    '{"id": 1, "schema": 1, "payload": 2, "__op": "c", "__lsn": 7}': (1, None, "insert", None),
}

EVERY_TYPE = {
    "id": ("bigint", 9007199254740993),
    "price": ("numeric(14,4)", Decimal("-70.39")),
    "wide": ("numeric(38,10)", Decimal("-1234567890123456789012345678.0123456789")),
    "free": ("numeric", Decimal("1.5")),
    "ratio": ("float8", 0.1),
    "ok": ("boolean", True),
    "day": ("date", date(1957, 7, 2)),
    "at_ms": ("timestamp", datetime(1969, 12, 31, 23, 59, 59, 123000)),
    "at_us": ("timestamp(3)", datetime(2025, 9, 20, 3, 7, 20, 123456)),
    "at_tz": ("timestamptz", datetime(2024, 3, 12, 10, 23, 43, 868216)),
    "clock": ("time", time(13, 14, 15, 123456)),
    "bin": ("bytea", b"\x00\xff\\"),
    "doc": ("jsonb", '{"a": [1, null]}'),
    "tags": ("json", '["a", "b c"]'),
    "nums": ("json", "[1, 2]"),
}
ENDLESS = {"id": "int", "d": "date", "a": "timestamp(3)", "b": "timestamp", "c": "timestamptz"}


def every_type(project) -> dict[str, str]:
    lacking = ["time"] if project.target == "spark" else []
    return {name: kind for name, (kind, _) in EVERY_TYPE.items() if kind not in lacking}


@pytest.fixture(scope="module")
def read(new_project):
    """Reads columns of a reader's rows in arrival order, in a session that is not in UTC."""
    with new_project(time_zone="America/New_York") as project:
        landing = Landing(project)

        def feed(name, messages, columns, **options):
            landing.add(name, messages)
            sql = reader("debezium_changes", name, columns=columns, key=["id"], **options)
            project.model(name, sql)

        feed("typed", [event(**{name: sent}) for name, sent, _ in SAMPLES], {"id": "int"} | TYPED)
        simple = {"id": "int", "v": "text"}
        feed("unreadable", [text for text, _ in UNREADABLE], simple)
        feed("shapes", [*NO_ROWS, *SHAPES], simple, table="t", placeholder="?")
        feed("wrapped", captures.messages("wrapped"), every_type(project))
        feed("flat", captures.messages("flat"), every_type(project), decimals="string")
        feed("endless", captures.messages("infinity"), ENDLESS | {"u": "json"})
        queries = project.compiled()
        zone = "set time zone '{}'"
        if project.target == "snowflake":
            zone = "alter session set timezone = '{}'"

        def read(name, columns, around="{}"):
            # pyspark hands back instants in the process's zone, whatever the session's.
            sql = around.format(queries[name])
            if project.target == "spark":
                project.database.session.sql(zone.format("America/New_York"))
                sql = project.database.session.sql(sql).localCheckpoint()
                sql.createOrReplaceTempView("decoded")
                return select(project, "select * from decoded", columns, "order by arrival")
            project.sql(zone.format("America/New_York"), native=True)
            return select(project, sql, columns, "order by arrival")

        read.project = project
        yield read


@needs_exact_numbers
def test_a_value_is_read_exactly_or_refused(read):
    rows = read("typed", TYPED | {"_error": "text"})
    found, expected = [], []
    for (name, sent, value), (*values, error) in zip(SAMPLES, rows, strict=True):
        refusal = f'"{name}" cannot be read as {TYPED[name]}: {event(**{name: sent})}'
        expected.append((TYPED[name], sent, refusal if value is BAD else value))
        found.append((TYPED[name], sent, error or dict(zip(TYPED, values, strict=True))[name]))
    assert found == expected


def test_an_unreadable_message_keeps_its_text(read):
    errors = [error for (error,) in read("unreadable", {"_error": "text"})]
    for (text, reason), error in zip(UNREADABLE, errors, strict=True):
        assert (error or "").startswith(reason), text
        assert error.endswith(f": {text}")


def test_only_row_events_become_rows(read):
    columns = dict.fromkeys(["id", "v", "_operation", "_unchanged", "_error"], "")
    assert read("shapes", columns) == [(*row, None) for row in SHAPES.values()]


@needs_exact_numbers
@pytest.mark.parametrize("form", ["wrapped", "flat"])
def test_every_type_of_a_real_capture(read, form):
    """The declared scale and units are not the source's: the schema, or the text, decides."""
    columns = every_type(read.project)
    first, empty = read(form, columns | {"_error": "text"})[:2]
    assert first == (*(EVERY_TYPE[name][1] for name in columns), None)
    assert empty == (2, *[None] * len(columns))


def test_untouched_values_and_the_sequence_encoding(read):
    columns = dict.fromkeys(["id", "_operation", "_unchanged", "_previous_key", "_sequence"], "")
    rows = read("wrapped", columns, "select * from ({}) as r where id in (3, 4)")
    assert rows[:5] == [
        (3, "insert", None, None, f"{0:020}.{22098872:020}"),
        (3, "patch", "bin,tags,nums", None, f"{22099240:020}.{22099240:020}"),
        (3, "delete", None, None, f"{22099448:020}.{22099504:020}"),
        (4, "patch", "bin,tags,nums", "__ingest_deleted_key", f"{22099448:020}.{22099504:020}"),
        (4, "insert", None, None, f"{22104608:020}.{0:020}"),
    ]


def test_infinity_is_kept_or_refused(read):
    if read.project.target in ("bigquery", "snowflake", "spark", "trino"):
        errors = read("endless", {"_error": "text"})[:4]
        assert all(error.startswith('"d" cannot be read as date') for (error,) in errors)
        return
    texts = ", ".join(f"cast({name} as text) as {name}" for name in "dabc")
    around = f"select arrival, _unchanged, {texts} from ({{}}) as r"
    rows = read("endless", dict.fromkeys([*"dabc", "_unchanged"], ""), around)
    assert rows[:4] == [(*["infinity"] * 4, None), (*["-infinity"] * 4, None)] * 2
    assert rows[-1] == (None, None, None, None, "u")


@pytest.mark.only("postgres")
def test_postgres_refuses_just_what_its_cast_would(project):
    """The reader has a JSON grammar of its own there, and a lapse in it would fail a load."""
    chance, messages = random.Random(0), []
    for _ in range(3000):
        text = list(r'{"a":[1,-2.5e3,true,null,{"b":"\u00e9\ud83d\ude80\n\\"}],"c":{}, "d":[[]]}')
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(text))
            text[at : at + chance.randint(0, 2)] = chance.choice(["", *'{}[]:,"\\ue0d-. \t\x01é'])
        messages.append("".join(text))
    Landing(project).add("m", messages)
    project.model("m", reader("debezium_changes", "m", columns={"id": "int"}, key=["id"]))
    verdicts = project.sql(
        "create function casts(message text) returns boolean language plpgsql as $$ begin"
        " perform message::jsonb; return true; exception when others then return false; end $$;"
        " select distinct casts(message), _error not like 'not JSON%'"
        f" from {project.source('m')} join ({project.compiled()['m']}) as decoded using (arrival)",
        native=True,
    )
    assert sorted(verdicts) == [(False, False), (True, True)]
