/* Finds the pairs of features that could touch within the window: by the trees, then the features' boxes, then their
 * distance. */
#include "soft/thin/kernels.h"

#include <string.h>

/* A piece of surface cannot meet itself while its unit normals are no further apart than this (Volino and
 * Magnenat-Thalmann 1994). */
#define FLAT_SPREAD 1.7f
/* The cosine past which a face is behind a solid's point. It would snag there. */
#define BEHIND 0.3f
/* In gaps. Pairs further apart share groups, which can then go unmeasured. */
#define NEAR_GAPS 1.4f

/* Features of one kind on `a` against those of one kind on `b`, on their way into groups. */
typedef struct stream {
    lmb_thin *a, *b;
    int kind_of_a, kind_of_b;
    float gap, lean;
    uint32_t waiting[2][LMB_GROUP], waiting_count;
    bool overflowed;
    lmb_pair_group *open[2]; /* Near and far. */
    uint32_t open_count[2];
} stream;

static void measure_bend(const lmb_thin *thin, lmb_patch *patch) {
    uint32_t first = patch->first[LMB_FACE], end = first + patch->count[LMB_FACE];
    lmb_vec3 sum = {0, 0, 0};
    for (uint32_t f = first; f < end; f++)
        sum = lmb_v3_add(sum, lmb_v3_add(lmb_xyz(thin->normals[0][f]), lmb_xyz(thin->normals[1][f])));
    patch->axis = lmb_v3_unit(sum);
    float least = 1;
    for (uint32_t f = first; f < end; f++)
        least = lmb_min(least, lmb_min(lmb_v3_dot(lmb_xyz(thin->normals[0][f]), patch->axis),
                                       lmb_v3_dot(lmb_xyz(thin->normals[1][f]), patch->axis)));
    patch->spread = patch->in_one_piece ? sqrtf(2 - 2 * least) : FLAT_SPREAD;
}

static void face_outwards(lmb_thin *thin) {
    for (uint32_t i = 0; i < thin->point_count; i++) thin->outward[i] = lmb_v3(0, 0, 0);
    for (size_t f = 0; f < thin->skin_count; f++) {
        const uint32_t *c = thin->skin + 3 * f;
        lmb_vec3 face =
            lmb_face_vector(lmb_xyz(thin->from[c[0]]), lmb_xyz(thin->from[c[1]]), lmb_xyz(thin->from[c[2]]));
        for (int i = 0; i < 3; i++) thin->outward[c[i]] = lmb_v3_add(thin->outward[c[i]], face);
    }
}

static lmb_bounds box_of(const lmb_thin *thin, const lmb_patch *patch, int kind) {
    const lmb_features *features = &thin->features[kind];
    lmb_bounds box = lmb_bounds_empty();
    for (uint32_t i = patch->first[kind]; i < patch->first[kind] + patch->count[kind]; i++) {
        box.min = lmb_v3_min(box.min, lmb_v3(features->low[0][i], features->low[1][i], features->low[2][i]));
        box.max = lmb_v3_max(box.max, lmb_v3(features->high[0][i], features->high[1][i], features->high[2][i]));
    }
    return box;
}

static void fit_tree(lmb_thin *thin) {
    thin->kernels->fit(thin, thin->gap / 2 + thin->slack + thin->body->shape->largest_radius);
    for (uint32_t n = 0; n < thin->node_count; n++) {
        lmb_patch *patch = &thin->patches[n];
        thin->boxes[n] = thin->features[LMB_FACE].count
                             ? box_of(thin, patch, LMB_FACE)
                             : lmb_bounds_union(box_of(thin, patch, LMB_POINT), box_of(thin, patch, LMB_EDGE));
        if (patch->count[LMB_FACE] && thin->body->self_collision) measure_bend(thin, patch);
    }
    lmb_box_tree_fit(thin->nodes, thin->node_count, thin->boxes);
    if (thin->outward) face_outwards(thin);
}

static void close_group(stream *s, int which) {
    lmb_pair_group *group = s->open[which];
    if (!group) return;
    group->live = (1u << s->open_count[which]) - 1;
    if (s->a == s->b) s->a->kernels->narrow(group);
    s->open[which] = NULL;
}

static void copy_lane(lmb_pair_group *to, uint32_t at, const lmb_pair_group *from, uint32_t lane) {
    for (int c = 0; c < 4; c++) to->corners[c][at] = from->corners[c][lane];
    for (uint32_t row = 0; row < 3 * LMB_GROUP; row += LMB_GROUP) to->normal[row + at] = from->normal[row + lane];
    to->gap[at] = from->gap[lane];
    to->found_at[at] = from->found_at[lane];
}

