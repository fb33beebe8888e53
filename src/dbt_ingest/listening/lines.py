"""A Kafka message as a line of JSON, for `file_load` or for the folder of those set aside."""

import base64
import json
import time
from functools import lru_cache
from json.encoder import encode_basestring as quoted
from typing import TYPE_CHECKING, Any

from dbt_ingest.listening import framing

if TYPE_CHECKING:
    from dbt_ingest.listening.registry import Registry

_BINARY = "Its value is not UTF-8 text. Have the producer send JSON."
_NEEDS_REGISTRY = "Its value is not UTF-8 text, and seems to name a schema. Give --schema-registry."


class BadMessage(Exception):
    """Its text is the reason."""


def landed(message: Any, limit: int, registry: "Registry | None" = None) -> bytes:
    """Written out by hand, as `json.dumps` would take most of the time that a message has."""
    value, key = message.value(), message.key()
    if value is not None and len(value) > limit:
        raise too_large(len(value), limit)
    headers = _json_headers(message)
    decoded = decoded_key = None
    if registry:
        decoded = None if value is None else registry.value(message)
        decoded_key = None if key is None else registry.key(message)
    if (text := _json_content(value, decoded)) is None:
        raise BadMessage(_NEEDS_REGISTRY if framing.framed(value) else _BINARY)
    if (key_text := _json_content(key, decoded_key)) is None:
        key_text, key_base64 = "null", f'"{_base64(key)}"'
    else:
        key_base64 = "null"
    line = (
        f'{{"topic":"{message.topic()}","partition":{message.partition()},'
        f'"offset":{message.offset()},"timestamp":{_json_time(message.timestamp()[1])},'
        f'"key":{key_text},"key_base64":{key_base64},"headers":{headers},'
        f'"message":{text}}}\n'
    ).encode()
    if len(line) > limit:
        raise too_large(len(line), limit)
    return line


def set_aside(message: Any, reason: str) -> bytes:
    try:
        headers = _json_headers(message)
    except BadMessage:
        headers = "null"
    record = {
        "topic": message.topic(),
        "partition": message.partition(),
        "offset": message.offset(),
        "reason": reason,
        "timestamp": json.loads(_json_time(message.timestamp()[1])),
        "key_base64": _base64(message.key()),
        "headers": json.loads(headers),
        "message_base64": _base64(message.value()),
    }
    return as_line(record)


def as_line(record: dict[str, Any]) -> bytes:
    return json.dumps(record).encode() + b"\n"


def too_large(size: int, limit: int) -> BadMessage:
    return BadMessage(f"It takes {size:,} bytes, and --max-message allows {limit:,}.")


def _text(value: bytes) -> str | None:
    """A NUL is valid UTF-8, but marks binary data: every message of a schema registry has one."""
    try:
        return None if 0 in value else value.decode()
    except UnicodeDecodeError:
        return None


def _json_text(value: bytes | None) -> str | None:
    if value is None:
        return "null"
    return None if (text := _text(value)) is None else quoted(text)


def _json_content(value: bytes | None, decoded: str | None) -> str | None:
    """A key or a value as a JSON string, or None if it is binary."""
    if value is None:
        return "null"
    if decoded is not None:
        return quoted(decoded)
    text = _text(value)
    if text is None:
        text = framing.json_payload(value)
    return None if text is None else quoted(text)


def _json_headers(message: Any) -> str:
    try:
        headers = message.headers()
    except (UnicodeDecodeError, SystemError):  # the library wraps the first in the second
        raise BadMessage("The name of one of its headers is not UTF-8.") from None
    if not headers:
        return "null"
    return f"[{','.join(_json_header(name, value) for name, value in headers)}]"


def _json_header(name: str, value: bytes | None) -> str:
    text = _json_text(value)
    rest = f'"value_base64":"{_base64(value)}"' if text is None else f'"value":{text}'
    return f'{{"key":{quoted(name)},{rest}}}'


def _base64(value: bytes | None) -> str | None:
    return None if value is None else base64.b64encode(value).decode()


@lru_cache(maxsize=1024)
def _json_time(milliseconds: int) -> str:
    """Null if there is none, or past the year 9999, as when a producer sends microseconds."""
    if not 0 <= milliseconds < 253_402_300_800_000:
        return "null"
    seconds, fraction = divmod(milliseconds, 1000)
    return f'"{time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))}.{fraction:03}Z"'
