"""Requests written as Event Grid, SNS and Pub/Sub send them, and the timed signature."""

import base64
import hmac
import http.client
import json
import select
import socket
import subprocess
import time
import urllib.request
from contextlib import closing

import pytest

from cli.process import TOKEN, environment
from cli.test_serve import event_id, s3_notification
from dbt_ingest.serving.config import read_config
from dbt_ingest.serving.envelopes import s3_objects
from dbt_ingest.serving.identity import identify
from dbt_ingest.serving.queue import Queue
from harness import pages

SERVE = ("serve", "--port", "0", "--gather", "1h")
PATH = "/triggers/orders"
TOPIC = "arn:aws:sns:us-east-1:123456789012:exports"


def sns(message, message_id="m-1"):
    envelope = {"Type": "Notification", "MessageId": message_id, "TopicArn": TOPIC}
    return envelope | {"Message": json.dumps(message)}


def pub_sub(message, message_id="2070443601311540"):
    data = base64.b64encode(json.dumps(message).encode()).decode()
    subscription = "projects/shop/subscriptions/exports"
    return {"message": {"data": data, "messageId": message_id}, "subscription": subscription}


def grid(*ids, kind="Microsoft.Storage.BlobCreated", **data):
    return [{"id": i, "eventType": kind, "eventTime": "2024-01-31", "data": data} for i in ids]


def port_of(serve):
    return int(serve.logs(r"Listening on http://127\.0\.0\.1:(\d+)")[0])


