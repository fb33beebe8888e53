"""Reads the problems that `status` lists, and runs their commands."""

import json
import shlex

from harness.operations import operate


def problems(project, **args):
    logs = operate(project, "status", format="json", problems=True, **args).logs
    [reports] = [json.loads(line) for line in logs if line[:1] == "["]
    return {it["dataset"]: {each["kind"]: each for each in it["problems"]} for it in reports}


def kinds(found):
    return {name: list(listed) for name, listed in found.items()}


def mend(project, remedy):
    project.run(*shlex.split(remedy["command"])[1:])
