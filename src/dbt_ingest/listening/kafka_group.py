"""The consumer group of a listener that names none.

Kafka keeps offsets by the group's name alone, and a listener that shared a group by chance would
skip what the other has read. So the name is random, and is kept beside the listener's state.
"""

import hashlib
import os
from pathlib import Path
from uuid import uuid4

from dbt_ingest.listening import durable
from dbt_ingest.project import Project


def default_group(project: Project, land: Path | None, queue_file: Path) -> str:
    """Call it before the folder or the queue is opened, which leaves a lock file there."""
    if land:
        file, lock = land / ".dbt-ingest" / "group", land / ".dbt-ingest" / "lock"
    else:
        file, lock = Path(f"{queue_file}.group"), Path(f"{queue_file}.lock")
    if not file.exists():
        # State without a name is from 0.2.0, whose offsets are in a group named by the path.
        suffix = _digest(land or queue_file) if lock.exists() else uuid4().hex[:16]
        durable.write(file, f"dbt-ingest-{project.target or 'default'}-{suffix}\n".encode())
    return file.read_text().strip()


def _digest(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:8]
