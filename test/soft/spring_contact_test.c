/* Spring bones against colliders, links and limits. */
#include "soft/spring_host.h"
#include "support/random.h"

static const lmb_spring_settings slack = {.frequency = 0.5f, .damping_ratio = 1, .radius = 0.02f};

/* How far a ball is clear of the collider. */
static float clearance(const host *h, const lmb_spring_collider *collider, lmb_vec3 point, float radius) {
    lmb_vec3 from = lmb_v3_sub(collider->position, h->root.position), to = from;
    if (collider->shape == LMB_SPRING_PLANE && collider->node == LMB_NONE)
        return lmb_v3_dot(lmb_v3_sub(point, from), lmb_v3_unit(collider->normal)) - radius;
    if (collider->node != LMB_NONE) from = to = host_point(h, collider->node, collider->position);
    if (collider->shape == LMB_SPRING_CAPSULE) to = host_point(h, collider->node, collider->end);
    float distance = distance_to_segment(point, from, to);
    return (collider->inside ? collider->radius - distance : distance - collider->radius) - radius;
}

static float least_clearance(const host *h) {
    float least = INFINITY;
    for (uint32_t j = 0; j < h->desc.rig.joint_count; j++)
        least = fminf(least, clearance(h, h->colliders, host_tip(h, h->joints[j].node), h->joints[j].settings.radius));
    return least;
}

TEST(a_falling_chain_stays_clear_of_each_kind_of_collider_and_rests_on_it) {
    const lmb_spring_collider colliders[] = {
        {.position = {0.2f, -0.35f, 0}, .radius = 0.3f},
        {.node = LMB_NONE, .position = {0.2f, -0.35f, 0}, .radius = 0.3f},
        {.shape = LMB_SPRING_CAPSULE, .position = {0.2f, -0.25f, -1}, .end = {0.2f, -0.25f, 1}, .radius = 0.2f},
        {.node = LMB_NONE, .shape = LMB_SPRING_PLANE, .position = {0, -0.15f, 0}, .normal = {0.2f, 2, 0}},
        {.position = {0.25f, 0.1f, 0}, .radius = 0.32f, .inside = true},
        {.shape = LMB_SPRING_CAPSULE, .end = {1, 0, 0}, .radius = 0.1f, .inside = true},
    };
    for (size_t i = 0; i < sizeof colliders / sizeof *colliders; i++) {
        host h = host_new();
        uint32_t last = host_add_chain(&h, 0, lmb_v3(0, 0, 0), lmb_v3(0.4f, 0, 0), 4, slack);
        host_add_collider(&h, colliders[i]);
        host_start(&h);
        expect(least_clearance(&h) > 0.005);
        while (h.time < 3) {
            host_frame(&h, 0.007);
            expect_between(least_clearance(&h), -1e-4, 1);
        }
        expect_near(least_clearance(&h), 0, 1e-3);
        lmb_vec3 before = host_tip(&h, last);
        host_frame(&h, 1.0 / 60);
        expect_near_vec3(host_tip(&h, last), before, 1e-5);
        host_finish(&h);
    }
}

TEST(colliders_follow_their_nodes_through_turns_and_scales) {
    host h = host_new();
    uint32_t shelf = host_add_node(&h, 0, lmb_v3(0, -0.2f, 0));
    h.animated[shelf].rotation = lmb_quat_from_axis_angle(lmb_v3(0, 0, 1), (float)LMB_PI / 2);
    h.animated[shelf].scale = lmb_v3(-2, 2, 2);
    uint32_t bone = host_add_chain(&h, 0, lmb_v3(0, 0, 0), lmb_v3(0.3f, 0, 0), 1, slack);
    host_add_collider(&h, (lmb_spring_collider){shelf, LMB_SPRING_PLANE, {-0.05f, 0, 0}, .normal = {-1, 0, 0}});
    host_start(&h);
    host_wait(&h, 2);
    expect_near(host_tip(&h, bone).y, -0.08, 1e-5);
    /* A ball of 0.1 m, 0.3 m below the joint, holds the tail at a chord of 0.12 m. */
    expect(lmb_springs_set_collider(h.springs, 0, &(lmb_spring_collider){shelf, .position.x = 0.05f, .radius = 0.05f},
                                    NULL));
    host_wait(&h, 3);
    expect_near(host_tip(&h, bone).y, -0.3 * cos(2 * asin(0.06 / 0.3)), 1e-3);
    host_finish(&h);
}

TEST(a_joint_meets_only_the_colliders_that_it_picks) {
    host h = host_new();
    for (uint32_t i = 0; i < 3; i++) {
        host_add_chain(&h, 0, lmb_v3(0, 0, 0), lmb_v3(0.3f, 0, 0), 1, slack);
        h.joints[i].picks_colliders = i > 0;
        h.joints[i].pick_count = i == 1;
    }
    host_add_collider(&h, (lmb_spring_collider){.shape = LMB_SPRING_PLANE, .position.y = -0.1f});
    host_add_collider(&h, (lmb_spring_collider){.shape = LMB_SPRING_PLANE, .position.y = -0.2f});
    h.desc.rig.picks = &(uint32_t){1};
    h.desc.rig.pick_count = 1;
    host_start(&h);
    host_wait(&h, 3);
    expect_near(host_tip(&h, 1).y, -0.08, 1e-5);
    expect_near(host_tip(&h, 2).y, -0.18, 1e-5);
    expect(host_tip(&h, 3).y < -0.25);
    host_finish(&h);
}

