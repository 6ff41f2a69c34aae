#include "soft/rig.h"
#include "support/random.h"

static lmb_error error;
static const lmb_quat UNTURNED = {0, 0, 0, 1};

typedef struct blob {
    lmb_world *world;
    lmb_body_id body;
    uint32_t count;
} blob;

static lmb_rest_shape *filled(const soup *surface, uint32_t count, const lmb_context *context, lmb_error *why) {
    lmb_mesh *mesh = soup_mesh(surface, NULL);
    lmb_rest_shape *shape = lmb_rest_shape_from_surface(
        &(lmb_soft_surface_desc){.context = context, .kind = LMB_SOFT_FLUID, .mesh = mesh, .droplet_count = count},
        why);
    lmb_mesh_unref(mesh);
    return shape;
}

/* Takes over the reference to the shape. */
static blob start(lmb_body_desc desc, bool floor) {
    expect_ok(desc.shape, &error);
    blob b = {lmb_world_create(NULL, &error), .count = lmb_rest_shape_data(desc.shape)->vertex_count};
    expect_ok(lmb_world_add_body(b.world, &desc, &b.body, &error), &error);
    lmb_rest_shape_unref(desc.shape);
    expect(!floor || lmb_world_add_collider(b.world, &(lmb_collider_desc){0}, NULL, NULL));
    return b;
}

static blob start_cube(float side, lmb_vec3 position) {
    soup cube = box_soup(lmb_v3(side, side, side), 1);
    blob b = start((lmb_body_desc){.shape = filled(&cube, 200, NULL, &error), .position = position}, true);
    soup_free(&cube);
    return b;
}

static void run(const blob *b, double seconds) {
    for (long steps = lround(seconds * 60); steps > 0; steps--) expect(lmb_world_step(b->world, STEP, NULL));
}

static lmb_vec3 xyz(lmb_vec4 v) { return lmb_v3(v.x, v.y, v.z); }

static lmb_vec3 droplet(const blob *b, uint32_t i) {
    lmb_body_view view = lmb_body_data(b->world, b->body);
    return lmb_v3_add(view.origin, xyz(view.positions[i]));
}

static lmb_vec3 middle(const blob *b) {
    lmb_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < b->count; i++) sum = lmb_v3_add(sum, droplet(b, i));
    return lmb_v3_scale(sum, 1 / (float)b->count);
}

static lmb_vec3 sides(const blob *b) {
    lmb_bounds bounds = lmb_body_data(b->world, b->body).bounds;
    return lmb_v3_sub(bounds.max, bounds.min);
}

/* How far the worst droplet is from its place, taking the first to be in its own. */
static float disorder(const blob *b) {
    lmb_body_view view = lmb_body_data(b->world, b->body);
    const lmb_vec3 *rest = lmb_rest_shape_data(view.shape)->particles.positions;
    float worst = 0;
    for (uint32_t i = 0; i < b->count; i++) {
        lmb_vec3 span = lmb_v3_sub(xyz(view.positions[i]), xyz(view.positions[0]));
        float off = lmb_v3_length(lmb_v3_sub(span, lmb_v3_sub(rest[i], rest[0])));
        expect(isfinite(off));
        worst = lmb_max(worst, off);
    }
    return worst;
}

static float least_gap(const blob *b) {
    float least = INFINITY;
    for (uint32_t i = 0; i < b->count; i++)
        for (uint32_t j = 0; j < i; j++)
            least = lmb_min(least, lmb_v3_length(lmb_v3_sub(droplet(b, i), droplet(b, j))));
    return least;
}

/* 0.1 kg on a spring of 6 N/m with a damper of 0.2 N·s/m. */
static lmb_soft_material spring_material(int droplets) {
    return (lmb_soft_material){.mass = 0.1f * (float)droplets,
                               .frequency = (float)(sqrt(6 / 0.1) / (2 * LMB_PI)),
                               .damping_ratio = (float)(0.2 / (2 * sqrt(6 * 0.1))),
                               .drag = 0.2f,
                               .collision_margin = 0.2f};
}

