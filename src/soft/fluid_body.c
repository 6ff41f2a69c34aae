/* The rules of a fluid body, and its springs to the centre. */
#include "soft/fluid_body.h"

#include "base/check.h"
#include "base/exact.h"
#include "soft/world.h"

/* Hz for a body 1 m across. It goes as a pendulum's does, so that any size splashes alike. */
#define FREQUENCY 0.6f
#define DAMPING_RATIO 0.55f
#define FRICTION 0.005f
/* Each substep turns a spring by at most this many radians, which keeps its period within 1%. */
#define LARGEST_TURN 0.3
/* Per second: how fast held droplets lose their speed past one another. */
#define GRIP_RATE 400.0f
enum { PAIRS_PER_DROPLET = 24 };

/* A body's `state`. */
typedef struct held_center {
    lmb_vec3 position; /* In the world, after the last step. */
    uint32_t is_held;
} held_center;

static bool is_held(const lmb_body *body) { return body->pin_count || body->pins_placed; }

static bool create(lmb_body *body, const lmb_body_desc *desc, lmb_error *error) {
    (void)desc;
    lmb_arena *arena = &body->arena;
    uint32_t count = body->shape->view.particles.particle_count;
    lmb_fluid *fluid = body->own = lmb_arena_allocate(arena, 1, sizeof *fluid, error);
    body->state = lmb_arena_allocate(arena, 1, body->state_size = sizeof(held_center), error);
    if (!fluid || !body->state) return false;
    fluid->stretches = lmb_arena_allocate(arena, count, sizeof *fluid->stretches, error);
    fluid->midway = lmb_arena_allocate(arena, count, sizeof *fluid->midway, error);
    fluid->balls = lmb_arena_allocate(arena, count, sizeof *fluid->balls, error);
    fluid->pairs = lmb_arena_allocate(arena, count, PAIRS_PER_DROPLET * sizeof *fluid->pairs, error);
    fluid->pair_capacity = (size_t)count * PAIRS_PER_DROPLET;
    return fluid->stretches && fluid->midway && fluid->balls && fluid->pairs &&
           lmb_grid_create(&fluid->grid, count, arena, error);
}

static lmb_soft_material defaults(const lmb_rest_shape *shape) {
    return (lmb_soft_material){.frequency = FREQUENCY / sqrtf(shape->size),
                               .damping_ratio = DAMPING_RATIO,
                               .friction = FRICTION,
                               .collision_margin = ((const lmb_fluid_shape *)shape->own)->margin};
}

static double substep_rate(const lmb_body *body) { return body->wobble_frequency / LARGEST_TURN; }

/* The springs have their own dampers. */
static void damp(lmb_body *body) {
    float kept = (float)lmb_decay(body->material.drag * body->step_seconds);
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count && body->material.drag > 0; i++)
        body->velocities[i] = lmb_with_w(lmb_v3_scale(lmb_xyz(body->velocities[i]), kept), 0);
}

static void start(const lmb_world *world, lmb_body *body) {
    (void)world;
    lmb_fluid *fluid = body->own;
    held_center *last = body->state, now = {body->pin_position, is_held(body)};
    fluid->travel = last->is_held && now.is_held ? lmb_v3_sub(now.position, last->position) : lmb_v3(0, 0, 0);
    *last = now;
    lmb_vec3 center = {0, 0, 0};
    if (now.is_held)
        center = lmb_v3((float)(now.position.x - body->origin[0]), (float)(now.position.y - body->origin[1]),
                        (float)(now.position.z - body->origin[2]));
    bool gather = ((const lmb_fluid_shape *)body->shape->own)->gather;
    float longest = 0;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_vec3 arm = lmb_quat_rotate(body->pin_rotation, body->shape->view.particles.positions[i]);
        fluid->stretches[i] = lmb_v3_sub(lmb_xyz(body->positions[i]), gather ? center : lmb_v3_add(center, arm));
        if (now.is_held) longest = lmb_max(longest, lmb_v3_length(fluid->stretches[i]));
        if (now.is_held || body->hold) body->accelerations[i] = (lmb_vec4){0, 0, 0, 0};
    }
    /* Colliders must be seen in time, however far the centre has jumped. */
    body->top_speed += longest * body->wobble_frequency;
    lmb_pair_droplets(body);
}

lmb_mean_droplet lmb_fluid_mean(const lmb_body *body) {
    const lmb_fluid *fluid = body->own;
    lmb_mean_droplet mean = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        mean.stretch = lmb_v3_add_scaled(mean.stretch, fluid->stretches[i], body->shape->mass_share[i]);
        mean.velocity = lmb_v3_add_scaled(mean.velocity, lmb_xyz(body->velocities[i]), body->shape->mass_share[i]);
    }
    return mean;
}

/* What all the springs' ends share: how far they are from `stretches`' zero, and their move in this substep. */
typedef struct center_motion {
    lmb_vec3 stretch, move;
} center_motion;

static void add_to_center(center_motion *center, const lmb_body *body, uint32_t i, float weight) {
    lmb_vec3 stretch = lmb_v3_add(((const lmb_fluid *)body->own)->stretches[i], lmb_xyz(body->shifts[i]));
    center->stretch = lmb_v3_add_scaled(center->stretch, stretch, weight);
    center->move = lmb_v3_add_scaled(center->move, lmb_droplet_move(body, i), weight);
}

/* A free centre has no mass, so it is wherever its springs balance. In a hand it goes with the droplets that are held,
 * which would otherwise come away by themselves. */
