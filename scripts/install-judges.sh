#!/bin/sh
# Installs the npm packages that tests compare limber with, if they are missing or older than their lock file.
set -eu
cd "$(dirname "$0")/../test/judges"
if ! command -v npm >/dev/null; then
    echo "There is no npm, so the tests that need Node will be skipped."
elif [ -z "$(find node_modules/.package-lock.json -newer package-lock.json 2>/dev/null)" ]; then
    echo "Installing the npm packages of test/judges"
    npm ci --no-audit --no-fund --no-update-notifier
fi
