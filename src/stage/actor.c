/* Adding and removing actors. */
#include "anim/model.h"
#include "base/check.h"
#include "stage/follow.h"
#include "stage/swing.h"

#include <string.h>

lmb_actor *lmb_stage_actor(const lmb_stage *stage, lmb_actor_id id, lmb_error *error) {
    lmb_actor *actor = lmb_slots_find(&stage->actors, id.index, id.generation);
    if (!actor) lmb_error_set(error, LMB_ERROR_ARGUMENT, "the actor is not on this stage");
    return actor;
}

bool lmb_blame_actor(lmb_error *error, const char *name) {
    if (*name)
        lmb_error_prefix(error, "actor \"%s\"", name);
    else
        lmb_error_prefix(error, "unnamed actor");
    return false;
}

static bool check_desc(const lmb_actor_desc *desc, lmb_error *error) {
    if (!desc->model) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_actor_desc.model is NULL");
    return lmb_check_vec3("lmb_actor_desc.position", desc->position, 1e9, error) &&
           lmb_check_quat("lmb_actor_desc.rotation", desc->rotation, error) &&
           (desc->scale == 0 || lmb_check_range("lmb_actor_desc.scale", desc->scale, 1e-12f, 1e12f, error)) &&
           lmb_check_felt_motion(lmb_or_default(desc->inertia, 1), desc->travel, error) &&
           lmb_check_list("lmb_actor_desc.more_soft", desc->more_soft, desc->more_soft_count, error) &&
           lmb_check_list("lmb_actor_desc.hide", desc->hide, desc->hide_count, error);
}

static uint32_t primitive_nodes_under(const lmb_model_desc *model, uint32_t node) {
    const lmb_model_mesh *mesh = lmb_model_node_mesh(model, node);
    return mesh && mesh->primitive_count > 1 ? mesh->primitive_count : 0;
}

void lmb_actor_own_nodes(lmb_stage *stage, const lmb_actor *actor) {
    uint32_t owner = (uint32_t)(actor - (lmb_actor *)stage->actors.items) + 1;
    lmb_node_set_owner(stage->graph, actor->root, owner, 0);
    for (uint32_t n = 0; n < actor->node_count; n++) lmb_node_set_owner(stage->graph, actor->nodes[n], owner, n + 1);
}

static bool make_nodes(lmb_stage *stage, lmb_actor *actor, lmb_error *error) {
    const lmb_model_desc *model = lmb_model_data(actor->model);
    size_t count = model->node_count;
    for (uint32_t n = 0; n < model->node_count; n++) count += primitive_nodes_under(model, n);
    actor->nodes = lmb_allocate(stage->context, count, sizeof *actor->nodes, error);
    if (!actor->nodes ||
        !lmb_model_instantiate(actor->model, stage->graph, (lmb_node_id){0}, &actor->root, actor->nodes, error))
        return false;
    actor->node_count = model->node_count;
    for (uint32_t n = 0; n < model->node_count; n++) {
        lmb_node_id child = lmb_node_first_child(stage->graph, actor->nodes[n]);
        for (uint32_t p = primitive_nodes_under(model, n); p > 0;
             p--, child = lmb_node_next_sibling(stage->graph, child))
            actor->nodes[actor->node_count++] = child;
    }
    lmb_actor_own_nodes(stage, actor);
    return true;
}

static bool make_nodes_and_parts(lmb_stage *stage, lmb_actor *actor, const lmb_actor_desc *desc, lmb_error *error) {
    uint32_t node_count = lmb_model_data(actor->model)->node_count;
    bool *left_out = lmb_allocate(stage->context, node_count, sizeof *left_out, error);
    bool ok = left_out != NULL;
    for (uint32_t i = 0, node; ok && i < desc->hide_count; i++) {
        ok = lmb_model_find_part(actor->model, desc->hide[i], &node, error);
        if (ok) left_out[node] = true;
    }
    ok = ok && make_nodes(stage, actor, error) && lmb_actor_make_parts(stage, actor, left_out, error);
    lmb_free(stage->context, left_out);
    return ok;
}

static void place_root(lmb_stage *stage, lmb_actor *actor, lmb_placement placement, float scale) {
    *lmb_node_edit_transform(stage->graph, actor->root) =
        (lmb_transform){placement.position, placement.rotation, {scale, scale, scale}};
    lmb_graph_update_subtree(stage->graph, actor->root);
}

