#!/bin/bash
# Usage: help.sh PREFIX
# Holds the man page and the completions of an unpacked .deb to its tool's commands and options.
set -euo pipefail
share=$1/share
export PATH=$1/bin:$PATH
fail() { echo "FAILED: $*" >&2 && exit 1; }

# Each of these prints what its shell offers for the last word of a line.
offered_by_bash() (
    # shellcheck source=/dev/null
    source "$share/bash-completion/completions/limber"
    # shellcheck disable=SC2317 # The completion calls it, and the builtin works only at a prompt.
    compopt() { :; }
    IFS=' ' read -ra COMP_WORDS <<<"$1"
    [[ $1 != *' ' ]] || COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _limber
    printf '%s\n' "${COMPREPLY[@]}"
)
offered_by_fish() {
    # shellcheck disable=SC2016 # They are fish's variables.
    HOME=$PWD fish --no-config -c 'source $argv[1]; complete -C $argv[2]' \
        "$share/fish/vendor_completions.d/limber.fish" "$1" | cut -f1
}
offered_by_zsh() { timeout 60 zsh -f "$(dirname "$0")/offered.zsh" "$share/zsh/vendor-completions" "$1"; }

# Usage: offers LINE WORD...
offers() {
    local offered wanted
    wanted=$(printf '%s\n' "${@:2}" | sort | xargs)
    offered=$("offered_by_$shell" "$1" | sort -u | xargs)
    [[ $offered == "$wanted" ]] || fail "after '$1', $shell offers '$offered', not '$wanted'"
}

page=$(gzip -dc "$share/man/man1/limber.1.gz" | sed 's/\\-/-/g; s/\\f[BIR]//g')
mapfile -t commands < <(limber --help | sed '/^example/,$d' | awk '/^  limber [a-z]/ { print $2 }')
((${#commands[@]} >= 5)) || fail "found only these commands: ${commands[*]}"

for command in "${commands[@]}"; do
    grep -q "^\.B limber $command " <<<"$page" || fail "the man page lacks $command"
    section=$(awk -v own=".SS limber $command" '/^\.S[SH]/ { on = $0 == own || $0 == ".SS Every command" }
        on && tag { getline text; print $0, text } { tag = $0 == ".TP" }' <<<"$page" | sort)
    diff <(limber "$command" --help | grep '^  -' | tr -s ' ' | cut -c2- | sort) - <<<"$section" ||
        fail "the man page's options for $command are not the tool's"
done

for shell in bash zsh fish; do
    if ! command -v $shell >/dev/null; then
        echo "$shell is not installed, so its completion is not tried"
        continue
    fi
    offers 'limber b' bake
    for command in "${commands[@]}"; do
        mapfile -t options < <(limber "$command" --help | awk '/^  --/ { print $1 }')
        offers "limber $command x.glb --" "${options[@]}"
    done
    offers 'limber bake x.glb --as ' bones morphs
    offers 'limber render x.glb --soft fl' flesh fluid
    offers 'limber render x.glb --soft jelly --structure ' cage edges pairs
    offers 'limber pose x.glb --limit sec' seconds=
    offers 'limber pose x.glb --time '
done
