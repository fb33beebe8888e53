"""A sheet of a workbook as Parquet.

A column of a sheet has no type, but each cell has. So column N becomes `cN`, the cells as text in
one spelling for each type, and `tN`, whether the cell is something other than text.
"""

import io
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from dbt_ingest.plugin.errors import Unreadable

ROUNDED = "it has a number of over 15 digits, which a sheet rounds (store it as text)"


def convert(content: bytes, path: Path, sheet: str) -> int:
    """Writes the sheet of this name, or else the first that shows a cell. Returns its width."""
    rows = _read(content, sheet)
    errors: list[str | None] = [None] * len(rows)
    columns = {"place": pa.array(range(1, len(rows) + 1), pa.int64())}
    for index, cells in enumerate(zip(*rows, strict=True)):
        types = set(map(type, cells))
        columns[f"c{index}"] = _texts(cells, types)
        columns[f"t{index}"] = _typed(cells, types)
        for number in _rounded(cells) if float in types else ():
            errors[number] = ROUNDED
    columns["error"] = pa.array(errors, pa.string())
    pq.write_table(pa.table(columns), path, compression="none", use_dictionary=False)
    return len(rows[0]) if rows else 0


def _read(content: bytes, name: str) -> list[list[Any]]:
    try:
        sheet = _chosen_sheet(CalamineWorkbook.from_filelike(io.BytesIO(content)), name)
        return sheet.to_python(False, preserve_errors=True, empty_as_none=True) if sheet else []
    except PasswordError:
        raise Unreadable("is protected by a password.") from None
    except CalamineError:
        raise Unreadable("is cut short or damaged, or is no xlsx, xls or ods workbook.") from None


def _chosen_sheet(book: CalamineWorkbook, wanted: str) -> CalamineSheet | None:
    names = _sheet_names(book, wanted)
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    first = next((sheet for sheet in sheets if sheet.height), None)
    for later in sheets:
        if first and _is_rival(later, first):
            raise Unreadable(
                f'has its table in the sheet "{first.name}" or "{later.name}", '
                "and needs the option sheet to say which."
            )
    return first


def _is_rival(later: CalamineSheet, first: CalamineSheet) -> bool:
    """Whether the first sheet may be a note or a cover, or hold only a part of the table."""
    if min(later.width, later.height) <= 1:
        return False
    is_note = min(first.width, first.height) == 1
    return is_note or later.height > first.height or later.width == first.width


def _sheet_names(book: CalamineWorkbook, wanted: str) -> list[str]:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if not wanted:
        return [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    if wanted not in names:
        raise Unreadable(f'has no sheet "{wanted}" (the option sheet), only {", ".join(names)}.')
    return [wanted]


def _texts(cells: Sequence[Any], types: set[type]) -> pa.Array:
    if types <= {str, type(None)}:
        return pa.array([cell or None for cell in cells], pa.string())
    return pa.array([SPELLINGS[type(cell)](cell) for cell in cells], pa.string())


def _typed(cells: Sequence[Any], types: set[type]) -> pa.Array:
    if str not in types or types <= {str, type(None)}:
        return pa.repeat(str not in types, len(cells))
    return pa.array([type(cell) is not str for cell in cells], pa.bool_())


def _rounded(cells: Sequence[Any]) -> list[int]:
    """The rows with a whole number, such as an id, that has more digits than a float keeps."""
    return [
        number
        for number, cell in enumerate(cells)
        if type(cell) is float and 2**53 <= abs(cell) < 1e20 and float(f"{cell:.15g}") != cell
    ]


def _number(value: float) -> str:
    if value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    text = repr(value)
    # Arithmetic leaves noise in the last digits, as in 0.30000000000000004, which no sheet shows.
    if len(text) > 16 and len(shown := f"{value:.15g}") < len(text) - 3:
        text = shown
    return f"{Decimal(text):f}" if "e" in text else text


def _duration(value: timedelta) -> str:
    hours, rest = divmod(abs(value), timedelta(hours=1))
    sign = "-" if value < timedelta(0) else ""
    return f"{sign}{hours:02}{(datetime.min + rest).time().isoformat()[2:]}"


SPELLINGS: dict[type, Callable[[Any], str | None]] = {
    type(None): lambda _: None,
    str: lambda text: text or None,
    bool: lambda flag: str(flag).lower(),
    int: str,
    float: _number,
    date: date.isoformat,
    datetime: str,
    time: time.isoformat,
    timedelta: _duration,
    CellError: lambda error: error.value,
}
