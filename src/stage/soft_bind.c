/* Shares out an actor's parts among its soft descs, and makes a body of each share. */
#include "anim/model.h"
#include "base/check.h"
#include "stage/follow.h"
#include "stage/torn.h"

/* Descs are numbered from 1: `soft`, then `more_soft`. */
enum { UNCLAIMED = 0, LEFT_OUT = -1 };

static const lmb_binding_kind *const KINDS[] = {
    [LMB_SOFT_JELLY] = &lmb_surface_binding,   [LMB_SOFT_CLOTH] = &lmb_surface_binding,
    [LMB_SOFT_BALLOON] = &lmb_surface_binding, [LMB_SOFT_FLUID] = &lmb_fluid_binding,
    [LMB_SOFT_POKE] = &lmb_poke_binding,       [LMB_SOFT_RIG] = &lmb_rig_binding,
    [LMB_SOFT_FLESH] = &lmb_follow_binding,
};

typedef struct binder {
    lmb_stage *stage;
    lmb_actor *actor;
    const lmb_actor_desc *desc;
    int64_t *claims;       /* For each of the model's nodes, the desc that names it. */
    int64_t default_claim; /* The desc that names no parts. */
    lmb_part **chosen;
    const bool *moving; /* For each of the model's nodes. */
    lmb_error *error;
} binder;

static const lmb_soft_desc *soft_desc(const binder *bind, int64_t number) {
    return number == 1 ? &bind->desc->soft : &bind->desc->more_soft[number - 2];
}

static bool check_soft(const lmb_soft_desc *soft, lmb_error *error) {
    if (!lmb_soft_kind_name(soft->kind))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_soft_desc.kind is %d, which names no kind", (int)soft->kind);
    if (!soft->kind && lmb_soft_desc_has_lists(soft))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                        "lmb_soft_desc has parts, pins, bones, paints, pokes or cuts but no kind");
    if (soft->paint_count && soft->kind != LMB_SOFT_FLESH && soft->kind != LMB_SOFT_CLOTH)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "only flesh and cloth can be painted, not %s",
                        lmb_soft_kind_name(soft->kind));
    return lmb_check_list("lmb_soft_desc.parts", soft->parts, soft->part_count, error) &&
           lmb_check_list("lmb_soft_desc.pins", soft->pins, soft->pin_count, error) &&
           lmb_check_list("lmb_soft_desc.bones", soft->bones, soft->bone_count, error) &&
           lmb_check_list("lmb_soft_desc.paints", soft->paints, soft->paint_count, error) &&
           lmb_check_list("lmb_soft_desc.cuts", soft->cuts, soft->cut_count, error) &&
           lmb_check_list("lmb_soft_desc.pokes", soft->pokes, soft->poke_count, error);
}

static bool claim_parts(binder *bind, int64_t number) {
    const lmb_soft_desc *soft = soft_desc(bind, number);
    if (!check_soft(soft, bind->error)) return false;
    if (soft->kind && !soft->part_count) {
        if (bind->default_claim)
            return LMB_FAIL(bind->error, LMB_ERROR_ARGUMENT, "two soft bodies claim every part; name the parts of one");
        bind->default_claim = number;
    }
    for (uint32_t i = 0, node; i < soft->part_count; i++) {
        if (!lmb_model_find_part(bind->actor->model, soft->parts[i], &node, bind->error)) return false;
        if (bind->claims[node] != UNCLAIMED && bind->claims[node] != number)
            return LMB_FAIL(bind->error, LMB_ERROR_ARGUMENT, "part \"%s\" is %s", soft->parts[i],
                            bind->claims[node] == LEFT_OUT ? "both hidden and soft" : "claimed by two soft bodies");
        bind->claims[node] = number;
    }
    return true;
}

static uint32_t choose_parts(binder *bind, int64_t number) {
    bool flesh = soft_desc(bind, number)->kind == LMB_SOFT_FLESH, skinned = false;
    uint32_t count = 0;
    for (uint32_t p = 0; p < bind->actor->part_count; p++) {
        lmb_part *part = &bind->actor->parts[p];
        int64_t claim = bind->claims[part->vertices.model_node];
        bool has_skin = lmb_part_skin(bind->actor, part) != NULL;
        if (claim == UNCLAIMED && part->vertices.visible && (has_skin || !flesh)) claim = bind->default_claim;
        if (claim != number) continue;
        bind->chosen[count++] = part;
        skinned |= has_skin;
    }
    return flesh && !skinned ? 0 : count;
}

static bool blame_part(const binder *bind, const lmb_soft_desc *soft) {
    if (soft->part_count) lmb_error_prefix(bind->error, "part \"%s\"", soft->parts[0]);
    return false;
}

