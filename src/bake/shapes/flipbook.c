/* glTF cannot hide a node, so each page is scaled to nothing while another shows. One page's key to hide and the next
 * one's to show have the same time to the bit, so no moment has two pages or none. */
#include "bake/keys/keys.h"
#include "bake/shapes/pages.h"
#include "bake/shapes/shapes.h"
#include "bake/shapes/targets.h"

#include <string.h>

/* One page on its way into the draft. */
typedef struct leaf {
    lmb_draft *draft;
    lmb_arena scratch;
    const lmb_pages *pages;
    const lmb_page *page;
    uint32_t node;
    lmb_targets targets;
} leaf;

/* The frames of one take that show the page, counted from the take's first. */
typedef struct showing {
    uint32_t take, count;
    uint32_t *frames;
} showing;

typedef struct key_list {
    float *times, *values;
    uint32_t count;
} key_list;

static bool start_keys(const leaf *l, size_t room, size_t width, key_list *keys, lmb_error *error) {
    *keys = (key_list){.times = lmb_arena_allocate(&l->draft->arena, room, (1 + width) * sizeof(float), error)};
    if (keys->times) keys->values = keys->times + room;
    return keys->times != NULL;
}

static void put_scale(key_list *keys, float time, float scale) {
    if (keys->count && !(time > keys->times[keys->count - 1])) keys->count--;
    for (size_t axis = 0; axis < 3; axis++) keys->values[3 * (size_t)keys->count + axis] = scale;
    keys->times[keys->count++] = time;
}

/* Between frames, so that a player whose clock rounds differently still shows the nearest; and off the middle, which
 * one at twice the rate would land on. */
static float turning_time(const lmb_take *take, uint32_t frame) {
    return frame ? take->times[frame - 1] + 0.55f * (take->times[frame] - take->times[frame - 1]) : 0;
}

static bool add_scales(const leaf *l, const showing *shown, lmb_error *error) {
    const lmb_take *take = &l->draft->takes[shown->take];
    const uint32_t *frames = shown->frames;
    key_list keys;
    if (!start_keys(l, 2 * (size_t)shown->count + 2, 3, &keys, error)) return false;
    put_scale(&keys, 0, 0);
    for (uint32_t i = 0; i < shown->count; i++) {
        uint32_t next = frames[i] + 1;
        if (!i || frames[i - 1] + 1 != frames[i]) put_scale(&keys, turning_time(take, frames[i]), 1);
        if (next == take->frame_count) break;
        if (i + 1 == shown->count || frames[i + 1] != next) put_scale(&keys, turning_time(take, next), 0);
    }
    put_scale(&keys, take->times[take->frame_count - 1], keys.values[3 * (size_t)keys.count - 1]);
    lmb_track track = {l->node, LMB_CHANNEL_SCALE, LMB_STEP, keys.count, keys.times, keys.values, 0, 0};
    return lmb_draft_add_track(l->draft, shown->take, &track, error);
}

static bool add_weights(const leaf *l, const showing *shown, lmb_error *error) {
    const lmb_take *take = &l->draft->takes[shown->take];
    lmb_track track = l->targets.track;
    size_t width = track.weight_count;
    if (!width || !shown->count) return true;
    key_list keys;
    if (!start_keys(l, shown->count, width, &keys, error)) return false;
    for (size_t i = 0; i < shown->count; i++) {
        uint32_t pose = l->pages->pose_of[take->first_frame + shown->frames[i]];
        keys.times[i] = take->times[shown->frames[i]];
        memcpy(keys.values + i * width, track.values + pose * width, width * sizeof *keys.values);
    }
    track.key_count = shown->count;
    track.times = keys.times;
    track.values = keys.values;
    return lmb_keys_reduce(&l->draft->arena, &track, l->targets.slack, NULL, error) &&
           lmb_draft_add_track(l->draft, shown->take, &track, error);
}

