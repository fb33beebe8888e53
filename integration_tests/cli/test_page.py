"""The manual's `dbt-ingest` lines. The command's own parser reads each; other tests run them."""

import re

import pytest
import typer.main

from cli.process import dbt_of
from dbt_ingest.cli import app
from dbt_ingest.listening import kafka_settings
from dbt_ingest.listening.routing import Routing
from dbt_ingest.serving.config import read_triggers
from harness import pages
from harness.reader import Reader

COMMANDS = typer.main.get_command(app).commands


def parse(line: list[str]) -> dict:
    _, name, *arguments = [word for word in line if word != "&"]
    return COMMANDS[name].make_context(name, arguments).params


def test_every_command_line_parses():
    shown = [block for page in pages.PAGES for block in pages.blocks(page)]
    lines = [line for block in shown if block.language == "sh" for line in block.code.splitlines()]
    calls = pages.commands("\n".join(line for line in lines if line.startswith("dbt-ingest ")))
    parsed = {call[1]: parse(call) for call in calls}
    assert set(parsed) >= set(COMMANDS) - {"status"}
    assert parsed["wait"]["timeout"] == 7200
    assert parsed["compact-files"]["target_size"] == 256_000_000

    # test_serve.py sends such requests.
    *_, request = pages.commands(pages.set_aside("triggers.md", "Webhooks", "sh"))
    assert request[-1] == "{host}:{port}/triggers/orders".format(**parsed["serve"])


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_names_every_option(name):
    """On the page to which cli.md sends the reader for that command."""
    shared = pages.PAGES["cli.md"].read_text()
    own = pages.PAGES[re.search(rf"\| .*\[`{name}`\]\((\w+\.md)", shared)[1]].read_text()
    options = {flag for each in COMMANDS[name].params for flag in each.opts if flag[:2] == "--"}
    assert options <= set(re.findall(r"--[\w-]+", shared.partition("## What all")[2] + own))


class WatchingReader(Reader):
    """Leaves the page's command running, and waits for its next load before each table."""

    def __init__(self, project, start):
        super().__init__(project)
        self.start, self.loads = start, 0

    def run(self, script):
        [(_, *arguments)] = pages.commands(script)
        self.project.database.disconnect()
        self.watch = self.start(*arguments, cwd=self.project.root, **dbt_of(self.project))

    def compare(self, name, header, rows):
        self.loads += 1
        self.watch.logs("succeeded", times=self.loads)
        super().compare(name, header, rows)
        self.project.database.disconnect()


@pytest.mark.page("triggers.md")
@pytest.mark.weekly
def test_the_page_on_triggers(page, start, tmp_path, monkeypatch):
    page.reader = WatchingReader(page.project, start)
    page.play("Files")

    (tmp_path / "triggers.yml").write_text(page.take("Triggers and events"))
    routing = Routing(read_triggers(tmp_path / "triggers.yml"))
    assert routing.of_topic("shop.public.orders") == ["shop"]
    assert list(routing.of_queue(routing.queues[0], ["lake/exports/day=1/a.csv"])) == ["exports"]

    monkeypatch.setenv("KAFKA_PASSWORD", "a=$b")
    (tmp_path / "client").write_text("bootstrap.servers=kafka\nsasl.password=${KAFKA_PASSWORD}")
    assert kafka_settings.settings(tmp_path / "client", None, None)["sasl.password"] == "a=$b"

    # queues/test_all_the_way.py runs the command and both models.
    [line] = pages.commands(page.take("From Debezium to a table", "sh"))
    assert str(parse(line)["land"]) == "landing"
    assert all("config(" in page.take("From Debezium to a table", "sql") for _ in range(2))
