"""The SELECT of a model on Airbyte's rows."""

import textwrap
from dataclasses import dataclass

from dbt_ingest.scaffolding.tables import Column
from dbt_ingest.scaffolding.text import literal, unrendered

PLACEHOLDER = "__debezium_unavailable_value"
RECENCY = "_recency"
# As text, as a JSON string, and in an array.
_PLACEHOLDERS = f"""\
{{% set placeholders -%}}
    ('{PLACEHOLDER}', '"{PLACEHOLDER}"', '["{PLACEHOLDER}"]')
{{%- endset %}}

"""


@dataclass(frozen=True)
class Sync:
    source: str
    columns: list[Column]
    key: list[Column]
    extracted: Column
    generation: Column | None  # rises with each refresh
    position: list[Column]  # MySQL's file and position, or one number, or nothing
    deleted: Column | None
    may_be_unsent: list[Column]
    text_type: str


def order(sync: Sync) -> dict[str, str]:
    """The columns that order a key's changes, before the time of extraction, with their SQL."""
    found = {}
    if sync.generation:
        found["_generation"] = f"coalesce({_name(sync.generation)}, 0)"
    if len(sync.position) == 2:
        found["_log_file"] = f"coalesce({_name(sync.position[0])}, '')"
        found["_log_position"] = f"coalesce({_name(sync.position[1])}, 0)"
    elif sync.position:
        position = _name(sync.position[0])
        found["_position"] = textwrap.dedent(f"""\
            -- A snapshot's row has no position, and is newer than the changes that came before it.
            coalesce(nullif({position}, 0), max({position}) over (
                partition by {_names(sync.key)}
                order by {_name(sync.extracted)}, coalesce({position}, 0)
                rows unbounded preceding
            ), 0)""")
    return found


def changes(sync: Sync) -> str:
    """For a cdc_merge."""
    items = _with_order(sync)
    if listable := [column for column in sync.may_be_unsent if "," not in column.name]:
        cases = [
            f"case when {_is_unsent(sync, column)}\n    then {_listed(column)} else '' end"
            for column in listable
        ]
        joined = textwrap.indent("\n|| ".join(cases), "    ")
        items.append(f"nullif(substr(\n{joined},\n    2\n), '') as _unchanged")
    if sync.deleted:
        operation = f"case when {_name(sync.deleted)} is not null then 'delete' else 'update' end"
    else:
        operation = "'update'"
    return _preamble(sync) + _select([*items, f"{operation} as _operation"], sync.source)


def latest_rows(sync: Sync) -> str:
    """For a full_load."""
    newest_first = ", ".join(f"{name} desc" for name in [*order(sync), _name(sync.extracted)])
    by_key = f"partition by {_names(sync.key)}"
    items = ["*"]
    if sync.may_be_unsent:
        items = [_last_sent(sync, column, by_key, newest_first) for column in sync.columns]
    items.append(f"row_number() over ({by_key} order by {newest_first}) as {RECENCY}")
    steps = {
        "changes": _select(_with_order(sync), sync.source),
        "ranked": _select(items, "changes"),
    }
    named = ",\n\n".join(
        f"{it} as (\n{textwrap.indent(sql, '    ')}\n)" for it, sql in steps.items()
    )
    # Rows without a key are not versions of one another.
    lacks_key = " and ".join(f"{_name(column)} is null" for column in sync.key)
    is_kept = f"({RECENCY} = 1 or {lacks_key})"
    if sync.deleted:
        is_kept += f" and {_name(sync.deleted)} is null"
    return f"{_preamble(sync)}with {named}\n\nselect * from ranked\nwhere {is_kept}"


def _last_sent(sync: Sync, column: Column, by_key: str, newest_first: str) -> str:
    if column not in sync.may_be_unsent:
        return _name(column)
    is_unsent = _is_unsent(sync, column)
    return textwrap.dedent(f"""\
        first_value(case when {is_unsent}
            then null else {_name(column)} end) over (
            {by_key}
            order by case when {is_unsent}
                then 1 else 0 end, {newest_first}
        ) as {_name(column)}""")


def _is_unsent(sync: Sync, column: Column) -> str:
    """Some versions of Airbyte print the Java object that stands for the placeholder."""
    text, printed = _name(column), "java.lang.Object@%"
    if column.family != "text":
        text, printed = f"cast({text} as {sync.text_type})", f'"{printed}'
    return f"{text} in {{{{ placeholders }}}} or {text} like '{printed}'"


def _with_order(sync: Sync) -> list[str]:
    return ["*", *(f"{sql} as {name}" for name, sql in order(sync).items())]


def _preamble(sync: Sync) -> str:
    return _PLACEHOLDERS if sync.may_be_unsent else ""


def _select(items: list[str], source: str) -> str:
    listed = textwrap.indent(",\n".join(items), "    ")
    return f"select\n{listed}\nfrom {source}"


def _name(column: Column) -> str:
    return _as_it_is(column.quoted)


def _names(columns: list[Column]) -> str:
    return ", ".join(map(_name, columns))


def _listed(column: Column) -> str:
    """The column's name after a comma, as a literal of SQL."""
    return _as_it_is("',{}'".format(column.name.replace("'", "''")))


def _as_it_is(sql: str) -> str:
    """Neither Jinja nor an indent may change a name, which can hold a tag or a line break."""
    return unrendered(sql) if sql.isprintable() else f"{{{{ {literal(sql)} }}}}"
