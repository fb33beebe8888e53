"""Which tables and clocks a follower finds in its SQL. It is read and not run here."""

import pytest

pytestmark = pytest.mark.only("duckdb", reason="no engine is involved")

JUDGE = """
{% macro judge() %}
    {% set inputs = {'tables': [], 'views': []} %}
    {% for sql in var('selects') %}
        {% set words = dbt_ingest.bare_sql(sql | replace('REF', '__known')) %}
        {% set code = {'text': sql, 'words': words} %}
        {% set table = dbt_ingest.undeclared_input(inputs, code) %}
        {% do log('verdict ' ~ (dbt_ingest.clock_in(code, none) or table), info=true) %}
    {% endfor %}
{% endmacro %}
"""

FOUND = {
    "select * from REF as o, raw.rates": "raw.rates",
    'select * from (select a, b from REF) as o (a, b), "raw"."Rates" as r': "raw.rates",
    "select * from REF as o join REF as p on o.a = f(p.a, 1), raw.rates": "raw.rates",
    "select * from ((raw.rates join REF using (a, b)))": "raw.rates",
    "select * from REF, lateral (select * from only raw.rates) as r": "raw.rates",
    "select extract(year from (select max(day) from raw.rates)) from REF": "raw.rates",
    "with o as (select * from REF) select * from o left join rates using (a)": "rates",
    "from rates": "rates",
    "select * from REF, read_csv('rates.csv')": "files",
    "select * from REF, 'rates.csv'": "files",
    "select * from REF sample (10)": "sample",
    "select * from REF where day > getvariable('cutoff')": "getvariable",
    "select * from REF where day between 'yesterday' and day": "between 'yesterday'",
    "select main.current_date() from REF": "current_date",
}
NOTHING = [
    "select o.a, o.b from REF as o group by o.a, o.b order by o.a, o.b",
    "select * from REF as o join REF as p on o.a in (p.a, p.b) and [o.a, o.b] = p.c",
    "select substring(lower(o.a) from o.n), extract(epoch from (o.b - o.c)) from REF as o",
    "select * from REF as o join REF as p on o.a is not distinct from (p.a)",
    "select * from REF as o, unnest(o.items) as i (a), lateral (values (o.a), (o.b)) as v (b)",
    "select * from REF lateral view posexplode(items) i as place, item",
    "select * from REF window w as (partition by a, b), v as (partition by b)",
    'with recursive a (n) as (select 1), "b c" as materialized (select 2) select * from a, "b c"',
    "with sample as (select 1), today (day) as (select 2) select * from sample, today",
    "select * from REF as o where sample in (1, 2) and o.current_time > o.sysdate",
    "select a, b from REF union all select c, d from dual",
]


def test_only_what_changes_beside_the_parents_is_found(project):
    expected = FOUND | dict.fromkeys(NOTHING, "None")
    project.write("macros/judge.sql", JUDGE)
    project.configure({"vars": {"selects": list(expected)}})
    logs = project.run("run-operation", "judge").logs
    verdicts = [line.removeprefix("verdict ") for line in logs if line.startswith("verdict ")]
    assert dict(zip(expected, verdicts, strict=True)) == expected
