#include "pile.h"

#include "overlap.h"

enum { TETRAHEDRA = 5 * PILE_CELLS * PILE_CELLS * PILE_CELLS, SAMPLES = 6 };

lmb_rest_shape *pile_cube(const lmb_context *context, lmb_error *error) {
    lmb_shape_desc box = {.context = context, .kind = LMB_SHAPE_BOX, .size = {PILE_WIDTH, PILE_WIDTH, PILE_WIDTH}};
    lmb_mesh *mesh = lmb_mesh_create_shape(&box, error);
    lmb_soft_surface_desc surface = {
        .context = context, .kind = LMB_SOFT_JELLY, .mesh = mesh, .cell_size = PILE_WIDTH / PILE_CELLS};
    lmb_rest_shape *shape = mesh ? lmb_rest_shape_from_surface(&surface, error) : NULL;
    lmb_mesh_unref(mesh);
    return shape;
}

/* From -0.2 to 0.2. */
static float next_tilt(uint64_t *seed) {
    *seed = *seed * 48271 % 2147483647;
    return (float)(*seed % 401) / 1000 - 0.2f;
}

uint32_t pile_places(pile_scene scene, pile_place places[PILE_MOST_CUBES]) {
    uint64_t seed = 27;
    uint32_t count = PILE_LAYERS * scene.columns * scene.rows;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i % scene.columns, row = i / scene.columns % scene.rows;
        uint32_t layer = i / (scene.columns * scene.rows);
        lmb_quat tilt = {.w = 1};
        tilt.x = next_tilt(&seed);
        tilt.y = next_tilt(&seed);
        tilt.z = next_tilt(&seed);
        places[i].position =
            lmb_v3(PILE_PITCH * ((float)column + 0.5f), 0.5f + 0.85f * (float)layer, PILE_PITCH * ((float)row + 0.5f));
        places[i].rotation = lmb_quat_unit(tilt);
    }
    return count;
}

double pile_error(const lmb_rest_shape *cube, const lmb_vec3 *positions, uint32_t count) {
    closed_surface surfaces[PILE_MOST_CUBES];
    uint32_t triangles[12 * TETRAHEDRA];
    const lmb_particles_desc *cage = &lmb_rest_shape_data(cube)->particles;
    if (cage->particle_count != PILE_PARTICLES || cage->tetrahedron_count != TETRAHEDRA) return NAN;
    uint32_t triangle_count = outer_faces(cage->tetrahedra, TETRAHEDRA, triangles);
    for (size_t c = 0; c < count; c++)
        surfaces[c] = (closed_surface){positions + c * PILE_PARTICLES, triangles, triangle_count};
    return deepest_overlap(surfaces, count, SAMPLES) / PILE_WIDTH;
}

typedef struct pile {
    lmb_world *world;
    uint32_t count;
    lmb_body_id cubes[PILE_MOST_CUBES];
    lmb_vec3 positions[PILE_MOST_CUBES * PILE_PARTICLES];
} pile;

static void destroy(void *state) {
    lmb_world_destroy(((pile *)state)->world);
    lmb_free(NULL, state);
}

static bool add_box(lmb_world *world, pile_scene scene, lmb_error *error) {
    const lmb_collider_desc planes[] = {{.normal.y = 1},
                                        {.normal.x = 1},
                                        {.normal.z = 1},
                                        {.position.x = PILE_PITCH * (float)scene.columns, .normal.x = -1},
                                        {.position.z = PILE_PITCH * (float)scene.rows, .normal.z = -1}};
    for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
        if (!lmb_world_add_collider(world, &planes[i], NULL, error)) return false;
    return true;
}

static bool add_cubes(pile *p, const lmb_rest_shape *shape, pile_scene scene, lmb_error *error) {
    pile_place places[PILE_MOST_CUBES];
    p->count = pile_places(scene, places);
    for (uint32_t i = 0; i < p->count; i++) {
        lmb_body_desc cube = {.shape = shape, .position = places[i].position, .rotation = places[i].rotation};
        if (!lmb_world_add_body(p->world, &cube, &p->cubes[i], error)) return false;
    }
    return true;
}

static void *create(const void *settings, const lmb_context *context, lmb_error *error) {
    const pile_scene *scene = settings;
    pile *p = lmb_allocate(NULL, 1, sizeof *p, error);
    if (!p) return NULL;
    lmb_rest_shape *shape = pile_cube(context, error);
    if (shape) p->world = lmb_world_create(&(lmb_world_desc){.context = context, .disable_sleep = true}, error);
    bool made = p->world && add_box(p->world, *scene, error) && add_cubes(p, shape, *scene, error);
    lmb_rest_shape_unref(shape);
    if (made) return p;
    destroy(p);
    return NULL;
}

static bool step(void *state, lmb_error *error) {
    return lmb_world_step(((pile *)state)->world, BENCH_STEP_SECONDS, error);
}

static double overlap(void *state) {
    pile *p = state;
    for (size_t c = 0; c < p->count; c++) {
        lmb_body_view cube = lmb_body_data(p->world, p->cubes[c]);
        for (size_t i = 0; i < PILE_PARTICLES && i < cube.particle_count; i++)
            p->positions[c * PILE_PARTICLES + i] =
                lmb_v3_add(cube.origin, lmb_v3(cube.positions[i].x, cube.positions[i].y, cube.positions[i].z));
    }
    return pile_error(lmb_body_data(p->world, p->cubes[0]).shape, p->positions, p->count);
}

const bench_engine pile_limber = {"limber", NULL, true, create, step, NULL, overlap, destroy};
