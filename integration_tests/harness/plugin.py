"""The pytest options and markers. Loaded with `-p`, as pytest reads conftest.py too late."""

import pytest

from harness import engines

# A failed comparison there would not show its two sides otherwise.
pytest.register_assert_rewrite("harness.expectations", "faults")

_TRANSACTION_MODES = {
    "duckdb": [True, False],
    "ducklake": [True, False],
    "postgres": [True],
    "dbt2": [True],
}


def pytest_addoption(parser):
    parser.addoption("--target", choices=engines.NAMES, default="duckdb", help="engine to test on")
    parser.addoption("--part", choices=["quick", "rest"], help="run one part; see README.md")
    parser.addoption("--account", help="play the cases through this dbt profile, or profile:target")
    parser.addoption("--seed", type=int, default=0, help="seed of the property and fault tests")
    parser.addoption("--histories", type=int, help="histories that each property test plays")
    parser.addoption("--audits", action="store_true", help="leave audits on in every project")
    parser.addoption("--all-faults", action="store_true", help="try every fault, not a sample")
    parser.addoption("--writes-only", action="store_true", help="--all-faults, less the reads")


def pytest_report_header(config):
    return f"target: {config.getoption('target')}"


def pytest_generate_tests(metafunc):
    """A test that takes `transactions` runs in each way that the engine can run a load."""
    if "transactions" in metafunc.fixturenames:
        target = metafunc.config.getoption("target")
        modes = _TRANSACTION_MODES.get(target, [False])
        sampled = metafunc.definition.get_closest_marker("sampled")
        if sampled and len(modes) > 1 and not metafunc.config.getoption("all_faults"):
            modes = [sampled.kwargs["transactions"]]
        names = ["transactions" if mode else "autocommit" for mode in modes]
        metafunc.parametrize("transactions", modes, ids=names)


def _part_of(item, target: str) -> str:
    if target == "duckdb":
        quick = not item.get_closest_marker("slow")
    else:
        quick = any(target in mark.args for mark in item.iter_markers("quick_on"))
    return "quick" if quick else "rest"


def pytest_collection_modifyitems(config, items):
    target = config.getoption("target")
    part, account = config.getoption("part"), config.getoption("account")
    others = [
        item
        for item in items
        if (part and _part_of(item, target) != part)
        or (account and not item.get_closest_marker("contained"))
    ]
    config.hook.pytest_deselected(items=others)
    items[:] = [item for item in items if item not in others]
    names = {target, engines.family(target)}
    # dbt 2 runs on a plain DuckDB, where Iceberg and Databricks only resemble Spark.
    exact_names = names if target == "dbt2" else {target}
    for item in items:
        unfit = [mark for mark in item.iter_markers("only") if not exact_names & set(mark.args)]
        unfit += [mark for mark in item.iter_markers("skip_on") if names & set(mark.args)]
        for mark in unfit:
            reason = mark.kwargs.get("reason") or f"specific to {', '.join(mark.args)}"
            item.add_marker(pytest.mark.skip(reason=f"{item.name} on {target}: {reason}"))
