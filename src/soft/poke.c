/* A poke body's making and its step. */
#include "soft/poke.h"

#include "soft/collider/meeting.h"
#include "soft/kernels.h"

#include <string.h>

#define FREQUENCY_AT_A_METRE 1.6f
#define DEEPEST_DENT 0.35f     /* Of the body's width. */
#define UNSEEN_AMPLITUDE 2e-5f /* Of its size. */

enum { CHUNK_GRAIN = 2, WALK_GRAIN = 32, HALVINGS = 30, NEWTON_STEPS = 8 };

static const lmb_poke_kernels *kernels_of(const lmb_body *body) { return LMB_PICK_SIMD(lmb_poke_kernels, body->simd); }

static bool build(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding, lmb_arena *scratch,
                  lmb_error *error) {
    return lmb_weld_surface(shape, surface, embedding, scratch, error) &&
           lmb_shape_finish(shape, &(lmb_shape_details){0}, scratch, error);
}

static lmb_soft_material defaults(const lmb_rest_shape *shape) {
    return (lmb_soft_material){.frequency = lmb_clamp(FREQUENCY_AT_A_METRE / sqrtf(shape->size), 1, 8),
                               .damping_ratio = 0.28f,
                               .impact = 1,
                               .air_drag = LMB_ZERO};
}

static void measure_gradients(lmb_body *body, lmb_team *team) {
    lmb_team_for(team, body->shape->group_count, WALK_GRAIN, LMB_PICK_SIMD(lmb_gas_kernels, body->simd)->measure, body);
}

static void measure_volume(lmb_body *body, lmb_team *team, double volume[3]) {
    const lmb_poke *own = body->own;
    lmb_team_for(team, own->chunk_count, CHUNK_GRAIN, kernels_of(body)->locate, body);
    measure_gradients(body, team);
    lmb_team_for(team, own->chunk_count, CHUNK_GRAIN, kernels_of(body)->weigh, body);
    for (int power = 0; power < 3; power++) {
        volume[power] = 0;
        for (uint32_t c = 0; c < own->chunk_count; c++) volume[power] += own->sums[c].volume[power];
    }
}

/* The volume is exactly a cubic in the swell, so one walk over the surface serves however deep the dent is. */
static float swell_to_keep_volume(lmb_body *body, lmb_team *team) {
    if (!body->shape->gas.first_step) return 0;
    const lmb_poke *own = body->own;
    double v[3], s = 0;
    measure_volume(body, team, v);
    for (int i = 0; i < NEWTON_STEPS; i++) {
        double slope = 3 * (v[1] + s * (2 * v[2] + s * own->cubic));
        if (!(slope > 0)) break;
        s -= (v[0] - own->rest_volume + s * (3 * v[1] + s * (3 * v[2] + s * own->cubic))) / slope;
        s = lmb_clamp((float)s, -own->deepest, own->deepest);
    }
    return (float)s;
}

static void find_normals(lmb_body *body) {
    lmb_poke *own = body->own;
    uint32_t count = body->shape->view.particles.particle_count;
    double volume[3];
    measure_volume(body, NULL, volume);
    own->rest_volume = volume[0];
    for (uint32_t i = 0; i < count; i++)
        body->scratch[i] = lmb_with_w(lmb_v3_unit(lmb_rows_get(body->gas[i / LMB_GROUP].gradient, i)), 0);
    for (uint32_t p = 0; p < body->pin_count; p++) body->scratch[body->pins[p]] = (lmb_vec4){0, 0, 0, 0};
    measure_gradients(body, NULL);
    for (uint32_t i = 0; i < count; i++) {
        lmb_poke_rest *rest = &own->rest[i / LMB_GROUP];
        lmb_rows_set(rest->normal, i, lmb_xyz(body->scratch[i]));
        lmb_rows_set(rest->spread, i, lmb_rows_get(body->gas[i / LMB_GROUP].gradient, i));
        own->cubic += body->gas[i / LMB_GROUP].volume[i % LMB_GROUP];
    }
}

void lmb_poke_take_place(lmb_body *body) {
    lmb_poke_state *state = body->state;
    lmb_vec3 at = body->pin_position,
             arm = lmb_quat_rotate(body->pin_rotation, lmb_bounds_center(body->shape->view.bounds));
    state->rotation = body->pin_rotation;
    state->middle = lmb_v3((float)(at.x - body->origin[0] + arm.x), (float)(at.y - body->origin[1] + arm.y),
                           (float)(at.z - body->origin[2] + arm.z));
    body->pins_moving = false;
}

static void stop(lmb_body *body) {
    lmb_poke_state *state = body->state;
    memset(state->groups, 0, body->shape->group_count * sizeof *state->groups);
    state->swell = 0;
}

/* By the step's own arithmetic, so that settling brings back these very bits. */
static void start_at_rest(lmb_body *body) {
    stop(body);
    lmb_body_measure(body);
    lmb_body_recenter(body);
    lmb_poke_take_place(body);
    for (int i = 0; i < 2; i++) kernels_of(body)->place(body, 0, ((lmb_poke *)body->own)->chunk_count);
    lmb_poke_wake(body);
}

