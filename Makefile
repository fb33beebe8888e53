PYTHON ?= python3.11
# Passed to pytest, as in: make test-postgres ARGS='-k late_update'
ARGS ?=
# `quick` or `rest` runs that part of an engine's tests; see integration_tests/README.md.
PART ?=
# Plays the cases on your own warehouse: make test-snowflake ACCOUNT=profile, or profile:target.
# It is not read from the environment, so that no run reaches an account by accident.
ACCOUNT =
override ARGS += $(ACCOUNT:%=--account %)

# Two environments, so that two versions each of dbt and DuckDB are tested.
DEV := .venv
ENGINES := .venv-engines
SPARK_JARS := .cache/spark-jars
QUEUES := .venv-queues
KAFKA_JARS := .cache/kafka-jars
PYTHON_SOURCE = $(shell find src examples benchmarks integration_tests/comparison integration_tests/lint -name '*.py' ! -name 'test_*')

UNLESS_WEEKLY = $(if $(filter quick,$(PART)),-m 'not weekly')

export DO_NOT_TRACK := 1

.PHONY: demo test test-project lint test-engines test-postgres test-ducklake test-spark \
	test-slow test-warehouse test-faults test-cli test-debezium compare bench bench-derived bench-growth bench-postgres bench-spark \
	bench-ducklake bench-erasure bench-files install install-engines lock

demo: $(DEV)/.dev
	$(DEV)/bin/python examples/demo.py

test: $(DEV)/.dev test-project
	$(DEV)/bin/pytest -n 2 --part quick $(ARGS)

test-slow: $(DEV)/.dev
	$(DEV)/bin/pytest --part rest $(UNLESS_WEEKLY) $(ARGS)

# The DuckDB suite on DuckDB 1.5, in the environment that also has the command and its extras.
.PHONY: test-duckdb-1.5
DUCKDB_1_5_QUICK = integration_tests/cases integration_tests/loads/test_renames.py integration_tests/erasure/test_edges.py \
	integration_tests/files/test_file_samples.py \
	-k '(losses- and not extract_) or reports- or columns- or schema_change- or failed_commit or erased_by_the_load or each_sample'
test-duckdb-1.5: $(QUEUES)/.queues
	$(QUEUES)/bin/python -m pytest $(if $(filter quick,$(PART)),$(DUCKDB_1_5_QUICK)) $(ARGS)

test-warehouse: $(DEV)/.dev
	$(DEV)/bin/pytest --target warehouse $(if $(PART),--part $(PART),integration_tests/cases) $(ARGS)

test-faults: $(DEV)/.dev
	$(DEV)/bin/pytest -n 2 --all-faults -m faults $(ARGS)

# Built twice, as the second build takes the incremental paths.
test-project: $(DEV)/.dev
	cd integration_tests && rm -rf target && mkdir target && ../$(DEV)/bin/dbt deps --quiet \
		&& ../$(DEV)/bin/dbt build --quiet && ../$(DEV)/bin/dbt build

# After a macro is added, renamed or removed.
.PHONY: catalog
catalog: $(DEV)/.dev
	cd integration_tests && ../$(DEV)/bin/python -m harness.catalog

# Needs dbt's hub. The tests use the package once it is there.
.PHONY: dbt-utils
dbt-utils: $(DEV)/.dev
	cd integration_tests/with_dbt_utils && ../../$(DEV)/bin/dbt deps --quiet

lint: $(DEV)/.bench
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy $(PYTHON_SOURCE)
	$(DEV)/bin/pytest -q integration_tests/lint

test-cli: $(DEV)/.dev
	@.ci/require chromium $(CHROMIUM) chromium chromium-browser google-chrome
	$(DEV)/bin/pytest integration_tests/cli $(UNLESS_WEEKLY) $(ARGS)

# The queues' environment has both the command's packages and PostgreSQL's adapter.
.PHONY: test-scaffold-postgres
test-scaffold-postgres: $(QUEUES)/.queues
	@.ci/require postgresql initdb '/usr/lib/postgresql/*/bin/initdb'
	$(QUEUES)/bin/python -m pytest --target postgres integration_tests/cli/test_scaffold.py $(ARGS)

test-engines: test-duckdb-1.5 test-dbt2 test-postgres test-ducklake test-spark test-iceberg test-trino test-debezium \
	test-databricks test-snowflake test-bigquery

