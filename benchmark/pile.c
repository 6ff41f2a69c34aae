/* Jelly cubes dropped into one box, three layers deep, each at its own tilt. The error is the deepest overlap at the
 * end ÷ a cube's width, between the outer faces of their tetrahedra. */
#include "overlap.h"
#include "soft.h"

enum { LAYERS = 3, CELLS = 4, PARTICLES = 125, TETRAHEDRA = 5 * CELLS * CELLS * CELLS, MOST_CUBES = 270, SAMPLES = 6 };
#define WIDTH 0.5f
#define PITCH (2.5f / 3) /* Every size of pile has the same floor for each cube. */

typedef struct pile {
    lmb_world *world;
    uint32_t count;
    lmb_body_id cubes[MOST_CUBES];
    lmb_vec3 positions[MOST_CUBES][PARTICLES];
    uint32_t triangles[12 * TETRAHEDRA];
} pile;

static void destroy(void *state) {
    lmb_world_destroy(((pile *)state)->world);
    lmb_free(NULL, state);
}

static bool add_box(lmb_world *world, pile_scene scene, lmb_error *error) {
    const lmb_collider_desc planes[] = {{.normal.y = 1},
                                        {.normal.x = 1},
                                        {.normal.z = 1},
                                        {.position.x = PITCH * (float)scene.columns, .normal.x = -1},
                                        {.position.z = PITCH * (float)scene.rows, .normal.z = -1}};
    for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
        if (!lmb_world_add_collider(world, &planes[i], NULL, error)) return false;
    return true;
}

/* From -0.2 to 0.2. */
static float next_tilt(uint64_t *seed) {
    *seed = *seed * 48271 % 2147483647;
    return (float)(*seed % 401) / 1000 - 0.2f;
}

static bool add_cubes(pile *p, const lmb_rest_shape *shape, pile_scene scene, lmb_error *error) {
    uint64_t seed = 27;
    for (; p->count < LAYERS * scene.columns * scene.rows; p->count++) {
        uint32_t column = p->count % scene.columns, row = p->count / scene.columns % scene.rows;
        uint32_t layer = p->count / (scene.columns * scene.rows);
        lmb_body_desc cube = {
            .shape = shape,
            .position = {PITCH * ((float)column + 0.5f), 0.5f + 0.85f * (float)layer, PITCH * ((float)row + 0.5f)},
            .rotation.w = 1};
        cube.rotation.x = next_tilt(&seed);
        cube.rotation.y = next_tilt(&seed);
        cube.rotation.z = next_tilt(&seed);
        if (!lmb_world_add_body(p->world, &cube, &p->cubes[p->count], error)) return false;
    }
    return true;
}

static void *create(const void *settings, const lmb_context *context, lmb_error *error) {
    const pile_scene *scene = settings;
    pile *p = lmb_allocate(NULL, 1, sizeof *p, error);
    if (!p) return NULL;
    lmb_mesh *mesh = lmb_mesh_create_shape(
        &(lmb_shape_desc){.context = context, .kind = LMB_SHAPE_BOX, .size = {WIDTH, WIDTH, WIDTH}}, error);
    lmb_soft_surface_desc surface = {
        .context = context, .kind = LMB_SOFT_JELLY, .mesh = mesh, .cell_size = WIDTH / CELLS};
    lmb_rest_shape *shape = mesh ? lmb_rest_shape_from_surface(&surface, error) : NULL;
    lmb_mesh_unref(mesh);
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
    closed_surface surfaces[MOST_CUBES];
    const lmb_particles_desc *cage = &lmb_rest_shape_data(lmb_body_data(p->world, p->cubes[0]).shape)->particles;
    if (cage->particle_count != PARTICLES || cage->tetrahedron_count != TETRAHEDRA) return NAN;
    uint32_t triangle_count = outer_faces(cage->tetrahedra, TETRAHEDRA, p->triangles);
    for (uint32_t c = 0; c < p->count; c++) {
        lmb_body_view cube = lmb_body_data(p->world, p->cubes[c]);
        for (uint32_t i = 0; i < PARTICLES; i++)
            p->positions[c][i] =
                lmb_v3_add(cube.origin, lmb_v3(cube.positions[i].x, cube.positions[i].y, cube.positions[i].z));
        surfaces[c] = (closed_surface){p->positions[c], p->triangles, triangle_count};
    }
    return deepest_overlap(surfaces, p->count, SAMPLES) / WIDTH;
}

const bench_engine pile_limber = {"limber", NULL, true, create, step, NULL, overlap, destroy};