static bool take_parts(binder *bind, int64_t number) {
    const lmb_soft_desc *soft = soft_desc(bind, number);
    if (!soft->kind) return true;
    uint32_t count = choose_parts(bind, number);
    if (!count && soft->kind == LMB_SOFT_FLESH) {
        lmb_error_set(bind->error, LMB_ERROR_ARGUMENT,
                      "it has no skin, and flesh needs one to follow; jelly works on any mesh");
        return blame_part(bind, soft);
    }
    if (!count)
        return LMB_FAIL(bind->error, LMB_ERROR_ARGUMENT, "it has no visible part left to make %s of",
                        lmb_soft_kind_name(soft->kind));
    lmb_soft_binding *binding = &bind->actor->soft[bind->actor->soft_count++];
    binding->kind = KINDS[soft->kind];
    binding->soft_kind = soft->kind;
    binding->parts =
        lmb_arena_copy(&bind->actor->arena, (const void *)bind->chosen, count, sizeof *bind->chosen, bind->error);
    if (!binding->parts) return false;
    binding->part_count = count;
    for (uint32_t p = 0; p < count; p++) {
        binding->parts[p]->binding = binding;
        /* A fluid replaces its `vertices.material`, and a torn part copies that. */
        if (!lmb_node_content_own_material(bind->stage->graph, binding->parts[p]->content, bind->error) ||
            !lmb_part_pose_on_cpu(bind->stage, bind->actor, binding->parts[p], bind->error))
            return blame_part(bind, soft);
    }
    return true;
}

static bool moves(const binder *bind, const lmb_part *part) {
    return lmb_part_skin(bind->actor, part) || bind->moving[part->vertices.model_node];
}

static bool is_worn(const binder *bind, const lmb_soft_binding *binding, const lmb_soft_desc *soft) {
    if (soft->kind != LMB_SOFT_CLOTH) return false;
    bool attached = false, held = soft->pin_count > 0;
    for (const lmb_part *part = bind->actor->parts; part < bind->actor->parts + bind->actor->part_count; part++) {
        attached |= part->binding == binding && moves(bind, part);
        held |= lmb_part_may_wear(part) && moves(bind, part);
    }
    return soft->paint_count || (attached && held);
}

static bool make_body(const binder *bind, lmb_soft_binding *binding, const lmb_soft_desc *soft) {
    lmb_mat4 model_to_shape = lmb_node_world(bind->stage->graph, bind->actor->root);
    if (!lmb_binding_aim_pokes(bind->actor, binding, soft, &model_to_shape, bind->error) ||
        !lmb_binding_take_cuts(bind->actor, binding, soft, &model_to_shape, bind->error) ||
        !binding->kind->bind(bind->stage, bind->actor, binding, soft, bind->error))
        return blame_part(bind, soft);
    lmb_binding_anchor_pokes(bind->stage, bind->actor, binding);
    return true;
}

/* Every part has its binding first, since a body that follows the skeleton needs to know what the others are. */
static bool make_bodies(binder *bind, int64_t desc_count, lmb_arena *scratch) {
    lmb_soft_binding *binding = bind->actor->soft;
    bool follows = false;
    for (int64_t number = 1; number <= desc_count; number++) {
        if (!soft_desc(bind, number)->kind) continue;
        if (is_worn(bind, binding, soft_desc(bind, number))) binding->kind = &lmb_follow_binding;
        follows |= binding->kind == &lmb_follow_binding;
        binding++;
    }
    if (follows && !lmb_actor_make_follow(bind->stage, bind->actor, bind->moving, scratch, bind->error)) return false;
    binding = bind->actor->soft;
    for (int64_t number = 1; number <= desc_count; number++)
        if (soft_desc(bind, number)->kind && !make_body(bind, binding++, soft_desc(bind, number))) return false;
    return true;
}

static bool bind_all(binder *bind, lmb_arena *scratch) {
    lmb_actor *actor = bind->actor;
    uint32_t node_count = lmb_model_data(actor->model)->node_count;
    int64_t desc_count = (int64_t)bind->desc->more_soft_count + 1;
    actor->soft = lmb_arena_allocate(&actor->arena, (size_t)desc_count, sizeof *actor->soft, bind->error);
    bind->claims = lmb_arena_allocate(scratch, node_count, sizeof *bind->claims, bind->error);
    bind->chosen = lmb_arena_allocate(scratch, actor->part_count, sizeof *bind->chosen, bind->error);
    bind->moving = lmb_find_moving_nodes(actor->model, scratch, bind->error);
    if (!actor->soft || !bind->claims || !bind->chosen || !bind->moving) return false;
    for (uint32_t n = 0; n < node_count; n++) bind->claims[n] = LEFT_OUT;
    for (uint32_t p = 0; p < actor->part_count; p++) bind->claims[actor->parts[p].vertices.model_node] = UNCLAIMED;
    for (int64_t number = 1; number <= desc_count; number++)
        if (!claim_parts(bind, number)) return false;
    for (int64_t number = 1; number <= desc_count; number++)
        if (!take_parts(bind, number)) return false;
    return make_bodies(bind, desc_count, scratch);
}

bool lmb_actor_bind_soft(lmb_stage *stage, lmb_actor *actor, const lmb_actor_desc *desc, lmb_error *error) {
    lmb_arena scratch = {.context = stage->context};
    bool bound = bind_all(&(binder){.stage = stage, .actor = actor, .desc = desc, .error = error}, &scratch);
    lmb_arena_clear(&scratch);
    return bound;
}

void lmb_actor_free_soft(lmb_stage *stage, lmb_actor *actor) {
    for (uint32_t s = 0; s < actor->soft_count; s++) {
        if (actor->soft[s].kind->free) actor->soft[s].kind->free(stage, &actor->soft[s]);
        lmb_binding_free_torn(&actor->soft[s]);
        lmb_world_remove_body(stage->world, actor->soft[s].body);
        lmb_soft_shape_drop(stage, actor->soft[s].shape);
        lmb_vertex_arrays_free(stage->context, &actor->soft[s].out);
    }
}
