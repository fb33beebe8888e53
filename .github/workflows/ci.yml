name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    # This image comes with PostgreSQL and Maven.
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        # The tests of an upgrade take the first release from git's history.
        with: {fetch-depth: 0}
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements/*.txt
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - uses: mamba-org/setup-micromamba@v2
      - name: Let the tests take dbt 2 off the network without being root
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make dbt-utils
      - run: .ci/run
