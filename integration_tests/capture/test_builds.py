"""`--select`, and the manual's page."""

import pytest

from harness import pages

ORDERS = "create table app.orders (id int primary key, n int); insert into app.orders values (1, 1)"


@pytest.mark.weekly
def test_a_running_capture_builds_what_has_landed(shop):
    shop.sql(ORDERS)
    shop.begin()
    running = shop.start("--select", "bronze_app_orders+")
    running.logs("the run succeeded")
    shop.sql("alter table app.orders add note text default 'new'; update app.orders set n = 2")
    running.logs("copying")
    shop.sql("insert into app.orders values (2, 2)")
    [*_, last] = running.logs(r"(postgres-\S+): 1 change landed", times=2)
    running.stop()
    running = shop.start("--select", "bronze_app_orders+")
    running.logs("the run succeeded")
    running.stop()
    shop.assert_equal("orders")
    assert any(last in str(ids) for ids in shop.project.rows("_ingest_ledger", "trigger_id"))


@pytest.mark.weekly
def test_a_single_run_owes_a_build_until_one_succeeds(shop):
    shop.sql(ORDERS)
    shop.begin()
    shop.project.model("report", "select missing from {{ ref('app_orders') }}")
    assert "the build failed" in shop.start("--once", "-s", "bronze_app_orders+").ends(1).err
    shop.project.model("report", "select n from {{ ref('app_orders') }}")
    shop.capture("-s", "bronze_app_orders+")
    assert shop.project.rows("report") == [(1,)]
    assert "report" not in shop.capture("-s", "bronze_app_orders+").err


@pytest.mark.page("capture.md")
@pytest.mark.weekly
def test_the_page(page, shop):
    def run(heading):
        for program, *arguments in pages.commands(page.take(heading, "sh")):
            if program == "dbt":
                shop.build(*arguments[1:])
            else:
                shop.command(*[shop.dsn if "host=" in it else it for it in arguments]).ends()

    shop.sql(ORDERS)
    run("Capturing PostgreSQL")
    shop.assert_equal("orders")
    shop.sql("update app.orders set id = 2")
    run("Running it")
    shop.assert_equal("orders")
    run("The slot")
    assert not shop.slots()
