"""What a regular expression is made of, as Python's own parser sees it."""

import re
import warnings
from re import _constants as codes  # type: ignore[attr-defined]
from re import _parser  # type: ignore[attr-defined]
from typing import Any

_REPEATS = (codes.MAX_REPEAT, codes.MIN_REPEAT, codes.POSSESSIVE_REPEAT)
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_CLASS = re.compile(r"\[\^?\]?[^\]]*\]")


def has_bare_choice(pattern: str) -> bool:
    """Whether a `|` stands outside every group."""
    depth = 0
    for character in _CLASS.sub("", _ESCAPE.sub("x", pattern)):
        depth += {"(": 1, ")": -1}.get(character, 0)
        if character == "|" and depth == 0:
            return True
    return False


def unshared_syntax(pattern: str) -> str | None:
    """A piece that Rust's regular expressions refuse, or read in another way."""
    for escape in _ESCAPE.findall(pattern):
        if escape in (r"\Z", r"\<", r"\>"):
            return str(escape)
    if flags := re.match(r"\(\?[a-z]*a[a-z]*\)", pattern):
        return flags[0]
    for members in _CLASS.findall(_ESCAPE.sub("x", pattern)):
        if operator := re.search(r"\[|&&|~~|--", members[1:]):
            return f"{operator[0]} in a class"
    return None


def has_optional_group(pattern: str) -> bool:
    """Whether a match may leave one of the capturing groups unmatched."""
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = _parser.parse(pattern)
    except re.error:
        return False
    return bool(_certain_groups(parsed) < parsed.state.groups - 1)


def _certain_groups(parsed: Any) -> int:
    count = 0
    for code, value in parsed:
        if code is codes.SUBPATTERN:
            count += (value[0] is not None) + _certain_groups(value[-1])
        elif code is codes.ASSERT or (code in _REPEATS and value[0] > 0):
            count += _certain_groups(value[-1])
    return count
