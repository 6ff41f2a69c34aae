#!/bin/sh
# Usage: faults_test.sh [TOOL]
# The checks of the docs pass a sound page, and find each kind of fault in one that they were never told of.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
tool=${1:-}
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cd "$root"
mkdir -p docs/images cut
echo '[A page](docs/new.md#a-b-or-c)' >README.md
: >docs/images/shown.png

# Prints what the check says of a page with these lines at its end, where ~ stands for a backtick.
verdict() {
    check=$1
    shift
    printf '%s\n' '# A, ~b~ or c' '![](images/shown.png) [up](../README.md) ~lmb_body_~ ~LMB_ZERO~' "$@" | tr '~' '\140' >docs/new.md
    awk -v out=cut -v preludes="$here/preludes" -f "$here/cut.awk" README.md docs/*.md
    sh "$here/check.sh" "$check" "$root/cut" "$tool" && echo passed || echo failed
}

expect() {
    wanted=$1
    shift
    said=$(verdict "$@")
    case $wanted:$said in
    passed:passed | "$wanted":*"$wanted"*failed) ;;
    *) echo "$*: expected \"$wanted\", but got: $said" && exit 1 ;;
    esac
}

expect passed links
expect 'new.md:3: there is no docs/gone.md' links '[a](new.md) [b](gone.md)'
expect 'there is no docs/new.md#d' links '[a](#d)' '~~~sh' '# d' '~~~'
expect 'there is no docs/images/gone.png' links '<img src="images/gone.png">'
expect 'there is no src/gone.c' links '~src/gone.c~'
head -c 5000000 /dev/zero >docs/images/unused.png
expect 'no page shows docs/images/unused.png' links
expect 'under 5 MB' links
echo >docs/alone.md
expect 'does not link to docs/alone.md' links

expect passed names
expect 'new.md:3: no header has lmb_world_ste' names '~lmb_world_ste~'
expect 'no header has lmb_parallel_for' names '~lmb_parallel_for~'

[ -n "$tool" ] || exit 0
expect passed fragments '~~~c' 'lmb_world_step(world, 0.01f, &error);' '~~~'
expect 'docs/new.md:4' fragments '~~~c' 'lmb_world_step(stage, 0.01f, &error);' '~~~'
expect passed scenes '~~~json' '{"shape": {"kind": "box"}}' '~~~'
expect 'colour' scenes '~~~json' '{"shape": {"kind": "box", "colour": [1, 0, 0]}}' '~~~'
expect passed commands '~~~sh' 'limber pose a.glb --time 1 -o a.obj # --fine' '~~~'
expect 'docs/new.md:4' commands '~~~sh' 'limber pose a.glb --thyme 1 -o a.obj' '~~~'
