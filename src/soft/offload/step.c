/* The world's part in a step that its solver takes. */
#include "base/check.h"
#include "soft/collider/meeting.h"
#include "soft/contacts.h"
#include "soft/damping.h"
#include "soft/island/islands.h"
#include "soft/island/member.h"
#include "soft/offload/offload.h"
#include "soft/point_jelly.h"
#include "soft/poke.h"
#include "soft/tear/tear.h"
#include "soft/untangle.h"
#include "soft/world.h"

/* A body that moves less than this many sizes a second for this long is read back, for the CPU to judge. */
#define QUIET_SPEED 1e-3f
#define QUIET_FLOATING_SPEED 1e-5f
#define QUIET_SECONDS 0.6f
/* Under this, no cell is mangled and no triangle folded. */
#define HARMLESS_SQUEEZE 0.25f

static void take_lacking(const lmb_body *body, bool applies, const char *feature, uint32_t *bit, bool *any) {
    *bit <<= 1;
    *any |= applies;
    if (!applies || body->loan->warned & *bit) return;
    body->loan->warned |= *bit;
    lmb_warn(body->arena.context, "%s%sthe GPU path lacks %s, so the body is stepped on the CPU while it needs that",
             body->name, *body->name ? ": " : "", feature);
}

/* Names each feature once. */
static bool lacks_for_body(const lmb_body *body, const lmb_island *island) {
    const lmb_rest_shape_view *shape = &body->shape->view;
    lmb_soft_kind kind = shape->kind;
    uint32_t bit = 1;
    bool any = false;
    take_lacking(body, kind == LMB_SOFT_BALLOON || body->material.pressure > 0, "pressure", &bit, &any);
    take_lacking(body, kind == LMB_SOFT_FLUID, "fluid", &bit, &any);
    take_lacking(body, kind == LMB_SOFT_RIG, "rigs", &bit, &any);
    take_lacking(body, kind == LMB_SOFT_FLESH, "flesh", &bit, &any);
    take_lacking(body, kind == LMB_SOFT_CLOTH && body->shape->joint_count, "worn cloth", &bit, &any);
    if (any) return true;
    take_lacking(body, kind == LMB_SOFT_NONE && shape->particles.tetrahedron_count, "tetrahedra of your own", &bit,
                 &any);
    take_lacking(body, body->tear || (body->material.tear_strain > 0 && lmb_shape_can_tear(body->shape)), "tearing",
                 &bit, &any);
    take_lacking(body, body->dents != NULL, "yielding", &bit, &any);
    take_lacking(body, body->self_collision, "self-collision", &bit, &any);
    take_lacking(body, island->count > 1, "contact between bodies", &bit, &any);
    take_lacking(body, body->hold != NULL, "holding by hand", &bit, &any);
    take_lacking(body, body->has_target, "target velocities", &bit, &any);
    return any;
}

static bool lacks_for_colliders(const lmb_body *body) {
    uint32_t bit = 1u << 16;
    bool any = false, mesh = false, massive = false, small = false;
    for (const lmb_near *near = body->meeting->near; near < body->meeting->near + body->near_count; near++) {
        mesh |= near->solid->facets != NULL;
        massive |= near->inverse_mass > 0;
        small |= body->shape->view.kind != LMB_SOFT_POKE && lmb_body_face_count(body) &&
                 lmb_faces_must_meet(body, near->solid);
    }
    take_lacking(body, mesh, "mesh colliders", &bit, &any);
    take_lacking(body, massive, "colliders with a mass", &bit, &any);
    take_lacking(body, small, "colliders smaller than the body's faces", &bit, &any);
    take_lacking(body, body->near_count > LMB_OFFLOAD_MOST_COLLIDERS, "room for over 32 colliders", &bit, &any);
    return any;
}

