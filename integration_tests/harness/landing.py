"""A folder of files for `file_load` models to read."""

import itertools
import os
from pathlib import Path

import pytest

from harness.project import Project


class Landing:
    """Each model reads the folder of its own name. Files get distinct times, as real ones would."""

    def __init__(self, project: Project):
        self.project = project
        self.root = project.root / "landing"
        self._times = itertools.count(1_700_000_000, 10)

    def model(self, name, glob="**/*.csv", select="*", config=None, **arguments) -> None:
        given = "".join(f", {key}={value!r}" for key, value in arguments.items())
        call = f"dbt_ingest.new_files({str(self.root / name / glob)!r}{given})"
        sql = f"select {select} from {{{{ {call} }}}} as files"
        self.project.model(name, sql, materialized="file_load", **(config or {}))

    def use_plugin(self) -> None:
        pytest.importorskip("python_calamine", reason="the extra `files` is not installed")
        self.project.set_profile(extra={"plugins": [{"module": "dbt_ingest.plugin"}]})

    def put(self, path: str, content: str | bytes, time: int | None = None) -> Path:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        os.utime(file, (time := time or next(self._times), time))
        return file

    def scramble(self, path: str) -> None:
        """Spoils a file but keeps its size and time, so that a load fails only if it reads it."""
        found = (self.root / path).stat()
        self.put(path, b"\0" * found.st_size, int(found.st_mtime))

    def remove(self, path: str) -> None:
        (self.root / path).unlink()

    def bad_lines(self, name: str) -> list[tuple]:
        """The file's name, the line and the reason of each quarantined row."""
        rows = self.project.rows(
            f"{name}__quarantine", "_ingest_file, _ingest_line, _ingest_reasons"
        )
        return [(Path(file).name, line, reasons) for file, line, reasons in rows]

    def rows_by_file(self, name: str, columns: str) -> dict[str, list[tuple]]:
        found: dict[str, list[tuple]] = {}
        for file, *row in self.project.rows(name, f"_ingest_file, {columns}"):
            found.setdefault(Path(file).name, []).append(tuple(row))
        return found
