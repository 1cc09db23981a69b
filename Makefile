PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: prove pto test fuzz lint clean

# For example: make prove ARGS="--only 'shared-tile/*' --json report.json"
prove: $(VENV)/.runtime
	$(BIN)/pto-verify prove $(ARGS)

# Proves examples/pto-spec of the checkout in PTO_SPEC, starting from the committed certificates.
pto: $(VENV)/.runtime
	@test -f "$(PTO_SPEC)/scripts/generate-asl-decoders" || \
		{ echo "set PTO_SPEC to a checkout of PTO-ISA/pto-spec at v0.58.3" >&2; exit 2; }
	$(MAKE) -C "$(PTO_SPEC)" build/decoders.asl
	PTO_SPEC="$$(cd "$(PTO_SPEC)" && pwd)" \
		$(BIN)/pto-verify prove examples/pto-spec --proofs examples/pto-spec/proofs $(ARGS)

test: $(VENV)/.development
	$(BIN)/python -m pytest -q -n auto --dist worksteal $(ARGS)

# Long runs of the fuzzers that `make test` runs briefly. docs/trust.md describes each.
FUZZ := $(BIN)/python -m tests.fuzz
fuzz: $(VENV)/.development
	$(FUZZ) engines 20000
	$(if $(ASLREF),$(FUZZ) aslref 2000,@echo "ASLREF is not set, so nothing is compared with it")
	$(FUZZ) verdicts 500
	$(FUZZ) revisions 1000
	$(FUZZ) claims 8000
	$(FUZZ) certificates 400
	$(FUZZ) inference 200
	$(FUZZ) forms 300
	$(FUZZ) passes 60
	$(FUZZ) suites 50000
	$(BIN)/python -m pytest -q -n auto -m slow
	FUZZ_CASES=50000 $(BIN)/python -m pytest -q tests/asl/test_fuzz.py

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

clean:
	rm -rf $(VENV) build dist out

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pto-verify needs Python 3.11 or later; name one with make PYTHON=...")'
	$(PYTHON) -m venv $(VENV) || { rm -rf $(VENV); exit 1; }

$(VENV)/.runtime: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

$(VENV)/.development: $(VENV)/.runtime
	$(INSTALL) -e '.[dev]'
	@touch $@
