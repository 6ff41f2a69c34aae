/* Actors as water. */
#include "cast.h"

#include <stdlib.h>

/* y = 0.2 sin(x + t) */
static const lmb_waves SINE = {.waves = {{.amplitude = 0.2f, .wavelength = 2 * (float)LMB_PI, .speed = -1}},
                               .wave_count = 1};

static lmb_model *new_pond(void) {
    lmb_mesh *grid = lmb_mesh_create_shape(&(lmb_shape_desc){.size = {8, 0, 8}, .columns = 64, .rows = 64}, &error);
    expect_ok(grid, &error);
    lmb_model *pond = model_of_meshes(&grid, NULL, 1);
    lmb_mesh_unref(grid);
    return pond;
}

static lmb_stage_hit hit_from_above(const lmb_stage *stage, float x, float z) {
    lmb_stage_hit hit;
    expect_ok(lmb_stage_ray_cast(stage, &(lmb_ray){.origin = {x, 50, z}, .direction.y = -1}, &hit, &error), &error);
    expect(hit.surface.found);
    return hit;
}

static float height_at(const lmb_stage *stage, lmb_actor_id id, float x, float z) {
    float height = NAN;
    expect(lmb_actor_water_height(stage, id, lmb_v3(x, 0, z), &height, NULL));
    return height;
}

TEST(water_follows_its_waves_on_the_cpu_and_for_a_shader) {
    lmb_model *pond = new_pond();
    for (int in_shader = 0; in_shader < 2; in_shader++) {
        lmb_stage *stage = new_stage(NULL);
        lmb_actor_id id = add_actor(stage, (lmb_actor_desc){pond, .position = {100, 3, 0}, .scale = 2,
                                                            .deform_in_shader = in_shader, .waves = &SINE});
        run(stage, 7, 0.1);
        const lmb_vertices *part = lmb_actor_vertices(stage, id, 0);
        expect(part->waves && part->deformed && (part->positions == NULL) == in_shader);
        lmb_vec3 *positions = malloc(part->count * sizeof *positions), normal;
        expect_ok(lmb_actor_read_vertices(stage, id, 0, &(lmb_vertex_streams){.positions = (float *)positions},
                                          part->count, &error),
                  &error);
        for (uint32_t v = 0; v < part->count; v++) {
            expect_near(positions[v].y, 0.2 * sin(positions[v].x + 0.7), 1e-4);
            expect_between(positions[v].y, part->bounds.min.y, part->bounds.max.y);
        }
        free(positions);
        expect_near(lmb_actor_bounds(stage, id).max.y, 3.4, 0.002);
        expect_near(hit_from_above(stage, 103, 1).surface.point.y, 3 + 0.4 * sin(2.2), 0.002);
        expect_near(height_at(stage, id, 103, 1), 3 + 0.4 * sin(2.2), 1e-4);
        expect(lmb_actor_water_height(stage, id, lmb_v3(103, 0, 1), NULL, &normal));
        expect_near_vec3(normal, lmb_v3_unit(lmb_v3(-0.2f * cosf(2.2f), 1, 0)), 1e-3);
        expect(!lmb_actor_water_height(stage, id, lmb_v3(109, 0, 0), NULL, NULL));
        lmb_stage_destroy(stage);
    }
    lmb_model_unref(pond);
}

TEST(the_height_query_meets_the_drawn_surface_of_a_turned_choppy_sea) {
    lmb_model *pond = new_pond();
    lmb_stage *stage = new_stage(NULL);
    lmb_waves sea = lmb_waves_sea(24);
    lmb_actor_id id = add_actor(stage, (lmb_actor_desc){pond, .rotation = {0, 0.6f, 0, 0.8f}, .waves = &sea});
    for (int i = 0; i < 20; i++) {
        run(stage, 1, 0.37);
        float x = 2 * sinf((float)i), z = 2 * cosf(3.0f * (float)i);
        expect_near(height_at(stage, id, x, z), hit_from_above(stage, x, z).surface.point.y, 0.01);
    }
    lmb_stage_destroy(stage);
    lmb_model_unref(pond);
}

TEST(waves_can_be_given_later_and_stilled_and_bad_ones_change_nothing) {
    lmb_model *pond = new_pond();
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_id id = add_actor(stage, (lmb_actor_desc){.model = pond});
    expect(!lmb_actor_waves(stage, id) && !lmb_actor_water_height(stage, id, lmb_v3(0, 0, 0), NULL, NULL));
    expect_ok(lmb_actor_set_waves(stage, id, &SINE, &error), &error);
    expect_error(lmb_actor_set_waves(stage, id, &(lmb_waves){.wave_count = 1}, &error), &error, LMB_ERROR_ARGUMENT,
                 "wavelength");
    run(stage, 1, 1);
    expect_near(hit_from_above(stage, 0, 0).surface.point.y, 0.2 * sin(1), 1e-4);
    expect_ok(lmb_actor_set_waves(stage, id, NULL, &error), &error);
    run(stage, 1, 0);
    expect_near(hit_from_above(stage, 0, 0).surface.point.y, 0, 1e-6);
    lmb_stage_destroy(stage);
    lmb_model_unref(pond);
}

TEST(a_poke_starts_a_round_ripple_that_spreads_and_dies) {
    lmb_model *pond = new_pond();
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_id id = add_actor(
        stage, (lmb_actor_desc){pond, .position.x = 50, .scale = 0.5f, .waves = &(lmb_waves){.sharpness = 0}});
    run(stage, 1, 10);
    lmb_stage_hit hit = hit_from_above(stage, 50.5f, 0);
    expect_ok(lmb_stage_poke(stage, &hit, 0, lmb_v3(0, -1, 0), &error), &error);
    expect(lmb_actor_waves(stage, id)->ripple_count == 1);
    float highest = 0;
    for (int frame = 0; frame < 600; frame++) {
        run(stage, 1, 1.0 / 60);
        float height = height_at(stage, id, 51.5f, 0);
        expect_near(height_at(stage, id, 50.5f, -1), height, 1e-4);
        if (frame < 10 || frame > 590) expect(height == 0);
        highest = lmb_max(highest, height);
    }
    expect_between(highest, 0.005, 0.05);
    lmb_stage_destroy(stage);
    lmb_model_unref(pond);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_follows_its_waves_on_the_cpu_and_for_a_shader),
        cmocka_unit_test(the_height_query_meets_the_drawn_surface_of_a_turned_choppy_sea),
        cmocka_unit_test(waves_can_be_given_later_and_stilled_and_bad_ones_change_nothing),
        cmocka_unit_test(a_poke_starts_a_round_ripple_that_spreads_and_dies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
