PYTHON ?= python3
BIN := .venv/bin

.PHONY: app demo test test-lowest lint

demo: .venv/core.installed
	$(BIN)/springback run cases/tube-7075.toml --out out/tube-7075

app: .venv/app.installed
	$(BIN)/springback app --folder out/app

test: .venv/test.installed
	$(BIN)/pytest -n auto --dist loadfile

# The tests, with each dependency at its lower bound.
test-lowest:
	$(PYTHON) -m venv out/lowest
	sed -n '/^dependencies/,/^]/s/.*"\(.*\)>=\(.*\)",/\1==\2/p' pyproject.toml > out/lowest/bounds.txt
	out/lowest/bin/pip install --quiet --constraint out/lowest/bounds.txt --editable ".[test]"
	out/lowest/bin/pytest -n auto --dist loadfile $(TESTS)

lint: .venv/lint.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/%.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
