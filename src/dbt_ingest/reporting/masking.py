"""Takes row values out of errors and causes.

The package's own errors keep values on a line of their own, which is cut off. Engines quote values
in too many ways to list them. So there a word stays only if it is known to be no data: a name, a
word of the model's or the package's code, or one of error_words.txt.
"""

import re
from importlib.resources import files

from dbt_ingest.dbt_errors import unwrapped
from dbt_ingest.output import one_line
from dbt_ingest.project import Project

GAP = "…"
_WORD = re.compile(r"\w+")
_HEADING = re.compile(r"\A\s*(?:(?:Compilation|Database|Runtime) Error(?: in .*)?\n\s*)+")
# The package's errors end with the values from rows, which may themselves hold line breaks.
_VALUES_LINE = re.compile(r"\sValues: .*", re.DOTALL)
# These are raised before a row is read, so their first line holds only names.
_BEFORE_ROWS = re.compile(
    r"(?:Binder|Catalog|Parser|Permission|Out of Memory) Error: "
    r"|IO Error: No files found"
    r"|(?:relation|column|function|schema|type) \S+ does not exist$"
    r"|operator does not exist: |permission denied for |syntax error at "
    r"|\[(?:TABLE_OR_VIEW_NOT_FOUND|UNRESOLVED_\w+|PARSE_SYNTAX_ERROR|PATH_NOT_FOUND)\b"
)
_CODE = re.compile(r" \[[a-z0-9_]+\]\Z")
# An error of release 0.2 has no code, and may have values anywhere after its first clause.
_AFTER_FIRST_CLAUSE = re.compile(r'\s*(?:[(".:]| = ).*', re.DOTALL)


def package_words(project: Project) -> frozenset[str]:
    """If the package is not found, more is masked, never less."""
    texts = [files(__package__).joinpath("error_words.txt").read_text(encoding="utf-8")]
    for path in (project.packages_dir() / "dbt_ingest" / "macros").rglob("*.sql"):
        texts.append(re.sub(r"(?s)\{#.*?#\}", "", path.read_text(encoding="utf-8")))
    return frozenset(word for word in _words(" ".join(texts)) if not word[0].isdigit())


class Mask:
    def __init__(
        self, dataset: str, names: list[str], settings: str, code: str, words: frozenset[str]
    ):
        self._dataset, self._common = dataset, words
        self._names = {name.lower() for name in names}
        self._own = _words(" ".join([*names, settings]))
        self._code = {word for word in _words(code) if not word[0].isdigit()}

    def error(self, message: str) -> str:
        text = _VALUES_LINE.sub("", _HEADING.sub("", unwrapped(message))).strip()
        if text.startswith(f"{self._dataset}: "):
            return self._own_error(one_line(text.removeprefix(f"{self._dataset}: ")))
        # Later lines repeat the row, or the SQL with its watermark.
        line = text.partition("\n")[0].strip()
        if _BEFORE_ROWS.match(line):
            return line
        line = re.sub(r"""(?<!\w)(?:(["'`]).*\1(?!\w)|["'`].*)""", self._quoted, line)
        return _joined(self._known(line, numbers=False))

    def cause(self, cause: str) -> str:
        if cause.lower() in self._names:
            return cause
        cause = re.sub(r'"[^"]*"?', self._quoted, cause)
        return _joined(self._known(cause, numbers=True)) or GAP

    def _own_error(self, text: str) -> str:
        if _CODE.search(text):
            return text
        return _joined(self._known(_AFTER_FIRST_CLAUSE.sub(f" {GAP}", text), numbers=False))

    def _known(self, text: str, *, numbers: bool) -> str:
        """One unknown word takes all up to the next space with it, as in an address."""

        def is_known(word: str) -> bool:
            if word[0].isdigit() and not numbers:
                return False
            return word in self._common or word in self._own or word in self._code

        def kept(run: re.Match[str]) -> str:
            plain = run[0].replace(GAP, "")
            has_symbols = not _WORD.sub("", plain).isascii()
            if all(map(is_known, _words(plain))) and not has_symbols:
                return run[0]
            return GAP + (run[0][-1] if run[0][-1] in ".,:;" else "")

        return re.sub(r"\S+", kept, text)

    def _quoted(self, found: re.Match[str]) -> str:
        return found[0] if found[0][1:-1].lower() in self._names else GAP


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _joined(text: str) -> str:
    return re.sub(rf"{GAP}(?:[\s.,:;]*{GAP})+", GAP, text)
