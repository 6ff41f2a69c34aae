/* For place_kernels.c: a world matrix as it is handed down a chain of nodes, and a group's local matrices in the form
 * that it is multiplied by. Both forms do the same operations on each number, in the same order. */
#ifndef LMB_SCENE_CHAIN_H
#define LMB_SCENE_CHAIN_H

#include "scene/quad.h"

#if LMB_LANES == 16
/* Each of the first three quads of `rows` has a float that means nothing, and then a row of the 3×3 matrix. */
typedef struct lmb_link {
    __m512d position;
    __m512 rows;
} lmb_link;

/* For each row and node: its translation, and then its three axes. Node 4 q + i is at [i][q]. */
typedef struct lmb_local_group {
    __m128 rows[3][4][4];
} lmb_local_group;

LMB_INLINE void lmb_group_store_row(__m128 row[4][4], lmb_wide translation, lmb_wide x, lmb_wide y, lmb_wide z) {
    lmb_wide nodes[4] = {translation, x, y, z};
    lmb_w_transpose(nodes);
    LMB_UNROLL
    for (size_t i = 0; i < 4; i++) lmb_w_store((float *)row[i], nodes[i]);
}

LMB_INLINE void lmb_group_store(lmb_local_group *group, size_t lane, const float *const *positions,
                                const lmb_wide3 axes[3]) {
    (void)lane;
    lmb_wide3 translation = lmb_w4_load_each(positions).xyz;
    lmb_group_store_row(group->rows[0], translation.x, axes[0].x, axes[1].x, axes[2].x);
    lmb_group_store_row(group->rows[1], translation.y, axes[0].y, axes[1].y, axes[2].y);
    lmb_group_store_row(group->rows[2], translation.z, axes[0].z, axes[1].z, axes[2].z);
}

LMB_INLINE lmb_link lmb_link_load(const lmb_world_matrix *from) {
    __m512 line = _mm512_loadu_ps(from);
    __m512i by_rows = _mm512_setr_epi32(0, 6, 9, 12, 0, 7, 10, 13, 0, 8, 11, 14, 0, 0, 0, 0);
    return (lmb_link){_mm512_castps_pd(line), _mm512_maskz_permutexvar_ps(0x0EEE, by_rows, line)};
}

LMB_INLINE lmb_link lmb_link_times(lmb_link parent, const lmb_local_group *group, size_t node, const lmb_local *local) {
    (void)local;
    size_t i = node % 4, q = node / 4;
    __m512 x = _mm512_mul_ps(_mm512_permute_ps(parent.rows, 0x55), _mm512_broadcast_f32x4(group->rows[0][i][q]));
    __m512 y = _mm512_mul_ps(_mm512_permute_ps(parent.rows, 0xAA), _mm512_broadcast_f32x4(group->rows[1][i][q]));
    __m512 z = _mm512_mul_ps(_mm512_permute_ps(parent.rows, 0xFF), _mm512_broadcast_f32x4(group->rows[2][i][q]));
    __m512 rows = _mm512_add_ps(_mm512_add_ps(x, y), z);
    __m512 step = _mm512_permutexvar_ps(_mm512_setr4_epi32(0, 4, 8, 12), rows);
    return (lmb_link){_mm512_maskz_add_pd(7, parent.position, _mm512_cvtps_pd(_mm512_castps512_ps256(step))), rows};
}

LMB_INLINE __m512 lmb_link_line(lmb_link link) {
    __m512i by_columns = _mm512_setr_epi32(0, 0, 0, 0, 0, 0, 1, 5, 9, 2, 6, 10, 3, 7, 11, 15);
    return _mm512_mask_permutexvar_ps(_mm512_castpd_ps(link.position), 0xFFC0, by_columns, link.rows);
}

LMB_INLINE void lmb_link_store(lmb_world_matrix *to, lmb_link link) { _mm512_storeu_ps(to, lmb_link_line(link)); }
LMB_INLINE void lmb_link_stream(lmb_world_matrix *to, lmb_link link) {
    _mm512_stream_ps((float *)to, lmb_link_line(link));
}
#else
typedef lmb_frame lmb_link;

/* The 3×3 matrices, column by column. */
typedef struct lmb_local_group {
    float axes[9][LMB_GROUP];
} lmb_local_group;

LMB_INLINE void lmb_group_store(lmb_local_group *group, size_t lane, const float *const *positions,
                                const lmb_wide3 axes[3]) {
    (void)positions;
    LMB_UNROLL
    for (size_t c = 0; c < 3; c++) lmb_w3_store_rows(group->axes[3 * c], lane, axes[c]);
}

LMB_INLINE lmb_link lmb_link_times(lmb_link parent, const lmb_local_group *group, size_t node, const lmb_local *local) {
    return (lmb_link){lmb_point_move(parent.position, lmb_frame_direction(parent, (const float *)&local->transform, 1)),
                      lmb_frame_direction(parent, group->axes[0] + node, LMB_GROUP),
                      lmb_frame_direction(parent, group->axes[3] + node, LMB_GROUP),
                      lmb_frame_direction(parent, group->axes[6] + node, LMB_GROUP)};
}

LMB_INLINE lmb_link lmb_link_load(const lmb_world_matrix *from) { return lmb_frame_load(from); }
LMB_INLINE void lmb_link_store(lmb_world_matrix *to, lmb_link link) { lmb_frame_store(to, link); }
LMB_INLINE void lmb_link_stream(lmb_world_matrix *to, lmb_link link) { lmb_frame_stream(to, link); }
#endif

#endif
