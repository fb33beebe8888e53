"""A request's body, and the JSON in it."""

import asyncio
import gzip
import json
import re
import zlib
from collections.abc import Mapping
from io import BytesIO
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

_SECONDS = 30
# Not application/x-ndjson, whose lines together are no JSON.
_JSON_TYPE = re.compile(r"\s*\w+/([^;]+\+)?json\s*(;.*)?", re.IGNORECASE)


async def received(request: Request, limit: int) -> bytes:
    """As it was sent, which is what a signature covers."""
    if int(request.headers.get("content-length", 0)) > limit:
        raise _too_large(limit)
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise _too_large(limit)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The body did not arrive in full.") from None
    return bytes(body)


def content(body: bytes, headers: Mapping[str, str], limit: int) -> Any:
    """The body's JSON, or None if it has none. One that only claims to be JSON is refused."""
    encoding = headers.get("content-encoding", "").strip().lower()
    if encoding == "gzip":
        body = _unzipped(body, limit)
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        is_readable = encoding in ("", "identity", "gzip")
        if is_readable and body.strip() and _JSON_TYPE.fullmatch(headers.get("content-type", "")):
            raise HTTPException(400, f"The body is not valid JSON: {error}") from None
        return None


def _unzipped(body: bytes, limit: int) -> bytes:
    try:
        unzipped = gzip.GzipFile(fileobj=BytesIO(body)).read(limit + 1)
    except (OSError, EOFError, zlib.error):
        raise HTTPException(400, "The body is not gzip, as its Content-Encoding says.") from None
    if len(unzipped) > limit:
        raise _too_large(limit)
    return unzipped


def _too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"The body is over the limit of {limit} bytes.")
