#include "support/expect.h"
#include "support/random.h"
#include "support/watch.h"

#include <stdio.h>
#include <string.h>

enum { FACES = 400, VERTICES = 3 * FACES, BONES = 64 };

static lmb_error error;
static float bones[VERTICES][4], weights[VERTICES][4];

static lmb_mesh *create(const lmb_context *context, uint32_t faces, lmb_error *failure) {
    static const float positions[VERTICES][3];
    return lmb_mesh_create(
        &(lmb_mesh_desc){
            .context = context,
            .vertex_count = 3 * faces,
            .attributes =
                {[LMB_POSITION].data = positions, [LMB_BONE_INDICES].data = bones, [LMB_BONE_WEIGHTS].data = weights}},
        failure);
}

static void clear_skin(void) {
    memset(bones, 0, sizeof bones);
    memset(weights, 0, sizeof weights);
}

static void scatter_bones(uint64_t *seed) {
    for (int v = 0; v < VERTICES; v++)
        for (int slot = 0; slot < 4; slot++) {
            bones[v][slot] = random_below(seed, BONES);
            weights[v][slot] = random_below(seed, 3) / 2.0f;
        }
}

/* A bit for each bone that moves the face. */
static uint64_t bones_of(uint32_t face) {
    uint64_t all = 0;
    for (uint32_t v = 3 * face; v < 3 * face + 3; v++) {
        uint64_t used = 0;
        for (int slot = 0; slot < 4; slot++) used |= (uint64_t)(weights[v][slot] > 0) << (int)bones[v][slot];
        all |= used ? used : UINT64_C(1) << (int)bones[v][0];
    }
    return all;
}

/* Returns how many sections there are. */
static uint32_t expect_sound_split(const lmb_mesh *mesh, uint32_t budget) {
    lmb_sections *split = lmb_mesh_split(mesh, budget, &error);
    expect_ok(split, &error);
    int uses[FACES] = {0};
    for (const lmb_section *section = split->sections; section < split->sections + split->count; section++) {
        expect(section->face_count && section->bone_count <= budget);
        uint64_t listed = 0, needed = 0;
        for (uint32_t b = 0; b < section->bone_count; b++) {
            expect(!b || section->bones[b] > section->bones[b - 1]);
            listed |= UINT64_C(1) << section->bones[b];
        }
        for (uint32_t f = 0; f < section->face_count; f++) {
            expect(!f || section->faces[f] > section->faces[f - 1]);
            needed |= bones_of(section->faces[f]);
            uses[section->faces[f]]++;
        }
        expect(listed == needed);
    }
    for (uint32_t f = 0; f < lmb_mesh_face_count(mesh); f++) assert_int_equal(uses[f], 1);
    uint32_t count = split->count;
    lmb_sections_destroy(split);
    return count;
}

TEST(every_budget_from_the_least_up_gives_each_face_one_section_with_its_bones) {
    for (uint64_t round = 0; round < 3; round++) {
        uint64_t seed = round;
        scatter_bones(&seed);
        lmb_mesh *mesh = create(NULL, FACES, &error);
        uint32_t least = 0;
        for (uint32_t f = 0; f < FACES; f++) {
            uint32_t needed = (uint32_t)__builtin_popcountll(bones_of(f));
            if (needed > least) least = needed;
        }
        char advice[64];
        snprintf(advice, sizeof advice, "the least that works is %u", least);
        expect_error(lmb_mesh_split(mesh, least - 1, &error), &error, LMB_ERROR_ARGUMENT, advice);
        expect_error(lmb_mesh_split(mesh, 0, &error), &error, LMB_ERROR_ARGUMENT, advice);
        for (uint32_t budget = least; budget < BONES; budget += 5) expect(expect_sound_split(mesh, budget) > 1);
        assert_int_equal(expect_sound_split(mesh, BONES), 1);
        assert_int_equal(expect_sound_split(mesh, UINT32_MAX), 1);
        lmb_mesh_unref(mesh);
    }
}

/* Each face joins two neighbouring bones, so a section of n bones covers at most n - 1 of the chain's links. */
TEST(a_chain_takes_the_fewest_sections_possible_however_its_faces_are_shuffled) {
    clear_skin();
    for (int v = 0; v < VERTICES; v++) {
        int link = v / 3 * 25 % (BONES - 1);
        bones[v][0] = link + (v % 3 == 0);
        weights[v][0] = 1;
    }
    lmb_mesh *mesh = create(NULL, FACES, &error);
    for (uint32_t budget = 2; budget <= BONES; budget++)
        assert_int_equal(expect_sound_split(mesh, budget), (BONES - 1 + budget - 2) / (budget - 1));
    lmb_mesh_unref(mesh);
}

TEST(a_mesh_without_sound_bones_is_refused) {
    lmb_mesh *mesh = lmb_mesh_create_shape(NULL, &error);
    expect_error(lmb_mesh_split(mesh, 12, &error), &error, LMB_ERROR_ARGUMENT, "bone_weights");
    lmb_mesh_unref(mesh);
    clear_skin();
    bones[0][1] = -7; /* Padding, as it has no weight. */
    bones[2][0] = 1.5f;
    mesh = create(NULL, 1, &error);
    expect_error(lmb_mesh_split(mesh, 12, &error), &error, LMB_ERROR_ARGUMENT, "1.5 at vertex 2");
    lmb_mesh_unref(mesh);
}

static bool split_mesh(const lmb_context *context, void *faces, lmb_error *failure) {
    lmb_mesh *mesh = create(context, *(uint32_t *)faces, failure);
    lmb_sections *sections = mesh ? lmb_mesh_split(mesh, 12, failure) : NULL;
    lmb_mesh_unref(mesh);
    lmb_sections_destroy(sections);
    return sections != NULL;
}

TEST(any_allocation_may_be_refused) {
    scatter_bones(&(uint64_t){9});
    expect_survives_each_refusal(split_mesh, &(uint32_t){FACES});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_budget_from_the_least_up_gives_each_face_one_section_with_its_bones),
        cmocka_unit_test(a_chain_takes_the_fewest_sections_possible_however_its_faces_are_shuffled),
        cmocka_unit_test(a_mesh_without_sound_bones_is_refused),
        cmocka_unit_test(any_allocation_may_be_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
