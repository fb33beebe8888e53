"""Tables change in ways that leave no rows in the log, and the models must follow."""

import pytest

CHANGES = {
    "plain": "alter table app.plain add more text",
    "used": "alter table app.used add more int[][]; update app.used set more = '{{1}}'",
    "filled": """
        alter table app.filled add more int default 7;
        alter table app.filled alter more drop default
    """,
    "dropped": "alter table app.dropped drop n; insert into app.dropped values (3)",
    "again": "alter table app.again drop n; alter table app.again add n numeric(6,2)",
    "renamed": "alter table app.renamed rename n to m",
    "rounded": "alter table app.rounded alter n type numeric(9,1), alter id type bigint",
    "doubled": "alter table app.doubled alter n type numeric(6,2) using n * 2",
    "replaced": """
        create table app.next (id int primary key, n numeric(6,2));
        insert into app.next values (9, 9);
        drop table app.replaced;
        alter table app.next rename to replaced
    """,
}


def test_columns(shop):
    for name in CHANGES:
        shop.sql(f"create table app.{name} (id int primary key, n numeric(6,2))")
        shop.sql(f"insert into app.{name} values (1, 1.25), (2, null)")
    shop.begin()
    shop.build()
    for name, change in CHANGES.items():
        shop.sql(f"update app.{name} set n = 2.75 where id = 2")
        shop.sql(change)
    said = shop.capture().err
    shop.build()
    assert {name for name in CHANGES if f"app.{name}: copying" not in said} == {"plain", "used"}
    shop.assert_equal(*CHANGES.keys() - {"rounded"})
    assert shop.project.rows("app_rounded", "id, n::text") == [(1, "1.30"), (2, "2.80")]
    assert shop.project.rows("app_dropped", "n") == [(None,)] * 3
    assert '"more" (varchar) is new' in shop.scaffold("--check").ends(1).out


def test_partitions_labels_and_new_tables(shop):
    shop.sql("""
        create type app.mood as enum ('ok');
        create table app.moods (id int primary key, mood app.mood[]);
        insert into app.moods values (1, '{ok}');
        create table app.parted (id int primary key) partition by list (id);
        create table app.one partition of app.parted for values in (1, 11);
        create table app.two partition of app.parted for values in (2);
        insert into app.parted values (1), (2)
    """)
    shop.begin()
    shop.sql("create table app.three partition of app.parted for values in (3)")
    shop.sql("alter type app.mood add value 'fine'")
    shop.sql("vacuum full app.moods")
    assert "copying" not in shop.capture().err

    attach = "alter table app.parted attach partition app.two for values in (2)"
    for change in [
        "alter table app.parted detach partition app.two",
        attach,
        "truncate app.one",
        f"alter table app.parted detach partition app.two; delete from app.two; {attach}",
    ]:
        shop.sql(change)
        assert "app.parted: copying" in shop.capture().err
    shop.sql("""
        insert into app.parted values (3), (11);
        alter type app.mood rename value 'ok' to 'good';
        create table app.late (id int primary key);
        insert into app.late values (1)
    """)
    shop.capture()
    assert "3 tables: 2 kept, 1 written" in shop.scaffold().ends().out
    shop.sql("insert into app.late values (2)")
    shop.catch_up("moods", "parted", "late")
    assert shop.landed("late", "id") == [(1,), (2,), (None,)]


@pytest.mark.weekly
@pytest.mark.parametrize(
    "change",
    [
        "drop constraint t_pkey, add primary key (id, n)",
        "rename id to code",
        "alter n type text, alter at type timestamptz",
        "alter t type bytea using t::bytea, alter n type int[] using array[n]",
        "alter price set default 'NaN'; update app.t set price = default where id = 1",
    ],
)
def test_a_change_that_the_models_cannot_follow_stops_them_until_written_anew(shop, change):
    shop.sql("""
        create table app.t (id int primary key, n int, at timestamp, t text, price numeric(5,2));
        insert into app.t values (1, 1, 'infinity', 'a"é', 1), (2, 2, '2024-01-01 1:02:03.4', '', 2)
    """)
    shop.begin()
    shop.build()
    shop.sql(f"update app.t set n = 5 where id = 1; alter table app.t {change}")
    assert "its models cannot follow" in shop.capture().err
    shop.build(ok=False)
    assert shop.project.rows("app_t", "id, n") == [(1, 1), (2, 2)]
    assert "Delete its two models" in shop.scaffold("--check").ends(1).out

    for file in (shop.project.root / "models/app").iterdir():
        file.unlink()
    shop.scaffold().ends()
    # The old key's events are discarded, which a load does only when it is forced.
    forced = ["--vars", "{ingest_force: [app_t]}"] if "id" in change.partition(";")[0] else []
    shop.build("--full-refresh", *forced)
    shop.assert_equal("t")
    shop.sql("delete from app.t where price = 2")
    shop.catch_up("t")


def test_generated_columns_never_break_the_application(shop):
    shop.sql("""
        create table app.t (id int primary key, twice int generated always as (id * 2) stored);
        alter table app.t replica identity full;
        insert into app.t values (1)
    """)
    shop.capture()
    shop.sql("update app.t set id = 2")
    shop.capture()
    if int(shop.sql("show server_version_num")[0][0]) >= 180000:
        assert shop.landed("t", "_operation, twice")[-1] == ("update", 4)
    else:
        assert 'generated columns "twice"' in shop.scaffold().ends().out
