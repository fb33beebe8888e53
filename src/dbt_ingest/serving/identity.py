"""What is kept of a request or a message: an id, and a digest that tells a repeat."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from dbt_ingest.serving.envelopes import at, opened, s3_records, without_delivery
from dbt_ingest.serving.queue import Event

_ID_HEADERS = ("idempotency-key", "x-event-id", "ce-id", "x-github-delivery")
# SNS and Pub/Sub send these with a message that has no envelope.
_SERVICE_HEADERS = ("x-amz-sns-message-id", "x-goog-pubsub-message-id")


def identify(
    headers: Mapping[str, str],
    content: Any,
    fields: Sequence[str] | None,
    *,
    delivery_id: str | None = None,
    otherwise: str | None = None,
) -> Event:
    """`fields` are the trigger's own, if it names any. `delivery_id` is that of a queue."""
    inner, message_id = opened(content)

    # Only a header or the trigger's fields can make two different bodies one event.
    if given := _first_id(*map(headers.get, _ID_HEADERS)):
        # A CloudEvent's id is unique only within its source.
        return Event(given, _digest(headers.get("ce-source")))
    values = [at(part, path) for part in (content, inner) for path in fields or ()]
    if given := _first_id(*values):
        return Event(given, _digest(values))
    if given := _first_id(*map(headers.get, _SERVICE_HEADERS)):
        return Event(given)

    body = _digest(without_delivery(content))
    if given := _first_id(_s3_id(inner), message_id, delivery_id):
        return Event(given, body)
    if fields is None and (given := _first_id(at(content, "event_id"))):
        return Event(given, body)
    if fields is None and (given := _first_id(at(content, "id"))):
        return Event(given, body, may_name_a_thing=True)
    return Event(_first_id(otherwise) or str(uuid4()))


def _first_id(*candidates: Any) -> str | None:
    for candidate in candidates:
        if type(candidate) in (str, int) and (text := str(candidate).strip()):
            return plain(text)
    return None


def plain(text: str) -> str:
    """An id goes into a URL, a file name, dbt's vars and the ledger, so only plain ones pass."""
    is_plain = re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._:-]{0,127}", text)
    return text if is_plain else f"sha256-{_digest(text)}"


def _s3_id(content: Any) -> str | None:
    """A notification has no id, but its records name each change to an object."""
    changes = []
    for record in s3_records(content):
        order = at(record, "s3.object.sequencer") or at(record, "eventTime")
        paths = ("eventName", "s3.bucket.name", "s3.object.key", "s3.object.versionId")
        changes.append([order, at(record, "s3.object.eTag"), *(at(record, p) for p in paths)])
    return f"s3-{_digest(changes)}" if changes else None


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
