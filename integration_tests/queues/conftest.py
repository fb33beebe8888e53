import json

import pytest

from cli.conftest import dbt, released_command, start, start_on  # noqa: F401
from queues import kafka

QUICKLY = ("--batch-time", "0.2", "--gather", "0")


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    with kafka.serving(tmp_path_factory.mktemp("kafka")) as broker:
        yield broker


@pytest.fixture
def topic(broker):
    return broker.topic()


@pytest.fixture
def arguments(broker):
    def arguments(topic, *more, land=("--land", "landing")):
        source = ("--brokers", broker.address, "--topic", topic, "--group", f"of-{topic}")
        return ["listen", *source, "--select", "bronze", *land, *QUICKLY, *more]

    return arguments


@pytest.fixture
def listen(start, dbt, arguments):  # noqa: F811
    return lambda *given, **options: start(*arguments(*given, **options))


@pytest.fixture
def landed(tmp_path):
    """Reads the lines in a folder below `tmp_path`/landing; by default all that file_load would."""

    def landed(folder="[!._]*"):
        files = sorted((tmp_path / "landing").glob(f"{folder}/**/*.jsonl"))
        return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]

    return landed
