"""Values and positions that each source writes in a way of its own, on every engine."""

import json
from datetime import datetime, time, timedelta
from decimal import Decimal

import pytest

from feeds.landing import Landing, reader, select
from feeds.written import bare, changed, datastream, mysql, oracle, postgres, sql_server

pytestmark = [pytest.mark.xdist_group("feed_dialects"), pytest.mark.quick_on("postgres")]

LONG = ["1.000000000000000001", "-12345678901234567890.5", "1.000000000000000001E+2", "0.1"]
TOO_LONG = "0.1" + "0" * 45 + "1"
NIL = "00000000-0000-0000-0000-000000000000"
FLAT = {"id": 1, "__op": "u", "__file": "b.000001", "__pos": 5, "__row": 0}
DELETES = [postgres("d", 9, id=0, code="seven"), postgres("d", 9, id=0, code="", n=0, v=None)]
DELETES += [postgres("d", 9, id=7, code="seven"), mysql("d", 9, id=0, code="zero")]
DECIMALS = [bare(datastream("INSERT", 0, 4, id=1, v=f"<{number}>")) for number in [*LONG, TOO_LONG]]
SPANS = [93_784_000_005, -93_784_000_005, "P1Y2M-3DT4H5M6.000007S", "P0Y0M0DT0H0M-0.29S"]
SPANS += ["P0Y0M0DT0H0M0.0000001S", "P999999999999Y0M0DT0H0M0S", "1 day", 1.5]
ZONED = ["13:14:15.123456Z", "01:00:00-03:30", "24:00:00Z", "13:14:15", "25:00:00Z"]
SQL_SERVER_ORDER = [
    sql_server("r", 0xA, id=1),
    sql_server("d", 0x10, 0xF, 1, id=0, v="zero is a key here"),
    sql_server("c", 0x10, 0xF, 2, id=1),
    sql_server("u", 0x10, 0xF, 10, id=1),
    sql_server("u", 0xA0, 0xB, id=1),
    changed(sql_server("u", 0xA1, 0xB, id=1), change_lsn=None),
]
ORACLE_ORDER = [
    oracle("r", None, 98, id=1),
    oracle("u", 100, 99, 9, id=1),
    oracle("u", 100, 99, 10, id=1),
    changed(oracle("u", 200, 50, id=1), rs_id=" 0x000001.00000a2b.0010 ", ssn=2),
    changed(oracle("u", 200, 50, id=1), rs_id=" 0x000001.00000a2c.0010 ", ssn=0),
    oracle("r", None, 300, id=1),
    oracle("u", None, 400, id=1),
]
ONLY_ON_SOME = {"interval", "timetz"}

