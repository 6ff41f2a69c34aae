#!/bin/sh
# Usage: blender.sh LIMBER
# Plays bakes in Blender. Debian's Python comes first on the path, since Blender looks there for its library.
set -eu
here=$(dirname "$0")
PATH="/usr/bin:$PATH" exec blender --background --factory-startup --python-exit-code 1 \
    --python "$here/blender_judge.py" -- "$1" "$here/../../samples/scenes"
