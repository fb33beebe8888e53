"""Writes .xlsx files as a spreadsheet stores them: dates are numbers with a style."""

import io
import zipfile
from datetime import date, datetime, timedelta
from decimal import Decimal
from xml.sax.saxutils import escape

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_STYLES = {date: 1, datetime: 2}


def _cell(place: str, value: object) -> str:
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    style = _STYLES.get(type(value), 0)
    if isinstance(value, date):
        since = datetime.fromisoformat(value.isoformat()) - datetime(1899, 12, 30)
        value = since / timedelta(days=1)
    assert isinstance(value, int | float | Decimal)
    return f'<c r="{place}" s="{style}"><v>{value:.17g}</v></c>'


def _sheet(rows: list[list[object]]) -> str:
    body = ""
    for number, row in enumerate(rows, 1):
        cells = [_cell(f"{chr(65 + i)}{number}", v) for i, v in enumerate(row) if v is not None]
        body += f'<row r="{number}">{"".join(cells)}</row>' if cells else ""
    return f"<worksheet {_MAIN}><sheetData>{body}</sheetData></worksheet>"


def workbook(**sheets: list[list[object]]) -> bytes:
    types = f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    names = links = ""
    parts = {}
    for number, (name, rows) in enumerate(sheets.items(), 1):
        path = f"worksheets/sheet{number}.xml"
        parts[f"xl/{path}"] = _sheet(rows)
        types += f'<Override PartName="/xl/{path}" ContentType="{_TYPE}.worksheet+xml"/>'
        names += f'<sheet name="{name}" sheetId="{number}" r:id="rId{number}"/>'
        links += f'<Relationship Id="rId{number}" Type="{_LINKS}/worksheet" Target="{path}"/>'
    styles = "".join(f'<xf numFmtId="{number}"/>' for number in (0, 14, 22))
    book = f'<Relationship Id="rId1" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/>'
    parts |= {
        "_rels/.rels": f"<Relationships>{book}</Relationships>",
        "[Content_Types].xml": f"<Types>{types}</Types>",
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}"><sheets>{names}</sheets>'
        "</workbook>",
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/styles.xml": f"<styleSheet {_MAIN}><cellXfs>{styles}</cellXfs></styleSheet>",
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, text in parts.items():
            archive.writestr(path, text)
    return content.getvalue()
