/* Another file's clips on a model's nodes. The two skeletons must give their bones the same axes, but may differ in
 * units, in proportions, in the prefixes of their names, and in what lies above them. */
#include "io/loader.h"
#include "io/tracks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_SIZE = 256, NAMES_LISTED = 6 };

typedef struct skeleton {
    const lmb_model_desc *model;
    lmb_mat4 *worlds; /* At rest. */
} skeleton;

/* What is known of a node of the file. */
typedef struct match {
    uint32_t twin; /* The model's node of the same name. */
    bool has_tracks, leaves_rest;
} match;

typedef struct transfer {
    lmb_loader *loader;
    skeleton from, to;
    match *matches;
    float size; /* A length in the model's world, for one in the file's. */
} transfer;

static bool place_nodes(lmb_loader *loader, const lmb_model *model, skeleton *out) {
    const lmb_model_desc *data = out->model = lmb_model_data(model);
    out->worlds = lmb_loader_allocate(loader, data->node_count, sizeof *out->worlds);
    uint32_t *pending = lmb_loader_allocate(loader, data->node_count, sizeof *pending);
    if (!out->worlds || !pending) return false;
    for (uint32_t i = 0; i < data->node_count; i++) {
        uint32_t count = 0;
        /* A matrix that has not been worked out is all zeros. */
        for (uint32_t at = i; at != LMB_NONE && out->worlds[at].m[15] == 0; at = data->nodes[at].parent)
            pending[count++] = at;
        while (count--) {
            const lmb_model_node *node = &data->nodes[pending[count]];
            lmb_mat4 local = lmb_mat4_from_transform(&node->transform);
            out->worlds[pending[count]] =
                node->parent == LMB_NONE ? local : lmb_mat4_mul(&out->worlds[node->parent], &local);
        }
    }
    return true;
}

static lmb_transform world_of(const skeleton *bones, uint32_t node) {
    return node == LMB_NONE ? lmb_transform_identity() : lmb_transform_from_mat4(&bones->worlds[node]);
}

/* In lower case and without a namespace. Tools that forbid colons turn Mixamo's into an underscore, or drop it. */
static const char *plain_name(const char *name, char key[KEY_SIZE]) {
    for (const char *mark; (mark = strpbrk(name, ":|")) && mark[1];) name = mark + 1;
    snprintf(key, KEY_SIZE, "%s", name);
    for (char *c = key; *c; c++)
        if (*c >= 'A' && *c <= 'Z') *c += 'a' - 'A';
    const char *mixamo = strstr(key, "mixamorig");
    return mixamo ? mixamo + strlen("mixamorig") + strspn(mixamo + strlen("mixamorig"), "0123456789_") : key;
}

/* Of the nodes that share a name, the first bone is the one. */
static int index_name(json_t *index, const char *name, const lmb_model_node *nodes, uint32_t node) {
    const json_t *known = json_object_get(index, name);
    if (known && (nodes[json_integer_value(known)].kind == LMB_MODEL_BONE || nodes[node].kind != LMB_MODEL_BONE))
        return 0;
    return json_object_set_new_nocheck(index, name, json_integer(node));
}

static bool match_names(const transfer *move) {
    json_t *exact = lmb_loader_json(move->loader, json_object()), *plain = lmb_loader_json(move->loader, json_object());
    const lmb_model_node *nodes = move->to.model->nodes;
    char key[KEY_SIZE];
    if (!exact || !plain) return false;
    for (uint32_t i = 0; i < move->to.model->node_count; i++)
        if (index_name(exact, nodes[i].name, nodes, i) || index_name(plain, plain_name(nodes[i].name, key), nodes, i))
            return LMB_FAIL(&move->loader->error, LMB_ERROR_MEMORY, "out of memory");
    for (uint32_t i = 0; i < move->from.model->node_count; i++) {
        const char *name = move->from.model->nodes[i].name;
        const json_t *twin = json_object_get(exact, name);
        if (!twin) twin = json_object_get(plain, plain_name(name, key));
        move->matches[i].twin = twin ? (uint32_t)json_integer_value(twin) : LMB_NONE;
    }
    return true;
}

static size_t width_of(const lmb_track *track) {
    return track->channel == LMB_CHANNEL_WEIGHTS ? track->weight_count : lmb_transform_channel_width(track->channel);
}

