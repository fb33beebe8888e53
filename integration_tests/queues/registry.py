"""A stand-in for a Schema Registry on loopback, and Debezium's messages as Avro."""

import base64
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from urllib.parse import urlsplit
from uuid import UUID

import fastavro

USER = "reader:a-password-for-the-tests"


class Registry(ThreadingHTTPServer):
    """It gives schemas by id, by GUID and as references. While `status` is set, it gives that."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://{USER}@127.0.0.1:{self.server_port}"
        self.answers, self.asked, self.status, self._count = {}, [], None, 0

    def add(self, schema, **more) -> int:
        """Returns its id. Its GUID is that number too, and so is its subject."""
        self._count += 1
        number = self._count
        answer = {"schema": json.dumps(schema), **more}
        self.answers[f"/schemas/ids/{number}"] = answer
        self.answers[f"/schemas/guids/{UUID(int=number)}"] = answer
        version = {"subject": str(number), "version": 1, "id": number}
        self.answers[f"/subjects/{number}/versions/1"] = answer | version
        return number

    def avro(self, schema):
        """Registers it, and returns a function that writes a value by it."""
        number, parsed = self.add(schema), fastavro.parse_schema(schema)
        return lambda value: frame(number) + encoded(parsed, value)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        self.server.asked.append(path)
        if self.headers["Authorization"] != f"Basic {base64.b64encode(USER.encode()).decode()}":
            self._answer(401, {"error_code": 401, "message": "Unauthorized"})
        elif self.server.status:
            self._answer(self.server.status, {"error_code": 50001, "message": "Not now"})
        elif path in self.server.answers:
            self._answer(200, self.server.answers[path])
        else:
            self._answer(404, {"error_code": 40403, "message": "Schema not found"})

    def _answer(self, status, content):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Registry() as registry:
        threading.Thread(target=registry.serve_forever, daemon=True).start()
        try:
            yield registry
        finally:
            registry.shutdown()


def frame(number: int) -> bytes:
    return b"\0" + number.to_bytes(4)


def encoded(schema, value) -> bytes:
    buffer = BytesIO()
    fastavro.schemaless_writer(buffer, schema, value)
    return buffer.getvalue()


def record(name: str, /, **fields) -> dict:
    listed = [{"name": field, "type": kind} for field, kind in fields.items()]
    return {"type": "record", "name": name, "fields": listed}


_AVRO_TYPES = {"int8": "int", "int16": "int", "int32": "int", "int64": "long"}
_LOGICAL_TYPES = {"Date": "date", "Time": "time-millis", "Timestamp": "timestamp-millis"}


def avro_schema(connect: dict, seen: set):
    """Kafka Connect's schema, mapped as Confluent's converter documents it."""
    kind, name = connect["type"], connect.get("name", "")
    avro = {"type": _AVRO_TYPES.get(kind, kind)}
    avro |= {"connect.type": kind} if kind in ("int8", "int16") else {}
    avro |= {"connect.name": name} if name else {}
    avro |= {"connect.parameters": connect["parameters"]} if "parameters" in connect else {}
    if kind == "struct" and name in seen:
        avro = name
    elif kind == "struct":
        seen.add(name)
        avro |= record(name)
        avro["fields"] = [
            {"name": it["field"], "type": avro_schema(it, seen)} for it in connect["fields"]
        ]
    elif kind in ("array", "map"):
        part = "items" if kind == "array" else "values"
        avro[part] = avro_schema(connect[part], seen)
    elif name == "org.apache.kafka.connect.data.Decimal":
        given = connect["parameters"]
        precision = int(given.get("connect.decimal.precision", 64))
        avro |= {"logicalType": "decimal", "scale": int(given["scale"]), "precision": precision}
    elif name.startswith("org.apache.kafka.connect.data."):
        avro["logicalType"] = _LOGICAL_TYPES[name.rpartition(".")[2]]
    return ["null", avro] if connect.get("optional") else avro


def avro_value(connect: dict, value):
    if value is None:
        return None
    if connect["type"] == "struct":
        return {it["field"]: avro_value(it, value.get(it["field"])) for it in connect["fields"]}
    if connect["type"] == "array":
        return [avro_value(connect["items"], each) for each in value]
    if connect["type"] in ("float", "double"):
        return float(value)
    return base64.b64decode(value) if connect["type"] == "bytes" else value
