/* What a step does to each particle on its own: moving it, damping it and keeping it out of colliders. */
#include "base/wide.h"
#include "soft/collider/meeting.h"
#include "soft/collider/push.h"
#include "soft/kernels.h"

#include <string.h>

static size_t padded_count(const lmb_body *body) { return (size_t)body->shape->group_count * LMB_GROUP; }

LMB_INLINE lmb_mask is_free(lmb_wide4 particle) { return lmb_w_less(lmb_w_zero(), particle.w); }

/* 1 in each record's x, y and z. */
static const float WITHOUT_W[LMB_GROUP] = {1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0};

static void start(lmb_body *moving, lmb_vec3 gravity) {
    const lmb_body body = *moving; /* A copy, which the stores below cannot alias. */
    size_t count = padded_count(&body);
    lmb_mask is_xyz = lmb_w_less(lmb_w_zero(), lmb_w_load(WITHOUT_W));
    for (size_t i = 0; i < count; i += LMB_QUADS) {
        lmb_wide position = lmb_w_load(&body.positions[i].x), still = lmb_w_select(is_xyz, lmb_w_zero(), position);
        lmb_w_store(&body.last_positions[i].x, position);
        lmb_w_store(&body.shifts[i].x, still);
        lmb_w_store(&body.predicted[i].x, still);
    }
    const lmb_vec4 pulls[2] = {{0, 0, 0, 0}, lmb_with_w(gravity, 0)};
    for (size_t i = 0; i < count; i++) body.accelerations[i] = pulls[body.positions[i].w > 0];
    memset(body.grip, 0, count * sizeof *body.grip);
}

/* Only what constraints did to a particle changes its velocity. Differencing whole shifts would round gravity away.
 * These two treat the records as plain floats, which leaves each w as it was. */
LMB_INLINE lmb_wide corrected_velocity(const lmb_body *body, size_t i, lmb_wide shift, lmb_wide per_substep) {
    return lmb_w_add_product(lmb_w_load(&body->velocities[i].x), lmb_w_sub(shift, lmb_w_load(&body->predicted[i].x)),
                             per_substep);
}

static void advance(void *data, uint32_t first, uint32_t end) {
    const lmb_body body = *(const lmb_body *)data; /* A copy, which the stores below cannot alias. */
    lmb_wide substep = lmb_w_set(body.substep_seconds), per_substep = lmb_w_set(1 / body.substep_seconds);
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_QUADS) {
        lmb_wide shift = lmb_w_load(&body.shifts[i].x);
        lmb_wide velocity = lmb_w_add_product(corrected_velocity(&body, i, shift, per_substep),
                                              lmb_w_load(&body.accelerations[i].x), substep);
        shift = lmb_w_add_product(shift, velocity, substep);
        lmb_w_store(&body.velocities[i].x, velocity);
        lmb_w_store(&body.shifts[i].x, shift);
        lmb_w_store(&body.predicted[i].x, shift);
    }
}

static void finish(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = data;
    lmb_wide per_substep = lmb_w_set(1 / body->substep_seconds);
    if (body->shape->bend_colors.count) /* They have borrowed these. */
        memcpy(body->last_positions + (size_t)first * LMB_GROUP, body->positions + (size_t)first * LMB_GROUP,
               (end - first) * sizeof(lmb_vec4[LMB_GROUP]));
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_QUADS) {
        lmb_wide shift = lmb_w_load(&body->shifts[i].x);
        lmb_w_store(&body->velocities[i].x, corrected_velocity(body, i, shift, per_substep));
        lmb_w_store(&body->positions[i].x,
                    lmb_w_add_product(lmb_w_load(&body->positions[i].x), shift, lmb_w_load(WITHOUT_W)));
    }
}

/* As `lmb_rounded_box_normal`. */
LMB_INLINE lmb_wide3 rounded_box_normal(const lmb_solid *solid, lmb_wide3 point, lmb_wide *distance) {
    const float halves[3] = {solid->half_extents.x, solid->half_extents.y, solid->half_extents.z};
    lmb_wide3 outside = lmb_w3_set(lmb_v3(0, 0, 0)), nearest_face = outside;
    lmb_wide least_depth = lmb_w_set(INFINITY), zero = lmb_w_zero();
    LMB_UNROLL
    for (int a = 0; a < 3; a++) {
        lmb_wide3 axis = lmb_w3_set(solid->axes[a]);
        lmb_wide half = lmb_w_set(halves[a]), along = lmb_w3_dot(point, axis),
                 depth = lmb_w_sub(half, lmb_w_abs(along));
        outside =
            lmb_w3_add_scaled(outside, axis, lmb_w_sub(along, lmb_w_min(lmb_w_max(along, lmb_w_negate(half)), half)));
        lmb_wide side = lmb_w_select(lmb_w_less(along, zero), lmb_w_set(-1), lmb_w_set(1));
        nearest_face = lmb_w3_select(lmb_w_less(depth, least_depth), lmb_w3_scale(axis, side), nearest_face);
        least_depth = lmb_w_min(depth, least_depth);
    }
    lmb_wide gap = lmb_w3_length(outside);
    lmb_mask is_outside = lmb_w_less(zero, gap);
    *distance = lmb_w_sub(lmb_w_select(is_outside, gap, lmb_w_negate(least_depth)), lmb_w_set(solid->rounding));
    return lmb_w3_select(is_outside, lmb_w3_scale(outside, lmb_w_div_or_zero(lmb_w_set(1), gap)), nearest_face);
}

