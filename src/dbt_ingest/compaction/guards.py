"""Refuses a folder that a `file_load` reads, as that keeps track of its files by name."""

import glob
import itertools
import json
import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from dbt_ingest import dbt
from dbt_ingest.compaction.files import parquet_files
from dbt_ingest.compaction.swap import merged_name
from dbt_ingest.errors import Mistake
from dbt_ingest.project import Project

# The comment in which `new_files` leaves its arguments in the compiled SQL.
_NEW_FILES = re.compile(r"/\*new_files (\{[^*]*\})\*/")


def refuse_loaded(partitions: Sequence[Path], project: Project) -> None:
    """A relative glob starts where dbt is run, which is most likely here or in the project."""
    for model, sql in dbt.compiled_sql(project, "config.materialized:file_load").items():
        patterns = [json.loads(arguments)["glob"] for arguments in _NEW_FILES.findall(sql)]
        for pattern, base in itertools.product(patterns, {Path.cwd(), project.root}):
            if read := read_by(pattern, base, set(partitions)):
                raise Mistake(
                    f"The file_load model {model} reads {read} (through {pattern}), and would "
                    "load the merged rows a second time. Compact another folder, or compact "
                    "the model's table with `dbt run-operation dbt_ingest.compact`."
                )


def read_by(pattern: str, base: Path, partitions: set[Path]) -> Path | None:
    """A partition in which the pattern matches a Parquet file, or would match a merged one."""
    pattern = re.sub(r"\{[^/]*\}", "*", pattern)  # Spark's {a,b}
    path = Path(pattern.removeprefix("file://").removeprefix("file:")).expanduser()
    # Spark reads all of a folder that is named, and so does DuckDB given a final `**`.
    readings = [(path.parent, path.name), (path / "**", "*")]
    for folders, name in readings:
        for found in glob.iglob(  # noqa: PTH207
            f"{folders}{os.sep}", root_dir=base, recursive=True, include_hidden=True
        ):
            if (folder := (base / found).resolve()) in partitions:
                names = [file.path.name for file in parquet_files(folder)]
                if names and any(fnmatchcase(each, name) for each in [*names, merged_name("0")]):
                    return folder
    return None
