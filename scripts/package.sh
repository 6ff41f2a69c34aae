#!/bin/sh
# Usage: package.sh
# Writes a tarball into build/package and, where there is dpkg, a .deb. CMAKE_FLAGS goes to the configure step.
set -eu
cd "$(dirname "$0")/.."
scripts/install-packages.sh build view package
# shellcheck disable=SC2086 # A word per flag.
cmake --preset default --log-level=WARNING ${CMAKE_FLAGS:-} >/dev/null
cmake --build build --target limber-installed ${JOBS:+--parallel "$JOBS"}
rm -rf build/package
(umask 022 && cpack --config build/CPackConfig.cmake -B build/package)
rm -rf build/package/_CPack_Packages
