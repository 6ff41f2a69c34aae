#!/bin/bash
# Usage: gallery.sh [PICTURE...]
# Makes the pictures of the README and the manual, or those named, in docs/images. They show our own models: the
# samples, and the scenes of samples/scenes and samples/gallery. The benchmark's chart has its own command.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD bin=$PWD/build/bin images=$PWD/docs/images

# The tool's camera looks from the right. This turns it to face a row that lies along x.
front=(--orbit -40)
caption=(-font DejaVu-Sans -pointsize 15 -fill white -gravity NorthWest)

# The tool may leave a wide margin, so a picture can be cut from one of `zoom` percent, `rise` pixels above its middle.
zoom=100 rise=0

# render FILE WIDTH HEIGHT OPTION...: a still, or the frames of an animation if FILE holds a pattern such as %d.
render() {
    local raw=raw.png
    [[ $1 != *%* ]] || raw=raw.webp
    "$bin/limber" render "${@:4}" --size "$(($2 * zoom / 100))x$(($3 * zoom / 100))" -o $raw
    convert $raw -coalesce -gravity Center -crop "$2x$3+0-$rise" +repage "$1"
}

# publish FILE [OPTION...]: compresses it, after ImageMagick's options, as the picture that is being made.
publish() { convert "$@" +repage -strip -quality 86 -define webp:method=6 "$images/$picture.webp"; }

