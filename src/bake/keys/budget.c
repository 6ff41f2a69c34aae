/* Shares a distance at the vertices among the tracks that move them. */
#include "anim/track.h"
#include "bake/keys/keys.h"

/* The most that each of these is during the clip. */
typedef struct lever {
    double offset, scale; /* From its parent. */
    double reach;         /* Of all that hangs from it, in its own space. */
    double gain;          /* Its ancestors' scale. */
    /* Tracks that may stray: its own, its ancestors', and those on the busiest way down from it. */
    uint32_t own, above, below;
    uint32_t children_left;
} lever;

static double largest(const float *scale) {
    return lmb_max(fabsf(scale[0]), lmb_max(fabsf(scale[1]), fabsf(scale[2])));
}

static bool is_reduced(const lmb_keys_clip *clip, uint32_t index) {
    return (!clip->sampled || clip->sampled[index]) && clip->tracks[index].channel != LMB_CHANNEL_WEIGHTS;
}

static bool varies(const lmb_track *track) {
    size_t width = lmb_track_width(track);
    for (size_t i = width; i < width * track->key_count; i++)
        if (track->values[i] != track->values[i - width]) return true;
    return false;
}

static void measure_nodes(const lmb_keys_clip *clip, lever *levers) {
    for (uint32_t n = 0; n < clip->node_count; n++) {
        const lmb_model_node *node = &clip->nodes[n];
        lmb_vec3 scale = node->transform.scale;
        levers[n].offset = lmb_v3_length(node->transform.position);
        levers[n].scale = largest((const float[]){scale.x, scale.y, scale.z});
        levers[n].reach = clip->reaches[n];
        levers[n].gain = 1;
        if (node->parent != LMB_NONE) levers[node->parent].children_left++;
    }
    for (uint32_t t = 0; t < clip->track_count; t++) {
        const lmb_track *track = &clip->tracks[t];
        lever *l = &levers[track->node];
        l->own += is_reduced(clip, t) && varies(track);
        bool moves = track->channel == LMB_CHANNEL_POSITION, cubic = track->interpolation == LMB_CUBIC;
        if (!moves && track->channel != LMB_CHANNEL_SCALE) continue;
        double *most = moves ? &l->offset : &l->scale;
        for (size_t key = 0; key < track->key_count; key++) {
            const float *v = track->values + 3 * (cubic ? 3 * key + 1 : key);
            double size = moves ? lmb_v3_length(lmb_v3(v[0], v[1], v[2])) : largest(v);
            if (size > *most) *most = size;
        }
    }
}

/* Up from the leaves, and then back down in the reverse of that order. */
static void follow_chains(const lmb_keys_clip *clip, lever *levers, uint32_t *order) {
    uint32_t count = 0;
    for (uint32_t n = 0; n < clip->node_count; n++)
        if (!levers[n].children_left) order[count++] = n;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = clip->nodes[order[i]].parent;
        if (parent == LMB_NONE) continue;
        lever *l = &levers[order[i]], *up = &levers[parent];
        double reach = l->offset + l->scale * l->reach;
        if (reach > up->reach) up->reach = reach;
        if (l->own + l->below > up->below) up->below = l->own + l->below;
        if (!--up->children_left) order[count++] = parent;
    }
    while (count--) {
        uint32_t parent = clip->nodes[order[count]].parent;
        if (parent == LMB_NONE) continue;
        lever *l = &levers[order[count]], *up = &levers[parent];
        l->gain = up->gain * up->scale;
        l->above = up->above + up->own;
    }
}

static double allowance_of(const lmb_track *track, const lever *l, double distance) {
    /* A joint that carries nothing here may be given a prop in the engine. */
    const double loosest = 0.01;
    uint32_t sharers = l->above + l->own + l->below;
    double share = distance / (sharers ? sharers : 1);
    if (track->channel == LMB_CHANNEL_POSITION) return l->gain > 0 ? share / l->gain : 0;
    double arm = l->gain * l->reach * (track->channel == LMB_CHANNEL_ROTATION ? l->scale : 1);
    return share < loosest * arm ? share / arm : arm > 0 ? loosest : loosest / 100;
}