# For each feed: its reader, the type of `v`, its messages, and further arguments.
FEEDS = {
    "positions": (
        "debezium",
        "text",
        [
            mysql("r", 100, id=1),
            mysql("u", 500, 1, id=1),
            mysql("u", 500, 1, order=2, id=1),
            mysql("u", 500, 0, order=3, id=1),
            json.dumps(FLAT | {"__transaction_total_order": 4}),
            mysql("r", 0, file="", id=1),
            mysql("u", 0, file="", id=1),
            mysql("u", 0, id=1),
        ],
        {},
    ),
    "clock": ("debezium", "time(0)", [mysql("c", 4, id=1, v=60_000_000)], {}),
    "pg_clock": ("debezium", "time(0)", [postgres("c", 4, id=1, v=60_000)], {}),
    "millis": ("debezium", "time(6)", [mysql("c", 4, id=1, v=60_000)], {"times": "connect"}),
    "moment": ("debezium", "datetime(6)", [mysql("c", 4, id=1, v=1000)], {"times": "connect"}),
    "micros": (
        "debezium",
        "time(0)",
        [postgres("c", 4, id=1, v=6 * 10**7)],
        {"times": "microseconds"},
    ),
    "nanos": ("debezium", "time(0)", [mysql("c", 4, id=1, v=6 * 10**10)], {"times": "nanoseconds"}),
    "micro_clock": (
        "debezium",
        "time(3)",
        [postgres("c", 4, id=1, v=6 * 10**7)],
        {"times": "adaptive_time_microseconds"},
    ),
    "iso_clock": ("debezium", "time", [mysql("c", 4, id=1, v="00:01:00Z")], {"times": "isostring"}),
    "server_clock": ("debezium", "time", [sql_server("r", 4, id=1, v=6 * 10**10)], {}),
    "micro_moment": (
        "debezium",
        "datetime",
        [mysql("c", 4, id=1, v=10**6)],
        {"times": "microseconds"},
    ),
    "nano_moment": (
        "debezium",
        "datetime",
        [mysql("c", 4, id=1, v=10**9)],
        {"times": "nanoseconds"},
    ),
    "server_moment": ("debezium", "datetime2", [sql_server("r", 4, id=1, v=10**9)], {}),
    "oracle_days": (
        "debezium",
        "date",
        [oracle("r", None, 4, id=1, v=count) for count in (86_400_000, 1000)],
        {},
    ),
    "spans": ("debezium", "interval", [postgres("c", 4, id=1, v=sent) for sent in SPANS], {}),
    "zoned": ("debezium", "timetz", [postgres("c", 4, id=1, v=sent) for sent in ZONED], {}),
    "server_order": ("debezium", "text", SQL_SERVER_ORDER, {}),
    "oracle_order": ("debezium", "text", ORACLE_ORDER, {}),
    "stream_clock": ("datastream", "time", [datastream("INSERT", 0, 4, id=1, v=60_000_000)], {}),
    "blobs": (
        "debezium",
        "json",
        [postgres("u", 9, id=1, v=["X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=="])],
        {},
    ),
    "filler": ("debezium", "text", DELETES, {}),
    "zero_keys": ("debezium", "text", DELETES, {"zero_keys": True}),
    "nil": ("debezium", "text", [postgres("d", 9, id=NIL, code=3)], {"id": "uuid"}),
    "hexes": (
        "datastream",
        "blob",
        [datastream("INSERT", 0, 4, id=1, v=sent) for sent in ("cafe0102", "", "caf", "AP9c")]
        + [datastream("INSERT", 0, 4, id=1, v="AP9c").replace("mysql-cdc", "postgres-cdc")],
        {},
    ),
    "decimals": ("datastream", "numeric(38,18)", DECIMALS, {}),
    "doubles": (
        "debezium",
        "numeric(38,18)",
        [
            bare(postgres("c", 9, id=1, v=f"<{number}>"))
            for number in ("0.30000000000000004", "0.3")
        ],
        {"decimals": "double"},
    ),
    "nested": (
        "datastream",
        "text",
        [bare(datastream("INSERT", 0, 4, id=1, v=["<1.000000000000000001>"] * 2))],
        {},
    ),
    "halves": (
        "datastream",
        "text",
        [
            datastream("UPDATE-DELETE", 0, 100, id=1),
            datastream("UPDATE-INSERT", 1, 100, id=2),
            datastream("UPDATE-INSERT", 1, 200, id=2),
        ],
        {},
    ),
}


@pytest.fixture(scope="module")
def read(new_project):
    with new_project() as project:
        landing = Landing(project)
        for name, (source, declared, messages, options) in FEEDS.items():
            if declared in ONLY_ON_SOME and project.target not in ("duckdb", "postgres"):
                continue
            if project.target != "spark" or not declared.startswith("time"):
                landing.add(name, messages)
                options = dict(options)
                columns = {"id": options.pop("id", "int"), "v": declared}
                sql = reader(f"{source}_changes", name, columns=columns, key="id", **options)
                project.model(name, sql)
        queries = project.compiled()

        def read(name: str, column: str = "v", around: str = "{}") -> list:
            """A column in arrival order, or for a refused message the cause."""
            sql = around.format(queries[name])
            rows = select(project, sql, {column: "", "_error": ""}, "order by arrival")
            return [error.partition(": ")[0] if error else value for value, error in rows]

        read.target = project.target
        yield read


def test_binlog_positions(read):
    """The first three are what tables already hold for such messages, and must stay."""
    *placed, unplaced, at_zero = read("positions", "_sequence")
    positions = [(1, 100, 0), (1, 500, 2), (1, 500, 2), (1, 500, 3), (1, 5, 4), (0, 0, 0)]
    assert placed == [f"{file:010}.{pos:020}.{row:010}" for file, pos, row in positions]
    assert unplaced == at_zero
    assert unplaced.startswith("no position")


