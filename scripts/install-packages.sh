#!/bin/sh
# Usage: install-packages.sh GROUP...
# On Debian 12, installs those of the groups' packages that are missing. Elsewhere, lists them all.
set -eu

packages_of() {
    case $1 in
    build) echo gcc libc6-dev cmake ninja-build pkgconf libjansson-dev libstb-dev libgif-dev libwebp-dev \
        libassimp-dev libmeshoptimizer-dev \
        libepoxy-dev libegl-dev libegl1 libegl-mesa0 libgl1-mesa-dri libgl1 libgles2 ;;
    view) echo libglfw3-dev ;;
    test) echo xvfb xdotool assimp-testmodels libcmocka-dev ;;
    # A Node from elsewhere serves as well, and its package conflicts with Debian's npm.
    node) command -v node >/dev/null && command -v npm >/dev/null || echo nodejs npm ca-certificates ;;
    peers) echo g++ libbullet-dev ;;
    arm) echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user ;;
    wasm) echo cmake ninja-build clang lld llvm-14 wasi-libc libclang-rt-14-dev-wasm32 ;;
    windows) echo gcc-mingw-w64-x86-64-win32 wine wine64 dpkg-dev ;;
    browser) echo chromium ;;
    package) echo dpkg-dev file git ;;
    consumer) echo g++ ;;
    blender) echo blender python3-numpy ;;
    gallery) echo imagemagick webp fonts-dejavu-core xvfb xauth ;;
    sanitize) echo clang lld libclang-rt-14-dev llvm-14 ;; # llvm-14 puts names to the addresses in a report.
    format) echo clang-format ;;
    lint) echo clang clang-tidy g++ mingw-w64-x86-64-dev shellcheck flake8 mypy ;;
    *) echo "unknown package group: $1" >&2 && exit 2 ;;
    esac
}

is_debian_12() {
    release=${OS_RELEASE_FILE:-/etc/os-release}
    grep -qsx 'ID=debian' "$release" && grep -qsx 'VERSION_ID="12"' "$release"
}

wanted=
for group; do
    packages=$(packages_of "$group")
    wanted="$wanted${packages:+ $packages}"
done
[ -n "$wanted" ] || exit 0

if ! is_debian_12; then
    echo "This needs your system's equivalents of these Debian packages:$wanted"
    exit 0
fi

missing=
for package in $wanted; do
    dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ]; then
    elevate=
elif command -v sudo >/dev/null; then
    elevate=sudo
else
    echo "Packages are missing and there is no sudo. As root, run: apt-get install$missing" >&2
    exit 1
fi

apt_get() { $elevate env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=120 "$@" </dev/null; }

echo "Installing:$missing"
# A fresh system has no package lists, and old ones name files that the mirror has dropped. One broken source among
# several fails the update without harming the install.
apt_get update || true
# shellcheck disable=SC2086 # A word per package.
apt_get install --no-install-recommends $missing
