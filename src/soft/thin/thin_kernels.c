#include "soft/thin/kernels.h"
#include "soft/thin/nearest.h"

/* As shares of the gap. */
#define COINCIDENT 0.002f
#define PINCHED 0.1f /* So close that it counts as crossed. */
#define TOUCHING_AT_REST 0.02f
/* Of their distance at rest. */
#define WIDEST_OWN_GAP 0.5f

static float largest_lane(lmb_wide values) {
    float lanes[LMB_LANES], largest = 0;
    lmb_w_store(lanes, values);
    for (int i = 0; i < LMB_LANES; i++) largest = lmb_max(lanes[i], largest);
    return largest;
}

/* The padding would count as points that stand still. */
LMB_INLINE lmb_wide farthest(lmb_wide so_far, lmb_wide3 move, size_t first, uint32_t count) {
    static const float lanes[LMB_GROUP] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    lmb_mask real = lmb_w_less(lmb_w_load(lanes), lmb_w_set((float)(count - first)));
    return lmb_w_max(lmb_w_select(real, lmb_w3_dot(move, move), so_far), so_far);
}

static void locate(lmb_thin *thin, lmb_vec3 drift) {
    const lmb_vec4 *positions = thin->body->positions, *shifts = thin->body->shifts;
    lmb_wide most = lmb_w_zero();
    lmb_wide3 offset = lmb_w3_set(thin->offset), common = lmb_w3_set(drift);
    for (size_t i = 0; i < thin->point_count; i += LMB_LANES) {
        lmb_wide3 at = lmb_w3_add(lmb_w3_add(lmb_w4_load(positions + i).xyz, offset), lmb_w4_load(shifts + i).xyz);
        most = farthest(most, lmb_w3_sub(lmb_w3_sub(at, lmb_w4_load(thin->at + i).xyz), common), i, thin->point_count);
        lmb_w4_store(thin->at + i, (lmb_wide4){at, lmb_w_zero()});
    }
    thin->travel = sqrtf(largest_lane(most));
}

static float stray(const lmb_thin *thin, float progress, lmb_vec3 drift) {
    lmb_wide most = lmb_w_zero();
    for (size_t i = 0; i < thin->point_count; i += LMB_LANES) {
        lmb_wide3 from = lmb_w4_load(thin->from + i).xyz, path = lmb_w3_sub(lmb_w4_load(thin->to + i).xyz, from);
        lmb_wide3 moved = lmb_w3_sub(lmb_w3_sub(lmb_w4_load(thin->at + i).xyz, from), lmb_w3_set(drift));
        most = farthest(most, lmb_w3_sub_scaled(moved, path, lmb_w_set(progress)), i, thin->point_count);
    }
    return largest_lane(most);
}

LMB_INLINE lmb_wide3 face_vector(const lmb_wide3 *corners) {
    return lmb_w3_cross(lmb_w3_sub(corners[1], corners[0]), lmb_w3_sub(corners[2], corners[0]));
}

LMB_INLINE void fit_kind(lmb_thin *thin, int kind, lmb_wide growth) {
    const lmb_features *features = &thin->features[kind];
    for (size_t i = 0; i < features->count; i += LMB_LANES) {
        lmb_wide low[3], high[3];
        for (int a = 0; a < 3; a++) low[a] = lmb_w_set(INFINITY), high[a] = lmb_w_set(-INFINITY);
        LMB_UNROLL
        for (int end = 0; end < 2; end++) {
            lmb_wide3 corners[3];
            LMB_UNROLL
            for (int c = 0; c <= kind; c++) {
                corners[c] = lmb_w4_gather(end ? thin->to : thin->from, features->corners[c] + i).xyz;
                lmb_wide axes[3] = {corners[c].x, corners[c].y, corners[c].z};
                LMB_UNROLL
                for (int a = 0; a < 3; a++) low[a] = lmb_w_min(low[a], axes[a]), high[a] = lmb_w_max(high[a], axes[a]);
            }
            if (kind == LMB_FACE)
                lmb_w4_store(thin->normals[end] + i, (lmb_wide4){lmb_w3_unit(face_vector(corners)), growth});
        }
        for (int a = 0; a < 3; a++) {
            lmb_w_store(features->low[a] + i, lmb_w_sub(low[a], growth));
            lmb_w_store(features->high[a] + i, lmb_w_add(high[a], growth));
        }
    }
}

static void fit(lmb_thin *thin, float growth) {
    fit_kind(thin, LMB_POINT, lmb_w_set(growth));
    fit_kind(thin, LMB_EDGE, lmb_w_set(growth));
    fit_kind(thin, LMB_FACE, lmb_w_set(growth));
}

