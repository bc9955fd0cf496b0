PYTHON ?= python3
BIN := .venv/bin
UV := $(or $(shell command -v uv),.uv/bin/uv)
INSTALLED := .venv/installed

.PHONY: setup run test test-slow check bench lock

setup: $(INSTALLED)

run: setup
	$(BIN)/sentiflow run

test: setup
	$(BIN)/pytest -n 2 -m "not slow"

test-slow: setup
	UV=$(abspath $(UV)) $(BIN)/pytest -n 2 -m slow

# mypy and import-linter cannot follow flows/ and tasks/ into the package: they get a built copy.
check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build
	$(UV) pip install --quiet --python $(BIN)/python --no-deps --reinstall --target build/site .
	cd build/site && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p sentiflow
	cd build/site && ../../$(BIN)/lint-imports --no-cache --no-logo ../../pyproject.toml

# The peers are no dependencies of the product. `make bench PARTS="http gate"` measures just those.
bench: setup
	$(UV) pip install --quiet --python $(BIN)/python --group peers
	$(BIN)/python benchmarks/bench.py $(PARTS)

lock: | $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml --output-file requirements.lock

$(INSTALLED): pyproject.toml requirements.lock | $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) .venv
	$(UV) pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	touch $@

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv
