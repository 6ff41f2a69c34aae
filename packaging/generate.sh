#!/bin/sh
# Usage: generate.sh TOOL FOLDER
# Writes the man page and the completions into the folder, from the tool's own help.
set -eu
here=$(dirname "$0")
version=$("$1" --version | sed -n '1s/^limber //p')
mkdir -p "$2"
sh "$here/describe-tool.sh" "$1" >"$2/tool.tsv"
for format in man bash zsh fish; do
    awk -v format=$format -v version="$version" -f "$here/fill-template.awk" \
        "$2/tool.tsv" "$here/$format.in" >"$2/$format"
done
