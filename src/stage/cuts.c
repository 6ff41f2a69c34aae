/* The cuts that a soft desc scripts. */
#include "base/check.h"
#include "stage/stage.h"

static bool take_cut(lmb_cut_desc *cut, const lmb_mat4 *model_to_shape, lmb_error *error) {
    for (int c = 0; c < 4; c++) {
        if (!lmb_check_vec3("lmb_cut_desc.blade", cut->blade.corners[c], 1e9, error)) return false;
        cut->blade.corners[c] = lmb_mat4_point(model_to_shape, cut->blade.corners[c]);
    }
    return lmb_check_range("lmb_cut_desc.time", cut->time, 0, 1e9, error);
}

bool lmb_binding_take_cuts(lmb_actor *actor, lmb_soft_binding *binding, const lmb_soft_desc *desc,
                           const lmb_mat4 *model_to_shape, lmb_error *error) {
    if (!desc->cut_count) return true;
    if (desc->kind != LMB_SOFT_CLOTH && desc->kind != LMB_SOFT_BALLOON)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "only cloth and balloons can be cut, not %s",
                        lmb_soft_kind_name(desc->kind));
    binding->cuts = lmb_arena_copy(&actor->arena, desc->cuts, desc->cut_count, sizeof *desc->cuts, error);
    if (!binding->cuts) return false;
    for (; binding->cut_count < desc->cut_count; binding->cut_count++) {
        if (take_cut(&binding->cuts[binding->cut_count], model_to_shape, error)) continue;
        lmb_error_prefix(error, "cut %u", binding->cut_count);
        return false;
    }
    return true;
}

void lmb_binding_land_cuts(lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding,
                           double steps_before) {
    for (uint32_t i = 0; binding->alive && i < binding->cut_count; i++) {
        double time = binding->cuts[i].time;
        if (lmb_script_time_since(stage, steps_before, time) > 0 ||
            lmb_script_time_since(stage, actor->steps, time) <= 0)
            continue;
        lmb_placement root = binding->pinned ? binding->pins_after : actor->placement;
        lmb_blade blade = binding->cuts[i].blade;
        for (int c = 0; c < 4; c++)
            blade.corners[c] = lmb_v3_add(root.position, lmb_quat_rotate(root.rotation, blade.corners[c]));
        lmb_error error;
        if (!lmb_body_cut(stage->world, binding->body, &blade, &error))
            lmb_warn(stage->context, "actor \"%s\": cut %u is left out: %s", actor->name, i, error.message);
    }
}
