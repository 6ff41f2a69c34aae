/* Grids, whose edges are solved without indices however their particles are numbered. */
#include "soft/rig.h"
#include "support/random.h"
#include "support/watch.h"

enum { MOST_PARTICLES = 12000 };
#define SPACING 0.02f

typedef struct grid_desc {
    uint32_t columns, lines;
    bool diagonals, shuffled;
    bool ragged; /* Round, with a hole and some diagonals missing. */
    float bend;  /* Radians from one column to the next. */
} grid_desc;

typedef struct grid {
    lmb_vec3 positions[MOST_PARTICLES];
    uint32_t edges[4 * MOST_PARTICLES][2];
    uint32_t at[MOST_PARTICLES]; /* Line by line: the particle there, or `LMB_NONE`. */
    lmb_particles_desc particles;
} grid;

static bool is_cut_away(const grid_desc *desc, uint32_t x, uint32_t y) {
    float across = 2 * (float)x / (float)desc->columns - 1, down = 2 * (float)y / (float)desc->lines - 1;
    return desc->ragged && (across * across + down * down > 1.2f || (x / 4 == 3 && y / 4 == 3));
}

static void place_particles(grid *g, const grid_desc *desc, uint64_t *seed) {
    static uint32_t order[MOST_PARTICLES];
    uint32_t count = desc->columns * desc->lines;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = desc->shuffled ? random_below(seed, i + 1) : i;
        order[i] = order[other];
        order[other] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = order[i] % desc->columns, y = order[i] / desc->columns;
        g->at[order[i]] = is_cut_away(desc, x, y) ? LMB_NONE : g->particles.particle_count;
        if (g->at[order[i]] == LMB_NONE) continue;
        float angle = desc->bend * (float)x, down = -SPACING * (float)y;
        g->positions[g->particles.particle_count++] =
            desc->bend > 0 ? lmb_v3(sinf(angle) * SPACING / desc->bend, down, cosf(angle) * SPACING / desc->bend)
                           : lmb_v3(SPACING * (float)x, down, 0);
    }
}

/* Upright, with its first line at the top. It lasts until the next call. */
static grid *weave(grid_desc desc) {
    static const uint32_t ends[4][4] = {{0, 0, 1, 0}, {0, 0, 0, 1}, {0, 0, 1, 1}, {1, 0, 0, 1}};
    static grid g;
    uint64_t seed = desc.columns;
    g.particles = (lmb_particles_desc){.positions = g.positions, .edges = *g.edges};
    place_particles(&g, &desc, &seed);
    for (uint32_t i = 0; i < 4 * desc.columns * desc.lines; i++) {
        const uint32_t *e = ends[i % 4], x = i / 4 % desc.columns, y = i / 4 / desc.columns;
        if (x + e[0] + e[2] >= desc.columns || y + e[3] >= desc.lines) continue;
        if (i % 4 >= 2 && (!desc.diagonals || (desc.ragged && random_below(&seed, 10) == 0))) continue;
        uint32_t *edge = g.edges[g.particles.edge_count];
        edge[0] = g.at[(y + e[1]) * desc.columns + x + e[0]];
        edge[1] = g.at[(y + e[3]) * desc.columns + x + e[2]];
        g.particles.edge_count += edge[0] != LMB_NONE && edge[1] != LMB_NONE;
    }
    return &g;
}

/* Each column is a chain of springs, and the one above the nth particle from the bottom carries n of them. */
static void expect_hookes_law(grid_desc desc, float top_strain, double tolerance) {
    const grid *g = weave(desc);
    float compliance = top_strain * SPACING / ((float)GRAVITY * (float)(desc.lines - 1));
    rig r = rig_start(&(rig_desc){.world = {.substeps = 60, .disable_sleep = true},
                                  .particles = g->particles,
                                  .body = {.material = {.mass = (float)g->particles.particle_count,
                                                        .edge_compliance = compliance,
                                                        .drag = 12,
                                                        .damping_ratio = LMB_ZERO},
                                           .pinned_particles = g->at,
                                           .pinned_particle_count = desc.columns}});
    rig_run(&r, 1.5);
    double expected = compliance * GRAVITY * desc.lines * (desc.lines - 1) / 2;
    for (uint32_t x = 0; x < desc.columns; x++) {
        uint32_t i = g->at[(desc.lines - 1) * desc.columns + x];
        expect_between((g->positions[i].y - r.at[i].y) / expected, 1 - tolerance, 1 + tolerance);
    }
    rig_finish(&r);
}

TEST(a_hanging_grid_stretches_by_hookes_law_at_small_and_large_strain) {
    for (int shuffled = 0; shuffled < 2; shuffled++) {
        expect_hookes_law((grid_desc){19, 23, .shuffled = shuffled}, 0.15f, 0.02);
        expect_hookes_law((grid_desc){21, 18, .shuffled = shuffled, .bend = 0.2f}, 1.5f, 0.02);
    }
}

/* Only a shape whose edges are in runs can do without their indices, and so be this small. */
static size_t bytes_held(const grid *g) {
    watch counted;
    watch_start(&counted, NULL);
    lmb_particles_desc particles = g->particles;
    particles.context = counted.context;
    lmb_rest_shape *shape = lmb_rest_shape_from_particles(&particles, NULL);
    expect(shape);
    size_t bytes = counted.live_bytes;
    lmb_rest_shape_unref(shape);
    watch_finish(&counted);
    return bytes;
}

TEST(a_shuffled_grid_is_found_though_it_is_curved_and_ragged) {
    grid_desc desc = {101, 97, .diagonals = true, .shuffled = true, .ragged = true, .bend = 0.05f};
    grid *g = weave(desc);
    size_t found = bytes_held(g);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < g->particles.particle_count; i++) g->positions[i] = random_vec3(&seed, 0, 1);
    expect_between((double)found / (double)bytes_held(g), 0.7, 0.93);
}

TEST(every_edge_of_any_grid_is_held) {
    uint64_t seed = 7;
    for (int trial = 0; trial < 12; trial++) {
        uint32_t columns = 3 + random_below(&seed, 40), lines = 3 + random_below(&seed, 40);
        const grid *g = weave((grid_desc){columns, lines, trial % 3 > 0, trial % 2, trial % 4 > 1, 0.1f});
        rig r = rig_start(
            &(rig_desc){.world.disable_gravity = true, .particles = g->particles, .body = {.material.drag = 20}});
        rig_run(&r, 0);
        for (uint32_t i = 0; i < g->particles.particle_count; i++)
            r.local[i] = lmb_v3_add(r.local[i], random_vec3(&seed, -0.1f * SPACING, 0.1f * SPACING));
        expect(lmb_body_set_particles(r.world, r.body, r.local, NULL, NULL));
        rig_run(&r, 0.5);
        for (uint32_t e = 0; e < g->particles.edge_count; e++) {
            const uint32_t *ends = g->edges[e];
            float rest = lmb_v3_length(lmb_v3_sub(g->positions[ends[0]], g->positions[ends[1]]));
            expect_between(lmb_v3_length(lmb_v3_sub(r.at[ends[0]], r.at[ends[1]])) / rest, 0.998, 1.002);
        }
        rig_finish(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hanging_grid_stretches_by_hookes_law_at_small_and_large_strain),
        cmocka_unit_test(a_shuffled_grid_is_found_though_it_is_curved_and_ragged),
        cmocka_unit_test(every_edge_of_any_grid_is_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