bool lmb_keys_reduce_clip(lmb_arena *arena, const lmb_keys_clip *clip, double distance, lmb_error *error) {
    lmb_arena scratch = {.context = arena->context};
    lever *levers = lmb_arena_allocate(&scratch, clip->node_count, sizeof *levers, error);
    uint32_t *order = levers ? lmb_arena_allocate(&scratch, clip->node_count, sizeof *order, error) : NULL;
    bool ok = order != NULL;
    if (ok) {
        measure_nodes(clip, levers);
        follow_chains(clip, levers, order);
    }
    for (uint32_t t = 0; ok && t < clip->track_count; t++) {
        lmb_track *track = &clip->tracks[t];
        if (is_reduced(clip, t))
            ok = lmb_keys_reduce(arena, track, allowance_of(track, &levers[track->node], distance), NULL, error);
    }
    lmb_arena_clear(&scratch);
    return ok;
}

static void reach_joints(const lmb_mesh *mesh, const lmb_model_skin *skin, float *influences, float *reaches) {
    lmb_array positions = lmb_mesh_array(mesh, LMB_POSITION), weights = lmb_mesh_array(mesh, LMB_BONE_WEIGHTS);
    lmb_array indices = lmb_mesh_array(mesh, LMB_BONE_INDICES);
    uint32_t count = weights.components;
    for (uint32_t v = 0; v < lmb_mesh_vertex_count(mesh); v++) {
        float p[3];
        lmb_array_read(&positions, v, 1, 3, p);
        lmb_array_read(&weights, v, 1, count, influences);
        lmb_array_read(&indices, v, 1, count, influences + count);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t joint = (uint32_t)influences[count + i];
            if (!(influences[i] > 0) || joint >= skin->joint_count) continue;
            lmb_vec3 point = lmb_v3(p[0], p[1], p[2]);
            if (skin->inverse_binds) point = lmb_mat4_point(&skin->inverse_binds[joint], point);
            reaches[skin->joints[joint]] = lmb_max(reaches[skin->joints[joint]], lmb_v3_length(point));
        }
    }
}

static bool reach_mesh(const lmb_model_desc *model, uint32_t node, const lmb_mesh *mesh, float *reaches,
                       lmb_error *error) {
    uint32_t skin = model->nodes[node].skin, count = lmb_mesh_array(mesh, LMB_BONE_WEIGHTS).components;
    if (skin == LMB_NONE || !count) {
        lmb_bounds box = lmb_mesh_bounds(mesh);
        if (!lmb_bounds_is_empty(box))
            reaches[node] = lmb_max(reaches[node], lmb_v3_length(lmb_v3_max(box.max, lmb_v3_scale(box.min, -1))));
        return true;
    }
    lmb_contents needed = LMB_CONTENT(LMB_POSITION) | LMB_CONTENT(LMB_BONE_WEIGHTS) | LMB_CONTENT(LMB_BONE_INDICES);
    if (!lmb_mesh_check_readable(mesh, needed, error)) return false;
    float *influences = lmb_allocate(model->context, count, 2 * sizeof *influences, error);
    if (!influences) return false;
    reach_joints(mesh, &model->skins[skin], influences, reaches);
    lmb_free(model->context, influences);
    return true;
}

bool lmb_keys_measure_reaches(const lmb_model_desc *model, float *reaches, lmb_error *error) {
    for (uint32_t n = 0; n < model->node_count; n++) reaches[n] = 0;
    for (uint32_t n = 0; n < model->node_count; n++) {
        if (model->nodes[n].mesh == LMB_NONE) continue;
        const lmb_model_mesh *mesh = &model->meshes[model->nodes[n].mesh];
        for (uint32_t p = 0; p < mesh->primitive_count; p++)
            if (!reach_mesh(model, n, mesh->primitives[p].mesh, reaches, error)) return false;
    }
    return true;
}
