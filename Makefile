PYTHON ?= python3
BIN := .venv/bin
KERNEL_TESTS := tests/metrics tests/methods tests/analysis/geometry tests/analysis/scores

.PHONY: run test lint benchmark pictures constraints

run: .venv/run-ready
	$(BIN)/python -m streamlit run app.py

test: .venv/test-ready
	$(BIN)/python -m pytest
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest -q $(KERNEL_TESTS)

lint: .venv/test-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/benchmark-ready
	$(BIN)/python -m benchmarks $(ONLY)

pictures: .venv/test-ready
	$(BIN)/python -m docs.make_pictures

constraints:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	sed -i.old 1q constraints.txt && rm constraints.txt.old
	$(BIN)/python -m pip freeze >> constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run-ready: requirements.txt constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -r $<
	touch $@

.venv/test-ready: requirements-dev.txt requirements.txt constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -r $<
	touch $@

.venv/benchmark-ready: benchmarks/requirements.txt requirements-dev.txt requirements.txt constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -r $<
	touch $@
