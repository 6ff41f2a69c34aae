/* The loops of flesh, over its particles and its vertices. */
#include "deform/wide_streams.h"
#include "soft/flesh/flesh.h"

/* How much stiffer the tie to the bone is at full reach, so that flesh seldom meets its limit with a jolt. */
#define HARDENING 3.0f

static size_t padded_count(const lmb_rest_shape *shape) { return (size_t)shape->group_count * LMB_GROUP; }

LMB_INLINE lmb_wide3 load(const lmb_vec4 *values) { return lmb_w4_load(values).xyz; }
LMB_INLINE void store(lmb_vec4 *values, lmb_wide3 v) { lmb_w4_store(values, (lmb_wide4){v, lmb_w_zero()}); }

LMB_INLINE lmb_wide3 column(const lmb_mat4 *m, size_t c) {
    return lmb_w3_set(lmb_v3(m->m[4 * c], m->m[4 * c + 1], m->m[4 * c + 2]));
}

LMB_INLINE lmb_wide3 combine(lmb_wide3 x, lmb_wide3 y, lmb_wide3 z, lmb_wide3 by) {
    return lmb_w3_add_scaled(lmb_w3_add_scaled(lmb_w3_scale(x, by.x), y, by.y), z, by.z);
}

LMB_INLINE lmb_wide3 project(lmb_wide3 x, lmb_wide3 y, lmb_wide3 z, lmb_wide3 v) {
    return (lmb_wide3){lmb_w3_dot(x, v), lmb_w3_dot(y, v), lmb_w3_dot(z, v)};
}

LMB_INLINE lmb_wide3 shortened(lmb_wide3 v, lmb_wide longest) {
    return lmb_w3_scale(v, lmb_w_div_or_zero(longest, lmb_w_max(lmb_w3_length(v), longest)));
}

/* The padding's targets stay at 0, with its particles. */
LMB_INLINE lmb_mask is_used(const lmb_rest_shape *shape, size_t i) {
    return lmb_w_less(lmb_w_zero(), lmb_w_load(shape->mass_share + i));
}

static void skin(const lmb_rest_shape *shape, const lmb_mat4 *joints, lmb_vec4 *out) {
    const lmb_flesh_shape *flesh = shape->own;
    const lmb_vec4 *columns = (const lmb_vec4 *)joints;
    for (size_t i = 0; i < padded_count(shape); i += LMB_LANES) {
        size_t lane = i % LMB_GROUP;
        lmb_wide3 sum = lmb_w3_set(lmb_v3(0, 0, 0));
        for (int k = 0; k < LMB_BONES_PER_PARTICLE; k++) {
            const lmb_flesh_influence *row = &flesh->influences[i / LMB_GROUP][k];
            lmb_wide3 bind = lmb_w3_load_rows(row->bind, lane);
            lmb_wide by[4] = {bind.x, bind.y, bind.z, lmb_w_load(row->weight + lane)};
            LMB_UNROLL
            for (int c = 0; c < 4; c++)
                sum = lmb_w3_add_scaled(sum, lmb_w4_gather(columns + c, row->joint + lane).xyz, by[c]);
        }
        store(out + i, sum);
    }
}

/* Of a change in its target's velocity, a particle feels only so much and is given the rest. So neither a cut between
 * clips nor a jump of the whole body is more than a hard shove. */
static float start(lmb_body *body, const lmb_mat4 *place) {
    const lmb_flesh_body flesh = *(const lmb_flesh_body *)body->own;
    lmb_wide3 x = column(place, 0), y = column(place, 1), z = column(place, 2), none = lmb_w3_set(lmb_v3(0, 0, 0));
    lmb_wide per_step = lmb_w_set(1 / body->step_seconds), fastest = lmb_w_zero();
    for (size_t i = 0; i < padded_count(body->shape); i += LMB_LANES) {
        lmb_wide3 from = load(flesh.targets + i);
        lmb_wide3 to = lmb_w3_add(combine(x, y, z, load(flesh.pose + i)), column(place, 3));
        to = lmb_w3_select(is_used(body->shape, i), to, none);
        lmb_wide3 pace = lmb_w3_scale(lmb_w3_sub(to, from), per_step), jolt = lmb_w3_sub(pace, load(flesh.paces + i));
        lmb_wide hardest =
            flesh.calm_steps ? lmb_w_zero() : lmb_w_load(flesh.gains[i / LMB_GROUP].hardest + i % LMB_GROUP);
        lmb_wide3 velocity = lmb_w3_add(load(body->velocities + i), lmb_w3_sub(jolt, shortened(jolt, hardest)));
        fastest = lmb_w_max(fastest, lmb_w_max(lmb_w3_dot(velocity, velocity), lmb_w3_dot(pace, pace)));
        store(flesh.gaps + i, lmb_w3_sub(load(body->positions + i), from));
        store(flesh.targets + i, to);
        store(flesh.paces + i, pace);
        store(body->velocities + i, velocity);
    }
    float lanes[LMB_LANES], top = 0;
    lmb_w_store(lanes, fastest);
    for (int i = 0; i < LMB_LANES; i++) top = lmb_max(top, lanes[i]);
    return sqrtf(top);
}

