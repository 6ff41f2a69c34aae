#include "io/gltf_write/writer.h"

#include <string.h>

/* Whether `skeleton` is at or above every joint, as it may no longer be once joints are added. */
static bool is_above_joints(lmb_glb *glb, const lmb_model_skin *skin, uint32_t stamp, uint64_t skeleton) {
    if (skeleton >= glb->model->node_count) return false;
    glb->nodes[skeleton].beneath_skeleton_of = stamp;
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        uint32_t node = skin->joints[j];
        for (; node != LMB_NONE && glb->nodes[node].beneath_skeleton_of != stamp; node = glb->model->nodes[node].parent)
            glb->nodes[node].beneath_skeleton_of = stamp;
        if (node == LMB_NONE) return false;
    }
    return true;
}

/* Always written, since simple loaders expect them. */
static uint32_t add_inverse_binds(lmb_glb *glb, const lmb_model_skin *skin) {
    lmb_mat4 *binds = lmb_glb_allocate(glb, &glb->scratch, skin->joint_count, sizeof *binds);
    for (uint32_t j = 0; binds && j < skin->joint_count; j++) {
        binds[j] = skin->inverse_binds ? skin->inverse_binds[j] : lmb_mat4_identity();
        binds[j].m[3] = binds[j].m[7] = binds[j].m[11] = 0;
        binds[j].m[15] = 1;
    }
    lmb_glb_array array = {
        .use = LMB_GLB_BINDS, .values = (const float *)binds, .count = skin->joint_count, .components = 16};
    return lmb_glb_add_array(glb, &array);
}

static uint32_t write_skin(lmb_glb *glb, uint32_t s) {
    const lmb_model_skin *skin = &glb->model->skins[s];
    json_t *source = lmb_glb_source(glb, "skins", s), *skeleton = json_object_get(source, "skeleton");
    uint32_t index;
    json_t *json =
        lmb_glb_append(glb, "skins", lmb_glb_carry(glb, source, "name joints inverseBindMatrices skeleton"), &index);
    lmb_glb_set_name(glb, json, skin->name);
    json_t *joints = lmb_glb_list(glb, json, "joints");
    for (uint32_t j = 0; j < skin->joint_count; j++) {
        uint32_t node = skin->joints[j];
        /* A skin may not list a node twice, but a child in the same place does as well. */
        if (glb->nodes[node].joint_of == s + 1)
            lmb_glb_add_child(glb, node, &node);
        else
            glb->nodes[node].joint_of = s + 1;
        lmb_glb_push(glb, joints, json_integer(node));
    }
    lmb_glb_set_index(glb, json, "inverseBindMatrices", add_inverse_binds(glb, skin));
    if (json_is_integer(skeleton) && is_above_joints(glb, skin, s + 1, (uint64_t)json_integer_value(skeleton)))
        lmb_glb_set(glb, json, "skeleton", json_incref(skeleton));
    lmb_arena_clear(&glb->scratch);
    return index;
}

void lmb_glb_write_skins(lmb_glb *glb) {
    const lmb_model_desc *model = glb->model;
    uint32_t *indices = lmb_glb_allocate(glb, &glb->arena, model->skin_count, sizeof *indices);
    if (!indices) return;
    for (uint32_t s = 0; s < model->skin_count; s++)
        indices[s] = model->skins[s].joint_count ? write_skin(glb, s) : LMB_NONE;
    for (uint32_t n = 0; n < model->node_count; n++) {
        const lmb_model_node *node = &model->nodes[n];
        if (glb->nodes[n].draws && node->skin != LMB_NONE && glb->meshes[node->mesh].skinned_count)
            lmb_glb_set_index(glb, lmb_glb_entry(glb, "nodes", n), "skin", indices[node->skin]);
    }
}
