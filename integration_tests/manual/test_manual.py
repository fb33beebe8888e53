"""What can be checked in README.md and docs/ by reading them: coverage, links and names."""

import re

import pytest
import yaml

from harness import package, pages
from harness.reader import cells

pytestmark = pytest.mark.only("duckdb", reason="no engine is involved")

every_page = pytest.mark.parametrize("name", pages.PAGES)
TESTS = "".join(path.read_text() for path in package.ROOT.glob("integration_tests/*/test_*.py"))


@every_page
def test_every_block_is_run_or_set_aside_with_a_reason(name):
    """The `page` fixture then holds the marked test to each block."""
    if pages.due(name):
        assert f'@pytest.mark.page("{name}")' in TESTS, "write a test, or see pages.SET_ASIDE"


def test_what_is_set_aside_exists_once():
    assert all(pages.set_aside(*place) for place in pages.SET_ASIDE)


def test_the_workflow_parses_and_runs_the_rehearsal():
    steps = yaml.safe_load(pages.set_aside("ci.md", "A workflow", "yaml"))["jobs"]["build"]["steps"]
    (rehearsal,) = [block.code for block in pages.blocks("ci.md") if block.heading == "Rehearsal"]
    assert [step["run"] for step in steps[-2:]] == rehearsal.splitlines()[:2]


@every_page
def test_make_targets_exist(name):
    rules = [
        package.ROOT / "Makefile",
        *package.ROOT.glob("integration_tests/harness/engines/*.mk"),
    ]
    targets = re.findall(r"(?m)^([\w-]+):", "".join(path.read_text() for path in rules))
    called = re.findall(r"`make ([a-z][\w-]*)", pages.PAGES[name].read_text())
    for block in pages.blocks(name):
        if block.only_calls_make:
            words = [word for line in pages.commands(block.code) for word in line[1:]]
            called += [word for word in words if "=" not in word]
    assert set(called) <= set(targets)


@every_page
def test_relative_links_resolve(name):
    path = pages.PAGES[name]
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)", path.read_text()):
        file, _, anchor = link.partition("#")
        target = path.parent / file if file else path
        assert target.exists(), link
        assert not anchor or anchor in map(anchor_of, pages.headings(target.read_text())), link


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def test_every_page_is_linked_to():
    text = "".join(path.read_text() for path in pages.PAGES.values())
    assert set(pages.PAGES) - {"README.md"} <= set(re.findall(r"[(/](\w+\.md)[#)]", text))


@pytest.fixture(scope="module")
def catalog(new_project):
    show = "{% macro show() %}{{ log(tojson(dbt_ingest.setting_catalog()), true) }}{% endmacro %}"
    with new_project() as project:
        project.write("macros/show.sql", show)
        logs = project.run("run-operation", "show").logs
    (printed,) = [log for log in logs if "watermark" in log]
    return yaml.safe_load(printed)


def test_the_reference_lists_each_setting_where_the_catalog_has_it(catalog):
    own, _, shared = pages.PAGES["settings.md"].read_text().partition("| shared by all")
    everywhere = set(re.findall(r"`(\w+)`", shared.partition("\n\n")[0]))
    everywhere.remove("on_schema_change")  # dbt's own key
    rows = dict(re.findall(r"(?m)^\| \[`(\w+)`\]\S+ \|(.*)", own))
    assert set(rows) == set(catalog["expect"]["for"])
    for materialization, row in rows.items():
        read = {name for name, rule in catalog.items() if materialization in rule["for"]}
        assert everywhere | set(re.findall(r"`(\w+)`", row)) - {"new_files"} == read


@every_page
def test_a_setting_has_the_default_that_its_page_gives(catalog, name):
    tables = [cells(part.code) for part in pages.parts(name) if part.language == "table"]
    for header, rows in tables:
        for setting, shown, *_ in rows if header[1:2] == ["default"] else []:
            default = catalog.get(setting.strip("[").partition("]")[0], {}).get("default")
            # Each page has its own word, such as "forever", for a setting that is unset.
            if default not in (None, [], {}) and header[0] != "argument":
                assert default in (yaml.safe_load(shown), [shown]), setting
