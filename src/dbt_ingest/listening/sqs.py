"""Reads one SQS queue. A message is deleted only once its events, or its own copy, are on disk."""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import boto3
from botocore import exceptions
from botocore.config import Config

from dbt_ingest.errors import Failure, Mistake
from dbt_ingest.listening import durable
from dbt_ingest.listening.inbox import Inbox
from dbt_ingest.listening.lines import BadMessage, as_line, too_large
from dbt_ingest.listening.outage import Outage
from dbt_ingest.listening.routing import Routing
from dbt_ingest.output import note
from dbt_ingest.serving import envelopes, identity
from dbt_ingest.units import back_off

_LONG_POLL = 20


class SqsReader:
    def __init__(
        self, url: str, routing: Routing, inbox: Inbox, set_aside: Path, max_message: int
    ) -> None:
        self._url, self._routing, self._inbox, self._max_message = url, routing, inbox, max_message
        self._name = urlsplit(url).path.rpartition("/")[2]
        self._set_aside = set_aside / self._name
        self._outage = Outage(f"The queue {self._name}")
        self._client = _client(url)

    def run(self) -> None:
        while self._inbox.is_open:
            try:
                self._step()
            except (exceptions.BotoCoreError, exceptions.ClientError) as error:
                # Once it has worked the setup is sound, and even a refusal may pass.
                if not self._outage.ever_worked and not _may_pass(error):
                    raise Mistake(
                        f"Cannot read {self._url}: {error} Check the URL, and that the AWS "
                        "credentials allow sqs:ReceiveMessage and sqs:DeleteMessage."
                    ) from None
                self._outage.goes_on(str(error))
                self._inbox.pause(back_off(self._outage.failures, 0.5, 30))

    def _step(self) -> None:
        # No long poll until an answer has shown that the queue is there.
        sure = self._outage.ever_worked and not self._outage.failures
        answer = self._client.receive_message(
            QueueUrl=self._url, MaxNumberOfMessages=10, WaitTimeSeconds=_LONG_POLL if sure else 0
        )
        if messages := answer.get("Messages", []):
            for message in messages:
                self._take(message["MessageId"], message["Body"])
            self._delete(messages)
        if not self._outage.ever_worked:
            note(f"Reading the queue {self._name}.")
        self._outage.is_over()

    def _take(self, message_id: str, body: str) -> None:
        try:
            content = _content(body, self._max_message)
        except BadMessage as bad:
            self._keep(message_id, body, str(bad))
            return
        if envelopes.is_s3_test(content):
            return
        triggers = self._routing.of_queue(self._url, envelopes.s3_objects(content))
        if not triggers:
            self._keep(message_id, body, "It names no object that a trigger's `objects` match.")
        for name, trigger in triggers.items():
            event = identity.identify({}, content, trigger.id_fields, delivery_id=message_id)
            self._inbox.receive(name, event)

    def _keep(self, message_id: str, body: str, reason: str) -> None:
        # Named by its id, so that a second delivery makes no second copy.
        path = self._set_aside / f"{identity.plain(message_id)}.jsonl"
        record = {"queue": self._url, "message_id": message_id, "reason": reason, "message": body}
        try:
            durable.write(path, as_line(record))
        except OSError as error:
            raise Failure(f"Cannot set a message aside: {error}. It stays in the queue.") from None
        note(f"A message of {self._name} is set aside in {path}. {reason}")

    def _delete(self, messages: list[dict[str, Any]]) -> None:
        entries = [
            {"Id": str(index), "ReceiptHandle": message["ReceiptHandle"]}
            for index, message in enumerate(messages)
        ]
        answer = self._client.delete_message_batch(QueueUrl=self._url, Entries=entries)
        for failed in answer.get("Failed", []):
            note(f"{self._name} kept a message, which will come again: {failed['Code']}")


def _content(body: str, limit: int) -> Any:
    if (size := len(body.encode(errors="replace"))) > limit:
        raise too_large(size, limit)
    try:
        content = json.loads(body)
    except (ValueError, RecursionError) as error:
        if body.lstrip().startswith("{"):
            raise BadMessage(f"It starts like JSON, but is not valid: {error}.") from None
        return None
    if envelopes.at(content, "Type") == "SubscriptionConfirmation":
        raise BadMessage("SNS asks to send to this queue. To agree, open its SubscribeURL.")
    return content


def _client(url: str) -> Any:
    """The URL names the server, so that it also serves for a VPC endpoint or a local queue."""
    parts = urlsplit(url)
    region = re.search(r"(?:^|\.)([a-z]{2,4}(?:-[a-z]+)+-\d+)\.", parts.hostname or "")
    config = Config(connect_timeout=5, read_timeout=_LONG_POLL + 10, retries={"max_attempts": 0})
    try:
        return boto3.Session().client(
            "sqs",
            region_name=region[1] if region else None,
            endpoint_url=f"{parts.scheme}://{parts.netloc}",
            config=config,
        )
    except (exceptions.BotoCoreError, ValueError) as error:
        raise Mistake(
            f"Cannot use {url}: {error} Check AWS_DEFAULT_REGION and AWS_PROFILE."
        ) from None


def _may_pass(error: Exception) -> bool:
    if isinstance(error, exceptions.ClientError):
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        return bool(status >= 500 or "Throttl" in error.response.get("Error", {}).get("Code", ""))
    return isinstance(error, exceptions.ConnectionError | exceptions.HTTPClientError)
