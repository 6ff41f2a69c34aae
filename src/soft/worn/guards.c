/* Keeping cloth out of the solids that follow its wearer's joints. */
#include "base/check.h"
#include "soft/world.h"
#include "soft/worn/worn.h"

#include <string.h>

/* A limb could pass between the ends of an edge longer than this share of the size, so its middle collides too. */
#define LONG_EDGE 0.1f
#define SPEED_ALLOWANCE 1.5f
/* A wearer is smoother than the ground, or a cape would ride up a little with every stride. */
#define FRICTION_SHARE 0.3f
/* A fitted guard is a little larger than what it holds, so cloth that was modelled inside it has a hollow there. Its
 * sides rise at this slope, from a bottom that is rounded over this share of the size. */
#define HOLLOW_SLOPE 1.0f
#define HOLLOW_ROUNDING 0.005f

enum { CONTACTS_PER_PROBE = 6, MOST_GUARDS = 1 << 16 };

static lmb_vec3 into_guard(const lmb_posed_guard *guard, lmb_vec3 point) {
    lmb_vec3 arm = lmb_v3_sub(point, guard->center);
    return lmb_v3(lmb_v3_dot(arm, guard->axes[0]), lmb_v3_dot(arm, guard->axes[1]), lmb_v3_dot(arm, guard->axes[2]));
}

static lmb_vec3 out_of_guard(const lmb_posed_guard *guard, lmb_vec3 v) {
    return lmb_v3_add_scaled(lmb_v3_add_scaled(lmb_v3_scale(guard->axes[0], v.x), guard->axes[1], v.y), guard->axes[2],
                             v.z);
}

/* Of a point in the guard's own axes; negative inside. `way_out` is in those too, and not of unit length. */
static float distance_to(const lmb_posed_guard *guard, lmb_vec3 at, lmb_vec3 *way_out) {
    lmb_vec3 half = guard->half_extents;
    *way_out = lmb_v3_sub(at, lmb_v3_min(lmb_v3_max(at, lmb_v3_scale(half, -1)), half));
    if (!lmb_v3_is_zero(*way_out)) return lmb_v3_length(*way_out) - guard->radius;
    lmb_vec3 depths = lmb_v3_sub(half, lmb_v3(fabsf(at.x), fabsf(at.y), fabsf(at.z)));
    float least = lmb_min(lmb_min(depths.x, depths.y), depths.z);
    if (least == depths.x)
        way_out->x = at.x < 0 ? -1 : 1;
    else if (least == depths.y)
        way_out->y = at.y < 0 ? -1 : 1;
    else
        way_out->z = at.z < 0 ? -1 : 1;
    return -least - guard->radius;
}

static lmb_posed_guard at_rest(const lmb_guard *guard) {
    lmb_posed_guard posed = {guard->position, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, guard->half_extents, guard->radius};
    for (int a = 0; a < 3; a++) posed.axes[a] = lmb_quat_rotate(lmb_quat_unit(guard->rotation), posed.axes[a]);
    return posed;
}

static lmb_posed_guard in_pose(const lmb_body *body, uint32_t guard, int pose) {
    const lmb_worn *worn = body->own;
    uint32_t j = worn->guards[guard].joint;
    const lmb_mat4 *back = &((const lmb_worn_shape *)body->shape->own)->from_rest[j], *joint = &worn->joints[pose][j];
    lmb_posed_guard posed = worn->guard_states[guard].rest;
    posed.center = lmb_worn_placed(&worn->places[pose], lmb_mat4_point(joint, lmb_mat4_point(back, posed.center)));
    float scales[3];
    for (int a = 0; a < 3; a++) {
        lmb_vec3 axis = lmb_mat4_direction(joint, lmb_mat4_direction(back, posed.axes[a]));
        scales[a] = lmb_v3_length(axis);
        posed.axes[a] = lmb_quat_rotate(worn->places[pose].rotation, lmb_v3_unit(axis));
    }
    lmb_vec3 half = posed.half_extents;
    posed.half_extents = lmb_v3(half.x * scales[0], half.y * scales[1], half.z * scales[2]);
    posed.radius *= (scales[0] + scales[1] + scales[2]) / 3;
    return posed;
}

