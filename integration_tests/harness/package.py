"""Where the package under test lives, and which of its files dbt reads."""

import shutil
import subprocess
import tarfile
from importlib.metadata import version
from io import BytesIO
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
RELEASE = "93e7985"
CACHE = ROOT / ".cache"
PARTS = ("dbt_project.yml", "packages.yml", "macros", "models", "seeds", "tests")


def parts(root: Path = ROOT) -> list[Path]:
    return [root / name for name in PARTS if (root / name).exists()]


def unpack_release(folder: Path, names=PARTS) -> Path:
    """Writes the last release into `folder`, or skips the test in a clone without that commit."""
    command = ["git", "-C", str(ROOT), "archive", RELEASE, *names]
    archive = subprocess.run(command, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip(f"this clone does not reach back to {RELEASE}")
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def is_release_in(project_root: Path) -> bool:
    """Whether `link_into` has given the project an earlier release."""
    settings = project_root / "dbt_packages" / "dbt_ingest" / "dbt_project.yml"
    return settings.is_symlink() and settings.resolve().parent != ROOT


def link_into(project_root: Path, root: Path = ROOT) -> None:
    """Installs as `dbt deps` would, but with no path from the project to the virtualenvs."""
    folder = project_root / "dbt_packages" / "dbt_ingest"
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "models").mkdir(parents=True)
    # The examples are switched off, but every invocation would still parse them.
    for part in parts(root):
        if part.name not in ("models", "seeds"):
            (folder / part.name).symlink_to(part)
    # dbt 2 passes over a model that is a link.
    for model in (root / "models").glob("*.*"):
        shutil.copy(model, folder / "models")
    # dbt 1.12 wants each package listed.
    # dbt 2, which runs beside 1.11, skips one that is not locked.
    if not version("dbt-core").startswith("1.11."):
        (project_root / "packages.yml").write_text("packages: [{local: dbt_packages/dbt_ingest}]\n")
