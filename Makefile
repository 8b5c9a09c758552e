PYTHON ?= python3
BIN := .venv/bin
COMPOSE ?= docker compose
SPOTLIGHT_MODEL ?= build/spotlight-models/en
SPOTLIGHT_MODEL_URL ?= https://databus.dbpedia.org/dbpedia/spotlight/spotlight-model/2022.03.01/spotlight-model_lang=en.tar.gz
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable
PYTEST := OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: demo test slow-test bench lint wheel-check constraints reference docs corenlp spotlight services-test corenlp-test compose-check

demo: .venv/.base  ## Build the bundled sample
	@$(BIN)/hyperred demo
	@echo && echo "Run 'source .venv/bin/activate' first, to put these commands on your PATH."

test: .venv/.full  ## Run the tests of every area, with no network
	HF_HUB_OFFLINE=1 $(PYTEST) -m 'not slow'

slow-test: .venv/.full  ## Run the rest, some of which download small models
	$(PYTEST) -m slow

bench: .venv/.full  ## Benchmark the build: make bench WIKIPEDIA=PATH WIKIDATA=PATH [OPTIONS=--help]
	$(BIN)/python -m benchmarks.build --wikipedia $(WIKIPEDIA) --wikidata $(WIKIDATA) $(OPTIONS)

lint: .venv/.full  ## Check style, types and the direction of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: .venv/.full  ## Check that a wheel of the last commit runs the demo away from the checkout
	.ci/check-wheel

constraints: .venv/.full  ## Pin what is installed
	$(BIN)/pip freeze --exclude-editable | grep '==' | grep -iv '^en.core' > constraints.txt

reference: .venv/.base  ## Rewrite the generated pages of docs/: settings, commands, the API and the tables
	$(BIN)/python docs/reference.py

docs: .venv/.full  ## Build the site into build/site, and fail on a broken link or anchor
	$(BIN)/zensical build --strict --clean

corenlp: build/corenlp/.fetched  ## Serve CoreNLP on 127.0.0.1:9000, without Docker
	docker/corenlp/serve build/corenlp

# The second word has the model downloaded, unless you have named your own.
spotlight: build/spotlight/.fetched $(if $(filter file,$(origin SPOTLIGHT_MODEL)),$(SPOTLIGHT_MODEL))  ## Serve Spotlight on 127.0.0.1:2222: make spotlight [SPOTLIGHT_MODEL=FOLDER]
	docker/spotlight/serve build/spotlight "$(patsubst ~/%,$(HOME)/%,$(SPOTLIGHT_MODEL))"

services-test: .venv/.full build/corenlp/.fetched build/spotlight/.fetched  ## Start real servers, and test against them
	.ci/with-services $(BIN)/pytest tests/services/test_real_*.py tests/flows/test_paper.py

corenlp-test: services-test

compose-check:  ## Validate docker-compose.yml, which needs no Docker engine
	$(COMPOSE) --profile gpu config --quiet

build/%/.fetched: docker/%/pom.xml
	@command -v mvn > /dev/null || { echo "This needs Maven and a JDK, 11 or newer."; exit 1; }
	@echo "Fetching the jars of $*, once. CoreNLP's are about 500 MB, and Spotlight's 70 MB."
	rm -rf $(@D)
	mvn --batch-mode --quiet --file $< dependency:copy-dependencies -DoutputDirectory="$(CURDIR)/$(@D)"
	@touch $@

build/spotlight-models/en:
	$(PYTHON) docker/spotlight_model.py "$(SPOTLIGHT_MODEL_URL)" $(@D)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "hyperred needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv. This takes a minute or two, once."
	@$(INSTALL) .
	@touch $@

.venv/.full: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[dev,train,dask,stanza]'
	@touch $@ .venv/.base
