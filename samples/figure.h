/* A stand-in for an engine of your own: a skittle with three bones, its cape, and its dance. */
#ifndef SAMPLES_FIGURE_H
#define SAMPLES_FIGURE_H

#include <limber/anim.h>

enum { HIPS, CHEST, HEAD, BONES, GRID = 17, VERTICES = GRID * GRID, TRIANGLES = 2 * (GRID - 1) * (GRID - 1) };

typedef struct figure_mesh {
    lmb_vec3 positions[VERTICES];
    uint32_t triangles[TRIANGLES][3];
    uint8_t bones[VERTICES][2];
    float weights[VERTICES][2];
} figure_mesh;

extern const lmb_vec3 bone_positions[BONES]; /* At rest. */
extern const uint32_t bone_parents[BONES];

void figure_build(figure_mesh *body, figure_mesh *cape);
/* Each bone relative to its parent. */
void figure_rest(lmb_transform pose[BONES]);
/* One second, whose ends match. */
lmb_clip *figure_dance(lmb_error *error);
/* Each takes a vertex from the rest pose to that one. */
void figure_joints(const lmb_transform pose[BONES], lmb_mat4 joints[BONES]);

#endif
