import itertools
import os
import shutil
import signal
import struct
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from pyarrow import parquet as pq

from cli.process import dbt_of, environment
from dbt_ingest.commands.compact_files import compact_files
from dbt_ingest.compaction import guards
from dbt_ingest.compaction.files import Unfit, partitions
from dbt_ingest.compaction.parquet import Field, Parquet, faithful_schema
from dbt_ingest.errors import Failure, Mistake
from dbt_ingest.locks import locked


@pytest.fixture
def lake(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lake").mkdir()
    return tmp_path / "lake"


def write(path, select):
    path.parent.mkdir(parents=True, exist_ok=True)
    duckdb.execute(f"copy ({select}) to '{path}' (format parquet)")


def write_ids(folder, ids):
    for index, value in enumerate(ids):
        write(folder / f"{index}.parquet", f"select {value} as id")


def rows(folder, columns="id"):
    return duckdb.sql(f"select {columns} from '{folder}/**/*.parquet' order by all").fetchall()


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def killed_at(step, lake):
    command = [sys.executable, Path(__file__).with_name("killed_at.py"), str(step)]
    ended = subprocess.run([*command, "compact-files", lake], env=environment(), check=False)
    assert ended.returncode in (0, -signal.SIGKILL)
    return ended.returncode != 0


def during_the_merge(monkeypatch, action):
    merge = Parquet.merge
    monkeypatch.setattr(Parquet, "merge", lambda *args: (merge(*args), action()))


def test_each_partition_becomes_one_file_with_the_same_rows(start, lake):
    select = "select {} % 7 as id, [{{'a': 1.25}}] as nested, null::date as \"a b\" from range(3)"
    for day, number in itertools.product((1, 2), range(20)):
        write(lake / f"day={day}/{number}.parquet", select.format(number))
    (lake / "day=1/_SUCCESS").touch()
    before, names = rows(lake, "*"), listing(lake)

    assert "Would merge 40 files into 2." in start("compact-files", lake, "--dry-run").ends().out
    assert listing(lake) == names
    assert "Merged 40 files into 2." in start("compact-files", lake).ends().out
    assert rows(lake, "*") == before
    assert len(listing(lake)) == 5
    stored = duckdb.sql(f"from read_parquet('{lake}/*/*.parquet', hive_partitioning = false)")
    assert stored.columns == ["id", "nested", "a b"]


def test_files_grow_to_the_target_and_a_second_call_does_nothing(lake):
    for number in range(30):
        write(lake / f"{number}.parquet", f"select md5('{number}-' || range) as id from range(300)")
    before = rows(lake)
    compact_files(lake, target_size=60_000)
    sizes = sorted(path.stat().st_size for path in lake.iterdir())
    assert 45_000 <= sizes[1] <= sizes[-1] <= 60_000
    names = listing(lake)
    compact_files(lake, target_size=60_000)
    assert (listing(lake), rows(lake)) == (names, before)


def test_a_kill_before_any_step_leaves_every_row_once(lake):
    for step in itertools.count(1):
        folder = lake / str(step)
        write_ids(folder, [1, 1, 2])
        if not killed_at(step, folder):
            break
        compact_files(folder)
        assert (rows(folder), len(listing(folder))) == ([(1,), (1,), (2,)], 1), step
    assert step > 9


def test_a_kill_during_recovery_and_a_reused_name_lose_nothing(lake):
    write_ids(lake, [1, 2, 3])
    assert killed_at(5, lake)  # with all three in the hidden folder
    write(lake / "0.parquet", "select 4 as id")
    assert killed_at(2, lake)
    compact_files(lake)
    assert (rows(lake), len(listing(lake))) == ([(1,), (2,), (3,), (4,)], 1)


def test_held_sources_stay_if_their_merger_has_gone(lake):
    write_ids(lake, [1, 2])
    assert killed_at(6, lake)  # just after publishing
    next(lake.glob("compacted-*")).unlink()
    with pytest.raises(Failure, match="which is gone"):
        compact_files(lake)
    assert len(list(lake.glob(".*/*.held"))) == 2


def test_a_file_that_arrives_meanwhile_is_left(lake, monkeypatch):
    write_ids(lake, [1, 2])
    during_the_merge(monkeypatch, lambda: write(lake / "a.parquet", "select 3 as id"))
    compact_files(lake)
    assert (rows(lake), listing(lake)[:-1]) == ([(1,), (2,), (3,)], ["a.parquet"])


@pytest.mark.parametrize(
    ("change", "expected"),
    [(lambda path: write(path, "select 9 as id"), [(1,), (9,)]), (Path.unlink, [(1,)])],
    ids=["rewritten", "removed"],
)
def test_a_source_that_changes_meanwhile_undoes_the_merge(lake, monkeypatch, change, expected):
    write_ids(lake, [1, 2])
    during_the_merge(monkeypatch, lambda: change(lake / "1.parquet"))
    compact_files(lake)
    assert rows(lake) == expected
    assert listing(lake) == [f"{index}.parquet" for index in range(len(expected))]


@pytest.mark.parametrize(
    "wrong", ["(1, 2), (1, 2)", "(1, 2), (1, 2), (4, 3)", "(0, 0), (0, 0), (3, 4)"]
)
def test_a_wrong_merge_removes_nothing(lake, monkeypatch, wrong):
    write(lake / "0.parquet", "values (1, 2), (1, 2)")
    write(lake / "1.parquet", "values (3, 4)")
    monkeypatch.setattr(Parquet, "_write", lambda _, __, path: write(path, f"values {wrong}"))
    with pytest.raises(Failure, match="count and checksum"):
        compact_files(lake)
    assert listing(lake) == ["0.parquet", "1.parquet"]


def test_a_merge_that_duckdbs_own_hash_would_pass_removes_nothing(lake, monkeypatch):
    write(lake / "0.parquet", "values ('4111111011111110')")
    write(lake / "1.parquet", "values ('other')")
    wrong = "values ('4111111911111115'), ('other')"
    monkeypatch.setattr(Parquet, "_write", lambda _, __, path: write(path, wrong))
    with pytest.raises(Failure, match="count and checksum"):
        compact_files(lake)
    assert listing(lake) == ["0.parquet", "1.parquet"]


def test_what_does_not_belong_together_stays_apart(lake, start):
    write_ids(lake, [1, 2])
    write(lake / "cents.parquet", "select 12.75 as id")
    write(lake / "wider.parquet", "select 3 as id, 'x' as note")
    write(lake / "list1.parquet", "select [{'a': 1}] as id")
    write(lake / "list2.parquet", "select [{'a': 1.5}] as id")
    shutil.copy(lake / "0.parquet", lake / "latin\udce9.parquet")
    write_ids(lake / "_temporary", [4, 5])
    (lake / "half.parquet").write_bytes((lake / "0.parquet").read_bytes()[:-9])
    (lake / "link.parquet").symlink_to("cents.parquet")
    kept = set(listing(lake)) - {"0.parquet", "1.parquet"}
    compaction = start("compact-files", lake).ends()
    assert {name for name in listing(lake) if not name.startswith("compacted-")} == kept
    assert "left half.parquet: not readable" in compaction.err


ARROW_COLUMNS = {
    "duration": pa.array([60], pa.duration("s")),
    "fixed": pa.array([b"abcd"], pa.binary(4)),
    "half": pa.array([1.5]).cast(pa.float16()),
    "zoned": pa.array([1], pa.timestamp("ms", "Europe/Oslo")),
    "nanos": pa.array([1], pa.timestamp("ns")),
    "clock": pa.array([1], pa.time32("ms")),
    "unsigned": pa.array([2**64 - 1], pa.uint64()),
    "amount": pa.array([Decimal("0.49")], pa.decimal128(5, 2)),
    "category": pa.array(["a"]).dictionary_encode(),
    "vector": pa.array([[1.0, 2.0]], pa.list_(pa.float32(), 2)),
    "nested": pa.array([[("k", 1)]], pa.map_(pa.string(), pa.duration("ms"))),
    "nothing": pa.array([None]),
}


def test_a_merged_file_has_the_types_of_its_sources(lake):
    rows = pa.table(ARROW_COLUMNS)
    for number in range(3):
        metadata = {"owner": "shop", "pandas": f'{{"rows": {number}}}'}
        pq.write_table(rows.replace_schema_metadata(metadata), lake / f"{number}.parquet")
    stored = pq.read_metadata(lake / "0.parquet").schema
    compact_files(lake)
    [merged] = lake.iterdir()
    assert pq.read_table(merged).equals(pa.concat_tables([rows] * 3))
    assert pq.read_metadata(merged).schema.equals(stored)
    assert pq.read_schema(merged).metadata == {b"owner": b"shop"}


def test_columns_that_are_stored_alike_but_mean_other_things_stay_apart(lake):
    kinds = [pa.duration("s"), pa.duration("ms"), pa.int64()]
    kinds += [pa.timestamp("us", zone) for zone in ("UTC", "Asia/Tokyo")]
    for number, kind in enumerate(kinds * 2):
        pq.write_table(pa.table({"v": pa.array([60], kind)}), lake / f"{number}.parquet")
    compact_files(lake)
    columns = [pq.read_table(path)["v"] for path in lake.iterdir()]
    assert len(columns) == len(kinds)
    assert all(pa.chunked_array([[60, 60]], kind) in columns for kind in kinds)


@pytest.mark.parametrize(
    "value", ["uuid()", "'{}'::json", "interval 1 day", "'01:00:00+02'::timetz", "'a'::enum('a')"]
)
def test_duckdbs_own_types_are_kept_or_left(lake, value):
    write_ids(lake, [value, value])
    before = rows(lake, "id::varchar, typeof(id)")
    compact_files(lake)
    assert rows(lake, "id::varchar, typeof(id)") == before


def test_categories_that_outgrow_their_type_stay_readable(lake):
    for name in "ab":
        values = pa.array([f"{name}{number}" for number in range(100)])
        column = pa.DictionaryArray.from_arrays(pa.array(range(100), pa.int8()), values)
        pq.write_table(pa.table({"v": column}), lake / f"{name}.parquet")
    compact_files(lake)
    assert len({v for path in lake.iterdir() for v in pq.read_table(path)["v"].to_pylist()}) == 200


def by_access(lake, describe):
    return {describe(path): pq.read_table(path)["id"].to_pylist() for path in lake.iterdir()}


def test_no_row_gains_a_reader(lake):
    write_ids(lake, [0, 1, 2, 3])
    for number, mode in enumerate([0o644, 0o600] * 2):
        (lake / f"{number}.parquet").chmod(mode)
    compact_files(lake)
    assert by_access(lake, lambda it: it.stat().st_mode & 0o777) == {0o644: [0, 2], 0o600: [1, 3]}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_merged_file_has_the_owner_of_its_sources(lake):
    write_ids(lake, [0, 1, 2, 3])
    for number, owner in enumerate([(4001, 4002), (4001, 4003)] * 2):
        os.chown(lake / f"{number}.parquet", *owner)
    compact_files(lake)
    found = by_access(lake, lambda path: (path.stat().st_uid, path.stat().st_gid))
    assert found == {(4001, 4002): [0, 2], (4001, 4003): [1, 3]}


def test_files_whose_owner_cannot_be_kept_are_left(lake, monkeypatch, capsys):
    def refuse(*_):
        raise PermissionError

    write_ids(lake, [1, 2])
    monkeypatch.setattr(os, "chown", refuse)
    compact_files(lake)
    assert listing(lake) == ["0.parquet", "1.parquet"]
    assert "left 0.parquet and 1 other: only root" in capsys.readouterr().err


def test_an_acl_is_kept_and_the_folders_is_not_gained(lake):
    # Version 2, then the owner, the user 4001, the group, the mask and the others.
    entries = [(1, 6, -1), (2, 4, 4001), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *each) for each in entries)
    name = "system.posix_acl_access"
    write_ids(lake, [0, 1, 2, 3])
    for path in lake.iterdir():
        path.chmod(0o640)
    try:
        os.setxattr(lake, "system.posix_acl_default", acl)
    except OSError:
        pytest.skip("this file system has no ACLs")
    for number in (1, 3):
        os.setxattr(lake / f"{number}.parquet", name, acl)
    compact_files(lake)
    found = by_access(lake, lambda it: name in os.listxattr(it) and os.getxattr(it, name))
    assert found == {False: [0, 2], acl: [1, 3]}


