/* The scenes that Rapier runs: their data as JSON, and their errors from its particles. */
#include "drape.h"
#include "peer.h"
#include "pile.h"

#include <string.h>

#define JELLY_DENSITY 1000.0

static json_t *describe_walls(pile_scene scene) {
    double x = PILE_PITCH * (float)scene.columns, z = PILE_PITCH * (float)scene.rows;
    const double walls[][6] = {
        {0, 0, 0, 0, 1, 0}, {0, 0, 0, 1, 0, 0}, {0, 0, 0, 0, 0, 1}, {x, 0, 0, -1, 0, 0}, {0, 0, z, 0, 0, -1}};
    json_t *list = json_array();
    for (size_t i = 0; i < sizeof walls / sizeof *walls; i++) {
        const double *w = walls[i];
        json_array_append_new(list,
                              json_pack("{s[fff] s[fff]}", "point", w[0], w[1], w[2], "normal", w[3], w[4], w[5]));
    }
    return list;
}

static json_t *describe_cubes(pile_scene scene, const lmb_particles_desc *cage) {
    pile_place places[PILE_MOST_CUBES];
    json_t *cubes = json_array();
    for (uint32_t c = 0, count = pile_places(scene, places); c < count; c++) {
        lmb_quat turn = lmb_quat_unit(places[c].rotation);
        lmb_vec3 particles[PILE_PARTICLES];
        for (int i = 0; i < PILE_PARTICLES; i++)
            particles[i] = lmb_v3_add(places[c].position, lmb_quat_rotate(turn, cage->positions[i]));
        json_array_append_new(cubes, json_floats((const float *)particles, 3 * PILE_PARTICLES));
    }
    return cubes;
}

static json_t *describe_pile(const void *settings, lmb_error *error) {
    pile_scene scene = *(const pile_scene *)settings;
    lmb_rest_shape *cube = pile_cube(NULL, error);
    if (!cube) return NULL;
    const lmb_particles_desc *cage = &lmb_rest_shape_data(cube)->particles;
    json_t *corners = json_array();
    for (uint32_t i = 0; i < 4 * cage->tetrahedron_count; i++)
        json_array_append_new(corners, json_integer(cage->tetrahedra[i]));
    json_t *described = json_pack("{so so so sf}", "cubes", describe_cubes(scene, cage), "tetrahedra", corners, "walls",
                                  describe_walls(scene), "mass", JELLY_DENSITY * PILE_WIDTH * PILE_WIDTH * PILE_WIDTH);
    lmb_rest_shape_unref(cube);
    return described;
}

static bool judge_pile(const void *settings, const float *values, size_t count, double *overlap, lmb_error *error) {
    const pile_scene *scene = settings;
    uint32_t cubes = PILE_LAYERS * scene->columns * scene->rows;
    lmb_rest_shape *cube = expect_values(count, 3 * PILE_PARTICLES * cubes, error) ? pile_cube(NULL, error) : NULL;
    if (cube) *overlap = pile_error(cube, (const lmb_vec3 *)values, cubes);
    lmb_rest_shape_unref(cube);
    return cube != NULL;
}

const node_scene pile_in_node = {"pile", &(const pile_scene){3, 3}, describe_pile, judge_pile};

static json_t *describe_drape(const void *settings, lmb_error *error) {
    (void)settings, (void)error;
    return json_pack("{si sf sf sf}", "side", DRAPE_SIDE, "width", DRAPE_WIDTH, "height", DRAPE_HEIGHT, "radius",
                     DRAPE_RADIUS);
}

static bool judge_drape(const void *settings, const float *values, size_t count, double *crossing, lmb_error *error) {
    (void)settings;
    drape_sheet *sheet =
        expect_values(count, 3 * DRAPE_VERTICES, error) ? lmb_allocate(NULL, 1, sizeof *sheet, error) : NULL;
    if (!sheet) return false;
    drape_lay_sheet(sheet);
    memcpy(sheet->positions, values, sizeof sheet->positions);
    *crossing = drape_error(sheet);
    lmb_free(NULL, sheet);
    return true;
}

const node_scene drape_in_node = {"drape", NULL, describe_drape, judge_drape};
