/* An MD2 has no clips, only named frames. They are grouped by those names, or split as the caller says. */
#include "io/md2/md2.h"

#include <limber/flipbook.h>

static const lmb_md2_range quake2_ranges[] = {
    {"stand", 0, 39},     {"run", 40, 45},       {"attack", 46, 53},   {"pain1", 54, 57},    {"pain2", 58, 61},
    {"pain3", 62, 65},    {"jump", 66, 71},      {"flip", 72, 83},     {"salute", 84, 94},   {"taunt", 95, 111},
    {"wave", 112, 122},   {"point", 123, 134},   {"crstnd", 135, 153}, {"crwalk", 154, 159}, {"crattak", 160, 168},
    {"crpain", 169, 172}, {"crdeath", 173, 177}, {"death1", 178, 183}, {"death2", 184, 189}, {"death3", 190, 197},
};

enum { QUAKE2_CLIP_COUNT = sizeof quake2_ranges / sizeof *quake2_ranges };

typedef struct clip_list {
    lmb_clip **clips;
    uint32_t count;
} clip_list;

typedef struct splitter {
    lmb_loader *loader;
    clip_list *made;
    uint32_t frame_count;
    uint32_t *frames; /* 0, 1, 2... */
    json_t *names;
} splitter;

static void release_clips(const lmb_context *context, void *held) {
    (void)context;
    for (clip_list *list = held; list->count;) lmb_clip_unref(list->clips[--list->count]);
}

/* A flip-book of one frame weighs nothing, where whoever asks for one frame means to see it. */
static lmb_clip *create_still(lmb_loader *loader, const lmb_md2_range *range) {
    static const float time = 0, weight = 1;
    lmb_track track = {.channel = LMB_CHANNEL_WEIGHTS,
                       .key_count = 1,
                       .times = &time,
                       .values = &weight,
                       .first_weight = range->first,
                       .weight_count = 1};
    lmb_clip_desc desc = {.context = loader->context, .name = range->name, .tracks = &track, .track_count = 1};
    return lmb_clip_create(&desc, &loader->error);
}

static bool add_range(const splitter *split, const lmb_md2_range *range) {
    lmb_loader *loader = split->loader;
    if (range->last >= split->frame_count)
        return LMB_FAIL(&loader->error, LMB_ERROR_NOT_FOUND, "clip \"%s\" ends at frame %u, but the frames are 0 to %u",
                        range->name, range->last, split->frame_count - 1);
    if (json_object_get(split->names, range->name))
        return LMB_FAIL(&loader->error, LMB_ERROR_FORMAT, "two clips are named \"%s\"", range->name);
    if (json_object_set_new_nocheck(split->names, range->name, json_null()) != 0)
        return LMB_FAIL(&loader->error, LMB_ERROR_MEMORY, "out of memory");
    uint32_t count = range->last - range->first + 1;
    if (!lmb_loader_spend(loader, count, 2 * sizeof(lmb_track))) return false;
    lmb_clip *clip = count == 1
                         ? create_still(loader, range)
                         : lmb_flipbook_create_clip(&(lmb_flipbook_desc){.context = loader->context}, range->name,
                                                    split->frames + range->first, count, &loader->error);
    if (clip) split->made->clips[split->made->count++] = clip;
    return clip != NULL;
}

/* Many a weapon stops short of the frames in which its owner dies. */
static bool add_quake2_ranges(const splitter *split) {
    for (int i = 0; i < QUAKE2_CLIP_COUNT; i++) {
        if (i && quake2_ranges[i].last >= split->frame_count) {
            lmb_warn(split->loader->context, "%s: it has %u frames, so Quake II's clips from \"%s\" on are left out",
                     split->loader->path, split->frame_count, quake2_ranges[i].name);
            break;
        }
        if (!add_range(split, &quake2_ranges[i])) return false;
    }
    return true;
}

static bool split_frames(lmb_loader *loader, uint32_t frame_count, clip_list *made) {
    splitter split = {loader, made, frame_count, lmb_loader_allocate(loader, frame_count, sizeof(uint32_t)), NULL};
    if (split.frames) split.names = lmb_loader_json(loader, json_object());
    if (!split.names) return false;
    for (uint32_t f = 0; f < frame_count; f++) split.frames[f] = f;
    if (loader->md2.quake2_clips && !add_quake2_ranges(&split)) return false;
    for (uint32_t i = 0; i < loader->md2.range_count; i++)
        if (!add_range(&split, &loader->md2.ranges[i])) return false;
    return true;
}

bool lmb_md2_read_clips(lmb_loader *loader, const lmb_mesh *mesh) {
    uint32_t frame_count = lmb_mesh_morphs(mesh)->target_count;
    bool is_split = lmb_md2_is_split(&loader->md2);
    uint64_t most = is_split ? (uint64_t)QUAKE2_CLIP_COUNT + loader->md2.range_count : frame_count;
    lmb_clip **clips = lmb_loader_allocate(loader, most, sizeof *clips);
    clip_list *made = lmb_loader_hold(loader, lmb_loader_allocate(loader, 1, sizeof *made), release_clips);
    if (!made) return false;
    made->clips = clips;
    bool read = is_split ? split_frames(loader, frame_count, made)
                         : lmb_flipbook_create_clips(&(lmb_flipbook_desc){.context = loader->context}, mesh, clips,
                                                     &made->count, &loader->error);
    loader->model.clips = (const lmb_clip *const *)clips;
    loader->model.clip_count = made->count;
    return read;
}