static bool stays_at_rest(const lmb_track *track, const lmb_transform *rest) {
    if (track->channel == LMB_CHANNEL_WEIGHTS) return true;
    const float *still = track->channel == LMB_CHANNEL_ROTATION   ? (const float *)&rest->rotation
                         : track->channel == LMB_CHANNEL_POSITION ? (const float *)&rest->position
                                                                  : (const float *)&rest->scale;
    for (uint32_t k = 0; k < track->key_count; k++) {
        float value[4], size = 0, apart = 0, opposite = 0;
        lmb_track_sample(track, track->times[k], value);
        for (size_t i = 0; i < width_of(track); i++) {
            size += fabsf(still[i]);
            apart += fabsf(value[i] - still[i]);
            opposite += fabsf(value[i] + still[i]);
        }
        if ((track->channel == LMB_CHANNEL_ROTATION ? lmb_min(apart, opposite) : apart) > 1e-4f * size) return false;
    }
    return true;
}

static void note_motion(const transfer *move) {
    const lmb_model_desc *from = move->from.model;
    for (uint32_t c = 0; c < from->clip_count; c++) {
        const lmb_clip_desc *clip = lmb_clip_data(from->clips[c]);
        for (uint32_t t = 0; t < clip->track_count; t++) {
            match *node = &move->matches[clip->tracks[t].node];
            node->has_tracks = true;
            node->leaves_rest |= !stays_at_rest(&clip->tracks[t], &from->nodes[clip->tracks[t].node].transform);
        }
    }
}

/* A group that stands still, such as an exporter's "Armature", may be turned and scaled differently in each file. */
static bool drives_twin(const transfer *move, uint32_t node) {
    const match *found = &move->matches[node];
    return found->twin != LMB_NONE && (found->leaves_rest || move->to.model->nodes[found->twin].kind == LMB_MODEL_BONE);
}

/* The node that has a bone's position. Only one of the two files may have needed an unscaler. */
static uint32_t holder_of(const skeleton *bones, uint32_t node) {
    const lmb_model_node *nodes = bones->model->nodes;
    const char *name = nodes[node].name, *above = nodes[node].parent == LMB_NONE ? "" : nodes[nodes[node].parent].name;
    size_t length = strlen(name);
    return strncmp(above, name, length) == 0 && strcmp(above + length, LMB_UNSCALER_SUFFIX) == 0 ? nodes[node].parent
                                                                                                 : node;
}

static uint32_t parent_of(const skeleton *bones, uint32_t node) {
    return bones->model->nodes[holder_of(bones, node)].parent;
}

/* Whether the node and its twin hang from twins too. */
static bool is_inner(const transfer *move, uint32_t node) {
    uint32_t parent = parent_of(&move->from, node), twin = move->matches[node].twin;
    return twin != LMB_NONE && parent != LMB_NONE && move->matches[parent].twin != LMB_NONE &&
           move->matches[parent].twin == parent_of(&move->to, twin);
}

static float bone_length(const skeleton *bones, uint32_t node) {
    const lmb_model_node *bone = &bones->model->nodes[holder_of(bones, node)];
    return lmb_v3_length(lmb_mat4_direction(&bones->worlds[bone->parent], bone->transform.position));
}

/* The median ratio of the bones' lengths. The bits of positive floats sort as the floats do. */
static bool compare_sizes(transfer *move) {
    uint64_t *ratios = lmb_loader_allocate(move->loader, move->from.model->node_count, sizeof *ratios);
    uint32_t count = 0, bits;
    if (!ratios) return false;
    for (uint32_t i = 0; i < move->from.model->node_count; i++) {
        if (!is_inner(move, i)) continue;
        float ratio = bone_length(&move->to, move->matches[i].twin) / bone_length(&move->from, i);
        memcpy(&bits, &ratio, sizeof bits);
        if (ratio > 0 && isfinite(ratio)) ratios[count++] = (uint64_t)bits << 32 | i;
    }
    qsort(ratios, count, sizeof *ratios, lmb_compare_keys);
    move->size = 1;
    if (count) memcpy(&move->size, &(uint32_t){(uint32_t)(ratios[count / 2] >> 32)}, sizeof move->size);
    return true;
}

static float scale_of(lmb_transform world) {
    float scale = lmb_v3_length(world.scale);
    return scale > 0 ? scale : sqrtf(3);
}

/* A length in the space of the model's node, for one in the space of the file's. Either may be `LMB_NONE`. */
static float unit_between(const transfer *move, uint32_t from, uint32_t to) {
    return move->size * scale_of(world_of(&move->from, from)) / scale_of(world_of(&move->to, to));
}

