"""`disturbed.py FAULT N ARGS...` is `dbt-ingest ARGS...`, disturbed at the Nth step of landing.

A step is an opening, making, renaming or removal of a file or folder below `landing`. The fault is
`kill`, or `full` for a disk without room. Parts are tiny, so that a table has several.
"""

import errno
import itertools
import os
import signal
import sys

from dbt_ingest.capturing import batch, changes, copying
from dbt_ingest.cli import main

if __name__ == "__main__":
    fault, fatal, steps = sys.argv.pop(1), int(sys.argv.pop(1)), itertools.count(1)
    batch.PART_BYTES = changes._BUFFER_BYTES = copying._BUFFER_BYTES = 20_000

    def audit(event, arguments):
        is_step = event in ("open", "os.mkdir", "os.rename", "os.remove")
        if is_step and str(arguments[0]).startswith("landing") and next(steps) == fatal:
            if fault == "full":
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(audit)
    main()
