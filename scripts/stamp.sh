#!/bin/sh
# Marks an engine's wasm, its script and any page beside them as one build: stamp.sh FOLDER [ENGINE]
# pkg/loader.js and www/start.js compare the marks, since a cache may hold a file of another build.
set -eu
cd "$1"
engine=${2:-turnlight-wasm}

build=$(cat "${engine}_bg.wasm" ./*.js | cksum | tr ' ' -)

# An empty custom section: the id 0, the section's length, the name's length and the name.
name="turnlight-$build"
byte() { printf "\\$(printf %03o "$1")"; }
{ byte 0; byte $((${#name} + 1)); byte ${#name}; printf %s "$name"; } >> "${engine}_bg.wasm"

printf '\nexport const BUILD = "%s";\n' "$name" >> "$engine.js"

[ -f index.html ] || exit 0
sed "s/data-build=\"[^\"]*\"/data-build=\"$name\"/" index.html > stamped.html
mv stamped.html index.html
