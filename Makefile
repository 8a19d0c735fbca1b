# Every target sets up what it needs in .venv. Only Python 3.11 or later and make are required.
PYTHON ?= python3
SOURCE ?= demo
export SOURCE OUT
BIN := .venv/bin

.PHONY: report all serve test lint bench clean

# make report [SOURCE=demo|upworthy|PATH] [OUT=DIR] [ARGS="--control A"]
report: .venv/.core
	@$(BIN)/overlift report "$$SOURCE" $(if $(OUT),--out "$$OUT") $(ARGS)

# The real Upworthy archive, from download to report.
all: SOURCE = upworthy
all: report

# make serve [OUT=DIR] [ARGS="--port 8000"]
serve: .venv/.serve
	@$(BIN)/overlift serve $(if $(OUT),"$$OUT") $(ARGS)

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --dist loadfile $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint --processes 0 sql macros

bench: .venv/.dev
	$(BIN)/python -m benchmarks.speed $(ARGS)

clean:
	rm -rf .venv

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("overlift needs Python 3.11 or later: set PYTHON=...")'
	$(PYTHON) -m venv .venv

# .venv/.core marks the core as installed, and .venv/.NAME the extra of that name.
.venv/.%: pyproject.toml | $(BIN)/python
	@echo "Installing overlift ($*) into .venv ..." >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.$(if $(filter-out core,$*),[$*])' >&2
	@touch $@ .venv/.core
