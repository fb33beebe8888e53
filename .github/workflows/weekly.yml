# What CI has no time for: the rest of each engine's tests, and every fault.
name: Weekly

on:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  rest:
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        make:
          - test-postgres PART=rest
          - test-ducklake PART=rest
          - test-spark PART=rest
          - test-iceberg PART=rest
          - test-trino PART=rest
          - test-databricks PART=rest
          - test-snowflake PART=rest
          - test-bigquery PART=rest
          - test-slow
          - test-duckdb-1.5
          - test-warehouse
          - test-faults
          - test-scaffold-postgres
          - test-mysql
          - test-queues
          - test-schedulers
    steps:
      - uses: actions/checkout@v4
        # The tests of an upgrade take the first release from git's history.
        with: {fetch-depth: 0}
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - uses: mamba-org/setup-micromamba@v2
      - run: make dbt-utils
      - run: make ${{ matrix.make }}
