/* Sorts a skin's samples into cells, and decides which cells share corners. Two bits of skin belong together if the
 * surface joins them there, or if the same bones move them, as a belt and the belly under it. */
#include "base/sort.h"
#include "soft/flesh/build.h"
#include "soft/lists.h"

#define ALIKE_OVERLAP 0.6f

enum { KEY_BITS = 16, MOST_LIMBS_IN_A_CELL = 16 };

static uint64_t key_of(const uint32_t cell[3]) {
    return cell[0] | (uint64_t)cell[1] << KEY_BITS | (uint64_t)cell[2] << 2 * KEY_BITS;
}

static uint32_t coordinate_of(uint64_t key, int axis) { return (uint32_t)(key >> axis * KEY_BITS) % (1u << KEY_BITS); }

static uint64_t key_at(const lmb_flesh_cage *cage, uint32_t sample) {
    lmb_vec3 at = lmb_v3_max(lmb_flesh_lattice_point(cage, cage->samples[sample].position), lmb_v3(0, 0, 0));
    return key_of((uint32_t[]){(uint32_t)at.x, (uint32_t)at.y, (uint32_t)at.z});
}

static uint64_t corner_key(const lmb_piece *piece, uint32_t corner) {
    return key_of(piece->cell) + key_of((uint32_t[]){corner & 1, corner >> 1 & 1, corner >> 2});
}

static bool has_lower_key(const void *keys, uint32_t a, uint32_t b) {
    return ((const uint64_t *)keys)[a] < ((const uint64_t *)keys)[b];
}

/* Things with a place on the lattice, on their way to being merged. */
typedef struct members {
    uint32_t count, per_blend;
    uint32_t *sets;
    uint64_t *keys;
    lmb_bone_blend *blends;
} members;

static bool allocate_members(members *m, uint32_t count, uint32_t per_blend, lmb_arena *scratch, lmb_error *error) {
    *m = (members){count, per_blend, lmb_sets_new(scratch, count, error),
                   lmb_arena_allocate(scratch, count, sizeof *m->keys, error),
                   lmb_arena_allocate(scratch, count / per_blend, sizeof *m->blends, error)};
    return m->sets && m->keys && m->blends;
}

static bool join_alike(const members *m, lmb_arena *scratch, lmb_error *error) {
    uint32_t *order = lmb_arena_allocate(scratch, m->count, sizeof(uint32_t[2]), error);
    uint32_t limbs[MOST_LIMBS_IN_A_CELL], limb_count = 0;
    if (!order) return false;
    for (uint32_t i = 0; i < m->count; i++) order[i] = i;
    lmb_sort_stable(order, order + m->count, m->count, has_lower_key, m->keys);
    for (uint32_t i = 0; i < m->count; i++) {
        if (i && m->keys[order[i]] != m->keys[order[i - 1]]) limb_count = 0;
        const lmb_bone_blend *own = &m->blends[order[i] / m->per_blend];
        uint32_t l = 0;
        while (l < limb_count && lmb_blend_overlap(own, &m->blends[limbs[l] / m->per_blend]) < ALIKE_OVERLAP) l++;
        if (l < limb_count)
            lmb_sets_join(m->sets, limbs[l], order[i]);
        else if (limb_count < MOST_LIMBS_IN_A_CELL)
            limbs[limb_count++] = order[i];
    }
    return true;
}

/* Replaces each member's parent with its set's number, and returns how many sets there are. A parent is never after
 * its child. */
static uint32_t number_sets(uint32_t *sets, uint32_t count) {
    uint32_t numbered = 0;
    for (uint32_t i = 0; i < count; i++) sets[i] = sets[i] == i ? numbered++ : sets[sets[i]];
    return numbered;
}

static void sum_blends(const lmb_flesh_cage *cage, lmb_bone_blend *of_pieces) {
    for (const lmb_skin_sample *s = cage->samples; s < cage->samples + cage->sample_count; s++)
        lmb_blend_add(&of_pieces[s->piece], &s->blend, s->area);
}

/* A patch is a connected bit of surface in one cell. Each sample's `piece` is its patch for now. */
static bool find_patches(lmb_flesh_cage *cage, members *patches, lmb_arena *scratch, lmb_error *error) {
    uint32_t *sets = lmb_sets_new(scratch, cage->sample_count, error);
    if (!sets) return false;
    for (uint32_t l = 0; l < cage->link_count; l++) {
        const uint32_t *link = cage->links[l];
        uint64_t keys[3] = {key_at(cage, link[0]), key_at(cage, link[1]), key_at(cage, link[2])};
        for (int c = 0; c < 3; c++)
            if (keys[c] == keys[(c + 1) % 3]) lmb_sets_join(sets, link[c], link[(c + 1) % 3]);
    }
    if (!allocate_members(patches, number_sets(sets, cage->sample_count), 1, scratch, error)) return false;
    for (uint32_t s = 0; s < cage->sample_count; s++) {
        cage->samples[s].piece = sets[s];
        patches->keys[sets[s]] = key_at(cage, s);
    }
    sum_blends(cage, patches->blends);
    return true;
}

static void join_shared_corners(const members *corners, uint32_t a, uint32_t b) {
    for (uint32_t i = 8 * a; i < 8 * a + 8 && a != b; i++)
        for (uint32_t j = 8 * b; j < 8 * b + 8; j++)
            if (corners->keys[i] == corners->keys[j]) lmb_sets_join(corners->sets, i, j);
}

static bool share_corners(lmb_flesh_cage *cage, lmb_arena *scratch, lmb_error *error) {
    members corners;
    if (!allocate_members(&corners, 8 * cage->piece_count, 8, scratch, error)) return false;
    for (uint32_t c = 0; c < corners.count; c++) corners.keys[c] = corner_key(&cage->pieces[c / 8], c % 8);
    for (uint32_t l = 0; l < cage->link_count; l++)
        for (int c = 0; c < 3; c++)
            join_shared_corners(&corners, cage->samples[cage->links[l][c]].piece,
                                cage->samples[cage->links[l][(c + 1) % 3]].piece);
    sum_blends(cage, corners.blends);
    if (!join_alike(&corners, scratch, error)) return false;
    cage->node_count = number_sets(corners.sets, corners.count);
    for (uint32_t c = 0; c < corners.count; c++) cage->pieces[c / 8].corners[c % 8] = corners.sets[c];
    return true;
}

bool lmb_flesh_find_pieces(lmb_flesh_cage *cage, lmb_arena *scratch, lmb_error *error) {
    members patches;
    if (!find_patches(cage, &patches, scratch, error) || !join_alike(&patches, scratch, error)) return false;
    cage->piece_count = number_sets(patches.sets, patches.count);
    cage->pieces = lmb_arena_allocate(scratch, cage->piece_count, sizeof *cage->pieces, error);
    if (!cage->pieces) return false;
    for (uint32_t p = 0; p < patches.count; p++)
        for (int a = 0; a < 3; a++) cage->pieces[patches.sets[p]].cell[a] = coordinate_of(patches.keys[p], a);
    for (uint32_t s = 0; s < cage->sample_count; s++) cage->samples[s].piece = patches.sets[cage->samples[s].piece];
    return share_corners(cage, scratch, error);
}