/* Lanes that stay unused repeat the first. */
static bool open_group(stream *s, int which, const lmb_pair_group *from, uint32_t lane) {
    lmb_thin *store = s->a->group_count < s->a->group_capacity ? s->a : s->b;
    if (store->group_count == store->group_capacity) {
        s->overflowed = true;
        return false;
    }
    lmb_pair_group *group = s->open[which] = &store->groups[store->group_count];
    group->along = store->alongs[store->group_count++];
    s->open_count[which] = 0;
    for (uint32_t at = 0; at < LMB_GROUP; at++) copy_lane(group, at, from, lane);
    group->a = s->a;
    group->b = s->b;
    group->of_edges = from->of_edges;
    group->touching = group->crossed = 0;
    group->clearance = 0;
    return true;
}

static bool is_behind(const stream *s, const lmb_pair_group *group, uint32_t lane) {
    if (!s->a->outward || s->a == s->b) return false;
    lmb_vec3 outward = s->a->outward[lmb_particle_index(group->corners[0][lane])];
    const float *normal = group->normal + lane;
    return lmb_v3_dot(outward, lmb_v3(normal[0], normal[LMB_GROUP], normal[2 * LMB_GROUP])) >
           BEHIND * lmb_v3_length(outward);
}

static void list_corners(const stream *s, uint32_t (*corners)[LMB_GROUP]) {
    for (int side = 0; side < 2; side++) {
        int kind = side ? s->kind_of_b : s->kind_of_a;
        const lmb_features *features = &(side ? s->b : s->a)->features[kind];
        for (int c = 0; c <= kind; c++, corners++)
            for (uint32_t lane = 0; lane < LMB_GROUP; lane++)
                (*corners)[lane] = features->corners[c][s->waiting[side][lane]];
    }
}

static void keep_near_pairs(stream *s, uint32_t lanes) {
    lmb_pair_group tried = {.a = s->a, .b = s->b, .of_edges = s->kind_of_a == LMB_EDGE};
    list_corners(s, tried.corners);
    for (uint32_t lane = 0; lane < LMB_GROUP; lane++)
        tried.gap[lane] = s->gap + lmb_point_at(s->a->rest, tried.corners[0][lane])->w;
    for (lanes &= s->a->kernels->sift(&tried, s->a->slack + s->b->slack, s->lean); lanes; lanes &= lanes - 1) {
        uint32_t lane = lmb_lowest_bit(lanes);
        int which = tried.found_at[lane] > NEAR_GAPS * tried.gap[lane];
        if (is_behind(s, &tried, lane) || (!s->open[which] && !open_group(s, which, &tried, lane))) continue;
        copy_lane(s->open[which], s->open_count[which]++, &tried, lane);
        if (s->open_count[which] == LMB_GROUP) close_group(s, which);
    }
}

static void keep_crossings(const stream *s, uint32_t lanes) {
    uint32_t corners[5][LMB_GROUP];
    list_corners(s, corners);
    for (lanes &= s->a->kernels->pierce(s->a->from, s->b->from, corners); lanes; lanes &= lanes - 1)
        lmb_knots_add(s->a, s->waiting[0][lmb_lowest_bit(lanes)], s->b, s->waiting[1][lmb_lowest_bit(lanes)]);
}

static void flush(stream *s) {
    uint32_t lanes = (1u << s->waiting_count) - 1;
    if (s->kind_of_a == LMB_EDGE && s->kind_of_b == LMB_FACE)
        keep_crossings(s, lanes);
    else
        keep_near_pairs(s, lanes);
    s->waiting_count = 0;
}

/* Within one body: drops those that share a corner, and the second of two edges that were listed both ways round. */
static uint32_t drop_neighbours(const stream *s, uint32_t (*pairs)[2], uint32_t count) {
    uint32_t *const *a = s->a->features[s->kind_of_a].corners, *const *b = s->a->features[s->kind_of_b].corners;
    const uint32_t *ps = a[0], *qs = a[s->kind_of_a], *xs = b[0], *ys = b[1], *zs = b[s->kind_of_b];
    bool mirrored = s->kind_of_a == s->kind_of_b;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t of_a = pairs[i][0], of_b = pairs[i][1];
        uint32_t p = ps[of_a], q = qs[of_a], x = xs[of_b], y = ys[of_b], z = zs[of_b];
        pairs[kept][0] = of_a;
        pairs[kept][1] = of_b;
        kept += (p != x) & (p != y) & (p != z) & (q != x) & (q != y) & (q != z) & !(mirrored & (of_a > of_b));
    }
    return kept;
}

static lmb_feature_range range_of(const lmb_thin *thin, uint32_t node, int kind) {
    return (lmb_feature_range){&thin->features[kind], thin->patches[node].first[kind], thin->patches[node].count[kind],
                               &thin->boxes[node]};
}

