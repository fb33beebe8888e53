"""Keeps a capture going. After any trouble it starts again from the checkpoint, as after a kill."""

import time
from contextlib import closing

from psycopg.errors import OperationalError, UndefinedTable

from dbt_ingest.capturing import setup
from dbt_ingest.capturing.batch import Batch
from dbt_ingest.capturing.parquet import Converter, Misfit
from dbt_ingest.capturing.review import Review
from dbt_ingest.capturing.session import Options, Session
from dbt_ingest.capturing.state import State
from dbt_ingest.errors import Failure
from dbt_ingest.listening.folder import Folder
from dbt_ingest.listening.outage import Outage
from dbt_ingest.output import note
from dbt_ingest.scaffolding.text import listed, printable
from dbt_ingest.stop import STOP
from dbt_ingest.units import back_off

_TRIES_OF_ONE_RUN = 8
_HEALTHY_SECONDS = 60
# A table may be dropped between a look at the catalog and the next statement.
_PASSING = (OperationalError, UndefinedTable, setup.SlotInUse)


class Reader:
    def __init__(self, source: setup.Source, folder: Folder[State], options: Options) -> None:
        self._source, self._folder, self._options = source, folder, options
        self._converter = Converter()
        self._outage = Outage("PostgreSQL")
        self._interruptions = 0

    def run(self) -> None:
        self._source.server.cancel_on_stop()
        while True:
            began = time.monotonic()
            try:
                return self._run_session()
            except Misfit as misfit:
                self._land_as_text(misfit)
            except _PASSING as error:
                STOP.check()
                if time.monotonic() - began > _HEALTHY_SECONDS:
                    self._interruptions = 0
                self._wait_out(error)
            except OSError as error:
                raise Failure(
                    f"Cannot land changes: {error}. Make room or mend the folder, and start "
                    "again. They are still in the slot."
                ) from None

    def _run_session(self) -> None:
        with (
            closing(self._source.server.connect()) as connection,
            closing(Batch(self._folder, self._converter)) as batch,
        ):
            state = self._folder.checkpoint.model_copy(deep=True)
            review = Review(connection, state, self._source.selection)
            recopy = self._options.recopy and not self._outage.ever_worked
            setup.prepare(self._source, review, self._folder, recopy=recopy)
            self._outage.is_over()
            Session(self._source.server, review, self._folder, batch, self._options).run()

    def _wait_out(self, error: Exception) -> None:
        """A server that was never reached is more likely named wrongly than down."""
        self._interruptions += 1
        is_hopeless = self._options.once and self._interruptions > _TRIES_OF_ONE_RUN
        if is_hopeless or not self._outage.ever_worked:
            raise error
        self._outage.goes_on(str(error))
        STOP.sleep(back_off(self._interruptions, 0.25, 10))

    def _land_as_text(self, misfit: Misfit) -> None:
        state = self._folder.checkpoint.model_copy(deep=True)
        table = state.tables[misfit.table]
        label = printable(table.definition.label)
        if not misfit.columns:
            raise Failure(f"The rows of {label} cannot be converted. Leave it out with --exclude.")
        note(
            f"{label}: {printable(listed(misfit.columns))} will land as text, as its own type "
            "cannot hold some value, such as NaN in a numeric or an array of arrays."
        )
        table.as_text += misfit.columns
        table.copy_because = table.copy_because or "a column now lands as text"
        self._folder.save(state)
