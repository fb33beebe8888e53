"""Picks the pattern for each table: a feed of messages, a feed of columns, or a plain table."""

from functools import partial

from dbt_ingest.project import Project
from dbt_ingest.scaffolding import messages
from dbt_ingest.scaffolding.column_feeds import guess_column_feed
from dbt_ingest.scaffolding.guess import Guess
from dbt_ingest.scaffolding.message_feeds import guess_message_feed
from dbt_ingest.scaffolding.plain import guess_plain
from dbt_ingest.scaffolding.probes import Probes
from dbt_ingest.scaffolding.tables import Survey, Table

# Feeds that were landed in a form which no reader takes, by the columns that give them away.
_UNREADABLE = {
    ("op", "before", "after"): "Debezium's messages, taken apart. Land each whole, as JSON text.",
    ("payload", "source_metadata"): "Datastream's events, taken apart. Land each as JSON text.",
    ("op",): "a change feed without an order. For DMS, add AR_H_CHANGE_SEQ; else see cdc_merge.md.",
    ("_operation",): "a change feed. See cdc_merge.md.",
}


def choose(project: Project, survey: Survey, sample: int) -> list[Guess]:
    """A round without answers finds out what to ask. The round that asks nothing new counts."""
    probes = Probes()
    while True:
        guesses = [
            guess
            for table in survey.tables
            if not table.problem
            for guess in _guesses(table, survey, probes, sample)
        ]
        if not probes.run(project):
            return guesses


def _guesses(table: Table, survey: Survey, probes: Probes, size: int) -> list[Guess]:
    if column := messages.message_column(table):
        asked = probes.unanswered
        if found := messages.sample(table, column, probes, size, survey.text_type):
            read_all = partial(messages.everything, table, column, probes, size, survey.text_type)
            return guess_message_feed(table, column, found, survey.adapter, read_all)
        if probes.unanswered > asked:
            return []
    if guess := guess_column_feed(table, probes, survey.text_type):
        return [guess]
    for names, what in _UNREADABLE.items():
        # As an incremental_load, a feed's deletes would stay as rows.
        if table.all_of(names):
            return [Guess(table).as_it_is(None, f"This looks like {what}")]
    guess = guess_plain(table, probes)
    if table.is_empty and guess.kind == "full_load":
        guess.checks.append("It is empty. If it is to hold a feed, scaffold it again once it does.")
    return [guess]
