"""Whether a run's own vars may go through the environment, where the package's macros find them.

That spares dbt 1 the full parse that any change of --vars causes. But `var()` does not see them.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from dbt_ingest.project import Project

VARIABLE = "DBT_INGEST_VARS"
NAMES = ("ingest_trigger_id", "ingest_backfill")

# Also a name that is put together, as in var('ingest_' ~ x), and a read of all the arguments.
_READER = re.compile(rf"""{"|".join(NAMES)}|["']ingest_["'%{{]|invocation_args_dict""".encode())
_SUFFIXES = (".sql", ".yml", ".yaml", ".md", ".jinja", ".jinja2", ".j2")
_FOLDERS = {
    "model-paths": "models",
    "macro-paths": "macros",
    "test-paths": "tests",
    "seed-paths": "seeds",
    "snapshot-paths": "snapshots",
    "analysis-paths": "analyses",
    "function-paths": "functions",
}


def obstacle(project: Project) -> str | None:
    """Why they must go in --vars, if they must. Asked for each run, as files change."""
    for path in _users_code(project):
        if "{" in str(path):
            return f"{path} is not a plain path"
        if path.is_file() and (found := _READER.search(path.read_bytes())):
            return f"{path} mentions {found[0].decode()}"
    return None


def _users_code(project: Project) -> Iterator[Path]:
    homes = [project.profiles_dir] if project.profiles_dir else [Path(), Path.home() / ".dbt"]
    yield from (home / "profiles.yml" for home in homes)
    yield project.packages_dir()
    for each in [project, *project.other_packages()]:
        yield from each.root.glob("*.yml")
        for key, default in _FOLDERS.items():
            for folder in each.folders(key, default):
                yield folder
                yield from (file for file in folder.rglob("*") if file.suffix.lower() in _SUFFIXES)
