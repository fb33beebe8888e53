"""The type in which each of PostgreSQL's types lands, and DuckDB's SQL from its text to that."""

import re

TEXT = "varchar"
_NUMERIC = 1700
_MOST_DIGITS = 38
# Parquet would lose a timetz's offset and an interval's microseconds, so those stay text.
_BY_OID = {
    16: "boolean",
    17: "blob",
    20: "bigint",
    21: "smallint",
    23: "integer",
    700: "float",
    701: "double",
    1082: "date",
    1083: "time",
    1114: "timestamp",
    1184: "timestamptz",
    2950: "uuid",
}
_INTEGER_DIGITS = {"smallint": 5, "integer": 10, "bigint": 19}
_FAMILIES = [{"smallint", "integer", "float", "double"}, {"date", "timestamp"}, {"uuid", TEXT}]
# An array of one dimension that starts at 1 has one opening brace, and no bounds before it.
_FLAT_ARRAY = r"^\{([^{]|$)"
_ELEMENT = r'(?s)"(?:[^"\\]|\\.)*"|[^,{}]+'


def base_type(oid: int, modifier: int) -> str:
    if oid != _NUMERIC:
        return _BY_OID.get(oid, TEXT)
    # No modifier gives a negative precision, and a negative scale reads as a large one.
    precision, scale = (modifier - 4) >> 16, (modifier - 4) & 0xFFFF
    return f"decimal({precision},{scale})" if scale <= precision <= _MOST_DIGITS else TEXT


def widen_to_one(landed_types: set[str]) -> bool:
    """Whether file_load finds a type that holds the values of them all."""
    if all(each.endswith("[]") for each in landed_types):
        return widen_to_one({each.removesuffix("[]") for each in landed_types})
    if len(landed_types) == 1 or any(landed_types <= family for family in _FAMILIES):
        return True
    digits, scales = [], [0]
    for each in landed_types:
        if decimal := re.fullmatch(r"decimal\((\d+),(\d+)\)", each):
            digits.append(int(decimal[1]) - int(decimal[2]))
            scales.append(int(decimal[2]))
        elif each in _INTEGER_DIGITS:
            digits.append(_INTEGER_DIGITS[each])
        else:
            return False
    return max(digits) + max(scales) <= _MOST_DIGITS


def typed_sql(text: str, landed_type: str) -> str:
    """Fails on a value that the type cannot hold."""
    if landed_type == TEXT:
        return text
    if landed_type.endswith("[]"):
        return _list_sql(text, landed_type.removesuffix("[]"))
    if landed_type == "blob":
        return f"unhex({text}[3:])"
    if landed_type in ("date", "timestamp", "timestamptz"):
        before_christ = rf"regexp_replace({text}, '^(\S+)(.*) BC$', '\1 (BC)\2')"
        text = f"case when ends_with({text}, 'BC') then {before_christ} else {text} end"
    return f"cast({text} as {landed_type})"


def _list_sql(text: str, element_type: str) -> str:
    element = r"""case
        when starts_with(item, '"') then regexp_replace(item[2:-2], '(?s)\\(.)', '\1', 'g')
        when item <> 'NULL' then item
    end"""
    return f"""case
        when not regexp_matches({text}, '{_FLAT_ARRAY}') then error('no flat array')
        else list_transform(
            list_transform(regexp_extract_all({text}, '{_ELEMENT}'), lambda item: {element}),
            lambda element: {typed_sql("element", element_type)}
        )
    end"""


def quoted(name: str) -> str:
    """For DuckDB and PostgreSQL alike."""
    return '"' + name.replace('"', '""') + '"'
