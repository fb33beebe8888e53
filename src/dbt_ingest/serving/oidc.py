"""Who may send events, by a token that an identity provider signed, as Pub/Sub's are."""

import http.client
import threading
import time
import urllib.request

import jwt

from dbt_ingest.output import note
from dbt_ingest.serving.auth import KeysUnavailable
from dbt_ingest.serving.config import Issuer

_KEEP_SECONDS = 3600
# A token with an unknown key asks for the keys again, and any stranger can send one.
_PAUSE_SECONDS = 5
_BAD_TOKEN = (jwt.PyJWTError, ValueError, RecursionError)
_NO_KEYS = (OSError, ValueError, AttributeError, http.client.HTTPException, jwt.PyJWTError)


class Verifier:
    def __init__(self, issuers: list[Issuer]) -> None:
        self._issuers = issuers
        self._keys = {issuer.keys: _Keys(issuer.keys) for issuer in issuers}

    def accepts(self, token: str) -> bool:
        """Raises KeysUnavailable if only a key that could not be asked for would tell."""
        try:
            name = jwt.get_unverified_header(token).get("kid")
            claimed = jwt.decode(token, options={"verify_signature": False}).get("iss")
        except _BAD_TOKEN:
            return False
        found, in_doubt = [], False
        for issuer in self._issuers:
            try:
                if issuer.issuer == claimed and (key := self._keys[issuer.keys].named(name)):
                    found.append((key, issuer))
            except KeysUnavailable:
                in_doubt = True
        if in_doubt and not found:
            raise KeysUnavailable
        return any(_is_valid(token, key, issuer) for key, issuer in found)


def _is_valid(token: str, key: jwt.PyJWK, issuer: Issuer) -> bool:
    try:
        claims = jwt.decode(
            token,
            key.key,
            algorithms=["RS256"],
            issuer=issuer.issuer,
            audience=issuer.audience,
            leeway=60,
            options={"require": ["exp"]},
        )
    except _BAD_TOKEN:
        return False
    return all(claims.get(name) == value for name, value in issuer.claims.items())


class _Keys:
    """Taken only from the address in the config file, never from one in a token."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._asked_at = -float("inf")
        self._mutex = threading.Lock()

    def named(self, name: str | None) -> jwt.PyJWK | None:
        """None only if the issuer has just said that it has no such key."""
        with self._mutex:
            age, is_current = time.monotonic() - self._asked_at, False
            if age > (_KEEP_SECONDS if name in self._keys else _PAUSE_SECONDS):
                is_current = self._fetch()
                self._asked_at = time.monotonic()
            if name not in self._keys and not is_current:
                raise KeysUnavailable
            return self._keys.get(name)

    def _fetch(self) -> bool:
        try:
            with urllib.request.urlopen(self._address, timeout=5) as response:
                found = jwt.PyJWKSet.from_json(response.read(1_000_000).decode())
        except _NO_KEYS as error:
            note(f"Cannot get the keys at {self._address}: {error}. Known ones stay in use.")
            return False
        self._keys = {key.key_id: key for key in found.keys if key.key_type == "RSA"}
        return True
