"""The pages on audits and on changed code, as they are printed."""

import pytest

pytestmark = [
    pytest.mark.only("duckdb", reason="the cases cover each engine"),
    pytest.mark.slow,
]


@pytest.mark.page("audits.md")
def test_audits(project, page):
    project.allow_audits()
    page.play()
    assert project.rows("orders", "id") == [(1,), (2,)]


@pytest.mark.page("changed_code.md")
def test_changed_code(project, page):
    page.play()
    assert project.rows("orders", "amount") == [(20,), (1000,)]
