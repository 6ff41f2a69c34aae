#!/bin/sh
# Usage: check-exports.sh RECORD LIBRARY HEADER...
# What an ELF library exports, what its headers declare and what its record lists must be the same names. This prints
# each one that differs. A static library's exports are the symbols that it would export if it were shared.
set -eu
export LC_ALL=C
record=$1 library=$2
shift 2
lists=$(mktemp -d)
trap 'rm -rf "$lists"' EXIT

sort -u "$record" >"$lists/recorded"
readelf --wide --syms "$library" >"$lists/symbols"
# A name that starts with an underscore is the toolchain's.
awk '$5 ~ /^(GLOBAL|WEAK)$/ && $6 ~ /^(DEFAULT|PROTECTED)$/ && $7 != "UND" && $8 !~ /^_/ { print $8 }' "$lists/symbols" |
    sort -u >"$lists/exported"
cat "$@" >"$lists/headers"
# A declaration may be broken anywhere, so join the lines and take the last word before its first bracket.
sed -n '/^LMB_API /{:more
/(/!{N;b more
}
s/(.*//;s/.*[^A-Za-z0-9_]//p;}' "$lists/headers" | sort -u >"$lists/declared"

# Usage: missing LIST FROM_LIST COMPLAINT
missing() { comm -23 "$lists/$1" "$lists/$2" | awk -v complaint="$3" '{ print $0, complaint }'; }
{
    missing recorded exported "is recorded but not exported, which breaks the programs that call it"
    missing exported recorded "is exported but not recorded; to keep it for good, add it to $record"
    missing declared exported "is declared but not defined"
    missing exported declared "is exported but in no header"
} >"$lists/complaints"
cat "$lists/complaints"
[ ! -s "$lists/complaints" ]
