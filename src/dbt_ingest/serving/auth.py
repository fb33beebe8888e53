"""Who may send events, by a shared secret."""

import base64
import hmac
import os
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from dbt_ingest.errors import Mistake

_SIGNATURE_HEADERS = ("x-signature-256", "x-hub-signature-256")
TIMED_HEADER = "x-ingest-signature"
TOLERANCE = 300


class KeysUnavailable(Exception):
    """A signed token may be good or bad, as its issuer's present keys are not known."""


@dataclass(frozen=True)
class Credentials:
    token: bytes = field(repr=False)
    secret: bytes = field(repr=False)
    timed_secret: bytes = field(repr=False)

    @classmethod
    def take_from_environment(cls, *, required: bool = True) -> "Credentials":
        """Removes them, so that neither dbt nor a macro's `env_var` sees them."""
        token, secret, timed_secret = (
            os.environb.pop(b"DBT_INGEST_" + name, b"").strip()
            for name in (b"TOKEN", b"HMAC_SECRET", b"SIGNING_SECRET")
        )
        if required and not (token or secret or timed_secret):
            raise Mistake(
                "serve needs a secret. Set DBT_INGEST_TOKEN (a bearer token), "
                "DBT_INGEST_SIGNING_SECRET or DBT_INGEST_HMAC_SECRET, for example to the output of "
                "`openssl rand -hex 32`."
            )
        if secret and secret == timed_secret:
            raise Mistake(
                "DBT_INGEST_SIGNING_SECRET equals DBT_INGEST_HMAC_SECRET, so a timed signature "
                "would also pass as one that never expires. Give each its own value."
            )
        return cls(token, secret, timed_secret)

    def is_short(self) -> bool:
        return any(0 < len(value) < 16 for value in (self.token, self.secret, self.timed_secret))

    def has_token(self, headers: Mapping[str, str], query: Mapping[str, str]) -> bool:
        """SNS can only send a password, and Pub/Sub only a part of the URL."""
        scheme, value = authorization(headers)
        given = [query.get("token", "").encode()]
        if scheme == "bearer":
            given.append(value.encode("latin-1"))
        if scheme == "basic":
            given.append(_password(value))
        return bool(self.token) and any(hmac.compare_digest(each, self.token) for each in given)

    def claims_signature(self, headers: Mapping[str, str]) -> bool:
        return bool(self._signature(headers) or (self.timed_secret and TIMED_HEADER in headers))

    def has_signed(self, headers: Mapping[str, str], content: bytes) -> bool:
        given = self._signature(headers)
        return given is not None and _signs(
            given.lower().removeprefix("sha256="), self.secret, content
        )

    def signed_at(
        self, headers: Mapping[str, str], method: str, path: str, body: bytes
    ) -> int | None:
        """The time in a timed signature, if that is one of this very request."""
        found = re.fullmatch(r"t=([0-9]{1,12}),v1=([0-9a-f]{64})", headers.get(TIMED_HEADER, ""))
        if not found or not self.timed_secret:
            return None
        key = headers.get("idempotency-key", "").encode("latin-1")
        content = b"\n".join([found[1].encode(), method.encode(), path.encode(), key, body])
        return int(found[1]) if _signs(found[2], self.timed_secret, content) else None

    def _signature(self, headers: Mapping[str, str]) -> str | None:
        given = (headers[name] for name in _SIGNATURE_HEADERS if name in headers)
        return next(given, None) if self.secret else None


def is_recent(moment: int) -> bool:
    return abs(time.time() - moment) <= TOLERANCE


def authorization(headers: Mapping[str, str]) -> tuple[str, str]:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    return scheme.lower(), value.strip()


def _password(basic: str) -> bytes:
    try:
        return base64.b64decode(basic).partition(b":")[2]
    except ValueError:
        return b""


def _signs(given: str, secret: bytes, content: bytes) -> bool:
    expected = hmac.new(secret, content, "sha256").hexdigest().encode()
    return hmac.compare_digest(given.strip().encode("latin-1"), expected)
