/* Ties loose parts together with unseen material across the narrowest gaps between them. */
#include "soft/lists.h"
#include "soft/voxels.h"

typedef struct spread {
    lmb_voxels *voxels;
    uint32_t *order;    /* Every voxel, by rising distance. */
    uint32_t *distance; /* In steps to `nearest`. */
    uint32_t *parts;    /* Sets of voxels, as they were before any bridge. */
    uint32_t *tied;     /* Sets of those sets' roots. */
    uint32_t *tied_at;  /* Per root: the distance at which it was last tied to something. */
} spread;

static void spread_out(const spread *s) {
    lmb_voxels *voxels = s->voxels;
    uint32_t end = 0;
    for (uint32_t voxel = 0; voxel < voxels->count; voxel++) {
        voxels->nearest[voxel] = voxels->content[voxel] ? voxel : LMB_NONE;
        if (voxels->content[voxel]) s->order[end++] = voxel;
    }
    for (uint32_t next = 0; next < end; next++) {
        uint32_t from = s->order[next];
        for (int face = 0; face < 6; face++) {
            uint32_t to = lmb_voxel_neighbor(voxels, from, face);
            if (to == LMB_NONE) continue;
            if (voxels->content[from] && voxels->content[to]) lmb_sets_join(s->parts, from, to);
            if (voxels->nearest[to] != LMB_NONE) continue;
            voxels->nearest[to] = voxels->nearest[from];
            s->distance[to] = s->distance[from] + 1;
            s->order[end++] = to;
        }
    }
}

/* Fills the way from a voxel back to the material nearest it. */
static void fill_back(const spread *s, uint32_t voxel) {
    lmb_voxels *voxels = s->voxels;
    while (!voxels->content[voxel]) {
        voxels->content[voxel] = LMB_VOXEL_BRIDGE;
        for (int face = 0; face < 6; face++) {
            uint32_t to = lmb_voxel_neighbor(voxels, voxel, face);
            if (to == LMB_NONE || voxels->nearest[to] != voxels->nearest[voxel] ||
                s->distance[to] >= s->distance[voxel])
                continue;
            voxel = to;
            break;
        }
    }
}

/* Kruskal's algorithm, over the places where the spread from two parts meets. Gaps hardly wider than the one that tied
 * a part are filled too, so that parts which face each other are joined by a slab and not by a thread. */
static void fill_gaps(const spread *s) {
    lmb_voxels *voxels = s->voxels;
    for (uint32_t next = 0; next < voxels->count; next++) {
        uint32_t from = s->order[next], own = lmb_sets_root(s->parts, voxels->nearest[from]),
                 distance = s->distance[from];
        for (int face = 0; face < 6 && distance; face++) {
            uint32_t to = lmb_voxel_neighbor(voxels, from, face);
            if (to == LMB_NONE || s->distance[to] > distance) continue;
            uint32_t other = lmb_sets_root(s->parts, voxels->nearest[to]);
            if (other == own) continue;
            if (lmb_sets_join(s->tied, own, other)) s->tied_at[own] = s->tied_at[other] = distance;
            uint32_t tied_at = s->tied_at[own] < s->tied_at[other] ? s->tied_at[own] : s->tied_at[other];
            if (distance > tied_at + voxels->per_cell / 2) continue;
            fill_back(s, from);
            fill_back(s, to);
        }
    }
}

bool lmb_bridge_parts(lmb_voxels *voxels, lmb_arena *scratch, lmb_error *error) {
    spread s = {.voxels = voxels};
    s.order = lmb_arena_allocate(scratch, voxels->count, 3 * sizeof(uint32_t), error);
    s.parts = lmb_sets_new(scratch, voxels->count, error);
    s.tied = lmb_sets_new(scratch, voxels->count, error);
    if (!s.order || !s.parts || !s.tied) return false;
    s.distance = s.order + voxels->count;
    s.tied_at = s.distance + voxels->count;
    spread_out(&s);
    fill_gaps(&s);
    return true;
}
