"""The dbt-duckdb plugin through which `file_load` reads workbooks and Avro files.

A function in DuckDB has one type of result, and each file has its own columns. So the function
writes a file's rows as Parquet into a private folder, and answers with the path.
"""

import tempfile
import uuid
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin

from dbt_ingest import extras
from dbt_ingest.plugin.errors import Unreadable


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        libraries = ("python_calamine", "fastavro", "pyarrow", "numpy")
        extras.require("files", "The plugin dbt_ingest.plugin", *libraries)
        # Python removes the folder as dbt ends, with whatever a failed load has left in it.
        self._folder = tempfile.TemporaryDirectory(prefix="dbt-ingest-")

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        text, blob = conn.type("varchar"), conn.type("blob")
        answer = conn.type("struct(path varchar, width integer, problem varchar)")
        conn.create_function(
            "dbt_ingest_convert", self.convert, [blob, text, text], answer, side_effects=True
        )
        conn.create_function("dbt_ingest_discard", self.discard, [text], text, side_effects=True)

    def convert(self, content: bytes, format: str, sheet: str) -> dict[str, Any]:
        # The libraries are imported on first use, as every dbt command loads the plugin.
        from dbt_ingest.plugin import avro, sheets

        path = Path(self._folder.name, f"{uuid.uuid4().hex}.parquet")
        try:
            if format == "avro":
                width = avro.convert(content, path)
            else:
                width = sheets.convert(content, path, sheet)
        except Unreadable as problem:
            path.unlink(missing_ok=True)
            return {"path": None, "width": None, "problem": str(problem)}
        return {"path": str(path), "width": width, "problem": None}

    def discard(self, path: str) -> str:
        Path(self._folder.name, Path(path).name).unlink(missing_ok=True)
        return path
