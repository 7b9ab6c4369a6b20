VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin

.PHONY: demo test lint docs

demo: .venv/installed
	$(BIN)/grnkit run demo -o demo
	$(BIN)/grnkit report demo

# The second pass compiles the kernels for a processor with no vector extensions.
test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile
	NUMBA_CPU_NAME=generic $(BIN)/pytest -q tests/kernels tests/plugins/regressors tests/plugins/selectors

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed-dev
	$(BIN)/zensical build --clean --strict

# The version is in the name, so an environment of another Python is made anew.
.venv/python-$(VERSION):
	@$(PYTHON) -c '' 2>/dev/null || { \
		echo "grnkit needs Python $(VERSION), but $(PYTHON) was not found. Install it, or name it: make PYTHON=/path/to/python" >&2; \
		exit 1; }
	$(PYTHON) -m venv --clear .venv
	touch $@

.venv/installed: pyproject.toml .venv/python-$(VERSION)
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: pyproject.toml .venv/python-$(VERSION)
	$(BIN)/pip install -q -e ".[dev]"
	touch $@
