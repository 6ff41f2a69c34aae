/* The metaballs' field. Each lane is a point that adds its balls in order, so the width does not change the bits. */
#include "base/wide.h"
#include "surface/mesher.h"

#include <string.h>

enum { LAYER_WIDES = LMB_LAYER_POINTS / LMB_LANES };

/* Vertices keep this far from the grid's points, so that they are distinct even where the field there is exactly 1. */
#define END_GAP 0.002f

#define ROW(n) n, n, n, n, n, n, n, n
#define COLUMNS 0, 1, 2, 3, 4, 5, 6, 7
static const float LAYER_X[LMB_LAYER_POINTS] = {COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS, COLUMNS};
static const float LAYER_Y[LMB_LAYER_POINTS] = {ROW(0), ROW(1), ROW(2), ROW(3), ROW(4), ROW(5), ROW(6), ROW(7)};

LMB_INLINE lmb_vec3 center_in(const lmb_patch *patch, const lmb_grid_ball *ball) {
    return lmb_v3(lmb_ball_offset(ball, patch->at, 0), lmb_ball_offset(ball, patch->at, 1),
                  lmb_ball_offset(ball, patch->at, 2));
}

LMB_INLINE void add_ball(const lmb_grid_ball *ball, lmb_patch *patch) {
    lmb_vec3 center = center_in(patch, ball);
    lmb_wide across[LAYER_WIDES], scale = lmb_w_set(ball->scale);
    LMB_UNROLL
    for (size_t i = 0; i < LAYER_WIDES; i++) {
        lmb_wide x = lmb_w_sub(lmb_w_load(LAYER_X + i * LMB_LANES), lmb_w_set(center.x));
        lmb_wide y = lmb_w_sub(lmb_w_load(LAYER_Y + i * LMB_LANES), lmb_w_set(center.y));
        across[i] = lmb_w_add_product(lmb_w_mul(x, x), y, y);
    }
    float x = center.x - lmb_clamp(center.x, 0, LMB_BRICK_SIDE - 1);
    float y = center.y - lmb_clamp(center.y, 0, LMB_BRICK_SIDE - 1), least_across = x * x + y * y;
    for (size_t layer = 0; layer < LMB_BRICK_SIDE; layer++) {
        float z = (float)layer - center.z, room = ball->reach_squared - z * z;
        if (room <= least_across) continue;
        LMB_UNROLL
        for (size_t i = 0; i < LAYER_WIDES; i++) {
            float *field = patch->field + layer * LMB_LAYER_POINTS + i * LMB_LANES;
            lmb_wide left = lmb_w_mul(lmb_w_max(lmb_w_sub(lmb_w_set(room), across[i]), lmb_w_zero()), scale);
            lmb_w_store(field, lmb_w_add_product(lmb_w_load(field), lmb_w_mul(left, left), left));
        }
    }
}

static void fill(const lmb_grid_ball *balls, lmb_patch *patch) {
    memset(patch->field, 0, sizeof patch->field);
    for (uint32_t b = 0; b < patch->ball_count; b++) add_ball(&balls[patch->balls[b]], patch);
    for (size_t layer = 0; layer < LMB_BRICK_SIDE; layer++) {
        uint64_t inside = 0;
        for (size_t i = 0; i < LMB_LAYER_POINTS; i += LMB_LANES) {
            lmb_wide field = lmb_w_load(patch->field + layer * LMB_LAYER_POINTS + i);
            inside |= (uint64_t)lmb_mask_bits(lmb_w_less(lmb_w_set(1), field)) << i;
        }
        patch->inside[layer] = inside;
    }
}

typedef struct sums {
    lmb_wide field, alpha;
    lmb_wide3 downhill, color;
} sums;

