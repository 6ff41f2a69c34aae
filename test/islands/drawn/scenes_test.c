/* Contact as a user sees it: on the surfaces that `limber pose` writes for a scene file. */
#include "app/models.h"
#include "app/program.h"
#include "crossings.h"
#include "overlap.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CUBES = 27 };
#define WIDTH 0.5

/* Its objects all index the pose's vertices. */
typedef struct drawing {
    const pose *pose;
    uint32_t *triangles;
    closed_surface objects[CUBES];
    uint32_t count;
} drawing;

static drawing draw(const char *scene, double seconds) {
    drawing d = {.pose = take_pose("%s --time %g --threads 1", scene, seconds)};
    uint32_t *next = d.triangles = calloc(strlen(d.pose->text), sizeof *next);
    for (char *line = d.pose->text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (*line == 'o') {
            expect(d.count < CUBES);
            d.objects[d.count++] = (closed_surface){d.pose->vertices, next, 0};
        } else if (*line == 'f') {
            expect(d.count > 0);
            line++;
            for (int c = 0; c < 3; c++) *next++ = (uint32_t)strtoul(line, &line, 10) - 1;
            d.objects[d.count - 1].triangle_count++;
        }
    }
    return d;
}

static void write_pile(int divisions, uint64_t seed) {
    char text[8192] = "{'version': 1, 'colliders': [{}, {'position': [-1.25, 0, -1.25], 'normal': [1, 0, 0]},"
                      "{'position': [-1.25, 0, -1.25], 'normal': [0, 0, 1]},"
                      "{'position': [1.25, 0, 1.25], 'normal': [-1, 0, 0]},"
                      "{'position': [1.25, 0, 1.25], 'normal': [0, 0, -1]}], 'objects': [";
    for (int i = 0; i < CUBES; i++) {
        int column = i % 3, row = i / 3 % 3, layer = i / 9;
        lmb_vec3 tilt = random_vec3(&seed, -0.2f, 0.2f);
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used,
                 "{'shape': {'kind': 'box', 'size': [0.5, 0.5, 0.5], 'columns': %d, 'rows': %d},"
                 "'position': [%g, %g, %g], 'rotation': [%g, %g, %g, 1],"
                 "'soft': {'kind': 'jelly', 'cell_size': 0.125}}%s",
                 divisions, divisions, 0.8 * (column - 1), 0.5 + 0.85 * layer, 0.8 * (row - 1), tilt.x, tilt.y, tilt.z,
                 i + 1 < CUBES ? "," : "]}");
    }
    write_json("pile.json", text);
}

static void expect_pile_apart(int divisions) {
    write_pile(divisions, 29);
    drawing d = draw("pile.json", 6);
    assert_int_equal(d.count, CUBES);
    expect_between(deepest_overlap(d.objects, d.count, 1 + 16 / divisions) / WIDTH, 0, 0.02);
    expect_near(d.pose->bounds.min.y, 0, 0.02 * WIDTH);
    free(d.triangles);
}

TEST(a_pile_of_finely_divided_cubes_overlaps_by_no_more_than_2_percent) { expect_pile_apart(8); }
TEST(a_pile_of_plain_cubes_overlaps_by_no_more_than_2_percent) { expect_pile_apart(1); }

TEST(a_sheet_draped_over_a_sphere_ends_with_no_edge_through_a_face) {
    write_json("drape.json", "{'version': 1, 'colliders': [{}, {'shape': 'sphere', 'position': [0, 0.35, 0],"
                             "'radius': 0.35}], 'objects': [{'shape': {'kind': 'grid', 'size': [2, 0, 2],"
                             "'columns': 63, 'rows': 63}, 'position': [0, 1.2, 0],"
                             "'soft': {'kind': 'cloth', 'self_collision': true}}]}");
    drawing d = draw("drape.json", 2.5);
    lmb_rest_shape *shape =
        lmb_rest_shape_from_particles(&(lmb_particles_desc){.positions = d.pose->vertices,
                                                            .particle_count = (uint32_t)d.pose->count,
                                                            .triangles = d.triangles,
                                                            .triangle_count = d.objects->triangle_count},
                                      NULL);
    lmb_world *world = lmb_world_create(NULL, NULL);
    lmb_body_id sheet;
    expect(shape && world && lmb_world_add_body(world, &(lmb_body_desc){.shape = shape}, &sheet, NULL));
    crossing_count count = count_crossings(world, &sheet, 1);
    assert_int_equal(count.edges, 2 * 63 * 64 + 63 * 63);
    assert_int_equal(count.crossing, 0);
    expect_between(d.pose->bounds.min.y, 0, 0.02);
    expect_between(d.pose->bounds.max.y, 0.7, 0.75);
    lmb_world_destroy(world);
    lmb_rest_shape_unref(shape);
    free(d.triangles);
}

TEST(the_samples_sheet_lies_outside_the_jellies_under_it) {
    char *text = read_whole_file(LIMBER_SOURCE_DIR "/samples/scenes/pile.json", NULL);
    scratch_text("sample.json", text);
    free(text);
    drawing d = draw("sample.json", 1.6);
    assert_int_equal(d.count, 3);
    /* An edge may graze a sharp corner, by far less than a pixel. */
    for (int jelly = 0; jelly < 2; jelly++) expect_between(deepest_reach(&d.objects[2], &d.objects[jelly], 3), 0, 3e-4);
    free(d.triangles);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pile_of_finely_divided_cubes_overlaps_by_no_more_than_2_percent),
        cmocka_unit_test(a_pile_of_plain_cubes_overlaps_by_no_more_than_2_percent),
        cmocka_unit_test(a_sheet_draped_over_a_sphere_ends_with_no_edge_through_a_face),
        cmocka_unit_test(the_samples_sheet_lies_outside_the_jellies_under_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
