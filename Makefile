PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint generate test-upstreams

demo: $(READY)
	$(BIN)/lm_eval --model hf-fast --model_args pretrained=HuggingFaceTB/SmolLM2-135M,dtype=float32 \
		--tasks icelandic_suite --metadata '{"icelandic": {"data": "sample"}}'

# In the order of the files, or the few slow tests of several processes would run last, alone.
test: $(READY)
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The _gen twins and the task cards. Set DATA to a data folder to measure prompt lengths again.
generate: $(READY)
	$(BIN)/python utils/write_twins.py
	$(BIN)/python utils/write_cards.py $(DATA)

# Needs a network, and about an hour for the blog pages of Hotter and Colder.
test-upstreams: $(READY)
	$(BIN)/pytest -m upstreams

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python utils/install_torch.py
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	touch $@
