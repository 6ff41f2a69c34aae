# shellcheck shell=sh
# Starts a test in a scratch folder, with the scripts under test on the PATH.
set -eu
PATH=$(cd "$(dirname "$0")/../../scripts" && pwd):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Usage: expect STATUS PATTERN COMMAND...
# The command must exit with that status, and all that it prints must match the shell pattern.
expect() {
    wanted_status=$1 pattern=$2 status=0
    shift 2
    output=$("$@" 2>&1) || status=$?
    # shellcheck disable=SC2254 # It is a pattern.
    case $status:$output in
    $wanted_status:$pattern) ;;
    *) printf '%s\nexpected %s: %s\ngot %s: %s\n' "$*" "$wanted_status" "$pattern" $status "$output" && exit 1 ;;
    esac
}
