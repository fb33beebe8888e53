"""Checks the server, and makes or drops what capture keeps there."""

import hashlib
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbt_ingest.capturing import slot
from dbt_ingest.capturing.catalog import Selection
from dbt_ingest.capturing.publication import Publication
from dbt_ingest.capturing.review import Review, lost
from dbt_ingest.capturing.server import Connection, Server
from dbt_ingest.capturing.state import State
from dbt_ingest.errors import Failure, Mistake
from dbt_ingest.listening.folder import Folder
from dbt_ingest.output import note
from dbt_ingest.stop import STOP, TICK

# The server takes a moment to notice that the slot's last reader has gone.
_RELEASE_SECONDS = 3


class SlotInUse(Failure):
    pass


@dataclass(frozen=True)
class Source:
    server: Server
    selection: Selection
    slot: str | None
    publication: str | None


def prepare(source: Source, review: Review, folder: Folder[State], *, recopy: bool) -> None:
    """Changes nothing on the server until all checks have passed. The first copy makes the slot."""
    connection, state = review.connection, review.state
    slot.check_server(connection)
    _identify(source, connection, state, folder.root, may_move=recopy)
    review.check_patterns()
    state.patterns, state.excluded = source.selection.patterns, source.selection.excluded
    found = _free_slot(connection, state.slot)

    publication = review.publication()
    has_loss = slot.loss(found, state.position)
    if state.position is not None and (has_loss or publication.oid != state.publication_id):
        if not recopy:
            dropped = f"The publication {state.publication} was dropped"
            raise lost(f"The slot {state.slot} {has_loss}" if has_loss else dropped)
        state.position = None
    for table in state.tables.values():
        if state.position is None:
            table.unfollow("its slot is new")
        elif recopy:
            table.copy_because = "--recopy asks for it"

    if publication.oid is None:
        tables = review.selected(publication)
        if tables.refusals or not tables.tables:
            raise Mistake(" ".join(tables.refusals) or "--exclude leaves no table to capture.")
        state.owns_publication = True
        folder.save(state)
        publication.create(list(tables.tables))
    state.publication_id = publication.oid
    review.run()
    if state.refusals and not state.sequence:
        raise Mistake(" ".join(state.refusals))
    folder.save(state)
    if found and found.is_lost:
        slot.drop(connection, state.slot)


def drop(source: Source, folder: Folder[State]) -> None:
    state = folder.checkpoint.model_copy(deep=True)
    with source.server.connect() as connection:
        _identify(source, connection, state, folder.root, may_move=False)
        if _free_slot(connection, state.slot):
            slot.drop(connection, state.slot)
            note(f"Dropped the slot {state.slot}.")
        else:
            note(f"There is no slot {state.slot}.")
        if Publication(connection, state.publication, is_ours=state.owns_publication).drop():
            note(f"Dropped the publication {state.publication}.")
    state.is_dropped = True
    folder.save(state)


def _identify(
    source: Source, connection: Connection, state: State, root: Path, *, may_move: bool
) -> None:
    """Settles which database, slot and publication the folder belongs to."""
    with slot.connect_to_replicate(source.server, connection) as replication:
        database = slot.database_identity(replication)
    usual = "dbt_ingest_" + hashlib.sha256(f"{database}{root.resolve()}".encode()).hexdigest()[:12]
    wanted = {
        "database": database,
        "slot": source.slot or state.slot or usual,
        "publication": source.publication or state.publication or usual,
    }
    for what, name in wanted.items():
        if state.position is not None and name != (former := getattr(state, what)):
            if not may_move:
                raise Mistake(
                    f"{root} follows the {what} {former}, not {name}. Give another --land. To "
                    "move it, drop its slot with --drop-slot if that still exists, and then run "
                    "once with --recopy."
                )
            state.position = None
    if wanted["publication"] != state.publication:
        state.owns_publication = wanted["publication"] == usual
    state.database, state.slot, state.publication = wanted.values()
    state.connection = source.server.without_secrets(connection)
    state.is_dropped = False


def _free_slot(connection: Connection, name: str) -> Any:
    end = time.monotonic() + _RELEASE_SECONDS
    while (found := slot.find(connection, name)) and found.active_pid:
        if time.monotonic() > end:
            raise SlotInUse(
                f"The slot {name} is in use by the server's process {found.active_pid}. Stop "
                f"its reader, or run: SELECT pg_terminate_backend({found.active_pid});"
            )
        STOP.sleep(TICK)
    if found and not found.is_usable:
        raise Mistake(
            f"The slot {name} is not a plain pgoutput slot of this database. Give another --slot."
        )
    return found
