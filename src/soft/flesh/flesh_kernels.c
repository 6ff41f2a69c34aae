/* The loops of a step of flesh. */
#include "soft/flesh/wide_flesh.h"

/* How much stiffer the tie to the bone is at full reach, so that flesh seldom meets its limit with a jolt. */
#define HARDENING 3.0f

/* Groups that take a stretch together: enough to hide each other's divisions, and few enough to stay in the cache. */
enum { GROUPS_AT_ONCE = 8 };

LMB_INLINE lmb_wide3 column(const lmb_mat4 *m, size_t c) {
    return lmb_w3_set(lmb_v3(m->m[4 * c], m->m[4 * c + 1], m->m[4 * c + 2]));
}

LMB_INLINE lmb_wide3 project(lmb_wide3 x, lmb_wide3 y, lmb_wide3 z, lmb_wide3 v) {
    return (lmb_wide3){lmb_w3_dot(x, v), lmb_w3_dot(y, v), lmb_w3_dot(z, v)};
}

LMB_INLINE lmb_wide3 shortened(lmb_wide3 v, lmb_wide longest) {
    lmb_wide squared = lmb_w3_dot(v, v);
    lmb_mask too_long = lmb_w_less(lmb_w_mul(longest, longest), squared);
    if (!lmb_mask_bits(too_long)) return v;
    return lmb_w3_scale(v, lmb_w_select(too_long, lmb_w_div(longest, lmb_w_sqrt(squared)), lmb_w_set(1)));
}

/* The padding's targets stay at 0, with its particles. */
LMB_INLINE lmb_mask is_used(const lmb_rest_shape *shape, size_t i) {
    return lmb_w_less(lmb_w_zero(), lmb_w_load(shape->mass_share + i));
}

static bool skin(const lmb_rest_shape *shape, const lmb_mat4 *joints, lmb_vec4 *pose) {
    const lmb_flesh_shape *flesh = shape->own;
    lmb_wide change = lmb_w_zero();
    for (size_t i = 0; i < padded_count(shape); i += LMB_LANES) {
        size_t group = i / LMB_GROUP, lane = i % LMB_GROUP;
        lmb_wide3 sum = lmb_w3_set(lmb_v3(0, 0, 0));
        for (uint32_t k = flesh->first_influence[group]; k < flesh->first_influence[group + 1]; k++) {
            const lmb_mat4 *joint = &joints[flesh->joints[k]];
            lmb_wide3 turned = combine(column(joint, 0), column(joint, 1), column(joint, 2),
                                       lmb_w3_load_rows(flesh->influences[k].bind, lane));
            sum = lmb_w3_add(
                sum, lmb_w3_add_scaled(turned, column(joint, 3), lmb_w_load(flesh->influences[k].weight + lane)));
        }
        lmb_wide3 moved = lmb_w3_sub(sum, lmb_w4_gather(pose, flesh->skin_order + i).xyz);
        change = lmb_w_max(change, lmb_w3_dot(moved, moved));
        lmb_w4_scatter(pose, flesh->skin_order + i, (lmb_wide4){sum, lmb_w_zero()});
    }
    return lmb_mask_bits(lmb_w_less(lmb_w_zero(), change)) != 0;
}

LMB_INLINE float greatest(lmb_wide values) {
    float lanes[LMB_LANES], top = -INFINITY;
    lmb_w_store(lanes, values);
    for (int i = 0; i < LMB_LANES; i++) top = lmb_max(top, lanes[i]);
    return top;
}

LMB_INLINE lmb_wide3 greater(lmb_wide3 most, lmb_wide3 v, lmb_wide more) {
    return (lmb_wide3){lmb_w_max(most.x, lmb_w_add(v.x, more)), lmb_w_max(most.y, lmb_w_add(v.y, more)),
                       lmb_w_max(most.z, lmb_w_add(v.z, more))};
}

static lmb_bounds bound(const lmb_rest_shape *shape, const lmb_vec4 *pose) {
    const float *reaches = ((const lmb_flesh_shape *)shape->own)->reaches;
    lmb_wide3 above = lmb_w3_set(lmb_bounds_empty().max), below = above;
    for (size_t i = 0; i < padded_count(shape); i += LMB_LANES) {
        lmb_wide reach = lmb_w_mul(lmb_w_load(reaches + i), lmb_w_set(LMB_MOST_REACH_SCALE));
        reach = lmb_w_select(is_used(shape, i), reach, lmb_w_set(-INFINITY));
        lmb_wide3 target = load(pose + i);
        above = greater(above, target, reach);
        below = greater(below, lmb_w3_scale(target, lmb_w_set(-1)), reach);
    }
    return (lmb_bounds){{-greatest(below.x), -greatest(below.y), -greatest(below.z)},
                        {greatest(above.x), greatest(above.y), greatest(above.z)}};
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
        lmb_flesh_rows *rows = &flesh.rows[i / LMB_GROUP];
        lmb_w3_store_rows(rows->gap, i % LMB_GROUP, lmb_w3_sub(load(body->positions + i), from));
        lmb_w3_store_rows(rows->move, i % LMB_GROUP, lmb_w3_scale(pace, lmb_w_set(body->substep_seconds)));
        store(flesh.targets + i, to);
        store(flesh.paces + i, pace);
        store(body->velocities + i, velocity);
    }
    return sqrtf(greatest(fastest));
}

