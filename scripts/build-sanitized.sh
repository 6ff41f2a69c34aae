#!/bin/sh
# Builds what run-sanitized.sh runs.
set -eu
cd "$(dirname "$0")/.."
cmake --preset asan --log-level=WARNING
cmake --build build/asan
cmake --preset tsan --log-level=WARNING
cmake --build build/tsan --target limber-thread-tests
