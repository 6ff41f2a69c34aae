/* Describes an actor's skin and skeleton at rest to the world, and keeps the shape for other actors. */
#include "anim/model.h"
#include "base/check.h"
#include "stage/follow.h"

#include <string.h>

typedef struct describer {
    const lmb_stage *stage;
    const lmb_actor *actor;
    const lmb_soft_binding *binding;
    const lmb_soft_desc *soft;
    lmb_soft_skin_desc desc;
    const float *paint; /* NULL if it has none. */
    lmb_arena scratch;
    lmb_error *error;
} describer;

static void *take(describer *d, size_t count, size_t size) {
    return lmb_arena_allocate(&d->scratch, count, size, d->error);
}

/* A joint's parent is the nearest above it that the palette has. */
static bool describe_skeleton(describer *d) {
    const lmb_follow *follow = d->actor->follow;
    const lmb_model_desc *model = lmb_model_data(d->actor->model);
    uint32_t count = follow->joint_count, *joint_at = take(d, model->node_count, sizeof *joint_at);
    uint32_t *bones = take(d, count, sizeof *bones), *parents = take(d, count, sizeof *parents);
    lmb_vec3 *positions = take(d, count, sizeof *positions);
    lmb_mat4 *rest = take(d, count, sizeof *rest);
    if (!joint_at || !bones || !parents || !positions || !rest) return false;
    lmb_follow_pose(d->actor, lmb_node_transform(d->stage->graph, d->actor->root).scale, NULL, rest);
    for (uint32_t n = 0; n < model->node_count; n++) joint_at[n] = LMB_NONE;
    for (uint32_t j = count; j-- > 0;) joint_at[follow->joint_nodes[j]] = j;
    for (const uint32_t *n = follow->nodes; n < follow->nodes + follow->node_count; n++)
        if (joint_at[*n] == LMB_NONE && model->nodes[*n].parent != LMB_NONE)
            joint_at[*n] = joint_at[model->nodes[*n].parent];
    for (uint32_t j = 0; j < count; j++) {
        uint32_t node = follow->joint_nodes[j], above = model->nodes[node].parent;
        bones[j] = joint_at[node];
        parents[j] = above == LMB_NONE ? LMB_NONE : joint_at[above];
        positions[j] = lmb_mat4_point(&follow->matrices[node], lmb_v3(0, 0, 0));
    }
    d->desc.rest_joints = rest;
    d->desc.joint_count = count;
    d->desc.joint_bones = bones;
    d->desc.joint_positions = positions;
    d->desc.joint_parents = parents;
    return true;
}

static bool describe_softness(describer *d) {
    const lmb_follow *follow = d->actor->follow;
    const lmb_soft_desc *soft = d->soft;
    if (soft->kind != LMB_SOFT_FLESH || !soft->bone_count) return true;
    float *softness = take(d, follow->joint_count, sizeof *softness);
    if (!softness || !lmb_check_range("lmb_soft_desc.other_bones", soft->other_bones, 0, 1e3, d->error)) return false;
    for (uint32_t j = 0; j < follow->joint_count; j++) softness[j] = lmb_or_default(soft->other_bones, 0);
    for (uint32_t i = 0, node; i < soft->bone_count; i++) {
        float given = lmb_or_default(soft->bones[i].softness, 1);
        if (!lmb_follow_find_joint(d->actor, soft->bones[i].name, &node, d->error) ||
            !lmb_check_range("lmb_soft_bone.softness", given, 0, 1e3, d->error))
            return false;
        for (uint32_t j = 0; j < follow->joint_count; j++)
            if (follow->joint_nodes[j] == node) softness[j] = given;
    }
    d->desc.joint_softness = softness;
    return true;
}

/* A mesh's influences mean nothing on a node with no skin, so such a part is given without its mesh. */
static bool describe_part(describer *d, const lmb_part *part, lmb_skinned_part *out) {
    const lmb_mesh *mesh = part->vertices.mesh;
    *out = (lmb_skinned_part){.mesh = mesh, .first_joint = d->actor->follow->first_joints[part - d->actor->parts]};
    if (d->paint && part->binding == d->binding)
        out->softness = (lmb_array){.data = d->paint + part->first_vertex, .components = 1};
    if (!lmb_mesh_has_bones(mesh) || lmb_part_skin(d->actor, part)) return true;
    uint32_t *triangles = take(d, lmb_mesh_face_count(mesh), 3 * sizeof *triangles);
    while (triangles && out->triangle_count < lmb_mesh_face_count(mesh) &&
           lmb_mesh_face_vertices(mesh, out->triangle_count, triangles + 3 * (size_t)out->triangle_count) == 3)
        out->triangle_count++;
    out->mesh = NULL;
    out->vertex_count = part->vertices.count;
    out->positions = lmb_mesh_array(mesh, LMB_POSITION);
    out->triangles = triangles;
    return triangles != NULL;
}