def test_names_are_not_globs(lake):
    folder = lake / "it's [1]"
    folder.mkdir()
    for value, name in enumerate(["a1", "a[1]", "a*", "a?"]):
        write(lake / "new", f"select {value} as id")
        (lake / "new").rename(folder / f"{name}.parquet")
    compact_files(lake)
    assert (rows(lake), len(listing(folder))) == ([(0,), (1,), (2,), (3,)], 1)


def test_min_age_leaves_new_files(lake):
    write_ids(lake, [1, 2])
    compact_files(lake, min_age=3600)
    assert listing(lake) == ["0.parquet", "1.parquet"]


@pytest.mark.parametrize(
    "columns",
    [
        [("at", "INT96", "TIMESTAMP")],
        [("n", "FIXED_LEN_BYTE_ARRAY DECIMAL", "DOUBLE")],
        [("at", "INT64 TimestampType(NANOS=NanoSeconds())", "TIMESTAMP WITH TIME ZONE")],
        [("id", "INT32", "INTEGER"), ("ID", "INT32", "INTEGER")],
    ],
)
def test_columns_that_duckdb_would_change(columns):
    fields = [Field(name, 0, stored, read) for name, stored, read in columns]
    with pytest.raises(Unfit):
        faithful_schema([Field("root", len(fields), "", ""), *fields])


