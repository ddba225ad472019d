# The benchmarks. bench/run.js lists the parts and the variables that they read.

PARTS ?=

peers := $(TURNLIGHT_CACHE)/torch
export PEER_PYTHON ?= $(peers)/bin/python
ndarray_dist := target/bench/ndarray
rten := target/bench/rten

.PHONY: bench bench-setup bench-ndarray bench-svm bench-topics foreign-logits

$(peers)/bin/python:
	micromamba create --yes --quiet --prefix $(peers) --override-channels -c conda-forge \
		python=3.12 pytorch-cpu onnx safetensors scikit-learn transformers

$(rten)/dist/rten_peer_bg.wasm: $(wildcard bench/peers/rten/Cargo.* bench/peers/rten/src/*)
	@bash scripts/setup.sh rust wasm-bindgen wasm-opt
	cargo build --release --locked --manifest-path bench/peers/rten/Cargo.toml --target $(wasm_target) --target-dir $(rten)
	wasm-bindgen --target web --no-typescript --out-dir $(@D) $(rten)/$(wasm_target)/release/rten_peer.wasm
	$(call optimise,$@)

bench-setup: $(PEER_PYTHON) $(rten)/dist/rten_peer_bg.wasm ## Install the peers, and build the benchmarks' helper
	@bash scripts/setup.sh rust node chromium
	[[ bench/node_modules/.package-lock.json -nt bench/package-lock.json ]] || \
		(cd bench && npm ci --ignore-scripts --no-audit --no-fund)
	@# Naming the CLI too keeps Burn's features, and so its build, the same.
	cargo build --release -p turnlight -p turnlight-bench $(features)

bench: build bench-setup ## Measure PARTS, or everything, beside the peers
	@node bench/run.js $(PARTS)

bench-ndarray: setup ## Build the page on burn-ndarray, for `make bench` to show beside flex
	@bash scripts/setup.sh wasm-opt
	mkdir -p $(ndarray_dist)
	trunk build --release --cargo-profile web --features ndarray --dist $(ndarray_dist)
	$(call optimise,$(ndarray_dist)/turnlight-wasm_bg.wasm)

bench-svm: $(PEER_PYTHON) ## Test TF-IDF with a linear SVM on 20 Newsgroups, from the folder DATA
	$(if $(DATA),,$(error Set DATA to the folder that holds 20news-train.jsonl.gz and 20news-test.jsonl.gz))
	@$(PEER_PYTHON) bench/svm.py "$(DATA)/20news-train.jsonl.gz" "$(DATA)/20news-test.jsonl.gz"

bench-topics: release $(PEER_PYTHON) ## Test the report's topics beside TF-IDF with k-means, from the folder DATA
	$(if $(DATA),,$(error Set DATA to the folder that holds the utterances and the clinc150 and natcs chats))
	@$(PEER_PYTHON) bench/topics.py target/release/turnlight "$(DATA)"

foreign-logits: $(PEER_PYTHON) ## Export DistilBERT's attention on the demo chats, for `turnlight switches`
	$(PEER_PYTHON) bench/peers/foreign_logits.py < www/demo-chats.jsonl > docs/distilbert-logits.jsonl
