/* From the CPU's layout of constraints to plain lists. Particles are numbered as in the shape's view. */
#include "soft/offload/offload.h"

#include "soft/bends.h"
#include "soft/sweep.h"

/* False for a spare lane. */
static bool take_corners(const lmb_body *body, const uint32_t offsets[][LMB_GROUP], size_t slot, size_t arity,
                         uint32_t *corners) {
    if (lmb_particle_index(offsets[0][slot % LMB_GROUP]) == body->shape->view.particles.particle_count) return false;
    for (size_t c = 0; c < arity; c++) corners[c] = lmb_particle_index(offsets[c][slot % LMB_GROUP]);
    return true;
}

uint32_t lmb_list_edges(const lmb_body *body, lmb_offload_edge *edges) {
    const lmb_rest_shape *shape = body->shape;
    lmb_offload_edge *edge = edges;
    for (size_t slot = 0; shape->runs && slot / LMB_GROUP < shape->runs->count; slot++) {
        size_t g = slot / LMB_GROUP, lane = slot % LMB_GROUP;
        if (lmb_run_weights(shape->runs, g)[lane] == 0) continue;
        for (int end = 0; end < 2; end++)
            edge->ends[end] = lmb_particle_index(lmb_run_particle(shape->runs, g, end, lane));
        float mobility = body->positions[edge->ends[0]].w + body->positions[edge->ends[1]].w;
        float shares = (body->runs[g].shares[0][lane] + body->runs[g].shares[1][lane]) / LMB_RUN_EXCESS_UNIT;
        edge->length = sqrtf(lmb_run_squares(shape->runs, g)[lane]);
        edge++->gain = mobility > 0 ? shares / mobility : 0;
    }
    for (size_t slot = 0; slot / LMB_GROUP < shape->edge_colors.group_count; slot++) {
        const lmb_edge_group *group = &shape->edges[slot / LMB_GROUP];
        if (!take_corners(body, group->ends, slot, 2, edge->ends)) continue;
        edge->length = group->length[slot % LMB_GROUP];
        edge++->gain = body->edges[slot / LMB_GROUP].gain[slot % LMB_GROUP];
    }
    return (uint32_t)(edge - edges);
}

uint32_t lmb_list_bends(const lmb_body *body, lmb_offload_bend *bends) {
    float rigidity = body->material.bend_stiffness * body->substep_seconds * body->substep_seconds;
    lmb_offload_bend *bend = bends;
    for (size_t slot = 0; rigidity > 0 && slot / LMB_GROUP < body->shape->bend_colors.group_count; slot++) {
        lmb_hinges group = lmb_hinges_of(body->shape, slot / LMB_GROUP);
        size_t lane = slot % LMB_GROUP;
        if (lane >= body->shape->bend_colors.lanes[slot / LMB_GROUP]) continue;
        for (int c = 0; c < 4; c++) bend->corners[c] = lmb_particle_index(group.bases[c] + group.corners[c][lane]);
        bend->cosine = group.cosine[lane];
        bend->crowd = group.crowd[lane];
        bend->sine = group.sine[lane];
        bend++->gain = rigidity * group.weight[lane];
    }
    return (uint32_t)(bend - bends);
}

uint32_t lmb_list_blocks(const lmb_body *body, lmb_offload_block *blocks) {
    lmb_offload_block *block = blocks;
    for (size_t slot = 0; slot / LMB_GROUP < body->shape->block_colors.group_count; slot++) {
        const lmb_block_group *group = &body->shape->blocks[slot / LMB_GROUP];
        const lmb_block_state *state = &body->blocks[slot / LMB_GROUP];
        size_t lane = slot % LMB_GROUP;
        if (!take_corners(body, group->corners, slot, 8, block->corners)) continue;
        block->shear_gain = state->gains.shear[lane];
        block->volume_gain = state->gains.volume[lane];
        block->bend_gain = state->bend_gain[lane];
        block++->shear_load = state->gains.shear_load[lane];
    }
    return (uint32_t)(block - blocks);
}
