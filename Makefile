PYTHON ?= python3
BIN := .venv/bin
LIGHT := .venv-light

.PHONY: install demo test lint install-check gpu-check

install: .venv/.installed

# AllenNLP's pins cannot be met on current Python, so pyproject.toml lists what it really needs.
# allennlp-models is the tests' oracle; the empty punkt folder stops it from downloading on import.
.venv/.installed: pyproject.toml setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -e '.[dev]'
	$(BIN)/pip install --no-deps allennlp==2.10.1 allennlp-models==2.10.1
	mkdir -p .venv/nltk_data/tokenizers/punkt/PY3
	touch $@

$(LIGHT)/.installed: pyproject.toml setup.py requirements-light.txt
	$(PYTHON) -m venv $(LIGHT)
	$(LIGHT)/bin/pip install -r requirements-light.txt
	$(LIGHT)/bin/pip install --no-deps -e .
	touch $@

demo: $(LIGHT)/.installed
	$(LIGHT)/bin/lsgn-srl label fixtures/demo.txt --hide-empty -o $(LIGHT)/demo.jsonl
	$(LIGHT)/bin/lsgn-srl show $(LIGHT)/demo.jsonl

test: install
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

PYTHONS ?= python3.10 python3.11 python3.12
install-check: install
	$(BIN)/python tests/install_check.py $(PYTHONS)

# With DEVICE=cpu it is a small rehearsal. CORPUS is any corpus with words.
DEVICE ?= cuda
CORPUS ?= fixtures/corpora/propbank.gold_conll
GPU_PYTHON ?= $(BIN)/python
gpu-check:
	$(GPU_PYTHON) -m benchmarks.gpu_check $(CORPUS) --device $(DEVICE) -o runs/gpu-check.md