/* A particle's offset as a substep began, and where it would end if it coasted. */
typedef struct course {
    lmb_wide3 before, coasted;
} course;

/* From the shift that the common solver has advanced it to. */
LMB_INLINE course course_of(const lmb_flesh_substep *job, const lmb_flesh_rows *rows, size_t i, lmb_wide3 shift) {
    lmb_wide3 move = lmb_w3_load_rows(rows->move, i % LMB_GROUP);
    lmb_wide3 coasted = lmb_w3_add(lmb_w3_load_rows(rows->gap, i % LMB_GROUP),
                                   lmb_w3_sub_scaled(shift, move, lmb_w_set((float)job->number + 1)));
    lmb_wide3 own =
        lmb_w3_sub(lmb_w3_scale(load(job->body->velocities + i), lmb_w_set(job->body->substep_seconds)), move);
    return (course){lmb_w3_sub(coasted, own), coasted};
}

LMB_INLINE course course_alone(const lmb_flesh_rows *rows, size_t lane) {
    lmb_wide3 before = lmb_w3_load_rows(rows->gap, lane);
    return (course){before, lmb_w3_add(before, lmb_w3_load_rows(rows->move, lane))};
}

LMB_INLINE void store_middle(const lmb_flesh_body *flesh, size_t i, course way, uint32_t stretch) {
    if (stretch > 1)
        way.coasted = shortened(
            lmb_w3_add_scaled(way.coasted, lmb_w3_sub(way.coasted, way.before), lmb_w_set((float)(stretch - 1) / 2)),
            lmb_w_load(flesh->gains[i / LMB_GROUP].reach + i % LMB_GROUP));
    store(flesh->field + i, way.coasted);
}

static void foresee(void *data, uint32_t first, uint32_t end) {
    const lmb_flesh_substep job = *(const lmb_flesh_substep *)data;
    const lmb_flesh_body flesh = *(const lmb_flesh_body *)job.body->own;
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_LANES)
        store_middle(&flesh, i, course_of(&job, &flesh.rows[i / LMB_GROUP], i, load(job.body->shifts + i)),
                     job.stretch);
}

/* A backward Euler step of each particle against its neighbours. It is a weighted mean, so in a stretch of one substep
 * it is stable at any stiffness, and no particle waits for another. */
static void find_pulls(const lmb_body *body, uint32_t first, uint32_t end) {
    const lmb_flesh_body flesh = *(const lmb_flesh_body *)body->own;
    const lmb_flesh_shape *shape = body->shape->own;
    lmb_wide coupling = lmb_w_set(flesh.coupling);
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_LANES) {
        size_t group = i / LMB_GROUP, lane = i % LMB_GROUP;
        lmb_wide3 around = lmb_w3_set(lmb_v3(0, 0, 0));
        lmb_wide total = lmb_w_zero();
        for (uint32_t t = shape->first_tie[group]; t < shape->first_tie[group + 1]; t++) {
            lmb_wide pull = lmb_w_load(shape->ties[t].pull + lane);
            around = lmb_w3_add_scaled(around, lmb_w4_gather(flesh.field, shape->ties[t].other + lane).xyz, pull);
            total = lmb_w_add(total, pull);
        }
        lmb_wide gain = lmb_w_div(coupling, lmb_w_add_product(lmb_w_set(1), total, coupling));
        lmb_w3_store_rows(flesh.rows[group].pull, lane,
                          lmb_w3_scale(lmb_w3_sub_scaled(around, load(flesh.field + i), total), gain));
    }
}

/* The offset after that pull, and a backward Euler step against its bone. */
LMB_INLINE lmb_wide3 relaxed(const lmb_flesh_gains *gains, const lmb_flesh_rows *rows, size_t lane, course way) {
    lmb_wide one = lmb_w_set(1), damper = lmb_w_load(gains->damper + lane);
    lmb_wide strain =
        lmb_w_min(lmb_w_mul(lmb_w3_dot(way.coasted, way.coasted), lmb_w_load(gains->per_reach_squared + lane)), one);
    lmb_wide spring = lmb_w_mul(lmb_w_load(gains->spring + lane), lmb_w_add_product(one, strain, lmb_w_set(HARDENING)));
    lmb_wide3 next = lmb_w3_add_scaled(lmb_w3_add(way.coasted, lmb_w3_load_rows(rows->pull, lane)), way.before, damper);
    next = lmb_w3_scale(next, lmb_w_div(one, lmb_w_add(lmb_w_add(one, damper), spring)));
    return shortened(next, lmb_w_load(gains->reach + lane));
}

