#!/bin/bash
# Makes the packages and uses them as a stranger would, in a temporary folder. Nothing is installed into the system.
# The program, the CMake projects and the pkg-config lines are cut out of docs/installing.md.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
"$root/scripts/install-packages.sh" build view package consumer
"$root/scripts/package.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH CMAKE_BUILD_TYPE CFLAGS
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=${JOBS:-$(nproc)}

version=$(awk '/^#define LMB_VERSION_(MAJOR|MINOR|PATCH) / { print $3 }' "$root/include/limber/base.h" | paste -sd.)
deb=$(echo "$root/build/package/limber_${version}_"*.deb)
usr=$work/deb/usr
moved="$work/any folder"
pup=$usr/share/limber/scenes/pup.glb

fail() { echo "FAILED: $*" >&2 && exit 1; }
quietly() { "$@" >"$work/log" 2>&1 || { tail -n 40 "$work/log" >&2 && fail "$*"; }; }
same() { [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"; }
has() { grep -qE -- "$2" <<<"$1" || fail "expected '$2' in: $1"; }
lacks() { ! grep -E -- "$2" <<<"$1" || fail "did not expect '$2'"; }

# Usage: snippet HEADING [N]. Prints the Nth block of code under that heading.
snippet() {
    awk -v heading="## $1" -v wanted="${2:-1}" '/^## / { under = $0 == heading }
        under && /^```/ { fences++; next }
        under && fences == 2 * wanted - 1 { print; found = 1 }
        END { exit !found }' "$root/docs/installing.md"
}

# Usage: new_project FOLDER HEADING
new_project() {
    mkdir "$1"
    snippet 'A program' >"$1/main.c"
    snippet "$2" >"$1/CMakeLists.txt"
}

# Usage: build SOURCE FOLDER FLAG...
build() {
    quietly cmake -Werror=dev -S "$1" -B "$2" "${@:3}"
    quietly cmake --build "$2"
}

# Usage: linked PROGRAM static|shared
linked() {
    local check=has
    [[ $2 == shared ]] || check=lacks
    $check "$(readelf -d "$1")" "NEEDED.*liblimber"
}

# In a second, a body falls g / 2 metres.
falls() { same "$("$@")" 'it fell 4.9 m'; }

packages_unpack() {
    mkdir deb "$moved"
    dpkg-deb --extract "$deb" deb
    tar -xzf "$root/build/package/limber-$version-"*.tar.gz -C "$moved" --strip-components 1
    same "$(dpkg-deb --field "$deb" Version)" "$version"
    for needed in libc6 libjansson4 libepoxy0 libglfw3 libegl1 libgl1-mesa-dri; do
        has "$(dpkg-deb --field "$deb" Depends)" "(^| )$needed\b"
    done
    same "$(grep -rlF "$root" deb "$moved" || true)" ''
    same "$(ls "$usr/include/limber")" "$(cd "$root/include/limber" && ls -- *.h)"
    for header in "$usr"/include/limber/*.h; do echo "#include <limber/${header##*/}>"; done >headers.c
    quietly cc -I"$usr/include" -fsyntax-only headers.c
}

libraries_have_sonames_and_hide_their_insides() {
    for name in limber limber-io limber-gl; do
        has "$(readelf -d "$usr/lib/lib$name.so")" "SONAME.*\[lib$name\.so\.${version%.*}\]"
        exported=$(nm -D --defined-only --format=just-symbols "$usr/lib/lib$name.so")
        has "$exported" '^lmb_'
        same "$(grep -v '^lmb_' <<<"$exported" || true)" ''
        # An archive cannot hide its names, so they must not clash with a program's.
        same "$(nm -g --quiet --defined-only --format=just-symbols "$usr/lib/lib$name.a" | grep -v '^lmb_' || true)" ''
    done
    same "$(readelf -d "$usr/lib/liblimber.so" | grep NEEDED | grep -vE '\[(lib(c|m|pthread)\.so|ld-)' || true)" ''
}

tool_renders_and_bakes() {
    same "$("$usr/bin/limber" --version | sed -n 1p)" "limber $version"
    quietly "$usr/bin/limber" render "$usr/share/limber/scenes/flesh.json" --time 0.3 --size 320x240 -o pup.png
    has "$(file pup.png)" 'PNG image data, 320 x 240'
    quietly "$usr/bin/limber" bake "$pup" --soft flesh --clip Hop -o baked.glb
    quietly "$moved/bin/limber" pose baked.glb --clip Hop --time 0.3 -o baked.obj
    quietly "$moved/bin/limber" pose "$pup" --clip Hop --time 0.3 -o plain.obj
    same "$(grep -c '^f ' baked.obj)" "$(grep -c '^f ' plain.obj)"
    ! cmp -s baked.obj plain.obj || fail 'the bake added no motion'
}

help_matches_the_tool() { "$root/test/install/help.sh" "$usr"; }

find_package_gives_the_core_with_no_other_package() {
    new_project found find_package
    for kind in static shared; do
        build found found/$kind -DCMAKE_PREFIX_PATH="$usr" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON \
            -Dlimber_USE_STATIC_LIBS="$([[ $kind == static ]] && echo ON)"
        lacks "$(grep -v '^//' found/$kind/CMakeCache.txt | grep -vF "$work")" 'jansson|epoxy|GIF|stb'
        linked found/$kind/game $kind
        falls found/$kind/game
    done
}

find_package_gives_components_from_a_moved_tarball() {
    for kind in static shared; do
        build "$root/test/install/consumer" all-$kind -DCMAKE_PREFIX_PATH="$moved" -DPROGRAM="$work/found/main.c" \
            -Dlimber_USE_STATIC_LIBS="$([[ $kind == static ]] && echo ON)"
        linked all-$kind/draw $kind
        quietly all-$kind/draw "$pup"
        falls all-$kind/game
    done
}

find_package_takes_an_older_request() {
    sed -i 's/^find_package.*/find_package(limber 0.0 REQUIRED)/' found/CMakeLists.txt
    quietly cmake found/shared
}

find_package_refuses_what_it_does_not_have() {
    for request in '999:compatible with requested version' 'COMPONENTS sound:no component sound'; do
        sed "s/^find_package.*/find_package(limber ${request%:*} REQUIRED)/" found/CMakeLists.txt >edited
        mv edited found/CMakeLists.txt
        ! cmake found/shared >log 2>&1 || fail "find_package took ${request%:*}"
        has "$(tr -s ' \n' ' ' <log)" "${request#*:}"
    done
}

pkg_config_links_static_and_shared() (
    export PKG_CONFIG_PATH=$usr/lib/pkgconfig
    same "$(pkg-config --modversion limber-gl)" "$version"
    snippet 'A program' >main.c
    # The core's file must do with no other in sight.
    PKG_CONFIG_LIBDIR=$PKG_CONFIG_PATH quietly sh -c "$(snippet pkg-config 1)"
    linked game shared
    LD_LIBRARY_PATH=$usr/lib falls ./game
    PKG_CONFIG_LIBDIR=$PKG_CONFIG_PATH quietly sh -c "$(snippet pkg-config 2)"
    linked game static
    falls ./game

    read -ra flags < <(pkg-config --cflags --libs limber-io limber-gl)
    quietly cc "$root/test/install/consumer/draw.c" -o draw "${flags[@]}"
    linked draw shared
    LD_LIBRARY_PATH=$usr/lib quietly ./draw "$pup"
    # Every object is linked, so a library that the files leave out is missed even if this program would not need it.
    read -ra flags < <(pkg-config --static --cflags --libs limber-io limber-gl |
        sed -E 's/-l(limber-[a-z]+)/-Wl,--whole-archive -l:lib\1.a -Wl,--no-whole-archive/g; s/-llimber/-l:liblimber.a/g')
    quietly cc "$root/test/install/consumer/draw.c" -o draw "${flags[@]}"
    linked draw static
    quietly ./draw "$pup"
)

# A repository of the files as they are now, committed or not.
make_repository() {
    quietly git init --bare --initial-branch main limber.git
    local git=(git --git-dir "$work/limber.git" --work-tree "$root" -c user.name=test -c user.email= -c commit.gpgsign=false)
    quietly "${git[@]}" add --all
    quietly "${git[@]}" commit --no-verify --message limber
}

fetch_content_builds_the_core_and_leaves_the_host_alone() {
    make_repository
    new_project fetched 'FetchContent and add_subdirectory'
    # -O0 keeps this quick, and shows that the host's flags have the last word.
    CXX=false build fetched fetched/build -DLIMBER_URL="file://$work/limber.git" -DCMAKE_C_FLAGS=-O0 \
        -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    falls fetched/build/game
    has "$(grep '"command".*/base/memory\.c"' fetched/build/compile_commands.json)" ' -O2 .*-O0 '
    lacks "$(grep '"command".*/fetched/main\.c"' fetched/build/compile_commands.json)" ' -(O2|D|W|f|std)'
    lacks "$(cat fetched/build/CMakeCache.txt)" '^(CMAKE_(BUILD_TYPE|PROJECT_VERSION):.*=.|CPACK_|BUILD_|CMAKE_INSTALL_LIBDIR)'
    quietly cmake --install fetched/build --prefix "$work/unasked"
    [[ ! -e unasked ]] || fail "the host's install took limber's files"
}

for check in packages_unpack libraries_have_sonames_and_hide_their_insides tool_renders_and_bakes help_matches_the_tool \
    find_package_gives_the_core_with_no_other_package find_package_gives_components_from_a_moved_tarball \
    find_package_takes_an_older_request find_package_refuses_what_it_does_not_have pkg_config_links_static_and_shared \
    fetch_content_builds_the_core_and_leaves_the_host_alone; do
    echo "install: ${check//_/ } (at $SECONDS s)"
    $check
done
echo "install: passed in $SECONDS s"