static lmb_moments moments_from(const lmb_offload_moments *sums) {
    lmb_moments wide = {.weight = sums->weight};
    for (int a = 0; a < 3; a++) {
        wide.position[a] = sums->position[a];
        wide.velocity[a] = sums->velocity[a];
        wide.turning[a] = sums->turning[a];
    }
    for (int a = 0; a < 6; a++) wide.spread[a] = sums->spread[a];
    return wide;
}

/* While `near_count` and `roughest` are still the last step's. */
static void plan_damping(const lmb_body *body, lmb_offload_step *step) {
    const lmb_offload_summary *summary = &body->loan->summary;
    lmb_moments sums[3] = {moments_from(&summary->by_mass), {.weight = 0}, moments_from(&summary->by_pin)};
    if (body->near_count) sums[1] = moments_from(&summary->by_grip);
    lmb_damping damping = lmb_body_plan_damping(body, &sums[0], &sums[1], &sums[2]);
    step->rigid[0] = damping.rigid.velocity, step->rigid[1] = damping.rigid.spin;
    step->brake[0] = damping.brake.velocity, step->brake[1] = damping.brake.spin;
    step->wobble_lost = 1 - damping.wobble_kept;
    step->kept = damping.all_kept;
}

static void plan_dent(const lmb_body *body, lmb_offload_step *step) {
    const lmb_poke *own = body->own;
    const lmb_poke_state *state = body->state;
    lmb_vec3 arm = lmb_quat_rotate(state->rotation, lmb_bounds_center(body->shape->view.bounds));
    step->last_place = (lmb_offload_place){lmb_v3_sub(state->middle, arm), state->rotation};
    for (int i = 0; i < 4; i++) step->swing[i / 2][i % 2] = own->advance[i / 2][i % 2];
    step->deepest_dent = own->deepest;
    step->frequency = body->wobble_frequency;
    step->impact = body->material.impact;
    step->impact_radius = LMB_POKE_RADIUS * body->shape->size;
}

static void list_colliders(const lmb_body *body, lmb_offload_collider *colliders) {
    for (uint32_t n = 0; n < body->near_count; n++) {
        const lmb_near *near = &body->meeting->near[n];
        const lmb_solid *solid = near->solid;
        colliders[n] = (lmb_offload_collider){solid->is_plane,
                                              solid->desc.shape == LMB_COLLIDER_SPHERE,
                                              near->center,
                                              near->pivot,
                                              {solid->axes[0], solid->axes[1], solid->axes[2]},
                                              solid->half_extents,
                                              solid->rounding,
                                              near->friction,
                                              near->velocity,
                                              near->spin};
    }
}

/* Contacts are reported a step late, since this step's are still being worked out. */
static void report_contacts(lmb_body *body, lmb_vec3 origin_move) {
    lmb_loan *loan = body->loan;
    for (lmb_near *near = body->meeting->near; near < body->meeting->near + body->near_count; near++) {
        for (uint32_t c = 0; c < loan->collider_count; c++) {
            const lmb_offload_tally *felt = &loan->tallies[c];
            if (loan->colliders[c] != near->index || !(felt->pressure > 0)) continue;
            lmb_vec3 point = lmb_v3_sub(lmb_v3_scale(felt->point, 1 / felt->pressure), origin_move);
            lmb_vec3 position = lmb_v3_add(near->center, near->pivot);
            lmb_tally_add(&near->tally, body->meeting->up, point, lmb_v3_unit(felt->normal), felt->pressure);
            near->tally.given = (lmb_impulse){lmb_v3_scale(felt->linear, -1),
                                              lmb_v3_sub(lmb_v3_cross(position, felt->linear), felt->angular)};
        }
    }
    loan->collider_count = body->near_count;
    for (uint32_t n = 0; n < body->near_count; n++) loan->colliders[n] = body->meeting->near[n].index;
}

