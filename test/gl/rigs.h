/* Skinned and morphed tubes built in code, and comparing the GPU's vertices with the CPU's. */
#ifndef TEST_GL_RIGS_H
#define TEST_GL_RIGS_H

#include "shots.h"

#define TUBE_RADIUS 0.3f
enum { TUBE_COLUMNS = 12 };

/* A tube from y = -1 to 1 with normals, tangents and two UV sets. Ring r has vertices from r × TUBE_COLUMNS on. */
typedef struct rig_desc {
    const lmb_context *context; /* For the mesh alone. */
    uint32_t rings;
    uint32_t joints; /* Evenly spaced along it. */
    /* 0 blends each vertex between the two joints nearest it. Otherwise it takes this many random neighbours, with
     * weights that do not sum to 1, some of them 0. */
    uint32_t influences;
    uint32_t loose_rings; /* At the top, and in no face. */
    lmb_morph_set morphs;
    bool separate, dual_quaternions, on_cpu;
    uint64_t seed;
} rig_desc;

typedef struct rig {
    lmb_stage *stage;
    lmb_graph *graph;
    lmb_actor_id actor;
    lmb_node_id node;
    lmb_mesh *mesh;
} rig;

lmb_mesh *tube_mesh(const rig_desc *desc);
/* On a stage of its own, with an unlit material. */
rig new_rig(rig_desc desc);
void update_rig(const rig *made);
/* Each of these ends with an update. Joints are scaled on each axis by up to `stretch` either way. */
void pose_at_random(const rig *made, uint64_t *seed, float stretch);
void set_joint(const rig *made, uint32_t joint, lmb_quat rotation, lmb_vec3 scale);
void scale_root(const rig *made, lmb_vec3 scale);

/* One target that swells the tube, for up to 64 rings. */
lmb_morph_set swelling(void);
void set_weight(const rig *made, float weight);

/* cmocka setups: a current context of each kind. One teardown serves both. */
int open_desktop(void **state);
int open_embedded(void **state);
int close_context(void **state);
lmb_renderer *new_renderer(uint32_t bone_budget, uint32_t rigid_bone_budget);

/* Reads every part back and expects the CPU's positions within 1e-4 of the actor's size, and its directions within
 * 1e-3. Returns the worst gap in position, as a share of that size. */
double expect_gpu_matches_cpu(lmb_renderer *renderer, const lmb_stage *stage, lmb_actor_id actor);

#endif
