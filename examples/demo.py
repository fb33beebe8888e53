"""Runs two days of a small shop through the models in models/examples, and checks the result.

The environment variable DBT names the dbt to run, 1 or 2. By default it is the one beside Python.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import duckdb

PACKAGE = Path(__file__).resolve().parents[1]
CHOSEN_DBT = os.environ.get("DBT") or str(Path(sys.executable).with_name("dbt"))
DBT = str(Path(shutil.which(CHOSEN_DBT) or CHOSEN_DBT).absolute())
ENVIRONMENT = os.environ | {
    "DO_NOT_TRACK": "1",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "DBT_INGEST_DBT": DBT,
    "PYTHONPATH": str(PACKAGE / "src"),
}
REPORT = PACKAGE / "target" / "demo-report.html"
LOADED_MODELS = {file.stem for file in (PACKAGE / "models" / "examples").glob("*/*.sql")}

QUERIES = {
    "silver_customers": "select customer_id, name, city from silver_customers order by all",
    "silver_orders": "select order_id, sku, quantity, status from silver_orders order by all",
    "gold_sales_by_city": "select city, orders, list_value from gold_sales_by_city order by all",
    "gold_city_ranking": "select place, city from gold_city_ranking order by all",
    "silver_customers__changes": (
        "select _ingest_change as change, customer_id, city from silver_customers__changes"
        " where _load_id = 2 order by customer_id, change desc"
    ),
    "bronze_orders__quarantine": (
        "select _ingest_file, _ingest_line, _ingest_text, _ingest_reasons"
        " from bronze_orders__quarantine"
    ),
    "silver_customers__quarantine": (
        "select customer_id, lsn, op, _ingest_reasons from silver_customers__quarantine"
    ),
    "silver_orders__quarantine": (
        "select order_id, quantity, _ingest_reasons from silver_orders__quarantine"
    ),
}

HISTORY = """
    select
        dataset, load_id as load, mode, status, rows_read as read, rows_inserted as "+",
        rows_updated as "~", rows_deleted as "-", rows_quarantined as quarantined
    from ingest_loads
    order by started_at