static bool add_tracks(leaf *l, lmb_error *error) {
    showing shown = {.frames = lmb_arena_allocate(&l->scratch, l->page->frame_count, sizeof(uint32_t), error)};
    if (!shown.frames) return false;
    for (uint32_t frame = l->page->first_frame; shown.take < l->draft->take_count; shown.take++) {
        const lmb_take *take = &l->draft->takes[shown.take];
        for (shown.count = 0; frame < take->first_frame + take->frame_count; frame = l->pages->next_frame[frame])
            shown.frames[shown.count++] = frame - take->first_frame;
        bool hidden_anyway = !shown.count && l->page->first_frame;
        if (!hidden_anyway && !(add_scales(l, &shown, error) && add_weights(l, &shown, error))) return false;
    }
    return true;
}

static const lmb_vec3 *read_poses(leaf *l, lmb_attribute attribute, lmb_error *error) {
    uint32_t count = lmb_mesh_vertex_count(l->page->poses[0]);
    lmb_vec3 *values = lmb_arena_allocate(&l->scratch, count, l->page->pose_count * sizeof *values, error);
    for (size_t p = 0; values && p < l->page->pose_count; p++) {
        lmb_array array = lmb_mesh_array(l->page->poses[p], attribute);
        if (array.data) lmb_array_read(&array, 0, count, 3, (float *)(values + p * count));
    }
    return values;
}

static bool add_poses(leaf *l, float tolerance, lmb_error *error) {
    if (l->page->pose_count == 1) return true;
    lmb_piece piece = {.node = l->node, .vertex_count = lmb_mesh_vertex_count(l->page->poses[0])};
    lmb_motion motion = {
        .vertex_count = piece.vertex_count, .frame_count = l->page->pose_count, .tolerance = tolerance};
    motion.rest = motion.positions = read_poses(l, LMB_POSITION, error);
    motion.normals = motion.rest ? read_poses(l, LMB_NORMAL, error) : NULL;
    if (!motion.normals || !lmb_targets_add(l->draft, &l->scratch, &motion, &piece, &l->targets, error)) return false;
    l->draft->flipbook_error = lmb_max(l->draft->flipbook_error, l->targets.worst_error);
    return true;
}

static bool add_node(leaf *l, const lmb_reel *reel, lmb_error *error) {
    lmb_model_primitive primitive = {l->page->poses[0], reel->material};
    lmb_model_mesh mesh = {lmb_draft_name(l->draft, reel->name, "frame", l->page->first_frame, error), NULL, 1};
    if (!mesh.name) return false;
    mesh.primitives = lmb_arena_copy(&l->draft->arena, &primitive, 1, sizeof primitive, error);
    lmb_model_node node = lmb_model_node_default();
    node.name = mesh.name;
    if (l->page->first_frame) node.transform.scale = lmb_v3(0, 0, 0);
    return mesh.primitives && lmb_draft_add_mesh(l->draft, &mesh, &node.mesh, error) &&
           lmb_draft_add_node(l->draft, &node, &l->node, error);
}

static bool add_pages(lmb_draft *draft, const lmb_reel *reel, const lmb_pages *pages, lmb_error *error) {
    if (!pages->count) return true;
    float tolerance = draft->desc->tolerance * lmb_bounds_size(lmb_mesh_bounds(pages->pages[0].poses[0]));
    bool ok = !reel->remeshed || lmb_pages_thin(draft, pages, 0.9f * tolerance, error);
    for (uint32_t p = 0; ok && p < pages->count; p++) {
        leaf l = {.draft = draft, .scratch = {.context = draft->context}, .pages = pages, .page = &pages->pages[p]};
        ok = add_node(&l, reel, error) && add_poses(&l, tolerance, error) && add_tracks(&l, error);
        lmb_arena_clear(&l.scratch);
    }
    draft->flipbook_frames += pages->count;
    return ok;
}

bool lmb_bake_flipbook(lmb_draft *draft, const lmb_reel *reel, lmb_error *error) {
    lmb_arena scratch = {.context = draft->context};
    lmb_pages pages;
    bool ok =
        lmb_pages_find(&scratch, reel, draft->frame_count, &pages, error) && add_pages(draft, reel, &pages, error);
    lmb_arena_clear(&scratch);
    return ok;
}
