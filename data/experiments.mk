# Rebuilds the bundled model, and every figure in docs/model-card.md and docs/own-task.md.
# DATA is the folder with the public data sets that those pages list.

downloads := $(TURNLIGHT_CACHE)/downloads
work := target/experiments
turnlight := target/release/turnlight
corpus := target/release/turnlight-corpus

.PHONY: data-folder corpus test-sets model model-figures flips sentiment-figures fine-tuning-figures \
	correction-figures paper-figures newsgroups-figures derailment-figures

data-folder:
	$(if $(DATA),,$(error Set DATA to the folder with the public data sets; see docs/model-card.md))
	@mkdir -p $(work)

$(downloads)/teacher/%:
	curl --fail --location --silent --show-error --create-dirs --output $@.part \
		https://huggingface.co/sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2/resolve/main/$*
	mv $@.part $@

# Only the package's word lists are used, not its code.
$(downloads)/wordfreq:
	python3 -m pip download --quiet --no-deps --dest $@.part wordfreq==3.1.1
	unzip -qoj $@.part/*.whl 'wordfreq/data/small_*' -d $@.part
	mv $@.part $@

corpus:
	@bash scripts/setup.sh rust
	cargo build --release -p turnlight -p turnlight-corpus

test-sets: data-folder corpus
	$(corpus) --public "$(DATA)" sets $(work)

model: data-folder corpus $(downloads)/teacher/model.safetensors $(downloads)/teacher/tokenizer.json $(downloads)/wordfreq ## Rebuild the bundled model from the folder DATA
	$(corpus) --public "$(DATA)" build $(downloads) crates/model/bundled.safetensors

model-figures: data-folder corpus ## Evaluate the bundled model on each test set; PART=tune for the tuning parts
	$(corpus) --public "$(DATA)" --part $(or $(PART),test) figures

flips: corpus ## Count the right verdicts that a signature, a link or the like turns
	$(corpus) flips

sentiment-figures: test-sets $(PEER_PYTHON) ## Evaluate a sentiment model on the same test sets
	$(PEER_PYTHON) bench/peers/sentiment.py $(foreach set,trips misleading retail dfrustration airline-tweets wmt24 crsarena dstc2 rsics hint3,$(work)/test-$(set).jsonl)

fine-tuning-figures: test-sets ## Fine-tune on half of DSTC2's callers, and test on the rest and on written chats
	time $(turnlight) train $(work)/logs-dstc2.jsonl --out $(work)/dstc2.safetensors
	for set in dstc2 retail; do echo "== $$set"; $(turnlight) eval $(work)/test-$$set.jsonl --model $(work)/dstc2.safetensors; done

correction-figures: data-folder corpus ## Count the errors that a hundred corrections remove
	$(corpus) --public "$(DATA)" corrections $(turnlight)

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