static void warn_of_unseen_motion(const lmb_stage *stage, const lmb_actor *actor, const lmb_actor_desc *desc) {
    bool animated = !actor->part_count, ripples = !actor->part_count;
    for (uint32_t p = 0; p < actor->part_count; p++) {
        const lmb_part *part = &actor->parts[p];
        animated |= !part->binding || part->dented.positions || lmb_binding_follows(part->binding);
        ripples |= lmb_part_is_water(actor, part);
    }
    if (desc->springs.chain_count && !animated)
        lmb_warn(stage->context, "actor \"%s\": its spring bones have no effect, since bodies move all its parts",
                 actor->name);
    if (desc->waves && !ripples)
        lmb_warn(stage->context, "actor \"%s\": its waves have no effect, since bodies move all its parts",
                 actor->name);
}

static bool build(lmb_stage *stage, lmb_actor *actor, const lmb_actor_desc *desc, lmb_error *error) {
    if (!make_nodes_and_parts(stage, actor, desc, error) || !lmb_actor_make_mixer(stage, actor, desc->clip, error) ||
        !lmb_actor_prepare(stage, actor, error))
        return false;
    float scale = desc->scale == 0 ? 1 : desc->scale;
    actor->placement = (lmb_placement){desc->position, lmb_quat_keep_unit(desc->rotation)};
    if (desc->soft.kind || lmb_soft_desc_has_lists(&desc->soft) || desc->more_soft_count) {
        /* Rest shapes are taken at the origin, so they are the same bits wherever the actor stands. */
        place_root(stage, actor, (lmb_placement){.rotation.w = 1}, scale);
        lmb_actor_deform(stage, actor);
        if (!lmb_actor_bind_soft(stage, actor, desc, error) || !lmb_actor_prepare(stage, actor, error)) return false;
    }
    if (desc->waves &&
        !(lmb_actor_take_waves(stage, actor, desc->waves, error) && lmb_actor_prepare(stage, actor, error)))
        return false;
    place_root(stage, actor, actor->placement, scale);
    if (!lmb_actor_make_swing(stage, actor, &desc->springs, error)) return false;
    lmb_actor_pass_on_felt_motion(stage, actor);
    lmb_actor_read_bodies(stage, actor);
    lmb_actor_deform(stage, actor);
    warn_of_unseen_motion(stage, actor, desc);
    actor->birth = (lmb_birth){lmb_actor_fingerprint(stage, actor), stage->clock.time};
    return true;
}

bool lmb_stage_add(lmb_stage *stage, const lmb_actor_desc *desc, lmb_actor_id *id, lmb_error *error) {
    if (id) *id = (lmb_actor_id){0};
    if (!desc) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_actor_desc is NULL");
    const char *name = desc->name ? desc->name : desc->model ? lmb_model_data(desc->model)->name : "";
    if (!check_desc(desc, error)) return lmb_blame_actor(error, name);
    lmb_actor_id added;
    lmb_actor *actor = lmb_slots_add(&stage->actors, &added.index, &added.generation, error);
    if (!actor) return lmb_blame_actor(error, name);
    actor->arena.context = stage->context;
    actor->dual_quaternions = desc->dual_quaternions;
    actor->inertia = lmb_or_default(desc->inertia, 1);
    actor->travel = desc->travel;
    actor->in_shader = desc->deform_in_shader;
    actor->model = lmb_model_ref(desc->model);
    size_t name_size = strlen(name) + 1;
    actor->name = lmb_allocate(stage->context, name_size, 1, error);
    if (actor->name) memcpy(actor->name, name, name_size);
    if (!actor->name || !build(stage, actor, desc, error)) {
        lmb_stage_remove(stage, added);
        return lmb_blame_actor(error, name);
    }
    if (id) *id = added;
    return true;
}

void lmb_stage_remove(lmb_stage *stage, lmb_actor_id id) {
    lmb_actor *actor = lmb_slots_find(&stage->actors, id.index, id.generation);
    if (!actor) return;
    lmb_mixer_destroy(actor->mixer);
    lmb_actor_free_swing(stage, actor);
    lmb_actor_free_soft(stage, actor);
    lmb_actor_free_follow(stage, actor);
    lmb_actor_free_parts(stage, actor);
    lmb_graph_remove(stage->graph, actor->root);
    /* The user may have moved some out from under the root. */
    for (size_t n = 0; n < actor->node_count; n++) lmb_graph_remove(stage->graph, actor->nodes[n]);
    lmb_model_unref(actor->model);
    lmb_free(stage->context, actor->nodes);
    lmb_free(stage->context, actor->name);
    lmb_arena_clear(&actor->arena);
    lmb_slots_remove(&stage->actors, id.index);
}
