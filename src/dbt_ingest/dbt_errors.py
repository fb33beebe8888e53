"""Frees an error's text from what dbt puts around it. Only here do dbt 1 and 2 need two forms."""

import re

_HEADINGS = [
    # dbt 1
    r"Encountered an error[^:\n]*:",
    r"(?:Compilation|Runtime) Error(?: in macro .*)?$",
    # dbt 2
    r"\[error\] \[[^\]]*\]:",
    r"Error executing materialization macro \S+ for model [^:\n]*:",
    r"Failed to [\w ]+? invalid operation:",
    r"Compilation Error(?: for [^:\n]*)?:",
]
_TRACES = [
    # dbt 1
    r"> (?:in|called by) .*",
    # dbt 2, whose backtrace runs to the end
    r"\(in .*:\d+\)$",
    r"--> .*",
    r"0: (?:<unknown>|\w+::)[\s\S]*",
]
_HEADING = re.compile(rf"\A(?:\s*(?:{'|'.join(_HEADINGS)}))+", re.MULTILINE)
_TRACE = re.compile(rf"^ *(?:{'|'.join(_TRACES)})", re.MULTILINE)


def unwrapped(error: str) -> str:
    """Empty if dbt gave no more than a heading."""
    return _TRACE.sub("", _HEADING.sub("", error)).strip()
