PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint js clean

run: .venv/core.stamp
	$(BIN)/dxp-engine demo

# The tests start hundreds of processes, which need bytecode even where Python is told to save none.
test: .venv/test.stamp
	$(BIN)/python -m compileall -q dxp_engine
	$(BIN)/python -m pytest -n auto --maxprocesses 5 --dist loadgroup --no-loadscope-reorder

lint: .venv/lint.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $$(find cext -name '*.pyx' -o -name '*.pxi' -o -name '*.pxd')
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/mkdocs build --strict

# The browser board's scripts: Biome, TypeScript's checker and their tests. Only this needs Node.
js: node_modules/.package-lock.json
	npm run --silent lint
	npm run --silent test

clean:
	rm -rf .venv node_modules build dist *.egg-info dxp_engine/_core*.so dxp_engine/_core*.pyd

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip

# With the browser board, because to add an extra later compiles the core again.
.venv/core.stamp: pyproject.toml setup.py $(wildcard cext/* cext/*/*) | .venv/pyvenv.cfg
	@echo "Compiling the core; this takes about a minute."
	$(BIN)/python -m pip install --quiet --editable '.[web]'
	touch $@

# Development tools are dependency groups, so installing them does not compile the core again.
.venv/test.stamp .venv/lint.stamp: .venv/%.stamp: .venv/core.stamp
	$(BIN)/python -m pip install --quiet --group $*
	touch $@
