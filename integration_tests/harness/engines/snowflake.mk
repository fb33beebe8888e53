SNOWFLAKE := .venv-snowflake

.PHONY: test-snowflake
test-snowflake: $(SNOWFLAKE)/.snowflake
	$(SNOWFLAKE)/bin/python -m pytest --target snowflake $(PART:%=--part %) $(ARGS)

# It sees the packages of the engines' environment, which spares a second copy of dbt, and shadows a few of them.
$(SNOWFLAKE)/.snowflake: requirements/snowflake.txt | $(ENGINES)/.engines
	$(PYTHON) -m venv $(@D)
	realpath $(ENGINES)/lib/*/site-packages > $$(echo $(@D)/lib/*/site-packages)/engines.pth
	$(OWN_DBT)
	$(PIP_INSTALL) && touch $@
