"""Follows an example of the manual as its reader would, from what the page itself shows.

| the page has | the reader |
| --- | --- |
| a block whose first line is a comment with a path | writes that file |
| "`path/name.csv` holds:" and a block | writes that file |
| an `sh` block, or `dbt ...` in a caption | runs it; a line that ends in `# fails` must fail |
| a block without a language | finds it in the last commands' output; `...` is any text |
| "`source.table` holds:" or "gains:" and a table | fills that source, or adds to it |
| "`model` holds:" and a table | compares those columns of the model, in any order of rows |
"""

import itertools
import os
import re
import shlex
import time
from datetime import datetime

from harness.project import Project

DATA = re.compile(r"`(?P<name>[\w./=-]+)`(?: \w+)? (?P<verb>holds|gains):$")
_FILE = re.compile(r"(?:--|#) ([\w/]+\.(?:sql|yml))\b")
_TYPES = {
    r"-?\d{1,9}": "int",
    r"-?\d+": "bigint",
    r"-?\d+(\.\d\d?)?": "decimal(12,2)",
    r"\d{4}-\d\d-\d\d": "date",
    r"\d{4}-\d\d-\d\d \d\d:\d\d": "timestamp",
    "true|false": "boolean",
    ".*": "varchar",
}

_SAVED_AT = itertools.count(int(time.time()) - 86400)


class Reader:
    def __init__(self, project: Project):
        self.project = project
        self.output = ""
        self._sources: dict[str, set[str]] = {}

    def follow(self, caption: str, language: str, code: str) -> None:
        if commands := re.findall(r"`(dbt [^`]+)`", caption):
            self.run("\n".join(commands))
        shown, file = DATA.search(caption), _FILE.match(code)
        if language == "table" and "." in shown["name"]:
            self.land(shown["name"], *cells(code), append=shown["verb"] == "gains")
        elif language == "table":
            self.compare(shown["name"], *cells(code))
        elif shown or file:
            self.write(shown["name"] if shown else file[1], code)
        elif language == "sh":
            self.run(code)
        else:
            assert not language, f"a reader would not know where this goes:\n{code}"
            pattern = ".*?".join(re.escape(_words(part)) for part in code.split("..."))
            assert re.search(pattern, _words(self.output)), f"{code}is not in\n{self.output}"

    def write(self, path: str, content: str) -> None:
        self.project.write(path, content)
        # A person takes a while to run dbt, and a file that is under a second old is read twice.
        saved_at = next(_SAVED_AT)
        os.utime(self.project.root / path, (saved_at, saved_at))

    def run(self, script: str) -> None:
        self.output = ""
        for line in script.splitlines():
            program, *arguments = shlex.split(line, comments=True)
            assert program == "dbt", line
            self.output += self.project.run(*arguments, ok=not line.endswith("# fails")).log

    def land(self, name: str, header: list[str], rows: list[list[str]], append=False) -> None:
        source, table = name.split(".")
        project = self.project
        if not append:
            types = map(_type_of, zip(*rows, strict=True))
            columns = ", ".join(f'"{a}" {b}' for a, b in zip(header, types, strict=True))
            project.sql(f"drop table if exists {project.source(table)}")
            project.sql(f"create table {project.source(table)} ({columns})")
        assert list(project.columns(project.source(table))) == header
        project.append(table, [[None if cell == "NULL" else cell for cell in row] for row in rows])
        self._sources.setdefault(source, set()).add(table)
        schema = project.database.source_schema
        declared = [
            {"name": each, "schema": schema, "tables": [{"name": it} for it in sorted(tables)]}
            for each, tables in self._sources.items()
        ]
        project.write("models/_sources.yml", {"sources": declared})

    def compare(self, name: str, header: list[str], rows: list[list[str]]) -> None:
        found = self.project.rows(name, ", ".join(f'"{column}"' for column in header))
        found = sorted([_text(value) for value in row] for row in found)
        assert found == sorted(rows), f"{name} holds {found}, and the page says {rows}"


def cells(table: str) -> tuple[list[str], list[list[str]]]:
    """The header and the rows of a Markdown table."""
    lines = [line.strip("|").split("|") for line in table.splitlines()]
    header, _, *rows = [[cell.strip().replace("`", "") for cell in line] for line in lines]
    return header, rows


def _type_of(column: tuple[str, ...]) -> str:
    values = [cell for cell in column if cell != "NULL"]
    return next(kind for form, kind in _TYPES.items() if all(re.fullmatch(form, v) for v in values))


def _text(value) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, datetime):
        return str(value.replace(tzinfo=None)).removesuffix(":00")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _words(text: str) -> str:
    """dbt indents and pads what it prints, and each version rules a table in its own way."""
    return " ".join(re.sub(r"[|\u2500-\u257f]|(?<= )-{3,}(?= )", " ", text).split())
