"""The bytes by which a Schema Registry's serializers name a message's schema."""

import json
from typing import NamedTuple
from uuid import UUID


class Framed(NamedTuple):
    schema: int | UUID
    payload: bytes


def framed(data: bytes) -> Framed | None:
    if data[:1] == b"\0" and len(data) > 5:
        return Framed(int.from_bytes(data[1:5]), data[5:])
    if data[:1] == b"\1" and len(data) > 17:
        return Framed(UUID(bytes=data[1:17]), data[17:])
    return None


def json_payload(data: bytes) -> str | None:
    """JSON can be read without its schema. Only an object is sure not to be Avro by chance."""
    if (found := framed(data)) is None:
        return None
    try:
        text = found.payload.decode()
        return text if isinstance(json.loads(text), dict) else None
    except (ValueError, RecursionError):
        return None
