"""The package's macros as Jinja's syntax trees, for the checks that Jinja does not make itself."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jinja2
from jinja2 import nodes

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])


@dataclass
class Macro:
    name: str
    file: Path
    tree: nodes.Macro
    comment: str

    @property
    def parameters(self) -> list[str]:
        return [argument.name for argument in self.tree.args]

    def place(self, node: nodes.Node) -> str:
        return f"{self.file.relative_to(ROOT)}:{node.lineno}"


@functools.cache
def all_macros() -> dict[str, Macro]:
    files = sorted([*ROOT.glob("macros/**/*.sql"), *ROOT.glob("tests/**/*.sql")])
    return {macro.name: macro for file in files for macro in _macros_of(file)}


def _macros_of(file: Path) -> Iterator[Macro]:
    text = re.sub(
        r"materialization (\w+), default", r"macro materialization_\1()", file.read_text()
    )
    text = re.sub(r"({%-? )test (\w+)", r"\1macro test_\2", text)
    text = re.sub(r"end(materialization|test)\b", "endmacro", text)
    for tree in ENVIRONMENT.parse(text, filename=str(file)).find_all(nodes.Macro):
        before = "\n".join(text.split("\n")[: tree.lineno - 1])
        comment = before[before.rfind("{#") :] if before.endswith("#}") else ""
        yield Macro(tree.name, file, tree, comment)


def package_macro(node: nodes.Node) -> str | None:
    """The name in `dbt_ingest.name`."""
    if isinstance(node, nodes.Getattr) and getattr(node.node, "name", None) == "dbt_ingest":
        return node.attr
    return None
