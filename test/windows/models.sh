#!/bin/sh
# Usage: models.sh FOLDER
# Writes small models there, with the files that they name.
set -eu
mkdir -p "$1/Текстуры" "$1/skins"
cd "$1"

bytes() { for value; do printf '%b' "\\0$(printf %o "$value")"; done; }
words() { for word; do bytes $((word & 255)) $((word >> 8 & 255)) $((word >> 16 & 255)) $((word >> 24)); done; }
one=0x3F800000

# Its pixel is the bytes that a stream in text mode would drop or stop at.
bytes 0 0 2 0 0 0 0 0 0 0 0 0 1 0 1 0 24 0 13 10 26 >'Текстуры/皮🐾.tga'
printf 'RIFF\0\0\0\0WEBP' >picture.webp

printf '%s\n' 'newmtl fur' 'd 0.25' 'map_Kd ТЕКСТУРЫ\皮🐾.TGA' >'毛.mtl'
printf '%s\n' 'mtllib 毛.mtl' 'o Хвост' 'usemtl fur' 'v 1.5 0 0 0.2 0.5 0.7' 'v 2 1e-7 -1e-30 0.1 0.3 0.9' \
    'v 3 0.1 1e+12 0.4 0.6 0.8' 'vt 0 0' 'f 1/1 2/1 3/1' >painted.obj
echo '{"version": 1, "objects": [{"model": "painted.obj"}]}' >scene.json

words 0 0 0 $one 0 0 0 $one 0 >'données🦴.bin'
cat >triangle.gltf <<'END'
{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
 "buffers": [{"uri": "donn%C3%A9es🦴.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]}
END

# An MD2 of one triangle that names no skin, which is therefore found by listing folders.
{
    printf IDP2
    words 8 1 1 52 0 3 1 1 0 1 68 68 72 84 136 136
    words 0 0x10000 2 0
    words $one $one $one 0 0 0 0x61 0 0 0 0 1 0x100
} >'лиса.md2'
cp 'Текстуры/皮🐾.tga' 'skins/лиса.tga'
