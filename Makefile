PYTHON ?= python3
BIN := .venv/bin
BUILD := $(BIN)/jupyter-book build . -W -n --keep-going
PYTEST := $(BIN)/pytest -n auto --dist loadgroup --no-loadscope-reorder -rsfE
MAKEFLAGS += --no-print-directory
# The arrays are small, and the tests use the cores themselves.
export OMP_NUM_THREADS := 1
export OPENBLAS_NUM_THREADS := 1
# With this set, every kernel and build would compile the library anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: serve scripts book lint quick test lab pdf bench clean

book: .venv/installed
	$(BUILD)
	@echo "Open $(CURDIR)/_build/html/index.html"

serve: .venv/installed
	$(BUILD)
	$(BIN)/logitlab serve

scripts: node_modules/.package-lock.json
	$(BIN)/node node_modules/eslint/bin/eslint.js
	$(BIN)/node node_modules/typescript/bin/tsc

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

quick: .venv/installed
	$(MAKE) -j2 lint scripts
	$(PYTEST) -m "not slow" $(PYTEST_OPTIONS)

# One of pytest's workers builds the book, while the others run the tests that need no site.
test: .venv/installed
	$(MAKE) -j2 lint scripts
	$(PYTEST) --nbval tests chapters classroom $(PYTEST_OPTIONS)

lab: .venv/installed
	$(BIN)/jupyter lab chapters

pdf: .venv/installed
	$(BUILD) --builder latex
	cd _build/latex && latexmk -xelatex -halt-on-error -interaction=nonstopmode -silent logitlab.tex
	@echo "Open $(CURDIR)/_build/latex/logitlab.pdf"

bench: book
	$(BIN)/python benchmarks/library.py
	$(BIN)/python benchmarks/classroom.py --tenfold
	$(BIN)/python benchmarks/book.py
	$(BIN)/python benchmarks/page.py
	$(BIN)/python benchmarks/playground.py
	$(BIN)/python benchmarks/derivations.py

clean:
	rm -rf _build

node_modules/.package-lock.json: package-lock.json | .venv/installed
	$(BIN)/npm ci --loglevel=error

# The empty package.json keeps ours from applying to JupyterLab's scripts.
.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	echo '{}' > .venv/package.json
	$(BIN)/python -m pip install --quiet -r requirements.txt
	$(BIN)/logitlab setup
	if [ -e .git ]; then git config diff.notebook.textconv "$(BIN)/python -I lib/logitlab/notebooks/as_text.py"; fi
	touch $@
