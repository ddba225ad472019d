#!/bin/sh
# Marks a built page's wasm, its script and its HTML as one build: stamp.sh FOLDER
# pkg/engine.js and www/start.js compare the marks, since a cache may hold a file of another build.
set -eu
cd "$1"

build=$(cat turnlight-wasm_bg.wasm ./*.js | cksum | tr ' ' -)

# An empty custom section: the id 0, the section's length, the name's length and the name.
name="turnlight-$build"
byte() { printf "\\$(printf %03o "$1")"; }
{ byte 0; byte $((${#name} + 1)); byte ${#name}; printf %s "$name"; } >> turnlight-wasm_bg.wasm

printf '\nexport const BUILD = "%s";\n' "$name" >> turnlight-wasm.js

sed "s/data-build=\"[^\"]*\"/data-build=\"$name\"/" index.html > stamped.html
mv stamped.html index.html