TEST(a_droplet_swings_on_its_spring_as_theory_says) {
    lmb_droplets_desc desc = {.balls = &(lmb_vec4){2, 0, 0, 0.4f}, .count = 1, .gather = true};
    blob b = start((lmb_body_desc){lmb_rest_shape_from_droplets(&desc, &error), .material = spring_material(1)}, false);
    expect(lmb_body_move_pins(b.world, b.body, lmb_v3(0, 0, 0), UNTURNED, NULL));
    double decay = (0.2 / 0.1 + 0.2) / 2, rate = sqrt(6 / 0.1 - decay * decay);
    for (int step = 1; step <= 180; step++) {
        run(&b, STEP);
        double t = step / 60.0, envelope = 2 * exp(-decay * t);
        float x = (float)(envelope * (cos(rate * t) + decay / rate * sin(rate * t)));
        expect_near_vec3(droplet(&b, 0), lmb_v3(x, 0, 0), 0.02 * envelope);
    }
    lmb_world_destroy(b.world);
}

TEST(scattered_droplets_gather_round_a_centre_keep_apart_and_follow_it) {
    uint64_t seed = 14;
    lmb_vec4 balls[8], colors[8];
    for (int i = 0; i < 8; i++) {
        lmb_vec3 at = random_vec3(&seed, -2, 2);
        balls[i] = (lmb_vec4){at.x, at.y, at.z, 0.4f};
        colors[i] = (lmb_vec4){(float)i / 8, 0.5f, 0, 1};
    }
    lmb_droplets_desc desc = {NULL, balls, colors, 8, 1.5f, .gather = true};
    blob b = start((lmb_body_desc){lmb_rest_shape_from_droplets(&desc, &error), .material = spring_material(8)}, false);
    for (int move = 0; move < 2; move++) {
        lmb_vec3 center = lmb_v3_scale(lmb_v3(5, 3, -1), (float)move);
        expect(lmb_body_move_pins(b.world, b.body, center, UNTURNED, NULL));
        run(&b, 10);
        expect_near_vec3(middle(&b), center, 0.01);
        expect_between(least_gap(&b), 1.18, 1.2);
        for (uint32_t i = 0; i < 8; i++) expect(lmb_v3_length(lmb_v3_sub(droplet(&b, i), center)) < 1.5f);
    }
    expect(lmb_body_poke(b.world, b.body, droplet(&b, 3), 0, lmb_v3(0, 9, 0), NULL));
    run(&b, STEP);
    lmb_droplets drawn;
    expect_ok(lmb_body_droplets(b.world, b.body, 0.5f, &drawn, &error), &error);
    lmb_body_view view = lmb_body_data(b.world, b.body);
    expect(drawn.count == 8 && drawn.blend == 1.5f && drawn.balls[3].w == 0.4f && drawn.colors[3].x == 0.375f);
    expect(view.positions[3].y > view.last_positions[3].y + 0.02f);
    expect_near(drawn.balls[3].y, (view.positions[3].y + view.last_positions[3].y) / 2, 1e-5);
    lmb_world_destroy(b.world);
}

/* Loose spheres fill about 64% of their room, and none can fill more than 74%. */
TEST(droplets_that_start_at_one_point_take_up_their_volume) {
    enum { COUNT = 300 };
    lmb_vec4 balls[COUNT];
    for (int i = 0; i < COUNT; i++) balls[i] = (lmb_vec4){0, 0, 0, 0.1f};
    lmb_droplets_desc desc = {.balls = balls, .count = COUNT, .gather = true};
    blob b = start((lmb_body_desc){.shape = lmb_rest_shape_from_droplets(&desc, &error)}, false);
    expect(lmb_body_move_pins(b.world, b.body, lmb_v3(0, 0, 0), UNTURNED, NULL));
    run(&b, 4);
    double squares = 0;
    for (uint32_t i = 0; i < COUNT; i++) squares += lmb_v3_dot(droplet(&b, i), droplet(&b, i)) / COUNT;
    expect_between(COUNT * pow(0.1 / sqrt(squares * 5 / 3), 3), 0.5, 0.74);
    expect(least_gap(&b) > 0.18f);
    lmb_world_destroy(b.world);
}

