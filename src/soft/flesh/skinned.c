/* The calls that flesh and worn cloth share. Each checks its arguments and leaves the rest to the kind's rules. */
#include "base/check.h"
#include "deform/streams.h"
#include "soft/flesh/flesh.h"
#include "soft/flesh/skin.h"
#include "soft/rules.h"
#include "soft/world.h"
#include "soft/worn/worn.h"

static const lmb_soft_rules *rules_for(lmb_soft_kind kind) {
    if (kind == LMB_SOFT_FLESH) return &lmb_flesh_rules;
    if (kind == LMB_SOFT_CLOTH) return &lmb_worn_rules;
    return NULL;
}

static bool build(lmb_rest_shape *shape, const lmb_soft_skin_desc *desc, lmb_arena *scratch, lmb_error *error) {
    lmb_soft_skin skin;
    if (!rules_for(desc->kind))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "kind is %d; expected flesh or cloth", (int)desc->kind);
    if (!lmb_soft_skin_read(&skin, desc, scratch, error)) return false;
    const lmb_soft_surface *surface = &skin.parts.surface;
    lmb_embedding *embedding = lmb_arena_allocate(&shape->arena, surface->vertex_count, sizeof *embedding, error);
    shape->first_vertex =
        lmb_arena_copy(&shape->arena, skin.parts.first_vertex, (size_t)desc->part_count + 1, sizeof(uint32_t), error);
    if (!embedding || !shape->first_vertex) return false;
    shape->rules = rules_for(desc->kind);
    shape->joint_count = desc->joint_count;
    shape->part_count = desc->part_count;
    shape->view.kind = desc->kind;
    shape->view.embedding = embedding;
    shape->view.vertex_count = surface->vertex_count;
    shape->view.bounds = lmb_positions_bounds(&surface->positions->x, 0, surface->vertex_count);
    return shape->rules->build_on_skin(shape, &skin, embedding, scratch, error);
}

lmb_rest_shape *lmb_rest_shape_from_skin(const lmb_soft_skin_desc *desc, lmb_error *error) {
    lmb_rest_shape *shape = lmb_check_list("desc", desc, 1, error) ? lmb_shape_new(desc->context, error) : NULL;
    if (!shape) return NULL;
    lmb_arena scratch = {.context = desc->context};
    if (!build(shape, desc, &scratch, error)) {
        lmb_rest_shape_unref(shape);
        shape = NULL;
    }
    lmb_arena_clear(&scratch);
    return shape;
}

static lmb_body *find_skinned(const lmb_world *world, lmb_body_id id, lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    if (!body || body->shape->joint_count) return body;
    lmb_error_set(error, LMB_ERROR_ARGUMENT, "the body has no skeleton; make its shape with lmb_rest_shape_from_skin");
    return NULL;
}

bool lmb_body_set_joints(lmb_world *world, lmb_body_id id, const lmb_mat4 *joints, uint32_t joint_count,
                         lmb_error *error) {
    lmb_body *body = find_skinned(world, id, error);
    if (!body || !lmb_check_list("joints", joints, 1, error)) return false;
    if (joint_count < body->shape->joint_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "joint_count is %u, but the body's palette has %u", joint_count,
                        body->shape->joint_count);
    for (uint32_t j = 0; j < body->shape->joint_count; j++)
        for (int i = 0; i < 16; i++)
            if (i % 4 != 3 && !(fabsf(joints[j].m[i]) <= (float)LMB_LARGEST_COORDINATE))
                return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "joints[%u] holds %g; expected a number within %g of 0", j,
                                joints[j].m[i], LMB_LARGEST_COORDINATE);
    body->shape->rules->set_joints(body, joints);
    return true;
}

bool lmb_body_add_offsets(lmb_world *world, lmb_body_id id, float fraction, const lmb_vertex_streams *parts,
                          uint32_t part_count, lmb_error *error) {
    lmb_body *body = find_skinned(world, id, error);
    if (!body || !lmb_check_range("fraction", fraction, 0, 1, error) || !lmb_check_list("parts", parts, 1, error))
        return false;
    if (part_count != body->shape->part_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "part_count is %u, but the body has %u", part_count,
                        body->shape->part_count);
    for (uint32_t p = 0; p < part_count; p++) {
        lmb_stream resolved[LMB_CHANNELS];
        if (!lmb_streams_resolve("parts", &parts[p], resolved, error)) return false;
    }
    body->shape->rules->add_offsets(body, fraction, parts);
    return true;
}