LMB_INLINE sums sample(const lmb_grid_ball *balls, const lmb_patch *patch, lmb_wide3 point) {
    lmb_wide zero = lmb_w_zero();
    sums sum = {zero, zero, {zero, zero, zero}, {zero, zero, zero}};
    for (uint32_t b = 0; b < patch->ball_count; b++) {
        const lmb_grid_ball *ball = &balls[patch->balls[b]];
        lmb_wide3 away = lmb_w3_sub(point, lmb_w3_set(center_in(patch, ball)));
        lmb_wide left = lmb_w_sub(lmb_w_set(ball->reach_squared), lmb_w3_dot(away, away));
        if (!lmb_mask_bits(lmb_w_less(zero, left))) continue;
        left = lmb_w_mul(lmb_w_max(left, zero), lmb_w_set(ball->scale));
        lmb_wide squared = lmb_w_mul(left, left), own = lmb_w_mul(squared, left);
        sum.field = lmb_w_add(sum.field, own);
        sum.downhill = lmb_w3_add_scaled(sum.downhill, away, lmb_w_mul(squared, lmb_w_set(ball->scale)));
        sum.color = lmb_w3_add_scaled(sum.color, lmb_w3_set(lmb_v3(ball->color.x, ball->color.y, ball->color.z)), own);
        sum.alpha = lmb_w_add_product(sum.alpha, lmb_w_set(ball->color.w), own);
    }
    return sum;
}

/* Near the surface, the field's root is much closer to a straight line than the field is. */
LMB_INLINE lmb_wide height_of(lmb_wide field) { return lmb_w_sub(lmb_w_sqrt(field), lmb_w_set(1)); }

/* Of the way between heights of opposite signs. */
LMB_INLINE lmb_wide share_to_zero(lmb_wide from, lmb_wide to) {
    return lmb_w_div_or_zero(lmb_w_abs(from), lmb_w_abs(lmb_w_sub(from, to)));
}

static void find_vertices(const lmb_grid_ball *balls, const lmb_patch *patch, lmb_edge_batch *edges) {
    lmb_wide zero = lmb_w_zero(), one = lmb_w_set(1);
    for (size_t lane = 0; lane < edges->count; lane += LMB_LANES) {
        lmb_wide3 start = lmb_w3_load_rows(edges->points, lane), way = lmb_w3_load_rows(edges->ways, lane);
        lmb_wide first = height_of(lmb_w_load(edges->fields[0] + lane));
        lmb_wide last = height_of(lmb_w_load(edges->fields[1] + lane)), along = share_to_zero(first, last);
        sums sum = sample(balls, patch, lmb_w3_add_scaled(start, way, along));

        /* The normal needs the field at that guess anyway, which gives a far better one. */
        lmb_wide height = height_of(sum.field);
        lmb_mask onwards = lmb_w_less(zero, lmb_w_mul(height, first));
        along = lmb_w_add_product(along, lmb_w_sub(lmb_w_select(onwards, one, zero), along),
                                  share_to_zero(height, lmb_w_select(onwards, last, first)));
        along = lmb_w_min(lmb_w_max(along, lmb_w_set(END_GAP)), lmb_w_set(1 - END_GAP));
        lmb_w3_store_rows(edges->points, lane, lmb_w3_add_scaled(start, way, along));

        /* Where the field is level, the edge itself says which way is out. */
        lmb_wide3 out = lmb_w3_scale(way, lmb_w_select(lmb_w_less(last, first), one, lmb_w_set(-1)));
        lmb_mask sloping = lmb_w_less(zero, lmb_w3_dot(sum.downhill, sum.downhill));
        lmb_w3_store_rows(edges->normals, lane, lmb_w3_select(sloping, lmb_w3_unit(sum.downhill), out));
        lmb_wide channels[4] = {sum.color.x, sum.color.y, sum.color.z, sum.alpha};
        for (int c = 0; c < 4; c++) lmb_w_store(edges->colors[c] + lane, lmb_w_div_or_zero(channels[c], sum.field));
    }
}

const lmb_field_kernels LMB_PER_SIMD(lmb_field_kernels) = {fill, find_vertices};
