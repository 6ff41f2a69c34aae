#!/bin/sh
# Usage: fuzz.sh SECONDS [TARGET...]
# Builds the fuzzers and runs each, or those named, for that long. docs/fuzzing.md explains it.
set -eu
cd "$(dirname "$0")/.."
seconds=${1:?usage: fuzz.sh SECONDS [TARGET...]}
shift
cmake --preset fuzz --log-level=WARNING
cmake --build build/fuzz --target limber-fuzz
fuzzer=build/fuzz/bin/limber-fuzz
# As in run-sanitized.sh.
if setarch -R true 2>/dev/null; then fuzzer="setarch -R $fuzzer"; fi

targets=${*:-$($fuzzer)}
for target in $targets; do
    folder=build/fuzz/runs/$target
    mkdir -p "$folder/corpus"
    dictionary=test/fuzz/$target.dict
    [ -f "$dictionary" ] || dictionary=
    echo "Fuzzing $target; its log is $folder/log"
    if ! UBSAN_OPTIONS=print_stacktrace=1 $fuzzer --target="$target" --seeds="$folder/corpus" "$folder/corpus" \
        ${dictionary:+"-dict=$dictionary"} -max_total_time="$seconds" -timeout=30 -malloc_limit_mb=256 \
        -artifact_prefix="$folder/" 2>"$folder/log"; then
        tail -n 100 "$folder/log" >&2
        exit 1
    fi
    tail -n 1 "$folder/log"
done
