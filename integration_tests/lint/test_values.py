"""Jinja takes a misspelt key, name or argument for false. These checks find such slips.

A variable's name says which value it holds: `plan` is a plan wherever it stands. `python -m
lint.test_values FOLDER...` prints the findings for some files.
"""

import functools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from jinja2 import nodes

from lint.macros import Macro, all_macros, package_macro

# By the name of a variable, the macro that declares the keys of its value.
DECLARATIONS = {
    "spec": "new_spec",
    "facts": "new_facts",
    "roles": "new_roles",
    "plan": "new_plan",
    "batch": "new_batch",
    "changes": "new_changes",
    "cursor": "new_cursor",
    "rules": "new_rules",
    "revision": "new_revision",
    "comparison": "new_comparison",
    "feed_table": "new_feed_table",
    "reader": "new_file_reader",
    "mode": "load_mode",
    "state": "state_schema",
    "settings": "setting_catalog",
    "engine": "default__ingest_engine",
}
OTHER_NAMES = {"prior": "state"}
METHODS = {"get", "items", "keys", "values", "update", "pop", "setdefault", "append", "extend"}
# What dbt and Jinja give every macro.
CONTEXT = {
    *("dbt_ingest", "dbt", "adapter", "api", "config", "context", "model", "graph", "target"),
    *("this", "sql", "execute", "flags", "modules", "exceptions", "return", "log", "print", "var"),
    *("env_var", "tojson", "fromjson", "fromyaml", "toyaml", "local_md5", "zip", "dict", "range"),
    *("namespace", "loop", "caller", "varargs", "kwargs", "invocation_id", "invocation_args_dict"),
    *("pre_hooks", "post_hooks", "run_started_at", "selected_resources", "thread_id", "set"),
    *("dbt_version", "ref", "source", "builtins", "render", "project_name"),
}


@functools.cache
def declared_keys(value: str) -> set[str]:
    keys = _literal_keys(DECLARATIONS[value])
    return keys | _literal_keys("dbt_settings") if value == "settings" else keys


def _literal_keys(name: str) -> set[str]:
    """Those of the macro's first mapping that is not empty."""
    for literal in all_macros()[name].tree.find_all(nodes.Dict):
        if literal.items:
            return {pair.key.value for pair in literal.items}
    return set()


def value_of(node: nodes.Node) -> str | None:
    """Which declared value an expression holds, as far as its name tells."""
    if isinstance(node, nodes.Call):
        if getattr(node.node, "name", None) == "dict" and node.args:
            return value_of(node.args[0])
        called = package_macro(node.node) or ""
        name = (
            called.removeprefix("new_") if called.startswith("new_") or called == "engine" else ""
        )
    elif isinstance(node, nodes.Name):
        name = node.name
    elif isinstance(node, nodes.Getattr) and (value_of(node.node) or node.attr == "cursor"):
        name = node.attr
    else:
        return None
    name = OTHER_NAMES.get(name, name)
    return name if name in DECLARATIONS else None


def undeclared_keys(macro: Macro) -> Iterator[str]:
    for node, owner, key in _keys_used(macro):
        value = value_of(owner)
        if value and key not in declared_keys(value) and macro.name != "read_state":
            yield f"{macro.place(node)}: {value} declares no key '{key}'"


def _keys_used(macro: Macro) -> Iterator[tuple[nodes.Node, nodes.Node, str]]:
    for read in macro.tree.find_all(nodes.Getattr):
        if read.attr not in METHODS:
            yield read, read.node, read.attr
    for item in macro.tree.find_all(nodes.Getitem):
        if isinstance(item.arg, nodes.Const) and isinstance(item.arg.value, str):
            yield item, item.node, item.arg.value
    for call in macro.tree.find_all(nodes.Call):
        method = getattr(call.node, "attr", None)
        owner = call.node.node if method in METHODS else call
        for keyword in call.kwargs if method in (None, "update") else []:
            yield call, owner, keyword.key
        first = call.args[0] if call.args else None
        if method in ("get", "pop", "setdefault") and isinstance(first, nodes.Const):
            yield call, owner, first.value
        elif isinstance(first, nodes.Dict) and (method or "").startswith(("update", "new_")):
            for pair in first.items:
                if isinstance(pair.key, nodes.Const):
                    yield call, owner, pair.key.value