static bool create(lmb_body *body, const lmb_body_desc *desc, lmb_error *error) {
    (void)desc;
    const lmb_rest_shape *shape = body->shape;
    body->state_size = sizeof(lmb_poke_state) + shape->group_count * sizeof(lmb_poke_motion);
    body->state = lmb_arena_allocate(&body->arena, 1, body->state_size, error);
    lmb_poke *own = body->own = lmb_arena_allocate(&body->arena, 1, sizeof *own, error);
    if (!body->state || !own) return false;
    own->chunk_count = (shape->group_count + LMB_POKE_CHUNK - 1) / LMB_POKE_CHUNK;
    own->rest = lmb_arena_allocate(&body->arena, shape->group_count, sizeof *own->rest, error);
    own->sums = lmb_arena_allocate(&body->arena, own->chunk_count, sizeof *own->sums, error);
    if (!own->rest || !own->sums) return false;
    own->deepest = DEEPEST_DENT * lmb_max(shape->extents.y, shape->size / 4);
    for (uint32_t i = 0; i < shape->view.particles.particle_count; i++)
        lmb_rows_set(own->rest[i / LMB_GROUP].place, i,
                     lmb_v3_sub(shape->view.particles.positions[i], lmb_bounds_center(shape->view.bounds)));
    if (shape->gas.first_step) find_normals(body);
    start_at_rest(body);
    return true;
}

/* The oscillator's exact step is a matrix exponential. Squaring a tiny step finds it for any damping, under or over. */
static void tune(lmb_body *body) {
    double rate = body->wobble_frequency, h = body->step_seconds / (double)(1 << HALVINGS);
    double pull = rate * rate * h, loss = (2 * body->material.damping_ratio * rate + body->material.drag) * h;
    /* Less the identity, which would round it away. */
    double a = -pull * h / 2, b = h * (1 - loss / 2), c = -pull * (1 - loss / 2), d = a - loss * (1 - loss / 2);
    for (int i = 0; i < HALVINGS; i++) {
        double crossed = b * c, trace = 2 + a + d;
        a = a * (2 + a) + crossed, d = d * (2 + d) + crossed;
        b *= trace, c *= trace;
    }
    lmb_poke *own = body->own;
    own->advance[0][0] = (float)(1 + a), own->advance[0][1] = (float)b;
    own->advance[1][0] = (float)c, own->advance[1][1] = (float)(1 + d);
    body->substeps = 1;
}

static bool is_ringing(const lmb_body *body) {
    const lmb_poke *own = body->own;
    float unseen = UNSEEN_AMPLITUDE * body->shape->size;
    for (uint32_t c = 0; c < own->chunk_count; c++)
        if (own->sums[c].peak > unseen * unseen) return true;
    return false;
}

/* Advancing may turn their zeros negative, which would show in the world's hash and not in a snapshot. */
static void clear_spare_lanes(lmb_body *body) {
    lmb_poke_motion *groups = ((lmb_poke_state *)body->state)->groups;
    for (uint32_t i = body->shape->view.particles.particle_count; i < body->shape->group_count * LMB_GROUP; i++) {
        lmb_rows_set(groups[i / LMB_GROUP].offset, i, lmb_v3(0, 0, 0));
        lmb_rows_set(groups[i / LMB_GROUP].rate, i, lmb_v3(0, 0, 0));
    }
}

static void step(const lmb_world *world, lmb_body *body, lmb_team *team) {
    (void)world;
    lmb_poke *own = body->own;
    lmb_poke_state *state = body->state;
    if (body->pins_moving || body->meeting->disturbed) lmb_poke_wake(body);
    if (!state->steps_awake) return;

    lmb_body_recenter(body);
    lmb_vec3 last_middle = state->middle;
    lmb_quat last_rotation = state->rotation;
    lmb_poke_take_place(body);
    lmb_team_for(team, own->chunk_count, CHUNK_GRAIN, kernels_of(body)->advance, body);
    clear_spare_lanes(body);
    if (body->hold) lmb_poke_follow_hand(body);
    if (lmb_poke_meet_solids(body, last_middle, last_rotation) || body->hold || is_ringing(body)) {
        state->swell = swell_to_keep_volume(body, team);
        lmb_poke_wake(body);
    } else {
        stop(body);
        state->steps_awake--;
    }
    lmb_team_for(team, own->chunk_count, CHUNK_GRAIN, kernels_of(body)->place, body);
    lmb_body_measure(body);
}

static void teleport(lmb_body *body, lmb_quat turn, bool reset) {
    lmb_poke_state *state = body->state;
    state->middle = lmb_quat_rotate(turn, state->middle);
    state->rotation = lmb_quat_unit(lmb_quat_mul(turn, state->rotation));
    if (reset) start_at_rest(body);
    lmb_poke_wake(body);
}

static void recenter(lmb_body *body, lmb_vec3 move) {
    lmb_poke_state *state = body->state;
    state->middle = lmb_v3_sub(state->middle, move);
}

static void archive_rows(lmb_archive *archive, float *rows, uint32_t i) {
    lmb_vec3 value = lmb_rows_get(rows, i);
    lmb_archive_vec3(archive, &value);
    if (lmb_archive_loads(archive)) lmb_rows_set(rows, i, value);
}

static void archive_state(lmb_body *body, lmb_archive *archive) {
    lmb_poke_state *state = body->state;
    lmb_archive_quat(archive, &state->rotation);
    lmb_archive_vec3(archive, &state->middle);
    lmb_archive_vec3(archive, &state->grabbed);
    lmb_archive_floats(archive, &state->swell, 1);
    lmb_archive_u32(archive, &state->steps_awake, 2);
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        archive_rows(archive, state->groups[i / LMB_GROUP].offset, i);
        archive_rows(archive, state->groups[i / LMB_GROUP].rate, i);
    }
}

const lmb_soft_rules lmb_poke_rules = {.build = build,
                                       .create = create,
                                       .defaults = defaults,
                                       .on_springs = true,
                                       .tune = tune,
                                       .step = step,
                                       .touch_radius = LMB_POKE_RADIUS,
                                       .poke = lmb_poke_push,
                                       .grab = lmb_poke_grab,
                                       .particles_set = lmb_poke_adopt_particles,
                                       .teleport = teleport,
                                       .recenter = recenter,
                                       .archive = archive_state};
