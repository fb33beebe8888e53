"""Changes that leave the catalog as it was, or that come after a table is published."""

import pytest


def test_a_column_that_is_renamed_and_back(shop):
    shop.sql("create table app.t (id int primary key, n int); insert into app.t values (1, 1)")
    shop.begin()
    shop.sql("alter table app.t rename n to m")
    shop.sql("update app.t set m = 2; insert into app.t values (2, 5)")
    shop.sql("alter table app.t rename m to n")
    shop.catch_up("t")


@pytest.mark.weekly
def test_a_partition_that_comes_and_goes(shop):
    shop.sql("""
        create table app.t (id int primary key) partition by list (id);
        create table app.one partition of app.t for values in (1);
        insert into app.t values (1)
    """)
    shop.begin()
    shop.sql("create table app.two partition of app.t for values in (2)")
    shop.sql("insert into app.t values (2)")
    shop.sql("drop table app.two")
    shop.catch_up("t")


def test_a_new_partition_of_a_table_without_a_key_takes_updates(shop):
    shop.sql("""
        create table app.t (id int, n int) partition by list (id);
        create table app.one partition of app.t for values in (1);
        alter table app.t replica identity full;
        alter table app.one replica identity full
    """)
    shop.start("--once").refuses("Give the table a primary key")
    shop.sql("create table app.two partition of app.t for values in (2)")
    shop.sql("insert into app.t values (2, 1)")
    assert shop.sql("update app.t set n = 2 returning id") == [(2,)]


@pytest.mark.weekly
def test_a_deleted_checkpoint_after_a_new_key(shop):
    shop.sql("create table app.t (id int primary key, n int); insert into app.t values (1, 1)")
    shop.capture()
    shop.sql("alter table app.t drop constraint t_pkey, add primary key (id, n)")
    shop.begin()
    shop.build()
    (shop.landing / ".dbt-ingest/capture.json").unlink()
    shop.sql("insert into app.t values (2, 2)")
    shop.catch_up("t")
