#!/bin/sh
# Prints every C and C++ file of the project, relative to its root.
set -eu
cd "$(dirname "$0")/.."
find . \( -path ./build -o -name node_modules -o -name '.?*' \) -prune -o \
    \( -name '*.c' -o -name '*.h' -o -name '*.cpp' -o -name '*.hpp' \) -print | sed 's|^\./||' | sort