/* The furthest that any of the shape is carried by this step's move of its pins. */
static float pin_travel(const lmb_body *body) {
    lmb_placement last = body->loan->last_pins;
    lmb_bounds rest = body->shape->view.bounds;
    lmb_quat turn = lmb_quat_mul(body->pin_rotation, lmb_quat_conjugate(last.rotation));
    float radius = lmb_max(lmb_v3_length(rest.min), lmb_v3_length(rest.max)) + body->shape->size;
    return lmb_v3_length(lmb_v3_sub(body->pin_position, last.position)) +
           2 * radius * lmb_v3_length(lmb_v3(turn.x, turn.y, turn.z));
}

static void find_colliders(lmb_body *body) {
    if (body->shape->view.kind == LMB_SOFT_POKE && body->material.impact == 0) return;
    float reach =
        lmb_body_reach(body, body->top_speed, body->step_seconds) + (body->pins_moving ? pin_travel(body) : 0);
    lmb_find_near(body, body->bounds, 2 * reach + body->shape->size / 10);
}

/* Damping, on either side, goes by what was near in the last step. */
typedef struct footing {
    uint32_t near_count;
    float roughest;
} footing;

static footing swap_footing(lmb_body *body, footing next) {
    footing was = {body->near_count, body->roughest};
    body->near_count = next.near_count, body->roughest = next.roughest;
    return was;
}

static lmb_offload_step plan_step(const lmb_world *world, const lmb_body *body) {
    lmb_vec3 pins = body->pin_position, push = lmb_v3_scale(body->force, 1 / body->material.mass);
    lmb_offload_step step = {
        .seconds = body->step_seconds,
        .substeps = body->substeps,
        .acceleration = lmb_v3_add(lmb_acting_gravity(&world->settings), push),
        .wind = lmb_v3_sub(world->settings.wind, body->travel),
        .air_drag = body->shape->view.particles.triangle_count ? body->material.air_drag : 0,
        .place = {lmb_body_from_origin(body, (double[]){pins.x, pins.y, pins.z}), body->pin_rotation},
        .pins_move = body->pins_moving,
        .margin = body->material.collision_margin,
        .size = body->shape->size,
        .spoke_share = body->shape->rules->count_folded ? lmb_spoke_share(body) : 0};
    (body->shape->view.kind == LMB_SOFT_POKE ? plan_dent : plan_damping)(body, &step);
    return step;
}

/* For when the origin has fallen behind. It is the solver that moves the particles. */
static void move_plan(lmb_offload_step *step, lmb_offload_collider *colliders, lmb_vec3 move) {
    step->origin_move = move;
    step->place.position = lmb_v3_sub(step->place.position, move);
    step->last_place.position = lmb_v3_sub(step->last_place.position, move);
    step->rigid[0] = lmb_v3_add(step->rigid[0], lmb_v3_cross(step->rigid[1], move));
    step->brake[0] = lmb_v3_add(step->brake[0], lmb_v3_cross(step->brake[1], move));
    for (uint32_t n = 0; n < step->collider_count; n++) colliders[n].center = lmb_v3_sub(colliders[n].center, move);
}

/* Knots are looked for on the CPU, and only in a body that is squeezed enough to have one. */
static void untangle(const lmb_world *world, lmb_body *body) {
    lmb_tangle *tangle = &body->tangle;
    bool suspect = tangle->easing_steps || tangle->expected || body->loan->summary.squeeze > HARMLESS_SQUEEZE;
    if (body->shape->view.kind != LMB_SOFT_JELLY || !suspect || !lmb_body_untangles_next(body)) {
        tangle->steps++;
        if (!suspect) tangle->tangled_checks = 0;
        return;
    }
    lmb_body_fetch(body);
    if (lmb_body_untangle(body)) lmb_lift_out_of_planes(lmb_body_reclaim(body), &world->solids);
}