static void match_patches(stream *s, uint32_t of_a, uint32_t of_b) {
    uint32_t pairs[LMB_PATCH_FEATURES * LMB_PATCH_FEATURES][2];
    uint32_t count =
        s->a->kernels->match(range_of(s->a, of_a, s->kind_of_a), range_of(s->b, of_b, s->kind_of_b), pairs);
    if (s->a == s->b) count = drop_neighbours(s, pairs, count);
    for (uint32_t i = 0; i < count; i++) {
        s->waiting[0][s->waiting_count] = pairs[i][0];
        s->waiting[1][s->waiting_count++] = pairs[i][1];
        if (s->waiting_count == LMB_GROUP) flush(s);
    }
}

static bool lie_flat(const lmb_thin *thin, uint32_t first, uint32_t second) {
    const lmb_patch *a = &thin->patches[first], *b = &thin->patches[second];
    bool joined = first == second;
    for (uint32_t i = 0; i < a->neighbour_count; i++) joined |= a->neighbours[i] == second;
    return joined && a->spread + b->spread + lmb_v3_length(lmb_v3_sub(a->axis, b->axis)) < FLAT_SPREAD;
}

/* It stops once the groups are full, or a sheet crushed to a speck would try every pair. */
static void match_trees(lmb_thin *a, lmb_thin *b, stream *streams, int stream_count) {
    for (uint32_t m = 0; m < a->node_count; m++) {
        for (uint32_t n = 0; a->nodes[m].count && n < b->node_count;) {
            const lmb_box_node *node = &b->nodes[n];
            if ((a == b && node->after <= m) || !lmb_boxes_overlap(&a->boxes[m], &b->boxes[n])) {
                n = node->after;
                continue;
            }
            bool skipped = !node->count || (a == b && lie_flat(a, m, n));
            for (stream *s = streams; s < streams + stream_count && !skipped; s++) {
                if (s->a == a) match_patches(s, m, n);
                if (s->a == b && (a != b || (m != n && s->kind_of_a != s->kind_of_b))) match_patches(s, n, m);
                if (s->overflowed) return;
            }
            n++;
        }
    }
}

static bool search_bodies(lmb_thin *a, lmb_thin *b, bool for_crossings) {
    stream streams[5], *s = streams;
    bool own = a == b, both = own || (a->is_sheet && b->is_sheet), fitted = true;
    float gap = both ? (a->gap + b->gap) / 2 : a->is_sheet ? a->gap : b->gap;
    if (own || b->is_sheet) *s++ = (stream){a, b, LMB_POINT, LMB_FACE, gap, .lean = -1};
    if (!own && a->is_sheet) *s++ = (stream){b, a, LMB_POINT, LMB_FACE, gap, .lean = 1};
    if (both) *s++ = (stream){a, b, LMB_EDGE, LMB_EDGE, .gap = gap};
    lmb_thin *solid = a->is_sheet ? b : a;
    if (solid->embedding) *s++ = (stream){solid, solid == a ? b : a, LMB_EDGE, LMB_EDGE, .gap = gap};
    if (both && for_crossings) *s++ = (stream){a, b, LMB_EDGE, LMB_FACE, .gap = 0};
    if (both && for_crossings && !own) *s++ = (stream){b, a, LMB_EDGE, LMB_FACE, .gap = 0};
    match_trees(a, b, streams, (int)(s - streams));
    for (stream *each = streams; each < s; each++) {
        if (each->waiting_count) flush(each);
        close_group(each, 0);
        close_group(each, 1);
        fitted &= !each->overflowed;
    }
    return fitted;
}

bool lmb_thin_search(lmb_thin_island island, bool for_crossings) {
    for (uint32_t i = 0; i < island.count; i++) {
        lmb_thin *thin = island.bodies[i]->thin;
        thin->group_count = 0;
        if (thin->engaged) fit_tree(thin);
    }
    bool fitted = true;
    for (uint32_t i = 0; i < island.count; i++) {
        lmb_thin *a = island.bodies[i]->thin;
        for (uint32_t j = i; j < island.count && a->engaged; j++) {
            lmb_thin *b = island.bodies[j]->thin;
            if (b->engaged && lmb_thin_meet(a, b) && lmb_boxes_overlap(a->boxes, b->boxes))
                fitted &= search_bodies(a, b, for_crossings);
        }
    }
    if (for_crossings) lmb_knots_aim(island);
    for (uint32_t i = 0; i < island.count; i++) {
        lmb_thin *thin = island.bodies[i]->thin;
        for (uint32_t g = 0; g < thin->group_count; g++) {
            lmb_pair_group *group = &thin->groups[g];
            lmb_knots_release(group);
            if (!group->a->easing_steps && !group->b->easing_steps)
                memcpy(group->found_at, group->gap, sizeof group->gap);
        }
    }
    return fitted;
}
