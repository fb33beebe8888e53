"""Plays many cases as the models of one project, sharing dbt invocations between them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import yaml

from harness.cases import Case, Run, Sql, merge_config
from harness.invocation import Invocation, Node
from harness.operations import operate
from harness.project import Project, source_call


@dataclass
class Played:
    """One run of a case, just after dbt. The database is still as that run left it."""

    case: Case
    index: int
    model: str
    check: str
    node: Node

    @property
    def run(self) -> Run:
        return self.case.runs[self.index]


class Player:
    def __init__(
        self,
        project: Project,
        cases: list[Case],
        before_run: Callable[[int], None] = lambda _: None,
    ):
        self.project, self.before_run = project, before_run
        # Errors quote the model's name, so a descriptive one would satisfy `fails` by itself.
        self.models = [_Model(project, f"m{number:03}", case) for number, case in enumerate(cases)]
        self.failures: dict[str, Exception] = {}

    def play(self) -> Iterator[Played]:
        for index in range(max(len(model.case.runs) for model in self.models)):
            self.before_run(index)
            for args, models in self._prepare(index).items():
                names = [model.name for model in models]
                shared = [arg.replace("[{model}]", f"[{', '.join(names)}]") for arg in args]
                others = [f"{model.name}_{key}" for model in models for key in model.others]
                invocation = self.project.run("run", "--select", *names, *others, *shared, ok=None)
                for model in models:
                    node = Node(status="error", message=invocation.error)
                    with self.blame(model.case):
                        if not invocation.error:
                            node = model.outcome(invocation, index)
                    yield Played(model.case, index, model.name, model.check, node)

    @contextmanager
    def blame(self, case: Case):
        """Records an exception in `failures` and stops that case, while the others go on."""
        try:
            yield
        except Exception as failure:
            self.failures.setdefault(case.name, failure)

    def _prepare(self, index: int) -> dict[tuple[str, ...], list["_Model"]]:
        """Readies the sources and models for a run, and groups the models by dbt's arguments."""
        groups = defaultdict(list)
        for model in self.models:
            if index < len(model.case.runs) and model.case.name not in self.failures:
                with self.blame(model.case):
                    model.prepare(index)
                    # `[{model}]` is left for `play`, so that one invocation can name many models.
                    args = [
                        re.sub(r"(?<!\[)\{model\}", model.name, arg)
                        for arg in model.case.runs[index].args
                    ]
                    # Repeating the selection changes nothing, except that no other model shares it.
                    alone = ["--select", model.name] if _means_the_only_model(args) else []
                    groups[(*args, *alone)].append(model)
        return groups


class _Model:
    """A case's model and source, as its runs have changed them so far."""

    def __init__(self, project: Project, name: str, case: Case):
        self.project, self.name, self.case = project, name, case
        self.config, self.select, self.check = case.config, case.model, case.check
        self.others: dict[str, dict] = {}

    def prepare(self, index: int) -> None:
        project, run = self.project, self.case.runs[index]
        if index == 0:
            project.sql(f"create schema if not exists {project.schema}", native=True)
            if self.case.setup:
                # Spark has no bare varchar, so a setup for every engine is translated for it.
                native = bool(self.case.engines) or project.target != "spark"
                project.sql(_named(project, self.name, self.case.setup), native=native)
            project.create_source(self.name, self.case.columns, native=bool(self.case.engines))
        if run.sql:
            execute(project, self.case, self.name, run.sql)
        if properties := run.properties or (index == 0 and self.case.properties):
            described = {"models": [{"name": self.name, **properties}]}
            project.write(f"models/{self.name}.yml", described)
        project.append(self.name, run.add)
        self.config = _with_name(merge_config(self.config, run.config), self.name)
        for hook in {"pre_hook", "post_hook"} & set(self.config):
            if isinstance(self.config[hook], str):
                source = project.qualified(project.source(self.name))
                self.config[hook] = self.config[hook].replace("{src}", source)
        self.select, self.check = run.model or self.select, run.check or self.check
        select = _with_name(_for_engine(self.select, project.target)[0], self.name)
        project.model(self.name, select.replace("{src}", source_call(self.name)), **self.config)
        for changes in [self.case.others if index == 0 else {}, run.others]:
            for key, other in changes.items():
                self._write_other(key, other)
        if run.rewind is not None:
            operate(project, "rewind", model=self.name, to=run.rewind)

    def outcome(self, invocation: Invocation, index: int) -> Node:
        """The first of the case's models to fail, or else the one that the run is about."""
        nodes = {None: invocation[self.name]}
        nodes |= {key: invocation[f"{self.name}_{key}"] for key in self.others}
        failed = [node for node in nodes.values() if node.status == "error"]
        return failed[0] if failed else nodes[self.case.runs[index].about]

    def _write_other(self, key: str, changes: dict) -> None:
        changes = _with_name(changes, self.name)
        before = self.others.get(key, {"config": {}})
        config = merge_config(before["config"], changes.get("config", {}))
        self.others[key] = before | changes | {"config": config}
        select = self.others[key]["model"].replace("{src}", source_call(self.name))
        self.project.model(f"{self.name}_{key}", select, **config)


def execute(project: Project, case: Case, model: str, sql: Sql) -> list[tuple]:
    """A case that names its engines is written in their own dialect."""
    text, native = _for_engine(sql, project.target)
    return project.sql(_named(project, model, text), native=native or bool(case.engines))


def _named(project: Project, model: str, sql: str) -> str:
    names = {"src": project.source(model), "this": project.relation(model), "name": model}
    for name, value in (names | {"schema": project.schema}).items():
        sql = sql.replace(f"{{{name}}}", value)
    return sql


def _with_name(value, model: str):
    """The value with `{name}` replaced in its texts, at any depth."""
    if isinstance(value, dict):
        return {_with_name(key, model): _with_name(item, model) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_name(item, model) for item in value]
    return value.replace("{name}", model) if isinstance(value, str) else value


def _for_engine(sql: Sql, target: str) -> tuple[str, bool]:
    """The SQL for an engine, and whether it was written for that engine."""
    if isinstance(sql, str):
        return sql, False
    return (sql[target], True) if target in sql else (sql["default"], False)


def _means_the_only_model(args: list[str]) -> bool:
    """A var that names no model counts only when the run selects a single ingest model."""
    if "--vars" not in args:
        return False
    variables = yaml.safe_load(args[args.index("--vars") + 1])
    return any(
        value is True or (isinstance(value, dict) and "models" not in value)
        for name, value in variables.items()
        if name.startswith("ingest_")
    )