/* From the space of the node's parent to that of its twin's. The scale is even. */
static lmb_transform between_parents(const transfer *move, uint32_t node) {
    uint32_t from = parent_of(&move->from, node), to = parent_of(&move->to, move->matches[node].twin);
    lmb_transform change = lmb_transform_identity();
    float unit = unit_between(move, from, to);
    change.scale = lmb_v3(unit, unit, unit);
    if (is_inner(move, node) && drives_twin(move, from)) return change;
    lmb_transform source = world_of(&move->from, from), target = world_of(&move->to, to);
    lmb_quat back = {-target.rotation.x, -target.rotation.y, -target.rotation.z, target.rotation.w};
    lmb_vec3 offset = lmb_v3_sub(lmb_v3_scale(source.position, move->size), target.position);
    change.rotation = lmb_quat_mul(back, source.rotation);
    change.position = lmb_v3_scale(lmb_quat_rotate(back, offset), sqrtf(3) / scale_of(target));
    return change;
}

static bool convert_values(const transfer *move, uint32_t node, lmb_track *track) {
    size_t width = width_of(track), per_key = track->interpolation == LMB_CUBIC ? 3 : 1;
    float *values = lmb_loader_allocate(move->loader, (uint64_t)track->key_count * per_key, width * sizeof *values);
    if (!values) return false;
    lmb_transform change = between_parents(move, node);
    float growth = change.scale.x / unit_between(move, node, track->node);
    for (size_t i = 0; i < track->key_count * per_key; i++) {
        const float *in = track->values + i * width;
        lmb_vec3 vector = lmb_v3(in[0], in[1], in[2]);
        if (track->channel == LMB_CHANNEL_ROTATION) {
            lmb_quat turned = lmb_quat_mul(change.rotation, (lmb_quat){in[0], in[1], in[2], in[3]});
            memcpy(values + i * width, &turned, sizeof turned);
            continue;
        }
        bool is_scale = track->channel == LMB_CHANNEL_SCALE, is_tangent = i % per_key != per_key / 2;
        vector = is_scale ? lmb_v3_scale(vector, growth)
                          : lmb_quat_rotate(change.rotation, lmb_v3_scale(vector, change.scale.x));
        if (!is_scale && !is_tangent) vector = lmb_v3_add(vector, change.position);
        memcpy(values + i * width, &vector, sizeof vector);
    }
    track->values = values;
    return true;
}

static bool has_targets_for(const lmb_model_desc *model, const lmb_model_node *node, const lmb_track *track) {
    const lmb_model_mesh *mesh = node->mesh == LMB_NONE ? NULL : &model->meshes[node->mesh];
    return mesh && mesh->primitive_count &&
           lmb_mesh_morphs(mesh->primitives[0].mesh)->target_count >= track->first_weight + track->weight_count;
}

static bool is_wanted(const transfer *move, const lmb_track *track) {
    const lmb_model_node *node = &move->from.model->nodes[track->node];
    uint32_t twin = move->matches[track->node].twin;
    if (twin == LMB_NONE) return false;
    if (track->channel == LMB_CHANNEL_WEIGHTS)
        return has_targets_for(move->to.model, &move->to.model->nodes[twin], track);
    if (!drives_twin(move, track->node)) return false;
    /* A track that only repeats a bone's length would force the file's proportions on the model. */
    bool is_limb = is_inner(move, track->node) && drives_twin(move, parent_of(&move->from, track->node));
    return track->channel == LMB_CHANNEL_ROTATION || !is_limb || !stays_at_rest(track, &node->transform);
}

static const char *distinct_name(const transfer *move, json_t *taken, const char *name) {
    const char *file = move->from.model->name;
    size_t size = strlen(file) + strlen(name) + 32;
    char *text = lmb_loader_allocate(move->loader, size, 1);
    if (!text) return NULL;
    bool is_alone = move->from.model->clip_count == 1;
    size_t length = (size_t)snprintf(text, size, "%s", name);
    if (json_object_get(taken, text))
        length = (size_t)snprintf(text, size, "%s%s%s", file, is_alone ? "" : "_", is_alone ? "" : name);
    for (unsigned number = 2; json_object_get(taken, text); number++)
        snprintf(text + length, size - length, "_%u", number);
    if (json_object_set_new_nocheck(taken, text, json_true()) == 0) return text;
    lmb_error_set(&move->loader->error, LMB_ERROR_MEMORY, "out of memory");
    return NULL;
}

