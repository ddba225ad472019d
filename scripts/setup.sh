#!/usr/bin/env bash
# Installs each named tool if it is missing, into the user's cache. The Makefile runs this, with
# TURNLIGHT_CACHE set and the cache's two bin folders first on PATH.
set -euo pipefail

toolchain=$TURNLIGHT_CACHE/toolchain
tools=$TURNLIGHT_CACHE/tools
wasm=wasm32-unknown-unknown
oldest_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)

has() { command -v "$1" >/dev/null; }
say() { echo "setup: $*" >&2; }
fail() { say "$@"; exit 1; }
at_least() { printf '%s\n' "$2" "$1" | sort -C -V; }

# Runs a command for at most $1 seconds. macOS has no `timeout`.
within() {
  local deadline=$((SECONDS + $1))
  "${@:2}" &
  local job=$!
  while kill -0 "$job" 2>/dev/null; do
    ((SECONDS < deadline)) || kill "$job"
    sleep 1
  done
  wait "$job"
}

from_conda() {
  has micromamba || return 1
  local verb=create
  [[ -d $toolchain/conda-meta ]] && verb=install
  say "installing $* from conda-forge into $toolchain"
  micromamba "$verb" --yes --quiet --prefix "$toolchain" --override-channels -c conda-forge "$@"
  local status=$?
  hash -r
  return $status
}

from_cargo() {
  say "building $1 into $tools"
  cargo install --locked --root "$tools" "$@"
}

from_apt() {
  ((EUID == 0)) && has apt-get || return 1
  say "installing $* with apt-get"
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

rust_is_recent() {
  has rustc && at_least "$(rustc --version | cut -d' ' -f2)" "$oldest_rust"
}

rust_from_conda() { from_conda "rust=$oldest_rust" "rust-std-$wasm=$oldest_rust"; }

setup_rust() {
  # CI uses the oldest version that the manifest allows, whichever one is installed or cached.
  [[ ${CI:-} && $(rustc --version 2>/dev/null) != "rustc $oldest_rust"* ]] && rust_from_conda && return
  if rust_is_recent; then
    [[ -d $(rustc --print target-libdir --target $wasm) ]] && return
    has rustup && say "asking rustup for $wasm" && within 45 rustup target add $wasm && return
  fi
  rust_from_conda ||
    fail "needs a recent Rust with the $wasm target: run 'rustup update && rustup target add $wasm', or install micromamba"
}

setup_node() {
  { has node && has npm && at_least "$(node --version)" v20.19; } || from_conda nodejs=22 ||
    fail "needs Node.js 20.19 or later, with npm"
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
}

setup_trunk() { has trunk || from_conda trunk || from_cargo trunk --debug; }

setup_wasm-opt() { has wasm-opt || from_conda binaryen || from_cargo wasm-opt; }

# The tool must be the very version of the library.
setup_wasm-bindgen() {
  local locked
  locked=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  has wasm-bindgen && [[ $(wasm-bindgen --version | cut -d' ' -f2) == "$locked" ]] && return
  from_cargo wasm-bindgen-cli --version "$locked" --bin wasm-bindgen --debug --force
}

has_browser() { node scripts/find-browser.js "$1" >/dev/null; }

setup_chromium() {
  has_browser chromium || from_apt chromium fonts-noto-core fonts-noto-color-emoji ||
    node_modules/.bin/playwright-core install --no-shell chromium ||
    fail "needs Chromium or Chrome: install one, or set CHROMIUM to its path"
}

setup_firefox() {
  has_browser firefox || from_apt firefox-esr || from_conda firefox ||
    fail "needs Firefox: install it, or set FIREFOX to its path"
}

for tool in "$@"; do "setup_$tool"; done