static void relax(void *data, uint32_t first, uint32_t end) {
    const lmb_flesh_substep job = *(const lmb_flesh_substep *)data;
    const lmb_flesh_body flesh = *(const lmb_flesh_body *)job.body->own;
    lmb_vec4 *shifts = job.body->shifts;
    if (job.stretch) find_pulls(job.body, first, end);
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_LANES) {
        const lmb_flesh_rows *rows = &flesh.rows[i / LMB_GROUP];
        lmb_wide4 shift = lmb_w4_load(shifts + i);
        course way = course_of(&job, rows, i, shift.xyz);
        lmb_wide3 next = relaxed(&flesh.gains[i / LMB_GROUP], rows, i % LMB_GROUP, way);
        shift.xyz = lmb_w3_add(shift.xyz, lmb_w3_sub(next, way.coasted));
        lmb_w4_store(shifts + i, shift);
    }
}

static void foresee_alone(void *data, uint32_t first, uint32_t end) {
    const lmb_flesh_substep job = *(const lmb_flesh_substep *)data;
    const lmb_flesh_body flesh = *(const lmb_flesh_body *)job.body->own;
    const lmb_vec4 *velocities = job.body->velocities;
    lmb_wide substep = lmb_w_set(job.body->substep_seconds);
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_LANES) {
        lmb_flesh_rows *rows = &flesh.rows[i / LMB_GROUP];
        size_t lane = i % LMB_GROUP;
        if (job.number == 0)
            lmb_w3_store_rows(
                rows->move, lane,
                lmb_w3_sub(lmb_w3_scale(load(velocities + i), substep), lmb_w3_load_rows(rows->move, lane)));
        store_middle(&flesh, i, course_alone(rows, lane), job.stretch);
    }
}

static void take_substep_alone(const lmb_flesh_gains *gains, lmb_flesh_rows *rows, uint32_t groups) {
    for (; groups > 0; groups--, gains++, rows++) {
        LMB_UNROLL
        for (size_t lane = 0; lane < LMB_GROUP; lane += LMB_LANES) {
            course way = course_alone(rows, lane);
            lmb_wide3 next = relaxed(gains, rows, lane, way);
            lmb_w3_store_rows(rows->gap, lane, next);
            lmb_w3_store_rows(rows->move, lane, lmb_w3_sub(next, way.before));
        }
    }
}

/* The shifts stay at zero, so the common solver has nothing to add. */
static void leave_rows(const lmb_body *body, uint32_t first, uint32_t end) {
    const lmb_flesh_body flesh = *(const lmb_flesh_body *)body->own;
    lmb_vec4 *positions = body->positions, *velocities = body->velocities;
    lmb_wide per_substep = lmb_w_set(1 / body->substep_seconds);
    for (size_t i = (size_t)first * LMB_GROUP; i < (size_t)end * LMB_GROUP; i += LMB_LANES) {
        const lmb_flesh_rows *rows = &flesh.rows[i / LMB_GROUP];
        lmb_wide3 position = lmb_w3_add(load(flesh.targets + i), lmb_w3_load_rows(rows->gap, i % LMB_GROUP));
        lmb_w4_store(positions + i, (lmb_wide4){position, lmb_w4_load(positions + i).w});
        store(velocities + i,
              lmb_w3_add_scaled(load(flesh.paces + i), lmb_w3_load_rows(rows->move, i % LMB_GROUP), per_substep));
    }
}

static void relax_alone(void *data, uint32_t first, uint32_t end) {
    const lmb_flesh_substep *job = data;
    const lmb_flesh_body *flesh = job->body->own;
    for (uint32_t count; first < end; first += count) {
        count = end - first < GROUPS_AT_ONCE ? end - first : GROUPS_AT_ONCE;
        find_pulls(job->body, first, first + count);
        for (uint32_t n = 0; n < job->stretch; n++)
            take_substep_alone(flesh->gains + first, flesh->rows + first, count);
        if (job->number + job->stretch == job->body->substeps) leave_rows(job->body, first, first + count);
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

const lmb_flesh_kernels LMB_PER_SIMD(lmb_flesh_kernels) = {skin,    bound, start,         finish,
                                                           foresee, relax, foresee_alone, relax_alone};
