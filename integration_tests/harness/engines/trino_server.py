"""A throwaway Trino on loopback, with an Iceberg catalog and one in memory."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import trino

HOST = "127.0.0.1"
CATALOG = "iceberg"
# conda-forge's package, which brings its own Java.
INSTALLED = Path(__file__).resolve().parents[3] / ".cache" / "trino"

JVM = [
    "-Xms1g",
    "-Xmx3g",
    "-XX:ReservedCodeCacheSize=400m",
    "-XX:ActiveProcessorCount=2",
    "-Djdk.attach.allowAttachSelf=true",
    "-Duser.timezone=UTC",
]

# Tiny queries never repay the optimizing compiler, a concurrent collector or a check of the
# classes that Trino generates for each.
TUNED_JVM = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
]

# The limits on queries, such as their number of stages, stay as users have them.
SERVER = {
    "coordinator": "true",
    "node.environment": "test",
    "node.bind-ip": HOST,
    "node.internal-address": HOST,
    "http-server.log.enabled": "false",
    "web-ui.enabled": "false",
    "plugin.dir": "plugin",
    "log.levels-file": "etc/log.properties",
}

TUNED_SERVER = {
    "task.concurrency": 1,
    "task.max-writer-count": 1,
    "task.scale-writers.enabled": "false",
    "query.min-expire-age": "10s",
    "task.info.max-age": "10s",
}

ICEBERG = {
    "connector.name": "iceberg",
    # The other catalogs need a service, or have no views.
    "iceberg.catalog.type": "TESTING_FILE_METASTORE",
    # No test can wait for the seven days below which Trino refuses to remove anything.
    "iceberg.expire_snapshots.min-retention": "0s",
    "iceberg.remove_orphan_files.min-retention": "0s",
}

HIVE = {"connector.name": "hive", "hive.metastore": "file", "hive.security": "allow-all"}


def connect(port: int) -> trino.dbapi.Connection:
    return trino.dbapi.connect(host=HOST, port=port, user="dbt", catalog=CATALOG, timezone="UTC")


@contextmanager
def serving(*, tuned: bool = True) -> Iterator[int]:
    """Yields a server's port. TRINO_PORT names one that `python -m` of this module started."""
    if "TRINO_PORT" in os.environ:
        yield int(os.environ["TRINO_PORT"])
        return
    home = INSTALLED / "opt" / "trino-server"
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="dbt-ingest-trino-") as name:
        folder = Path(name)
        _configure(folder, home, port, tuned)
        command = [INSTALLED / "bin" / "java", *JVM, *(TUNED_JVM if tuned else [])]
        command += ["-Dconfig=etc/config.properties"]
        command += ["-cp", home / "lib" / "*", "io.trino.server.TrinoServer"]
        with (folder / "log").open("w") as log:
            server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        try:
            _wait_until_ready(server, port, folder / "log")
            yield port
        finally:
            server.kill()
            server.wait()


def _configure(folder: Path, home: Path, port: int, tuned: bool) -> None:
    for path in ("etc/catalog", "plugin", "warehouse"):
        (folder / path).mkdir(parents=True)
    address = {"http-server.http.port": port, "discovery.uri": f"http://{HOST}:{port}"}
    files = {
        "config": SERVER | (TUNED_SERVER if tuned else {}) | address,
        "log": {"io.trino": "WARN", "org.apache.iceberg": "WARN", "Bootstrap": "WARN"},
        "catalog/memory": {"connector.name": "memory"},
        f"catalog/{CATALOG}": ICEBERG
        | {"hive.metastore.catalog.dir": (folder / "warehouse").as_uri()},
    }
    if not tuned:
        # The benchmark brings its rows as Parquet files.
        files["catalog/hive"] = HIVE | {"hive.metastore.catalog.dir": (folder / "hive").as_uri()}
    for name, settings in files.items():
        if plugin := settings.get("connector.name"):
            (folder / "plugin" / plugin).symlink_to(home / "plugin" / plugin)
        lines = [f"{key}={value}\n" for key, value in settings.items()]
        (folder / "etc" / f"{name}.properties").write_text("".join(lines))


def _wait_until_ready(server: subprocess.Popen, port: int, log: Path) -> None:
    """The server answers some time before it has a node to run a query on."""
    deadline = time.monotonic() + 600
    while server.poll() is None and time.monotonic() < deadline:
        with (
            suppress(trino.exceptions.Error, trino.exceptions.HttpError),
            connect(port) as connection,
        ):
            if connection.cursor().execute("show schemas").fetchall():
                return
        time.sleep(0.5)
    raise RuntimeError(f"Trino did not start:\n{log.read_text()[-5000:]}")


if __name__ == "__main__":
    with serving() as running, suppress(KeyboardInterrupt):
        print(f"TRINO_PORT={running}", flush=True)
        while True:
            time.sleep(3600)
