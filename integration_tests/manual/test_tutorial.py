"""The tutorial, typed into a real shell: plain dbt processes, with partial parsing."""

import subprocess
import sys
from pathlib import Path

import pytest

from cli.process import environment
from harness import package
from harness.reader import Reader

pytestmark = [
    pytest.mark.only("duckdb", reason="the tutorial is on DuckDB"),
    pytest.mark.slow,
    pytest.mark.quick_on("dbt2"),
]


class Shell(Reader):
    """Starts where the installation leaves a reader: beside the clone, with both programs."""

    def __init__(self, home: Path, dbt: Path):
        self.folder, self.state = home / "tutorial", home / "cwd"
        self.folder.mkdir()
        (self.folder / "dbt_ingest").symlink_to(package.ROOT)
        program = home / "dbt-ingest"
        program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m dbt_ingest "$@"\n')
        program.chmod(0o755)
        self.environment = environment(HOME=str(home))
        self.environment["PATH"] = f"{home}:{dbt.parent}:/usr/bin:/bin"

    def write(self, path, content):
        (self.folder / path).write_text(content)

    def run(self, script):
        command = ["sh", "-ec", f'{script}\npwd > "$0"', self.state]
        options = {"cwd": self.folder, "env": self.environment, "text": True}
        done = subprocess.run(command, capture_output=True, check=False, **options)
        self.output = done.stdout + done.stderr
        assert done.returncode == 0, self.output
        self.folder = Path(self.state.read_text().strip())


@pytest.mark.page("tutorial.md")
@pytest.mark.weekly
def test_from_an_empty_folder_to_the_report(page, tmp_path):
    page.reader = shell = Shell(tmp_path, page.project.dbt_program)
    page.play()
    report = (shell.folder / "report.html").read_text()
    assert "amount_is_positive" in report
    assert "ingest_replay" in report
