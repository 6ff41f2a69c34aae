/* One small rig as FBX and Collada: a strip skinned to a chain of three bones, with a prop on the last. */
#ifndef TEST_IMPORTS_RIG_FILES_H
#define TEST_IMPORTS_RIG_FILES_H

#include <stdbool.h>
#include <stdint.h>

/* The take lasts a second. */
enum { RIG_KEYS = 5 };

/* By default it is as Mixamo writes: centimetres, pre-rotations, prefixed names, a take called "mixamo.com". */
typedef struct fbx_options {
    uint64_t seed;
    bool post_rotations, pivots, geometric_offset, z_up, no_mesh, morphs;
    bool bare_shapes;     /* Without normals, as Maya writes them. */
    bool scaled_hips;     /* They grow to (2, 4, 0.5) in half a second, and the other bones compensate, as Maya's do. */
    const char *objects;  /* Further ones. */
    const char *settings; /* Further global properties. */
    const char *prefix;   /* NULL means "mixamorig:". */
    const char *texture;  /* A file's name. NULL embeds a picture that is one red pixel. */
} fbx_options;

/* These write `scratch_path(name)`, and return it. */
const char *save_fbx_rig(const char *name, fbx_options options);
/* In inches with z up. Each bone has an animation of its own, of another length. */
const char *save_collada_rig(const char *name, uint64_t seed);

#endif
