/* Finds the parts of the grid that the surface may pass through. */
#include "surface/mesher.h"

#include <string.h>

/* Far more than rounding can move the field by, so that a brick is never wrongly passed over. */
#define BOUND_SLACK 1e-3f

typedef struct touch {
    uint32_t brick, ball;
} touch;

typedef struct brick_range {
    int32_t low[3], high[3];
} brick_range;

/* A brick's bounds cover the points from -1 to 8. So both ends of a cut edge, whoever owns them, are in patches. */
static brick_range range_of(const lmb_grid_ball *ball) {
    brick_range range;
    float reach = sqrtf(ball->reach_squared);
    for (int a = 0; a < 3; a++) {
        range.low[a] = (int32_t)ceilf((ball->center[a] - reach) / LMB_BRICK_SIDE) - 1;
        range.high[a] = (int32_t)floorf((ball->center[a] + reach + 1) / LMB_BRICK_SIDE);
    }
    return range;
}

static double bricks_in(const brick_range *range) {
    double count = 1;
    for (int a = 0; a < 3; a++) count *= range->high[a] - range->low[a] + 1;
    return count;
}

static bool reserve_bricks(lmb_mesher *mesher, lmb_error *error) {
    const lmb_grid_ball *balls = mesher->balls.items;
    brick_range all = range_of(balls);
    double touches = 0;
    for (uint32_t b = 0; b < mesher->ball_count; b++) {
        brick_range own = range_of(&balls[b]);
        touches += bricks_in(&own);
        for (int a = 0; a < 3; a++) {
            if (own.low[a] < all.low[a]) all.low[a] = own.low[a];
            if (own.high[a] > all.high[a]) all.high[a] = own.high[a];
        }
    }
    double bricks = bricks_in(&all) < touches ? bricks_in(&all) : touches;
    /* Any of them might need a patch. Assuming so refuses a vast grid at once, and not after visiting it. */
    if (!lmb_grid_check_size(mesher, bricks, sizeof(lmb_patch), error)) return false;
    uint64_t slots = 1;
    while ((double)slots < 2 * bricks) slots *= 2;
    if (!lmb_scratch_reserve(mesher, &mesher->bricks, bricks, sizeof(lmb_brick), error) ||
        !lmb_scratch_reserve(mesher, &mesher->touches, touches, sizeof(touch), error) ||
        !lmb_scratch_reserve(mesher, &mesher->lists, touches, sizeof(uint32_t), error) ||
        !lmb_scratch_reserve(mesher, &mesher->table, (double)slots, sizeof(uint32_t), error))
        return false;
    mesher->table_mask = (uint32_t)slots - 1;
    memset(mesher->table.items, 0xFF, (size_t)slots * sizeof(uint32_t));
    return true;
}

/* The table's entry for that brick, which holds `LMB_NONE` if there is none yet. */
static uint32_t *slot_of(const lmb_mesher *mesher, const int32_t at[3]) {
    const lmb_brick *bricks = mesher->bricks.items;
    uint32_t hash = (uint32_t)at[0] * 0x9E3779B1u + (uint32_t)at[1] * 0x7FEB352Du + (uint32_t)at[2] * 0x846CA68Bu;
    for (hash ^= hash >> 15;; hash++) {
        uint32_t *slot = (uint32_t *)mesher->table.items + (hash & mesher->table_mask);
        if (*slot == LMB_NONE || !memcmp(bricks[*slot].at, at, sizeof bricks->at)) return slot;
    }
}

const lmb_brick *lmb_brick_at(const lmb_mesher *mesher, const int32_t at[3]) {
    uint32_t index = *slot_of(mesher, at);
    return index == LMB_NONE ? NULL : (const lmb_brick *)mesher->bricks.items + index;
}

/* In the kernel's order of operations. */
static float field_at(const lmb_grid_ball *ball, const float gap[3]) {
    float left = ball->reach_squared - gap[2] * gap[2] - (gap[0] * gap[0] + gap[1] * gap[1]);
    left = lmb_max(left, 0) * ball->scale;
    return left * left * left;
}

static void touch_brick(lmb_mesher *mesher, uint32_t index, const int32_t at[3]) {
    const lmb_grid_ball *ball = (const lmb_grid_ball *)mesher->balls.items + index;
    float nearest[3], furthest[3];
    for (int a = 0; a < 3; a++) {
        float offset = lmb_ball_offset(ball, at, a), below = -1 - offset, above = offset - LMB_BRICK_SIDE;
        nearest[a] = lmb_max(lmb_max(below, above), 0);
        furthest[a] = lmb_min(below, above);
    }
    float most = field_at(ball, nearest);
    if (most == 0) return;
    lmb_brick *bricks = mesher->bricks.items;
    uint32_t *slot = slot_of(mesher, at);
    if (*slot == LMB_NONE) bricks[ *slot = mesher->brick_count++] = (lmb_brick){.at = {at[0], at[1], at[2]}};
    bricks[*slot].most += most;
    bricks[*slot].least += field_at(ball, furthest);
    bricks[*slot].ball_count++;
    ((touch *)mesher->touches.items)[mesher->touch_count++] = (touch){*slot, index};
}

static void touch_bricks(lmb_mesher *mesher, uint32_t ball) {
    brick_range range = range_of((const lmb_grid_ball *)mesher->balls.items + ball);
    int32_t at[3];
    for (at[2] = range.low[2]; at[2] <= range.high[2]; at[2]++)
        for (at[1] = range.low[1]; at[1] <= range.high[1]; at[1]++)
            for (at[0] = range.low[0]; at[0] <= range.high[0]; at[0]++) touch_brick(mesher, ball, at);
}

static void list_balls(lmb_mesher *mesher) {
    const lmb_brick *bricks = mesher->bricks.items;
    lmb_patch *patches = mesher->patches.items;
    uint32_t *list = mesher->lists.items;
    for (const lmb_brick *brick = bricks; brick < bricks + mesher->brick_count; brick++) {
        if (brick->patch == LMB_NONE) continue;
        lmb_patch *patch = &patches[brick->patch];
        memcpy(patch->at, brick->at, sizeof patch->at);
        patch->balls = list;
        patch->ball_count = 0;
        list += brick->ball_count;
    }
    const touch *touches = mesher->touches.items;
    for (const touch *t = touches; t < touches + mesher->touch_count; t++) {
        uint32_t p = bricks[t->brick].patch;
        if (p != LMB_NONE) patches[p].balls[patches[p].ball_count++] = t->ball;
    }
}

bool lmb_find_patches(lmb_mesher *mesher, lmb_error *error) {
    mesher->brick_count = mesher->touch_count = mesher->patch_count = 0;
    if (!reserve_bricks(mesher, error)) return false;
    for (uint32_t b = 0; b < mesher->ball_count; b++) touch_bricks(mesher, b);
    lmb_brick *bricks = mesher->bricks.items;
    for (lmb_brick *brick = bricks; brick < bricks + mesher->brick_count; brick++)
        brick->patch =
            brick->most > 1 - BOUND_SLACK && brick->least < 1 + BOUND_SLACK ? mesher->patch_count++ : LMB_NONE;
    if (!lmb_scratch_reserve(mesher, &mesher->patches, mesher->patch_count, sizeof(lmb_patch), error)) return false;
    list_balls(mesher);
    return true;
}