static bool is_quiet(lmb_body *body) {
    lmb_loan *loan = body->loan;
    bool held = body->near_count || body->pin_count || body->shape->view.kind == LMB_SOFT_POKE;
    float speed = lmb_min(body->shape->size, sqrtf(body->shape->size)) * (held ? QUIET_SPEED : QUIET_FLOATING_SPEED);
    bool still = loan->is_current && loan->summary.furthest_move <= speed * body->step_seconds && !body->pins_moving &&
                 !body->meeting->disturbed && lmb_v3_is_zero(body->force);
    loan->still_seconds = still ? loan->still_seconds + body->step_seconds : 0;
    return loan->still_seconds >= QUIET_SECONDS;
}

/* A poke body stops by itself, in steps on the CPU that then cost nothing. */
static bool is_settling(lmb_body *body) {
    bool stirred = body->pins_moving || body->meeting->disturbed;
    return is_quiet(body) || (((const lmb_poke_state *)body->state)->steps_awake < 2 && !stirred);
}

static bool falls_asleep(const lmb_world *world, const lmb_island *island) {
    lmb_body *body = island->bodies[0];
    if (world->settings.disable_sleep || !is_quiet(body)) return false;
    body->still_steps = (uint32_t)(body->loan->still_seconds / body->step_seconds);
    lmb_body_reclaim(body);
    lmb_island_doze(world, island);
    return body->asleep;
}

static bool hand_over(const lmb_world *world, lmb_body *body) {
    footing last = swap_footing(body, (footing){0});
    find_colliders(body);
    bool lacking = lacks_for_colliders(body);
    footing next = swap_footing(body, last);
    if (lacking) return false;
    untangle(world, body);
    if (body->loan->is_refused || !lmb_loan_prepare(body)) return false;
    lmb_offload_step step = plan_step(world, body);
    swap_footing(body, next);
    lmb_offload_collider colliders[LMB_OFFLOAD_MOST_COLLIDERS];
    list_colliders(body, colliders);
    step.colliders = colliders;
    step.collider_count = body->near_count;
    if (body->shape->view.kind == LMB_SOFT_POKE) lmb_poke_wake(body);
    move_plan(&step, colliders, lmb_body_origin_lag(body));
    if (!lmb_loan_step(body, &step)) return false;
    report_contacts(body, step.origin_move);
    lmb_body_move_origin(body, step.origin_move);
    if (body->shape->view.kind == LMB_SOFT_POKE) lmb_poke_take_place(body);
    body->pins_moving = body->member->touched = false;
    return true;
}

/* Whether the CPU has nothing left to do for it in this step. */
static bool step_island(const lmb_world *world, const lmb_island *island) {
    bool lacking = false;
    for (uint32_t b = 0; b < island->count; b++) lacking |= lacks_for_body(island->bodies[b], island);
    lmb_body *body = island->bodies[0];
    if (lacking || body->loan->is_refused) return false;
    if (body->shape->view.kind == LMB_SOFT_POKE) return !is_settling(body) && hand_over(world, body);
    return falls_asleep(world, island) || hand_over(world, body);
}

void lmb_offload_catch_up(lmb_world *world) {
    for (uint32_t i = 0; world->settings.offload && i < world->bodies.count; i++)
        if (lmb_world_body_at(world, i)) lmb_loan_summarize(lmb_world_body_at(world, i));
}

void lmb_offload_islands(lmb_world *world) {
    if (!world->settings.offload) return;
    lmb_islands *islands = world->islands;
    uint32_t kept = 0;
    for (const lmb_island *island = islands->list; island < islands->list + islands->count; island++) {
        bool done = step_island(world, island);
        for (lmb_body **body = island->bodies; body < island->bodies + island->count; body++)
            (*body)->loan->last_pins = (lmb_placement){(*body)->pin_position, (*body)->pin_rotation};
        if (done) {
            islands->particle_count -= island->particle_count;
            continue;
        }
        for (uint32_t b = 0; b < island->count; b++) lmb_body_reclaim(island->bodies[b])->loan->collider_count = 0;
        islands->list[kept++] = *island;
    }
    islands->count = kept;
    if (world->settings.offload->read_back) lmb_world_fetch(world);
}
