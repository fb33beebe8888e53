"""What SNS, Pub/Sub, Event Grid and S3 put around an event."""

import base64
import json
from typing import Any, NamedTuple
from urllib.parse import unquote_plus


class Envelope(NamedTuple):
    """`message_id` is the service's own, which its retries keep."""

    content: Any
    message_id: Any = None


def opened(content: Any) -> Envelope:
    """The message inside, or the content itself if it is no envelope."""
    if at(content, "Type") == "Notification" and at(content, "TopicArn"):
        return Envelope(_json_or_none(content.get("Message")), content.get("MessageId"))
    if _is_pub_sub(content):
        message = content["message"]
        message_id = message.get("messageId") or message.get("message_id")
        return Envelope(_json_or_none(_decoded(message.get("data"))), message_id)
    if _is_grid_batch(content):
        if len(content) == 1:
            return Envelope(content[0], content[0]["id"])
        return Envelope(None, json.dumps(sorted(str(event["id"]) for event in content)))
    if _is_grid_event(content) or (at(content, "detail-type") and at(content, "source")):
        return Envelope(content, content.get("id"))
    return Envelope(content)


def without_delivery(content: Any) -> Any:
    """What a retry keeps. Pub/Sub counts its attempts, and Event Grid may reorder a batch."""
    if _is_pub_sub(content):
        return {name: value for name, value in content.items() if name != "deliveryAttempt"}
    if _is_grid_batch(content):
        return sorted(content, key=lambda event: str(event["id"]))
    return content


def is_s3_test(content: Any) -> bool:
    """S3 sends this once, when a notification is set up."""
    return bool(at(opened(content).content, "Event") == "s3:TestEvent")


def s3_records(content: Any) -> list[Any]:
    records = at(content, "Records")
    names_an_object = isinstance(records, list) and any(at(r, "s3.object.key") for r in records)
    return records if names_an_object else []


def s3_objects(content: Any) -> list[str]:
    """`bucket/key` of each object that an event of S3, EventBridge or CloudTrail names."""
    content = opened(content).content
    objects = []
    for record in s3_records(content):
        if isinstance(key := at(record, "s3.object.key"), str):
            objects.append(f"{at(record, 's3.bucket.name')}/{unquote_plus(key)}")
    if isinstance(key := at(content, "detail.object.key"), str):
        # EventBridge does not say whether it encodes keys, and a run too many does no harm.
        for spelling in dict.fromkeys([unquote_plus(key), key]):
            objects.append(f"{at(content, 'detail.bucket.name')}/{spelling}")
    if isinstance(key := at(content, "detail.requestParameters.key"), str):
        objects.append(f"{at(content, 'detail.requestParameters.bucketName')}/{key}")
    return objects


def at(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _is_pub_sub(content: Any) -> bool:
    return bool(at(content, "subscription")) and isinstance(at(content, "message"), dict)


def _is_grid_batch(content: Any) -> bool:
    return isinstance(content, list) and bool(content) and all(map(_is_grid_event, content))


def _is_grid_event(event: Any) -> bool:
    """In Event Grid's own schema, or as a CloudEvent."""
    own_schema = at(event, "eventType") and at(event, "eventTime")
    return bool(at(event, "id") and (own_schema or at(event, "specversion")))


def _decoded(data: Any) -> bytes | None:
    try:
        return base64.b64decode(data)
    except (ValueError, TypeError):
        return None


def _json_or_none(text: Any) -> Any:
    try:
        return json.loads(text)
    except (ValueError, TypeError, RecursionError):
        return None
