"""Each value arrives exactly, by way of a copy and by way of the log."""

import pytest

from capture import cells

AWKWARD = ["", " ", "NULL", '"', 'a,"b"\\', "x\r\ny\n", "\\.", "\ufeffÅsa 🚀", "{a}", "\\N"]
# The declared type, the type that it lands in, and values.
TYPES = [
    ("text", "varchar", AWKWARD),
    ("char(4)", "varchar", ["a", ""]),
    ("boolean", "boolean", ["t", "f"]),
    ("smallint", "smallint", ["-32768"]),
    ("bigint", "bigint", ["-9223372036854775808", "9223372036854775807"]),
    ("real", "float", ["0.1", "1e-45", "3.4028235e38", "NaN", "-Infinity", "-0"]),
    ("float8", "double", ["0.30000000000000004", "5e-324", "NaN", "Infinity", "-0"]),
    ("numeric(38,10)", "decimal(38,10)", ["-" + "9" * 28 + "." + "9" * 10, "0"]),
    ("numeric(3,3)", "decimal(3,3)", ["0.001"]),
    ("numeric", "varchar", ["1." + "0" * 50 + "1", "1.50", "NaN", "Infinity"]),
    ("numeric(50,2)", "varchar", ["1e45"]),
    ("numeric(2,-3)", "varchar", ["12000"]),
    ("date", "date", ["2024-02-29", "infinity", "-infinity", "0044-03-15 BC", "12345-01-01"]),
    ("time", "time", ["24:00", "01:02:03.000004"]),
    ("timetz", "varchar", ["01:02:03.4+05:30"]),
    ("timestamp", "timestamp", ["infinity", "0001-01-01 00:00:00.000001 BC", "20000-01-01"]),
    (
        "timestamptz",
        "timestamp with time zone",
        ["2024-03-31 02:30:00.000001+05:45", "-infinity", "1500-01-01 12:00+00", "0044-03-15 BC"],
    ),
    ("interval", "varchar", ["1 year -2 days 00:00:00.000001"]),
    ("uuid", "uuid", ["ffffffff-0000-4000-8000-000000000001"]),
    ("json", "varchar", ['{"b": 1e999,  "b": 0.10}', "null"]),
    ("jsonb", "varchar", ['{"n": 12345678901234567890.123456789}', '""']),
    ("bytea", "blob", ["\\x", "\\x00ff0a22"]),
    ("app.mood", "varchar", ["so, so"]),
    ("app.price", "decimal(6,2)", ["12.5"]),
    ("app.pair", "varchar", ['(1,"a b")', "(,)"]),
    ("inet", "varchar", ["10.0.0.1/8"]),
    ("int4range", "varchar", ["[1,5)"]),
    ("integer[]", "integer[]", ["{}", "{1,NULL,-3}", "{NULL}"]),
    ("text[]", "varchar[]", [AWKWARD, [None], [""]]),
    ("numeric(5,2)[]", "decimal(5,2)[]", ["{1.5,NULL}"]),
    ("timestamptz[]", "timestamp with time zone[]", ['{"2024-01-01 10:00+02"}']),
    ("bytea[]", "blob[]", [[b"\0\\", b"", None]]),
    ("app.mood[]", "varchar[]", ['{ok,"so, so"}']),
    ("box[]", "varchar", ["{(1,1),(0,0);(2,2),(1,1)}"]),
    ("integer[][]", "varchar", ["{{1,2},{3,4}}"]),
    # Values that the usual type cannot hold.
    ("numeric(5,2)", "varchar", ["1.5", "NaN"]),
    ("bigint[]", "varchar", ["{1}", "{{1},{2}}"]),
    ("smallint[]", "varchar", ["[0:1]={1,2}"]),
    ("timestamp", "varchar", ["294276-12-31 23:59:59"]),
]


def test_every_type(shop):
    columns = ", ".join(f"c{number} {declared}" for number, (declared, *_) in enumerate(TYPES))
    shop.sql(f"""
        create type app.mood as enum ('ok', 'so, so');
        create domain app.price as numeric(6,2);
        create type app.pair as (a int, b text);
        create table app.typed (id serial primary key, {columns})
    """)

    def insert():
        with shop.connect() as connection:
            for number, (_, _, values) in enumerate(TYPES):
                statement = f"insert into app.typed (c{number}) values (%s)"
                for value in values:
                    connection.execute(statement.replace("%s", cast(value)), [value])

    def cast(value):
        return "%s::text[]" if isinstance(value, list) and bytes not in map(type, value) else "%s"

    insert()
    hostile = "-c datestyle=German -c timezone=Asia/Kolkata -c extra_float_digits=-5"
    shop.environment["PGOPTIONS"] = f"{hostile} -c bytea_output=escape -c intervalstyle=iso_8601"
    assert "NaN" in shop.capture().err
    shop.scaffold().ends()
    insert()
    shop.sql("insert into app.typed (c0) values (repeat('long', 1000000))")
    assert "copying" not in shop.catch_up("typed")
    types = shop.project.columns("app_typed")
    assert list(types.values()) == ["integer", *(landed for _, landed, _ in TYPES)]


