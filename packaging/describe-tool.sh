#!/bin/sh
# Usage: describe-tool.sh TOOL
# Prints what the tool says of itself, as lines of tab-separated fields, for the man page and the completions:
#   command NAME SYNOPSIS SUMMARY
#   option COMMAND NAME VALUE CHOICES HELP
# A flag has no VALUE. CHOICES is "file", "folder", "words" and a list of them, or empty.
set -eu
tool=$1

# The tool lists an option's choices when it refuses a value. With no INPUT, it never gets as far as doing anything.
words_of() {
    refusal=$("$tool" "$1" "$2" '?=1' 2>&1) || true
    case $refusal in *'must come after --soft '*)
        kind=${refusal#*must come after --soft }
        refusal=$("$tool" "$1" --soft "${kind%%[!a-z]*}" "$2" '?=1' 2>&1) || true
        ;;
    esac
    printf '%s\n' "$refusal" | sed -n "s/.*expected one of \(.*\)/words \1,/; /^words /{s/,/$3/g;p;}"
}

choices_of() {
    case $3 in
    '' | S | N | X) ;;
    OUT* | FILE) echo file ;;
    DIR) echo folder ;;
    *=*) words_of "$1" "$2" = ;;
    *) words_of "$1" "$2" '' ;;
    esac
}

overview=$("$tool" --help)
for command in $(printf '%s\n' "$overview" | sed -n 's/^  limber \([a-z]*\) INPUT.*/\1/p'); do
    printf '%s\n' "$overview" | awk -v OFS='\t' -v name="$command" '$1 == "limber" && $2 == name && $3 == "INPUT" {
        synopsis = substr($0, index($0, "INPUT")); getline; sub(/^ */, ""); print "command", name, synopsis, $0 }'
    help=$("$tool" "$command" --help)
    # A value's name starts with a capital, and is one space from its option.
    printf '%s\n' "$help" | sed -n 's/^  \(-[^ ]*\) \([A-Z][^ ]*\)\{0,1\} */\1|\2|/p' |
        while IFS='|' read -r option value text; do
            printf 'option\t%s\t%s\t%s\t%s\t%s\n' "$command" "$option" "$value" \
                "$(choices_of "$command" "$option" "$value")" "$text"
        done
done
