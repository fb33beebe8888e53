"""The report's mask, on errors as the ledger keeps them. test_report.py meets real ones."""

import pytest

from dbt_ingest.reporting.masking import Mask

PROBLEM = "different events share a key and a sequence (1 tie). [tied_events]"
# Even a value that is a known word, or that goes on in the next line, must not show.
ERROR = f"orders: {PROBLEM}\nValues: id = key, note = share\nevents"
WORDS = "different events share a key and sequence such as tied_events values nothing was changed"


def masked(message):
    return Mask("orders", ["id", "note"], "", "", frozenset(WORDS.split())).error(message)


@pytest.mark.parametrize(
    "message",
    [
        ERROR,
        f"Compilation Error in model orders (models/orders.sql)\n  {ERROR}\n  > in macro fail (a)",
        "Error executing materialization macro 'dbt_ingest.materialization_cdc_merge_default' for "
        "model model.shop.orders: Failed to eval the compiled Jinja expression invalid operation: "
        f"Compilation Error for model.shop.orders from models/orders.sql: {ERROR}\n(in a.sql:1:11)",
    ],
    ids=["bare", "dbt 1", "dbt 2"],
)
def test_the_problem_stays_and_the_line_of_values_goes(message):
    assert masked(message) == PROBLEM


def test_values_in_the_sentence_go_too():
    """Version 0.2 put them there, and its errors are still in ledgers."""
    stored = "orders: events share a key (1 tie, such as id = sequence). Nothing was changed."
    assert masked(stored) == "events share a key …"
