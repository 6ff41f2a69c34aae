#!/bin/sh
# Usage: [JOBS=N] test-ports.sh
# Builds the core with clang, for aarch64 and for WebAssembly. On each, and in build/, the wide layer must pass its
# checks, and one scene must give the recorded hash, both from its start and from a snapshot that build/ saved.
set -eu
cd "$(dirname "$0")/.."
scripts/install-packages.sh build arm wasm node
recorded=$(cat test/ports/hash.txt)
snapshot=build/ports-snapshot.txt

# Usage: build FOLDER CMAKE_ARGUMENT...
build() {
    folder=$1
    shift
    [ -f "$folder/build.ninja" ] || cmake -S . -B "$folder" -G Ninja --log-level=WARNING "$@"
    cmake --build "$folder" -j "${JOBS:-$(getconf _NPROCESSORS_ONLN)}" --target test-ports-same-bits test-ports-wide
}

natively() { "$@"; }
on_aarch64() { qemu-aarch64 -L /usr/aarch64-linux-gnu "$@"; }
on_wasi() {
    node --no-warnings --input-type=module --eval '
        import { readFileSync } from "node:fs";
        import { WASI } from "node:wasi";
        const args = process.argv.slice(1), wasi = new WASI({ version: "preview1", args, returnOnExit: true });
        const imports = { wasi_snapshot_preview1: wasi.wasiImport };
        process.exitCode = wasi.start((await WebAssembly.instantiate(readFileSync(args[0] + ".wasm"), imports)).instance);
    ' "$@"
}

# Usage: expect_hashes WHAT SET LINES. Every line must have the recorded hash, and one must be of that instruction set.
expect_hashes() {
    echo "$3" | sed "s|^|$1: |"
    if echo "$3" | grep -qv " $recorded\$" || ! echo "$3" | grep -q "^$2 "; then
        echo "$1: expected $2 among them, and $recorded on every line. docs/ports.md says what to do." >&2
        exit 1
    fi
}

# Usage: check FOLDER RUNNER SET
check() {
    $2 "$1/test/bin/test-ports-wide" >/dev/null
    played=$($2 "$1/test/bin/test-ports-same-bits")
    expect_hashes "$1" "$3" "$played"
    restored=$($2 "$1/test/bin/test-ports-same-bits" restore <$snapshot)
    expect_hashes "$1, restored" "$3" "$restored"
}

build build --preset default
build/test/bin/test-ports-same-bits save >$snapshot
check build natively scalar

build build/clang -C cmake/toolchains/core-only.cmake -DCMAKE_C_COMPILER=clang -DLIMBER_WERROR=ON
check build/clang natively scalar

build build/aarch64 --toolchain cmake/toolchains/aarch64.cmake -DLIMBER_WERROR=ON
check build/aarch64 on_aarch64 neon

build build/wasm --toolchain cmake/toolchains/wasm.cmake -DLIMBER_WERROR=ON
check build/wasm on_wasi wasm
echo "Every port gives $recorded."