TEST(each_droplet_meets_a_collider_with_its_own_radius) {
    lmb_droplets_desc desc = {.balls = (lmb_vec4[]){{-1, 0.1f, 0, 0.1f}, {1, 0.3f, 0, 0.3f}}, .count = 2};
    blob b = start((lmb_body_desc){.shape = lmb_rest_shape_from_droplets(&desc, &error)}, true);
    expect(lmb_body_move_pins(b.world, b.body, lmb_v3(0, -2, 0), UNTURNED, NULL));
    run(&b, 1);
    expect_near_vec3(droplet(&b, 0), lmb_v3(-1, 0.1f, 0), 1e-4);
    expect_near_vec3(droplet(&b, 1), lmb_v3(1, 0.3f, 0), 1e-4);
    lmb_world_destroy(b.world);
}

TEST(a_free_blob_flies_as_a_stone_does) {
    blob b = start_cube(1, lmb_v3(0, 50, 0));
    lmb_vec3 before = middle(&b);
    run(&b, 1);
    expect_near_vec3(lmb_v3_sub(middle(&b), before), lmb_v3(0, -GRAVITY / 2, 0), 0.02);
    expect(disorder(&b) < 1e-3f);
    lmb_world_destroy(b.world);
}

TEST(a_dropped_blob_of_any_size_splashes_and_gathers_itself_anywhere) {
    static const float sizes[] = {0.05f, 1, 8, 1};
    for (int i = 0; i < 4; i++) {
        float size = sizes[i], flattest = INFINITY, widest = 0;
        blob b = start_cube(size, lmb_v3(i == 3 ? 5000 : 0, size, 0));
        for (int step = 0; step < 60 * sqrtf(size); step++) {
            run(&b, STEP);
            flattest = lmb_min(flattest, sides(&b).y);
            widest = lmb_max(widest, sides(&b).x);
            for (uint32_t d = 0; d < b.count; d++) expect(droplet(&b, d).y > 0);
        }
        expect_between(flattest / size, 0.05, 0.5);
        expect_between(widest / size, 1.2, 3);
        run(&b, 5 * sqrtf(size));
        expect_between(disorder(&b) / size, 0, size < 0.1f ? 0.15 : 0.05);
        lmb_vec3 settled = middle(&b);
        expect_near(settled.y / size, 0.5, 0.1);
        run(&b, 1);
        expect_near_vec3(middle(&b), settled, 0.003 * size);
        lmb_world_destroy(b.world);
    }
}

TEST(a_poked_blob_recovers_and_a_dragged_one_follows_the_hand_whole) {
    blob b = start_cube(1, lmb_v3(0, 0.52f, 0));
    run(&b, 1);
    expect(lmb_body_poke(b.world, b.body, lmb_v3(0, 1, 0), 0.4f, lmb_v3(0, 4, 0), NULL));
    run(&b, 0.2);
    expect(disorder(&b) > 0.15f);
    run(&b, 4);
    expect(disorder(&b) < 0.05f);
    lmb_vec3 top = lmb_v3(0, 0.95f, 0), way = lmb_v3(2, 1.5f, 0), before = middle(&b);
    expect(lmb_body_grab(b.world, b.body, top, 0, NULL) && lmb_body_drag(b.world, b.body, lmb_v3_add(top, way), NULL));
    run(&b, 0.2);
    expect(disorder(&b) > 0.3f);
    run(&b, 5);
    expect_near_vec3(middle(&b), lmb_v3_add(before, way), 0.05);
    lmb_body_let_go(b.world, b.body);
    run(&b, 6);
    expect_near(middle(&b).y, before.y, 0.02);
    lmb_world_destroy(b.world);
}