/* A part that is shown, posed with the skeleton, and can still be read. */
static bool is_company(const describer *d, const lmb_part *part) {
    lmb_contents needed = LMB_CONTENT(LMB_POSITION) | LMB_CONTENT_INDICES | LMB_CONTENT_BONES;
    return d->actor->follow->first_joints[part - d->actor->parts] != LMB_NONE && lmb_part_may_wear(part) &&
           part->binding != d->binding &&
           lmb_mesh_check_readable(part->vertices.mesh, needed & lmb_mesh_residence(part->vertices.mesh).present, NULL);
}

/* Flesh has the props for company. Cloth has the skinned parts too. */
static bool describe_parts(describer *d, const lmb_part **chosen) {
    const lmb_actor *actor = d->actor;
    bool flesh = d->soft->kind == LMB_SOFT_FLESH;
    uint32_t own = d->binding->part_count, count = 0;
    for (; count < own; count++) chosen[count] = d->binding->parts[count];
    for (const lmb_part *part = actor->parts; part < actor->parts + actor->part_count; part++)
        if (is_company(d, part) && !(flesh && lmb_part_skin(actor, part))) chosen[count++] = part;
    lmb_skinned_part *parts = take(d, count, sizeof *parts);
    for (uint32_t i = 0; i < count; i++)
        if (!parts || !describe_part(d, chosen[i], &parts[i])) return false;
    d->desc.parts = parts;
    d->desc.part_count = flesh ? count : own;
    d->desc.wearer_count = count - d->desc.part_count;
    d->desc.wearer = d->desc.wearer_count ? parts + own : NULL;
    return true;
}

/* All that the shape depends on. The parts' nodes, the joints' nodes, their softness and the paint follow it. */
typedef struct shape_key {
    const lmb_model *model;
    uint64_t revisions;
    lmb_soft_kind kind;
    uint32_t part_count, wearer_count, joint_count, softness_count;
    float scale, cell_size, max_distance, backstop;
} shape_key;

static char *append(char *at, const void *words, size_t count) {
    if (count) memcpy(at, words, 4 * count);
    return at + 4 * count;
}

static lmb_rest_shape **find_shape(describer *d, lmb_cache *shapes, const lmb_part *const *chosen) {
    const lmb_soft_skin_desc *desc = &d->desc;
    size_t parts = (size_t)desc->part_count + desc->wearer_count,
           softness = desc->joint_softness ? desc->joint_count : 0;
    size_t painted = d->paint ? lmb_binding_vertex_count(d->binding) : 0;
    size_t size = sizeof(shape_key) + 4 * (parts + desc->joint_count + softness + painted);
    shape_key *key = take(d, 1, size);
    if (!key) return NULL;
    /* Field by field, which leaves the padding zero. */
    key->model = d->actor->model;
    key->kind = desc->kind;
    key->part_count = desc->part_count;
    key->wearer_count = desc->wearer_count;
    key->joint_count = desc->joint_count;
    key->softness_count = (uint32_t)softness;
    key->scale = lmb_node_transform(d->stage->graph, d->actor->root).scale.x;
    key->cell_size = desc->cell_size;
    key->max_distance = d->soft->max_distance;
    key->backstop = d->soft->backstop;
    char *at = (char *)(key + 1);
    for (size_t i = 0; i < parts; i++) {
        at = append(at, &chosen[i]->vertices.model_node, 1);
        key->revisions += chosen[i]->prepared->revision;
    }
    at = append(at, d->actor->follow->joint_nodes, desc->joint_count);
    append(append(at, desc->joint_softness, softness), d->paint, painted);
    return lmb_cache_take(shapes, key, size, sizeof(lmb_rest_shape *), d->error);
}

lmb_rest_shape **lmb_follow_shape_take(lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding,
                                       const lmb_soft_desc *desc, uint32_t *part_count, lmb_error *error) {
    describer d = {stage, actor, binding, desc, .scratch.context = stage->context, .error = error};
    d.desc = (lmb_soft_skin_desc){.context = stage->context, .kind = desc->kind, .cell_size = desc->cell_size};
    d.desc.max_distance = desc->max_distance;
    d.desc.backstop = desc->backstop;
    bool painted = desc->paint_count || (desc->pin_count && desc->kind == LMB_SOFT_FLESH);
    if (painted) d.paint = lmb_follow_paint(stage, actor, binding, desc, &d.scratch, error);
    const lmb_part **chosen = !painted || d.paint ? take(&d, actor->part_count, sizeof *chosen) : NULL;
    lmb_rest_shape **shape = NULL;
    if (chosen && describe_skeleton(&d) && describe_softness(&d) && describe_parts(&d, chosen))
        shape = find_shape(&d, &stage->shapes, chosen);
    if (shape && !*shape) *shape = lmb_rest_shape_from_skin(&d.desc, error);
    lmb_arena_clear(&d.scratch);
    *part_count = d.desc.part_count;
    if (shape && *shape) return shape;
    lmb_soft_shape_drop(stage, shape);
    return NULL;
}