/* Of the features from `first`, of which `left` belong to the range. */
LMB_INLINE uint32_t overlapping(const lmb_features *features, size_t first, uint32_t left, const lmb_wide low[3],
                                const lmb_wide high[3]) {
    lmb_mask axes[3];
    LMB_UNROLL
    for (int a = 0; a < 3; a++)
        axes[a] = lmb_mask_and(lmb_w_less(lmb_w_load(features->low[a] + first), high[a]),
                               lmb_w_less(low[a], lmb_w_load(features->high[a] + first)));
    uint32_t bits = lmb_mask_bits(lmb_mask_and(lmb_mask_and(axes[0], axes[1]), axes[2]));
    return left < LMB_LANES ? bits & ((1u << left) - 1) : bits;
}

static uint32_t match(lmb_feature_range a, lmb_feature_range b, uint32_t (*pairs)[2]) {
    lmb_wide patch_low[3] = {lmb_w_set(b.box->min.x), lmb_w_set(b.box->min.y), lmb_w_set(b.box->min.z)};
    lmb_wide patch_high[3] = {lmb_w_set(b.box->max.x), lmb_w_set(b.box->max.y), lmb_w_set(b.box->max.z)};
    uint32_t count = 0;
    for (uint32_t i = 0; i < a.count; i += LMB_LANES) {
        uint32_t near = overlapping(a.features, a.first + i, a.count - i, patch_low, patch_high);
        for (; near; near &= near - 1) {
            uint32_t own = a.first + i + lmb_lowest_bit(near);
            lmb_wide low[3], high[3];
            LMB_UNROLL
            for (int c = 0; c < 3; c++)
                low[c] = lmb_w_set(a.features->low[c][own]), high[c] = lmb_w_set(a.features->high[c][own]);
            uint64_t hits = 0;
            for (uint32_t j = 0; j < b.count; j += LMB_LANES)
                hits |= (uint64_t)overlapping(b.features, b.first + j, b.count - j, low, high) << j;
            for (uint32_t first = b.first; hits; hits >>= 32, first += 32)
                for (uint32_t bits = (uint32_t)hits; bits; bits &= bits - 1)
                    pairs[count][0] = own, pairs[count++][1] = first + lmb_lowest_bit(bits);
        }
    }
    return count;
}

LMB_INLINE void gather_pairs(const lmb_pair_group *group, const lmb_vec4 *a, const lmb_vec4 *b, size_t lane,
                             lmb_wide3 corners[4]) {
    LMB_UNROLL
    for (int c = 0; c < 4; c++) corners[c] = lmb_w4_gather(c <= group->of_edges ? a : b, group->corners[c] + lane).xyz;
}

LMB_INLINE lmb_nearest find_nearest(const lmb_pair_group *group, const lmb_vec4 *a, const lmb_vec4 *b, size_t lane) {
    lmb_wide3 corners[4];
    gather_pairs(group, a, b, lane, corners);
    return group->of_edges ? lmb_nearest_on_edges(corners) : lmb_nearest_on_face(corners);
}

/* How far apart the features are along `normal` when their paths end. They are nowhere closer on the way, if they were
 * not at the start. */
LMB_INLINE lmb_wide apart_at_end(const lmb_pair_group *group, size_t lane, lmb_wide3 normal) {
    lmb_wide3 corners[4];
    gather_pairs(group, group->a->to, group->b->to, lane, corners);
    lmb_wide heights[4];
    LMB_UNROLL
    for (int c = 1; c < 4; c++) heights[c] = lmb_w3_dot(lmb_w3_sub(corners[c], corners[0]), normal);
    lmb_wide top = lmb_w_max(heights[2], heights[3]);
    return group->of_edges ? lmb_w_sub(lmb_w_min(heights[1], lmb_w_zero()), top)
                           : lmb_w_negate(lmb_w_max(heights[1], top));
}

static uint32_t sift(lmb_pair_group *group, float slack, float lean) {
    uint32_t kept = 0;
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
        lmb_nearest nearest = find_nearest(group, group->a->from, group->b->from, lane);
        lmb_wide distance = lmb_w3_length(nearest.apart), gap = lmb_w_load(group->gap + lane);
        lmb_mask is_apart = lmb_w_less(lmb_w_mul(gap, lmb_w_set(COINCIDENT)), distance);
        lmb_wide3 normal =
            lmb_w3_unit(lmb_w3_select(is_apart, nearest.apart, lmb_w3_scale(nearest.normal, lmb_w_set(lean))));
        lmb_mask near =
            lmb_w_less(lmb_w_min(distance, apart_at_end(group, lane, normal)), lmb_w_add(gap, lmb_w_set(slack)));
        kept |= lmb_mask_bits(group->of_edges ? lmb_mask_and(near, is_apart) : near) << lane;
        lmb_w3_store_rows(group->normal, lane, normal);
        lmb_w_store(group->found_at + lane, distance);
    }
    return kept;
}

