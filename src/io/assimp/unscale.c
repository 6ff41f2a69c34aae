/* A Maya joint moves with its parent's scale but does not take it on ("segment scale compensate"). A tree of plain
 * transforms needs a node between the two for that: it has the joint's position, and undoes the scale. */
#include "io/assimp/scene.h"

#include <stdio.h>
#include <string.h>

enum { IGNORES_PARENTS_SCALE = 2 };

static bool scales(float x, float y, float z) { return fabsf(x - 1) + fabsf(y - 1) + fabsf(z - 1) > 1e-4f; }
static float undone(float scale) { return fabsf(scale) > 1e-6f ? 1 / scale : 1; }

static void mark_scaled(const lmb_import_scene *scene, const struct aiAnimation *animation, bool *scaled) {
    for (uint32_t c = 0; c < animation->mNumChannels; c++) {
        const struct aiNodeAnim *channel = animation->mChannels[c];
        size_t length;
        lmb_fbx_factor_named(channel->mNodeName.data, &length);
        uint32_t node = lmb_import_find_node(scene, channel->mNodeName.data, length);
        for (uint32_t k = 0; node != LMB_NONE && k < channel->mNumScalingKeys; k++) {
            struct aiVector3D scale = channel->mScalingKeys[k].mValue;
            scaled[node] |= scales(scale.x, scale.y, scale.z);
        }
    }
}

static bool needs_unscaler(const lmb_import_scene *scene, const bool *scaled, uint32_t node) {
    uint32_t parent = scene->nodes[node].parent;
    lmb_vec3 rest = scene->nodes[parent].transform.scale;
    return parent && (scaled[parent] || scales(rest.x, rest.y, rest.z)) &&
           lmb_import_setting(scene->origins[node].source->mMetaData, "InheritType", 0) == IGNORES_PARENTS_SCALE;
}

static bool add_unscaler(lmb_import_scene *scene, uint32_t index) {
    lmb_model_node *node = &scene->nodes[index];
    size_t size = strlen(node->name) + sizeof LMB_UNSCALER_SUFFIX;
    char *name = lmb_loader_allocate(scene->loader, size, 1);
    if (!name) return false;
    snprintf(name, size, "%s" LMB_UNSCALER_SUFFIX, node->name);
    uint32_t added = scene->origins[index].unscaler = scene->loader->model.node_count++;
    lmb_import_node *above = &scene->origins[node->parent];
    scene->origins[index].next_unscaled = above->first_unscaled;
    above->first_unscaled = index;
    lmb_vec3 scale = scene->nodes[node->parent].transform.scale;
    lmb_model_node *between = &scene->nodes[added];
    *between = lmb_model_node_default();
    between->name = name;
    between->parent = node->parent;
    between->transform.position = node->transform.position;
    between->transform.scale = lmb_v3(undone(scale.x), undone(scale.y), undone(scale.z));
    node->parent = added;
    node->transform.position = lmb_v3(0, 0, 0);
    return true;
}

bool lmb_import_unscalers(lmb_import_scene *scene) {
    lmb_model_desc *model = &scene->loader->model;
    uint32_t count = model->node_count;
    bool *scaled = lmb_import_scratch(scene, count, sizeof *scaled);
    if (!scaled) return false;
    for (uint32_t a = 0; a < scene->source->mNumAnimations; a++)
        mark_scaled(scene, scene->source->mAnimations[a], scaled);
    for (uint32_t n = 1; n < count; n++) scene->unscaler_count += needs_unscaler(scene, scaled, n);
    if (!scene->unscaler_count) return true;
    uint64_t total = (uint64_t)count + scene->unscaler_count;
    if (!lmb_loader_check_nodes(scene->loader, total)) return false;
    lmb_model_node *nodes = lmb_loader_allocate(scene->loader, total, sizeof *nodes);
    if (!nodes) return false;
    model->nodes = scene->nodes = memcpy(nodes, scene->nodes, count * sizeof *nodes);
    for (uint32_t n = 1; n < count; n++)
        if (needs_unscaler(scene, scaled, n) && !add_unscaler(scene, n)) return false;
    return true;
}

bool lmb_import_unscale_tracks(lmb_import_scene *scene, lmb_track *tracks, uint32_t *count) {
    for (lmb_track *track = tracks, *end = tracks + *count; track < end; track++) {
        const lmb_import_node *origin = &scene->origins[track->node];
        if (track->channel == LMB_CHANNEL_POSITION && origin->unscaler) track->node = origin->unscaler;
        if (track->channel != LMB_CHANNEL_SCALE || !origin->first_unscaled) continue;
        float *values = lmb_import_scratch(scene, track->key_count, 3 * sizeof *values);
        if (!values) return false;
        for (size_t i = 0; i < (size_t)track->key_count * 3; i++) values[i] = undone(track->values[i]);
        for (uint32_t n = origin->first_unscaled; n; n = scene->origins[n].next_unscaled) {
            if (!lmb_loader_spend(scene->loader, track->key_count, 4 * sizeof *values)) return false;
            tracks[*count] = *track;
            tracks[*count].node = scene->origins[n].unscaler;
            tracks[(*count)++].values = values;
        }
    }
    return true;
}
