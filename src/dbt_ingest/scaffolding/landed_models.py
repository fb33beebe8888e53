"""The text of the two models for a table that `capture` has landed."""

from dbt_ingest.capturing.column_types import quoted
from dbt_ingest.capturing.state import WRITE_ANEW, Table
from dbt_ingest.scaffolding.text import comment, literal, unrendered

_BRONZE = """\
{{# Each change to {label}, as `dbt-ingest capture` landed it. #}}
{{{{ config(materialized='file_load') }}}}

select * from {{{{ dbt_ingest.new_files(
    {glob},
    options={{'hive_partitioning': false, 'lost_files': 'keep'{types}}}
) }}}}
"""
_CHANGES = """\
select *{casts}
    from {{{{ ref('{bronze}') }}}}
    where case
        when _version <= {version} then _version >= {first_version}
        else error(
            'The source table has a new key, or a column of a new type. '
            || '{advice}'
        )
    end"""
_CAST = """
        -- It has had other types, so it is read as text, and older values may not fit.
        case
            when _version < {version} then try_cast({text} as {kind})
            else cast({text} as {kind})
        end as {name}"""
_KEYED = """\
{{# The rows of {label}. For their history, add 'scd_type': 2 to meta. #}}
{{{{ config(
    materialized='cdc_merge',
    unique_key={key},
    meta={{
        'watermark': '_ingest_loaded_at',
        'exclude_columns': ['_operation', '_sequence', '_ingest_loaded_at'],
        'detect_deletes': false
    }}
) }}}}

with changes as (
    {changes}
)

select
    * exclude (_committed_at, _moved, _version, _ingest_file),
    -- After a change of key, the large values that the log leaves out are those of the old key.
    case when _moved and _unchanged is not null then {{{{ dbt_ingest.deleted_key_sql() }}}} end
        as _previous_key
from changes
"""
_KEYLESS = """\
{{#
    The rows of {label}.
    It has no key, so a row is there as often as it was inserted and not deleted.
#}}
{{{{ config(materialized='full_load', meta={{'allow_empty': true}}) }}}}

with changes as (
    {changes}
),

counted as (
    select
        * exclude (
            _operation, _sequence, _committed_at, _unchanged, _moved, _version,
            _ingest_file, _ingest_loaded_at
        ),
        count_if(_operation = 'insert') - count_if(_operation = 'delete') as _ingest_copies
    from changes
    where _sequence >= (select max(_sequence) from changes where _operation = 'truncate')
    group by all
)

select counted.* exclude (_ingest_copies)
from counted
cross join range(cast(counted._ingest_copies as bigint))
"""


def bronze_sql(table: Table, glob: str) -> str:
    as_text = dict.fromkeys(table.read_as_text, "text")
    types = f", 'types': {literal(as_text)}" if as_text else ""
    return _BRONZE.format(label=comment(table.definition.label), glob=literal(glob), types=types)


def silver_sql(table: Table, bronze: str) -> str:
    casts = ",".join(_cast(name, kind, table.version) for name, kind in table.read_as_text.items())
    changes = _CHANGES.format(
        casts=f" replace ({casts}\n    )" if casts else "",
        bronze=bronze,
        version=table.version,
        first_version=table.first_version_of_key,
        advice=WRITE_ANEW.replace(", and ", ", '\n            || 'and "),
    )
    return (_KEYED if table.key else _KEYLESS).format(
        label=comment(table.definition.label),
        key=literal([table.landed_name(column) for column in table.key]),
        changes=changes,
    )


def _cast(column: str, kind: str, version: int) -> str:
    name = unrendered(quoted(column))
    # file_load gives each time's text an offset, an infinite one's too.
    text = f"replace({name}, 'infinity+00:00', 'infinity')" if kind == "timestamptz" else name
    return _CAST.format(name=name, text=text, kind=kind, version=version)
