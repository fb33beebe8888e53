SNOWFLAKE := .venv-snowflake

.PHONY: test-snowflake
test-snowflake: $(SNOWFLAKE)/.snowflake
	$(SNOWFLAKE)/bin/python -m pytest --target snowflake $(PART:%=--part %) $(ARGS)

# It shadows a few packages of the engines' environment.
$(SNOWFLAKE)/.snowflake: requirements/snowflake.txt | $(ENGINES)/.engines
	$(PYTHON) -m venv $(@D)
	$(SEE_ENGINES)
	$(OWN_DBT)
	$(PIP_INSTALL) && touch $@