static center_motion find_center(const lmb_body *body, uint32_t substep) {
    center_motion center = {{0, 0, 0}, {0, 0, 0}};
    if (is_held(body)) {
        center.move = lmb_v3_scale(((const lmb_fluid *)body->own)->travel, 1 / (float)body->substeps);
        center.stretch = lmb_v3_scale(center.move, (float)(substep + 1) - (float)body->substeps);
    } else if (body->hold) {
        for (const lmb_held *held = body->hold->held; held < body->hold->held + body->hold->count; held++)
            add_to_center(&center, body, held->particle, held->weight);
    } else {
        for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++)
            add_to_center(&center, body, i, body->shape->mass_share[i]);
    }
    return center;
}

/* The gains give each spring the poles of the trapezoidal rule, so it is stable at any stiffness and loses no more
 * than its damper takes. */
static void pull_to_places(lmb_body *body, center_motion center) {
    const lmb_fluid *fluid = body->own;
    float h = body->substep_seconds, turn = body->wobble_frequency * h, damping = body->material.damping_ratio * turn;
    /* A swing that substeps cannot follow overshoots at each one, and every contact on the way would feed it. */
    damping += lmb_max(turn - 1, 0) * turn / 2;
    float scale = 1 / (1 + damping + turn * turn / 4), spring = turn * turn * scale;
    float damper = 2 * damping * scale - spring;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        if (body->shifts[i].w == 0) continue;
        lmb_vec3 stretch = lmb_v3_add(lmb_v3_sub(fluid->stretches[i], center.stretch), lmb_xyz(body->shifts[i]));
        lmb_vec3 pull = lmb_v3_add_scaled(lmb_v3_scale(stretch, -spring),
                                          lmb_v3_sub(lmb_droplet_move(body, i), center.move), -damper);
        lmb_droplet_nudge(body, i, lmb_v3_add_scaled(pull, fluid->lift, h * h), 1);
    }
}

/* Or the rest, flowing after, would knock them out of the hand. */
static void grip(lmb_body *body) {
    const lmb_hold *hold = body->hold;
    center_motion mean = {{0, 0, 0}, {0, 0, 0}};
    for (const lmb_held *held = hold->held; held < hold->held + hold->count; held++)
        add_to_center(&mean, body, held->particle, held->weight);
    for (const lmb_held *held = hold->held; held < hold->held + hold->count; held++)
        lmb_droplet_nudge(body, held->particle, lmb_v3_sub(mean.move, lmb_droplet_move(body, held->particle)),
                          lmb_min(GRIP_RATE * body->substep_seconds, 1));
}

static void substep(const lmb_world *world, lmb_body *body, uint32_t index, lmb_team *team) {
    (void)team;
    lmb_fluid *fluid = body->own;
    if (!index) fluid->lift = is_held(body) || body->hold ? lmb_v3(0, 0, 0) : lmb_fluid_lift(world, body);
    pull_to_places(body, find_center(body, index));
    lmb_part_droplets(body);
    if (body->hold) grip(body);
}

/* Nothing ties held droplets to one another. Under a pull that fades outwards, those in the middle would fly past the
 * hand to make up for those at the rim, so it takes them all alike. */
static void grab(lmb_body *body, lmb_touch at) {
    lmb_hold *hold = body->hold;
    const float *share = body->shape->mass_share;
    float total = 0;
    for (uint32_t h = 0; h < hold->count; h++) total += share[hold->held[h].particle];
    hold->brakes = true;
    hold->offset = lmb_v3_scale(at.center, -1);
    for (lmb_held *held = hold->held; held < hold->held + hold->count; held++) {
        held->weight = share[held->particle] / total;
        hold->offset = lmb_v3_add_scaled(hold->offset, lmb_xyz(body->positions[held->particle]), held->weight);
    }
}

static void teleport(lmb_body *body, lmb_quat turn, bool reset) {
    (void)turn, (void)reset;
    ((held_center *)body->state)->position = body->pin_position;
}

static void archive_center(lmb_body *body, lmb_archive *archive) {
    held_center *center = body->state;
    lmb_archive_vec3(archive, &center->position);
    lmb_archive_u32(archive, &center->is_held, 1);
}

const lmb_soft_rules lmb_fluid_rules = {.build = lmb_build_fluid,
                                        .create = create,
                                        .defaults = defaults,
                                        .on_springs = true,
                                        .substep_rate = substep_rate,
                                        .damp = damp,
                                        .start = start,
                                        .substep = substep,
                                        .grab = grab,
                                        .teleport = teleport,
                                        .archive = archive_center};

bool lmb_body_droplets(lmb_world *world, lmb_body_id id, float fraction, lmb_droplets *droplets, lmb_error *error) {
    lmb_body *body = lmb_world_find_body(world, id, error);
    if (!body || !lmb_check_range("fraction", fraction, 0, 1, error) || !lmb_check_list("droplets", droplets, 1, error))
        return false;
    const lmb_rest_shape *shape = body->shape;
    if (shape->rules != &lmb_fluid_rules) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the body is not a fluid");
    const lmb_fluid_shape *own = shape->own;
    lmb_vec4 *balls = ((lmb_fluid *)body->own)->balls;
    lmb_body_write_vertices(body, fraction, &(lmb_vertex_streams){&balls->x, .position_stride = sizeof *balls});
    for (uint32_t i = 0; i < shape->view.vertex_count; i++) balls[i].w = shape->radii[i];
    *droplets = (lmb_droplets){balls, own->colors, shape->view.vertex_count, own->blend};
    return true;
}