static void measure(void *data, uint32_t first, uint32_t end) {
    const lmb_flesh_substep *job = data;
    const lmb_flesh_body flesh = *(const lmb_flesh_body *)job->body->own;
    const lmb_vec4 *shifts = job->body->shifts;
    lmb_wide back = lmb_w_set(-job->seconds);
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_QUADS) {
        lmb_wide gained = lmb_w_add_product(lmb_w_load(&shifts[i].x), lmb_w_load(&flesh.paces[i].x), back);
        lmb_w_store(&flesh.field[i].x, lmb_w_add(lmb_w_load(&flesh.gaps[i].x), gained));
    }
}

/* A backward Euler step of each particle against its neighbours, and then against its bone. Each is a weighted mean,
 * so it is stable at any stiffness, and no particle waits for another. */
static void relax(void *data, uint32_t first, uint32_t end) {
    const lmb_body *body = ((const lmb_flesh_substep *)data)->body;
    const lmb_flesh_body flesh = *(const lmb_flesh_body *)body->own;
    const lmb_flesh_shape *shape = body->shape->own;
    lmb_wide one = lmb_w_set(1), coupling = lmb_w_set(flesh.coupling), substep = lmb_w_set(body->substep_seconds);
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_LANES) {
        size_t group = i / LMB_GROUP, lane = i % LMB_GROUP;
        lmb_wide3 around = lmb_w3_set(lmb_v3(0, 0, 0));
        lmb_wide total = lmb_w_zero();
        for (uint32_t t = shape->first_tie[group]; t < shape->first_tie[group + 1]; t++) {
            lmb_wide pull = lmb_w_load(shape->ties[t].pull + lane);
            around = lmb_w3_add_scaled(around, lmb_w4_gather(flesh.field, shape->ties[t].other + lane).xyz, pull);
            total = lmb_w_add(total, pull);
        }
        const lmb_flesh_gains *gains = &flesh.gains[group];
        lmb_wide3 offset = load(flesh.field + i);
        lmb_wide3 before =
            lmb_w3_sub_scaled(offset, lmb_w3_sub(load(body->velocities + i), load(flesh.paces + i)), substep);
        lmb_wide reach = lmb_w_load(gains->reach + lane), damper = lmb_w_load(gains->damper + lane);
        lmb_wide strain = lmb_w_min(lmb_w_div_or_zero(lmb_w3_dot(offset, offset), lmb_w_mul(reach, reach)), one);
        lmb_wide spring =
            lmb_w_mul(lmb_w_load(gains->spring + lane), lmb_w_add_product(one, strain, lmb_w_set(HARDENING)));
        lmb_wide3 next = lmb_w3_scale(lmb_w3_add_scaled(offset, around, coupling),
                                      lmb_w_div(one, lmb_w_add_product(one, total, coupling)));
        next = lmb_w3_scale(lmb_w3_add_scaled(next, before, damper),
                            lmb_w_div(one, lmb_w_add(lmb_w_add(one, spring), damper)));
        lmb_wide4 shift = lmb_w4_load(body->shifts + i);
        shift.xyz = lmb_w3_add(shift.xyz, lmb_w3_sub(shortened(next, reach), offset));
        lmb_w4_store(body->shifts + i, shift);
    }
}

/* Contacts have the last word in a substep, but not past the reach: a collider cannot hold the bones back. */
static void finish(lmb_body *body, const lmb_mat4 *place) {
    const lmb_flesh_body flesh = *(const lmb_flesh_body *)body->own;
    lmb_wide3 x = column(place, 0), y = column(place, 1), z = column(place, 2);
    for (size_t i = 0; i < padded_count(body->shape); i += LMB_LANES) {
        lmb_wide4 position = lmb_w4_load(body->positions + i);
        lmb_wide3 target = load(flesh.targets + i);
        lmb_wide3 offset =
            shortened(lmb_w3_sub(position.xyz, target), lmb_w_load(flesh.gains[i / LMB_GROUP].reach + i % LMB_GROUP));
        lmb_w4_store(body->positions + i, (lmb_wide4){lmb_w3_add(target, offset), position.w});
        store(flesh.offsets + i, project(x, y, z, offset));
    }
}

/* A particle's ties lie along three axes that are nearly square, so each gives the derivative along itself. */
static void find_slopes(const lmb_rest_shape *rest, const lmb_flesh_body *flesh, size_t i) {
    const lmb_flesh_shape *shape = rest->own;
    size_t group = i / LMB_GROUP, lane = i % LMB_GROUP;
    lmb_wide3 place = load(flesh->pose + i), offset = load(flesh->field + i), x = lmb_w3_set(lmb_v3(0, 0, 0)), y = x,
              z = x;
    lmb_wide crushed = lmb_w_set(rest->spacing * rest->spacing / 2);
    for (uint32_t t = shape->first_tie[group]; t < shape->first_tie[group + 1]; t++) {
        const uint32_t *others = shape->ties[t].other + lane;
        lmb_wide3 span = lmb_w3_sub(lmb_w4_gather(flesh->pose, others).xyz, place);
        lmb_wide3 rise = lmb_w3_scale(
            lmb_w3_sub(lmb_w4_gather(flesh->field, others).xyz, offset),
            lmb_w_div(lmb_w_load(shape->ties[t].slope + lane), lmb_w_max(lmb_w3_dot(span, span), crushed)));
        x = lmb_w3_add_scaled(x, rise, span.x);
        y = lmb_w3_add_scaled(y, rise, span.y);
        z = lmb_w3_add_scaled(z, rise, span.z);
    }
    store(flesh->slopes[0] + i, x);
    store(flesh->slopes[1] + i, y);
    store(flesh->slopes[2] + i, z);
}

