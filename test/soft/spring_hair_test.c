/* Many chains at once: each moves as it would alone, whatever lies beside it and however wide the lanes are. */
#include "support/expect.h"
#include "support/random.h"
#include "support/watch.h"

#include <stdlib.h>
#include <string.h>

enum { CHAINS = 45, LONGEST = 5, NODES = 1 + CHAINS * LONGEST, COLLIDERS = 5, FRAMES = 24 };

typedef struct hair {
    uint32_t parents[NODES], first_joints[CHAINS + 1];
    lmb_transform animated[NODES], posed[NODES];
    lmb_spring_joint joints[NODES];
    lmb_springs_desc desc;
    lmb_springs *springs;
} hair;

static const lmb_spring_collider colliders[COLLIDERS] = {
    {.radius = 0.2f},
    {.shape = LMB_SPRING_CAPSULE, .position = {-0.3f, 0, 0}, .end = {0.3f, 0.1f, 0}, .radius = 0.1f},
    {.node = LMB_NONE, .shape = LMB_SPRING_PLANE, .position.y = -0.3f},
    {.radius = 0.5f, .inside = true},
    {.position = {0, 0.2f, 0.2f}, .radius = 0.15f}};
static const uint32_t picks[] = {0, 1, 2, 3, 4, 0, 1, 2};

static lmb_spring_joint draw_joint(uint64_t *seed, uint32_t node, uint32_t chain_root) {
    lmb_spring_joint joint = {.node = node, .tail.y = random_below(seed, 12) ? -0.1f : 0, .settings.radius = 0.01f};
    joint.settings.max_angle = random_below(seed, 3) ? 0 : 0.3f;
    joint.settings.frequency = random_below(seed, 2) ? 0 : random_between(seed, 0.5f, 4);
    joint.rule = random_below(seed, 2) ? LMB_SPRING_VRM : LMB_SPRING_PHYSICAL;
    joint.vrm =
        (lmb_vrm_spring){0.5f, 0.3f, {0, -0.5f, 0}, (uint32_t[]){LMB_NONE, 0, chain_root}[random_below(seed, 3)]};
    joint.picks_colliders = random_below(seed, 2);
    joint.first_pick = random_below(seed, 6);
    joint.pick_count = random_below(seed, 4);
    return joint;
}

/* Chains of uneven length on node 0, with every setting mixed. Node n has joint n - 1. */
static hair *hair_new(void) {
    hair *h = calloc(1, sizeof *h);
    uint64_t seed = 8;
    uint32_t node = 1;
    h->parents[0] = LMB_NONE;
    h->animated[0] = lmb_transform_identity();
    for (uint32_t chain = 0; chain < CHAINS; chain++) {
        for (uint32_t root = node, end = node + LONGEST - random_below(&seed, 3); node < end; node++) {
            h->parents[node] = node == root ? 0 : node - 1;
            h->animated[node].position = node == root ? random_vec3(&seed, -0.2f, 0.2f) : lmb_v3(0, -0.1f, 0);
            h->animated[node].rotation = random_rotation(&seed);
            h->animated[node].scale = random_vec3(&seed, 0.8f, 1.2f);
            h->joints[node - 1] = draw_joint(&seed, node, root);
        }
        h->first_joints[chain + 1] = node - 1;
    }
    h->desc = (lmb_springs_desc){.skeleton = {h->parents, h->animated, node},
                                 .rig = {.joints = h->joints,
                                         .joint_count = node - 1,
                                         .colliders = colliders,
                                         .collider_count = COLLIDERS,
                                         .picks = picks,
                                         .pick_count = sizeof picks / sizeof *picks},
                                 .wind = {1, 0, 0}};
    return h;
}

static void hair_start(hair *h) {
    lmb_error error;
    expect_ok(h->springs = lmb_springs_create(&h->desc, &error), &error);
}

static void hair_free(hair *h) {
    lmb_springs_destroy(h->springs);
    free(h);
}

static void shake(hair *h) {
    lmb_error error;
    uint64_t seed = 3;
    for (int frame = 0; frame < FRAMES; frame++) {
        lmb_transform root = {random_vec3(&seed, -0.03f, 0.03f), {0, 0.05f * (float)frame, 0, 1}, {1, 1, 1}};
        if (frame == FRAMES / 2) expect_ok(lmb_springs_teleport(h->springs, &root, &error), &error);
        expect_ok(lmb_springs_update(h->springs, 0.021, &root, h->animated, h->posed, &error), &error);
    }
}

TEST(a_chain_among_many_moves_exactly_as_it_does_alone) {
    hair *all = hair_new();
    hair_start(all);
    shake(all);
    for (uint32_t chain = 0; chain < CHAINS; chain++) {
        uint32_t first = all->first_joints[chain], count = all->first_joints[chain + 1] - first;
        hair *one = hair_new();
        one->desc.rig.joints += first;
        one->desc.rig.joint_count = count;
        hair_start(one);
        shake(one);
        assert_memory_equal(one->posed + 1 + first, all->posed + 1 + first, count * sizeof *one->posed);
        assert_memory_not_equal(one->posed + 1 + first, one->animated + 1 + first, count * sizeof *one->posed);
        hair_free(one);
    }
    hair_free(all);
}

static hair *linked_hair(const lmb_context *context) {
    hair *h = hair_new();
    lmb_spring_link links[CHAINS - 1];
    for (uint32_t c = 0; c + 1 < CHAINS; c++)
        links[c] = (lmb_spring_link){{h->first_joints[c] + 2, h->first_joints[c + 1] + 1 + c % 3}, 0.05f};
    h->desc.context = context;
    h->desc.rig.links = links;
    h->desc.rig.link_count = CHAINS - 1;
    hair_start(h);
    h->desc.rig.links = NULL;
    return h;
}

/* The snapshot goes from the context's lanes to the best that there are, and both run on. */
static uint64_t shake_and_hand_over(const lmb_context *context) {
    hair *h = linked_hair(context), *heir = linked_hair(NULL);
    lmb_error error;
    size_t size;
    shake(h);
    expect_ok(lmb_springs_save(h->springs, NULL, 0, &size, &error), &error);
    void *bytes = malloc(size);
    expect_ok(lmb_springs_save(h->springs, bytes, size, &size, &error), &error);
    expect_ok(lmb_springs_restore(heir->springs, bytes, size, &error), &error);
    shake(h);
    shake(heir);
    assert_memory_equal(h->posed, heir->posed, sizeof h->posed);
    uint64_t hash = hash_bytes(hash_bytes(0, bytes, size), h->posed, sizeof h->posed);
    free(bytes);
    hair_free(h);
    hair_free(heir);
    return hash;
}

TEST(poses_and_snapshots_are_the_same_at_any_lane_width) { expect_same_bits_everywhere(shake_and_hand_over); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_among_many_moves_exactly_as_it_does_alone),
        cmocka_unit_test(poses_and_snapshots_are_the_same_at_any_lane_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
