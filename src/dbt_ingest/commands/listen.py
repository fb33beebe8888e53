from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dbt_ingest import extras
from dbt_ingest.commands import event_options as events
from dbt_ingest.commands.options import ProfilesDir, ProjectDir, Target, Vars, duration, size
from dbt_ingest.errors import Mistake, Stopped
from dbt_ingest.output import note
from dbt_ingest.project import Project, dbt_executable
from dbt_ingest.serving.auth import Credentials
from dbt_ingest.serving.queue_file import default_path, opened

if TYPE_CHECKING:
    from dbt_ingest.listening.registry import Registry
    from dbt_ingest.serving.config import Trigger


def listen(
    config: events.Config = None,
    select: Annotated[
        list[str] | None,
        typer.Option("--select", "-s", metavar="SELECTOR", help="What dbt builds, without a file."),
    ] = None,
    topic: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="A Kafka topic, for --select.")
    ] = None,
    sqs: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="An SQS queue, for --select.")
    ] = None,
    brokers: Annotated[
        str | None, typer.Option(metavar="HOST:PORT,...", help="Where Kafka is.")
    ] = None,
    kafka_config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="librdkafka's settings, as for TLS or SASL.")
    ] = None,
    schema_registry: Annotated[
        str | None, typer.Option(metavar="URL", help="Land its Avro and JSON messages as JSON.")
    ] = None,
    group: Annotated[
        str | None, typer.Option(metavar="NAME", help="The consumer group that keeps our offsets.")
    ] = None,
    land: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write Kafka's messages here, for file_load.")
    ] = None,
    batch_time: Annotated[float, duration("How long a batch of Kafka's messages stays open.")] = 5,
    batch_size: Annotated[int, size("The size at which a batch lands sooner.")] = 64_000_000,
    max_message: Annotated[int, size("A larger message is set aside.")] = 2_000_000,
    skip_gaps: Annotated[
        bool, typer.Option("--skip-gaps", help="Land on, if messages were deleted unread.")
    ] = False,
    keep_offsets: Annotated[
        bool, typer.Option("--keep-offsets", help="Take a topic with a new id for the same one.")
    ] = False,
    queue_file: events.QueueFile = None,
    max_queue: events.MaxQueue = 10_000,
    gather: events.Gather = 1,
    max_attempts: events.MaxAttempts = 8,
    retry_delay: events.RetryDelay = 10,
    keep_events: events.KeepEvents = 604_800,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    target: Target = None,
    variables: Vars = None,
) -> None:
    """Run `dbt build` when messages arrive on Kafka or SQS.

    Give each trigger of the config file its `topics` or `queues`, or give --select with --topic or
    --sqs. A message is acknowledged only once it is on disk.

    Example: `dbt-ingest listen --brokers kafka:9092 --topic 'shop.*' --land landing -s tag:bronze+`
    """
    # Imported here, to spare the other commands the time, and the need for these libraries.
    from dbt_ingest.listening import kafka_group, kafka_settings, landing
    from dbt_ingest.listening.inbox import Inbox
    from dbt_ingest.listening.routing import Routing
    from dbt_ingest.listening.threads import reading
    from dbt_ingest.serving.worker import Worker

    project = Project.locate(project_dir, profiles_dir, target, variables)
    triggers = _triggers(project, config, select or [], topic or [], sqs or [])
    routing = Routing(triggers)
    path = queue_file or default_path(project, "messages")
    if routing.topics:
        given = kafka_settings.settings(kafka_config, brokers, group)
        settings, registry_settings = kafka_settings.split(given, schema_registry)
        extras.require("kafka", "Reading Kafka", "confluent_kafka")
        registry = _registry(registry_settings, skip_gaps) if registry_settings and land else None
        names_group = "group.id" in settings
        settings.setdefault("group.id", kafka_group.default_group(project, land, path))
    elif land:
        raise Mistake("--land writes Kafka's messages, and no trigger has a topic. Leave it out.")
    if routing.queues:
        extras.require("sqs", "Reading SQS", "boto3")
    Credentials.take_from_environment(required=False)  # those of a `serve` beside us
    dbt_executable()  # without dbt, no message should be acknowledged

    with suppress(Stopped), ExitStack() as stack:
        inbox = Inbox(stack.enter_context(opened(path, max_queue)))
        readers: list[Callable[[], None]] = []
        if routing.queues:
            from dbt_ingest.listening.sqs import SqsReader

            aside = land / landing.SET_ASIDE if land else project.state_dir() / "set_aside"
            readers += [
                SqsReader(u, routing, inbox, aside, max_message).run for u in routing.queues
            ]
        if routing.topics:
            from dbt_ingest.listening.kafka import KafkaReader, Limits
            from dbt_ingest.listening.kafka_broker import Broker
            from dbt_ingest.listening.kafka_partitions import Resuming

            folder = landing.Landing(land) if land else None
            limits = Limits(batch_size, batch_time, max_message, skip_gaps)
            resuming = Resuming(names_group, keep_offsets)
            broker = Broker(settings)
            reader = KafkaReader(broker, routing, inbox, folder, limits, resuming, registry)
            readers.append(reader.run)
            note(f"Kafka's offsets are acknowledged in the group {settings['group.id']}.")

        policy = (gather, max_attempts, retry_delay, keep_events)
        worker = Worker(project, triggers, inbox.queue, *policy)
        check = stack.enter_context(reading(readers, inbox))
        while True:
            check()
            worker.step()
    note("Stopped. Unfinished events run at the next start.")


def _registry(settings: dict[str, str], skip_gaps: bool) -> "Registry":
    libraries = ("authlib", "cachetools", "fastavro", "httpx2", "jsonschema")
    extras.require("kafka", "A Schema Registry", *libraries)
    from dbt_ingest.listening.registry import Registry

    return Registry(settings, skip_gaps=skip_gaps)


def _triggers(
    project: Project, config: Path | None, select: list[str], topics: list[str], queues: list[str]
) -> "dict[str, Trigger]":
    from dbt_ingest.serving.config import Trigger, read_triggers

    if not (select or topics or queues):
        return read_triggers(config or project.root / "triggers.yml")
    if config:
        raise Mistake("--config has its own triggers. Leave out --select, --topic and --sqs.")
    if not select:
        raise Mistake("--topic and --sqs need --select, which says what their messages build.")
    trigger = Trigger(select=select, topics=topics, queues=queues)
    trigger.arguments()  # so that a bad selector stops the start, not a later run
    return {"listen": trigger}
