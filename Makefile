# See docs/development.md. Every target installs what it needs first.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help
.NOTPARALLEL:

export TURNLIGHT_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/turnlight
export PATH := $(TURNLIGHT_CACHE)/toolchain/bin:$(TURNLIGHT_CACHE)/tools/bin:$(PATH)

# FEATURES=ndarray builds the same app on burn-ndarray.
FEATURES ?=
PORT ?= 8080
TESTS ?= tests/*.test.js

features := $(if $(FEATURES),--features $(FEATURES))
wasm_target := wasm32-unknown-unknown
wasm_crate := -p turnlight-wasm --target $(wasm_target)
packaged := dist/turnlight-wasm.js dist/turnlight-wasm_bg.wasm crates/model/bundled.safetensors \
	LICENSE-APACHE LICENSE-MIT
# What rustc emits for this target, and SIMD from .cargo/config.toml.
wasm_features := $(addprefix --enable-,simd bulk-memory multivalue mutable-globals \
	nontrapping-float-to-int reference-types sign-ext)
# Rust keeps nothing in the first kilobyte of memory, and saying so lets loads take their offsets for free.
# Sorted by name, the copies of a generic function lie together, and gzip finds them.
optimise = wasm-opt -O2 --low-memory-unused --reorder-functions-by-name --strip-debug --strip-producers $(wasm_features) $(1) -o $(1)

# Panic messages name source files, and would give away the builder's home. Cargo adds this flag to
# those in .cargo/config.toml, but splits it at any space.
cargo_home := $(or $(CARGO_HOME),$(HOME)/.cargo)
web bench-ndarray: export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS := \
	$(if $(word 2,$(cargo_home)),,--remap-path-prefix=$(cargo_home)=cargo)

# Trunk has compiled both engines, in the profile $(1), but binds only the page's.
define fill_package
cp $(packaged) pkg/
node scripts/unlink.js docs/model-card.md > pkg/model-card.md
wasm-bindgen --target web --no-typescript --out-dir pkg target/$(wasm_target)/$(1)/turnlight-scorer.wasm
sh scripts/stamp.sh pkg turnlight-scorer
endef

.PHONY: help setup demo serve page offline cli web release build test test-rust test-browser lint

help: ## List these targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed 's/:.*## /|/' | awk -F'|' '{ printf "%-14s%s\n", $$1, $$2 }'

setup: ## Install the build tools that are missing
	@bash scripts/setup.sh rust node trunk wasm-bindgen

demo: web serve ## Build the page and serve it

serve: setup ## Serve dist/ as it is, on PORT
	node scripts/serve.js dist $(PORT)

page: setup ## Build dist/ and pkg/ quickly, unoptimised
	trunk build $(features)
	$(call fill_package,debug)

offline: page ## The same, and dist/turnlight-offline.html
	node scripts/offline.js dist

cli: ## Build target/debug/turnlight
	@bash scripts/setup.sh rust
	cargo build -p turnlight $(features)

web: setup ## Build dist/ and pkg/ as they ship
	@bash scripts/setup.sh wasm-opt
	trunk build --release --cargo-profile web $(features)
	$(call optimise,dist/turnlight-wasm_bg.wasm)
	$(call fill_package,web)
	$(call optimise,pkg/turnlight-scorer_bg.wasm)
	node scripts/offline.js dist

release: ## Build target/release/turnlight
	@bash scripts/setup.sh rust
	cargo build --release -p turnlight $(features)

build: release web ## Build all that ships

test: test-rust web test-browser ## Run every test

test-rust: ## Run the Rust tests, which also builds target/debug/turnlight
	@bash scripts/setup.sh rust
	cargo test --workspace

test-browser: ## Run TESTS against dist/ and pkg/ as they are
	@bash scripts/setup.sh node chromium firefox
	node --test --test-concurrency=1 --test-reporter=spec $(TESTS)

lint: ## Run rustfmt, clippy, eslint and tsc
	@bash scripts/setup.sh rust node
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- -D warnings
	cargo clippy $(wasm_crate) --all-targets -- -D warnings
	node_modules/.bin/eslint --max-warnings 0 .
	node_modules/.bin/tsc

include $(wildcard */*.mk)
