#!/bin/sh
# Usage: [JOBS=N] bench-web.sh [SCENE...]
# Prints the size of limber's WebAssembly and of its peers', and times them in Node. docs/benchmarks.md has the method.
set -eu
cd "$(dirname "$0")/.."
scripts/build-web.sh >&2
scripts/install-npm.sh benchmark/node >&2

peers=benchmark/node/node_modules
print_size() { printf '%-7s %5d KB of wasm, gzipped\n' "$1" $((($(gzip -9n <"$2" | wc -c) + 500) / 1000)); }
print_size limber build/wasm/bin/limber-web.wasm
print_size Jolt $peers/jolt-physics/dist/jolt-physics.wasm.wasm
print_size Rapier $peers/@dimforge/rapier3d-simd-compat/dist/rapier_wasm3d_bg.wasm
echo

web/node_modules/.bin/esbuild benchmark/node/web/main.ts --outfile=benchmark/node/dist/web.js --log-level=warning \
    --bundle --platform=node --format=esm --packages=external --alias:limber=./web/dist/src/index.js
node benchmark/node/dist/web.js "$@"
