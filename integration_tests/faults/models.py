"""One kind of model for each way in which the package writes."""

from harness.cases import merge_config
from harness.engines import NO_FILE_LOAD
from harness.landing import Landing
from harness.project import Project

_INCREMENTAL = {"materialized": "incremental_load", "meta": {"watermark": "ts"}}
_CDC = {
    "materialized": "cdc_merge",
    "unique_key": "id",
    "meta": {"sequence_by": "seq", "operation": "op", "watermark": "ts"},
}
CONFIGS = {
    "full": {"materialized": "full_load"},
    "replica": {"materialized": "replicate", "meta": {"keep_versions": 1}},
    "keyed": merge_config(_INCREMENTAL, {"unique_key": "id", "meta": {"deleted_when": "op = 'D'"}}),
    "keyless": _INCREMENTAL,
    "partitioned": merge_config(_INCREMENTAL, {"meta": {"replace_by": "part"}}),
    "cdc": merge_config(_CDC, {"meta": {"tombstone_retention": "1 day"}}),
    "history": merge_config(_CDC, {"meta": {"scd_type": 2}}),
    "files": {"materialized": "file_load"},
    "exports": {"materialized": "file_load"},
}
KINDS = tuple(CONFIGS)
WINDOWED = ("keyed", "keyless", "partitioned", "cdc", "history")
FILE_KINDS = {
    "files": {"options": {"lost_files": "keep"}},
    "exports": {"require_marker": "_SUCCESS"},
}
SELECT = "select * from {rows}"
STRICT, LENIENT = {"short": "length(v) < 4"}, {"modest": "length(v) < 6"}


def kinds_on(target: str) -> tuple[str, ...]:
    reads_files = target not in NO_FILE_LOAD
    return tuple(kind for kind in KINDS if reads_files or kind not in FILE_KINDS)


def kind_of(name: str) -> str:
    """Models are named `<kind>_<number>`."""
    return name.rpartition("_")[0]


def write(
    project: Project, name: str, rules: dict[str, str] = STRICT, select: str = SELECT
) -> None:
    kind = kind_of(name)
    config = merge_config(CONFIGS[kind], {} if kind == "replica" else {"meta": {"expect": rules}})
    if kind in FILE_KINDS:
        glob = str(Landing(project).root / kind / "*.csv")
        arguments = "".join(f", {key}={value!r}" for key, value in FILE_KINDS[kind].items())
        rows = f"{{{{ dbt_ingest.new_files({glob!r}{arguments}) }}}} as files"
    else:
        rows = "{src}"
    project.model(name, select.format(rows=rows), **config)
