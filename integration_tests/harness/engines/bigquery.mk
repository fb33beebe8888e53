# PYTHON_313 names the Python that the stand-in needs. Without it, micromamba installs one.
.PHONY: test-bigquery lock-bigquery
PYTHON_313 ?= $(or $(shell python3.13 -c '' 2>/dev/null && echo python3.13),$(abspath .cache/python3.13/bin/python))

test-bigquery: .venv-bigquery/.installed .venv-bigquery-server/.installed
	.venv-bigquery/bin/python -m pytest --target bigquery $(PART:%=--part %) $(ARGS)

.venv-bigquery/.installed: requirements/bigquery.txt | $(ENGINES)/.engines
	$(PYTHON) -m venv $(@D) && $(PIP_INSTALL) --no-compile
	$(SEE_ENGINES)
	$(OWN_DBT)
	touch $@

.venv-bigquery-server/.installed: requirements/python3.13/bigquery-server.txt
	command -v $(PYTHON_313) || micromamba create -y -q -p $(abspath .cache/python3.13) -c conda-forge python=3.13
	$(PYTHON_313) -m venv $(@D) && $(PIP_INSTALL) --no-compile && touch $@

lock-bigquery:
	cd requirements/python3.13 && uv pip compile --quiet --python-version 3.13 --no-header --no-annotate \
		--output-file bigquery-server.txt bigquery-server.in
