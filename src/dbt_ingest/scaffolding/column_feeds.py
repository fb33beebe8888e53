"""Feeds that a tool lands as ordinary columns: DMS, Fivetran and Airbyte."""

from dbt_ingest.scaffolding import keys, times
from dbt_ingest.scaffolding.airbyte import guess_airbyte
from dbt_ingest.scaffolding.guess import Guess
from dbt_ingest.scaffolding.probes import Probes
from dbt_ingest.scaffolding.tables import Column, Table
from dbt_ingest.scaffolding.text import literal

_DMS_HEADERS = ("op", "ar_h_operation", "ar_h_change_seq")


def guess_column_feed(table: Table, probes: Probes, text_type: str) -> Guess | None:
    if sequence := table.column("AR_H_CHANGE_SEQ"):
        return _dms(table, probes, sequence)
    if synced := table.column("_fivetran_synced"):
        return _fivetran(table, probes, synced)
    if extracted := table.column("_airbyte_extracted_at", "_airbyte_emitted_at"):
        return guess_airbyte(table, probes, extracted, text_type)
    return None


def is_dms_header(table: Table, name: str) -> bool:
    """Whether `dms_changes` may take the column for itself. BI_x is the old value of x."""
    is_before_image = name.lower().startswith("bi_") and bool(table.column(name[3:]))
    return name.lower() in _DMS_HEADERS or is_before_image


def _merged(
    table: Table, feed: str, sign: Column, found: tuple[keys.Key | None, list[str]]
) -> Guess:
    guess, (key, refusals) = Guess(table), found
    if not key:
        guess.without_key(feed).reasons.extend(refusals)
        return guess
    guess.kind, guess.feed, guess.key = "cdc_merge", feed, key.names
    guess.reasons += [f'cdc_merge, as "{sign.name}" shows a feed of {feed}.', key.reason]
    return guess


def _dms(table: Table, probes: Probes, sequence: Column) -> Guess:
    if sequence.family == "float":
        check = f'"{sequence.name}" is a float, which has lost the order. Land it as text.'
        return Guess(table).as_it_is("AWS DMS", check)
    operation = table.column("Op", "AR_H_OPERATION")
    headers = [it.name for it in table.columns if is_dms_header(table, it.name)]
    found = keys.of_table(table, probes, of_feed=headers, trial=_dms_trial(sequence, operation))
    guess = _merged(table, "AWS DMS", sequence, found)
    if guess.key:
        times.read_by_arrival(guess, times.arrival(table, among_data=True))
        arguments = guess.source_call
        if operation and operation.name.lower() != "op":
            arguments += f", operation={literal(operation.name)}"
        guess.select = f"{{{{ dbt_ingest.dms_changes({arguments}) }}}}"
        for name in headers:
            del guess.columns[name]
    return guess


def _dms_trial(sequence: Column, operation: Column | None) -> keys.Trial:
    """A key's rows are its inserts less its deletes. A change that is sent twice counts once."""
    position = f"nullif({sequence.quoted}, '')" if sequence.family == "text" else sequence.quoted
    rows = f"count(*) - count({position})"  # those of the full load
    if operation:
        letter = f"upper(substr({operation.quoted}, 1, 1))"
        rows += f" + count(distinct case when {letter} = 'I' then {position} end)"
        rows += f" - count(distinct case when {letter} = 'D' then {position} end)"
    return keys.Trial("the inserts and deletes", rows=rows)


def _fivetran(table: Table, probes: Probes, synced: Column) -> Guess:
    """Fivetran keeps one row for each key of the source, so its key is found as a table's is."""
    if active := table.column("_fivetran_active"):
        reason = f'full_load, as "{active.name}" shows Fivetran\'s history mode: a row per version.'
        return Guess(table, feed="Fivetran", reasons=[reason])
    deleted = table.column("_fivetran_deleted")
    if not deleted:
        reason = 'full_load, as without "_fivetran_deleted" a deleted row can only leave the table.'
        return Guess(table, feed="Fivetran", reasons=[reason])

    guess = _merged(table, "Fivetran", synced, keys.of_table(table, probes))
    source = f"{{{{ {guess.source_call} }}}}"
    if not guess.key:
        guess.select = f"select * from {source}\nwhere not coalesce({deleted.quoted}, false)"
        guess.reasons.append(f'Rows that "{deleted.name}" marks are left out.')
        return guess
    guess.meta["sequence_by"] = synced.name
    guess.reasons.append(
        f'There is no watermark, as a re-sync may mark a delete without moving "{synced.name}".'
    )
    operation = f"case when {deleted.quoted} then 'delete' else 'update' end as _operation"
    guess.select = f"select\n    *,\n    {operation}\nfrom {source}"
    return guess
