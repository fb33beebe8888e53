"""Hands the manual's code blocks to tests, so that a page cannot drift from the product."""

import re
import shlex
from typing import NamedTuple

from harness import package
from harness.invocation import Invocation
from harness.project import Project
from harness.reader import DATA, Reader

PAGES = {path.name: path for path in sorted((package.ROOT / "docs").glob("*.md"))}
PAGES["README.md"] = package.ROOT / "README.md"

PARSED = "cli/test_page.py parses it, and the tests beside that one run the command"
# Blocks, by page, heading and language, that the test of their own page does not run.
SET_ASIDE = {
    ("README.md", "dbt_ingest", "yaml"): "test_install.py installs with it",
    ("tutorial.md", "Install", "sh"): "needs the network; test_distribution.py installs a wheel",
    ("ci.md", "A workflow", "yaml"): "needs GitHub, so it is only parsed",
    ("ci.md", "Hooks and clones", "sql"): "test_ci_runs.py uses it on PostgreSQL",
    ("cli.md", "The `dbt-ingest` command", "sh"): "test_distribution.py installs a wheel",
    ("runbook.md", "In chunks", "sh"): PARSED,
    ("compact.md", "Folders of Parquet files", "sh"): PARSED,
    ("readiness.md", "Schedulers", "sh"): PARSED,
    ("triggers.md", "Webhooks", "sh"): PARSED,
    ("triggers.md", "Credentials", "sh"): "test_webhooks.py runs it",
    ("triggers.md", "Credentials", "yaml"): "test_webhooks.py reads it",
    ("cli.md", "Scaffold", "sql"): "test_scaffold.py compares it with what is written",
    ("cli.md", "Scaffold", "sh"): "test_scaffold.py runs it",
    ("cli.md", "Keys", "yaml"): "test_scaffold.py declares a key so",
    ("monitoring.md", "The report", "sh"): "test_report.py runs it",
    ("file_load.md", "On a warehouse", "sql"): "test_landing_tables.py runs it on each engine",
    ("feeds.md", "Delta and DuckLake", "sql"): "test_table_feeds.py runs it on those engines",
    ("engines.md", "Reading PostgreSQL from DuckDB", "yaml"): "test_attached_postgres.py uses it",
    ("engines.md", "Reading PostgreSQL from DuckDB", "sql"): "test_attached_postgres.py sees it",
}

_PART = re.compile(
    r"(?m)^#+ (?P<title>.+)"
    r"|^(?P<indent> *)```(?P<language>\w*).*\n(?P<code>(?s:.*?))^(?P=indent)```"
    r"|(?P<table>(?:^\|.*\n)+)"
)


class Block(NamedTuple):
    page: str
    heading: str
    language: str
    code: str
    caption: str  # the paragraph above it, if that ends in a colon

    @property
    def only_calls_make(self) -> bool:
        """Such a block runs this very suite or the benchmarks, so only its targets are checked."""
        return all(line.startswith("make ") for line in self.code.splitlines())


def headings(text: str) -> list[str]:
    return [part["title"] for part in _PART.finditer(text) if part["title"]]


def parts(page: str) -> list[Block]:
    """The code blocks and the tables, whose language is `table`, in their order."""
    text, found, heading, end = PAGES[page].read_text(), [], "", 0
    for part in _PART.finditer(text):
        above = " ".join(text[end : part.start()].strip().rpartition("\n\n")[2].split())
        heading, end = part["title"] or heading, part.end()
        if not part["title"]:
            content = ("table", part["table"]) if part["table"] else part.group("language", "code")
            found.append(Block(page, heading, *content, above if above.endswith(":") else ""))
    return found


def blocks(page: str) -> list[Block]:
    return [each for each in parts(page) if each.language != "table"]


def data(page: str) -> list[Block]:
    """The tables that show what a relation holds."""
    return [each for each in parts(page) if each.language == "table" and DATA.search(each.caption)]


def due(page: str) -> list[Block]:
    """The blocks that a test of the page must take."""
    return [each for each in blocks(page) if each[:3] not in SET_ASIDE and not each.only_calls_make]


def set_aside(page: str, heading: str, language: str) -> str:
    assert (page, heading, language) in SET_ASIDE
    (code,) = [each.code for each in blocks(page) if each[1:3] == (heading, language)]
    return code


def commands(code: str) -> list[list[str]]:
    return [shlex.split(line, comments=True) for line in code.splitlines()]


class Page:
    """Hands out each heading's blocks in order. The `page` fixture fails if any are left."""

    def __init__(self, name: str, project: Project):
        self.name, self.project = name, project
        self.left, self._data = due(name), data(name)
        self.reader = Reader(project)

    def play(self, *headings: str) -> None:
        """Does what these sections, or all, tell a reader to do, and checks what they show."""
        # From now on the fixture holds the test to the page's data too.
        self.left, self._data = self.left + self._data, []
        steps = [each for each in parts(self.name) if each in self.left]
        assert set(headings) <= {step.heading for step in steps}
        for step in steps:
            if not headings or step.heading in headings:
                self.reader.follow(step.caption, step.language, step.code)
                self.left.remove(step)

    def take(self, heading: str, language: str | None = None) -> str:
        found = [it for it in self.left if it.heading == heading and it.language != "table"]
        found = [block for block in found if language in (None, block.language)]
        assert found, f"no block is left under {heading}"
        self.left.remove(found[0])
        return found[0].code

    def model(self, heading: str, name: str) -> None:
        self.project.model(name, self.take(heading))

    def run(self, heading: str, *, ok: bool = True) -> list[Invocation]:
        lines = commands(self.take(heading))
        assert all(line[0] == "dbt" for line in lines)
        return [self.project.run(*line[1:], ok=ok) for line in lines]

    def query(self, heading: str) -> list[tuple]:
        return self.project.sql(self.take(heading).replace("analytics.", f"{self.project.schema}."))