test-postgres: $(ENGINES)/.engines
	@.ci/require postgresql initdb '/usr/lib/postgresql/*/bin/initdb'
	$(ENGINES)/bin/pytest --target postgres $(PART:%=--part %) $(ARGS)

test-ducklake: $(ENGINES)/.engines
	$(ENGINES)/bin/pytest --target ducklake $(PART:%=--part %) $(ARGS)

test-spark: $(ENGINES)/.spark $(SPARK_JARS)/.copied
	$(ENGINES)/bin/pytest --target spark $(PART:%=--part %) $(ARGS)

test-debezium: $(ENGINES)/.debezium
	@.ci/require postgresql initdb '/usr/lib/postgresql/*/bin/initdb'
	@.ci/require default-jre-headless java
	$(ENGINES)/bin/pytest integration_tests/live/test_debezium.py $(ARGS)

# MYSQLD names a MySQL 8.4 server. Without it, micromamba installs one.
.PHONY: test-mysql
MYSQLD ?= $(abspath .cache/mysql/bin/mysqld)
test-mysql: $(ENGINES)/.debezium
	@.ci/require default-jre-headless java
	command -v $(MYSQLD) || micromamba create -y -q -p $(abspath .cache/mysql) -c conda-forge mysql-server=8.4
	MYSQLD=$(MYSQLD) $(ENGINES)/bin/pytest integration_tests/live/test_mysql.py $(ARGS)

compare: $(DEV)/.dev
	cd integration_tests && ../$(DEV)/bin/python -m comparison

bench: $(DEV)/.bench .venv-sqlmesh/.alone
	PYTHONPATH=integration_tests $(DEV)/bin/python -m benchmarks $(ARGS)

bench-files: $(DEV)/.bench
	PYTHONPATH=integration_tests $(DEV)/bin/python -m benchmarks.files $(ARGS)

bench-postgres: $(ENGINES)/.engines
	@.ci/require postgresql initdb '/usr/lib/postgresql/*/bin/initdb'
	PYTHONPATH=integration_tests $(ENGINES)/bin/python -m benchmarks.servers postgres $(ARGS)

bench-ducklake: $(ENGINES)/.engines
	PYTHONPATH=integration_tests $(ENGINES)/bin/python -m benchmarks.servers ducklake $(ARGS)

bench-derived: $(ENGINES)/.engines
	@.ci/require postgresql initdb '/usr/lib/postgresql/*/bin/initdb'
	for target in duckdb postgres; do \
		PYTHONPATH=integration_tests $(ENGINES)/bin/python -m benchmarks.derived $$target $(ARGS) || exit; done

.PHONY: bench-audits
bench-audits: $(DEV)/.bench
	PYTHONPATH=integration_tests $(DEV)/bin/python -m benchmarks.audits $(ARGS)

bench-growth: $(ENGINES)/.engines
	@.ci/require postgresql initdb '/usr/lib/postgresql/*/bin/initdb'
	for target in duckdb postgres; do \
		PYTHONPATH=integration_tests $(ENGINES)/bin/python -m benchmarks.growth $$target || exit; done

bench-erasure: $(ENGINES)/.engines
	@.ci/require postgresql initdb '/usr/lib/postgresql/*/bin/initdb'
	for target in duckdb postgres; do \
		PYTHONPATH=integration_tests $(ENGINES)/bin/python -m benchmarks.erasure $$target $(ARGS) || exit; done

bench-spark: $(ENGINES)/.spark $(SPARK_JARS)/.copied
	PYTHONPATH=integration_tests $(ENGINES)/bin/python -m benchmarks.servers spark $(ARGS)

install: $(DEV)/.bench

# The pinned lists are complete, so pip has nothing to resolve.
PIP_INSTALL = $(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-deps -r $<
# Lets an environment import the engines' packages, which spares a second copy of dbt.
SEE_ENGINES = realpath $(ENGINES)/lib/*/site-packages > $$(echo $(@D)/lib/*/site-packages)/engines.pth
# The engines' `dbt` on this environment's Python, which has the adapter. Writing through a link would empty it.
OWN_DBT = rm -f $(@D)/bin/dbt \
	&& sed '1s|.*|\#!$(abspath $(@D))/bin/python|' $(ENGINES)/bin/dbt > $(@D)/bin/dbt && chmod +x $(@D)/bin/dbt

$(DEV)/.dev: requirements/dev.txt
	$(PYTHON) -m venv $(@D) && $(PIP_INSTALL) && touch $@

$(DEV)/.bench: requirements/bench.txt $(DEV)/.dev
	$(PIP_INSTALL) && touch $@

