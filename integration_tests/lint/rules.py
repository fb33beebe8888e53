"""The constructs that dbt 2 runs differently, or not at all, each with the form that both share."""

import re
from collections.abc import Iterator

from jinja2 import nodes
from jinja2.nodes import Node

from lint import patterns

# A construct, and what to write in its place.
Broken = Iterator[tuple[str, str]]

_BLOCK = "use a template block, or ~"
_LITERAL = "write a Jinja list or mapping"
_PARSERS = ("fromjson", "fromyaml")
_METHODS = {
    "format": f"dbt 2 substitutes again inside the values, so {_BLOCK}",
    "encode": "dbt 2 has no bytes; `| urlencode` shows a text's UTF-8",
    "fromkeys": "fill the mapping in a loop",
    "fullmatch": "use re.search('^(?:...)$', text)",
}
_FILTERS = {"pprint": "dbt 2 lays it out differently, so write the text yourself"}
_ATTRIBUTES = {
    "microsecond": "read it from `| string`",
    "itertools": "use loops",
}
# How many arguments a filter takes by position on dbt 2.
_POSITIONAL = {"join": 1, "max": 0, "min": 0, "sort": 0, "sum": 0, "unique": 0}
_LAZY_FILTERS = ("map", "select", "reject", "selectattr", "rejectattr", "unique")
_MUTATORS = ("append", "clear", "extend", "insert", "pop", "remove", "setdefault", "update")
_REGEX_FUNCTIONS = ("compile", "findall", "match", "search", "split", "sub")
_TIME_FIELDS = {"year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo"}
_VERSION_NAMES = ("dbt_version", "is_dbt2")


def broken_by(node: Node, parent: Node) -> Broken:
    yield from _names(node, parent)
    yield from _operators(node)
    yield from _statements(node)
    if isinstance(node, nodes.Filter):
        yield from _filter(node, parent)
    if isinstance(node, nodes.Call) and isinstance(node.node, nodes.Name):
        yield from _function(node, node.node.name, parent)
    if isinstance(node, nodes.Call) and isinstance(node.node, nodes.Getattr):
        owner, method = node.node.node, node.node.attr
        yield from _method(node, owner, method)
        yield from _time_method(node, method)
        if _name(owner) == "re" and method in _REGEX_FUNCTIONS:
            yield from _regex(node, method)


def _names(node: Node, parent: Node) -> Broken:
    name = _name(node)
    if name in _VERSION_NAMES:
        yield f"the version test {name}", "put the branch in macros/support/dbt_versions.sql"
    if isinstance(node, nodes.Getattr):
        if name in _ATTRIBUTES:
            yield f".{name}", _ATTRIBUTES[name]
        if name == "config" and _is_variable(node.node, "adapter"):
            yield "adapter.config", "read `target`"
        if name in ("append", "extend") and isinstance(parent, nodes.Assign):
            yield f".{name} kept in a variable", "call it on its list"
    if _is_variable(node, "kwargs") and _depends_on_order(parent):
        yield "the order of kwargs", "take a mapping as an argument, or use `kwargs | sort`"
    if _is_variable(node, "context") and isinstance(parent, nodes.Operand):
        yield "`in context`", "dbt 2 finds every name there, so use adapter.dispatch"


def _depends_on_order(parent: Node) -> bool:
    if isinstance(parent, nodes.Filter):
        return parent.name in ("first", "items", "join", "last", "list")
    return isinstance(parent, nodes.For) or _name(parent) in ("items", "keys", "values")


def _operators(node: Node) -> Broken:
    if isinstance(node, nodes.Compare) and len(node.ops) > 1:
        yield "a chain of comparisons", "join single comparisons with `and`"
    if isinstance(node, nodes.Mod):
        yield from _percent_format(node.left)
    if isinstance(node, nodes.Pow) and _is_beyond_128_bits(node):
        yield "an integer beyond 128 bits", "write it as text"
    if isinstance(node, nodes.Test) and node.name == "sequence":
        yield "`is sequence`", "use `is iterable`, with `is string` and `is mapping`"
    if isinstance(node, nodes.Getitem) and _may_reach_before_start(node.arg):
        yield "a slice from the end by more than 1", "count from the start, or use removesuffix"


