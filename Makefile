PYTHON ?= python3
BIN := .venv/bin

.PHONY: match compose-match test docs lint server clean

match: server  ## Play a short match on a real server
	$(BIN)/botclient match --minutes 2 --speed 5

compose-match:  ## Play a match in containers; docs/guides/containers.md lists its variables
	docker/match.sh

test: .venv/installed  ## Run every check and test, live-server tests included
	$(MAKE) --jobs 3 --output-sync --no-print-directory server lint docs
	BOTCLIENT_REQUIRE_SERVER=1 $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

docs: .venv/installed  ## Build the manual as a site: build/docs/index.html
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs build/docs

lint: .venv/installed
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports

server: .venv/installed
	$(BIN)/botclient setup

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

clean:  ## Drop compiled kernels; needed after editing a kernel that another file's kernel calls
	find botclient brains protocol -name '*.nb[ic]' -delete
