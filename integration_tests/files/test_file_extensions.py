"""file_load on other encodings, for which an engine must be set up first."""

import gzip
from importlib.resources import files

import duckdb
import pytest

pytestmark = pytest.mark.quick_on("ducklake")


def install(project, name):
    wheel = files(f"duckdb_extension_{name}") / "extensions" / f"v{duckdb.__version__}"
    project.sql(f"install '{wheel / name}.duckdb_extension'")
    project.set_profile(extra={"extensions": [name]})


@pytest.mark.only("ducklake", "spark", "iceberg", reason="only that environment has the extensions")
def test_encodings(project, landing):
    western, eastern = "Café € ~\\", "表ソ名前"
    landing.model("western", "*.csv*", options={"encoding": "windows-1252"})
    landing.put("western/a.csv", f"Title €\n\nid;name\n1;{western}\r\n".encode("cp1252"))
    landing.put("western/B.csv.GZ", gzip.compress(f"id,name\n2,{western}\n".encode("cp1252")))
    landing.model("eastern", "*.jsonl", options={"encoding": "Shift_JIS"})
    landing.put("eastern/a.jsonl", f'{{"name": "{eastern}"}}\n'.encode("shift_jis") + b"\xff\xfe\n")
    if project.target == "spark":
        message = project.run("run", "-s", "eastern", ok=False)["eastern"].message
        assert "spark.sql.legacy.javaCharsets" in message
        for setting in ("javaCharsets", "codingErrorAction"):
            project.sql(f"set spark.sql.legacy.{setting} = true", native=True)
    else:
        install(project, "encodings")
    try:
        run = project.run("run", "-s", "western", "eastern")
    finally:
        for setting in ("javaCharsets", "codingErrorAction") * (project.target == "spark"):
            project.sql(f"reset spark.sql.legacy.{setting}", native=True)
    assert project.rows("western", "id, name") == [("1", western), ("2", western)]
    assert run["western"].warnings == []
    assert project.rows("eastern", "name") == [(eastern,)]
    [(_, line, reason)] = landing.bad_lines("eastern")
    assert (line, "not valid Shift_JIS" in reason) == (2, True)
