"""The real command, as a process."""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from harness import package
from harness.invocation import ENVIRONMENT

TOKEN = "a-token-for-the-tests"


def until(condition, explain=lambda: ""):
    """Waits for a result. The limit is only there so that a failing test ends."""
    end = time.monotonic() + 300
    while not (result := condition()):
        assert time.monotonic() < end, f"never happened\n{explain()}"
        time.sleep(0.05)
    return result


def environment(**extra: str) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # compiling anew doubles each start's time
    return inherited | ENVIRONMENT | {"PYTHONPATH": str(package.ROOT / "src")} | extra


def dbt_of(project) -> dict[str, str]:
    """The variables that give the command a project's dbt. It finds dbt 1 by itself."""
    if project.dbt_version == 1:
        return {}
    return {"DBT_INGEST_DBT": str(project.dbt_program)}


class Command:
    def __init__(self, args, cwd: Path, logs: Path, env: dict[str, str]):
        self._out, self._err = logs.with_suffix(".out"), logs.with_suffix(".err")
        command = [sys.executable, "-m", "dbt_ingest", *map(str, args)]
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen(
                command, cwd=cwd, env=environment(**env), stdout=out, stderr=err
            )

    @property
    def out(self) -> str:
        return self._out.read_text()

    @property
    def err(self) -> str:
        return self._err.read_text()

    def logs(self, pattern: str, times: int = 1) -> list:
        """Waits until the log has matched so often, and returns the matches."""

        def matches():
            ended = self.process.poll() is not None
            found = re.findall(pattern, self.err)
            assert len(found) >= times or not ended, f"ended before {pattern!r}:\n{self.err}"
            return found if len(found) >= times else None

        return until(matches, lambda: self.err)

    def ends(self, code: int = 0) -> "Command":
        assert self.process.wait(300) == code, self.err
        assert "Traceback" not in self.err
        return self

    def refuses(self, text: str, code: int = 2) -> None:
        [line] = self.ends(code).err.splitlines()
        assert text in line

    def stop(self, code: int = 0) -> "Command":
        self.process.terminate()
        return self.ends(code)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def request(self, path: str, body=None, headers=None, token: str | None = TOKEN):
        """Sends `serve` a POST, or without a body a GET, and returns the status and the JSON."""
        [port] = self.logs(r"Listening on http://127\.0\.0\.1:(\d+)")
        headers = (headers or {}) | ({"Authorization": f"Bearer {token}"} if token else {})
        if isinstance(body, dict):
            body, headers = json.dumps(body), headers | {"Content-Type": "application/json"}
        with closing(http.client.HTTPConnection("127.0.0.1", int(port))) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, json.load(response)

    def outcome(self, trigger: str, event_id: str) -> dict:
        def finished():
            _, event = self.request(f"/triggers/{trigger}/events/{event_id}")
            return event["finished_at"] and event

        return until(finished, lambda: self.err)


def run_on(project, *args) -> Command:
    """Runs it to its end on a real project, for a fixture that outlives a test."""
    project.database.disconnect()
    logs = Path(tempfile.mkdtemp(dir=project.root)) / "log"
    command = Command([*args, "--target", "test"], project.root, logs, dbt_of(project))
    command.process.wait(300)
    return command