static void narrow(lmb_pair_group *group) {
    uint32_t kept = 0;
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
        lmb_wide distance = lmb_w3_length(find_nearest(group, group->a->rest, group->a->rest, lane).apart);
        lmb_wide gap = lmb_w_load(group->gap + lane);
        kept |= lmb_mask_bits(lmb_w_less(lmb_w_mul(gap, lmb_w_set(TOUCHING_AT_REST)), distance)) << lane;
        lmb_w_store(group->gap + lane, lmb_w_min(gap, lmb_w_mul(distance, lmb_w_set(WIDEST_OWN_GAP))));
    }
    group->live &= kept;
}

static uint32_t pierce(const lmb_vec4 *a, const lmb_vec4 *b, uint32_t corners[5][LMB_GROUP]) {
    uint32_t pierced = 0;
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
        lmb_wide3 start = lmb_w4_gather(a, corners[0] + lane).xyz, face[3];
        lmb_wide3 edge = lmb_w3_sub(lmb_w4_gather(a, corners[1] + lane).xyz, start);
        LMB_UNROLL
        for (int c = 0; c < 3; c++) face[c] = lmb_w3_sub(lmb_w4_gather(b, corners[2 + c] + lane).xyz, start);
        lmb_wide3 normal = face_vector(face);
        lmb_wide reach = lmb_w3_dot(normal, edge), height = lmb_w3_dot(normal, face[0]), zero = lmb_w_zero();
        lmb_wide sign = lmb_w_select(lmb_w_less(reach, zero), lmb_w_set(-1), lmb_w_set(1));
        lmb_wide least = lmb_w_min(lmb_w_mul(height, sign), lmb_w_mul(lmb_w_sub(reach, height), sign));
        LMB_UNROLL
        for (int c = 0; c < 3; c++)
            least = lmb_w_min(least, lmb_w_mul(lmb_w3_dot(lmb_w3_cross(face[c], face[(c + 1) % 3]), edge), sign));
        /* An edge that lies in the face's plane is through it only by rounding. */
        lmb_mask steep =
            lmb_w_less(lmb_w_mul(lmb_w_mul(lmb_w3_dot(normal, normal), lmb_w3_dot(edge, edge)), lmb_w_set(1e-8f)),
                       lmb_w_mul(reach, reach));
        pierced |= lmb_mask_bits(lmb_mask_and(steep, lmb_w_less(zero, least))) << lane;
    }
    return pierced;
}

/* It is zero when the four are in a plane, as they are when the features meet. */
LMB_INLINE lmb_wide volume_of(const lmb_wide3 corners[4]) {
    return lmb_w3_dot(face_vector(corners), lmb_w3_sub(corners[3], corners[0]));
}

LMB_INLINE lmb_wide3 apart_at(const lmb_wide3 corners[4], bool of_edges, const lmb_wide along[2]) {
    lmb_wide3 base = corners[of_edges ? 2 : 1];
    lmb_wide3 first = of_edges ? lmb_w3_sub(corners[1], corners[0]) : lmb_w3_sub(base, corners[2]);
    return lmb_w3_sub_scaled(lmb_w3_add_scaled(lmb_w3_sub(corners[0], base), first, along[0]),
                             lmb_w3_sub(corners[3], base), along[1]);
}

LMB_INLINE lmb_wide3 turned_towards(lmb_wide3 normal, lmb_wide3 way) {
    return lmb_w3_scale(normal,
                        lmb_w_select(lmb_w_less(lmb_w3_dot(normal, way), lmb_w_zero()), lmb_w_set(-1), lmb_w_set(1)));
}

/* Finds when the corners were in a plane, by false position, and whether the features met then. Those that did get
 * their normal and weights from that moment. */
