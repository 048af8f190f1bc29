PYTHON ?= python3
JOBS ?= 1
BIN := .venv/bin
LIVE := .venv-live

.PHONY: run test test-slow test-live test-engines lint mutate

run: .venv/.installed
	$(BIN)/agreement

test: .venv/.installed
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 -m 'not slow'

test-slow: .venv/.installed
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 -m slow

# The tests in tests/live, against a real Label Studio. RECORD=1 saves its replies for the stand-in that make test uses.
test-live: .venv/.installed $(LIVE)/.installed
	AGREEMENT_LABEL_STUDIO=$(LIVE)/bin/label-studio AGREEMENT_RECORD=$(RECORD) $(BIN)/python -m pytest tests/live

# The tests in tests/warehouse, on a real PostgreSQL and a local Spark. On Debian: apt install postgresql default-jre-headless
test-engines: .venv/.installed
	$(BIN)/python -m pip install --quiet pyspark==4.0.5
	AGREEMENT_ENGINES=postgres,pyspark $(BIN)/python -m pytest tests/warehouse

lint: .venv/.installed
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# ONLY narrows it, as in: make mutate ONLY='agreement.project.*'
mutate: .venv/.installed
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable '.[mutate]'
	rm -rf mutants
	OMP_NUM_THREADS=1 $(BIN)/mutmut run --max-children $(JOBS) $(foreach pattern,$(ONLY),'$(pattern)')
	$(BIN)/mutmut results | sed '/not checked/d'

.venv/.installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --requirement requirements.txt --editable .
	$(BIN)/python -m compileall -q agreement
	touch $@

# It needs another NumPy than ours.
$(LIVE)/.installed:
	$(PYTHON) -m venv $(LIVE)
	$(LIVE)/bin/python -m pip install --quiet label-studio==1.23.2
	touch $@
