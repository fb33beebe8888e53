"""sqlfluff on the three forms that the package's SQL takes. `make lint` runs this."""

import re

import pytest
from sqlfluff.core import FluffConfig, Linter

from harness import package, sample

# Generated SQL has no layout to speak of, but these rules find real mistakes in it.
EXECUTED_RULES = [
    "aliasing.unique.column",
    "aliasing.unique.table",
    "ambiguous.distinct",
    "ambiguous.join_condition",
    "ambiguous.union",
    "convention.is_null",
    "references.from",
    "structure.unused_cte",
]


def violations(sql: str, **overrides) -> list[str]:
    config = FluffConfig.from_path(str(package.ROOT), overrides=overrides)
    found = Linter(config=config).lint_string(sql).get_violations()
    return [f"line {each.line_no}: {each.rule_code()} {each.desc()}" for each in found]


def files(*folders: str) -> list:
    paths = sorted(path for name in folders for path in (package.ROOT / name).rglob("*.sql"))
    return [pytest.param(path, id=str(path.relative_to(package.ROOT))) for path in paths]


@pytest.mark.parametrize("path", files("models", "integration_tests/models"))
def test_model(path):
    # sqlfluff cannot call the package's macros; what they return is linted as executed SQL.
    sql = re.sub(r"\{\{ dbt_ingest\.\w+_sql\(\) \}\}", "select 1", path.read_text())
    assert violations(sql, ignore="templating") == []


@pytest.mark.parametrize("path", files("macros", "tests", "integration_tests/tests"))
def test_jinja_tags(path):
    """sqlfluff sees nothing inside a macro, so it is shown each tag's delimiters on their own."""
    tags = re.findall(r"\{#.*?#\}|(\{\{.*?\}\}|\{%.*?%\})", path.read_text(), flags=re.DOTALL)
    outlines = {_outline(tag): tag for tag in tags if tag}
    assert [tag for outline, tag in outlines.items() if violations(outline, rules="JJ01")] == []


def _outline(tag: str) -> str:
    opening, closing = re.match(r"..[-+]?\s*", tag)[0], re.search(r"\s*[-+]?..$", tag)[0]
    return f"select 1{opening}{'set x = 1' if '%' in opening else '1'}{closing}\n"


def test_executed_sql(project):
    sample.copy_into(project)
    project.run("seed")
    statements = project.run().statements + project.run().statements
    # Statements that differ in their literals alone are linted once.
    shapes = {re.sub(r"'[^']*'|\d+", "", statement): statement for statement in statements}
    assert any("customers" in statement for statement in shapes)
    options = {"templater": "raw", "rules": ",".join(EXECUTED_RULES)}
    report = [
        "\n".join([statement, *found])
        for statement in shapes.values()
        if (found := violations(_within_sqlfluffs_grammar(statement), **options))
    ]
    assert not report, "\n\n".join(report)


def _within_sqlfluffs_grammar(sql: str) -> str:
    """It cannot parse DESCRIBE as a subquery, nor `is distinct from` in a CASE's nested CASE."""
    sql = re.sub(r"\(describe (select \* from )?", "(select * from ", sql)
    return re.sub(r"\bis (not )?distinct from\b(?! null)", "=", sql)


def test_every_dispatch_has_a_default():
    """dbt resolves dispatch while it parses, so one without would break every other adapter."""
    macros = "".join(path.read_text() for path in (package.ROOT / "macros").rglob("*.sql"))
    dispatched = set(re.findall(r"adapter\.dispatch\('(ingest_\w+)'", macros))
    assert dispatched - set(re.findall(r"macro default__(\w+)", macros)) == set()