def test_keys_large_values_truncates_and_partitions(shop):
    large = "(select string_agg(md5(random()::text), '') from generate_series(1, 70))"
    shop.sql("""
        create table app.docs (a text, b timestamptz, n int, body text, primary key (b, a));
        create table app.whole (id int primary key, n int, body text);
        alter table app.whole replica identity full;
        create table app.indexed (id int primary key, code text not null unique, n int);
        alter table app.indexed replica identity using index indexed_code_key;
        create table app.keyless (n int, body text);
        alter table app.keyless replica identity full;
        create table app.swapped (id int primary key deferrable, n int);
        alter table app.swapped replica identity full;
        create table app.parted (id int primary key, body text) partition by range (id);
        create table app.low partition of app.parted for values from (0) to (10);
        create table app.high (body text, id int primary key);
        alter table app.parted attach partition app.high for values from (10) to (20);
        create table app.empty (id int primary key);
        alter table app.docs alter a set storage external, alter body set storage external;
        alter table app.whole alter body set storage external;
        alter table app.keyless alter body set storage external;
        alter table app.parted alter body set storage external;
    """)
    shop.sql(f"""
        insert into app.docs values ('x', now(), 1, {large}), ({large}, now(), 2, {large});
        insert into app.whole values (1, 1, {large}), (2, 2, '');
        insert into app.indexed values (1, 'a', 1), (2, 'b', 2);
        insert into app.keyless values (1, {large}), (2, null), (2, null), (2, '');
        insert into app.swapped values (1, 1), (2, 2);
        insert into app.parted values (1, {large}), (11, {large}), (12, 'c');
    """)
    tables = ["docs", "whole", "indexed", "keyless", "swapped", "parted", "empty"]
    shop.begin()
    shop.sql("""
        update app.docs set n = n + 1;
        update app.docs set a = 'y' where a = 'x';
        update app.docs set a = 'z', b = b + '1 hour' where a = 'y';
        update app.whole set id = id + 10;
        update app.indexed set code = 'c' where id = 1;
        delete from app.indexed where id = 2;
        update app.keyless set n = 3 where n = 1;
        delete from app.keyless where ctid = (select min(ctid) from app.keyless where body is null);
        insert into app.keyless values (2, '');
        update app.swapped set id = id + 1;
        update app.parted set id = 14 where id = 11;
        update app.parted set id = 13 where id = 1;
    """)
    shop.sql("begin; delete from app.docs; rollback")
    assert "copying" not in shop.catch_up(*tables)
    assert ("body", True) in shop.landed("docs", "coalesce(_unchanged, ''), _moved")

    shop.sql("""
        update app.docs set a = 'x' where a = 'z';
        insert into app.whole values (5, 5, 'gone');
        truncate app.whole, app.keyless;
        insert into app.whole values (6, 6, null);
        insert into app.empty values (1);
    """)
    assert "copying" not in shop.catch_up(*tables)


@pytest.mark.weekly
def test_names_stay_text(shop):
    table = 'app."Order\'s {{ x }} [1]/*"'
    names = {"Order ID": "order_id", "order_id": "order_id_", "_sequence": "_source_sequence"}
    names |= {'a"b': 'a"b', "x,y": "x_y", "100%": "100%", "{% if %}": "%_if_%", "é's": "é's"}
    columns = ", ".join('"{}" text'.format(name.replace('"', '""')) for name in names)
    shop.sql(f"""
        create table {table} ({columns}, primary key ("Order ID", "é's"));
        alter table {table} alter "x,y" set storage external;
        insert into {table} values ('1', '2', '3', '4', repeat('5', 3000), '6', '7', '8');
        create table app.order_s_x_1 (id int primary key)
    """)
    shop.begin()
    shop.sql(f"update {table} set order_id = 'changed'")
    shop.catch_up("order_s_x_1")
    [model] = shop.project.root.glob("models/app/app_order_s_x_1_*.sql")
    cells.assert_equal(shop, table, shop.project, model.stem, names)
    assert "2 tables: 2 kept" in shop.scaffold("--check").ends().out
