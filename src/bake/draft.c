/* Adding to the model under construction. */
#include "bake/draft.h"

#include <stdio.h>
#include <string.h>

/* Room for one more. A list's capacity is the power of two at or above its count, so it needs no field. */
static void *with_room(lmb_draft *draft, void *items, uint32_t count, size_t size, lmb_error *error) {
    if (count & (count - 1)) return items;
    void *grown = lmb_arena_allocate(&draft->arena, count ? 2 * (size_t)count : 1, size, error);
    if (grown && count) memcpy(grown, items, count * size);
    return grown;
}

bool lmb_draft_add_node(lmb_draft *draft, const lmb_model_node *node, uint32_t *index, lmb_error *error) {
    lmb_model_node *nodes = with_room(draft, draft->nodes, draft->node_count, sizeof *nodes, error);
    if (!nodes) return false;
    nodes[draft->node_count] = *node;
    draft->nodes = nodes;
    if (index) *index = draft->node_count;
    draft->node_count++;
    return true;
}

bool lmb_draft_add_mesh(lmb_draft *draft, const lmb_model_mesh *mesh, uint32_t *index, lmb_error *error) {
    lmb_model_mesh *meshes = with_room(draft, draft->meshes, draft->mesh_count, sizeof *meshes, error);
    if (!meshes) return false;
    meshes[draft->mesh_count] = *mesh;
    draft->meshes = meshes;
    if (index) *index = draft->mesh_count;
    draft->mesh_count++;
    return true;
}

bool lmb_draft_add_skin(lmb_draft *draft, const lmb_model_skin *skin, uint32_t *index, lmb_error *error) {
    lmb_model_skin *skins = with_room(draft, draft->skins, draft->skin_count, sizeof *skins, error);
    if (!skins) return false;
    skins[draft->skin_count] = *skin;
    draft->skins = skins;
    if (index) *index = draft->skin_count;
    draft->skin_count++;
    return true;
}

const char *lmb_draft_name(lmb_draft *draft, const char *stem, const char *suffix, uint32_t number, lmb_error *error) {
    size_t size = strlen(stem) + strlen(suffix) + sizeof "__4294967295";
    char *name = lmb_arena_allocate(&draft->arena, size, 1, error);
    if (!name) return NULL;
    int length = snprintf(name, size, "%s%s%s", stem, *stem ? "_" : "", suffix);
    if (number != LMB_NONE) snprintf(name + length, size - (size_t)length, "_%u", number);
    return name;
}

lmb_mesh_desc lmb_draft_describe_mesh(const lmb_draft *draft, const lmb_mesh *mesh) {
    lmb_mesh_desc desc = {.context = draft->context,
                          .name = lmb_mesh_name(mesh),
                          .vertex_count = lmb_mesh_vertex_count(mesh),
                          .separate = !lmb_mesh_is_interleaved(mesh),
                          .topology = lmb_mesh_topology(mesh),
                          .indices = lmb_mesh_indices(mesh),
                          .index_count = lmb_mesh_index_count(mesh),
                          .morphs = *lmb_mesh_morphs(mesh)};
    for (int a = 0; a < LMB_ATTRIBUTE_COUNT; a++) desc.attributes[a] = lmb_mesh_array(mesh, (lmb_attribute)a);
    return desc;
}

const lmb_mesh *lmb_draft_create_mesh(lmb_draft *draft, const lmb_mesh_desc *desc, lmb_error *error) {
    const lmb_mesh **held = with_room(draft, draft->held, draft->held_count, sizeof *held, error);
    if (!held) return NULL;
    draft->held = held;
    const lmb_mesh *mesh = lmb_mesh_create(desc, error);
    if (mesh) held[draft->held_count++] = mesh;
    return mesh;
}

bool lmb_draft_replace_mesh(lmb_draft *draft, uint32_t node, uint32_t primitive, const lmb_mesh_desc *desc,
                            lmb_error *error) {
    const lmb_mesh *mesh = lmb_draft_create_mesh(draft, desc, error);
    if (!mesh) return false;
    /* Every list of primitives is the draft's own copy. */
    ((lmb_model_primitive *)draft->meshes[draft->nodes[node].mesh].primitives)[primitive].mesh = mesh;
    return true;
}

static bool add_track(lmb_draft *draft, lmb_draft_track track, lmb_error *error) {
    lmb_draft_track *tracks = with_room(draft, draft->tracks, draft->track_count, sizeof *tracks, error);
    if (!tracks) return false;
    tracks[draft->track_count++] = track;
    draft->tracks = tracks;
    return true;
}

bool lmb_draft_add_keys(lmb_draft *draft, uint32_t node, lmb_channel channel, const float *values, lmb_error *error) {
    size_t width = channel == LMB_CHANNEL_ROTATION ? 4 : 3;
    const float *copy = lmb_arena_copy(&draft->arena, values, draft->frame_count, width * sizeof *values, error);
    if (!copy) return false;
    for (uint32_t t = 0; t < draft->take_count; t++) {
        const lmb_take *take = &draft->takes[t];
        lmb_track track = {node, channel, .key_count = take->frame_count, .times = take->times,
                           .values = copy + take->first_frame * width};
        if (!add_track(draft, (lmb_draft_track){track, t, false}, error)) return false;
    }
    return true;
}

bool lmb_draft_add_track(lmb_draft *draft, uint32_t take, const lmb_track *track, lmb_error *error) {
    return add_track(draft, (lmb_draft_track){*track, take, true}, error);
}

bool lmb_draft_progress(const lmb_draft *draft, const char *activity, double fraction, lmb_error *error) {
    const lmb_bake_desc *desc = draft->desc;
    if (!desc->progress || desc->progress(desc->progress_user, activity, fraction)) return true;
    return LMB_FAIL(error, LMB_ERROR_SYSTEM, "the bake was cancelled");
}