# side_by_side FILE CAPTION...: publishes the files in a row.
side_by_side() {
    local tiles=()
    while (($#)); do
        tiles+=('(' "$1" +repage "${caption[@]}" -annotate +10+8 "$2" -bordercolor white -border 1x0 ')')
        shift 2
    done
    publish "${tiles[@]}" +append -shave 1x0
}

calculate() { awk "BEGIN { print $1 }"; }

# strip START STEP OPTION...: four moments of one motion. They are frames of an animation, so one camera serves all.
strip() {
    local tiles=() frame
    render strip-%d.png 240 240 "${@:3}" --time "$1" --fps "$(calculate "1 / $2")" --seconds "$(calculate "4 * $2")"
    for frame in 0 1 2 3; do tiles+=("strip-$frame.png" "$(calculate "$1 + $frame * $2") s"); done
    side_by_side "${tiles[@]}"
}

# row 'CAPTION|...' OPTION...: a wide still of things that stand in a row, with captions spread over them.
row() {
    local words marks=() i
    IFS='|' read -ra words <<<"$1"
    for i in "${!words[@]}"; do
        marks+=(-annotate "$(printf %+d $((860 * (2 * i + 1) / (2 * ${#words[@]}) - 430)))+10" "${words[i]}")
    done
    render row.png 960 280 "${front[@]}" "${@:2}"
    publish row.png "${caption[@]}" -gravity North "${marks[@]}"
}

# tile SECONDS OPTION...: an animation for the README, at 25 frames a second.
tile() {
    rm -f tile-*.png
    render tile-%03d.png 280 220 "${@:2}" --seconds "$1" --fps 25
    img2webp -lossy -q 80 -kmax 1 -d 40 tile-*.png -o "$images/$picture.webp" 2>/dev/null
}

# sample NAME OPTION...: the picture that a sample takes, after ImageMagick's options.
sample() { "$bin/limber-$1" sample.png >/dev/null && publish sample.png "${@:2}"; }

cape=(caped.glb --travel 3 --soft cloth --part cape --orbit 50)

picture_demo() { "$bin/limber-demo" "$images/demo.gif" >/dev/null; }
picture_gallery-jelly() { tile 2 pudding.json; }
picture_gallery-flesh() { tile 2.52 belly.json --time 2.52; }
picture_gallery-cape() { tile 2.52 "${cape[@]}" --time 2.52; }
picture_gallery-springs() { zoom=135 rise=22 tile 1.2 springs.json --time 3.6 --orbit -25; }
picture_gallery-heap() { tile 2 heap.json; }
picture_gallery-tear() { tile 2.4 banner.json; }
picture_gallery-fluid() { tile 2.4 pup.glb --soft fluid; }
picture_gallery-poke() { tile 3 poke.json; }
picture_gallery-water() { zoom=190 rise=42 tile 2.4 pond.json; }

picture_getting-started() { strip 0 0.17 pup.glb --soft jelly --amount 2; }
picture_tuning() { zoom=180 rise=45 row 'softness 0.25|1|4|16' softness.json --time 0.38; }
picture_meshes() { zoom=160 rise=40 row 'grid|box|sphere|capsule|cylinder|torus' shapes.json --overlay wireframe; }
picture_skinning() { zoom=145 rise=45 row 'linear|dual quaternions' twist.json; }
picture_stage() { zoom=170 rise=20 row '' stage.json --time 0.4; }
picture_soft-bodies() { zoom=160 rise=55 row 'jelly|balloon|cloth|fluid' kinds.json --time 0.47; }
picture_colliders() { zoom=165 rise=35 row '' colliders.json --time 0.55; }
picture_flesh() { zoom=145 rise=15 row 'the clip alone|with flesh' twins.json --time 0.9; }
picture_worn-cloth() { strip 2.8 0.25 "${cape[@]}"; }
picture_springs() { zoom=150 rise=25 strip 2.4 0.15 springs.json --orbit -25; }
picture_contact() { strip 0.1 0.25 heap.json; }
picture_tearing() { strip 0.35 0.35 banner.json; }
picture_poke() { strip 0.05 0.15 poke.json; }
picture_spring-jelly() { zoom=150 rise=40 row 'pairs|edges|planar' nets.json --time 0.36 --overlay cage; }
picture_fluid() { strip 0 0.45 pup.glb --soft fluid; }
picture_rigs() { strip 0.1 0.13 rig.json --amount 2; }
picture_water() { zoom=190 rise=25 row '' pond.json --time 1.3 --orbit 0; }
picture_gpu() { strip 1.5 0.2 flag.json --gpu "${front[@]}"; }
picture_mixer() { publish weights.png -gravity Center -crop 800x280+0+0; }
picture_flip-books() { sample flipbook -gravity Center -crop 800x340+0+0; }
picture_gpu-buffers() { sample army -crop 800x440+0+70; }
picture_play() { sample slime -crop 800x420+0+100; }

picture_snapshots() {
    convert rollback-?.png -gravity Center -crop 600x600+0+0 +repage -resize 240 step-%d.png
    side_by_side step-0.png saved step-1.png '1 s later' step-2.png restored step-3.png '1 s later'
}

picture_nodes() {
    render pup.png 400 300 pup.glb --overlay skeleton
    render dino.png 400 300 dino.glb --overlay skeleton --orbit 30
    side_by_side pup.png ' ' dino.png ' '
}

picture_solver() {
    render rest.png 400 300 cage.json --overlay cage
    render landed.png 400 300 cage.json --overlay cage --time 0.36
    side_by_side rest.png 'at rest' landed.png landing
}

picture_rendering() {
    local overlay
    for overlay in wireframe skeleton; do render $overlay.png 240 240 pup.glb --overlay $overlay; done
    render cage.png 240 240 pup.glb --soft jelly --overlay cage --time 1
    render droplets.png 240 240 fluid.json --hide meshed --time 0.62
    side_by_side wireframe.png wireframe skeleton.png skeleton cage.png cage droplets.png 'raymarched droplets'
}

picture_baking() {
    "$bin/limber" bake pudding.json --seconds 1 -o baked.glb >/dev/null
    render live.png 400 300 pudding.json --time 0.33
    render baked.png 400 300 baked.glb --time 0.33 --overlay skeleton
    side_by_side live.png simulated baked.png baked
}

picture_scene-files() {
    awk '/^```/ && inside { exit } inside; /^```json/ { inside = 1 }' "$images/../scene-files.md" >example.json
    zoom=185 rise=40 row '' example.json --time 0.33
}

picture_viewer() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    xvfb-run -a -s '-screen 0 1100x700x24' sh -c \
        '"$0" view pudding.json --time 0.33 --size 1100x700 & sleep 8; import -window root viewer.png; kill $!; wait' "$bin/limber"
    publish viewer.png
}

picture_playground() {
    "$root/scripts/build-web.sh" >/dev/null
    node "$root/web/test/screenshot.js" playground.png
    publish playground.png
}

scripts/install-packages.sh build view gallery browser
cmake --preset default --log-level=WARNING
cmake --build build -j "${JOBS:-$(nproc)}" --target limber-tool limber-gallery limber-{demo,army,flipbook,slime}

mkdir -p build/gallery
cp samples/scenes/*.{json,glb} samples/gallery/*.json build/gallery
cd build/gallery
"$bin/limber-gallery" >/dev/null

pictures=("$@")
(($#)) || mapfile -t pictures < <(compgen -A function picture_ | sed 's/^picture_//')
for picture in "${pictures[@]}"; do
    echo "$picture"
    "picture_$picture"
done