static bool keep_guards(lmb_body *body, const lmb_guard *guards, uint32_t count, lmb_error *error) {
    lmb_worn *worn = body->own;
    if (count > worn->guard_capacity) {
        uint32_t capacity = count > 2 * worn->guard_capacity ? count : 2 * worn->guard_capacity;
        lmb_guard *room = lmb_arena_allocate(&body->arena, capacity, sizeof *room, error);
        lmb_guard_state *states = lmb_arena_allocate(&body->arena, capacity, sizeof *states, error);
        if (!room || !states) return false;
        worn->guards = room, worn->guard_states = states, worn->guard_capacity = capacity;
    }
    worn->guard_count = count;
    for (uint32_t g = 0; g < count; g++) {
        worn->guards[g] = guards[g];
        worn->guard_states[g].rest = at_rest(&worn->guards[g]);
    }
    return true;
}

static void add_probe(const lmb_body *body, uint32_t a, uint32_t b) {
    lmb_worn *worn = body->own;
    if (worn->leashes[a].pin == a || worn->leashes[b].pin == b) return;
    worn->probes[worn->probe_count][0] = a;
    worn->probes[worn->probe_count++][1] = b;
}

bool lmb_guards_create(lmb_body *body, const lmb_guard *guards, uint32_t count, lmb_error *error) {
    const lmb_particles_desc *p = &body->shape->view.particles;
    lmb_worn *worn = body->own;
    worn->probe_count = worn->contact_count = worn->guard_capacity = 0;
    worn->probes =
        lmb_arena_allocate(&body->arena, (size_t)p->particle_count + p->edge_count, sizeof *worn->probes, error);
    if (!worn->probes) return false;
    for (const uint32_t *ends = p->edges; ends < p->edges + 2 * (size_t)p->edge_count; ends += 2)
        if (lmb_v3_length(lmb_v3_sub(p->positions[ends[0]], p->positions[ends[1]])) > LONG_EDGE * body->shape->size)
            add_probe(body, ends[0], ends[1]);
    for (uint32_t i = 0; i < p->particle_count; i++) add_probe(body, i, i);
    worn->contacts =
        lmb_arena_allocate(&body->arena, worn->probe_count, CONTACTS_PER_PROBE * sizeof *worn->contacts, error);
    return worn->contacts && keep_guards(body, guards, count, error);
}

static lmb_vec3 middle_of(const lmb_vec4 *values, const uint32_t ends[2]) {
    return lmb_v3_scale(lmb_v3_add(lmb_xyz(values[ends[0]]), lmb_xyz(values[ends[1]])), 0.5f);
}

static void find_hollow(const lmb_body *body, lmb_guard_contact *contact) {
    const lmb_worn *worn = body->own;
    const lmb_vec3 *rest = body->shape->view.particles.positions;
    const lmb_posed_guard *guard = &worn->guard_states[contact->guard].rest;
    if (!worn->guards_fitted) return;
    contact->home = into_guard(guard, lmb_worn_between(rest[contact->ends[0]], rest[contact->ends[1]], 0.5f));
    float clearance = lmb_min(lmb_worn_particle_of(body, contact->ends[0])->clearance,
                              lmb_worn_particle_of(body, contact->ends[1])->clearance);
    contact->hollow =
        lmb_min(body->material.collision_margin, clearance) - distance_to(guard, contact->home, &contact->home_normal);
    contact->home_normal = lmb_v3_unit(contact->home_normal);
}

/* How far a probe is above the surface that it keeps to, and the gradient of that, all in the guard's axes. The
 * hollow's sides are part of the surface: cloth that was merely lifted as it left the middle would buzz. */
static float gap_at(const lmb_body *body, const lmb_guard_contact *contact, const lmb_posed_guard *guard, lmb_vec3 at,
                    lmb_vec3 *gradient) {
    float gap = distance_to(guard, at, gradient) - body->material.collision_margin;
    *gradient = lmb_v3_unit(*gradient);
    if (!(contact->hollow > 0)) return gap;
    lmb_vec3 across = lmb_v3_sub(at, contact->home);
    across = lmb_v3_add_scaled(across, contact->home_normal, -lmb_v3_dot(across, contact->home_normal));
    float bowl = HOLLOW_ROUNDING * body->shape->size, slant = sqrtf(lmb_v3_dot(across, across) + bowl * bowl);
    float depth = contact->hollow - HOLLOW_SLOPE * (slant - bowl);
    if (!(depth > 0)) return gap;
    *gradient = lmb_v3_add_scaled(*gradient, across, -HOLLOW_SLOPE / slant);
    return gap + depth;
}

