# Rebuilds the bundled model, and every figure in docs/model-card.md and docs/own-task.md.
# DATA is the folder with the public data sets that those pages list.

minilm := $(TURNLIGHT_CACHE)/all-MiniLM-L6-v2
work := target/experiments
turnlight := target/release/turnlight

.PHONY: data-folder corpus model model-figures fine-tuning-figures paper-figures newsgroups-figures derailment-figures

data-folder:
	$(if $(DATA),,$(error Set DATA to the folder with the public data sets; see docs/model-card.md))
	@mkdir -p $(work)

$(minilm)/%:
	curl --fail --location --silent --show-error --create-dirs --output $@.part \
		https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2/resolve/main/$*
	mv $@.part $@

corpus: data-folder $(minilm)/model.safetensors $(minilm)/vocab.txt
	@bash scripts/setup.sh rust
	cargo build --release -p turnlight -p turnlight-corpus
	target/release/turnlight-corpus "$(DATA)" $(minilm) $(work)

model: corpus ## Rebuild the bundled model from the folder DATA
	$(turnlight) train $(work)/train.jsonl --validation $(work)/validation.jsonl --preset default \
		--embeddings $(work)/embeddings.txt --epochs 5 --false-alarms 0.015 \
		--name bundled --out crates/model/bundled.safetensors

model-figures: corpus ## Evaluate the bundled model on each test set
	for set in written rsics star dstc2 hint3; do echo "== $$set"; $(turnlight) eval $(work)/test-$$set.jsonl; done

fine-tuning-figures: corpus ## Fine-tune on half of DSTC2's callers, and test on the rest and on written chats
	time $(turnlight) train $(work)/logs-dstc2.jsonl --out $(work)/dstc2.safetensors
	for set in dstc2 written; do echo "== $$set"; $(turnlight) eval $(work)/test-$$set.jsonl --model $(work)/dstc2.safetensors; done

paper-figures: release ## Evaluate the paper's own model as the paper does
	@mkdir -p $(work)
	$(turnlight) train data/support-chats.jsonl --preset paper --splits 5 --out $(work)/paper.safetensors

newsgroups-figures: data-folder release ## Train the five document presets on 20 Newsgroups, and test each
	for preset in ep eep eeap1 eeap2 eeap3; do \
		echo "== $$preset"; \
		time $(turnlight) train "$(DATA)/20news-train.jsonl.gz" --preset $$preset --out $(work)/$$preset.safetensors; \
		$(turnlight) eval "$(DATA)/20news-test.jsonl.gz" --model $(work)/$$preset.safetensors; \
	done

derailment-figures: data-folder release ## Train on two thirds of the GitHub threads, and test on the rest
	gzip -dc "$(DATA)/derailment.jsonl.gz" | awk '{ print > ("$(work)/threads-" (NR % 3 ? "train" : "test") ".jsonl") }'
	$(turnlight) train $(work)/threads-train.jsonl --out $(work)/threads.safetensors
	$(turnlight) eval $(work)/threads-test.jsonl --model $(work)/threads.safetensors
