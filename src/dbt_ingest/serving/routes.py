"""The HTTP interface."""

import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from dbt_ingest.output import note
from dbt_ingest.serving import auth, bodies, handshakes, identity
from dbt_ingest.serving.auth import Credentials
from dbt_ingest.serving.config import Trigger
from dbt_ingest.serving.queue import Event, Queue, QueueFull

_RETRY = {"Retry-After": "30"}
_ADVICE = "Send a valid token, or a valid X-Ingest-Signature or X-Signature-256 header."
_EXPIRED = (
    f"The signature's time is over {auth.TOLERANCE} s from ours. Check the clock, and sign anew."
)


@dataclass(frozen=True)
class Routes:
    triggers: Mapping[str, Trigger]
    queue: Queue
    credentials: Credentials
    max_body: int
    accepts_signed_token: Callable[[str], bool]

    def app(self) -> Starlette:
        return Starlette(
            routes=[
                Route("/health", self.health),
                Route("/triggers/{trigger}", self.receive, methods=["POST", "OPTIONS"]),
                Route("/triggers/{trigger}/events/{id}", self.outcome),
            ],
            exception_handlers={HTTPException: _refusal, sqlite3.Error: _storage_failure},
        )

    def health(self, _request: Request) -> JSONResponse:
        return JSONResponse({"status": "ok", "pending": self.queue.pending()})

    async def receive(self, request: Request) -> JSONResponse:
        name = request.path_params["trigger"]
        # A stranger's body is not read, unless it must be to check a signature.
        known = await run_in_threadpool(self._is_known, request)
        if not known and not self.credentials.claims_signature(request.headers):
            raise HTTPException(401, _ADVICE)
        body = await bodies.received(request, self.max_body)
        signature = None if known else self._check_signature(request, body, body)
        if name not in self.triggers:
            raise HTTPException(404, f"No such trigger. There are: {', '.join(self.triggers)}.")
        if request.method == "OPTIONS":
            return handshakes.consent(request.headers)
        content = bodies.content(body, request.headers, self.max_body)
        if answer := handshakes.answer(name, content):
            return answer
        # Under a timed signature the id comes from what was signed, so a replay is a repeat.
        signed = {"idempotency-key": request.headers.get("idempotency-key", "")}
        headers = signed if signature else request.headers
        fields = self.triggers[name].id_fields
        event = identity.identify(headers, content, fields, otherwise=signature)
        return await run_in_threadpool(self._store, name, event)

    def outcome(self, request: Request) -> JSONResponse:
        if not self._is_known(request):
            self._check_signature(request, b"", request.scope["path"].encode())
        found = self.queue.outcome(request.path_params["trigger"], request.path_params["id"])
        if found is None:
            raise HTTPException(404, "No such event. Finished ones are kept for --keep-events.")
        return JSONResponse(found)

    def _store(self, name: str, event: Event) -> JSONResponse:
        try:
            event_id, new = self.queue.receive(name, event)
        except QueueFull:
            raise HTTPException(429, "The queue is full. Send it again later.", _RETRY) from None
        answer = (self.queue.outcome(name, event_id) or {}) | {"duplicate": not new}
        location = {"Location": f"/triggers/{name}/events/{event_id}"}
        return JSONResponse(answer, 202 if new else 200, location)

    def _is_known(self, request: Request) -> bool:
        scheme, token = auth.authorization(request.headers)
        if self.credentials.has_token(request.headers, request.query_params):
            return True
        try:
            return scheme == "bearer" and self.accepts_signed_token(token)
        except auth.KeysUnavailable:
            # Event Grid never sends an event again after a 401.
            advice = "The token's key is not known yet. Send it again later."
            raise HTTPException(503, advice, _RETRY) from None

    def _check_signature(self, request: Request, body: bytes, untimed: bytes) -> str | None:
        """Refuses a request without a valid signature. Returns the signature if it is timed."""
        headers = request.headers
        moment = self.credentials.signed_at(headers, request.method, request.scope["path"], body)
        if moment is not None and auth.is_recent(moment):
            return headers[auth.TIMED_HEADER]
        if self.credentials.has_signed(headers, untimed):
            return None
        raise HTTPException(401, _ADVICE if moment is None else _EXPIRED)


def _refusal(_request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, HTTPException)
    response = JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if error.status_code == 401:
        # SNS sends its password only once it has been asked for one.
        for challenge in ("Bearer", 'Basic realm="dbt-ingest"'):
            response.headers.append("WWW-Authenticate", challenge)
    return response


def _storage_failure(_request: Request, error: Exception) -> JSONResponse:
    note(f"The queue cannot be used: {error}")
    return JSONResponse({"error": "The queue cannot be used. Try again later."}, 503, _RETRY)
