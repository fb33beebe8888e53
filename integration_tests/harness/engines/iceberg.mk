ICEBERG := .venv-iceberg
ICEBERG_JARS := .cache/iceberg-jars

.PHONY: test-iceberg bench-iceberg
test-iceberg: $(ICEBERG)/.layered $(ICEBERG_JARS)/.copied
	$(ICEBERG)/bin/python -m pytest --target iceberg $(PART:%=--part %) $(ARGS)

bench-iceberg: $(ICEBERG)/.layered $(ICEBERG_JARS)/.copied
	PYTHONPATH=integration_tests $(ICEBERG)/bin/python -m benchmarks.servers iceberg $(ARGS)

# Each sees the engines' environment, so pip installs only what that lacks or has in another version.
$(ICEBERG)/.layered .venv-databricks/.layered: .venv-%/.layered: requirements/%.txt | $(ENGINES)/.engines
	$(PYTHON) -m venv $(@D)
	$(SEE_ENGINES)
	$(PIP_INSTALL) --no-compile && touch $@

$(ICEBERG_JARS)/.copied: requirements/iceberg-jars.xml
	@.ci/require default-jre-headless java
	@.ci/require maven mvn
	rm -rf $(@D)
	mvn --batch-mode --quiet --file $< dependency:copy-dependencies -DoutputDirectory=$(abspath $(@D))
	touch $@
