#include "soft/rig.h"
#include "soft/spring_host.h"
#include "support/watch.h"

static uint64_t hash_of(rig *r, uint64_t hash) {
    uint64_t before = lmb_world_hash(r->world);
    rig_run(r, 10 * STEP);
    uint64_t after = lmb_world_hash(r->world);
    expect(after != before);
    hash = hash_bytes(hash_bytes(hash, &after, sizeof after), r->local, r->count * sizeof *r->local);
    hash = hash_bytes(hash_bytes(hash, r->normals, r->count * sizeof *r->normals), r->tangents,
                      r->count * sizeof *r->tangents);
    rig_finish(r);
    return hash;
}

static void add_obstacles(rig *r) {
    rig_add_collider(r, (lmb_collider_desc){.shape = LMB_COLLIDER_SPHERE, .position = {0.3f, 0, 0}, .radius = 0.1f});
    rig_add_collider(r, (lmb_collider_desc){.shape = LMB_COLLIDER_BOX,
                                            .rotation = {0.2f, 0.1f, 0, 1},
                                            .half_extents = {0.1f, 0.1f, 0.1f}});
}

/* Each is big enough to be split among threads, and of odd sizes to leave groups partly full. */
static uint64_t large_bodies(const lmb_context *context) {
    soup sheet = {0}, ball = sphere_soup(0.5f, 47);
    soup_add_sheet(&sheet, lmb_v3(0, -0.45f, 0), lmb_v3(1, 0, 0), lmb_v3(0, 0, -1), 66, 70);
    uint64_t hash = 0;
    for (lmb_soft_kind kind = LMB_SOFT_JELLY; kind <= LMB_SOFT_BALLOON; kind++) {
        rig r = rig_start(&(rig_desc){.world = {.context = context, .substeps = 3, .wind.z = 3},
                                      .surface = kind == LMB_SOFT_CLOTH ? &sheet : &ball,
                                      .kind = kind,
                                      .cell_size = 0.06f,
                                      .floor = true,
                                      .body = {.position.y = 0.6f,
                                               .velocity.y = -1,
                                               .pinned_particles = &(uint32_t){0},
                                               .pinned_particle_count = kind == LMB_SOFT_CLOTH}});
        add_obstacles(&r);
        hash = hash_of(&r, hash);
    }
    soup_free(&sheet);
    soup_free(&ball);
    return hash;
}

/* Cages, and the same tetrahedra given by hand, some of them mangled. */
static uint64_t many_small_bodies(const lmb_context *context) {
    soup cube = box_soup(lmb_v3(0.3f, 0.4f, 0.5f), 2);
    rig r = rig_start(&(rig_desc){.world.context = context,
                                  .surface = &cube,
                                  .kind = LMB_SOFT_JELLY,
                                  .cell_size = 0.1f,
                                  .floor = true,
                                  .body = {.position.y = 0.3f, .velocity.y = -9}});
    add_obstacles(&r);
    const lmb_rest_shape *cage = lmb_body_data(r.world, r.body).shape;
    lmb_rest_shape *cells = lmb_rest_shape_from_particles(&lmb_rest_shape_data(cage)->particles, NULL);
    for (int i = 0; i < 9; i++) {
        lmb_body_desc body = {.shape = i % 2 ? cage : cells,
                              .position = {0.1f * (float)i, 0.4f, 0},
                              .velocity.y = -3 * (float)i,
                              .angular_velocity.z = 5};
        expect(lmb_world_add_body(r.world, &body, NULL, NULL));
    }
    lmb_rest_shape_unref(cells);
    soup_free(&cube);
    return hash_of(&r, 0);
}

static uint64_t large_bodies_on_springs(const lmb_context *context) {
    soup ball = sphere_soup(0.5f, 47), few = sphere_soup(0.5f, 7), square = {0};
    soup_add_sheet(&square, lmb_v3(0, 0, 0), lmb_v3(1, 0, 0), lmb_v3(0, 1, 0), 5, 4);
    rig_desc kinds[] = {{.surface = &ball, .kind = LMB_SOFT_POKE},
                        {.surface = &few, .kind = LMB_SOFT_JELLY, .structure = LMB_JELLY_EDGES},
                        {.surface = &few, .kind = LMB_SOFT_JELLY, .structure = LMB_JELLY_PAIRS},
                        {.surface = &square, .kind = LMB_SOFT_JELLY, .structure = LMB_JELLY_PAIRS, .planar = true}};
    uint64_t hash = 0;
    for (rig_desc *desc = kinds; desc < kinds + 4; desc++) {
        desc->world = (lmb_world_desc){.context = context, .substeps = 3};
        desc->body.position.y = 0.6f;
        rig r = rig_start(desc);
        add_obstacles(&r);
        expect(lmb_body_poke(r.world, r.body, lmb_v3(0.5f, 0.6f, 0), 0, lmb_v3(-3, 1, 0), NULL));
        hash = hash_of(&r, hash);
    }
    soup_free(&ball);
    soup_free(&few);
    soup_free(&square);
    return hash;
}

