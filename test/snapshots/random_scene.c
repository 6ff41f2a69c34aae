#include "random_scene.h"

#include "support/random.h"
#include "support/shapes.h"

static bool one_in(uint64_t *seed, uint32_t odds) { return random_below(seed, odds) == 0; }

/* As likely in each decade. */
static float spread(uint64_t *seed, float low, float high) {
    return low * powf(high / low, random_between(seed, 0, 1));
}

static float sometimes(uint64_t *seed, float low, float high) { return one_in(seed, 3) ? spread(seed, low, high) : 0; }

static lmb_vec3 random_within(uint64_t *seed, float length) {
    return random_vec3(seed, -0.577f * length, 0.577f * length);
}

static lmb_soft_material random_material(uint64_t *seed, float size) {
    lmb_soft_material m = {0};
    if (one_in(seed, 2)) m.tear_strain = spread(seed, 0.005f, 1);
    if (one_in(seed, 2)) m.yield_strain = spread(seed, 0.002f, 0.5f);
    if (one_in(seed, 4)) return m;
    m.density = sometimes(seed, 1, 20000);
    m.young_modulus = sometimes(seed, 100, 1e11f);
    m.poisson_ratio = one_in(seed, 2) ? random_between(seed, 0.01f, 0.4999f) : 0;
    m.thickness = sometimes(seed, 1e-4f, 0.02f) * size;
    m.bend_stiffness = sometimes(seed, 1e-8f, 100);
    m.damping_ratio = one_in(seed, 5) ? LMB_ZERO : sometimes(seed, 0.01f, 50);
    m.drag = sometimes(seed, 0.01f, 100);
    m.air_drag = sometimes(seed, 0.1f, 50);
    m.friction = one_in(seed, 5) ? LMB_ZERO : sometimes(seed, 0.05f, 50);
    m.collision_margin = sometimes(seed, 0.001f, 0.1f) * size;
    m.softness = sometimes(seed, 0.01f, 100);
    m.frequency = sometimes(seed, 0.1f, 200);
    return m;
}

static lmb_vec3 random_place(const random_scene *scene, uint64_t *seed) {
    lmb_vec3 offset = random_within(seed, 1.5f);
    offset.y += 1.1f; /* Now and then in the floor, and often in each other. */
    return lmb_v3_add_scaled(scene->center, offset, scene->size);
}

enum { JELLY, SPRING_JELLY, CLOTH, BALLOON, POKE, FLUID, RIG, FLESH, WORN, DRESSED, SPRINGS, WATER, ROLES };

static void cast_as(const random_scene *scene, uint32_t role, uint64_t *seed, lmb_actor_desc *desc) {
    static const lmb_soft_kind KINDS[ROLES] = {LMB_SOFT_JELLY, LMB_SOFT_JELLY, LMB_SOFT_CLOTH, LMB_SOFT_BALLOON,
                                               LMB_SOFT_POKE,  LMB_SOFT_FLUID, LMB_SOFT_RIG,   LMB_SOFT_FLESH,
                                               LMB_SOFT_CLOTH, LMB_SOFT_FLESH};
    static const lmb_bounds TOP = {{-1, 0.45f, -1}, {1, 1, 1}};
    static const char *const CAPE = "cape", *const BODY = "body";
    static const lmb_bone_chain TAIL = {.bone = "tail"};
    static const lmb_waves WAVES = {.waves = {{.amplitude = 0.05f, .wavelength = 0.7f}}, .wave_count = 1};
    prop shape = one_in(seed, 2) ? PROP_CUBE : PROP_BALL;
    desc->model = scene->props->models[role == WATER   ? PROP_POND
                                       : role >= RIG   ? PROP_PUPPET
                                       : role == CLOTH ? PROP_FLAG
                                                       : shape];
    if (role == WATER) desc->waves = &WAVES;
    if (role == SPRINGS || (role >= FLESH && role < WATER && one_in(seed, 2)))
        desc->springs = (lmb_actor_springs_desc){.chains = &TAIL, .chain_count = 1};
    if (!KINDS[role]) return;
    lmb_soft_desc *soft = &desc->soft;
    *soft = (lmb_soft_desc){.kind = KINDS[role], .material = random_material(seed, desc->scale), .droplet_count = 16};
    soft->self_collision = one_in(seed, 2);
    soft->raymarch = !one_in(seed, 8);
    if (role == SPRING_JELLY) soft->structure = one_in(seed, 2) ? LMB_JELLY_PAIRS : LMB_JELLY_EDGES;
    if (role == JELLY || KINDS[role] == LMB_SOFT_FLESH)
        soft->cell_size = desc->scale * random_between(seed, 0.25f, 0.5f);
    if (role >= FLESH) soft->parts = role == WORN ? &CAPE : &BODY, soft->part_count = 1;
    if (role <= RIG && one_in(seed, role == CLOTH ? 2 : 5)) soft->pins = &TOP, soft->pin_count = 1;
}

