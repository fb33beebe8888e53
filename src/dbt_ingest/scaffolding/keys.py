"""Which columns are a table's key. A wrong guess would merge rows, so a hunch is not enough."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dbt_ingest.errors import Mistake
from dbt_ingest.scaffolding.probes import Probes
from dbt_ingest.scaffolding.tables import Column, Table
from dbt_ingest.scaffolding.text import listed, snake

_FEED_WORDS = re.compile(r"(_(changes|cdc|feed|raw|stream|messages|topic))+$")
_ID_LIKE = re.compile(r"(^|_)(id|key|no|nr|num|number|code|uuid|sku)$")


class Key(NamedTuple):
    names: list[str]
    why: str

    @property
    def reason(self) -> str:
        return f"The key is {listed(self.names)}: {self.why}."


class Trial(NamedTuple):
    """How a key is tried. In a feed, a key repeats with each change, and not each row counts."""

    evidence: str
    where: str = "true"
    within: Sequence[Column] = ()
    rows: str = "count(*)"


_WHOLE_TABLE = Trial("the rows")


def declared(table: Table, columns: Iterable[str], part: str | None = None) -> Key | None:
    """From `meta.unique_key` of the source's table, which may map each table of a feed to one."""
    given = table.declared_key
    given = given.get(part) if isinstance(given, dict) else given
    if not given:
        return None
    spelt = {name.lower(): name for name in columns}
    names = [str(name).lower() for name in (given if isinstance(given, list) else [given])]
    if not set(names) <= set(spelt):
        raise Mistake(
            f"{table.label}: its meta.unique_key is {given!r}, and its columns are "
            f"{', '.join(spelt.values())}. Name one of them, or give a list."
        )
    return Key([spelt[name] for name in names], "the source's meta.unique_key says so")


def by_name(table: str, columns: Iterable[str]) -> list[str]:
    """`id`, or for `shop_orders` also `order_id`. Not `customer_id`, however unique it is today."""
    words = _FEED_WORDS.sub("", snake(table)).split("_")
    stems = []
    for start in range(len(words)):
        plural = "".join(words[start:])
        stems += [plural, plural[:-1], plural[:-2], f"{plural[:-3]}y"][
            : 4 if plural[-1:] == "s" else 1
        ]
    wanted = [
        "id",
        *(stem + end for end in ("id", "key", "uuid") for stem in stems if stem),
        "uuid",
    ]
    found = {snake(name).replace("_", ""): name for name in reversed(list(columns))}
    return list(dict.fromkeys(found[name] for name in wanted if name in found))


def is_id_like(name: str) -> bool:
    return bool(_ID_LIKE.search(snake(name)))


def of_table(
    table: Table, probes: Probes, *, of_feed: Sequence[str] = (), trial: Trial = _WHOLE_TABLE
) -> tuple[Key | None, list[str]]:
    """The key, and why others were refused. `of_feed` names the columns that a feed has added."""
    if key := declared(table, (column.name for column in table.columns)):
        return key, []
    usable = [it.name for it in table.columns if it.family not in ("other", "float")]
    named = by_name(table.name, usable)
    if names := _about_rows(table.all_of(table.primary_key), of_feed, named):
        return Key(names, "it is the table's primary key"), []

    stated = [
        Key(_about_rows(table.all_of(names), of_feed, named), "the source tests that it is unique")
        for names in table.tested_keys
    ]
    # Fivetran adds this where the source has no key, whatever its columns are called.
    stated += [Key([name], "Fivetran made it") for name in usable if name.lower() == "_fivetran_id"]
    guessed = [_widened(table, name, of_feed) for name in named]
    verdicts = [
        (key, probes.rows(_sql(table, table.all_of(key.names), trial)))
        for key in [*stated, *guessed]
        if key.names
    ]
    refusals: list[str] = []
    for key, answer in verdicts:
        rows, repeats, nulls = (int(count or 0) for count in (answer or [["", "", ""]])[0])
        if repeats or nulls:
            flaw = "repeats" if repeats else "has NULLs"
            refusals.append(f"{listed(key.names)} is no key: it {flaw}.")
        elif rows:
            return Key(key.names, f"{key.why}, and {trial.evidence} bear that out"), refusals
        elif key in stated:
            return key, refusals
        else:
            refusals.append(f"{listed(key.names)} may be the key, but no rows show that.")
    return None, list(dict.fromkeys(refusals))


def _about_rows(columns: list[Column], of_feed: Sequence[str], named: list[str]) -> list[str]:
    """What a constraint says of the source's rows. On a feed it may only number the events."""
    names = [column.name for column in columns]
    if of_feed and not set(names) & {*of_feed, *named}:
        return []
    return [name for name in names if name not in of_feed]


def _widened(table: Table, name: str, of_feed: Sequence[str]) -> Key:
    """A column that is declared unique only together with others is no key alone."""
    if not (constraints := [names for names in table.unique_keys if name in names]):
        return Key([name], "its name says so")
    names = [each for each in min(constraints, key=len) if each not in of_feed]
    return Key(names, "the table has a unique constraint on it")


def _sql(table: Table, key: list[Column], trial: Trial) -> str:
    is_null = " and ".join(f"{column.quoted} is null" for column in key)
    return f"""
        select count(case when n > 0 then 1 end) as total,
            count(case when n > 1 and unset = 0 then 1 end) as repeats,
            count(case when unset > 0 then 1 end) as missing
        from (
            select {trial.rows} as n, count(case when {is_null} then 1 end) as unset
            from {table.relation} where {trial.where}
            group by {", ".join(column.quoted for column in [*key, *trial.within])}
        ) as grouped"""