def _percent_format(template: Node | None) -> Broken:
    if isinstance(template, nodes.Const) and isinstance(template.value, str):
        rest = re.sub(r"%(%|s|(0\d+)?d|\.\d+f)", "", template.value)
        if "%" in rest:
            yield "a % format other than %s, %d, %05d or %.2f", _BLOCK


def _is_beyond_128_bits(power: nodes.Pow) -> bool:
    base, exponent = power.left, power.right
    if isinstance(base, nodes.Const) and isinstance(exponent, nodes.Const):
        return bool(base.value**exponent.value >= 2**127)
    return False


def _may_reach_before_start(index: Node) -> bool:
    """Python stops such a bound at the start. dbt 2 takes it for the end."""
    bounds = (index.start, index.stop) if isinstance(index, nodes.Slice) else ()
    return any(isinstance(bound, nodes.Neg) and bound.node != nodes.Const(1) for bound in bounds)


def _statements(node: Node) -> Broken:
    if isinstance(node, nodes.For) and isinstance(node.iter, nodes.Name):
        growth = [nodes.Getattr(node.iter, method, "load") for method in ("append", "extend")]
        if any(call.node in growth for call in node.find_all(nodes.Call)):
            yield "a list that grows during its own loop", "loop over a range, or recurse"
    unpacks = isinstance(node, nodes.Assign) and isinstance(node.target, nodes.Tuple)
    if unpacks and isinstance(getattr(node, "node", None), nodes.Const):
        yield "unpacking a string", "unpack a list"
    if isinstance(node, nodes.Macro):
        yield from _parsed_blocks(node)


def _parsed_blocks(macro: nodes.Macro) -> Broken:
    blocks = {_name(block.target) for block in macro.find_all(nodes.AssignBlock)}
    for call in macro.find_all(nodes.Call):
        parses = _name(call.node) in _PARSERS and call.args
        if parses and isinstance(call.args[0], nodes.Name) and call.args[0].name in blocks:
            yield f"{_name(call.node)} of the set block {call.args[0].name}", _LITERAL


def _filter(node: nodes.Filter, parent: Node) -> Broken:
    name, keywords = node.name, [keyword.key for keyword in node.kwargs]
    if name in _FILTERS:
        yield f"| {name}", _FILTERS[name]
    if len(node.args) > _POSITIONAL.get(name, len(node.args)):
        yield f"a positional argument of | {name}", "name it, or use `| map(attribute=...)` first"
    if name in ("sum", "min", "max") and "attribute" in keywords:
        yield f"| {name}(attribute=...)", f"use `| map(attribute=...) | {name}`"
    if name == "int" and node.args[:1] == [nodes.Const(None)]:
        yield "| int(none)", "test for none first"
    if name == "groupby" and node.args and isinstance(getattr(node.args[0], "value", ""), int):
        yield "| groupby on lists", "group mappings, by a key's name"
    if name == "format":
        yield from _percent_format(node.node)
    if name in _LAZY_FILTERS and _is_condition(node, parent):
        yield f"| {name} as a condition", "add `| list`, as dbt 1 finds it true even when empty"


def _is_condition(node: Node, parent: Node) -> bool:
    return isinstance(parent, nodes.Not) or getattr(parent, "test", None) is node


def _function(call: nodes.Call, name: str, parent: Node) -> Broken:
    if name == "return" and not isinstance(parent, nodes.ExprStmt | nodes.Output):
        yield "return inside an expression", "put `{% do return(...) %}` in an if block"
    if name in _PARSERS and call.args and _text(call.args[0]) is not None:
        yield f"{name} of a literal", _LITERAL
    if name == "fromjson" and len(call.args) + len(call.kwargs) > 1:
        yield "a default for fromjson", "dbt 2 returns bad JSON as text, so test the result's type"
    if name == "local_md5" and any(map(_is_tojson, call.find_all((nodes.Call, nodes.Filter)))):
        yield "a hash of tojson", "dbt 2 sorts keys and keeps non-ASCII, so hash a text of your own"