@pytest.mark.skip_on("spark", reason="it has no type for a time of day")
@pytest.mark.parametrize(
    "feed",
    [
        "clock",
        "pg_clock",
        "millis",
        "micros",
        "nanos",
        "micro_clock",
        "iso_clock",
        "server_clock",
        "stream_clock",
    ],
)
def test_one_minute_past_midnight(read, feed):
    assert read(feed) == [time(0, 1)]


@pytest.mark.parametrize("feed", ["moment", "micro_moment", "nano_moment", "server_moment"])
def test_one_second_into_1970(read, feed):
    assert read(feed) == [datetime(1970, 1, 1, 0, 0, 1)]


def test_an_oracle_date_counts_milliseconds(read):
    assert read("oracle_days") == [datetime(1970, 1, 2).date(), '"v" cannot be read as date']


@pytest.mark.only("duckdb", "postgres", reason="the others store no intervals")
def test_intervals(read):
    months = "cast(extract(year from v) * 12 + extract(month from v) as integer)"
    parts = f"{months} as months, v - {months} * interval '1 month' as rest"
    around = f"select arrival, _error, {parts} from ({{}}) as decoded"
    span = timedelta(days=1, hours=2, minutes=3, seconds=4, microseconds=5)
    mixed = timedelta(days=-3, hours=4, minutes=5, seconds=6, microseconds=7)
    refused = ['"v" cannot be read as interval'] * 4
    assert read("spans", "months", around) == [0, 0, 14, 0, *refused]
    assert read("spans", "rest", around) == [span, -span, mixed, timedelta(seconds=-0.29), *refused]


@pytest.mark.only("duckdb", "postgres", reason="the others store no time of day with a zone")
def test_zoned_times(read):
    around = "select arrival, _error, cast(v as text) as v from ({}) as decoded"
    expected = ["13:14:15.123456+00", "01:00:00-03:30", "24:00:00+00"]
    assert read("zoned", "v", around) == expected + ['"v" cannot be read as timetz'] * 2


@pytest.mark.parametrize(
    ("feed", "second"),
    [
        ("server_order", "0000002a000000100003.0000002a0000000f0002.0000000001"),
        ("oracle_order", f"{100:020}.{99:020}.{9:010}..{0:010}"),
    ],
)
def test_sequences_rise_as_the_source_made_the_changes(read, feed, second):
    *placed, unplaced = read(feed, "_sequence")
    assert all(sequence.startswith("0") for sequence in placed)
    assert placed == sorted(set(placed))
    assert placed[1] == second
    assert unplaced.startswith("no position")


def test_an_untouched_binary_array_is_kept(read):
    assert read("blobs", "_unchanged") == ["v"]


def test_a_delete_with_filler_for_its_key_is_refused(read):
    refused, *others = read("filler", "id")
    assert refused.startswith("a delete whose key may be filler")
    assert others == [0, 7, 0]
    assert read("nil", "id") == [refused]
    assert read("zero_keys", "id") == [0, 0, 7, 0]


def test_datastream_sends_mysql_binary_as_hex(read):
    refused = '"v" cannot be read as blob'
    assert read("hexes") == [b"\xca\xfe\x01\x02", b"", refused, refused, b"\x00\xff\\"]


@pytest.mark.skip_on("snowflake", "bigquery", reason="the stand-ins parse a fraction as a double")
def test_a_long_number_is_never_rounded(read):
    refused = '"v" cannot be read as numeric(38,18)'
    expected = [*map(Decimal, LONG), refused]
    if read.target == "spark":
        expected[2] = refused
    assert read("decimals") == expected
    assert read("doubles") == [refused, Decimal("0.3")]
    assert json.loads(read("nested")[0], parse_float=str) == [LONG[0]] * 2


def test_the_halves_of_a_key_change_share_their_time(read):
    assert read("halves", "_sequence") == [
        f"{1700000000000 + late:020} bin.000007 {position:020} !{half}"
        for late, position, half in [(0, 100, 0), (0, 100, 1), (1000, 200, 1)]
    ]
