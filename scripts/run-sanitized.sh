#!/bin/sh
# Usage: run-sanitized.sh PRESET JOBS [TARGET]
set -eu
cd "$(dirname "$0")/.."
cmake --preset "$1" --log-level=WARNING
cmake --build "build/$1" --target "${3:-all}"
# clang 14's sanitizers crash at start-up on kernels that randomise 32 bits of the address. Some containers forbid
# turning that off.
fixed_addresses=
if setarch -R true 2>/dev/null; then fixed_addresses="setarch -R"; fi
$fixed_addresses ctest --preset "$1" -j "$2"