def _is_tojson(node: Node) -> bool:
    if isinstance(node, nodes.Call):
        return _is_variable(node.node, "tojson")
    return isinstance(node, nodes.Filter) and node.name == "tojson"


def _method(call: nodes.Call, owner: Node, method: str) -> Broken:
    if method in _METHODS and not _is_variable(owner, "dbt_ingest"):
        yield f".{method}()", _METHODS[method]
    if method == "split" and isinstance(owner, nodes.Const):
        yield ".split() of a literal", "write a list"
    if method in _MUTATORS and _root(owner) in ("model", "context"):
        yield f"a write to dbt's {_root(owner)}", "pass the value, or keep it in the run's memory"
    if method == "get" and _is_variable(owner, "context"):
        yield "context.get()", "dbt 2 finds every name there, so use adapter.dispatch"
    if method == "update" and call.args and (call.kwargs or call.dyn_kwargs):
        yield ".update(mapping, key=value)", "update twice"
    if method == "update" and any(_is_call_of(argument, "zip") for argument in call.args):
        yield ".update(zip(...))", "use .update(dict(zip(...)))"
    if method == "dict" and not call.args:
        yield "a row's .dict()", "use dict(zip(result.column_names, row))"
    if method == "replace" and {keyword.key for keyword in call.kwargs} - _TIME_FIELDS:
        yield "a relation's .replace()", "use .incorporate()"


def _time_method(call: nodes.Call, method: str) -> Broken:
    keywords = {keyword.key: keyword.value for keyword in call.kwargs}
    if method == "replace" and keywords.get("tzinfo") == nodes.Const(None):
        yield ".replace(tzinfo=none)", "build a new datetime from the parts"
    if method == "isoformat" and (call.args or keywords):
        yield "an argument of .isoformat()", "use `| string` or .strftime()"
    if method == "strftime" and any("%f" in (_text(argument) or "") for argument in call.args):
        yield "%f in .strftime()", "use `| string`, as dbt 2 gives nine digits"


def _regex(call: nodes.Call, function: str) -> Broken:
    if call.kwargs:
        yield f"a named argument of re.{function}", "dbt 2 ignores it; use (?i), or pass a count"
    pattern = _text(call.args[0]) if call.args else None
    if pattern is None:
        return
    if piece := patterns.unshared_syntax(pattern):
        yield f"{piece} in a pattern", "use $, <, >, an escape, or a class such as [0-9]"
    if function == "match" and patterns.has_bare_choice(pattern):
        yield "re.match of a choice", "put the choice in (?:...)"
    if function == "findall" and patterns.has_optional_group(pattern):
        yield "re.findall with a group that may not match", "let each group match, if only ''"


def _name(node: Node) -> str | None:
    """The last word of `a` or `a.b`."""
    if isinstance(node, nodes.Getattr):
        return node.attr
    return node.name if isinstance(node, nodes.Name) else None


def _root(node: Node) -> str | None:
    """The first word of `a.b['c']`."""
    while isinstance(node, nodes.Getattr | nodes.Getitem):
        node = node.node
    return _name(node)


def _is_variable(node: Node, name: str) -> bool:
    return isinstance(node, nodes.Name) and node.name == name


def _is_call_of(node: Node, name: str) -> bool:
    return isinstance(node, nodes.Call) and _is_variable(node.node, name)


def _text(node: Node) -> str | None:
    """A string literal, or a concatenation with a letter in place of each part that is not one."""
    if isinstance(node, nodes.Concat):
        return "".join(_text(part) or "x" for part in node.nodes)
    return node.value if isinstance(node, nodes.Const) and isinstance(node.value, str) else None
