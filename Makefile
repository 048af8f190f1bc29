PYTHON ?= python3
JOBS ?= 1
BIN := .venv/bin

.PHONY: run test test-slow lint mutate

run: .venv/.installed
	$(BIN)/agreement

test: .venv/.installed
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 -m 'not slow'

test-slow: .venv/.installed
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 -m slow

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
	touch $@