static void add_random_actor(const random_scene *scene, const char *name, uint32_t role, uint64_t *seed) {
    static const char *const CAPE = "cape";
    lmb_actor_desc desc = {.name = name, .scale = scene->size * spread(seed, 0.4f, 2)};
    desc.position = random_place(scene, seed);
    desc.rotation = random_rotation(seed);
    desc.inertia = sometimes(seed, 0.05f, 1);
    if (one_in(seed, 4)) desc.travel = random_within(seed, scene->speed);
    cast_as(scene, role, seed, &desc);
    lmb_soft_desc cape = {LMB_SOFT_CLOTH, .parts = &CAPE, .part_count = 1,
                          .material = random_material(seed, desc.scale)};
    if (role == DRESSED) desc.more_soft = &cape, desc.more_soft_count = 1;
    lmb_poke_desc poke = {.time = 0.1, .period = 2.5, .point = {0.3f, 0.1f, 0.2f}, .strength = scene->speed};
    if (role < RIG && one_in(seed, 3)) desc.soft.pokes = &poke, desc.soft.poke_count = 1;
    lmb_actor_id actor = add_actor(scene->stage, desc);
    /* Or the hip would jump back, in no time, whenever "stride" loops. */
    if (role >= FLESH && role < WATER)
        expect_ok(lmb_actor_set_root_motion(scene->stage, actor, "hip", LMB_ROOT_TRAVEL, &error), &error);
}

void random_scene_add_guest(const random_scene *scene) {
    uint64_t seed = ~scene->seed;
    add_random_actor(scene, "guest", random_below(&seed, ROLES), &seed);
}

static void add_random_collider(const random_scene *scene, uint64_t *seed, lmb_collider_shape last_shape) {
    lmb_collider_desc desc = {.shape = LMB_COLLIDER_SPHERE + random_below(seed, last_shape)};
    desc.position = random_place(scene, seed);
    desc.rotation = random_rotation(seed);
    desc.friction = sometimes(seed, 0.01f, 50);
    lmb_vec3 sides = lmb_v3_scale(random_vec3(seed, 0.01f, 0.7f), scene->size);
    soup box = {0};
    if (desc.shape == LMB_COLLIDER_MESH) {
        soup_add_box(&box, lmb_v3(0, 0, 0), lmb_v3_scale(sides, 2), 2);
        desc.vertices = box.positions, desc.vertex_count = box.vertex_count;
        desc.triangles = box.triangles, desc.triangle_count = box.triangle_count;
    } else if (desc.shape == LMB_COLLIDER_BOX) {
        desc.half_extents = sides;
    } else {
        desc.radius = sides.x, desc.half_height = sides.y;
    }
    if (one_in(seed, 2)) desc.velocity = random_within(seed, scene->speed);
    if (one_in(seed, 3)) desc.angular_velocity = random_within(seed, scene->speed / scene->size);
    desc.mass = sometimes(seed, 0.01f, 1e5f) * scene->size * scene->size * scene->size;
    expect_ok(lmb_world_add_collider(lmb_stage_world(scene->stage), &desc, NULL, &error), &error);
    soup_free(&box);
}

static lmb_world_desc random_settings(const random_scene *scene, uint64_t *seed) {
    lmb_world_desc world = {.substep_budget = 4 + random_below(seed, 20)};
    if (one_in(seed, 3)) world.substeps = 1 + random_below(seed, 8);
    if (one_in(seed, 3)) {
        world.gravity = lmb_v3_add(lmb_v3(0, -1, 0), random_within(seed, 0.5f));
        world.gravity = lmb_v3_scale(world.gravity, spread(seed, 0.5f, 200));
    }
    world.disable_gravity = one_in(seed, 10);
    world.disable_sleep = one_in(seed, 5);
    if (one_in(seed, 3)) world.wind = random_within(seed, 3 * scene->speed);
    return world;
}

random_scene random_scene_make(const props *all, uint64_t seed, const lmb_context *context) {
    static const char *const NAMES[] = {"first", "second", "third", "fourth"};
    random_scene scene = {.props = all, .seed = seed};
    scene.size = spread(&seed, 0.03f, 30);
    scene.speed = spread(&seed, 0.5f, 15) * sqrtf(scene.size);
    scene.step_seconds = one_in(&seed, 4) ? spread(&seed, 0.004f, 0.05f) : STEP;
    if (one_in(&seed, 4)) scene.center = random_within(&seed, 3000 * scene.size);
    lmb_stage_desc desc = {
        .context = context, .world = random_settings(&scene, &seed), .step_seconds = scene.step_seconds};
    scene.stage = lmb_stage_create(&desc, &error);
    expect_ok(scene.stage, &error);
    lmb_collider_desc floor = {.position = scene.center, .friction = sometimes(&seed, 0.01f, 50)};
    expect_ok(lmb_world_add_collider(lmb_stage_world(scene.stage), &floor, NULL, &error), &error);
    for (uint32_t left = random_below(&seed, 4); left; left--) add_random_collider(&scene, &seed, LMB_COLLIDER_MESH);
    /* Consecutive seeds go through every role. */
    for (uint32_t i = 0, count = 2 + random_below(&seed, 3); i < count; i++)
        add_random_actor(&scene, NAMES[i], i ? random_below(&seed, ROLES) : (uint32_t)(scene.seed % ROLES), &seed);
    return scene;
}

