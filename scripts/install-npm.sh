#!/bin/sh
# Usage: install-npm.sh FOLDER
# Installs the npm packages of one of the project's folders, if they are missing or older than their lock file.
set -eu
cd "$(dirname "$0")/../$1"
if ! command -v npm >/dev/null; then
    echo "There is no npm, so what needs the packages of $1 is left out."
elif [ -z "$(find node_modules/.package-lock.json -newer package-lock.json 2>/dev/null)" ]; then
    echo "Installing the npm packages of $1"
    npm ci --no-audit --no-fund --no-update-notifier
fi
