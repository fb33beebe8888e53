DBT2 := .cache/dbt2
# Later releases download their binary as they are installed. This wheel holds it.
DBT2_PACKAGE := dbt-core==2.0.0a4
DBT2_DRIVER := libduckdb=1.5.1
# Another dbt 2 to test, as in: make test-dbt2 DBT=~/.local/bin/dbt
DBT ?=
DBT2_NEEDS = $(DEV)/.dev $(DBT2)/drivers/duckdb.toml $(if $(DBT),,$(DBT2)/venv/.installed)

.PHONY: install-dbt2 test-dbt2 test-cli-dbt2 demo-dbt2
install-dbt2: $(DBT2)/venv/.installed $(DBT2)/drivers/duckdb.toml

# With ARGS, which may select none of them, the tests of the command are left out.
test-dbt2: $(DBT2_NEEDS) $(if $(ARGS),,test-cli-dbt2)
	$(DEV)/bin/pytest --target dbt2 $(PART:%=--part %) $(ARGS)

test-cli-dbt2: $(DBT2_NEEDS)
	$(DEV)/bin/pytest --target dbt2 integration_tests/cli $(PART:%=--part %) $(ARGS)

demo-dbt2: $(DBT2_NEEDS)
	DBT2_BINARY=$(DBT) DBT=$(abspath integration_tests/harness/offline/dbt) $(DEV)/bin/python examples/demo.py

$(DBT2)/venv/.installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-deps --only-binary :all: $(DBT2_PACKAGE)
	touch $@

# dbt prefers an installed DuckDB driver to a download, and finds it by this ADBC manifest.
$(DBT2)/drivers/duckdb.toml:
	@command -v micromamba >/dev/null || { echo "Install micromamba, which fetches DuckDB's driver." >&2; exit 1; }
	micromamba create -y -q -p $(abspath $(DBT2))/duckdb -c conda-forge $(DBT2_DRIVER)
	mkdir -p $(@D)
	printf 'manifest_version = 1\n[Driver]\nshared = "%s"\n' "$$(realpath $(DBT2)/duckdb/lib/libduckdb.so)" > $@
