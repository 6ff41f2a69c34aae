#!/bin/sh
# Usage: run-sanitized.sh JOBS
set -eu
cd "$(dirname "$0")/.."
# clang 14's sanitizers crash at start-up on kernels that randomise 32 bits of the address. Some containers forbid
# turning that off.
fixed_addresses=
if setarch -R true 2>/dev/null; then fixed_addresses="setarch -R"; fi
for preset in asan tsan; do
    $fixed_addresses ctest --preset $preset -j "$1"
done
