#include "shots.h"

#include "support/random.h"

/* The furthest that any corner falls from the picture's middle, where 1 is its edge. */
static float reach_of(lmb_bounds bounds, float aspect) {
    lmb_camera camera = lmb_camera_framing(bounds, aspect);
    float reach = 0;
    for (int corner = 0; corner < 8; corner++) {
        lmb_vec3 ends[2] = {bounds.min, bounds.max};
        lmb_vec3 place =
            project(camera, aspect, lmb_v3(ends[corner & 1].x, ends[corner >> 1 & 1].y, ends[corner >> 2].z));
        expect(place.z > 0 && isfinite(place.x) && isfinite(place.y));
        reach = lmb_max(reach, lmb_max(fabsf(place.x), fabsf(place.y)));
    }
    return reach;
}

TEST(framing_holds_every_corner_with_little_to_spare) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 5000; trial++) {
        float size = powf(10, random_between(&seed, -4, 6)), aspect = powf(10, random_between(&seed, -1, 1));
        lmb_vec3 low = lmb_v3_scale(random_vec3(&seed, -100, 100), size), sides = random_vec3(&seed, 0.1f, 1);
        if (trial % 3 == 1) sides.y = 0;
        if (trial % 5 == 1) sides.z = 0;
        expect_between(reach_of((lmb_bounds){low, lmb_v3_add_scaled(low, sides, size)}, aspect), 0.88, 0.99);
    }
}

TEST(the_camera_stands_in_front_above_and_to_one_side) {
    lmb_camera camera = lmb_camera_framing((lmb_bounds){{-1, -1, -1}, {1, 1, 1}}, 1.5f);
    expect(camera.position.z > camera.position.x && camera.position.x > 1 && camera.position.y > 1);
}

TEST(nothing_or_one_point_still_gives_a_camera) {
    lmb_camera camera = lmb_camera_framing(lmb_bounds_empty(), NAN);
    expect_between(project(camera, 1, lmb_v3(0, 0, 0)).z, 0.1, 100);
    for (int power = -6; power <= 12; power += 3) {
        lmb_vec3 point = lmb_v3_scale(lmb_v3(1, -2, 3), powf(10, (float)power));
        expect_between(reach_of((lmb_bounds){point, point}, 1), 0, 0.2);
    }
}

TEST(a_ray_passes_through_what_its_point_of_the_picture_shows) {
    uint64_t seed = 5;
    for (int trial = 0; trial < 200; trial++) {
        lmb_camera camera = {.position = random_vec3(&seed, -9, 9), .field_of_view = 0.9f};
        if (trial == 0) camera.position = lmb_v3(0, 3, 0);
        float aspect = random_between(&seed, 0.3f, 3);
        lmb_vec3 at = random_vec3(&seed, 0, 1);
        lmb_ray ray = lmb_camera_ray(&camera, aspect, at.x, at.y);
        lmb_vec3 seen = project(camera, aspect, lmb_v3_add_scaled(ray.origin, ray.direction, 5));
        expect(seen.z > 0 && ray.max_distance == 0);
        expect_near_vec3(lmb_v3((1 + seen.x) / 2, (1 - seen.y) / 2, at.z), at, 1e-4);
        expect_near(lmb_v3_length(ray.direction), 1, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(framing_holds_every_corner_with_little_to_spare),
        cmocka_unit_test(the_camera_stands_in_front_above_and_to_one_side),
        cmocka_unit_test(nothing_or_one_point_still_gives_a_camera),
        cmocka_unit_test(a_ray_passes_through_what_its_point_of_the_picture_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