"""


@dataclass(frozen=True)
class Day:
    number: int
    story: str
    expected: dict[str, list[str]]  # the rows of QUERIES, as comma-separated text


DAYS = [
    Day(
        1,
        "Three customers sign up, one of them moves, and three orders come in.",
        {
            "silver_customers": [
                "1, Fern Cafe, Bath",
                "2, Harbour Tea, Bristol",
                "3, Mill Bakery, York",
            ],
            "silver_orders": [
                "1001, 0010, 2, placed",
                "1002, 0020, 1, placed",
                "1003, 0010, 1, shipped",
            ],
            "gold_sales_by_city": ["Bath, 1, 49.00", "Bristol, 2, 42.50"],
        },
    ),
    Day(
        2,
        "Updates:     customer 2 moves, and order 1001 is shipped.\n"
        "Deletes:     customer 3 leaves, and order 1002 is cancelled.\n"
        "Late events: an old update of customer 3 must not bring it back,\n"
        "             and yesterday's order 1004 must not be missed.\n"
        "Bad events:  a change with the operation X, and an order for -2 cups.\n"
        "A bad file:  the orders come with a title, semicolons and a last line that is cut off.",
        {
            "silver_customers": [
                "1, Fern Cafe, Bath",
                "2, Harbour Tea, Cardiff",
                "4, Quay Kitchen, Bath",
            ],
            "silver_customers__changes": [
                "update_preimage, 2, Bristol",
                "update_postimage, 2, Cardiff",
                "delete, 3, York",
                "insert, 4, Bath",
            ],
            "silver_orders": [
                "1001, 0010, 2, shipped",
                "1003, 0010, 1, shipped",
                "1004, 0020, 3, placed",
                "1005, 0030, 6, placed",
            ],
            "gold_sales_by_city": ["Bath, 3, 125.50", "Cardiff, 1, 24.50"],
            "gold_city_ranking": ["1, Bath", "2, Cardiff"],
            "bronze_orders__quarantine": [
                "landing/day=2/orders.csv, 9, 1007;4;0030, it has fewer than 6 values"
            ],
            "silver_customers__quarantine": ["1, 109, X, unknown operation"],
            "silver_orders__quarantine": ["1006, -2, positive_quantity"],
        },
    ),
]


def create_project(root: Path) -> None:
    """A project with no models of its own, which installs the package and turns its examples on."""
    output = {"type": "duckdb", "path": "shop.duckdb"}
    variables = {"ingest_examples": True, "ingest_examples_landing": "landing"}
    files = {
        "dbt_project.yml": {"name": "shop", "profile": "shop", "vars": variables},
        "packages.yml": {"packages": [{"local": str(PACKAGE)}]},
        "profiles.yml": {"shop": {"target": "demo", "outputs": {"demo": output}}},
    }
    for name, content in files.items():
        (root / name).write_text(json.dumps(content))
    dbt(root, "deps")


def dbt(root: Path, *arguments: str) -> None:
    """Runs dbt, and shows its output only if it fails."""
    command = [DBT, *arguments, "--profiles-dir", str(root)]
    done = subprocess.run(command, cwd=root, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\ndbt {arguments[0]} failed.")


def show_results(root: Path) -> None:
    """Prints how each load ended. dbt 1 keeps its result line, and dbt 2 only says it succeeded."""
    for result in json.loads((root / "target" / "run_results.json").read_text())["results"]:
        name = result["unique_id"].removeprefix("model.dbt_ingest.")
        if name in LOADED_MODELS:
            print(f"  {name:<24} {result['message']}")


def show(root: Path, title: str, query: str) -> list[str]:
    print(title)
    with duckdb.connect(root / "shop.duckdb", read_only=True) as connection:
        table = connection.sql(query)
        table.show(max_width=120)
        return [", ".join(map(str, row)) for row in table.fetchall()]


def play(root: Path, day: Day) -> list[str]:
    """Delivers and loads one day's files, and returns what differs from the expected tables."""
    print(f"\n=== Day {day.number} ===\n{day.story}\n\n$ dbt build", flush=True)
    folder = Path("landing", f"day={day.number}")
    shutil.copytree(PACKAGE / "examples" / folder, root / folder)
    dbt(root, "build", "--vars", json.dumps({"ingest_examples_day": day.number}))
    show_results(root)
    print()
    found = {name: show(root, name, QUERIES[name]) for name in day.expected}
    return [
        f"Day {day.number}: {name} holds {rows}, and should hold {day.expected[name]}."
        for name, rows in found.items()
        if rows != day.expected[name]
    ]


def write_report(root: Path) -> None:
    print(f"\n=== The morning after ===\n$ dbt-ingest report --out {REPORT.name}", flush=True)
    arguments = ["report", "--out", str(REPORT), "--profiles-dir", str(root)]
    command = [sys.executable, "-m", "dbt_ingest", *arguments]
    if subprocess.run(command, cwd=root, env=ENVIRONMENT).returncode:
        sys.exit("dbt-ingest report failed.")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="dbt-ingest-demo-") as folder:
        root = Path(folder)
        create_project(root)
        problems = [problem for day in DAYS for problem in play(root, day)]
        print("\n=== Load history ===")
        loads = show(root, "ingest_loads", HISTORY)
        write_report(root)
    expected = len(DAYS) * len(LOADED_MODELS)
    if sum("committed" in load for load in loads) != expected:
        problems.append(f"ingest_loads should list {expected} committed loads.")
    if problems:
        sys.exit("\n".join(problems))
    print(f"Every table holds the expected rows. Open {REPORT.as_uri()} in a browser.")


if __name__ == "__main__":
    main()
