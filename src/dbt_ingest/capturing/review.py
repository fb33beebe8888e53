"""Compares the server's tables with those that the folder knows, and marks what to copy."""

from dataclasses import dataclass

from dbt_ingest.capturing.catalog import Catalog, Found, Selection, matches
from dbt_ingest.capturing.publication import Publication
from dbt_ingest.capturing.server import Connection
from dbt_ingest.capturing.state import State, Table
from dbt_ingest.capturing.tables import Definition, reason_to_copy
from dbt_ingest.errors import Mistake
from dbt_ingest.output import note


@dataclass(frozen=True)
class Review:
    connection: Connection
    state: State
    selection: Selection

    def publication(self) -> Publication:
        state = self.state
        return Publication(self.connection, state.publication, is_ours=state.owns_publication)

    def check_patterns(self) -> None:
        labels = Catalog(self.connection).labels().values()
        known = [table.definition.label for table in self.state.tables.values()]
        for pattern in self.selection.patterns:
            # One that matched once is no typing mistake, and the other tables must go on.
            if not any(matches(label, [pattern]) for label in [*labels, *known]):
                raise Mistake(
                    f"--table {pattern!r} matches no table of {self.connection.info.dbname}. Give "
                    "SCHEMA.TABLE or a glob such as 'app.*'. For a partition, name its table."
                )

    def selected(self, publication: Publication) -> Found:
        catalog = Catalog(self.connection)
        oids = [oid for oid, label in catalog.labels().items() if self.selection.has(label)]
        return catalog.describe(oids, with_generated=publication.sends_generated)

    def run(self) -> None:
        publication = self.publication()
        if publication.oid != self.state.publication_id:
            raise lost(f"The publication {self.state.publication} was dropped")
        found = self.selected(publication)
        publication.hold(found)
        for name, table in self.state.tables.items():
            if table.is_selected and name not in found.tables:
                note(f"{table.definition.label} is no longer captured. Its files stay as they are.")
                table.is_selected = False
                table.unfollow("it is back in the selection")
        for name, definition in found.tables.items():
            table = self.state.tables.setdefault(name, Table(definition=definition))
            table.is_selected = True
            self._redefine(table, definition)
        self.state.refusals = found.refusals

    def is_as_defined(self, table: Table) -> bool:
        """Otherwise a copy might lack a column, or all rows: a rewrite hides them from it."""
        old = table.definition
        with_generated = self.publication().sends_generated
        found = Catalog(self.connection).describe([old.oid], with_generated=with_generated)
        if (new := found.tables.get(old.quoted)) is None:
            return False
        new.membership = old.membership
        return new.numbers_used == old.numbers_used and self._reason(old, new) is None

    def _redefine(self, table: Table, new: Definition) -> None:
        old, table.definition = table.definition, new
        if reason := self._reason(old, new):
            table.copy_because = table.copy_because or reason
            if new.oid != old.oid or new.key != old.key:
                table.unfollow(reason)

    def _reason(self, old: Definition, new: Definition) -> str | None:
        if reason := reason_to_copy(old, new):
            return reason
        # The rows that a partition has when it is attached are not in the log.
        added = [oid for oid in new.partitions if oid not in old.partitions]
        if Catalog(self.connection).ever_had_rows(added):
            return "a new partition has rows"
        return None


def lost(cause: str) -> Mistake:
    return Mistake(
        f"{cause}, so changes may be missing. Run once with --recopy to copy each table afresh. "
        "The models then catch up, and keep their history."
    )