$(ENGINES)/.engines: requirements/engines.txt
	$(PYTHON) -m venv $(@D) && $(PIP_INSTALL) && touch $@

$(ENGINES)/.spark: requirements/spark.txt $(ENGINES)/.engines
	$(PIP_INSTALL) && touch $@

$(ENGINES)/.debezium: requirements/debezium.txt $(ENGINES)/.engines
	$(PIP_INSTALL) && touch $@

# The other dependencies are older copies of jars in pyspark, and would shadow them.
$(SPARK_JARS)/.copied: requirements/spark-jars.xml
	@.ci/require default-jre-headless java
	@.ci/require maven mvn
	rm -rf $(@D)
	mvn --batch-mode --quiet --file $< dependency:copy-dependencies \
		-DincludeGroupIds=io.delta,io.unitycatalog -DoutputDirectory=$(abspath $(@D))
	touch $@

# Queues, capture and schedulers.
.PHONY: test-queues test-capture test-schedulers bench-landing bench-capture

test-queues: $(QUEUES)/.queues $(KAFKA_JARS)/.copied
	@.ci/require postgresql initdb '/usr/lib/postgresql/*/bin/initdb'
	$(QUEUES)/bin/python -m pytest integration_tests/queues $(UNLESS_WEEKLY) $(ARGS) \
		$(if $(filter quick,$(PART)),--ignore integration_tests/queues/test_all_the_way.py)

# On the first PostgreSQL in the PATH, or else Debian's.
test-capture: $(QUEUES)/.queues
	@.ci/require postgresql initdb '/usr/lib/postgresql/*/bin/initdb'
	$(QUEUES)/bin/python -m pytest integration_tests/capture $(UNLESS_WEEKLY) $(ARGS)

test-schedulers: $(DEV)/.dev .venv-airflow/.alone .venv-dagster/.alone
	$(DEV)/bin/pytest integration_tests/schedulers $(ARGS)

bench-landing: $(QUEUES)/.queues $(KAFKA_JARS)/.copied
	PYTHONPATH=integration_tests $(QUEUES)/bin/python -m benchmarks.landing $(ARGS)

bench-capture: $(QUEUES)/.queues $(ENGINES)/.debezium install-dbt2
	@.ci/require postgresql initdb '/usr/lib/postgresql/*/bin/initdb'
	@.ci/require default-jre-headless java
	PYTHONPATH=integration_tests $(QUEUES)/bin/python -m benchmarks.capture $(ARGS)

$(QUEUES)/.queues: requirements/queues.txt | $(ENGINES)/.engines
	$(PYTHON) -m venv $(@D) && $(PIP_INSTALL)
	$(SEE_ENGINES)
	ln -sf $(abspath $(ENGINES))/bin/dbt $(@D)/bin/dbt && touch $@

.venv-%/.alone: requirements/%.txt
	$(PYTHON) -m venv $(@D) && $(PIP_INSTALL) && touch $@

$(KAFKA_JARS)/.copied: requirements/kafka-jars.xml
	@.ci/require default-jre-headless java
	@.ci/require maven mvn
	rm -rf $(@D)
	mvn --batch-mode --quiet --file $< dependency:copy-dependencies -DoutputDirectory=$(abspath $(@D))
	touch $@

# Each further engine has its own rules.
include $(wildcard integration_tests/harness/engines/*.mk)

install-engines: $(ENGINES)/.spark $(ENGINES)/.debezium $(QUEUES)/.queues $(SNOWFLAKE)/.snowflake $(TRINO)/.trino \
	$(ICEBERG)/.layered .venv-databricks/.layered .venv-bigquery/.installed install-servers

# One at a time, as Maven, micromamba and apt each have a cache that two should not write at once.
.PHONY: install-servers
install-servers:
	$(MAKE) --jobs 1 $(SPARK_JARS)/.copied $(ICEBERG_JARS)/.copied $(KAFKA_JARS)/.copied $(TRINO_SERVER)/bin/java \
		.venv-bigquery-server/.installed install-dbt2

# Pins requirements/*.in again. Needs uv.
lock: lock-bigquery
	cd requirements && for name in dev bench engines $$(ls *.in | sed 's/.in$$//' | grep -vxE 'dev|bench|engines'); do \
		uv pip compile --quiet --python-version 3.11 --no-header --no-annotate \
			--override overrides.txt --output-file $$name.txt $$name.in || exit; done
