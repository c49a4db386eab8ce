PYTHON ?= python3
VENV ?= .venv

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PINNED := --constraint constraints.txt
# Many tests wait for a server, so one worker more than there are processors is quicker.
SPREAD := --numprocesses $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)

# The tests start many processes, which would each compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install test lint test-agents test-oldest pin

# The bot if a token is set, and the demo if not.
run: install
	@exec $(BIN)/python scripts/start.py

install: $(VENV)/.installed

test: lint
	@scripts/install-test-tools.sh
	$(BIN)/pytest $(SPREAD) -ra

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The hook inside the real agents, on a scripted model. tests/agents/run.sh says what it needs.
test-agents: $(VENV)/.installed-dev
	PYTHON=$(BIN)/python tests/agents/run.sh

# The tests, with each dependency at the lower bound that pyproject.toml gives it.
test-oldest:
	$(PYTHON) -m venv --clear build/oldest
	$(PYTHON) scripts/lower_bounds.py > build/oldest/constraints.txt
	build/oldest/bin/pip install --quiet --constraint build/oldest/constraints.txt --editable '.[dev]'
	@scripts/install-test-tools.sh
	build/oldest/bin/pytest $(SPREAD) -ra

# Moves constraints.txt to the newest versions. Run it with the oldest Python that we support.
pin:
	$(PYTHON) -m venv --clear build/newest
	build/newest/bin/pip install --quiet '.[dev]'
	build/newest/bin/pip freeze --exclude outcome-review > constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV). The first time, this takes a minute or two."
	$(INSTALL) $(PINNED) --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) $(PINNED) --editable '.[dev]'
	@touch $@ $(VENV)/.installed
