"""Which hooks make a follower rebuild. They are read and not run here, so any dialect will do."""

import pytest

pytestmark = pytest.mark.only("duckdb", reason="no engine is involved")

MACROS = """
{% macro grant_to(role) %}grant select on {{ this }} to {{ role }}{% endmacro %}
{% macro grant_all(roles) %}
    {# Not an update of {{ this }}. #}
    {% for role in roles %}
        {% set sql %}grant select on {{ this }} to {{ role | lower }}{% endset %}
        {% do run_query(sql) %}
    {% endfor %}
{% endmacro %}
{% macro publish() %}{{ grant_to('bi') }}; {{ dbt_ingest.mark_ready() }}{% endmacro %}
{% macro zero(relation) %}update {{ relation }} set amount = 0{% endmacro %}
{% macro tidy() %}analyze {{ this }}; {{ test_project.zero(this) }}{% endmacro %}
{% macro quietly() %}{% do adapter.execute('update m set amount = 0') %}{% endmacro %}
{% macro returned() %}{% do return('update ' ~ this ~ ' set amount = 0') %}{% endmacro %}
{% macro either() %}{% if var('x') %}analyze m{% else %}update m set amount = 0{% endif %}
{% endmacro %}

{% macro judge() %}
    {% set node = graph.nodes['model.test_project.m'] %}
    {% for hook in var('hooks') %}
        {% set hooked = dict(node, config={'post-hook': [{'sql': hook | replace('<', '{')}]}) %}
        {% do graph.nodes.update(other=dict(hooked, name='other')) %}
        {% set own = dbt_ingest.own_hooks_may_write(hooked) %}
        {% set writer = dbt_ingest.writer_of(node, dbt_ingest.project_hooks()) %}
        {% do log('verdict ' ~ own ~ ' ' ~ writer, info=true) %}
    {% endfor %}
{% endmacro %}
"""

HARMLESS = [
    "grant select, update on {{ this }} to bi",
    "ANALYZE {{ this }}; vacuum {{ this }};",
    "{{ dbt_ingest.mark_ready() }}",
    "{{ dbt_ingest.compact(ledger_retention='1 day') }}",
    "{{ grant_to('bi') }}",
    "{{ grant_all(['a', 'b']) }}",
    "{{ publish() }}",
    "{% if target.name == 'prod' %}comment on table {{ this }} is 'a; update m'{% endif %}",
    'create index if not exists "{{ this.name }}_id" on {{ this }} (id) -- no update m',
    "alter table {{ this }} owner to etl",
    "alter table {{ this }} set (fillfactor = 90)",
    "set work_mem = '1GB'",
    "checkpoint",
    "create schema if not exists audit",
    "alter policy own on {{ this }} using (id = 1)",
    "alter table {{ this }} modify column email set masking policy hide",
    "alter table {{ this }} add row access policy own on (id)",
    "copy (select * from {{ this }}) to 'm.csv'",
    "select count(*) from {{ ref('m') }}",
    "insert into audit.runs (name, n) select '{{ this.name }}', count(*) from {{ ref('m') }}",
]
# On the model itself these may write it. On another model they write that one, or name none.
WRITE_THEIR_OWN_MODEL = [
    "update {{this}} set amount = 0",
    "analyze {{ this }}; delete from only {{ this.schema }}.{{ this.identifier }}",
    "insert or replace into {{ this }} values (1)",
    "insert into {{ this }} values (1) on conflict (id) do update set amount = 0",
    "alter table {{ this }} alter amount type int using amount * 2",
    "delete from {{ this }} where id not in (select id from {{ ref('m') }})",
    "update reporting.a_view set amount = 0",
    "call fix()",
    "select fix()",
    "insert into audit.runs select fix()",
    "{{ var('sql') }}",
    "{{ tidy() }}",
    "{{ returned() }}",
    "{{ no_such_package.fix() }}",
]
WRITE_M = [
    "update {{ ref('m') }} set amount = 0",
    'UPDATE "db"."analytics"."M" SET amount = 0',
    "merge into `my-project`.analytics.m as t using s on true when matched then delete",
    "update analytics.m__v3 set amount = (select 0 from m)",
    "with gone as (delete from m returning *) insert into m select * from gone",
    "truncate other, m",
    r"comment on table m is 'it\'s'; update m set v = 'x'",
    "do $$ begin update m set amount = 0; end $$",
    "call fix('{{ ref(\"m\") }}')",
    "{{ zero(ref('m')) }}",
    "{{ quietly() }}",
    "{{ either() }}",
]


def test_only_a_hook_that_is_known_to_keep_rows_passes_for_harmless(project):
    expected = (
        dict.fromkeys(HARMLESS, "False None")
        | dict.fromkeys(WRITE_THEIR_OWN_MODEL, "True None")
        | dict.fromkeys(WRITE_M, "True other")
    )
    project.model("m", "select 1 as id")
    project.write("macros/hooks.sql", MACROS)
    project.configure({"vars": {"hooks": [hook.replace("{", "<") for hook in expected]}})
    logs = project.run("run-operation", "judge").logs
    verdicts = [line.removeprefix("verdict ") for line in logs if line.startswith("verdict ")]
    assert dict(zip(expected, verdicts, strict=True)) == expected
