#!/bin/sh
# shellcheck source=test/scripts/expect.sh
. "$(dirname "$0")/expect.sh"

# Stand-ins for the system's programs, so that nothing is installed. This system has clang and nothing else.
mkdir bin
PATH=$PWD/bin:$PATH
stand_in() { printf '#!/bin/sh\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"; }
stand_in dpkg-query 'case "$*" in *" clang") echo installed ;; *" llvm-14") echo config-files ;; *) exit 1 ;; esac'
stand_in apt-get 'echo "apt-get $*"'
stand_in sudo 'echo sudo; "$@"'
stand_in id 'echo 0'
export OS_RELEASE_FILE="$PWD/os-release"

printf 'ID=debian\nVERSION_ID="12"\n' >os-release
lacking='lld libclang-rt-14-dev llvm-14'
expect 0 "Installing: $lacking?apt-get * update?apt-get * install --no-install-recommends $lacking" \
    install-packages.sh sanitize
expect 2 'unknown package group: nothing' install-packages.sh nothing

stand_in id 'echo 1000'
expect 0 'Installing: clang-format?sudo?apt-get *' install-packages.sh format
stand_in apt-get 'exit 100'
expect 100 'Installing: *' install-packages.sh format

stand_in node '' && stand_in npm ''
expect 0 '' install-packages.sh node
stand_in dpkg-query 'echo installed'
expect 0 '' install-packages.sh build test

printf 'ID=fedora\nVERSION_ID=40\n' >os-release
expect 0 'This needs *: gcc * libcmocka-dev' install-packages.sh build test
