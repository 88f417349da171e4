# Needs only make and Python 3.14 or newer. uv is used where it is installed, because it is quicker.
PREFERRED := python$(shell cat .python-version)
PYTHON ?= $(shell $(PREFERRED) -V >/dev/null 2>&1 && echo $(PREFERRED) || echo python3)
BIN := .venv/bin
ifeq ($(shell command -v uv),)
# readability-lxml says that it stops at Python 3.14, but its locked version passes our tests on 3.15.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --ignore-requires-python
else
INSTALL := uv pip install --quiet --compile-bytecode --python $(BIN)/python
endif

.PHONY: run test test-slow test-postgres setup lint demo bench lock

run: setup
	@$(BIN)/slashfeed install_browser || true
	@exec $(BIN)/slashfeed serve $(if $(BIND),--bind $(BIND))

# More workers than cores, since many tests wait on a server or a browser.
WORKERS ?= 4
# Tests start Python hundreds of times, and without bytecode each start would compile the code again.
PYTEST := env PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses $(WORKERS)

test: .venv/.dev
	$(BIN)/slashfeed install_browser || true
	$(PYTEST) -m "not slow"

test-slow: .venv/.dev
	$(BIN)/slashfeed install_browser || true
	$(PYTEST) -m slow

# The tests that use the database, again on a throwaway PostgreSQL.
test-postgres: .venv/.dev
	$(BIN)/python -m tests.support.postgres $(PYTEST) -m database

setup: .venv/.base

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy slashfeed feeds scrapers
	$(BIN)/lint-imports

demo: setup
	@$(BIN)/slashfeed install_browser || true
	@exec $(BIN)/python -m tests.demo

bench: .venv/.dev
	$(BIN)/python -m benchmarks

# Locks the latest releases that pyproject.toml allows. Needs uv.
LOCK := uv pip compile --quiet --upgrade --universal --python-version 3.14 --no-header --no-annotate pyproject.toml
# All but `meaning`, which is large and off by default.
EVERYDAY_EXTRAS := $(addprefix --extra ,apprise documents oidc postgres s3)
lock:
	$(LOCK) --all-extras --group dev -o requirements/dev.txt
	$(LOCK) $(EVERYDAY_EXTRAS) --constraint requirements/dev.txt -o requirements/base.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "SlashFeed needs Python 3.14 or newer: try make PYTHON=/path/to/python3.14")'
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml requirements/base.txt | $(BIN)/python
	@echo "Installing SlashFeed into .venv"
	@$(INSTALL) -r requirements/base.txt -e .
	@touch $@

.venv/.dev: requirements/dev.txt .venv/.base
	@echo "Installing the test tools"
	@$(INSTALL) -r requirements/dev.txt
	@touch $@