/* Adds it to a probe's contacts, which stay in the guards' order, in place of the farthest if there is no room. */
static void keep_contact(lmb_guard_contact *own, uint32_t *count, const lmb_guard_contact *contact) {
    if (*count == CONTACTS_PER_PROBE) {
        uint32_t farthest = 0;
        for (uint32_t i = 1; i < *count; i++) farthest = own[i].distance > own[farthest].distance ? i : farthest;
        if (own[farthest].distance <= contact->distance) return;
        memmove(own + farthest, own + farthest + 1, (--*count - farthest) * sizeof *own);
    }
    own[(*count)++] = *contact;
}

static void find_contacts(lmb_body *body, const uint32_t ends[2]) {
    lmb_worn *worn = body->own;
    lmb_vec3 point = middle_of(body->positions, ends), unused;
    lmb_vec3 move = lmb_v3_scale(middle_of(body->velocities, ends), body->step_seconds);
    float room = body->material.collision_margin + body->shape->size / 20;
    uint32_t count = 0;
    for (uint32_t g = 0; g < worn->guard_count; g++) {
        const lmb_guard_state *guard = &worn->guard_states[g];
        if (!guard->is_near) continue;
        lmb_vec3 at = into_guard(&guard->from, point);
        lmb_vec3 carried = lmb_v3_sub(lmb_v3_add(guard->to.center, out_of_guard(&guard->to, at)), point);
        lmb_guard_contact contact = {.ends = {ends[0], ends[1]}, .guard = g};
        contact.distance = distance_to(&guard->from, at, &unused);
        if (!(contact.distance < room + SPEED_ALLOWANCE * lmb_v3_length(lmb_v3_sub(move, carried)))) continue;
        find_hollow(body, &contact);
        contact.least = lmb_min(gap_at(body, &contact, &guard->from, at, &unused), 0);
        contact.least_rise = lmb_min(-contact.least, worn->easing);
        /* Cloth that is well beneath the surface would be wedged out faster by the hollow's sides. */
        if (contact.least < -worn->easing) {
            contact.hollow = 0;
            contact.least = contact.distance - body->material.collision_margin;
        }
        contact.carried = lmb_v3_scale(carried, 1 / (float)body->substeps);
        keep_contact(worn->contacts + worn->contact_count, &count, &contact);
    }
    worn->contact_count += count;
}

void lmb_guards_start(lmb_body *body) {
    lmb_worn *worn = body->own;
    float room = SPEED_ALLOWANCE * body->top_speed * body->step_seconds + body->material.collision_margin +
                 body->shape->size / 20;
    for (uint32_t g = 0; g < worn->guard_count; g++) {
        lmb_guard_state *guard = &worn->guard_states[g];
        guard->from = in_pose(body, g, LMB_POSE_NOW);
        guard->now = guard->to = in_pose(body, g, LMB_POSE_NEXT);
        lmb_vec3 center = guard->from.center;
        lmb_vec3 gap = lmb_v3_sub(center, lmb_v3_min(lmb_v3_max(center, body->bounds.min), body->bounds.max));
        float reach = lmb_v3_length(guard->to.half_extents) + guard->to.radius;
        /* A joint scaled to nothing hides its part. */
        guard->is_near =
            lmb_v3_length(gap) < room + reach + lmb_v3_length(lmb_v3_sub(guard->to.center, center)) &&
            lmb_v3_length(lmb_face_vector(guard->from.axes[0], guard->from.axes[1], guard->from.axes[2])) > 1 &&
            reach > 0;
    }
    worn->contact_count = 0;
    for (uint32_t p = 0; p < worn->probe_count; p++) find_contacts(body, worn->probes[p]);
    for (uint32_t g = 0; g < worn->guard_count; g++) worn->guard_states[g].is_near = false;
    for (uint32_t c = 0; c < worn->contact_count; c++) worn->guard_states[worn->contacts[c].guard].is_near = true;
}

