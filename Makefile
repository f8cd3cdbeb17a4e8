PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
MANIFESTS := $(wildcard examples/*/schema.yaml examples/*/*_mcp.yaml)

.PHONY: demo test lint bench examples

demo: $(VENV)/has-embedded
	$(BIN)/kggen build examples/movies/schema.yaml -o examples/movies/movies_tools
	@echo
	$(BIN)/python examples/movies/demo.py

test: $(VENV)/has-dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/black --check --quiet .
	$(BIN)/mypy

bench: $(VENV)/has-dev
	$(BIN)/python -m benchmarks $(ONLY)

# Rebuilds the committed packages, after a change to kggen or to an example.
examples: $(VENV)/has-embedded
	@for manifest in $(MANIFESTS); do \
		folder=$$(dirname $$manifest); \
		$(BIN)/kggen build $$manifest -o $$folder/$$(basename $$folder)_tools || exit 1; \
	done

.PRECIOUS: $(VENV)/has-%
$(VENV)/has-%: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
