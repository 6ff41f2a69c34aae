/* Splitting a skinned mesh into sections of few bones. Skeletons are numbered limb by limb, so faces taken in order of
 * their highest bone arrive near their neighbours. Each joins the recent section to which it adds the fewest bones. */
#include "base/check.h"
#include "mesh/array.h"
#include "mesh/mesh.h"

#include <stdlib.h>
#include <string.h>

/* Trying every section would be quadratic where bones are scattered. */
enum { RECENT_SECTIONS = 64 };

typedef struct owned_sections {
    lmb_sections result;
    lmb_arena arena;
} owned_sections;

/* Ascending, without repeats. */
typedef struct bone_set {
    uint32_t *bones, count;
} bone_set;

typedef struct splitter {
    const lmb_mesh *mesh;
    lmb_arena scratch;
    uint32_t face_count, budget;
    bone_set face;   /* The bones of the face in hand. */
    uint64_t *order; /* Each face's highest bone, above its number. */
    uint32_t *section_of;
    bone_set *sections;
    uint32_t section_count;
    lmb_error *error;
} splitter;

/* Whether the set has the bone, and where it is or belongs. */
static bool find_bone(const bone_set *set, uint32_t bone, uint32_t *place) {
    uint32_t low = 0;
    for (uint32_t high = set->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (set->bones[middle] < bone)
            low = middle + 1;
        else
            high = middle;
    }
    *place = low;
    return low < set->count && set->bones[low] == bone;
}

static void add_bone(bone_set *set, uint32_t bone) {
    uint32_t place;
    if (find_bone(set, bone, &place)) return;
    memmove(set->bones + place + 1, set->bones + place, (set->count++ - place) * sizeof bone);
    set->bones[place] = bone;
}

static bool add_slot(splitter *split, uint32_t vertex, uint32_t slot) {
    double bone = lmb_array_number(&split->mesh->attributes[LMB_BONE_INDICES].array, vertex, slot);
    if (!(bone >= 0 && bone < LMB_NONE && bone == floor(bone)))
        return LMB_FAIL(split->error, LMB_ERROR_ARGUMENT,
                        "bone_indices holds %g at vertex %u; expected a whole number >= 0", bone, vertex);
    add_bone(&split->face, (uint32_t)bone);
    return true;
}