def test_two_compactors_do_not_share_a_partition(start, lake):
    write_ids(lake, [1, 2])
    with locked(lake, ""):
        assert "Another compact-files" in start("compact-files", lake).ends(1).err
    assert listing(lake) == ["0.parquet", "1.parquet"]


@pytest.mark.parametrize(
    ("sign", "content"),
    [
        ("_delta_log", b""),
        ("metadata/v1.metadata.json", b""),
        ("snapshot/snapshot-1", b"{}"),
        ("day=1/_started_42", b""),
        ("day=1/_committed_42", b"{}"),
        ("day=1/ducklake-1.parquet", b""),
        ("day=1/part-00000-5a1b-44c2_00003.c000.snappy.parquet", b""),
        ("day=1/000003_0.parquet", b""),
        # Formats that it has never heard of.
        ("unload_list", b'{"entries": [{"url": "s3://lake/day=1/0.parquet"}]}'),
        (".index/files.txt", b"day=1/1.parquet\n"),
        ("manifests/a1", b"Obj\x01\x00compressed"),
        ("_table_log/7.bin", b"\x00compressed"),
    ],
)
def test_the_files_of_a_table_format_are_refused(lake, sign, content):
    write_ids(lake / "day=1", [1, 2])
    (lake / sign).parent.mkdir(exist_ok=True)
    (lake / sign).write_bytes(content)
    names = listing(lake)
    for folder in (lake, lake / "day=1"):
        with pytest.raises(Mistake, match="whose readers rely on the names of its files"):
            compact_files(folder)
    assert listing(lake) == names