def wrong_calls(macro: Macro) -> Iterator[str]:
    for reference in macro.tree.find_all(nodes.Getattr):
        name = package_macro(reference)
        if name and name not in all_macros():
            yield f"{macro.place(reference)}: there is no macro {name}"
    for call in macro.tree.find_all(nodes.Call):
        for callee, arguments in _callees(call):
            for problem in _argument_problems(call, callee, arguments):
                yield f"{macro.place(call)}: {callee.name} {problem}"


def _callees(call: nodes.Call) -> Iterator[tuple[Macro, list[nodes.Node]]]:
    macros, name, arguments = all_macros(), package_macro(call.node), call.args
    if name == "write_step":
        name, arguments = package_macro(arguments[0]), arguments[1:]
    if name in macros:
        yield macros[name], arguments
    elif isinstance(call.node, nodes.Call) and getattr(call.node.node, "attr", "") == "dispatch":
        hook = getattr(call.node.args[0], "value", None)
        yield from (
            (each, arguments) for each in macros.values() if each.name.endswith(f"__{hook}")
        )


def _argument_problems(call: nodes.Call, callee: Macro, arguments: list) -> Iterator[str]:
    parameters = callee.parameters
    takes = {node.name for node in callee.tree.find_all(nodes.Name)}
    given = dict(zip(parameters, arguments, strict=False)) | {k.key: k.value for k in call.kwargs}
    if len(arguments) > len(parameters) and "varargs" not in takes:
        yield "gets too many arguments"
    for name in given.keys() - set(parameters) if "kwargs" not in takes else ():
        yield f"has no parameter {name}"
    required = parameters[: len(parameters) - len(callee.tree.defaults)]
    for name in required if not (call.dyn_args or call.dyn_kwargs) else ():
        if name not in given:
            yield f"lacks the argument {name}"
    for name, argument in given.items():
        wanted, found = value_of(nodes.Name(name, "load")), value_of(argument)
        if wanted and found and wanted != found:
            yield f"takes a {wanted}, and gets a {found}"


def unknown_variables(macro: Macro) -> Iterator[str]:
    """A name that is called is one of dbt's macros, and Jinja raises an error if it is missing."""
    names = list(macro.tree.find_all(nodes.Name))
    known = CONTEXT | {name.name for name in names if name.ctx != "load"}
    called = {id(call.node) for call in macro.tree.find_all(nodes.Call)}
    tested = {id(test.node) for test in macro.tree.find_all(nodes.Test) if "defined" in test.name}
    for name in names:
        if name.name not in known and id(name) not in called | tested:
            yield f"{macro.place(name)}: {name.name} is never set"


def unused_parameters(macro: Macro) -> Iterator[str]:
    """A hook takes what any engine's version of it needs."""
    read = {name.name for name in macro.tree.find_all(nodes.Name) if name.ctx == "load"}
    if "__ingest_" not in macro.name and not macro.name.startswith("test_"):
        for name in macro.parameters:
            if name not in read and not name.startswith("_"):
                yield f"{macro.place(macro.tree)}: {macro.name} does not use {name}"


def errors_without_a_code(macro: Macro) -> Iterator[str]:
    for call in macro.tree.find_all(nodes.Call):
        if package_macro(call.node) in ("fail", "guard") and len(call.args) > 1:
            code = call.args[1]
            if isinstance(code, nodes.Const) and not re.fullmatch(r"[a-z][a-z0-9_]*", code.value):
                yield f"{macro.place(call)}: the error needs a code in lower case"
        elif getattr(call.node, "attr", "") == "raise_compiler_error" and macro.name != "fail":
            yield f"{macro.place(call)}: raise errors with dbt_ingest.fail"


CHECKS = [undeclared_keys, wrong_calls, unknown_variables, unused_parameters, errors_without_a_code]


@pytest.mark.parametrize("check", CHECKS)
def test_macros(check):
    assert [finding for macro in all_macros().values() for finding in check(macro)] == []


@pytest.mark.parametrize("value", sorted(DECLARATIONS.keys() - {"state", "settings"}))
def test_each_key_is_described_where_it_is_declared(value):
    comment = all_macros()[DECLARATIONS[value]].comment
    assert set(re.findall(r"^    (\w+)(?:  |$)", comment, flags=re.M)) == declared_keys(value)


if __name__ == "__main__":
    wanted = [Path(argument).resolve() for argument in sys.argv[1:]]
    for each in all_macros().values():
        if any(each.file.is_relative_to(path) for path in wanted):
            for check in CHECKS:
                for finding in dict.fromkeys(check(each)):
                    print(finding)
