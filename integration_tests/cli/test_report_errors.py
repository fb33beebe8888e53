"""What the page shows of an error. test_report.py has those that real engines give."""

import pytest

from dbt_ingest.reporting.errors import shown

OWN = "Compilation Error in model m (models/m.sql)\n  "
ENGINE = "Database Error in model m (models/m.sql)\n  "
RUNTIME = "Runtime Error in model m (models/m.sql)\n  "


@pytest.mark.parametrize(
    ("message", "text", "is_whole"),
    [
        (OWN + "m: 売上 ≥ 0 fails. [bad_rows]", "売上 ≥ 0 fails. [bad_rows]", True),
        (OWN + "m: a tie. [tied_events]\n  Values: id = x\n[y]", "a tie. [tied_events]", False),
        (OWN + "m: its columns are jane@example.com.", "Error", False),
        (ENGINE + "m: jane@example.com [code]", "Database Error", False),
        (ENGINE + "Jane Error: jane@example.com", "Database Error", False),
        (ENGINE + 'invalid input syntax for type integer: "jane"', "invalid input syntax", False),
        (ENGINE + 'column "jane" does not exist', "column does not exist", False),
        (RUNTIME + "Conversion Error: Could not convert 'jane'", "Conversion Error", False),
        (RUNTIME + "[CAST_INVALID_INPUT] The value 'jane'", "CAST_INVALID_INPUT", False),
        (ENGINE + "TrinoUserError(type=USER_ERROR, name=TYPE_MISMATCH, x", "TYPE_MISMATCH", False),
        (ENGINE + "100038 (22018): Numeric value 'jane'", "100038 (22018)", False),
    ],
)
def test_an_error_shows_its_names_or_its_kind_and_no_value(message, text, is_whole):
    error = shown("m", message)
    assert (error.text, error.is_whole) == (text, is_whole)