static lmb_actor_id pick_actor(const lmb_stage *stage, uint64_t *seed) {
    lmb_actor_id id = {0};
    for (uint32_t skip = random_below(seed, 60); skip || !id.generation; skip -= skip > 0)
        id = lmb_stage_next_actor(stage, id);
    return id;
}

static lmb_collider_id pick_collider(const lmb_world *world, uint64_t *seed) {
    lmb_collider_id id = {0};
    for (uint32_t skip = 2 + random_below(seed, 3); skip; skip--) id = lmb_world_next_collider(world, id);
    const lmb_collider_desc *desc = lmb_collider_data(world, id);
    return desc && desc->shape != LMB_COLLIDER_PLANE ? id : (lmb_collider_id){0};
}

static void teleport(random_scene *scene, lmb_actor_id actor, bool reset, uint64_t *seed) {
    lmb_vec3 place = random_place(scene, seed);
    scene->kicks++;
    expect_ok(lmb_actor_teleport(scene->stage, actor, place, random_rotation(seed), reset, &error), &error);
}

/* Some of these do not suit every kind, and a refusal is as good an outcome as any. */
static void touch_body(random_scene *scene, lmb_actor_id actor, uint64_t *seed) {
    lmb_world *world = lmb_stage_world(scene->stage);
    lmb_body_id id = lmb_actor_body(scene->stage, actor,
                                    (int)random_below(seed, (uint32_t)lmb_actor_part_count(scene->stage, actor)));
    lmb_body_view body = lmb_body_data(world, id);
    if (!body.shape) return;
    lmb_vec4 at = body.positions[random_below(seed, body.particle_count)];
    lmb_vec3 point = lmb_v3_add(body.origin, lmb_v3(at.x, at.y, at.z)), velocity = random_within(seed, scene->speed);
    lmb_soft_material material = random_material(seed, scene->size);
    uint32_t choice = random_below(seed, 8);
    scene->kicks += choice < 4;
    switch (choice) {
    case 0:
    case 1: lmb_body_poke(world, id, point, 0, velocity, NULL); break;
    case 2: lmb_body_add_impulse(world, id, lmb_v3_scale(velocity, body.material.mass), NULL, NULL); break;
    case 3:
        if (lmb_body_grab(world, id, point, 0, NULL))
            lmb_body_drag(world, id, lmb_v3_add(point, random_within(seed, 2 * scene->size)), NULL);
        break;
    case 4:
        /* At rest, since stiffening a body that is bent would put in energy without limit. */
        teleport(scene, actor, true, seed);
        lmb_body_set_material(world, id, &material, NULL);
        break;
    case 5: lmb_body_set_target_velocity(world, id, &(lmb_target_velocity){velocity, 20, one_in(seed, 2)}, NULL); break;
    default: lmb_body_let_go(world, id); lmb_body_set_target_velocity(world, id, NULL, NULL);
    }
}

/* A cut frees what a heavier body has stored in a sheet by stretching it: strain² × modulus ÷ density ÷ 2 a kilogram.
 */
static void note_stretch(random_scene *scene, lmb_actor_id actor) {
    lmb_body_view body = lmb_body_data(lmb_stage_world(scene->stage), lmb_actor_body(scene->stage, actor, 0));
    if (!body.shape || lmb_rest_shape_data(body.shape)->kind != LMB_SOFT_CLOTH) return;
    const lmb_particles_desc *rest = &lmb_rest_shape_data(body.shape)->particles;
    float squares = 0;
    for (const uint32_t *ends = rest->edges; ends < rest->edges + 2 * (size_t)rest->edge_count; ends += 2) {
        lmb_vec4 a = body.positions[ends[0]], b = body.positions[ends[1]];
        float length = lmb_v3_length(lmb_v3_sub(rest->positions[ends[0]], rest->positions[ends[1]]));
        float strain = lmb_max(lmb_v3_length(lmb_v3(a.x - b.x, a.y - b.y, a.z - b.z)) / length - 1, 0);
        squares += strain * strain / (float)rest->edge_count;
    }
    /* Substeps hold no modulus at which sound would cross more than about an edge in each. */
    float sound = lmb_min(sqrtf(body.material.young_modulus / body.material.density),
                          scene->size / 3 * (float)(body.substeps / scene->step_seconds));
    scene->tug = lmb_max(scene->tug, sound * sqrtf(squares));
}

