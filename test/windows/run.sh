#!/bin/sh
# Usage: run.sh LINUX_TOOL WINDOWS_BUILD
# Uses limber.exe as a person would, under the wine that scripts/test-windows.sh has set up.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
linux=$1 exe=$2/bin/limber.exe library=$2/test/bin/test-windows-library.exe scratch=$2/scratch
folder='modèle 🦊'

# Two drives, and a network share, which to wine is a folder too.
rm -rf "$scratch"
mkdir -p "$scratch/d/outside" "$scratch/d/held" "$scratch/d/out" "$scratch/e" "$scratch/unc/nas/share"
ln -sfn "$scratch/d" "$WINEPREFIX/dosdevices/d:"
ln -sfn "$scratch/e" "$WINEPREFIX/dosdevices/e:"
ln -sfn "$scratch/unc" "$WINEPREFIX/dosdevices/unc"
cd "$scratch/d"
"$here/models.sh" "$folder"
cp -R "$here/../../samples/scenes" .

fail() {
    printf 'FAILED: %s\n' "$*" >&2
    cat ../stderr >&2
    exit 1
}

# Usage: run STATUS ARGUMENT...
run() {
    wanted=$1 status=0
    shift
    wine "$exe" "$@" </dev/null >../stdout 2>../stderr || status=$?
    [ $status = "$wanted" ] || fail "limber $* exited with $status"
}

