"""The parsers that we wrote, on random input. Each gives the right value or says that it cannot."""

import base64
import csv
import io
import json
import random
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from math import ceil

import pytest

from dbt_ingest import units
from feeds import landing as messages
from feeds import written

pytestmark = pytest.mark.only("duckdb", "postgres", reason="one engine covers each dbt version")

DAY = 86400
UNITS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY}
UNITS |= {"month": 31 * DAY, "year": 366 * DAY}


@pytest.fixture
def chance(request):
    return random.Random(f"{request.config.getoption('seed')}/{request.node.name}")


def through(project, macro: str, texts: list[str]) -> list[str]:
    """What one of the package's macros makes of each text."""
    project.write(
        "macros/each.sql",
        "{% macro each(texts) %}{% for text in texts %}"
        f"{{{{ log('gave ' ~ dbt_ingest.{macro}(text), true) }}}}"
        "{% endfor %}{% endmacro %}",
    )
    logs = project.run("run-operation", "each", "--args", json.dumps({"texts": texts})).logs
    return [line.removeprefix("gave ") for line in logs if line.startswith("gave ")]


def spoilt(chance, text: str) -> str:
    """With a character that neither a duration nor a time may hold."""
    at = chance.randint(0, len(text))
    return text[:at] + chance.choice("'\";*/x_(é%") + text[at:]


def test_durations(project, chance):
    expected = {}
    for _ in range(200):
        parts = [
            (chance.choice(["{}", "{}.5", "0.{}", "0{}"]).format(chance.randint(0, 99)), unit)
            for unit in chance.sample(sorted(UNITS), chance.randint(1, 3))
        ]
        text = "".join(
            f"{amount}{chance.choice(['', ' ', '  '])}{unit}{chance.choice(['', 's'])} "
            for amount, unit in parts
        )
        text = chance.choice([str.lower, str.upper, str.title])(text)
        exact = sum(Fraction(amount) * UNITS[unit] for amount, unit in parts)
        expected |= {text: ceil(exact), spoilt(chance, text): None}
        assert units.seconds(text) == pytest.approx(float(exact)), text
    found = through(project, "duration_seconds", list(expected))
    assert dict(zip(expected, found, strict=True)) == {k: str(v) for k, v in expected.items()}
    assert not [
        text for text, seconds in expected.items() if seconds is None and units.duration_parts(text)
    ]


def some_moment(chance) -> datetime:
    return datetime(1900, 1, 1) + timedelta(microseconds=chance.randrange(200 * 365 * DAY * 10**6))


def some_zone(chance) -> timezone:
    return timezone(timedelta(minutes=15 * chance.randint(-48, 56)))


def test_times(project, chance):
    expected = {}
    for _ in range(200):
        moment = some_moment(chance)
        text = (
            moment.replace(tzinfo=UTC).astimezone(some_zone(chance)).isoformat(chance.choice("T "))
        )
        expected |= {text: moment, spoilt(chance, text): None}
        year, month, day = chance.randint(1896, 2104), chance.randint(1, 12), chance.randint(27, 32)
        last = (date(year + month // 12, month % 12 + 1, 1) - timedelta(days=1)).day
        expected[f"{year}-{month:02}-{day}"] = datetime(year, month, day) if day <= last else None
    found = through(project, "parse_time", list(expected))
    assert dict(zip(expected, found, strict=True)) == {k: str(v) for k, v in expected.items()}


def some_text(chance) -> str:
    return "a" + "".join(chance.choices("ab é🚀,;|\t\"'\\\n", k=chance.randint(0, 8))) + "z"


@pytest.mark.only("duckdb")
def test_csv_layouts(project, landing, chance):
    """Any delimiter, quoting and line end, below any titles and among empty rows."""
    landing.model("m", "*.csv")
    expected = {}
    for number in range(25):
        rows = [(str(n), some_text(chance), some_text(chance)) for n in range(chance.randint(2, 6))]
        file = io.StringIO()
        writer = csv.writer(
            file,
            delimiter=chance.choice(",;\t|"),
            quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
            lineterminator=chance.choice(["\n", "\r\n"]),
        )
        padding = chance.choice([[], ["", ""]])
        if titles := chance.sample(["Staff list", "As of 2024-01-01"], chance.randint(0, 2)):
            writer.writerows([*([title, *padding] for title in titles), []])
        writer.writerow(map(chance.choice([str.lower, str.upper]), ["id", "name", "note"]))
        for row in rows:
            writer.writerows([row, []] if chance.random() < 0.2 else [row])
        landing.put(f"m/{number}.csv", chance.choice(["", "\ufeff"]) + file.getvalue())
        expected[f"{number}.csv"] = rows
    project.run("run", "--select", "m")
    assert landing.rows_by_file("m", "id, name, note") == expected


def some_message(chance, number: int) -> tuple[str, tuple]:
    """A Debezium event, with each value in one of the forms that connectors send."""
    unscaled = chance.randint(-(10 ** chance.randint(1, 38)) + 1, 10 ** chance.randint(1, 38) - 1)
    size = unscaled.bit_length() // 8 + 1 + chance.randint(0, 1) * (abs(unscaled) < 2**100)
    moment, text, blob = (
        some_moment(chance),
        some_text(chance),
        chance.randbytes(chance.randint(0, 9)),
    )
    since = moment - datetime(1970, 1, 1)
    sent = {
        "amount": base64.b64encode(unscaled.to_bytes(size, "big", signed=True)).decode(),
        "day": chance.choice([since.days, moment.date().isoformat()]),
        "seen": chance.choice([since // timedelta(microseconds=1), moment.isoformat()]),
        "instant": moment.replace(tzinfo=UTC).astimezone(some_zone(chance)).isoformat(),
        "note": text,
        "bin": base64.b64encode(blob).decode(),
    }
    values = (number, Decimal(f"{unscaled}e-6"), moment.date(), moment, moment, text, blob, None)
    return written.postgres("c", number + 1, id=number, **sent), values


def test_message_values(project, chance):
    columns = {"id": "int", "amount": "numeric(38,6)", "day": "date", "seen": "timestamp"}
    columns |= {"instant": "timestamptz", "note": "text", "bin": "bytea"}
    sent, expected = zip(*(some_message(chance, number) for number in range(300)), strict=True)
    messages.Landing(project).add("feed", sent)
    project.model("m", messages.reader("debezium_changes", "feed", columns=columns, key=["id"]))
    sql = project.compiled()["m"]
    found = messages.select(project, sql, columns | {"_error": "text"}, "order by arrival")
    assert found == list(expected)
