"""Kills, restarts and a full disk lose and double nothing."""

import itertools
import random
import resource
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psycopg2
import pytest

from cli.process import environment, until
from live import workload

# Each transaction adds ten rows, with a mark of its own. Without a key, a repeat would show.
LEDGER = """
create table app.ledger (mark bigint, n int, filler text);
alter table app.ledger replica identity full
"""
ENTRY = "insert into app.ledger select txid_current(), generate_series(1, 10), repeat('x', {})"


def disturbed(shop, fault, step, **options):
    script = Path(__file__).with_name("disturbed.py")
    command = [sys.executable, script, fault, str(step), *shop.arguments("--once")]
    variables = environment(**shop.environment)
    return subprocess.run(
        command, cwd=shop.project.root, env=variables, capture_output=True, text=True, **options
    )


def assert_whole_transactions(shop):
    if list(shop.landing.glob("app.ledger/**/*.parquet")):
        counts = shop.landed("ledger", "count(mark) over (partition by mark)")
        assert set(counts) <= {(0,), (10,)}


def write(connection, chance):
    """`live.workload`'s transaction, which also makes an entry in the ledger."""
    connection.cursor().execute(ENTRY.format(1))
    workload._transact(connection, chance)


@pytest.mark.parametrize("rounds", [4, pytest.param(30, marks=pytest.mark.weekly)])
def test_a_random_workload_with_kills_and_restarts(shop, pytestconfig, rounds):
    seed = pytestconfig.getoption("seed")
    chance = random.Random(seed)
    shop.sql(f"set search_path = app; {workload.TABLE}; {LEDGER}")
    login = shop.server.login | {"dbname": shop.name, "options": "-c search_path=app"}
    writing = partial(workload.running, partial(psycopg2.connect, **login), transact=write)

    with writing(seed=f"{seed}-first"):
        until(lambda: shop.sql("select 1 from app.accounts"))
        disturbed(shop, "kill", chance.randint(10, 25))
        shop.begin()
        for _ in range(rounds):
            running = shop.start("--batch-time", "0.1")
            running.logs("landed", times=chance.randint(1, 3))
            time.sleep(chance.uniform(0, 0.3))
            running.kill()
            assert_whole_transactions(shop)
            disturbed(shop, chance.choice(["kill", "full"]), chance.randint(8, 40))
            assert_whole_transactions(shop)
            if chance.random() < 0.3:
                shop.build()

    running = shop.start("--batch-time", "0.1")
    for mode in ["fast", "immediate"]:
        with writing(seed=f"{seed}-{mode}"):
            running.logs("landed", times=running.err.count("landed") + 2)
        shop.server.restart(mode)
    running.logs("is back", times=2)
    running.stop()
    shop.catch_up("accounts", "ledger")
    assert shop.landed("ledger", "count(mark)") == shop.sql("select count(*) from app.ledger")
    assert shop.landed("accounts", "bool_or(_moved and _unchanged is not null)") == [(True,)]
    assert shop.landed("accounts", "count(*) = count(distinct (_sequence, id))") == [(True,)]


@pytest.mark.weekly
@pytest.mark.parametrize("fault", ["kill", "full"])
def test_a_fault_at_each_step(shop, fault):
    shop.sql(f"{LEDGER}; create table app.second (id serial primary key)")
    shop.sql(ENTRY.format(5000))
    for is_copy in (True, False):
        for step in itertools.count(1):
            shop.sql(f"{ENTRY.format(5000)}; insert into app.second default values")
            ended = disturbed(shop, fault, step)
            assert "Traceback" not in ended.stderr
            assert_whole_transactions(shop)
            if ended.returncode == 0:
                break
            if not is_copy:  # so that the next try starts from the same state
                shop.capture()
        assert step > 15
    assert shop.landed("ledger", "count(mark)") == shop.sql("select count(*) from app.ledger")
    assert shop.landed("second", "count(id)") == shop.sql("select count(*) from app.second")


def test_a_write_that_fails_leaves_the_changes_in_the_slot(shop):
    shop.sql(LEDGER)
    shop.capture()
    shop.sql(ENTRY.format(5000))
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (10_000, 10_000))
    ended = disturbed(shop, "kill", 0, preexec_fn=limit)
    assert (ended.returncode, "still in the slot" in ended.stderr) == (1, True)
    shop.capture()
    assert shop.landed("ledger", "count(mark)") == [(10,)]
