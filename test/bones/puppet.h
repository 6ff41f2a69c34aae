/* A sheet, 1 long in x and 0.25 in y, whose motion is a formula, and its fit. */
#ifndef TEST_BONES_PUPPET_H
#define TEST_BONES_PUPPET_H

#include "bake/bones/fit.h"

typedef struct puppet {
    uint32_t columns, rows, frame_count; /* The first two count points. */
    /* With 0 the sheet follows one joint at rest. Otherwise it is skinned to this many, which wander, by weights that
     * overlap `overlap` at a time. */
    uint32_t joint_count, overlap;
    uint32_t bone_budget;
    float tolerance;
    uint64_t seed;
    /* Where a place on the sheet goes, before the joints move it. */
    lmb_vec3 (*bend)(const struct puppet *sheet, lmb_vec3 rest, uint32_t frame);
    uint32_t bender_count;  /* For `bend`. */
    uint32_t piece_columns; /* Cuts the sheet after every so many columns. 0 leaves it whole. */

    lmb_arena arena;
    lmb_fit_problem problem;
    lmb_fit_result fit;
} puppet;

/* Clear the arena afterwards, whether or not it succeeds. */
bool puppet_fit(puppet *sheet, const lmb_context *context, lmb_error *error);
lmb_vec3 puppet_rest(const puppet *sheet, uint32_t point);
/* Skins a point by the fit, at a time in frames, with keys interpolated as glTF's are. */
lmb_vec3 puppet_play(const puppet *sheet, uint32_t point, float time);
float puppet_worst_error(const puppet *sheet);

/* A wave that grows along the sheet, from nothing in its first quarter. */
lmb_vec3 flutter(const puppet *sheet, lmb_vec3 rest, uint32_t frame);
/* The transform of one of the seed's wanderers, which starts at rest and moves smoothly. */
lmb_mat4 wanderer(uint64_t seed, uint32_t index, float frame, float reach);

#endif
