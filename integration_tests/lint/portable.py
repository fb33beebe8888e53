"""Finds Jinja that does not run the same on dbt 1 and dbt 2, and lines that are too long.

cd integration_tests && python -m lint.portable [file or folder ...]
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jinja2
from jinja2 import nodes

from lint import rules

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("macros", "models", "tests", "src")
# It may test the version, so each of its branches is free to use what only one dbt has.
VERSIONS_FILE = "macros/support/dbt_versions.sql"
LONGEST_LINE = 120

_JINJA = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
# The escapes that Python reads and dbt 2 keeps as they are, and `\/`, where it is the other way.
_UNSHARED_ESCAPE = re.compile(r"\\[0-7xUNav/\n]")


@dataclass(frozen=True, order=True)
class Finding:
    line: int
    construct: str
    replacement: str


def jinja_files(*paths: Path) -> list[Path]:
    found = [file for path in paths for file in ([path] if path.is_file() else path.rglob("*"))]
    return sorted(file for file in found if file.suffix in (".sql", ".jinja"))


def report(file: Path) -> list[str]:
    found = findings(file.read_text(), knows_version=file.resolve() == ROOT / VERSIONS_FILE)
    return [f"{file}:{each.line}: {each.construct}; {each.replacement}" for each in found]


def findings(source: str, *, knows_version: bool = False) -> list[Finding]:
    found = set(_long_lines(source))
    try:
        tree = _JINJA.parse(_as_plain_jinja(source))
    except jinja2.TemplateSyntaxError as error:
        return sorted({*found, Finding(error.lineno, "a syntax error", str(error.message))})
    if not knows_version:
        found.update(_escapes(source), _constructs(tree))
    return sorted(found)


def _as_plain_jinja(source: str) -> str:
    """Turns dbt's own tags into macros, and keeps every line where it is."""
    source = re.sub(r"({%-?\s*)materialization\s+(\w+)[^%\n]*?(-?%})", r"\1macro \2() \3", source)
    source = re.sub(r"({%-?\s*)test(\s)", r"\1macro\2", source)
    return re.sub(r"({%-?\s*)end(?:materialization|test)\b", r"\1endmacro", source)


def _long_lines(source: str) -> Iterator[Finding]:
    for number, line in enumerate(source.splitlines(), 1):
        if len(line) > LONGEST_LINE:
            yield Finding(number, f"a line of {len(line)} characters", f"keep to {LONGEST_LINE}")


def _escapes(source: str) -> Iterator[Finding]:
    """The tree holds a string's value, so how it was spelt is read from the tokens."""
    for line, kind, text in _JINJA.lex(source):
        if kind == "string" and (escape := _UNSHARED_ESCAPE.search(text.replace("\\\\", ""))):
            yield Finding(line, f"the escape {escape[0]}", r"write \uXXXX, or double the backslash")


def _constructs(parent: nodes.Node) -> Iterator[Finding]:
    for node in parent.iter_child_nodes():
        for construct, replacement in rules.broken_by(node, parent):
            yield Finding(node.lineno, construct, replacement)
        yield from _constructs(node)


def main(arguments: list[str]) -> int:
    paths = [Path(argument) for argument in arguments] or [ROOT / name for name in FOLDERS]
    if missing := [str(path) for path in paths if not path.exists()]:
        sys.exit(f"No such file or folder: {', '.join(missing)}")
    lines = [line for file in jinja_files(*paths) for line in report(file)]
    sys.stdout.writelines(f"{line}\n" for line in lines)
    return 1 if lines else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