static uint32_t find_passes(lmb_pair_group *group, size_t lane, const lmb_wide3 before[4], const lmb_wide3 now[4],
                            lmb_mask lanes) {
    lmb_wide zero = lmb_w_zero(), early = zero, late = lmb_w_set(1), first = volume_of(before), last = volume_of(now);
    lmb_wide side = lmb_w_select(lmb_w_less(first, zero), lmb_w_set(-1), lmb_w_set(1));
    first = lmb_w_mul(first, side), last = lmb_w_mul(last, side);
    lmb_mask flipped = lmb_mask_and(lanes, lmb_w_less(last, zero));
    if (!lmb_mask_bits(flipped)) return 0;
    lmb_wide3 then[4];
    for (int round = 0; round < 3; round++) {
        lmb_wide time = lmb_w_add_product(early, lmb_w_sub(late, early), lmb_w_fraction(first, lmb_w_sub(first, last)));
        for (int c = 0; c < 4; c++) then[c] = lmb_w3_add_scaled(before[c], lmb_w3_sub(now[c], before[c]), time);
        lmb_wide volume = lmb_w_mul(volume_of(then), side);
        lmb_mask past = lmb_w_less(volume, zero);
        early = lmb_w_select(past, early, time), first = lmb_w_select(past, first, volume);
        late = lmb_w_select(past, time, late), last = lmb_w_select(past, volume, last);
    }
    lmb_nearest met = group->of_edges ? lmb_nearest_on_edges(then) : lmb_nearest_on_face(then);
    lmb_wide3 was_apart = apart_at(before, group->of_edges, met.along);
    lmb_wide3 normal = lmb_w3_unit(turned_towards(met.normal, was_apart));
    lmb_mask was_clear =
        lmb_w_less(lmb_w_mul(lmb_w_load(group->gap + lane), lmb_w_set(COINCIDENT)), lmb_w3_dot(was_apart, normal));
    lmb_mask is_behind = lmb_w_less(lmb_w3_dot(apart_at(now, group->of_edges, met.along), normal), zero);
    lmb_mask passed = lmb_mask_and(lmb_mask_and(flipped, met.inside), lmb_mask_and(was_clear, is_behind));
    lmb_w3_store_rows(group->normal, lane, lmb_w3_select(passed, normal, lmb_w3_load_rows(group->normal, lane)));
    for (int i = 0; i < 2; i++)
        lmb_w_store(group->along[i] + lane, lmb_w_select(passed, met.along[i], lmb_w_load(group->along[i] + lane)));
    return lmb_mask_bits(passed);
}

static void measure_group(lmb_pair_group *group, float progress) {
    uint32_t touching = 0, crossed = 0;
    lmb_wide least = lmb_w_set(INFINITY);
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
        lmb_wide3 now[4], before[4];
        gather_pairs(group, group->a->at, group->b->at, lane, now);
        lmb_nearest nearest = group->of_edges ? lmb_nearest_on_edges(now) : lmb_nearest_on_face(now);
        lmb_wide distance = lmb_w3_length(nearest.apart), gap = lmb_w_load(group->gap + lane);
        lmb_wide wanted = lmb_w_min(
            gap, lmb_w_add_product(lmb_w_load(group->found_at + lane), gap, lmb_w_set(LMB_THIN_EASING * progress)));
        lmb_mask close = lmb_w_less(distance, wanted);
        /* An edge's end is a point, and has pairs of its own. */
        touching |= lmb_mask_bits(group->of_edges ? lmb_mask_and(close, nearest.inside) : close) << lane;
        lmb_mask pinched = lmb_w_less(distance, lmb_w_mul(wanted, lmb_w_set(PINCHED)));
        crossed |= lmb_mask_bits(lmb_mask_and(pinched, nearest.inside)) << lane;
        least = lmb_w_min(lmb_w_sub(distance, gap), least);
        /* Features that coincide keep the side that they had. */
        lmb_wide3 way = lmb_w3_select(lmb_w_less(lmb_w_mul(gap, lmb_w_set(COINCIDENT)), distance), nearest.apart,
                                      lmb_w3_load_rows(group->normal, lane));
        lmb_w3_store_rows(group->normal, lane,
                          lmb_w3_unit(lmb_w3_select(nearest.inside, turned_towards(nearest.normal, way), way)));
        lmb_w_store(group->along[0] + lane, nearest.along[0]);
        lmb_w_store(group->along[1] + lane, nearest.along[1]);
        gather_pairs(group, group->a->safe, group->b->safe, lane, before);
        lmb_wide swept = lmb_w_zero();
        LMB_UNROLL
        for (int c = 1; c < 4; c++) {
            lmb_wide3 move = lmb_w3_sub(lmb_w3_sub(now[c], before[c]), lmb_w3_sub(now[0], before[0]));
            swept = lmb_w_max(swept, lmb_w3_dot(move, move));
        }
        lmb_mask within_reach = lmb_w_less(lmb_w_mul(distance, distance), lmb_w_mul(swept, lmb_w_set(4)));
        if (lmb_mask_bits(within_reach)) crossed |= find_passes(group, lane, before, now, within_reach) << lane;
    }
    group->touching = touching & group->live;
    group->crossed = crossed & group->live;
    float lanes[LMB_LANES];
    lmb_w_store(lanes, least);
    group->clearance = group->crossed ? 0 : INFINITY;
    for (int i = 0; i < LMB_LANES; i++) group->clearance = lmb_min(lanes[i], group->clearance);
}

static void measure(void *data, uint32_t first, uint32_t end) {
    const lmb_measure_job *job = data;
    for (lmb_pair_group *group = job->groups + first; group < job->groups + end; group++) {
        group->clearance -= group->a->travel + group->b->travel;
        if (!(group->clearance > 0)) measure_group(group, job->progress);
    }
}

const lmb_thin_kernels LMB_PER_SIMD(lmb_thin_kernels) = {locate, stray, fit, match, sift, narrow, pierce, measure};
