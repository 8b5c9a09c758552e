PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint wheel-check constraints

demo: .venv/.base  ## Build the bundled sample
	@$(BIN)/hyperred demo
	@echo && echo "Run 'source .venv/bin/activate' first, to put these commands on your PATH."

test: .venv/.full  ## Run the tests
	$(BIN)/pytest

lint: .venv/.full  ## Check style, types and the direction of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: .venv/.full  ## Check that a wheel of the last commit runs the demo away from the checkout
	.ci/check-wheel

constraints: .venv/.full  ## Pin what is installed
	$(BIN)/pip freeze --exclude-editable | grep '==' > constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "hyperred needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv. This takes a minute or two, once."
	@$(INSTALL) .
	@touch $@

.venv/.full: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[dev,train]'
	@touch $@ .venv/.base
