"""Tokens as Pub/Sub sends them. A server on loopback stands in for the identity provider."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from cli.process import until

CLAIMS = {"iss": "https://issuer.example", "aud": "ingest", "email": "push@example.com"}


@pytest.fixture
def provider():
    key = rsa.generate_private_key(65537, 2048)
    public = jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": "one"}

    class Keys(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            has_keys = self.path == "/keys" and server.is_up
            self.wfile.write(json.dumps({"keys": [public]} if has_keys else []).encode())

    with HTTPServer(("127.0.0.1", 0), Keys) as server:
        server.key, server.asked, server.url = key, [], f"http://127.0.0.1:{server.server_port}"
        server.is_up = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_token_whose_key_cannot_be_had_is_to_be_sent_again(provider, start, dbt, tmp_path):
    issuer = {"issuer": CLAIMS["iss"], "audience": "ingest", "claims": {"email": CLAIMS["email"]}}
    config = {"triggers": {"m": "m"}, "oidc": [issuer | {"keys": f"{provider.url}/keys"}]}
    (tmp_path / "triggers.yml").write_text(json.dumps(config))
    serve = start("serve", "--port", "0", DBT_INGEST_TOKEN="", no_proxy="127.0.0.1")

    def status(key_name="one", **changes):
        claims = CLAIMS | {"exp": time.time() + 3600} | changes
        token = jwt.encode(claims, provider.key, "RS256", {"kid": key_name})
        return serve.request("/triggers/m", b"", token=token)[0]

    provider.is_up = False
    assert (status(), status(), status(iss="https://other.example")) == (503, 503, 401)
    provider.is_up = True
    assert until(lambda: {status()} - {503}) == {202}
    # A key that is new may be one of a rotation, until the issuer has been asked again.
    assert until(lambda: {status("two")} - {503}) == {401}
    assert len(provider.asked) >= 3


def test_only_the_named_sender_gets_in(provider, start, dbt, tmp_path):
    issuer = {"issuer": CLAIMS["iss"], "audience": "ingest", "claims": {"email": CLAIMS["email"]}}
    issuers = [issuer | {"keys": f"{provider.url}/{path}"} for path in ("broken", "keys")]
    (tmp_path / "triggers.yml").write_text(json.dumps({"triggers": {"m": "m"}, "oidc": issuers}))
    serve = start("serve", "--port", "0", DBT_INGEST_TOKEN="", no_proxy="127.0.0.1")

    def status(key=provider.key, algorithm="RS256", **changes):
        claims = CLAIMS | {"exp": time.time() + 3600} | changes
        claims = {name: value for name, value in claims.items() if value}
        headers = {"kid": "one", "jku": f"{provider.url}/named-by-the-token"}
        token = jwt.encode(claims, key, algorithm, headers)
        return serve.request("/triggers/m", b"", token=token)[0]

    assert status() == 202
    assert {
        status(email="other@example.com"),
        status(email=None),
        status(aud="other"),
        status(iss="https://other.example"),
        status(exp=time.time() - 3600),
        status(exp=None),
        status(rsa.generate_private_key(65537, 2048)),
        status("a" * 32, "HS256"),
        status(None, "none"),
        serve.request("/triggers/m", b"", token="no.tok\xe9n.at-all")[0],
    } == {401}
    assert (set(provider.asked), provider.asked.count("/keys")) == ({"/broken", "/keys"}, 1)
    assert "Cannot get the keys" in serve.stop().err