quietly() { run 0 "$@" && { [ ! -s ../stderr ] || fail "limber $* warned"; }; }
said() { grep -qF -- "$1" ../stderr || fail "expected to read: $1"; }
same() { cmp "$1" "$2" || fail "$1 and $2 differ"; }
alone() { [ "$(ls -A "${1%/*}")" = "${1##*/}" ] || fail "$1 is not alone in its folder"; }

# Usage: as_on_linux OUTPUT ARGUMENT... Both must print and write the same bytes.
as_on_linux() {
    output=$1
    shift
    "$linux" "$@" -o "linux-$output" >../linux-stdout 2>../linux-stderr
    run 0 "$@" -o "$output"
    same "$output" "linux-$output"
    same ../stdout ../linux-stdout
    same ../stderr ../linux-stderr
}

poses_and_bakes_match_linux() {
    for scene in scenes/*.json; do as_on_linux pose.obj pose "$scene" --time 0.5; done
    as_on_linux pose.obj pose scenes/pup.glb --time 0.3 --threads 3
    as_on_linux bake.glb bake scenes/springs.json --seconds 0.5 --loop
    as_on_linux bake.glb bake scenes/flesh.json --seconds 0.3 --bones 4
    as_on_linux bake.gltf bake scenes/jelly.json --seconds 0.5 --as morphs
}

summaries_match_linux() {
    for input in scenes/flesh.json "$folder/painted.obj"; do
        for form in -- --json; do
            "$linux" info "$input" $form >../linux-stdout
            quietly info "$input" $form
            same ../stdout ../linux-stdout
        done
    done
}

models_find_their_files_by_any_name() {
    for model in triangle.gltf лиса.md2 painted.obj; do
        as_on_linux '焼き🔥.glb' bake "$folder/$model"
        [ ! -s ../stderr ] || fail "$model lacks a file"
    done
    as_on_linux pose.obj pose "$folder/painted.obj"
}

a_path_may_be_spelled_in_any_of_the_ways() {
    "$linux" bake "$folder/painted.obj" -o painted.glb >/dev/null
    cp -R "$folder" ../unc/nas/share
    for spelling in "$folder" ".\\$folder" "D:\\$folder" "d:/$folder" "\\$folder" "D:$folder" "outside\\..\\MODÈLE 🦊" \
        "\\\\?\\D:\\$folder" "\\\\nas\\share\\$folder"; do
        rm -f ../e/é.glb
        quietly bake "$spelling\\painted.obj" -o 'E:\é.glb'
        same ../e/é.glb painted.glb
    done
    # Only a new output, because wine cannot give the real path of a file past 260 characters.
    long=$(printf '%0100d/%0100d/%0100d' 1 2 3)
    mkdir -p "$long"
    quietly bake "$folder\\painted.obj" -o "$long/é.glb"
    same "$long/é.glb" painted.glb
    cp -R "$folder/." ../e
    quietly bake 'E:painted.obj' -o 'E:é.glb'
    same ../e/é.glb painted.glb
    printf '%s\n' '{"version": 1, "objects": [{"model": "E:\\painted.obj"}, {"model": "..\\scenes\\pup.glb"}]}' >outside/far.json
    quietly info 'outside\far.json'
}

# Usage: with_buffer URI. Writes other.gltf.
with_buffer() {
    uri=$(printf %s "$1" | sed 's/\\/\\\\\\\\/g')
    sed "s|donn%C3%A9es🦴.bin|$uri|" "$folder/triangle.gltf" >"$folder/other.gltf"
}

a_model_is_confined_to_its_folder() {
    mkdir "$folder-2"
    for place in outside "$folder-2" ../e ../unc/nas/share; do cp "$folder/données🦴.bin" "$place/a.bin"; done
    for uri in '..\outside\a.bin' 'D:\outside\a.bin' '\outside\a.bin' "../$folder-2/a.bin"; do
        with_buffer "$uri"
        run 1 info "$folder\\other.gltf" && said "outside the model's folder"
        quietly info "$folder\\other.gltf" --asset-root "D:\\"
    done
    with_buffer 'E:\a.bin'
    run 1 info "$folder\\other.gltf" --asset-root "D:\\" && said "outside the model's folder and the asset root"
    with_buffer "D:\\$folder\\données🦴.bin"
    quietly info "$folder\\other.gltf"
    # A share is not even searched, so a file that it lacks is refused in the same words.
    for uri in '\\nas\share\none.bin' '\\?\UNC\nas\share\a.bin' '\\nas\share\a.bin'; do
        with_buffer "$uri"
        run 1 info "$folder\\other.gltf" && said "outside the model's folder"
    done
    with_buffer a.bin
    quietly info "$folder\\other.gltf" --asset-root '\\nas\share'
    with_buffer NUL
    run 1 info "$folder\\other.gltf" && said 'is missing'
}

errors_name_the_file_and_what_to_install() {
    run 1 info '無い🕳.glb' && said '無い🕳.glb: cannot read it: No such file'
    run 1 pose scenes/pup.glb -o 'Q:\a.obj' && said 'Q:\a.obj: cannot write: No such file'
    run 1 pose scenes/pup.glb -o outside && said 'Is a directory'
    run 1 pose "$folder/painted.obj" -o 'D:\MODÈLE 🦊\PAINTED.OBJ' && said 'it is the input'
    run 1 info "$folder/лиса.md2" --skin "$folder/picture.webp" && said 'needs libwebp'
    cp scenes/pup.glb pup.fbx
    run 1 info pup.fbx && said 'needs assimp'
    run 2 render scenes/pup.glb -o a.png && said 'not supported by this build'
    quietly --version
    grep -q '^without limber-gl' ../stdout || fail 'the version does not say what is lacking'
    quietly pose scenes/pup.glb -o NUL
}

# Usage: stop_while_writing SIGNAL
stop_while_writing() {
    echo old >out/big.obj
    wine "$exe" pose big.json -o 'out\big.obj' </dev/null 2>../stderr &
    until [ -n "$(find out -name '.limber-*')" ]; do
        kill -0 $! || fail 'no temporary file was seen'
        sleep 0.02
    done
    kill "-$1" $!
    status=0
    wait $! 2>/dev/null || status=$?
}

an_output_is_replaced_only_by_a_complete_one() {
    echo old >out/big.obj
    chmod a-w out/big.obj
    run 1 pose scenes/pup.glb -o 'out\big.obj' && said 'Permission denied'
    chmod u+w out/big.obj
    echo '{"version": 1, "objects": [{"shape": {"kind": "grid", "columns": 300, "rows": 300}}]}' >big.json
    "$linux" pose big.json -o linux-big.obj
    stop_while_writing INT # Wine makes Ctrl-C of it.
    [ $status = $((0xC000013A & 255)) ] || fail "Ctrl-C gave the status $status"
    same out/big.obj linux-big.obj
    alone out/big.obj
    stop_while_writing KILL
    [ "$(cat out/big.obj)" = old ] || fail 'a killed run changed its output'
}

# `script` gives wine a terminal, which it turns into a console with a code page that is not UTF-8.
a_console_shows_any_script() {
    EXE=$exe MODEL=$folder/painted.obj script -qc "wine \"\$EXE\" info \"\$MODEL\"; wine \"\$EXE\" info нет.glb" \
        /dev/null </dev/null >../stderr
    said Хвост && said нет.glb
}

the_library_serves_a_windows_program() {
    wine "$library" </dev/null 2>../stderr || fail 'test/windows/library.c'
    alone held/scene.json
}

for test in poses_and_bakes_match_linux summaries_match_linux models_find_their_files_by_any_name \
    a_path_may_be_spelled_in_any_of_the_ways a_model_is_confined_to_its_folder \
    errors_name_the_file_and_what_to_install an_output_is_replaced_only_by_a_complete_one a_console_shows_any_script \
    the_library_serves_a_windows_program; do
    echo "windows: $test"
    $test
done
