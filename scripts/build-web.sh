#!/bin/sh
# Builds the npm package and its playground into web/dist. JOBS sets how many compilers run at once.
set -eu
cd "$(dirname "$0")/.."
scripts/install-packages.sh wasm node
scripts/install-npm.sh web

[ -f build/wasm/build.ninja ] || cmake -S . -B build/wasm -G Ninja --toolchain cmake/toolchains/wasm.cmake
cmake --build build/wasm --target limber-web ${JOBS:+-j "$JOBS"}

# The module travels inside a script, gzipped, so that it loads the same way in Node, a browser and any bundler.
wasm=build/wasm/bin/limber-web.wasm
embedded=web/dist/src/wasm.js
if [ -f $embedded ] &&
    [ -z "$(find $wasm LICENSE web/src web/playground web/tsconfig.json web/package-lock.json -newer $embedded)" ]; then
    exit 0
fi
rm -rf web/dist
web/node_modules/.bin/tsc -p web
cp LICENSE web/LICENSE
printf 'export default "%s";\n' "$(gzip -9n <$wasm | base64 | tr -d '\n')" >$embedded
