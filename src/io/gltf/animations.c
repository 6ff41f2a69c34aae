#include "io/gltf/gltf.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* In the order of `lmb_interpolation` and `lmb_channel`. */
static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
static const uint32_t path_components[] = {3, 4, 3, 1};

/* False for a channel that moves nothing of ours, such as an extension's. */
static bool read_target(const lmb_gltf *gltf, const lmb_field *channel, lmb_track *track) {
    const lmb_model_desc *model = &gltf->loader->model;
    lmb_field target = lmb_field_member(channel, "target");
    track->node = lmb_field_index(&target, "node", "nodes", model->node_count);
    if (track->node == LMB_NONE || strcmp(lmb_field_string(&target, "path"), "pointer") == 0) return false;
    track->channel = (lmb_channel)lmb_field_choice(&target, "path", paths, -1);
    if (!lmb_loader_ok(gltf->loader)) return false;
    if (track->channel != LMB_CHANNEL_WEIGHTS) return true;
    track->weight_count = model->nodes[track->node].weight_count;
    if (track->weight_count) return true;
    lmb_field_fail(channel, "animates the weights of nodes[%u], which has no morph targets", track->node);
    lmb_loader_tolerate(gltf->loader);
    return false;
}

static bool read_keys(lmb_gltf *gltf, const lmb_field *sampler, lmb_track *track) {
    uint32_t components = path_components[track->channel];
    track->interpolation = (lmb_interpolation)lmb_field_choice(sampler, "interpolation", interpolations, LMB_LINEAR);
    const lmb_gltf_accessor *input = lmb_gltf_required_accessor(gltf, sampler, "input", 1, 1);
    const lmb_gltf_accessor *output = lmb_gltf_required_accessor(gltf, sampler, "output", components, components);
    if (!input || !output) return false;
    if (!input->count) return lmb_field_fail_at(sampler, "input", "has no keys");
    uint64_t per_key =
        (uint64_t)(track->weight_count ? track->weight_count : 1) * (track->interpolation == LMB_CUBIC ? 3 : 1);
    if (output->count % per_key != 0 || output->count / per_key != input->count)
        return lmb_field_fail_at(sampler, "output",
                                 "needs %" PRIu64 " for each of %u keys, but accessors[%u].count is %u", per_key,
                                 input->count, output->index, output->count);
    track->key_count = input->count;
    track->times = lmb_gltf_floats(gltf, input);
    track->values = track->times ? lmb_gltf_floats(gltf, output) : NULL;
    return track->values != NULL;
}

static const lmb_clip *read_animation(lmb_gltf *gltf, const lmb_field *animation) {
    lmb_loader *loader = gltf->loader;
    lmb_field channels = lmb_field_member(animation, "channels"), samplers = lmb_field_member(animation, "samplers");
    lmb_clip_desc desc = {.context = loader->context, .name = lmb_field_string(animation, "name")};
    char numbered_name[32];
    snprintf(numbered_name, sizeof numbered_name, "animation_%u", animation->index);
    if (!*desc.name) desc.name = numbered_name;
    lmb_track *tracks = lmb_loader_allocate(loader, lmb_field_length(&channels), sizeof *tracks);
    desc.tracks = tracks;
    for (uint32_t i = 0; i < lmb_field_length(&channels); i++) {
        lmb_field channel = lmb_field_item(&channels, i);
        uint32_t index = lmb_field_required_index(&channel, "sampler", "its samplers", lmb_field_length(&samplers));
        lmb_field sampler = lmb_field_item(&samplers, index);
        lmb_track track = {0};
        if (read_target(gltf, &channel, &track) && read_keys(gltf, &sampler, &track))
            tracks[desc.track_count++] = track;
    }
    if (!lmb_loader_ok(loader)) return NULL;
    const lmb_clip *clip = lmb_loader_clip(loader, &desc);
    if (!clip) lmb_field_blame(animation);
    return clip;
}

bool lmb_gltf_read_animations(lmb_gltf *gltf) {
    lmb_model_desc *model = &gltf->loader->model;
    lmb_field list = lmb_field_member(&gltf->root, "animations");
    model->clip_count = lmb_field_length(&list);
    const lmb_clip **clips = lmb_loader_allocate(gltf->loader, model->clip_count, sizeof *clips);
    model->clips = clips;
    for (uint32_t i = 0; i < lmb_field_length(&list); i++) {
        lmb_field animation = lmb_field_item(&list, i);
        clips[i] = read_animation(gltf, &animation);
        lmb_arena_clear(&gltf->scratch);
    }
    return lmb_loader_ok(gltf->loader);
}
