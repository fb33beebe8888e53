"""All that the page may show. A field not declared here, such as a watermark, is dropped."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from dbt_ingest import inline
from dbt_ingest.capturing import status as captures
from dbt_ingest.project import Project
from dbt_ingest.reporting import errors

KINDS = (
    *("failing", "skipped", "failing tests", "late", "unusual", "incomplete", "doubtful"),
    *("not ready", "misconfigured", "quarantining"),
)
_CAUSES = 8


class Remedy(BaseModel):
    next_step: str
    command: str


class Problem(Remedy):
    kind: str
    reason: str
    alternatives: list[Remedy] = []


class Cause(BaseModel):
    text: str
    rows: int
    new: int


class Capture(BaseModel):
    slot: str
    summary: str
    problems: list[Problem]


class Load(BaseModel):
    number: int
    mode: str | None
    status: str
    started_at: datetime | None
    finished_at: datetime | None
    read: int | None
    applied: int | None
    quarantined: int | None

    @property
    def seconds(self) -> float | None:
        if self.started_at and self.finished_at:
            return max((self.finished_at - self.started_at).total_seconds(), 0)
        return None


class Model(BaseModel):
    dataset: str
    materialization: str
    schema_name: str
    tags: list[str]
    row_count: int | None
    lag_seconds: int | None
    max_lag_seconds: int | None
    last_load_at: datetime | None
    failures: int
    quarantine_size: int
    problems: list[Problem]
    loads: list[Load]  # oldest first
    causes: list[Cause]
    error: errors.ShownError | None
    has_older_code: bool

    @property
    def kinds(self) -> list[str]:
        return sorted({problem.kind for problem in self.problems}, key=rank)

    @property
    def last_failure(self) -> Load | None:
        return next((load for load in reversed(self.loads) if load.status == "failed"), None)

    def top_causes(self, *, only_new: bool) -> list[tuple[str, int]]:
        counts = [(cause.text, cause.new if only_new else cause.rows) for cause in self.causes]
        counts = sorted((each for each in counts if each[1]), key=lambda each: (-each[1], each[0]))
        if rest := sum(rows for _, rows in counts[_CAUSES:]):
            return [*counts[:_CAUSES], ("other causes", rest)]
        return counts


class Facts(BaseModel):
    project: str
    target: str
    now: datetime
    models: list[Model]
    captures: list[Capture] = []
    look_back: float = 86400
    first_command: str | None = None  # if nothing has been loaded


def rank(kind: str) -> int:
    return KINDS.index(kind) if kind in KINDS else len(KINDS)


def gather(project: Project, loads: int, since: float) -> Facts:
    request = {"loads": loads, "since": f"{since:.0f} seconds"}
    head, *found = inline.ask(project, "reporting/facts.jinja", request)
    slots = captures.slot_reports(captures.landings(project), since)
    return Facts(
        **head,
        models=[_model(each) for each in found],
        captures=[Capture(**slot) for slot in slots],
        look_back=since,
    )


def _model(found: dict[str, Any]) -> Model:
    messages = [load["error"] for load in found["loads"] if load["error"]]
    message = found["last_error"] or (messages[-1] if messages else None)
    return Model(**found | {"error": message and errors.shown(found["dataset"], message)})
