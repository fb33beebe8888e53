"""Asks dbt questions in Jinja that ships with the command, so that no project has to parse it."""

import json
from importlib.resources import files
from string import Template
from typing import Any

from dbt_ingest import dbt
from dbt_ingest.errors import Mistake
from dbt_ingest.project import Project

# Linux takes 128 kB in one argument.
_ROOM = 100_000
_FRAME = Template("""
{% if execute and dbt_ingest is defined %}
    {% set request = fromjson($request) %}
    {% set answers = [] %}
    $script
    {% do print(tojson(answers)) %}
{% elif execute %}
    {% do print('null') %}
{% endif %}
""")


def ask(project: Project, script: str, request: Any) -> list[Any]:
    """Runs a file of this package, which reads `request`, and returns what it put in `answers`."""
    text = files("dbt_ingest").joinpath(script).read_text(encoding="utf-8")
    jinja = _FRAME.substitute(request=_encoded(request), script=text)
    answers: list[Any] | None = json.loads(dbt.ask_inline(project, jinja))
    if answers is None:
        raise Mistake(
            "This project lacks the dbt package dbt_ingest. "
            "Add it to packages.yml, and run `dbt deps`."
        )
    return answers


def ask_each(project: Project, script: str, items: list[Any]) -> list[Any]:
    """As `ask` with a list, in as few runs of dbt as its length allows."""
    if len(items) > 1 and len(_encoded(items)) > _ROOM:
        half = len(items) // 2
        return ask_each(project, script, items[:half]) + ask_each(project, script, items[half:])
    return ask(project, script, items) if items else []


def _encoded(value: Any) -> str:
    # dbt looks for tags even inside strings.
    text = json.dumps(value).replace("%", r"\u0025").replace("#", r"\u0023")
    return repr(text)