static void solve_contact(lmb_body *body, const lmb_guard_contact *contact, const lmb_posed_guard *guard, float share) {
    const uint32_t *ends = contact->ends;
    lmb_vec3 shift = middle_of(body->shifts, ends), gradient;
    lmb_vec3 at = into_guard(guard, lmb_v3_add(middle_of(body->positions, ends), shift));
    float depth = contact->least + share * contact->least_rise - gap_at(body, contact, guard, at, &gradient);
    if (!(depth > 0)) return;
    depth /= lmb_max(lmb_v3_length(gradient), 1);
    lmb_vec3 normal = lmb_v3_unit(out_of_guard(guard, gradient));
    lmb_vec3 moved =
        lmb_v3_add_scaled(lmb_v3_sub(lmb_v3_sub(shift, middle_of(body->predicted, ends)), contact->carried),
                          middle_of(body->velocities, ends), body->substep_seconds);
    lmb_vec3 slip = lmb_v3_add_scaled(moved, normal, -lmb_v3_dot(moved, normal));
    float grip = FRICTION_SHARE * body->material.friction * depth, slipped = lmb_v3_length(slip);
    lmb_vec3 push = lmb_v3_add_scaled(lmb_v3_scale(normal, depth), slip, slipped > grip ? -grip / slipped : -1);
    for (int e = 0; e < (ends[0] == ends[1] ? 1 : 2); e++)
        body->shifts[ends[e]] = lmb_with_w(lmb_v3_add(lmb_xyz(body->shifts[ends[e]]), push), body->shifts[ends[e]].w);
}

void lmb_guards_solve(lmb_body *body, float share) {
    const lmb_worn *worn = body->own;
    for (uint32_t g = 0; g < worn->guard_count; g++) {
        lmb_guard_state *guard = &worn->guard_states[g];
        if (!guard->is_near) continue;
        guard->now.center = lmb_worn_between(guard->from.center, guard->to.center, share);
        for (int a = 0; a < 3; a++)
            guard->now.axes[a] = lmb_v3_unit(lmb_worn_between(guard->from.axes[a], guard->to.axes[a], share));
    }
    for (const lmb_guard_contact *contact = worn->contacts; contact < worn->contacts + worn->contact_count; contact++)
        solve_contact(body, contact, &worn->guard_states[contact->guard].now, share);
}

const lmb_guard *lmb_body_guards(const lmb_world *world, lmb_body_id id, uint32_t *count) {
    const lmb_body *body = lmb_world_find_body(world, id, NULL);
    const lmb_worn *worn = body && body->shape->rules == &lmb_worn_rules ? body->own : NULL;
    *count = worn ? worn->guard_count : 0;
    return worn ? worn->guards : NULL;
}

static bool check_guard(const lmb_guard *guard, uint32_t joint_count, lmb_error *error) {
    double most = LMB_LARGEST_COORDINATE;
    lmb_vec3 half = guard->half_extents;
    if (guard->joint >= joint_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "it follows joint %u of %u", guard->joint, joint_count);
    return lmb_check_vec3("position", guard->position, most, error) &&
           lmb_check_quat("rotation", guard->rotation, error) && lmb_check_vec3("half_extents", half, most, error) &&
           lmb_check_range("the least of half_extents", lmb_min(lmb_min(half.x, half.y), half.z), 0, most, error) &&
           lmb_check_range("radius", guard->radius, 0, most, error);
}

bool lmb_body_set_guards(lmb_world *world, lmb_body_id id, const lmb_guard *guards, uint32_t count, lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    if (!body || !lmb_check_list("guards", guards, count, error) ||
        !lmb_check_range("count", count, 0, MOST_GUARDS, error))
        return false;
    if (body->shape->rules != &lmb_worn_rules)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the body is not worn cloth, so it has no guards");
    for (uint32_t g = 0; g < count; g++) {
        if (check_guard(&guards[g], body->shape->joint_count, error)) continue;
        lmb_error_prefix(error, "guards[%u]", g);
        return false;
    }
    if (!keep_guards(body, guards, count, error)) return false;
    ((lmb_worn *)body->own)->guards_fitted = false;
    lmb_body_wake(body);
    return true;
}
