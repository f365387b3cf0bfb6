LINT_ROOTS := $(wildcard src include tests tools firmware-bridge)
lint_files = $(shell find $(LINT_ROOTS) -name node_modules -prune -o ! -name '*_pb2.py' -name '$(1)' -print)
C_FILES = $(call lint_files,*.c)
FORMATTED_FILES = $(C_FILES) $(call lint_files,*.h) $(call lint_files,*.ino)
PYTHON_FILES = $(call lint_files,*.py)
TIDY_FLAGS = -std=c11 $(INCLUDES) -Itests -Itools
# How far the analyzer follows each function. Its own default, 225000, takes four times as long.
TIDY_NODES ?= 30000
TIDY_DEPTH = -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)

.PHONY: generated lint format lint-format lint-python lint-shell lint-js lint-floors
lint: lint-format lint-python lint-shell lint-js lint-floors $(C_FILES:%=tidy/%)

# What both the linters and the tests need. Once it is made, they can run side by side.
generated: $(PROTO_SOURCES) python tests/readers/node_modules/.package-lock.json

format:
	@clang-format -i $(FORMATTED_FILES)
	@$(PYTHON) -m black -q $(PYTHON_FILES)

lint-format:
	@clang-format --dry-run --Werror $(FORMATTED_FILES)

lint-python:
	$(PYTHON) -m black -q --check --diff tests tools
	$(PYTHON) -m flake8 tests tools
	$(PYTHON) -m mypy

lint-shell:
	shellcheck -s bash tools/manual/ghostpool.bash
	shellcheck tools/bootstrap tools/embed $(addprefix tools/debian/,pack postinst try-bare) .ci/run

lint-js: tests/readers/node_modules/.package-lock.json
	tests/readers/node_modules/.bin/eslint -c tests/readers/eslint.config.js tests src/web/page

lint-floors:
	$(PYTHON) tools/check_floors.py

# `make tidy/src/base/text.c` checks one file.
tidy/%: % | $(PROTO_SOURCES)
	@report=$$(clang-tidy --quiet $< -- $(TIDY_FLAGS) $(TIDY_DEPTH) 2>&1) || { echo "$$report"; exit 1; }