TEST(pins_hold_the_centre_and_a_teleport_is_not_felt) {
    soup cube = box_soup(lmb_v3(1, 1, 1), 1);
    lmb_bounds top = {{-1, 0.3f, -1}, {1, 1, 1}};
    blob b = start((lmb_body_desc){filled(&cube, 100, NULL, &error), .pin_boxes = &top, .pin_box_count = 1}, false);
    lmb_vec3 before = middle(&b), far = lmb_v3(100, 0, 0);
    run(&b, 1);
    expect_near_vec3(middle(&b), before, 1e-4);
    expect(lmb_body_teleport(b.world, b.body, far, UNTURNED, false, NULL));
    run(&b, 0.2);
    expect_near_vec3(middle(&b), lmb_v3_add(before, far), 1e-3);
    expect(disorder(&b) < 1e-3f);
    lmb_world_destroy(b.world);
    soup_free(&cube);
}

static void expect_fills(const soup *surface, uint32_t wanted, lmb_vec3 half, float farthest) {
    lmb_rest_shape *shape = filled(surface, wanted, NULL, &error);
    expect_ok(shape, &error);
    const lmb_particles_desc *p = &lmb_rest_shape_data(shape)->particles;
    expect_near(p->particle_count, wanted, 0.15 * wanted);
    for (uint32_t i = 0; i < p->particle_count; i++) {
        lmb_vec3 at = p->positions[i];
        expect(fabsf(at.x) <= half.x + 1e-4f && fabsf(at.y) <= half.y + 1e-4f && fabsf(at.z) <= half.z + 1e-4f);
    }
    uint64_t seed = wanted;
    for (int probe = 0; probe < 200; probe++) {
        lmb_vec3 at = random_vec3(&seed, -0.9f, 0.9f);
        at = lmb_v3(at.x * half.x, at.y * half.y, at.z * half.z);
        float nearest = INFINITY;
        for (uint32_t i = 0; i < p->particle_count; i++)
            nearest = lmb_min(nearest, lmb_v3_length(lmb_v3_sub(p->positions[i], at)));
        expect_between(nearest, 0, farthest);
    }
    lmb_rest_shape_unref(shape);
}

/* The last figure is the spacing that an even filling would have. */
TEST(droplets_fill_a_solid_one_with_a_hole_a_sheet_and_a_rod) {
    soup box = box_soup(lmb_v3(2, 1, 1), 4), sheet = sheet_soup(1, 2), rod = box_soup(lmb_v3(1, 0.01f, 0.01f), 1);
    expect_fills(&box, 250, lmb_v3(1, 0.5f, 0.5f), 0.2f);
    expect_fills(&box, 1, lmb_v3(1, 0.5f, 0.5f), 1.3f);
    box.triangle_count -= 20;
    expect_fills(&box, 250, lmb_v3(1, 0.5f, 0.5f), 0.2f);
    expect_fills(&sheet, 400, lmb_v3(0.5f, 0, 0.5f), 0.05f);
    expect_fills(&rod, 40, lmb_v3(0.5f, 0.005f, 0.005f), 0.025f);
    soup_free(&box);
    soup_free(&sheet);
    soup_free(&rod);
}

TEST(bad_droplets_are_refused_by_name) {
    lmb_vec4 balls[] = {{0, 0, 0, 1}, {0, 0, 0, 0}};
    lmb_droplets_desc desc = {.balls = balls};
    expect_error(lmb_rest_shape_from_droplets(&desc, &error), &error, LMB_ERROR_ARGUMENT, "count is 0");
    desc.count = 2;
    expect_error(lmb_rest_shape_from_droplets(&desc, &error), &error, LMB_ERROR_ARGUMENT, "droplet 1: its radius");
    desc.count = 5000000;
    expect_error(lmb_rest_shape_from_droplets(&desc, &error), &error, LMB_ERROR_LIMIT, "4000000");
    soup cube = box_soup(lmb_v3(1, 1, 1), 1);
    expect_error(filled(&cube, 50001, NULL, &error), &error, LMB_ERROR_LIMIT, "droplet_count");
    rig cloth = rig_start(&(rig_desc){.surface = &cube, .kind = LMB_SOFT_CLOTH});
    expect_error(lmb_body_droplets(cloth.world, cloth.body, 1, &(lmb_droplets){0}, &error), &error, LMB_ERROR_ARGUMENT,
                 "not a fluid");
    rig_finish(&cloth);
    soup_free(&cube);
}

