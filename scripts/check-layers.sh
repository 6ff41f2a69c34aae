#!/bin/sh
# Usage: check-layers.sh [ROOT]
# Holds every #include to the table in docs/architecture.md, and prints those that break it.
set -eu
rules=$(cd "$(dirname "$0")" && pwd)/layers.awk
cd "${1:-$(dirname "$0")/..}"
for folder in include src app web samples benchmark; do
    if [ -d $folder ]; then find $folder -name node_modules -prune -o -type f -print; fi
done | grep -E '\.(c|h|cpp|hpp|inc)$' | sort | awk -f "$rules"
