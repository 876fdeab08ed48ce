PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint pin

# Options go in ARGS: make run ARGS="--port 8080", make test ARGS="-k review".
run: .venv/requirements.installed
	$(BIN)/python manage.py serve $(ARGS)

test: .venv/requirements-dev.installed
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/python .ci/pins.py
	$(BIN)/python manage.py makemigrations --check --dry-run
	$(BIN)/mypy

# Run after changing the dependencies in pyproject.toml.
pin: $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	$(BIN)/python .ci/pins.py --write

# The passwords that docker-compose.yml asks for.
.env:
	@umask 077; $(PYTHON) -c 'import secrets; [print(f"{name}_PASSWORD={secrets.token_hex(24)}") for name in ("POSTGRES", "REDIS")]' > $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11 ..." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/requirements-dev.installed: requirements.txt

.venv/%.installed: %.txt | $(BIN)/pip
	$(BIN)/python -m pip install --requirement $<
	@touch $@
