PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-all lint bench train

run: .venv/run.stamp
	$(BIN)/ginsim tournament

test: lint
	$(BIN)/pytest -q -n 2 --dist loadfile -m "not slow"

test-all: test
	$(BIN)/pytest -q -n 2 --dist loadfile -m slow

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev.stamp
	$(BIN)/python -m benchmarks $(ONLY)

train: .venv/run.stamp
	$(BIN)/python -m training

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/run.stamp

.PHONY: test-wheel test-git

# WHEEL_VENV names a new folder in which to keep the environment that has the wheel.
test-wheel: .venv/dev.stamp
	rm -rf build dist
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .
	rm -rf build
	.ci/try-install $(PYTHON) "$(CURDIR)"/dist/*.whl $(if $(WHEEL_VENV),"$(WHEEL_VENV)")

test-git:
	.ci/try-install $(PYTHON) "git+file://$(CURDIR)"
