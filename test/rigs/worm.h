/* A skinned row of boxes, and a world with it as a rigged body. */
#ifndef TEST_RIGS_WORM_H
#define TEST_RIGS_WORM_H

#include "support/expect.h"
#include "support/shapes.h"

#define GRAVITY 9.81
#define STEP (1.0f / 60)
#define GIRTH 0.2f

extern lmb_error error;

typedef struct worm_desc {
    const lmb_context *context;
    uint32_t segments;
    int divisions;  /* Of each box; 0 means 1. */
    bool unjointed; /* Every bone is a root. */
    bool weightless, floor;
    uint32_t substeps;
    lmb_rig_desc rig; /* Only its choice of bones and their softness. */
    lmb_body_desc body;
} worm_desc;

/* It runs from x = 0 to 1, and is `GIRTH` high and wide round the x axis. Bone 0 is a root and the last is a tip, and
 * neither moves a vertex. Bone n is at the start of the nth box, and shares that end with the bone before. */
typedef struct worm_skin {
    lmb_mesh *mesh;
    soup rest;
    lmb_mat4 *bones, *inverse_binds;
    uint32_t *parents, bone_count;
} worm_skin;

worm_skin worm_skin_make(uint32_t segments, int divisions);
void worm_skin_free(worm_skin *skin);
lmb_rig_desc worm_rig_desc(const worm_skin *skin);

typedef struct worm {
    worm_skin skin;
    lmb_skinner *skinner;
    lmb_world *world;
    lmb_body_id body;
    /* After the last step, relative to `origin`. */
    lmb_mat4 *bones, *joints;
    lmb_vec3 *vertices, origin;
} worm;

worm worm_start(worm_desc desc);
/* Steps for that long, which may be 0, and skins it. */
void worm_run(worm *w, double seconds);
void worm_finish(worm *w);

/* In the world. */
lmb_vec3 worm_bone(const worm *w, uint32_t bone);
lmb_bounds worm_bounds(const worm *w);
void worm_poke(worm *w, lmb_vec3 point, lmb_vec3 velocity);

/* The largest change in the length of an edge. */
float edge_change(const soup *rest, const lmb_vec3 *vertices);
/* Its axes are at right angles, right-handed and of that length. */
void expect_rigid(const lmb_mat4 *matrix, float scale);
void expect_same_matrix(const lmb_mat4 *actual, const lmb_mat4 *expected, float tolerance);

/* The worm in centimetres, beneath a turned "armature" of scale 0.01 that makes it metres again. Its joints are "root",
 * "bone1" and so on, and "tip". The part "hat" is a 10 cm box with no skin that stands on the last segment, and the
 * clip "wag" turns "bone2". */
lmb_model *worm_model(uint32_t segments, worm_skin *skin);

#endif
