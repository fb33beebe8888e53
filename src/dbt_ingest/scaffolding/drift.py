"""How a source has changed since its model was written."""

from dbt_ingest.scaffolding.airbyte_sql import PLACEHOLDER, RECENCY
from dbt_ingest.scaffolding.column_feeds import is_dms_header
from dbt_ingest.scaffolding.guess import Guess
from dbt_ingest.scaffolding.tables import Reader
from dbt_ingest.scaffolding.text import literal

_DECODERS = ("debezium_changes(", "datastream_changes(")


def differences(guess: Guess, reader: Reader) -> list[str]:
    if reader.kind == "full_load" and guess.kind == "cdc_merge" and RECENCY not in reader.code:
        return [f"it now holds a feed of {guess.feed}. Delete the model, and scaffold it again."]
    key = [reader.key] if isinstance(reader.key, str) else reader.key or []
    if key and set(map(str.lower, key)) < set(map(str.lower, guess.key)):
        return [
            f"its key is {literal(guess.key)}, and a part of that merges rows. Mend unique_key "
            "in the model, and refresh it."
        ]
    listed = {name.lower(): declared for name, declared in reader.columns.items()}
    if not any(decoder in reader.code for decoder in _DECODERS):
        columns = {column.name: column.type.lower() for column in guess.table.columns}
        known = list(listed)
        if "dms_changes(" in reader.code:
            known += [name.lower() for name in columns if is_dms_header(guess.table, name)]
        lists = "the model and the YAML" if PLACEHOLDER in reader.code else "the YAML"
        return [
            *(f"{each}. Add it to {lists}." for each in _new(columns, known)),
            *_retyped(columns, listed),
            *_gone(columns, reader, "is gone"),
        ]
    if not guess.fields:  # the feed has been purged
        return []
    # A column that only the YAML lists was left out on purpose.
    decoded = [name.lower() for name in guess.fields if f"{literal(name)}:" in reader.code]
    return [
        *(
            f"{each}, and is not loaded. Add it to `columns` in the model."
            for each in _new(guess.fields, [*listed, *decoded])
        ),
        *([] if guess.guessed_types else _retyped(guess.fields, listed)),
        *_gone(guess.fields, reader, "is in no message that was read"),
    ]


def _new(columns: dict[str, str], known: list[str]) -> list[str]:
    return [
        f'"{name}" ({now}) is new' for name, now in columns.items() if name.lower() not in known
    ]


def _retyped(columns: dict[str, str], listed: dict[str, str | None]) -> list[str]:
    return [
        f'"{name}" was {was} and is now {now}. Check the model, and then mend the YAML.'
        for name, now in columns.items()
        if (was := listed.get(name.lower()))
        and was.lower().replace(" ", "") != now.replace(" ", "")
    ]


def _gone(columns: dict[str, str], reader: Reader, what: str) -> list[str]:
    """A column without a data_type is one that the model adds."""
    present = {name.lower() for name in columns}
    return [
        f'"{name}" {what}. Check what reads it, and remove it from the YAML.'
        for name, declared in reader.columns.items()
        if declared and name.lower() not in present
    ]
