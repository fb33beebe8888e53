"""Turns the Avro and JSON Schema messages of a Schema Registry into JSON text."""

import json
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any
from uuid import UUID

from confluent_kafka.schema_registry import Schema, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.schema_registry.error import OAuthTokenError, SchemaRegistryError
from confluent_kafka.schema_registry.json_schema import JSONDeserializer
from httpx2 import HTTPError

from dbt_ingest.errors import Mistake
from dbt_ingest.listening import avro_json
from dbt_ingest.listening.framing import framed
from dbt_ingest.listening.lines import BadMessage
from dbt_ingest.listening.outage import Outage, Unreachable

Decoder = Callable[[bytes], str]

_REGISTRY_ERRORS = (SchemaRegistryError, OAuthTokenError, HTTPError)


class _UnknownSchema(BadMessage):
    pass


class Registry:
    """`value` and `key` give None for bytes that name no schema, and raise Unreachable."""

    def __init__(self, settings: dict[str, str], *, skip_gaps: bool) -> None:
        self.outage = Outage("The Schema Registry")
        self._skip_gaps = skip_gaps
        self._decoders: dict[int | UUID, Decoder] = {}
        self._binary_keys: set[tuple[str, bytes]] = set()
        try:
            # The reader does the waiting, so that it can land what it has, and be stopped.
            self._client = SchemaRegistryClient({**settings, "timeout": 10, "max.retries": 0})
        except (ValueError, TypeError, OSError) as error:
            raise Mistake(f"{error}. Check the Schema Registry's settings.") from None

    def value(self, message: Any) -> str | None:
        try:
            return self._text(_with_frame(message, message.value(), "__value_schema_id"))
        except _UnknownSchema as unknown:
            # With the wrong registry, every message would be set aside.
            if self.outage.ever_worked or self._skip_gaps:
                raise
            raise Mistake(
                f"{message.topic()}, offset {message.offset()}: {unknown} Name the producer's "
                "registry in --schema-registry, or give --skip-gaps to set such messages aside."
            ) from None

    def key(self, message: Any) -> str | None:
        """A binary key, such as a long, may only look as if it named a schema."""
        data = _with_frame(message, message.key(), "__key_schema_id")
        if (message.topic(), data[:5]) in self._binary_keys:
            return None
        try:
            return self._text(data)
        except _UnknownSchema:
            self._binary_keys.add((message.topic(), data[:5]))
            return None
        except BadMessage:
            return None

    def _text(self, data: bytes) -> str | None:
        if (found := framed(data)) is None:
            return None
        try:
            if found.schema in self._decoders:
                return self._decoders[found.schema](data)
            decoder = self._decoder(found.schema)
            text = decoder(data)  # which asks for the schemas that this one refers to
        except _REGISTRY_ERRORS as error:
            raise self._meaning(error, found.schema) from None
        except (BadMessage, Mistake):
            raise
        except Exception as error:
            # The libraries raise many kinds, whose texts may quote the message.
            kind = type(error).__name__
            raise BadMessage(f"It does not fit its schema, {found.schema} ({kind}).") from None
        self._decoders[found.schema] = decoder
        self.outage.is_over()
        return text

    def _decoder(self, name: int | UUID) -> Decoder:
        try:
            if isinstance(name, int):
                schema = self._client.get_schema(name)
            else:
                schema = self._client.get_schema_by_guid(str(name))
        except (ValueError, TypeError, AttributeError):
            raise Mistake("--schema-registry does not answer as a Schema Registry does.") from None
        if schema.schema_type in ("AVRO", None):
            return _Avro(self._client, schema)
        if schema.schema_type == "JSON":
            return _json_decoder(self._client)
        return partial(_refuse, schema.schema_type)

    def _meaning(self, error: Exception, name: int | UUID) -> Exception:
        if isinstance(error, HTTPError):
            return Unreachable(str(error))
        status = getattr(error, "http_status_code", None) or 0
        if status == 404:
            return _UnknownSchema(f"The Schema Registry has no schema {name}.")
        # Once it has worked the setup is sound, and even a refusal may pass.
        if self.outage.ever_worked or status >= 500 or status in (408, 429):
            return Unreachable(str(error))
        return Mistake(
            f"The Schema Registry refuses us: {error}. Check --schema-registry, and its "
            "credentials in --kafka-config."
        )


def _with_frame(message: Any, data: bytes, header: str) -> bytes:
    """A serializer may name the schema in a header, and not before the data."""
    frame: bytes = dict(message.headers() or ()).get(header) or b""
    return frame + data


def _refuse(kind: str, _data: bytes) -> str:
    raise BadMessage(f"It is {kind}. Have the producer send Avro or JSON.")


def _json_decoder(client: Any) -> Decoder:
    def as_sent(payload: bytes) -> str:
        """Not written anew, which would round its numbers."""
        json.loads(payload)
        return payload.decode()

    # To validate, the library would fetch any address that a schema names.
    conf = {"validate": False, "subject.name.strategy": lambda *_: None}
    decoder: Any = JSONDeserializer(None, None, client, conf, json_decode=as_sent)
    return decoder  # type: ignore[no-any-return]


class _Avro:
    """Decodes by one schema, for which it takes the place of the deserializer's client."""

    def __init__(self, client: Any, schema: Any) -> None:
        self._client, self._schema = client, schema
        self._connect_schema: str | None = None
        self._payload = BytesIO()
        if avro_json.is_debezium(parsed := json.loads(schema.schema_str)):
            raw = json.dumps(avro_json.without_logical_types(parsed))
            self._schema = Schema(raw, "AVRO", schema.references)
            if connect_schema := avro_json.connect_schema(parsed):
                self._connect_schema = avro_json.as_json(connect_schema)
        conf = {"schema.id.deserializer": self._open}
        self._deserializer = AvroDeserializer(self, conf=conf)

    def __call__(self, data: bytes) -> str:
        text = avro_json.as_json(self._deserializer(data))
        # Avro has no tags, so bytes that are left over are the one sign of another schema.
        if self._payload.read(1):
            raise BadMessage("It is longer than its schema says.")
        if self._connect_schema:
            return f'{{"schema":{self._connect_schema},"payload":{text}}}'
        return text

    def _open(self, data: bytes, _context: Any, schema_id: Any) -> BytesIO:
        self._payload = schema_id.from_bytes(BytesIO(data))
        return self._payload

    def get_schema(self, *_: Any) -> Any:
        return self._schema

    get_schema_by_guid = get_schema

    def __getattr__(self, name: str) -> Any:
        return getattr(self._client, name)
