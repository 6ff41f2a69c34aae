/* One body's pressure (soft/pressure.h). */
#include "soft/kernels.h"
#include "soft/pressure.h"

static void gas_locate(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_QUADS)
        lmb_w_store(&body->scratch[i].x, lmb_w_add(lmb_w_load(&body->positions[i].x), lmb_w_load(&body->shifts[i].x)));
}

LMB_INLINE lmb_wide3 walk_round(const lmb_vec4 *places, uint32_t (*step)[LMB_GROUP], uint32_t (*end)[LMB_GROUP],
                                size_t lane) {
    lmb_wide3 corners[4];
    LMB_UNROLL
    for (int c = 0; c < 4; c++) corners[c] = lmb_w4_gather(places, step[c] + lane).xyz;
    lmb_walk walk = lmb_walk_from(corners);
    for (step += 4; step < end; step += 2)
        lmb_walk_on(&walk, lmb_w4_gather(places, step[0] + lane).xyz, lmb_w4_gather(places, step[1] + lane).xyz);
    return walk.area;
}

static void gas_measure(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    const lmb_gas_shape *gas = &body->shape->gas;
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_LANES) {
        size_t g = i / LMB_GROUP, lane = i % LMB_GROUP;
        lmb_wide4 center = lmb_w4_load(body->scratch + i);
        lmb_wide3 gradient =
            walk_round(body->scratch, gas->steps + gas->first_step[g], gas->steps + gas->first_step[g + 1], lane);
        lmb_w3_store_rows(body->gas[g].gradient, lane, gradient);
        lmb_w_store(body->gas[g].volume + lane, lmb_w3_dot(center.xyz, gradient));
        lmb_w_store(body->gas[g].mobility + lane, lmb_w_mul(center.w, lmb_w3_dot(gradient, gradient)));
    }
}

static void gas_balance(lmb_body *body) {
    float volumes[LMB_GROUP], mobilities[LMB_GROUP];
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
        lmb_wide volume = lmb_w_zero(), mobility = lmb_w_zero();
        for (uint32_t g = 0; g < body->shape->group_count; g++) {
            volume = lmb_w_add(volume, lmb_w_load(body->gas[g].volume + lane));
            mobility = lmb_w_add(mobility, lmb_w_load(body->gas[g].mobility + lane));
        }
        lmb_w_store(volumes + lane, volume);
        lmb_w_store(mobilities + lane, mobility);
    }
    /* Locating added the inverse mass twice. */
    body->gas_push = lmb_gas_push(body, lmb_group_sum(volumes), lmb_group_sum(mobilities) / 2);
}

static void gas_push(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_LANES) {
        lmb_wide4 shift = lmb_w4_load(body->shifts + i);
        lmb_wide3 gradient = lmb_w3_load_rows(body->gas[i / LMB_GROUP].gradient, i % LMB_GROUP);
        shift.xyz = lmb_w3_add_scaled(shift.xyz, gradient, lmb_w_mul(shift.w, lmb_w_set(body->gas_push)));
        lmb_w4_store(body->shifts + i, shift);
    }
}

const lmb_gas_kernels LMB_PER_SIMD(lmb_gas_kernels) = {gas_locate, gas_measure, gas_balance, gas_push};
