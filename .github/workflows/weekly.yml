# What CI has no time for: the rest of each engine's tests, every fault, and the newest dbt 2.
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
          - test-dbt2 PART=rest
          - test-slow
          - test-cli
          - test-duckdb-1.5
          - test-warehouse
          - test-faults
          - test-scaffold-postgres
          - test-debezium
          - test-mysql
          - test-queues
          - test-capture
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
      - name: Let the tests take dbt 2 off the network without being root
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make dbt-utils
      - run: make ${{ matrix.make }}

  newest-dbt2:
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - name: Let the tests take dbt 2 off the network without being root
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install the newest release, and let it fetch its binary while it has a network
        env: {DO_NOT_TRACK: "1", DBT_SEND_ANONYMOUS_USAGE_STATS: "false"}
        run: |
          python -m venv .venv-newest
          .venv-newest/bin/pip install 'dbt>=2,<3'
          .venv-newest/bin/dbt --version
      - run: make --keep-going demo-dbt2 test-dbt2 DBT=$PWD/.venv-newest/bin/dbt
