TRINO := .venv-trino
TRINO_SERVER := .cache/trino

.PHONY: test-trino bench-trino
test-trino: $(TRINO)/.trino $(TRINO_SERVER)/bin/java
	$(TRINO)/bin/python -m pytest --target trino $(PART:%=--part %) $(ARGS)

bench-trino: $(TRINO)/.trino $(TRINO_SERVER)/bin/java
	PYTHONPATH=integration_tests $(TRINO)/bin/python -m benchmarks.servers trino $(ARGS)

$(TRINO)/.trino: requirements/trino.txt | $(ENGINES)/.engines
	$(PYTHON) -m venv $(@D) && $(PIP_INSTALL)
	$(SEE_ENGINES)
	$(OWN_DBT) && touch $@

$(TRINO_SERVER)/bin/java:
	@command -v micromamba >/dev/null || { echo 'Install micromamba, which fetches Trino.' >&2; exit 1; }
	micromamba create -y -q -p $(abspath $(TRINO_SERVER)) -c conda-forge trino-server=434 openjdk=17
