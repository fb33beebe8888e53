"""Which of the folders under macros/ may call which, as docs/architecture.md describes them."""

import re

import pytest

from harness import package

MACROS = package.ROOT / "macros"
BASE = {"support", "sql", "engines/default"}
# A load's steps, its strategies and its sources call each other, so only what lies below is listed.
MAY_CALL = {
    "support": BASE,
    "sql": BASE,
    "engines/default": BASE | {"store"},
    "store": BASE | {"load", "schema", "api"},
    "sources": BASE | {"load", "schema", "store", "api"},
    "strategies": BASE | {"load", "schema", "recovery", "erasure", "store", "sources", "api"},
}
PARENT_ENGINES = {"engines/databricks": {"engines/spark"}}


def layer_of(file) -> str:
    parts = file.relative_to(MACROS).parts
    return "/".join(parts[: 2 if parts[0] == "engines" else 1])


SOURCES = {file: file.read_text() for file in sorted(MACROS.rglob("*.sql"))}
HOMES = {
    name: layer_of(file)
    for file, text in SOURCES.items()
    for name in re.findall(r"{%-? macro (\w+)", text)
}


def calls(layer: str) -> set[str]:
    text = "".join(text for file, text in SOURCES.items() if layer_of(file) == layer)
    # The look-behind passes over messages that tell users of an operation, a test or the plugin.
    return set(
        re.findall(
            r"(?<!run-operation )(?<!macro\.)(?<!model\.)(?<!module: )\bdbt_ingest\.(\w+)", text
        )
    )


@pytest.mark.parametrize("layer", sorted({layer_of(file) for file in SOURCES}))
def test_a_folder_calls_only_what_lies_below_it(layer):
    """Jinja finds a missing macro only as it runs, and a project parses only its own engine."""
    allowed = MAY_CALL.get(layer) or {home for home in HOMES.values() if "/" not in home} | BASE
    if layer.startswith("engines/"):
        allowed = allowed - {"strategies", "maintenance"} | PARENT_ENGINES.get(layer, set())
    found = {name: HOMES.get(name) for name in calls(layer)}
    assert {name: home for name, home in found.items() if home not in {layer, *allowed}} == {}


def test_every_macro_is_used():
    users = [*SOURCES, *package.ROOT.glob("macros/**/*.yml"), *package.ROOT.glob("tests/*/*.sql")]
    users += [*package.ROOT.glob("models/*.sql"), package.ROOT / "dbt_project.yml"]
    users += [*package.ROOT.glob("src/**/*.py"), *package.ROOT.glob("src/**/*.jinja")]
    text = "".join(file.read_text() for file in users if file.parent.name != "catalog")
    words = re.findall(r"\w+", re.sub(r"{%-? macro \w+", "", text))
    dispatched = {name: re.sub(r"^[a-z]+__(?=ingest_)", "", name) for name in HOMES}
    used = set(words)
    assert [name for name in HOMES if not {name, dispatched[name]} & used] == []
