#!/bin/sh
# shellcheck source=test/scripts/expect.sh
. "$(dirname "$0")/expect.sh"

check_include() {
    rm -rf tree
    mkdir -p "tree/$(dirname "$1")"
    printf '/* A comment. */\n# include %s\n' "$2" >"tree/$1"
    check-layers.sh tree
}
allowed() { expect 0 '' check_include "$1" "$2"; }
refused() { expect 1 "$1:*$3" check_include "$1" "$2"; }

allowed src/soft/a.c '"base/wide.h"'
allowed src/stage/a.c '<limber/anim.h>'
allowed src/io/gltf/a.c '"io/file.h"'
allowed src/io/a.c '<jansson.h>'
allowed src/gl/a.c '<limber/limber.h>'
allowed src/gl/a.c '<limber/internal/offload.h>'
allowed app/a.c '<limber/gl.h>'
allowed benchmark/a.c '"../test/support/random.h"'
allowed include/limber/mesh.h '<limber/math.h>'

refused src/base/a.c '"mesh/mesh.h"' '2: includes mesh/mesh.h, but base may not use mesh'
refused src/mesh/a.c '<limber/limber.h>' 'mesh may not use limber'
refused src/soft/cage/a.c '<scene/graph.h>' 'soft may not use scene'
refused src/anim/a.h '<limber/deform.h>' 'anim may not use deform'
refused src/stage/a.c '<limber/io.h>' 'stage may not use io'
refused src/io/a.c '<limber/gl.h>' 'io may not use gl'
refused src/gl/a.c '"base/check.h"' 'gl may use only public headers'
refused app/a.c '"src/io/file.h"' 'app may use only public headers'
refused samples/demo/a.c '"../../src/base/exact.h"' 'climb out of its folder'
refused include/limber/scene.h '<limber/anim.h>' 'scene may not use anim'
refused include/limber/mesh.h '"base/check.h"' 'only public headers'
refused include/limber/gl.h '<epoxy/gl.h>' 'no dependencies'
refused include/limber/gl.h '<limber/internal/offload.h>' 'only the libraries may use it'
refused app/a.c '<limber/internal/offload.h>' 'only the libraries may use it'
refused src/scene/a.c '<jansson.h>' 'no dependencies'
refused src/soft/a.c '<pthread.h>' 'no dependencies'
refused src/extra/a.c '<math.h>' 'belongs to no layer'