def test_other_files_beside_the_data_are_no_table_format(lake):
    for number, name in enumerate(["part-00000-5a1b-44c2-c000.snappy", "events_00001"]):
        write(lake / f"snapshot_day=1/{name}.parquet", f"select {number} as id")
    others = {"README.md": b"Read *.parquet", "metadata.json": b"{}", "_common_metadata": b"\0"}
    others |= {"snapshot_day=1/.a.parquet.crc": b"\0", "snapshot_day=1/a.csv.gz": b"\0"}
    for name, content in others.items():
        (lake / name).write_bytes(content)
    compact_files(lake)
    assert (rows(lake), len(list(lake.rglob("*.parquet")))) == ([(0,), (1,)], 1)


@pytest.mark.quick_on("dbt2")
@pytest.mark.weekly
def test_a_folder_that_file_load_reads_is_refused(project, start_on, lake):
    write_ids(lake / "read", [1, 2])
    write_ids(lake / "unread", [1, 2])
    select = "select * from {{ dbt_ingest.new_files(var('root', 'lake') ~ '/read/*.parquet') }}"
    project.model("events", select, materialized="file_load")
    start_on("compact-files", lake).refuses("The file_load model events reads")
    assert len(list(lake.rglob("*.parquet"))) == 4
    assert "Merged 2 files" in start_on("compact-files", lake / "unread").ends().out


@pytest.mark.weekly
def test_the_project_around_the_folder_is_checked(project, start):
    write_ids(project.root / "read", [1, 2])
    select = "select * from {{ dbt_ingest.new_files('read/*.parquet') }}"
    project.model("events", select, materialized="file_load")
    project.database.disconnect()
    arguments = ["compact-files", project.root / "read", "--profiles-dir", project.root]
    compaction = start(*arguments, cwd=project.root.parent, **dbt_of(project))
    compaction.refuses("The file_load model events reads")


@pytest.mark.parametrize(
    ("pattern", "refused"),
    [
        ("lake/**/*.parquet", True),
        ("lake/**", True),
        ("lake/day=*/0.parquet", True),
        ("lake/day=1/comp*", True),
        ("lake/day=1", True),
        ("lake/day={{1,2}}/*.parquet", True),
        ("file://{root}/lake/*/*", True),
        ("link/*.parquet", True),
        ("link/../*/*.parquet", True),
        ("lake/**/*.csv", False),
        ("lake/*.parquet", False),
        ("lake2/**/*.parquet", False),
        ("s3://lake/**/*.parquet", False),
    ],
)
def test_which_globs_read_a_folder(lake, tmp_path, pattern, refused):
    write_ids(lake / "day=1", [1])
    (tmp_path / "link").symlink_to(lake / "day=1")
    found = guards.read_by(pattern.format(root=tmp_path), tmp_path, set(partitions(lake)))
    assert found == (lake / "day=1" if refused else None)
