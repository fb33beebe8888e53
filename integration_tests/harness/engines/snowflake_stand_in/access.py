"""Grants, policies and tags. They are kept and shown, but hide no value from a query."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

_CLAUSE = re.compile(r"WITH (ROW ACCESS POLICY \S+ ON \(.*?\)|TAG \(.*?'\))")


@dataclass
class Access:
    """By a relation's full name. Tests read and set it."""

    grants: dict[str, set[tuple[str, str]]] = field(default_factory=lambda: defaultdict(set))
    # The clauses of its DDL, each with its column or none.
    clauses: dict[str, list[tuple]] = field(default_factory=lambda: defaultdict(list))
    hidden_rows: dict[str, int] = field(default_factory=dict)  # from dbt's role, by a row policy
    future_readers: set[tuple[str, str]] = field(default_factory=set)  # TABLE or VIEW, and a role
    foreign_policies: set[str] = field(default_factory=set)  # dbt's role has no privilege on these
    managed: bool = False  # only the schema's owner can revoke

    def reset(self) -> None:
        self.__init__()

    def created(self, name: str, kind: str, sql: str) -> None:
        """A relation that copies grants takes no future ones. None keeps its policies."""
        if "COPY GRANTS" not in sql:
            self.grants[name] = {("SELECT", role) for on, role in self.future_readers if on == kind}
        kept = self.clauses[name] if "COPY TAGS" in sql else []
        self.clauses[name] = [each for each in kept if each[1].startswith("TAG")]
        self.clauses[name] += [(None, clause) for clause in _CLAUSE.findall(sql)]

    def moved(self, old: str, new: str | None) -> None:
        for kept in (self.grants, self.clauses):
            kept[new] = kept.pop(old, kept.default_factory())

    def ddl(self, name: str) -> str:
        lines = [f"create or replace TABLE {name} ("]
        lines += [f"\t{on} VARCHAR WITH {clause}," for on, clause in self.clauses[name] if on]
        lines.append(")" + " ".join(f"WITH {text}" for on, text in self.clauses[name] if not on))
        text = "\n".join(lines)
        for policy in self.foreign_policies:
            text = re.sub(rf"(?<=POLICY ){policy}( ON \(.*?\))?", "#unknown_policy", text)
        return text + ";"


def without_clauses(sql: str) -> str:
    """sqlglot does not know them all."""
    return _CLAUSE.sub("", re.sub(r"\sCOPY TAGS\b", "", sql)) if sql.startswith("CREATE") else sql