static rig hanging_net(const lmb_context *context) {
    static const lmb_bounds corner = {{-0.5f, 0, -0.5f}, {-0.5f, 0, -0.5f}};
    soup sheet = sheet_soup(1, 79);
    rig r =
        rig_start(&(rig_desc){.world = {.context = context, .substeps = 3},
                              .surface = &sheet,
                              .kind = LMB_SOFT_CLOTH,
                              .body = {.material.bend_stiffness = LMB_ZERO, .pin_boxes = &corner, .pin_box_count = 1}});
    soup_free(&sheet);
    return r;
}

static uint64_t net_in_free_air(const lmb_context *context) {
    rig r = hanging_net(context);
    return hash_of(&r, 0);
}

/* With nothing but edges and nothing near, a grid takes a shorter path through the solver. */
TEST(a_net_gives_the_same_bits_everywhere_and_beside_a_collider_that_it_misses) {
    expect_same_bits_everywhere(net_in_free_air);
    rig r = hanging_net(NULL);
    rig_add_collider(&r, (lmb_collider_desc){.position.y = 0.05f, .normal.y = -1});
    expect(hash_of(&r, 0) == net_in_free_air(NULL));
}

/* Threads follow each other across the first, several substeps apart, and share each colour of the second. */
static uint64_t wide_sheets(const lmb_context *context) {
    uint64_t hash = 0;
    for (int i = 0; i < 2; i++) {
        soup sheet = {0};
        soup_add_sheet(&sheet, lmb_v3(0, 0, 0), lmb_v3(1, 0, 0), lmb_v3(0, 0, -1), i ? 86 : 159, i ? 90 : 127);
        rig r = rig_start(&(rig_desc){
            .world = {.context = context, .substeps = 7},
            .surface = &sheet,
            .kind = LMB_SOFT_CLOTH,
            .body = {.material = {.bend_stiffness = LMB_ZERO, .air_drag = LMB_ZERO}, .angular_velocity = {3, 4, 5}}});
        soup_free(&sheet);
        for (int step = 0; step < 2; step++) expect(lmb_world_step(r.world, STEP, NULL));
        uint64_t own = lmb_world_hash(r.world);
        hash = hash_bytes(hash, &own, sizeof own);
        rig_finish(&r);
    }
    return hash;
}

TEST(a_wide_sheet_gives_the_same_bits_everywhere) { expect_same_bits_everywhere(wide_sheets); }
TEST(a_large_body_gives_the_same_bits_everywhere) { expect_same_bits_everywhere(large_bodies); }
TEST(bodies_on_springs_give_the_same_bits_everywhere) { expect_same_bits_everywhere(large_bodies_on_springs); }
TEST(many_bodies_give_the_same_bits_everywhere) { expect_same_bits_everywhere(many_small_bodies); }

static uint64_t swinging_skirt(const lmb_context *context) {
    host h = host_new();
    h.desc.context = context;
    host_add_skirt(&h);
    host_start(&h);
    for (int frame = 1; frame <= 20; frame++) {
        host_dance(&h, frame * 0.02, 1);
        host_frame(&h, 0.02);
    }
    expect(host_angle(&h, 1) > DEGREES);
    host_finish(&h);
    return hash_bytes(0, h.posed, h.count * sizeof *h.posed);
}

TEST(spring_bones_give_the_same_bits_everywhere) { expect_same_bits_everywhere(swinging_skirt); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_net_gives_the_same_bits_everywhere_and_beside_a_collider_that_it_misses),
        cmocka_unit_test(a_wide_sheet_gives_the_same_bits_everywhere),
        cmocka_unit_test(a_large_body_gives_the_same_bits_everywhere),
        cmocka_unit_test(bodies_on_springs_give_the_same_bits_everywhere),
        cmocka_unit_test(many_bodies_give_the_same_bits_everywhere),
        cmocka_unit_test(spring_bones_give_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
