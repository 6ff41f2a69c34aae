/* Packed float vertices, the form that every step of the stage reads and writes. */
#ifndef LMB_STAGE_ARRAYS_H
#define LMB_STAGE_ARRAYS_H

#include <limber/stage.h>

typedef struct lmb_vertex_arrays {
    lmb_vec3 *positions, *normals; /* Normals and tangents may be NULL. */
    lmb_vec4 *tangents;
} lmb_vertex_arrays;

/* As a capacity: the stage grows a body's arrays before it reads into them. */
#define LMB_ROOM_IS_KEPT UINT32_MAX

bool lmb_vertex_arrays_allocate(const lmb_context *context, uint32_t count, bool normals, bool tangents,
                                lmb_vertex_arrays *arrays, lmb_error *error);
void lmb_vertex_arrays_free(const lmb_context *context, lmb_vertex_arrays *arrays);

static inline lmb_vertex_streams lmb_vertex_arrays_streams(const lmb_vertex_arrays *arrays) {
    return (lmb_vertex_streams){.positions = (float *)arrays->positions,
                                .normals = (float *)arrays->normals,
                                .tangents = (float *)arrays->tangents};
}

/* `handedness` is -1 if the matrix mirrors, and otherwise 1. */
static inline lmb_vec4 lmb_tangent_moved(const lmb_mat4 *matrix, lmb_vec4 t, float handedness) {
    lmb_vec3 along = lmb_v3_unit(lmb_mat4_direction(matrix, lmb_v3(t.x, t.y, t.z)));
    return (lmb_vec4){along.x, along.y, along.z, t.w * handedness};
}

static inline lmb_bounds lmb_bounds_of_points(const lmb_vec3 *points, uint32_t count) {
    return lmb_positions_bounds((const float *)points, 0, count);
}

#endif
