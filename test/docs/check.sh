#!/bin/sh
# Usage: check.sh CHECK CUT [TOOL]
# Runs one check on README.md and docs/ in the current folder. CUT holds what cut.awk made of them.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
project=$here/../..
check=$1 cut=$2 tool=${3:-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Each check prints what is wrong, and nothing else.

links() {
    find . \( -name build -o -name node_modules -o -name .git \) -prune -o -print | sed 's|^\./||' |
        awk -f "$here/links.awk" - README.md docs/*.md
    bytes=$(cat docs/images/* | wc -c)
    [ "$bytes" -lt 5000000 ] || echo "docs/images holds $bytes bytes; keep it under 5 MB"
}

# Preprocessing drops the comments, where a name could outlive its declaration. A name that ends in _ is a prefix. The
# pages about limber's inside may also use the names there.
names() {
    pattern='\<(lmb|LMB)_[A-Za-z0-9_]*'
    cat "$project"/include/limber/*.h | "${CC:-cc}" -E -dD -I"$project/include" -xc - | grep -oE "$pattern" >"$scratch/public"
    grep -rhoE "$pattern" "$project/src" "$project/cmake" | cat - "$scratch/public" >"$scratch/inside"
    for page in README.md docs/*.md; do
        case $page in
        docs/architecture.md | docs/ports.md) known=inside ;;
        *) known=public ;;
        esac
        grep -noE "$pattern" "$page" | awk -F: -v page="$page" '
            NR == FNR { for (name = $0; !(name in known) && name != ""; sub(/[^_]*_?$/, "", name)) known[name] = 1; next }
            !($2 in known) { print page ":" $1 ": no header has " $2 }' "$scratch/$known" -
    done
}

short_program() {
    lines=$(grep -vc '^#line' "$cut/program-README-1.c")
    [ "$lines" -lt 30 ] || echo "The program in README.md has $lines lines; keep it under 30"
}

# A fragment may well declare what only the reader's next lines would use.
fragments() {
    # shellcheck disable=SC2046 # A word per flag.
    "${CC:-cc}" -std=c11 -fsyntax-only -Wall -Wextra -Wpedantic -Werror -Wno-unused-variable -Wno-unused-function \
        -Wno-unused-but-set-variable -I"$project/include" $(pkg-config --cflags epoxy) "$cut/fragments.c"
}

# Warnings count too.
scenes() {
    cp "$cut"/scene-*.json "$project/samples/scenes/pup.glb" "$scratch"
    for scene in "$scratch"/scene-*.json; do
        "$tool" info "$scene" >/dev/null || echo "${scene##*/} does not load"
    done
}

# In an empty folder no input is found, which is status 1. Bad usage is found first, and is 2.
commands() (
    cd "$scratch"
    set -f
    while read -r place arguments; do
        status=0
        # shellcheck disable=SC2086 # A word per argument.
        message=$("$tool" $arguments 2>&1 </dev/null) || status=$?
        [ "$status" -le 1 ] || echo "$place: $message"
    done <"$cut/commands.txt"
)

faults=$($check 2>&1) || faults="$faults
The check of $check failed."
[ -z "$faults" ] || { echo "$faults" && exit 1; }