/* As in skinning, an index without weight is padding, and a vertex with no weight at all follows its first bone. */
static bool read_face(splitter *split, uint32_t face) {
    const lmb_array *weights = &split->mesh->attributes[LMB_BONE_WEIGHTS].array;
    uint32_t vertices[3], corners = lmb_mesh_face_vertices(split->mesh, face, vertices);
    split->face.count = 0;
    for (uint32_t c = 0; c < corners; c++) {
        bool weighted = false;
        for (uint32_t slot = 0; slot < weights->components; slot++) {
            if (lmb_array_number(weights, vertices[c], slot) <= 0) continue;
            if (!add_slot(split, vertices[c], slot)) return false;
            weighted = true;
        }
        if (!weighted && !add_slot(split, vertices[c], 0)) return false;
    }
    return true;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* Also checks the budget, and lowers it to what could ever be used, since each section is given that much room. */
static bool order_faces(splitter *split) {
    uint32_t most = 0, neediest = 0;
    uint64_t uses = 0;
    for (uint32_t f = 0; f < split->face_count; f++) {
        if (!read_face(split, f)) return false;
        split->order[f] = (uint64_t)split->face.bones[split->face.count - 1] << 32 | f;
        uses += split->face.count;
        if (split->face.count <= most) continue;
        most = split->face.count;
        neediest = f;
    }
    if (most > split->budget)
        return LMB_FAIL(split->error, LMB_ERROR_ARGUMENT,
                        "a bone budget of %u is too small for face %u; the least that works is %u", split->budget,
                        neediest, most);
    if (uses < split->budget) split->budget = (uint32_t)uses;
    qsort(split->order, split->face_count, sizeof *split->order, compare_keys);
    return true;
}

/* For the face in hand; `section_count` if it needs a new one. */
static uint32_t best_section(const splitter *split) {
    uint32_t best = split->section_count, fewest = LMB_NONE;
    for (uint32_t age = 1; fewest && age <= RECENT_SECTIONS && age <= split->section_count; age++) {
        const bone_set *section = &split->sections[split->section_count - age];
        uint32_t room = split->budget - section->count, missing = 0, place;
        for (uint32_t b = split->face.count; b-- > 0 && missing <= room;)
            missing += !find_bone(section, split->face.bones[b], &place);
        if (missing > room || missing >= fewest) continue;
        fewest = missing;
        best = split->section_count - age;
    }
    return best;
}

static bool place_face(splitter *split, uint32_t face) {
    if (!read_face(split, face)) return false;
    uint32_t index = split->section_of[face] = best_section(split);
    bone_set *section = &split->sections[index];
    if (index == split->section_count) {
        section->bones = lmb_arena_allocate(&split->scratch, split->budget, sizeof(uint32_t), split->error);
        if (!section->bones) return false;
        split->section_count++;
    }
    for (uint32_t b = 0; b < split->face.count; b++) add_bone(section, split->face.bones[b]);
    return true;
}

static bool place_faces(splitter *split, uint32_t influences) {
    lmb_arena *scratch = &split->scratch;
    split->face.bones = lmb_arena_allocate(scratch, influences, 3 * sizeof(uint32_t), split->error);
    split->order = lmb_arena_allocate(scratch, split->face_count, sizeof *split->order, split->error);
    split->section_of = lmb_arena_allocate(scratch, split->face_count, sizeof *split->section_of, split->error);
    split->sections = lmb_arena_allocate(scratch, split->face_count, sizeof *split->sections, split->error);
    if (!split->face.bones || !split->order || !split->section_of || !split->sections || !order_faces(split))
        return false;
    for (uint32_t f = 0; f < split->face_count; f++)
        if (!place_face(split, (uint32_t)split->order[f])) return false;
    return true;
}

static bool list_sections(const splitter *split, owned_sections *owned) {
    lmb_section *sections = lmb_arena_allocate(&owned->arena, split->section_count, sizeof *sections, split->error);
    uint32_t *faces = lmb_arena_allocate(&owned->arena, split->face_count, sizeof *faces, split->error);
    if (!sections || !faces) return false;
    for (uint32_t f = 0; f < split->face_count; f++) sections[split->section_of[f]].face_count++;
    for (uint32_t s = 0; s < split->section_count; s++) {
        const bone_set *set = &split->sections[s];
        const uint32_t *bones = lmb_arena_copy(&owned->arena, set->bones, set->count, sizeof *bones, split->error);
        if (!bones) return false;
        uint32_t face_count = sections[s].face_count;
        sections[s] = (lmb_section){faces, bones, 0, set->count};
        faces += face_count;
    }
    for (uint32_t f = 0; f < split->face_count; f++) {
        lmb_section *section = &sections[split->section_of[f]];
        ((uint32_t *)section->faces)[section->face_count++] = f;
    }
    owned->result = (lmb_sections){sections, split->section_count};
    return true;
}

lmb_sections *lmb_mesh_split(const lmb_mesh *mesh, uint32_t bone_budget, lmb_error *error) {
    uint32_t influences = mesh ? mesh->attributes[LMB_BONE_WEIGHTS].array.components : 0;
    if (!influences) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "only a mesh with bone_weights and bone_indices has sections");
        return NULL;
    }
    if (!lmb_mesh_check_readable(mesh, LMB_CONTENT_BONES | LMB_CONTENT_INDICES, error)) return NULL;
    const lmb_context *context = mesh->arena.context;
    owned_sections *owned = lmb_allocate(context, 1, sizeof *owned, error);
    if (!owned) return NULL;
    owned->arena.context = context;
    splitter split = {.mesh = mesh,
                      .scratch.context = context,
                      .face_count = lmb_mesh_face_count(mesh),
                      .budget = bone_budget,
                      .error = error};
    bool done = place_faces(&split, influences) && list_sections(&split, owned);
    lmb_arena_clear(&split.scratch);
    if (done) return &owned->result;
    lmb_sections_destroy(&owned->result);
    return NULL;
}

void lmb_sections_destroy(lmb_sections *sections) {
    if (!sections) return;
    owned_sections *owned = (owned_sections *)sections;
    lmb_arena_clear(&owned->arena);
    lmb_free(owned->arena.context, owned);
}
