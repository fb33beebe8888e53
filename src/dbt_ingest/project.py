"""Which dbt project a command works on, and how to call dbt for it."""

import json
import os
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from dbt_ingest.errors import Mistake


@dataclass(frozen=True)
class Project:
    root: Path
    profiles_dir: Path | None = None
    target: str | None = None
    variables: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def locate(
        cls, root: Path | None, profiles_dir: Path | None, target: str | None, variables: str | None
    ) -> "Project":
        root = root or nearest_root()
        if root is None or not (root / "dbt_project.yml").is_file():
            raise Mistake(
                f"There is no dbt_project.yml in {root or Path.cwd()}. "
                "Run this in a dbt project, or name one with --project-dir."
            )
        if profiles_dir and not (profiles_dir / "profiles.yml").is_file():
            raise Mistake(f"There is no profiles.yml in {profiles_dir}. Check --profiles-dir.")
        profiles_dir = profiles_dir and profiles_dir.resolve()
        return cls(root.resolve(), profiles_dir, target, _parse_variables(variables))

    def state_dir(self) -> Path:
        """Not under target/, where `dbt clean` would remove queued events."""
        folder = self.root / ".dbt-ingest"
        folder.mkdir(exist_ok=True)
        if not (folder / ".gitignore").exists():
            (folder / ".gitignore").write_text("*\n")
        return folder

    def setting(self, name: str, default: Any) -> Any:
        """A key of dbt_project.yml, with any Jinja in it unrendered."""
        try:
            settings = yaml.safe_load((self.root / "dbt_project.yml").read_bytes())
        except (OSError, yaml.YAMLError):
            return default  # dbt will say what is wrong with the file
        if not isinstance(settings, dict):
            return default
        return settings.get(name) or default

    def folders(self, name: str, default: str) -> list[Path]:
        """The folders of a setting such as `model-paths`."""
        given = self.setting(name, default)
        return [self.root / str(each) for each in (given if isinstance(given, list) else [given])]

    def packages_dir(self) -> Path:
        return self.root / str(self.setting("packages-install-path", "dbt_packages"))

    def other_packages(self) -> list["Project"]:
        """The installed packages, less dbt_ingest."""
        packages = [Project(file.parent) for file in self.packages_dir().glob("*/dbt_project.yml")]
        return [package for package in packages if package.setting("name", "") != "dbt_ingest"]

    def command(self, arguments: list[str]) -> list[str]:
        command = [dbt_executable(), *arguments, "--project-dir", str(self.root)]
        if self.profiles_dir:
            command += ["--profiles-dir", str(self.profiles_dir)]
        if self.target:
            command += ["--target", self.target]
        if self.variables:
            command += ["--vars", json.dumps(self.variables, default=str, ensure_ascii=False)]
        return command


def nearest_root(start: Path | None = None) -> Path | None:
    """Like dbt, looks in the working directory, or in `start`, and then in its parents."""
    start = start or Path.cwd()
    folders = [start, *start.parents]
    return next((folder for folder in folders if (folder / "dbt_project.yml").is_file()), None)


def dbt_executable() -> str:
    if chosen := os.environ.get("DBT_INGEST_DBT"):
        found = shutil.which(chosen)
    else:
        found = shutil.which("dbt", path=Path(sys.executable).parent) or shutil.which("dbt")
    if not found:
        raise Mistake(
            f"Cannot find the program {chosen or 'dbt'}. Install dbt-core and your adapter, "
            "or set DBT_INGEST_DBT to the path of dbt."
        )
    return found


def is_dbt_1_script(program: str) -> bool:
    """Whether it is the script that dbt-core 1 installs, and neither dbt 2 nor a wrapper."""
    with Path(program).open("rb") as script:
        return b"from dbt.cli.main import" in script.read(4096)


def _parse_variables(text: str | None) -> dict[str, Any]:
    try:
        variables = yaml.safe_load(text or "{}")
    except (yaml.YAMLError, ValueError):
        variables = None
    if not isinstance(variables, dict):
        raise Mistake(f"--vars is {text!r}. Give a YAML mapping such as '{{region: eu}}'.")
    return variables
