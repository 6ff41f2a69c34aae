#include "base/wide.h"
#include "soft/kernels.h"
#include "soft/poke.h"

static size_t first_group(const lmb_body *body, size_t chunk) {
    return chunk * LMB_POKE_CHUNK < body->shape->group_count ? chunk * LMB_POKE_CHUNK : body->shape->group_count;
}

LMB_INLINE lmb_wide3 mix(lmb_wide3 a, lmb_wide3 b, const float weights[2]) {
    return lmb_w3_add_scaled(lmb_w3_scale(a, lmb_w_set(weights[0])), b, lmb_w_set(weights[1]));
}

static void advance(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    const lmb_poke own = *(const lmb_poke *)body->own; /* A copy, which the stores below cannot alias. */
    lmb_poke_motion *groups = ((lmb_poke_state *)body->state)->groups;
    lmb_wide slowness = lmb_w_set(1 / (body->wobble_frequency * body->wobble_frequency));
    for (size_t chunk = first; chunk < end; chunk++) {
        lmb_wide peak = lmb_w_zero();
        for (size_t g = first_group(body, chunk), last = first_group(body, chunk + 1); g < last; g++) {
            for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
                lmb_wide3 offset = lmb_w3_load_rows(groups[g].offset, lane),
                          rate = lmb_w3_load_rows(groups[g].rate, lane);
                lmb_w3_store_rows(groups[g].offset, lane, mix(offset, rate, own.advance[0]));
                lmb_w3_store_rows(groups[g].rate, lane, mix(offset, rate, own.advance[1]));
                peak = lmb_w_max(peak, lmb_w_add_product(lmb_w3_dot(offset, offset), lmb_w3_dot(rate, rate), slowness));
            }
        }
        float peaks[LMB_LANES], highest = 0;
        lmb_w_store(peaks, peak);
        for (int i = 0; i < LMB_LANES; i++) highest = lmb_max(highest, peaks[i]);
        own.sums[chunk].peak = highest;
    }
}

LMB_INLINE lmb_wide3 dented(const lmb_body *body, size_t g, size_t lane) {
    return lmb_w3_add(lmb_w3_load_rows(((const lmb_poke *)body->own)->rest[g].place, lane),
                      lmb_w3_load_rows(((const lmb_poke_state *)body->state)->groups[g].offset, lane));
}

static void locate(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    for (size_t g = first_group(body, first), last = first_group(body, end); g < last; g++)
        for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES)
            lmb_w4_store(body->scratch + g * LMB_GROUP + lane, (lmb_wide4){dented(body, g, lane), lmb_w_zero()});
}

static void weigh(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    const lmb_poke *own = body->own;
    for (size_t chunk = first; chunk < end; chunk++) {
        float lanes[3][LMB_GROUP];
        for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
            lmb_wide volume = lmb_w_zero(), linear = volume, square = volume;
            for (size_t g = first_group(body, chunk), last = first_group(body, chunk + 1); g < last; g++) {
                volume = lmb_w_add(volume, lmb_w_load(body->gas[g].volume + lane));
                linear = lmb_w_add(linear, lmb_w3_dot(lmb_w3_load_rows(own->rest[g].normal, lane),
                                                      lmb_w3_load_rows(body->gas[g].gradient, lane)));
                square =
                    lmb_w_add(square, lmb_w3_dot(dented(body, g, lane), lmb_w3_load_rows(own->rest[g].spread, lane)));
            }
            lmb_w_store(lanes[0] + lane, volume);
            lmb_w_store(lanes[1] + lane, linear);
            lmb_w_store(lanes[2] + lane, square);
        }
        for (int power = 0; power < 3; power++) own->sums[chunk].volume[power] = lmb_group_sum(lanes[power]);
    }
}

LMB_INLINE lmb_wide3 turned(const lmb_frame *frame, lmb_wide3 v) {
    return lmb_w3_add_scaled(lmb_w3_add_scaled(lmb_w3_scale(lmb_w3_set(frame->x), v.x), lmb_w3_set(frame->y), v.y),
                             lmb_w3_set(frame->z), v.z);
}

static void place(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    const lmb_poke *own = body->own;
    const lmb_poke_state *state = body->state;
    lmb_frame frame = lmb_frame_of(state->rotation);
    lmb_wide3 middle = lmb_w3_set(state->middle);
    lmb_wide swell = lmb_w_set(state->swell);
    for (size_t i = first_group(body, first) * LMB_GROUP, last = first_group(body, end) * LMB_GROUP; i < last;
         i += LMB_LANES) {
        size_t g = i / LMB_GROUP, lane = i % LMB_GROUP;
        lmb_wide4 position = lmb_w4_load(body->positions + i);
        lmb_w4_store(body->last_positions + i, position);
        lmb_wide3 local = lmb_w3_add_scaled(dented(body, g, lane), lmb_w3_load_rows(own->rest[g].normal, lane), swell);
        position.xyz = lmb_w3_add(middle, turned(&frame, local));
        lmb_w4_store(body->positions + i, position);
        lmb_w4_store(body->velocities + i,
                     (lmb_wide4){turned(&frame, lmb_w3_load_rows(state->groups[g].rate, lane)), lmb_w_zero()});
    }
}

const lmb_poke_kernels LMB_PER_SIMD(lmb_poke_kernels) = {advance, locate, weigh, place};
