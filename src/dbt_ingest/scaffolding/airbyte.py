"""The model for a table that Airbyte syncs. The table does not say in which mode."""

from dbt_ingest.scaffolding import airbyte_sql, keys
from dbt_ingest.scaffolding.guess import Guess
from dbt_ingest.scaffolding.probes import Probes
from dbt_ingest.scaffolding.tables import Column, Table
from dbt_ingest.scaffolding.text import listed

_OWN_PREFIXES = ("_airbyte_", "_ab_cdc_")


def guess_airbyte(table: Table, probes: Probes, extracted: Column, text_type: str) -> Guess:
    guess = Guess(table)
    key, refusals = _key(guess, probes)
    if not key:
        guess.without_key("Airbyte").reasons.extend(refusals)
        return guess

    sync = airbyte_sql.Sync(
        source=f"{{{{ {guess.source_call} }}}}",
        columns=table.columns,
        key=table.all_of(key.names),
        extracted=extracted,
        generation=table.column("_airbyte_generation_id"),
        position=_log(table) or _numbers(table, "_ab_cdc_cursor", "_ab_cdc_lsn")[:1],
        deleted=table.column("_ab_cdc_deleted_at"),
        may_be_unsent=_may_be_unsent(table, key),
        text_type=text_type,
    )
    guess.feed = "Airbyte"
    if _keeps_changes(table, probes, sync):
        _merge(guess, sync)
    else:
        guess.select = airbyte_sql.latest_rows(sync)
        guess.reasons.append(
            "full_load, as no key repeats and no row is marked deleted, so Airbyte may remove rows "
            "from this table. Each key's last row is right in append mode too."
        )

    order = [sync.generation] if sync.generation else []
    order += [*sync.position, extracted]
    guess.reasons += [key.reason, f"The order of changes is {listed([it.name for it in order])}."]
    if not sync.deleted:
        guess.checks.append('In append mode a deleted row stays, without "_ab_cdc_deleted_at".')
    if sync.may_be_unsent:
        guess.reasons.append(
            "An update sends a placeholder for a long value that it leaves alone, and the earlier "
            "value stays. A column that is new needs its own lines here."
        )
    return guess


def _key(guess: Guess, probes: Probes) -> tuple[keys.Key | None, list[str]]:
    table = guess.table
    own = [it.name for it in table.columns if it.name.lower().startswith(_OWN_PREFIXES)]
    key, refusals = keys.of_table(table, probes, of_feed=own)
    marks = _numbers(table, "_ab_cdc_cursor", "_ab_cdc_lsn", "_ab_cdc_log_pos")
    if key or not marks:
        return key, refusals

    # An update repeats its key, so only the rows of one snapshot can speak for it.
    generation = _numbers(table, "_airbyte_generation_id")
    trial = keys.Trial(
        "a snapshot's rows",
        where=f"coalesce({marks[0].quoted}, 0) = 0",
        within=[*generation, *_log(table)],
    )
    key, more_refusals = keys.of_table(table, probes, of_feed=own, trial=trial)
    if key:
        guess.checks.append(
            f"Rows that share {listed(key.names)} are taken for changes of one row. "
            "Compare that with the source's primary key."
        )
    return key, refusals or more_refusals


def _keeps_changes(table: Table, probes: Probes, sync: airbyte_sql.Sync) -> bool:
    """In the other modes a deleted row just leaves the table, which no merge would notice."""
    deletes = f"count({sync.deleted.quoted})" if sync.deleted else "0"
    sql = f"""
        select 1 as found from {table.relation}
        group by {", ".join(column.quoted for column in sync.key)}
        having count(*) > 1 or {deletes} > 0
        limit 1"""
    return bool(probes.rows(sql))


def _merge(guess: Guess, sync: airbyte_sql.Sync) -> None:
    extracted = sync.extracted.name
    guess.kind, guess.key = "cdc_merge", [column.name for column in sync.key]
    guess.select = airbyte_sql.changes(sync)
    guess.meta = {"sequence_by": [*airbyte_sql.order(sync), extracted]}
    guess.reasons.append("cdc_merge, as Airbyte keeps changes in this table.")
    if sync.extracted.is_time:
        guess.meta |= {"watermark": extracted, "lookback": "1 day"}
        guess.reasons.append(
            "lookback allows for a sync that commits rows a day after it read them."
        )
    own = [it.name for it in sync.columns if it.name.lower().startswith("_airbyte_")]
    if varying := [name for name in own if name != extracted]:
        guess.meta["ignore_changes"] = varying
        guess.reasons.append(f"{listed(varying)} may differ when a change is sent twice.")
    for column in sync.may_be_unsent:
        if "," in column.name:
            guess.checks.append(f'"{column.name}" stores placeholders, as its name has a comma.')


def _log(table: Table) -> list[Column]:
    """MySQL's. Its cursor is no substitute: a snapshot has none, and it once counted the time."""
    return table.all_of(["_ab_cdc_log_file", "_ab_cdc_log_pos"])


def _numbers(table: Table, *names: str) -> list[Column]:
    return [it for it in map(table.column, names) if it and it.family != "text"]


def _may_be_unsent(table: Table, key: keys.Key) -> list[Column]:
    """Only PostgreSQL leaves out long values."""
    if not _numbers(table, "_ab_cdc_lsn"):
        return []
    return [
        column
        for column in table.columns
        if column.family == "text" or column.type.lower() in ("json", "jsonb")
        if column.name not in key.names and not column.name.lower().startswith(_OWN_PREFIXES)
    ]
