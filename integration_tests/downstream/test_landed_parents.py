"""A file_load as a parent: a corrected file, and rows that expire."""

from datetime import date, timedelta

import pytest

pytestmark = pytest.mark.only("duckdb", reason="the cases cover each engine")

TYPES = {"types": {"seq": "int", "id": "int", "amount": "int", "day": "date"}}


def test_a_merge_follows_corrected_files_and_expired_rows(project, landing):
    def load(days: int) -> str:
        rows = f"{{{{ dbt_ingest.new_files({str(landing.root / '*.csv')!r}, options={TYPES}) }}}}"
        meta = {"retain": {"column": "day", "for": f"{days} days"}}
        project.model("bronze", f"select * from {rows}", materialized="file_load", meta=meta)
        return project.run("run", "--select", "bronze", "silver")["bronze"].message

    def put(name: str, *rows: tuple[int, int, int]) -> None:
        lines = [f"{n},I,{n},{amount},{date.today() - timedelta(age)}\n" for n, amount, age in rows]
        landing.put(name, "seq,op,id,amount,day\n" + "".join(lines))

    meta = {"sequence_by": "seq", "operation": "op", "watermark": "loaded", "detect_deletes": True}
    select = "select seq, op, id, amount, _ingest_loaded_at as loaded from {{ ref('bronze') }}"
    project.model("silver", select, materialized="cdc_merge", unique_key="id", meta=meta)
    put("a.csv", (1, 3000, 1), (2, 45, 1), (3, 10, 100))
    put("b.csv", (4, 40, 40), (5, 50, 1))
    load(90)
    put("a.csv", (1, 30, 1), (3, 10, 100))
    load(90)
    assert project.rows("silver", "id, amount") == [(1, 30), (4, 40), (5, 50)]
    assert load(30) == "FILES +0 -0 from 0 files, 1 expired"
    assert project.rows("silver", "id, amount") == [(1, 30), (5, 50)]
