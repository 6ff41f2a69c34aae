#!/bin/sh
# Usage: [ANALYZER_NODES=N] lint.sh JOBS
# Every check that reads the code without running it. `make lint` prepares the build folder that it needs.
set -eu
cd "$(dirname "$0")/.."

layers() { scripts/check-layers.sh; }
core_symbols() { scripts/check-core-symbols.sh build/lib/liblimber.a; }
formatting() { scripts/list-sources.sh | xargs clang-format --dry-run --Werror; }
shell_scripts() { shellcheck .ci/run scripts/*.sh packaging/*.sh test/*/*.sh; }
javascript() (cd test/judges && node_modules/.bin/eslint --max-warnings 0 .)
typescript() { npm --prefix benchmark/node run --silent lint && npm --prefix web run --silent lint; }
python_scripts() {
    set -- samples/scenes/*.py test/judges/*.py
    flake8 --max-line-length 120 "$@" && mypy --strict --cache-dir build/mypy "$@"
}

headers_alone() {
    for header in include/limber/*.h; do
        for compiler in 'gcc -xc -std=c11' 'clang -xc -std=c11' 'g++ -xc++ -std=c++11' 'clang++ -xc++ -std=c++11'; do
            echo "#include <${header#include/}>" |
                $compiler -Iinclude -Wall -Wextra -Wpedantic -Werror -fsyntax-only - || return 1
        done
    done
}

# A file that this configuration does not compile, as the Jolt peer is without Jolt, has no flags to be checked with.
tidy() {
    : >build/tidy-sources.txt
    for source in $(scripts/list-sources.sh | grep -E '\.(c|cpp)$' | grep -v '^web/'); do
        if grep -qF "/$source\"" build/compile_commands.json; then
            echo "$source" >>build/tidy-sources.txt
        else
            echo "$source is not in this build, so clang-tidy skips it"
            [ "${CI:-}" != true ] || return 1
        fi
    done
    # Without carets, clang does not count aloud the warnings that it hid in system headers.
    set -- --quiet --extra-arg=-fno-caret-diagnostics --extra-arg=-Xclang --extra-arg=-analyzer-config \
        --extra-arg=-Xclang "--extra-arg=max-nodes=${ANALYZER_NODES:-225000}"
    xargs -P "$jobs" -n 4 clang-tidy -p build "$@" <build/tidy-sources.txt &&
        clang-tidy "$@" web/glue/*.c -- --target=wasm32-wasi -std=c11 -Iinclude &&
        clang-tidy "$@" src/io/system/windows.c app/system/windows.c src/base/thread.c -- \
            --target=x86_64-w64-mingw32 -std=c11 -Iinclude -Isrc -isystem /usr/x86_64-w64-mingw32/include
}

jobs=$1
failed=
for check in layers core_symbols formatting shell_scripts javascript typescript python_scripts headers_alone tidy; do
    echo "lint: $check"
    $check || failed="$failed $check"
done
[ -z "$failed" ] || { echo "lint failed:$failed" >&2 && exit 1; }