@pytest.fixture
def bystander():
    """An address for requests to name. The test fails if anything connects to it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}/confirm?Token=abc"
        assert not select.select([server], [], [], 0)[0]


def test_sns_is_asked_for_its_password_and_its_link_is_only_logged(start, dbt, bystander):
    serve = start(*SERVE)
    url = f"http://127.0.0.1:{port_of(serve)}{PATH}"
    passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
    passwords.add_password(None, url, "sns", TOKEN)
    # Like SNS, this client sends the password only after a challenge.
    handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPBasicAuthHandler(passwords)

    def send(content):
        request = urllib.request.Request(url, json.dumps(content).encode())
        request.add_header("Content-Type", "text/plain; charset=UTF-8")
        with urllib.request.build_opener(*handlers).open(request) as response:
            return response.status

    confirmation = {
        "Type": "SubscriptionConfirmation",
        "TopicArn": TOPIC,
        "SubscribeURL": bystander,
    }
    assert serve.request(PATH, confirmation, token=None)[0] == 401
    assert serve.request(PATH, confirmation | {"SubscribeURL": "a\nforged line"})[0] == 400
    assert bystander not in serve.err
    assert send(confirmation) == send(confirmation | {"Type": "UnsubscribeConfirmation"}) == 200
    assert send(sns({"Event": "s3:TestEvent"})) == 200
    assert serve.request("/health")[1]["pending"] == 0
    assert [send(sns("done", each)) for each in ("a", "a", "b")] == [202, 200, 202]
    for wrong in (base64.b64encode(f"{TOKEN}:".encode()).decode(), "?", "\xe9"):
        assert serve.request(PATH, b"", {"Authorization": f"Basic {wrong}"}, None)[0] == 401
    assert serve.stop().err.count(f"check and open {bystander}\n") == 2


def test_event_grid_is_validated_in_both_ways(start, dbt, bystander):
    serve, path = start(*SERVE), f"{PATH}?token={TOKEN}"
    kind = "Microsoft.EventGrid.SubscriptionValidationEvent"
    body = json.dumps(grid("v", kind=kind, validationCode="512d-38b6", validationUrl=bystander))
    assert serve.request(PATH, body, token=None)[0] == 401
    assert serve.request(path, body, token=None) == (200, {"validationResponse": "512d-38b6"})
    assert serve.request(PATH, json.dumps(grid("v", kind=kind)))[0] == 400

    def ask(path):
        headers = {"WebHook-Request-Origin": "grid.example", "WebHook-Request-Callback": bystander}
        with closing(http.client.HTTPConnection("127.0.0.1", port_of(serve))) as connection:
            connection.request("OPTIONS", path, headers=headers)
            response = connection.getresponse()
            return response.status, response.getheader("WebHook-Allowed-Origin")

    assert [ask(PATH), ask(path)] == [(401, None), (200, "grid.example")]
    assert serve.request("/health")[1]["pending"] == 0
    batches = [grid("a"), grid("a"), grid("b", "c"), grid("c", "b"), grid("b", "d")]
    assert [serve.request(PATH, json.dumps(each))[0] for each in batches] == [
        202,
        200,
        202,
        200,
        202,
    ]
    serve.stop()


def test_a_retry_by_pub_sub_is_a_repeat(start, dbt):
    serve = start(*SERVE)
    for status in (202, 200):
        answer = serve.request(f"{PATH}?token={TOKEN}", pub_sub({"id": 7}), token=None)
        assert (answer[0], answer[1]["id"]) == (status, "2070443601311540")
    for wrong in ("", "wr%C3%B6ng", "%FF"):
        assert serve.request(f"{PATH}?token={wrong}", pub_sub({}), token=None)[0] == 401
    assert TOKEN not in serve.stop().err


@pytest.mark.parametrize(
    ("headers", "content", "fields", "expected"),
    [
        ({}, sns({"id": "thing"}), None, "m-1"),
        ({}, sns({"run": {"id": "r"}}), ["run.id"], "r"),
        ({}, sns({}), ["run.id"], "m-1"),
        ({}, sns(s3_notification()), None, event_id({}, s3_notification(), None)),
        ({}, pub_sub({"run": "r"}), ["run"], "r"),
        ({}, pub_sub({}), ["subscription.none", "message.messageId"], "2070443601311540"),
        ({}, {"message": {"data": "?é", "message_id": "p"}, "subscription": "s"}, [], "p"),
        ({"x-amz-sns-message-id": "raw"}, {"id": "thing"}, None, "raw"),
        ({"x-goog-pubsub-message-id": "12"}, None, None, "12"),
        ({}, [{"specversion": "1.0", "id": "c"}], [], "c"),
        ({}, {"id": "b", "event_id": "a"}, None, "a"),
    ],
)
def test_the_id_of_a_service(headers, content, fields, expected):
    assert event_id(headers, content, fields) == expected


def cloud_event(source, **data):
    return {"specversion": "1.0", "id": "1", "source": source, "type": "done", "data": data}


@pytest.mark.parametrize(
    ("first", "second", "fields", "is_repeat"),
    [
        ({"event_id": 1, "n": 1}, {"event_id": 1, "n": 2}, None, False),
        (cloud_event("/a"), cloud_event("/b"), None, False),
        (cloud_event("/a", n=1), cloud_event("/a", n=2), None, False),
        (cloud_event("/a"), cloud_event("/a"), None, True),
        (grid("a", n=1)[0], grid("a", n=2)[0], None, False),
        (grid("a", "b", n=1), grid("a", "b", n=2), None, False),
        (sns("one"), sns("two"), None, False),
        (pub_sub(1), pub_sub(1) | {"deliveryAttempt": 2}, None, True),
        ({"id": 1, "n": 1}, {"id": 1, "n": 2}, ["id"], True),
        ({"id": 1, "n": 1}, {"id": 1, "n": 2}, ["id", "n"], False),
        (sns({"id": 1}, "m-1"), sns({"id": 1}, "m-2"), ["id"], True),
        ({"id": 1}, {"id": 1}, [], False),
    ],
)
def test_which_bodies_are_repeats(tmp_path, first, second, fields, is_repeat):
    queue = Queue(tmp_path / "queue", limit=10)
    news = [queue.receive("t", identify({}, body, fields))[1] for body in (first, second)]
    assert news == [True, not is_repeat]


def test_a_header_makes_a_repeat_of_any_body_from_the_same_source(tmp_path):
    queue = Queue(tmp_path / "queue", limit=10)
    requests = [
        ({}, {"id": "1"}),
        ({"ce-id": "1", "ce-source": "/a"}, {"n": 1}),
        ({"ce-id": "1", "ce-source": "/b"}, {"n": 1}),
        ({"ce-id": "1", "ce-source": "/b"}, {"n": 2}),
    ]
    news = [queue.receive("t", identify(*request, None))[1] for request in requests]
    assert news == [True, True, True, False]


def test_the_objects_of_an_event():
    detail = {"bucket": {"name": "landing"}, "object": {"key": "a.csv"}}
    bridged = {"id": "e", "detail-type": "Object Created", "source": "aws.s3", "detail": detail}
    assert s3_objects(bridged) == ["landing/a.csv"]
    detail["object"]["key"] = "a+b.csv"
    assert s3_objects(bridged) == ["landing/a b.csv", "landing/a+b.csv"]
    trail = {"requestParameters": {"bucketName": "landing", "key": "a+b.csv"}}
    assert s3_objects(bridged | {"detail": trail}) == ["landing/a+b.csv"]
    assert event_id({}, bridged, None, delivery_id="d") == "e"
    assert s3_objects(sns(s3_notification("a+b%2B.csv"))) == ["landing/a b+.csv"]
    assert s3_objects({"Records": [1, {"s3": {"object": {"key": 5}}}]}) == s3_objects(None) == []


def test_a_timed_signature_serves_for_one_request_and_not_for_long(start, dbt):
    secrets = {"DBT_INGEST_SIGNING_SECRET": "timed", "DBT_INGEST_HMAC_SECRET": "untimed"}
    serve = start(*SERVE, DBT_INGEST_TOKEN="", **secrets)

    def signed(method="POST", path=PATH, body="", age=0, secret=b"timed"):
        now = int(time.time()) - age
        digest = hmac.new(secret, f"{now}\n{method}\n{path}\n\n{body}".encode(), "sha256")
        return {"X-Ingest-Signature": f"t={now},v1={digest.hexdigest()}"}

    def send(headers, body=b"", path=PATH):
        return serve.request(path, body, headers, token=None)

    good = signed()
    refused = [
        send(good, path="/triggers/other"),
        send(good, b"x"),
        send(good | {"Idempotency-Key": "new"}),
        send({name: value.replace("t=", "t=0") for name, value in good.items()}),
        send(signed("GET")),
        send(signed(secret=b"untimed")),
        send(signed(age=-3600)),
        send(signed(age=3600)),
    ]
    assert {status for status, _ in refused} == {401}
    assert "Check the clock" in refused[-1][1]["error"]
    status, event = send(good)
    assert [status, send(good)[0], send(good | {"X-Event-Id": "new"})[0]] == [202, 200, 200]
    path = f"{PATH}/events/{event['id']}"
    assert send(signed("GET", path), None, path)[0] == 200
    start(*SERVE, **dict.fromkeys(secrets, "same")).refuses("Give each its own value")


def test_the_page(start, dbt, tmp_path):
    serve = start(*SERVE, DBT_INGEST_SIGNING_SECRET="secret")
    script = pages.set_aside("triggers.md", "Credentials", "sh")
    script = script.replace("8642", str(port_of(serve)))
    env = environment(DBT_INGEST_SIGNING_SECRET="secret", no_proxy="127.0.0.1")
    sent = subprocess.run(["sh", "-c", script], env=env, capture_output=True, check=True)
    assert json.loads(sent.stdout)["id"] == "export-42"

    # Only read, as its keys are Google's. queues/test_oidc.py has keys of its own.
    issuers = pages.set_aside("triggers.md", "Credentials", "yaml")
    (tmp_path / "oidc.yml").write_text("triggers: {orders: orders+}\n" + issuers)
    assert read_config(tmp_path / "oidc.yml").oidc[0].claims["email_verified"] is True