LMB_INLINE void add_to(float *sums, lmb_wide more) { lmb_w_store(sums, lmb_w_add(lmb_w_load(sums), more)); }

static void collide(void *data, uint32_t first, uint32_t end) {
    const lmb_collision_job *job = data;
    const lmb_body *body = job->body;
    const lmb_near *near = job->near;
    lmb_wide3 center = lmb_w3_set(lmb_v3_add(near->center, near->shift));
    lmb_wide zero = lmb_w_zero(), substep = lmb_w_set(body->substep_seconds);
    /* Nothing further than this from its centre can touch it, whatever the rounding. */
    float reach = 1.01f * (lmb_v3_length(near->solid->half_extents) + near->solid->rounding +
                           body->material.collision_margin + body->shape->largest_radius);
    lmb_wide squared_reach = lmb_w_set(reach * reach);
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_LANES) {
        lmb_wide4 shift = lmb_w4_load(body->shifts + i);
        lmb_wide3 point = lmb_w3_add(lmb_w3_sub(lmb_w4_load(body->positions + i).xyz, center), shift.xyz);
        lmb_wide3 normal = lmb_w3_set(near->solid->axes[1]);
        lmb_wide distance = lmb_w3_dot(point, normal);
        if (!near->solid->is_plane) {
            if (!lmb_mask_bits(lmb_w_less(lmb_w3_dot(point, point), squared_reach))) continue;
            normal = rounded_box_normal(near->solid, point, &distance);
        }
        lmb_wide depth = lmb_w_sub(lmb_w_set(body->material.collision_margin), distance);
        if (body->shape->radii) depth = lmb_w_add(depth, lmb_w_load(body->shape->radii + i));
        lmb_mask touching = lmb_mask_and(lmb_w_less(zero, depth), is_free(shift));
        if (!lmb_mask_bits(touching)) continue;

        lmb_wide3 moved =
            lmb_w3_add_scaled(lmb_w3_sub(shift.xyz, lmb_w4_load(body->predicted + i).xyz),
                              lmb_w3_sub(lmb_w4_load(body->velocities + i).xyz, lmb_w3_set(near->velocity)), substep);
        lmb_wide push;
        lmb_wide3 pushed = lmb_pushed_out(shift.xyz, moved, normal, depth, substep, lmb_w_set(near->friction), &push);
        /* Selected, not scaled by zero: a lane's bits must not depend on whether its neighbours touch. */
        lmb_wide3 freed = lmb_w3_select(touching, pushed, shift.xyz);
        lmb_w4_store(body->shifts + i, (lmb_wide4){freed, shift.w});
        lmb_wide3 move = lmb_w3_sub(freed, shift.xyz);
        lmb_push_row *row = &near->rows[i / LMB_GROUP];
        add_to(row->moves + i % LMB_GROUP, move.x);
        add_to(row->moves + i % LMB_GROUP + LMB_GROUP, move.y);
        add_to(row->moves + i % LMB_GROUP + 2 * (size_t)LMB_GROUP, move.z);
        add_to(row->pushed + i % LMB_GROUP, lmb_w_select(touching, push, zero));
    }
}

static void sum_moments(const lmb_body *body, const float *weights, lmb_moments *sums) {
    enum { TERMS = 16 };
    float lanes[TERMS][LMB_GROUP];
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
        lmb_wide total[TERMS];
        for (int t = 0; t < TERMS; t++) total[t] = lmb_w_zero();
        for (size_t i = lane; i < padded_count(body); i += LMB_GROUP) {
            lmb_wide w = lmb_w_load(weights + i);
            if (!lmb_mask_bits(lmb_w_less(lmb_w_zero(), w))) continue;
            lmb_wide3 x = lmb_w4_load(body->positions + i).xyz, wx = lmb_w3_scale(x, w);
            lmb_wide3 wv = lmb_w3_scale(lmb_w4_load(body->velocities + i).xyz, w), turning = lmb_w3_cross(x, wv);
            lmb_wide terms[TERMS] = {w,
                                     wx.x,
                                     wx.y,
                                     wx.z,
                                     wv.x,
                                     wv.y,
                                     wv.z,
                                     turning.x,
                                     turning.y,
                                     turning.z,
                                     lmb_w_mul(wx.x, x.x),
                                     lmb_w_mul(wx.y, x.y),
                                     lmb_w_mul(wx.z, x.z),
                                     lmb_w_mul(wx.x, x.y),
                                     lmb_w_mul(wx.x, x.z),
                                     lmb_w_mul(wx.y, x.z)};
            LMB_UNROLL
            for (int t = 0; t < TERMS; t++) total[t] = lmb_w_add(total[t], terms[t]);
        }
        for (int t = 0; t < TERMS; t++) lmb_w_store(lanes[t] + lane, total[t]);
    }
    sums->weight = lmb_group_sum(lanes[0]);
    for (int a = 0; a < 3; a++) {
        sums->position[a] = lmb_group_sum(lanes[1 + a]);
        sums->velocity[a] = lmb_group_sum(lanes[4 + a]);
        sums->turning[a] = lmb_group_sum(lanes[7 + a]);
    }
    for (int a = 0; a < 6; a++) sums->spread[a] = lmb_group_sum(lanes[10 + a]);
}

