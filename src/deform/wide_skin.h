/* What the linear and dual-quaternion kernels share: moving vertices by a matrix for each lane. */
#ifndef LMB_DEFORM_WIDE_SKIN_H
#define LMB_DEFORM_WIDE_SKIN_H

#include "deform/skinner.h"
#include "deform/wide_streams.h"

typedef struct wide_matrix {
    lmb_wide3 columns[4];
} wide_matrix;

LMB_INLINE const float *joint_at(const lmb_mat4 *joints, uint32_t offset) {
    return (const float *)((const char *)joints + offset);
}

LMB_INLINE const lmb_skin_word *row_at(const lmb_skin_word *record, size_t row) { return record + row * LMB_LANES; }
LMB_INLINE lmb_wide load_row(const lmb_skin_word *record, size_t row) {
    return lmb_w_load((const float *)row_at(record, row));
}
LMB_INLINE lmb_wide3 load_rows(const lmb_skin_word *record, size_t row) {
    lmb_wide3 rows = {load_row(record, row), load_row(record, row + 1), load_row(record, row + 2)};
#if LMB_LANES == 16 && defined(__GNUC__)
    /* Keeps them in registers. GCC would load each again for every product. */
    __asm__("" : "+v"(rows.x), "+v"(rows.y), "+v"(rows.z));
#endif
    return rows;
}

LMB_INLINE lmb_wide3 turn(const wide_matrix *blend, lmb_wide3 v) {
    lmb_wide3 sum = lmb_w3_add_scaled(lmb_w3_scale(blend->columns[0], v.x), blend->columns[1], v.y);
    return lmb_w3_add_scaled(sum, blend->columns[2], v.z);
}

LMB_INLINE lmb_wide4 load_channel(const lmb_skin_pass *pass, int channel, const lmb_skin_word *record) {
    if (pass->source[channel].data) return lmb_stream_load(pass->source[channel], channel, (const uint32_t *)record);
    size_t row = pass->layout.rest_row[channel];
    return (lmb_wide4){load_rows(record, row), channel == LMB_TANGENT ? load_row(record, row + 3) : lmb_w_zero()};
}

LMB_INLINE void skin_channel(const lmb_skin_pass *pass, int channel, const wide_matrix *blend,
                             const lmb_skin_word *record) {
    if (!pass->out[channel].data) return;
    lmb_wide4 value = load_channel(pass, channel, record);
    value.xyz = turn(blend, value.xyz);
    if (channel == LMB_POSITION)
        value.xyz = lmb_w3_add(value.xyz, blend->columns[3]);
    else if (pass->unit_normals)
        value.xyz = lmb_w3_unit(value.xyz);
    lmb_stream_store(pass->out[channel], channel, (const uint32_t *)record, value);
}

#endif
