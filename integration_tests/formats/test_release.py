"""What the first release stored goes on under this code."""

import subprocess
import tarfile
from io import BytesIO
from pathlib import Path

import pytest

from harness import cases, package
from harness.expectations import verify
from harness.player import Player

pytestmark = pytest.mark.slow

RELEASE = "2259d83"


@pytest.fixture(scope="module")
def released(tmp_path_factory) -> Path:
    command = ["git", "-C", package.ROOT, "archive", RELEASE, *package.PARTS]
    archive = subprocess.run(command, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip(f"this clone does not reach back to {RELEASE}")
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


@pytest.mark.only("duckdb", "ducklake", "postgres", reason="the stored formats are theirs")
@pytest.mark.parametrize("file", ["cdc_merge", "cdc_history", "cdc_partial_updates", "quarantine"])
def test_a_database_that_the_release_began_goes_on(project, released, file):
    def install(run: int) -> None:
        package.link_into(project.root, package.ROOT if run else released)

    player = Player(project, cases.read(cases.FOLDER / f"{file}.yml"), before_run=install)
    for played in player.play():
        verify(project, played)
    assert player.failures == {}
