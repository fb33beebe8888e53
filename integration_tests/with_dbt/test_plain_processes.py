"""A sample of the cases on dbt as users run it: a process a command, with partial parsing."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from harness import cases
from harness.expectations import verify
from harness.invocation import ENVIRONMENT, Invocation, Node
from harness.player import Player
from harness.project import Project

pytestmark = [
    pytest.mark.only("duckdb", "postgres", reason="one engine covers each dbt version"),
    pytest.mark.slow,
]

SAMPLE = {
    "cdc_merge": "late_update_after_delete_with_feed_purged",
    "incremental_load": "types_widen_and_never_round",
    "full_load": "replaces_everything",
}


def run_as_a_process(project: Project, args) -> Invocation:
    project.database.prepare_for_dbt()
    project.database.disconnect()
    command = [Path(sys.executable).with_name("dbt"), *args, "--profiles-dir", project.root]
    done = subprocess.run(
        command, cwd=project.root, env=os.environ | ENVIRONMENT, capture_output=True, text=True
    )
    assert done.returncode in (0, 1), done.stdout + done.stderr
    results = json.loads((project.root / "target" / "run_results.json").read_text())["results"]
    nodes = {
        each["unique_id"].split(".")[-1]: Node(status=each["status"], message=each["message"] or "")
        for each in results
    }
    return Invocation(logs=[done.stdout], ok=not done.returncode, nodes=nodes)


@pytest.mark.weekly
def test_cases_pass_with_partial_parsing(project):
    sample = [
        case
        for file, name in SAMPLE.items()
        for case in cases.read(cases.FOLDER / f"{file}.yml")
        if case.name == name
    ]
    assert len(sample) == len(SAMPLE)
    runs = []
    project.run = lambda *args, ok: runs.append(run_as_a_process(project, args)) or runs[-1]
    player = Player(project, sample)
    for played in player.play():
        verify(project, played)
    assert not player.failures
    parsed_whole = ["Unable to do partial parsing" in run.log for run in runs]
    assert parsed_whole == [True] + [False] * (len(runs) - 1)
    assert len(runs) > 1
