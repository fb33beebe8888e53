"""What `listen` does before it meets a broker. The rest is in queues/."""

import pytest

from dbt_ingest import extras
from dbt_ingest.errors import Mistake
from dbt_ingest.listening import kafka_settings
from dbt_ingest.listening.routing import Routing, matches_topic
from dbt_ingest.serving.config import Trigger

QUEUE = "http://127.0.0.1:1/123456789012/q"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "nothing to listen to"),
        ("--topic t", "need --select"),
        ("--topic t -s m --config triggers.yml", "has its own triggers"),
        ("--topic t -s m", "Topics need a broker"),
        ("--topic ../t -s m", "is no topic"),
        ("--topic t -s m --brokers 127.0.0.1:1 --schema-registry me:word@here", "needs a URL"),
        ("--sqs exports -s m", "is no URL of a queue"),
        (f"--sqs {QUEUE} -s m --land landing", "no trigger has a topic"),
    ],
)
def test_a_mistake_is_one_line(start, dbt, line, message):
    start("listen", *line.split()).refuses(message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("enable.auto.commit=true", "must set itself"),
        ("# a comment\n\nhunter2", r"Line 3 of \S+ is no setting"),
        ("sasl.password=${NOT_SET_ANYWHERE}", "needs NOT_SET_ANYWHERE"),
    ],
)
def test_bad_settings_for_kafka(tmp_path, text, message):
    (tmp_path / "client").write_text(text)
    with pytest.raises(Mistake, match=message):
        kafka_settings.settings(tmp_path / "client", "127.0.0.1:1", None)


def test_the_registrys_settings_are_kept_from_kafkas_client(tmp_path):
    lines = [
        "schema.registry.url=http://127.0.0.1:2",
        "schema.registry.ssl.ca.location=ca.pem",
        "basic.auth.credentials.source=USER_INFO",
        "basic.auth.user.info=me:word",
    ]
    (tmp_path / "client").write_text("\n".join(lines))
    given = kafka_settings.settings(tmp_path / "client", "127.0.0.1:1", None)
    kafka, registry = kafka_settings.split(given, None)
    assert kafka == kafka_settings.settings(None, "127.0.0.1:1", None)
    assert registry == {
        "url": "http://127.0.0.1:2",
        "ssl.ca.location": "ca.pem",
        "basic.auth.user.info": "me:word",
    }


def test_a_missing_extra_is_named():
    with pytest.raises(Mistake, match=r"pip install '\.\[kafka\]'"):
        extras.require("kafka", "Reading Kafka", "json", "a_library_that_is_not_installed")


def test_routing():
    assert [matches_topic("__consumer_offsets", each) for each in ("*", "_*")] == [False, True]
    with pytest.raises(Mistake, match="has `objects` but no `queues`"):
        Routing({"a": Trigger(select="m", topics="t", objects="*")})
