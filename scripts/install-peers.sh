#!/bin/sh
# Usage: install-peers.sh PREFIX
# Installs the libraries that the benchmark runs beside limber. The library itself never uses them.
set -eu
prefix=$1
[ ! -f "$prefix/lib/cmake/Jolt/JoltConfig.cmake" ] || exit 0

for installer in micromamba mamba conda; do
    command -v $installer >/dev/null || continue
    echo "Installing Jolt Physics 5.5 into $prefix with $installer"
    mkdir -p "$prefix"
    prefix=$(cd "$prefix" && pwd)
    rm -rf "$prefix" # What an interrupted install left would be refused.
    $installer create -q -y -p "$prefix" -c conda-forge jolt-physics=5.5
    exit
done

echo "Jolt is left out of the benchmark. To include it, install micromamba, mamba or conda and run this again,"
echo "or build Jolt Physics 5.5 and pass CMAKE_FLAGS=-DJolt_DIR=<the folder of JoltConfig.cmake>."
[ "${CI:-}" != true ]
