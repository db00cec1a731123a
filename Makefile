PYTHON ?= python3
BIN := .venv/bin
LIGHT := .venv-light
BIOME := .venv/biome/node_modules/.bin/biome

.PHONY: install demo test format lint install-check gpu-check gpu-kit

install: .venv/.installed

# AllenNLP's pins cannot be met on current Python, so requirements-plugin.txt lists what it really needs.
# cached-path holds transformers a few releases back, though it works with the newest.
# allennlp-models is the tests' oracle; the empty punkt folder stops it from downloading on import.
.venv/.installed: pyproject.toml setup.py $(wildcard requirements-*.txt)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -e '.[dev]'
	$(BIN)/pip install --no-deps allennlp==2.10.1 allennlp-models==2.10.1
	$(BIN)/pip install --upgrade --no-warn-conflicts 'transformers<6'
	mkdir -p .venv/nltk_data/tokenizers/punkt/PY3
	touch $@

$(LIGHT)/.installed: pyproject.toml setup.py requirements-light.txt
	$(PYTHON) -m venv $(LIGHT)
	$(LIGHT)/bin/pip install -r requirements-light.txt pypdfium2 trafilatura
	$(LIGHT)/bin/pip install --no-deps -e .
	touch $@

demo: $(LIGHT)/.installed
	$(LIGHT)/bin/lsgn-srl label fixtures/demo.txt --hide-empty | $(LIGHT)/bin/lsgn-srl show
	$(LIGHT)/bin/lsgn-srl extract fixtures/inbox fixtures/speeches.csv --keep-all -o runs/demo.csv
	$(LIGHT)/bin/lsgn-srl count runs/demo.csv --actions-only --top 5
	$(LIGHT)/bin/lsgn-srl count runs/demo.csv --by party --by date:year -o runs/report.html
	@echo "Open runs/report.html in a browser."

test: install
	$(BIN)/pytest --numprocesses 2 --dist worksteal

$(BIOME):
	npm install --prefix .venv/biome --no-audit --no-fund --no-update-notifier @biomejs/biome@2.6.12

format: install $(BIOME)
	$(BIN)/ruff format .
	$(BIOME) check --write

lint: install $(BIOME)
	$(BIOME) ci --error-on-warnings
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
	$(GPU_PYTHON) -m benchmarks.gpu.check $(CORPUS) --device $(DEVICE) -o runs/gpu-check.md

HOST_PYTHON ?= 3.12
gpu-kit: install
	$(BIN)/python -m benchmarks.gpu.kit $(CORPUS) runs/gpu-kit --python $(HOST_PYTHON)