TEST(a_bone_that_meets_a_floor_head_on_gives_way) {
    host h = host_new();
    host_add_chain(&h, 0, lmb_v3(0, 0, 0), lmb_v3(0, -0.4f, 0), 4, slack);
    host_add_collider(&h, (lmb_spring_collider){LMB_NONE, LMB_SPRING_PLANE, {0, -0.5f, 0}, .normal.y = 1});
    host_start(&h);
    for (int frame = 0; frame < 40; frame++) {
        h.root.position.y -= 0.01f;
        host_frame(&h, 1.0 / 60);
        expect_between(least_clearance(&h), -1e-5, 1);
    }
    host_finish(&h);
}

TEST(no_shaking_turns_a_bone_past_its_limit) {
    uint64_t seed = 5;
    for (int trial = 0; trial < 8; trial++) {
        float limit = random_between(&seed, 0.05f, 0.8f);
        host h = host_new();
        host_add_chain(&h, 0, lmb_v3(0, 0, 0), random_vec3(&seed, -0.3f, 0.3f), 4,
                       (lmb_spring_settings){.max_angle = limit});
        for (int j = 0; j < 4; j++) h.joints[j].rule = (lmb_spring_rule)(trial % 2);
        host_start(&h);
        double most = 0;
        for (int frame = 0; frame < 100; frame++) {
            h.root.position = random_vec3(&seed, -0.2f, 0.2f);
            h.animated[1 + frame % 4].rotation = random_rotation(&seed);
            host_frame(&h, random_between(&seed, 0, 0.04f));
            for (uint32_t n = 1; n <= 4; n++) most = fmax(most, host_angle(&h, n));
        }
        expect_near(most, limit, 1e-4);
        host_finish(&h);
    }
}

TEST(a_link_holds_two_chains_together) {
    host h = host_new();
    uint32_t firm =
        host_add_chain(&h, 0, lmb_v3(0, 0, 0), lmb_v3(0.3f, 0, 0), 1, (lmb_spring_settings){.frequency = 20});
    uint32_t limp = host_add_chain(&h, 0, lmb_v3(0, 0, 0.1f), lmb_v3(0.3f, 0, 0), 1, slack);
    h.links[h.desc.rig.link_count++] = (lmb_spring_link){{firm, limp}, 0.1f};
    host_start(&h);
    host_wait(&h, 3);
    expect_near(lmb_v3_length(lmb_v3_sub(host_tip(&h, firm), host_tip(&h, limp))), 0.11, 1e-4);
    expect(host_tip(&h, limp).y > -0.13);
    host_finish(&h);
}

static float deepest_link(const host *h) {
    float deepest = 0;
    for (uint32_t l = 0; l < h->desc.rig.link_count; l++) {
        lmb_vec3 from = host_tip(h, h->links[l].nodes[0]), span = lmb_v3_sub(host_tip(h, h->links[l].nodes[1]), from);
        for (int i = 0; i <= 20; i++)
            deepest = fmaxf(deepest, -clearance(h, h->colliders, lmb_v3_add_scaled(from, span, (float)i / 20), 0));
    }
    return deepest;
}

TEST(a_kick_between_two_chains_lifts_a_skirt_and_never_comes_through_it) {
    const double rates[] = {60, 30, 144};
    for (int i = 0; i < 6; i++) {
        host h = host_new();
        uint32_t leg = host_add_skirt(&h);
        host_start(&h);
        while (h.time < 1.5) {
            double time = h.time + 1 / rates[i % 3], share = fmin(fmax((time - 0.5) / 0.2, 0), 1);
            if (i >= 3) share *= share * (3 - 2 * share), h.root.position.z = 5 * (float)time;
            h.animated[leg].rotation = lmb_quat_from_axis_angle(lmb_v3(-1, 0, 0), (float)(share * LMB_PI / 2));
            host_frame(&h, 1 / rates[i % 3]);
            expect_between(deepest_link(&h), 0, 0.005);
            /* As the kick ends, the front links lie on top of the level leg. Later they may slide off its side. */
            for (uint32_t bone = 0; time > 0.7 && time < 0.75 && bone < 4; bone++)
                expect_between((host_tip(&h, 1 + bone).y + host_tip(&h, 29 + bone).y) / 2, 0, 0.1);
        }
        host_finish(&h);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_falling_chain_stays_clear_of_each_kind_of_collider_and_rests_on_it),
        cmocka_unit_test(colliders_follow_their_nodes_through_turns_and_scales),
        cmocka_unit_test(a_joint_meets_only_the_colliders_that_it_picks),
        cmocka_unit_test(a_bone_that_meets_a_floor_head_on_gives_way),
        cmocka_unit_test(no_shaking_turns_a_bone_past_its_limit),
        cmocka_unit_test(a_link_holds_two_chains_together),
        cmocka_unit_test(a_kick_between_two_chains_lifts_a_skirt_and_never_comes_through_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