static const lmb_clip *convert_clip(const transfer *move, json_t *taken, const lmb_clip_desc *source) {
    lmb_loader *loader = move->loader;
    lmb_track *tracks = lmb_loader_allocate(loader, source->track_count, sizeof *tracks);
    lmb_clip_desc desc = {loader->context, distinct_name(move, taken, source->name), tracks, 0, source->duration};
    if (!tracks || !desc.name) return NULL;
    for (uint32_t t = 0; t < source->track_count; t++) {
        if (!is_wanted(move, &source->tracks[t])) continue;
        lmb_track *track = &tracks[desc.track_count++];
        *track = source->tracks[t];
        track->node = move->matches[track->node].twin;
        if (track->channel == LMB_CHANNEL_POSITION) track->node = holder_of(&move->to, track->node);
        if (track->channel != LMB_CHANNEL_WEIGHTS && !convert_values(move, source->tracks[t].node, track)) return NULL;
    }
    return lmb_loader_clip(loader, &desc);
}

static bool report_strays(const transfer *move, bool any_matched) {
    char names[NAMES_LISTED * 48 + 8] = "";
    uint32_t count = 0;
    for (uint32_t i = 0; i < move->from.model->node_count; i++) {
        const lmb_model_node *node = &move->from.model->nodes[i];
        const match *found = &move->matches[i];
        bool matters = found->leaves_rest || (found->has_tracks && (node->kind == LMB_MODEL_BONE || !any_matched));
        if (found->twin != LMB_NONE || !matters || count++ > NAMES_LISTED) continue;
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%.44s", count > 1 ? ", " : "",
                 count > NAMES_LISTED ? "..." : node->name);
    }
    if (!any_matched)
        return LMB_FAIL(&move->loader->error, LMB_ERROR_FORMAT, "none of the bones that it moves is in the model%s%s",
                        count ? ": " : "", names);
    if (count)
        lmb_warn(move->loader->context, "%s: the model lacks %u of the bones that it moves: %s", move->loader->path,
                 count, names);
    return true;
}

static lmb_model *combine(lmb_loader *loader, const lmb_model *model, const lmb_model *source) {
    transfer move = {.loader = loader};
    if (!place_nodes(loader, source, &move.from) || !place_nodes(loader, model, &move.to)) return NULL;
    lmb_model_desc desc = *move.to.model;
    uint32_t added = move.from.model->clip_count;
    move.matches = lmb_loader_allocate(loader, move.from.model->node_count, sizeof *move.matches);
    const lmb_clip **clips = lmb_loader_allocate(loader, (uint64_t)desc.clip_count + added, sizeof *clips);
    json_t *taken = move.matches && clips ? lmb_loader_json(loader, json_object()) : NULL;
    if (!taken || !match_names(&move) || !compare_sizes(&move)) return NULL;
    note_motion(&move);
    for (uint32_t i = 0; i < desc.clip_count; i++) {
        clips[i] = desc.clips[i];
        if (json_object_set_new_nocheck(taken, lmb_clip_data(clips[i])->name, json_true()) != 0)
            lmb_error_set(&loader->error, LMB_ERROR_MEMORY, "out of memory");
    }
    bool any_matched = false;
    for (uint32_t i = 0; i < added; i++) {
        const lmb_clip *clip = convert_clip(&move, taken, lmb_clip_data(move.from.model->clips[i]));
        if (!clip) return NULL;
        any_matched |= lmb_clip_data(clip)->track_count > 0;
        clips[desc.clip_count++] = clip;
    }
    desc.context = loader->context;
    desc.clips = clips;
    return report_strays(&move, any_matched) ? lmb_model_create(&desc, &loader->error) : NULL;
}

lmb_model *lmb_model_with_clips_from(const lmb_model *model, const char *path, const lmb_load_desc *desc,
                                     lmb_error *error) {
    if (!model) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "the model is NULL");
        return NULL;
    }
    lmb_load_desc options = {
        .context = desc ? desc->context : NULL, .asset_root = desc ? desc->asset_root : NULL, .skip_pixels = true};
    lmb_model *source = lmb_model_load(path, &options, error), *result = NULL;
    if (!source) return NULL;
    lmb_loader loader = lmb_loader_start(path, &options);
    if (lmb_model_data(source)->clip_count)
        result = combine(&loader, model, source);
    else
        lmb_error_set(&loader.error, LMB_ERROR_FORMAT, "it has no clips");
    lmb_loader_finish(&loader);
    lmb_model_unref(source);
    if (!result) lmb_error_set(error, loader.error.code, "%s: %s", path, loader.error.message);
    return result;
}
