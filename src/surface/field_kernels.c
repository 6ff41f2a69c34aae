/* The metaballs' field. Each lane is a point that adds its balls in order, so the width does not change the bits. */
#include "base/wide.h"
#include "surface/mesher.h"

#include <string.h>

enum { LAYER_WIDES = LMB_LAYER_POINTS / LMB_LANES };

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

static void sample(const lmb_grid_ball *balls, const lmb_patch *patch, lmb_field_samples *samples) {
    for (size_t lane = 0; lane < samples->count; lane += LMB_LANES) {
        lmb_wide zero = lmb_w_zero(), field = zero, alpha = zero;
        lmb_wide3 point = lmb_w3_load_rows(samples->points, lane), downhill = {zero, zero, zero}, color = downhill;
        for (uint32_t b = 0; b < patch->ball_count; b++) {
            const lmb_grid_ball *ball = &balls[patch->balls[b]];
            lmb_wide3 away = lmb_w3_sub(point, lmb_w3_set(center_in(patch, ball)));
            lmb_wide left = lmb_w_sub(lmb_w_set(ball->reach_squared), lmb_w3_dot(away, away));
            if (!lmb_mask_bits(lmb_w_less(zero, left))) continue;
            left = lmb_w_mul(lmb_w_max(left, zero), lmb_w_set(ball->scale));
            lmb_wide squared = lmb_w_mul(left, left), own = lmb_w_mul(squared, left);
            field = lmb_w_add(field, own);
            downhill = lmb_w3_add_scaled(downhill, away, lmb_w_mul(squared, lmb_w_set(ball->scale)));
            color = lmb_w3_add_scaled(color, lmb_w3_set(lmb_v3(ball->color.x, ball->color.y, ball->color.z)), own);
            alpha = lmb_w_add_product(alpha, lmb_w_set(ball->color.w), own);
        }
        lmb_w_store(samples->field + lane, field);
        lmb_w3_store_rows(samples->normals, lane, lmb_w3_unit(downhill));
        lmb_wide sums[4] = {color.x, color.y, color.z, alpha};
        for (int c = 0; c < 4; c++) lmb_w_store(samples->colors[c] + lane, lmb_w_div_or_zero(sums[c], field));
    }
}

const lmb_field_kernels LMB_PER_SIMD(lmb_field_kernels) = {fill, sample};
