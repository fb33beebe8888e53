"""The settings of the Kafka client."""

import os
import re
from contextlib import suppress
from pathlib import Path

from dbt_ingest.errors import Mistake

_DEFAULTS = {
    "client.id": "dbt-ingest",
    "isolation.level": "read_committed",
    "enable.metrics.push": "false",
    "log_level": "2",
    "socket.keepalive.enable": "true",
    "reconnect.backoff.max.ms": "5000",
    # These bound the memory. The usual pause after a full buffer, a second, would bound the speed.
    "queued.max.messages.kbytes": "16384",
    "queued.min.messages": "20000",
    "fetch.queue.backoff.ms": "10",
}
_FETCH_BYTES = 4_194_304
_REGISTRY = "schema.registry."
# Exactly-once rests on these.
_FIXED = {
    "enable.auto.commit": "false",
    "enable.auto.offset.store": "false",
    "enable.partition.eof": "true",
    "auto.offset.reset": "error",
    "allow.auto.create.topics": "false",
}


def settings(file: Path | None, brokers: str | None, group: str | None) -> dict[str, str]:
    given = _read(file) if file else {}
    if "metadata.broker.list" in given:
        given["bootstrap.servers"] = given.pop("metadata.broker.list")
    given |= {"bootstrap.servers": brokers} if brokers else {}
    given |= {"group.id": group} if group else {}
    if not given.get("bootstrap.servers"):
        raise Mistake("Topics need a broker. Give --brokers HOST:PORT, or --kafka-config FILE.")
    for name in _FIXED.keys() & given.keys():
        raise Mistake(f"{file} sets {name}, which listen must set itself. Take that line out.")
    return _DEFAULTS | _fetch_size(given) | given | _FIXED


def _fetch_size(given: dict[str, str]) -> dict[str, str]:
    """librdkafka refuses one below the largest message, or above the largest answer."""
    size = _FETCH_BYTES
    with suppress(KeyError, ValueError):
        size = min(size, int(given["receive.message.max.bytes"]) - 512)
    with suppress(KeyError, ValueError):
        size = max(size, int(given["message.max.bytes"]))
    return {"fetch.max.bytes": str(size)}


def split(every: dict[str, str], registry_url: str | None) -> tuple[dict[str, str], dict[str, str]]:
    """The settings of Kafka's client, and those of the Schema Registry's, which may be none."""
    kafka, registry = {}, {}
    for name, value in every.items():
        if name.startswith((_REGISTRY, "basic.auth.", "bearer.auth.")):
            registry[name.removeprefix(_REGISTRY)] = value
        else:
            kafka[name] = value
    registry.pop("basic.auth.credentials.source", None)  # only Java's client needs to be told
    registry |= {"url": registry_url} if registry_url else {}
    urls = registry.get("url", "").split(",")
    if registry and not all(re.match(r"\s*https?://\S", url) for url in urls):
        # Not quoted, as it may hold a password.
        raise Mistake("The Schema Registry needs a URL. Give --schema-registry http://HOST:PORT.")
    return kafka, registry


def _read(file: Path) -> dict[str, str]:
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, ValueError) as error:
        raise Mistake(f"Cannot read {file}: {error}. Check --kafka-config.") from None
    found = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        name, equals, value = map(str.strip, line.partition("="))
        if not equals:
            # Not quoted, as it may be a password.
            raise Mistake(f"Line {number} of {file} is no setting. Write it as name=value.")
        if variable := re.fullmatch(r"\$\{(\w+)\}", value):
            if variable[1] not in os.environ:
                raise Mistake(f"Line {number} of {file} needs {variable[1]}. Set that variable.")
            value = os.environ[variable[1]]
        found[name] = value
    return found
