"""The table that full extracts imply. It keeps every extract whole, which the package does not."""

from itertools import pairwise

REJECTED = "rejected"


def deliver(known: dict[int, dict], source: dict[int, dict]) -> bool:
    """One load, or False if it must stop. Both map an extract to its keys' values or REJECTED."""
    real = {day: rows for day, rows in source.items() if day in known or accepted(rows)}
    newest = max(known | real, default=None)
    before, rows = accepted(known.get(newest, {})), real.get(newest)
    if rows and before.keys() - rows.keys():
        return False
    for day, rows in real.items():
        before = known.get(day, {})
        taken = {key: before.get(key, row) if row == REJECTED else row for key, row in rows.items()}
        known[day] = taken if day == newest else before | taken
    return True


def accepted(rows: dict) -> dict:
    return {key: row for key, row in rows.items() if row != REJECTED}


def history(known: dict[int, dict], tracked: int) -> list[tuple]:
    """(key, *values, changed, valid_from, valid_to), of which the first `tracked` values count."""
    rows = []
    for key in {key for extract in known.values() for key in extract}:
        current = None
        for day in sorted(known):
            values = known[day].get(key)
            if values == REJECTED:
                continue
            if current and (values is None or values[:tracked] != current["values"][:tracked]):
                current["to"], current = day, None
            if values and not current:
                current = {"key": key, "values": None, "from": day, "to": None}
                rows.append(current)
            if values and values != current["values"]:
                current.update(values=values, changed=day)
    return [(it["key"], *it["values"], it["changed"], it["from"], it["to"]) for it in rows]


def changes(known: dict[int, dict]) -> int:
    """How often an extract says something else of a key than the one before it."""
    extracts = [{}, *(known[day] for day in sorted(known))]
    pairs = pairwise(extracts)
    return sum(old.get(key) != new.get(key) for old, new in pairs for key in old | new)