static void steer_actor(random_scene *scene, lmb_actor_id actor, uint64_t *seed) {
    static const char *const CLIPS[] = {"sway", "stride", "bow", "none"};
    lmb_stage *stage = scene->stage;
    lmb_vec3 place = lmb_bounds_center(lmb_actor_bounds(stage, actor));
    lmb_quat turn = random_rotation(seed);
    lmb_blade blade;
    switch (random_below(seed, 5)) {
    case 0: teleport(scene, actor, one_in(seed, 2), seed); break;
    case 1:
        for (int c = 0; c < 4; c++) {
            lmb_vec3 corner = lmb_v3(c == 1 || c == 2 ? 1.0f : -1.0f, c > 1 ? 1.0f : -1.0f, 0);
            blade.corners[c] = lmb_v3_add_scaled(place, lmb_quat_rotate(turn, corner), scene->size);
        }
        note_stretch(scene, actor);
        lmb_actor_cut(stage, actor, &blade, NULL);
        break;
    case 2:
        lmb_actor_set_felt_motion(stage, actor, random_between(seed, 0, 1), lmb_v3(0, 0, scene->speed), NULL);
        break;
    default: {
        const char *clip = CLIPS[random_below(seed, 4)];
        lmb_actor_fade_to(stage, actor, clip, random_between(seed, 0.1f, 0.5f), NULL);
    }
    }
}

static void change_world(random_scene *scene, uint64_t *seed) {
    lmb_world *world = lmb_stage_world(scene->stage);
    lmb_collider_id id = pick_collider(world, seed);
    const lmb_collider_desc *collider = lmb_collider_data(world, id);
    lmb_actor_id guest = find_actor(scene->stage, "guest");
    lmb_world_desc settings = random_settings(scene, seed);
    switch (random_below(seed, 4)) {
    case 0: expect_ok(lmb_world_set_settings(world, &settings, &error), &error); break;
    case 1: guest.generation ? lmb_stage_remove(scene->stage, guest) : random_scene_add_guest(scene); break;
    case 2:
        if (!collider)
            add_random_collider(scene, seed, LMB_COLLIDER_BOX);
        else if (collider->shape != LMB_COLLIDER_MESH)
            lmb_world_remove_collider(world, id);
        break;
    default:
        if (!collider) break;
        lmb_vec3 place = random_place(scene, seed);
        float seconds = lmb_v3_length(lmb_v3_sub(place, collider->position)) / scene->speed;
        expect_ok(lmb_collider_move(world, id, place, collider->rotation, seconds, &error), &error);
    }
}

/* Moving a fluid's root ties it there by springs, however far it has run. */
static void note_tug(random_scene *scene, lmb_actor_id actor, lmb_vec3 root) {
    lmb_body_view body = lmb_body_data(lmb_stage_world(scene->stage), lmb_actor_body(scene->stage, actor, 0));
    if (!body.shape || lmb_rest_shape_data(body.shape)->kind != LMB_SOFT_FLUID) return;
    float stretch = lmb_v3_length(lmb_v3_sub(lmb_v3_add(body.origin, lmb_bounds_center(body.bounds)), root));
    scene->tug = lmb_max(scene->tug, 2 * (float)LMB_PI * body.material.frequency * stretch);
}

/* For one spell in three, an actor's root is carried along a straight line. */
static void carry_an_actor(random_scene *scene, int frame) {
    uint64_t seed = scene->seed * 7919 + (uint64_t)frame / 20;
    if (!one_in(&seed, 3)) return;
    lmb_actor_id actor = pick_actor(scene->stage, &seed);
    lmb_transform root = lmb_node_transform(lmb_stage_graph(scene->stage), lmb_actor_root(scene->stage, actor));
    lmb_vec3 place = lmb_v3_add(root.position, random_within(&seed, scene->speed * (float)scene->step_seconds));
    place.y = lmb_max(place.y, lmb_min(root.position.y, scene->center.y + scene->size));
    if (frame % 20 == 0) note_tug(scene, actor, place);
    expect_ok(lmb_actor_move(scene->stage, actor, place, root.rotation, &error), &error);
}

void random_scene_meddle(random_scene *scene, int frame) {
    carry_an_actor(scene, frame);
    uint64_t seed = scene->seed << 20 | (uint64_t)frame;
    uint32_t choice = random_below(&seed, 60);
    lmb_actor_id actor = pick_actor(scene->stage, &seed);
    if (choice < 3) touch_body(scene, actor, &seed);
    if (choice == 3 || choice == 4) steer_actor(scene, actor, &seed);
    if (choice == 5) change_world(scene, &seed);
}
