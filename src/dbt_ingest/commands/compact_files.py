from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

from dbt_ingest.commands.options import ProfilesDir, ProjectDir, Target, Vars, duration, size
from dbt_ingest.compaction import formats, guards
from dbt_ingest.compaction.files import File, partitions
from dbt_ingest.errors import Mistake
from dbt_ingest.output import counted, note
from dbt_ingest.project import Project, nearest_root


def compact_files(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The folder, with subfolders.")],
    target_size: Annotated[int, size("The size to aim for, such as 256MB.")] = 128_000_000,
    min_age: Annotated[float, duration("Leave files that are newer than this.")] = 0,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be merged, and change nothing.")
    ] = False,
    project_dir: ProjectDir = None,
    profiles_dir: ProfilesDir = None,
    target: Target = None,
    variables: Vars = None,
) -> None:
    """Merge small Parquet files, partition by partition.

    Nothing is removed until the merged file's count and checksum match. After a kill, run it again.
    A concurrent reader never sees a partial file, but may briefly miss the rows being merged, or
    fail on a file that has gone. A folder that a `file_load` model reads is refused.

    Example: `dbt-ingest compact-files lake/events --target-size 256MB --dry-run`
    """
    # Imported here, to spare the other commands the time that DuckDB and Arrow take.
    from dbt_ingest.compaction.parquet import connected
    from dbt_ingest.compaction.partition import Compactor, mend

    if not directory.is_dir():
        raise Mistake(f"{directory} is not a folder. Name a local folder of Parquet files.")
    root = directory.resolve()
    folders = list(partitions(root))
    # First of all, so that no refusal leaves rows hidden.
    for folder in folders:
        mend(folder, dry_run=dry_run)
    formats.refuse_tables(folders)
    # A scheduler may call us from anywhere, on a landing folder inside its project.
    if project_dir := project_dir or nearest_root() or nearest_root(root):
        guards.refuse_loaded(folders, Project.locate(project_dir, profiles_dir, target, variables))
    else:
        note("There is no dbt project here, so file_load models were not checked (--project-dir).")

    went = came = 0
    with connected() as parquet:
        compactor = Compactor(parquet, target_size, min_age)
        for folder in folders:
            if dry_run:
                groups = compactor.plan(folder)
                old, count = [file for group in groups for file in group], len(groups)
                outcome = f"at most {counted(count, 'file')}"
            else:
                old, new = compactor.compact(folder)
                count, outcome = len(new), _described(new)
            if old:
                print(f"{directory / folder.relative_to(root)}: {_described(old)} -> {outcome}")
            went, came = went + len(old), came + count
    summary = f"{'Would merge' if dry_run else 'Merged'} {counted(went, 'file')} into {came:,}."
    print(summary if went else "Nothing to merge.")


def _described(files: Iterable[File]) -> str:
    sizes = [file.size for file in files]
    return f"{counted(len(sizes), 'file')} ({decimal(sum(sizes))})"
