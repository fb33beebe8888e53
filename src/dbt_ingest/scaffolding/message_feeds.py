"""The models for a table of Debezium's or Datastream's messages."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from dbt_ingest.output import counted
from dbt_ingest.scaffolding import keys, message_keys, message_types, times
from dbt_ingest.scaffolding.guess import Guess
from dbt_ingest.scaffolding.message_types import Typed
from dbt_ingest.scaffolding.messages import Message
from dbt_ingest.scaffolding.tables import Column, Table
from dbt_ingest.scaffolding.text import listed, literal

ReadAll = Callable[[], list[Message] | None]

_READERS_OWN = {"_operation", "_sequence", "_unchanged", "_previous_key", "_error"}


def guess_message_feed(
    table: Table, column: Column, messages: list[Message], adapter: str, read_all: ReadAll
) -> list[Guess]:
    parts: defaultdict[str, list[Message]] = defaultdict(list)
    for message in messages:
        parts[message.table].append(message)
    if obstacle := _obstacle(parts):
        return [Guess(table).as_it_is(messages[0].feed, obstacle)]
    if len(parts.keys() - {""}) < 2:
        return [_decoded(Guess(table), column, messages, adapter, read_all)]
    return [
        _decoded(Guess(table, part=name), column, own, adapter, read_all)
        for name, own in sorted(parts.items())
        if name
    ]


def _obstacle(parts: dict[str, list[Message]]) -> str | None:
    messages = [message for own in parts.values() for message in own]
    if messages[0].feed == "Datastream":
        several = len(parts.keys() - {""}) > 1
        return "It mixes several tables' events. Land each on its own." if several else None
    if not any(it.source.keys() & {"sequence", "lsn", "pos"} for it in messages):
        return "The messages have no position in a log. See debezium.md for the settings."
    others = {str(it.source.get("connector", "mysql")) for it in messages}
    if others := others - {"postgresql", "mysql", "mariadb"}:
        return f"debezium_changes does not read the connector {listed(sorted(others))}."
    for name, own in parts.items():
        if len({str(it.source.get("schema") or it.source.get("db")) for it in own}) > 1:
            return f'It mixes the tables "{name}" of several schemas. Land each on its own.'
    return None


def _decoded(
    guess: Guess, column: Column, messages: list[Message], adapter: str, read_all: ReadAll
) -> Guess:
    table, feed = guess.table, messages[0].feed
    types = _types(messages)
    guess.fields = {name: it.type for name, it in types.items() if name.lower() not in _READERS_OWN}
    guess.guessed_types = not messages[-1].fields
    key = keys.declared(table, types, guess.part) or message_keys.stated(messages, list(types))
    certain = True
    if not key and (every := read_all()) is not None:
        own = [it for it in every if not guess.part or it.table == guess.part]
        key, certain = message_keys.guessed(messages[-1].table or table.name, own, list(types))
    elif not key:
        guess.reasons.append("A key is guessed only from all messages, which are over --sample.")
    if not key:
        if guess.part:
            guess.reasons.append(
                f'That is all of the feed, not only the messages of "{guess.part}".'
            )
        return guess.without_key(feed)

    guess.kind, guess.feed, guess.key = "cdc_merge", feed, key.names
    guess.reasons += [
        f'cdc_merge, as "{column.name}" holds messages of {feed}.',
        f"Columns and types are from the {'values' if guess.guessed_types else 'schemas'} of "
        f"{counted(len(messages), 'message')}.",
    ]
    if certain:
        guess.reasons.append(key.reason)
    else:
        guess.checks.append(f"{key.reason} Compare it with the source's primary key.")
    # The reader cannot give both an arrival time and a column of its name.
    arrival = times.arrival(table)
    arrival = None if arrival and arrival.name.lower() in map(str.lower, types) else arrival
    times.read_by_arrival(guess, arrival)

    modes = {typed.decimals for typed in types.values()}
    guess.columns = {}
    for name, typed in types.items():
        if name.lower() in _READERS_OWN:
            guess.checks.append(f'"{name}" is left out, as the reader has a column of that name.')
            continue
        if typed.decimals == "string" and "precise" in modes:
            typed = Typed("text")
        if typed.type.startswith("time(") and adapter == "spark":
            typed = Typed("text", "is a time of day, for which Spark has no type.")
        guess.columns[name] = guess.fields[name] = typed.type
        guess.checks += [f'"{name}" {typed.doubt}'] if typed.doubt else []

    as_text = feed == "Debezium" and "string" in modes and "precise" not in modes
    arguments = {
        "key": key.names,
        "message": None if column.name == "message" else column.name,
        "keep": [arrival.name] if arrival else None,
        "table": guess.part,
        "decimals": "string" if as_text else None,
    }
    guess.select = _call(guess, f"{feed.lower()}_changes", arguments)
    return guess


def _types(messages: list[Message]) -> dict[str, Typed]:
    """In the order of first sight. The newest schema counts, and a delete's filler does not."""
    names: dict[str, str] = {}
    values: defaultdict[str, list[Any]] = defaultdict(list)
    fields: dict[str, dict[str, Any]] = {}
    for message in sorted(messages, key=lambda it: it.op == "d"):
        for name, value in message.row.items():
            if message.op != "d" or not values[name.lower()]:
                names.setdefault(name.lower(), name)
                values[name.lower()].append(value)
    for message in messages:
        fields |= {str(field["field"]).lower(): field for field in message.fields}
    debezium = messages[0].feed == "Debezium"
    return {
        name: message_types.from_schema(fields[lower])
        if lower in fields
        else message_types.from_values(name, values[lower], debezium=debezium)
        for lower, name in names.items()
    }


def _call(guess: Guess, reader: str, arguments: dict[str, Any]) -> str:
    columns = [
        f"        {literal(name)}: {literal(type_)}" for name, type_ in guess.columns.items()
    ]
    items = [guess.source_call, "columns={\n" + ",\n".join(columns) + "\n    }"]
    items += [f"{name}={literal(value)}" for name, value in arguments.items() if value]
    return f"{{{{ dbt_ingest.{reader}(\n    " + ",\n    ".join(items) + "\n) }}"