LMB_INLINE lmb_wide3 velocity_at(const lmb_rigid_motion *motion, lmb_wide3 position) {
    return lmb_w3_add(lmb_w3_set(motion->velocity), lmb_w3_cross(lmb_w3_set(motion->spin), position));
}

static void damp(lmb_body *body, const lmb_damping *damping) {
    float energies[LMB_GROUP];
    for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
        lmb_wide energy = lmb_w_zero();
        for (size_t i = lane; i < padded_count(body); i += LMB_GROUP) {
            lmb_wide4 position = lmb_w4_load(body->positions + i), velocity = lmb_w4_load(body->velocities + i);
            lmb_wide3 wobble = lmb_w3_sub(velocity.xyz, velocity_at(&damping->rigid, position.xyz));
            energy = lmb_w_add_product(energy, lmb_w_load(body->shape->mass_share + i), lmb_w3_dot(wobble, wobble));
            lmb_wide3 damped = lmb_w3_sub_scaled(velocity.xyz, wobble, lmb_w_set(1 - damping->wobble_kept));
            damped = lmb_w3_sub(damped, velocity_at(&damping->brake, position.xyz));
            velocity.xyz =
                lmb_w3_select(is_free(position), lmb_w3_scale(damped, lmb_w_set(damping->all_kept)), velocity.xyz);
            lmb_w4_store(body->velocities + i, velocity);
        }
        lmb_w_store(energies + lane, energy);
    }
    body->wobble_energy = (float)lmb_group_sum(energies);
}

/* Which of two equal numbers a min keeps shows only in a zero's sign, and adding zero clears that. */
static lmb_vec3 without_negative_zeros(lmb_vec3 v) { return lmb_v3_add(v, lmb_v3(0, 0, 0)); }

static bool measure(lmb_body *body) {
    size_t count = body->shape->view.particles.particle_count, whole = count - count % LMB_QUADS;
    lmb_wide low = lmb_w_set(INFINITY), high = lmb_w_set(-INFINITY), fastest = lmb_w_zero(), poison = lmb_w_zero();
    for (size_t i = 0; i < whole; i += LMB_QUADS) {
        low = lmb_w_min(low, lmb_w_load(&body->positions[i].x));
        high = lmb_w_max(high, lmb_w_load(&body->positions[i].x));
    }
    for (size_t i = 0; i < padded_count(body); i += LMB_LANES) {
        lmb_wide3 velocity = lmb_w4_load(body->velocities + i).xyz;
        lmb_wide squared = lmb_w3_dot(velocity, velocity);
        fastest = lmb_w_max(fastest, squared);
        poison = lmb_w_add(poison, lmb_w_sub(squared, squared)); /* Zero unless it is infinite or NaN. */
    }
    lmb_vec4 lows[LMB_QUADS], highs[LMB_QUADS];
    float speeds[LMB_LANES], top = 0;
    lmb_w_store(&lows[0].x, low);
    lmb_w_store(&highs[0].x, high);
    lmb_w_store(speeds, fastest);
    lmb_bounds bounds = lmb_bounds_empty();
    for (int q = 0; q < LMB_QUADS; q++)
        bounds = lmb_bounds_union(bounds, (lmb_bounds){lmb_xyz(lows[q]), lmb_xyz(highs[q])});
    for (size_t i = whole; i < count; i++) bounds = lmb_bounds_with_point(bounds, lmb_xyz(body->positions[i]));
    for (int i = 0; i < LMB_LANES; i++) top = lmb_max(top, speeds[i]);
    body->bounds = (lmb_bounds){without_negative_zeros(bounds.min), without_negative_zeros(bounds.max)};
    body->top_speed = sqrtf(top);
    return lmb_mask_bits(lmb_w_less(poison, lmb_w_set(1))) == (UINT32_C(1) << LMB_LANES) - 1;
}

const lmb_motion_kernels LMB_PER_SIMD(lmb_motion_kernels) = {advance,     finish, start,  collide,
                                                             sum_moments, damp,   measure};
