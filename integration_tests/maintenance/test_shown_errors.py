"""What the report may show of a real engine's error, and of a quarantine's reasons."""

import pytest

from dbt_ingest.reporting.errors import shown

KINDS = {
    "duckdb": "Conversion Error",
    "postgres": "invalid input syntax",
    "spark": "USER_RAISED_EXCEPTION",
}
pytestmark = [pytest.mark.only(*KINDS), pytest.mark.quick_on("postgres", "dbt2")]


def test_errors_and_causes_keep_their_names_and_lose_their_values(project):
    project.create_source("src", "id int, v varchar, n int", [(1, "jane@example.com", 1)])
    rules = {"n: 売上 ≥ 2": "n >= 2", 'v is "known"': "v = 'known'"}
    # Under dbt, Spark's cast gives NULL for such a value.
    bad = "cast(raise_error(v) as int)" if project.target == "spark" else "cast(v as int)"
    models = {
        "miscast": (f"select {bad} as v, n from {{src}}", {"watermark": "n"}),
        "misnamed": ("select * from {src}", {"watermark": "更新日"}),
        "ruled": ("select * from {src}", {"watermark": "n", "expect": rules}),
    }
    for name, (select, meta) in models.items():
        project.model(name, select, materialized="incremental_load", meta=meta)
    project.run("run", "--select", *models, ok=False)

    ledger = project.relation("_ingest_ledger")
    messages = dict(project.sql(f"select dataset, message from {ledger} where status = 'failed'"))
    assert "jane" in messages["miscast"]
    assert shown("miscast", messages["miscast"]).text == KINDS[project.target]
    assert shown("misnamed", messages["misnamed"]).text == (
        'watermark names "更新日", which the model does not select. '
        "Its columns are id, v, n. [unknown_column]"
    )
    assert project.rows("ruled__quarantine", "_ingest_cause") == [(", ".join(rules),)]