static void blend(lmb_body *body, float share, bool with_slopes) {
    const lmb_flesh_body flesh = *(const lmb_flesh_body *)body->own;
    for (size_t i = 0; i < padded_count(body->shape); i += LMB_QUADS) {
        lmb_wide last = lmb_w_mul(lmb_w_load(&flesh.last_offsets[i].x), lmb_w_set(1 - share));
        lmb_w_store(&flesh.field[i].x, lmb_w_add_product(last, lmb_w_load(&flesh.offsets[i].x), lmb_w_set(share)));
    }
    for (size_t i = 0; i < padded_count(body->shape) && with_slopes; i += LMB_LANES)
        find_slopes(body->shape, &flesh, i);
}

LMB_INLINE lmb_wide3 interpolate(const lmb_vec4 *values, const lmb_flesh_riders *riders, size_t lane) {
    lmb_wide3 sum = lmb_w3_set(lmb_v3(0, 0, 0));
    LMB_UNROLL
    for (int c = 0; c < 4; c++)
        sum = lmb_w3_add_scaled(sum, lmb_w4_gather(values, riders->corners[c] + lane).xyz,
                                lmb_w_load(riders->weights[c] + lane));
    return sum;
}

/* `turned`, at the length of `given`. */
LMB_INLINE lmb_wide3 as_long_as(lmb_wide3 turned, lmb_wide3 given) {
    lmb_wide squared = lmb_w3_dot(turned, turned);
    return lmb_w3_select(lmb_w_less(lmb_w_zero(), squared),
                         lmb_w3_scale(turned, lmb_w_sqrt(lmb_w_div(lmb_w3_dot(given, given), squared))), given);
}

/* Tangents follow the deformation's gradient, and normals its cofactors, which keeps the two square. */
LMB_INLINE void turn_directions(const lmb_flesh_output *out, const lmb_flesh_riders *riders, size_t lane,
                                lmb_wide4 results[LMB_CHANNELS]) {
    lmb_wide3 x = interpolate(out->flesh->slopes[0], riders, lane),
              y = interpolate(out->flesh->slopes[1], riders, lane),
              z = interpolate(out->flesh->slopes[2], riders, lane);
    lmb_wide one = lmb_w_set(1);
    x.x = lmb_w_add(x.x, one), y.y = lmb_w_add(y.y, one), z.z = lmb_w_add(z.z, one);
    if (out->streams[LMB_NORMAL].data) {
        lmb_wide3 given = lmb_stream_load(out->streams[LMB_NORMAL], LMB_NORMAL, riders->vertices + lane).xyz;
        results[LMB_NORMAL].xyz =
            as_long_as(combine(lmb_w3_cross(y, z), lmb_w3_cross(z, x), lmb_w3_cross(x, y), given), given);
    }
    if (out->streams[LMB_TANGENT].data) {
        lmb_wide4 given = lmb_stream_load(out->streams[LMB_TANGENT], LMB_TANGENT, riders->vertices + lane);
        results[LMB_TANGENT] = (lmb_wide4){as_long_as(combine(x, y, z, given.xyz), given.xyz), given.w};
    }
}

static void add_offsets(void *data, uint32_t first, uint32_t end) {
    const lmb_flesh_output out = *(const lmb_flesh_output *)data;
    for (const lmb_flesh_riders *riders = out.riders + first; riders < out.riders + end; riders++) {
        for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
            /* Lanes that only repeat the last vertex would move it twice. */
            if (lane && riders->vertices[lane] == riders->vertices[lane - 1]) break;
            lmb_wide4 results[LMB_CHANNELS] = {0};
            if (out.streams[LMB_POSITION].data)
                results[LMB_POSITION].xyz =
                    lmb_w3_add(lmb_stream_load(out.streams[LMB_POSITION], LMB_POSITION, riders->vertices + lane).xyz,
                               interpolate(out.flesh->field, riders, lane));
            if (out.streams[LMB_NORMAL].data || out.streams[LMB_TANGENT].data)
                turn_directions(&out, riders, lane, results);
            LMB_UNROLL
            for (int c = 0; c < LMB_CHANNELS; c++)
                if (out.streams[c].data) lmb_stream_store(out.streams[c], c, riders->vertices + lane, results[c]);
        }
    }
}

const lmb_flesh_kernels LMB_PER_SIMD(lmb_flesh_kernels) = {skin, start, finish, measure, relax, blend, add_offsets};