TEST(a_firm_blob_never_rises_above_its_drop_and_comes_to_rest) {
    static const float frequencies[] = {11, 15, 20, 100, 1000};
    soup ball = sphere_soup(0.5f, 8);
    for (size_t f = 0; f < sizeof frequencies / sizeof *frequencies; f++) {
        blob b = start((lmb_body_desc){.shape = filled(&ball, 40, NULL, &error),
                                       .position.y = 1,
                                       .material.frequency = frequencies[f]},
                       true);
        float dropped_from = middle(&b).y;
        for (int step = 0; step < 180; step++) {
            run(&b, STEP);
            expect_that(middle(&b).y < dropped_from, "at %g Hz it is %g m up", frequencies[f], middle(&b).y);
        }
        expect_between(middle(&b).y, 0.4, 0.6);
        lmb_world_destroy(b.world);
    }
    soup_free(&ball);
}

TEST(held_droplets_stay_with_the_hand_and_do_not_fly_past_it) {
    for (int c = 0; c < 12; c++) {
        float size = (float[]){0.2f, 1, 5}[c / 4], steps = c & 1 ? 12 : 1, radius = (c & 2 ? 0.4f : 0.22f) * size;
        blob b = start_cube(size, lmb_v3(0, 0.52f * size, 0));
        run(&b, 1);
        lmb_vec3 hand = lmb_v3(0.45f * size, 0.6f * size, 0), way = lmb_v3(0.28f * size, 0.21f * size, 0), before[256];
        expect(b.count <= 256 && lmb_body_grab(b.world, b.body, hand, radius, NULL));
        for (uint32_t i = 0; i < b.count; i++) before[i] = droplet(&b, i);
        uint32_t checked = 0;
        for (int step = 1; step <= 40; step++) {
            expect(lmb_body_drag(b.world, b.body, lmb_v3_add_scaled(hand, way, lmb_min((float)step / steps, 1)), NULL));
            run(&b, STEP);
            for (uint32_t i = 0; i < b.count; i++) {
                if (lmb_v3_length(lmb_v3_sub(before[i], hand)) > 0.99f * radius) continue;
                float gone = lmb_v3_dot(lmb_v3_sub(droplet(&b, i), before[i]), way) / lmb_v3_dot(way, way);
                expect_between(gone, step > 15 ? 0.8 : 0, 1.2);
                checked++;
            }
        }
        expect(checked);
        lmb_world_destroy(b.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_droplet_swings_on_its_spring_as_theory_says),
        cmocka_unit_test(scattered_droplets_gather_round_a_centre_keep_apart_and_follow_it),
        cmocka_unit_test(droplets_that_start_at_one_point_take_up_their_volume),
        cmocka_unit_test(each_droplet_meets_a_collider_with_its_own_radius),
        cmocka_unit_test(a_free_blob_flies_as_a_stone_does),
        cmocka_unit_test(a_dropped_blob_of_any_size_splashes_and_gathers_itself_anywhere),
        cmocka_unit_test(a_poked_blob_recovers_and_a_dragged_one_follows_the_hand_whole),
        cmocka_unit_test(pins_hold_the_centre_and_a_teleport_is_not_felt),
        cmocka_unit_test(droplets_fill_a_solid_one_with_a_hole_a_sheet_and_a_rod),
        cmocka_unit_test(bad_droplets_are_refused_by_name),
        cmocka_unit_test(a_firm_blob_never_rises_above_its_drop_and_comes_to_rest),
        cmocka_unit_test(held_droplets_stay_with_the_hand_and_do_not_fly_past_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
