"""The manual's page on erasure."""

import pytest


@pytest.mark.page("erasure.md")
def test_the_page(project, page):
    events = [
        (1, "ann@example.com", 1, "I"),
        (2, "bob@old.example", 2, "I"),
        (2, "bob@example.com", 3, "U"),
    ]
    project.create_source("customer_changes", "id int, email varchar, seq int, op varchar", events)
    page.model("Erasure", "customers")
    project.run()
    history = project.rows("customers", "id, email, _valid_from, _valid_to")
    assert [row[2:] for row in history] == [(1, None), (3, None), (2, 3)]

    _, erased = page.run("Erasure")
    assert page.take("Erasure") in erased.log
    assert project.rows("customers", "id") == [(1,)]
    email = project.database.shown("email")
    assert project.rows("ingest_loads", "mode, rows_deleted, message")[0] == (
        "erase",
        2,
        f"Erased by {email}. 2 rows of customers, 2 rows of customers__events.",
    )

    page.run("Lifting an erasure")
    assert project.rows("customers", "id, email, _valid_from, _valid_to") == history
