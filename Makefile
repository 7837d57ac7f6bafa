PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint clean

run: .venv/core.stamp
	$(BIN)/dxp-engine demo

test: .venv/test.stamp
	$(BIN)/python -m pytest --numprocesses logical --maxprocesses 4 --dist loadfile

lint: .venv/lint.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint cext/*.pyx cext/*.pxi cext/*/*.pxi
	$(BIN)/mypy
	$(BIN)/lint-imports

clean:
	rm -rf .venv build dist *.egg-info dxp_engine/_core*.so dxp_engine/_core*.pyd

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip

.venv/core.stamp: pyproject.toml setup.py $(wildcard cext/* cext/*/*) | .venv/pyvenv.cfg
	@echo "Compiling the core; this takes about a minute."
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# Development tools are dependency groups, so installing them does not compile the core again.
.venv/test.stamp .venv/lint.stamp: .venv/%.stamp: .venv/core.stamp
	$(BIN)/python -m pip install --quiet --group $*
	touch $@
