#!/bin/sh
# Usage: [JOBS=N] test-windows.sh
# Builds the core, limber-io and the tool for Windows in build/windows, and tests them under wine against Linux's.
set -eu
cd "$(dirname "$0")/.."
scripts/install-packages.sh build windows
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
windows=$PWD/build/windows
sources=$windows/sources

# Usage: private_apt_get ARGUMENT... It sees the system's mirrors as sources of source, and keeps its own lists.
private_apt_get() {
    apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$sources/apt/mirrors" \
        -o "Dir::State::Lists=$sources/apt/lists" -o "Dir::Cache=$sources/apt/cache" \
        -o "APT::Sandbox::User=$(id -un)" "$@"
}

get_sources() (
    rm -rf "$sources"
    mkdir -p "$sources/apt/mirrors" "$sources/apt/lists/partial" "$sources/apt/cache"
    cd "$sources/apt"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
        [ ! -f "$list" ] ||
            sed -E '/^deb-src\s/d; s/^deb\s/deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"mirrors/${list##*/}"
    done
    private_apt_get update || true # Not every mirror has source.
    private_apt_get source --only-source jansson libstb >/dev/null
    mv jansson-*/ ../jansson
    mv libstb-*/ ../stb
    rm -rf "$sources/apt"
)

[ -d "$sources/stb" ] || get_sources
[ -f build/build.ninja ] || cmake --preset default --log-level=WARNING
cmake --build build -j "$jobs" --target limber-tool test-ports-same-bits
[ -f "$windows/build.ninja" ] || cmake -S . -B "$windows" -G Ninja --log-level=WARNING \
    --toolchain cmake/toolchains/mingw.cmake -DCMAKE_BUILD_TYPE=Release "-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG" \
    -DLIMBER_WERROR=ON "-DLIMBER_JANSSON_SOURCE_DIR=$sources/jansson" "-DLIMBER_STB_SOURCE_DIR=$sources/stb"
cmake --build "$windows" -j "$jobs" --target limber-tool test-ports-same-bits test-ports-wide
x86_64-w64-mingw32-gcc -std=c11 -Iinclude test/windows/library.c "-L$windows/lib" -llimber-io -llimber \
    -o "$windows/test/bin/test-windows-library.exe"

# Without the overrides, a new prefix offers to download .NET and a browser engine, and adds to the user's menus.
export WINEPREFIX="$windows/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY
mkdir -p "$WINEPREFIX"
trap 'wineserver -k || true' EXIT
wineserver -p
wine wineboot </dev/null >"$windows/wineboot.log" 2>&1

recorded=$(cat test/ports/hash.txt)
wine "$windows/test/bin/test-ports-wide.exe" >/dev/null
wine "$windows/test/bin/test-ports-same-bits.exe" >"$windows/hashes.txt"
build/test/bin/test-ports-same-bits save >"$windows/snapshot.txt"
wine "$windows/test/bin/test-ports-same-bits.exe" restore <"$windows/snapshot.txt" >>"$windows/hashes.txt"
cat "$windows/hashes.txt"
if tr -d '\r' <"$windows/hashes.txt" | grep -qv " $recorded\$" || [ "$(grep -c '^sse2 ' "$windows/hashes.txt")" != 2 ]; then
    echo "Expected $recorded on every line, from the start and from a snapshot that Linux saved." >&2
    exit 1
fi

test/windows/run.sh "$PWD/build/bin/limber" "$windows"
echo "Windows gives $recorded, and the same files as Linux."
